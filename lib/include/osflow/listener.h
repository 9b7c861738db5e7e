/* Listeners hear what a command did, after its commit. */
#ifndef OSFLOW_LISTENER_H
#define OSFLOW_LISTENER_H

#include <osflow/configuration.h>
#include <osflow/instance.h>

typedef enum osf_event_kind {
    OSF_EVENT_STARTED,
    OSF_EVENT_ENTERED,
    OSF_EVENT_LEFT,
    OSF_EVENT_COMPLETED,
    OSF_EVENT_KILLED,
    OSF_EVENT_TASK_CREATED,
    OSF_EVENT_TASK_ENDED,
    OSF_EVENT_REMINDED,
    OSF_EVENT_ESCALATED,
    OSF_EVENT_CUSTOM /**< from osf_context_emit() */
} osf_event_kind;

/** It lasts until the listener returns. */
typedef struct osf_event {
    osf_event_kind kind;
    const char *name;       /**< "started", "entered", "left"..., or that of a custom event */
    const osf_entry *entry; /**< as the command left it */
    const osf_step *step;   /**< that was entered or left; otherwise NULL */
    const osf_task *task;   /**< of the task events, also a step that is overdue; otherwise NULL */
    const char *caller;
    osf_time time;
} osf_event;

typedef void (*osf_listener_fn)(const osf_event *event, void *data);

/**
 * Add a listener, before the first command. It runs on the thread of each command, and may call the engine. Events
 * of one command come in order; those of commands on different threads may not. A crash after the commit loses them.
 */
OSF_API osf_status osf_configuration_add_listener(osf_configuration *configuration, osf_listener_fn listener,
                                                  void *data, osf_error **err);

#endif
