/* All that the memory store keeps of one instance. Whoever calls these holds the latch of the slot's shard. */
#ifndef OSF_MEMORY_SLOT_H
#define OSF_MEMORY_SLOT_H

#include "persistence/memory/jobs.h"
#include "persistence/memory/pool.h"

typedef struct memory_value memory_value;

typedef struct memory_slot {
    int64_t revision; /* 0 while it is empty */
    char *block;      /* the packed history rows and then the image; from the back, where each row ends */
    uint32_t capacity;
    uint32_t image_size;
    uint32_t history_count;
    uint32_t fed_count; /* how many of the rows are in the feed */
    memory_value *values;
    memory_job *jobs;
} memory_slot;

/* A change with all the memory that it needs, so that applying it cannot fail. */
typedef struct memory_update {
    const osf_change *change;
    memory_slot *slot;
    osf_span *rows;
    size_t rows_size;
    memory_value *values;
    memory_job *jobs;
} memory_update;

/* Pack the rows and values of update->change. This needs no lock. Release the update whatever happens. */
osf_status memory_update_pack(memory_update *update, osf_arena *scratch);

/* Check the revision of update->slot and make room in it. */
osf_status memory_update_reserve(memory_update *update, memory_pool *pool);
void memory_update_apply(memory_update *update);
void memory_update_release(memory_update *update);

/* A copy, whose data is NULL when out of memory. */
osf_span memory_slot_image(const memory_slot *slot, osf_arena *arena);
osf_status memory_slot_value(const memory_slot *slot, int64_t key, osf_arena *arena, osf_value *value);
osf_status memory_slot_history(const memory_slot *slot, const osf_history_range *range, osf_arena *arena,
                               osf_array *rows);
void memory_slot_clear(memory_slot *slot, memory_pool *pool);

/* The smallest key above `after` of a value kept apart, or 0. */
int64_t memory_slot_next_key(const memory_slot *slot, int64_t after);

#endif
