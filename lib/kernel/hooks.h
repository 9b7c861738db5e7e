/*
 * What the kernel tells the approvals, which lie above it. Each call is behind a test that fails for a definition
 * without rules.
 */
#ifndef OSF_KERNEL_HOOKS_H
#define OSF_KERNEL_HOOKS_H

#include "lib/kernel/context.h"

typedef struct osf_kernel_hooks {
    /* `token` has entered an activity that has rules; or, with a `task`, has made that there. */
    osf_status (*arrived)(osf_context *context, const osf_token *token, const osf_task_record *task);

    /* A traced command has looked at the instance's variable `name`, which may be absent. */
    osf_status (*read_variable)(osf_context *context, const char *name);

    /* Run an OSF_JOB_OVERDUE timer, which has been taken off the instance. */
    osf_status (*run_overdue)(osf_context *context, const osf_job_record *job);
} osf_kernel_hooks;

/* Whether the command's moves in the instance in hand go into a trail. */
static inline bool osf_is_traced(const osf_context *context)
{
    return OSF_RARELY(context->process->definition->keeps_trail) && context->changes;
}

#endif
