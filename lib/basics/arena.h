/* Arenas, for code that embeds one or allocates on the path of every command. */
#ifndef OSF_BASICS_ARENA_H
#define OSF_BASICS_ARENA_H

#include <osflow/sys/record.h>
#include <osflow/sys/support.h>

struct osf_arena {
    char *next;
    char *end;
    struct osf_arena_chunk *chunks;
    size_t reserved; /* bytes taken from the heap, for budgets */
};

enum { OSF_ARENA_ALIGNMENT = 8 };

/* Start an arena in `first`, which may be NULL. Both it and `size` are multiples of OSF_ARENA_ALIGNMENT. */
static inline void osf_arena_init(osf_arena *arena, void *first, size_t size)
{
    *arena = (osf_arena){.next = first, .end = first ? (char *)first + size : NULL};
}

/* Release what an arena from osf_arena_init() took from the heap. */
void osf_arena_release(osf_arena *arena);

void *osf_arena_grow(osf_arena *arena, size_t size);

/* Memory that is not zeroed. */
static inline void *osf_arena_take(osf_arena *arena, size_t size)
{
    char *block = arena->next;

    if (size >= (uintptr_t)arena->end - (uintptr_t)block)
        return osf_arena_grow(arena, size);
    arena->next += (size + OSF_ARENA_ALIGNMENT - 1) & ~(size_t)(OSF_ARENA_ALIGNMENT - 1);
    return block;
}

/* Copy `text`, which may be NULL. */
osf_status osf_arena_keep(osf_arena *arena, const char *text, const char **copy);

/* Loop over an osf_array, with `item` a pointer to `type`. */
#define OSF_EACH(type, item, array) \
    for (type * item, *const *item##_at = (type *const *)(array).items, \
                             *const *item##_end = item##_at ? item##_at + (array).count : NULL; \
         item##_at != item##_end && (item = *item##_at, true); item##_at++)

osf_status osf_array_insert(osf_array *array, osf_arena *arena, size_t index, const void *item);
void osf_array_remove(osf_array *array, size_t index);

/* Search records that start with an int64_t id and are sorted by it. `index` may be NULL. */
void *osf_array_find_id(const osf_array *array, int64_t id, size_t *index);

/* Search records that are sorted by their text member at `offset`. *index is where `key` is, or would go. */
void *osf_array_search(const osf_array *array, size_t offset, const char *key, size_t *index);

/* A zeroed result of `size` bytes with an arena of its own; osf_free() releases both. */
void *osf_result_new(size_t size);
osf_arena *osf_result_arena(void *result);

/* Have osf_free() call `release(held)`, for a result that points into something counted. */
void osf_result_hold(void *result, void (*release)(const void *held), const void *held);

#endif
