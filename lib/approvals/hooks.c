#include "lib/approvals/hooks.h"

#include "lib/access/access.h"
#include "lib/access/substitutes.h"
#include "lib/approvals/arrivals.h"
#include "lib/returning/tracing.h"
#include "lib/signing/countersign.h"
#include "lib/tasks/overdue.h"

/* A ballot makes tasks, which arrive; and the trail records what both have done. */
static osf_status finish(osf_context *context, const osf_command *command)
{
    OSF_TRY(osf_ballots_open_all(context));
    OSF_TRY(osf_arrivals_settle(context));
    return osf_trace_close(context, command);
}

const osf_kernel_hooks osf_approval_kernel_hooks = {
    .arrived = osf_arrival_note,
    .read_variable = osf_trace_read,
    .run_overdue = osf_overdue_run,
};

const osf_command_hooks osf_approval_command_hooks = {
    .admit = osf_access_admit,
    .finish = finish,
    .may_stand_in = osf_may_stand_in,
    .stood_in = osf_standing_record,
};
