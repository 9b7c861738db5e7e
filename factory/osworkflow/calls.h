/* Running the conditions, functions, validators and registers of a descriptor. */
#ifndef OSF_OSWORKFLOW_CALLS_H
#define OSF_OSWORKFLOW_CALLS_H

#include "factory/osworkflow/model.h"
#include "lib/kernel/context.h"

osf_status osw_call_run(osf_context *context, const osw_call *call, osf_value *result);

osf_status osw_run_each(osf_context *context, const osf_array *calls);

static inline osf_status osw_run_functions(osf_context *context, const osf_array *functions)
{
    return OSF_RARELY(functions->count > 0) ? osw_run_each(context, functions) : OSF_OK;
}

/* Neither validators nor conditions leave transient variables behind. */
osf_status osw_run_validators(osf_context *context, const osf_array *validators);

/* Test `condition` for the step `step_id`. *refuser is NULL if it holds, and otherwise the part that does not. */
osf_status osw_test(osf_context *context, const osw_condition *condition, int step_id, const osw_condition **refuser);

/* A clause that says what `refuser` wanted; NULL when out of memory. */
const char *osw_explain(osf_arena *arena, const osw_condition *refuser);

/* Start from the caller's inputs again, and run the registers. */
osf_status osw_reset_transients(osf_context *context);

static inline const osw_descriptor *osw_descriptor_of(const osf_context *context)
{
    return context->process->definition->data;
}

#endif
