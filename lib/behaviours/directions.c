/* What a handler can learn about, and ask of, the token and the task in hand. */
#include "lib/kernel/tasks.h"
#include "lib/kernel/variables.h"

#include <osflow/delegation.h>

const char *osf_context_activity(const osf_context *context)
{
    return context->token ? context->token->at->name : NULL;
}

const char *osf_context_event(const osf_context *context)
{
    return context->directions.event;
}

osf_status osf_context_leave(osf_context *context, const char *transition)
{
    context->directions.leaves = true;
    return osf_context_note(context, osf_arena_keep(context->arena, transition, &context->directions.transition));
}

void osf_context_wait(osf_context *context)
{
    context->directions.waits = true;
}

osf_status osf_context_raise(osf_context *context, const char *code)
{
    if (!code || !*code || !context->directions.may_raise)
        return osf_context_fail(
            context, OSF_EHANDLER,
            "the handler raised the error \"%.100s\", but only that of a BPMN task can, with a code", code ? code : "");
    return osf_context_note(context, osf_arena_keep(context->arena, code, &context->directions.error));
}

const osf_task *osf_context_task(osf_context *context)
{
    const osf_task *view =
        context->task ? osf_task_view(context->arena, &context->process->instance, context->task) : NULL;

    if (context->task && !view)
        osf_context_note(context, OSF_ENOMEM);
    return view;
}

static osf_status need_task(osf_context *context)
{
    if (context->task)
        return OSF_OK;
    osf_context_fail(context, OSF_EHANDLER, "the handler works on a task, but there is none here");
    return OSF_EHANDLER;
}

osf_status osf_context_assign(osf_context *context, const char *user)
{
    OSF_TRY(need_task(context));
    return osf_context_note(context, osf_task_assign(context, context->task, user));
}

osf_status osf_context_offer_to_user(osf_context *context, const char *user)
{
    OSF_TRY(need_task(context));
    return osf_context_note(context, osf_task_offer(context, &context->task->users, user));
}

osf_status osf_context_offer_to_group(osf_context *context, const char *group)
{
    OSF_TRY(need_task(context));
    return osf_context_note(context, osf_task_offer(context, &context->task->groups, group));
}

osf_status osf_context_set_task_variable(osf_context *context, const char *name, osf_value value)
{
    OSF_TRY(need_task(context));
    return osf_context_note(context, osf_variables_set(context, &context->task->variables, name, value));
}

osf_status osf_context_set_process_variable(osf_context *context, const char *name, osf_value value)
{
    osf_task_record *task = context->task;

    context->task = NULL;
    osf_status status = osf_context_set_variable(context, name, value);
    context->task = task;
    return status;
}
