/*
 * Checking a store. Its parts are read at different moments, so a fault counts only if its instance has not changed
 * since it was read.
 */
#include "lib/definitions/catalog.h"
#include "lib/kernel/configuration.h"
#include "lib/transfer/transfer.h"

#include <inttypes.h>

enum { MESSAGE_MAX = 2048 };

typedef struct verifier {
    osf_transfer *transfer;
    osf_catalog *catalog;
    osf_store *store;
    osf_cursor cursor; /* instances, then sources and receipts */
    osf_cursor history;
    osf_cursor values;
    osf_array sound; /* of osf_instance: those of the page that are well-formed */
    int64_t last_id;
    osf_id first_id;
    char first[MESSAGE_MAX];
} verifier;

/* Of the stored instance `id`: 0 if there is none, and -1 if it cannot be read. */
static int64_t stored_revision(const verifier *self, osf_id id)
{
    osf_arena arena = {0};
    const osf_instance *instance;
    osf_status status = osf_item_instance(self->store, &(osf_item){.instance = id}, &arena, &instance, NULL);
    int64_t revision = status == OSF_OK ? instance->entry.revision : status == OSF_ENOTFOUND ? 0 : -1;

    osf_arena_release(&arena);
    return revision;
}

/* `revision` is that of the instance when it was read, as stored_revision() gives it. */
OSF_PRINTF(4, 5) static void fault(verifier *self, osf_id id, int64_t revision, const char *format, ...)
{
    char message[MESSAGE_MAX];
    va_list arguments;

    int64_t now = id ? stored_revision(self, id) : -1;
    if (now >= 0 && now != revision)
        return;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (self->transfer->counts.faults++ == 0) {
        self->first_id = id;
        memcpy(self->first, message, sizeof message);
    }
    osf_transfer_note(self->transfer, id, "%s", message);
}

#define FAULT(self, instance, ...) fault(self, (instance)->entry.id, (instance)->entry.revision, __VA_ARGS__)

/* Make a fault of a failure that comes from what is stored, and release its `cause`. Others end the check. */
static osf_status blame(verifier *self, osf_id id, int64_t revision, osf_status status, osf_error *cause,
                        osf_error **err)
{
    bool is_damage = status == OSF_ESTORE || status == OSF_EDEFINITION || status == OSF_ENOTFOUND;

    if (is_damage && cause)
        fault(self, id, revision, "%s", osf_error_message(cause));
    if (!is_damage && err)
        *err = cause;
    else
        osf_error_free(cause);
    return is_damage ? OSF_OK : status;
}

static osf_status check_definition(verifier *self, const osf_instance *instance, osf_error **err)
{
    const osf_entry *entry = &instance->entry;
    const osf_definition *definition;
    osf_error *cause = NULL;
    osf_status status =
        osf_catalog_version(self->catalog, self->store, entry->workflow, entry->version, &definition, &cause);

    if (status != OSF_OK)
        return blame(self, entry->id, entry->revision, status, cause, err);
    OSF_EACH (const osf_token, token, instance->tokens)
        if (!osf_definition_activity(definition, token->activity))
            FAULT(self, instance, "it is at \"%s\", which version %" PRId64 " of \"%s\" does not have", token->activity,
                  entry->version, entry->workflow);
    osf_definition_release(definition);
    return OSF_OK;
}

/* Report the rows of `cursor` that belong to ids from `first` up to but not including `end`, where no instance is. */
static osf_status check_orphans(verifier *self, osf_cursor *cursor, osf_id first, uint64_t end, osf_error **err)
{
    for (const osf_item *item;; first = item->instance + 1) {
        OSF_TRY(osf_cursor_peek(cursor, first, &item, err));
        if (!item || (uint64_t)item->instance >= end)
            return OSF_OK;
        fault(self, item->instance, 0, "there is no such instance, but it has %s",
              cursor->part == OSF_PART_HISTORY ? "history" : "values");
        if (item->instance == INT64_MAX)
            return OSF_OK;
    }
}

static osf_status check_history(verifier *self, const osf_instance *instance, osf_error **err)
{
    int64_t count = 0;

    for (const osf_item *row;; self->history.next++) {
        OSF_TRY(osf_cursor_peek(&self->history, instance->entry.id, &row, err));
        if (!row || row->instance != instance->entry.id)
            break;
        if (row->number != ++count || !row->record) {
            FAULT(self, instance, "row %" PRId64 " of its history is %s", count,
                  row->number == count ? "damaged" : "missing");
            return OSF_OK;
        }
        self->transfer->counts.history_rows++;
        OSF_TRY(osf_transfer_tick(self->transfer, err));
    }
    if (count != instance->history_count)
        FAULT(self, instance, "its history has %" PRId64 " rows instead of %" PRId64, count, instance->history_count);
    return OSF_OK;
}

static osf_status check_value(verifier *self, const osf_instance *instance, int64_t key, osf_error **err)
{
    osf_arena arena = {0};
    osf_error *cause = NULL;
    osf_value value;
    osf_status status = self->store->type->load_value(self->store, instance->entry.id, key, &arena, &value, &cause);

    osf_arena_release(&arena);
    self->transfer->counts.values++;
    if (status == OSF_ENOTFOUND)
        FAULT(self, instance, "its value %" PRId64 " is missing", key);
    return blame(self, instance->entry.id, instance->entry.revision, status, cause, err);
}

static osf_status check_values(verifier *self, const osf_instance *instance, osf_error **err)
{
    osf_ids keys;
    size_t next = 0;

    OSF_TRY(osf_instance_apart_keys(&self->cursor.arena, instance, &keys));
    for (size_t i = 0; i < keys.count; i++)
        OSF_TRY(check_value(self, instance, keys.items[i], err));
    for (const osf_item *value;; self->values.next++) {
        OSF_TRY(osf_cursor_peek(&self->values, instance->entry.id, &value, err));
        if (!value || value->instance != instance->entry.id)
            return OSF_OK;
        while (next < keys.count && keys.items[next] < value->number)
            next++;
        if (next == keys.count || keys.items[next] != value->number)
            FAULT(self, instance, "no variable refers to its value %" PRId64, value->number);
    }
}

/* The instance `id` is to be the child of `instance` if `is_child`, and else its parent. */
static osf_status check_relative(verifier *self, const osf_instance *instance, osf_id id, bool is_child,
                                 osf_error **err)
{
    const char *role = is_child ? "sub-process" : "parent";
    osf_arena arena = {0};
    osf_error *cause = NULL;
    const osf_instance *other;
    osf_status status = osf_item_instance(self->store, &(osf_item){.instance = id}, &arena, &other, &cause);

    if (status == OSF_ENOTFOUND)
        FAULT(self, instance, "its %s %" PRId64 " is missing", role, id);
    if (status == OSF_OK && is_child &&
        (other->entry.parent != instance->entry.id || other->entry.state == OSF_COMPLETED))
        FAULT(self, instance, "it waits for instance %" PRId64 ", which is no running sub-process of it", id);
    osf_arena_release(&arena);
    return blame(self, instance->entry.id, instance->entry.revision, status, cause, err);
}

static osf_status check_instance(verifier *self, const osf_instance *instance, osf_error **err)
{
    const osf_entry *entry = &instance->entry;
    const char *flaw = osf_instance_flaw(instance);

    if (entry->id > self->last_id)
        FAULT(self, instance, "its id is above the counter, %" PRId64 ", and would be given out again", self->last_id);
    OSF_TRY(check_history(self, instance, err));
    OSF_TRY(check_values(self, instance, err));
    if (flaw) {
        FAULT(self, instance, "it %s", flaw);
        return OSF_OK;
    }
    OSF_TRY(osf_array_add(&self->sound, &self->cursor.arena, instance));
    OSF_TRY(check_definition(self, instance, err));
    OSF_EACH (const osf_token, token, instance->tokens)
        if (token->called)
            OSF_TRY(check_relative(self, instance, token->called, true, err));
    return entry->parent && !osf_state_is_final(entry->state)
               ? check_relative(self, instance, entry->parent, false, err)
               : OSF_OK;
}

static osf_status check_item(verifier *self, const osf_item *item, osf_error **err)
{
    const osf_instance *instance;
    osf_error *cause = NULL;
    osf_status status = osf_item_instance(self->store, item, &self->cursor.arena, &instance, NULL);

    /* Damage stays; an instance whose read failed only in passing must still be checked. */
    if (status != OSF_OK)
        status = osf_item_instance(self->store, item, &self->cursor.arena, &instance, &cause);
    self->transfer->counts.instances++;
    if (status != OSF_OK)
        return blame(self, item->instance, -1, status, cause, err);
    if (!item->record) {
        osf_cursor_reset(&self->history);
        osf_cursor_reset(&self->values);
    }
    OSF_TRY(check_instance(self, instance, err));
    return osf_transfer_tick(self->transfer, err);
}

static osf_status check_indexes(verifier *self, osf_id after, osf_id last, osf_error **err)
{
    osf_array faults = {0};

    if (self->store->type->audit)
        OSF_TRY(self->store->type->audit(self->store, &self->sound, after, last, &self->cursor.arena, &faults, err));
    OSF_EACH (const osf_item, item, faults) {
        const osf_instance *instance = osf_array_find_id(&self->sound, item->instance, NULL);
        fault(self, item->instance, instance ? instance->entry.revision : 0,
              "a row in %s does not agree with its live state", item->name);
    }
    return OSF_OK;
}

/* Check the next page, and all ids from *last on up to its end. */
static osf_status check_page(verifier *self, osf_id *last, osf_error **err)
{
    osf_id after = *last;

    self->sound = (osf_array){0};
    osf_cursor_reset(&self->history);
    osf_cursor_reset(&self->values);
    OSF_TRY(osf_cursor_turn(&self->cursor, err));
    OSF_TRY(self->store->type->count(self->store, OSF_PART_IDS, &self->last_id, err));
    for (uint32_t i = 0; i < self->cursor.items.count + self->cursor.is_last && *last < INT64_MAX; i++) {
        const osf_item *item = i < self->cursor.items.count ? self->cursor.items.items[i] : NULL;
        uint64_t end = item ? (uint64_t)item->instance : UINT64_MAX;
        OSF_TRY(check_orphans(self, &self->history, *last + 1, end, err));
        OSF_TRY(check_orphans(self, &self->values, *last + 1, end, err));
        if (item)
            OSF_TRY(check_item(self, item, err));
        *last = item ? item->instance : INT64_MAX;
    }
    return check_indexes(self, after, *last, err);
}

static osf_status check_source(verifier *self, const osf_item *item, osf_error **err)
{
    osf_arena arena = {0};
    osf_error *cause = NULL;
    osf_source source = {.name = item->name, .version = item->number};
    osf_status status = self->store->type->load_source(self->store, &arena, &source, &cause);

    osf_arena_release(&arena);
    self->transfer->counts.definitions++;
    return blame(self, 0, 0, status, cause, err);
}

static osf_status check_receipt(verifier *self, const osf_item *item, osf_error **err)
{
    self->transfer->counts.receipts++;
    if (!item->record)
        fault(self, 0, 0, "the receipt \"%s\" is damaged", item->key);
    else if (stored_revision(self, item->instance) == 0)
        fault(self, item->instance, 0, "there is no such instance, but it has the receipt \"%s\"", item->key);
    return osf_transfer_tick(self->transfer, err);
}

static osf_status check_part(verifier *self, osf_part part,
                             osf_status (*check)(verifier *, const osf_item *, osf_error **), osf_error **err)
{
    self->cursor.part = part;
    for (osf_cursor_reset(&self->cursor); !self->cursor.is_last;) {
        OSF_TRY(osf_cursor_turn(&self->cursor, err));
        OSF_EACH (const osf_item, item, self->cursor.items)
            OSF_TRY(check(self, item, err));
    }
    return OSF_OK;
}

static osf_status check_all(verifier *self, osf_configuration *configuration, osf_error **err)
{
    const int64_t *faults = &self->transfer->counts.faults;

    OSF_TRY(osf_transfer_store(configuration, &self->store, err));
    self->catalog = configuration->engine.catalog;
    self->cursor.store = self->history.store = self->values.store = self->store;
    for (osf_id last = 0; !self->cursor.is_last;)
        OSF_TRY(check_page(self, &last, err));
    OSF_TRY(check_part(self, OSF_PART_SOURCES, check_source, err));
    OSF_TRY(check_part(self, OSF_PART_RECEIPTS, check_receipt, err));
    if (*faults == 0)
        return OSF_OK;
    if (!self->first_id)
        return osf_fail(err, OSF_ESTATE, "faults in the store: %" PRId64 "; the first: %s", *faults, self->first);
    return osf_fail(err, OSF_ESTATE, "faults in the store: %" PRId64 "; the first, of instance %" PRId64 ": %s",
                    *faults, self->first_id, self->first);
}

osf_status osf_store_verify(osf_configuration *configuration, const osf_transfer_options *options,
                            osf_transfer_counts *counts, osf_error **err)
{
    osf_transfer transfer = osf_transfer_begin(options, err);
    verifier self = {.transfer = &transfer,
                     .cursor = {.part = OSF_PART_INSTANCES, .page_size = OSF_TRANSFER_INSTANCES},
                     .history = {.part = OSF_PART_HISTORY, .page_size = OSF_TRANSFER_ROWS},
                     .values = {.part = OSF_PART_VALUES, .page_size = OSF_TRANSFER_INSTANCES}};
    osf_status status = check_all(&self, configuration, err);

    osf_cursor_reset(&self.cursor);
    osf_cursor_reset(&self.history);
    osf_cursor_reset(&self.values);
    return osf_transfer_end(&transfer, status, counts, err);
}
