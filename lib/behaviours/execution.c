#include "lib/behaviours/execution.h"

#include "lib/kernel/variables.h"

#include <osflow/delegation.h>

osf_status osf_execution_fact(osf_invocation *call)
{
    const osf_context *context = call->run->host;
    const osf_entry *entry = osf_context_entry(context);
    const osf_value facts[] = {
        [OSF_EXECUTION_ID] = osf_int(entry->id),
        [OSF_EXECUTION_KEY] = osf_text(entry->business_key),
        [OSF_EXECUTION_ACTIVITY] = osf_text(osf_context_activity(context)),
        [OSF_EXECUTION_DEFINITION] = osf_text(entry->workflow),
        [OSF_EXECUTION_EVENT] = osf_text(osf_context_event(context)),
    };

    return osf_return(call, facts[call->variant]);
}

osf_status osf_execution_variable(osf_invocation *call)
{
    osf_context *context = call->run->host;
    osf_token *in_scope = context->token;
    osf_token *token = call->self.as.object.self;
    osf_array *own = token ? &token->variables : &context->process->instance.variables;
    const char *name = call->args[0].as.text.data;

    if (call->variant == OSF_VARIABLE_GET_LOCAL)
        return osf_variables_get(context, own, name, &call->result);
    if (call->variant == OSF_VARIABLE_SET_LOCAL)
        return osf_variables_set(context, own, name, call->args[1]);
    context->token = token;
    if (call->variant == OSF_VARIABLE_GET)
        call->result = osf_context_variable(context, name);
    else if (call->variant == OSF_VARIABLE_SET)
        osf_context_set_variable(context, name, call->args[1]);
    else
        call->result = osf_bool(osf_context_has_variable(context, name));
    if (call->variant == OSF_VARIABLE_REMOVE)
        osf_context_remove_variable(context, name);
    context->token = in_scope;
    return context->status;
}
