/*
 * No language makes its forks and joins nest, and a transition may leave a branch for the main line. So an activity
 * lies where the way to it with the fewest open forks says.
 */
#include "lib/migration/regions.h"

static uint32_t depth_of(const osf_region *region)
{
    return region ? region->depth : 0;
}

static const osf_region *past_join(const osf_place *place)
{
    return place->branching & OSF_JOINS && place->region ? place->region->outer : place->region;
}

const osf_activity *osf_fork_after(const osf_place *place)
{
    if (place->branching & OSF_FORKS)
        return place->activity;
    return past_join(place) ? past_join(place)->fork : NULL;
}

static osf_status reach(osf_map *places, osf_place *place, const osf_region *region, osf_array *queue)
{
    if (!place || place->is_settled || (place->is_reached && depth_of(place->region) <= depth_of(region)))
        return OSF_OK;
    place->is_reached = true;
    place->region = region;
    return osf_array_add(queue, places->arena, place);
}

static osf_status leave(osf_map *places, const osf_place *place, osf_array *queue)
{
    const osf_region *outer = past_join(place);
    uint32_t index = 0;

    OSF_EACH (const osf_transition, transition, place->activity->transitions) {
        const osf_region *region = outer;
        if (place->branching & OSF_FORKS) {
            osf_region *branch = OSF_NEW(places->arena, osf_region);
            if (!(region = branch))
                return OSF_ENOMEM;
            *branch = (osf_region){place->activity, index++, outer, depth_of(outer) + 1};
        }
        if (!transition->ends)
            OSF_TRY(reach(places, osf_place_of(places, transition->to), region, queue));
    }
    return OSF_OK;
}

/* Go on from those in `queue`. What this reaches is then settled, so that a later way in cannot change it. */
static osf_status spread(osf_map *places, osf_array queue)
{
    for (uint32_t i = 0; i < queue.count; i++) {
        const osf_place *place = queue.items[i];
        OSF_TRY(leave(places, place, &queue));
        OSF_TRY(reach(places, osf_place_of(places, place->activity->parent), place->region, &queue));
    }
    OSF_EACH (osf_place, place, queue)
        place->is_settled = true;
    return OSF_OK;
}

static osf_status list_places(const osf_definition *definition, osf_map *places)
{
    const osf_migrator *migrator = definition->language->migrator;

    OSF_EACH (const osf_activity, activity, definition->activities) {
        osf_place *place = OSF_NEW(places->arena, osf_place);
        if (!place)
            return OSF_ENOMEM;
        place->activity = activity;
        place->branching = migrator && migrator->branching ? migrator->branching(activity) : 0;
        OSF_TRY(osf_map_put_pointer(places, activity->key, place));
    }
    OSF_EACH (const osf_activity, activity, definition->activities)
        OSF_EACH (const osf_transition, transition, activity->transitions)
            if (transition->to)
                OSF_TRY(osf_array_add(&osf_place_of(places, transition->to)->sources, places->arena,
                                      osf_place_of(places, activity)));
    return OSF_OK;
}

/* What no transition from the start leads to, such as the inside of a group, begins where its parent lies. */
static osf_status spread_from_rest(const osf_definition *definition, osf_map *places, bool only_beginnings)
{
    OSF_EACH (const osf_activity, activity, definition->activities) {
        osf_place *place = osf_place_of(places, activity);
        const osf_place *parent = osf_place_of(places, activity->parent);
        osf_array queue = {0};
        if (only_beginnings && (place->sources.count > 0 || (parent && !parent->is_reached)))
            continue;
        OSF_TRY(reach(places, place, parent ? parent->region : NULL, &queue));
        OSF_TRY(spread(places, queue));
    }
    return OSF_OK;
}

osf_status osf_regions_find(const osf_definition *definition, osf_map *places)
{
    osf_array queue = {0};

    OSF_TRY(list_places(definition, places));
    OSF_EACH (const osf_transition, transition, definition->initial)
        OSF_TRY(reach(places, osf_place_of(places, transition->to), NULL, &queue));
    OSF_TRY(spread(places, queue));
    OSF_TRY(spread_from_rest(definition, places, true));
    return spread_from_rest(definition, places, false);
}
