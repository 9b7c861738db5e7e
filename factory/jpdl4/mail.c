/* <mail>, <notification> and <reminder>. */
#include "factory/jpdl4/reader.h"
#include "lib/behaviours/letters.h"

static const struct {
    const char *element;
    const char *attribute; /* NULL for its content */
} parts[OSF_LETTER_PART_COUNT] = {
    [OSF_LETTER_TO] = {"to", "addresses"},       [OSF_LETTER_TO_USERS] = {"to", "users"},
    [OSF_LETTER_TO_GROUPS] = {"to", "groups"},   [OSF_LETTER_CC] = {"cc", "addresses"},
    [OSF_LETTER_CC_USERS] = {"cc", "users"},     [OSF_LETTER_CC_GROUPS] = {"cc", "groups"},
    [OSF_LETTER_BCC] = {"bcc", "addresses"},     [OSF_LETTER_BCC_USERS] = {"bcc", "users"},
    [OSF_LETTER_BCC_GROUPS] = {"bcc", "groups"}, [OSF_LETTER_FROM] = {"from", "addresses"},
    [OSF_LETTER_SUBJECT] = {"subject", NULL},    [OSF_LETTER_TEXT] = {"text", NULL},
    [OSF_LETTER_HTML] = {"html", NULL},
};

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

typedef struct mailing {
    j4_work work;
    osf_letter letter;
    osf_mail own; /* its HTML, which as a fallback has its values escaped */
} mailing;

static osf_status send_mail(osf_context *context, const j4_work *work)
{
    return osf_letter_send(context, &((const mailing *)work)->letter);
}

/* NULL when out of memory. */
static const char *content_of(j4_reader *reader, const osf_xml *element)
{
    osf_buffer markup = {.arena = reader->report->arena};

    if (element->children)
        osf_xml_write_content(&markup, element);
    else
        osf_buffer_text(&markup, element->text);
    return osf_buffer_finish(&markup) ? osf_text_trimmed(reader->arena, markup.data) : NULL;
}

static osf_status read_parts(j4_reader *reader, const osf_xml *mail, mailing *self)
{
    for (size_t part = 0; part < OSF_LETTER_PART_COUNT; part++) {
        const osf_xml *element = osf_xml_child(mail, parts[part].element);
        const char *attribute = parts[part].attribute;
        const osf_formula *formula;
        if (!element)
            continue;

        const char *source = attribute ? osf_xml_attribute_value(element, attribute) : content_of(reader, element);
        if (!attribute && !source)
            return OSF_ENOMEM;
        OSF_TRY(osf_formula_read(reader->reading, &j4_names, "juel", source, element->line, &formula));
        self->letter.fallback = &self->own;
        if (part == OSF_LETTER_HTML)
            self->own.html = source;
        else
            self->letter.parts[part] = formula;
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
    J4_NEW(reader, mailing, self);
    osf_letter *letter = &self->letter;

    self->work = (j4_work){send_mail, element->line};
    *letter = (osf_letter){.line = element->line, .scope = &j4_names};
    *work = &self->work;
    if (find_unsupported(element))
        return j4_read_refusal(reader, element, find_unsupported(element), work);
    OSF_TRY(j4_read_text(reader, element, "template", &letter->template_name));
    if (!letter->template_name)
        OSF_TRY(read_parts(reader, element, self));
    if (!letter->template_name && !letter->fallback) {
        if (osf_text_equal(element->name, "mail"))
            return osf_report_fault(reader->report, element->line, "<mail> needs a template, or <to> and a <subject>");
        letter->template_name = reminds ? "task-reminder" : "task-notification";
        letter->fallback = reminds ? &reminder : &notification;
    }
    return osf_letter_prepare(reader->reading, letter);
}
