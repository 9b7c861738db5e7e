/* What moving to another version means for the tasks, timers and jobs of a jPDL 3 instance. */
#include "factory/jpdl3/flow.h"
#include "factory/jpdl3/nodes.h"
#include "factory/jpdl3/tasks.h"
#include "lib/basics/text.h"
#include "lib/kernel/jobs.h"
#include "lib/kernel/tasks.h"
#include "lib/migration/move.h"

#include <inttypes.h>

enum { HOLDING = JP3_TASK_SIGNALS | JP3_TASK_BLOCKS };

/* Only during a move: the token waited for a task. */
#define WAS_HELD (OSF_FLAG_OWN << 8)

static unsigned branching(const osf_activity *activity)
{
    if (activity->behaviour == &jp3_fork_behaviour)
        return OSF_FORKS;
    return activity->behaviour == &jp3_join_behaviour ? OSF_JOINS : 0;
}

/* What has no name of its own has its owner's, or its key. */
static const char *own_name(const char *name, const jp3_element *owner, const char *key)
{
    return osf_migration_same_text(name, owner->name) || osf_migration_same_text(name, key) ? NULL : name;
}

static bool is_only_task(const jp3_task *task)
{
    return task->element.activity && jp3_node_of(task->element.activity)->tasks.count == 1;
}

static int task_likeness(const jp3_task *before, const jp3_task *after)
{
    bool has_same_people = (before->swimlane && after->swimlane &&
                            osf_migration_same_text(before->swimlane->name, after->swimlane->name)) ||
                           osf_migration_same_formula(before->assignment.assignee, after->assignment.assignee) ||
                           osf_migration_same_formula(before->assignment.users, after->assignment.users);

    if (osf_migration_same_text(own_name(before->element.name, before->element.parent, NULL),
                                own_name(after->element.name, after->element.parent, NULL)))
        return 1 + has_same_people;
    return is_only_task(before) && is_only_task(after);
}

/* The owners belong to corresponding nodes. */
static bool owners_correspond(osf_migrating *move, const jp3_element *before, const jp3_element *after)
{
    if (before->kind == JP3_IS_TASK)
        return osf_migration_part(move, "task", ((const jp3_task *)before)->key) == after;
    return before->kind == after->kind &&
           (before->kind != JP3_IS_TRANSITION || osf_migration_same_text(before->name, after->name));
}

static int timer_likeness(osf_migrating *move, const osf_timer *before, const osf_timer *after)
{
    const jp3_timer *old = before->data;
    const jp3_timer *timer = after->data;
    const char *name = own_name(before->name, old->owner, before->key);
    bool leads_same_way = osf_migration_same_text(old->transition, timer->transition);

    if (!osf_migration_same_text(name, own_name(after->name, timer->owner, after->key)) || (!name && !leads_same_way) ||
        !owners_correspond(move, old->owner, timer->owner))
        return 0;
    return 1 + leads_same_way + osf_migration_same_due(before, after);
}

static int likeness(osf_migrating *move, const char *kind, const void *before, const void *after)
{
    if (osf_text_equal(kind, "task"))
        return task_likeness(before, after);
    if (osf_text_equal(kind, OSF_JOB_TIMER))
        return timer_likeness(move, before, after);

    const jp3_action *old = before;
    const jp3_action *action = after;
    return old->event == action->event && old->work.kind == action->work.kind &&
           osf_migration_same_text(old->name, action->name) && owners_correspond(move, old->owner, action->owner);
}

/* Start the timers that `event` at `element` would have made, had the old version had them. */
static osf_status start_added_timers(osf_migrating *move, const osf_activity *old_owner, const jp3_element *element,
                                     jp3_event event, bool is_propagated, const osf_task_record *record)
{
    osf_context *context = move->context;
    osf_array added = {0};

    OSF_TRY(osf_migration_added_parts(move, OSF_JOB_TIMER, old_owner, &added));
    OSF_EACH (const jp3_action, action, element->actions) {
        if (action->event != event || action->work.kind != JP3_CREATE_TIMER ||
            (is_propagated && !action->accepts_propagated))
            continue;
        OSF_EACH (const osf_timer, timer, added)
            if (timer == action->work.timer)
                OSF_TRY(osf_timer_start(context, timer, context->token, record));
    }
    return OSF_OK;
}

static osf_status check_held(osf_context *context, osf_token *token, const void *unused)
{
    OSF_EACH (const osf_task_record, record, context->process->instance.tasks)
        if (record->token == token->id && record->flags & JP3_TASK_SIGNALS)
            return OSF_OK;
    return osf_context_fail(context, OSF_ESTATE, "in the new version, no open task would move it on from \"%s\"",
                            osf_activity_title(token->at));
}

static osf_status move_task(osf_migrating *move, osf_task_record *record)
{
    const jp3_task *old = osf_definition_part(move->from, "task", record->origin);
    const jp3_task *task = osf_migration_part(move, "task", record->origin);
    osf_token *token = osf_token_find(move->context, record->token);

    if (!old)
        return OSF_OK;
    if (token && record->flags & JP3_TASK_SIGNALS)
        token->flags |= WAS_HELD;
    if (!task)
        return osf_task_cancel(move->context, record);
    if (record->flags & HOLDING || (!(old->flags & HOLDING) && token && token->at == task->element.activity))
        record->flags = (record->flags & ~(int64_t)HOLDING) | (task->flags & HOLDING);
    if (osf_migration_same_text(record->name, old->element.name))
        record->name = task->element.name;
    record->origin = task->key;
    record->swimlane = task->swimlane ? task->swimlane->name : NULL;
    move->context->task = record;
    if (!(move->context->token = jp3_token_or_ghost(move->context, record->token)))
        return OSF_ENOMEM;
    return start_added_timers(move, old->element.activity, &task->element, JP3_TASK_CREATE, false, record);
}

static osf_status move_job(osf_migrating *move, osf_job_record *job)
{
    if (!osf_definition_part(move->from, "action", job->origin))
        return OSF_OK;

    const jp3_action *action = osf_migration_part(move, "action", job->origin);
    if (!action)
        return osf_context_fail(move->context, OSF_ESTATE,
                                "its job %" PRId64 " is to run an action that the new version lacks; let it run first",
                                job->id);
    job->origin = action->async_key;
    return OSF_OK;
}

static osf_status start_token_timers(osf_migrating *move, const osf_token *token, const osf_activity *was_at)
{
    const osf_token *parent = osf_token_parent(move->context, token);
    const osf_activity *old = was_at;

    for (const jp3_element *at = &jp3_node_of(token->at)->element; at; at = at->parent) {
        OSF_TRY(start_added_timers(move, old, at, JP3_NODE_ENTER, old != was_at, NULL));
        if (!old && !parent)
            OSF_TRY(start_added_timers(move, NULL, at, JP3_PROCESS_START, false, NULL));
        if (old && old != was_at && !(parent && jp3_contains(at->activity, parent->at)))
            OSF_TRY(start_added_timers(move, old, at, JP3_SUPERSTATE_ENTER, false, NULL));
        old = old ? old->parent : NULL;
    }
    return OSF_OK;
}

static osf_status move_token(osf_migrating *move, osf_token *token, const osf_activity *was_at)
{
    const jp3_node *node = jp3_node_of(token->at);
    bool was_held = token->flags & WAS_HELD;
    osf_array added = {0};

    token->flags &= ~(int64_t)WAS_HELD;
    if (!node->call.items != !jp3_node_of(was_at)->call.items)
        return osf_migration_refuse(move, was_at, "only one of them calls a sub-process for each item");
    if (jp3_is_done(token) || (token->parent && !token->started))
        return OSF_OK;
    if (jp3_find_transition(was_at, NULL) && !jp3_find_transition(token->at, NULL))
        return osf_migration_refuse(move, was_at, "no transition leaves that");
    if (was_held && node->mode == JP3_UNSYNCHRONIZED)
        return osf_migration_refuse(move, was_at, "its tasks move no token on");
    OSF_TRY(start_token_timers(move, token, was_at));
    /* A locked token has yet to execute its node, which makes the tasks. */
    if (node->creates_tasks && !(token->flags & OSF_TOKEN_LOCKED))
        OSF_TRY(osf_migration_added_parts(move, "task", was_at, &added));
    OSF_EACH (const jp3_task, task, added)
        OSF_TRY(osf_schedule(move->context, jp3_create_if_wanted, token, task));
    return was_held && node->mode != JP3_NEVER ? osf_schedule(move->context, check_held, token, NULL) : OSF_OK;
}

const osf_migrator jp3_migrator = {
    .branching = branching,
    .likeness = likeness,
    .move_job = move_job,
    .move_task = move_task,
    .move_token = move_token,
};
