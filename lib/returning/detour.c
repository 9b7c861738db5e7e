/*
 * The step that was returned to runs as the definition says. The parked moves after it stand again only if it went the
 * same way and left the same work as the first time, and nothing that they looked at has changed: running them again
 * would then give what they gave. Otherwise the instance is already on its ordinary route.
 */
#include "lib/returning/detour.h"

#include "lib/kernel/events.h"
#include "lib/returning/difference.h"
#include "lib/returning/tracing.h"
#include "lib/returning/undo.h"

typedef struct detour {
    osf_trail trail;
    uint32_t place;      /* of the return */
    bool *is_redo;       /* the moves that did the step again */
    bool *is_onward;     /* what their commands did from a join on */
    osf_move **redos;    /* by the place of a parked move that ended the step: the one that did the same again */
    const char *failure; /* why it cannot come straight back, or NULL */
} detour;

static osf_move_role role_of(const detour *self, const osf_move *move)
{
    const osf_value *role = osf_id_find(self->trail.detour->parked, move->number);

    return role ? (osf_move_role)osf_value_int(*role, OSF_SKIPPED) : OSF_UNINVOLVED;
}

/* The place of the parked move that ended a stay which `move` is part of doing again; with NULL, of any. */
static uint32_t find_awaited(const detour *self, const osf_move *move)
{
    uint32_t place = 0;

    for (; place < self->place; place++) {
        const osf_move *first = self->trail.moves[place];
        if (role_of(self, first) != OSF_REDONE_LAST || self->redos[place])
            continue;
        if (!move || osf_id_find(move->touched, first->flags & OSF_MOVE_STARTS ? 0 : first->subject) ||
            osf_id_find(move->above, first->subject))
            break;
    }
    return place;
}

static void take_redo(detour *self, uint32_t place, uint32_t awaited)
{
    osf_move *move = self->trail.moves[place];
    const osf_move *first = self->trail.moves[awaited];

    self->is_redo[place] = true;
    if (!osf_move_shifts(move, first->flags & OSF_MOVE_STARTS ? 0 : first->subject))
        return;
    self->redos[awaited] = move;
    if (!osf_facts_equal(osf_bytes(move->outcome.data, move->outcome.size),
                         osf_bytes(first->outcome.data, first->outcome.size)))
        self->failure = "the step has gone another way than before";
}

static void take_other(detour *self, uint32_t place)
{
    const osf_move *move = self->trail.moves[place];

    for (uint32_t i = 0; i < place; i++) {
        const osf_move *earlier = self->trail.moves[i];
        if (move->after == earlier->number && (self->is_redo[i] || self->is_onward[i])) {
            *(self->is_redo[i] && !osf_move_goes_anywhere(move) ? &self->is_redo[place] : &self->is_onward[place]) =
                true;
            return;
        }
    }
    for (uint32_t i = 0; i < place; i++) {
        const osf_move *earlier = self->trail.moves[i];
        if ((earlier->is_parked && osf_sets_meet(move->arrivals, earlier->arrivals)) ||
            ((earlier->is_parked || self->is_redo[i] || self->is_onward[i]) && osf_move_follows(move, earlier)))
            self->failure = "the instance has moved on meanwhile";
    }
}

/* The fact `name` as it was before the first move from `place` on that wrote it and is `among` those given. */
static osf_status fact_before(osf_context *context, const detour *self, const bool *among, const char *name,
                              osf_value *fact)
{
    for (uint32_t i = self->place; i < self->trail.count; i++) {
        const osf_value *found = among[i] ? osf_map_find(self->trail.moves[i]->written, name) : NULL;
        if (found) {
            *fact = *found;
            return OSF_OK;
        }
    }
    return osf_fact_get(context, NULL, name, fact);
}

/* `own` receives the names of what the skipped moves wrote. */
static osf_status check_reads(osf_context *context, detour *self, osf_map *own)
{
    for (uint32_t i = 0; i < self->place; i++) {
        const osf_move *move = self->trail.moves[i];
        if (role_of(self, move) != OSF_SKIPPED)
            continue;
        for (uint32_t j = 0; j < move->read->count; j++) {
            const osf_map_entry *read = &move->read->entries[j];
            osf_value now;
            OSF_TRY(fact_before(context, self, self->is_onward, read->key, &now));
            if (osf_map_has(own, read->key) || osf_facts_equal(now, read->value))
                continue;
            self->failure = osf_arena_format(context->arena, "\"%s\" has changed, which later steps use", read->key);
            return self->failure ? OSF_OK : OSF_ENOMEM;
        }
        for (uint32_t j = 0; j < move->written->count; j++)
            OSF_TRY(osf_map_put(own, move->written->entries[j].key, osf_null()));
    }
    return OSF_OK;
}

/* What the skipped moves wrote comes after the step, as it would if they ran again. */
static osf_status restore_facts(osf_context *context, const detour *self, const bool *chosen, osf_map *own)
{
    for (uint32_t i = 0; i < own->count; i++)
        OSF_TRY(fact_before(context, self, chosen, own->entries[i].key, &own->entries[i].value));
    OSF_TRY(osf_undo_facts(context, &self->trail, self->is_onward, false));
    for (uint32_t i = 0; i < own->count; i++)
        OSF_TRY(osf_fact_set(context, own->entries[i].key, own->entries[i].value));
    return OSF_OK;
}

/* The parked move stands for its redo from now on. */
static osf_status update(osf_context *context, osf_move *first, const osf_move *redo)
{
    first->read = redo->read;
    first->inputs = redo->inputs;
    first->caller = redo->caller;
    OSF_TRY(osf_sets_merge(first->doers, redo->doers));
    return osf_trail_rewrite(context, first);
}

static osf_status reinstate(osf_context *context, detour *self, const bool *chosen)
{
    OSF_TRY(osf_undo_history(context, &self->trail, chosen));
    OSF_TRY(osf_undo_drop(context, &self->trail, chosen));
    context->process->instance.detour = 0;
    for (uint32_t i = 0; i < self->place; i++)
        if (self->redos[i])
            OSF_TRY(update(context, self->trail.moves[i], self->redos[i]));
    return osf_trail_append_return(context, &self->trail, NULL);
}

static bool reopens(const osf_undo *undo, const osf_activity *step)
{
    OSF_EACH (const osf_token, token, undo->units.tokens)
        if (token->at == step)
            return true;
    return false;
}

/* Mail and webhooks from the moment that this command entered a step which is skipped would ask for nothing. */
static void hold_letters_back(const osf_context *context, const osf_undo *undo)
{
    osf_instance *instance = &context->process->instance;
    int64_t first = INT64_MAX;
    uint32_t kept = 0;

    OSF_EACH (const osf_token, token, instance->tokens) {
        int64_t key = osf_id_find(&undo->replaced, token->id) ? osf_trace_arrival_key(context, token) : INT64_MAX;
        if (key < first && !(token->flags & OSF_TOKEN_HIDDEN) && !reopens(undo, token->at))
            first = key;
    }
    OSF_EACH (osf_job_record, job, instance->jobs)
        if (job->id <= first || !osf_job_is_letter(job->kind))
            instance->jobs.items[kept++] = job;
    instance->jobs.count = kept;
}

static bool is_beginning_of(const osf_event *event, const osf_event *end)
{
    if (!event || event->entry != end->entry)
        return false;
    if (end->kind == OSF_EVENT_LEFT)
        return event->kind == OSF_EVENT_ENTERED && event->step->id == end->step->id;
    return end->kind == OSF_EVENT_TASK_ENDED && event->kind == OSF_EVENT_TASK_CREATED &&
           event->task->id == end->task->id;
}

/* Listeners hear nothing of a stay or a task that this command began, and whose end is among the events from `first`.
 */
static void hold_events_back(osf_context *context, uint32_t first)
{
    osf_array *events = &context->events;
    uint32_t kept = 0;

    for (uint32_t end = first; end < events->count; end++)
        for (uint32_t i = first; events->items[end] && i-- > 0;)
            if (is_beginning_of(events->items[i], events->items[end]))
                events->items[i] = events->items[end] = NULL;
    for (uint32_t i = 0; i < events->count; i++)
        if (events->items[i])
            events->items[kept++] = events->items[i];
    events->count = kept;
}

static osf_status come_back(osf_context *context, detour *self)
{
    bool *chosen = osf_choice_new(context, &self->trail);
    osf_map own = {.arena = context->arena};
    osf_undo undo;

    if (!chosen)
        return OSF_ENOMEM;
    for (uint32_t i = self->place; i < self->trail.count; i++)
        chosen[i] = i == self->place || self->is_redo[i] || self->is_onward[i];
    OSF_TRY(osf_undo_plan(context, &self->trail, chosen, &undo));
    self->failure = undo.hitch;
    OSF_TRY(check_reads(context, self, &own));
    if (self->failure)
        return OSF_OK;
    for (uint32_t i = self->place; i < self->trail.count; i++)
        for (uint32_t j = 0; !self->is_onward[i] && j < self->trail.moves[i]->jobs->count; j++)
            osf_map_remove(&undo.jobs, self->trail.moves[i]->jobs->entries[j].key);
    undo.status = "Skipped";
    undo.renews = true;
    OSF_TRY(osf_route_note(context, "straight-back", self->trail.detour->step, NULL));
    hold_letters_back(context, &undo);

    uint32_t told = context->events.count;
    OSF_TRY(osf_undo_units(context, &undo));
    hold_events_back(context, told);
    OSF_TRY(restore_facts(context, self, chosen, &own));
    return reinstate(context, self, chosen);
}

static osf_status give_up(osf_context *context, detour *self)
{
    osf_map *details = osf_map_new(context->arena);

    OSF_TRY(details ? osf_map_put(details, "reason", osf_text(self->failure)) : OSF_ENOMEM);
    OSF_TRY(osf_route_note(context, "through-again", self->trail.detour->step, details));
    return osf_trail_drop_detour(context, &self->trail);
}

osf_status osf_detour_advance(osf_context *context)
{
    detour self = {0};

    OSF_TRY(osf_trail_load(context, &self.trail));
    if (!self.trail.detour)
        return OSF_OK;
    self.is_redo = osf_choice_new(context, &self.trail);
    self.is_onward = osf_choice_new(context, &self.trail);
    self.redos = OSF_NEW_ARRAY(context->arena, osf_move *, self.trail.count);
    if (!self.is_redo || !self.is_onward || !self.redos)
        return OSF_ENOMEM;
    while (self.trail.moves[self.place] != self.trail.detour)
        self.place++;
    for (uint32_t i = self.place + 1; i < self.trail.count && !self.failure; i++) {
        uint32_t awaited = find_awaited(&self, self.trail.moves[i]);
        if (awaited < self.place)
            take_redo(&self, i, awaited);
        else
            take_other(&self, i);
    }
    if (!self.failure && find_awaited(&self, NULL) == self.place)
        OSF_TRY(come_back(context, &self));
    return self.failure ? give_up(context, &self) : OSF_OK;
}
