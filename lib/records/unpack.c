/* Images, whose format pack.c describes, back into records and values. */
#include "lib/basics/value.h"
#include "lib/records/layouts.h"

#include <endian.h>

typedef struct image_reader {
    osf_arena *arena;
    const char *at;
    const char *end;
} image_reader;

static inline size_t left(const image_reader *in)
{
    return (size_t)(in->end - in->at);
}

static inline osf_status get_varint(image_reader *in, uint64_t *number)
{
    uint64_t sum = 0;

    for (unsigned shift = 0; shift < 64 && in->at < in->end; shift += 7) {
        unsigned char byte = (unsigned char)*in->at++;
        sum |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80) {
            *number = sum;
            return OSF_OK;
        }
    }
    return OSF_ESTORE;
}

/* Each thing counted takes a byte at least, so a damaged count cannot ask for much memory. */
static inline osf_status get_count(image_reader *in, size_t *count)
{
    uint64_t number;

    OSF_TRY(get_varint(in, &number));
    *count = (size_t)number;
    return number <= left(in) ? OSF_OK : OSF_ESTORE;
}

static inline osf_status get_word(image_reader *in, void *word)
{
    uint64_t bits;

    if (left(in) < sizeof bits)
        return OSF_ESTORE;
    memcpy(&bits, in->at, sizeof bits);
    bits = le64toh(bits);
    memcpy(word, &bits, sizeof bits);
    in->at += sizeof bits;
    return OSF_OK;
}

static inline osf_status get_bytes(image_reader *in, const char **data, size_t *size)
{
    OSF_TRY(get_count(in, size));
    if (*size == left(in) || in->at[*size] != '\0')
        return OSF_ESTORE;
    *data = in->at;
    in->at += *size + 1;
    return OSF_OK;
}

static osf_status get_value(image_reader *in, osf_value *value, int depth);

static osf_status get_container(image_reader *in, osf_value *value, int depth)
{
    bool is_map = value->type == OSF_MAP;
    size_t count;

    *value = is_map ? osf_map_value(osf_map_new(in->arena)) : osf_list_value(osf_list_new(in->arena));
    if (is_map ? !value->as.map : !value->as.list)
        return OSF_ENOMEM;
    OSF_TRY(get_count(in, &count));
    for (; count > 0; count--) {
        osf_span key = {0};
        osf_value item;
        if (is_map)
            OSF_TRY(get_bytes(in, &key.data, &key.size));
        OSF_TRY(get_value(in, &item, depth + 1));
        OSF_TRY(is_map ? osf_map_put(value->as.map, key.data, item) : osf_list_push(value->as.list, item));
    }
    return OSF_OK;
}

static osf_status get_value(image_reader *in, osf_value *value, int depth)
{
    uint64_t number;

    OSF_TRY(get_varint(in, &number));
    if (number >= OSF_OBJECT || depth > OSF_DEPTH_MAX)
        return OSF_ESTORE;
    value->type = (osf_type)number;
    switch (value->type) {
    case OSF_BOOL:
        OSF_TRY(get_varint(in, &number));
        value->as.boolean = number != 0;
        return OSF_OK;
    case OSF_INT:
        return get_varint(in, (uint64_t *)&value->as.integer);
    case OSF_DOUBLE:
    case OSF_TIME:
        return get_word(in, &value->as);
    case OSF_TEXT:
    case OSF_BYTES:
        return get_bytes(in, &value->as.bytes.data, &value->as.bytes.size);
    case OSF_LIST:
    case OSF_MAP:
        return get_container(in, value, depth);
    default:
        *value = osf_null();
        return OSF_OK;
    }
}

static osf_status get_ids(image_reader *in, osf_ids *ids)
{
    OSF_TRY(get_count(in, &ids->count));

    uint64_t *items = osf_arena_take(in->arena, ids->count * sizeof *items);
    if (!items)
        return OSF_ENOMEM;
    ids->items = (int64_t *)items;
    for (size_t i = 0; i < ids->count; i++)
        OSF_TRY(get_varint(in, &items[i]));
    return OSF_OK;
}

static osf_status get_records(image_reader *in, const osf_layout *layout, osf_array *records);

FOR_EACH_LAYOUT osf_status get_member(image_reader *in, const osf_field *field, void *member)
{
    uint64_t number;
    size_t size;

    switch (field->type) {
    case OSF_FIELD_INT:
        return get_varint(in, member);
    case OSF_FIELD_TIME:
        return get_word(in, member);
    case OSF_FIELD_STATE:
        OSF_TRY(get_varint(in, &number));
        *(osf_state *)member = (osf_state)number;
        return number <= OSF_COMPLETED ? OSF_OK : OSF_ESTORE;
    case OSF_FIELD_TEXT:
        return get_bytes(in, member, &size);
    case OSF_FIELD_IDS:
        return get_ids(in, member);
    case OSF_FIELD_VALUE:
        return get_value(in, member, 0);
    default:
        return get_records(in, field->items, member);
    }
}

FOR_EACH_LAYOUT osf_status get_record(image_reader *in, const osf_layout *layout, void *record)
{
    size_t field_count = layout->field_count;
    uint32_t mask;

    if (left(in) < sizeof mask)
        return OSF_ESTORE;
    memcpy(&mask, in->at, sizeof mask);
    in->at += sizeof mask;
    mask = le32toh(mask);
    memset(record, 0, layout->size);
    UNROLLED
    for (size_t i = 0; i < field_count; i++)
        if (mask & 1U << i)
            OSF_TRY(get_member(in, &layout->fields[i], (char *)record + layout->fields[i].offset));
    return (uint64_t)mask >> field_count ? OSF_ESTORE : OSF_OK;
}

static osf_status get_history_row(image_reader *in, osf_history_row *row)
{
    return get_record(in, &history_layout, row);
}

static osf_status get_records(image_reader *in, const osf_layout *layout, osf_array *records)
{
    size_t count;

    OSF_TRY(get_count(in, &count));

    /* One spare place, since most commands add a record. */
    void **items = osf_arena_take(in->arena, (count + 1) * sizeof *items + count * layout->size);
    if (!items)
        return OSF_ENOMEM;
    *records = (osf_array){items, (uint32_t)count, (uint32_t)count + 1};
    for (size_t i = 0; i < count; i++) {
        items[i] = (char *)(items + count + 1) + i * layout->size;
        if (layout == &token_layout)
            OSF_TRY(get_record(in, &token_layout, items[i]));
        else if (layout == &variable_layout)
            OSF_TRY(get_record(in, &variable_layout, items[i]));
        else if (layout == &change_layout)
            OSF_TRY(get_record(in, &change_layout, items[i]));
        else if (layout == &task_layout)
            OSF_TRY(get_record(in, &task_layout, items[i]));
        else if (layout == &job_layout)
            OSF_TRY(get_record(in, &job_layout, items[i]));
        else if (layout == &copy_layout)
            OSF_TRY(get_record(in, &copy_layout, items[i]));
        else
            OSF_TRY(get_history_row(in, items[i]));
    }
    return OSF_OK;
}

osf_status osf_instance_unpack(osf_arena *arena, osf_span image, osf_instance *instance)
{
    image_reader in = {arena, image.data, image.data + image.size};

    OSF_TRY(get_record(&in, &instance_layout, instance));
    return left(&in) == 0 ? OSF_OK : OSF_ESTORE;
}

osf_status osf_history_unpack(osf_arena *arena, osf_span image, osf_history_row *row)
{
    image_reader in = {arena, image.data, image.data + image.size};

    OSF_TRY(get_history_row(&in, row));
    return left(&in) == 0 ? OSF_OK : OSF_ESTORE;
}

osf_status osf_value_unpack(osf_arena *arena, osf_span image, osf_value *value)
{
    image_reader in = {arena, image.data, image.data + image.size};

    OSF_TRY(get_value(&in, value, 0));
    return left(&in) == 0 ? OSF_OK : OSF_ESTORE;
}
