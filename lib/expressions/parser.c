#include "lib/expressions/parser.h"

#include "lib/basics/text.h"

#include <errno.h>
#include <stdlib.h>

static osf_node *stop(osf_parser *parser)
{
    parser->stopped = true;
    parser->lexer.kind = LEX_END;
    parser->lexer.text = (osf_span){"", 0};
    parser->spare_node = (osf_node){.kind = NODE_CONSTANT};
    return &parser->spare_node;
}

bool osf_parser_got(osf_parser *parser, bool had)
{
    if (!had) {
        parser->out_of_memory = true;
        stop(parser);
    }
    return had;
}

static const osf_script_note *new_note(osf_parser *parser, int line, const char *format, va_list arguments)
    OSF_PRINTF(3, 0);

static const osf_script_note *new_note(osf_parser *parser, int line, const char *format, va_list arguments)
{
    osf_script_note *note = OSF_NEW(parser->arena, osf_script_note);

    if (note)
        *note = (osf_script_note){line, osf_arena_vformat(parser->arena, format, arguments)};
    return osf_parser_got(parser, note && note->message) ? note : NULL;
}

osf_node *osf_parser_fault(osf_parser *parser, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (!parser->stopped)
        parser->script->fault = new_note(parser, parser->lexer.line, format, arguments);
    va_end(arguments);
    return stop(parser);
}

osf_node *osf_parser_expected(osf_parser *parser, const char *what)
{
    const osf_lexer *lexer = &parser->lexer;

    if (lexer->kind == LEX_END)
        return osf_parser_fault(parser, "expected %s, but the text ends", what);
    if (lexer->kind == LEX_UNCLOSED)
        return osf_parser_fault(parser, "a %s is not closed", lexer->text.data[0] == '/' ? "comment" : "string");
    if (lexer->kind == LEX_STRING)
        return osf_parser_fault(parser, "expected %s, but found a string", what);
    return osf_parser_fault(parser, "expected %s, but found \"%.*s\"", what, (int)lexer->text.size, lexer->text.data);
}

osf_node *osf_parser_unsupported(osf_parser *parser, int line, const char *format, ...)
{
    osf_node *node = osf_node_new(parser, NODE_UNSUPPORTED, line, NULL, NULL, NULL);
    va_list arguments;

    va_start(arguments, format);
    const osf_script_note *note = new_note(parser, line, format, arguments);
    va_end(arguments);
    if (note && osf_parser_got(parser, osf_array_add(&parser->script->notes, parser->arena, note) == OSF_OK))
        node->name = note->message;
    return node;
}

void osf_parser_expect(osf_parser *parser, const char *spelling)
{
    if (osf_parser_accept(parser, spelling) || parser->stopped)
        return;

    const char *quoted = osf_arena_format(&parser->scratch, "\"%s\"", spelling);
    if (osf_parser_got(parser, quoted))
        osf_parser_expected(parser, quoted);
}

const char *osf_parser_keep(osf_parser *parser, osf_span text)
{
    const char *copy = osf_arena_copy(parser->arena, text.data, text.size);

    osf_parser_got(parser, copy);
    return copy ? copy : "";
}

const char *osf_parser_word(osf_parser *parser)
{
    if (!(parser->lexer.juel ? osf_is_juel_name : osf_is_java_name)(&parser->lexer))
        osf_parser_expected(parser, "a name");

    const char *word = osf_parser_keep(parser, parser->lexer.text);
    osf_lexer_next(&parser->lexer);
    return word;
}

static osf_node *too_deep(osf_parser *parser)
{
    return osf_parser_fault(parser, "it is nested more than %d deep", OSF_SCRIPT_NESTING_MAX);
}

osf_node *osf_parser_descend(osf_parser *parser, osf_rule rule)
{
    if (parser->depth == OSF_SCRIPT_NESTING_MAX)
        return too_deep(parser);
    parser->depth++;
    osf_node *node = rule(parser);
    parser->depth--;
    return node;
}

static void rise_above(osf_parser *parser, osf_node *node, const osf_node *child)
{
    if (child && child->height >= node->height)
        node->height = (uint16_t)(child->height + 1);
    if (node->height > OSF_SCRIPT_NESTING_MAX)
        too_deep(parser);
}

osf_node *osf_node_new(osf_parser *parser, osf_node_kind kind, int line, osf_node *first, osf_node *second,
                       osf_node *third)
{
    osf_node *node = OSF_NEW(parser->arena, osf_node);

    if (!node) {
        osf_parser_got(parser, false);
        return &parser->spare_node;
    }
    node->kind = kind;
    node->line = line;
    rise_above(parser, node, node->first = first);
    rise_above(parser, node, node->second = second);
    rise_above(parser, node, node->third = third);
    return node;
}

osf_node *osf_node_constant(osf_parser *parser, osf_value value)
{
    osf_node *node = osf_node_new(parser, NODE_CONSTANT, parser->lexer.line, NULL, NULL, NULL);

    node->value = value;
    return node;
}

void osf_node_add(osf_parser *parser, osf_node *node, osf_node *item)
{
    osf_parser_got(parser, osf_array_add(&node->items, parser->arena, item) == OSF_OK);
    rise_above(parser, node, item);
}

static osf_local *new_variable(osf_parser *parser, const char *name)
{
    osf_local *variable = OSF_NEW(parser->arena, osf_local);
    osf_array *variables = &parser->script->variables;
    const char *const *names = parser->scope->names;

    if (!variable || osf_array_add(variables, parser->arena, variable) != OSF_OK ||
        osf_map_put_pointer(parser->visible, name, variable) != OSF_OK) {
        osf_parser_got(parser, false);
        return &parser->spare_variable;
    }
    *variable = (osf_local){.symbol = {name, -1}, .slot = variables->count - 1, .top_level = true};
    for (int i = 0; names && names[i]; i++)
        if (osf_text_equal(names[i], name))
            variable->symbol.index = i;
    return variable;
}

osf_node *osf_node_variable(osf_parser *parser, const char *name)
{
    osf_local *variable = osf_map_pointer(parser->visible, name);
    osf_node *node = osf_node_new(parser, NODE_VARIABLE, parser->lexer.line, NULL, NULL, NULL);

    node->name = name;
    node->variable = variable ? variable : new_variable(parser, name);
    osf_parser_got(parser, osf_array_add(&parser->mentions, &parser->scratch, node) == OSF_OK);
    return node;
}

osf_local *osf_parser_declare(osf_parser *parser, const char *name, const osf_java_type *type)
{
    if (parser->blocks > 0)
        osf_parser_got(parser, osf_array_add(&parser->hidden, &parser->scratch, name) == OSF_OK &&
                                   osf_array_add(&parser->hidden, &parser->scratch,
                                                 osf_map_pointer(parser->visible, name)) == OSF_OK);

    osf_local *variable = new_variable(parser, name);
    variable->type = type;
    variable->assigned = true;
    variable->top_level = parser->blocks == 0;
    return variable;
}

uint32_t osf_parser_open_block(osf_parser *parser)
{
    parser->blocks++;
    return parser->hidden.count;
}

void osf_parser_close_block(osf_parser *parser, uint32_t opened)
{
    parser->blocks--;
    for (; !parser->stopped && parser->hidden.count > opened; parser->hidden.count -= 2) {
        void **pair = parser->hidden.items + parser->hidden.count - 2;
        osf_map_find(parser->visible, pair[0])->as.object.self = pair[1];
    }
}

const osf_operator *osf_parser_operator(const osf_parser *parser, const osf_operator *operators, bool binary)
{
    for (; operators->spelling; operators++)
        if ((operators->precedence > 0) == binary && osf_lexer_is(&parser->lexer, operators->spelling))
            return operators;
    return NULL;
}

osf_node *osf_node_operation(osf_parser *parser, osf_node_kind kind, const osf_operator *operator, osf_node * first,
                             osf_node *second)
{
    osf_node *node = osf_node_new(parser, kind, first->line, first, second, NULL);

    node->operation = operator->operation;
    node->name = operator->spelling;
    return node;
}

osf_node *osf_parse_binary(osf_parser *parser, const osf_operator *operators, osf_rule operand, int lowest)
{
    osf_node *left = operand(parser);
    const osf_operator *infix;

    while ((infix = osf_parser_operator(parser, operators, true)) && infix->precedence >= lowest) {
        osf_lexer_next(&parser->lexer);
        if (infix->operation == OP_INSTANCEOF) {
            left = osf_node_operation(parser, NODE_INSTANCEOF, infix, left, NULL);
            left->type = osf_parse_java_type(parser);
            continue;
        }

        osf_node *right = osf_parse_binary(parser, operators, operand, infix->precedence + 1);
        if (infix->operation == OP_ADD || infix->operation == OP_EQUAL || infix->operation == OP_NOT_EQUAL)
            left->may_be_void = right->may_be_void = !parser->lexer.juel;
        left = osf_node_operation(parser, NODE_BINARY, infix, left, right);
    }
    return left;
}

/* Java has suffixes, and reads 0x10 and 010 in other bases. */
static bool read_number(const char *text, bool juel, osf_value *number)
{
    bool hexadecimal = text[0] == '0' && (text[1] | ' ') == 'x';
    char *end;

    if (!hexadecimal && strpbrk(text, ".eEfFdD")) {
        *number = osf_double(0);
        return osf_parse_double(osf_text(text).as.text, &number->as.real);
    }
    errno = 0;
    *number = osf_int(strtoll(text, &end, juel ? 10 : 0));
    return errno == 0 && end[(*end | ' ') == 'l'] == '\0';
}

osf_node *osf_parse_literal(osf_parser *parser)
{
    osf_value value = osf_null();

    if (parser->lexer.kind == LEX_NUMBER) {
        const char *text = osf_parser_keep(parser, parser->lexer.text);
        if (parser->stopped || !read_number(text, parser->lexer.juel, &value))
            return osf_parser_fault(parser, "%s is not a number, or is too large", text);
    } else if (osf_lexer_is(&parser->lexer, "true") || osf_lexer_is(&parser->lexer, "false")) {
        value = osf_bool(parser->lexer.text.data[0] == 't');
    } else if (!osf_lexer_is(&parser->lexer, "null")) {
        return NULL;
    }

    osf_node *node = osf_node_constant(parser, value);
    osf_lexer_next(&parser->lexer);
    return node;
}

osf_node *osf_parse_items(osf_parser *parser, osf_node *node, osf_rule item, const char *closer)
{
    if (!osf_lexer_is(&parser->lexer, closer)) {
        do
            osf_node_add(parser, node, item(parser));
        while (osf_parser_accept(parser, ",") && !(closer[0] == '}' && osf_lexer_is(&parser->lexer, closer)));
    }
    osf_parser_expect(parser, closer);
    return node;
}

static osf_node *parse_call(osf_parser *parser, osf_node *target, const char *name, osf_rule expression)
{
    osf_node *call = osf_node_new(parser, NODE_CALL, parser->lexer.line, target, NULL, NULL);
    bool prints = osf_class_method(&osf_stream_class, name);

    call->name = name;
    if (parser->scope->classes && !osf_method_exists(name, parser->scope->classes))
        osf_parser_unsupported(parser, call->line, "no class that scripts can use has a method %s()", name);
    osf_parser_expect(parser, "(");
    osf_parse_items(parser, call, expression, ")");
    for (uint32_t i = 0; prints && !parser->lexer.juel && i < call->items.count; i++)
        ((osf_node *)call->items.items[i])->may_be_void = true;
    return call;
}

osf_node *osf_parse_members(osf_parser *parser, osf_node *node, osf_rule expression)
{
    for (;;) {
        int line = parser->lexer.line;
        if (osf_parser_accept(parser, "[")) {
            node = osf_node_new(parser, NODE_PROPERTY, line, node, expression(parser), NULL);
            osf_parser_expect(parser, "]");
        } else if (osf_parser_accept(parser, ".")) {
            const char *name = osf_parser_word(parser);
            node = osf_lexer_is(&parser->lexer, "(") ? parse_call(parser, node, name, expression)
                                                     : osf_node_new(parser, NODE_PROPERTY, line, node,
                                                                    osf_node_constant(parser, osf_text(name)), NULL);
        } else {
            return node;
        }
    }
}

osf_node *osf_parse_choice(osf_parser *parser, osf_node *test, osf_rule expression)
{
    if (!osf_parser_accept(parser, "?"))
        return test;

    osf_node *then = expression(parser);
    osf_parser_expect(parser, ":");
    return osf_node_new(parser, NODE_CHOICE, test->line, test, then, expression(parser));
}

static void note_unknown_names(osf_parser *parser)
{
    for (uint32_t i = 0; !parser->stopped && i < parser->mentions.count; i++) {
        const osf_node *node = parser->mentions.items[i];
        if (node->variable->symbol.index < 0 && !node->variable->assigned && !node->may_be_void)
            osf_parser_unsupported(parser, node->line, OSF_UNKNOWN_NAME, node->name);
    }
}

osf_status osf_script_compile(osf_arena *arena, const osf_scope *scope, osf_syntax syntax, const char *source,
                              const osf_script **script)
{
    osf_parser parser = {.lexer = {.juel = syntax == OSF_SYNTAX_JUEL, .text = {source, 0}, .line = 1},
                         .arena = arena,
                         .scope = scope,
                         .script = OSF_NEW(arena, osf_script)};

    if (!parser.script || !(parser.visible = osf_map_new(&parser.scratch)))
        return OSF_ENOMEM;
    if (strlen(source) > OSF_SCRIPT_SOURCE_MAX)
        osf_parser_fault(&parser, "it is longer than %d MiB", OSF_SCRIPT_SOURCE_MAX >> 20);

    const osf_node *root = parser.lexer.juel ? osf_parse_juel(&parser) : osf_parse_java(&parser);
    if (scope->closed)
        note_unknown_names(&parser);
    parser.script->syntax = syntax;
    parser.script->root = parser.stopped ? NULL : root;
    osf_arena_release(&parser.scratch);
    *script = parser.script;
    return parser.out_of_memory ? OSF_ENOMEM : OSF_OK;
}
