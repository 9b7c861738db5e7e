/* The feed. Writers only mark their page; its reader finds the new rows there and gives them their positions. */
#include "lib/basics/random.h"
#include "persistence/memory/memory.h"

typedef struct memory_place {
    osf_id instance;
    int64_t sequence;
} memory_place;

static osf_status make_room(memory_feed *feed, size_t more)
{
    if (feed->count + more <= feed->capacity)
        return OSF_OK;

    size_t capacity = (feed->count + more) * 2;
    memory_place *places = osf_heap_resize(feed->places, capacity * sizeof *places);
    if (!places)
        return OSF_ENOMEM;
    feed->places = places;
    feed->capacity = capacity;
    return OSF_OK;
}

static osf_status number_page(memory_feed *feed, memory_page *page)
{
    for (int i = 0; i < MEMORY_PAGE_SLOTS; i++) {
        memory_slot *slot = &page->slots[i];
        OSF_TRY(make_room(feed, slot->history_count - slot->fed_count));
        while (slot->fed_count < slot->history_count)
            feed->places[feed->count++] = (memory_place){page->number * MEMORY_PAGE_SLOTS + i, ++slot->fed_count};
    }
    page->is_unfed = false;
    return OSF_OK;
}

/* Number the rows of one marked page. Shards take turns, so that a busy one keeps no other waiting. */
static osf_status number_more(memory_store *store, bool *found)
{
    osf_status status = OSF_OK;

    *found = false;
    for (size_t i = 0; i < MEMORY_SHARD_COUNT && !*found; i++) {
        memory_shard *shard = &store->shards[store->feed.next_shard++ % MEMORY_SHARD_COUNT];
        osf_latch_close(&shard->latch);
        *found = shard->first_unfed != NULL;
        if (*found && (status = number_page(&store->feed, shard->first_unfed)) == OSF_OK)
            shard->first_unfed = shard->first_unfed->next_unfed;
        osf_latch_open(&shard->latch);
    }
    return status;
}

/* A row that has been purged leaves a gap. */
static osf_status add_item(memory_store *store, size_t index, osf_arena *arena, osf_array *items)
{
    memory_place place = store->feed.places[index];
    osf_history_range range = {.instance = place.instance, .before = place.sequence + 1, .limit = 1};
    osf_array rows = {0};
    memory_shard *shard;
    const memory_slot *slot = memory_lock_slot(&store->base, place.instance, &shard);
    osf_status status =
        slot && slot->fed_count >= place.sequence ? memory_slot_history(slot, &range, arena, &rows) : OSF_OK;

    osf_latch_open(&shard->latch);
    if (status != OSF_OK || rows.count == 0)
        return status;

    osf_feed_item *item = OSF_NEW(arena, osf_feed_item);
    if (!item)
        return OSF_ENOMEM;
    *item = (osf_feed_item){(int64_t)index + 1, place.instance, *(osf_history_row *)rows.items[0]};
    return osf_array_add(items, arena, item);
}

static osf_status read_items(memory_store *store, size_t index, size_t limit, osf_arena *arena, osf_array *items)
{
    for (bool has_more = index <= store->feed.count; has_more && items->count < limit;) {
        if (index < store->feed.count)
            OSF_TRY(add_item(store, index++, arena, items));
        else
            OSF_TRY(number_more(store, &has_more));
    }
    return OSF_OK;
}

osf_status memory_read_feed(osf_store *base, int64_t after, size_t limit, osf_arena *arena, osf_feed_stretch *stretch,
                            osf_error **err)
{
    memory_store *store = (memory_store *)base;

    pthread_mutex_lock(&store->feed.lock);
    osf_status status = store->feed.id ? OSF_OK : osf_random_id(&store->feed.id, err);
    if (status == OSF_OK)
        status = read_items(store, (size_t)after, limit, arena, &stretch->items);
    stretch->feed = store->feed.id;
    stretch->last = (int64_t)store->feed.count;
    pthread_mutex_unlock(&store->feed.lock);
    return status;
}
