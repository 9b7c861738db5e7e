/* The process and its sub-processes: what they hold, and when they end. */
#include "factory/bpmn/flow.h"
#include "lib/kernel/jobs.h"
#include "lib/kernel/tasks.h"
#include "lib/kernel/variables.h"

const bpmn_scope *bpmn_scope_of(const osf_context *context, const osf_token *holder)
{
    return holder ? &bpmn_node_of(holder->at)->scope : &bpmn_process_of(context)->scope;
}

void bpmn_close_handlers(osf_context *context, const osf_token *holder)
{
    OSF_EACH (const bpmn_event, handler, bpmn_scope_of(context, holder)->handlers)
        osf_jobs_cancel(context, (osf_job_filter){.token = holder ? holder->id : 0, .origin = handler->key});
}

osf_status bpmn_open_scope(osf_context *context, osf_token *holder)
{
    const bpmn_scope *scope = bpmn_scope_of(context, holder);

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
    OSF_TRY(bpmn_open_scope(context, token));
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

/* What is left in a scope. */
typedef enum remainder_kind { NOTHING, ONLY_HANDLERS, WORK } remainder_kind;

static remainder_kind remainder_beside(const osf_token *token, osf_array candidates)
{
    remainder_kind left = NOTHING;

    OSF_EACH (const osf_token, other, candidates) {
        if (other == token || !bpmn_is_child(other, token->parent))
            continue;
        if (!bpmn_is_handler(other->at))
            return WORK;
        left = ONLY_HANDLERS;
    }
    return left;
}

osf_status bpmn_end_token(osf_context *context, osf_token *token)
{
    osf_token *holder = osf_token_parent(context, token);
    osf_array candidates;

    OSF_TRY(bpmn_candidates(context, token->parent, &candidates));

    remainder_kind left = remainder_beside(token, candidates);
    if (left == NOTHING && !holder)
        return bpmn_end_instance(context, token->activity);
    if (left == ONLY_HANDLERS)
        bpmn_close_handlers(context, holder);
    OSF_TRY(bpmn_end_leaf(context, token, NULL));
    return left == NOTHING ? bpmn_finish(context, holder) : bpmn_recheck_gateways(context);
}

osf_status bpmn_cancel_tasks(osf_context *context, osf_token *token)
{
    osf_array tasks;

    OSF_TRY(bpmn_task_candidates(context, BPMN_ONLY(token), &tasks));
    for (uint32_t i = tasks.count; i > 0; i--)
        if (((osf_task_record *)tasks.items[i - 1])->token == token->id)
            OSF_TRY(osf_task_cancel(context, tasks.items[i - 1]));
    return OSF_OK;
}

static osf_status find_children(osf_context *context, int64_t parent, osf_array *children)
{
    osf_array candidates;

    OSF_TRY(bpmn_candidates(context, parent, &candidates));
    OSF_EACH (const osf_token, token, candidates)
        if (bpmn_is_child(token, parent))
            OSF_TRY(osf_array_add(children, context->arena, token));
    return OSF_OK;
}

/* One sweep of the instance for each of thousands of copies that lose a few tokens would take quadratic time. */
static osf_status end_trees(osf_context *context, osf_array tokens)
{
    if (tokens.count > BPMN_FEW_TOKENS)
        return osf_tokens_discard(context, tokens);
    OSF_EACH (osf_token, token, tokens) {
        osf_array children = {0};
        OSF_TRY(find_children(context, token->id, &children));
        OSF_TRY(end_trees(context, children));
        OSF_TRY(bpmn_cancel_tasks(context, token));
        OSF_TRY(bpmn_end_leaf(context, token, NULL));
    }
    return OSF_OK;
}

osf_status bpmn_discard(osf_context *context, osf_array tokens)
{
    OSF_TRY(bpmn_warn_tasks(context, tokens));
    return end_trees(context, tokens);
}

osf_status bpmn_discard_children(osf_context *context, int64_t parent)
{
    osf_array children = {0};

    OSF_TRY(find_children(context, parent, &children));
    return bpmn_discard(context, children);
}

osf_status bpmn_release(osf_context *context, osf_token *token, bool keeps_variables)
{
    if (context->process->instance.jobs.count > 0)
        osf_jobs_cancel(context, (osf_job_filter){.token = token->id});
    if (token->variables.count == 0 || keeps_variables)
        return OSF_OK;
    OSF_TRY(osf_variables_close(context, &token->variables));
    token->variables.count = 0;
    return OSF_OK;
}
