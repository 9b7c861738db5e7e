/* Form properties and Camunda's form fields, as declared inputs; and their defaults. */
#include "factory/bpmn/flow.h"
#include "factory/bpmn/reader.h"
#include "lib/behaviours/members.h"
#include "lib/rules/form.h"

#define WRONG_DEFAULT "the default of \"%s\" is no %s"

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
            OSF_TRY(bpmn_refuse(reader, constraint, osf_arena_format(reader->report->arena, "the name \"%s\"", name)));
    }
    return OSF_OK;
}

/* A field that has a default need not be filled in. */
static osf_status read_default(bpmn_reader *reader, const osf_xml *element, osf_input *input)
{
    const char *attribute = bpmn_attribute(element, "default") ? "default" : "defaultValue";

    if (!input->name || !bpmn_attribute(element, attribute))
        return OSF_OK;
    BPMN_NEW(reader, bpmn_default, usual);
    usual->variable = input->name;
    usual->type = input->type == OSF_INPUT_INTEGER   ? OSF_INT
                  : input->type == OSF_INPUT_NUMBER  ? OSF_DOUBLE
                  : input->type == OSF_INPUT_BOOLEAN ? OSF_BOOL
                                                     : OSF_NULL;
    input->is_required = false;
    OSF_TRY(bpmn_read_formula(reader, element, attribute, &usual->value));

    osf_value value = usual->value->constant ? *usual->value->constant : osf_null();
    osf_status status = osf_member_convert(reader->arena, usual->type, OSF_NULL, &value);
    if (status == OSF_EARGUMENT)
        return osf_report_fault(reader->report, element->line, WRONG_DEFAULT, input->name, osf_type_name(usual->type));
    OSF_TRY(status);
    input->usual = usual->value->constant ? value : osf_null();
    return osf_array_add(&reader->node->defaults, reader->arena, usual);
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
    OSF_TRY(read_default(reader, element, &input));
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

osf_status bpmn_fill_form(osf_context *context, const osf_activity *activity)
{
    if (!context->caller->is_person)
        return OSF_OK;
    OSF_EACH (const bpmn_default, usual, bpmn_node_of(activity)->defaults) {
        osf_value value;
        if (osf_context_variable(context, usual->variable).type != OSF_NULL)
            continue;
        OSF_TRY(osf_formula_run(context, usual->value, &value));

        osf_status status = osf_member_convert(context->arena, usual->type, OSF_NULL, &value);
        if (status == OSF_EARGUMENT)
            return osf_context_fail_at(context, OSF_EHANDLER, usual->value->line, WRONG_DEFAULT, usual->variable,
                                       osf_type_name(usual->type));
        OSF_TRY(status);
        OSF_TRY(osf_context_set_variable(context, usual->variable, value));
    }
    return context->status;
}
