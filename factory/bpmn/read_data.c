/* The variables that a definition declares: data objects, and Camunda's input and output parameters. */
#include "factory/bpmn/reader.h"
#include "lib/behaviours/members.h"

static osf_type type_of(const char *written)
{
    static const struct {
        const char *name;
        osf_type type;
    } types[] = {
        {"boolean", OSF_BOOL}, {"int", OSF_INT}, {"long", OSF_INT}, {"double", OSF_DOUBLE}, {"datetime", OSF_TIME}};
    const char *name = written && strchr(written, ':') ? strchr(written, ':') + 1 : written;

    for (size_t i = 0; name && i < OSF_COUNT(types); i++)
        if (osf_text_is_word(name, types[i].name))
            return types[i].type;
    return OSF_TEXT;
}

/* One with no name is only a picture. */
osf_status bpmn_read_data_object(bpmn_reader *reader, const osf_xml *element, bpmn_scope *scope)
{
    const osf_xml *given = osf_xml_child(bpmn_extensions(element), "value");
    osf_type type = type_of(bpmn_attribute(element, "itemSubjectRef"));
    osf_value value = osf_text(given && *given->text ? given->text : NULL);
    BPMN_NEW(reader, bpmn_mapping, mapping);

    OSF_TRY(bpmn_read_text(reader, element, "name", &mapping->target));
    if (!mapping->target)
        return OSF_OK;

    osf_status status =
        value.type == OSF_TEXT ? osf_member_convert(reader->report->arena, type, OSF_NULL, &value) : OSF_OK;
    if (status == OSF_EARGUMENT)
        return osf_report_fault(reader->report, element->line, "the value of \"%s\" is no %s", mapping->target,
                                osf_type_name(type));
    OSF_TRY(status);
    OSF_TRY(osf_formula_of(reader->reading, value, element->line, &mapping->formula));
    return osf_array_add(&scope->variables, reader->arena, mapping);
}

static osf_status read_kind(bpmn_reader *reader, const osf_xml *holder, const char *kind, osf_array *mappings)
{
    OSF_XML_EACH (element, holder, kind) {
        BPMN_NEW(reader, bpmn_mapping, mapping);
        OSF_TRY(bpmn_read_name(reader, element, "name", &mapping->target));
        OSF_TRY(bpmn_read_content(reader, element, &mapping->formula));
        OSF_TRY(osf_array_add(mappings, reader->arena, mapping));
    }
    return OSF_OK;
}

osf_status bpmn_read_parameters(bpmn_reader *reader, const osf_xml *element)
{
    const osf_xml *holder = osf_xml_child(bpmn_extensions(element), "inputOutput");

    OSF_TRY(read_kind(reader, holder, "inputParameter", &reader->node->inputs));
    return read_kind(reader, holder, "outputParameter", &reader->node->outputs);
}
