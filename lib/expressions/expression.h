/*
 * Scripts and expressions: compiled once to a tree, which any number of threads may then run.
 *
 * The evaluator knows nothing of workflows. A host gives it a scope, which says what names mean, and objects
 * (object.h) for them to mean.
 */
#ifndef OSF_EXPRESSIONS_EXPRESSION_H
#define OSF_EXPRESSIONS_EXPRESSION_H

#include "lib/basics/value.h"

enum {
    OSF_SCRIPT_SOURCE_MAX = 1024 * 1024,
    OSF_SCRIPT_NESTING_MAX = 256,
    OSF_SCRIPT_STEPS_MAX = 10 * 1000 * 1000,
    OSF_SCRIPT_MEMORY_MAX = 64 * 1024 * 1024
};

typedef struct osf_run osf_run;

typedef enum osf_syntax {
    OSF_SYNTAX_JAVA, /* statements, as BeanShell reads them */
    OSF_SYNTAX_JUEL  /* text with #{} or ${} in it */
} osf_syntax;

/* A name that is the host's to resolve. */
typedef struct osf_symbol {
    const char *name;
    int index; /* in the scope's `names`, or -1 */
} osf_symbol;

/* What a kind of host offers. Only `resolve` is required. */
typedef struct osf_scope {
    const char *const *names;               /* the built-in names, ending with NULL */
    const osf_object_class *const *classes; /* of the host's objects, ending with NULL; enables notes on methods */
    bool closed;                            /* there are no names but `names`, so others get a note */

    /*
     * Asked at each use of a built-in name, and once for any other. OSF_ENOTFOUND says that there is no such name.
     * Only lists and maps in the run's arena can be changed.
     */
    osf_status (*resolve)(osf_run *run, const osf_symbol *symbol, osf_value *value);

    /*
     * Called by osf_script_assign(); and, when a Java script has ended well, for each top-level variable that it set
     * and each list or map that it got from `resolve`.
     */
    osf_status (*assign)(osf_run *run, const osf_symbol *symbol, osf_value value);

    /* For ${name} in Java: `prepare` makes of the name what `fill` will need, or NULL when out of memory. */
    const void *(*prepare)(osf_arena *arena, osf_span name);
    osf_status (*fill)(osf_run *run, const void *prepared, osf_value *value);
} osf_scope;

/* Lines count from 1 within the script. */
typedef struct osf_script_note {
    int line;
    const char *message;
} osf_script_note;

typedef struct osf_script {
    const osf_script_note *fault; /* why it cannot be read, and so cannot run; or NULL */
    osf_array notes;              /* of osf_script_note: what will fail if it is reached */

    osf_syntax syntax;
    const struct osf_node *root;
    osf_array variables; /* of osf_local, which starts with its osf_symbol; by slot */
} osf_script;

typedef struct osf_exception {
    const char *type;     /* without its package */
    const char *message;  /* or NULL */
    osf_array complaints; /* of osf_field_error, in an InvalidInputException */
} osf_exception;

/* One evaluation. Make it with osf_run_start(). */
struct osf_run {
    const osf_scope *scope;
    void *host;
    osf_arena *arena;
    osf_time now;
    bool borrows; /* for the host: its `resolve` may give lists and maps that are not to be changed */

    /* After a failure. `message` is NULL if memory ran out, or if the status came from the host with none. */
    const char *message;
    const osf_exception *thrown; /* NULL for a failure that scripts cannot catch */
    int line;

    bool juel;
    int64_t steps_left;
    size_t memory_limit;
    struct osf_slot *slots;
};

static inline osf_run osf_run_start(const osf_scope *scope, void *host, osf_arena *arena, osf_time now)
{
    return (osf_run){.scope = scope,
                     .host = host,
                     .arena = arena,
                     .now = now,
                     .steps_left = OSF_SCRIPT_STEPS_MAX,
                     .memory_limit = arena->reserved + OSF_SCRIPT_MEMORY_MAX};
}

/* Compile into `arena`. The status is OSF_OK or OSF_ENOMEM: look at the script's `fault` and `notes`. */
osf_status osf_script_compile(osf_arena *arena, const osf_scope *scope, osf_syntax syntax, const char *source,
                              const osf_script **script);

/* @return OSF_OK, OSF_EHANDLER, OSF_ELIMIT, OSF_ENOMEM, or what the host returned */
osf_status osf_script_run(osf_run *run, const osf_script *script, osf_value *result);

/* Store `value` in the place that a JUEL expression such as #{a} or #{a.b[0]} names. */
osf_status osf_script_assign(osf_run *run, const osf_script *script, osf_value value);

/* The value of a script that is nothing but a literal, such as JUEL text without #{}; otherwise NULL. */
const osf_value *osf_script_constant(const osf_script *script);

/* Whether it is JUEL that looks into something, as ${list[i]} does, and is sure to change no list or map. */
bool osf_script_only_selects(const osf_script *script);

#endif
