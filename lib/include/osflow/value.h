/*
 * Values: what inputs, variables and expressions hold.
 *
 * An osf_value is passed by value and owns nothing. Text, lists and maps live in an arena, which belongs to the
 * inputs, the running command or the result that they came from.
 */
#ifndef OSFLOW_VALUE_H
#define OSFLOW_VALUE_H

#include <osflow/base.h>
#include <string.h>

typedef struct osf_arena osf_arena;
typedef struct osf_list osf_list;
typedef struct osf_map osf_map;
typedef struct osf_object_class osf_object_class;

typedef enum osf_type {
    OSF_NULL,
    OSF_BOOL,
    OSF_INT,
    OSF_DOUBLE,
    OSF_TEXT,
    OSF_TIME,
    OSF_BYTES,
    OSF_LIST,
    OSF_MAP,
    OSF_OBJECT /**< something of the host's, which lasts for one command and cannot be stored */
} osf_type;

typedef struct osf_span {
    const char *data;
    size_t size;
} osf_span;

typedef struct osf_object {
    const osf_object_class *type;
    void *self;
} osf_object;

typedef struct osf_value {
    osf_type type;
    union {
        bool boolean;
        int64_t integer;
        double real;
        osf_span text; /**< UTF-8, with a NUL at data[size] */
        osf_time time;
        osf_span bytes;
        osf_list *list;
        osf_map *map;
        osf_object object;
    } as;
} osf_value;

static inline osf_value osf_null(void)
{
    osf_value value = {OSF_NULL, {false}};
    return value;
}

static inline osf_value osf_bool(bool boolean)
{
    osf_value value = {OSF_BOOL, {boolean}};
    return value;
}

static inline osf_value osf_int(int64_t integer)
{
    osf_value value = {OSF_INT, {false}};
    value.as.integer = integer;
    return value;
}

static inline osf_value osf_double(double real)
{
    osf_value value = {OSF_DOUBLE, {false}};
    value.as.real = real;
    return value;
}

/** `size` bytes of text, which a NUL must follow. */
static inline osf_value osf_sized_text(const char *text, size_t size)
{
    osf_value value = {OSF_TEXT, {false}};
    value.as.text.data = text;
    value.as.text.size = size;
    return value;
}

/** Text, or null for NULL. */
static inline osf_value osf_text(const char *text)
{
    return text ? osf_sized_text(text, strlen(text)) : osf_null();
}

static inline osf_value osf_time_value(osf_time time)
{
    osf_value value = {OSF_TIME, {false}};
    value.as.time = time;
    return value;
}

static inline osf_value osf_bytes(const void *data, size_t size)
{
    osf_value value = {OSF_BYTES, {false}};
    value.as.bytes.data = (const char *)data;
    value.as.bytes.size = size;
    return value;
}

static inline osf_value osf_list_value(osf_list *list)
{
    osf_value value = {OSF_LIST, {false}};
    value.as.list = list;
    return value;
}

static inline osf_value osf_map_value(osf_map *map)
{
    osf_value value = {OSF_MAP, {false}};
    value.as.map = map;
    return value;
}

/** The text in `value`, or NULL if it holds something else. */
static inline const char *osf_value_text(osf_value value)
{
    return value.type == OSF_TEXT ? value.as.text.data : NULL;
}

/** The integer in `value`, or `otherwise` if it holds something else. */
static inline int64_t osf_value_int(osf_value value, int64_t otherwise)
{
    return value.type == OSF_INT ? value.as.integer : otherwise;
}

/** The integer or double in `value`, or `otherwise` if it holds something else. */
static inline double osf_value_double(osf_value value, double otherwise)
{
    if (value.type == OSF_INT)
        return (double)value.as.integer;
    return value.type == OSF_DOUBLE ? value.as.real : otherwise;
}

/** "null", "boolean", "integer", "double", "text", "time", "bytes", "list", "map" or "object". */
OSF_API const char *osf_type_name(osf_type type);

/** An empty list that lives as long as `arena`; NULL when out of memory. */
OSF_API osf_list *osf_list_new(osf_arena *arena);

/** Append a copy of `value`. @return OSF_OK, OSF_ENOMEM, or OSF_ELIMIT past OSF_DEPTH_MAX or OSF_VALUE_MAX. */
OSF_API osf_status osf_list_add(osf_list *list, osf_value value);

/** The number of items; 0 for NULL. */
OSF_API size_t osf_list_count(const osf_list *list);

/** The item at `index`; null past the end. */
OSF_API osf_value osf_list_get(const osf_list *list, size_t index);

/** An empty map that lives as long as `arena`; NULL when out of memory. A map keeps its keys in the order given. */
OSF_API osf_map *osf_map_new(osf_arena *arena);

/** Set `key` to a copy of `value`. @return as osf_list_add(). */
OSF_API osf_status osf_map_set(osf_map *map, const char *key, osf_value value);

/** The value of `key`; null if it is absent or `map` is NULL. */
OSF_API osf_value osf_map_get(const osf_map *map, const char *key);

/** Whether `key` is present, even with null as its value. */
OSF_API bool osf_map_has(const osf_map *map, const char *key);

/** The number of keys; 0 for NULL. */
OSF_API size_t osf_map_count(const osf_map *map);

/** The key at `index`; NULL past the end. */
OSF_API const char *osf_map_key_at(const osf_map *map, size_t index);

/** The value at `index`; null past the end. */
OSF_API osf_value osf_map_value_at(const osf_map *map, size_t index);

#endif
