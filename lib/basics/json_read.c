#include "lib/basics/error.h"
#include "lib/basics/json.h"
#include "lib/basics/timestamp.h"
#include "lib/basics/value.h"

#include <jansson.h>
#include <math.h>
#include <osflow/call.h>

/* The deepest value must fit inside a request or a record. */
enum { DEEPEST = OSF_DEPTH_MAX + 8 };

typedef struct json_reader {
    osf_arena *arena;
    osf_error **err;
    int depth;
} json_reader;

static osf_status read_value(json_reader *reader, json_t *json, osf_value *value);

static osf_status too_deep(osf_error **err)
{
    return osf_fail(err, OSF_ELIMIT, "the JSON holds a value nested more than %d deep", OSF_DEPTH_MAX);
}

static osf_status read_list(json_reader *reader, json_t *json, osf_value *value)
{
    *value = osf_list_value(osf_list_new(reader->arena));
    if (!value->as.list)
        return OSF_ENOMEM;
    for (size_t i = 0; i < json_array_size(json); i++) {
        osf_value item;
        OSF_TRY(read_value(reader, json_array_get(json, i), &item));
        OSF_TRY(osf_list_push(value->as.list, item));
    }
    return OSF_OK;
}

static osf_status read_map(json_reader *reader, json_t *json, osf_value *value)
{
    *value = osf_map_value(osf_map_new(reader->arena));
    if (!value->as.map)
        return OSF_ENOMEM;
    for (void *member = json_object_iter(json); member; member = json_object_iter_next(json, member)) {
        const char *key;
        osf_value item;
        OSF_TRY(osf_arena_keep(reader->arena, json_object_iter_key(member), &key));
        OSF_TRY(read_value(reader, json_object_iter_value(member), &item));
        OSF_TRY(osf_map_put(value->as.map, key, item));
    }
    return OSF_OK;
}

static int hex_digit(char c)
{
    return c <= '9' ? c - '0' : (c | 0x20) - 'a' + 10;
}

static osf_status read_bytes(json_reader *reader, const char *hex, osf_value *value)
{
    size_t size = hex ? strspn(hex, "0123456789abcdefABCDEF") / 2 : 0;

    if (!hex || hex[size * 2])
        return osf_fail(reader->err, OSF_EARGUMENT, "$bytes must be text with two hex digits for each byte");

    unsigned char *bytes = OSF_NEW_ARRAY(reader->arena, unsigned char, size + 1);
    if (!bytes)
        return OSF_ENOMEM;
    for (size_t i = 0; i < size; i++)
        bytes[i] = (unsigned char)(hex_digit(hex[2 * i]) * 16 + hex_digit(hex[2 * i + 1]));
    *value = osf_bytes(bytes, size);
    return OSF_OK;
}

static osf_status read_time(json_reader *reader, const char *text, osf_value *value)
{
    *value = osf_time_value(0);
    if (text && osf_timestamp_read(text, &value->as.time))
        return OSF_OK;
    return osf_fail(reader->err, OSF_EARGUMENT, "$time must be text such as 2027-01-04T09:30:00Z");
}

static osf_status read_special_double(json_reader *reader, const char *text, osf_value *value)
{
    if (text && strcmp(text, "NaN") == 0)
        *value = osf_double(NAN);
    else if (text && strcmp(text + (*text == '-'), "Infinity") == 0)
        *value = osf_double(*text == '-' ? -INFINITY : INFINITY);
    else
        return osf_fail(reader->err, OSF_EARGUMENT, "$double must be the text NaN, Infinity or -Infinity");
    return OSF_OK;
}

static osf_status read_object(json_reader *reader, json_t *json, osf_value *value)
{
    const char *tag = json_object_size(json) == 1 ? json_object_iter_key(json_object_iter(json)) : "";

    if (*tag != '$')
        return read_map(reader, json, value);

    json_t *content = json_object_get(json, tag);
    const char *text = json_string_value(content);
    if (text && strlen(text) != json_string_length(content))
        text = NULL;
    if (strcmp(tag, "$time") == 0)
        return read_time(reader, text, value);
    if (strcmp(tag, "$bytes") == 0)
        return read_bytes(reader, text, value);
    if (strcmp(tag, "$double") == 0)
        return read_special_double(reader, text, value);
    if (strcmp(tag, "$map") != 0)
        return read_map(reader, json, value);
    if (!json_is_object(content))
        return osf_fail(reader->err, OSF_EARGUMENT, "$map must be an object");
    return read_map(reader, content, value);
}

static osf_status read_value(json_reader *reader, json_t *json, osf_value *value)
{
    *value = osf_null();
    switch (json_typeof(json)) {
    case JSON_OBJECT:
    case JSON_ARRAY:
        if (++reader->depth > DEEPEST)
            return too_deep(reader->err);
        OSF_TRY(json_is_array(json) ? read_list(reader, json, value) : read_object(reader, json, value));
        reader->depth--;
        break;
    case JSON_STRING: {
        size_t size = json_string_length(json);
        *value = osf_sized_text(osf_arena_copy(reader->arena, json_string_value(json), size), size);
        return value->as.text.data ? OSF_OK : OSF_ENOMEM;
    }
    case JSON_INTEGER:
        *value = osf_int(json_integer_value(json));
        break;
    case JSON_REAL:
        *value = osf_double(json_real_value(json));
        break;
    case JSON_TRUE:
    case JSON_FALSE:
        *value = osf_bool(json_is_true(json));
        break;
    case JSON_NULL:
        break;
    }
    return OSF_OK;
}

static osf_status explain(const json_error_t *error, osf_error **err)
{
    /* jansson leaves the error untouched when most of its allocations fail. */
    if (!error->text[0] || json_error_code(error) == json_error_out_of_memory)
        return OSF_ENOMEM;
    if (json_error_code(error) == json_error_stack_overflow)
        return too_deep(err);
    return osf_fail(err, OSF_EARGUMENT, "bad JSON at byte %d: %s", error->position,
                    json_error_code(error) == json_error_invalid_utf8 ? "the text is not UTF-8" : error->text);
}

osf_status osf_json_read(osf_arena *arena, osf_span json, osf_value *value, osf_error **err)
{
    json_error_t error;
    json_t *root = json_loadb(json.data ? json.data : "", json.size,
                              JSON_DECODE_ANY | JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &error);

    if (!root)
        return explain(&error, err);

    osf_status status = read_value(&(json_reader){.arena = arena, .err = err}, root, value);
    json_decref(root);
    return status;
}

osf_status osf_value_from_json(osf_arena *arena, const char *json, size_t size, osf_value *value, osf_error **err)
{
    osf_error_begin(err);
    return osf_error_end(err, osf_json_read(arena, (osf_span){json, size}, value, err));
}
