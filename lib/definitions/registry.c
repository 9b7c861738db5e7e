#include "lib/definitions/registry.h"

#include "lib/basics/value.h"

#include <pthread.h>

struct osf_registry {
    pthread_mutex_t lock; /* guards the rest */
    osf_arena arena;      /* keeps replaced handlers too, which a command may still be running */
    osf_map slots[OSF_HANDLER_KIND_COUNT];
};

osf_registry *osf_registry_new(void)
{
    osf_registry *registry = osf_heap_new(sizeof *registry);

    if (!registry)
        return NULL;
    pthread_mutex_init(&registry->lock, NULL);
    for (size_t kind = 0; kind < OSF_HANDLER_KIND_COUNT; kind++)
        registry->slots[kind].arena = &registry->arena;
    return registry;
}

void osf_registry_free(osf_registry *registry)
{
    if (!registry)
        return;
    pthread_mutex_destroy(&registry->lock);
    osf_arena_release(&registry->arena);
    osf_heap_free(registry);
}

static osf_handler_slot *find_or_add(osf_registry *registry, osf_handler_kind kind, const char *name)
{
    osf_handler_slot *slot = osf_map_pointer(&registry->slots[kind], name);

    if (slot)
        return slot;
    slot = OSF_NEW(&registry->arena, osf_handler_slot);
    if (!slot || osf_arena_keep(&registry->arena, name, &slot->name) != OSF_OK ||
        osf_map_put_pointer(&registry->slots[kind], slot->name, slot) != OSF_OK)
        return NULL;
    return slot;
}

const osf_handler_slot *osf_registry_slot(osf_registry *registry, osf_handler_kind kind, const char *name)
{
    pthread_mutex_lock(&registry->lock);
    const osf_handler_slot *slot = find_or_add(registry, kind, name);
    pthread_mutex_unlock(&registry->lock);
    return slot;
}

osf_status osf_registry_add(osf_registry *registry, osf_handler_kind kind, const char *name, osf_handler handler)
{
    pthread_mutex_lock(&registry->lock);
    osf_handler_slot *slot = find_or_add(registry, kind, name);
    osf_handler *kept = slot ? OSF_NEW(&registry->arena, osf_handler) : NULL;
    if (kept) {
        *kept = handler;
        atomic_store(&slot->handler, kept);
    }
    pthread_mutex_unlock(&registry->lock);
    return kept ? OSF_OK : OSF_ENOMEM;
}

osf_status osf_registry_names(osf_registry *registry, osf_handler_kind kind, osf_arena *arena, osf_array *names)
{
    osf_status status = OSF_OK;

    pthread_mutex_lock(&registry->lock);
    for (uint32_t i = 0; status == OSF_OK && i < registry->slots[kind].count; i++) {
        const osf_handler_slot *slot = registry->slots[kind].entries[i].value.as.object.self;
        if (atomic_load(&slot->handler))
            status = osf_array_add(names, arena, slot->name);
    }
    pthread_mutex_unlock(&registry->lock);
    return status;
}

const osf_handler *osf_registry_find(osf_registry *registry, osf_handler_kind kind, const char *name)
{
    pthread_mutex_lock(&registry->lock);
    const osf_handler_slot *slot = osf_map_pointer(&registry->slots[kind], name);
    pthread_mutex_unlock(&registry->lock);
    return slot ? atomic_load(&slot->handler) : NULL;
}

void *osf_registry_keep(osf_registry *registry, size_t size)
{
    pthread_mutex_lock(&registry->lock);
    void *memory = osf_arena_array(&registry->arena, 1, size);
    pthread_mutex_unlock(&registry->lock);
    return memory;
}

const char *osf_handler_kind_name(osf_handler_kind kind)
{
    static const char *const names[] = {"condition", "function",    "validator",     "register",
                                        "class",     "config-type", "activity type", "language"};

    return names[kind];
}
