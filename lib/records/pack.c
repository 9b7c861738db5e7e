/*
 * Records and values into images. A record is a 32-bit mask of the members that are not 0, NULL or empty, and then
 * those. Integers and counts are varints, times and doubles 8 bytes, all little-endian. Text has a size and a NUL.
 */
#include "lib/basics/value.h"
#include "lib/records/layouts.h"

#include <endian.h>

enum { LONGEST_VARINT = 10, USUAL_INSTANCE_SIZE = 384 };

static inline char *room(osf_buffer *out, size_t size)
{
    return size < out->capacity - out->size ? out->data + out->size : osf_buffer_reserve(out, size);
}

static inline size_t write_varint(char *at, uint64_t number)
{
    size_t size = 0;

    for (; number >= 0x80; number >>= 7)
        at[size++] = (char)(number | 0x80);
    at[size++] = (char)number;
    return size;
}

static inline void put_varint(osf_buffer *out, uint64_t number)
{
    char *at = room(out, LONGEST_VARINT);

    if (at)
        out->size += write_varint(at, number);
}

static inline void put_word(osf_buffer *out, const void *word)
{
    char *at = room(out, sizeof(uint64_t));
    uint64_t bits;

    if (!at)
        return;
    memcpy(&bits, word, sizeof bits);
    bits = htole64(bits);
    memcpy(at, &bits, sizeof bits);
    out->size += sizeof bits;
}

static void put_bytes(osf_buffer *out, const char *data, size_t size)
{
    char *at = room(out, LONGEST_VARINT + size + 1);

    if (!at)
        return;
    size_t header = write_varint(at, size);
    out->size += header + size + 1;
    at[header + size] = '\0';
    if (size > 0)
        memcpy(at + header, data, size);
}

static osf_status put_value(osf_buffer *out, const osf_value *value, int depth)
{
    if (depth > OSF_DEPTH_MAX)
        return OSF_ELIMIT;
    put_varint(out, value->type == OSF_OBJECT ? OSF_NULL : value->type);
    switch (value->type) {
    case OSF_BOOL:
        put_varint(out, value->as.boolean);
        break;
    case OSF_INT:
        put_varint(out, (uint64_t)value->as.integer);
        break;
    case OSF_DOUBLE:
    case OSF_TIME:
        put_word(out, &value->as);
        break;
    case OSF_TEXT:
    case OSF_BYTES:
        put_bytes(out, value->as.bytes.data, value->as.bytes.size);
        break;
    case OSF_LIST:
        put_varint(out, osf_list_count(value->as.list));
        for (size_t i = 0; i < osf_list_count(value->as.list); i++)
            OSF_TRY(put_value(out, &value->as.list->items[i], depth + 1));
        break;
    case OSF_MAP:
        put_varint(out, osf_map_count(value->as.map));
        for (size_t i = 0; i < osf_map_count(value->as.map); i++) {
            const osf_map_entry *entry = &value->as.map->entries[i];
            put_bytes(out, entry->key, strlen(entry->key));
            OSF_TRY(put_value(out, &entry->value, depth + 1));
        }
        break;
    default:
        break;
    }
    return OSF_OK;
}

FOR_EACH_LAYOUT bool is_present(osf_field_type type, const void *member)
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

static osf_status put_records(osf_buffer *out, const osf_layout *layout, const osf_array *records);

FOR_EACH_LAYOUT osf_status put_member(osf_buffer *out, const osf_field *field, const void *member)
{
    const osf_ids *ids = member;

    switch (field->type) {
    case OSF_FIELD_INT:
        put_varint(out, *(const uint64_t *)member);
        break;
    case OSF_FIELD_TIME:
        put_word(out, member);
        break;
    case OSF_FIELD_STATE:
        put_varint(out, *(const osf_state *)member);
        break;
    case OSF_FIELD_TEXT:
        put_bytes(out, *(const char *const *)member, strlen(*(const char *const *)member));
        break;
    case OSF_FIELD_IDS:
        put_varint(out, ids->count);
        for (size_t i = 0; i < ids->count; i++)
            put_varint(out, (uint64_t)ids->items[i]);
        break;
    case OSF_FIELD_VALUE:
        return put_value(out, member, 0);
    case OSF_FIELD_RECORDS:
        return put_records(out, field->items, member);
    }
    return OSF_OK;
}

FOR_EACH_LAYOUT osf_status put_record(osf_buffer *out, const osf_layout *layout, const void *record)
{
    size_t start = out->size;
    size_t field_count = layout->field_count;
    uint32_t mask = 0;

    if (!room(out, sizeof mask))
        return OSF_ENOMEM;
    out->size += sizeof mask;
    UNROLLED
    for (size_t i = 0; i < field_count; i++) {
        const void *member = (const char *)record + layout->fields[i].offset;
        if (is_present(layout->fields[i].type, member)) {
            mask |= 1U << i;
            OSF_TRY(put_member(out, &layout->fields[i], member));
        }
    }
    mask = htole32(mask);
    memcpy(out->data + start, &mask, sizeof mask);
    return OSF_OK;
}

static osf_status put_history_row(osf_buffer *out, const osf_history_row *row)
{
    return put_record(out, &history_layout, row);
}

static osf_status put_records(osf_buffer *out, const osf_layout *layout, const osf_array *records)
{
    put_varint(out, records->count);
    for (uint32_t i = 0; i < records->count; i++) {
        if (layout == &token_layout)
            OSF_TRY(put_record(out, &token_layout, records->items[i]));
        else if (layout == &variable_layout)
            OSF_TRY(put_record(out, &variable_layout, records->items[i]));
        else if (layout == &task_layout)
            OSF_TRY(put_record(out, &task_layout, records->items[i]));
        else if (layout == &job_layout)
            OSF_TRY(put_record(out, &job_layout, records->items[i]));
        else
            OSF_TRY(put_history_row(out, records->items[i]));
    }
    return OSF_OK;
}

static osf_status finish(const osf_buffer *out, osf_span *image)
{
    *image = (osf_span){out->data, out->size};
    return out->failed ? OSF_ENOMEM : OSF_OK;
}

osf_status osf_instance_pack(osf_arena *arena, const osf_instance *instance, osf_span *image)
{
    osf_buffer out = {.arena = arena};

    osf_buffer_reserve(&out, USUAL_INSTANCE_SIZE);
    OSF_TRY(put_record(&out, &instance_layout, instance));
    return finish(&out, image);
}

osf_status osf_history_pack(osf_arena *arena, const osf_history_row *row, osf_span *image)
{
    osf_buffer out = {.arena = arena};

    OSF_TRY(put_history_row(&out, row));
    return finish(&out, image);
}

osf_status osf_value_pack(osf_arena *arena, osf_value value, osf_span *image)
{
    osf_buffer out = {.arena = arena};

    OSF_TRY(put_value(&out, &value, 0));
    return finish(&out, image);
}

const osf_layout *osf_instance_layout(void)
{
    return &instance_layout;
}

const osf_layout *osf_history_layout(void)
{
    return &history_layout;
}
