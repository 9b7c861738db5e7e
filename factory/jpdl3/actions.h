/* Events, and the actions, timers and exception handlers that they set off. All of it is scheduled. */
#ifndef OSF_JPDL3_ACTIONS_H
#define OSF_JPDL3_ACTIONS_H

#include "factory/jpdl3/model.h"

/* Why an action runs. While it does, this is the process's language_state. */
typedef struct jp3_occasion {
    jp3_event event;
    const jp3_element *source;
    const jp3_transition *transition; /* being taken, or NULL */
    osf_task_record *task;            /* or NULL */
    const osf_timer *timer;           /* or NULL */

    const jp3_action *action;
    const jp3_element *guardian; /* the first whose exception handlers are tried; NULL for none */
    struct jp3_mishap *mishap;   /* being handled, or NULL */
    osf_array bindings;          /* a script's variables */
    bool is_job;
} jp3_occasion;

typedef struct jp3_mishap {
    const osf_exception *exception;
    bool is_given_up; /* an action of its handler has failed in turn */
} jp3_mishap;

osf_status jp3_spread(osf_context *context, osf_token *token, const jp3_occasion *occasion);

static inline bool jp3_is_heard(const jp3_element *source, jp3_event event)
{
    return source->heard & 1U << event;
}

static inline osf_status jp3_fire(osf_context *context, osf_token *token, const jp3_element *source, jp3_event event,
                                  const jp3_transition *transition)
{
    if (!jp3_is_heard(source, event))
        return OSF_OK;
    return jp3_spread(context, token, &(jp3_occasion){.event = event, .source = source, .transition = transition});
}

/* Schedule the action of a node. */
osf_status jp3_perform(osf_context *context, osf_token *token, const jp3_action *action);

/* After user code at `element` gave `status`: schedule an exception handler if one fits, or else give that back. */
osf_status jp3_catch(osf_context *context, osf_token *token, const jp3_element *element, osf_status status);

osf_status jp3_run_timer(osf_context *context, osf_token *token, const osf_job_record *job);
osf_status jp3_run_async_action(osf_context *context, osf_token *token, const osf_job_record *job);

/* Fail unless the running action may move `token` out of its node. */
osf_status jp3_check_may_leave(osf_context *context, const osf_token *token);

#endif
