#include "lib/kernel/context.h"

#include "lib/basics/error.h"
#include "lib/basics/text.h"
#include "lib/kernel/identity.h"

#include <inttypes.h>

osf_status osf_context_note(osf_context *context, osf_status status)
{
    if (OSF_RARELY(status != OSF_OK) && context->status == OSF_OK)
        context->status = status;
    return context->status;
}

osf_status osf_context_status(const osf_context *context)
{
    return context->status;
}

static OSF_PRINTF(4, 0) osf_status
    fail_with(osf_context *context, osf_status status, int line, const char *format, va_list arguments)
{
    if (context->status != OSF_OK)
        return context->status;

    const char *file = line > 0 ? context->process->definition->descriptor.file : NULL;
    context->status = status == OSF_OK ? OSF_EHANDLER : status;
    return osf_vfail_at(&context->error, context->status, file, line, format, arguments);
}

osf_status osf_context_fail(osf_context *context, osf_status status, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    status = fail_with(context, status, 0, format, arguments);
    va_end(arguments);
    return status;
}

osf_status osf_context_fail_at(osf_context *context, osf_status status, int line, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    status = fail_with(context, status, line, format, arguments);
    va_end(arguments);
    return status;
}

osf_status osf_context_reject(osf_context *context, const char *field, const char *format, ...)
{
    va_list arguments;

    if (osf_context_fail(context, OSF_EINPUT, "the inputs are not valid") != OSF_EINPUT)
        return context->status;
    va_start(arguments, format);
    const char *message = osf_arena_vformat(context->arena, format, arguments);
    va_end(arguments);
    if (!message || !context->error || osf_error_add_field(context->error, field, message) != OSF_OK) {
        osf_error_free(context->error);
        context->error = NULL;
        context->status = OSF_ENOMEM;
    }
    return context->status;
}

osf_status osf_context_check_name(osf_context *context, const char *subject, const char *name)
{
    osf_status status;
    const char *flaw = name && *name && !osf_plain_name_size(name) ? osf_name_flaw(name, &status) : NULL;

    return flaw ? osf_context_fail(context, status, "%s %s", subject, flaw) : OSF_OK;
}

const char *osf_context_recover(osf_context *context)
{
    const char *cause = context->error ? osf_error_cause(context->error) : "a handler failed";

    if (context->lacks_handler || context->is_past_recovery ||
        (context->status != OSF_EHANDLER && context->status != OSF_EINPUT))
        return NULL;
    context->status = osf_arena_keep(context->arena, cause, &cause);
    osf_error_free(context->error);
    context->error = NULL;
    return cause;
}

osf_status osf_context_refuse_state(osf_context *context, const char *consequence, const char *detail)
{
    const osf_entry *entry = osf_context_entry(context);

    return osf_context_fail(context, OSF_ESTATE, "instance %" PRId64 " is %s, so %s%s", entry->id,
                            osf_state_name(entry->state), consequence, detail);
}

osf_status osf_context_lose_race(osf_context *context)
{
    context->lost_race = context->status == OSF_OK;
    return osf_context_fail(context, OSF_ECONFLICT, "somebody else changed instance %" PRId64 " first",
                            context->process->instance.entry.id);
}

osf_status osf_context_confirm(osf_context *context)
{
    osf_span image;

    if (!context->unconfirmed || context->status != OSF_OK)
        return context->status;
    context->unconfirmed = false;

    const osf_process *process = context->processes.items[0];
    osf_status status =
        context->store->type->load(context->store, process->instance.entry.id, context->arena, &image, &context->error);
    if (status == OSF_ENOTFOUND ||
        (status == OSF_OK && (image.size != process->change.old_image.size ||
                              memcmp(image.data, process->change.old_image.data, image.size) != 0)))
        return osf_context_lose_race(context);
    return osf_context_note(context, status);
}

static osf_status invoke(osf_context *context, const osf_handler *handler, osf_handler_kind kind, const osf_map *args,
                         osf_value *result)
{
    if (kind == OSF_CONDITION)
        return handler->call.condition(context, args, handler->data, &result->as.boolean);
    if (kind == OSF_REGISTER)
        return handler->call.provider(context, args, handler->data, result);
    return handler->call.function(context, args, handler->data);
}

osf_status osf_context_allow_effects(osf_context *context, unsigned flags)
{
    if (flags & OSF_REPEATABLE)
        return OSF_OK;
    if (context->wants_lease) {
        *context->wants_lease = true;
        return osf_context_note(context, OSF_EBUSY);
    }
    OSF_TRY(osf_context_confirm(context));
    context->has_effects = context->has_deeds = true;
    return OSF_OK;
}

OSF_OUT_OF_LINE osf_status osf_context_blame(osf_context *context, osf_status status, const char *kind,
                                             const char *name, int line)
{
    if (status == OSF_OK && context->status == OSF_OK)
        return OSF_OK;
    if (status == OSF_ENOMEM)
        return osf_context_note(context, status);
    osf_context_fail(context, status, "the %s \"%s\" failed (%s)", kind, name, osf_status_name(status));
    if (context->error && context->status == OSF_EHANDLER && line > 0)
        osf_error_place(context->error, context->process->definition->descriptor.file, line);
    return context->status;
}

osf_status osf_context_lack(osf_context *context, const osf_handler_slot *slot, osf_handler_kind kind, int line)
{
    context->lacks_handler = true;
    return osf_context_fail_at(
        context, OSF_EHANDLER, line,
        "the application has registered no %s \"%s\"; add it in code, or from a <plugin> in osworkflow.xml",
        osf_handler_kind_name(kind), slot->name);
}

static OSF_OUT_OF_LINE osf_status allow_handler(osf_context *context, unsigned flags, osf_handler_kind kind)
{
    bool had_deeds = context->has_deeds;

    OSF_TRY(osf_context_allow_effects(context, flags));
    if (kind == OSF_CONDITION || kind == OSF_REGISTER)
        context->has_deeds = had_deeds;
    return OSF_OK;
}

osf_status osf_context_call(osf_context *context, const osf_handler_slot *slot, osf_handler_kind kind, int line,
                            const osf_map *args, osf_value *result)
{
    const osf_handler *handler = atomic_load_explicit(&slot->handler, memory_order_acquire);

    result->type = kind == OSF_CONDITION ? OSF_BOOL : OSF_NULL;
    result->as.integer = 0;
    if (!handler)
        return osf_context_lack(context, slot, kind, line);
    if (OSF_RARELY(!(handler->flags & OSF_REPEATABLE)))
        OSF_TRY(allow_handler(context, handler->flags, kind));

    osf_status status = invoke(context, handler, kind, args, result);
    if (OSF_USUALLY(status == OSF_OK && context->status == OSF_OK))
        return OSF_OK;
    return osf_context_blame(context, status, osf_handler_kind_name(kind), slot->name, line);
}

const char *osf_context_caller(const osf_context *context)
{
    return context->caller->name;
}

static bool has_name(const osf_array *names, const char *wanted)
{
    OSF_EACH (const char, name, *names)
        if (osf_text_equal(name, wanted))
            return true;
    return false;
}

bool osf_context_in_group(osf_context *context, const char *group)
{
    const osf_caller *caller = context->caller;

    if (!group)
        return false;
    if (has_name(&caller->groups, group))
        return true;
    if (!context->knows_groups && caller->name && context->status == OSF_OK) {
        osf_status status = osf_groups_of(context->engine, context->store, caller->name, context->arena,
                                          &context->known_groups, &context->error);
        context->knows_groups = osf_context_note(context, status) == OSF_OK;
    }
    return context->knows_groups && has_name(&context->known_groups, group);
}

osf_time osf_context_now(const osf_context *context)
{
    return context->now;
}

const osf_entry *osf_context_entry(const osf_context *context)
{
    return &context->process->instance.entry;
}

int osf_context_action_id(const osf_context *context)
{
    return context->action_id;
}

int osf_context_step_id(const osf_context *context)
{
    return context->step_id;
}

osf_arena *osf_context_arena(osf_context *context)
{
    return context->arena;
}
