#include "lib/returning/targets.h"

typedef struct search {
    const osf_trail *trail;
    bool *leads_here; /* the moves that the token's stay follows from */
    bool *follows;    /* count by count, the later move first */
    uint32_t start;
} search;

static bool follows(const search *self, uint32_t later, uint32_t earlier)
{
    return self->follows[(size_t)later * self->trail->count + earlier];
}

static osf_status begin_search(osf_context *context, const osf_trail *trail, const osf_token *token, search *self)
{
    *self = (search){trail, osf_choice_new(context, trail),
                     OSF_NEW_ARRAY(context->arena, bool, ((size_t)trail->count * trail->count) + 1),
                     osf_trail_start(trail)};
    if (!self->leads_here || !self->follows)
        return OSF_ENOMEM;
    for (uint32_t later = trail->count; later-- > 0;) {
        const osf_move *move = trail->moves[later];
        self->leads_here[later] |= !move->is_parked && osf_move_shifts(move, token->id);
        for (uint32_t i = 0; i < later && self->leads_here[later]; i++) {
            bool does = !trail->moves[i]->is_parked && osf_move_follows(move, trail->moves[i]);
            self->follows[((size_t)later * trail->count) + i] = does;
            self->leads_here[i] |= does;
        }
    }
    return OSF_OK;
}

static bool ends_stay(const search *self, uint32_t place)
{
    const osf_move *move = self->trail->moves[place];

    return self->leads_here[place] && move->step && !(move->flags & OSF_MOVE_STARTS) &&
           osf_move_shifts(move, move->subject);
}

/* The place of the move that began the stay which the one at `last` ended; the count if that is forgotten. */
static uint32_t find_beginning(const search *self, uint32_t last)
{
    osf_move *const *moves = self->trail->moves;

    for (uint32_t i = last; i-- > 0 && !(moves[i]->flags & OSF_MOVE_IS_GAP);)
        if (!moves[i]->is_parked && osf_move_shifts(moves[i], moves[last]->subject))
            return i;
    return self->trail->count;
}

/* Choose the moves of the stay that the one at `last` ended, if people worked there. */
static osf_status choose_stay(osf_context *context, const search *self, uint32_t last, osf_target *target, bool *found)
{
    osf_move *const *moves = self->trail->moves;
    uint32_t beginning = find_beginning(self, last);
    bool has_act = false;
    bool has_work = context->process->definition->language->steps_are_tasks;
    osf_instance units;

    for (uint32_t i = beginning + 1; i <= last; i++)
        has_act |= !moves[i]->is_parked && moves[i]->flags & OSF_MOVE_ACTS && moves[i]->subject == moves[last]->subject;
    OSF_TRY(osf_move_units(context, moves[last], &units));
    OSF_EACH (const osf_task_record, task, units.tasks)
        has_work |= task->activity && osf_text_equal(task->activity, moves[last]->step);
    if (!has_act || !has_work)
        return OSF_OK;
    *found = true;
    for (uint32_t i = beginning + 1; i <= last; i++) {
        if (moves[i]->is_parked || !osf_id_find(moves[i]->touched, moves[last]->subject))
            continue;
        target->chosen[i] = true;
        target->roles[i] = i == last ? OSF_REDONE_LAST : OSF_REDONE;
        OSF_TRY(osf_sets_merge(&target->doers, moves[i]->doers));
    }

    const char *initiator = osf_context_entry(context)->initiator;
    const osf_map *doers = moves[last]->doers;
    const char *doer = doers->count == 1 ? osf_value_text(doers->entries[0].value) : NULL;
    target->is_applicant = beginning == self->start && target->doers.count == 1 && initiator && doer &&
                           osf_text_equal(doer, initiator) && !osf_context_entry(context)->parent;
    return OSF_OK;
}

/* Whether a stay of the token with that key began or ended with a move from `first` up to, but without, `end`. */
static bool shifts_within(const search *self, const char *key, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++) {
        const osf_move *move = self->trail->moves[i];
        osf_value shifts = osf_map_get(move->touched, key);
        if (!move->is_parked && shifts.type == OSF_BOOL && shifts.as.boolean)
            return true;
    }
    return false;
}

/* Whether two moves were made in different copies of one run of a multi-instance sub-process, which is over. */
static bool are_in_twin_copies(const search *self, uint32_t earlier, uint32_t later)
{
    const osf_map *above = self->trail->moves[earlier]->above;

    for (uint32_t i = 0; i < above->count; i++) {
        const char *whole = above->entries[i].key;
        int64_t one = osf_value_int(above->entries[i].value, 0);
        int64_t other = osf_value_int(osf_map_get(self->trail->moves[later]->above, whole), 0);
        if (one && other && one != other)
            return !shifts_within(self, whole, earlier, later) && shifts_within(self, whole, later, self->trail->count);
    }
    return false;
}

/* Each copy follows from the one that ended before it, but is no later round of that. */
static bool is_twin_of_all(const search *self, const osf_target *target, uint32_t place)
{
    bool has_twin = false;

    for (uint32_t later = place + 1; later < self->trail->count; later++) {
        if (target->roles[later] != OSF_REDONE_LAST)
            continue;
        if (!are_in_twin_copies(self, place, later))
            return false;
        has_twin = true;
    }
    return has_twin;
}

/* Branches may have passed the step side by side. A stay that led to a later one there was an earlier round. */
static osf_status choose_stays(osf_context *context, const search *self, osf_target *target, bool *found)
{
    bool *is_earlier = osf_choice_new(context, self->trail);

    if (!is_earlier)
        return OSF_ENOMEM;
    for (uint32_t place = self->trail->count; place-- > 0;) {
        bool is_there = ends_stay(self, place) && osf_text_equal(self->trail->moves[place]->step, target->step->key);
        if (is_there && (!is_earlier[place] || is_twin_of_all(self, target, place)))
            OSF_TRY(choose_stay(context, self, place, target, found));
        for (uint32_t i = 0; i < place && (is_there || is_earlier[place]); i++)
            is_earlier[i] |= follows(self, place, i);
    }
    return OSF_OK;
}

static osf_status new_target(osf_context *context, const search *self, const osf_activity *step, osf_target **target)
{
    if (!(*target = OSF_NEW(context->arena, osf_target)))
        return OSF_ENOMEM;
    **target = (osf_target){.step = step,
                            .roles = OSF_NEW_ARRAY(context->arena, osf_move_role, self->trail->count),
                            .chosen = osf_choice_new(context, self->trail),
                            .doers.arena = context->arena};
    return (*target)->roles && (*target)->chosen ? OSF_OK : OSF_ENOMEM;
}

/* What an action does after its join has passed is part of it. */
static osf_move_role role_of_follower(const osf_trail *trail, const osf_target *target, uint32_t place)
{
    const osf_move *move = trail->moves[place];

    for (uint32_t i = 0; i < place && !osf_move_goes_anywhere(move); i++)
        if (trail->moves[i]->number == move->after && target->roles[i] >= OSF_REDONE)
            return OSF_REDONE;
    return OSF_SKIPPED;
}

static osf_status plan(osf_context *context, const osf_trail *trail, osf_target *target)
{
    target->can_park = osf_undo_spread(trail, target->chosen);
    for (uint32_t i = 0; i < trail->count; i++) {
        const osf_map *jobs = trail->moves[i]->jobs;
        if (target->chosen[i] && !target->roles[i])
            target->roles[i] = role_of_follower(trail, target, i);
        for (uint32_t j = 0; target->roles[i] == OSF_SKIPPED && j < jobs->count; j++)
            target->can_park &= osf_job_is_letter(osf_value_text(jobs->entries[j].value));
    }
    return osf_undo_plan(context, trail, target->chosen, &target->undo);
}

static osf_status add_step(osf_context *context, const search *self, const osf_activity *step, osf_array *targets)
{
    osf_target *target;
    bool found = false;

    OSF_TRY(new_target(context, self, step, &target));
    OSF_TRY(choose_stays(context, self, target, &found));
    OSF_TRY(found ? plan(context, self->trail, target) : OSF_OK);
    return found && !target->undo.hitch && !target->chosen[self->start] ? osf_array_add(targets, context->arena, target)
                                                                        : OSF_OK;
}

/* Nothing is put back, and all that there is goes, also what came of moves that are forgotten. */
static osf_status add_applicant(osf_context *context, const search *self, osf_array *targets)
{
    const osf_instance *instance = &context->process->instance;
    osf_target *target;

    OSF_EACH (const osf_target, other, *targets)
        if (other->is_applicant)
            return OSF_OK;
    if (self->start == self->trail->count || !instance->entry.initiator || instance->entry.parent)
        return OSF_OK;
    OSF_TRY(new_target(context, self, NULL, &target));
    for (uint32_t i = self->start; i < self->trail->count; i++)
        target->chosen[i] = osf_move_goes_anywhere(self->trail->moves[i]) && !self->trail->moves[i]->is_parked;
    target->roles[self->start] = OSF_REDONE_LAST;
    OSF_TRY(plan(context, self->trail, target));
    target->is_applicant = true;
    target->undo.units = (osf_instance){0};
    OSF_EACH (const osf_token, token, instance->tokens)
        OSF_TRY(osf_id_put(context, &target->undo.replaced, token->id, osf_null()));
    OSF_EACH (const osf_task_record, task, instance->tasks)
        OSF_TRY(osf_id_put(context, &target->undo.replaced, task->token, osf_null()));
    for (uint32_t i = 0; i < self->trail->count; i++)
        target->can_park &= !(self->trail->moves[i]->flags & OSF_MOVE_IS_GAP);
    OSF_TRY(osf_id_put(context, &target->doers, 0, osf_text(instance->entry.initiator)));
    return osf_array_add(targets, context->arena, target);
}

osf_status osf_targets_find(osf_context *context, const osf_trail *trail, const osf_token *token, size_t most,
                            osf_array *targets)
{
    osf_map tried = {.arena = context->arena};
    search self;

    OSF_TRY(begin_search(context, trail, token, &self));
    OSF_TRY(osf_map_put(&tried, token->activity, osf_null()));
    for (uint32_t place = trail->count; place-- > 0;) {
        const char *key = trail->moves[place]->step;
        if (!ends_stay(&self, place) || osf_map_has(&tried, key))
            continue;

        const osf_activity *step = osf_definition_activity(context->process->definition, key);
        OSF_TRY(osf_map_put(&tried, key, osf_null()));
        OSF_TRY(step ? add_step(context, &self, step, targets) : OSF_OK);
        if (most && targets->count >= most)
            return OSF_OK;
    }
    return add_applicant(context, &self, targets);
}
