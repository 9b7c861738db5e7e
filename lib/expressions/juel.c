/* The JUEL front end: text with #{} or ${} in it. */
#include "lib/expressions/parser.h"

static const osf_operator operators[] = {
    {"||", OP_OR, 1},         {"or", OP_OR, 1},         {"&&", OP_AND, 2},           {"and", OP_AND, 2},
    {"==", OP_EQUAL, 3},      {"eq", OP_EQUAL, 3},      {"!=", OP_NOT_EQUAL, 3},     {"ne", OP_NOT_EQUAL, 3},
    {"<", OP_LESS, 4},        {"lt", OP_LESS, 4},       {">", OP_GREATER, 4},        {"gt", OP_GREATER, 4},
    {"<=", OP_LESS_EQUAL, 4}, {"le", OP_LESS_EQUAL, 4}, {">=", OP_GREATER_EQUAL, 4}, {"ge", OP_GREATER_EQUAL, 4},
    {"+", OP_ADD, 5},         {"-", OP_SUBTRACT, 5},    {"*", OP_MULTIPLY, 6},       {"/", OP_DIVIDE, 6},
    {"div", OP_DIVIDE, 6},    {"%", OP_REMAINDER, 6},   {"mod", OP_REMAINDER, 6},    {"-", OP_NEGATE, 0},
    {"!", OP_NOT, 0},         {"not", OP_NOT, 0},       {"empty", OP_EMPTY, 0},      {NULL, OP_NONE, 0},
};

bool osf_is_juel_name(const osf_lexer *lexer)
{
    static const char *const reserved[] = {"true", "false", "null", "instanceof"};

    for (const osf_operator *row = operators; row->spelling; row++)
        if (osf_lexer_is(lexer, row->spelling))
            return false;
    return lexer->kind == LEX_WORD && lexer->text.data[0] != '@' &&
           !osf_lexer_is_any(lexer, reserved, OSF_COUNT(reserved));
}

static osf_node *parse_expression(osf_parser *parser);

static osf_node *text_constant(osf_parser *parser, osf_buffer *text)
{
    osf_value value = osf_null();

    osf_parser_got(parser, osf_buffer_value(text, &value) == OSF_OK);
    return osf_node_constant(parser, value);
}

static osf_node *parse_string(osf_parser *parser)
{
    osf_span quoted = parser->lexer.text;
    osf_buffer text = {.arena = parser->arena};

    for (size_t i = 1; i + 1 < quoted.size; i++) {
        if (quoted.data[i] == '\\' && !strchr("\\'\"", quoted.data[++i]))
            return osf_parser_fault(parser, "in a string, only a quote or a backslash may follow a backslash");
        osf_buffer_append(&text, &quoted.data[i], 1);
    }
    osf_lexer_next(&parser->lexer);
    return text_constant(parser, &text);
}

static osf_node *parse_primary(osf_parser *parser)
{
    osf_node *node = osf_parse_literal(parser);

    if (node)
        return node;
    if (parser->lexer.kind == LEX_STRING)
        return parse_string(parser);
    if (osf_parser_accept(parser, "(")) {
        node = parse_expression(parser);
        osf_parser_expect(parser, ")");
        return node;
    }
    if (!osf_is_juel_name(&parser->lexer))
        return osf_parser_expected(parser, "a value");

    const char *name = osf_parser_word(parser);
    if (osf_lexer_is(&parser->lexer, "("))
        return osf_parser_fault(parser, "there is no function %s()", name);
    return osf_node_variable(parser, name);
}

static osf_node *parse_unary(osf_parser *parser)
{
    const osf_operator *prefix = osf_parser_operator(parser, operators, false);

    if (!prefix)
        return osf_parse_members(parser, parse_primary(parser), parse_expression);
    osf_lexer_next(&parser->lexer);
    return osf_node_operation(parser, NODE_UNARY, prefix, osf_parser_descend(parser, parse_unary), NULL);
}

static osf_node *parse_conditional(osf_parser *parser)
{
    return osf_parse_choice(parser, osf_parse_binary(parser, operators, parse_unary, 1), parse_expression);
}

static osf_node *parse_expression(osf_parser *parser)
{
    return osf_parser_descend(parser, parse_conditional);
}

static bool opens(const char *at)
{
    return (at[0] == '#' || at[0] == '$') && at[1] == '{';
}

static osf_node *parse_plain_text(osf_parser *parser)
{
    osf_buffer text = {.arena = parser->arena};
    const char *at = parser->lexer.text.data;

    for (; *at && !opens(at); at++) {
        at += *at == '\\' && opens(at + 1);
        osf_buffer_append(&text, at, 1);
    }
    osf_lexer_skip_to(&parser->lexer, at);
    return text_constant(parser, &text);
}

static osf_node *parse_embedded(osf_parser *parser)
{
    osf_lexer *lexer = &parser->lexer;

    osf_lexer_skip_to(lexer, lexer->text.data + 2);
    osf_lexer_next(lexer);

    osf_node *node = parse_expression(parser);
    if (!osf_lexer_is(lexer, "}"))
        return osf_parser_expected(parser, "\"}\"");
    osf_lexer_skip_to(lexer, lexer->text.data + 1);
    return node;
}

osf_node *osf_parse_juel(osf_parser *parser)
{
    osf_node *whole = osf_node_new(parser, NODE_TEXT, 1, NULL, NULL, NULL);
    osf_node *part;
    char opener = '\0';

    do {
        const char *at = parser->lexer.text.data;
        if (opens(at) && opener && opener != *at)
            return osf_parser_fault(parser, "#{} and ${} cannot be mixed in one text");
        if (opens(at))
            opener = *at;
        part = opens(at) ? parse_embedded(parser) : parse_plain_text(parser);
        osf_node_add(parser, whole, part);
    } while (parser->lexer.text.data[0] != '\0');
    return whole->items.count == 1 ? part : whole;
}
