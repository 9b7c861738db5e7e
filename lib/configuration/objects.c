#include "lib/configuration/objects.h"

#include "lib/basics/properties.h"
#include "lib/basics/text.h"
#include "lib/behaviours/members.h"
#include "lib/behaviours/objects.h"

static osf_status add_setting(osf_arena *arena, osf_delegate *declared, const char *key, const char *text, int line)
{
    osf_setting *setting = OSF_NEW(arena, osf_setting);
    osf_formula *formula = OSF_NEW(arena, osf_formula);
    osf_value *constant = OSF_NEW(arena, osf_value);

    if (!setting || !formula || !constant)
        return OSF_ENOMEM;
    *formula = (osf_formula){.line = line, .constant = constant};
    *setting = (osf_setting){key, formula, true};
    OSF_TRY(osf_value_copy(arena, osf_text(text), constant));
    return osf_array_add(&declared->settings, arena, setting);
}

/* A class that is registered only later is checked when it is called. */
static osf_status check_settings(osf_arena *scratch, const osf_binding *binding, osf_error **err)
{
    const osf_handler *handler = atomic_load(&binding->declared->slot->handler);
    const osf_class *type = handler ? ((const osf_binding *)handler->data)->type : NULL;

    if (!type)
        return OSF_OK;
    OSF_EACH (const osf_setting, setting, binding->declared->settings) {
        osf_value value = *setting->value->constant;
        const osf_member *member;
        const char *problem;
        OSF_TRY(osf_member_fit(scratch, type, setting->name, true, &value, &member, &problem));
        if (problem)
            return osf_fail_at(err, OSF_ECONFIG, binding->file, setting->value->line, "%s %s",
                               binding->declared->slot->name, problem);
    }
    return OSF_OK;
}

osf_status osf_object_declare(osf_configuration *configuration, osf_arena *scratch, const char *file,
                              const osf_xml *element, osf_error **err)
{
    osf_arena *arena = &configuration->arena;
    osf_registry *registry = configuration->engine.registry;
    const char *class_name = osf_text_trimmed(scratch, osf_xml_attribute_value(element, "class"));
    osf_delegate *declared = OSF_NEW(arena, osf_delegate);
    osf_binding binding = {.name = osf_text_trimmed(scratch, osf_xml_attribute_value(element, "name")),
                           .declared = declared};
    osf_properties *properties;

    if (!class_name || !declared || !binding.name ||
        !(declared->slot = osf_registry_slot(registry, OSF_CLASS, class_name)))
        return OSF_ENOMEM;
    if (!*binding.name || osf_text_equal(binding.name, class_name) ||
        osf_registry_find(registry, OSF_CLASS, binding.name))
        return osf_fail_at(err, OSF_ECONFIG, file, element->line,
                           "an <object> needs a name that no class or other object has");
    OSF_TRY(osf_arena_keep(arena, file, &binding.file));
    OSF_TRY(osf_properties_from_xml(scratch, file, element, &properties, err));
    OSF_XML_EACH (property, element, "property") {
        const char *key = osf_text_trimmed(arena, osf_xml_attribute_value(property, "key"));
        OSF_TRY(key ? add_setting(arena, declared, key, osf_properties_text(properties, key, ""), property->line)
                    : OSF_ENOMEM);
    }
    OSF_TRY(check_settings(scratch, &binding, err));
    return osf_binding_add(registry, binding);
}
