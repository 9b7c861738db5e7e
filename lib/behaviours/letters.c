#include "lib/behaviours/letters.h"

#include "lib/expressions/convert.h"

_Static_assert((int)OSF_LETTER_PART_COUNT == (int)OSF_MAIL_FIELD_COUNT, "a part is a field");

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

/* Each expression is run by itself, so that its value can be escaped. */
static osf_status fill_html(osf_context *context, osf_formula piece, const char **text)
{
    osf_buffer html = {.arena = context->arena};

    for (const char *rest = *text; *rest; rest += piece_size(rest)) {
        const char *source = osf_arena_copy(context->arena, rest, piece_size(rest));
        const char *value;
        if (!source)
            return OSF_ENOMEM;
        OSF_TRY(osf_script_compile(context->arena, piece.scope, OSF_SYNTAX_JUEL, source, &piece.script));
        OSF_TRY(osf_formula_text(context, &piece, &value));
        (starts_expression(rest) ? osf_xml_write_text : osf_buffer_text)(&html, value ? value : "");
    }
    return (*text = osf_buffer_finish(&html)) ? OSF_OK : OSF_ENOMEM;
}

/* *text is the template's on the way in. A template belongs to no definition, so it is compiled for each use. */
static osf_status fill(osf_context *context, const osf_letter *letter, osf_letter_part part, const char **text)
{
    osf_formula templated = {.line = letter->line, .scope = letter->scope};
    const osf_formula *formula = letter->parts[part];

    if (!formula && !*text)
        return OSF_OK;
    if (!formula && part == OSF_LETTER_HTML)
        return fill_html(context, templated, text);
    if (!formula) {
        OSF_TRY(osf_script_compile(context->arena, letter->scope, OSF_SYNTAX_JUEL, *text, &templated.script));
        formula = &templated;
    }
    bool is_list = part > OSF_LETTER_FROM && part < OSF_LETTER_SUBJECT;
    return is_list ? list_recipients(context, formula, text) : osf_formula_text(context, formula, text);
}

osf_status osf_letter_send(osf_context *context, const osf_letter *letter)
{
    const osf_mail *base = letter->template_name ? osf_mail_template(context->engine, letter->template_name) : NULL;
    osf_mail mail = {0};

    if (base || letter->fallback)
        mail = base ? *base : *letter->fallback;
    else if (letter->template_name)
        return osf_context_fail_at(context, OSF_ECONFIG, letter->line, "the configuration has no mail template \"%s\"",
                                   letter->template_name);
    for (osf_letter_part part = 0; part < OSF_LETTER_PART_COUNT; part++)
        OSF_TRY(fill(context, letter, part, osf_mail_field(&mail, part)));
    return osf_mail_send(context, &mail);
}
