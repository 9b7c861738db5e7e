/* The life of an instance: its start, its sub-processes and its end. */
#ifndef OSF_KERNEL_PROCESS_H
#define OSF_KERNEL_PROCESS_H

#include "lib/kernel/tokens.h"

static inline bool osf_state_is_final(osf_state state)
{
    return state == OSF_KILLED || state == OSF_COMPLETED;
}

/* Work on another instance that the command has in hand, with only its own variables in scope. */
static inline void osf_context_switch(osf_context *context, osf_process *process)
{
    context->process = process;
    context->token = NULL;
    context->task = NULL;
}

/* Start the new instance in hand. */
osf_status osf_process_start(osf_context *context, const osf_signal *signal);

/*
 * Make a sub-process for `token` to wait for, and schedule its start with `inputs`, which may be NULL. `version` 0 is
 * the newest. When it completes, the token's activity is resumed. The instance in hand stays the same.
 */
osf_status osf_process_call(osf_context *context, osf_token *token, const char *workflow, int64_t version,
                            const osf_map *inputs, osf_process **child);

/* Schedule the start of an instance that nothing waits for, by the initial action of that name. */
osf_status osf_process_spawn(osf_context *context, const char *workflow, const char *action, const osf_map *inputs);

/* End the instance with all that is left in it: tokens, tasks, timers and sub-processes. `outcome` may be NULL. */
osf_status osf_process_end(osf_context *context, osf_state state, const char *outcome);

/* The same from outside, after telling the language. */
osf_status osf_process_stop(osf_context *context, osf_state state);

/* Schedule the end, in the final `state`, of the sub-process that `token` waits for, if any. */
osf_status osf_process_abandon(osf_context *context, osf_token *token, osf_state state);

/* The language's own stored map in the instance; NULL when out of memory. What it holds must be storable. */
osf_map *osf_process_data(osf_context *context);

#endif
