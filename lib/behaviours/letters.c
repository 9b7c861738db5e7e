#include "lib/behaviours/letters.h"

#include "lib/expressions/convert.h"

#include <stdlib.h>

_Static_assert((int)OSF_LETTER_PART_COUNT == (int)OSF_MAIL_FIELD_COUNT, "a part is a field");

/* An expression in HTML is run by itself, so that its value can be escaped. */
typedef struct piece {
    osf_formula formula;
    bool is_escaped;
} piece;

/* A template, compiled in the scope of one letter. */
typedef struct wording {
    osf_arena arena;
    osf_formula parts[OSF_LETTER_PART_COUNT]; /* without a script where it has none, and for the HTML */
    osf_array html;                           /* of piece */
} wording;

/* A definition is read without the configuration's templates, so the first mail compiles them. */
typedef struct osf_letter_memo {
    _Atomic(wording *) wording;
} osf_letter_memo;

static void free_wording(wording *words)
{
    if (words)
        osf_arena_release(&words->arena);
    free(words);
}

static void release_memo(const void *memo)
{
    free_wording(atomic_load(&((osf_letter_memo *)memo)->wording));
}

osf_status osf_letter_prepare(osf_reading *reading, osf_letter *letter)
{
    if (!(letter->memo = OSF_NEW(&reading->definition->arena, osf_letter_memo)))
        return OSF_ENOMEM;
    OSF_TRY(osf_definition_adopt(reading->definition, release_memo, letter->memo));
    if (!reading->checking || !letter->template_name || letter->fallback)
        return OSF_OK;
    return osf_report_add(reading->report, OSF_FINDING_NEED, letter->line, "needs the mail template %s",
                          letter->template_name);
}

static osf_status list_recipients(osf_context *context, const osf_formula *formula, const char **text)
{
    osf_buffer joined = {.arena = context->arena};
    osf_list *items;

    OSF_TRY(osf_formula_items(context, formula, &items));
    for (uint32_t i = 0; i < items->count; i++) {
        if (items->items[i].type == OSF_NULL)
            continue;
        osf_buffer_text(&joined, joined.size > 0 ? ", " : "");
        OSF_TRY(osf_value_append(&joined, items->items[i]));
    }
    return (*text = osf_buffer_finish(&joined)) ? OSF_OK : OSF_ENOMEM;
}

static bool starts_expression(const char *text)
{
    return (text[0] == '#' || text[0] == '$') && text[1] == '{';
}

/* The size of the expression, or of the plain text, that `text` starts with. */
static size_t piece_size(const char *text)
{
    size_t size = 0;
    char quote = 0;

    if (!starts_expression(text)) {
        while (text[size] && (!starts_expression(text + size) || text[size - 1] == '\\'))
            size++;
        return size;
    }
    for (; text[size] && (quote || text[size] != '}'); size++) {
        if (quote && text[size] == '\\' && text[size + 1])
            size++;
        else if (quote ? text[size] == quote : text[size] == '\'' || text[size] == '"')
            quote = (char)(quote ? 0 : text[size]);
    }
    return size + (text[size] != '\0');
}

static osf_status compile_part(const osf_letter *letter, osf_arena *arena, const char *text, size_t size,
                               osf_formula *formula)
{
    const char *source = osf_arena_copy(arena, text, size);

    *formula = (osf_formula){.line = letter->line, .scope = letter->scope};
    return source ? osf_script_compile(arena, letter->scope, OSF_SYNTAX_JUEL, source, &formula->script) : OSF_ENOMEM;
}

static osf_status compile(const osf_letter *letter, osf_mail base, wording *words)
{
    for (osf_letter_part part = 0; part < OSF_LETTER_HTML; part++) {
        const char *text = *osf_mail_field(&base, part);
        if (text && !letter->parts[part])
            OSF_TRY(compile_part(letter, &words->arena, text, strlen(text), &words->parts[part]));
    }
    for (const char *rest = base.html; rest && *rest; rest += piece_size(rest)) {
        piece *next = OSF_NEW(&words->arena, piece);
        if (!next)
            return OSF_ENOMEM;
        next->is_escaped = starts_expression(rest);
        OSF_TRY(compile_part(letter, &words->arena, rest, piece_size(rest), &next->formula));
        OSF_TRY(osf_array_add(&words->html, &words->arena, next));
    }
    return OSF_OK;
}

/* Of threads that compile it at once, one wins. NULL when out of memory. */
static const wording *wording_of(const osf_letter *letter, const osf_mail *base)
{
    wording *known = atomic_load(&letter->memo->wording);
    wording *made = known ? NULL : calloc(1, sizeof *made);

    if (made && compile(letter, *base, made) == OSF_OK &&
        atomic_compare_exchange_strong(&letter->memo->wording, &known, made))
        return made;
    free_wording(made);
    return known;
}

static osf_status fill_html(osf_context *context, osf_array pieces, const char **text)
{
    osf_buffer html = {.arena = context->arena};

    OSF_EACH (const piece, next, pieces) {
        const char *value;
        OSF_TRY(osf_formula_text(context, &next->formula, &value));
        (next->is_escaped ? osf_xml_write_text : osf_buffer_text)(&html, value ? value : "");
    }
    return (*text = osf_buffer_finish(&html)) ? OSF_OK : OSF_ENOMEM;
}

static osf_status fill(osf_context *context, const osf_letter *letter, const wording *words, osf_mail *mail)
{
    for (osf_letter_part part = 0; part < OSF_LETTER_HTML; part++) {
        const osf_formula *formula = words->parts[part].script ? &words->parts[part] : letter->parts[part];
        bool is_list = part > OSF_LETTER_FROM && part < OSF_LETTER_SUBJECT;
        if (formula)
            OSF_TRY((is_list ? list_recipients : osf_formula_text)(context, formula, osf_mail_field(mail, part)));
    }
    return words->html.count > 0 ? fill_html(context, words->html, &mail->html) : OSF_OK;
}

osf_status osf_letter_send(osf_context *context, const osf_letter *letter)
{
    const osf_mail *base = letter->template_name ? osf_mail_template(context->engine, letter->template_name) : NULL;
    osf_mail mail = {0};

    if (!base && !letter->fallback && letter->template_name)
        return osf_context_fail_at(context, OSF_ECONFIG, letter->line, "the configuration has no mail template \"%s\"",
                                   letter->template_name);
    if (!base)
        base = letter->fallback ? letter->fallback : &mail;

    const wording *words = wording_of(letter, base);
    OSF_TRY(words ? fill(context, letter, words, &mail) : OSF_ENOMEM);
    return osf_mail_send(context, &mail);
}
