/* Removing instances that ended long ago. */
#include "lib/transfer/transfer.h"

#include <inttypes.h>

/* Far deeper than sub-processes nest, so that a damaged store cannot make the search endless. */
enum { ANCESTORS_MAX = 10000 };

typedef struct purger {
    osf_transfer *transfer;
    osf_cursor instances;
    osf_time before;
    bool dry_run;
} purger;

/* Set *parent to that of the instance *parent; to 0 if that has none or is gone. */
static osf_status climb(osf_store *store, osf_id *parent, bool *runs, osf_error **err)
{
    osf_arena arena = {0};
    const osf_instance *instance;
    osf_status status = osf_item_instance(store, &(osf_item){.instance = *parent}, &arena, &instance, err);

    *parent = status == OSF_OK ? instance->entry.parent : 0;
    *runs = status == OSF_OK && !osf_state_is_final(instance->entry.state);
    osf_arena_release(&arena);
    return status == OSF_ENOTFOUND ? OSF_OK : status;
}

static osf_status judge(purger *self, const osf_item *item, osf_arena *arena, bool *goes, osf_error **err)
{
    osf_transfer_counts *counts = &self->transfer->counts;
    const osf_instance *instance;
    osf_ids keys;
    bool runs = false;

    OSF_TRY(osf_item_instance(self->instances.store, item, arena, &instance, err));

    const osf_entry *entry = &instance->entry;
    osf_id parent = entry->parent;
    /* A job or task may outlive its instance: mail to send, say. */
    if (!osf_state_is_final(entry->state) || !entry->ended || entry->ended >= self->before ||
        instance->jobs.count > 0 || instance->tasks.count > 0)
        return OSF_OK;
    for (int depth = 0; parent && !runs && depth < ANCESTORS_MAX; depth++)
        OSF_TRY(climb(self->instances.store, &parent, &runs, err));
    if (runs)
        return OSF_OK;
    OSF_TRY(osf_instance_apart_keys(arena, instance, &keys));
    counts->instances++;
    counts->history_rows += instance->history_count;
    counts->values += (int64_t)keys.count;
    *goes = true;
    return OSF_OK;
}

static osf_status purge_page(purger *self, osf_error **err)
{
    osf_store *store = self->instances.store;
    osf_id ids[OSF_TRANSFER_INSTANCES];
    size_t count = 0;

    OSF_TRY(osf_cursor_turn(&self->instances, err));
    OSF_EACH (const osf_item, item, self->instances.items) {
        osf_arena arena = {0};
        bool goes = false;
        osf_status status = judge(self, item, &arena, &goes, err);
        osf_arena_release(&arena);
        OSF_TRY(status == OSF_ENOTFOUND ? OSF_OK : status);
        if (goes)
            ids[count++] = item->instance;
        OSF_TRY(osf_transfer_tick(self->transfer, err));
    }
    if (count == 0 || self->dry_run)
        return OSF_OK;
    OSF_TRY(store->type->purge(store, (osf_ids){count, ids}, err));

    /* Counting the whole store would go wrong beside commands, so look at what is left of this page. */
    osf_array left = {0};
    OSF_TRY(store->type->scan(store, OSF_PART_INSTANCES, &(osf_item){.instance = ids[0] - 1},
                              self->instances.items.count - count + 1, &self->instances.arena, &left, err));
    for (size_t i = 0; i < count; i++)
        if (osf_array_find_id(&left, ids[i], NULL))
            return osf_fail(err, OSF_ESTORE, "instance %" PRId64 " is still there after it was purged", ids[i]);
    return OSF_OK;
}

osf_status osf_store_purge(osf_configuration *configuration, osf_time before, bool dry_run,
                           const osf_transfer_options *options, osf_transfer_counts *counts, osf_error **err)
{
    osf_transfer transfer = osf_transfer_begin(options, err);
    purger self = {&transfer, {.part = OSF_PART_INSTANCES, .page_size = OSF_TRANSFER_INSTANCES}, before, dry_run};
    osf_status status = osf_transfer_store(configuration, &self.instances.store, err);

    while (status == OSF_OK && !self.instances.is_last)
        status = purge_page(&self, err);
    osf_cursor_reset(&self.instances);
    return osf_transfer_end(&transfer, status, counts, err);
}
