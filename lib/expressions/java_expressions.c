/* Java's expressions, with BeanShell's words for the operators that XML makes awkward. */
#include "lib/expressions/parser.h"

enum { RELATIONAL = 7 };

static const osf_operator operators[] = {
    {"||", OP_OR, 1},
    {"@or", OP_OR, 1},
    {"&&", OP_AND, 2},
    {"@and", OP_AND, 2},
    {"|", OP_BIT_OR, 3},
    {"^", OP_BIT_XOR, 4},
    {"&", OP_BIT_AND, 5},
    {"==", OP_EQUAL, 6},
    {"!=", OP_NOT_EQUAL, 6},
    {"<", OP_LESS, RELATIONAL},
    {"@lt", OP_LESS, RELATIONAL},
    {"<=", OP_LESS_EQUAL, RELATIONAL},
    {"@lteq", OP_LESS_EQUAL, RELATIONAL},
    {">", OP_GREATER, RELATIONAL},
    {"@gt", OP_GREATER, RELATIONAL},
    {">=", OP_GREATER_EQUAL, RELATIONAL},
    {"@gteq", OP_GREATER_EQUAL, RELATIONAL},
    {"instanceof", OP_INSTANCEOF, RELATIONAL},
    {"<<", OP_SHIFT_LEFT, 8},
    {">>", OP_SHIFT_RIGHT, 8},
    {"+", OP_ADD, 9},
    {"-", OP_SUBTRACT, 9},
    {"*", OP_MULTIPLY, 10},
    {"/", OP_DIVIDE, 10},
    {"%", OP_REMAINDER, 10},
    {"!", OP_NOT, 0},
    {"-", OP_NEGATE, 0},
    {"+", OP_PLUS, 0},
    {"~", OP_COMPLEMENT, 0},
    {NULL, OP_NONE, 0},
};

/* The two without a precedence are the increments. */
static const osf_operator assignments[] = {
    {"=", OP_NONE, 1},      {"+=", OP_ADD, 1},         {"-=", OP_SUBTRACT, 1},     {"*=", OP_MULTIPLY, 1},
    {"/=", OP_DIVIDE, 1},   {"%=", OP_REMAINDER, 1},   {"|=", OP_BIT_OR, 1},       {"^=", OP_BIT_XOR, 1},
    {"&=", OP_BIT_AND, 1},  {"<<=", OP_SHIFT_LEFT, 1}, {">>=", OP_SHIFT_RIGHT, 1}, {"++", OP_ADD, 0},
    {"--", OP_SUBTRACT, 0}, {NULL, OP_NONE, 0},
};

static osf_node *parse_primary(osf_parser *parser)
{
    osf_node *node = osf_parse_literal(parser);

    if (node)
        return node;
    if (parser->lexer.kind == LEX_STRING)
        return osf_parse_java_string(parser);
    if (parser->lexer.kind == LEX_PLACEHOLDER)
        return osf_parse_java_placeholder(parser);
    if (osf_is_java_name(&parser->lexer))
        return osf_parse_java_name(parser);
    if (osf_parser_accept(parser, "new"))
        return osf_parse_java_new(parser);
    if (osf_parser_accept(parser, "void"))
        return osf_node_constant(parser, osf_object_value(&osf_void_class, NULL));
    if (!osf_parser_accept(parser, "("))
        return osf_parser_expected(parser, "a value");
    node = osf_parse_java_expression(parser);
    osf_parser_expect(parser, ")");
    return node;
}

static osf_node *assignment(osf_parser *parser, osf_node_kind kind, const osf_operator *sign, osf_node *place,
                            osf_node *value)
{
    if (parser->stopped || (place->kind != NODE_VARIABLE && place->kind != NODE_PROPERTY))
        return osf_parser_fault(parser, "\"%s\" needs a variable to change", sign->spelling);
    if (place->kind == NODE_VARIABLE)
        place->variable->assigned = true;
    return osf_node_operation(parser, kind, sign, place, value);
}

static osf_node *parse_postfix(osf_parser *parser)
{
    osf_node *node = osf_parse_members(parser, parse_primary(parser), osf_parse_java_expression);
    const osf_operator *increment = osf_parser_operator(parser, assignments, false);

    if (!increment)
        return node;
    osf_lexer_next(&parser->lexer);
    return assignment(parser, NODE_POSTFIX, increment, node, osf_node_constant(parser, osf_int(1)));
}

/* (a) - b is a subtraction, unless a is a primitive type. */
static bool starts_cast(osf_lexer ahead)
{
    static const char *const numeric[] = {"int", "long", "short", "byte", "double", "float"};
    static const char *const openers[] = {"(", "!", "~"};

    if (!osf_lexer_accept(&ahead, "("))
        return false;

    bool primitive = osf_lexer_is_any(&ahead, numeric, OSF_COUNT(numeric));
    if (!osf_skip_java_type(&ahead) || !osf_lexer_accept(&ahead, ")"))
        return false;
    if (ahead.kind == LEX_SYMBOL)
        return primitive || osf_lexer_is_any(&ahead, openers, OSF_COUNT(openers));
    return ahead.kind != LEX_END && ahead.text.data[0] != '@' && !osf_lexer_is(&ahead, "instanceof");
}

static osf_node *parse_unary(osf_parser *parser)
{
    const osf_operator *prefix = osf_parser_operator(parser, operators, false);
    const osf_operator *increment = osf_parser_operator(parser, assignments, false);
    int line = parser->lexer.line;

    if (!prefix && !increment && !starts_cast(parser->lexer))
        return parse_postfix(parser);
    osf_lexer_next(&parser->lexer);
    if (prefix)
        return osf_node_operation(parser, NODE_UNARY, prefix, osf_parser_descend(parser, parse_unary), NULL);
    if (increment) {
        osf_node *place = osf_parser_descend(parser, parse_unary);
        return assignment(parser, NODE_ASSIGN, increment, place, osf_node_constant(parser, osf_int(1)));
    }

    const osf_java_type *type = osf_parse_java_type(parser);
    osf_parser_expect(parser, ")");
    osf_node *cast = osf_node_new(parser, NODE_CAST, line, osf_parser_descend(parser, parse_unary), NULL, NULL);
    cast->type = type;
    return cast;
}

static osf_node *parse_assignment(osf_parser *parser)
{
    if (osf_lexer_is(&parser->lexer, "{"))
        return osf_parse_java_initializer(parser);

    osf_node *node =
        osf_parse_choice(parser, osf_parse_binary(parser, operators, parse_unary, 1), osf_parse_java_expression);
    const osf_operator *sign = osf_parser_operator(parser, assignments, true);
    if (!sign)
        return node;
    osf_lexer_next(&parser->lexer);
    return assignment(parser, NODE_ASSIGN, sign, node, osf_parse_java_expression(parser));
}

osf_node *osf_parse_java_expression(osf_parser *parser)
{
    return osf_parser_descend(parser, parse_assignment);
}
