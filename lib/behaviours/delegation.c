/* Making, configuring and calling an application's object. */
#include "lib/basics/error.h"
#include "lib/basics/text.h"
#include "lib/behaviours/members.h"
#include "lib/behaviours/objects.h"

const char *osf_role_name(osf_role role)
{
    static const char *const names[] = {"execute", "signal",    "test",        "decide",
                                        "assign",  "open_task", "submit_task", "methods"};

    return names[role];
}

bool osf_class_has_role(const osf_class *type, osf_role role)
{
    const bool has[] = {type->execute, type->signal,    type->test,        type->decide,
                        type->assign,  type->open_task, type->submit_task, type->methods};

    return has[role];
}

/* An object about to be called. */
typedef struct subject {
    const char *name;
    const osf_class *type;
    void *self;
} subject;

/* `file` declares the settings; NULL for the definition in hand. */
static osf_status apply_settings(osf_context *context, const subject *object, const osf_array *settings,
                                 const char *file)
{
    OSF_EACH (const osf_setting, setting, *settings) {
        const osf_member *member;
        const char *problem;
        osf_value value;
        OSF_TRY(osf_formula_run(context, setting->value, &value));
        OSF_TRY(osf_member_fit(context->arena, object->type, setting->name, setting->prefers_setter, &value, &member,
                               &problem));
        if (problem) {
            osf_context_fail_at(context, OSF_EHANDLER, file ? 0 : setting->value->line, "%s %s", object->name, problem);
            if (file && context->error)
                osf_error_place(context->error, file, setting->value->line);
            return context->status;
        }
        OSF_TRY(osf_member_store(context, member, object->self, value));
    }
    return OSF_OK;
}

static osf_status apply_content(osf_context *context, const subject *object, const osf_delegate *delegate)
{
    if (delegate->instantiator) {
        const osf_handler *added = atomic_load(&delegate->instantiator->handler);
        if (!added)
            return osf_context_lack(context, delegate->instantiator, OSF_INSTANTIATOR, delegate->line);
        return added->call.instantiator(context, object->type, object->self, delegate->content, added->data);
    }

    bool constructs = strcmp(delegate->config_type, "constructor") == 0;
    if (!(constructs ? object->type->construct : object->type->configure))
        return osf_context_fail(context, OSF_EHANDLER, "%s has no `%s`, which config-type=\"%s\" needs", object->name,
                                constructs ? "construct" : "configure", delegate->config_type);
    return (constructs ? object->type->construct : object->type->configure)(context, object->self, delegate->content);
}

static osf_status call_method(osf_context *context, const subject *object, osf_delegate_call *call)
{
    for (const osf_class_method *method = object->type->methods; method->name; method++)
        if (osf_text_equal(method->name, call->name))
            return method->call(context, object->self, call->args, &call->result);
    return osf_context_fail(context, OSF_EHANDLER, "%s has no method \"%s\"", object->name, call->name);
}

static osf_status play(osf_context *context, const subject *object, osf_delegate_call *call)
{
    const osf_class *type = object->type;
    const char *transition = NULL;

    switch (call->role) {
    case OSF_ROLE_EXECUTE:
        return type->execute(context, object->self);
    case OSF_ROLE_SIGNAL:
        return type->signal(context, object->self, call->name);
    case OSF_ROLE_TEST:
        call->result = osf_bool(false);
        return type->test(context, object->self, &call->result.as.boolean);
    case OSF_ROLE_DECIDE:
        OSF_TRY(type->decide(context, object->self, &transition));
        call->result = osf_text(transition);
        return OSF_OK;
    case OSF_ROLE_ASSIGN:
        return type->assign(context, object->self);
    case OSF_ROLE_OPEN_TASK:
        return type->open_task(context, object->self);
    case OSF_ROLE_SUBMIT_TASK:
        return type->submit_task(context, object->self);
    default:
        return call_method(context, object, call);
    }
}

static osf_status configure_and_play(osf_context *context, const subject *object, const osf_binding *binding,
                                     const osf_delegate *delegate, osf_delegate_call *call)
{
    if (binding->declared)
        OSF_TRY(apply_settings(context, object, &binding->declared->settings, binding->file));
    OSF_TRY(delegate->config_type ? apply_content(context, object, delegate)
                                  : apply_settings(context, object, &delegate->settings, NULL));
    OSF_TRY(context->status);
    OSF_TRY(play(context, object, call));
    /* The result may point into the object, which is about to be released. */
    return osf_value_copy(context->arena, call->result, &call->result);
}

static osf_status find_type(osf_context *context, const osf_binding *binding, const osf_class **type)
{
    const osf_handler *handler = binding->declared ? atomic_load(&binding->declared->slot->handler) : NULL;

    *type = handler ? ((const osf_binding *)handler->data)->type : binding->type;
    if (*type || !binding->declared)
        return OSF_OK;
    context->lacks_handler = true;
    osf_context_fail(context, OSF_EHANDLER, "the application has registered no class \"%s\" for the object \"%s\"",
                     binding->declared->slot->name, binding->name);
    return OSF_EHANDLER;
}

static osf_status run_binding(osf_context *context, const osf_binding *binding, const osf_delegate *delegate,
                              osf_delegate_call *call)
{
    subject object = {binding->name, NULL, binding->self};

    OSF_TRY(find_type(context, binding, &object.type));
    if (!osf_class_has_role(object.type, call->role))
        return osf_context_fail(context, OSF_EHANDLER, "%s has no `%s`, which is needed here", object.name,
                                osf_role_name(call->role));
    if (binding->self && (delegate->settings.count > 0 || delegate->config_type))
        return osf_context_fail(context, OSF_EHANDLER, "%s is shared, so a definition cannot configure it",
                                object.name);
    OSF_TRY(osf_context_allow_effects(context, object.type->flags));
    if (!object.self && !(object.self = osf_arena_array(context->arena, 1, object.type->size)))
        return OSF_ENOMEM;

    osf_status status = configure_and_play(context, &object, binding, delegate, call);
    if (!binding->self && object.type->release)
        object.type->release(object.self);
    return status;
}

osf_status osf_binding_run(osf_context *context, const osf_binding *binding, const osf_delegate *delegate,
                           osf_delegate_call *call)
{
    call->result = osf_null();
    return osf_context_blame(context, run_binding(context, binding, delegate, call), "class", binding->name,
                             delegate->line);
}

static osf_status run_plain(osf_context *context, const osf_delegate *delegate, osf_delegate_call *call)
{
    osf_map args = {.arena = context->arena};

    OSF_EACH (const osf_setting, setting, delegate->settings) {
        osf_value value;
        OSF_TRY(osf_formula_run(context, setting->value, &value));
        OSF_TRY(osf_map_put(&args, setting->name, value));
    }
    if (delegate->config_type)
        OSF_TRY(osf_map_put(&args, "content", osf_text(delegate->content)));
    return osf_context_call(context, delegate->plain, call->role == OSF_ROLE_TEST ? OSF_CONDITION : OSF_FUNCTION,
                            delegate->line, &args, &call->result);
}

osf_status osf_delegate_run(osf_context *context, const osf_delegate *delegate, osf_delegate_call *call)
{
    if (!delegate->slot) {
        osf_value value;
        OSF_TRY(osf_formula_run(context, delegate->object, &value));
        if (!osf_object_binding(value))
            return osf_context_fail_at(context, OSF_EHANDLER, delegate->line,
                                       "the expression gave %s, not a named object", osf_type_name(value.type));
        return osf_binding_run(context, osf_object_binding(value), delegate, call);
    }

    const osf_handler *handler = atomic_load_explicit(&delegate->slot->handler, memory_order_acquire);
    if (handler)
        return osf_binding_run(context, handler->data, delegate, call);
    if (delegate->plain && atomic_load(&delegate->plain->handler))
        return call->role == OSF_ROLE_SIGNAL ? osf_context_leave(context, call->name)
                                             : run_plain(context, delegate, call);
    return osf_context_lack(context, delegate->slot, OSF_CLASS, delegate->line);
}
