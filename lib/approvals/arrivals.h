/*
 * The rules that act when a step is entered or a task is made. They wait for the end of the command, when the
 * definition's own functions have set variables, owners and due dates, and work that ended at once is gone.
 */
#ifndef OSF_APPROVALS_ARRIVALS_H
#define OSF_APPROVALS_ARRIVALS_H

#include "lib/kernel/context.h"

/* `token` has entered an activity that has rules; or, with a `task`, has made that there. */
osf_status osf_arrival_note(osf_context *context, const osf_token *token, const osf_task_record *task);

osf_status osf_arrivals_settle(osf_context *context);

#endif
