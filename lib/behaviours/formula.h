/* A script or an expression in a definition, run over the variables in scope. A NULL formula gives null. */
#ifndef OSF_BEHAVIOURS_FORMULA_H
#define OSF_BEHAVIOURS_FORMULA_H

#include "lib/basics/xml.h"
#include "lib/expressions/expression.h"
#include "lib/kernel/context.h"

typedef struct osf_formula {
    int line;
    const osf_value *constant; /* if that is all it is */
    const osf_scope *scope;
    const osf_script *script;               /* in JUEL or BeanShell */
    const struct osf_script_engine *engine; /* or in another language */
    const void *compiled;
    bool only_selects; /* so it need not copy the variables that it reads */
    const char *fault; /* why it cannot run; or NULL */
} osf_formula;

/*
 * Callbacks for a language's own osf_scope, whose run->host is the context. A name is a variable in scope, or else a
 * named object. A script's variables are written back only where they differ.
 */
osf_status osf_formula_resolve(osf_run *run, const osf_symbol *symbol, osf_value *value);
osf_status osf_formula_store(osf_run *run, const osf_symbol *symbol, osf_value value);

/* The scope of just those two. */
extern const osf_scope osf_variable_scope;

/*
 * Compile `source`, which starts at `line`; NULL gives a NULL formula. `language` is "juel", "beanshell", "lua",
 * "xpath" or an alias of one. What cannot run still loads, with a warning, and fails the command that reaches it.
 */
osf_status osf_formula_read(osf_reading *reading, const osf_scope *scope, const char *language, const char *source,
                            int line, const osf_formula **read);

/* The attribute `name` as JUEL text; NULL if it or `element` is absent. */
osf_status osf_formula_read_attribute(osf_reading *reading, const osf_scope *scope, const osf_xml *element,
                                      const char *name, const osf_formula **formula);

/* A formula for a copy of `value`. */
osf_status osf_formula_of(osf_reading *reading, osf_value value, int line, const osf_formula **made);

/* An element such as <string value>, <long value>, <true/>, <list>, <map>, <object expr> or <ref object>. */
osf_status osf_formula_read_typed(osf_reading *reading, const osf_scope *scope, const osf_xml *element,
                                  const osf_formula **formula);

osf_status osf_formula_run(osf_context *context, const osf_formula *formula, osf_value *value);

/* A NULL formula holds. Anything but a boolean, null or the text "true" or "false" is an error. */
osf_status osf_formula_test(osf_context *context, const osf_formula *formula, bool *holds);

/* NULL for null. */
osf_status osf_formula_text(osf_context *context, const osf_formula *formula, const char **text);

osf_status osf_formula_int(osf_context *context, const osf_formula *formula, int64_t *integer);

/* A list as it is; text split at commas and trimmed; nothing for null. */
osf_status osf_formula_items(osf_context *context, const osf_formula *formula, osf_list **items);

/* Store `value` in the place that a JUEL formula names. */
osf_status osf_formula_assign(osf_context *context, const osf_formula *formula, osf_value value);

#endif
