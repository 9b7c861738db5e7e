/* BeanShell scripts and ${} in a descriptor, and the objects that they see: propertySet, transientVars, jn... */
#ifndef OSF_OSWORKFLOW_BINDINGS_H
#define OSF_OSWORKFLOW_BINDINGS_H

#include "lib/definitions/registry.h"
#include "lib/kernel/language.h"

typedef struct osw_script osw_script;
typedef struct osw_template osw_template;

/*
 * Compile the script that starts at `line`. One that goes beyond our subset of Java still loads: it gets a warning
 * with its line, and running it fails.
 */
osf_status osw_script_read(osf_reading *reading, const char *language, const char *source, int line,
                           const osw_script **script);

/*
 * Run a script as a handler of `kind`. *result is a boolean for a condition and the value for a register. A validator
 * complains through osf_context_reject(). Other failures go through osf_context_fail_at().
 */
osf_status osw_script_run(osf_context *context, const osw_script *script, osf_handler_kind kind, osf_value *result);

/* Compile text that may hold ${}. NULL text gives a NULL template, which expands to null. */
osf_status osw_template_read(osf_reading *reading, const char *text, const osw_template **template);

/* Its text if it holds no ${}; otherwise NULL. */
const char *osw_template_constant(const osw_template *template);

/* A lone ${x}, white space around it aside, gives the value as it is; anything else gives text. */
osf_status osw_template_expand(osf_context *context, const osw_template *template, osf_value *value);

/* As osw_template_expand(), turned into text that can be stored as `subject`; NULL for null. */
osf_status osw_template_name(osf_context *context, const osw_template *template, const char *subject,
                             const char **text);

#endif
