/* For those who write stores, factories and handlers: errors, memory, text buffers and the log. */
#ifndef OSFLOW_SYS_SUPPORT_H
#define OSFLOW_SYS_SUPPORT_H

#include <osflow/value.h>
#include <stdarg.h>

/** Return from the enclosing function with the status of `call`, unless that is OSF_OK. */
#define OSF_TRY(call) \
    do { \
        osf_status osf_tried = (call); \
        if (__builtin_expect(osf_tried != OSF_OK, 0)) \
            return osf_tried; \
    } while (0)

#define OSF_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/**
 * Put a new error into *err, unless `err` is NULL. OSF_ENOMEM needs no error: just return it.
 *
 * @return `status`
 */
OSF_API OSF_COLD osf_status osf_fail(osf_error **err, osf_status status, const char *format, ...) OSF_PRINTF(3, 4);

/** As osf_fail(), for a cause that lies in `file` (or NULL) at `line` (or 0). */
OSF_API OSF_COLD osf_status osf_fail_at(osf_error **err, osf_status status, const char *file, int line,
                                        const char *format, ...) OSF_PRINTF(5, 6);

/** The one of `choices`, which ends with NULL, that `text` looks like a misspelling of; or NULL. */
OSF_API const char *osf_text_closest(const char *text, const char *const *choices);

/** Log under a category such as "osflow.store". */
OSF_API void osf_log(const char *category, osf_log_level level, const char *format, ...) OSF_PRINTF(3, 4);

/** Zeroed memory from the allocator of osf_set_allocator(); NULL when there is none. */
OSF_API void *osf_heap_new(size_t size);

/** As realloc(), with that allocator. */
OSF_API void *osf_heap_resize(void *block, size_t size);

/** NULL is ignored. */
OSF_API void osf_heap_free(void *block);

/** An arena hands out memory that is all released together. One thread at a time. NULL when out of memory. */
OSF_API osf_arena *osf_arena_new(void);

/** Release it with all that it has handed out. NULL is ignored. */
OSF_API void osf_arena_free(osf_arena *arena);

/** Zeroed memory for `count` items of `size` bytes; NULL when there is none. */
OSF_API void *osf_arena_array(osf_arena *arena, size_t count, size_t size);

#define OSF_NEW(arena, type) ((type *)osf_arena_array(arena, 1, sizeof(type)))
#define OSF_NEW_ARRAY(arena, type, count) ((type *)osf_arena_array(arena, count, sizeof(type)))

/** A copy of `size` bytes with a NUL after them; NULL when out of memory. */
OSF_API char *osf_arena_copy(osf_arena *arena, const void *data, size_t size);

/** Formatted text; NULL when out of memory. */
OSF_API char *osf_arena_format(osf_arena *arena, const char *format, ...) OSF_PRINTF(2, 3);

/** The same from a va_list. */
OSF_API char *osf_arena_vformat(osf_arena *arena, const char *format, va_list arguments) OSF_PRINTF(2, 0);

/** Copy `value` and all that it contains. @return OSF_OK, OSF_ENOMEM or OSF_ELIMIT. */
OSF_API osf_status osf_value_copy(osf_arena *arena, osf_value value, osf_value *copy);

/** Growing text in an arena. Start with `{.arena = arena}`, append freely, and test for failure once at the end. */
typedef struct osf_buffer {
    osf_arena *arena;
    char *data;
    size_t size;
    size_t capacity;
    bool failed;
} osf_buffer;

/** Make room for `size` more bytes and a NUL. @return where they go, or NULL. The writer adds to buffer->size. */
OSF_API char *osf_buffer_reserve(osf_buffer *buffer, size_t size);

/** Append `size` bytes. */
OSF_API void osf_buffer_append(osf_buffer *buffer, const void *data, size_t size);

/** Append text. */
OSF_API void osf_buffer_text(osf_buffer *buffer, const char *text);

/** Append formatted text. */
OSF_API void osf_buffer_format(osf_buffer *buffer, const char *format, ...) OSF_PRINTF(2, 3);

/** The text so far, with a NUL after it; NULL if memory ran out. */
OSF_API char *osf_buffer_finish(osf_buffer *buffer);

#endif
