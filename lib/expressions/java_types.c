/* Where Java names a class: types, static members and `new`. */
#include "lib/basics/text.h"
#include "lib/expressions/parser.h"

bool osf_is_java_name(const osf_lexer *lexer)
{
    static const char *const reserved[] = {
        "break",  "case", "catch", "class",  "continue",   "default", "do",    "else", "false", "finally", "for",  "if",
        "import", "new",  "null",  "return", "instanceof", "switch",  "throw", "true", "try",   "void",    "while"};

    return lexer->kind == LEX_WORD && lexer->text.data[0] != '@' &&
           !osf_lexer_is_any(lexer, reserved, OSF_COUNT(reserved));
}

static bool skip_type_arguments(osf_lexer *lexer)
{
    static const char *const closers[] = {">", ">>", ">>>"}, *const others[] = {",", ".", "?", "[", "]"};
    int open = 0;

    do {
        if (osf_lexer_is(lexer, "<"))
            open++;
        else if (osf_lexer_is_any(lexer, closers, OSF_COUNT(closers)))
            open -= (int)lexer->text.size;
        else if (lexer->kind != LEX_WORD && !osf_lexer_is_any(lexer, others, OSF_COUNT(others)))
            return false;
        osf_lexer_next(lexer);
    } while (open > 0);
    return open == 0;
}

static bool skip_brackets(osf_lexer *lexer)
{
    bool any = false;

    for (osf_lexer ahead = *lexer; osf_lexer_accept(&ahead, "[") && osf_lexer_accept(&ahead, "]"); *lexer = ahead)
        any = true;
    return any;
}

bool osf_skip_java_type(osf_lexer *lexer)
{
    do {
        if (!osf_is_java_name(lexer))
            return false;
        osf_lexer_next(lexer);
    } while (osf_lexer_accept(lexer, "."));
    if (osf_lexer_is(lexer, "<") && !skip_type_arguments(lexer))
        return false;
    skip_brackets(lexer);
    return true;
}

/* A class is known by its simple name, whatever the imports, unless it is written with a package not Java's own. */
static const osf_java_type *parse_class(osf_parser *parser)
{
    const char *first = osf_parser_word(parser), *name = first;

    while (osf_parser_accept(parser, "."))
        name = osf_parser_word(parser);
    if (osf_lexer_is(&parser->lexer, "<") && !skip_type_arguments(&parser->lexer))
        osf_parser_expected(parser, "a type");

    const osf_java_type *known = name == first || osf_text_equal(first, "java") ? osf_java_type_find(name) : NULL;
    if (known)
        return known;

    osf_java_type *unknown = OSF_NEW(parser->arena, osf_java_type);
    if (unknown)
        unknown->name = name;
    return osf_parser_got(parser, unknown) ? unknown : osf_java_type_find("Object");
}

const osf_java_type *osf_parse_java_type(osf_parser *parser)
{
    const osf_java_type *type = parse_class(parser);

    return skip_brackets(&parser->lexer) ? osf_java_type_find("an array") : type;
}

/* A call of a static method or constructor, or the use of a static field. */
static osf_node *parse_static(osf_parser *parser, const osf_java_type *type, const char *member)
{
    int line = parser->lexer.line;
    osf_node *node;

    if (type->statics && osf_class_method(type->statics, member)) {
        osf_node *statics = osf_node_constant(parser, osf_object_value(type->statics, NULL));
        node = osf_node_new(parser, NODE_CALL, line, statics, NULL, NULL);
        node->name = member;
    } else if (osf_text_equal(member, "new")) {
        node = osf_parser_unsupported(parser, line, "scripts cannot make an object of the class %s", type->name);
    } else {
        node = osf_parser_unsupported(parser, line, "scripts cannot use %s.%s", type->name, member);
    }
    return osf_parser_accept(parser, "(") ? osf_parse_items(parser, node, osf_parse_java_expression, ")") : node;
}

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && osf_text_equal(text + strlen(text) - strlen(end), end);
}

osf_node *osf_parse_java_initializer(osf_parser *parser)
{
    int line = parser->lexer.line;

    if (!osf_parser_accept(parser, "{"))
        return osf_parse_java_expression(parser);
    return osf_parse_items(parser, osf_node_new(parser, NODE_LIST, line, NULL, NULL, NULL), osf_parse_java_expression,
                           "}");
}

osf_node *osf_parse_java_new(osf_parser *parser)
{
    int line = parser->lexer.line;
    const osf_java_type *type = parse_class(parser);
    osf_node *node;

    if (skip_brackets(&parser->lexer))
        return osf_lexer_is(&parser->lexer, "{") ? osf_parse_java_initializer(parser)
                                                 : osf_parser_expected(parser, "\"{\"");
    if (osf_parser_accept(parser, "[")) {
        node = osf_node_new(parser, NODE_NEW_ARRAY, line, osf_parse_java_expression(parser), NULL, NULL);
        node->type = type;
        osf_parser_expect(parser, "]");
        return node;
    }
    if (!osf_lexer_is(&parser->lexer, "("))
        return osf_parser_expected(parser, "\"(\"");
    if (!ends_with(type->name, "Exception") && !ends_with(type->name, "Error"))
        return parse_static(parser, type, "new");
    node = osf_node_new(parser, NODE_CONSTRUCT, line, osf_node_constant(parser, osf_text(type->name)), NULL, NULL);
    osf_parser_expect(parser, "(");
    return osf_parse_items(parser, node, osf_parse_java_expression, ")");
}

/* Move to the first word with a capital in a dotted name, where a class would be. */
static bool skip_package(osf_lexer *lexer)
{
    while (lexer->kind == LEX_WORD) {
        if (lexer->text.data[0] >= 'A' && lexer->text.data[0] <= 'Z')
            return true;
        osf_lexer_next(lexer);
        if (!osf_lexer_accept(lexer, "."))
            break;
    }
    return false;
}

static osf_node *parse_function_call(osf_parser *parser, const char *name, int line)
{
    osf_node *node;

    if (osf_text_equal(name, "print")) {
        node = osf_node_constant(parser, osf_object_value(&osf_stream_class, NULL));
        node = osf_node_new(parser, NODE_CALL, line, node, NULL, NULL);
        node->name = name;
    } else {
        node = osf_parser_unsupported(parser, line, "there is no function %s()", name);
    }
    return osf_parse_items(parser, node, osf_parse_java_expression, ")");
}

osf_node *osf_parse_java_name(osf_parser *parser)
{
    osf_lexer start = parser->lexer, ahead = start;
    const char *name = osf_parser_word(parser), *dotted = name;

    if (osf_parser_accept(parser, "("))
        return parse_function_call(parser, name, start.line);
    if (!parser->stopped && osf_lexer_is(&parser->lexer, ".") && skip_package(&ahead)) {
        bool simple = ahead.text.data == start.text.data;
        const osf_local *variable = osf_map_pointer(parser->visible, name);
        const osf_java_type *type = osf_java_type_find(osf_parser_keep(parser, ahead.text));
        const char *end = ahead.text.data + ahead.text.size;
        dotted = osf_parser_keep(parser, (osf_span){start.text.data, (size_t)(end - start.text.data)});
        if (type && !parser->stopped && (simple || osf_text_equal(name, "java")) && !(variable && variable->assigned)) {
            parser->lexer = ahead;
            osf_lexer_next(&parser->lexer);
            osf_parser_expect(parser, ".");
            return parse_static(parser, type, osf_parser_word(parser));
        }
    }

    osf_node *node = osf_node_variable(parser, name);
    node->name = dotted;
    node->line = start.line;
    return node;
}
