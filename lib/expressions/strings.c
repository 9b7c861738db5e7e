/* String, StringBuffer and Character. Indexes count UTF-16 units as in Java, and a char is a text of one character. */
#include "lib/basics/text.h"
#include "lib/expressions/library.h"
#include "lib/expressions/utf8.h"

#include <inttypes.h>

osf_status osf_text_part(osf_arena *arena, osf_span text, size_t from, size_t to, osf_value *part)
{
    const char *data = to == text.size ? text.data + from : osf_arena_copy(arena, text.data + from, to - from);

    *part = osf_sized_text(data, to - from);
    return data ? OSF_OK : OSF_ENOMEM;
}

static osf_status length(osf_invocation *call)
{
    osf_span text = call->self.as.text;

    return osf_return(call, call->variant ? osf_bool(text.size == 0) : osf_int((int64_t)osf_utf16_length(text)));
}

/* Turn Java's indexes into offsets. */
static osf_status find_range(osf_run *run, osf_span text, int64_t from, int64_t to, size_t offsets[2])
{
    offsets[0] = osf_utf16_offset(text, from);
    offsets[1] = osf_utf16_offset(text, to);
    if (from >= 0 && from <= to && (uint64_t)to <= osf_utf16_length(text))
        return OSF_OK;
    return osf_run_throw(run, "StringIndexOutOfBoundsException", "begin %" PRId64 ", end %" PRId64 ", length %zu", from,
                         to, osf_utf16_length(text));
}

/* Where the range of substring(), delete() or, by the variant, of one character ends. */
static int64_t range_end(const osf_invocation *call, osf_span text)
{
    int64_t from = call->args[0].as.integer;

    if (call->variant)
        return from + (from < INT64_MAX);
    return call->count == 2 ? call->args[1].as.integer : (int64_t)osf_utf16_length(text);
}

static osf_status substring(osf_invocation *call)
{
    osf_span text = call->self.as.text;
    size_t range[2];

    OSF_TRY(find_range(call->run, text, call->args[0].as.integer, range_end(call, text), range));
    return osf_text_part(call->run->arena, text, range[0], range[1], &call->result);
}

static const char *search(osf_span text, size_t from, osf_span part)
{
    return memmem(text.data + from, text.size - from, part.data, part.size);
}

static osf_status return_index(osf_invocation *call, const char *found)
{
    const char *start = call->self.as.text.data;

    return osf_return(call,
                      osf_int(found ? (int64_t)osf_utf16_length((osf_span){start, (size_t)(found - start)}) : -1));
}

static osf_status index_of(osf_invocation *call)
{
    size_t from = call->count == 2 ? osf_utf16_offset(call->self.as.text, call->args[1].as.integer) : 0;
    const char *found = search(call->self.as.text, from, call->args[0].as.text);

    return call->variant ? osf_return(call, osf_bool(found)) : return_index(call, found);
}

static bool occurs_at(osf_span text, size_t at, osf_span part)
{
    return at <= text.size && part.size <= text.size - at && memcmp(text.data + at, part.data, part.size) == 0;
}

static osf_status last_index_of(osf_invocation *call)
{
    osf_span text = call->self.as.text, part = call->args[0].as.text;

    for (size_t at = text.size + 1; at-- > 0;) {
        OSF_TRY(osf_run_charge(call->run, osf_text_steps(part.size)));
        if (occurs_at(text, at, part))
            return return_index(call, text.data + at);
    }
    return return_index(call, NULL);
}

static osf_status has_at_end(osf_invocation *call)
{
    osf_span text = call->self.as.text, part = call->args[0].as.text;

    return osf_return(call, osf_bool(occurs_at(text, call->variant ? text.size - part.size : 0, part)));
}

static osf_status trim(osf_invocation *call)
{
    osf_span text = call->self.as.text;
    size_t from = 0, to = text.size;

    while (from < to && (unsigned char)text.data[from] <= ' ')
        from++;
    while (from < to && (unsigned char)text.data[to - 1] <= ' ')
        to--;
    if (call->variant)
        return osf_return(call, osf_bool(from == to));
    return osf_text_part(call->run->arena, text, from, to, &call->result);
}

/* Covers ASCII, Latin-1, Greek and Cyrillic, where the small letters lie at a fixed distance from the capitals. */
static uint32_t change_case(uint32_t point, bool upper)
{
    static const struct {
        uint32_t first, last, distance;
    } capitals[] = {{'A', 'Z', 32},     {0xC0, 0xD6, 32},   {0xD8, 0xDE, 32},  {0x391, 0x3A1, 32},
                    {0x3A3, 0x3AB, 32}, {0x400, 0x40F, 80}, {0x410, 0x42F, 32}};

    for (size_t i = 0; i < OSF_COUNT(capitals); i++) {
        uint32_t capital = upper ? point - capitals[i].distance : point;
        if (capital >= capitals[i].first && capital <= capitals[i].last)
            return upper ? capital : capital + capitals[i].distance;
    }
    return point;
}

static osf_status with_case(osf_run *run, osf_span text, bool upper, osf_value *changed)
{
    osf_buffer buffer = {.arena = run->arena};

    for (size_t at = 0; at < text.size;)
        osf_utf8_append(&buffer, change_case(osf_utf8_next(text, &at), upper));
    return osf_buffer_value(&buffer, changed);
}

static osf_status to_case(osf_invocation *call)
{
    return with_case(call->run, (call->count > 0 ? call->args[0] : call->self).as.text, call->variant, &call->result);
}

static osf_status equals_ignoring_case(osf_invocation *call)
{
    osf_value a, b;

    if (call->args[0].type == OSF_NULL)
        return osf_return(call, osf_bool(false));
    OSF_TRY(with_case(call->run, call->self.as.text, false, &a));
    OSF_TRY(with_case(call->run, call->args[0].as.text, false, &b));
    return osf_return(call, osf_bool(osf_value_equal(a, b, &call->run->steps_left)));
}

static osf_status concat(osf_invocation *call)
{
    osf_buffer joined = {.arena = call->run->arena};

    OSF_TRY(osf_value_append(&joined, call->self));
    OSF_TRY(osf_value_append(&joined, call->args[0]));
    return osf_buffer_value(&joined, &call->result);
}

static osf_status replace(osf_invocation *call)
{
    osf_span text = call->self.as.text, old = call->args[0].as.text;
    osf_buffer result = {.arena = call->run->arena};
    size_t copied = 0;
    const char *found;

    for (size_t from = 0; from <= text.size && (found = search(text, from, old));) {
        size_t at = (size_t)(found - text.data);
        osf_buffer_append(&result, text.data + copied, at - copied);
        OSF_TRY(osf_value_append(&result, call->args[1]));
        from = copied = at + old.size;
        while (old.size == 0 && ++from < text.size && osf_utf8_continues(text.data[from])) {
        }
    }
    osf_buffer_append(&result, text.data + copied, text.size - copied);
    return osf_buffer_value(&result, &call->result);
}

static osf_status to_characters(osf_invocation *call)
{
    osf_span text = call->self.as.text;

    OSF_TRY(osf_list_of(call->run->arena, NULL, 0, &call->result));
    for (size_t at = 0; at < text.size;) {
        size_t from = at;
        osf_value character;
        osf_utf8_next(text, &at);
        OSF_TRY(osf_text_part(call->run->arena, text, from, at, &character));
        OSF_TRY(osf_list_push(call->result.as.list, character));
        OSF_TRY(osf_run_charge(call->run, 1));
    }
    return OSF_OK;
}

static osf_status get_bytes(osf_invocation *call)
{
    return osf_return(call, osf_bytes(call->self.as.text.data, call->self.as.text.size));
}

static const osf_method string_methods[] = {
    {"equals", "o", osf_method_equals, 0},
    {"equalsIgnoreCase", "S", equals_ignoring_case, 0},
    {"length", "", length, false},
    {"isEmpty", "", length, true},
    {"substring", "i|i", substring, false},
    {"charAt", "i", substring, true},
    {"indexOf", "s|i", index_of, false},
    {"contains", "s", index_of, true},
    {"lastIndexOf", "s", last_index_of, 0},
    {"startsWith", "s", has_at_end, false},
    {"endsWith", "s", has_at_end, true},
    {"trim", "", trim, false},
    {"isBlank", "", trim, true},
    {"toLowerCase", "", to_case, false},
    {"toUpperCase", "", to_case, true},
    {"concat", "s", concat, 0},
    {"replace", "ss", replace, 0},
    {"matches", "s", osf_method_match, OSF_MATCH_WHOLE},
    {"split", "s|i", osf_method_match, OSF_SPLIT},
    {"replaceFirst", "ss", osf_method_match, OSF_REPLACE_FIRST},
    {"replaceAll", "ss", osf_method_match, OSF_REPLACE_ALL},
    {"toCharArray", "", to_characters, 0},
    {"getBytes", "", get_bytes, 0},
};
const osf_object_class osf_string_class = {"java.lang.String", OSF_METHODS(string_methods)};

static osf_status new_string(osf_invocation *call)
{
    osf_value given = call->count > 0 ? call->args[0] : osf_text("");
    osf_span bytes = given.as.bytes;

    if (given.type != OSF_BYTES)
        return osf_value_to_text(call->run->arena, given, &call->result);
    if (!osf_text_is_utf8(bytes.data, bytes.size))
        return osf_run_throw(call->run, "IllegalArgumentException", "the bytes are not UTF-8");
    call->result = osf_sized_text(osf_arena_copy(call->run->arena, bytes.data, bytes.size), bytes.size);
    return call->result.as.text.data ? OSF_OK : OSF_ENOMEM;
}

static osf_status join(osf_invocation *call)
{
    bool listed = call->count == 2 && call->args[1].type == OSF_LIST;
    const osf_value *items = listed ? call->args[1].as.list->items : call->args + 1;
    size_t count = listed ? call->args[1].as.list->count : call->count - 1;
    osf_buffer joined = {.arena = call->run->arena};

    for (size_t i = 0; i < count; i++) {
        OSF_TRY(i > 0 ? osf_value_append(&joined, call->args[0]) : OSF_OK);
        OSF_TRY(osf_value_append(&joined, items[i]));
    }
    OSF_TRY(osf_run_charge(call->run, count));
    return osf_buffer_value(&joined, &call->result);
}

static const osf_method string_members[] = {
    {"new", "|o", new_string, 0},
    {"valueOf", "o", osf_method_to_string, 0},
    {"join", "sv*", join, 0},
    {"format", "s*", osf_method_format, 0},
};
const osf_object_class osf_string_statics = {"java.lang.String", OSF_METHODS(string_members)};

enum { DIGIT = 1, CAPITAL = 2, SMALL = 4, SPACE = 8 };

static osf_status is_of_kind(osf_invocation *call)
{
    osf_span text = call->args[0].as.text;
    size_t at = 0;
    uint32_t point = text.size > 0 ? osf_utf8_next(text, &at) : 0;
    int kind = (point >= '0' && point <= '9' ? DIGIT : 0) | (change_case(point, false) != point ? CAPITAL : 0) |
               (change_case(point, true) != point ? SMALL : 0) | (point == ' ' || point - '\t' < 5 ? SPACE : 0);

    return osf_return(call, osf_bool(kind & call->variant));
}

static const osf_method character_members[] = {
    {"isDigit", "s", is_of_kind, DIGIT},     {"isUpperCase", "s", is_of_kind, CAPITAL},
    {"isLowerCase", "s", is_of_kind, SMALL}, {"isWhitespace", "s", is_of_kind, SPACE},
    {"toLowerCase", "s", to_case, false},    {"toUpperCase", "s", to_case, true},
};
const osf_object_class osf_character_statics = {"java.lang.Character", OSF_METHODS(character_members)};

static osf_span built_text(const osf_invocation *call)
{
    const osf_buffer *buffer = call->self.as.object.self;

    return (osf_span){buffer->data, buffer->size};
}

static osf_status append(osf_invocation *call)
{
    call->result = call->self;
    return osf_value_append(call->self.as.object.self, call->args[0]);
}

/* Put `text` in the place of Java's indexes `from` to `to`. */
static osf_status splice(osf_invocation *call, int64_t from, int64_t to, osf_span text)
{
    osf_buffer *buffer = call->self.as.object.self;
    size_t range[2];

    OSF_TRY(find_range(call->run, built_text(call), from, to, range));
    if (!osf_buffer_reserve(buffer, text.size))
        return OSF_ENOMEM;
    memmove(buffer->data + range[0] + text.size, buffer->data + range[1], buffer->size - range[1]);
    memcpy(buffer->data + range[0], text.data, text.size);
    buffer->size += text.size - (range[1] - range[0]);
    call->result = call->self;
    return osf_run_charge(call->run, osf_text_steps(buffer->size + range[1]));
}

static osf_status insert(osf_invocation *call)
{
    osf_value text;

    OSF_TRY(osf_value_to_text(call->run->arena, call->args[1], &text));
    return splice(call, call->args[0].as.integer, call->args[0].as.integer, text.as.text);
}

static osf_status delete_range(osf_invocation *call)
{
    int64_t to = range_end(call, built_text(call)), end = (int64_t)osf_utf16_length(built_text(call));

    return splice(call, call->args[0].as.integer, to > end && !call->variant ? end : to, (osf_span){"", 0});
}

static osf_status built_length(osf_invocation *call)
{
    call->result = osf_int((int64_t)osf_utf16_length(built_text(call)));
    return osf_run_charge(call->run, osf_text_steps(built_text(call).size));
}

static osf_status copy_built(osf_arena *arena, void *self, osf_value *value)
{
    const osf_buffer *buffer = self;

    *value = osf_sized_text(osf_arena_copy(arena, buffer->data, buffer->size), buffer->size);
    return value->as.text.data ? OSF_OK : OSF_ENOMEM;
}

static const osf_method builder_methods[] = {
    {"append", "v", append, 0},
    {"insert", "iv", insert, 0},
    {"delete", "ii", delete_range, false},
    {"deleteCharAt", "i", delete_range, true},
    {"setLength", "i", delete_range, false},
    {"length", "", built_length, 0},
};
const osf_object_class osf_builder_class = {"java.lang.StringBuffer", OSF_METHODS(builder_methods),
                                            .plain = copy_built};

/* An integer is a capacity. */
static osf_status new_builder(osf_invocation *call)
{
    osf_buffer *buffer = OSF_NEW(call->run->arena, osf_buffer);

    if (!buffer)
        return OSF_ENOMEM;
    buffer->arena = call->run->arena;
    call->result = osf_object_value(&osf_builder_class, buffer);
    return call->count > 0 && call->args[0].type != OSF_INT ? osf_value_append(buffer, call->args[0]) : OSF_OK;
}

static const osf_method builder_members[] = {{"new", "|v", new_builder, 0}};
const osf_object_class osf_builder_statics = {"java.lang.StringBuffer", OSF_METHODS(builder_members)};
