/* The memory store's own structure. Locks are taken in this order: the feed's, `lock`, then shards by rising index. */
#ifndef OSF_MEMORY_MEMORY_H
#define OSF_MEMORY_MEMORY_H

#include "lib/basics/hash.h"
#include "lib/basics/latch.h"
#include "lib/basics/thread.h"
#include "lib/basics/value.h"
#include "persistence/memory/query_index.h"
#include "persistence/memory/slot.h"

#include <pthread.h>
#include <stdatomic.h>

enum { MEMORY_PAGE_SLOTS = 256, MEMORY_SHARD_COUNT = 64, MEMORY_RECENT_PAGES = 128 };

/* The slots of consecutive ids. A thread starts instances in runs of ids, so it mostly has a page to itself. */
typedef struct memory_page {
    UT_hash_handle hh;
    int64_t number;
    bool is_unfed; /* it may have history that is not in the feed, and is in its shard's queue of such pages */
    struct memory_page *next_unfed;
    memory_slot slots[MEMORY_PAGE_SLOTS];
} memory_page;

typedef struct memory_shard {
    char padding[OSF_CACHE_LINE];
    osf_latch latch; /* guards the pages and their slots */
    memory_page *pages;
    memory_page *first_unfed;
    memory_page *last_unfed;
    memory_pool pool;
    memory_page *recent[MEMORY_RECENT_PAGES]; /* by number; going through `pages` misses the cache several times */
} memory_shard;

typedef struct memory_feed {
    pthread_mutex_t lock;        /* guards the rest */
    int64_t id;                  /* 0 until it is first read */
    struct memory_place *places; /* by position */
    size_t count;
    size_t capacity;
    size_t next_shard;
} memory_feed;

typedef struct memory_store {
    osf_store base;
    memory_index index;
    memory_feed feed;
    memory_shard shards[MEMORY_SHARD_COUNT];
    char padding[OSF_CACHE_LINE];
    memory_supply supply;
    _Atomic osf_id last_id;
    memory_jobs jobs;
    atomic_bool has_directory;

    pthread_mutex_t lock; /* guards what follows */
    osf_arena arena;
    osf_map receipts;    /* by caller: maps of osf_receipt by key */
    osf_map sources;     /* by name: osf_array of osf_source, by version */
    osf_array directory; /* of osf_directory_row, sorted */
} memory_store;

osf_status memory_save_source(osf_store *base, osf_source *source, osf_error **err);
osf_status memory_load_source(osf_store *base, osf_arena *arena, osf_source *source, osf_error **err);

osf_status memory_search(osf_store *base, const osf_search *search, osf_arena *arena, osf_hits *hits, osf_error **err);

osf_status memory_list_directory(osf_store *base, const osf_directory_range *range, osf_arena *arena, osf_array *rows,
                                 osf_error **err);
osf_status memory_change_directory(osf_store *base, const osf_directory_change *change, osf_error **err);

osf_status memory_tally(osf_store *base, osf_time now, osf_arena *arena, osf_array *tallies, osf_error **err);
osf_status memory_read_feed(osf_store *base, int64_t after, size_t limit, osf_arena *arena, osf_feed_stretch *stretch,
                            osf_error **err);

/* All that a writer does for the feed. It holds the shard's latch. */
static inline void memory_mark_unfed(memory_shard *shard, memory_page *page)
{
    if (OSF_USUALLY(page->is_unfed))
        return;
    page->is_unfed = true;
    page->next_unfed = NULL;
    *(shard->first_unfed ? &shard->last_unfed->next_unfed : &shard->first_unfed) = page;
    shard->last_unfed = page;
}

osf_status memory_load_receipt(osf_store *base, osf_arena *arena, osf_receipt *receipt, osf_error **err);

/* OSF_ECONFLICT if it exists. The caller holds store->lock. */
osf_status memory_add_receipt(memory_store *store, const osf_receipt *receipt);

/* Keep `source` under its own version; OSF_ECONFLICT if that exists. The caller holds store->lock. */
osf_status memory_insert_source(memory_store *store, const osf_source *source);

/* Lock the shard of `id`, and return its slot; NULL if its page does not exist. */
memory_slot *memory_lock_slot(osf_store *base, osf_id id, memory_shard **shard);

osf_status memory_scan(osf_store *base, osf_part part, const osf_item *after, size_t limit, osf_arena *arena,
                       osf_array *items, osf_error **err);
osf_status memory_count(osf_store *base, osf_part part, int64_t *count, osf_error **err);
osf_status memory_insert(osf_store *base, osf_part part, const osf_array *records, osf_error **err);
osf_status memory_purge(osf_store *base, osf_ids instances, osf_error **err);

#endif
