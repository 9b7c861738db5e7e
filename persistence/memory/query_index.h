/*
 * For each text of a field that can be a lead, the instances that may have it. A field is indexed from the first
 * search that needs it, so commits share no lock and do no work until then. Searches try each instance themselves, so
 * an id too many does no harm.
 */
#ifndef OSF_MEMORY_QUERY_INDEX_H
#define OSF_MEMORY_QUERY_INDEX_H

#include "lib/basics/value.h"
#include "lib/queries/query_match.h"

#include <pthread.h>
#include <stdatomic.h>

enum { MEMORY_RUN_SIZE = 64 };

/* Some of the ids from number * MEMORY_RUN_SIZE on, a bit for each. */
typedef struct memory_run {
    int64_t number;
    uint64_t bits;
} memory_run;

typedef struct memory_index {
    _Atomic uint32_t fields; /* a bit for each that commits keep up */
    atomic_uint losses;      /* counts the commits that found no memory for that */

    pthread_mutex_t building;        /* comes before all other locks, and guards `whole_at` */
    unsigned whole_at[OSF_BY_COUNT]; /* a field lacks nothing while this is losses + 1 */

    pthread_mutex_t lock; /* comes after all other locks, and guards the rest */
    osf_arena arena;
    osf_map texts[OSF_BY_COUNT];
} memory_index;

void memory_index_init(memory_index *index);
void memory_index_release(memory_index *index);

osf_status memory_index_add(memory_index *index, osf_subject *subject, osf_search_field field);

/* Follow a change that has been applied. The caller still holds the lock of its shard. */
void memory_index_follow(memory_index *index, const osf_change *change, osf_arena *scratch);

/* The first run of `lead` with ids in it, going up or down from run->number; false if there is none. */
bool memory_index_seek(memory_index *index, const osf_test *lead, bool descending, memory_run *run);

#endif
