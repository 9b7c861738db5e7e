/* Reading the element that names and configures an application's class. */
#include "lib/basics/text.h"
#include "lib/behaviours/members.h"
#include "lib/behaviours/objects.h"

/* Plain text as it was meant; anything with elements as XML. */
static osf_status read_content(osf_reading *reading, const osf_xml *element, osf_delegate *delegate)
{
    osf_buffer xml = {.arena = reading->report->arena};

    if (element->children)
        osf_xml_write_content(&xml, element);
    else
        osf_buffer_text(&xml, element->text);
    if (!osf_buffer_finish(&xml) || !(delegate->content = osf_text_trimmed(&reading->definition->arena, xml.data)))
        return OSF_ENOMEM;
    return OSF_OK;
}

/* Text; a map if its children have <key> and <value>; or else a list of them. */
static osf_status read_untyped(osf_report *report, const osf_xml *element, osf_value *value)
{
    osf_arena *arena = report->arena;
    bool is_map = osf_xml_child(element->children, "key") != NULL;

    if (!element->children) {
        *value = osf_text(osf_text_trimmed(arena, element->text));
        return value->type == OSF_TEXT ? OSF_OK : OSF_ENOMEM;
    }
    *value = is_map ? osf_map_value(osf_map_new(arena)) : osf_list_value(osf_list_new(arena));
    if (is_map ? !value->as.map : !value->as.list)
        return OSF_ENOMEM;
    for (const osf_xml *child = element->children; child; child = child->next) {
        const osf_xml *key = osf_xml_child(child, "key");
        const osf_xml *held = is_map ? osf_xml_child(child, "value") : child;
        const char *name = osf_text_trimmed(arena, key ? key->text : "");
        osf_value item = osf_null();
        if (!name)
            return OSF_ENOMEM;
        if (is_map && !key)
            OSF_TRY(osf_report_fault(report, child->line, "this entry of a map has no <key>"));
        if (held)
            OSF_TRY(read_untyped(report, held, &item));
        OSF_TRY(is_map ? osf_map_put(value->as.map, name, item) : osf_list_push(value->as.list, item));
    }
    return OSF_OK;
}

static osf_status add_setting(osf_reading *reading, osf_delegate *delegate, osf_setting setting)
{
    osf_arena *arena = &reading->definition->arena;
    osf_setting *added = OSF_NEW(arena, osf_setting);

    if (!added)
        return OSF_ENOMEM;
    *added = setting;
    OSF_TRY(osf_arena_keep(arena, setting.name, &added->name));
    return osf_array_add(&delegate->settings, arena, added);
}

static osf_status read_by_config_type(osf_reading *reading, const osf_xml *element, osf_delegate *delegate)
{
    const char *written = osf_xml_attribute_value(element, "config-type");
    const char *type = osf_text_trimmed(&reading->definition->arena, written ? written : "");

    if (!type)
        return OSF_ENOMEM;
    if (*type && strcmp(type, "field") != 0 && strcmp(type, "bean") != 0) {
        delegate->config_type = type;
        if (strcmp(type, "constructor") != 0 && strcmp(type, "configuration-property") != 0) {
            if (!(delegate->instantiator = osf_registry_slot(reading->registry, OSF_INSTANTIATOR, type)))
                return OSF_ENOMEM;
            OSF_TRY(osf_reading_need(reading, delegate->instantiator, OSF_INSTANTIATOR, element->line));
        }
        return read_content(reading, element, delegate);
    }
    for (const osf_xml *child = element->children; child; child = child->next) {
        osf_setting setting = {.name = child->name, .prefers_setter = strcmp(type, "bean") == 0};
        osf_value value;
        OSF_TRY(read_untyped(reading->report, child, &value));
        OSF_TRY(osf_formula_of(reading, value, child->line, &setting.value));
        OSF_TRY(add_setting(reading, delegate, setting));
    }
    return OSF_OK;
}

static osf_status read_typed_settings(osf_reading *reading, const osf_xml *element, const osf_scope *scope,
                                      osf_delegate *delegate)
{
    for (const osf_xml *child = element->children; child; child = child->next) {
        osf_setting setting = {osf_xml_attribute_value(child, "name"), NULL, strcmp(child->name, "property") == 0};
        if (!setting.prefers_setter && strcmp(child->name, "field") != 0)
            continue;
        if (!setting.name || !child->children) {
            OSF_TRY(osf_report_fault(reading->report, child->line,
                                     "<%s> needs a name, and a value such as <string value=\"...\"/> in it",
                                     child->name));
            continue;
        }
        OSF_TRY(osf_formula_read_typed(reading, scope, child->children, &setting.value));
        OSF_TRY(add_setting(reading, delegate, setting));
    }
    return OSF_OK;
}

static osf_status check_class(osf_reading *reading, const osf_delegate *delegate, osf_role role, const osf_class *type)
{
    const char *name = delegate->slot->name;

    if (!osf_class_has_role(type, role))
        OSF_TRY(osf_report_fault(reading->report, delegate->line, "%s has no `%s`, which is needed here", name,
                                 osf_role_name(role)));
    OSF_EACH (const osf_setting, setting, delegate->settings) {
        osf_value value = setting->value->constant ? *setting->value->constant : osf_null();
        const osf_member *member;
        const char *problem;
        OSF_TRY(osf_member_fit(reading->report->arena, type, setting->name, setting->prefers_setter, &value, &member,
                               &problem));
        if (problem)
            OSF_TRY(osf_report_fault(reading->report, setting->value->line, "%s %s", name, problem));
    }
    return OSF_OK;
}

osf_status osf_delegate_bind(osf_reading *reading, const char *written, osf_role role, osf_delegate *delegate)
{
    const char *name = osf_text_trimmed(reading->report->arena, written);

    if (!name || !(delegate->slot = osf_registry_slot(reading->registry, OSF_CLASS, name)))
        return OSF_ENOMEM;
    if ((role == OSF_ROLE_EXECUTE || role == OSF_ROLE_TEST) &&
        !(delegate->plain =
              osf_registry_slot(reading->registry, role == OSF_ROLE_TEST ? OSF_CONDITION : OSF_FUNCTION, name)))
        return OSF_ENOMEM;

    const osf_handler *handler = atomic_load(&delegate->slot->handler);
    const osf_class *type = handler ? ((const osf_binding *)handler->data)->type : NULL;
    if (type)
        return check_class(reading, delegate, role, type);
    if (delegate->plain && atomic_load(&delegate->plain->handler))
        return OSF_OK;
    return osf_reading_need(reading, delegate->slot, OSF_CLASS, delegate->line);
}

osf_status osf_delegate_read(osf_reading *reading, const osf_xml *element, osf_role role, const osf_scope *typed,
                             const osf_delegate **read)
{
    const char *name = osf_xml_attribute_value(element, "class");
    osf_delegate *delegate = OSF_NEW(&reading->definition->arena, osf_delegate);

    if (!delegate)
        return OSF_ENOMEM;
    *read = delegate;
    delegate->line = element->line;
    OSF_TRY(typed ? read_typed_settings(reading, element, typed, delegate)
                  : read_by_config_type(reading, element, delegate));
    if (name && osf_text_trim(name).size > 0)
        return osf_delegate_bind(reading, name, role, delegate);
    OSF_TRY(
        osf_formula_read_attribute(reading, typed ? typed : &osf_variable_scope, element, "expr", &delegate->object));
    return delegate->object ? OSF_OK
                            : osf_report_fault(reading->report, element->line, "<%s> names no class", element->name);
}
