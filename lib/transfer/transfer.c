#include "lib/transfer/transfer.h"

#include "lib/basics/error.h"
#include "lib/kernel/configuration.h"

#include <inttypes.h>
#include <stdlib.h>

enum { TICKS_PER_REPORT = 1000, NOTE_MAX = 4096 };

osf_transfer osf_transfer_begin(const osf_transfer_options *options, osf_error **err)
{
    osf_error_begin(err);
    return (osf_transfer){.options = options ? *options : (osf_transfer_options){0}};
}

osf_status osf_transfer_end(const osf_transfer *transfer, osf_status status, osf_transfer_counts *counts,
                            osf_error **err)
{
    if (counts)
        *counts = transfer->counts;
    return osf_error_end(err, status);
}

osf_status osf_transfer_store(osf_configuration *configuration, osf_store **store, osf_error **err)
{
    if (!configuration) {
        osf_fail(err, OSF_EARGUMENT, "the configuration is NULL");
        return OSF_EARGUMENT;
    }
    *store = configuration->engine.store;
    return (*store)->type->scan ? OSF_OK : osf_fail(err, OSF_ECONFIG, "this store cannot list what it holds");
}

osf_status osf_transfer_tick(osf_transfer *transfer, osf_error **err)
{
    const osf_transfer_options *options = &transfer->options;

    if (++transfer->ticks % TICKS_PER_REPORT == 0 && options->progress &&
        !options->progress(&transfer->counts, options->data))
        return osf_fail(err, OSF_ESTATE, "stopped on request");
    return OSF_OK;
}

void osf_transfer_note(const osf_transfer *transfer, osf_id instance, const char *format, ...)
{
    char message[NOTE_MAX];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (transfer->options.note)
        transfer->options.note(instance, message, transfer->options.data);
    else if (instance)
        osf_log("osflow.store", OSF_LOG_WARNING, "instance %" PRId64 ": %s", instance, message);
    else
        osf_log("osflow.store", OSF_LOG_WARNING, "%s", message);
}

void osf_transfer_forget(osf_error **err)
{
    if (err) {
        osf_error_free(*err);
        *err = NULL;
    }
}

void osf_cursor_reset(osf_cursor *cursor)
{
    osf_arena_release(&cursor->arena);
    *cursor = (osf_cursor){.store = cursor->store, .part = cursor->part, .page_size = cursor->page_size};
}

static osf_status read_page(osf_cursor *cursor, osf_id first, osf_error **err)
{
    osf_cursor old = *cursor;
    osf_item after = old.items.count > 0 ? *(osf_item *)old.items.items[old.items.count - 1] : (osf_item){0};

    if (after.instance < first)
        after = (osf_item){.instance = cursor->part == OSF_PART_INSTANCES ? first - 1 : first};
    *cursor = (osf_cursor){.store = old.store, .part = old.part, .page_size = old.page_size};

    osf_status status = old.is_last ? OSF_OK
                                    : old.store->type->scan(old.store, old.part, &after, old.page_size, &cursor->arena,
                                                            &cursor->items, err);
    cursor->is_last = cursor->items.count < cursor->page_size;
    osf_arena_release(&old.arena);
    return status;
}

osf_status osf_cursor_turn(osf_cursor *cursor, osf_error **err)
{
    return read_page(cursor, 0, err);
}

osf_status osf_cursor_peek(osf_cursor *cursor, osf_id first, const osf_item **item, osf_error **err)
{
    for (;;) {
        for (; cursor->next < cursor->items.count; cursor->next++)
            if ((*item = cursor->items.items[cursor->next])->instance >= first)
                return OSF_OK;
        *item = NULL;
        if (cursor->is_last)
            return OSF_OK;
        OSF_TRY(read_page(cursor, first, err));
    }
}

osf_status osf_item_instance(osf_store *store, const osf_item *item, osf_arena *arena, const osf_instance **instance,
                             osf_error **err)
{
    osf_span image;

    if ((*instance = item->record))
        return OSF_OK;

    osf_instance *loaded = OSF_NEW(arena, osf_instance);
    if (!(*instance = loaded))
        return OSF_ENOMEM;
    OSF_TRY(store->type->load(store, item->instance, arena, &image, err));
    osf_status status = osf_instance_unpack(arena, image, loaded);
    return status == OSF_ESTORE ? osf_fail(err, status, "instance %" PRId64 " is damaged", item->instance) : status;
}

static void add_keys(osf_buffer *keys, const osf_array *variables)
{
    OSF_EACH (const osf_variable, variable, *variables)
        if (variable->apart)
            osf_buffer_append(keys, &variable->apart, sizeof variable->apart);
}

static int by_size(const void *left, const void *right)
{
    return (*(const int64_t *)left > *(const int64_t *)right) - (*(const int64_t *)left < *(const int64_t *)right);
}

osf_status osf_instance_apart_keys(osf_arena *arena, const osf_instance *instance, osf_ids *keys)
{
    osf_buffer found = {.arena = arena};

    if (instance->attachments.count > 0)
        osf_buffer_append(&found, instance->attachments.items, instance->attachments.count * sizeof(int64_t));
    if (instance->trail.count > 0)
        osf_buffer_append(&found, instance->trail.items, instance->trail.count * sizeof(int64_t));
    add_keys(&found, &instance->variables);
    OSF_EACH (const osf_token, token, instance->tokens)
        add_keys(&found, &token->variables);
    OSF_EACH (const osf_task_record, task, instance->tasks)
        add_keys(&found, &task->variables);
    *keys = (osf_ids){found.size / sizeof(int64_t), (const int64_t *)(const void *)found.data};
    if (found.data)
        qsort(found.data, keys->count, sizeof(int64_t), by_size);
    return found.failed ? OSF_ENOMEM : OSF_OK;
}

/* For records that start with their id. */
static bool ids_rise(const osf_array *records, int64_t last_key)
{
    int64_t last = 0;

    OSF_EACH (const int64_t, id, *records) {
        if (*id <= last || *id > last_key)
            return false;
        last = *id;
    }
    return true;
}

static bool variables_fit(const osf_array *variables, int64_t last_key)
{
    const char *last = NULL;

    OSF_EACH (const osf_variable, variable, *variables) {
        if (!variable->name || (last && strcmp(last, variable->name) >= 0) || variable->apart < 0 ||
            variable->apart > last_key)
            return false;
        last = variable->name;
    }
    return true;
}

const char *osf_instance_flaw(const osf_instance *instance)
{
    const osf_entry *entry = &instance->entry;
    int64_t last_key = instance->last_key;
    bool has_work = instance->tokens.count > 0;
    bool variables_are_sound = variables_fit(&instance->variables, last_key);

    if (entry->id < 1 || entry->revision < 1 || !entry->workflow || entry->version < 1 || instance->history_count < 0)
        return "lacks its id, revision, workflow or version";
    if (!ids_rise(&instance->tokens, last_key) || !ids_rise(&instance->tasks, last_key) ||
        !ids_rise(&instance->jobs, last_key))
        return "has tokens, tasks or jobs with ids that are out of order or above its last_key";
    OSF_EACH (const osf_token, token, instance->tokens) {
        if (!token->activity || (token->parent && !osf_array_find_id(&instance->tokens, token->parent, NULL)))
            return "has a token without its activity or its parent";
        variables_are_sound &= variables_fit(&token->variables, last_key);
    }
    OSF_EACH (const osf_task_record, task, instance->tasks) {
        variables_are_sound &= variables_fit(&task->variables, last_key);
        has_work |= !(task->flags & OSF_FLAG_OUTLIVES);
    }
    OSF_EACH (const osf_job_record, job, instance->jobs)
        if (!job->kind)
            return "has a job of no kind";
    if (!variables_are_sound)
        return "has variables that are unnamed, out of order or kept under a key above its last_key";
    if (osf_state_is_final(entry->state) && has_work)
        return "has ended, but still has tokens or tasks";
    return NULL;
}
