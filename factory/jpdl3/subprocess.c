/* The process-state. With for-each, a child token waits for each sub-process and keeps what that gives back. */
#include "factory/jpdl3/actions.h"
#include "factory/jpdl3/flow.h"
#include "factory/jpdl3/nodes.h"
#include "lib/basics/text.h"
#include "lib/behaviours/branches.h"
#include "lib/kernel/variables.h"

#include <inttypes.h>

static osf_status start_child(osf_context *context, osf_token *token, const void *data)
{
    const jp3_call *call = data;
    osf_map *inputs = osf_map_new(context->arena);
    const char *workflow;
    osf_process *child;

    if (jp3_is_done(token))
        return OSF_OK;
    if (!inputs)
        return OSF_ENOMEM;
    if (call->items)
        OSF_TRY(osf_map_put(inputs, call->item_name, osf_context_variable(context, call->item_name)));
    OSF_EACH (const jp3_access, access, call->accesses) {
        osf_value value = access->is_read ? osf_context_variable(context, access->name) : osf_null();
        if (value.type != OSF_NULL)
            OSF_TRY(osf_map_put(inputs, access->mapped_name, value));
    }
    OSF_TRY(osf_formula_text(context, call->workflow, &workflow));
    if (!workflow)
        return osf_context_fail_at(context, OSF_EHANDLER, call->workflow->line, "the sub-process's name is null");
    return osf_process_call(context, token, workflow, call->version, inputs, &child);
}

static osf_status call_one(osf_context *context, osf_token *token, const jp3_node *node)
{
    OSF_TRY(jp3_fire(context, token, &node->element, JP3_SUBPROCESS_CREATED, NULL));
    return osf_schedule(context, start_child, token, &node->call);
}

/* Write the lists of what the sub-processes gave back, in the order of the items. */
static osf_status gather(osf_context *context, osf_token *parent, const void *data)
{
    const jp3_call *call = data;
    osf_array children = {0};

    OSF_TRY(osf_token_children(context, parent, &children));
    OSF_EACH (const jp3_access, access, call->accesses) {
        if (!access->is_written)
            continue;
        osf_list *results = osf_list_new(context->arena);
        if (!results)
            return OSF_ENOMEM;
        OSF_EACH (const osf_token, child, children) {
            osf_value value;
            OSF_TRY(osf_variables_get(context, &child->variables, access->name, &value));
            OSF_TRY(osf_list_push(results, value));
        }
        OSF_TRY(osf_context_set_variable(context, access->name, osf_list_value(results)));
    }
    return jp3_reunite(context, parent);
}

static osf_status call_each(osf_context *context, osf_token *token, const jp3_node *node)
{
    osf_list *items;

    OSF_TRY(osf_formula_items(context, node->call.items, &items));
    for (uint32_t i = 0; i < items->count; i++) {
        const char *name = osf_arena_format(context->arena, "%" PRIu32, i + 1);
        osf_token *child;
        if (!name)
            return OSF_ENOMEM;
        OSF_TRY(osf_fork_branch(context, token, name, &child));
        OSF_TRY(osf_variables_set(context, &child->variables, node->call.item_name, items->items[i]));
        OSF_TRY(call_one(context, child, node));
    }
    return items->count > 0 ? OSF_OK : jp3_signal_with(context, token, NULL, gather, &node->call);
}

static osf_status execute(osf_context *context, osf_token *token, const osf_transition *arrival)
{
    const jp3_node *node = jp3_node_of(token->at);

    return node->call.items ? call_each(context, token, node) : call_one(context, token, node);
}

static osf_status take_results(osf_context *context, osf_token *token, const void *data)
{
    const jp3_node *node = jp3_node_of(token->at);
    osf_process *child = (osf_process *)data;
    osf_process *parent = context->process;

    OSF_EACH (const jp3_access, access, node->call.accesses) {
        osf_value value;
        if (!access->is_written)
            continue;
        /* A large value is kept apart under the child's id. */
        context->process = child;
        osf_status status = osf_variables_get(context, &child->instance.variables, access->mapped_name, &value);
        context->process = parent;
        OSF_TRY(status);
        if (node->call.items)
            OSF_TRY(osf_variables_set(context, &token->variables, access->name, value));
        else if (value.type != OSF_NULL)
            OSF_TRY(osf_context_set_variable(context, access->name, value));
    }
    return jp3_fire(context, token, &node->element, JP3_SUBPROCESS_END, NULL);
}

static osf_status await_others(osf_context *context, osf_token *token, const void *call)
{
    if (jp3_is_done(token))
        return OSF_OK;

    osf_token *parent = osf_token_parent(context, token);
    jp3_retire(token);
    return jp3_has_live_children(context, parent) ? OSF_OK : jp3_signal_with(context, parent, NULL, gather, call);
}

static osf_status resume(osf_context *context, osf_token *token, osf_process *child)
{
    const jp3_call *call = &jp3_node_of(token->at)->call;

    if (!call->items)
        return jp3_signal_with(context, token, NULL, take_results, child);
    OSF_TRY(take_results(context, token, child));
    return osf_schedule(context, await_others, token, call);
}

const osf_behaviour jp3_process_state_behaviour = {.kind = "process-state", .execute = execute, .resume = resume};
