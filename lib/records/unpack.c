/* Images, whose format pack.c describes, back into records and values. */
#include "lib/basics/value.h"
#include "lib/records/layouts.h"

#include <endian.h>

/* Each function takes the place to read at and returns the next; NULL once `status` says why it cannot. */
typedef struct image_reader {
    osf_arena *arena;
    const char *end;
    osf_status status;
} image_reader;

static inline size_t left(const image_reader *in, const char *at)
{
    return (size_t)(in->end - at);
}

static OSF_COLD const char *run_out_of_memory(image_reader *in)
{
    in->status = OSF_ENOMEM;
    return NULL;
}

static OSF_OUT_OF_LINE const char *get_long_varint(const image_reader *in, const char *at, uint64_t *number)
{
    uint64_t sum = 0;

    for (unsigned shift = 0; shift < 64 && at < in->end; shift += 7) {
        unsigned char byte = (unsigned char)*at++;
        sum |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80) {
            *number = sum;
            return at;
        }
    }
    return NULL;
}

OSF_SPECIALISED const char *get_varint(const image_reader *in, const char *at, uint64_t *number)
{
    if (OSF_RARELY(at == in->end || (signed char)*at < 0))
        return get_long_varint(in, at, number);
    *number = (unsigned char)*at;
    return at + 1;
}

/* Each thing counted takes a byte at least, so a damaged count cannot ask for much memory. */
static inline const char *get_count(const image_reader *in, const char *at, size_t *count)
{
    uint64_t number;

    if (!(at = get_varint(in, at, &number)) || number > left(in, at))
        return NULL;
    *count = (size_t)number;
    return at;
}

static inline const char *get_word(const image_reader *in, const char *at, void *word)
{
    uint64_t bits;

    if (left(in, at) < sizeof bits)
        return NULL;
    memcpy(&bits, at, sizeof bits);
    bits = le64toh(bits);
    memcpy(word, &bits, sizeof bits);
    return at + sizeof bits;
}

OSF_SPECIALISED const char *get_bytes(const image_reader *in, const char *at, const char **data, size_t *size)
{
    uint64_t number;

    if (!(at = get_varint(in, at, &number)) || number >= left(in, at) || at[number] != '\0')
        return NULL;
    *data = at;
    *size = (size_t)number;
    return at + number + 1;
}

static const char *get_value(image_reader *in, const char *at, osf_value *value, int depth);

static OSF_OUT_OF_LINE const char *get_container(image_reader *in, const char *at, osf_value *value, int depth)
{
    bool is_map = value->type == OSF_MAP;
    size_t count;

    *value = is_map ? osf_map_value(osf_map_new(in->arena)) : osf_list_value(osf_list_new(in->arena));
    if (is_map ? !value->as.map : !value->as.list)
        return run_out_of_memory(in);
    if (!(at = get_count(in, at, &count)) || (count > 0 && depth == OSF_DEPTH_MAX))
        return NULL;
    for (; count > 0; count--) {
        osf_span key = {0};
        osf_value item;
        if ((is_map && !(at = get_bytes(in, at, &key.data, &key.size))) || !(at = get_value(in, at, &item, depth + 1)))
            return NULL;
        if ((is_map ? osf_map_put(value->as.map, key.data, item) : osf_list_push(value->as.list, item)) != OSF_OK)
            return run_out_of_memory(in);
    }
    return at;
}

static const char *get_value(image_reader *in, const char *at, osf_value *value, int depth)
{
    if (at == in->end)
        return NULL;
    value->type = (osf_type)(unsigned char)*at++;
    switch (value->type) {
    case OSF_NULL:
        *value = osf_null();
        return at;
    case OSF_BOOL:
        value->as.boolean = at < in->end && *at != 0;
        return at < in->end ? at + 1 : NULL;
    case OSF_INT:
        return get_varint(in, at, (uint64_t *)&value->as.integer);
    case OSF_DOUBLE:
    case OSF_TIME:
        return get_word(in, at, &value->as);
    case OSF_TEXT:
    case OSF_BYTES:
        return get_bytes(in, at, &value->as.bytes.data, &value->as.bytes.size);
    case OSF_LIST:
    case OSF_MAP:
        return get_container(in, at, value, depth);
    default:
        return NULL;
    }
}

static const char *get_ids(image_reader *in, const char *at, osf_ids *ids)
{
    if (!(at = get_count(in, at, &ids->count)))
        return NULL;

    uint64_t *items = osf_arena_take(in->arena, ids->count * sizeof *items);
    if (!items)
        return run_out_of_memory(in);
    ids->items = (int64_t *)items;
    for (size_t i = 0; at && i < ids->count; i++)
        at = get_varint(in, at, &items[i]);
    return at;
}

static const char *get_variables(image_reader *in, const char *at, osf_array *variables);
static const char *get_tokens(image_reader *in, const char *at, osf_array *tokens);
static const char *get_others(image_reader *in, const char *at, const osf_layout *layout, osf_array *records);

/* The layouts that most commands meet have code of their own. */
OSF_SPECIALISED const char *get_records(image_reader *in, const char *at, const osf_layout *layout, osf_array *records)
{
    if (layout == &variable_layout)
        return get_variables(in, at, records);
    return layout == &token_layout ? get_tokens(in, at, records) : get_others(in, at, layout, records);
}

OSF_SPECIALISED const char *get_member(image_reader *in, const char *at, const osf_field *field, void *member)
{
    size_t size;

    switch (field->type) {
    case OSF_FIELD_INT:
        return get_varint(in, at, member);
    case OSF_FIELD_TIME:
        return get_word(in, at, member);
    case OSF_FIELD_STATE:
        if (at == in->end || (unsigned char)*at > OSF_COMPLETED)
            return NULL;
        *(osf_state *)member = (osf_state)*at;
        return at + 1;
    case OSF_FIELD_TEXT:
        return get_bytes(in, at, member, &size);
    case OSF_FIELD_IDS:
        return get_ids(in, at, member);
    case OSF_FIELD_VALUE:
        return get_value(in, at, member, 0);
    default:
        return get_records(in, at, field->items, member);
    }
}

OSF_SPECIALISED const char *get_record(image_reader *in, const char *at, const osf_layout *layout, void *record)
{
    size_t field_count = layout->field_count;
    uint32_t mask;

    if (left(in, at) < sizeof mask)
        return NULL;
    memcpy(&mask, at, sizeof mask);
    at += sizeof mask;
    mask = le32toh(mask);
    memset(record, 0, layout->size);
    UNROLLED
    for (size_t i = 0; i < field_count; i++)
        if (mask & 1U << i && !(at = get_member(in, at, &layout->fields[i], (char *)record + layout->fields[i].offset)))
            return NULL;
    return (uint64_t)mask >> field_count ? NULL : at;
}

OSF_SPECIALISED const char *get_variable(image_reader *in, const char *at, osf_variable *variable)
{
    const char *next = get_record(in, at, &variable_layout, variable);

    if (OSF_RARELY(!next || !variable->name))
        return NULL;
    variable->image = (osf_span){at, (size_t)(next - at)};
    return next;
}

OSF_SPECIALISED const char *get_each(image_reader *in, const char *at, const osf_layout *layout, osf_array *records)
{
    size_t count;

    if (!(at = get_count(in, at, &count)))
        return NULL;

    /* One spare place, since most commands add a record. */
    void **item = osf_arena_take(in->arena, (count + 1) * sizeof *item + count * layout->size);
    if (!item)
        return run_out_of_memory(in);
    *records = (osf_array){item, (uint32_t)count, (uint32_t)count + 1};

    void **end = item + count;
    for (char *record = (char *)(end + 1); at && item < end; record += layout->size) {
        *item++ = record;
        at = layout == &variable_layout ? get_variable(in, at, (void *)record) : get_record(in, at, layout, record);
    }
    return at;
}

static const char *get_variables(image_reader *in, const char *at, osf_array *variables)
{
    return get_each(in, at, &variable_layout, variables);
}

static const char *get_tokens(image_reader *in, const char *at, osf_array *tokens)
{
    return get_each(in, at, &token_layout, tokens);
}

static const char *get_others(image_reader *in, const char *at, const osf_layout *layout, osf_array *records)
{
    return layout == &task_layout ? get_each(in, at, &task_layout, records) : get_each(in, at, layout, records);
}

static image_reader begin(osf_arena *arena, osf_span image)
{
    return (image_reader){arena, image.data + image.size, OSF_ESTORE};
}

static osf_status finish(const image_reader *in, const char *at)
{
    return at && at == in->end ? OSF_OK : in->status;
}

osf_status osf_instance_unpack(osf_arena *arena, osf_span image, osf_instance *instance)
{
    image_reader in = begin(arena, image);

    return finish(&in, get_record(&in, image.data, &instance_layout, instance));
}

osf_status osf_history_unpack(osf_arena *arena, osf_span image, osf_history_row *row)
{
    image_reader in = begin(arena, image);

    return finish(&in, get_record(&in, image.data, &history_layout, row));
}

osf_status osf_value_unpack(osf_arena *arena, osf_span image, osf_value *value)
{
    image_reader in = begin(arena, image);

    return finish(&in, get_value(&in, image.data, value, 0));
}
