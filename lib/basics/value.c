#include "lib/basics/value.h"

#include "lib/basics/text.h"

enum { FIRST_CAPACITY = 4 };

const char *osf_type_name(osf_type type)
{
    static const char *const names[] = {"null", "boolean", "integer", "double", "text",
                                        "time", "bytes",   "list",    "map",    "object"};

    return (size_t)type < OSF_COUNT(names) ? names[type] : "unknown";
}

osf_list *osf_list_new(osf_arena *arena)
{
    osf_list *list = arena ? OSF_NEW(arena, osf_list) : NULL;

    if (list)
        list->arena = arena;
    return list;
}

osf_status osf_list_push(osf_list *list, osf_value value)
{
    if (list->count == list->capacity) {
        uint32_t capacity = list->capacity ? list->capacity * 2 : FIRST_CAPACITY;
        osf_value *items = capacity > list->count ? osf_arena_take(list->arena, capacity * sizeof *items) : NULL;
        if (!items)
            return OSF_ENOMEM;
        if (list->count > 0)
            memcpy(items, list->items, list->count * sizeof *items);
        list->items = items;
        list->capacity = capacity;
    }
    list->items[list->count++] = value;
    return OSF_OK;
}

osf_status osf_list_add(osf_list *list, osf_value value)
{
    if (!list)
        return OSF_ENOMEM;
    OSF_TRY(osf_value_copy(list->arena, value, &value));
    return osf_list_push(list, value);
}

size_t osf_list_count(const osf_list *list)
{
    return list ? list->count : 0;
}

osf_value osf_list_get(const osf_list *list, size_t index)
{
    return index < osf_list_count(list) ? list->items[index] : osf_null();
}

/* Bounds a walk over a value, whose parts may be shared or even form a cycle. */
typedef struct value_walk {
    osf_arena *arena;
    size_t size;
    int depth;
} value_walk;

static bool within_limits(value_walk *walk, osf_value value)
{
    walk->size += value.type == OSF_TEXT || value.type == OSF_BYTES ? value.as.bytes.size : 0;
    walk->size += walk->depth > 0 ? sizeof(int64_t) : 0;
    return walk->size <= OSF_VALUE_MAX && walk->depth <= OSF_DEPTH_MAX;
}

static osf_status copy_value(value_walk *walk, osf_value *value);

static osf_status copy_list(value_walk *walk, osf_value *value)
{
    const osf_list *list = value->as.list;

    if (!list || !(value->as.list = osf_list_new(walk->arena)))
        return OSF_ENOMEM;
    walk->depth++;
    for (uint32_t i = 0; i < list->count; i++) {
        osf_value item = list->items[i];
        OSF_TRY(copy_value(walk, &item));
        OSF_TRY(osf_list_push(value->as.list, item));
    }
    walk->depth--;
    return OSF_OK;
}

static osf_status copy_map(value_walk *walk, osf_value *value)
{
    const osf_map *map = value->as.map;

    if (!map || !(value->as.map = osf_map_new(walk->arena)))
        return OSF_ENOMEM;
    walk->depth++;
    for (uint32_t i = 0; i < map->count; i++) {
        osf_map_entry entry = map->entries[i];
        walk->size += strlen(entry.key);
        OSF_TRY(copy_value(walk, &entry.value));
        OSF_TRY(osf_arena_keep(walk->arena, entry.key, &entry.key));
        OSF_TRY(osf_map_put(value->as.map, entry.key, entry.value));
    }
    walk->depth--;
    return OSF_OK;
}

static osf_status copy_value(value_walk *walk, osf_value *value)
{
    if (!within_limits(walk, *value))
        return OSF_ELIMIT;
    switch (value->type) {
    case OSF_TEXT:
    case OSF_BYTES:
        value->as.bytes.data = osf_arena_copy(walk->arena, value->as.bytes.data, value->as.bytes.size);
        return value->as.bytes.data ? OSF_OK : OSF_ENOMEM;
    case OSF_LIST:
        return copy_list(walk, value);
    case OSF_MAP:
        return copy_map(walk, value);
    default:
        return OSF_OK;
    }
}

osf_status osf_value_copy(osf_arena *arena, osf_value value, osf_value *copy)
{
    value_walk walk = {.arena = arena};

    OSF_TRY(copy_value(&walk, &value));
    *copy = value;
    return OSF_OK;
}

static const char too_large[] = "is larger than 16 MiB or nested more than 64 deep";
static const char not_utf8[] = "holds text that is not UTF-8";

static const char *find_flaw(value_walk *walk, osf_value value)
{
    const char *flaw = NULL;

    if (!within_limits(walk, value))
        return too_large;
    if (value.type == OSF_TEXT)
        return osf_text_is_utf8(value.as.text.data, value.as.text.size) ? NULL : not_utf8;
    if (value.type == OSF_OBJECT)
        return "holds an object, which cannot be stored";
    walk->depth++;
    for (size_t i = 0; !flaw && value.type == OSF_LIST && i < osf_list_count(value.as.list); i++)
        flaw = find_flaw(walk, value.as.list->items[i]);
    for (size_t i = 0; !flaw && value.type == OSF_MAP && i < osf_map_count(value.as.map); i++) {
        const osf_map_entry *entry = &value.as.map->entries[i];
        size_t size = strlen(entry->key);
        walk->size += size;
        flaw = osf_text_is_utf8(entry->key, size) ? find_flaw(walk, entry->value) : not_utf8;
    }
    walk->depth--;
    return flaw;
}

const char *osf_value_flaw(osf_value value, osf_status *status)
{
    value_walk walk = {0};
    const char *flaw = find_flaw(&walk, value);

    *status = !flaw ? OSF_OK : flaw == too_large ? OSF_ELIMIT : OSF_EARGUMENT;
    return flaw;
}
