#include "lib/basics/text.h"
#include "lib/basics/value.h"

enum { FIRST_CAPACITY = 4, LARGEST_UNINDEXED = 8 };

osf_map *osf_map_new(osf_arena *arena)
{
    osf_map *map = arena ? osf_arena_take(arena, sizeof *map) : NULL;

    if (map)
        *map = (osf_map){.arena = arena};
    return map;
}

static uint32_t slot_mask(const osf_map *map)
{
    return map->capacity * 2 - 1;
}

static uint32_t hash_of(const char *key)
{
    return (uint32_t)osf_text_hash(key, strlen(key));
}

/* A slot keeps the rest of the hash above the index, so a search reads no entry but the one that it is after. */
static OSF_OUT_OF_LINE osf_map_entry *find_indexed(const osf_map *map, const char *key)
{
    uint32_t mask = slot_mask(map);
    uint32_t hash = hash_of(key);

    for (uint32_t at = hash & mask; map->slots[at]; at = (at + 1) & mask) {
        osf_map_entry *entry = &map->entries[(map->slots[at] & mask) - 1];
        if (((map->slots[at] ^ hash) & ~mask) == 0 && strcmp(entry->key, key) == 0)
            return entry;
    }
    return NULL;
}

static OSF_OUT_OF_LINE void index_entry(osf_map *map, uint32_t index)
{
    uint32_t mask = slot_mask(map);
    uint32_t hash = hash_of(map->entries[index].key);
    uint32_t at = hash & mask;

    while (map->slots[at])
        at = (at + 1) & mask;
    map->slots[at] = (hash & ~mask) | (index + 1);
}

static void index_entries(osf_map *map)
{
    memset(map->slots, 0, (size_t)map->capacity * 2 * sizeof *map->slots);
    for (uint32_t i = 0; i < map->count; i++)
        index_entry(map, i);
}

static inline osf_map_entry *find_entry(const osf_map *map, const char *key)
{
    if (!map || !key)
        return NULL;
    if (OSF_RARELY(map->slots))
        return find_indexed(map, key);
    for (uint32_t i = 0; i < map->count; i++)
        if (osf_text_equal(map->entries[i].key, key))
            return &map->entries[i];
    return NULL;
}

osf_value *osf_map_find(const osf_map *map, const char *key)
{
    osf_map_entry *entry = find_entry(map, key);

    return entry ? &entry->value : NULL;
}

static OSF_OUT_OF_LINE osf_status grow(osf_map *map)
{
    if (map->capacity > UINT32_MAX / 8)
        return OSF_ENOMEM;

    uint32_t capacity = map->capacity ? map->capacity * 2 : FIRST_CAPACITY;
    bool indexed = capacity > LARGEST_UNINDEXED;
    osf_map_entry *entries = osf_arena_take(map->arena, capacity * sizeof *entries);
    uint32_t *slots = indexed ? osf_arena_take(map->arena, (size_t)capacity * 2 * sizeof *slots) : NULL;
    if (!entries || (indexed && !slots))
        return OSF_ENOMEM;
    if (map->count > 0)
        memcpy(entries, map->entries, map->count * sizeof *entries);
    map->entries = entries;
    map->capacity = capacity;
    map->slots = slots;
    if (indexed)
        index_entries(map);
    return OSF_OK;
}

osf_value *osf_map_place(osf_map *map, const char *key)
{
    osf_map_entry *entry = find_entry(map, key);

    if (entry)
        return &entry->value;
    if (map->count == map->capacity && grow(map) != OSF_OK)
        return NULL;
    entry = &map->entries[map->count++];
    entry->key = key;
    if (OSF_RARELY(map->slots))
        index_entry(map, map->count - 1);
    return &entry->value;
}

osf_status osf_map_set(osf_map *map, const char *key, osf_value value)
{
    if (!map)
        return OSF_ENOMEM;
    if (!key)
        return OSF_EARGUMENT;
    OSF_TRY(osf_arena_keep(map->arena, key, &key));
    OSF_TRY(osf_value_copy(map->arena, value, &value));
    return osf_map_put(map, key, value);
}

void osf_map_remove(osf_map *map, const char *key)
{
    osf_map_entry *entry = find_entry(map, key);

    if (!entry)
        return;
    map->count--;
    memmove(entry, entry + 1, (size_t)(map->entries + map->count - entry) * sizeof *entry);
    if (map->slots)
        index_entries(map);
}

osf_map *osf_map_clone(osf_arena *arena, const osf_map *map)
{
    osf_map *clone = osf_map_new(arena);

    for (size_t i = 0; clone && i < osf_map_count(map); i++)
        if (osf_map_put(clone, map->entries[i].key, map->entries[i].value) != OSF_OK)
            return NULL;
    return clone;
}

osf_value osf_map_get(const osf_map *map, const char *key)
{
    const osf_map_entry *entry = find_entry(map, key);

    return entry ? entry->value : osf_null();
}

bool osf_map_has(const osf_map *map, const char *key)
{
    return find_entry(map, key) != NULL;
}

size_t osf_map_count(const osf_map *map)
{
    return map ? map->count : 0;
}

const char *osf_map_key_at(const osf_map *map, size_t index)
{
    return index < osf_map_count(map) ? map->entries[index].key : NULL;
}

osf_value osf_map_value_at(const osf_map *map, size_t index)
{
    return index < osf_map_count(map) ? map->entries[index].value : osf_null();
}
