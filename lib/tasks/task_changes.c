/* Claiming, releasing and updating open tasks. */
#include "lib/tasks/task_changes.h"

#include "lib/access/applicant.h"
#include "lib/basics/error.h"
#include "lib/basics/text.h"
#include "lib/kernel/history.h"
#include "lib/kernel/tasks.h"
#include "lib/kernel/tokens.h"
#include "lib/tasks/overdue.h"

#include <inttypes.h>

static const osf_time LAST_DUE_DATE = 253402300799999;

/* A person who has some action at a step, as an applicant may cancel, must not get its owner's rights by that. */
osf_status osf_work_may_claim(osf_context *context, osf_work work)
{
    if (osf_work_is_own(context, work))
        return OSF_OK;
    if (!osf_work_is_offered(context, work))
        return OSF_EFORBIDDEN;
    if (work.step && osf_is_own_request(context, work.step->at))
        return OSF_EFORBIDDEN;
    if (work.step && !work.step->delegator && osf_context_in_group(context, work.step->owner))
        return OSF_OK;
    if (work.task->assignee)
        return OSF_ECONFLICT;
    return work.step && context->caller->is_person ? OSF_EFORBIDDEN : OSF_OK;
}

osf_status osf_work_may_change(osf_context *context, osf_work work)
{
    return osf_work_is_assigned(context, work) || context->caller->administers ? OSF_OK : OSF_EFORBIDDEN;
}

osf_status osf_work_choose_open(osf_context *context, const osf_command *command, osf_work_rule rule, osf_work *work)
{
    if (osf_work_can_change(context))
        return osf_work_choose(context, command, rule, work);
    osf_context_refuse_state(context, "its tasks cannot change", "");
    return OSF_ESTATE;
}

osf_status osf_work_record(osf_context *context, const osf_task_record *task, osf_history_kind kind, const char *action,
                           osf_value details)
{
    return osf_history_note(context, &(osf_history_row){.kind = kind,
                                                        .token = task->id,
                                                        .activity = task->activity,
                                                        .name = task->name,
                                                        .action = action,
                                                        .owner = task->assignee,
                                                        .due = task->due,
                                                        .data = details});
}

osf_status osf_work_record_move(osf_context *context, osf_work work, osf_history_kind kind, const char *action,
                                const char *from)
{
    osf_map *details = from ? osf_map_new(context->arena) : NULL;

    if (from)
        OSF_TRY(details ? osf_map_put(details, "from", osf_text(from)) : OSF_ENOMEM);
    if (work.step) {
        work.step->owner = work.task->assignee;
        work.step->delegator = work.task->delegator;
        work.step->view = NULL;
    }
    return osf_work_record(context, work.task, kind, action, details ? osf_map_value(details) : osf_null());
}

osf_status osf_work_give(osf_context *context, osf_work work, osf_history_kind kind, const char *action,
                         const char *assignee)
{
    const osf_language *language = context->process->definition->language;
    const char *present = work.task->assignee;

    if (!work.task->delegator && (present && assignee ? osf_text_equal(present, assignee) : present == assignee))
        return OSF_OK;
    OSF_TRY(osf_task_assign(context, work.task, assignee));
    OSF_TRY(osf_work_record_move(context, work, kind, action, present));
    if (work.step || !language->task_assigned)
        return OSF_OK;
    context->task = work.task;
    context->token = osf_token_find(context, work.task->token);
    return language->task_assigned(context, work.task);
}

static osf_status claim(osf_context *context, const osf_command *command)
{
    osf_work work;

    if (!context->caller->name)
        return osf_context_fail(context, OSF_EARGUMENT, "a claim needs a caller; the application transfers instead");
    OSF_TRY(osf_work_choose_open(context, command, osf_work_may_claim, &work));
    return osf_work_give(context, work, OSF_HISTORY_TASK_CHANGE, command->verb, context->caller->name);
}

osf_status osf_workflow_claim_task(osf_workflow *workflow, osf_task_ref task, const osf_inputs *inputs, osf_error **err)
{
    osf_command command = osf_task_command("claim", claim, task, inputs);

    return osf_command_change(workflow, &command, err);
}

/* The row of the newest claim of `step`, or NULL. */
static const osf_history_row *find_claim(osf_context *context, const osf_token *step)
{
    osf_array rows = {0};

    osf_history_read(context, (osf_history_range){.kinds = OSF_KIND_BIT(OSF_HISTORY_TASK_CHANGE)}, &rows);
    OSF_EACH (const osf_history_row, row, rows)
        if (row->token == step->id && row->action && osf_text_equal(row->action, "claim"))
            return row;
    return NULL;
}

/*
 * A step has no list of candidates. It goes back to the owner that it had before it was claimed, a group or nobody:
 * without that, anybody who can do any of its actions could make themselves its owner.
 */
static bool can_go_back(osf_context *context, osf_work work, const char **owner)
{
    const osf_history_row *claimed = work.step ? find_claim(context, work.step) : NULL;

    *owner =
        claimed && claimed->data.type == OSF_MAP ? osf_value_text(osf_map_get(claimed->data.as.map, "from")) : NULL;
    if (claimed)
        return *owner || !context->caller->is_person; /* no person could claim a step without an owner */
    return (work.task->users.type == OSF_LIST && work.task->users.as.list->count > 0) ||
           (work.task->groups.type == OSF_LIST && work.task->groups.as.list->count > 0);
}

osf_status osf_work_may_release(osf_context *context, osf_work work)
{
    const char *owner;

    OSF_TRY(osf_work_may_change(context, work));
    return can_go_back(context, work, &owner) ? OSF_OK : OSF_EACTION;
}

static osf_status release(osf_context *context, const osf_command *command)
{
    const char *owner;
    osf_work work;

    OSF_TRY(osf_work_choose_open(context, command, osf_work_may_change, &work));
    if (!can_go_back(context, work, &owner) && context->caller->name)
        return osf_context_fail(context, OSF_EACTION,
                                "task %" PRId64 " has no candidates to go back to; transfer it instead", work.task->id);
    return osf_work_give(context, work, OSF_HISTORY_TASK_CHANGE, command->verb, owner);
}

osf_status osf_workflow_release_task(osf_workflow *workflow, osf_task_ref task, const osf_inputs *inputs,
                                     osf_error **err)
{
    osf_command command = osf_task_command("release", release, task, inputs);

    return osf_command_change(workflow, &command, err);
}

static osf_status set_candidates(osf_context *context, osf_value *candidates, osf_value names)
{
    if (names.type != OSF_LIST)
        return OSF_OK;
    *candidates = osf_null();
    for (uint32_t i = 0; i < names.as.list->count; i++)
        OSF_TRY(osf_task_offer(context, candidates, osf_value_text(names.as.list->items[i])));
    return OSF_OK;
}

/* The argument is the map that describe() makes. */
static osf_status update(osf_context *context, const osf_command *command)
{
    osf_map *wanted = (osf_map *)command->argument;
    const osf_value *due = osf_map_find(wanted, "due");
    osf_work work;

    OSF_TRY(osf_work_choose_open(context, command, osf_work_may_change, &work));
    if (work.step && (!due || wanted->count > 1))
        return osf_context_fail(context, OSF_EACTION,
                                "a step has a due date, but no priority and no list of candidates");
    if (context->caller->name && !context->caller->administers &&
        (osf_map_has(wanted, "candidate-users") || osf_map_has(wanted, "candidate-groups")))
        return osf_context_fail(context, OSF_EFORBIDDEN, "only the application can change the candidates of a task");
    if (due)
        work.task->due = due->type == OSF_TIME ? due->as.time : 0;
    if (work.step)
        work.step->due = work.task->due;
    if (due)
        OSF_TRY(osf_overdue_move(context, work));
    work.task->priority = osf_value_int(osf_map_get(wanted, "priority"), work.task->priority);
    OSF_TRY(set_candidates(context, &work.task->users, osf_map_get(wanted, "candidate-users")));
    OSF_TRY(set_candidates(context, &work.task->groups, osf_map_get(wanted, "candidate-groups")));
    return osf_work_record(context, work.task, OSF_HISTORY_TASK_CHANGE, command->verb, osf_map_value(wanted));
}

static osf_status describe_names(osf_map *wanted, const char *key, const osf_names *names, osf_error **err)
{
    if (!names)
        return OSF_OK;
    if (names->count > OSF_CANDIDATES_MAX)
        return osf_fail(err, OSF_ELIMIT, "a task can be given %d %s at most", OSF_CANDIDATES_MAX, key);

    osf_list *list = osf_list_new(wanted->arena);
    for (size_t i = 0; list && i < names->count; i++)
        OSF_TRY(osf_list_push(list, osf_text(names->items[i])));
    return list ? osf_map_put(wanted, key, osf_list_value(list)) : OSF_ENOMEM;
}

static osf_status describe(osf_map *wanted, const osf_task_update *changes, osf_error **err)
{
    const osf_time *due = changes->due;

    if (due && (*due < 0 || *due > LAST_DUE_DATE))
        return osf_fail(err, OSF_EARGUMENT, "a due date lies between the years 1970 and 9999");
    if (due)
        OSF_TRY(osf_map_put(wanted, "due", *due ? (osf_value){OSF_TIME, {.time = *due}} : osf_null()));
    if (changes->priority)
        OSF_TRY(osf_map_put(wanted, "priority", osf_int(*changes->priority)));
    OSF_TRY(describe_names(wanted, "candidate-users", changes->candidate_users, err));
    OSF_TRY(describe_names(wanted, "candidate-groups", changes->candidate_groups, err));
    return wanted->count > 0 ? OSF_OK : osf_fail(err, OSF_EARGUMENT, "give a priority, a due date or candidates");
}

static osf_status run_update(osf_workflow *workflow, osf_command *command, const osf_task_update *changes,
                             osf_arena *arena, osf_error **err)
{
    osf_map wanted = {.arena = arena};
    osf_command described = *command;
    osf_span image;

    OSF_TRY(describe(&wanted, changes, err));
    OSF_TRY(osf_value_pack(arena, osf_map_value(&wanted), &image));
    described.argument = &wanted;
    described.signal.id = (int)osf_text_hash(image.data, image.size);
    return osf_command_change(workflow, &described, err);
}

osf_status osf_workflow_update_task(osf_workflow *workflow, osf_task_ref task, const osf_task_update *changes,
                                    const osf_inputs *inputs, osf_error **err)
{
    osf_command command = osf_task_command("update", update, task, inputs);
    osf_arena arena = {0};

    osf_error_begin(err);
    osf_status status = run_update(workflow, &command, changes ? changes : &(osf_task_update){0}, &arena, err);
    osf_arena_release(&arena);
    return osf_error_end(err, status);
}
