#include "lib/behaviours/objects.h"

#include "lib/expressions/object.h"

/* A descriptor's <arg> elements become settings, for an object that is made for the call. */
static osf_status run_with_args(osf_context *context, const osf_binding *binding, const osf_map *args,
                                osf_delegate_call *call)
{
    osf_delegate delegate = {0};

    for (size_t i = 0; i < osf_map_count(args); i++) {
        osf_formula *value = OSF_NEW(context->arena, osf_formula);
        osf_setting *setting = OSF_NEW(context->arena, osf_setting);
        osf_value *given = OSF_NEW(context->arena, osf_value);
        if (!value || !setting || !given)
            return OSF_ENOMEM;
        *given = args->entries[i].value;
        if (given->type == OSF_TEXT)
            *given = osf_text(osf_context_argument(context, args, args->entries[i].key));
        OSF_TRY(context->status);
        value->constant = given;
        *setting = (osf_setting){args->entries[i].key, value, true};
        OSF_TRY(osf_array_add(&delegate.settings, context->arena, setting));
    }
    return osf_binding_run(context, binding, &delegate, call);
}

static osf_status run_as_function(osf_context *context, const osf_map *args, void *binding)
{
    return run_with_args(context, binding, args, &(osf_delegate_call){.role = OSF_ROLE_EXECUTE});
}

static osf_status run_as_condition(osf_context *context, const osf_map *args, void *binding, bool *passed)
{
    osf_delegate_call call = {.role = OSF_ROLE_TEST};

    OSF_TRY(run_with_args(context, binding, args, &call));
    *passed = call.result.as.boolean;
    return OSF_OK;
}

osf_status osf_binding_add(osf_registry *registry, osf_binding binding)
{
    const osf_handler_slot *slot = osf_registry_slot(registry, OSF_CLASS, binding.name);
    osf_binding *kept = slot ? osf_registry_keep(registry, sizeof *kept) : NULL;

    if (!kept)
        return OSF_ENOMEM;
    *kept = binding;
    kept->name = slot->name;

    /* The class says whether it is repeatable when it is called. */
    osf_handler function = {.call.function = run_as_function, .data = kept, .flags = OSF_REPEATABLE};
    osf_handler condition = {.call.condition = run_as_condition, .data = kept, .flags = OSF_REPEATABLE};
    if (!binding.type || binding.type->execute) {
        OSF_TRY(osf_registry_add(registry, OSF_FUNCTION, kept->name, function));
        OSF_TRY(osf_registry_add(registry, OSF_VALIDATOR, kept->name, function));
    }
    if (!binding.type || binding.type->test)
        OSF_TRY(osf_registry_add(registry, OSF_CONDITION, kept->name, condition));
    return osf_registry_add(registry, OSF_CLASS, kept->name, (osf_handler){.data = kept});
}

static osf_status call_method(osf_invocation *invocation, const char *name)
{
    osf_context *context = invocation->run->host;
    osf_list args = {context->arena, (osf_value *)invocation->args, (uint32_t)invocation->count,
                     (uint32_t)invocation->count};
    osf_delegate_call call = {.role = OSF_ROLE_METHOD, .name = name, .args = &args};

    OSF_TRY(osf_binding_run(context, invocation->self.as.object.self, &(osf_delegate){0}, &call));
    return osf_return(invocation, call.result);
}

static const osf_object_class named_object = {.name = "osflow.NamedObject", .call_by_name = call_method};

osf_status osf_object_find(osf_context *context, const char *name, osf_value *value)
{
    const osf_handler *handler = osf_registry_find(context->engine->registry, OSF_CLASS, name);
    const osf_binding *binding = handler ? handler->data : NULL;

    if (!binding || (!binding->self && !binding->declared))
        return OSF_ENOTFOUND;
    *value = osf_object_value(&named_object, binding);
    return OSF_OK;
}

const osf_binding *osf_object_binding(osf_value value)
{
    return value.type == OSF_OBJECT && value.as.object.type == &named_object ? value.as.object.self : NULL;
}
