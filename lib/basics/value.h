/* The insides of lists and maps, and ways to fill them without copying. */
#ifndef OSF_BASICS_VALUE_H
#define OSF_BASICS_VALUE_H

#include "lib/basics/arena.h"
#include "lib/basics/text.h"

struct osf_list {
    osf_arena *arena;
    osf_value *items;
    uint32_t count;
    uint32_t capacity;
};

typedef struct osf_map_entry {
    const char *key;
    osf_value value;
} osf_map_entry;

struct osf_map {
    osf_arena *arena;
    osf_map_entry *entries;
    uint32_t count;
    uint32_t capacity;
    uint32_t *slots; /* once the map is large: 2 * capacity of them, each 0 or with an entry's index + 1 */
};

/*
 * Assign a value that has just been written. Compilers would read it in wider pieces than it was written in, for which
 * the processor has to wait.
 */
static inline void osf_value_assign(osf_value *to, const osf_value *from)
{
    to->type = from->type;
    to->as.text.data = from->as.text.data;
    to->as.text.size = from->as.text.size;
}

/* These keep the key and the value as they are, so both must last as long as the container. */
osf_status osf_list_push(osf_list *list, osf_value value);

/* Where the value of `key` is, or is to be written if the key is new; NULL when out of memory. */
osf_value *osf_map_place(osf_map *map, const char *key);

static inline osf_status osf_map_put(osf_map *map, const char *key, osf_value value)
{
    osf_value *place = osf_map_place(map, key);

    if (!place)
        return OSF_ENOMEM;
    osf_value_assign(place, &value);
    return OSF_OK;
}

/* NULL if `key` is absent or `map` is NULL. */
osf_value *osf_map_find(const osf_map *map, const char *key);

void osf_map_remove(osf_map *map, const char *key);

/* A new map that shares the keys and values of `map`, which may be NULL. */
osf_map *osf_map_clone(osf_arena *arena, const osf_map *map);

/* A map also serves as an index of things by name. */
static inline osf_status osf_map_put_pointer(osf_map *map, const char *key, const void *pointer)
{
    return osf_map_put(map, key, (osf_value){OSF_OBJECT, {.object = {NULL, (void *)pointer}}});
}

static inline void *osf_map_pointer(const osf_map *map, const char *key)
{
    const osf_value *value = osf_map_find(map, key);

    return value ? value->as.object.self : NULL;
}

/* Whether `value` is a scalar, or ASCII text of up to `size` bytes: most are, and need no closer look. */
static inline bool osf_value_is_plain(const osf_value *value, size_t size)
{
    if (value->type != OSF_TEXT)
        return value->type < OSF_BYTES;
    return value->as.text.size <= size && osf_text_is_ascii(value->as.text.data, value->as.text.size);
}

/* Copy a plain value. */
static inline osf_status osf_value_keep_plain(osf_arena *arena, const osf_value *value, osf_value *copy)
{
    osf_value_assign(copy, value);
    if (value->type == OSF_TEXT &&
        !(copy->as.text.data = osf_arena_text(arena, value->as.text.data, value->as.text.size)))
        return OSF_ENOMEM;
    return OSF_OK;
}

/* Replace a list or map by a copy, for somebody who may change it. */
static inline osf_status osf_value_make_own(osf_arena *arena, osf_value *value)
{
    return value->type == OSF_LIST || value->type == OSF_MAP ? osf_value_copy(arena, *value, value) : OSF_OK;
}

/* Why a store could not keep `value`, to follow its name in a sentence; NULL if it could. */
const char *osf_value_flaw(osf_value value, osf_status *status);

/* Whether it is text with no NUL in it. */
static inline bool osf_value_is_string(osf_value value)
{
    return value.type == OSF_TEXT && strlen(value.as.text.data) == value.as.text.size;
}

#endif
