/* Which parallel branch each activity of a definition lies in. */
#ifndef OSF_MIGRATION_REGIONS_H
#define OSF_MIGRATION_REGIONS_H

#include "lib/migration/move.h"

/* One branch of a fork. NULL stands for the main line. */
typedef struct osf_region {
    const osf_activity *fork;
    uint32_t branch; /* the place of its transition */
    const struct osf_region *outer;
    uint32_t depth;
} osf_region;

/* An activity, as the graph has it. A fork lies outside its branches, and a join within one of them. */
typedef struct osf_place {
    const osf_activity *activity;
    unsigned branching;
    const osf_region *region;
    osf_array sources; /* of osf_place: one for each transition that leads here */
    bool is_reached;
    bool is_settled;
} osf_place;

/* Fill `places` with an osf_place for each activity, by its key. */
osf_status osf_regions_find(const osf_definition *definition, osf_map *places);

static inline osf_place *osf_place_of(const osf_map *places, const osf_activity *activity)
{
    return activity ? osf_map_pointer(places, activity->key) : NULL;
}

/* The innermost fork around a token that has just left `place`, or NULL. */
const osf_activity *osf_fork_after(const osf_place *place);

#endif
