/*
 * What the two front ends share. After a fault, or when memory runs out, the lexer stays at the end and nodes still
 * come back, so that a rule need not test each step.
 */
#ifndef OSF_EXPRESSIONS_PARSER_H
#define OSF_EXPRESSIONS_PARSER_H

#include "lib/expressions/lexer.h"
#include "lib/expressions/tree.h"

typedef struct osf_parser {
    osf_lexer lexer;
    osf_arena *arena;
    osf_arena scratch;
    const osf_scope *scope;
    osf_script *script;
    bool stopped;
    bool out_of_memory;
    int depth;
    int blocks;         /* how many enclose the place being read */
    int loops;          /* likewise */
    int switches;       /* likewise */
    osf_map *visible;   /* variables by name */
    osf_array hidden;   /* for each declaration in an open block, its name and then the variable that it hides */
    osf_array mentions; /* of osf_node: variables, to be checked at the end */
    osf_node spare_node;
    osf_local spare_variable;
} osf_parser;

typedef struct osf_operator {
    const char *spelling;
    osf_operation operation;
    int precedence; /* 0 for a prefix operator */
} osf_operator;

typedef osf_node *(*osf_rule)(osf_parser *parser);

/* These stop the parser, and return a node that is good for nothing. */
osf_node *osf_parser_fault(osf_parser *parser, const char *format, ...) OSF_PRINTF(2, 3);
osf_node *osf_parser_expected(osf_parser *parser, const char *what);

/* A node that fails when it is reached, and a note that says so. */
osf_node *osf_parser_unsupported(osf_parser *parser, int line, const char *format, ...) OSF_PRINTF(3, 4);

/* Stop unless memory was had. */
bool osf_parser_got(osf_parser *parser, bool had);

static inline bool osf_parser_accept(osf_parser *parser, const char *spelling)
{
    return osf_lexer_accept(&parser->lexer, spelling);
}

void osf_parser_expect(osf_parser *parser, const char *spelling);

/* A lasting copy of `text`. */
const char *osf_parser_keep(osf_parser *parser, osf_span text);

/* Take a word. */
const char *osf_parser_word(osf_parser *parser);

/* Follow a rule that may lead back to itself. */
osf_node *osf_parser_descend(osf_parser *parser, osf_rule rule);

osf_node *osf_node_new(osf_parser *parser, osf_node_kind kind, int line, osf_node *first, osf_node *second,
                       osf_node *third);
osf_node *osf_node_constant(osf_parser *parser, osf_value value);
void osf_node_add(osf_parser *parser, osf_node *node, osf_node *item);

/* A use of the variable `name`, which is made at the top level if none is visible. */
osf_node *osf_node_variable(osf_parser *parser, const char *name);

/* A new variable, which hides any of its name until its block is closed. */
osf_local *osf_parser_declare(osf_parser *parser, const char *name, const osf_java_type *type);
uint32_t osf_parser_open_block(osf_parser *parser);
void osf_parser_close_block(osf_parser *parser, uint32_t opened);

/* The operator in hand, if it is in `operators`, which ends with a NULL spelling, and is `binary` or not. */
const osf_operator *osf_parser_operator(const osf_parser *parser, const osf_operator *operators, bool binary);
osf_node *osf_node_operation(osf_parser *parser, osf_node_kind kind, const osf_operator *operator, osf_node * first,
                             osf_node *second);

/* Operands joined by operators of at least the precedence `lowest`. */
osf_node *osf_parse_binary(osf_parser *parser, const osf_operator *operators, osf_rule operand, int lowest);

/* true, false, null or a number; NULL if something else is in hand. */
osf_node *osf_parse_literal(osf_parser *parser);

/* Add items, separated by commas, to `node` up to and including `closer`. */
osf_node *osf_parse_items(osf_parser *parser, osf_node *node, osf_rule item, const char *closer);

/* Any .name, .name(arguments) and [key] after `node`. */
osf_node *osf_parse_members(osf_parser *parser, osf_node *node, osf_rule expression);

/* Any ?: after `test`. */
osf_node *osf_parse_choice(osf_parser *parser, osf_node *test, osf_rule expression);

/* java_literals.c, java_types.c, java_expressions.c, java_statements.c and juel.c */
osf_node *osf_parse_java_string(osf_parser *parser);
osf_node *osf_parse_java_placeholder(osf_parser *parser);
bool osf_skip_java_type(osf_lexer *lexer);
const osf_java_type *osf_parse_java_type(osf_parser *parser);
osf_node *osf_parse_java_name(osf_parser *parser);
osf_node *osf_parse_java_new(osf_parser *parser);
osf_node *osf_parse_java_initializer(osf_parser *parser);
osf_node *osf_parse_java_expression(osf_parser *parser);
bool osf_is_java_name(const osf_lexer *lexer);
osf_node *osf_parse_java(osf_parser *parser);
osf_node *osf_parse_juel(osf_parser *parser);
bool osf_is_juel_name(const osf_lexer *lexer);

#endif
