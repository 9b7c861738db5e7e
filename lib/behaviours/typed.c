/* Values written as elements that name their type. */
#include "lib/basics/text.h"
#include "lib/behaviours/formula.h"
#include "lib/behaviours/members.h"

static const struct {
    const char *element;
    osf_type type;
} scalars[] = {
    {"string", OSF_TEXT}, {"char", OSF_TEXT},     {"int", OSF_INT},      {"long", OSF_INT},     {"short", OSF_INT},
    {"byte", OSF_INT},    {"double", OSF_DOUBLE}, {"float", OSF_DOUBLE}, {"boolean", OSF_BOOL},
};

static osf_status read_value(osf_report *report, const osf_xml *element, osf_value *value);

static osf_status read_list(osf_report *report, const osf_xml *element, osf_value *value)
{
    *value = osf_list_value(osf_list_new(report->arena));
    if (!value->as.list)
        return OSF_ENOMEM;
    for (const osf_xml *child = element->children; child; child = child->next) {
        osf_value item;
        OSF_TRY(read_value(report, child, &item));
        OSF_TRY(osf_list_push(value->as.list, item));
    }
    return OSF_OK;
}

static osf_status read_map(osf_report *report, const osf_xml *element, osf_value *value)
{
    *value = osf_map_value(osf_map_new(report->arena));
    if (!value->as.map)
        return OSF_ENOMEM;
    for (const osf_xml *entry = element->children; entry; entry = entry->next) {
        const osf_xml *key = osf_xml_child(entry, "key");
        const osf_xml *held = osf_xml_child(entry, "value");
        const char *name = key && key->children ? osf_xml_attribute_value(key->children, "value") : NULL;
        osf_value item;
        if (!name || !held || !held->children)
            return osf_report_fault(report, entry->line,
                                    "a <map> holds <entry> elements, each with a <key> and a <value>");
        OSF_TRY(read_value(report, held->children, &item));
        OSF_TRY(osf_map_put(value->as.map, name, item));
    }
    return OSF_OK;
}

static osf_status read_value(osf_report *report, const osf_xml *element, osf_value *value)
{
    const char *name = element->name;
    const char *written = osf_xml_attribute_value(element, "value");

    *value = osf_null();
    for (size_t i = 0; i < OSF_COUNT(scalars); i++) {
        if (strcmp(name, scalars[i].element) != 0)
            continue;
        *value = osf_text(written ? written : element->text);
        osf_status status = osf_member_convert(report->arena, scalars[i].type, OSF_NULL, value);
        return status == OSF_EARGUMENT ? osf_report_fault(report, element->line, "\"%s\" is no <%s>",
                                                          written ? written : element->text, name)
                                       : status;
    }
    if (strcmp(name, "list") == 0 || strcmp(name, "set") == 0)
        return read_list(report, element, value);
    if (strcmp(name, "map") == 0)
        return read_map(report, element, value);
    if (strcmp(name, "true") == 0 || strcmp(name, "false") == 0)
        *value = osf_bool(name[0] == 't');
    else if (strcmp(name, "null") != 0)
        return osf_report_fault(report, element->line, "osflow cannot make a value of <%s> here", name);
    return OSF_OK;
}

osf_status osf_formula_read_typed(osf_reading *reading, const osf_scope *scope, const osf_xml *element,
                                  const osf_formula **formula)
{
    const char *referred = strcmp(element->name, "ref") == 0 ? osf_xml_attribute_value(element, "object") : NULL;
    osf_value value;

    if (strcmp(element->name, "object") == 0 && osf_xml_attribute_value(element, "expr"))
        return osf_formula_read_attribute(reading, scope, element, "expr", formula);
    if (referred) {
        const char *source = osf_arena_format(reading->report->arena, "#{%s}", referred);
        return source ? osf_formula_read(reading, scope, "juel", source, element->line, formula) : OSF_ENOMEM;
    }
    if (strcmp(element->name, "object") == 0 || strcmp(element->name, "env") == 0) {
        osf_formula *unrunnable = OSF_NEW(&reading->definition->arena, osf_formula);
        const char *fault = osf_arena_format(&reading->definition->arena, "<%s> asks for a Java object", element->name);
        if (!(*formula = unrunnable) || !fault)
            return OSF_ENOMEM;
        *unrunnable = (osf_formula){.line = element->line, .fault = fault};
        return osf_report_warning(reading->report, element->line, "this cannot run: %s", fault);
    }
    OSF_TRY(read_value(reading->report, element, &value));
    return osf_formula_of(reading, value, element->line, formula);
}
