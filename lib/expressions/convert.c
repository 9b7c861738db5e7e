#include "lib/expressions/convert.h"

#include "lib/basics/text.h"
#include "lib/expressions/library.h"

#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int osf_shortest_digits(double real, char digits[OSF_DIGITS_SIZE])
{
    char printed[48];
    size_t count = 0;

    for (int precision = 0; precision <= 16; precision++) {
        snprintf(printed, sizeof printed, "%.*e", precision, fabs(real));
        if (strtod(printed, NULL) == fabs(real))
            break;
    }
    /* Taking only the digits leaves out the locale's decimal point. */
    const char *exponent = strrchr(printed, 'e');
    for (const char *at = printed; at < exponent; at++)
        if (*at >= '0' && *at <= '9')
            digits[count++] = *at;
    digits[count] = '\0';
    return (int)strtol(exponent + 1, NULL, 10);
}

static void append_double(osf_buffer *buffer, double real)
{
    char digits[OSF_DIGITS_SIZE] = "";

    if (!isfinite(real)) {
        osf_buffer_text(buffer, isnan(real) ? "NaN" : real < 0 ? "-Infinity" : "Infinity");
        return;
    }
    int exponent = osf_shortest_digits(real, digits);
    int count = (int)strlen(digits);
    osf_buffer_text(buffer, signbit(real) ? "-" : "");
    if (exponent < -3 || exponent >= 7)
        osf_buffer_format(buffer, "%c.%sE%d", digits[0], count > 1 ? digits + 1 : "0", exponent);
    else if (exponent < 0)
        osf_buffer_format(buffer, "0.%.*s%s", -exponent - 1, "00", digits);
    else if (count > exponent + 1)
        osf_buffer_format(buffer, "%.*s.%s", exponent + 1, digits, digits + exponent + 1);
    else
        osf_buffer_format(buffer, "%s%.*s.0", digits, exponent + 1 - count, "000000");
}

static void append_integer(osf_buffer *buffer, int64_t integer)
{
    char digits[24];

    osf_buffer_append(buffer, digits, (size_t)snprintf(digits, sizeof digits, "%" PRId64, integer));
}

static osf_status append_value(osf_buffer *buffer, osf_value value, int depth);

static osf_status append_list(osf_buffer *buffer, const osf_list *list, int depth)
{
    osf_buffer_text(buffer, "[");
    for (size_t i = 0; i < osf_list_count(list); i++) {
        osf_buffer_text(buffer, i > 0 ? ", " : "");
        OSF_TRY(append_value(buffer, list->items[i], depth + 1));
    }
    osf_buffer_text(buffer, "]");
    return OSF_OK;
}

static osf_status append_map(osf_buffer *buffer, const osf_map *map, int depth)
{
    osf_buffer_text(buffer, "{");
    for (size_t i = 0; i < osf_map_count(map); i++) {
        osf_buffer_text(buffer, i > 0 ? ", " : "");
        osf_buffer_text(buffer, map->entries[i].key);
        osf_buffer_text(buffer, "=");
        OSF_TRY(append_value(buffer, map->entries[i].value, depth + 1));
    }
    osf_buffer_text(buffer, "}");
    return OSF_OK;
}

static osf_status append_value(osf_buffer *buffer, osf_value value, int depth)
{
    if (depth > OSF_DEPTH_MAX)
        return OSF_ELIMIT;
    OSF_TRY(osf_value_make_plain(buffer->arena, &value));
    switch (value.type) {
    case OSF_NULL:
        osf_buffer_text(buffer, "null");
        break;
    case OSF_BOOL:
        osf_buffer_text(buffer, value.as.boolean ? "true" : "false");
        break;
    case OSF_INT:
        append_integer(buffer, value.as.integer);
        break;
    case OSF_DOUBLE:
        append_double(buffer, value.as.real);
        break;
    case OSF_TEXT:
        osf_buffer_append(buffer, value.as.text.data, value.as.text.size);
        break;
    case OSF_TIME:
        osf_date_append(buffer, value.as.time, "EEE MMM dd HH:mm:ss z yyyy");
        break;
    case OSF_LIST:
        OSF_TRY(append_list(buffer, value.as.list, depth));
        break;
    case OSF_MAP:
        OSF_TRY(append_map(buffer, value.as.map, depth));
        break;
    default:
        osf_buffer_text(buffer, osf_class_of(value)->name);
    }
    return buffer->failed ? OSF_ENOMEM : buffer->size > OSF_VALUE_MAX ? OSF_ELIMIT : OSF_OK;
}

osf_status osf_value_append(osf_buffer *buffer, osf_value value)
{
    return append_value(buffer, value, 0);
}

osf_status osf_buffer_value(osf_buffer *buffer, osf_value *text)
{
    if (!osf_buffer_finish(buffer))
        return OSF_ENOMEM;
    *text = osf_sized_text(buffer->data, buffer->size);
    return buffer->size > OSF_VALUE_MAX ? OSF_ELIMIT : OSF_OK;
}

osf_status osf_value_to_text(osf_arena *arena, osf_value value, osf_value *text)
{
    osf_buffer buffer = {.arena = arena};

    if (value.type == OSF_TEXT) {
        *text = value;
        return OSF_OK;
    }
    OSF_TRY(osf_value_append(&buffer, value));
    return osf_buffer_value(&buffer, text);
}

osf_status osf_value_make_plain(osf_arena *arena, osf_value *value)
{
    if (value->type != OSF_OBJECT || !value->as.object.type || !value->as.object.type->plain)
        return OSF_OK;
    return value->as.object.type->plain(arena, value->as.object.self, value);
}

static bool equal(osf_value a, osf_value b, int64_t *steps, int depth);

static bool lists_equal(const osf_list *a, const osf_list *b, int64_t *steps, int depth)
{
    bool same = osf_list_count(a) == osf_list_count(b);

    for (size_t i = 0; same && i < osf_list_count(a); i++)
        same = equal(a->items[i], b->items[i], steps, depth + 1);
    return same;
}

static bool maps_equal(const osf_map *a, const osf_map *b, int64_t *steps, int depth)
{
    bool same = osf_map_count(a) == osf_map_count(b);

    for (size_t i = 0; same && i < osf_map_count(a); i++) {
        const osf_value *other = osf_map_find(b, a->entries[i].key);
        *steps -= (int64_t)osf_text_steps(strlen(a->entries[i].key));
        same = other && equal(a->entries[i].value, *other, steps, depth + 1);
    }
    return same;
}

static bool equal(osf_value a, osf_value b, int64_t *steps, int depth)
{
    *steps = depth > OSF_DEPTH_MAX ? -1 : *steps - 1;
    if (a.type != b.type || *steps < 0)
        return false;
    switch (a.type) {
    case OSF_NULL:
        return true;
    case OSF_BOOL:
        return a.as.boolean == b.as.boolean;
    case OSF_DOUBLE:
        return a.as.real == b.as.real || (isnan(a.as.real) && isnan(b.as.real));
    case OSF_TEXT:
    case OSF_BYTES:
        if (a.as.text.size != b.as.text.size)
            return false;
        *steps -= (int64_t)osf_text_steps(a.as.text.size);
        return a.as.text.size == 0 || memcmp(a.as.text.data, b.as.text.data, a.as.text.size) == 0;
    case OSF_LIST:
        return a.as.list == b.as.list || lists_equal(a.as.list, b.as.list, steps, depth);
    case OSF_MAP:
        return a.as.map == b.as.map || maps_equal(a.as.map, b.as.map, steps, depth);
    case OSF_OBJECT:
        return a.as.object.type == b.as.object.type && a.as.object.self == b.as.object.self;
    default:
        return a.as.integer == b.as.integer;
    }
}

bool osf_value_equal(osf_value a, osf_value b, int64_t *steps)
{
    return equal(a, b, steps, 0);
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

bool osf_value_compare(osf_value a, osf_value b, int *order)
{
    if (a.type == b.type && (a.type == OSF_INT || a.type == OSF_TIME)) {
        *order = ORDER(a.as.integer, b.as.integer);
    } else if (osf_is_number(a) && osf_is_number(b)) {
        *order = ORDER(osf_number_real(a), osf_number_real(b));
        return !isunordered(osf_number_real(a), osf_number_real(b));
    } else if (a.type == OSF_BOOL && b.type == OSF_BOOL) {
        *order = ORDER(a.as.boolean, b.as.boolean);
    } else if (a.type == OSF_TEXT && b.type == OSF_TEXT) {
        size_t shared = a.as.text.size < b.as.text.size ? a.as.text.size : b.as.text.size;
        int difference = memcmp(a.as.text.data, b.as.text.data, shared);
        *order = difference != 0 ? ORDER(difference, 0) : ORDER(a.as.text.size, b.as.text.size);
    } else {
        return false;
    }
    return true;
}

bool osf_parse_integer(osf_span text, int64_t *integer)
{
    return strspn(text.data, "+-0123456789") == text.size && osf_text_to_int(text.data, integer);
}

bool osf_parse_double(osf_span text, double *real)
{
    osf_span number = osf_text_trim(text.data);
    const char *magnitude = number.data + (number.data[0] == '-' || number.data[0] == '+');
    char *end;

    if (number.size > 1 && strchr("dDfF", number.data[number.size - 1]))
        number.size--;
    if (number.size == 0 || strlen(text.data) != text.size)
        return false;
    if (strspn(number.data, "+-.eE0123456789") != number.size && strcmp(magnitude, "NaN") != 0 &&
        strcmp(magnitude, "Infinity") != 0)
        return false;

    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return false;
    *real = strtod_l(number.data, &end, plain);
    freelocale(plain);
    return end == number.data + number.size;
}

int64_t osf_double_to_integer(double real)
{
    return isnan(real) ? 0 : real >= 0x1p63 ? INT64_MAX : real <= -0x1p63 ? INT64_MIN : (int64_t)real;
}

static bool read_text(osf_span text, osf_value *value)
{
    if (value->type == OSF_BOOL) {
        value->as.boolean = text.size == 4;
        for (size_t i = 0; value->as.boolean && i < text.size; i++)
            value->as.boolean = (text.data[i] | ' ') == "true"[i];
        return true;
    }
    return text.size == 0 || (value->type == OSF_INT ? osf_parse_integer(text, &value->as.integer)
                                                     : osf_parse_double(text, &value->as.real));
}

bool osf_value_coerce(osf_value *value, osf_type type)
{
    osf_value coerced = type == OSF_BOOL ? osf_bool(false) : type == OSF_INT ? osf_int(0) : osf_double(0);

    if (value->type == type)
        return true;
    if (value->type == OSF_INT && type == OSF_DOUBLE)
        coerced.as.real = (double)value->as.integer;
    else if (value->type == OSF_DOUBLE && type == OSF_INT)
        coerced.as.integer = osf_double_to_integer(value->as.real);
    else if (value->type != OSF_NULL && (value->type != OSF_TEXT || !read_text(value->as.text, &coerced)))
        return false;
    *value = coerced;
    return true;
}
