/* Into an element, and out of it again. */
#include "factory/bpmn/flow.h"

#include "lib/kernel/jobs.h"

/* The job's data says whether the work is already done. */
static osf_status pause_for_job(osf_context *context, osf_token *token, bool is_done)
{
    token->flags |= BPMN_ABSENT;
    return osf_job_add(
        context, &(osf_job_record){
                     .kind = OSF_JOB_ASYNC, .token = token->id, .name = token->activity, .data = osf_bool(is_done)});
}

static osf_status begin(osf_context *context, osf_token *token)
{
    const bpmn_node *node = bpmn_node_of(token->at);
    const bpmn_kind *kind = (const bpmn_kind *)token->at->behaviour;
    bool is_skipped = false;

    if (node->inputs.count > 0)
        OSF_TRY(bpmn_assign(context, node->inputs, &token->variables));
    if (node->listeners.count > 0)
        OSF_TRY(bpmn_notify(context, node->listeners, "start"));
    if (node->skip && bpmn_skips(context))
        OSF_TRY(bpmn_test(context, node->skip, &is_skipped));
    if (is_skipped)
        return bpmn_finish(context, token);
    if (node->boundaries.count == 0 || token->flags & BPMN_COPY)
        return kind->run(context, token);

    /* These are sure to wait, and their boundary events may need what a task listener or a data object sets. */
    if (kind == &bpmn_user_task || node->scope.start) {
        OSF_TRY(kind->run(context, token));
        return bpmn_await_all(context, token, node->boundaries);
    }
    OSF_TRY(bpmn_await_all(context, token, node->boundaries));
    return kind->run(context, token);
}

osf_status bpmn_enter(osf_context *context, osf_token *token, const osf_transition *arrival)
{
    const bpmn_node *node = bpmn_node_of(token->at);

    context->token = token;
    token->flags &= ~(int64_t)(BPMN_ABSENT | OSF_TOKEN_JOINED);
    if (node->loop && !(token->flags & BPMN_COPY))
        return bpmn_start_loop(context, token);
    return node->is_async ? pause_for_job(context, token, false) : begin(context, token);
}

static osf_status arrive(osf_context *context, osf_token *token, const void *arrival)
{
    return osf_token_has_ended(token) ? OSF_OK : token->at->behaviour->execute(context, token, arrival);
}

osf_status bpmn_add_token(osf_context *context, int64_t parent, const osf_activity *activity, osf_token **token)
{
    OSF_TRY(osf_token_add(context, activity, &(osf_token_draft){.parent = parent}, token));
    return osf_defer(context, arrive, *token, NULL);
}

static osf_status pass_listeners(osf_context *context, const osf_transition *transition)
{
    static const char *const events[] = {"start", "take", "end"};
    const bpmn_flow *flow = transition->data;

    for (size_t i = 0; flow && flow->listeners.count > 0 && i < OSF_COUNT(events); i++)
        OSF_TRY(bpmn_notify(context, flow->listeners, events[i]));
    return OSF_OK;
}

osf_status bpmn_take(osf_context *context, osf_token *token, const osf_transition *transition)
{
    OSF_TRY(pass_listeners(context, transition));
    OSF_TRY(osf_token_move(context, token, transition->to, transition->key));
    OSF_TRY(osf_defer(context, arrive, token, transition));
    return bpmn_process_of(context)->has_inclusive_gateway ? bpmn_recheck_gateways(context) : OSF_OK;
}

static osf_status take_flows(osf_context *context, osf_token *token, const void *unused)
{
    void *room[4];
    osf_array chosen = {.items = room, .capacity = OSF_COUNT(room)};

    if (osf_token_has_ended(token))
        return OSF_OK;
    if (bpmn_node_of(token->at)->flows.count == 0)
        return bpmn_end_token(context, token);
    OSF_TRY(bpmn_choose_flows(context, token, &chosen));
    OSF_TRY(bpmn_take(context, token, chosen.items[0]));
    for (uint32_t i = 1; i < chosen.count; i++) {
        const osf_transition *transition = chosen.items[i];
        osf_token *sibling;
        OSF_TRY(pass_listeners(context, transition));
        OSF_TRY(bpmn_add_token(context, token->parent, transition->to, &sibling));
    }
    return OSF_OK;
}

static osf_status take_chosen(osf_context *context, osf_token *token, const void *transition)
{
    return osf_token_has_ended(token) ? OSF_OK : bpmn_take(context, token, transition);
}

osf_status bpmn_decide(osf_context *context, osf_token *token)
{
    const bpmn_node *node = bpmn_node_of(token->at);
    void *room[1];
    osf_array chosen = {.items = room, .capacity = OSF_COUNT(room)};

    if (node->flows.count == 0 || node->leaves_async)
        return bpmn_finish(context, token);
    OSF_TRY(bpmn_notify(context, node->listeners, "end"));
    OSF_TRY(bpmn_choose_flows(context, token, &chosen));
    return osf_defer(context, take_chosen, token, chosen.items[0]);
}

osf_status bpmn_leave(osf_context *context, osf_token *token)
{
    const bpmn_node *node = bpmn_node_of(token->at);

    /* As in Flowable, a local variable goes along with its token, unless the activity is a scope of its own. */
    OSF_TRY(bpmn_release(context, token, !node->loop && !node->scope.start && node->inputs.count == 0));
    if (node->leaves_async)
        return pause_for_job(context, token, true);
    return osf_defer(context, take_flows, token, NULL);
}

osf_status bpmn_finish(osf_context *context, osf_token *token)
{
    const bpmn_node *node = bpmn_node_of(token->at);

    context->token = token;
    context->task = NULL;
    if (token->flags & BPMN_COPY)
        OSF_TRY(bpmn_count_copy(context, token));
    if (node->listeners.count > 0)
        OSF_TRY(bpmn_notify(context, node->listeners, "end"));
    if (node->outputs.count > 0)
        OSF_TRY(bpmn_assign(context, node->outputs, NULL));
    return token->flags & BPMN_COPY ? bpmn_finish_copy(context, token) : bpmn_leave(context, token);
}

osf_status bpmn_finish_on_signal(osf_context *context, osf_token *token, const osf_signal *signal)
{
    OSF_TRY(bpmn_discard_rivals(context, token));
    return bpmn_finish(context, token);
}

osf_status bpmn_continue(osf_context *context, osf_token *token, const osf_job_record *job)
{
    if (!token || job->data.type != OSF_BOOL)
        return bpmn_fail_with_foreign_job(context);
    token->flags &= ~(int64_t)BPMN_ABSENT;
    return job->data.as.boolean ? take_flows(context, token, NULL) : begin(context, token);
}
