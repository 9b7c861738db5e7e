#include "lib/basics/text.h"

#include <errno.h>
#include <inttypes.h>

enum { LONGEST_SUGGESTION = 127, MOST_JOINED = 30 };

uint64_t osf_text_hash(const void *data, size_t size)
{
    uint64_t hash = 0xcbf29ce484222325U; /* FNV-1a */

    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)data)[i]) * 0x100000001b3U;
    return hash ^ (hash >> 32);
}

/* The length of the well-formed character of several bytes at `at`, or 0. */
static size_t character_size(const unsigned char *at, size_t left)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t size = at[0] >= 0xF8 ? 0 : at[0] >= 0xF0 ? 4 : at[0] >= 0xE0 ? 3 : at[0] >= 0xC0 ? 2 : 0;
    uint32_t point = at[0] & (0x7FU >> size);

    if (size == 0 || size > left)
        return 0;
    for (size_t i = 1; i < size; i++) {
        if ((at[i] & 0xC0) != 0x80)
            return 0;
        point = point << 6 | (at[i] & 0x3FU);
    }
    return point >= smallest[size] && point <= 0x10FFFF && (point < 0xD800 || point > 0xDFFF) ? size : 0;
}

bool osf_text_is_utf8(const char *text, size_t size)
{
    const unsigned char *bytes = (const unsigned char *)text;

    if (osf_text_is_ascii(text, size))
        return true;
    for (size_t at = 0; at < size;) {
        size_t step = bytes[at] < 0x80 ? 1 : character_size(bytes + at, size - at);
        if (step == 0)
            return false;
        at += step;
    }
    return true;
}

const char *osf_name_flaw(const char *name, osf_status *status)
{
    size_t size = name ? strlen(name) : 0;

    *status = size > OSF_NAME_MAX ? OSF_ELIMIT : OSF_EARGUMENT;
    if (size == 0)
        return "is empty";
    if (size > OSF_NAME_MAX)
        return "is longer than 1000 bytes";
    if (!osf_text_is_utf8(name, size))
        return "is not UTF-8";
    *status = OSF_OK;
    return NULL;
}

osf_status osf_name_check(const char *subject, const char *name, osf_error **err)
{
    osf_status status;
    const char *flaw = osf_name_flaw(name, &status);

    return flaw ? osf_fail(err, status, "%s %s", subject, flaw) : OSF_OK;
}

osf_span osf_text_trim(const char *text)
{
    static const char space[] = " \t\r\n";
    osf_span span = {text + strspn(text, space), 0};

    span.size = strlen(span.data);
    while (span.size > 0 && strchr(space, span.data[span.size - 1]))
        span.size--;
    return span;
}

char *osf_text_trimmed(osf_arena *arena, const char *text)
{
    osf_span span = osf_text_trim(text);

    return osf_arena_copy(arena, span.data, span.size);
}

bool osf_text_to_int(const char *text, int64_t *integer)
{
    osf_span digits = osf_text_trim(text);
    char *end;

    errno = 0;
    intmax_t parsed = strtoimax(digits.data, &end, 10);
    if (digits.size == 0 || errno != 0 || end != digits.data + digits.size)
        return false;
    *integer = parsed;
    return true;
}

bool osf_text_equal_any_case(const char *a, const char *b)
{
    for (; *a && osf_ascii_lower(*a) == osf_ascii_lower(*b); a++)
        b++;
    return *a == *b;
}

/* Levenshtein's distance, without regard to case. */
static size_t edit_distance(const char *a, const char *b, size_t b_size)
{
    size_t row[LONGEST_SUGGESTION + 1];

    for (size_t j = 0; j <= b_size; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b_size; j++) {
            size_t replaced = diagonal + (osf_ascii_lower(*a) != osf_ascii_lower(b[j - 1]));
            size_t moved = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = replaced < moved ? replaced : moved;
        }
    }
    return row[b_size];
}

const char *osf_text_closest(const char *text, const char *const *choices)
{
    size_t size = strlen(text);
    size_t best = size < 4 ? 2 : size < 9 ? 3 : 4;
    const char *closest = NULL;

    for (; size <= LONGEST_SUGGESTION && *choices; choices++) {
        size_t distance = edit_distance(*choices, text, size);
        if (distance < best) {
            best = distance;
            closest = *choices;
        }
    }
    return closest;
}

const char *osf_text_join(osf_arena *arena, const char *const *words)
{
    osf_buffer list = {.arena = arena};
    size_t count = 0;

    for (; words[count]; count++)
        if (count < MOST_JOINED)
            osf_buffer_format(&list, "%s%s", count ? ", " : "", words[count]);
    if (count > MOST_JOINED)
        osf_buffer_format(&list, " and %zu more", count - MOST_JOINED);
    return osf_buffer_finish(&list);
}

const char *osf_text_advice(osf_arena *arena, const char *text, const char *const *choices)
{
    const char *closest = osf_text_closest(text, choices);
    const char *list = osf_text_join(arena, choices);

    if (!list || !choices[0])
        return list;
    if (closest)
        return osf_arena_format(arena, "; did you mean \"%s\"? The choices are: %s", closest, list);
    return osf_arena_format(arena, "; the choices are: %s", list);
}

bool osf_text_is_word(const char *text, const char *word)
{
    osf_span trimmed = osf_text_trim(text);
    size_t same = 0;

    while (same < trimmed.size && osf_ascii_lower(trimmed.data[same]) == osf_ascii_lower(word[same]))
        same++;
    return same == trimmed.size && word[same] == '\0';
}

const char *osf_int_to_text(int64_t integer, char digits[OSF_INT_TEXT_SIZE])
{
    uint64_t rest = integer < 0 ? -(uint64_t)integer : (uint64_t)integer;
    char *at = digits + OSF_INT_TEXT_SIZE;

    *--at = '\0';
    do
        *--at = (char)('0' + rest % 10);
    while ((rest /= 10) > 0);
    if (integer < 0)
        *--at = '-';
    return at;
}
