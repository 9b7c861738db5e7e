/* Java's strings, and the ${name} in and between them, which is filled in when the script runs. */
#include "lib/expressions/parser.h"
#include "lib/expressions/utf8.h"

/* `text` is all of ${name}. */
static osf_node *placeholder(osf_parser *parser, osf_span text)
{
    osf_node *node = osf_node_new(parser, NODE_PLACEHOLDER, parser->lexer.line, NULL, NULL, NULL);

    node->prepared = parser->scope->prepare(parser->arena, (osf_span){text.data + 2, text.size - 3});
    osf_parser_got(parser, node->prepared);
    return node;
}

osf_node *osf_parse_java_placeholder(osf_parser *parser)
{
    if (!parser->scope->prepare)
        return osf_parser_expected(parser, "a value");

    osf_node *node = placeholder(parser, parser->lexer.text);
    osf_lexer_next(&parser->lexer);
    return node;
}

/* The code unit of the \uXXXX at `at`, or -1. */
static long code_unit(const char *at)
{
    uint32_t unit;

    return at[0] == '\\' && at[1] == 'u' && osf_read_code_unit(at + 2, &unit) ? (long)unit : -1;
}

/* @return what follows the escape at `at`; NULL if it is none */
static const char *unescape(const char *at, osf_buffer *text)
{
    static const char letters[] = "btnfr0\"'\\", meanings[] = "\b\t\n\f\r\0\"'\\";
    const char *letter = strchr(letters, at[1]);
    long high = code_unit(at);

    if (letter) {
        osf_buffer_append(text, &meanings[letter - letters], 1);
        return at + 2;
    }
    if (high >= 0 && (high < 0xD800 || high > 0xDFFF)) {
        osf_utf8_append(text, (uint32_t)high);
        return at + 6;
    }

    long low = high >= 0xD800 && high < 0xDC00 ? code_unit(at + 6) : -1;
    if (low < 0xDC00 || low > 0xDFFF)
        return NULL;
    osf_utf8_append(text, (uint32_t)(0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00)));
    return at + 12;
}

static osf_node *take_text(osf_parser *parser, osf_buffer *text)
{
    osf_span span = {text->data, text->size};
    const char *kept = osf_parser_got(parser, !text->failed) ? osf_parser_keep(parser, span) : "";

    text->size = 0;
    return osf_node_constant(parser, osf_sized_text(kept, span.size));
}

osf_node *osf_parse_java_string(osf_parser *parser)
{
    const char *at = parser->lexer.text.data + 1, *end = at + parser->lexer.text.size - 2;
    osf_buffer text = {.arena = &parser->scratch};
    osf_node *whole = NULL;
    bool may_open = parser->scope->prepare;

    while (at < end) {
        const char *closer = NULL;
        if (may_open && at[0] == '$' && at[1] == '{')
            may_open = (closer = memchr(at, '}', (size_t)(end - at))) != NULL;
        if (closer) {
            whole = whole ? whole : osf_node_new(parser, NODE_TEXT, parser->lexer.line, NULL, NULL, NULL);
            osf_node_add(parser, whole, take_text(parser, &text));
            osf_node_add(parser, whole, placeholder(parser, (osf_span){at, (size_t)(closer + 1 - at)}));
            at = closer + 1;
        } else if (*at != '\\') {
            osf_buffer_append(&text, at++, 1);
        } else if (!(at = unescape(at, &text))) {
            return osf_parser_fault(parser, "a string has a backslash that starts no escape");
        }
    }

    osf_node *last = take_text(parser, &text);
    if (whole)
        osf_node_add(parser, whole, last);
    osf_lexer_next(&parser->lexer);
    return whole ? whole : last;
}
