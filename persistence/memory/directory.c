/* The directory, as one sorted array. Each row is one block of the heap, with its text behind it. */
#include "persistence/memory/memory.h"

static int compare(const osf_directory_row *a, const osf_directory_row *b)
{
    int order = strcmp(a->kind, b->kind);

    order = order ? order : strcmp(a->name, b->name ? b->name : "");
    return order ? order : strcmp(a->item, b->item ? b->item : "");
}

/* The index of the first row that is not before `key`, or with `past` the first after it. */
static size_t seek(const osf_array *rows, const osf_directory_row *key, bool past)
{
    size_t low = 0;

    for (size_t high = rows->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare(rows->items[middle], key) < (int)past)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Move *index to the next row that fits `pattern`, if there is one. */
static bool find_next(const osf_array *rows, const osf_directory_row *pattern, size_t *index)
{
    for (; *index < rows->count; ++*index) {
        const osf_directory_row *row = rows->items[*index];
        if (strcmp(row->kind, pattern->kind) != 0 || (pattern->name && strcmp(row->name, pattern->name) != 0))
            return false;
        if (!pattern->item || strcmp(row->item, pattern->item) == 0)
            return true;
    }
    return false;
}

static size_t size_of(const osf_directory_row *row)
{
    return sizeof *row + strlen(row->kind) + strlen(row->name) + strlen(row->item) +
           strlen(row->data ? row->data : "") + sizeof *row / sizeof row->kind;
}

/* Copy `row` into `block` of size_of(row) bytes, unless that is NULL. */
static osf_directory_row *copy_into(osf_directory_row *block, const osf_directory_row *row)
{
    if (!block)
        return NULL;

    const char **texts[] = {&block->kind, &block->name, &block->item, &block->data};
    char *end = (char *)(block + 1);
    *block = *row;
    for (size_t i = 0; i < OSF_COUNT(texts) && *texts[i]; i++) {
        const char *text = *texts[i];
        *texts[i] = end;
        end = stpcpy(end, text) + 1;
    }
    return block;
}

static osf_status list(const osf_array *kept, const osf_directory_range *range, osf_arena *arena, osf_array *rows)
{
    osf_directory_row after = {range->pattern.kind, range->after_name, range->after_item, NULL};
    size_t first = seek(kept, &range->pattern, false);
    size_t index = after.name ? seek(kept, &after, true) : first;

    index = index < first ? first : index;
    for (size_t left = range->limit ? range->limit : SIZE_MAX; left && find_next(kept, &range->pattern, &index);
         left--) {
        const osf_directory_row *row = kept->items[index++];
        row = copy_into(osf_arena_take(arena, size_of(row)), row);
        OSF_TRY(row ? osf_array_add(rows, arena, row) : OSF_ENOMEM);
    }
    return OSF_OK;
}

osf_status memory_list_directory(osf_store *base, const osf_directory_range *range, osf_arena *arena, osf_array *rows,
                                 osf_error **err)
{
    memory_store *store = (memory_store *)base;

    /* Commands ask for groups, and should share no lock where nobody keeps any. */
    if (!atomic_load(&store->has_directory))
        return OSF_OK;
    pthread_mutex_lock(&store->lock);
    osf_status status = list(&store->directory, range, arena, rows);
    pthread_mutex_unlock(&store->lock);
    return status;
}

static void drop(osf_array *rows, const osf_directory_row *pattern)
{
    for (size_t index = seek(rows, pattern, false); find_next(rows, pattern, &index);) {
        osf_heap_free(rows->items[index]);
        osf_array_remove(rows, index);
    }
}

/* Make the array large enough for `more` rows, so that adding them cannot fail. */
static osf_status make_room(memory_store *store, size_t more)
{
    uint32_t count = store->directory.count;
    osf_status status = OSF_OK;

    for (size_t i = 0; i < more && status == OSF_OK; i++)
        status = osf_array_add(&store->directory, &store->arena, NULL);
    store->directory.count = count;
    return status;
}

static osf_status apply(memory_store *store, const osf_directory_change *change, osf_directory_row **copies)
{
    osf_array *rows = &store->directory;

    for (size_t i = 0; i < change->put_count; i++)
        if (!(copies[i] = copy_into(osf_heap_new(size_of(&change->put[i])), &change->put[i])))
            return OSF_ENOMEM;
    OSF_TRY(make_room(store, change->put_count));
    atomic_store(&store->has_directory, true);
    for (size_t i = 0; i < change->dropped_count; i++)
        drop(rows, &change->dropped[i]);
    for (size_t i = 0; i < change->put_count; i++) {
        drop(rows, copies[i]);
        osf_array_insert(rows, &store->arena, seek(rows, copies[i], false), copies[i]);
        copies[i] = NULL;
    }
    return OSF_OK;
}

osf_status memory_change_directory(osf_store *base, const osf_directory_change *change, osf_error **err)
{
    memory_store *store = (memory_store *)base;
    osf_directory_row **copies = osf_heap_new((change->put_count + 1) * sizeof(osf_directory_row *));

    if (!copies)
        return OSF_ENOMEM;
    pthread_mutex_lock(&store->lock);
    osf_status status = apply(store, change, copies);
    pthread_mutex_unlock(&store->lock);
    for (size_t i = 0; i < change->put_count; i++)
        osf_heap_free(copies[i]);
    osf_heap_free(copies);
    return status;
}
