/*
 * Execution drains a list of small operations, and never recurses. What the running operation schedules runs next, in
 * the order given, and before all that was scheduled earlier: the order of nested calls, without their stack.
 */
#ifndef OSF_KERNEL_AGENDA_H
#define OSF_KERNEL_AGENDA_H

#include "lib/kernel/context.h"

enum { OSF_OPERATIONS_MAX = 1000000, OSF_NESTED_MAX = 32, OSF_COMMAND_STEPS_MAX = 50 * 1000 * 1000 };

typedef osf_status (*osf_operation_fn)(osf_context *context, osf_token *token, const void *data);

/*
 * `run` gets the instance in hand now, with the variables of `token` in scope. By then the token may have ended, and
 * the instance too.
 */
osf_status osf_schedule(osf_context *context, osf_operation_fn run, osf_token *token, const void *data);

/* The same, but after all that is scheduled or deferred so far: for branches that take turns. */
osf_status osf_defer(osf_context *context, osf_operation_fn run, osf_token *token, const void *data);

/* The same, but only once nothing else is left to do. Of several, the newest runs first. */
osf_status osf_schedule_at_rest(osf_context *context, osf_operation_fn run, osf_token *token, const void *data);

/* As the last thing that an operation does, and never in a cycle: the same, but at once if it has scheduled nothing. */
static inline osf_status osf_continue(osf_context *context, osf_operation_fn run, osf_token *token, const void *data)
{
    if (OSF_RARELY(context->agenda.last_added))
        return osf_schedule(context, run, token, data);
    OSF_TRY(context->status);
    context->token = token;
    context->task = NULL;
    return run(context, token, data);
}

/* Schedule the behaviour of the activity that `transition` leads to. */
osf_status osf_schedule_arrival(osf_context *context, osf_token *token, const osf_transition *transition);

/* Schedule `signal`, which must last for the command, for the activity where `token` waits. */
osf_status osf_schedule_signal(osf_context *context, osf_token *token, const osf_signal *signal);

osf_status osf_agenda_drain(osf_context *context);

/*
 * The one exception, for a script that moves a token and then goes on: `run` and all that it schedules are done before
 * this returns. Past OSF_NESTED_MAX such calls within each other, what it schedules waits for its turn as usual.
 */
osf_status osf_agenda_nest(osf_context *context, osf_operation_fn run, osf_token *token, const void *data);

/* Count the steps that a script took, and fail once those of the whole command are too many. */
osf_status osf_agenda_charge(osf_context *context, int64_t steps);

#endif
