#include "lib/basics/properties.h"

#include "lib/basics/error.h"
#include "lib/basics/file.h"
#include "lib/basics/text.h"
#include "lib/basics/value.h"

#include <stdlib.h>

typedef struct property {
    const char *value;
    int line;
} property;

struct osf_properties {
    osf_arena *arena;
    const char *file;      /* NULL if they were given in code */
    const char *directory; /* likewise */
    int line;
    osf_map by_key; /* of property */
};

static osf_status make(osf_arena *arena, const char *file, int line, osf_properties **properties)
{
    const char *directory = file ? osf_path_directory(arena, file) : NULL;

    *properties = OSF_NEW(arena, osf_properties);
    if (!*properties || (file && !directory))
        return OSF_ENOMEM;
    **properties = (osf_properties){arena, file, directory, line, {.arena = arena}};
    return OSF_OK;
}

/* White space around a key or a value is a slip, except in a password. */
static osf_status add(osf_properties *properties, const char *key, const char *value, int line, osf_error **err)
{
    property *added = OSF_NEW(properties->arena, property);

    key = osf_text_trimmed(properties->arena, key);
    if (!added || !key)
        return OSF_ENOMEM;
    if (osf_map_has(&properties->by_key, key))
        return osf_fail_at(err, OSF_ECONFIG, properties->file, line, "the property \"%s\" is given twice", key);
    added->line = line;
    added->value = strstr(key, "password") ? osf_arena_copy(properties->arena, value, strlen(value))
                                           : osf_text_trimmed(properties->arena, value);
    return added->value ? osf_map_put_pointer(&properties->by_key, key, added) : OSF_ENOMEM;
}

osf_status osf_properties_from_list(osf_arena *arena, const char *const *list, osf_properties **properties,
                                    osf_error **err)
{
    OSF_TRY(make(arena, NULL, 0, properties));
    for (; list && list[0]; list += 2) {
        if (!list[1])
            return osf_fail(err, OSF_EARGUMENT, "the property \"%s\" has no value", list[0]);
        OSF_TRY(add(*properties, list[0], list[1], 0, err));
    }
    return OSF_OK;
}

static osf_status add_element(osf_properties *properties, const osf_xml *element, osf_error **err)
{
    const char *key = osf_xml_attribute_value(element, "key");
    const char *value = osf_xml_attribute_value(element, "value");
    const char *variable = osf_xml_attribute_value(element, "env");

    if (!key || !value == !variable)
        return osf_fail_at(err, OSF_ECONFIG, properties->file, element->line,
                           "<property> needs key=\"...\" and either value=\"...\" or env=\"...\"");
    if (value)
        return add(properties, key, value, element->line, err);
    variable = osf_text_trimmed(properties->arena, variable);
    if (!variable)
        return OSF_ENOMEM;
    value = getenv(variable);
    if (!value)
        return osf_fail_at(err, OSF_ECONFIG, properties->file, element->line,
                           "the property \"%s\" comes from the environment variable %s, which is not set", key,
                           variable);
    return add(properties, key, value, element->line, err);
}

osf_status osf_properties_from_xml(osf_arena *arena, const char *file, const osf_xml *element,
                                   osf_properties **properties, osf_error **err)
{
    OSF_TRY(make(arena, file, element->line, properties));
    OSF_XML_EACH (child, element, "property")
        OSF_TRY(add_element(*properties, child, err));
    return OSF_OK;
}

const char *osf_properties_stranger(const osf_properties *properties, const char *const *keys)
{
    for (size_t i = 0; i < properties->by_key.count; i++) {
        const char *key = properties->by_key.entries[i].key;
        const char *const *known = keys;
        while (known && *known && !osf_text_equal(*known, key))
            known++;
        if (!known || !*known)
            return key;
    }
    return NULL;
}

osf_status osf_properties_check(const osf_properties *properties, const char *const *keys, const char *owner,
                                osf_error **err)
{
    const char *key = osf_properties_stranger(properties, keys);

    if (!key)
        return OSF_OK;
    if (!keys || !*keys)
        return osf_properties_fail(properties, key, err, "%s takes no properties; remove \"%s\"", owner, key);

    const char *advice = osf_text_advice(properties->arena, key, keys);
    return advice ? osf_properties_fail(properties, key, err, "%s has no property \"%s\"%s", owner, key, advice)
                  : OSF_ENOMEM;
}

const char *osf_properties_text(const osf_properties *properties, const char *key, const char *otherwise)
{
    const property *found = osf_map_pointer(&properties->by_key, key);

    return found ? found->value : otherwise;
}

osf_status osf_properties_int(const osf_properties *properties, const char *key, int min, int max, int *value,
                              osf_error **err)
{
    const char *text = osf_properties_text(properties, key, NULL);
    int64_t integer;

    if (!text)
        return OSF_OK;
    if (!osf_text_to_int(text, &integer) || integer < min || integer > max)
        return osf_properties_fail(properties, key, err, "the property \"%s\" must be a whole number from %d to %d",
                                   key, min, max);
    *value = (int)integer;
    return OSF_OK;
}

osf_status osf_properties_choice(const osf_properties *properties, const char *key, const char *const *choices,
                                 int *index, osf_error **err)
{
    const char *text = osf_properties_text(properties, key, NULL);

    if (!text)
        return OSF_OK;
    for (int i = 0; choices[i]; i++) {
        if (osf_text_equal_any_case(text, choices[i])) {
            *index = i;
            return OSF_OK;
        }
    }

    const char *list = osf_text_join(properties->arena, choices);
    return list ? osf_properties_fail(properties, key, err, "the property \"%s\" must be one of: %s", key, list)
                : OSF_ENOMEM;
}

osf_status osf_properties_bool(const osf_properties *properties, const char *key, bool *value, osf_error **err)
{
    static const char *const choices[] = {"true", "false", NULL};
    int index = -1;

    OSF_TRY(osf_properties_choice(properties, key, choices, &index, err));
    if (index >= 0)
        *value = index == 0;
    return OSF_OK;
}

osf_status osf_properties_path(const osf_properties *properties, const char *key, const char *otherwise,
                               const char **path, osf_error **err)
{
    const char *text = osf_properties_text(properties, key, otherwise);

    *path = NULL;
    if (text && !*text)
        return osf_properties_fail(properties, key, err, "the property \"%s\" is empty, but must be a path", key);
    return text ? osf_path_resolve(properties->arena, properties->directory, text, path) : OSF_OK;
}

osf_status osf_properties_fail(const osf_properties *properties, const char *key, osf_error **err, const char *format,
                               ...)
{
    const property *found = key ? osf_map_pointer(&properties->by_key, key) : NULL;
    va_list arguments;

    va_start(arguments, format);
    osf_vfail_at(err, OSF_ECONFIG, properties->file, found ? found->line : properties->line, format, arguments);
    va_end(arguments);
    return OSF_ECONFIG;
}
