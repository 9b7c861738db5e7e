#include "lib/basics/json.h"
#include "lib/basics/text.h"
#include "lib/basics/timestamp.h"
#include "lib/basics/value.h"

#include <float.h>
#include <math.h>
#include <osflow/call.h>
#include <stdio.h>
#include <stdlib.h>

static const char hex_digits[] = "0123456789abcdef";

static void write_escape(osf_buffer *json, unsigned char c)
{
    static const char plain[] = "\"\\\n\r\t";
    const char *known = memchr(plain, c, sizeof plain - 1);

    if (known)
        osf_buffer_append(json, (char[]){'\\', "\"\\nrt"[known - plain]}, 2);
    else
        osf_buffer_append(json, (char[]){'\\', 'u', '0', '0', hex_digits[c >> 4], hex_digits[c & 15]}, 6);
}

void osf_json_write_text(osf_buffer *json, const char *text, size_t size)
{
    size_t written = 0;

    osf_buffer_append(json, "\"", 1);
    for (size_t at = 0, step; at < size; at += step) {
        unsigned char c = (unsigned char)text[at];
        step = c < 0xC0 ? 1 : c < 0xE0 ? 2 : c < 0xF0 ? 3 : 4;
        if (c >= ' ' && c < 0x7F && c != '"' && c != '\\')
            continue;

        bool sound = c < 0x80 || (step <= size - at && osf_text_is_utf8(text + at, step));
        /* U+007F to U+009F may stand bare in JSON, but a terminal would obey them. */
        if (sound && c >= 0x80 && (c != 0xC2 || (unsigned char)text[at + 1] >= 0xA0))
            continue;
        osf_buffer_append(json, text + written, at - written);
        if (sound) {
            write_escape(json, (unsigned char)text[at + step - 1]);
        } else {
            osf_buffer_text(json, "\\ufffd");
            step = 1;
        }
        written = at + step;
    }
    if (written < size)
        osf_buffer_append(json, text + written, size - written);
    osf_buffer_append(json, "\"", 1);
}

static void write_integer(osf_buffer *json, int64_t integer)
{
    char digits[20];
    size_t first = sizeof digits;
    uint64_t left = integer < 0 ? 0 - (uint64_t)integer : (uint64_t)integer;

    do
        digits[--first] = (char)('0' + left % 10);
    while ((left /= 10) > 0);
    if (integer < 0)
        digits[--first] = '-';
    osf_buffer_append(json, digits + first, sizeof digits - first);
}

static void write_double(osf_buffer *json, double real)
{
    char text[48];

    if (!isfinite(real)) {
        osf_buffer_format(json, "{\"$double\":\"%s\"}", isnan(real) ? "NaN" : real < 0 ? "-Infinity" : "Infinity");
        return;
    }

    /* %g drops trailing zeroes, so DBL_DIG digits cover every shorter form of a normal number. */
    int precision = isnormal(real) ? DBL_DIG : 1;
    do
        snprintf(text, sizeof text, "%.*g", precision, real);
    while (strtod(text, NULL) != real && precision++ < DBL_DECIMAL_DIG);

    /* Whatever follows the whole part, unless it is the exponent, is the locale's decimal point. */
    size_t whole = strspn(text, "-0123456789");
    const char *rest = text + whole;
    osf_buffer_append(json, text, whole);
    if (*rest != 'e') {
        osf_buffer_text(json, *rest ? "." : ".0");
        rest += strcspn(rest, "0123456789");
    }
    osf_buffer_text(json, rest);
}

static void write_time(osf_buffer *json, osf_time time)
{
    char text[OSF_TIMESTAMP_SIZE];

    osf_buffer_text(json, "{\"$time\":\"");
    osf_buffer_append(json, text, osf_timestamp_write(time, text));
    osf_buffer_text(json, "\"}");
}

static void write_bytes(osf_buffer *json, osf_span bytes)
{
    osf_buffer_text(json, "{\"$bytes\":\"");

    char *at = osf_buffer_reserve(json, bytes.size * 2);
    for (size_t i = 0; at && i < bytes.size; i++, json->size += 2) {
        *at++ = hex_digits[(unsigned char)bytes.data[i] >> 4];
        *at++ = hex_digits[bytes.data[i] & 15];
    }
    osf_buffer_text(json, "\"}");
}

static void write_list(osf_buffer *json, const osf_list *list)
{
    osf_buffer_append(json, "[", 1);
    for (size_t i = 0; i < osf_list_count(list); i++) {
        osf_buffer_append(json, ",", i > 0);
        osf_json_write(json, list->items[i]);
    }
    osf_buffer_append(json, "]", 1);
}

static bool looks_tagged(const osf_map *map)
{
    static const char *const tags[] = {"$time", "$bytes", "$double", "$map"};

    for (size_t i = 0; osf_map_count(map) == 1 && i < OSF_COUNT(tags); i++)
        if (osf_text_equal(map->entries[0].key, tags[i]))
            return true;
    return false;
}

static void write_map(osf_buffer *json, const osf_map *map)
{
    bool wrapped = looks_tagged(map);

    osf_buffer_text(json, wrapped ? "{\"$map\":{" : "{");
    for (size_t i = 0; i < osf_map_count(map); i++) {
        osf_buffer_append(json, ",", i > 0);
        osf_json_write_text(json, map->entries[i].key, strlen(map->entries[i].key));
        osf_buffer_append(json, ":", 1);
        osf_json_write(json, map->entries[i].value);
    }
    osf_buffer_text(json, wrapped ? "}}" : "}");
}

void osf_json_write(osf_buffer *json, osf_value value)
{
    switch (value.type) {
    case OSF_NULL:
    case OSF_OBJECT:
        osf_buffer_text(json, "null");
        break;
    case OSF_BOOL:
        osf_buffer_text(json, value.as.boolean ? "true" : "false");
        break;
    case OSF_INT:
        write_integer(json, value.as.integer);
        break;
    case OSF_DOUBLE:
        write_double(json, value.as.real);
        break;
    case OSF_TEXT:
        osf_json_write_text(json, value.as.text.data, value.as.text.size);
        break;
    case OSF_TIME:
        write_time(json, value.as.time);
        break;
    case OSF_BYTES:
        write_bytes(json, value.as.bytes);
        break;
    case OSF_LIST:
        write_list(json, value.as.list);
        break;
    case OSF_MAP:
        write_map(json, value.as.map);
        break;
    }
}

char *osf_value_to_json(osf_arena *arena, osf_value value)
{
    osf_buffer json = {.arena = arena};

    osf_json_write(&json, value);
    return osf_buffer_finish(&json);
}
