#include "persistence/memory/memory.h"

static const osf_receipt *find_receipt(const memory_store *store, const osf_receipt *receipt)
{
    const osf_receipt *kept = osf_map_pointer(osf_map_pointer(&store->receipts, receipt->caller), receipt->key);

    return kept && kept->instance ? kept : NULL; /* a purged one is of no instance */
}

osf_status memory_load_receipt(osf_store *base, osf_arena *arena, osf_receipt *receipt, osf_error **err)
{
    memory_store *store = (memory_store *)base;

    pthread_mutex_lock(&store->lock);
    const osf_receipt *kept = find_receipt(store, receipt);
    osf_status status = kept ? osf_arena_keep(arena, kept->request, &receipt->request) : OSF_ENOTFOUND;
    if (kept)
        receipt->instance = kept->instance;
    pthread_mutex_unlock(&store->lock);
    return status;
}

osf_status memory_add_receipt(memory_store *store, const osf_receipt *receipt)
{
    if (find_receipt(store, receipt))
        return OSF_ECONFLICT;

    osf_map *by_key = osf_map_pointer(&store->receipts, receipt->caller);
    osf_receipt *kept = OSF_NEW(&store->arena, osf_receipt);
    if (!kept || (!by_key && !(by_key = osf_map_new(&store->arena))))
        return OSF_ENOMEM;
    kept->instance = receipt->instance;
    OSF_TRY(osf_arena_keep(&store->arena, receipt->caller, &kept->caller));
    OSF_TRY(osf_arena_keep(&store->arena, receipt->key, &kept->key));
    OSF_TRY(osf_arena_keep(&store->arena, receipt->request, &kept->request));
    OSF_TRY(osf_map_put_pointer(&store->receipts, kept->caller, by_key));
    return osf_map_put_pointer(by_key, kept->key, kept);
}
