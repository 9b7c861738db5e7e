/* Arenas, for code that embeds one or allocates on the path of every command. */
#ifndef OSF_BASICS_ARENA_H
#define OSF_BASICS_ARENA_H

#include "lib/basics/hints.h"

#include <osflow/sys/record.h>
#include <osflow/sys/support.h>

struct osf_arena {
    char *next;
    char *end;
    struct osf_arena_chunk *chunks;
    size_t reserved; /* bytes taken from the heap, for budgets */
    size_t budget;   /* the most that it may take, or 0 for no limit */
    bool is_spent;   /* an allocation has failed for that reason */
};

/* For tests: give each block a chunk of its own, so that it can fail, and so that a sanitizer sees its bounds. */
extern bool osf_arenas_are_exact;

enum { OSF_ARENA_ALIGNMENT = 8 };

/* Start an arena in `first`, which may be NULL. Both it and `size` are multiples of OSF_ARENA_ALIGNMENT. */
static inline void osf_arena_init(osf_arena *arena, void *first, size_t size)
{
    if (OSF_RARELY(osf_arenas_are_exact))
        first = NULL;
    *arena = (osf_arena){.next = first, .end = first ? (char *)first + size : NULL};
}

/* Release what an arena from osf_arena_init() took from the heap. */
void osf_arena_release(osf_arena *arena);

/* Give up the free space between `next` and `end` for a new chunk. False when out of memory. */
OSF_COLD bool osf_arena_renew(osf_arena *arena);

/* Memory from a new chunk. */
OSF_COLD void *osf_arena_grow(osf_arena *arena, size_t size);

/* Memory that is not zeroed. */
static inline void *osf_arena_take(osf_arena *arena, size_t size)
{
    char *block = arena->next;

    if (size >= (uintptr_t)arena->end - (uintptr_t)block)
        return osf_arena_grow(arena, size);
    if (!block)
        __builtin_unreachable(); /* so that callers test only what osf_arena_grow() returns */
    arena->next += (size + OSF_ARENA_ALIGNMENT - 1) & ~(size_t)(OSF_ARENA_ALIGNMENT - 1);
    return block;
}

/* memcpy() without the call, for the few bytes that most names have. */
static inline void osf_copy_bytes(char *to, const char *from, size_t size)
{
    if (OSF_RARELY(size > 16)) {
        memcpy(to, from, size);
    } else if (size >= 8) {
        memcpy(to, from, 8);
        memcpy(to + size - 8, from + size - 8, 8);
    } else if (size >= 4) {
        memcpy(to, from, 4);
        memcpy(to + size - 4, from + size - 4, 4);
    } else if (size > 0) {
        to[0] = from[0];
        to[size / 2] = from[size / 2];
        to[size - 1] = from[size - 1];
    }
}

/* osf_arena_copy() without the call, for a `size` that is known to be that of `data`. */
static inline char *osf_arena_text(osf_arena *arena, const char *data, size_t size)
{
    char *copy = osf_arena_take(arena, size + 1);

    if (OSF_USUALLY(copy)) {
        osf_copy_bytes(copy, data, size);
        copy[size] = '\0';
    }
    return copy;
}

/* Copy `text`, which may be NULL. */
osf_status osf_arena_keep(osf_arena *arena, const char *text, const char **copy);

/* Loop over an osf_array, with `item` a pointer to `type`. */
#define OSF_EACH(type, item, array) \
    for (type * item, *const *item##_at = (type *const *)(array).items, \
                             *const *item##_end = (array).count ? item##_at + (array).count : item##_at; \
         item##_at != item##_end && (item = *item##_at, true); item##_at++)

osf_status osf_array_insert(osf_array *array, osf_arena *arena, size_t index, const void *item);
void osf_array_remove(osf_array *array, size_t index);

/* Sort an array of text by its bytes. */
void osf_array_sort_text(osf_array *array);

/* Search records that start with an int64_t id and are sorted by it. `index` may be NULL. */
void *osf_array_find_id(const osf_array *array, int64_t id, size_t *index);

/* Search records that are sorted by their text member at `offset`. *index is where `key` is, or would go. */
void *osf_array_search(const osf_array *array, size_t offset, const char *key, size_t *index);

/* A zeroed result of `size` bytes with an arena of its own; osf_free() releases both. */
void *osf_result_new(size_t size);
osf_arena *osf_result_arena(void *result);

/* Have osf_free() call `release` on each item of `held`, for a result that points into what is counted. */
void osf_result_hold(void *result, void (*release)(const void *item), osf_array held);

#endif
