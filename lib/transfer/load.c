/*
 * Writing a stream into a store. Instances are committed in batches, each only once its last row has come. Rows that
 * overflow a batch go ahead of their instance, where nothing sees them and a later run clears them away.
 */
#include "lib/basics/text.h"
#include "lib/basics/value.h"
#include "lib/transfer/stream.h"

#include <inttypes.h>

enum { BATCH_BYTES = 4 * 1024 * 1024, LOOKED_AT = 3 };

#define DIFFERS "which differs; say whether to keep or overwrite it"

typedef struct loader {
    osf_sink base;
    osf_store *store;
    osf_cursor there[LOOKED_AT];    /* the instances, history and values that the target has, by osf_part */
    int64_t last_id;                /* the target's counter, at least */
    int64_t expected[OSF_PART_IDS]; /* the least that the target must hold at the end */
    bool had_receipts;

    /* The batch. */
    osf_arena arena;
    osf_array changes;
    osf_array receipts;
    osf_buffer directory; /* osf_directory_row after osf_directory_row */
    osf_buffer doomed;    /* the ids to purge before it is committed */

    /* The newest instance. */
    osf_arena own;
    osf_instance instance;
    osf_span image;
    osf_ids keys; /* of the values still to come */
    int64_t value_count;
    int64_t sequence;
    bool is_open;       /* not all of it has come */
    osf_change *change; /* its rows in the batch, the last of `changes`; NULL if it is passed over */
} loader;

static osf_status raise_counter(loader *self, osf_id last, osf_error **err)
{
    osf_id first;

    if (last <= self->last_id)
        return OSF_OK;
    OSF_TRY(self->store->type->reserve_ids(self->store, last - self->last_id, &first, err));
    self->last_id = last;
    return OSF_OK;
}

/* Until it is complete, the change names the instance at revision 0. */
static osf_status open_change(loader *self)
{
    osf_instance *stand_in = OSF_NEW(&self->arena, osf_instance);

    if (!stand_in || !(self->change = OSF_NEW(&self->arena, osf_change)))
        return OSF_ENOMEM;
    stand_in->entry.id = self->instance.entry.id;
    self->change->instance = stand_in;
    return osf_array_add(&self->changes, &self->arena, self->change);
}

static osf_status write_batch(loader *self, osf_error **err)
{
    const osf_store_class *type = self->store->type;
    osf_ids doomed = {self->doomed.size / sizeof(osf_id), (const osf_id *)(const void *)self->doomed.data};
    osf_change_set set = {.count = self->changes.count,
                          .changes = (const osf_change *const *)self->changes.items,
                          .scratch = &self->arena};
    osf_directory_change directory = {.put_count = self->directory.size / sizeof(osf_directory_row),
                                      .put = (const osf_directory_row *)(const void *)self->directory.data};

    if (self->doomed.failed || self->directory.failed)
        return OSF_ENOMEM;
    OSF_TRY(raise_counter(self, self->instance.entry.id, err));
    if (directory.put_count > 0)
        OSF_TRY(type->change_directory(self->store, &directory, err));
    if (doomed.count > 0)
        OSF_TRY(type->purge(self->store, doomed, err));
    if (set.count > 0)
        OSF_TRY(type->commit(self->store, &set, err));
    return self->receipts.count > 0 ? type->insert(self->store, OSF_PART_RECEIPTS, &self->receipts, err) : OSF_OK;
}

static osf_status flush(loader *self, osf_error **err)
{
    osf_status status = write_batch(self, err);

    if (status == OSF_ECONFLICT)
        return osf_fail(err, status, "something else is writing to the target; stop it and try again");
    OSF_TRY(status);
    osf_arena_release(&self->arena);
    self->changes = self->receipts = (osf_array){0};
    self->doomed = self->directory = (osf_buffer){.arena = &self->arena};
    if (self->is_open && self->change)
        return open_change(self);
    self->change = NULL;
    return OSF_OK;
}

static osf_status take_definition(loader *self, const osf_source *source, osf_error **err)
{
    enum { VERSION_MAX = 10000000 };
    osf_source there = {.name = source->name, .version = source->version};
    osf_status status;

    if (!source->name || osf_name_flaw(source->name, &status) || source->version < 1 || source->version > VERSION_MAX ||
        !source->bytes.data || source->bytes.size > OSF_SOURCE_MAX)
        return osf_fail(err, OSF_EARGUMENT, "a definition lacks a proper name, version or source");
    status = self->store->type->load_source(self->store, &self->arena, &there, err);
    if (status == OSF_OK && !osf_span_equal(there.bytes, source->bytes))
        return osf_fail(err, OSF_ESTATE,
                        "the target has another definition as version %" PRId64 " of \"%s\"; use an empty store",
                        source->version, source->name);
    if (status != OSF_ENOTFOUND)
        return status;
    self->expected[OSF_PART_SOURCES]++;
    return self->store->type->insert(self->store, OSF_PART_SOURCES, &(osf_array){(void *[]){(void *)source}, 1, 1},
                                     err);
}

static osf_status take_directory_row(loader *self, const osf_directory_row *row, osf_error **err)
{
    osf_collision rule = self->base.transfer->options.on_collision;
    osf_array there = {0};
    osf_directory_row copy;

    if (!row->kind || !row->name || !row->item)
        return osf_fail(err, OSF_EARGUMENT, "a row of the directory lacks its kind, name or item");
    if (!self->store->type->change_directory)
        return osf_fail(err, OSF_ECONFIG, "the target store cannot keep users, groups or deployments");
    if (rule != OSF_COLLISION_OVERWRITE)
        OSF_TRY(self->store->type->list_directory(self->store, &(osf_directory_range){.pattern = *row}, &self->arena,
                                                  &there, err));
    OSF_EACH (const osf_directory_row, old, there) {
        if (rule == OSF_COLLISION_KEEP || strcmp(old->data ? old->data : "", row->data ? row->data : "") == 0)
            return OSF_OK;
        return osf_fail(err, OSF_ESTATE, "the target has the %s \"%s\" already, " DIFFERS, row->kind, row->name);
    }
    OSF_TRY(osf_arena_keep(&self->arena, row->kind, &copy.kind));
    OSF_TRY(osf_arena_keep(&self->arena, row->name, &copy.name));
    OSF_TRY(osf_arena_keep(&self->arena, row->item, &copy.item));
    OSF_TRY(osf_arena_keep(&self->arena, row->data, &copy.data));
    osf_buffer_append(&self->directory, &copy, sizeof copy);
    return OSF_OK;
}

/* The target's first item of `part` under the newest instance's id, or NULL. */
static osf_status look_up(loader *self, osf_part part, const osf_item **item, osf_error **err)
{
    OSF_TRY(osf_cursor_peek(&self->there[part], self->instance.entry.id, item, err));
    if (*item && (*item)->instance != self->instance.entry.id)
        *item = NULL;
    return OSF_OK;
}

static osf_status settle_collision(loader *self, const osf_item *item, bool *stays, osf_error **err)
{
    osf_collision rule = self->base.transfer->options.on_collision;
    const osf_instance *there;
    osf_span image;

    *stays = true;
    if (rule == OSF_COLLISION_KEEP)
        return OSF_OK;

    osf_status status = osf_item_instance(self->store, item, &self->own, &there, err);
    if (status == OSF_ESTORE && rule == OSF_COLLISION_OVERWRITE) {
        osf_transfer_forget(err);
        *stays = false;
        return OSF_OK;
    }
    OSF_TRY(status);

    /* An import gives each instance the newest version, which mending a descriptor between two runs changes. */
    osf_instance comparable = *there;
    if (rule != OSF_COLLISION_OVERWRITE)
        comparable.entry.version = self->instance.entry.version;
    OSF_TRY(osf_instance_pack(&self->own, &comparable, &image));
    *stays = osf_span_equal(image, self->image);
    if (*stays || rule == OSF_COLLISION_OVERWRITE)
        return OSF_OK;
    return osf_fail(err, OSF_ESTATE, "the target has an instance %" PRId64 " already, " DIFFERS, item->instance);
}

/* What has to be purged first: the instance that it replaces, or rows from an interrupted run. */
static osf_status make_room(loader *self, bool *stays, osf_error **err)
{
    const osf_item *item;

    OSF_TRY(look_up(self, OSF_PART_INSTANCES, &item, err));
    if (item)
        OSF_TRY(settle_collision(self, item, stays, err));
    else
        self->expected[OSF_PART_INSTANCES]++;
    if (!item)
        OSF_TRY(look_up(self, OSF_PART_HISTORY, &item, err));
    if (!item)
        OSF_TRY(look_up(self, OSF_PART_VALUES, &item, err));
    if (item && !*stays)
        osf_buffer_append(&self->doomed, &item->instance, sizeof item->instance);
    return OSF_OK;
}

static osf_status take_instance(loader *self, const osf_instance *instance, osf_error **err)
{
    const char *flaw = instance->entry.id <= self->instance.entry.id ? "is out of order" : osf_instance_flaw(instance);
    bool stays = false;

    osf_arena_release(&self->own);
    if (flaw)
        return osf_fail(err, OSF_EARGUMENT, "instance %" PRId64 " %s", instance->entry.id, flaw);
    OSF_TRY(osf_instance_pack(&self->own, instance, &self->image));
    if (self->image.size > OSF_IMAGE_MAX)
        return osf_fail(err, OSF_ELIMIT, "instance %" PRId64 " has more than %ld bytes of live state",
                        instance->entry.id, OSF_IMAGE_MAX);
    OSF_TRY(osf_instance_unpack(&self->own, self->image, &self->instance));
    OSF_TRY(osf_instance_apart_keys(&self->own, &self->instance, &self->keys));
    OSF_TRY(make_room(self, &stays, err));
    self->sequence = 0;
    self->value_count = (int64_t)self->keys.count;
    self->is_open = true;
    self->change = NULL;
    self->base.transfer->counts.existing += stays;
    return stays ? OSF_OK : open_change(self);
}

static osf_status take_history(loader *self, const osf_history_row *row, osf_error **err)
{
    osf_span image;

    if (row->sequence != ++self->sequence || row->sequence > self->instance.history_count ||
        !osf_history_row_is_whole(row))
        return osf_fail(err, OSF_EARGUMENT, "history row %" PRId64 " does not fit instance %" PRId64, row->sequence,
                        self->instance.entry.id);
    if (!self->change)
        return OSF_OK;

    osf_history_row *copy = OSF_NEW(&self->arena, osf_history_row);
    OSF_TRY(copy ? osf_history_pack(&self->arena, row, &image) : OSF_ENOMEM);
    OSF_TRY(osf_history_unpack(&self->arena, image, copy));
    return osf_array_add(&self->change->history, &self->arena, copy);
}

static osf_status take_value(loader *self, const osf_apart_value *apart, osf_error **err)
{
    if (self->keys.count == 0 || *self->keys.items != apart->key)
        return osf_fail(err, OSF_EARGUMENT, "value %" PRId64 " does not fit instance %" PRId64, apart->key,
                        self->instance.entry.id);
    self->keys = (osf_ids){self->keys.count - 1, self->keys.items + 1};
    if (!self->change)
        return OSF_OK;

    osf_apart_value *copy = OSF_NEW(&self->arena, osf_apart_value);
    OSF_TRY(copy ? osf_value_copy(&self->arena, apart->value, &copy->value) : OSF_ENOMEM);
    copy->key = apart->key;
    return osf_array_add(&self->change->written, &self->arena, copy);
}

static osf_status close_instance(loader *self)
{
    osf_change *change = self->change;

    self->is_open = false;
    if (!change)
        return OSF_OK;
    self->expected[OSF_PART_HISTORY] += self->sequence;
    self->expected[OSF_PART_VALUES] += self->value_count;
    change->image = (osf_span){osf_arena_copy(&self->arena, self->image.data, self->image.size), self->image.size};
    return change->image.data ? osf_instance_unpack(&self->arena, change->image, (osf_instance *)change->instance)
                              : OSF_ENOMEM;
}

static osf_status has_instance(osf_store *store, osf_id id, bool *has, osf_error **err)
{
    osf_arena arena = {0};
    osf_array items = {0};
    osf_status status =
        store->type->scan(store, OSF_PART_INSTANCES, &(osf_item){.instance = id - 1}, 1, &arena, &items, err);

    *has = status == OSF_OK && osf_array_find_id(&items, id, NULL);
    osf_arena_release(&arena);
    return status;
}

/* That of an instance which began too late to be read is left out: its id will be given to another. */
static osf_status take_receipt(loader *self, const osf_receipt *receipt, osf_error **err)
{
    bool is_wanted;

    if (!receipt->caller || !receipt->key || !receipt->request || receipt->instance < 1)
        return osf_fail(err, OSF_EARGUMENT, "a receipt lacks its caller, key, request or instance");
    /* Its instance is looked for in the target, and overwriting one purges its receipts. */
    if (self->doomed.size > 0 || self->changes.count > 0)
        OSF_TRY(flush(self, err));
    OSF_TRY(has_instance(self->store, receipt->instance, &is_wanted, err));
    if (!is_wanted) {
        self->base.transfer->counts.receipts--;
        return OSF_OK;
    }

    osf_receipt *copy = OSF_NEW(&self->arena, osf_receipt);
    if (!copy)
        return OSF_ENOMEM;
    *copy = *receipt;
    self->expected[OSF_PART_RECEIPTS]++;
    osf_status status =
        self->had_receipts ? self->store->type->load_receipt(self->store, &self->arena, copy, err) : OSF_ENOTFOUND;
    if (status != OSF_ENOTFOUND)
        return status;
    OSF_TRY(osf_arena_keep(&self->arena, receipt->caller, &copy->caller));
    OSF_TRY(osf_arena_keep(&self->arena, receipt->key, &copy->key));
    OSF_TRY(osf_arena_keep(&self->arena, receipt->request, &copy->request));
    return osf_array_add(&self->receipts, &self->arena, copy);
}

static osf_status require_closed(const loader *self, osf_error **err)
{
    if (!self->is_open)
        return OSF_OK;
    return osf_fail(err, OSF_EARGUMENT, "instance %" PRId64 " lacks some of its history or values",
                    self->instance.entry.id);
}

static osf_status dispatch(loader *self, osf_record_kind kind, const void *record, osf_error **err)
{
    if (kind == OSF_RECORD_HISTORY)
        return take_history(self, record, err);
    if (kind == OSF_RECORD_VALUE)
        return take_value(self, record, err);
    OSF_TRY(require_closed(self, err));
    switch (kind) {
    case OSF_RECORD_COUNTER:
        return raise_counter(self, *(const osf_id *)record, err);
    case OSF_RECORD_DEFINITION:
        return take_definition(self, record, err);
    case OSF_RECORD_DIRECTORY:
        return take_directory_row(self, record, err);
    case OSF_RECORD_INSTANCE:
        return take_instance(self, record, err);
    default:
        return take_receipt(self, record, err);
    }
}

static osf_status take(osf_sink *sink, osf_record_kind kind, const void *record, osf_error **err)
{
    loader *self = (loader *)sink;

    OSF_TRY(dispatch(self, kind, record, err));
    if (self->is_open && self->sequence == self->instance.history_count && self->keys.count == 0)
        OSF_TRY(close_instance(self));
    return self->arena.reserved < BATCH_BYTES ? OSF_OK : flush(self, err);
}

osf_status osf_load_abandon(osf_sink *sink, osf_error **err)
{
    loader *self = (loader *)sink;
    osf_transfer_counts *counts = &sink->transfer->counts;
    osf_id id = self->instance.entry.id;
    const osf_item *replaced;

    if (!self->is_open)
        return OSF_OK;
    self->is_open = false;
    self->instance.history_count = 0;
    self->keys.count = 0;
    counts->instances--;
    counts->history_rows -= self->sequence;
    counts->existing -= !self->change;
    if (!self->change)
        return OSF_OK;
    OSF_TRY(look_up(self, OSF_PART_INSTANCES, &replaced, err));
    self->changes.count--;
    self->expected[OSF_PART_INSTANCES]--;
    if (replaced)
        osf_transfer_note(sink->transfer, id, "what it was to overwrite is removed all the same");
    osf_buffer_append(&self->doomed, &id, sizeof id);
    return OSF_OK;
}

static osf_status check_counts(loader *self, osf_error **err)
{
    static const char *const names[] = {"instances", "history rows", "values", "definitions", "receipts"};
    int64_t count;

    for (osf_part part = 0; part < OSF_PART_IDS; part++) {
        OSF_TRY(self->store->type->count(self->store, part, &count, err));
        if (count < self->expected[part])
            return osf_fail(err, OSF_ESTORE, "the target should now hold %" PRId64 " %s, but holds %" PRId64,
                            self->expected[part], names[part], count);
    }
    return OSF_OK;
}

static osf_status run(loader *self, osf_stream_fn stream, void *source, osf_error **err)
{
    const osf_store_class *type = self->store->type;
    int64_t receipts;

    OSF_TRY(type->count(self->store, OSF_PART_IDS, &self->last_id, err));
    OSF_TRY(type->count(self->store, OSF_PART_INSTANCES, &self->expected[OSF_PART_INSTANCES], err));
    OSF_TRY(type->count(self->store, OSF_PART_SOURCES, &self->expected[OSF_PART_SOURCES], err));
    OSF_TRY(type->count(self->store, OSF_PART_RECEIPTS, &receipts, err));
    self->had_receipts = receipts > 0;
    OSF_TRY(stream(source, &self->base, err));
    OSF_TRY(require_closed(self, err));
    OSF_TRY(flush(self, err));
    return check_counts(self, err);
}

osf_status osf_load(osf_transfer *transfer, osf_configuration *to, osf_stream_fn stream, void *source, osf_error **err)
{
    loader self = {.base = {transfer, take}, .doomed.arena = &self.arena, .directory.arena = &self.arena};

    OSF_TRY(osf_transfer_store(to, &self.store, err));
    for (int part = 0; part < LOOKED_AT; part++)
        self.there[part] =
            (osf_cursor){.store = self.store, .part = (osf_part)part, .page_size = OSF_TRANSFER_INSTANCES};

    osf_status status = run(&self, stream, source, err);
    for (int part = 0; part < LOOKED_AT; part++)
        osf_cursor_reset(&self.there[part]);
    osf_arena_release(&self.arena);
    osf_arena_release(&self.own);
    return status;
}
