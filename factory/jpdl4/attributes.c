#include "factory/jpdl4/reader.h"

static const char *written(const osf_xml *element, const char *name)
{
    const char *text = name ? osf_xml_attribute_value(element, name) : NULL;

    return text && *text ? text : NULL;
}

osf_status j4_read_text(j4_reader *reader, const osf_xml *element, const char *name, const char **text)
{
    osf_status status;
    const char *flaw = written(element, name) ? osf_name_flaw(written(element, name), &status) : NULL;

    if (flaw)
        OSF_TRY(osf_report_fault(reader->report, element->line, "the %s of <%s> %s", name, element->name, flaw));
    return osf_arena_keep(reader->arena, written(element, name), text);
}

osf_status j4_read_name(j4_reader *reader, const osf_xml *element, const char *name, const char **text)
{
    OSF_TRY(j4_read_text(reader, element, name, text));
    return *text ? OSF_OK
                 : osf_report_fault(reader->report, element->line, "<%s> needs the attribute \"%s\"", element->name,
                                    name);
}

/* `words` are pairs of a word for true and one for false. */
static osf_status read_choice(j4_reader *reader, const osf_xml *element, const char *name, const char *const *words,
                              bool *flag)
{
    const char *text = written(element, name);

    *flag = false;
    for (size_t i = 0; text && words[i]; i++) {
        if (osf_text_is_word(text, words[i])) {
            *flag = i % 2 == 0;
            return OSF_OK;
        }
    }
    return text ? osf_report_fault(reader->report, element->line, "%s must be \"%s\" or \"%s\", not \"%s\"", name,
                                   words[0], words[1], text)
                : OSF_OK;
}

osf_status j4_read_flag(j4_reader *reader, const osf_xml *element, const char *name, bool *flag)
{
    static const char *const words[] = {"true", "false", "enabled", "disabled", "on", "off", NULL};

    return read_choice(reader, element, name, words, flag);
}

/* Every job is exclusive here: the commands on one instance take turns. */
osf_status j4_read_continuation(j4_reader *reader, const osf_xml *element, bool *is_async)
{
    static const char *const words[] = {"async", "sync", "exclusive", NULL};

    return read_choice(reader, element, "continue", words, is_async);
}

osf_status j4_read_formula(j4_reader *reader, const osf_xml *element, const char *name, const char *language,
                           const osf_formula **formula)
{
    const char *chosen = written(element, language);

    return osf_formula_read(reader->reading, &j4_names, chosen ? chosen : "juel",
                            osf_xml_attribute_value(element, name), element->line, formula);
}

osf_status j4_read_value(j4_reader *reader, const osf_xml *holder, const osf_formula **value)
{
    if (!holder->children || holder->children->next)
        return osf_report_fault(reader->report, holder->line,
                                "<%s> must hold one value, such as <string value=\"...\"/>", holder->name);
    return osf_formula_read_typed(reader->reading, &j4_names, holder->children, value);
}

/* expr="#{name}" can only mean a named object, since no variable holds one. */
static osf_status need_object(j4_reader *reader, const osf_xml *element)
{
    const char *expression = written(element, "expr");
    osf_span text = osf_text_trim(expression ? expression : "");

    if (!reader->reading->checking || written(element, "class") || text.size < 4 || text.data[1] != '{' ||
        strcspn(text.data, ".[(? }") != text.size - 1)
        return OSF_OK;

    const char *name = osf_arena_copy(reader->report->arena, text.data + 2, text.size - 3);
    const osf_handler_slot *slot = name ? osf_registry_slot(reader->reading->registry, OSF_CLASS, name) : NULL;
    return slot ? osf_reading_need(reader->reading, slot, OSF_CLASS, element->line) : OSF_ENOMEM;
}

osf_status j4_read_delegate(j4_reader *reader, const osf_xml *element, osf_role role, const osf_delegate **delegate)
{
    static const char *const java_only[] = {"constructor", "invoke", "factory"};

    for (size_t i = 0; i < OSF_COUNT(java_only); i++) {
        const osf_xml *part = osf_xml_child(element, java_only[i]);
        if (part)
            OSF_TRY(osf_report_fault(reader->report, part->line,
                                     "osflow does not run <%s>: configure the class with <field> or <property>",
                                     part->name));
    }
    if (!element)
        return OSF_OK;
    OSF_TRY(need_object(reader, element));
    return osf_delegate_read(reader->reading, element, role, &j4_names, delegate);
}
