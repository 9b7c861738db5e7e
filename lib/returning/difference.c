#include "lib/returning/difference.h"

#include "lib/kernel/journal.h"
#include "lib/kernel/process.h"
#include "lib/kernel/variables.h"
#include "lib/records/queues.h"
#include "lib/rules/ballot.h"
#include "lib/rules/rules.h"

#define LANES_KEY "swimlanes"

osf_status osf_fact_pack(osf_context *context, osf_value value, osf_value *fact)
{
    fact->type = OSF_BYTES;
    return osf_value_pack(context->arena, value, &fact->as.bytes);
}

osf_status osf_fact_unpack(osf_context *context, osf_value fact, osf_value *value)
{
    *value = osf_null();
    return fact.type == OSF_BYTES ? osf_value_unpack(context->arena, fact.as.bytes, value) : OSF_OK;
}

/* The store still has what the command has dropped, unless the command also wrote it. */
static osf_status value_of(osf_context *context, const osf_baseline *before, const osf_variable *variable,
                           osf_value *value)
{
    *value = variable->value;
    if (!variable->apart)
        return OSF_OK;
    OSF_EACH (const osf_apart_value, apart, before ? before->written : (osf_array){0}) {
        if (apart->key == variable->apart) {
            *value = apart->value;
            return OSF_OK;
        }
    }
    return osf_apart_read(context, variable->apart, value);
}

osf_status osf_fact_get(osf_context *context, const osf_baseline *before, const char *name, osf_value *fact)
{
    const osf_instance *instance = before ? &before->instance : &context->process->instance;
    size_t index;
    osf_value value = osf_null();

    *fact = osf_null();
    if (!*name) {
        value = instance->data.type == OSF_MAP ? osf_map_get(instance->data.as.map, LANES_KEY) : value;
        return value.type == OSF_NULL ? OSF_OK : osf_fact_pack(context, value, fact);
    }

    const osf_variable *variable = osf_array_search(&instance->variables, offsetof(osf_variable, name), name, &index);
    if (!variable)
        return OSF_OK;
    OSF_TRY(value_of(context, before, variable, &value));
    return osf_fact_pack(context, value, fact);
}

osf_status osf_fact_set(osf_context *context, const char *name, osf_value fact)
{
    osf_array *variables = &context->process->instance.variables;
    osf_value value;

    OSF_TRY(osf_fact_unpack(context, fact, &value));
    if (*name)
        return fact.type == OSF_NULL ? osf_variables_remove(context, variables, name)
                                     : osf_variables_set(context, variables, name, value);

    osf_map *data = osf_process_data(context);
    if (!data)
        return OSF_ENOMEM;
    osf_map_remove(data, LANES_KEY);
    return fact.type == OSF_NULL ? OSF_OK : osf_map_put(data, LANES_KEY, value);
}

static osf_status note_if_written(osf_context *context, const osf_baseline *before, const char *name, osf_move *move)
{
    osf_value old, now;

    OSF_TRY(osf_fact_get(context, before, name, &old));
    OSF_TRY(osf_fact_get(context, NULL, name, &now));
    return osf_facts_equal(old, now) ? OSF_OK : osf_map_put(move->written, name, old);
}

/* Whoever did the step has looked at what its rule "covers" lists. */
static osf_status note_covered(const osf_context *context, const char *key, osf_move *move)
{
    const osf_activity *step = osf_definition_activity(context->process->definition, key);

    OSF_EACH (const char, name, step && step->rules ? step->rules->covered : (osf_array){0})
        OSF_TRY(osf_map_put(move->read, name, osf_null()));
    return OSF_OK;
}

static osf_status describe_facts(osf_context *context, const osf_baseline *before, osf_move *move)
{
    if (move->doers->count > 0)
        OSF_TRY(note_covered(context, move->step, move));
    for (uint32_t i = 0; i < move->stays->count; i++)
        OSF_TRY(note_covered(context, move->stays->entries[i].key, move));
    OSF_EACH (const osf_tracked_change, change, context->process->tracked)
        if (!change->made.is_local)
            OSF_TRY(note_if_written(context, before, change->made.name, move));
    for (uint32_t i = 0; i < move->read->count; i++)
        OSF_TRY(osf_fact_get(context, before, move->read->entries[i].key, &move->read->entries[i].value));
    return note_if_written(context, before, OSF_LANES, move);
}

int64_t osf_unit_of_job(const osf_instance *instance, const osf_job_record *job)
{
    const osf_task_record *task = job->task ? osf_array_find_id(&instance->tasks, job->task, NULL) : NULL;

    if (job->flags & OSF_FLAG_OUTLIVES)
        return -1;
    return job->token ? job->token : task ? task->token : -1;
}

static osf_instance *find_unit(osf_context *context, osf_map *units, int64_t id)
{
    const osf_value *found = osf_id_find(units, id);
    osf_instance *unit = found ? found->as.object.self : OSF_NEW(context->arena, osf_instance);

    if (found || !unit)
        return unit;

    const char *key = osf_id_key(context, id);
    return key && osf_map_put_pointer(units, key, unit) == OSF_OK ? unit : NULL;
}

/* Without their jobs: a timer that repeats, or a lease, is no move. */
static osf_status split(osf_context *context, const osf_instance *instance, osf_map *units)
{
    OSF_EACH (const osf_token, token, instance->tokens) {
        osf_instance *unit = find_unit(context, units, token->id);
        OSF_TRY(unit ? osf_array_add(&unit->tokens, context->arena, token) : OSF_ENOMEM);
    }
    OSF_EACH (const osf_task_record, task, instance->tasks) {
        osf_instance *unit = find_unit(context, units, task->token);
        OSF_TRY(unit ? osf_array_add(&unit->tasks, context->arena, task) : OSF_ENOMEM);
    }
    return OSF_OK;
}

static osf_status note_if_changed(osf_context *context, const char *key, const osf_instance *old,
                                  const osf_instance *now, osf_move *move)
{
    osf_value images[2] = {{.type = OSF_BYTES}, {.type = OSF_BYTES}};

    if (!old || !now)
        return osf_map_put(move->touched, key, osf_bool(true));
    OSF_TRY(osf_instance_pack(context->arena, old, &images[0].as.bytes));
    OSF_TRY(osf_instance_pack(context->arena, now, &images[1].as.bytes));
    if (osf_facts_equal(images[0], images[1]))
        return OSF_OK;

    /* A token that has had no stay yet leaves no row. */
    const osf_token *was = old->tokens.count > 0 ? old->tokens.items[0] : NULL;
    const osf_token *is = now->tokens.count > 0 ? now->tokens.items[0] : NULL;
    return osf_map_put(move->touched, key, osf_bool(was && is && !osf_text_equal(was->activity, is->activity)));
}

static osf_status find_touched(osf_context *context, const osf_instance *before, osf_move *move)
{
    osf_map old = {.arena = context->arena};
    osf_map now = {.arena = context->arena};

    OSF_TRY(split(context, before, &old));
    OSF_TRY(split(context, &context->process->instance, &now));
    for (uint32_t i = 0; i < old.count; i++) {
        const char *key = old.entries[i].key;
        OSF_TRY(note_if_changed(context, key, osf_map_pointer(&old, key), osf_map_pointer(&now, key), move));
    }
    for (uint32_t i = 0; i < now.count; i++)
        if (!osf_map_has(&old, now.entries[i].key))
            OSF_TRY(osf_map_put(move->touched, now.entries[i].key, osf_bool(true)));
    return OSF_OK;
}

static osf_status find_above(osf_context *context, const osf_instance *instance, osf_move *move)
{
    for (uint32_t i = instance->tokens.count; i > 0; i--) {
        const osf_token *token = instance->tokens.items[i - 1];
        if (token->parent && (osf_id_find(move->touched, token->id) || osf_id_find(move->above, token->id)))
            OSF_TRY(osf_id_put(context, move->above, token->parent, osf_null()));
    }
    return OSF_OK;
}

/* Whose step it was: the caller's, unless somebody else owned it. */
static const char *doer_of(osf_context *context, const osf_history_row *row)
{
    bool is_callers = !row->owner || (row->caller && osf_text_equal(row->owner, row->caller)) ||
                      (row->kind == OSF_HISTORY_STEP && osf_context_in_group(context, row->owner));

    return is_callers ? row->caller : row->owner;
}

/* The copies of a step that runs several times are all one stay, of the token that waits for them. */
static const osf_token *whole_of(const osf_instance *instance, const osf_token *token)
{
    const osf_token *parent = osf_array_find_id(&instance->tokens, token->parent, NULL);

    return parent && osf_text_equal(parent->activity, token->activity) ? parent : token;
}

/* Note in which copy of each multi-instance sub-process around it the subject lies. */
static osf_status find_copies(osf_context *context, const osf_instance *before, osf_move *move)
{
    for (const osf_token *token = osf_array_find_id(&before->tokens, move->subject, NULL); token;
         token = token->parent < token->id ? osf_array_find_id(&before->tokens, token->parent, NULL) : NULL)
        if (whole_of(before, token) != token)
            OSF_TRY(osf_id_put(context, move->above, token->parent, osf_int(token->id)));
    return OSF_OK;
}

/* The first row about a task or a step that was there before tells what was acted on. */
static osf_status note_deed(osf_context *context, const osf_instance *before, const osf_history_row *row,
                            osf_move *move)
{
    const osf_task_record *task = osf_array_find_id(&before->tasks, row->token, NULL);
    const osf_token *token = osf_array_find_id(&before->tokens, task ? task->token : row->token, NULL);
    bool is_first = token && !move->subject;

    if (!token || (task && !osf_text_equal(task->activity, token->activity)))
        return OSF_OK;
    token = whole_of(before, token);
    if (is_first) {
        move->subject = token->id;
        move->step = token->activity;
    }

    bool is_done = row->kind == OSF_HISTORY_TASK ? row->status && osf_text_equal(row->status, "completed")
                                                 : row->kind == OSF_HISTORY_STEP && is_first &&
                                                       context->process->definition->language->steps_are_tasks;
    const char *doer = is_done && token->id == move->subject ? doer_of(context, row) : NULL;
    return doer ? osf_id_put(context, move->doers, row->token, osf_text(doer)) : OSF_OK;
}

static osf_status describe_rows(osf_context *context, const osf_baseline *before, osf_move *move, osf_list *outcome)
{
    const osf_array *rows = &context->process->change.history;

    for (uint32_t i = before->first_row; i < rows->count; i++) {
        const osf_history_row *row = rows->items[i];
        OSF_TRY(note_deed(context, &before->instance, row, move));
        if (row->kind != OSF_HISTORY_STEP)
            continue;
        if (osf_array_find_id(&before->instance.tokens, row->token, NULL))
            OSF_TRY(osf_id_put(context, move->touched, row->token, osf_bool(true)));
        OSF_TRY(osf_map_put(move->stays, row->activity, osf_int(row->sequence)));
        OSF_TRY(osf_list_push(outcome, osf_text(row->activity)));
        OSF_TRY(osf_list_push(outcome, osf_text(row->action)));
        OSF_TRY(osf_list_push(outcome, osf_text(row->status)));
    }
    return OSF_OK;
}

/* Append a copy of a token or task whose variables, at `offset`, hold their own values. */
static osf_status add_whole(osf_context *context, const osf_baseline *before, const void *record, size_t size,
                            size_t offset, osf_array *records)
{
    char *copy = osf_arena_copy(context->arena, record, size);

    if (!copy)
        return OSF_ENOMEM;

    osf_array *variables = (void *)(copy + offset);
    osf_array originals = *variables;
    *variables = (osf_array){0};
    OSF_EACH (const osf_variable, original, originals) {
        osf_variable *variable = OSF_NEW(context->arena, osf_variable);
        if (!variable)
            return OSF_ENOMEM;
        variable->name = original->name;
        OSF_TRY(value_of(context, before, original, &variable->value));
        OSF_TRY(osf_array_add(variables, context->arena, variable));
    }
    return osf_array_add(records, context->arena, copy);
}

/* The tokens and tasks of the touched units as they are now, or unless that is NULL as they were `before`. */
static osf_status copy_touched(osf_context *context, const osf_baseline *before, const osf_move *move,
                               osf_instance *units)
{
    const osf_instance *instance = before ? &before->instance : &context->process->instance;

    *units = (osf_instance){0};
    OSF_EACH (const osf_token, token, instance->tokens)
        if (osf_id_find(move->touched, token->id))
            OSF_TRY(add_whole(context, before, token, sizeof *token, offsetof(osf_token, variables), &units->tokens));
    OSF_EACH (const osf_task_record, task, instance->tasks)
        if (osf_id_find(move->touched, task->token))
            OSF_TRY(
                add_whole(context, before, task, sizeof *task, offsetof(osf_task_record, variables), &units->tasks));
    return OSF_OK;
}

static osf_status describe_units(osf_context *context, const osf_baseline *before, osf_move *move)
{
    const osf_instance *instance = &context->process->instance;
    osf_instance units;

    OSF_TRY(copy_touched(context, before, move, &units));
    OSF_EACH (const osf_job_record, job, before->instance.jobs) {
        if (!osf_id_find(move->touched, osf_unit_of_job(&before->instance, job)))
            continue;
        OSF_TRY(osf_array_add(&units.jobs, context->arena, job));
        if (job->worker && osf_text_equal(job->kind, OSF_JOB_EXTERNAL))
            move->flags |= OSF_MOVE_HAS_EFFECTS;
    }
    OSF_EACH (const osf_job_record, job, instance->jobs) {
        const osf_job_record *old = osf_array_find_id(&before->instance.jobs, job->id, NULL);
        if (osf_unit_of_job(instance, job) < 0 && (!old || old->token != job->token) && move->touched->count > 0)
            OSF_TRY(osf_id_put(context, move->jobs, job->id, osf_text(job->origin ? job->origin : job->kind)));
    }
    return osf_instance_pack(context->arena, &units, &move->units);
}

/* A ballot holds the ids of its tasks, and also the signers who have none yet. */
static osf_status describe_ballots(osf_context *context, osf_token *token, osf_list *outcome)
{
    for (size_t i = 0; i < osf_ballots_at(token); i++) {
        osf_ballot ballot;
        OSF_TRY(osf_ballot_read(context, token, i, &ballot));
        OSF_TRY(osf_list_push(outcome, osf_int(ballot.needed)));
        OSF_EACH (const osf_ballot_seat, seat, ballot.seats)
            OSF_TRY(osf_list_push(outcome, osf_text(seat->user)));
    }
    token->ballots = osf_null();
    return OSF_OK;
}

/* Ids and times aside. What a sub-process was given is not known here, so there every variable counts. */
static osf_status describe_outcome(osf_context *context, osf_move *move, osf_list *outcome)
{
    osf_instance units;
    osf_value image = {.type = OSF_BYTES};

    OSF_TRY(copy_touched(context, NULL, move, &units));
    OSF_EACH (osf_token, token, units.tokens) {
        OSF_TRY(describe_ballots(context, token, outcome));
        if (token->called)
            units.variables = context->process->instance.variables;
        token->id = token->parent = token->started = token->due = token->called = 0;
        token->previous = (osf_ids){0};
    }
    OSF_EACH (osf_task_record, task, units.tasks)
        task->id = task->token = task->started = task->due = 0;
    OSF_TRY(osf_instance_pack(context->arena, &units, &image.as.bytes));
    OSF_TRY(osf_list_push(outcome, image));
    return osf_value_pack(context->arena, osf_list_value(outcome), &move->outcome);
}

osf_status osf_move_describe(osf_context *context, const osf_baseline *before, osf_move *move)
{
    osf_list outcome = {.arena = context->arena};

    OSF_TRY(find_touched(context, &before->instance, move));
    OSF_TRY(describe_rows(context, before, move, &outcome));
    OSF_TRY(find_above(context, &before->instance, move));
    OSF_TRY(find_above(context, &context->process->instance, move));
    OSF_TRY(find_copies(context, &before->instance, move));
    OSF_TRY(describe_facts(context, before, move));
    OSF_TRY(describe_units(context, before, move));
    return describe_outcome(context, move, &outcome);
}
