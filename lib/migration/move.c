#include "lib/migration/move.h"

#include "lib/basics/text.h"
#include "lib/kernel/history.h"
#include "lib/kernel/jobs.h"
#include "lib/kernel/tokens.h"
#include "lib/signing/countersign.h"
#include "lib/tasks/overdue.h"

#include <inttypes.h>

osf_status osf_migration_refuse(const osf_migrating *move, const osf_activity *was_at, const char *format, ...)
{
    const osf_activity *after = osf_migration_counterpart(move, was_at);
    va_list arguments;

    va_start(arguments, format);
    const char *reason = osf_arena_vformat(move->context->arena, format, arguments);
    va_end(arguments);
    if (!reason)
        return OSF_ENOMEM;
    return osf_context_fail(move->context, OSF_ESTATE, "%s \"%s\" cannot become %s \"%s\" of version %" PRId64 ": %s",
                            was_at->behaviour->kind, osf_activity_title(was_at), after->behaviour->kind,
                            osf_activity_title(after), move->to->descriptor.version, reason);
}

/* To go through while the instance's own array changes. */
static osf_status copy_array(osf_context *context, osf_array array, osf_array *copy)
{
    *copy = (osf_array){0};
    OSF_EACH (const void, item, array)
        OSF_TRY(osf_array_add(copy, context->arena, item));
    return OSF_OK;
}

/* A stay goes on, with its start, status and owner. `origins` gets where each token was. */
static osf_status place_tokens(const osf_migrating *move, osf_array *origins, osf_map *renamed)
{
    OSF_EACH (osf_token, token, move->context->process->instance.tokens) {
        OSF_TRY(osf_array_add(origins, move->context->arena, token->at));
        token->at = osf_migration_counterpart(move, token->at);
        if (!osf_text_equal(token->activity, token->at->key))
            OSF_TRY(osf_map_set(renamed, token->activity, osf_text(token->at->key)));
        token->activity = token->at->key;
        token->view = NULL;
    }
    return OSF_OK;
}

static osf_status move_task(osf_migrating *move, const osf_migrator *migrator, osf_task_record *task)
{
    const osf_activity *old = task->activity ? osf_definition_activity(move->from, task->activity) : NULL;
    const osf_activity *after = osf_migration_counterpart(move, old);

    if (old && !after)
        return osf_context_fail(move->context, OSF_ESTATE,
                                "a task of \"%s\" is still open, and version %" PRId64
                                " lacks that step; map it to a step there",
                                osf_activity_title(old), move->to->descriptor.version);
    if (migrator->move_task)
        OSF_TRY(migrator->move_task(move, task));
    if (after)
        task->activity = after->key;
    return osf_overdue_follow(move->context, task->id, old);
}

/* A timer that goes on keeps its due time. */
static osf_status move_job(osf_migrating *move, const osf_migrator *migrator, osf_job_record *job)
{
    if (!osf_definition_part(move->from, OSF_JOB_TIMER, job->origin))
        return migrator->move_job ? migrator->move_job(move, job) : OSF_OK;

    const osf_timer *timer = osf_migration_part(move, OSF_JOB_TIMER, job->origin);
    if (!timer) {
        osf_job_remove(move->context, job);
        return OSF_OK;
    }
    job->origin = timer->key;
    job->name = timer->name;
    return OSF_OK;
}

/* A vote goes on with its signers and its quorum, so it must not stand in for one that the new version requires. */
static osf_status check_ballots(const osf_migrating *move, const osf_token *token, const osf_activity *was_at)
{
    if (osf_ballots_at(token) == 0)
        return OSF_OK;
    if (osf_is_countersigned(token->at) != osf_is_countersigned(was_at))
        return osf_migration_refuse(move, was_at, "a vote is under way, and only one of them is countersigned");
    if (osf_verdicts_at(move->context, token->at).approve)
        return OSF_OK;
    return osf_migration_refuse(move, was_at, "a vote is under way, and that has no action that approves");
}

static osf_status move_work(osf_migrating *move, osf_array origins)
{
    static const osf_migrator plain;
    const osf_migrator *migrator = move->to->language->migrator ? move->to->language->migrator : &plain;
    osf_context *context = move->context;
    const osf_instance *instance = &context->process->instance;
    osf_array items;

    OSF_TRY(copy_array(context, instance->jobs, &items));
    OSF_EACH (osf_job_record, job, items)
        OSF_TRY(move_job(move, migrator, job));
    OSF_TRY(copy_array(context, instance->tasks, &items));
    OSF_EACH (osf_task_record, task, items)
        OSF_TRY(move_task(move, migrator, task));
    for (uint32_t i = 0; i < origins.count; i++) {
        osf_token *token = instance->tokens.items[i];
        OSF_TRY(check_ballots(move, token, origins.items[i]));
        OSF_TRY(osf_overdue_follow(context, token->id, origins.items[i]));
        context->token = token;
        context->task = NULL;
        if (migrator->move_token)
            OSF_TRY(migrator->move_token(move, token, origins.items[i]));
    }
    return context->status;
}

static osf_status record(const osf_migrating *move, osf_map *renamed)
{
    osf_map *details = osf_map_new(move->context->arena);

    if (!details)
        return OSF_ENOMEM;
    OSF_TRY(osf_map_put(details, "from", osf_int(move->from->descriptor.version)));
    OSF_TRY(osf_map_put(details, "to", osf_int(move->to->descriptor.version)));
    if (renamed->count > 0)
        OSF_TRY(osf_map_put(details, "steps", osf_map_value(renamed)));
    return osf_history_note(move->context,
                            &(osf_history_row){.kind = OSF_HISTORY_MIGRATION, .data = osf_map_value(details)});
}

osf_status osf_migrate_instance(osf_context *context, const osf_definition *from, const osf_map *steps)
{
    osf_migrating move = {context, from, context->process->definition, {.arena = context->arena}};
    osf_instance *instance = &context->process->instance;
    osf_map *renamed = osf_map_new(context->arena);
    osf_array origins = {0};

    if (!renamed)
        return OSF_ENOMEM;
    if (from->language != move.to->language)
        return osf_context_fail(context, OSF_ESTATE, "it runs in %s, and version %" PRId64 " is in %s",
                                from->language->name, move.to->descriptor.version, move.to->language->name);
    OSF_EACH (osf_token, token, instance->tokens)
        if (!(token->at = osf_definition_activity(from, token->activity)))
            return osf_context_fail(context, OSF_ESTORE, "it is at a step that its own version lacks");
    OSF_TRY(osf_migration_find_counterparts(&move, steps));
    OSF_TRY(osf_migration_check_shape(&move));
    OSF_TRY(place_tokens(&move, &origins, renamed));
    instance->entry.version = move.to->descriptor.version;
    OSF_TRY(record(&move, renamed));
    return move_work(&move, origins);
}
