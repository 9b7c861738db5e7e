#include "lib/basics/arena.h"

#include <stdio.h>
#include <stdlib.h>

enum { SMALLEST_CHUNK = 2048, LARGEST_CHUNK = 1024 * 1024, FIRST_ARRAY_CAPACITY = 4 };

struct osf_arena_chunk {
    struct osf_arena_chunk *older;
};

typedef struct result_header {
    osf_arena arena;
    void (*release)(const void *item);
    osf_array held;
} result_header;

bool osf_arenas_are_exact;

static size_t usual_chunk_size(const osf_arena *arena)
{
    return arena->reserved < SMALLEST_CHUNK  ? SMALLEST_CHUNK
           : arena->reserved < LARGEST_CHUNK ? arena->reserved
                                             : LARGEST_CHUNK;
}

static char *add_chunk(osf_arena *arena, size_t size)
{
    if (arena->budget && arena->reserved + size > arena->budget) {
        arena->is_spent = true;
        return NULL;
    }

    struct osf_arena_chunk *chunk = osf_heap_resize(NULL, sizeof *chunk + size);
    if (!chunk)
        return NULL;
    chunk->older = arena->chunks;
    arena->chunks = chunk;
    arena->reserved += size;
    return (char *)(chunk + 1);
}

bool osf_arena_renew(osf_arena *arena)
{
    size_t size = usual_chunk_size(arena);
    char *block = osf_arenas_are_exact ? NULL : add_chunk(arena, size);

    if (block) {
        arena->next = block;
        arena->end = block + size;
    }
    return block != NULL;
}

void *osf_arena_grow(osf_arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2)
        return NULL;
    if (osf_arenas_are_exact)
        return add_chunk(arena, size);
    size = (size + OSF_ARENA_ALIGNMENT - 1) & ~(size_t)(OSF_ARENA_ALIGNMENT - 1);
    /* A big block gets a chunk of its own, so that the rest of the present chunk is not wasted. */
    if (size > usual_chunk_size(arena) / 2)
        return add_chunk(arena, size);
    if (!osf_arena_renew(arena))
        return NULL;
    arena->next += size;
    return arena->next - size;
}

void osf_arena_release(osf_arena *arena)
{
    while (OSF_RARELY(arena->chunks)) {
        struct osf_arena_chunk *chunk = arena->chunks;
        arena->chunks = chunk->older;
        osf_heap_free(chunk);
    }
    osf_arena_init(arena, NULL, 0);
}

osf_arena *osf_arena_new(void)
{
    return osf_heap_new(sizeof(osf_arena));
}

void osf_arena_free(osf_arena *arena)
{
    if (arena)
        osf_arena_release(arena);
    osf_heap_free(arena);
}

void *osf_arena_array(osf_arena *arena, size_t count, size_t size)
{
    size_t total;

    if (__builtin_mul_overflow(count, size, &total))
        return NULL;
    void *block = osf_arena_take(arena, total);
    return block ? memset(block, 0, total) : NULL;
}

char *osf_arena_copy(osf_arena *arena, const void *data, size_t size)
{
    return size < SIZE_MAX ? osf_arena_text(arena, data, size) : NULL;
}

osf_status osf_arena_keep(osf_arena *arena, const char *text, const char **copy)
{
    *copy = text ? osf_arena_copy(arena, text, strlen(text)) : NULL;
    return text && !*copy ? OSF_ENOMEM : OSF_OK;
}

char *osf_arena_vformat(osf_arena *arena, const char *format, va_list arguments)
{
    va_list again;

    va_copy(again, arguments);
    int size = vsnprintf(NULL, 0, format, again);
    va_end(again);

    char *text = size < 0 ? NULL : osf_arena_take(arena, (size_t)size + 1);
    if (text)
        vsnprintf(text, (size_t)size + 1, format, arguments);
    return text;
}

char *osf_arena_format(osf_arena *arena, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = osf_arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

osf_status osf_array_grow(osf_array *array, osf_arena *arena)
{
    if (array->capacity > UINT32_MAX / 2)
        return OSF_ENOMEM;

    uint32_t capacity = array->capacity ? array->capacity * 2 : FIRST_ARRAY_CAPACITY;
    void **items = osf_arena_take(arena, capacity * sizeof *items);
    if (!items)
        return OSF_ENOMEM;
    if (array->count > 0)
        memcpy(items, array->items, array->count * sizeof *items);
    array->items = items;
    array->capacity = capacity;
    return OSF_OK;
}

osf_status osf_array_insert(osf_array *array, osf_arena *arena, size_t index, const void *item)
{
    OSF_TRY(osf_array_add(array, arena, item));
    if (index + 1 < array->count) {
        memmove(array->items + index + 1, array->items + index, (array->count - 1 - index) * sizeof *array->items);
        array->items[index] = (void *)item;
    }
    return OSF_OK;
}

void osf_array_remove(osf_array *array, size_t index)
{
    array->count--;
    if (index < array->count)
        memmove(array->items + index, array->items + index + 1, (array->count - index) * sizeof *array->items);
}

static int by_bytes(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void osf_array_sort_text(osf_array *array)
{
    if (array->count > 1)
        qsort(array->items, array->count, sizeof *array->items, by_bytes);
}

void *osf_array_find_id(const osf_array *array, int64_t id, size_t *index)
{
    size_t low = 0;
    size_t high = array->count;

    while (low < high) {
        size_t middle = (low + high) / 2;
        if (*(const int64_t *)array->items[middle] < id)
            low = middle + 1;
        else
            high = middle;
    }
    if (index)
        *index = low;
    return low < array->count && *(const int64_t *)array->items[low] == id ? array->items[low] : NULL;
}

void *osf_array_search(const osf_array *array, size_t offset, const char *key, size_t *index)
{
    size_t low = 0;
    size_t high = array->count;

    while (low < high) {
        size_t middle = (low + high) / 2;
        const char *other = *(const char **)(void *)((char *)array->items[middle] + offset);
        int order = key[0] != other[0] ? (unsigned char)key[0] - (unsigned char)other[0] : strcmp(key, other);
        if (order == 0) {
            *index = middle;
            return array->items[middle];
        }
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    *index = low;
    return NULL;
}

void *osf_result_new(size_t size)
{
    result_header *header = osf_heap_new(sizeof *header + size);

    return header ? header + 1 : NULL;
}

osf_arena *osf_result_arena(void *result)
{
    return &((result_header *)result - 1)->arena;
}

void osf_result_hold(void *result, void (*release)(const void *item), osf_array held)
{
    result_header *header = (result_header *)result - 1;

    header->release = release;
    header->held = held;
}

void osf_free(const void *result)
{
    if (!result)
        return;

    result_header *header = (result_header *)result - 1;
    OSF_EACH (const void, item, header->held)
        header->release(item);
    osf_arena_release(&header->arena);
    osf_heap_free(header);
}
