/* propertySet: the instance's variables. The variant of a getter is the type that it gives, or OSF_NULL for any. */
#include "factory/osworkflow/objects.h"
#include "lib/expressions/convert.h"
#include "lib/kernel/failure.h"

static osf_status get(osf_invocation *call)
{
    const char *name = call->args[0].as.text.data;
    osf_type wanted = (osf_type)call->variant;
    osf_value *value = &call->result;

    *value = osf_context_variable(call->run->host, name);
    if (value->type == OSF_NULL)
        OSF_TRY(osf_context_status(call->run->host));
    if (value->type == wanted || wanted == OSF_NULL)
        return OSF_OK;
    if (value->type != OSF_NULL && (value->type != OSF_INT || wanted != OSF_DOUBLE))
        return osf_run_throw(call->run, "InvalidPropertyTypeException", "the variable \"%s\" holds %s, not %s", name,
                             osf_type_name(value->type), osf_type_name(wanted));
    if (wanted == OSF_BOOL || wanted == OSF_INT || wanted == OSF_DOUBLE)
        osf_value_coerce(value, wanted);
    return OSF_OK;
}

static osf_status set(osf_invocation *call)
{
    osf_type wanted = (osf_type)call->variant;
    osf_value value;

    osf_value_assign(&value, &call->args[1]);
    if (wanted != OSF_NULL && value.type != OSF_NULL && value.type != wanted)
        return osf_run_throw(call->run, "IllegalArgumentException", "the value for \"%s\" must be %s, not %s",
                             call->args[0].as.text.data, osf_type_name(wanted), osf_type_name(value.type));
    return osf_context_set_variable(call->run->host, call->args[0].as.text.data, value);
}

static osf_status exists(osf_invocation *call)
{
    return osf_return(call, osf_bool(osf_context_has_variable(call->run->host, call->args[0].as.text.data)));
}

static osf_status remove_variable(osf_invocation *call)
{
    return osf_context_remove_variable(call->run->host, call->args[0].as.text.data);
}

static osf_status list_keys(osf_invocation *call)
{
    const char *prefix = call->count > 0 ? osf_value_text(call->args[0]) : NULL;
    osf_list *keys = osf_list_new(call->run->arena);
    const char *name;

    if (!keys)
        return OSF_ENOMEM;
    for (size_t i = 0; (name = osf_context_variable_name(call->run->host, i)); i++) {
        OSF_TRY(osf_run_charge(call->run, 1));
        if (!prefix || strncmp(name, prefix, strlen(prefix)) == 0)
            OSF_TRY(osf_list_add(keys, osf_text(name)));
    }
    return osf_return(call, osf_list_value(keys));
}

static const osf_method methods[] = {
    {"getString", "s", get, OSF_TEXT},
    {"setString", "sS", set, OSF_NULL},
    {"getText", "s", get, OSF_TEXT},
    {"setText", "sS", set, OSF_NULL},
    {"getInt", "s", get, OSF_INT},
    {"setInt", "si", set, OSF_NULL},
    {"getLong", "s", get, OSF_INT},
    {"setLong", "si", set, OSF_NULL},
    {"getBoolean", "s", get, OSF_BOOL},
    {"setBoolean", "sb", set, OSF_NULL},
    {"getDouble", "s", get, OSF_DOUBLE},
    {"setDouble", "sd", set, OSF_NULL},
    {"getDate", "s", get, OSF_TIME},
    {"setDate", "sv", set, OSF_TIME},
    {"getData", "s", get, OSF_BYTES},
    {"setData", "sv", set, OSF_BYTES},
    {"getObject", "s", get, OSF_NULL},
    {"setObject", "sv", set, OSF_NULL},
    {"getAsActualType", "s", get, OSF_NULL},
    {"setAsActualType", "sv", set, OSF_NULL},
    {"exists", "s", exists, 0},
    {"remove", "s", remove_variable, 0},
    {"getKeys", "|S", list_keys, 0},
};
const osf_object_class osw_properties_class = {"com.opensymphony.module.propertyset.PropertySet", OSF_METHODS(methods)};
