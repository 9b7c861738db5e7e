#include "persistence/memory/memory.h"

#include "persistence/stores.h"

static osf_status open_store(const osf_properties *properties, osf_store **opened, osf_error **err)
{
    memory_store *store = osf_heap_new(sizeof *store);

    if (!store)
        return OSF_ENOMEM;
    store->base.type = &osf_memory_store;
    store->receipts.arena = store->sources.arena = &store->arena;
    memory_index_init(&store->index);
    pthread_mutex_init(&store->lock, NULL);
    pthread_mutex_init(&store->jobs.lock, NULL);
    pthread_mutex_init(&store->feed.lock, NULL);
    pthread_mutex_init(&store->supply.lock, NULL);
    for (size_t i = 0; i < MEMORY_SHARD_COUNT; i++) {
        pthread_mutex_init(&store->shards[i].lock, NULL);
        store->shards[i].pool.supply = &store->supply;
    }
    *opened = &store->base;
    return OSF_OK;
}

static void close_shard(memory_shard *shard)
{
    memory_page *page = shard->pages;

    HASH_CLEAR(hh, shard->pages);
    while (page) {
        memory_page *next = page->hh.next;
        for (size_t i = 0; i < MEMORY_PAGE_SLOTS; i++)
            memory_slot_clear(&page->slots[i], &shard->pool);
        osf_heap_free(page);
        page = next;
    }
    pthread_mutex_destroy(&shard->lock);
}

static void close_store(osf_store *base)
{
    memory_store *store = (memory_store *)base;

    for (size_t i = 0; i < MEMORY_SHARD_COUNT; i++)
        close_shard(&store->shards[i]);
    OSF_EACH (osf_directory_row, row, store->directory)
        osf_heap_free(row);
    osf_arena_release(&store->supply.regions);
    pthread_mutex_destroy(&store->supply.lock);
    memory_index_release(&store->index);
    osf_heap_free(store->feed.places);
    pthread_mutex_destroy(&store->feed.lock);
    pthread_mutex_destroy(&store->lock);
    pthread_mutex_destroy(&store->jobs.lock);
    osf_arena_release(&store->arena);
    osf_heap_free(store);
}

static osf_status reserve_ids(osf_store *base, int64_t count, osf_id *first, osf_error **err)
{
    *first = atomic_fetch_add(&((memory_store *)base)->last_id, count) + 1;
    return OSF_OK;
}

static int64_t page_number(osf_id id)
{
    return (int64_t)((uint64_t)id / MEMORY_PAGE_SLOTS);
}

static size_t shard_index(osf_id id)
{
    return (size_t)page_number(id) % MEMORY_SHARD_COUNT;
}

static memory_slot *find_slot(memory_shard *shard, osf_id id)
{
    int64_t number = page_number(id);
    memory_page *page = shard->last_used;

    if (!page || page->number != number) {
        HASH_FIND(hh, shard->pages, &number, sizeof number, page);
        if (!page)
            return NULL;
        shard->last_used = page;
    }
    return &page->slots[(uint64_t)id % MEMORY_PAGE_SLOTS];
}

static memory_slot *find_or_add_slot(memory_shard *shard, osf_id id)
{
    memory_slot *slot = find_slot(shard, id);
    memory_page *page = slot ? NULL : osf_heap_new(sizeof *page);

    if (!page)
        return slot;
    page->number = page_number(id);
    HASH_ADD(hh, shard->pages, number, sizeof page->number, page);
    if (!page->hh.tbl)
        osf_heap_free(page);
    return find_slot(shard, id);
}

memory_slot *memory_lock_slot(osf_store *base, osf_id id, memory_shard **shard)
{
    *shard = &((memory_store *)base)->shards[shard_index(id)];
    pthread_mutex_lock(&(*shard)->lock);
    return find_slot(*shard, id);
}

/* The same, if the slot holds an instance. */
static const memory_slot *lock_instance(osf_store *base, osf_id id, memory_shard **shard)
{
    const memory_slot *slot = memory_lock_slot(base, id, shard);

    return slot && slot->revision > 0 ? slot : NULL;
}

static osf_status load(osf_store *base, osf_id id, osf_arena *arena, osf_span *image, osf_error **err)
{
    memory_shard *shard;
    const memory_slot *slot = lock_instance(base, id, &shard);

    if (slot)
        *image = (osf_span){osf_arena_copy(arena, slot->image, slot->image_size), slot->image_size};
    pthread_mutex_unlock(&shard->lock);
    return !slot ? OSF_ENOTFOUND : image->data ? OSF_OK : OSF_ENOMEM;
}

static osf_status load_value(osf_store *base, osf_id id, int64_t key, osf_arena *arena, osf_value *value,
                             osf_error **err)
{
    memory_shard *shard;
    const memory_slot *slot = lock_instance(base, id, &shard);
    osf_status status = slot ? memory_slot_value(slot, key, arena, value) : OSF_ENOTFOUND;

    pthread_mutex_unlock(&shard->lock);
    return status;
}

static osf_status load_history(osf_store *base, const osf_history_range *range, osf_arena *arena, osf_array *rows,
                               osf_error **err)
{
    memory_shard *shard;
    const memory_slot *slot = lock_instance(base, range->instance, &shard);
    osf_status status = slot ? memory_slot_history(slot, range, arena, rows) : OSF_OK;

    pthread_mutex_unlock(&shard->lock);
    return status;
}

/* All that can fail comes before the first change. */
static osf_status apply_updates(memory_store *store, const osf_change_set *set, memory_update *updates)
{
    for (size_t i = 0; i < set->count; i++) {
        osf_id id = set->changes[i]->instance->entry.id;
        memory_shard *shard = &store->shards[shard_index(id)];
        if (!(updates[i].slot = find_or_add_slot(shard, id)))
            return OSF_ENOMEM;
        memory_mark_unfed(shard, shard->last_used);
        OSF_TRY(memory_update_reserve(&updates[i], &shard->pool));
    }
    if (set->receipt)
        OSF_TRY(memory_add_receipt(store, set->receipt));
    for (size_t i = 0; i < set->count; i++) {
        memory_update_apply(&updates[i]);
        if (updates[i].jobs || updates[i].slot->jobs)
            memory_jobs_exchange(&store->jobs, &updates[i].slot->jobs, &updates[i].jobs);
    }
    for (size_t i = 0; store->index.fields && i < set->count; i++)
        memory_index_follow(&store->index, set->changes[i], set->scratch);
    return OSF_OK;
}

static osf_status pack_and_apply(memory_store *store, const osf_change_set *set, memory_update *updates)
{
    uint64_t shards = 0;

    for (size_t i = 0; i < set->count; i++) {
        updates[i].change = set->changes[i];
        OSF_TRY(memory_update_pack(&updates[i], set->scratch));
        shards |= UINT64_C(1) << shard_index(set->changes[i]->instance->entry.id);
    }

    if (set->receipt)
        pthread_mutex_lock(&store->lock);
    for (uint64_t rest = shards; rest; rest &= rest - 1)
        pthread_mutex_lock(&store->shards[__builtin_ctzll(rest)].lock);
    osf_status status = apply_updates(store, set, updates);
    for (uint64_t rest = shards; rest; rest &= rest - 1)
        pthread_mutex_unlock(&store->shards[__builtin_ctzll(rest)].lock);
    if (set->receipt)
        pthread_mutex_unlock(&store->lock);
    return status;
}

static osf_status commit(osf_store *base, const osf_change_set *set, osf_error **err)
{
    memory_update *updates = OSF_NEW_ARRAY(set->scratch, memory_update, set->count);

    if (!updates)
        return OSF_ENOMEM;

    osf_status status = pack_and_apply((memory_store *)base, set, updates);
    for (size_t i = 0; i < set->count; i++)
        memory_update_release(&updates[i]);
    return status;
}

const osf_store_class osf_memory_store = {
    .version = OSF_STORE_VERSION,
    .flags = OSF_STORE_VOLATILE,
    .keys = (const char *const[]){NULL},
    .open = open_store,
    .close = close_store,
    .reserve_ids = reserve_ids,
    .load = load,
    .load_value = load_value,
    .load_receipt = memory_load_receipt,
    .load_history = load_history,
    .commit = commit,
    .find_jobs = memory_find_jobs,
    .save_source = memory_save_source,
    .load_source = memory_load_source,
    .search = memory_search,
    .tally = memory_tally,
    .read_feed = memory_read_feed,
    .list_directory = memory_list_directory,
    .change_directory = memory_change_directory,
    .scan = memory_scan,
    .count = memory_count,
    .insert = memory_insert,
    .purge = memory_purge,
};
