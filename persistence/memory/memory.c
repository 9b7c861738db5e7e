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
    for (size_t i = 0; i < MEMORY_SHARD_COUNT; i++)
        store->shards[i].pool.supply = &store->supply;
    *opened = &store->base;
    return OSF_OK;
}

static void close_shard(memory_shard *shard)
{
    for (memory_page *page = shard->pages; page; page = page->hh.next)
        for (size_t i = 0; i < MEMORY_PAGE_SLOTS; i++)
            memory_slot_clear(&page->slots[i], &shard->pool);
    HASH_CLEAR(hh, shard->pages);
}

static void close_store(osf_store *base)
{
    memory_store *store = (memory_store *)base;

    for (size_t i = 0; i < MEMORY_SHARD_COUNT; i++)
        close_shard(&store->shards[i]);
    OSF_EACH (osf_directory_row, row, store->directory)
        osf_heap_free(row);
    memory_supply_release(&store->supply);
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

static OSF_OUT_OF_LINE memory_page *search_pages(const memory_shard *shard, int64_t number)
{
    memory_page *page;

    HASH_FIND(hh, shard->pages, &number, sizeof number, page);
    return page;
}

static memory_page *find_page(memory_shard *shard, osf_id id)
{
    memory_page **recent = &shard->recent[(uint64_t)page_number(id) / MEMORY_SHARD_COUNT % MEMORY_RECENT_PAGES];

    if (OSF_RARELY(!*recent || (*recent)->number != page_number(id)))
        *recent = search_pages(shard, page_number(id));
    return *recent;
}

/* NULL when out of memory. */
static OSF_COLD memory_page *add_page(memory_shard *shard, osf_id id)
{
    memory_page *page = memory_supply_take(shard->pool.supply, sizeof *page);

    if (!page)
        return NULL;
    memset(page, 0, sizeof *page);
    page->number = page_number(id);
    HASH_ADD(hh, shard->pages, number, sizeof page->number, page);
    return page->hh.tbl ? page : NULL;
}

static memory_slot *slot_in(memory_page *page, osf_id id)
{
    return page ? &page->slots[(uint64_t)id % MEMORY_PAGE_SLOTS] : NULL;
}

memory_slot *memory_lock_slot(osf_store *base, osf_id id, memory_shard **shard)
{
    *shard = &((memory_store *)base)->shards[shard_index(id)];
    osf_latch_close(&(*shard)->latch);
    return slot_in(find_page(*shard, id), id);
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
        *image = memory_slot_image(slot, arena);
    osf_latch_open(&shard->latch);
    return !slot ? OSF_ENOTFOUND : image->data ? OSF_OK : OSF_ENOMEM;
}

static osf_status load_value(osf_store *base, osf_id id, int64_t key, osf_arena *arena, osf_value *value,
                             osf_error **err)
{
    memory_shard *shard;
    const memory_slot *slot = lock_instance(base, id, &shard);
    osf_status status = slot ? memory_slot_value(slot, key, arena, value) : OSF_ENOTFOUND;

    osf_latch_open(&shard->latch);
    return status;
}

static osf_status load_history(osf_store *base, const osf_history_range *range, osf_arena *arena, osf_array *rows,
                               osf_error **err)
{
    memory_shard *shard;
    const memory_slot *slot = lock_instance(base, range->instance, &shard);
    osf_status status = slot ? memory_slot_history(slot, range, arena, rows) : OSF_OK;

    osf_latch_open(&shard->latch);
    return status;
}

/* All that can fail comes before the first change. */
OSF_SPECIALISED osf_status apply_updates(memory_store *store, const osf_change_set *set, memory_update *updates,
                                         size_t count)
{
    for (size_t i = 0; i < count; i++) {
        osf_id id = updates[i].change->instance->entry.id;
        memory_shard *shard = &store->shards[shard_index(id)];
        memory_page *page = find_page(shard, id);
        if (!page && !(page = add_page(shard, id)))
            return OSF_ENOMEM;
        updates[i].slot = slot_in(page, id);
        memory_mark_unfed(shard, page);
        OSF_TRY(memory_update_reserve(&updates[i], &shard->pool));
    }
    if (OSF_RARELY(set->receipt))
        OSF_TRY(memory_add_receipt(store, set->receipt));
    for (size_t i = 0; i < count; i++) {
        memory_update_apply(&updates[i]);
        if (OSF_RARELY(updates[i].jobs || updates[i].slot->jobs))
            memory_jobs_exchange(&store->jobs, &updates[i].slot->jobs, &updates[i].jobs);
    }
    for (size_t i = 0; OSF_RARELY(store->index.fields) && i < count; i++)
        memory_index_follow(&store->index, set->changes[i], set->scratch);
    return OSF_OK;
}

OSF_SPECIALISED osf_status pack_and_apply(memory_store *store, const osf_change_set *set, memory_update *updates,
                                          size_t count)
{
    uint64_t shards = 0;

    for (size_t i = 0; i < count; i++) {
        updates[i].change = set->changes[i];
        OSF_TRY(memory_update_pack(&updates[i], set->scratch));
        shards |= UINT64_C(1) << shard_index(set->changes[i]->instance->entry.id);
    }

    if (OSF_RARELY(set->receipt))
        pthread_mutex_lock(&store->lock);
    for (uint64_t rest = shards; rest; rest &= rest - 1)
        osf_latch_close(&store->shards[__builtin_ctzll(rest)].latch);
    osf_status status = apply_updates(store, set, updates, count);
    for (uint64_t rest = shards; rest; rest &= rest - 1)
        osf_latch_open(&store->shards[__builtin_ctzll(rest)].latch);
    if (OSF_RARELY(set->receipt))
        pthread_mutex_unlock(&store->lock);
    return status;
}

/* `updates` are zeroed, one for each of the `count` changes. */
OSF_SPECIALISED osf_status commit_with(memory_store *store, const osf_change_set *set, memory_update *updates,
                                       size_t count)
{
    osf_status status = pack_and_apply(store, set, updates, count);

    for (size_t i = 0; i < count; i++)
        memory_update_release(&updates[i]);
    return status;
}

static OSF_OUT_OF_LINE osf_status commit_several(memory_store *store, const osf_change_set *set)
{
    memory_update *updates = OSF_NEW_ARRAY(set->scratch, memory_update, set->count);

    return updates ? commit_with(store, set, updates, set->count) : OSF_ENOMEM;
}

static osf_status commit(osf_store *base, const osf_change_set *set, osf_error **err)
{
    memory_store *store = (memory_store *)base;

    return OSF_USUALLY(set->count == 1) ? commit_with(store, set, &(memory_update){0}, 1) : commit_several(store, set);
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
