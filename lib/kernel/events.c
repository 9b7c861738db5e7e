#include "lib/kernel/events.h"

osf_status osf_event_add(osf_context *context, osf_event_kind kind, const void *subject)
{
    static const char *const names[] = {"started",      "entered",    "left",     "completed", "killed",
                                        "task-created", "task-ended", "reminded", "escalated"};
    bool is_of_step = kind == OSF_EVENT_ENTERED || kind == OSF_EVENT_LEFT;
    bool is_of_task = kind >= OSF_EVENT_TASK_CREATED && kind <= OSF_EVENT_ESCALATED;

    if (!osf_has_listeners(context))
        return OSF_OK;

    osf_event *event = OSF_NEW(context->arena, osf_event);
    if (!event || ((is_of_step || is_of_task) && !subject))
        return OSF_ENOMEM;
    *event = (osf_event){
        .kind = kind,
        .name = kind == OSF_EVENT_CUSTOM ? subject : names[kind],
        .entry = osf_context_entry(context),
        .step = is_of_step ? subject : NULL,
        .task = is_of_task ? subject : NULL,
        .caller = context->caller->name,
        .time = context->now,
    };
    return osf_array_add(&context->events, context->arena, event);
}

osf_status osf_context_emit(osf_context *context, const char *name)
{
    if (!name)
        return osf_context_fail(context, OSF_EARGUMENT, "an event needs a name");
    OSF_TRY(osf_context_note(context, osf_arena_keep(context->arena, name, &name)));
    return osf_context_note(context, context->changes ? osf_event_add(context, OSF_EVENT_CUSTOM, name) : OSF_OK);
}

void osf_events_deliver(const osf_engine *engine, const osf_array *events)
{
    OSF_EACH (const osf_event, event, *events) {
        OSF_EACH (const osf_listener, listener, engine->listeners)
            listener->call(event, listener->data);
    }
}
