/* What listeners are to hear, gathered during a command. */
#ifndef OSF_KERNEL_EVENTS_H
#define OSF_KERNEL_EVENTS_H

#include "lib/kernel/context.h"

#include <osflow/listener.h>

typedef struct osf_listener {
    osf_listener_fn call;
    void *data;
} osf_listener;

static inline bool osf_has_listeners(const osf_context *context)
{
    return OSF_RARELY(context->engine->listeners.count > 0);
}

/* Note an event of the instance in hand, if anybody listens. `subject` is its osf_step, osf_task or name. */
osf_status osf_event_add(osf_context *context, osf_event_kind kind, const void *subject);

void osf_events_deliver(const osf_engine *engine, const osf_array *events);

#endif
