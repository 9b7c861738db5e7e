#include "lib/approvals/arrivals.h"

#include "lib/kernel/process.h"
#include "lib/returning/tracing.h"
#include "lib/tasks/copies.h"
#include "lib/tasks/overdue.h"

typedef struct arrival {
    osf_process *process;
    const osf_activity *activity;
    int64_t token;
    int64_t task; /* or 0 */
} arrival;

osf_status osf_arrival_note(osf_context *context, const osf_token *token, const osf_task_record *task)
{
    const osf_rules *rules = token->at->rules;

    if (context->process->instance.detour && !task)
        OSF_TRY(osf_trace_arrival(context, token));
    if (!osf_overdue_is_stated(&rules->overdue) && (task || !rules->cc))
        return OSF_OK;

    const osf_token *parent = task ? NULL : osf_token_parent(context, token);
    if (parent && parent->at == token->at) /* a multi-instance activity is entered once */
        return OSF_OK;

    arrival *noted = OSF_NEW(context->arena, arrival);
    if (!noted)
        return OSF_ENOMEM;
    *noted = (arrival){context->process, token->at, token->id, task ? task->id : 0};
    return osf_array_add(&context->arrivals, context->arena, noted);
}

static osf_status settle(osf_context *context, const arrival *noted)
{
    const osf_rules *rules = noted->activity->rules;
    osf_work work;

    osf_context_switch(context, noted->process);
    context->token = osf_token_find(context, noted->token);
    if (!noted->task && rules->cc)
        OSF_TRY(osf_copies_follow_rule(context, noted->activity));
    if (!osf_overdue_is_stated(&rules->overdue))
        return OSF_OK;
    OSF_TRY(osf_work_find(context, noted->task ? noted->task : noted->token, &work));
    return work.task ? osf_overdue_start(context, work, &rules->overdue) : OSF_OK;
}

osf_status osf_arrivals_settle(osf_context *context)
{
    OSF_EACH (const arrival, noted, context->arrivals)
        OSF_TRY(settle(context, noted));
    return context->status;
}
