#include "lib/returning/undo.h"

#include "lib/jobs/mail.h"
#include "lib/jobs/webhook.h"
#include "lib/kernel/history.h"
#include "lib/kernel/jobs.h"
#include "lib/kernel/tasks.h"
#include "lib/kernel/tokens.h"
#include "lib/kernel/variables.h"
#include "lib/returning/difference.h"

#include <stdlib.h>

bool *osf_choice_new(osf_context *context, const osf_trail *trail)
{
    return OSF_NEW_ARRAY(context->arena, bool, trail->count + 1);
}

/* A join that is put back to waiting needs a branch that will reach it again. */
static bool is_reached_again(const osf_trail *trail, const bool *chosen, uint32_t passing)
{
    const osf_move *move = trail->moves[passing];

    for (uint32_t i = 0; i < passing; i++)
        if (chosen[i] && osf_map_has(trail->moves[i]->arrivals, move->join) && osf_move_follows(move, trail->moves[i]))
            return true;
    return false;
}

/* Choose the move that had reached the join, and return its place; or the count if there is no need. */
static uint32_t reopen_last_branch(const osf_trail *trail, bool *chosen, uint32_t place)
{
    const osf_move *move = trail->moves[place];

    if (!chosen[place] || !move->join || !move->after || is_reached_again(trail, chosen, place))
        return trail->count;
    for (uint32_t i = 0; i < place; i++) {
        if (trail->moves[i]->number == move->after && !chosen[i]) {
            chosen[i] = true;
            return i;
        }
    }
    return trail->count;
}

bool osf_undo_spread(const osf_trail *trail, bool *chosen)
{
    bool is_along_route = true;

    for (uint32_t later = 0; later < trail->count; later++) {
        const osf_move *move = trail->moves[later];
        bool has_read = false;
        for (uint32_t i = 0; i < later && !chosen[later] && !move->is_parked; i++) {
            chosen[later] = chosen[i] && osf_move_follows(move, trail->moves[i]);
            has_read |= chosen[i] && osf_sets_meet(move->read, trail->moves[i]->written);
        }
        if (has_read && !chosen[later]) {
            chosen[later] = true;
            is_along_route = false;
        }

        uint32_t reopened = reopen_last_branch(trail, chosen, later);
        if (reopened < trail->count) {
            later = reopened - 1;
            is_along_route = false;
        }
    }
    return is_along_route;
}

static int by_id(const void *left, const void *right)
{
    int64_t one = **(const int64_t *const *)left;
    int64_t other = **(const int64_t *const *)right;

    return (one > other) - (one < other);
}

static void sort(osf_array *records)
{
    if (records->count > 1)
        qsort(records->items, records->count, sizeof *records->items, by_id);
}

static bool touches_more(const osf_move *move, const osf_undo *undo)
{
    for (uint32_t i = 0; i < move->touched->count; i++)
        if (!osf_map_has(&undo->replaced, move->touched->entries[i].key))
            return true;
    return false;
}

/* A unit goes back to how it was before the oldest of the moves that touched it. */
static osf_status plan_move(osf_context *context, const osf_move *move, osf_undo *undo)
{
    osf_instance units = {0};

    /* Each vote holds all the tasks of its ballot, so unpacking every one would take the square of their number. */
    if (touches_more(move, undo))
        OSF_TRY(osf_move_units(context, move, &units));
    OSF_EACH (const osf_token, token, units.tokens)
        if (!osf_id_find(&undo->replaced, token->id))
            OSF_TRY(osf_array_add(&undo->units.tokens, context->arena, token));
    OSF_EACH (const osf_task_record, task, units.tasks)
        if (!osf_id_find(&undo->replaced, task->token))
            OSF_TRY(osf_array_add(&undo->units.tasks, context->arena, task));
    OSF_EACH (const osf_job_record, job, units.jobs)
        if (!osf_id_find(&undo->replaced, osf_unit_of_job(&units, job)))
            OSF_TRY(osf_array_add(&undo->units.jobs, context->arena, job));
    OSF_TRY(osf_sets_merge(&undo->jobs, move->jobs));
    return osf_sets_merge(&undo->replaced, move->touched);
}

static const char *find_hitch(const osf_context *context, const osf_undo *undo, osf_token *token)
{
    const osf_definition *definition = context->process->definition;
    const osf_token *live = osf_token_find(context, token->id);
    bool has_parent = osf_id_find(&undo->replaced, token->parent)
                          ? osf_array_find_id(&undo->units.tokens, token->parent, NULL) != NULL
                          : osf_token_parent(context, token) != NULL;

    token->at = token->activity ? osf_definition_activity(definition, token->activity) : NULL;
    if (!token->at || (definition->language->follows_newest && !token->at->behaviour->signal) ||
        (token->parent && !has_parent))
        return "a step that it would reopen is no longer there";
    return token->called && (!live || live->called != token->called) ? "a sub-process that has ended cannot go on"
                                                                     : NULL;
}

osf_status osf_undo_plan(osf_context *context, const osf_trail *trail, const bool *chosen, osf_undo *undo)
{
    *undo = (osf_undo){.replaced.arena = context->arena, .jobs.arena = context->arena};
    for (uint32_t i = 0; i < trail->count; i++)
        if (chosen[i])
            OSF_TRY(plan_move(context, trail->moves[i], undo));
    sort(&undo->units.tokens);
    sort(&undo->units.tasks);
    OSF_EACH (osf_token, token, undo->units.tokens)
        undo->hitch = undo->hitch ? undo->hitch : find_hitch(context, undo, token);
    return OSF_OK;
}

bool osf_job_is_letter(const char *kind)
{
    return kind && (osf_text_equal(kind, OSF_JOB_MAIL) || osf_text_equal(kind, OSF_JOB_WEBHOOK));
}

/* Only a withdrawal stops letters. A timer that repeats comes back under another id. */
static bool was_left_by(const osf_undo *undo, const osf_job_record *job)
{
    if (undo->renews && osf_job_is_letter(job->kind))
        return false;
    for (uint32_t i = 0; job->origin && i < undo->jobs.count; i++) {
        const char *origin = osf_value_text(undo->jobs.entries[i].value);
        if (origin && osf_text_equal(origin, job->origin) && osf_text_equal(job->kind, OSF_JOB_TIMER))
            return true;
    }
    return osf_id_find(&undo->jobs, job->id) != NULL;
}

/* A token that is still in the same stay is only set back. */
static bool stays_on(const osf_undo *undo, const osf_token *live)
{
    const osf_token *old = osf_array_find_id(&undo->units.tokens, live->id, NULL);

    return old && old->at == live->at && old->started == live->started &&
           !(old->flags & OSF_TOKEN_JOINED) == !(live->flags & OSF_TOKEN_JOINED);
}

/* `staying` receives the ids of the tokens and tasks that will be back at once, so that nobody need hear of them. */
static osf_status remove_units(osf_context *context, const osf_undo *undo, osf_map *staying)
{
    osf_instance *instance = &context->process->instance;
    uint32_t kept = 0;

    OSF_EACH (osf_job_record, job, instance->jobs) {
        int64_t unit = osf_unit_of_job(instance, job);
        if (unit < 0 ? !was_left_by(undo, job) : !osf_id_find(&undo->replaced, unit))
            instance->jobs.items[kept++] = job;
    }
    instance->jobs.count = kept;
    for (uint32_t i = instance->tasks.count; i > 0; i--) {
        osf_task_record *task = instance->tasks.items[i - 1];
        if (!osf_id_find(&undo->replaced, task->token))
            continue;
        if (!osf_array_find_id(&undo->units.tasks, task->id, NULL)) {
            OSF_TRY(osf_task_cancel(context, task));
            continue;
        }
        OSF_TRY(osf_id_put(context, staying, task->id, osf_null()));
        OSF_TRY(osf_variables_close(context, &task->variables));
        osf_array_remove(&instance->tasks, i - 1);
    }
    for (uint32_t i = instance->tokens.count; i > 0; i--) {
        osf_token *token = instance->tokens.items[i - 1];
        if (!osf_id_find(&undo->replaced, token->id))
            continue;

        const osf_token *old = osf_array_find_id(&undo->units.tokens, token->id, NULL);
        osf_ending ending = {.status = undo->status};
        token->called = old && old->called ? 0 : token->called;
        if (stays_on(undo, token))
            OSF_TRY(osf_id_put(context, staying, token->id, osf_null()));
        OSF_TRY(osf_token_remove(context, token, stays_on(undo, token) ? NULL : &ending));
    }
    return OSF_OK;
}

/* Large values go apart again. */
static osf_status adopt_variables(osf_context *context, osf_array *scope)
{
    osf_array whole = *scope;

    *scope = (osf_array){0};
    OSF_EACH (const osf_variable, variable, whole)
        OSF_TRY(osf_variables_set(context, scope, variable->name, variable->value));
    return OSF_OK;
}

static void postpone(osf_time *due, osf_time since, osf_time now)
{
    if (*due && since && since < now && *due <= INT64_MAX - (now - since))
        *due += now - since;
}

/* The key of a part ends with that of its activity. A timer of the process, or of a group around, runs on. */
static bool is_timer_of(const osf_job_record *job, const osf_token *token)
{
    const char *owner = job->origin ? strstr(job->origin, " of ") : NULL;
    bool runs_on = owner && !job->task && !*(owner += strlen(" of "));

    for (const osf_activity *around = token->at->parent; owner && around; around = around->parent)
        runs_on |= osf_text_equal(owner, around->key);
    return !runs_on && osf_text_equal(job->kind, OSF_JOB_TIMER);
}

/* Each step that is reopened gets as long as it had the first time. */
static void renew(const osf_context *context, const osf_undo *undo, const osf_map *staying)
{
    OSF_EACH (osf_job_record, job, undo->units.jobs) {
        const osf_token *token = osf_array_find_id(&undo->units.tokens, osf_unit_of_job(&undo->units, job), NULL);
        if (token && !osf_id_find(staying, token->id) && is_timer_of(job, token))
            postpone(&job->due, token->started, context->now);
    }
    OSF_EACH (osf_task_record, task, undo->units.tasks) {
        if (!osf_id_find(staying, task->id)) {
            postpone(&task->due, task->started, context->now);
            task->started = context->now;
        }
    }
    OSF_EACH (osf_token, token, undo->units.tokens) {
        if (token->started && !osf_id_find(staying, token->id)) {
            postpone(&token->due, token->started, context->now);
            token->started = context->now;
        }
    }
}

/* Tokens and tasks keep their ids, which others refer to. Jobs get new ones, so that no old lease applies. */
osf_status osf_undo_units(osf_context *context, const osf_undo *undo)
{
    osf_instance *instance = &context->process->instance;
    osf_map staying = {.arena = context->arena};

    context->token = NULL;
    context->task = NULL;
    OSF_TRY(remove_units(context, undo, &staying));
    if (undo->renews)
        renew(context, undo, &staying);
    OSF_EACH (osf_token, token, undo->units.tokens) {
        OSF_TRY(adopt_variables(context, &token->variables));
        OSF_TRY(osf_token_put_back(context, token, !osf_id_find(&staying, token->id)));
    }
    OSF_EACH (osf_task_record, task, undo->units.tasks) {
        OSF_TRY(adopt_variables(context, &task->variables));
        OSF_TRY(osf_array_add(&instance->tasks, context->arena, task));
        OSF_TRY(osf_id_find(&staying, task->id) ? OSF_OK : osf_task_announce(context, task));
    }
    sort(&instance->tasks);
    OSF_EACH (const osf_job_record, job, undo->units.jobs)
        OSF_TRY(job->kind ? osf_job_add(context, job) : OSF_OK);
    return OSF_OK;
}

/* What the applicant entered with the move at `place` may stay, unless a move that stands went by the value before. */
static bool may_stay(const osf_trail *trail, const bool *chosen, uint32_t place, const char *name)
{
    const osf_move *move = trail->moves[place];

    if (move->flags & OSF_MOVE_STARTS)
        return *name != '\0';
    if (!osf_map_has(move->inputs, name))
        return false;
    for (uint32_t i = 0; i < place; i++)
        if (!chosen[i] && !trail->moves[i]->is_parked && osf_map_has(trail->moves[i]->read, name))
            return false;
    return true;
}

osf_status osf_undo_facts(osf_context *context, const osf_trail *trail, const bool *chosen, bool keeps_entries)
{
    osf_map settled = {.arena = context->arena};

    for (uint32_t i = trail->count; i > 0; i--) {
        const osf_move *move = trail->moves[i - 1];
        for (uint32_t j = 0; !move->is_parked && j < move->written->count; j++) {
            const osf_map_entry *fact = &move->written->entries[j];
            if (!chosen[i - 1] || (keeps_entries && may_stay(trail, chosen, i - 1, fact->key)))
                OSF_TRY(osf_map_put(&settled, fact->key, osf_null()));
            else if (!osf_map_has(&settled, fact->key))
                OSF_TRY(osf_fact_set(context, fact->key, fact->value));
        }
    }
    return OSF_OK;
}

osf_status osf_undo_history(osf_context *context, const osf_trail *trail, const bool *gone)
{
    osf_map newest = {.arena = context->arena};

    if (!context->process->definition->language->steps_are_tasks)
        return OSF_OK;
    OSF_EACH (const osf_history_row, row, context->process->change.history)
        if (row->kind == OSF_HISTORY_STEP)
            OSF_TRY(osf_map_put(&newest, row->activity, osf_int(0)));
    for (uint32_t i = 0; i < trail->count; i++) {
        const osf_move *move = trail->moves[i];
        for (uint32_t j = 0; (gone[i] || move->is_parked) && j < move->stays->count; j++)
            OSF_TRY(osf_map_put(&newest, move->stays->entries[j].key, osf_int(0)));
    }
    for (uint32_t j = 0; j < newest.count; j++) {
        int64_t sequence = 0;
        for (uint32_t i = 0; i < trail->count; i++)
            if (!gone[i])
                sequence = osf_value_int(osf_map_get(trail->moves[i]->stays, newest.entries[j].key), sequence);
        OSF_TRY(osf_history_rewind(context, newest.entries[j].key, sequence));
    }
    return OSF_OK;
}

osf_status osf_undo_drop(osf_context *context, const osf_trail *trail, const bool *chosen)
{
    for (uint32_t i = 0; i < trail->count; i++)
        if (chosen[i])
            OSF_TRY(osf_trail_drop(context, trail->moves[i]->key));
    return OSF_OK;
}

osf_status osf_route_note(osf_context *context, const char *action, const char *activity, osf_map *details)
{
    return osf_history_note(context, &(osf_history_row){.kind = OSF_HISTORY_ROUTE,
                                                        .action = action,
                                                        .activity = activity,
                                                        .data = details ? osf_map_value(details) : osf_null()});
}
