/* The simple nodes. */
#include "factory/jpdl3/nodes.h"

#include "factory/jpdl3/actions.h"
#include "factory/jpdl3/flow.h"

static osf_status stay(osf_context *context, osf_token *token, const osf_transition *arrival)
{
    return OSF_OK;
}

static osf_status end(osf_context *context, osf_token *token, const osf_transition *arrival)
{
    if (jp3_node_of(token->at)->ends_process)
        return jp3_end_process(context, token->at->name);
    return jp3_end_token(context, token, token->at->name);
}

static osf_status act(osf_context *context, osf_token *token, const osf_transition *arrival)
{
    const jp3_action *action = jp3_node_of(token->at)->action;

    return action ? jp3_perform(context, token, action) : jp3_leave(context, token, NULL);
}

static osf_status mail(osf_context *context, osf_token *token, const osf_transition *arrival)
{
    OSF_TRY(jp3_perform(context, token, jp3_node_of(token->at)->action));
    return jp3_leave(context, token, NULL);
}

static osf_status descend(osf_context *context, osf_token *token, const osf_transition *arrival)
{
    return jp3_descend(context, token);
}

/* The first whose condition holds, else the first without one, else NULL for the default. */
static osf_status test_conditions(osf_context *context, const osf_activity *decision, const jp3_transition **chosen)
{
    OSF_EACH (const osf_transition, edge, decision->transitions) {
        bool holds = false;
        if (edge->guard)
            OSF_TRY(osf_formula_test(context, edge->guard, &holds));
        if (holds || (!edge->guard && !*chosen))
            *chosen = edge->data;
        if (holds)
            break;
    }
    return OSF_OK;
}

/* When an exception handler takes the failure, the default transition is left to take. */
static osf_status ask_handler(osf_context *context, osf_token *token, const jp3_transition **chosen)
{
    const jp3_node *node = jp3_node_of(token->at);
    osf_delegate_call call = {.role = OSF_ROLE_DECIDE};
    osf_status status = osf_delegate_run(context, node->chooser, &call);

    if (status != OSF_OK)
        return jp3_catch(context, token, &node->element, status);
    return jp3_choose(context, token->at, call.result.type == OSF_TEXT ? call.result.as.text.data : "", OSF_EHANDLER,
                      chosen);
}

static osf_status decide(osf_context *context, osf_token *token, const osf_transition *arrival)
{
    const jp3_node *node = jp3_node_of(token->at);
    const jp3_transition *chosen = NULL;

    if (node->choice) {
        const char *name;
        OSF_TRY(osf_formula_text(context, node->choice, &name));
        if (!name)
            return osf_context_fail_at(context, OSF_EHANDLER, node->choice->line,
                                       "the expression gave null, not the name of a transition");
        OSF_TRY(jp3_choose(context, token->at, name, OSF_EHANDLER, &chosen));
    } else {
        OSF_TRY(node->chooser ? ask_handler(context, token, &chosen) : test_conditions(context, token->at, &chosen));
    }
    return jp3_leave(context, token, chosen);
}

const osf_behaviour jp3_start_behaviour = {.kind = "start-state", .execute = stay, .signal = jp3_receive};
const osf_behaviour jp3_state_behaviour = {.kind = "state", .execute = stay, .signal = jp3_receive};
const osf_behaviour jp3_end_behaviour = {.kind = "end-state", .execute = end};
const osf_behaviour jp3_node_behaviour = {.kind = "node", .execute = act, .signal = jp3_receive};
const osf_behaviour jp3_decision_behaviour = {.kind = "decision", .execute = decide};
const osf_behaviour jp3_super_state_behaviour = {.kind = "super-state", .execute = descend};
const osf_behaviour jp3_mail_behaviour = {.kind = "mail-node", .execute = mail};
