/*
 * The trail of an instance whose definition allows return or withdraw: its moves, each with what is needed to take it
 * back. A move is what one command did, or a part of that up to or from a join. Each is kept apart and read only to
 * take something back, so other commands pay for their own move alone.
 *
 * A unit is a token with its tasks and jobs. A fact is a variable of the instance, or under OSF_LANES its swimlanes;
 * it is held as the bytes of its image, or as null if it is absent. Sets of ids are maps whose keys are the digits.
 */
#ifndef OSF_RETURNING_TRAIL_H
#define OSF_RETURNING_TRAIL_H

#include "lib/kernel/context.h"

enum { OSF_TRAIL_MAX = 500 };

#define OSF_LANES ""

enum {
    OSF_MOVE_STARTS = 1,      /* the request was made or resubmitted */
    OSF_MOVE_ACTS = 2,        /* an action, a signal or the completion of a task */
    OSF_MOVE_HAS_EFFECTS = 4, /* outside the store */
    OSF_MOVE_RETURNS = 8,     /* nothing before it can be withdrawn */
    OSF_MOVE_IS_GAP = 16,     /* it stands for moves that are forgotten */
    OSF_MOVE_IS_TIMED = 32    /* a timer or another job of the instance's own made it */
};

typedef struct osf_move {
    int64_t number; /* its first key */
    int64_t flags;
    int64_t after;   /* the number of the move of the same command that reached a join, or 0 */
    int64_t subject; /* the token that was acted on, or 0 */
    const char *step;
    const char *caller;
    const char *join;  /* that it began by passing, or NULL */
    osf_map *touched;  /* the units that it made, changed or ended: true if a stay of theirs began or ended */
    osf_map *above;    /* the ancestors of those; for one that runs copies, the copy that has the subject */
    osf_map *arrivals; /* the joins that it reached */
    osf_map *awaited;  /* the activities whose stays or arrivals let a join pass in it */
    osf_map *stays;    /* by activity: the sequence of the newest history row of a stay that it ended */
    osf_map *doers;    /* who did each task or step of the subject that it completed */
    osf_map *written;  /* the facts that it changed, as they were before */
    osf_map *read;     /* likewise those that it looked at */
    osf_map *jobs;     /* the origins of the jobs that it left to no unit, or the kinds of those without one */
    osf_map *inputs;   /* the applicant's, like facts: null for one that became the variable of that name */
    osf_map *signals;  /* what a start was asked with */
    osf_map *parked;   /* of a return that is to come straight back: the osf_move_role of each move that it took back */
    osf_span units;    /* the image of an instance with the touched units as they were before */
    osf_span outcome;  /* equal for two moves that went the same way and left the same work */

    /* Not stored. */
    int64_t key;
    bool is_parked; /* also the return that parked the others */
} osf_move;

typedef enum osf_move_role { OSF_UNINVOLVED, OSF_SKIPPED, OSF_REDONE, OSF_REDONE_LAST } osf_move_role;

typedef struct osf_trail {
    uint32_t count;
    osf_move **moves; /* oldest first */
    osf_move *detour; /* the return that is to come straight back, or NULL */
} osf_trail;

/* Digits that last for the command; NULL when out of memory. */
const char *osf_id_key(osf_context *context, int64_t id);

/* Put `value` into such a set, or get it. */
osf_status osf_id_put(osf_context *context, osf_map *set, int64_t id, osf_value value);
osf_value *osf_id_find(const osf_map *set, int64_t id);

bool osf_sets_meet(const osf_map *one, const osf_map *other);
osf_status osf_sets_merge(osf_map *set, const osf_map *more);

bool osf_facts_equal(osf_value one, osf_value other);

/* A move that has done nothing. */
osf_status osf_move_new(osf_context *context, int64_t flags, osf_move **move);

/* Whether `later` took up where `earlier` left off, so that it cannot stand without that. */
bool osf_move_follows(const osf_move *later, const osf_move *earlier);

/* Whether it did more than write facts. It may have passed steps without leaving a token at any. */
bool osf_move_goes_anywhere(const osf_move *move);

/* Whether a stay of `token` began or ended with it. */
bool osf_move_shifts(const osf_move *move, int64_t token);

osf_status osf_move_units(osf_context *context, const osf_move *move, osf_instance *units);

osf_status osf_move_load(osf_context *context, int64_t key, osf_move **move);
osf_status osf_trail_load(osf_context *context, osf_trail *trail);

/* These change the stored trail, and leave a loaded one as it is. */
osf_status osf_trail_append(osf_context *context, osf_move *move);
osf_status osf_trail_rewrite(osf_context *context, osf_move *move);
osf_status osf_trail_drop(osf_context *context, int64_t key);

/* Append a return, or with NULL a bare mark of one. Earlier marks go, since no withdrawal gets past the newest. */
osf_status osf_trail_append_return(osf_context *context, const osf_trail *trail, osf_move *move);

/* Drop them all, or all but the oldest `kept`. */
osf_status osf_trail_clear(osf_context *context, size_t kept);

/* Give up coming straight back. */
osf_status osf_trail_drop_detour(osf_context *context, osf_trail *trail);

/* Keep only the start and the newest `kept` moves. */
osf_status osf_trail_trim(osf_context *context, uint32_t kept);

/* The place of the newest start, or the count if there is none. */
uint32_t osf_trail_start(const osf_trail *trail);

#endif
