/* What scripts and templates share: the names that OSWorkflow gives them, and the objects behind those. */
#ifndef OSF_OSWORKFLOW_OBJECTS_H
#define OSF_OSWORKFLOW_OBJECTS_H

#include "lib/expressions/object.h"

#include <osflow/handler.h>

/* A run's host, and the `self` of these objects, is the osf_context. */
extern const osf_object_class osw_context_class, osw_entry_class, osw_join_class, osw_transients_class,
    osw_properties_class;

/* Its `self` is an osf_step. */
extern const osf_object_class osw_step_class;

/* The transient variables that the engine provides. */
typedef enum osw_builtin {
    OSW_CONTEXT,
    OSW_ENTRY,
    OSW_JOIN_NODES,
    OSW_ACTION_ID,
    OSW_CURRENT_STEPS,
    OSW_CREATED_STEP,
    OSW_NO_BUILTIN
} osw_builtin;

osw_builtin osw_builtin_find(const char *name);

/* Null if it does not exist just now. */
osf_status osw_builtin_value(osf_context *context, osw_builtin builtin, osf_value *value);

/* What stands between ${ and }, ready to be looked up; NULL when out of memory. */
const void *osw_reference_prepare(osf_arena *arena, osf_span name);
osf_status osw_reference_fill(osf_run *run, const void *prepared, osf_value *value);

#endif
