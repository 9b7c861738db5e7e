/* Java's statements. */
#include "lib/expressions/parser.h"

static osf_node *parse_statement(osf_parser *parser);

static osf_node *new_statement(osf_parser *parser, osf_node_kind kind, osf_node *first)
{
    return osf_node_new(parser, kind, first ? first->line : parser->lexer.line, first, NULL, NULL);
}

static bool at_statement_end(const osf_parser *parser)
{
    return parser->lexer.kind == LEX_END || osf_lexer_is(&parser->lexer, ";") || osf_lexer_is(&parser->lexer, "}");
}

static osf_node *end_statement(osf_parser *parser, osf_node *node)
{
    if (!at_statement_end(parser))
        return osf_parser_expected(parser, "\";\"");
    osf_parser_accept(parser, ";");
    return node;
}

static osf_node *parse_case(osf_parser *parser)
{
    osf_node *label = NULL;

    if (!osf_parser_accept(parser, "default")) {
        osf_parser_expect(parser, "case");
        label = osf_parse_java_expression(parser);
    }
    osf_parser_expect(parser, ":");
    return new_statement(parser, NODE_CASE, label);
}

static osf_node *parse_statements(osf_parser *parser, osf_node *node)
{
    const osf_lexer *lexer = &parser->lexer;

    while (lexer->kind != LEX_END && !osf_lexer_is(lexer, "}")) {
        if (node->kind == NODE_SWITCH && (osf_lexer_is(lexer, "case") || osf_lexer_is(lexer, "default")))
            osf_node_add(parser, node, parse_case(parser));
        else if (!osf_parser_accept(parser, ";"))
            osf_node_add(parser, node, parse_statement(parser));
    }
    return node;
}

static osf_node *parse_braces(osf_parser *parser, osf_node *node)
{
    uint32_t block = osf_parser_open_block(parser);

    osf_parser_expect(parser, "{");
    parse_statements(parser, node);
    osf_parser_expect(parser, "}");
    osf_parser_close_block(parser, block);
    return node;
}

static osf_node *parse_block(osf_parser *parser)
{
    return parse_braces(parser, new_statement(parser, NODE_BLOCK, NULL));
}

static osf_node *parse_parenthesized(osf_parser *parser)
{
    osf_parser_expect(parser, "(");

    osf_node *node = osf_parse_java_expression(parser);
    osf_parser_expect(parser, ")");
    return node;
}

/* Move past `[final] Type`, if a name follows. */
static bool skip_to_declared_name(osf_lexer *lexer)
{
    osf_lexer_accept(lexer, "final");
    return (osf_lexer_accept(lexer, "void") || osf_skip_java_type(lexer)) && osf_is_java_name(lexer);
}

static osf_node *parse_declarator(osf_parser *parser, const osf_java_type *type)
{
    int line = parser->lexer.line;
    const char *name = osf_parser_word(parser);

    if (osf_parser_accept(parser, "[")) {
        osf_parser_expect(parser, "]");
        type = osf_java_type_find("an array");
    }

    osf_node *value = osf_parser_accept(parser, "=") ? osf_parse_java_expression(parser) : NULL;
    osf_node *node = osf_node_new(parser, NODE_DECLARE, line, value, NULL, NULL);
    node->variable = osf_parser_declare(parser, name, type);
    return node;
}

/* A declaration, or expressions with commas between them. */
static osf_node *parse_simple(osf_parser *parser)
{
    osf_lexer ahead = parser->lexer;
    const osf_java_type *type = NULL;

    if (skip_to_declared_name(&ahead)) {
        osf_lexer_next(&ahead);
        if (osf_lexer_is(&ahead, "("))
            return osf_parser_fault(parser, "scripts cannot define methods");
        osf_parser_accept(parser, "final");
        type = osf_parse_java_type(parser);
    }

    osf_node *node = type ? parse_declarator(parser, type) : osf_parse_java_expression(parser);
    if (!osf_lexer_is(&parser->lexer, ","))
        return node;

    osf_node *all = new_statement(parser, NODE_BLOCK, NULL);
    osf_node_add(parser, all, node);
    while (osf_parser_accept(parser, ","))
        osf_node_add(parser, all, type ? parse_declarator(parser, type) : osf_parse_java_expression(parser));
    return all;
}

static osf_node *parse_if(osf_parser *parser)
{
    osf_node *test = parse_parenthesized(parser);
    osf_node *then = parse_statement(parser);
    osf_node *otherwise = osf_parser_accept(parser, "else") ? parse_statement(parser) : NULL;

    return osf_node_new(parser, NODE_IF, test->line, test, then, otherwise);
}

static osf_node *parse_loop_body(osf_parser *parser)
{
    parser->loops++;

    osf_node *body = parse_statement(parser);
    parser->loops--;
    return body;
}

static osf_node *parse_while(osf_parser *parser)
{
    osf_node *test = parse_parenthesized(parser);

    return osf_node_new(parser, NODE_LOOP, test->line, test, parse_loop_body(parser), NULL);
}

static osf_node *parse_do(osf_parser *parser)
{
    osf_node *body = parse_loop_body(parser);

    osf_parser_expect(parser, "while");
    osf_node *test = parse_parenthesized(parser);
    return end_statement(parser, osf_node_new(parser, NODE_DO, test->line, test, body, NULL));
}

/* `[final] Type name`, or a bare name with *type NULL. */
static const char *parse_parameter(osf_parser *parser, const osf_java_type **type)
{
    osf_lexer ahead = parser->lexer;

    osf_parser_accept(parser, "final");
    *type = skip_to_declared_name(&ahead) ? osf_parse_java_type(parser) : NULL;
    return osf_parser_word(parser);
}

static osf_node *parse_for_each(osf_parser *parser)
{
    const osf_java_type *type;
    const char *name = parse_parameter(parser, &type);

    osf_parser_expect(parser, ":");
    osf_node *items = osf_parse_java_expression(parser);
    osf_parser_expect(parser, ")");

    osf_local *variable = osf_parser_declare(parser, name, type);
    osf_node *node = osf_node_new(parser, NODE_FOR_EACH, items->line, items, parse_loop_body(parser), NULL);
    node->variable = variable;
    return node;
}

static osf_node *parse_counting_for(osf_parser *parser)
{
    osf_node *whole = new_statement(parser, NODE_BLOCK, NULL);

    if (!osf_lexer_is(&parser->lexer, ";"))
        osf_node_add(parser, whole, parse_simple(parser));
    osf_parser_expect(parser, ";");
    osf_node *test = osf_lexer_is(&parser->lexer, ";") ? osf_node_constant(parser, osf_bool(true))
                                                       : osf_parse_java_expression(parser);
    osf_parser_expect(parser, ";");
    osf_node *update = osf_lexer_is(&parser->lexer, ")") ? NULL : parse_simple(parser);
    osf_parser_expect(parser, ")");
    osf_node_add(parser, whole, osf_node_new(parser, NODE_LOOP, test->line, test, parse_loop_body(parser), update));
    return whole;
}

static osf_node *parse_for(osf_parser *parser)
{
    uint32_t block = osf_parser_open_block(parser);

    osf_parser_expect(parser, "(");
    osf_lexer ahead = parser->lexer;
    if (!skip_to_declared_name(&ahead))
        ahead = parser->lexer;
    osf_lexer_next(&ahead);

    osf_node *node = osf_lexer_is(&ahead, ":") ? parse_for_each(parser) : parse_counting_for(parser);
    osf_parser_close_block(parser, block);
    return node;
}

static osf_node *parse_switch(osf_parser *parser)
{
    osf_node *node = new_statement(parser, NODE_SWITCH, parse_parenthesized(parser));

    parser->switches++;
    parse_braces(parser, node);
    parser->switches--;
    return node;
}

static osf_node *parse_catch(osf_parser *parser)
{
    osf_node *types = new_statement(parser, NODE_LIST, NULL);
    uint32_t block = osf_parser_open_block(parser);

    osf_parser_expect(parser, "(");
    osf_parser_accept(parser, "final");
    do
        osf_node_add(parser, types, osf_node_constant(parser, osf_text(osf_parse_java_type(parser)->name)));
    while (osf_parser_accept(parser, "|"));

    osf_local *variable = osf_parser_declare(parser, osf_parser_word(parser), NULL);
    osf_parser_expect(parser, ")");
    osf_node *node = new_statement(parser, NODE_CATCH, parse_block(parser));
    node->items = types->items;
    node->variable = variable;
    osf_parser_close_block(parser, block);
    return node;
}

static osf_node *parse_try(osf_parser *parser)
{
    osf_node *body = parse_block(parser);
    osf_node *clauses = new_statement(parser, NODE_LIST, NULL);

    while (osf_parser_accept(parser, "catch"))
        osf_node_add(parser, clauses, parse_catch(parser));

    osf_node *finally = osf_parser_accept(parser, "finally") ? parse_block(parser) : NULL;
    osf_node *node = osf_node_new(parser, NODE_TRY, body->line, body, finally, clauses);
    node->items = clauses->items;
    return node;
}

static osf_node *parse_throw(osf_parser *parser)
{
    return end_statement(parser, new_statement(parser, NODE_THROW, osf_parse_java_expression(parser)));
}

static osf_node *parse_return(osf_parser *parser)
{
    osf_node *value = at_statement_end(parser) ? NULL : osf_parse_java_expression(parser);

    return end_statement(parser, new_statement(parser, NODE_RETURN, value));
}

static osf_node *parse_break(osf_parser *parser)
{
    if (parser->loops + parser->switches == 0)
        return osf_parser_fault(parser, "break is outside any loop or switch");
    return end_statement(parser, new_statement(parser, NODE_BREAK, NULL));
}

static osf_node *parse_continue(osf_parser *parser)
{
    if (parser->loops == 0)
        return osf_parser_fault(parser, "continue is outside any loop");
    return end_statement(parser, new_statement(parser, NODE_CONTINUE, NULL));
}

/* It changes nothing, as classes are known by their simple names. */
static osf_node *parse_import(osf_parser *parser)
{
    osf_parser_accept(parser, "static");
    do {
        if (!osf_parser_accept(parser, "*"))
            osf_parser_word(parser);
    } while (osf_parser_accept(parser, "."));
    return end_statement(parser, new_statement(parser, NODE_BLOCK, NULL));
}

static osf_node *parse_class(osf_parser *parser)
{
    return osf_parser_fault(parser, "scripts cannot define classes");
}

static osf_node *parse_any_statement(osf_parser *parser)
{
    static const struct {
        const char *word;
        osf_rule rest;
    } keywords[] = {
        {"if", parse_if},         {"while", parse_while},       {"do", parse_do},         {"for", parse_for},
        {"switch", parse_switch}, {"try", parse_try},           {"throw", parse_throw},   {"return", parse_return},
        {"break", parse_break},   {"continue", parse_continue}, {"import", parse_import}, {"class", parse_class}};

    for (size_t i = 0; i < OSF_COUNT(keywords); i++)
        if (osf_parser_accept(parser, keywords[i].word))
            return keywords[i].rest(parser);
    if (osf_lexer_is(&parser->lexer, "{"))
        return parse_block(parser);
    if (osf_parser_accept(parser, ";"))
        return new_statement(parser, NODE_BLOCK, NULL);
    return end_statement(parser, parse_simple(parser));
}

static osf_node *parse_statement(osf_parser *parser)
{
    return osf_parser_descend(parser, parse_any_statement);
}

osf_node *osf_parse_java(osf_parser *parser)
{
    osf_lexer_next(&parser->lexer);

    osf_node *root = parse_statements(parser, new_statement(parser, NODE_BLOCK, NULL));
    if (parser->lexer.kind != LEX_END)
        return osf_parser_expected(parser, "a statement");
    return !parser->stopped && root->items.count == 1 ? root->items.items[0] : root;
}
