/* Choosing flows, and joining them. */
#include "factory/bpmn/flow.h"
#include "factory/bpmn/reader.h"
#include "lib/returning/tracing.h"

/* A flow's skip expression, where those count, stands in for its condition. */
static osf_status test_flow(osf_context *context, const osf_transition *transition, bool *holds)
{
    const bpmn_flow *flow = transition->data;
    const osf_formula *condition = transition->guard;

    if (flow->skip && bpmn_skips(context))
        condition = bpmn_node_of(transition->from)->flows.count > 1 ? flow->skip : NULL;
    *holds = true;
    return condition ? bpmn_test(context, condition, holds) : OSF_OK;
}

osf_status bpmn_choose_flows(osf_context *context, const osf_token *token, osf_array *chosen)
{
    const osf_activity *at = token->at;
    const bpmn_node *node = bpmn_node_of(at);

    if (bpmn_is(at, &bpmn_parallel_gateway)) {
        *chosen = node->flows;
        return OSF_OK;
    }
    OSF_EACH (const osf_transition, transition, node->flows) {
        bool holds = false;
        if (transition != node->fallback)
            OSF_TRY(test_flow(context, transition, &holds));
        if (holds)
            OSF_TRY(osf_array_add(chosen, context->arena, transition));
        if (holds && bpmn_is(at, &bpmn_exclusive_gateway))
            break;
    }
    if (chosen->count > 0)
        return OSF_OK;
    if (node->fallback)
        return osf_array_add(chosen, context->arena, node->fallback);
    osf_context_fail_at(context, OSF_EHANDLER, at->line, "no flow out of \"%s\" holds, and it has no default", at->key);
    return OSF_EHANDLER;
}

const bpmn_kind bpmn_exclusive_gateway = {{.kind = "exclusiveGateway", .execute = bpmn_enter}, bpmn_decide};
const bpmn_kind bpmn_event_gateway = {{.kind = "eventBasedGateway", .execute = bpmn_enter}, bpmn_finish};

static bool waits_with(const osf_token *other, const osf_token *token)
{
    return other->at == token->at && bpmn_is_child(other, token->parent) && other->flags & OSF_TOKEN_JOINED;
}

/* Go on as one, for all that wait where `token` is. */
static osf_status merge(osf_context *context, osf_token *token)
{
    osf_array others = {0};
    osf_array candidates;

    OSF_TRY(bpmn_candidates(context, token->parent, &candidates));
    OSF_EACH (osf_token, other, candidates)
        if (other != token && waits_with(other, token))
            OSF_TRY(osf_array_add(&others, context->arena, other));
    OSF_EACH (osf_token, other, others)
        OSF_TRY(bpmn_end_leaf(context, other, NULL));
    token->flags &= ~(int64_t)(BPMN_ABSENT | OSF_TOKEN_JOINED);
    OSF_TRY(bpmn_recheck_gateways(context));
    return bpmn_finish(context, token);
}

/* The youngest are the last to come, so from their end it soon shows when too few are left to count. */
static bool have_come(osf_array candidates, const osf_token *token, uint32_t expected)
{
    for (uint32_t left = candidates.count; expected > 0 && left >= expected; left--)
        expected -= waits_with(candidates.items[left - 1], token);
    return expected == 0;
}

/* As in Flowable, it counts the tokens that have come, by whichever flows. */
static osf_status join_all(osf_context *context, osf_token *token)
{
    uint32_t expected = bpmn_node_of(token->at)->incoming.count;
    osf_array candidates;

    if (expected <= 1)
        return bpmn_finish(context, token);
    token->flags |= BPMN_ABSENT | OSF_TOKEN_JOINED;
    OSF_TRY(bpmn_candidates(context, token->parent, &candidates));

    bool passes = have_come(candidates, token, expected);
    OSF_TRY(osf_trace_join(context, token, token->at, passes));
    return passes ? merge(context, token) : OSF_OK;
}

const bpmn_kind bpmn_parallel_gateway = {{.kind = "parallelGateway", .execute = bpmn_enter}, join_all};

/* The data of an inclusive gateway is a bit for each activity from which flows lead to it. */
static bool leads_to(const uint8_t *upstream, const osf_activity *activity)
{
    uint32_t index = bpmn_node_of(activity)->index;

    return upstream[index / 8] >> index % 8 & 1;
}

osf_status bpmn_map_upstream(bpmn_reader *reader, const osf_activity *gateway)
{
    uint8_t *upstream = osf_arena_array(reader->arena, reader->reading->definition->activities.count / 8 + 1, 1);
    osf_array *pending = &reader->pending;

    if (!upstream)
        return OSF_ENOMEM;
    ((bpmn_node *)gateway->data)->data = upstream;
    OSF_TRY(osf_array_add(pending, reader->report->arena, gateway));
    while (pending->count > 0) {
        const bpmn_node *node = bpmn_node_of(pending->items[--pending->count]);
        OSF_EACH (const osf_transition, transition, node->incoming) {
            uint32_t index = bpmn_node_of(transition->from)->index;
            if (!leads_to(upstream, transition->from))
                OSF_TRY(osf_array_add(pending, reader->report->arena, transition->from));
            upstream[index / 8] |= (uint8_t)(1 << index % 8);
        }
    }
    return OSF_OK;
}

/* A token that is at the gateway, but has not had its turn, is still to come. */
static osf_status can_pass(osf_context *context, const osf_token *token, bool *passes)
{
    const uint8_t *upstream = bpmn_node_of(token->at)->data;
    osf_array candidates;

    OSF_TRY(bpmn_candidates(context, token->parent, &candidates));
    *passes = true;
    for (uint32_t i = candidates.count; i > 0 && *passes; i--) {
        const osf_token *other = candidates.items[i - 1];
        if (bpmn_is_child(other, token->parent))
            *passes = other->at == token->at ? other->flags & OSF_TOKEN_JOINED : !leads_to(upstream, other->at);
    }
    return OSF_OK;
}

static osf_status merge_some(osf_context *context, osf_token *token)
{
    const uint8_t *upstream = bpmn_node_of(token->at)->data;

    OSF_EACH (const osf_activity, activity,
              osf_is_traced(context) ? context->process->definition->activities : (osf_array){0})
        if (leads_to(upstream, activity))
            OSF_TRY(osf_trace_awaited(context, activity));
    return merge(context, token);
}

static osf_status join_some(osf_context *context, osf_token *token)
{
    bool passes;

    token->flags |= BPMN_ABSENT | OSF_TOKEN_JOINED;
    OSF_TRY(can_pass(context, token, &passes));
    if (passes && bpmn_node_of(token->at)->incoming.count <= 1)
        return merge(context, token);
    OSF_TRY(osf_trace_join(context, token, token->at, passes));
    return passes ? merge_some(context, token) : OSF_OK;
}

const bpmn_kind bpmn_inclusive_gateway = {{.kind = "inclusiveGateway", .execute = bpmn_enter}, join_some};

static osf_status check_gateways(osf_context *context, osf_token *unused, const void *data)
{
    const osf_token *last = NULL;
    osf_array waiting = {0};

    bpmn_memo_of(context)->checks_gateways = false;
    OSF_EACH (osf_token, token, context->process->instance.tokens) {
        if (!(token->flags & OSF_TOKEN_JOINED) || !bpmn_is(token->at, &bpmn_inclusive_gateway) ||
            (last && waits_with(token, last)))
            continue;
        last = token;
        OSF_TRY(osf_array_add(&waiting, context->arena, token));
    }
    OSF_EACH (osf_token, token, waiting) {
        bool passes = false;
        if (!osf_token_has_ended(token))
            OSF_TRY(can_pass(context, token, &passes));
        if (passes)
            OSF_TRY(merge_some(context, token));
    }
    return OSF_OK;
}

osf_status bpmn_recheck_gateways(osf_context *context)
{
    if (!bpmn_process_of(context)->has_inclusive_gateway)
        return OSF_OK;

    bpmn_memo *memo = bpmn_memo_of(context);
    if (!memo || memo->checks_gateways)
        return memo ? OSF_OK : OSF_ENOMEM;
    memo->checks_gateways = true;
    return osf_schedule_at_rest(context, check_gateways, NULL, NULL);
}

const osf_activity *bpmn_event_gateway_before(const osf_activity *activity)
{
    OSF_EACH (const osf_transition, transition, bpmn_node_of(activity)->incoming)
        if (bpmn_is(transition->from, &bpmn_event_gateway))
            return transition->from;
    return NULL;
}

static osf_status discard_oldest_at(osf_context *context, int64_t parent, const osf_activity *activity)
{
    osf_array candidates;

    OSF_TRY(bpmn_candidates(context, parent, &candidates));
    OSF_EACH (osf_token, token, candidates)
        if (token->at == activity && bpmn_is_child(token, parent))
            return bpmn_discard(context, BPMN_ONLY(token));
    return OSF_OK;
}

/* Several tokens may have passed the gateway, and each has left one at every event. */
osf_status bpmn_discard_rivals(osf_context *context, const osf_token *token)
{
    const osf_activity *gateway = bpmn_event_gateway_before(token->at);

    if (!gateway)
        return OSF_OK;
    OSF_EACH (const osf_transition, flow, bpmn_node_of(gateway)->flows)
        if (flow->to != token->at)
            OSF_TRY(discard_oldest_at(context, token->parent, flow->to));
    return OSF_OK;
}
