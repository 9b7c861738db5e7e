/* Reading a store as a stream. Each instance comes as it was at one revision, even while commands run. */
#include "lib/transfer/stream.h"

#include <inttypes.h>

typedef struct reader {
    osf_store *store;
    osf_sink *sink;
    osf_cursor history;
    osf_arena arena; /* for one item */
} reader;

osf_status osf_sink_put(osf_sink *sink, osf_record_kind kind, const void *record, osf_error **err)
{
    osf_transfer_counts *counts = &sink->transfer->counts;

    OSF_TRY(sink->take(sink, kind, record, err));
    counts->definitions += kind == OSF_RECORD_DEFINITION;
    counts->directory_rows += kind == OSF_RECORD_DIRECTORY;
    counts->instances += kind == OSF_RECORD_INSTANCE;
    counts->history_rows += kind == OSF_RECORD_HISTORY;
    counts->values += kind == OSF_RECORD_VALUE;
    counts->receipts += kind == OSF_RECORD_RECEIPT;
    return osf_transfer_tick(sink->transfer, err);
}

static osf_status fail_incomplete(osf_id id, const char *missing, osf_error **err)
{
    return osf_fail(err, OSF_ECONFLICT,
                    "instance %" PRId64 " lacks %s: either it changed while it was read, so try again, or it is "
                    "damaged, which `osflow verify` tells",
                    id, missing);
}

static osf_status put_definition(reader *self, const osf_item *item, osf_error **err)
{
    osf_source source = {.name = item->name, .version = item->number};

    OSF_TRY(self->store->type->load_source(self->store, &self->arena, &source, err));
    return osf_sink_put(self->sink, OSF_RECORD_DEFINITION, &source, err);
}

static osf_status put_history(reader *self, const osf_instance *instance, osf_error **err)
{
    osf_id id = instance->entry.id;

    for (int64_t sequence = 1; sequence <= instance->history_count; sequence++, self->history.next++) {
        const osf_item *row;
        OSF_TRY(osf_cursor_peek(&self->history, id, &row, err));
        if (!row || row->instance != id || row->number != sequence || !row->record)
            return fail_incomplete(id, "part of its history", err);
        OSF_TRY(osf_sink_put(self->sink, OSF_RECORD_HISTORY, row->record, err));
    }
    return OSF_OK;
}

static osf_status put_value(reader *self, osf_id id, int64_t key, osf_error **err)
{
    osf_arena arena = {0};
    osf_apart_value apart = {.key = key};
    osf_status status = self->store->type->load_value(self->store, id, key, &arena, &apart.value, err);

    if (status == OSF_OK)
        status = osf_sink_put(self->sink, OSF_RECORD_VALUE, &apart, err);
    osf_arena_release(&arena);
    return status == OSF_ENOTFOUND ? fail_incomplete(id, "a large value", err) : status;
}

static osf_status put_instance(reader *self, const osf_item *item, osf_error **err)
{
    const osf_instance *instance;
    osf_ids keys;

    /* One that is loaded alone may be newer than the history in hand. */
    if (!item->record)
        osf_cursor_reset(&self->history);
    OSF_TRY(osf_item_instance(self->store, item, &self->arena, &instance, err));
    OSF_TRY(osf_instance_apart_keys(&self->arena, instance, &keys));
    OSF_TRY(osf_sink_put(self->sink, OSF_RECORD_INSTANCE, instance, err));
    OSF_TRY(put_history(self, instance, err));
    for (size_t i = 0; i < keys.count; i++)
        OSF_TRY(put_value(self, item->instance, keys.items[i], err));
    return OSF_OK;
}

static osf_status put_receipt(reader *self, const osf_item *item, osf_error **err)
{
    if (!item->record)
        return osf_fail(err, OSF_ESTORE, "the receipt \"%s\" is damaged", item->key);
    return osf_sink_put(self->sink, OSF_RECORD_RECEIPT, item->record, err);
}

static osf_status put_part(reader *self, osf_part part, osf_status (*put)(reader *, const osf_item *, osf_error **),
                           osf_error **err)
{
    osf_cursor cursor = {.store = self->store, .part = part, .page_size = OSF_TRANSFER_INSTANCES};
    osf_status status = OSF_OK;

    while (status == OSF_OK && !cursor.is_last) {
        status = osf_cursor_turn(&cursor, err);
        for (uint32_t i = 0; status == OSF_OK && i < cursor.items.count; i++) {
            status = put(self, cursor.items.items[i], err);
            osf_arena_release(&self->arena);
        }
        osf_cursor_reset(&self->history);
    }
    osf_cursor_reset(&cursor);
    return status == OSF_ENOTFOUND ? osf_fail(err, OSF_ECONFLICT, "something was removed while it was read; try again")
                                   : status;
}

/* Put the rows after those in `range`, and move it on. Its limit becomes 0 after the last. */
static osf_status put_directory_page(reader *self, osf_directory_range *range, osf_arena *arena, osf_error **err)
{
    osf_array rows = {0};

    OSF_TRY(self->store->type->list_directory(self->store, range, arena, &rows, err));
    OSF_EACH (const osf_directory_row, row, rows) {
        OSF_TRY(osf_sink_put(self->sink, OSF_RECORD_DIRECTORY, row, err));
        range->after_name = row->name;
        range->after_item = row->item;
    }
    range->limit = rows.count < range->limit ? 0 : range->limit;
    return OSF_OK;
}

static osf_status put_directory(reader *self, osf_error **err)
{
    static const char *const kinds[] = {OSF_DIRECTORY_KINDS};
    osf_status status = OSF_OK;

    for (size_t i = 0; self->store->type->list_directory && i < OSF_COUNT(kinds); i++) {
        osf_directory_range range = {.pattern.kind = kinds[i], .limit = OSF_TRANSFER_ROWS};
        while (status == OSF_OK && range.limit > 0) {
            osf_arena page = {0};
            status = put_directory_page(self, &range, &page, err);
            osf_arena_release(&self->arena);
            self->arena = page;
        }
    }
    osf_arena_release(&self->arena);
    return status;
}

/* An instance may have moved to a version that was saved after the definitions were read. */
static osf_status put_definitions_again_if_more(reader *self, osf_error **err)
{
    int64_t *so_far = &self->sink->transfer->counts.definitions;
    int64_t count;

    OSF_TRY(self->store->type->count(self->store, OSF_PART_SOURCES, &count, err));
    if (count == *so_far)
        return OSF_OK;
    *so_far = 0;
    return put_part(self, OSF_PART_SOURCES, put_definition, err);
}

osf_status osf_stream_store(osf_store *store, osf_sink *sink, osf_error **err)
{
    reader self = {store, sink, .history = {.store = store, .part = OSF_PART_HISTORY, .page_size = OSF_TRANSFER_ROWS}};
    int64_t last_id, instances;

    OSF_TRY(store->type->count(store, OSF_PART_IDS, &last_id, err));
    OSF_TRY(store->type->count(store, OSF_PART_INSTANCES, &instances, err));
    OSF_TRY(osf_sink_put(sink, OSF_RECORD_COUNTER, &last_id, err));
    OSF_TRY(put_part(&self, OSF_PART_SOURCES, put_definition, err));
    OSF_TRY(put_directory(&self, err));
    OSF_TRY(put_part(&self, OSF_PART_INSTANCES, put_instance, err));
    if (sink->transfer->counts.instances < instances)
        return osf_fail(err, OSF_ECONFLICT, "the store had %" PRId64 " instances, but only %" PRId64 " were read",
                        instances, sink->transfer->counts.instances);
    OSF_TRY(put_definitions_again_if_more(&self, err));
    return put_part(&self, OSF_PART_RECEIPTS, put_receipt, err);
}

static osf_status stream_configuration(void *from, osf_sink *sink, osf_error **err)
{
    osf_store *store;

    OSF_TRY(osf_transfer_store(from, &store, err));
    return osf_stream_store(store, sink, err);
}

osf_status osf_store_copy(osf_configuration *from, osf_configuration *to, const osf_transfer_options *options,
                          osf_transfer_counts *counts, osf_error **err)
{
    osf_transfer transfer = osf_transfer_begin(options, err);

    return osf_transfer_end(&transfer, osf_load(&transfer, to, stream_configuration, from, err), counts, err);
}
