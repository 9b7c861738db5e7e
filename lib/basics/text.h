#ifndef OSF_BASICS_TEXT_H
#define OSF_BASICS_TEXT_H

#include "lib/basics/hints.h"

#include <osflow/sys/support.h>

/* Names are short and mostly differ at once, so this beats a call to strcmp(). Neither may be NULL. */
static inline bool osf_text_equal(const char *a, const char *b)
{
    return a[0] == b[0] && (!a[0] || (a[1] == b[1] && (!a[1] || a == b || strcmp(a, b) == 0)));
}

static inline char osf_ascii_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

/* Without regard to the case of ASCII letters, whatever the locale. */
bool osf_text_equal_any_case(const char *a, const char *b);

uint64_t osf_text_hash(const void *data, size_t size);

/* Eight bytes at a time, the last ones overlapping those before. */
static inline bool osf_text_is_ascii(const char *text, size_t size)
{
    uint64_t seen = 0;
    uint64_t word;
    uint32_t first;
    uint32_t last;

    if (size < sizeof first)
        return size == 0 || !((text[0] | text[size / 2] | text[size - 1]) & 0x80);
    if (size < sizeof word) {
        memcpy(&first, text, sizeof first);
        memcpy(&last, text + size - sizeof last, sizeof last);
        return !((first | last) & 0x80808080U);
    }
    for (size_t at = 0; at + sizeof word < size; at += sizeof word) {
        memcpy(&word, text + at, sizeof word);
        seen |= word;
    }
    memcpy(&word, text + size - sizeof word, sizeof word);
    return !((seen | word) & 0x8080808080808080U);
}

bool osf_text_is_utf8(const char *text, size_t size);

/* The size of `name` if it is ASCII and can name a user, status, variable or key; else 0, and osf_name_flaw() knows. */
static inline size_t osf_plain_name_size(const char *name)
{
    size_t size = 0;

    if (OSF_RARELY(!name))
        return 0;
    while ((signed char)name[size] > 0)
        size++;
    return OSF_USUALLY(name[size] == '\0' && size <= OSF_NAME_MAX) ? size : 0;
}

/* Why `name` cannot name a user, status, variable or key, to follow it in a sentence; NULL if it can. */
OSF_COLD const char *osf_name_flaw(const char *name, osf_status *status);

/* Fail for that reason, if there is one. `subject` is such as "the name of the worker". */
osf_status osf_name_check(const char *subject, const char *name, osf_error **err);

/* `text` without the white space around it. */
osf_span osf_text_trim(const char *text);

/* The same, as a copy; NULL when out of memory. */
char *osf_text_trimmed(osf_arena *arena, const char *text);

/* Whether `text` is `word`, white space around it and the case of ASCII letters aside. */
bool osf_text_is_word(const char *text, const char *word);

enum { OSF_INT_TEXT_SIZE = 21 };

/* Write `integer` in decimal somewhere in `digits`, and return where. */
const char *osf_int_to_text(int64_t integer, char digits[OSF_INT_TEXT_SIZE]);

/* Read all of `text`, white space around it aside, as a decimal integer. */
bool osf_text_to_int(const char *text, int64_t *integer);

/* `words`, which ends with NULL, separated by commas; of a long list only the first. NULL when out of memory. */
const char *osf_text_join(osf_arena *arena, const char *const *words);

/* The end of a sentence that refuses `text`: the closest of `choices`, and all of them. NULL when out of memory. */
const char *osf_text_advice(osf_arena *arena, const char *text, const char *const *choices);

static inline bool osf_span_equal(osf_span a, osf_span b)
{
    return a.size == b.size && (a.size == 0 || a.data == b.data || memcmp(a.data, b.data, a.size) == 0);
}

#endif
