/* What moving to another version means for a jPDL 4 instance. */
#include "factory/jpdl4/flow.h"
#include "lib/basics/text.h"
#include "lib/kernel/jobs.h"
#include "lib/migration/move.h"

#include <inttypes.h>

static unsigned branching(const osf_activity *activity)
{
    if (activity->behaviour == &j4_fork || activity->behaviour == &j4_foreach)
        return OSF_FORKS;
    return activity->behaviour == &j4_join ? OSF_JOINS : 0;
}

/* Only timers are paired. They are named for their event or transition. */
static int likeness(osf_migrating *move, const char *kind, const void *before, const void *after)
{
    const osf_timer *old = before;
    const osf_timer *timer = after;

    if (!osf_migration_same_text(old->name, timer->name) || j4_timer_interrupts(old) != j4_timer_interrupts(timer))
        return 0;
    return 1 + osf_migration_same_due(old, timer);
}

/* Listeners have no names by which to tell, in another version, those that have run. */
static osf_status move_job(osf_migrating *move, osf_job_record *job)
{
    const osf_token *token = osf_token_find(move->context, job->token);

    if (!osf_text_equal(job->kind, OSF_JOB_ASYNC))
        return OSF_OK;
    if (job->origin)
        return osf_context_fail(move->context, OSF_ESTATE,
                                "its job %" PRId64 " is in the middle of an event's listeners; let it run first",
                                job->id);
    if (!token || job->data.type != OSF_LIST)
        return OSF_OK;
    job->name = token->at->name;
    return j4_save_arrival(move->context, token, &job->data);
}

static osf_status move_task(osf_migrating *move, osf_task_record *task)
{
    const osf_token *token = osf_token_find(move->context, task->token);

    if (token && token->at->behaviour == &j4_task)
        j4_rename_task(task, token->at);
    return OSF_OK;
}

/* Of `old`, or of the process for NULL. */
static osf_status move_scope(osf_migrating *move, osf_token *token, const osf_activity *old)
{
    const osf_activity *activity = osf_migration_counterpart(move, old);
    const j4_process *old_process = move->from->data;
    osf_array timers = {0};

    OSF_TRY(osf_migration_added_parts(move, "timer", old, &timers));
    OSF_TRY(old ? j4_change_scope(move->context, token, &j4_node_of(old)->scope, &j4_node_of(activity)->scope)
                : j4_change_process_scope(move->context, &old_process->scope));
    OSF_EACH (const osf_timer, timer, timers)
        OSF_TRY(j4_start_timer(move->context, timer, token));
    return OSF_OK;
}

/* A group with a scope has a token of its own, which cannot be put above one that is older. */
static osf_status check_groups(osf_migrating *move, const osf_activity *was_at)
{
    for (const osf_activity *old = was_at; old; old = old->parent)
        if (old->behaviour == &j4_group &&
            j4_node_of(old)->scope.is_needed != j4_node_of(osf_migration_counterpart(move, old))->scope.is_needed)
            return osf_migration_refuse(move, old, "only one of them has variables or timers");
    return OSF_OK;
}

/* The old group around `was_at` that has become `group`. */
static const osf_activity *old_group(const osf_migrating *move, const osf_activity *was_at, const osf_activity *group)
{
    while (was_at && osf_migration_counterpart(move, was_at) != group)
        was_at = was_at->parent;
    return was_at;
}

static osf_status move_token(osf_migrating *move, osf_token *token, const osf_activity *was_at)
{
    const osf_token *parent = osf_token_parent(move->context, token);
    const osf_activity *group = parent && parent->flags & J4_HOLDING ? old_group(move, was_at, parent->at) : NULL;

    OSF_TRY(check_groups(move, was_at));
    if (group || !parent)
        OSF_TRY(move_scope(move, token, group));
    if (token->flags & J4_FORKED || token->at->behaviour == &j4_group)
        return OSF_OK;
    OSF_TRY(move_scope(move, token, was_at));
    token->flags = j4_node_of(token->at)->scope.is_needed ? token->flags | J4_SCOPED : token->flags & ~J4_SCOPED;
    return OSF_OK;
}

const osf_migrator j4_migrator = {
    .branching = branching,
    .likeness = likeness,
    .move_job = move_job,
    .move_task = move_task,
    .move_token = move_token,
};
