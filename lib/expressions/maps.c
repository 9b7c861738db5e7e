/* Map and Set. Both keep their keys as text, in the order given. */
#include "lib/expressions/library.h"

osf_status osf_map_key(osf_run *run, osf_value key, const char **text)
{
    OSF_TRY(osf_value_to_text(run->arena, key, &key));
    *text = key.as.text.data;
    if (strlen(*text) != key.as.text.size)
        return osf_run_throw(run, "IllegalArgumentException", "a key cannot hold the character U+0000");
    return osf_run_charge(run, osf_text_steps(key.as.text.size));
}

/* A set is a map from the text of each item to the item. */
static osf_map *map_of(const osf_invocation *call)
{
    return call->self.type == OSF_MAP ? call->self.as.map : call->self.as.object.self;
}

static osf_status size(osf_invocation *call)
{
    return osf_return(call, call->variant ? osf_bool(map_of(call)->count == 0) : osf_int(map_of(call)->count));
}

static osf_status get(osf_invocation *call)
{
    const char *key;

    OSF_TRY(osf_map_key(call->run, call->args[0], &key));

    const osf_value *found = osf_map_find(map_of(call), key);
    if (call->variant)
        return osf_return(call, osf_bool(found));
    return osf_return(call, found ? *found : call->count == 2 ? call->args[1] : osf_null());
}

static osf_status store(osf_run *run, osf_map *map, osf_value key, osf_value value)
{
    const char *text;

    OSF_TRY(osf_check_writable(run, map->arena));
    OSF_TRY(osf_map_key(run, key, &text));
    OSF_TRY(osf_map_put(map, text, value));
    return osf_run_charge(run, 1);
}

static osf_status put(osf_invocation *call)
{
    const char *key;

    OSF_TRY(osf_map_key(call->run, call->args[0], &key));
    call->result = osf_map_get(map_of(call), key);
    return store(call->run, map_of(call), osf_text(key), call->args[1]);
}

static osf_status store_all(osf_run *run, osf_map *map, osf_value more)
{
    for (size_t i = 0; more.type == OSF_MAP && i < more.as.map->count; i++)
        OSF_TRY(store(run, map, osf_text(more.as.map->entries[i].key), more.as.map->entries[i].value));
    for (size_t i = 0; more.type == OSF_LIST && i < more.as.list->count; i++)
        OSF_TRY(store(run, map, more.as.list->items[i], more.as.list->items[i]));
    return OSF_OK;
}

static osf_status put_all(osf_invocation *call)
{
    return store_all(call->run, map_of(call), call->args[0]);
}

static osf_status remove_key(osf_invocation *call)
{
    osf_map *map = map_of(call);
    const char *key;

    OSF_TRY(osf_check_writable(call->run, map->arena));
    OSF_TRY(get(call));
    OSF_TRY(osf_map_key(call->run, call->args[0], &key));
    osf_map_remove(map, key);
    /* Removing hashes every key again. */
    for (uint32_t i = 0; i < map->count; i++)
        OSF_TRY(osf_run_charge(call->run, 1 + osf_text_steps(strlen(map->entries[i].key))));
    return OSF_OK;
}

static osf_status clear(osf_invocation *call)
{
    OSF_TRY(osf_check_writable(call->run, map_of(call)->arena));
    *map_of(call) = (osf_map){.arena = call->run->arena};
    return OSF_OK;
}

static osf_status contains_value(osf_invocation *call)
{
    const osf_map *map = map_of(call);
    bool found = false;

    for (uint32_t i = 0; !found && i < map->count; i++)
        found = osf_value_equal(map->entries[i].value, call->args[0], &call->run->steps_left);
    return osf_return(call, osf_bool(found));
}

enum { KEYS, VALUES, ENTRIES };

static osf_status list_parts(osf_arena *arena, const osf_map *map, int part, osf_value *list)
{
    OSF_TRY(osf_list_of(arena, NULL, 0, list));
    for (uint32_t i = 0; i < map->count; i++) {
        osf_value item = part == KEYS ? osf_text(map->entries[i].key) : map->entries[i].value;
        if (part == ENTRIES) {
            item = osf_object_value(&osf_entry_class, osf_arena_copy(arena, &map->entries[i], sizeof *map->entries));
            if (!item.as.object.self)
                return OSF_ENOMEM;
        }
        OSF_TRY(osf_list_push(list->as.list, item));
    }
    return OSF_OK;
}

/* Java's views write through. Ours are copies, so they refuse changes rather than lose them. */
static osf_status view(osf_invocation *call)
{
    OSF_TRY(list_parts(call->run->arena, map_of(call), call->variant, &call->result));
    call->result.as.list->arena = NULL;
    return OSF_OK;
}

static const osf_method map_methods[] = {
    {"get", "o", get, false},
    {"getOrDefault", "oo", get, false},
    {"containsKey", "o", get, true},
    {"put", "oo", put, 0},
    {"putAll", "m", put_all, 0},
    {"remove", "o", remove_key, false},
    {"clear", "", clear, 0},
    {"size", "", size, false},
    {"isEmpty", "", size, true},
    {"keySet", "", view, KEYS},
    {"values", "", view, VALUES},
    {"entrySet", "", view, ENTRIES},
    {"containsValue", "o", contains_value, 0},
};
const osf_object_class osf_map_class = {"java.util.HashMap", OSF_METHODS(map_methods)};

static osf_status get_part(osf_invocation *call)
{
    const osf_map_entry *entry = call->self.as.object.self;

    return osf_return(call, call->variant == KEYS ? osf_text(entry->key) : entry->value);
}

static const osf_method entry_methods[] = {{"getKey", "", get_part, KEYS}, {"getValue", "", get_part, VALUES}};
const osf_object_class osf_entry_class = {"java.util.Map.Entry", OSF_METHODS(entry_methods)};

static osf_status add_item(osf_invocation *call)
{
    uint32_t count = map_of(call)->count;

    OSF_TRY(call->variant ? put_all(call) : store(call->run, map_of(call), call->args[0], call->args[0]));
    return osf_return(call, osf_bool(map_of(call)->count > count));
}

static osf_status list_items(osf_arena *arena, void *self, osf_value *value)
{
    return list_parts(arena, self, VALUES, value);
}

static const osf_method set_methods[] = {
    {"add", "o", add_item, false},     {"addAll", "l", add_item, true}, {"contains", "o", get, true},
    {"remove", "o", remove_key, true}, {"clear", "", clear, 0},         {"size", "", size, false},
    {"isEmpty", "", size, true},
};
const osf_object_class osf_set_class = {"java.util.HashSet", OSF_METHODS(set_methods), .plain = list_items};

/* The variant is the type that it can copy; an integer is a capacity. */
static osf_status construct(osf_invocation *call)
{
    osf_map *map = osf_map_new(call->run->arena);
    osf_value given = call->count > 0 ? call->args[0] : osf_int(0);

    if (!map)
        return OSF_ENOMEM;
    if (given.type != OSF_INT && given.type != (osf_type)call->variant)
        return osf_run_throw(call->run, "IllegalArgumentException", "cannot make a %s of %s",
                             osf_simple_class_name(call->self), osf_simple_class_name(given));
    call->result = call->variant == OSF_MAP ? osf_map_value(map) : osf_object_value(&osf_set_class, map);
    return store_all(call->run, map, given);
}

static const osf_method map_members[] = {{"new", "|v", construct, OSF_MAP}};
const osf_object_class osf_map_statics = {"java.util.HashMap", OSF_METHODS(map_members)};

static const osf_method set_members[] = {{"new", "|v", construct, OSF_LIST}};
const osf_object_class osf_set_statics = {"java.util.HashSet", OSF_METHODS(set_members)};
