#include "persistence/memory/memory.h"

static osf_status copy_source(osf_arena *arena, const osf_source *source, osf_source *copy)
{
    copy->version = source->version;
    copy->bytes = (osf_span){osf_arena_copy(arena, source->bytes.data, source->bytes.size), source->bytes.size};
    return copy->bytes.data ? osf_arena_keep(arena, source->file, &copy->file) : OSF_ENOMEM;
}

static const osf_source *find_source(const memory_store *store, const char *name, int64_t version)
{
    const osf_array *versions = osf_map_pointer(&store->sources, name);
    int64_t count = versions ? versions->count : 0;

    if (version == 0)
        version = count;
    return version > 0 && version <= count ? versions->items[version - 1] : NULL;
}

osf_status memory_insert_source(memory_store *store, const osf_source *source)
{
    if (find_source(store, source->name, source->version))
        return OSF_ECONFLICT;

    osf_array *versions = osf_map_pointer(&store->sources, source->name);
    osf_source *kept = OSF_NEW(&store->arena, osf_source);
    if (!kept || (!versions && !(versions = OSF_NEW(&store->arena, osf_array))))
        return OSF_ENOMEM;
    OSF_TRY(copy_source(&store->arena, source, kept));
    OSF_TRY(osf_arena_keep(&store->arena, source->name, &kept->name));
    OSF_TRY(osf_map_put_pointer(&store->sources, kept->name, versions));
    while (versions->count < source->version)
        OSF_TRY(osf_array_add(versions, &store->arena, NULL));
    versions->items[source->version - 1] = kept;
    return OSF_OK;
}

static osf_status add_source(memory_store *store, osf_source *source)
{
    const osf_source *newest = find_source(store, source->name, 0);

    if (newest && newest->bytes.size == source->bytes.size &&
        memcmp(newest->bytes.data, source->bytes.data, source->bytes.size) == 0) {
        source->version = newest->version;
        return OSF_OK;
    }
    source->version = newest ? newest->version + 1 : 1;
    return memory_insert_source(store, source);
}

osf_status memory_save_source(osf_store *base, osf_source *source, osf_error **err)
{
    memory_store *store = (memory_store *)base;

    pthread_mutex_lock(&store->lock);
    osf_status status = add_source(store, source);
    pthread_mutex_unlock(&store->lock);
    return status;
}

osf_status memory_load_source(osf_store *base, osf_arena *arena, osf_source *source, osf_error **err)
{
    memory_store *store = (memory_store *)base;

    pthread_mutex_lock(&store->lock);
    const osf_source *kept = find_source(store, source->name, source->version);
    osf_status status = kept ? copy_source(arena, kept, source) : OSF_ENOTFOUND;
    pthread_mutex_unlock(&store->lock);
    return status;
}
