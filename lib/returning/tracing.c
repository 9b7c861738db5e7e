#include "lib/returning/tracing.h"

#include "lib/kernel/agenda.h"
#include "lib/kernel/process.h"
#include "lib/returning/detour.h"
#include "lib/returning/difference.h"

/* What a command has traced of one instance. */
typedef struct osf_tracing {
    osf_baseline before; /* the move under way */
    osf_move *move;
    osf_array done;  /* of osf_move: the earlier ones */
    int64_t at_join; /* the number of the last of them that reached a join which passed, or 0 */
    osf_array loaded_tokens;
    osf_map arrival_keys; /* by token */
    const osf_map *restart_signals;
} osf_tracing;

static osf_status find_tracing(osf_context *context, osf_tracing **found)
{
    osf_process *process = context->process;

    if ((*found = process->tracing))
        return OSF_OK;
    if (!(*found = OSF_NEW(context->arena, osf_tracing)))
        return OSF_ENOMEM;
    if (process->instance.entry.revision > 0)
        OSF_TRY(osf_instance_unpack(context->arena, process->change.old_image, &(*found)->before.instance));
    (*found)->arrival_keys.arena = context->arena;
    (*found)->loaded_tokens = (*found)->before.instance.tokens;
    OSF_TRY(osf_move_new(context, 0, &(*found)->move));
    process->tracing = *found;
    return OSF_OK;
}

/* What a move reads of its own writing tells nothing about the moves before it. */
osf_status osf_trace_read(osf_context *context, const char *name)
{
    size_t index;
    const osf_variable *variable =
        osf_array_search(&context->process->instance.variables, offsetof(osf_variable, name), name, &index);
    osf_tracing *self;

    OSF_TRY(find_tracing(context, &self));
    if (variable && variable->change && self->done.count == 0)
        return OSF_OK;
    return osf_map_set(self->move->read, name, osf_null());
}

/* Describe the move under way, and begin the next. */
static osf_status finish_move(osf_context *context, osf_tracing *self, osf_move **move)
{
    osf_process *process = context->process;
    osf_span image;

    *move = self->move;
    OSF_TRY(osf_move_describe(context, &self->before, *move));
    self->before = (osf_baseline){.first_row = process->change.history.count};
    OSF_EACH (const osf_apart_value, apart, process->change.written)
        OSF_TRY(osf_array_add(&self->before.written, context->arena, apart));
    OSF_TRY(osf_instance_pack(context->arena, &process->instance, &image));
    OSF_TRY(osf_instance_unpack(context->arena, image, &self->before.instance));
    return osf_move_new(context, 0, &self->move);
}

osf_status osf_trace_take(osf_context *context, osf_move **move)
{
    osf_tracing *self;

    OSF_TRY(find_tracing(context, &self));
    return finish_move(context, self, move);
}

static osf_status cut(osf_context *context, osf_tracing *self, bool is_at_join)
{
    osf_move *move;

    OSF_TRY(finish_move(context, self, &move));
    move->number = ++context->process->instance.last_key;
    self->at_join = is_at_join ? move->number : self->at_join;
    self->move->after = self->at_join;
    return osf_array_add(&self->done, context->arena, move);
}

/* A token that the command has set going may be between two steps, where nothing would move it on if it were put back.
 */
static bool has_others_under_way(const osf_context *context, const osf_tracing *self, const osf_token *token)
{
    OSF_EACH (const osf_token, other, context->process->instance.tokens) {
        const osf_token *old = osf_array_find_id(&self->loaded_tokens, other->id, NULL);
        if (other != token && !(other->flags & OSF_TOKEN_HIDDEN) &&
            (!old || old->flags != other->flags || old->started != other->started ||
             !osf_text_equal(old->activity, other->activity)))
            return true;
    }
    return false;
}

osf_status osf_trace_join(osf_context *context, const osf_token *token, const osf_activity *join, bool passes)
{
    osf_tracing *self;

    if (!osf_is_traced(context))
        return OSF_OK;
    OSF_TRY(find_tracing(context, &self));
    OSF_TRY(osf_map_put(self->move->arrivals, join->key, osf_null()));
    if (passes && !has_others_under_way(context, self, token)) {
        OSF_TRY(cut(context, self, true));
        self->move->join = join->key;
    }

    /* A step that is a task ends at the join, so no token links its move to this one. */
    return passes && context->process->definition->language->steps_are_tasks ? osf_trace_awaited(context, join)
                                                                             : OSF_OK;
}

osf_status osf_trace_awaited(osf_context *context, const osf_activity *activity)
{
    osf_tracing *self;

    OSF_TRY(find_tracing(context, &self));
    return osf_map_put(self->move->awaited, activity->key, osf_null());
}

osf_status osf_trace_arrival(osf_context *context, const osf_token *token)
{
    osf_tracing *self;

    OSF_TRY(find_tracing(context, &self));
    return osf_id_put(context, &self->arrival_keys, token->id, osf_int(context->process->instance.last_key));
}

int64_t osf_trace_arrival_key(const osf_context *context, const osf_token *token)
{
    const osf_value *key = osf_id_find(&context->process->tracing->arrival_keys, token->id);

    return key ? key->as.integer : INT64_MAX;
}

osf_status osf_trace_aside(osf_context *context)
{
    osf_tracing *self = context->process->tracing;

    return self && self->at_join ? cut(context, self, false) : OSF_OK;
}

osf_status osf_trace_restart(osf_context *context, const osf_map *signals)
{
    osf_tracing *self;

    OSF_TRY(find_tracing(context, &self));
    self->restart_signals = signals;
    return OSF_OK;
}

static osf_status put_signal(osf_map *signals, const char *name, const osf_signal *signal)
{
    osf_list *parts = osf_list_new(signals->arena);

    OSF_TRY(parts ? osf_list_add(parts, osf_int(signal->id)) : OSF_ENOMEM);
    OSF_TRY(osf_list_add(parts, osf_text(signal->name)));
    OSF_TRY(osf_list_add(parts, osf_int(signal->is_action)));
    return osf_map_put(signals, name, osf_list_value(parts));
}

bool osf_signal_find(const osf_map *signals, const char *name, osf_signal *signal)
{
    osf_value found = osf_map_get(signals, name);
    const osf_list *parts = found.type == OSF_LIST ? found.as.list : NULL;

    *signal = (osf_signal){.id = (int)osf_value_int(osf_list_get(parts, 0), OSF_NO_ID),
                           .name = osf_value_text(osf_list_get(parts, 1)),
                           .is_action = osf_value_int(osf_list_get(parts, 2), 0) != 0};
    return parts != NULL;
}

static osf_status keep_inputs(osf_context *context, osf_move *move)
{
    for (size_t i = 0; i < osf_map_count(context->inputs); i++) {
        const osf_map_entry *input = &context->inputs->entries[i];
        osf_value given, kept;
        osf_status status;
        if (osf_value_flaw(input->value, &status))
            continue;
        OSF_TRY(osf_fact_pack(context, input->value, &given));
        OSF_TRY(osf_fact_get(context, NULL, input->key, &kept));
        if (osf_facts_equal(given, kept) || move->flags & OSF_MOVE_STARTS)
            OSF_TRY(osf_map_put(move->inputs, input->key, osf_facts_equal(given, kept) ? osf_null() : given));
    }
    return OSF_OK;
}

/* Where an instance waits at its start for a signal, that signal completes the making of the request. */
static osf_status absorb_start(osf_context *context, const osf_command *command, osf_move *move)
{
    const osf_instance *instance = &context->process->instance;
    osf_move *start;
    osf_instance units;

    if (instance->trail.count != 1 || context->process->definition->language->steps_are_tasks)
        return OSF_OK;
    OSF_TRY(osf_move_load(context, instance->trail.items[0], &start));
    OSF_TRY(osf_move_units(context, move, &units));
    if (!(start->flags & OSF_MOVE_STARTS) || start->stays->count > 0 || units.tasks.count > 0)
        return OSF_OK;
    move->flags = (move->flags & ~(int64_t)OSF_MOVE_ACTS) | OSF_MOVE_STARTS;
    move->inputs = start->inputs;
    move->signals = start->signals;
    OSF_TRY(put_signal(move->signals, "then", &command->signal));
    return osf_trail_clear(context, 0);
}

static bool is_act(const char *verb)
{
    return verb && (osf_text_equal(verb, "do") || osf_text_equal(verb, "signal") || osf_text_equal(verb, "complete"));
}

static bool is_job(const char *verb)
{
    return verb && (osf_text_equal(verb, "run-job") || osf_text_equal(verb, "fire"));
}

/* Say what kind of deed the command's first move was. */
static osf_status label(osf_context *context, const osf_command *command, const osf_tracing *self, osf_move *move)
{
    const osf_entry *entry = osf_context_entry(context);
    bool is_own = context->process == context->processes.items[0];

    if (self->restart_signals) {
        move->flags |= OSF_MOVE_STARTS;
        move->signals = (osf_map *)self->restart_signals;
    } else if (entry->revision == 0) {
        move->flags |= OSF_MOVE_STARTS;
        OSF_TRY(is_own ? put_signal(move->signals, "start", &command->signal) : OSF_OK);
    } else if (is_act(command->verb)) {
        move->flags |= OSF_MOVE_ACTS;
        OSF_TRY(is_own ? absorb_start(context, command, move) : OSF_OK);
    } else if (is_own && is_job(command->verb)) {
        move->flags |= OSF_MOVE_IS_TIMED;
    }

    bool is_applicants = move->flags & OSF_MOVE_STARTS ||
                         (move->caller && entry->initiator && osf_text_equal(move->caller, entry->initiator));
    return is_own && is_applicants ? keep_inputs(context, move) : OSF_OK;
}

static osf_status add_moves(osf_context *context, const osf_command *command)
{
    const osf_instance *instance = &context->process->instance;
    bool ends_stay = false;
    osf_tracing *self;

    OSF_TRY(find_tracing(context, &self));
    OSF_TRY(osf_move_describe(context, &self->before, self->move));
    OSF_TRY(osf_array_add(&self->done, context->arena, self->move));
    OSF_TRY(label(context, command, self, self->done.items[0]));
    OSF_EACH (osf_move, move, self->done) {
        if (!osf_move_goes_anywhere(move) && move->written->count == 0)
            continue;
        move->flags |= context->has_deeds ? OSF_MOVE_HAS_EFFECTS : 0;
        ends_stay |= move->stays->count > 0 || move->flags & OSF_MOVE_STARTS;
        OSF_TRY(osf_trail_append(context, move));
    }
    if (instance->detour && ends_stay)
        OSF_TRY(osf_detour_advance(context));
    return instance->trail.count > OSF_TRAIL_MAX ? osf_trail_trim(context, OSF_TRAIL_MAX / 2) : OSF_OK;
}

/* The moves before that speak of another definition. */
static bool has_migrated(const osf_context *context)
{
    OSF_EACH (const osf_history_row, row, context->process->change.history)
        if (row->kind == OSF_HISTORY_MIGRATION)
            return true;
    return false;
}

static osf_status close_process(osf_context *context, const osf_command *command)
{
    if (!osf_is_traced(context) || osf_state_is_final(osf_context_entry(context)->state))
        return osf_trail_clear(context, 0);
    if (has_migrated(context))
        return osf_trail_trim(context, 0);
    return add_moves(context, command);
}

/* Coming straight back may end sub-processes, which then join the command's instances. */
osf_status osf_trace_close(osf_context *context, const osf_command *command)
{
    for (uint32_t i = 0; i < context->processes.count; i++) {
        osf_context_switch(context, context->processes.items[i]);
        if (!context->process->definition->keeps_trail && context->process->instance.trail.count == 0)
            continue;
        OSF_TRY(close_process(context, command));
        OSF_TRY(osf_agenda_drain(context));
    }
    return context->status;
}
