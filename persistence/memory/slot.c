#include "persistence/memory/slot.h"

struct memory_value {
    memory_value *next;
    int64_t key;
    size_t size;
    char image[];
};

static void free_values(memory_value *value)
{
    while (value) {
        memory_value *next = value->next;
        osf_heap_free(value);
        value = next;
    }
}

static OSF_OUT_OF_LINE osf_status pack_values(const osf_array *values, osf_arena *scratch, memory_value **packed)
{
    OSF_EACH (const osf_apart_value, written, *values) {
        osf_span image;
        OSF_TRY(osf_value_pack(scratch, written->value, &image));
        memory_value *value = osf_heap_resize(NULL, sizeof *value + image.size);
        if (!value)
            return OSF_ENOMEM;
        *value = (memory_value){*packed, written->key, image.size};
        memcpy(value->image, image.data, image.size);
        *packed = value;
    }
    return OSF_OK;
}

osf_status memory_update_pack(memory_update *update, osf_arena *scratch)
{
    const osf_change *change = update->change;
    uint32_t count = change->history.count;

    if (!(update->rows = osf_arena_take(scratch, count * sizeof *update->rows)))
        return OSF_ENOMEM;
    for (uint32_t i = 0; i < count; i++) {
        OSF_TRY(osf_history_pack(scratch, change->history.items[i], &update->rows[i]));
        update->rows_size += update->rows[i].size;
    }
    if (OSF_RARELY(change->written.count > 0))
        OSF_TRY(pack_values(&change->written, scratch, &update->values));
    if (OSF_RARELY(change->instance->jobs.count > 0))
        OSF_TRY(memory_jobs_make(change->instance, scratch, &update->jobs));
    return OSF_OK;
}

/* Where the row with this sequence ends. */
static uint32_t *row_end(const memory_slot *slot, uint32_t sequence)
{
    return (uint32_t *)(void *)(slot->block + slot->capacity) - sequence;
}

static uint32_t size_of_rows(const memory_slot *slot, uint32_t count)
{
    return count > 0 ? *row_end(slot, count) : 0;
}

osf_status memory_update_reserve(memory_update *update, memory_pool *pool)
{
    const osf_change *change = update->change;
    memory_slot *slot = update->slot;
    size_t ends_size = slot->history_count * sizeof(uint32_t);
    size_t needed = size_of_rows(slot, slot->history_count) + update->rows_size + change->image.size + ends_size +
                    change->history.count * sizeof(uint32_t);

    if (OSF_RARELY(slot->revision != change->old_revision))
        return OSF_ECONFLICT;
    if (needed <= slot->capacity)
        return OSF_OK;

    size_t old_capacity = slot->capacity;
    char *block = memory_pool_grow(pool, slot->block, &slot->capacity, needed);
    if (OSF_RARELY(!block))
        return OSF_ENOMEM;
    if (ends_size > 0)
        memmove(block + slot->capacity - ends_size, block + old_capacity - ends_size, ends_size);
    slot->block = block;
    return OSF_OK;
}

static memory_value **find_value(memory_value **link, int64_t key)
{
    while (*link && (*link)->key != key)
        link = &(*link)->next;
    return link;
}

static OSF_OUT_OF_LINE void apply_values(memory_update *update)
{
    memory_slot *slot = update->slot;

    while (update->values) {
        memory_value *value = update->values;
        update->values = value->next;
        value->next = slot->values;
        slot->values = value;
    }
    for (uint32_t i = 0; i < update->change->dropped.count; i++) {
        const osf_apart_value *dropped = update->change->dropped.items[i];
        memory_value **link = find_value(&slot->values, dropped->key);
        memory_value *value = *link;
        if (value)
            *link = value->next;
        osf_heap_free(value);
    }
}

void memory_update_apply(memory_update *update)
{
    const osf_change *change = update->change;
    memory_slot *slot = update->slot;
    uint32_t end = size_of_rows(slot, slot->history_count);

    for (uint32_t i = 0; i < change->history.count; i++) {
        memcpy(slot->block + end, update->rows[i].data, update->rows[i].size);
        end += (uint32_t)update->rows[i].size;
        *row_end(slot, ++slot->history_count) = end;
    }
    slot->revision = change->instance->entry.revision;
    slot->image_size = (uint32_t)change->image.size;
    if (change->image.size > 0)
        memcpy(slot->block + end, change->image.data, change->image.size);
    if (OSF_RARELY(update->values || change->dropped.count > 0))
        apply_values(update);
}

void memory_update_release(memory_update *update)
{
    if (OSF_RARELY(update->values))
        free_values(update->values);
    if (OSF_RARELY(update->jobs))
        memory_jobs_free(update->jobs);
}

osf_span memory_slot_image(const memory_slot *slot, osf_arena *arena)
{
    char *copy = osf_arena_take(arena, slot->image_size);

    if (copy)
        memcpy(copy, slot->block + size_of_rows(slot, slot->history_count), slot->image_size);
    return (osf_span){copy, slot->image_size};
}

osf_status memory_slot_value(const memory_slot *slot, int64_t key, osf_arena *arena, osf_value *value)
{
    memory_value *first = slot->values;
    const memory_value *kept = *find_value(&first, key);

    if (!kept)
        return OSF_ENOTFOUND;
    osf_span image = {osf_arena_copy(arena, kept->image, kept->size), kept->size};
    return image.data ? osf_value_unpack(arena, image, value) : OSF_ENOMEM;
}

int64_t memory_slot_next_key(const memory_slot *slot, int64_t after)
{
    int64_t next = 0;

    for (const memory_value *value = slot->values; value; value = value->next)
        if (value->key > after && (next == 0 || value->key < next))
            next = value->key;
    return next;
}

static osf_span row_image(const memory_slot *slot, uint32_t sequence)
{
    uint32_t start = size_of_rows(slot, sequence - 1);

    return (osf_span){slot->block + start, *row_end(slot, sequence) - start};
}

static bool is_wanted(const osf_history_row *row, const osf_history_range *range)
{
    if (range->kinds && !(range->kinds & OSF_KIND_BIT(row->kind)))
        return false;
    return !range->activity ||
           (row->kind == OSF_HISTORY_STEP && row->activity && strcmp(row->activity, range->activity) == 0);
}

osf_status memory_slot_history(const memory_slot *slot, const osf_history_range *range, osf_arena *arena,
                               osf_array *rows)
{
    int64_t newest = range->before <= slot->history_count ? range->before - 1 : slot->history_count;
    size_t found = 0;

    for (int64_t sequence = newest; sequence > 0 && (range->limit == 0 || found < range->limit); sequence--) {
        osf_span image = row_image(slot, (uint32_t)sequence);
        if (range->activity || range->kinds) {
            osf_history_row seen;
            OSF_TRY(osf_history_unpack(arena, image, &seen));
            if (!is_wanted(&seen, range))
                continue;
        }
        osf_history_row *row = OSF_NEW(arena, osf_history_row);
        if (!row || !(image.data = osf_arena_copy(arena, image.data, image.size)))
            return OSF_ENOMEM;
        OSF_TRY(osf_history_unpack(arena, image, row));
        OSF_TRY(osf_array_add(rows, arena, row));
        found++;
    }
    return OSF_OK;
}

void memory_slot_clear(memory_slot *slot, memory_pool *pool)
{
    memory_pool_give_back(pool, slot->block, slot->capacity);
    free_values(slot->values);
    memory_jobs_free(slot->jobs);
    *slot = (memory_slot){0};
}
