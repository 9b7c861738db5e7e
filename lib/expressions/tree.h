/* The compiled form of both syntaxes, and the parts of the evaluator that walk it. */
#ifndef OSF_EXPRESSIONS_TREE_H
#define OSF_EXPRESSIONS_TREE_H

#include "lib/expressions/library.h"

#include <stdatomic.h>

/* a, b and c stand for a node's `first`, `second` and `third`. */
typedef enum osf_node_kind {
    NODE_CONSTANT,    /* value */
    NODE_VARIABLE,    /* variable; `name` is the dotted name that it leads, for a message */
    NODE_PLACEHOLDER, /* prepared */
    NODE_TEXT,        /* the items joined, null as nothing */
    NODE_LIST,        /* {items} */
    NODE_NEW_ARRAY,   /* new type[a] */
    NODE_PROPERTY,    /* a[b], and a.b with a constant b */
    NODE_CALL,        /* a.name(items) */
    NODE_CONSTRUCT,   /* new a(items), for an exception whose type is the constant a */
    NODE_UNARY,       /* operation a */
    NODE_BINARY,      /* a operation b */
    NODE_CHOICE,      /* a ? b : c */
    NODE_CAST,        /* (type) a */
    NODE_INSTANCEOF,  /* a instanceof type */
    NODE_ASSIGN,      /* a = b, or a operation= b */
    NODE_POSTFIX,     /* a++, as a operation= b with the old value */
    NODE_UNSUPPORTED, /* `name` says what */

    NODE_BLOCK,    /* items */
    NODE_DECLARE,  /* variable = a */
    NODE_IF,       /* if (a) b else c */
    NODE_LOOP,     /* for (; a; c) b */
    NODE_DO,       /* do b while (a) */
    NODE_FOR_EACH, /* for (variable : a) b */
    NODE_SWITCH,   /* switch (a) {items} */
    NODE_CASE,     /* case a: among a switch's items; default has no a */
    NODE_TRY,      /* try a, items that catch, finally b; c has the same items, for their height */
    NODE_CATCH,    /* catch (items variable) a, where each item is a constant that names a type */
    NODE_THROW,    /* throw a */
    NODE_RETURN,   /* return a */
    NODE_BREAK,
    NODE_CONTINUE
} osf_node_kind;

/* In this order: tests before OP_ADD, equality before OP_LESS, arithmetic on doubles up to OP_REMAINDER. */
typedef enum osf_operation {
    OP_NONE,
    OP_OR,
    OP_AND,
    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_LESS,
    OP_LESS_EQUAL,
    OP_GREATER,
    OP_GREATER_EQUAL,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_BIT_OR,
    OP_BIT_XOR,
    OP_BIT_AND,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_INSTANCEOF,
    OP_NOT,
    OP_NEGATE,
    OP_PLUS,
    OP_COMPLEMENT,
    OP_EMPTY
} osf_operation;

typedef struct osf_local {
    osf_symbol symbol;
    uint32_t slot;
    const osf_java_type *type; /* NULL if it was never declared */
    bool top_level;
    bool assigned; /* somewhere in the script */
} osf_local;

typedef enum osf_slot_state { SLOT_EMPTY, SLOT_RESOLVED, SLOT_ASSIGNED } osf_slot_state;

typedef struct osf_slot {
    osf_value value;
    osf_slot_state state;
} osf_slot;

/* The method that a node called last. It serves again for any class in whose table it lies. */
typedef _Atomic(const osf_method *) osf_method_cache;

typedef struct osf_node {
    osf_node_kind kind;
    osf_operation operation;
    int line;
    uint16_t height;
    bool may_be_void; /* a variable that need not exist, as it is only printed or compared */
    struct osf_node *first, *second, *third;
    osf_array items; /* of osf_node */
    const char *name;
    union {
        osf_value value;
        osf_local *variable;
        const osf_java_type *type;
        const void *prepared;
        osf_method_cache cache; /* all that changes once a script is compiled */
    };
} osf_node;

#define OSF_UNKNOWN_NAME "\"%s\" is neither a variable nor a class that scripts can use"

/* evaluate.c */
osf_status osf_evaluate(osf_run *run, const osf_node *node, osf_value *value);
osf_status osf_evaluate_test(osf_run *run, const osf_node *node, bool *passed);
osf_status osf_local_set(osf_run *run, const osf_local *variable, bool narrow, osf_value *value);

/* Give the line of `node` to a failure that has none yet. */
static inline osf_status osf_locate(osf_run *run, const osf_node *node, osf_status status)
{
    if (status != OSF_OK && run->line == 0)
        run->line = node->line;
    return status;
}

/* operators.c. `spelling` is for messages; the result replaces *left or *value. */
osf_status osf_apply_binary(osf_run *run, osf_operation operation, const char *spelling, osf_value *left,
                            osf_value right);
osf_status osf_apply_unary(osf_run *run, osf_operation operation, const char *spelling, osf_value *value);

/* Coerce by JUEL's rules to a boolean, a number or text, or fail. */
osf_status osf_coerce(osf_run *run, osf_type type, osf_value *value);

/* members.c. `cache` may be NULL. */
osf_status osf_invoke(osf_run *run, const osf_method *method, osf_value *self, osf_value *args, size_t count);
osf_status osf_member_call(osf_run *run, const char *name, osf_method_cache *cache, osf_value *self, osf_value *args,
                           size_t count);
osf_status osf_member_get(osf_run *run, osf_value key, osf_method_cache *cache, osf_value *self);
osf_status osf_member_set(osf_run *run, osf_value self, osf_value key, osf_value value);

#endif
