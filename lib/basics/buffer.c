#include "lib/basics/arena.h"

enum { FIRST_CAPACITY = 128 };

char *osf_buffer_reserve(osf_buffer *buffer, size_t size)
{
    if (buffer->failed)
        return NULL;
    if (size >= buffer->capacity - buffer->size) {
        size_t capacity = (buffer->capacity ? buffer->capacity * 2 : FIRST_CAPACITY) + size;
        char *data = size < SIZE_MAX / 4 ? osf_arena_take(buffer->arena, capacity) : NULL;
        if (!data) {
            buffer->failed = true;
            return NULL;
        }
        if (buffer->size > 0)
            memcpy(data, buffer->data, buffer->size);
        buffer->data = data;
        buffer->capacity = capacity;
    }
    return buffer->data + buffer->size;
}

void osf_buffer_append(osf_buffer *buffer, const void *data, size_t size)
{
    char *end = osf_buffer_reserve(buffer, size);

    if (end && size > 0) {
        memcpy(end, data, size);
        buffer->size += size;
    }
}

void osf_buffer_text(osf_buffer *buffer, const char *text)
{
    osf_buffer_append(buffer, text, strlen(text));
}

void osf_buffer_format(osf_buffer *buffer, const char *format, ...)
{
    va_list arguments;
    int64_t first[32];
    osf_arena scratch;

    osf_arena_init(&scratch, first, sizeof first);
    va_start(arguments, format);
    const char *text = osf_arena_vformat(&scratch, format, arguments);
    va_end(arguments);
    if (text)
        osf_buffer_text(buffer, text);
    else
        buffer->failed = true;
    osf_arena_release(&scratch);
}

char *osf_buffer_finish(osf_buffer *buffer)
{
    char *end = osf_buffer_reserve(buffer, 0);

    if (!end)
        return NULL;
    *end = '\0';
    return buffer->data;
}
