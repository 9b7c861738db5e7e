#include "lib/kernel/tasks.h"

#include "lib/basics/text.h"
#include "lib/kernel/agenda.h"
#include "lib/kernel/events.h"
#include "lib/kernel/history.h"
#include "lib/kernel/hooks.h"
#include "lib/kernel/jobs.h"
#include "lib/kernel/process.h"
#include "lib/kernel/variables.h"

static void fill_view(osf_task *view, const osf_instance *instance, const osf_task_record *task)
{
    *view = (osf_task){
        .instance = instance->entry.id,
        .id = task->id,
        .name = task->name,
        .description = task->description,
        .assignee = task->assignee,
        .candidate_users = task->users.type == OSF_LIST ? task->users.as.list : NULL,
        .candidate_groups = task->groups.type == OSF_LIST ? task->groups.as.list : NULL,
        .priority = task->priority,
        .started = task->started,
        .due = task->due,
        .delegator = task->delegator,
    };
}

const osf_task *osf_task_view(osf_arena *arena, const osf_instance *instance, const osf_task_record *task)
{
    osf_task *view = osf_arena_take(arena, sizeof *view);

    if (view)
        fill_view(view, instance, task);
    return view;
}

static osf_status announce(osf_context *context, osf_token *unused, const void *task)
{
    return osf_event_add(context, OSF_EVENT_TASK_CREATED,
                         osf_task_view(context->arena, &context->process->instance, task));
}

osf_status osf_task_add_quietly(osf_context *context, const osf_token *token, const osf_task_record *draft,
                                osf_task_record **task)
{
    osf_instance *instance = &context->process->instance;

    if (instance->tasks.count >= OSF_TASKS_MAX)
        return osf_context_fail_at(context, OSF_ELIMIT, token->at->line, "an instance can have %d open tasks at most",
                                   OSF_TASKS_MAX);
    OSF_TRY(osf_context_check_name(context, "the name of a task", draft->name));
    if (!(*task = osf_arena_take(context->arena, sizeof **task)))
        return OSF_ENOMEM;
    **task = *draft;
    (*task)->id = ++instance->last_key;
    (*task)->token = token->id;
    (*task)->activity = token->activity;
    (*task)->started = context->now;
    OSF_TRY(osf_task_assign(context, *task, draft->assignee));
    if (token->at->rules)
        OSF_TRY(context->engine->hooks->arrived(context, token, *task));
    return osf_array_add(&instance->tasks, context->arena, *task);
}

/* Later, so that listeners see whom the operation that makes the task gives it to. */
osf_status osf_task_announce(osf_context *context, const osf_task_record *task)
{
    return osf_has_listeners(context) ? osf_schedule(context, announce, NULL, task) : OSF_OK;
}

osf_status osf_task_add(osf_context *context, const osf_token *token, const osf_task_record *draft,
                        osf_task_record **task)
{
    OSF_TRY(osf_task_add_quietly(context, token, draft, task));
    return osf_task_announce(context, *task);
}

/* The map under `key` in `parent`, made if need be; NULL when out of memory. */
static osf_map *inner_map(osf_map *parent, const char *key)
{
    osf_value found = osf_map_get(parent, key);

    if (found.type == OSF_MAP)
        return found.as.map;

    osf_map *made = parent ? osf_map_new(parent->arena) : NULL;
    return made && osf_map_put(parent, key, osf_map_value(made)) == OSF_OK ? made : NULL;
}

osf_status osf_swimlane_find(osf_context *context, const char *name, osf_map **lane)
{
    *lane = inner_map(inner_map(osf_process_data(context), "swimlanes"), name);
    return *lane ? OSF_OK : OSF_ENOMEM;
}

osf_status osf_task_assign(osf_context *context, osf_task_record *task, const char *assignee)
{
    OSF_TRY(osf_context_check_name(context, "the assignee of a task", assignee));
    OSF_TRY(osf_arena_keep(context->arena, assignee && *assignee ? assignee : NULL, &task->assignee));
    task->delegator = NULL;
    if (!task->swimlane)
        return OSF_OK;

    osf_map *lane;
    OSF_TRY(osf_swimlane_find(context, task->swimlane, &lane));
    return osf_map_put(lane, "assignee", osf_text(task->assignee));
}

osf_status osf_task_offer(osf_context *context, osf_value *candidates, const char *name)
{
    if (!name || !*name || osf_candidates_include(*candidates, name))
        return OSF_OK;
    OSF_TRY(osf_context_check_name(context, "a candidate for a task", name));

    osf_list *list = candidates->type == OSF_LIST ? candidates->as.list : osf_list_new(context->arena);
    OSF_TRY(osf_list_add(list, osf_text(name)));
    *candidates = osf_list_value(list);
    return OSF_OK;
}

static osf_status close_task(osf_context *context, osf_task_record *task, osf_ending ending)
{
    osf_instance *instance = &context->process->instance;
    size_t index;

    if (!osf_array_find_id(&instance->tasks, task->id, &index))
        return OSF_OK;
    OSF_TRY(osf_context_check_name(context, "the outcome of a task", ending.action));
    osf_array_remove(&instance->tasks, index);
    osf_jobs_cancel(context, (osf_job_filter){.task = task->id});
    OSF_TRY(osf_variables_close(context, &task->variables));
    if (context->task == task)
        context->task = NULL;

    osf_history_row *row = osf_arena_take(context->arena, sizeof *row);
    if (!row)
        return OSF_ENOMEM;
    *row = (osf_history_row){
        .kind = OSF_HISTORY_TASK,
        .token = task->id,
        .activity = task->activity,
        .name = task->name,
        .action = ending.action,
        .status = ending.status,
        .owner = task->delegator ? task->delegator : task->assignee,
        .caller = ending.caller,
        .started = task->started,
        .due = task->due,
    };
    OSF_TRY(osf_history_add(context, row));
    if (!osf_has_listeners(context))
        return OSF_OK;
    return osf_event_add(context, OSF_EVENT_TASK_ENDED, osf_task_view(context->arena, instance, task));
}

osf_status osf_task_end(osf_context *context, osf_task_record *task, const char *outcome)
{
    return close_task(context, task, (osf_ending){outcome, "completed", context->caller->name});
}

osf_status osf_task_cancel(osf_context *context, osf_task_record *task)
{
    return close_task(context, task, (osf_ending){.status = "cancelled"});
}
