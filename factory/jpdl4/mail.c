/* <mail>, <notification> and <reminder>. */
#include "lib/services/mail.h"

#include "factory/jpdl4/reader.h"

static const struct {
    const char *element;
    const char *attribute; /* NULL for its content */
    size_t offset;
} fields[] = {
    {"from", "addresses", offsetof(osf_mail, from)},
    {"to", "addresses", offsetof(osf_mail, to.addresses)},
    {"to", "users", offsetof(osf_mail, to.users)},
    {"to", "groups", offsetof(osf_mail, to.groups)},
    {"cc", "addresses", offsetof(osf_mail, cc.addresses)},
    {"cc", "users", offsetof(osf_mail, cc.users)},
    {"cc", "groups", offsetof(osf_mail, cc.groups)},
    {"bcc", "addresses", offsetof(osf_mail, bcc.addresses)},
    {"bcc", "users", offsetof(osf_mail, bcc.users)},
    {"bcc", "groups", offsetof(osf_mail, bcc.groups)},
    {"subject", NULL, offsetof(osf_mail, subject)},
    {"text", NULL, offsetof(osf_mail, text)},
    {"html", NULL, offsetof(osf_mail, html)},
};

enum { FIELD_COUNT = OSF_COUNT(fields), HTML = FIELD_COUNT - 1 };

static const osf_mail notification = {
    .to.users = "${task.assignee}",
    .subject = "${task.name}",
    .text = "The task \"${task.name}\" is now yours.\n\n${task.description}",
};

static const osf_mail reminder = {
    .to.users = "${task.assignee}",
    .subject = "${task.name}",
    .text = "The task \"${task.name}\" is still waiting for you.\n\n${task.description}",
};

/* For each field, formulas: plain text and single expressions in turn. */
typedef struct pattern {
    osf_array pieces[FIELD_COUNT];
} pattern;

typedef struct mailing {
    j4_work work;
    const char *template;   /* the name of one in the configuration, or NULL */
    const pattern *pattern; /* for when there is no such template; or NULL */
} mailing;

static const char **field_of(osf_mail *mail, size_t field)
{
    return (const char **)((char *)mail + fields[field].offset);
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

static osf_status compile(osf_reading *reading, osf_mail mail, int line, const pattern **compiled)
{
    osf_arena *arena = &reading->definition->arena;
    pattern *made = OSF_NEW(arena, pattern);

    if (!(*compiled = made))
        return OSF_ENOMEM;
    for (size_t field = 0; field < FIELD_COUNT; field++) {
        for (const char *text = *field_of(&mail, field); text && *text; text += piece_size(text)) {
            const char *source = osf_arena_copy(reading->report->arena, text, piece_size(text));
            const osf_formula *piece;
            OSF_TRY(source ? osf_formula_read(reading, &j4_names, "juel", source, line, &piece) : OSF_ENOMEM);
            OSF_TRY(osf_array_add(&made->pieces[field], arena, piece));
        }
    }
    return OSF_OK;
}

/* A list of recipients gives its items; and in HTML a value stays text. */
static osf_status fill_piece(osf_context *context, const osf_formula *piece, size_t field, osf_buffer *filled)
{
    bool is_list = fields[field].attribute && !piece->constant;
    osf_list *items = NULL;
    const char *text = NULL;

    OSF_TRY(is_list ? osf_formula_items(context, piece, &items) : osf_formula_text(context, piece, &text));
    for (size_t i = 0; i < osf_list_count(items); i++) {
        const osf_formula item = {.line = piece->line, .constant = &items->items[i]};
        OSF_TRY(osf_formula_text(context, &item, &text));
        osf_buffer_format(filled, "%s%s", i ? "," : "", text ? text : "");
    }
    if (text && !is_list)
        (field == HTML && !piece->constant ? osf_xml_write_text : osf_buffer_text)(filled, text);
    return OSF_OK;
}

static osf_status send_filled(osf_context *context, const pattern *form)
{
    osf_mail mail = {0};

    for (size_t field = 0; field < FIELD_COUNT; field++) {
        osf_buffer filled = {.arena = context->arena};
        OSF_EACH (const osf_formula, piece, form->pieces[field])
            OSF_TRY(fill_piece(context, piece, field, &filled));
        if (form->pieces[field].count > 0 && !(*field_of(&mail, field) = osf_buffer_finish(&filled)))
            return OSF_ENOMEM;
    }
    return osf_mail_send(context, &mail);
}

/* A template belongs to the configuration and not to the definition, so it is compiled for the one mail. */
static osf_status send_template(osf_context *context, const osf_mail *template, int line)
{
    osf_report report = {.arena = context->arena};
    osf_reading reading = {.definition = osf_definition_new(NULL, NULL), .report = &report};
    const pattern *form = NULL;
    osf_status status = reading.definition ? compile(&reading, *template, line, &form) : OSF_ENOMEM;

    if (status == OSF_OK)
        status = send_filled(context, form);
    osf_definition_free(reading.definition);
    return status;
}

static osf_status send_mail(osf_context *context, const j4_work *work)
{
    const mailing *self = (const mailing *)work;
    const osf_mail *template = self->template ? osf_mail_template(context->engine, self->template) : NULL;

    if (template)
        return send_template(context, template, work->line);
    if (self->pattern)
        return send_filled(context, self->pattern);
    return osf_context_fail_at(context, OSF_ECONFIG, work->line, "the configuration has no mail template \"%s\"",
                               self->template);
}

static osf_status read_inline(j4_reader *reader, const osf_xml *element, osf_mail *mail, bool *has_any)
{
    for (size_t field = 0; field < FIELD_COUNT; field++) {
        const osf_xml *part = osf_xml_child(element, fields[field].element);
        osf_buffer markup = {.arena = reader->report->arena};
        const char **text = field_of(mail, field);
        if (!part)
            continue;
        *has_any = true;
        if (fields[field].attribute) {
            *text = osf_xml_attribute_value(part, fields[field].attribute);
            continue;
        }
        if (part->children)
            osf_xml_write_content(&markup, part);
        else
            osf_buffer_text(&markup, part->text);
        if (!osf_buffer_finish(&markup) || !(*text = osf_text_trimmed(markup.arena, markup.data)))
            return OSF_ENOMEM;
    }
    return OSF_OK;
}

/* What of this mail we cannot do, or NULL. */
static const char *find_unsupported(const osf_xml *element)
{
    const osf_xml *from = osf_xml_child(element, "from");
    const char *language = osf_xml_attribute_value(element, "language");

    if (osf_xml_child(element, "attachments"))
        return "mail with <attachments>";
    if (osf_xml_attribute_value(element, "class") || osf_xml_attribute_value(element, "expr"))
        return "mail that a class produces";
    if (from && !osf_xml_attribute_value(from, "addresses"))
        return "mail <from> users or groups";
    return language && !osf_text_is_word(language, "juel") ? "mail in another language than JUEL" : NULL;
}

osf_status j4_read_mail(j4_reader *reader, const osf_xml *element, const j4_work **work)
{
    bool reminds = osf_text_equal(element->name, "reminder");
    osf_mail mail = {0};
    bool is_inline = false;
    J4_NEW(reader, mailing, self);

    self->work = (j4_work){send_mail, element->line};
    *work = &self->work;
    if (find_unsupported(element))
        return j4_read_refusal(reader, element, find_unsupported(element), work);
    OSF_TRY(j4_read_text(reader, element, "template", &self->template));
    if (self->template)
        return OSF_OK;
    OSF_TRY(read_inline(reader, element, &mail, &is_inline));
    if (!is_inline && osf_text_equal(element->name, "mail"))
        return osf_report_fault(reader->report, element->line, "<mail> needs a template, or <to> and a <subject>");
    if (!is_inline) {
        self->template = reminds ? "task-reminder" : "task-notification";
        mail = reminds ? reminder : notification;
    }
    return compile(reader->reading, mail, element->line, &self->pattern);
}
