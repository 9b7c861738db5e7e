/* Converting the application's objects to values and back. */
#include "lib/basics/error.h"
#include "lib/commands/request.h"

#include <osflow/variable_type.h>

static osf_status check_type(const osf_variable_type *type, osf_error **err)
{
    osf_error_begin(err);
    if (type && type->name && type->to_value && type->from_value)
        return OSF_OK;
    osf_fail(err, OSF_EARGUMENT, "a variable type needs a name and both converters");
    return OSF_EARGUMENT;
}

static osf_status blame(const osf_variable_type *type, osf_status status, osf_error **err)
{
    if (status == OSF_OK || status == OSF_ENOMEM)
        return osf_error_end(err, status);
    return osf_fail(err, status, "the converter of the type \"%s\" failed (%s)", type->name, osf_status_name(status));
}

static osf_status wrap(osf_arena *arena, const osf_variable_type *type, const void *object, osf_value *value)
{
    osf_map *map = arena ? osf_map_new(arena) : NULL;
    osf_value converted = osf_null();

    if (!map)
        return OSF_ENOMEM;
    OSF_TRY(type->to_value(arena, object, &converted));
    OSF_TRY(osf_map_set(map, "@type", osf_text(type->name)));
    OSF_TRY(osf_map_set(map, "value", converted));
    *value = osf_map_value(map);
    return OSF_OK;
}

osf_status osf_value_from_object(osf_arena *arena, const osf_variable_type *type, const void *object, osf_value *value,
                                 osf_error **err)
{
    *value = osf_null();
    OSF_TRY(check_type(type, err));
    return object ? blame(type, wrap(arena, type, object, value), err) : OSF_OK;
}

const char *osf_value_object_type(osf_value value)
{
    bool is_wrapper = value.type == OSF_MAP && osf_map_count(value.as.map) == 2 && osf_map_has(value.as.map, "value");

    return is_wrapper ? osf_value_text(osf_map_get(value.as.map, "@type")) : NULL;
}

osf_status osf_value_to_object(osf_arena *arena, const osf_variable_type *type, osf_value value, void **object,
                               osf_error **err)
{
    const char *held = osf_value_object_type(value);

    *object = NULL;
    OSF_TRY(check_type(type, err));
    if (value.type == OSF_NULL)
        return OSF_OK;
    if (!held || strcmp(held, type->name) != 0)
        return osf_fail(err, OSF_EARGUMENT, "the value is of type %.100s, not %s",
                        held ? held : osf_type_name(value.type), type->name);

    void *made = arena ? osf_arena_array(arena, 1, type->size) : NULL;
    OSF_TRY(blame(type, made ? type->from_value(arena, osf_map_get(value.as.map, "value"), made) : OSF_ENOMEM, err));
    *object = made;
    return OSF_OK;
}

void osf_inputs_set_object(osf_inputs *inputs, const char *name, const osf_variable_type *type, const void *object)
{
    osf_value value;

    if (inputs->flaw.status != OSF_OK)
        return;

    osf_status status = osf_value_from_object(&inputs->arena, type, object, &value, NULL);
    if (status == OSF_OK)
        osf_inputs_set(inputs, name, value);
    else
        inputs->flaw = (osf_flaw){status, "an object among the inputs", "could not be converted"};
}

/* Takes over `error`. */
static osf_status fail_on(osf_context *context, const char *name, osf_status status, osf_error *error)
{
    if (status != OSF_OK && status != OSF_ENOMEM)
        osf_context_fail(context, OSF_EHANDLER, "the variable \"%s\": %s", name ? name : "", osf_error_message(error));
    osf_error_free(error);
    return osf_context_note(context, status);
}

osf_status osf_context_set_object(osf_context *context, const char *name, const osf_variable_type *type,
                                  const void *object)
{
    osf_error *error;
    osf_value value;
    osf_status status = osf_value_from_object(context->arena, type, object, &value, &error);

    OSF_TRY(fail_on(context, name, status, error));
    return osf_context_set_variable(context, name, value);
}

void *osf_context_object(osf_context *context, const char *name, const osf_variable_type *type)
{
    osf_error *error;
    void *object;
    osf_status status = osf_value_to_object(context->arena, type, osf_context_variable(context, name), &object, &error);

    fail_on(context, name, status, error);
    return object;
}
