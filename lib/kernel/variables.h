/*
 * Variables. <osflow/handler.h> has the functions that look through the scopes in hand: the task, the token and its
 * ancestors, and the instance, where a new variable goes. Those here work on one scope: a `variables` array.
 */
#ifndef OSF_KERNEL_VARIABLES_H
#define OSF_KERNEL_VARIABLES_H

#include "lib/kernel/context.h"

osf_status osf_variables_get(osf_context *context, const osf_array *scope, const char *name, osf_value *value);
bool osf_variables_have(const osf_array *scope, const char *name);
osf_status osf_variables_set(osf_context *context, osf_array *scope, const char *name, osf_value value);
osf_status osf_variables_remove(osf_context *context, osf_array *scope, const char *name);

/* As osf_context_variable() for one that osf_context_has_variable(), but a list or map is not copied. */
osf_status osf_variable_borrow(osf_context *context, const char *name, osf_value *value);

/* Give up the values that a scope keeps apart, when its token or task ends. */
osf_status osf_variables_close(osf_context *context, osf_array *scope);

/* All of a scope, as a map in the context's arena. */
osf_status osf_variables_read(osf_context *context, const osf_array *scope, const osf_map **variables);

/* Set each of `values`, which may be NULL, as osf_context_set_variable() does. */
osf_status osf_variables_write(osf_context *context, const osf_map *values);

/* The values that the instance keeps apart. A new one takes the instance's next key. */
osf_status osf_apart_read(osf_context *context, int64_t key, osf_value *value);
osf_status osf_apart_write(osf_context *context, int64_t key, osf_value value);
osf_status osf_apart_drop(osf_context *context, int64_t key);

#endif
