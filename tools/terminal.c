#include "tools/terminal.h"

#include <locale.h>
#include <stdlib.h>
#include <wchar.h>

/* A cell wider than WIDEST_COLUMN sticks out, rather than have every other row padded to match it. */
enum { WIDEST_COLUMN = 48, GAP = 2 };

void osp_terminal_init(void)
{
    /* All our text is UTF-8, whatever the user's locale says. */
    setlocale(LC_CTYPE, "C.UTF-8");
}

/* These count as printable, yet reorder or break the line around them. */
static bool rearranges_text(wchar_t c)
{
    return (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

/* Write `text` to `out` unless that is NULL. Returns the columns that it takes. */
static size_t put_escaped(FILE *out, const char *text)
{
    size_t columns = 0;

    for (size_t left = strlen(text), size; left > 0; text += size, left -= size) {
        char escape[16] = "";
        wchar_t c = 0;
        size = mbrtowc(&c, text, left, &(mbstate_t){0});
        if (size > left) {
            size = 1;
            snprintf(escape, sizeof escape, "\\x%02x", (unsigned char)*text);
        } else if (c == '\n' || c == '\r' || c == '\t') {
            snprintf(escape, sizeof escape, "\\%c", c == '\n' ? 'n' : c == '\r' ? 'r' : 't');
        } else if (wcwidth(c) < 0 || rearranges_text(c)) {
            snprintf(escape, sizeof escape, c > 0xFFFF ? "\\U%08x" : "\\u%04x", (unsigned)c);
        }
        columns += *escape ? strlen(escape) : (size_t)wcwidth(c);
        if (out)
            fwrite(*escape ? escape : text, 1, *escape ? strlen(escape) : size, out);
    }
    return columns;
}

void osp_print_line(FILE *out, const char *format, ...)
{
    va_list arguments;
    char *line;

    va_start(arguments, format);
    if (vasprintf(&line, format, arguments) < 0)
        line = NULL;
    va_end(arguments);
    put_escaped(out, line ? line : "(out of memory)");
    fputc('\n', out);
    free(line);
}

void osp_table_add(osp_table *table, const char *text)
{
    if (!table->cells)
        table->cells = osf_list_new(table->arena);
    if (!text || osf_list_add(table->cells, osf_text(text)) != OSF_OK)
        table->failed = true;
}

static const char *cell(const osp_table *table, size_t index)
{
    return osf_list_get(table->cells, index).as.text.data;
}

static void print_row(const osp_table *table, size_t first, const size_t *widths)
{
    size_t padding = 0;

    fputs(table->indent ? table->indent : "", stdout);
    for (size_t column = 0; column < table->columns; column++) {
        const char *text = cell(table, first + column);
        if (*text) { /* so that no line ends in padding */
            printf("%*s", (int)padding, "");
            padding = 0;
        }
        size_t width = put_escaped(stdout, text);
        padding += GAP + (width < widths[column] ? widths[column] - width : 0);
    }
    putchar('\n');
}

osf_status osp_table_print(const osp_table *table)
{
    size_t count = osf_list_count(table->cells);
    size_t *widths = OSF_NEW_ARRAY(table->arena, size_t, table->columns + 1);

    if (table->failed || !widths)
        return OSF_ENOMEM;
    for (size_t i = 0; i < count; i++) {
        size_t width = put_escaped(NULL, cell(table, i));
        if (width > widths[i % table->columns] && width <= WIDEST_COLUMN)
            widths[i % table->columns] = width;
    }
    for (size_t first = 0; first < count; first += table->columns)
        print_row(table, first, widths);
    return OSF_OK;
}
