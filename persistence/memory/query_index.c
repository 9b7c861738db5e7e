#include "persistence/memory/query_index.h"

_Static_assert(OSF_BY_COUNT <= 32, "a bit for each field");

/* By rising number. One that becomes empty stays until a search passes it, since it is often filled again at once. */
typedef struct run_list {
    memory_run *items;
    uint32_t count;
    uint32_t capacity;
    memory_run first; /* where `items` points while one is enough, as for a business key */
} run_list;

void memory_index_init(memory_index *index)
{
    pthread_mutex_init(&index->building, NULL);
    pthread_mutex_init(&index->lock, NULL);
    for (size_t i = 0; i < OSF_BY_COUNT; i++)
        index->texts[i].arena = &index->arena;
}

void memory_index_release(memory_index *index)
{
    osf_arena_release(&index->arena);
    pthread_mutex_destroy(&index->building);
    pthread_mutex_destroy(&index->lock);
}

/* The place of the first run whose number is at least this. */
static uint32_t place_of(const run_list *runs, int64_t number)
{
    uint32_t low = 0;

    for (uint32_t high = runs->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (runs->items[middle].number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static run_list *add_list(osf_map *texts, osf_span text)
{
    run_list *runs = OSF_NEW(texts->arena, run_list);
    const char *key = osf_arena_copy(texts->arena, text.data, text.size);

    if (!runs || !key || osf_map_put_pointer(texts, key, runs) != OSF_OK)
        return NULL;
    *runs = (run_list){.items = &runs->first, .capacity = 1};
    return runs;
}

static osf_status insert_run(osf_arena *arena, run_list *runs, uint32_t place, int64_t number)
{
    if (runs->count == runs->capacity) {
        memory_run *items = OSF_NEW_ARRAY(arena, memory_run, (size_t)runs->capacity * 2);
        if (!items)
            return OSF_ENOMEM;
        runs->items = memcpy(items, runs->items, runs->count * sizeof *items);
        runs->capacity *= 2;
    }
    memmove(&runs->items[place + 1], &runs->items[place], (runs->count++ - place) * sizeof *runs->items);
    runs->items[place] = (memory_run){number, 0};
    return OSF_OK;
}

static osf_status mark(osf_map *texts, osf_span text, osf_id id, bool present)
{
    run_list *runs = osf_map_pointer(texts, text.data);
    int64_t number = id / MEMORY_RUN_SIZE;
    uint64_t bit = UINT64_C(1) << id % MEMORY_RUN_SIZE;

    if (!runs && !(runs = add_list(texts, text)))
        return OSF_ENOMEM;

    uint32_t place = place_of(runs, number);
    if (place == runs->count || runs->items[place].number != number)
        OSF_TRY(insert_run(texts->arena, runs, place, number));
    runs->items[place].bits = present ? runs->items[place].bits | bit : runs->items[place].bits & ~bit;
    return OSF_OK;
}

static osf_status mark_all(memory_index *index, osf_subject *subject, osf_search_field field, bool present)
{
    osf_row_walk walk = {.rows = osf_search_fields[field].rows};

    for (const void *row; (row = osf_subject_next_row(subject, &walk));) {
        osf_value value = osf_row_value(row, field);
        if (value.type == OSF_TEXT)
            OSF_TRY(mark(&index->texts[field], value.as.text, subject->instance.entry.id, present));
    }
    return OSF_OK;
}

osf_status memory_index_add(memory_index *index, osf_subject *subject, osf_search_field field)
{
    /* Reading the history takes a shard's lock, which must come first. */
    osf_subject_next_row(subject, &(osf_row_walk){.rows = osf_search_fields[field].rows});
    OSF_TRY(subject->status);
    pthread_mutex_lock(&index->lock);
    osf_status status = mark_all(index, subject, field, true);
    pthread_mutex_unlock(&index->lock);
    return status;
}

static bool keeps_entry_field(const osf_subject *old, const osf_subject *now, osf_search_field field)
{
    if (osf_search_fields[field].rows != OSF_ROWS_ENTRY)
        return false;

    const char *before = osf_value_text(osf_row_value(&old->instance.entry, field));
    const char *after = osf_value_text(osf_row_value(&now->instance.entry, field));
    return before && after && strcmp(before, after) == 0;
}

static osf_status replace(memory_index *index, osf_subject *old, osf_subject *now)
{
    for (uint32_t rest = index->fields; rest; rest &= rest - 1) {
        osf_search_field field = (osf_search_field)__builtin_ctz(rest);
        if (keeps_entry_field(old, now, field))
            continue;
        OSF_TRY(mark_all(index, old, field, false));
        OSF_TRY(mark_all(index, now, field, true));
    }
    return OSF_OK;
}

void memory_index_follow(memory_index *index, const osf_change *change, osf_arena *scratch)
{
    osf_subject old = {.has_history = true};
    osf_subject now = {.instance = *change->instance, .history = change->history, .has_history = true};
    osf_status status = change->old_revision ? osf_instance_unpack(scratch, change->old_image, &old.instance) : OSF_OK;

    pthread_mutex_lock(&index->lock);
    if (status != OSF_OK || replace(index, &old, &now) != OSF_OK)
        index->losses++;
    pthread_mutex_unlock(&index->lock);
}

static bool seek(run_list *runs, bool descending, memory_run *run)
{
    uint32_t low = place_of(runs, descending ? run->number + 1 : run->number);
    uint32_t high = low;

    while (descending && low > 0 && !runs->items[low - 1].bits)
        low--;
    while (!descending && high < runs->count && !runs->items[high].bits)
        high++;
    if (high > low)
        memmove(&runs->items[low], &runs->items[high], (runs->count - high) * sizeof *run);
    runs->count -= high - low;
    if (low == (descending ? 0 : runs->count))
        return false;
    *run = runs->items[descending ? low - 1 : low];
    return true;
}

bool memory_index_seek(memory_index *index, const osf_test *lead, bool descending, memory_run *run)
{
    pthread_mutex_lock(&index->lock);
    run_list *runs = osf_map_pointer(&index->texts[lead->field], lead->value.as.text.data);
    bool found = runs && seek(runs, descending, run);
    pthread_mutex_unlock(&index->lock);
    return found;
}
