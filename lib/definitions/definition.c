#include "lib/definitions/definition.h"

#include <inttypes.h>

osf_definition *osf_definition_new(const char *name, const char *file)
{
    osf_definition *definition = osf_heap_new(sizeof *definition);

    if (!definition)
        return NULL;
    definition->by_key = osf_map_new(&definition->arena);
    definition->parts = osf_map_new(&definition->arena);
    if (definition->by_key && definition->parts &&
        osf_arena_keep(&definition->arena, name, &definition->descriptor.name) == OSF_OK &&
        osf_arena_keep(&definition->arena, file, &definition->descriptor.file) == OSF_OK)
        return definition;
    osf_definition_free(definition);
    return NULL;
}

typedef struct adoption {
    void (*release)(const void *held);
    const void *held;
} adoption;

osf_status osf_definition_adopt(osf_definition *definition, void (*release)(const void *held), const void *held)
{
    adoption *added = OSF_NEW(&definition->arena, adoption);

    if (!added || osf_array_add(&definition->adopted, &definition->arena, added) != OSF_OK) {
        release(held);
        return OSF_ENOMEM;
    }
    *added = (adoption){release, held};
    return OSF_OK;
}

void osf_definition_free(osf_definition *definition)
{
    if (!definition)
        return;
    OSF_EACH (const adoption, adopted, definition->adopted)
        adopted->release(adopted->held);
    osf_arena_release(&definition->arena);
    osf_heap_free(definition);
}

osf_status osf_definition_add(osf_definition *definition, osf_activity *activity)
{
    OSF_TRY(osf_array_add(&definition->activities, &definition->arena, activity));
    return osf_map_put_pointer(definition->by_key, activity->key, activity);
}

const osf_activity *osf_definition_activity(const osf_definition *definition, const char *key)
{
    return osf_map_pointer(definition->by_key, key);
}

static const char *part_key(osf_arena *arena, const osf_activity *owner, const char *kind, int64_t number)
{
    return osf_arena_format(arena, "%s %" PRId64 " of %s", kind, number, owner ? owner->key : "");
}

/* Counted within the owner, so that keys stay the same in a later version that changes other activities. */
osf_status osf_definition_add_part(osf_definition *definition, const osf_activity *owner, const char *kind,
                                   const void *part, const char **key)
{
    const char *counter = osf_arena_format(&definition->arena, "#%s of %s", kind, owner ? owner->key : "");
    int64_t number = osf_value_int(osf_map_get(definition->parts, counter), 0) + 1;

    *key = part_key(&definition->arena, owner, kind, number);
    if (!counter || !*key)
        return OSF_ENOMEM;
    OSF_TRY(osf_map_put(definition->parts, counter, osf_int(number)));
    return osf_map_put_pointer(definition->parts, *key, part);
}

const void *osf_definition_part(const osf_definition *definition, const char *kind, const char *key)
{
    size_t size = strlen(kind);

    return key && strncmp(key, kind, size) == 0 && key[size] == ' ' ? osf_map_pointer(definition->parts, key) : NULL;
}

osf_status osf_definition_parts(const osf_definition *definition, const osf_activity *owner, const char *kind,
                                osf_arena *arena, osf_array *parts)
{
    for (int64_t number = 1;; number++) {
        const char *key = part_key(arena, owner, kind, number);
        const void *part = osf_definition_part(definition, kind, key);
        if (!part)
            return key ? OSF_OK : OSF_ENOMEM;
        OSF_TRY(osf_array_add(parts, arena, part));
    }
}

const osf_activity *osf_definition_part_owner(const osf_definition *definition, const char *key)
{
    return osf_definition_activity(definition, strstr(key, " of ") + strlen(" of "));
}

void osf_definition_retain(const osf_definition *definition)
{
    atomic_fetch_add_explicit(&((osf_definition *)definition)->uses[osf_thread_lane()].taken, 1, memory_order_relaxed);
}

void osf_definition_release(const osf_definition *definition)
{
    if (definition)
        atomic_fetch_add_explicit(&((osf_definition *)definition)->uses[osf_thread_lane()].given, 1,
                                  memory_order_release);
}

/* References move between lanes meanwhile. Counting those given back first can only err towards "in use". */
bool osf_definition_in_use(const osf_definition *definition)
{
    unsigned long held = 0;

    for (size_t lane = 0; lane < OSF_LANE_COUNT; lane++)
        held -= definition->uses[lane].given;
    for (size_t lane = 0; lane < OSF_LANE_COUNT; lane++)
        held += definition->uses[lane].taken;
    return held != 0;
}
