/* Going through all that the memory store holds, and taking instances out of it. */
#include "persistence/memory/memory.h"

typedef struct scan {
    osf_part part;
    const osf_item *after;
    int64_t room;     /* for more items */
    osf_arena *arena; /* NULL to count them only */
    osf_array *items;
} scan;

static osf_status add_item(scan *self, osf_item item)
{
    self->room--;
    if (!self->arena)
        return OSF_OK;

    osf_item *copy = OSF_NEW(self->arena, osf_item);
    if (!copy)
        return OSF_ENOMEM;
    *copy = item;
    return osf_array_add(self->items, self->arena, copy);
}

static osf_status scan_instance(scan *self, osf_id id, const memory_slot *slot)
{
    osf_instance *instance = NULL;

    if (self->arena) {
        osf_span image = memory_slot_image(slot, self->arena);
        if (!image.data || !(instance = OSF_NEW(self->arena, osf_instance)))
            return OSF_ENOMEM;
        OSF_TRY(osf_instance_unpack(self->arena, image, instance));
    }
    return add_item(self, (osf_item){.instance = id, .record = instance});
}

static osf_status scan_slot(scan *self, osf_id id, const memory_slot *slot)
{
    int64_t number = id == self->after->instance ? self->after->number : 0;

    if (self->part == OSF_PART_INSTANCES)
        return slot->revision > 0 && id > self->after->instance ? scan_instance(self, id, slot) : OSF_OK;
    while (self->part == OSF_PART_VALUES && self->room > 0 && (number = memory_slot_next_key(slot, number)))
        OSF_TRY(add_item(self, (osf_item){.instance = id, .number = number}));
    while (self->part == OSF_PART_HISTORY && self->room > 0 && number < slot->history_count) {
        osf_history_range range = {.before = ++number + 1, .limit = 1};
        osf_array rows = {0};
        if (self->arena)
            OSF_TRY(memory_slot_history(slot, &range, self->arena, &rows));
        OSF_TRY(add_item(self, (osf_item){id, number, .record = rows.count > 0 ? rows.items[0] : NULL}));
    }
    return OSF_OK;
}

/* The first page above `number`, or -1. */
static int64_t next_page(memory_store *store, int64_t number)
{
    int64_t next = -1;

    for (memory_shard *shard = store->shards; shard < store->shards + MEMORY_SHARD_COUNT; shard++) {
        osf_latch_close(&shard->latch);
        for (const memory_page *page = shard->pages; page; page = page->hh.next)
            if (page->number > number && (next < 0 || page->number < next))
                next = page->number;
        osf_latch_open(&shard->latch);
    }
    return next;
}

static osf_status scan_slots(memory_store *store, scan *self)
{
    osf_status status = OSF_OK;

    for (int64_t page = self->after->instance / MEMORY_PAGE_SLOTS; page >= 0 && self->room > 0 && status == OSF_OK;) {
        memory_shard *shard;
        osf_id first = page * MEMORY_PAGE_SLOTS;
        const memory_slot *slots = memory_lock_slot(&store->base, first, &shard);
        for (int i = 0; slots && i < MEMORY_PAGE_SLOTS && self->room > 0 && status == OSF_OK; i++)
            if (first + i >= self->after->instance)
                status = scan_slot(self, first + i, &slots[i]);
        osf_latch_open(&shard->latch);
        page = slots ? page + 1 : next_page(store, page);
    }
    return status;
}

/* Where `key` is in the order of `map`; 0 for NULL. */
static uint32_t place_of(const osf_map *map, const char *key)
{
    const osf_value *value = key ? osf_map_find(map, key) : NULL;

    return value ? (uint32_t)((size_t)((const char *)value - (const char *)map->entries) / sizeof *map->entries) : 0;
}

/* Names and receipts stay in the store's arena until it is closed, so these two need not copy them. */
static osf_status scan_sources(const osf_map *names, scan *self)
{
    int64_t seen = self->after->number;

    for (uint32_t i = place_of(names, self->after->name); i < names->count; i++, seen = 0) {
        const osf_array *versions = names->entries[i].value.as.object.self;
        for (; seen < versions->count && self->room > 0; seen++)
            if (versions->items[seen])
                OSF_TRY(add_item(self, (osf_item){.name = names->entries[i].key, .number = seen + 1}));
    }
    return OSF_OK;
}

static osf_status scan_receipts(const osf_map *callers, scan *self)
{
    const char *seen = self->after->key;

    for (uint32_t i = place_of(callers, self->after->name); i < callers->count && self->room > 0; i++, seen = NULL) {
        const osf_map *keys = callers->entries[i].value.as.object.self;
        for (uint32_t j = seen ? place_of(keys, seen) + 1 : 0; j < keys->count && self->room > 0; j++) {
            const osf_receipt *receipt = keys->entries[j].value.as.object.self;
            if (receipt->instance)
                OSF_TRY(add_item(self, (osf_item){receipt->instance, 0, receipt->caller, receipt->key, receipt}));
        }
    }
    return OSF_OK;
}

static osf_status run_scan(memory_store *store, scan *self)
{
    if (self->part != OSF_PART_SOURCES && self->part != OSF_PART_RECEIPTS)
        return scan_slots(store, self);

    pthread_mutex_lock(&store->lock);
    osf_status status =
        self->part == OSF_PART_SOURCES ? scan_sources(&store->sources, self) : scan_receipts(&store->receipts, self);
    pthread_mutex_unlock(&store->lock);
    return status;
}

osf_status memory_scan(osf_store *base, osf_part part, const osf_item *after, size_t limit, osf_arena *arena,
                       osf_array *items, osf_error **err)
{
    return run_scan((memory_store *)base, &(scan){part, after, (int64_t)limit, arena, items});
}

osf_status memory_count(osf_store *base, osf_part part, int64_t *count, osf_error **err)
{
    memory_store *store = (memory_store *)base;
    scan all = {.part = part, .after = &(osf_item){0}, .room = INT64_MAX};

    if (part != OSF_PART_IDS)
        OSF_TRY(run_scan(store, &all));
    *count = part == OSF_PART_IDS ? atomic_load(&store->last_id) : INT64_MAX - all.room;
    return OSF_OK;
}

osf_status memory_insert(osf_store *base, osf_part part, const osf_array *records, osf_error **err)
{
    memory_store *store = (memory_store *)base;
    osf_status status = OSF_OK;

    pthread_mutex_lock(&store->lock);
    for (uint32_t i = 0; i < records->count && status == OSF_OK; i++)
        status = part == OSF_PART_SOURCES ? memory_insert_source(store, records->items[i])
                                          : memory_add_receipt(store, records->items[i]);
    pthread_mutex_unlock(&store->lock);
    return status;
}

static bool is_among(osf_ids ids, osf_id id)
{
    for (size_t i = 0; i < ids.count; i++)
        if (ids.items[i] == id)
            return true;
    return false;
}

osf_status memory_purge(osf_store *base, osf_ids instances, osf_error **err)
{
    memory_store *store = (memory_store *)base;

    pthread_mutex_lock(&store->lock);
    for (size_t i = 0; i < instances.count; i++) {
        memory_shard *shard;
        memory_slot *slot = memory_lock_slot(base, instances.items[i], &shard);
        if (slot) {
            memory_job *jobs = NULL;
            memory_jobs_exchange(&store->jobs, &slot->jobs, &jobs);
            memory_jobs_free(jobs);
            memory_slot_clear(slot, &shard->pool);
        }
        osf_latch_open(&shard->latch);
    }
    for (uint32_t i = 0; i < store->receipts.count; i++) {
        const osf_map *keys = store->receipts.entries[i].value.as.object.self;
        for (uint32_t j = 0; j < keys->count; j++) {
            osf_receipt *receipt = keys->entries[j].value.as.object.self;
            if (receipt->instance && is_among(instances, receipt->instance))
                receipt->instance = 0;
        }
    }
    pthread_mutex_unlock(&store->lock);
    return OSF_OK;
}
