/* Form properties and Camunda's form fields, as declared inputs. */
#include "factory/bpmn/reader.h"
#include "lib/rules/form.h"

static osf_input_type type_of(const char *written)
{
    static const struct {
        const char *name;
        osf_input_type type;
    } types[] = {{"string", OSF_INPUT_TEXT},     {"long", OSF_INPUT_INTEGER}, {"double", OSF_INPUT_NUMBER},
                 {"boolean", OSF_INPUT_BOOLEAN}, {"date", OSF_INPUT_DATE},    {"enum", OSF_INPUT_CHOICE},
                 {"user", OSF_INPUT_USER},       {"users", OSF_INPUT_USERS}};

    for (size_t i = 0; written && i < OSF_COUNT(types); i++)
        if (osf_text_is_word(written, types[i].name))
            return types[i].type;
    return written ? OSF_INPUT_ANY : OSF_INPUT_TEXT;
}

static osf_status read_choices(bpmn_reader *reader, const osf_xml *element, osf_input *input)
{
    OSF_XML_EACH (value, element, "value") {
        BPMN_NEW(reader, osf_choice, choice);
        OSF_TRY(bpmn_read_name(reader, value, "id", &choice->value));
        OSF_TRY(osf_arena_keep(reader->arena, bpmn_attribute(value, "name"), &choice->label.text));
        OSF_TRY(osf_array_add(&input->choices, reader->arena, choice));
    }
    if (input->choices.count == 0)
        input->type = OSF_INPUT_TEXT;
    return OSF_OK;
}

static osf_status read_constraints(bpmn_reader *reader, const osf_xml *element, osf_input *input, bool *is_writable)
{
    bool is_numeric = input->type == OSF_INPUT_INTEGER || input->type == OSF_INPUT_NUMBER;

    OSF_XML_EACH (constraint, osf_xml_child(element, "validation"), "constraint") {
        const char *name = bpmn_attribute(constraint, "name") ? bpmn_attribute(constraint, "name") : "";
        const char *config = bpmn_attribute(constraint, "config");
        int64_t bound = 0;
        bool is_bound = config && osf_text_to_int(config, &bound) && (is_numeric || input->type == OSF_INPUT_TEXT);
        if (osf_text_is_word(name, "required"))
            input->is_required = true;
        else if (osf_text_is_word(name, "readonly"))
            *is_writable = false;
        else if (is_bound && osf_text_is_word(name, is_numeric ? "min" : "minlength"))
            input->least = osf_int(bound);
        else if (is_bound && osf_text_is_word(name, is_numeric ? "max" : "maxlength"))
            input->most = osf_int(bound);
        else
            OSF_TRY(bpmn_refuse(reader, constraint, osf_arena_format(reader->report->arena, "the name \"%s\"", name),
                                &reader->node->refusal));
    }
    return OSF_OK;
}

static osf_status read_input(bpmn_reader *reader, const osf_xml *element)
{
    const char *label = bpmn_attribute(element, "label");
    osf_input input = {.type = type_of(bpmn_attribute(element, "type"))};
    bool is_writable = true;

    OSF_TRY(bpmn_read_text(reader, element, bpmn_attribute(element, "variable") ? "variable" : "id", &input.name));
    OSF_TRY(osf_arena_keep(reader->arena, label ? label : bpmn_attribute(element, "name"), &input.label.text));
    OSF_TRY(bpmn_read_flag(reader, element, "required", &input.is_required));
    OSF_TRY(bpmn_read_flag(reader, element, "writable", &is_writable));
    OSF_TRY(read_constraints(reader, element, &input, &is_writable));
    if (input.type == OSF_INPUT_CHOICE)
        OSF_TRY(read_choices(reader, element, &input));
    if (!input.name || !is_writable)
        return OSF_OK;
    if (reader->node->form && reader->node->form->inputs.count == OSF_INPUTS_MAX)
        return osf_report_fault(reader->report, element->line, "a form can have %d inputs at most", OSF_INPUTS_MAX);
    return osf_form_derive(reader->arena, &reader->node->form, &input);
}

osf_status bpmn_read_form(bpmn_reader *reader, const osf_xml *owner)
{
    OSF_XML_EACH (element, bpmn_extensions(owner), "formProperty")
        OSF_TRY(read_input(reader, element));
    OSF_XML_EACH (element, osf_xml_child(bpmn_extensions(owner), "formData"), "formField")
        OSF_TRY(read_input(reader, element));
    return OSF_OK;
}
