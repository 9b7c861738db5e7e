#include "tests/faults/faulty.h"

#include <stdlib.h>

enum { RESERVED_IDS = 1000 };

fault_plan fault;
long faulty_blocks;

static const osf_store_class *wrapped;
static osf_store_class wrapper;
static osf_id next_id;

static bool strikes(fault_kind kind)
{
    if (fault.kind != kind || fault.countdown-- > 0 || (fault.has_struck && kind != FAULT_ALLOCATIONS_FROM))
        return false;
    fault.has_struck = true;
    return true;
}

void *faulty_resize(void *block, size_t size)
{
    if (strikes(FAULT_ALLOCATION) || strikes(FAULT_ALLOCATIONS_FROM))
        return NULL;
    faulty_blocks += !block;
    return realloc(block, size);
}

void faulty_release(void *block)
{
    faulty_blocks--;
    free(block);
}

static osf_status pass(osf_error **err)
{
    return strikes(FAULT_STORE_CALL) ? osf_fail(err, OSF_ESTORE, "the store is out of order") : OSF_OK;
}

static osf_status count_write(osf_status status)
{
    fault.writes += status == OSF_OK;
    return status;
}

#define LIST(...) __VA_ARGS__
#define WRAP(name, outcome, parameters, arguments) \
    static osf_status wrap_##name(osf_store *store, LIST parameters, osf_error **err) \
    { \
        OSF_TRY(pass(err)); \
        return outcome(wrapped->name(store, LIST arguments, err)); \
    }

/* clang-format off */
WRAP(load, , (osf_id id, osf_arena *arena, osf_span *image), (id, arena, image))
WRAP(load_value, , (osf_id id, int64_t key, osf_arena *arena, osf_value *value), (id, key, arena, value))
WRAP(load_receipt, , (osf_arena *arena, osf_receipt *receipt), (arena, receipt))
WRAP(load_history, , (const osf_history_range *range, osf_arena *arena, osf_array *rows), (range, arena, rows))
WRAP(load_source, , (osf_arena *arena, osf_source *source), (arena, source))
WRAP(save_source, , (osf_source *source), (source))
WRAP(search, , (const osf_search *search, osf_arena *arena, osf_hits *hits), (search, arena, hits))
WRAP(list_directory, , (const osf_directory_range *range, osf_arena *arena, osf_array *rows), (range, arena, rows))
WRAP(scan, , (osf_part part, const osf_item *after, size_t limit, osf_arena *arena, osf_array *items),
     (part, after, limit, arena, items))
WRAP(count, , (osf_part part, int64_t *count), (part, count))
WRAP(find_jobs, , (const osf_queue_entry *after, size_t limit, osf_arena *arena, osf_array *entries),
     (after, limit, arena, entries))
WRAP(read_feed, , (int64_t after, size_t limit, osf_arena *arena, osf_feed_stretch *stretch),
     (after, limit, arena, stretch))
WRAP(tally, , (osf_time now, osf_arena *arena, osf_array *tallies), (now, arena, tallies))
WRAP(commit, count_write, (const osf_change_set *set), (set))
WRAP(change_directory, count_write, (const osf_directory_change *change), (change))
WRAP(insert, count_write, (osf_part part, const osf_array *records), (part, records))
WRAP(purge, count_write, (osf_ids instances), (instances))
/* clang-format on */

/* A failed command may use up ids, which would set its run apart from one with no failure. */
static osf_status wrap_reserve_ids(osf_store *store, int64_t count, osf_id *first, osf_error **err)
{
    int64_t reserved;

    OSF_TRY(pass(err));
    OSF_TRY(wrapped->count(store, OSF_PART_IDS, &reserved, err));
    if (reserved < RESERVED_IDS)
        OSF_TRY(wrapped->reserve_ids(store, RESERVED_IDS - reserved, first, err));
    if (!next_id) {
        OSF_TRY(wrapped->count(store, OSF_PART_INSTANCES, &reserved, err));
        next_id = reserved + 1;
    }
    *first = next_id;
    next_id += count;
    return OSF_OK;
}

void faulty_forget_ids(void)
{
    next_id = 0;
}

static osf_status wrap_open(const osf_properties *properties, osf_store **store, osf_error **err)
{
    OSF_TRY(wrapped->open(properties, store, err));
    (*store)->type = &wrapper;
    return OSF_OK;
}

const osf_store_class *faulty_store(const osf_store_class *inner)
{
    wrapped = inner;
    wrapper = *inner;
    wrapper.open = wrap_open;
    wrapper.reserve_ids = wrap_reserve_ids;
    wrapper.load = wrap_load;
    wrapper.load_value = wrap_load_value;
    wrapper.load_receipt = wrap_load_receipt;
    wrapper.load_history = wrap_load_history;
    wrapper.load_source = wrap_load_source;
    wrapper.save_source = wrap_save_source;
    wrapper.search = wrap_search;
    wrapper.list_directory = wrap_list_directory;
    wrapper.scan = wrap_scan;
    wrapper.count = wrap_count;
    wrapper.find_jobs = wrap_find_jobs;
    wrapper.read_feed = wrap_read_feed;
    wrapper.tally = wrap_tally;
    wrapper.commit = wrap_commit;
    wrapper.change_directory = wrap_change_directory;
    wrapper.insert = wrap_insert;
    wrapper.purge = wrap_purge;
    return &wrapper;
}
