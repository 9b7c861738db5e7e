/* The script languages that are not our own. They see the variables through the formula's scope. */
#ifndef OSF_BEHAVIOURS_ENGINES_H
#define OSF_BEHAVIOURS_ENGINES_H

#include "lib/expressions/expression.h"

typedef struct osf_script_engine {
    const char *name;

    /* Compile into `arena`, for any number of threads. What cannot run sets *fault, with its line in the script. */
    osf_status (*compile)(osf_arena *arena, const char *source, const void **compiled, osf_script_note *fault);

    /* As osf_script_run(). */
    osf_status (*run)(osf_run *run, const void *compiled, osf_value *result);

    /* For what `compile` made outside the arena. May be NULL. */
    void (*release)(const void *compiled);
} osf_script_engine;

extern const osf_script_engine osf_xpath_engine;
extern const osf_script_engine osf_lua_engine; /* with HAVE_LUA */

/* The symbol for a name that is known only when the script runs. */
osf_symbol osf_scope_symbol(const osf_scope *scope, const char *name);

/* Ends with NULL. */
extern const osf_script_engine *const osf_script_engines[];

#endif
