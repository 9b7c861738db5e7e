/* Characters in text that is known to be UTF-8. Other bytes do no harm, but give no sense. */
#ifndef OSF_EXPRESSIONS_UTF8_H
#define OSF_EXPRESSIONS_UTF8_H

#include <osflow/sys/support.h>
#include <stdlib.h>

static inline bool osf_utf8_continues(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* The character at offset *at, which moves past it. */
static inline uint32_t osf_utf8_next(osf_span text, size_t *at)
{
    uint32_t point = (unsigned char)text.data[(*at)++];

    if (point < 0xC0)
        return point;
    point &= point >= 0xF0 ? 0x07U : point >= 0xE0 ? 0x0FU : 0x1FU;
    while (*at < text.size && osf_utf8_continues(text.data[*at]))
        point = point << 6 | ((unsigned char)text.data[(*at)++] & 0x3FU);
    return point;
}

static inline void osf_utf8_append(osf_buffer *buffer, uint32_t point)
{
    static const unsigned char leads[] = {0, 0, 0xC0, 0xE0, 0xF0};
    size_t size = point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
    unsigned char bytes[4];

    for (size_t i = size - 1; i > 0; i--, point >>= 6)
        bytes[i] = (unsigned char)(0x80 | (point & 0x3F));
    bytes[0] = (unsigned char)(leads[size] | point);
    osf_buffer_append(buffer, bytes, size);
}

/* Read the four digits of an escape by number. */
static inline bool osf_read_code_unit(const char *digits, uint32_t *unit)
{
    char copy[5] = "";

    memcpy(copy, digits, strnlen(digits, 4));
    *unit = (uint32_t)strtoul(copy, NULL, 16);
    return strspn(copy, "0123456789abcdefABCDEF") == 4;
}

/* An ASCII letter, a digit or _. */
static inline bool osf_is_word_character(uint32_t point)
{
    return (point | ' ') - 'a' < 26 || point - '0' < 10 || point == '_';
}

/* The length that Java gives: a character beyond U+FFFF counts twice. */
static inline size_t osf_utf16_length(osf_span text)
{
    size_t length = 0;

    for (size_t i = 0; i < text.size; i++)
        length += osf_utf8_continues(text.data[i]) ? 0 : (unsigned char)text.data[i] >= 0xF0 ? 2 : 1;
    return length;
}

/* The offset of Java's `index`. One that would cut a character in two moves past it. */
static inline size_t osf_utf16_offset(osf_span text, int64_t index)
{
    size_t at = 0;

    while (index > 0 && at < text.size)
        index -= osf_utf8_next(text, &at) > 0xFFFF ? 2 : 1;
    return at;
}

#endif
