/* How service tasks, script tasks and listeners say what they do. */
#include "factory/bpmn/reader.h"
#include "lib/behaviours/letters.h"

/* A <field> gives text as it is, or an expression; in an attribute or a child. */
static osf_status read_field(bpmn_reader *reader, const osf_xml *element, osf_setting *field)
{
    const osf_xml *string = osf_xml_child(element, "string");
    const char *text = string ? string->text : osf_xml_attribute_value(element, "stringValue");

    OSF_TRY(bpmn_read_name(reader, element, "name", &field->name));
    field->prefers_setter = true;
    if (string && !(text = osf_text_trimmed(reader->report->arena, text)))
        return OSF_ENOMEM;
    OSF_TRY(bpmn_read_formula(reader, element, "expression", &field->value));
    if (!field->value)
        OSF_TRY(bpmn_read_content(reader, osf_xml_child(element, "expression"), &field->value));
    return field->value ? OSF_OK : osf_formula_of(reader->reading, osf_text(text), element->line, &field->value);
}

static osf_status read_fields(bpmn_reader *reader, const osf_xml *holder, osf_array *fields)
{
    OSF_XML_EACH (element, holder, "field") {
        BPMN_NEW(reader, osf_setting, field);
        OSF_TRY(read_field(reader, element, field));
        if (field->name)
            OSF_TRY(osf_array_add(fields, reader->arena, field));
    }
    return OSF_OK;
}

/* The name in an expression that is nothing but ${name}; otherwise NULL. */
static osf_status find_bean(bpmn_reader *reader, const char *expression, const char **name)
{
    osf_span text = osf_text_trim(expression);

    *name = NULL;
    if (text.size < 4 || text.data[1] != '{' || strcspn(text.data, ".[(?}") != text.size - 1)
        return OSF_OK;
    return (*name = osf_arena_copy(reader->report->arena, text.data + 2, text.size - 3)) ? OSF_OK : OSF_ENOMEM;
}

static osf_status read_delegate(bpmn_reader *reader, const osf_xml *element, bpmn_work *work)
{
    const char *name = bpmn_attribute(element, "class");
    BPMN_NEW(reader, osf_delegate, delegate);

    *delegate = (osf_delegate){.line = element->line, .settings = work->fields};
    work->delegate = delegate;
    if (!name)
        OSF_TRY(find_bean(reader, bpmn_attribute(element, "delegateExpression"), &name));
    return name ? osf_delegate_bind(reader->reading, name, OSF_ROLE_EXECUTE, delegate)
                : bpmn_read_formula(reader, element, "delegateExpression", &delegate->object);
}

static osf_status read_result(bpmn_reader *reader, const osf_xml *element, bpmn_work *work)
{
    OSF_TRY(bpmn_read_flag(reader, element, "useLocalScopeForResultVariable", &work->is_local));
    OSF_TRY(bpmn_read_text(reader, element, "resultVariable", &work->result));
    return work->result ? OSF_OK : bpmn_read_text(reader, element, "resultVariableName", &work->result);
}

/* The language is said on the script's element or the one around it. */
static osf_status read_script(bpmn_reader *reader, const osf_xml *script, bpmn_work *work)
{
    const char *language = bpmn_attribute(script, "scriptFormat");

    language = language ? language : bpmn_attribute(script, "language");
    language = language ? language : bpmn_attribute(script->parent, "scriptFormat");
    OSF_TRY(read_result(reader, bpmn_attribute(script, "resultVariable") ? script : script->parent, work));
    OSF_TRY(bpmn_compile(reader, language, script->text, script->line, &work->formula));
    return work->formula ? OSF_OK : bpmn_refuse(reader, script, "an empty script");
}

static bool names_code(const osf_xml *element)
{
    return bpmn_attribute(element, "class") || bpmn_attribute(element, "delegateExpression") ||
           bpmn_attribute(element, "expression") || osf_xml_child(element, "script");
}

static osf_status read_code(bpmn_reader *reader, const osf_xml *element, bpmn_work *work)
{
    if (osf_xml_child(element, "script"))
        return read_script(reader, osf_xml_child(element, "script"), work);
    if (bpmn_attribute(element, "class") || bpmn_attribute(element, "delegateExpression"))
        return read_delegate(reader, element, work);
    if (!names_code(element))
        return bpmn_refuse(reader, element, "no class, expression or script");
    OSF_TRY(read_result(reader, element, work));
    return bpmn_read_formula(reader, element, "expression", &work->formula);
}

/* The HTML is a template of its own, so that the values in it are escaped. */
static osf_status read_html(bpmn_reader *reader, const osf_xml *element, osf_mail *mail)
{
    OSF_XML_EACH (field, bpmn_extensions(element), "field") {
        const char *name = bpmn_attribute(field, "name");
        const char *text = field->children ? field->children->text : bpmn_attribute(field, "expression");
        if (name && osf_text_equal(name, "html"))
            OSF_TRY(osf_arena_keep(reader->arena, text ? text : bpmn_attribute(field, "stringValue"), &mail->html));
    }
    return OSF_OK;
}

static osf_status read_mail(bpmn_reader *reader, const osf_xml *element, bpmn_work *work)
{
    static const char *const parts[OSF_LETTER_PART_COUNT] = {
        [OSF_LETTER_FROM] = "from", [OSF_LETTER_TO] = "to",           [OSF_LETTER_CC] = "cc",
        [OSF_LETTER_BCC] = "bcc",   [OSF_LETTER_SUBJECT] = "subject", [OSF_LETTER_TEXT] = "text",
        [OSF_LETTER_HTML] = "html"};
    BPMN_NEW(reader, osf_letter, letter);
    BPMN_NEW(reader, osf_mail, mail);

    *letter = (osf_letter){.line = element->line, .scope = &bpmn_names, .fallback = mail};
    work->letter = letter;
    OSF_EACH (const osf_setting, field, work->fields) {
        size_t part = 0;
        while (part < OSF_LETTER_PART_COUNT && !(parts[part] && osf_text_equal(parts[part], field->name)))
            part++;
        if (part < OSF_LETTER_HTML)
            letter->parts[part] = field->value;
        else if (part > OSF_LETTER_HTML && !osf_text_equal(field->name, "charset"))
            return bpmn_refuse(reader, element, osf_arena_format(reader->report->arena, "the field %s", field->name));
    }
    OSF_TRY(read_html(reader, element, mail));
    return osf_letter_prepare(reader->reading, letter);
}

/* `fields` holds them, and may be NULL. */
static osf_status read_service(bpmn_reader *reader, const osf_xml *element, const osf_xml *fields, bpmn_work *work)
{
    const char *type = bpmn_attribute(element, "type");

    work->line = element->line;
    OSF_TRY(read_fields(reader, fields, &work->fields));
    if (bpmn_attribute(element, "decisionRef"))
        return bpmn_refuse(reader, element, "a DMN decision");
    if (!type)
        return read_code(reader, element, work);
    if (osf_text_is_word(type, "mail"))
        return read_mail(reader, element, work);
    if (!osf_text_is_word(type, "external") && !osf_text_is_word(type, "external-worker"))
        return bpmn_refuse(reader, element, osf_arena_format(reader->report->arena, "the type \"%s\"", type));
    OSF_TRY(bpmn_read_formula(reader, element, "topic", &work->topic));
    return work->topic ? OSF_OK : osf_report_fault(reader->report, element->line, "<%s> needs a topic", element->name);
}

osf_status bpmn_read_service_task(bpmn_reader *reader, const osf_xml *element)
{
    BPMN_NEW(reader, bpmn_work, work);

    reader->node->data = work;
    OSF_TRY(bpmn_read_flag(reader, element, "triggerable", &work->waits));
    return read_service(reader, element, bpmn_extensions(element), work);
}

osf_status bpmn_read_sending(bpmn_reader *reader, const osf_xml *definition)
{
    if (bpmn_attribute(definition, "type"))
        return bpmn_refuse(reader, definition, "a type: use a <sendTask>");
    if (names_code(definition))
        return bpmn_read_service_task(reader, definition);
    return osf_report_warning(reader->report, definition->line,
                              "\"%s\" names no class or expression, so it sends nothing", reader->activity->key);
}

static osf_status read_event_name(bpmn_reader *reader, const osf_xml *element, bpmn_work *work)
{
    static const char *const of_tasks[] = {"create", "assignment", "complete", "delete", "all", NULL};
    static const char *const of_others[] = {"start", "end", "take", NULL};
    const char *const *events = osf_text_equal(element->name, "taskListener") ? of_tasks : of_others;
    const char *event = bpmn_attribute(element, "event");

    if (!event && osf_text_equal(element->parent->parent->name, "sequenceFlow"))
        event = "take";
    for (size_t i = 0; event && events[i]; i++) {
        if (osf_text_is_word(event, events[i])) {
            work->event = osf_text_equal(events[i], "all") ? NULL : events[i];
            return OSF_OK;
        }
    }

    const char *advice = osf_text_advice(reader->report->arena, event ? event : "", events);
    return advice ? osf_report_fault(reader->report, element->line, "osflow does not run a <%s> for the event \"%s\"%s",
                                     element->name, event ? event : "", advice)
                  : OSF_ENOMEM;
}

osf_status bpmn_read_listeners(bpmn_reader *reader, const osf_xml *owner, const char *kind, osf_array *listeners)
{
    OSF_XML_EACH (element, bpmn_extensions(owner), kind) {
        BPMN_NEW(reader, bpmn_work, work);
        work->line = element->line;
        OSF_TRY(read_event_name(reader, element, work));
        OSF_TRY(read_fields(reader, element, &work->fields));
        OSF_TRY(read_code(reader, element, work));
        OSF_TRY(osf_array_add(listeners, reader->arena, work));
    }
    return OSF_OK;
}
