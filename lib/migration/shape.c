/* Whether the tokens of an instance fit the graph of the new version, so that none of them waits for ever. */
#include "lib/basics/text.h"
#include "lib/migration/regions.h"

#include <inttypes.h>

typedef struct survey {
    const osf_migrating *move;
    osf_map before; /* of osf_place */
    osf_map after;
    osf_map occupied; /* by the keys of the old activities that have a token */
    osf_map forks;    /* likewise, the forks that have been checked */
} survey;

/* The branch of `fork` that `place` lies in, at any depth; or NULL. */
static const osf_region *branch_within(const osf_place *place, const osf_activity *fork)
{
    const osf_region *region = place && !(place->branching & OSF_JOINS) ? place->region : NULL;

    while (region && region->fork != fork)
        region = region->outer;
    return region;
}

static const osf_place *place_after(const survey *self, const osf_activity *old)
{
    return osf_place_of(&self->after, osf_migration_counterpart(self->move, old));
}

static bool gathers(const osf_place *join, const osf_activity *fork)
{
    if (join && join->branching & OSF_JOINS)
        OSF_EACH (const osf_place, source, join->sources)
            if (osf_fork_after(source) == fork)
                return true;
    return false;
}

static bool has_source(const osf_place *join, const osf_activity *activity)
{
    OSF_EACH (const osf_place, source, join->sources)
        if (source->activity == activity)
            return true;
    return false;
}

/* Whether a token will be in the same branch as the new `source`, and so can still come through it. */
static bool is_still_ahead(const survey *self, const osf_place *source)
{
    for (uint32_t i = 0; source->region && i < self->occupied.count; i++) {
        const osf_activity *old = self->occupied.entries[i].value.as.object.self;
        const osf_region *region = branch_within(place_after(self, old), source->region->fork);
        if (region && region->branch == source->region->branch)
            return true;
    }
    return false;
}

static bool has_same_branches(const survey *self, const osf_place *old, const osf_place *join)
{
    if (!join || !(join->branching & OSF_JOINS))
        return false;
    if (!self->move->to->language->migrator->joins_by_history)
        return old->sources.count == join->sources.count;
    OSF_EACH (const osf_place, source, join->sources) {
        const osf_activity *same_key = osf_definition_activity(self->move->from, source->activity->key);
        if (!(has_source(old, same_key) && place_after(self, same_key) == source) && !is_still_ahead(self, source))
            return false;
    }
    return true;
}

static osf_status check_join(const survey *self, const osf_place *join, const osf_activity *fork)
{
    const osf_place *after = place_after(self, join->activity);

    if (has_same_branches(self, join, after) && (!fork || gathers(after, osf_migration_counterpart(self->move, fork))))
        return OSF_OK;
    return osf_context_fail(self->move->context, OSF_ESTATE,
                            after ? "the branches that lead to the join \"%s\" differ in version %" PRId64
                                  : "the join \"%s\" is still to be passed, and version %" PRId64 " lacks it",
                            osf_activity_title(join->activity), self->move->to->descriptor.version);
}

/* `fork` has a counterpart, and branches under way. */
static osf_status check_fork(survey *self, const osf_activity *fork)
{
    const osf_activity *after = osf_migration_counterpart(self->move, fork);
    int64_t joins_added = 0;

    if (osf_map_has(&self->forks, fork->key))
        return OSF_OK;
    OSF_TRY(osf_map_put(&self->forks, fork->key, osf_null()));
    OSF_EACH (const osf_activity, activity, self->move->from->activities) {
        const osf_place *join = osf_place_of(&self->before, activity);
        if (!gathers(join, fork))
            continue;
        OSF_TRY(check_join(self, join, fork));
        joins_added--;
    }
    OSF_EACH (const osf_activity, activity, self->move->to->activities)
        joins_added += gathers(osf_place_of(&self->after, activity), after);
    if (joins_added == 0 && fork->transitions.count == after->transitions.count)
        return OSF_OK;
    return osf_context_fail(self->move->context, OSF_ESTATE,
                            "the branches of \"%s\" are under way, and version %" PRId64 " has other %s for it",
                            osf_activity_title(fork), self->move->to->descriptor.version,
                            joins_added ? "joins" : "branches");
}

/* Branches have no names, so a new one belongs to each old one that has a step with its counterpart there. */
static bool belongs_to_another(const survey *self, const osf_region *old, const osf_region *region)
{
    OSF_EACH (const osf_activity, activity, self->move->from->activities) {
        const osf_region *before = branch_within(osf_place_of(&self->before, activity), old->fork);
        const osf_region *after = branch_within(place_after(self, activity), region->fork);
        if (before && after && before->branch != old->branch && after->branch == region->branch)
            return true;
    }
    return false;
}

static osf_status check_regions(survey *self, const osf_activity *at)
{
    const osf_place *place = osf_place_of(&self->before, at);
    const osf_region *old = place->region;
    const osf_region *region = place_after(self, at)->region;
    bool is_join = place->branching & OSF_JOINS;

    for (; old && region && osf_migration_counterpart(self->move, old->fork) == region->fork;
         old = old->outer, region = region->outer) {
        if (!is_join && belongs_to_another(self, old, region))
            return osf_migration_refuse(self->move, at, "that is in another branch of \"%s\"",
                                        osf_activity_title(region->fork));
        OSF_TRY(check_fork(self, old->fork));
    }
    if (old && (!region || old->depth >= region->depth))
        return osf_migration_refuse(self->move, at, "that leaves the parallel branches of \"%s\"",
                                    osf_activity_title(old->fork));
    if (region)
        return osf_migration_refuse(self->move, at, "that is in a parallel branch of \"%s\"",
                                    osf_activity_title(region->fork));
    return is_join ? check_join(self, place, NULL) : OSF_OK;
}

static osf_status check_step(const osf_migrating *move, const osf_activity *at)
{
    const osf_activity *after = osf_migration_counterpart(move, at);

    if (!after)
        return osf_context_fail(move->context, OSF_ESTATE,
                                "it is at %s \"%s\", which version %" PRId64 " lacks; map it to a step there",
                                at->behaviour->kind, osf_activity_title(at), move->to->descriptor.version);
    if (!osf_text_equal(at->behaviour->kind, after->behaviour->kind) ||
        at->behaviour->execute != after->behaviour->execute)
        return osf_migration_refuse(move, at, "that is a step of another kind");
    for (const osf_activity *old = at->parent, *scope = after->parent; old || scope;
         old = old->parent, scope = scope->parent) {
        if (old && (!scope || osf_migration_counterpart(move, old) != scope))
            return osf_migration_refuse(move, at, "that leaves the %s \"%s\"", old->behaviour->kind,
                                        osf_activity_title(old));
        if (!old)
            return osf_migration_refuse(move, at, "that is inside the %s \"%s\"", scope->behaviour->kind,
                                        osf_activity_title(scope));
    }
    return OSF_OK;
}

osf_status osf_migration_check_shape(const osf_migrating *move)
{
    const osf_array *tokens = &move->context->process->instance.tokens;
    const osf_map empty = {.arena = move->context->arena};
    survey self = {move, empty, empty, empty, empty};

    if (tokens->count > 1 && !move->to->language->migrator)
        return osf_context_fail(move->context, OSF_ESTATE,
                                "it is in several places at once, and a %s definition does not tell how they join",
                                move->to->language->name);
    OSF_EACH (const osf_token, token, *tokens) {
        OSF_TRY(check_step(move, token->at));
        OSF_TRY(osf_map_put_pointer(&self.occupied, token->activity, token->at));
    }
    OSF_TRY(osf_regions_find(move->from, &self.before));
    OSF_TRY(osf_regions_find(move->to, &self.after));
    for (uint32_t i = self.occupied.count; i > 0; i--)
        OSF_TRY(check_regions(&self, self.occupied.entries[i - 1].value.as.object.self));
    return OSF_OK;
}
