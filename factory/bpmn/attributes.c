#include "factory/bpmn/reader.h"

bool bpmn_is_standard(const char *uri)
{
    return !uri || strstr(uri, "omg.org/spec/BPMN/20100524/MODEL");
}

bool bpmn_is_engine(const char *uri)
{
    return uri && (strstr(uri, "flowable.org/bpmn") || strstr(uri, "activiti.org/bpmn") ||
                   strstr(uri, "camunda.org/schema/1.0/bpmn"));
}

const char *bpmn_attribute(const osf_xml *element, const char *name)
{
    for (size_t i = 0; i < element->attribute_count; i++) {
        const osf_xml_attribute *attribute = &element->attributes[i];
        if (osf_text_equal(attribute->name, name) && (!attribute->uri || bpmn_is_engine(attribute->uri)) &&
            osf_text_trim(attribute->value).size > 0)
            return attribute->value;
    }
    return NULL;
}

osf_status bpmn_read_text(bpmn_reader *reader, const osf_xml *element, const char *name, const char **text)
{
    const char *written = bpmn_attribute(element, name);
    osf_status status;

    *text = NULL;
    if (!written)
        return OSF_OK;
    if (!(*text = osf_text_trimmed(reader->arena, written)))
        return OSF_ENOMEM;

    const char *flaw = osf_name_flaw(*text, &status);
    return flaw ? osf_report_fault(reader->report, element->line, "the %s of <%s> %s", name, element->name, flaw)
                : OSF_OK;
}

osf_status bpmn_read_name(bpmn_reader *reader, const osf_xml *element, const char *name, const char **text)
{
    OSF_TRY(bpmn_read_text(reader, element, name, text));
    return *text ? OSF_OK : osf_report_fault(reader->report, element->line, "<%s> has no %s", element->name, name);
}

osf_status bpmn_read_flag(bpmn_reader *reader, const osf_xml *element, const char *name, bool *flag)
{
    const char *text = bpmn_attribute(element, name);

    if (!text)
        return OSF_OK;
    *flag = osf_text_is_word(text, "true") || osf_text_is_word(text, "1");
    if (*flag || osf_text_is_word(text, "false") || osf_text_is_word(text, "0"))
        return OSF_OK;
    return osf_report_fault(reader->report, element->line, "%s must be \"true\" or \"false\", not \"%s\"", name, text);
}

/* The other languages load a formula that cannot run, with a warning, which is taken back here. */
static osf_status compile(bpmn_reader *reader, const char *language, const char *text, int line,
                          const osf_formula **formula)
{
    uint32_t findings = reader->report->findings.count;
    osf_span trimmed = osf_text_trim(text ? text : "");

    *formula = NULL;
    if (!text || trimmed.size == 0)
        return OSF_OK;
    for (; text < trimmed.data; text++)
        line += *text == '\n';

    const char *source = osf_arena_copy(reader->report->arena, trimmed.data, trimmed.size);
    if (source && osf_text_is_word(language, "juel"))
        source = bpmn_rewrite_functions(reader->report->arena, source);
    OSF_TRY(source ? osf_formula_read(reader->reading, &bpmn_names, language, source, line, formula) : OSF_ENOMEM);
    if ((*formula)->fault)
        reader->report->findings.count = findings;
    return OSF_OK;
}

osf_status bpmn_compile(bpmn_reader *reader, const char *language, const char *text, int line,
                        const osf_formula **formula)
{
    OSF_TRY(compile(reader, language ? language : "juel", text, line, formula));
    if (!*formula || !(*formula)->fault)
        return OSF_OK;
    return osf_report_fault(reader->report, (*formula)->line, "osflow cannot run this %s: %s",
                            language ? "script" : "expression", (*formula)->fault);
}

osf_status bpmn_compile_wording(bpmn_reader *reader, const char *text, int line, const osf_formula **formula)
{
    OSF_TRY(compile(reader, "juel", text, line, formula));
    if (*formula && (*formula)->fault)
        *formula = NULL;
    return OSF_OK;
}

osf_status bpmn_read_formula(bpmn_reader *reader, const osf_xml *element, const char *name, const osf_formula **formula)
{
    return bpmn_compile(reader, NULL, bpmn_attribute(element, name), element->line, formula);
}

/* Modelers put the address of XPath into `language` for what is plainly JUEL. */
osf_status bpmn_read_content(bpmn_reader *reader, const osf_xml *element, const osf_formula **formula)
{
    const char *language = element ? bpmn_attribute(element, "language") : NULL;

    *formula = NULL;
    if (!element)
        return OSF_OK;
    return bpmn_compile(reader, language && !strchr(language, '/') ? language : NULL, element->text, element->line,
                        formula);
}

osf_status bpmn_read_mapping(bpmn_reader *reader, const osf_xml *element, osf_array *mappings)
{
    BPMN_NEW(reader, bpmn_mapping, mapping);

    OSF_TRY(bpmn_read_name(reader, element, "target", &mapping->target));
    OSF_TRY(bpmn_read_formula(reader, element, "sourceExpression", &mapping->formula));
    if (!mapping->formula)
        OSF_TRY(bpmn_read_name(reader, element, "source", &mapping->source));
    return osf_array_add(mappings, reader->arena, mapping);
}

osf_status bpmn_refuse(bpmn_reader *reader, const osf_xml *element, const char *detail)
{
    if (!detail)
        return OSF_ENOMEM;
    return osf_report_fault(reader->report, element->line, "osflow does not run <%s>%s%s", element->name,
                            *detail ? " with " : "", detail);
}
