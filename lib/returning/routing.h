/* Return, resubmit, withdraw and cancel: who may do them now, as offers.c asks it. */
#ifndef OSF_RETURNING_ROUTING_H
#define OSF_RETURNING_ROUTING_H

#include "lib/access/task_access.h"
#include "lib/returning/trail.h"
#include "lib/rules/form.h"

osf_status osf_may_return(osf_context *context, osf_work work);
osf_status osf_may_resubmit(osf_context *context);
osf_status osf_may_withdraw(osf_context *context);
osf_status osf_may_cancel(osf_context *context);

/* The applicant's task, while a request that has no step for them is back with them; or NULL. */
static inline osf_task_record *osf_amendment_of(const osf_context *context)
{
    const osf_instance *instance = &context->process->instance;
    osf_task_record *task = instance->tokens.count == 0 && instance->tasks.count > 0 ? instance->tasks.items[0] : NULL;

    return task && task->token == 0 ? task : NULL;
}

/* Give the applicant that task, with the inputs of `start` as its variables. */
osf_status osf_amendment_open(osf_context *context, const osf_move *start);

/* What may be amended, or NULL. */
const osf_form *osf_amendment_form(osf_context *context);

/* Complete it. */
osf_status osf_resubmit(osf_context *context, const osf_command *command);

/* Fail unless the instance is active, so that it can be `done`, such as "returned". */
osf_status osf_require_active(osf_context *context, const char *done);

#endif
