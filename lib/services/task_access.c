#include "lib/services/task_access.h"

#include "lib/basics/text.h"
#include "lib/kernel/history.h"
#include "lib/kernel/tasks.h"

#include <inttypes.h>

enum { ROWS_AT_ONCE = 200 };

osf_command osf_task_command(const char *verb, osf_command_fn run, osf_task_ref task, const osf_inputs *inputs)
{
    return (osf_command){.verb = verb,
                         .run = run,
                         .inputs = inputs,
                         .id = task.instance,
                         .item = task.id,
                         .signal.at = task.id ? NULL : task.name};
}

static bool has_steps(const osf_context *context)
{
    return context->process->definition->language->steps_are_tasks;
}

static size_t count_work(const osf_context *context)
{
    return has_steps(context) ? context->process->instance.tokens.count : context->process->instance.tasks.count;
}

static osf_status work_at(osf_context *context, size_t index, osf_work *work)
{
    const osf_instance *instance = &context->process->instance;

    if (!has_steps(context)) {
        *work = (osf_work){instance->tasks.items[index], NULL};
        return OSF_OK;
    }

    osf_token *step = instance->tokens.items[index];
    *work = (osf_work){OSF_NEW(context->arena, osf_task_record), step};
    if (!work->task)
        return OSF_ENOMEM;
    *work->task = (osf_task_record){.id = step->id,
                                    .token = step->id,
                                    .activity = step->activity,
                                    .name = step->at->name,
                                    .assignee = step->owner,
                                    .started = step->started,
                                    .due = step->due};
    return OSF_OK;
}

static bool is_caller(const osf_context *context, const char *name)
{
    return name && context->caller->name && osf_text_equal(name, context->caller->name);
}

bool osf_work_is_assigned(const osf_context *context, osf_work work)
{
    return is_caller(context, work.task->assignee);
}

static bool includes(const osf_array *actions, osf_actions wanted)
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
            return includes(&actions, definition->descriptor.steps[i]->actions);
    return false;
}

bool osf_work_is_offered(osf_context *context, osf_work work)
{
    return work.step ? can_act_at(context, work.step) : osf_task_is_offered(context, work.task);
}

static bool is_meant(const osf_command *command, const osf_task_record *task)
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
                         count_work(context) ? "several open tasks; say which" : "no open task");
    return context->status;
}

osf_status osf_work_choose(osf_context *context, const osf_command *command, osf_work_rule rule, osf_work *work)
{
    bool is_ambiguous = !command->item && !command->signal.at && count_work(context) > 1;
    const osf_task_record *refused = NULL;
    osf_status refusal = OSF_OK;

    for (size_t i = 0; !is_ambiguous && i < count_work(context); i++) {
        OSF_TRY(work_at(context, i, work));
        if (!is_meant(command, work->task))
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

static osf_status has_open_work(osf_context *context, bool *found)
{
    for (size_t i = 0; !*found && i < count_work(context); i++) {
        osf_work work;
        OSF_TRY(work_at(context, i, &work));
        *found = osf_work_is_assigned(context, work) || osf_work_is_offered(context, work);
    }
    return context->status;
}

static osf_status is_in_history(osf_context *context, bool *found)
{
    for (int64_t before = context->process->instance.history_count + 1; !*found && before > 1; before -= ROWS_AT_ONCE) {
        osf_array rows = {0};
        OSF_TRY(osf_history_read(context, (osf_history_range){.before = before, .limit = ROWS_AT_ONCE}, &rows));
        OSF_EACH (const osf_history_row, row, rows)
            *found |= is_caller(context, row->caller) || is_caller(context, row->owner);
    }
    return OSF_OK;
}

osf_status osf_require_participant(osf_context *context)
{
    const osf_entry *entry = osf_context_entry(context);
    bool found = !context->caller->name || is_caller(context, entry->initiator);

    OSF_TRY(has_open_work(context, &found));
    OSF_TRY(is_in_history(context, &found));
    if (found)
        return OSF_OK;
    return osf_context_fail(context, OSF_EFORBIDDEN, "%s takes no part in instance %" PRId64, context->caller->name,
                            entry->id);
}

osf_status osf_choose_subject(osf_context *context, const osf_command *command, const osf_task_record **task)
{
    osf_work work = {0};

    OSF_TRY(osf_require_participant(context));
    if (command->item || command->signal.at)
        OSF_TRY(osf_work_choose(context, command, NULL, &work));
    *task = work.task;
    return OSF_OK;
}
