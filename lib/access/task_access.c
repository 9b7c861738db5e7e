#include "lib/access/task_access.h"

#include "lib/access/access.h"
#include "lib/access/assignees.h"
#include "lib/access/substitutes.h"
#include "lib/basics/text.h"
#include "lib/kernel/process.h"
#include "lib/kernel/tasks.h"
#include "lib/kernel/tokens.h"

#include <inttypes.h>

osf_command osf_task_command(const char *verb, osf_command_fn run, osf_task_ref task, const osf_inputs *inputs)
{
    return (osf_command){.verb = verb,
                         .run = run,
                         .inputs = inputs,
                         .id = task.instance,
                         .item = task.id,
                         .signal.at = task.id ? NULL : task.name};
}

/* The tasks of its signers stand for a step that has a ballot. */
size_t osf_work_count(const osf_context *context)
{
    const osf_instance *instance = &context->process->instance;
    size_t count = instance->tasks.count;

    if (!osf_steps_are_tasks(context) || count == 0)
        return osf_steps_are_tasks(context) ? instance->tokens.count : count;
    OSF_EACH (const osf_token, step, instance->tokens)
        count += step->ballots.type == OSF_NULL;
    return count;
}

static osf_token *step_at(const osf_instance *instance, size_t index)
{
    for (uint32_t i = 0; instance->tasks.count > 0 && i <= index; i++)
        index += ((const osf_token *)instance->tokens.items[i])->ballots.type != OSF_NULL;
    return instance->tokens.items[index];
}

static osf_status work_of_step(osf_context *context, osf_token *step, osf_work *work)
{
    *work = (osf_work){OSF_NEW(context->arena, osf_task_record), step};
    if (!work->task)
        return OSF_ENOMEM;
    *work->task = (osf_task_record){.id = step->id,
                                    .token = step->id,
                                    .activity = step->activity,
                                    .name = step->at->name,
                                    .assignee = step->owner,
                                    .started = step->started,
                                    .due = step->due,
                                    .delegator = step->delegator};
    return OSF_OK;
}

osf_status osf_work_at(osf_context *context, size_t index, osf_work *work)
{
    const osf_instance *instance = &context->process->instance;

    if (index >= instance->tasks.count)
        return work_of_step(context, step_at(instance, index - instance->tasks.count), work);
    *work = (osf_work){instance->tasks.items[index], NULL};
    return OSF_OK;
}

osf_status osf_work_find(osf_context *context, int64_t id, osf_work *work)
{
    const osf_instance *instance = &context->process->instance;
    osf_token *step = osf_steps_are_tasks(context) ? osf_array_find_id(&instance->tokens, id, NULL) : NULL;

    *work = (osf_work){osf_array_find_id(&instance->tasks, id, NULL), NULL};
    return step && step->ballots.type == OSF_NULL ? work_of_step(context, step, work) : OSF_OK;
}

osf_token *osf_work_token(const osf_context *context, osf_work work)
{
    osf_token *token = osf_token_find(context, work.task->token);

    return token && work.task->activity && osf_text_equal(work.task->activity, token->activity) ? token : NULL;
}

const osf_activity *osf_work_activity(const osf_context *context, osf_work work)
{
    return work.task->activity ? osf_definition_activity(context->process->definition, work.task->activity) : NULL;
}

bool osf_work_can_change(const osf_context *context)
{
    const osf_instance *instance = &context->process->instance;

    return instance->entry.state == OSF_ACTIVATED ||
           (instance->entry.state == OSF_COMPLETED && instance->tasks.count > 0);
}

bool osf_work_is_own(const osf_context *context, osf_work work)
{
    return !work.task->delegator && osf_is_caller(context, work.task->assignee);
}

bool osf_work_is_assigned(osf_context *context, osf_work work)
{
    return !work.task->delegator && osf_acts_as(context, work.task, work.task->assignee);
}

bool osf_actions_include(const osf_array *actions, osf_actions wanted)
{
    OSF_EACH (const osf_action, action, *actions)
        for (size_t i = 0; i < wanted.count; i++)
            if (wanted.items[i]->id == action->id && !action->automatic)
                return true;
    return false;
}

static bool can_act_at(osf_context *context, const osf_token *step)
{
    const osf_definition *definition = context->process->definition;
    osf_array actions = {0};

    if (osf_context_note(context, definition->language->actions(context, &actions)) != OSF_OK)
        return false;
    for (size_t i = 0; i < definition->descriptor.step_count; i++)
        if (definition->descriptor.steps[i]->id == step->at->number)
            return osf_actions_include(&actions, definition->descriptor.steps[i]->actions);
    return false;
}

bool osf_work_is_offered(osf_context *context, osf_work work)
{
    return work.step ? can_act_at(context, work.step) : osf_task_is_offered(context, work.task);
}

static osf_status may_bring_back(osf_context *context, osf_work work, const char *user)
{
    if (!work.task->delegator)
        return OSF_EACTION;
    return osf_acts_as(context, work.task, user) ? OSF_OK : OSF_EFORBIDDEN;
}

osf_status osf_may_resolve(osf_context *context, osf_work work)
{
    return may_bring_back(context, work, work.task->assignee);
}

osf_status osf_may_take_back(osf_context *context, osf_work work)
{
    return may_bring_back(context, work, work.task->delegator);
}

bool osf_command_means(const osf_command *command, const osf_task_record *task)
{
    if (command->item)
        return task->id == command->item;
    return !command->signal.at || (task->name && osf_text_equal(task->name, command->signal.at));
}

static osf_status refuse(osf_context *context, const osf_command *command, const osf_task_record *task,
                         osf_status status)
{
    const char *caller = context->caller->name;
    const char *name = task->name ? task->name : "unnamed";

    if (task->delegator)
        return osf_task_refuse_delegated(context, task);
    if (status == OSF_EACTION)
        return osf_context_fail(context, status, "task %" PRId64 " (%s) is not delegated", task->id, name);
    OSF_TRY(osf_check_self_approval(context, task));
    if (task->assignee)
        return osf_context_fail(context, status, "task %" PRId64 " (%s) is assigned to %s, so %s cannot %s it",
                                task->id, name, task->assignee, caller, command->verb);
    return osf_context_fail(context, status, "task %" PRId64 " (%s) is not %s to %s, who cannot %s it", task->id, name,
                            strcmp(command->verb, "claim") == 0 ? "offered" : "assigned", caller, command->verb);
}

static osf_status fail_to_find(osf_context *context, const osf_command *command)
{
    osf_id id = osf_context_entry(context)->id;

    if (command->item)
        osf_context_fail(context, OSF_EACTION, "instance %" PRId64 " has no open task %" PRId64, id, command->item);
    else if (command->signal.at)
        osf_context_fail(context, OSF_EACTION, "instance %" PRId64 " has no open task \"%s\"", id, command->signal.at);
    else
        osf_context_fail(context, OSF_EACTION, "instance %" PRId64 " has %s", id,
                         osf_work_count(context) ? "several open tasks; say which" : "no open task");
    return context->status;
}

osf_status osf_work_choose(osf_context *context, const osf_command *command, osf_work_rule rule, osf_work *work)
{
    bool is_ambiguous = !command->item && !command->signal.at && osf_work_count(context) > 1;
    const osf_task_record *refused = NULL;
    osf_status refusal = OSF_OK;

    for (size_t i = 0; !is_ambiguous && i < osf_work_count(context); i++) {
        OSF_TRY(osf_work_at(context, i, work));
        if (!osf_command_means(command, work->task))
            continue;

        osf_status verdict = rule && context->caller->name ? rule(context, *work) : OSF_OK;
        if (verdict == OSF_OK)
            return context->status;
        if (!refused) {
            refused = work->task;
            refusal = verdict;
        }
    }
    return refused ? refuse(context, command, refused, refusal) : fail_to_find(context, command);
}
