/* Users' text in a picture. It is UTF-8, since it comes from XML or has passed the checks on names. */
#include "lib/diagram/figure.h"

enum { LINE_WIDTH = 24, LAST_LINE_WIDTH = 32, MOST_LINES = 5 };

static size_t character_size(const char *text)
{
    size_t size = 1;

    while (((unsigned char)text[size] & 0xC0) == 0x80)
        size++;
    return size;
}

/* Spaces, and the control characters of ASCII and Latin-1. */
static bool is_blank(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;

    return (bytes[0] > 0 && bytes[0] <= ' ') || bytes[0] == 0x7F || (bytes[0] == 0xC2 && bytes[1] < 0xA0);
}

/* From U+3000 on, characters are mostly East Asian: twice as wide, and a line may break after each. */
static bool is_wide(const char *text)
{
    return (unsigned char)*text >= 0xE3;
}

static const char *skip_blanks(const char *text)
{
    while (is_blank(text))
        text += character_size(text);
    return text;
}

/* The last line may be longer, so that no scrap is left over; and a long word is better whole, up to a point. */
static const char *end_of_line(const char *text)
{
    const char *last_break = NULL;

    for (size_t width = 0; *text; text += character_size(text)) {
        if ((is_blank(text) || is_wide(text)) && (width <= LINE_WIDTH || !last_break))
            last_break = text;
        width += is_wide(text) ? 2 : 1;
        if (width > (last_break ? LAST_LINE_WIDTH : 2 * LINE_WIDTH))
            return last_break ? last_break : text;
    }
    return text;
}

static void write_line(osf_buffer *out, const char *text, const char *end, const osf_label_style *style)
{
    for (; text < end; text += character_size(text)) {
        if (is_blank(text))
            style->escape(out, ' ');
        else if ((unsigned char)*text < 0x80)
            style->escape(out, *text);
        else
            osf_buffer_append(out, text, character_size(text));
    }
}

void osf_label_write(osf_buffer *out, osf_array label, const osf_label_style *style)
{
    const char *separator = "";

    OSF_EACH (const char, item, label) {
        const char *text = skip_blanks(item);
        for (int lines = 0; *text && lines < MOST_LINES; lines++) {
            const char *end = end_of_line(text);
            osf_buffer_text(out, separator);
            write_line(out, text, end, style);
            separator = style->line_break;
            text = skip_blanks(end);
        }
        osf_buffer_text(out, *text ? "..." : "");
    }
    /* Mermaid refuses an empty label. */
    osf_buffer_text(out, *separator ? "" : " ");
}
