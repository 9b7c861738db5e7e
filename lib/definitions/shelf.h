/*
 * The parsed versions of each workflow, and the locking that lets every command reach them. A reader locks its own
 * lane and a writer locks all, for a few instructions: no parsing, file or store is ever behind these locks.
 */
#ifndef OSF_DEFINITIONS_SHELF_H
#define OSF_DEFINITIONS_SHELF_H

#include "lib/basics/hash.h"
#include "lib/basics/latch.h"
#include "lib/definitions/catalog.h"

#include <osflow/sys/factory.h>
#include <pthread.h>

#define OSF_NEVER INT64_MAX

typedef struct osf_edition {
    struct osf_edition *older;
    osf_definition *definition; /* its version is 0 until a store has given it one */
    osf_span bytes;
    int64_t version; /* in a copy only: the definition's, which another thread may be about to set */
    bool settled; /* its version is committed; one from the application's transaction may be rolled back and reused */
} osf_edition;

/* One workflow. */
typedef struct osf_slot {
    /* Guarded by the lanes. */
    UT_hash_handle hh;
    osf_edition *editions;
    osf_edition *latest; /* the last good source, or NULL */
    osf_error *error;    /* what is wrong with the present source, or NULL */

    _Atomic int64_t next_look; /* in osf_ticks() */
    atomic_bool slow;          /* look on a thread of our own */
    atomic_bool defined;       /* its source came from code, not from a factory */
    atomic_int visitors;

    pthread_mutex_t looking; /* lets one thread at a time fetch and parse, and guards the next two */
    const osf_factory *factory;
    char *stamp;

    struct osf_catalog *catalog;
    char name[];
} osf_slot;

typedef struct osf_shelf {
    struct {
        char padding[OSF_CACHE_LINE - 2 * sizeof(void *)];
        const osf_slot *recent; /* found last; a writer forgets it */
        osf_latch latch;
    } lanes[OSF_LANE_COUNT + 1]; /* the last only keeps the rest apart */
    osf_slot *slots;
    osf_registry *registry;
    osf_parse_fn parse;
    struct osf_catalog *catalog;
} osf_shelf;

void osf_shelf_release(osf_shelf *shelf);

/*
 * A reference to that settled version, 0 being the latest unless it is time to look for a newer; otherwise NULL.
 * This is all that most commands need.
 */
const osf_definition *osf_shelf_find(osf_shelf *shelf, const char *name, int64_t version);

/* The slot of `name`, made if need be; NULL when out of memory. One with nothing to remember goes with its visitors. */
osf_slot *osf_shelf_visit(osf_shelf *shelf, const char *name);
void osf_shelf_leave(osf_shelf *shelf, osf_slot *slot);

/* Append the names of all slots, or only of those defined in code. */
osf_status osf_shelf_names(osf_shelf *shelf, bool only_defined, osf_arena *arena, osf_array *names);

/* A copy of the latest edition, with a reference to its definition; or the slot's error. */
osf_status osf_shelf_latest(osf_shelf *shelf, osf_slot *slot, osf_edition *latest, osf_error **err);

/* What osf_shelf_place() does besides. */
enum {
    OSF_PLACE_SETTLED = 1, /* the source's version is committed */
    OSF_PLACE_LATEST = 2   /* it becomes the latest */
};

/* A reference to the definition of `source`, parsed unless the slot has it. */
osf_status osf_shelf_place(osf_shelf *shelf, osf_slot *slot, const osf_source *source, unsigned how,
                           const osf_definition **definition, osf_error **err);

/* Take over `error`, or NULL. After OSF_ENOTFOUND there is no latest. Returns whether the message is a new one. */
bool osf_shelf_set_error(osf_shelf *shelf, osf_slot *slot, osf_error *error);

/* OSF_OK, or a copy of the slot's error. */
osf_status osf_shelf_error(osf_shelf *shelf, const osf_slot *slot, osf_error **err);

/* The store is another now, so no version holds. */
void osf_shelf_unsettle(osf_shelf *shelf);

#endif
