/*
 * Records and values into images. A record is a 32-bit mask of the members that are not 0, NULL or empty, and then
 * those. Integers and counts are varints, times and doubles 8 bytes, all little-endian. Text has a size and a NUL.
 */
#include "lib/basics/value.h"
#include "lib/records/layouts.h"

#include <endian.h>

/* Whatever makes room makes SLACK more, so that the numbers and short texts of a record need no test of their own. */
enum { LONGEST_VARINT = 10, SHORT_TEXT = 16, SLACK = 32 * (SHORT_TEXT + 3) + 16 };

/* Each function takes the place to write at and returns the next; NULL once `status` says why it cannot. */
typedef struct image_writer {
    osf_arena *arena;
    char *start;
    char *end;
    osf_status status;
} image_writer;

static OSF_COLD char *grow(image_writer *out, const char *at, size_t size)
{
    size_t used = (uintptr_t)at - (uintptr_t)out->start;
    size_t capacity = 2 * (used + SLACK) + size;
    char *start = osf_arena_grow(out->arena, capacity);

    if (!start)
        return NULL;
    if (used > 0)
        memcpy(start, out->start, used);
    out->start = start;
    out->end = start + capacity;
    return start + used;
}

static inline char *room(image_writer *out, char *at, size_t size)
{
    return size + SLACK < (uintptr_t)out->end - (uintptr_t)at ? at : grow(out, at, size);
}

static inline char *put_varint(char *at, uint64_t number)
{
    for (; OSF_RARELY(number >= 0x80); number >>= 7)
        *at++ = (char)(number | 0x80);
    *at = (char)number;
    return at + 1;
}

static inline char *put_word(char *at, const void *word)
{
    uint64_t bits;

    memcpy(&bits, word, sizeof bits);
    bits = htole64(bits);
    memcpy(at, &bits, sizeof bits);
    return at + sizeof bits;
}

static inline char *put_bytes(image_writer *out, char *at, const char *data, size_t size)
{
    if (OSF_RARELY(size > SHORT_TEXT) && !(at = room(out, at, size + LONGEST_VARINT + 1)))
        return NULL;
    at = put_varint(at, size);
    osf_copy_bytes(at, data, size);
    at[size] = '\0';
    return at + size + 1;
}

static OSF_OUT_OF_LINE char *put_long_text(image_writer *out, char *at, const char *text)
{
    return put_bytes(out, at, text, strlen(text));
}

/* Most names are so short that copying them takes less than measuring them first. */
static OSF_OUT_OF_LINE char *put_text(image_writer *out, char *at, const char *text)
{
    UNROLLED
    for (size_t size = 0; size < SHORT_TEXT; size++) {
        if ((at[1 + size] = text[size]) == '\0') {
            *at = (char)size;
            return at + size + 2;
        }
    }
    return put_long_text(out, at, text);
}

static char *put_value(image_writer *out, char *at, const osf_value *value, int depth);

static OSF_OUT_OF_LINE char *put_container(image_writer *out, char *at, const osf_value *value, int depth)
{
    bool is_map = value->type == OSF_MAP;
    size_t count = is_map ? osf_map_count(value->as.map) : osf_list_count(value->as.list);

    if (depth == OSF_DEPTH_MAX && count > 0) {
        out->status = OSF_ELIMIT;
        return NULL;
    }
    at = put_varint(at, count);
    for (size_t i = 0; at && i < count; i++) {
        if ((at = room(out, at, 0)) && is_map)
            at = put_text(out, at, value->as.map->entries[i].key);
        if (at)
            at = put_value(out, at, is_map ? &value->as.map->entries[i].value : &value->as.list->items[i], depth + 1);
    }
    return at ? room(out, at, 0) : NULL;
}

static char *put_value(image_writer *out, char *at, const osf_value *value, int depth)
{
    *at++ = (char)(value->type == OSF_OBJECT ? OSF_NULL : value->type);
    switch (value->type) {
    case OSF_BOOL:
        return put_varint(at, value->as.boolean);
    case OSF_INT:
        return put_varint(at, (uint64_t)value->as.integer);
    case OSF_DOUBLE:
    case OSF_TIME:
        return put_word(at, &value->as);
    case OSF_TEXT:
    case OSF_BYTES:
        return put_bytes(out, at, value->as.bytes.data, value->as.bytes.size);
    case OSF_LIST:
    case OSF_MAP:
        return put_container(out, at, value, depth);
    default:
        return at;
    }
}

OSF_SPECIALISED bool is_present(osf_field_type type, const void *member)
{
    switch (type) {
    case OSF_FIELD_STATE:
        return *(const osf_state *)member != OSF_CREATED;
    case OSF_FIELD_TEXT:
        return *(const char *const *)member != NULL;
    case OSF_FIELD_IDS:
        return ((const osf_ids *)member)->count > 0;
    case OSF_FIELD_VALUE:
        return ((const osf_value *)member)->type != OSF_NULL;
    case OSF_FIELD_RECORDS:
        return ((const osf_array *)member)->count > 0;
    default:
        return *(const int64_t *)member != 0;
    }
}

static inline char *put_ids(image_writer *out, char *at, const osf_ids *ids)
{
    if (!(at = room(out, at, (ids->count + 1) * LONGEST_VARINT)))
        return NULL;
    at = put_varint(at, ids->count);
    for (size_t i = 0; i < ids->count; i++)
        at = put_varint(at, (uint64_t)ids->items[i]);
    return at;
}

static char *put_variables(image_writer *out, char *at, const osf_array *variables);
static char *put_tokens(image_writer *out, char *at, const osf_array *tokens);
static char *put_changes(image_writer *out, char *at, const osf_array *changes);
static char *put_others(image_writer *out, char *at, const osf_layout *layout, const osf_array *records);

/* The layouts that most commands meet have code of their own. */
OSF_SPECIALISED char *put_records(image_writer *out, char *at, const osf_layout *layout, const osf_array *records)
{
    if (layout == &variable_layout)
        return put_variables(out, at, records);
    if (layout == &token_layout)
        return put_tokens(out, at, records);
    return layout == &change_layout ? put_changes(out, at, records) : put_others(out, at, layout, records);
}

OSF_SPECIALISED char *put_member(image_writer *out, char *at, const osf_field *field, const void *member)
{
    switch (field->type) {
    case OSF_FIELD_INT:
        return put_varint(at, *(const uint64_t *)member);
    case OSF_FIELD_TIME:
        return put_word(at, member);
    case OSF_FIELD_STATE:
        return put_varint(at, *(const osf_state *)member);
    case OSF_FIELD_TEXT:
        return put_text(out, at, *(const char *const *)member);
    case OSF_FIELD_IDS:
        return put_ids(out, at, member);
    case OSF_FIELD_VALUE:
        return put_value(out, at, member, 0);
    default:
        return put_records(out, at, field->items, member);
    }
}

OSF_SPECIALISED char *put_record(image_writer *out, char *at, const osf_layout *layout, const void *record)
{
    size_t field_count = layout->field_count;
    uint32_t mask = 0;

    if (!(at = room(out, at, 0)))
        return NULL;

    size_t start = (size_t)(at - out->start);
    at += sizeof mask;
    UNROLLED
    for (size_t i = 0; i < field_count; i++) {
        const void *member = (const char *)record + layout->fields[i].offset;
        if (!is_present(layout->fields[i].type, member))
            continue;
        mask |= 1U << i;
        if (!(at = put_member(out, at, &layout->fields[i], member)))
            return NULL;
    }
    mask = htole32(mask);
    memcpy(out->start + start, &mask, sizeof mask);
    return at;
}

OSF_SPECIALISED char *put_each(image_writer *out, char *at, const osf_layout *layout, const osf_array *records)
{
    at = put_varint(at, records->count);
    for (void *const *item = records->items, *const *end = item + records->count; at && item < end; item++)
        at = put_record(out, at, layout, *item);
    return at ? room(out, at, 0) : NULL;
}

static char *put_tokens(image_writer *out, char *at, const osf_array *tokens)
{
    return put_each(out, at, &token_layout, tokens);
}

static char *put_changes(image_writer *out, char *at, const osf_array *changes)
{
    return put_each(out, at, &change_layout, changes);
}

static char *put_others(image_writer *out, char *at, const osf_layout *layout, const osf_array *records)
{
    return layout == &task_layout ? put_each(out, at, &task_layout, records) : put_each(out, at, layout, records);
}

/* One that no command has touched since it was unpacked still has its bytes. */
static bool is_untouched(const osf_variable *variable)
{
    return variable->image.data && !variable->change;
}

static char *put_variables(image_writer *out, char *at, const osf_array *variables)
{
    const osf_variable *const *item = (const osf_variable *const *)variables->items;
    const osf_variable *const *end = item + variables->count;

    at = put_varint(at, variables->count);
    while (at && item < end) {
        if (!is_untouched(*item)) {
            at = put_record(out, at, &variable_layout, *item++);
            continue;
        }

        osf_span run = (*item++)->image;
        for (; item < end && (*item)->image.data == run.data + run.size && is_untouched(*item); item++)
            run.size += (*item)->image.size;
        if ((at = room(out, at, run.size)))
            at = mempcpy(at, run.data, run.size);
    }
    return at ? room(out, at, 0) : NULL;
}

/* Writing starts in the arena's free space, of which finish() takes what was used. */
static image_writer begin(osf_arena *arena)
{
    if ((uintptr_t)arena->end - (uintptr_t)arena->next <= 2 * (size_t)SLACK)
        osf_arena_renew(arena);
    return (image_writer){arena, arena->next, arena->end, OSF_ENOMEM};
}

static osf_status finish(const image_writer *out, const char *at, osf_span *image)
{
    if (!at)
        return out->status;
    *image = (osf_span){out->start, (size_t)(at - out->start)};
    if (out->start == out->arena->next)
        osf_arena_take(out->arena, image->size);
    return OSF_OK;
}

osf_status osf_instance_pack(osf_arena *arena, const osf_instance *instance, osf_span *image)
{
    image_writer out = begin(arena);

    return finish(&out, put_record(&out, out.start, &instance_layout, instance), image);
}

osf_status osf_history_pack(osf_arena *arena, const osf_history_row *row, osf_span *image)
{
    image_writer out = begin(arena);

    return finish(&out, put_record(&out, out.start, &history_layout, row), image);
}

osf_status osf_value_pack(osf_arena *arena, osf_value value, osf_span *image)
{
    image_writer out = begin(arena);
    char *at = room(&out, out.start, 0);

    return finish(&out, at ? put_value(&out, at, &value, 0) : NULL, image);
}

const osf_layout *osf_instance_layout(void)
{
    return &instance_layout;
}

const osf_layout *osf_history_layout(void)
{
    return &history_layout;
}
