/* The process and its sub-processes: what they hold, and when they end. */
#include "factory/bpmn/flow.h"
#include "lib/kernel/jobs.h"
#include "lib/kernel/variables.h"

osf_status bpmn_open_scope(osf_context *context, osf_token *holder, const bpmn_scope *scope)
{
    if (holder && scope->variables.count > 0)
        OSF_TRY(bpmn_assign(context, scope->variables, &holder->variables));
    return bpmn_await_all(context, holder, scope->handlers);
}

static osf_status enter_sub_process(osf_context *context, osf_token *token)
{
    const bpmn_scope *scope = &bpmn_node_of(token->at)->scope;
    osf_token *inner;

    if (!scope->start)
        return bpmn_finish(context, token);
    token->flags |= BPMN_ABSENT;
    OSF_TRY(bpmn_open_scope(context, token, scope));
    return bpmn_add_token(context, token->id, scope->start, &inner);
}

const bpmn_kind bpmn_sub_process = {{.kind = "subProcess", .execute = bpmn_enter}, enter_sub_process};

osf_status bpmn_end_instance(osf_context *context, const char *outcome)
{
    const bpmn_process *process = bpmn_process_of(context);

    context->token = NULL;
    if (process->listeners.count > 0)
        OSF_TRY(bpmn_notify(context, process->listeners, "end"));
    return osf_process_end(context, OSF_COMPLETED, outcome);
}

static bool has_siblings(const osf_context *context, const osf_token *token)
{
    OSF_EACH (const osf_token, other, context->process->instance.tokens)
        if (other->parent == token->parent && other != token)
            return true;
    return false;
}

osf_status bpmn_end_token(osf_context *context, osf_token *token)
{
    osf_token *holder = osf_token_parent(context, token);
    bool is_last = !has_siblings(context, token);

    if (is_last && !holder)
        return bpmn_end_instance(context, token->activity);
    OSF_TRY(osf_token_end(context, token, (osf_ending){0}));
    return is_last ? bpmn_finish(context, holder) : bpmn_recheck_gateways(context);
}

osf_status bpmn_discard(osf_context *context, osf_array tokens)
{
    if (tokens.count == 0)
        return OSF_OK;
    OSF_EACH (const osf_token, token, tokens)
        OSF_TRY(bpmn_warn_tasks(context, token));
    return osf_tokens_discard(context, tokens);
}

osf_status bpmn_discard_children(osf_context *context, int64_t parent)
{
    osf_array children = {0};

    OSF_TRY(osf_token_children(context, &(osf_token){.id = parent}, &children));
    return bpmn_discard(context, children);
}

osf_status bpmn_release(osf_context *context, osf_token *token)
{
    if (context->process->instance.jobs.count > 0)
        osf_jobs_cancel(context, (osf_job_filter){.token = token->id});
    if (token->variables.count == 0)
        return OSF_OK;
    OSF_TRY(osf_variables_close(context, &token->variables));
    token->variables.count = 0;
    return OSF_OK;
}
