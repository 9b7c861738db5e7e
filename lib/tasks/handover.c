#include "lib/tasks/handover.h"

#include "lib/access/access.h"
#include "lib/access/bars.h"
#include "lib/access/substitutes.h"
#include "lib/basics/text.h"
#include "lib/kernel/identity.h"
#include "lib/records/directory.h"
#include "lib/rules/rules.h"
#include "lib/tasks/task_changes.h"

#include <inttypes.h>
#include <osflow/approval.h>

/* A group can own a step, and then any of its members can claim that. */
static bool is_applicants_group(osf_context *context, const char *name)
{
    const char *applicant = osf_applicant_of(context);
    osf_array groups = {0};

    if (applicant && context->status == OSF_OK)
        osf_context_note(context, osf_groups_of(context->engine, context->store, applicant, context->arena, &groups,
                                                &context->error));
    OSF_EACH (const char, group, groups)
        if (osf_text_equal(group, name))
            return true;
    return false;
}

static bool is_allowed(const osf_context *context, osf_work work, osf_allowance what)
{
    return osf_rules_allow(context->process->definition, osf_work_activity(context, work), what);
}

static bool overrules(const osf_context *context, osf_allowance what)
{
    return what == OSF_ALLOW_TRANSFER && context->caller->is_administrator;
}

static osf_status may_give(osf_context *context, osf_work work, osf_allowance what)
{
    return overrules(context, what) || (is_allowed(context, work, what) && osf_work_is_assigned(context, work))
               ? OSF_OK
               : OSF_EFORBIDDEN;
}

osf_status osf_may_transfer(osf_context *context, osf_work work)
{
    return may_give(context, work, OSF_ALLOW_TRANSFER);
}

osf_status osf_may_delegate(osf_context *context, osf_work work)
{
    return may_give(context, work, OSF_ALLOW_DELEGATE);
}

/* The work that the caller may give to signal.name. The application may give any to anybody. */
static osf_status choose_to_give(osf_context *context, const osf_command *command, osf_allowance what, osf_work *work)
{
    const char *to = command->signal.name;

    OSF_TRY(osf_work_choose_open(context, command, overrules(context, what) ? NULL : osf_work_may_change, work));
    OSF_TRY(osf_context_check_name(context, "the assignee of a task", to));
    if (!context->caller->name)
        return OSF_OK;
    if (may_give(context, *work, what) != OSF_OK)
        return osf_context_fail(context, OSF_EFORBIDDEN, "the definition does not allow \"%s\" for task %" PRId64,
                                command->verb, work->task->id);
    if (!work->step || osf_access_is_unknown(context, OSF_KIND_GROUP, to))
        OSF_TRY(osf_access_check_user(context, to));

    const char *bar = osf_bar_to_taking(context, work->task, to);
    if (!bar && work->step && is_applicants_group(context, to))
        bar = "is a group of the applicant's";
    return bar ? osf_context_fail(context, OSF_EFORBIDDEN, "%s %s, so task %" PRId64 " cannot go to them", to, bar,
                                  work->task->id)
               : context->status;
}

osf_status osf_work_hand_over(osf_context *context, osf_work work, const char *action, const char *assignee)
{
    return osf_work_give(context, work, OSF_HISTORY_HANDOVER, action, assignee);
}

static osf_status transfer(osf_context *context, const osf_command *command)
{
    osf_work work;

    OSF_TRY(choose_to_give(context, command, OSF_ALLOW_TRANSFER, &work));
    return osf_work_hand_over(context, work, command->verb, command->signal.name);
}

/* The one who decides stays the same, so neither the swimlane nor the definition's events hear of this. */
static osf_status lend(osf_context *context, const osf_command *command, osf_work work, const char *assignee,
                       const char *delegator)
{
    const char *from = work.task->assignee;

    OSF_TRY(osf_arena_keep(context->arena, assignee, &work.task->assignee));
    work.task->delegator = delegator;
    return osf_work_record_move(context, work, OSF_HISTORY_HANDOVER, command->verb, from);
}

static osf_status delegate(osf_context *context, const osf_command *command)
{
    osf_work work;

    OSF_TRY(choose_to_give(context, command, OSF_ALLOW_DELEGATE, &work));
    if (!work.task->assignee || work.task->delegator)
        return osf_context_fail(context, OSF_EACTION, "task %" PRId64 " %s", work.task->id,
                                work.task->delegator ? "is delegated already" : "has no assignee to come back to");
    if (osf_text_equal(work.task->assignee, command->signal.name))
        return osf_context_fail(context, OSF_EARGUMENT, "%s has task %" PRId64 " already", work.task->assignee,
                                work.task->id);
    return lend(context, command, work, command->signal.name, work.task->assignee);
}

static osf_status give_to(osf_workflow *workflow, osf_command command, const char *to, osf_error **err)
{
    if (!to || !*to)
        return osf_fail(err, OSF_EARGUMENT, "the name of whom to %s it to is missing", command.verb);
    command.signal.name = to;
    return osf_command_change(workflow, &command, err);
}

osf_status osf_workflow_transfer_task(osf_workflow *workflow, osf_task_ref task, const char *to,
                                      const osf_inputs *inputs, osf_error **err)
{
    return give_to(workflow, osf_task_command("transfer", transfer, task, inputs), to, err);
}

osf_status osf_workflow_delegate_task(osf_workflow *workflow, osf_task_ref task, const char *to,
                                      const osf_inputs *inputs, osf_error **err)
{
    return give_to(workflow, osf_task_command("delegate", delegate, task, inputs), to, err);
}

static osf_status bring_back(osf_context *context, const osf_command *command, osf_work_rule rule)
{
    osf_work work;

    OSF_TRY(osf_work_choose_open(context, command, rule, &work));
    if (!work.task->delegator)
        return osf_context_fail(context, OSF_EACTION, "task %" PRId64 " is not delegated", work.task->id);
    return lend(context, command, work, work.task->delegator, NULL);
}

static osf_status resolve(osf_context *context, const osf_command *command)
{
    return bring_back(context, command, osf_may_resolve);
}

static osf_status take_back(osf_context *context, const osf_command *command)
{
    return bring_back(context, command, osf_may_take_back);
}

osf_status osf_workflow_resolve_task(osf_workflow *workflow, osf_task_ref task, const osf_inputs *inputs,
                                     osf_error **err)
{
    osf_command command = osf_task_command("resolve", resolve, task, inputs);

    return osf_command_change(workflow, &command, err);
}

osf_status osf_workflow_take_back_task(osf_workflow *workflow, osf_task_ref task, const osf_inputs *inputs,
                                       osf_error **err)
{
    osf_command command = osf_task_command("take-back", take_back, task, inputs);

    return osf_command_change(workflow, &command, err);
}
