/* Statements, and the running of a whole script. */
#include "lib/expressions/tree.h"

enum { SLOTS_ON_STACK = 8 };

typedef enum flow { FLOW_ON, FLOW_BREAK, FLOW_CONTINUE, FLOW_RETURN } flow;

/* How a statement ended. As in BeanShell, only an expression, or a block that ends in one, has a value. */
typedef struct ending {
    flow flow;
    osf_value value;
} ending;

static osf_status execute_statement(osf_run *run, const osf_node *node, ending *outcome);

static osf_status execute(osf_run *run, const osf_node *node, ending *outcome)
{
    OSF_TRY(osf_locate(run, node, osf_run_charge(run, 1)));
    return node->kind < NODE_BLOCK ? osf_evaluate(run, node, &outcome->value) : execute_statement(run, node, outcome);
}

static osf_status execute_from(osf_run *run, const osf_node *node, uint32_t first, ending *outcome)
{
    for (uint32_t i = first; i < node->items.count && outcome->flow == FLOW_ON; i++)
        OSF_TRY(execute(run, node->items.items[i], outcome));
    return OSF_OK;
}

static osf_status declare(osf_run *run, const osf_node *node)
{
    osf_value value = osf_default_value(node->variable->type);

    if (node->first)
        OSF_TRY(osf_evaluate(run, node->first, &value));
    return osf_local_set(run, node->variable, false, &value);
}

static osf_status branch(osf_run *run, const osf_node *node, ending *outcome)
{
    bool passed;

    OSF_TRY(osf_evaluate_test(run, node->first, &passed));

    const osf_node *chosen = passed ? node->second : node->third;
    return chosen ? execute(run, chosen, outcome) : OSF_OK;
}

static osf_status execute_body(osf_run *run, const osf_node *loop, ending *outcome, bool *again)
{
    OSF_TRY(execute(run, loop->second, outcome));
    *again = outcome->flow == FLOW_ON || outcome->flow == FLOW_CONTINUE;
    if (outcome->flow != FLOW_RETURN)
        outcome->flow = FLOW_ON;
    return OSF_OK;
}

static osf_status loop(osf_run *run, const osf_node *node, ending *outcome)
{
    bool again = true;

    if (node->kind == NODE_LOOP)
        OSF_TRY(osf_evaluate_test(run, node->first, &again));
    while (again) {
        OSF_TRY(execute_body(run, node, outcome, &again));
        if (again && node->third)
            OSF_TRY(execute(run, node->third, outcome));
        if (again)
            OSF_TRY(osf_evaluate_test(run, node->first, &again));
    }
    return OSF_OK;
}

static osf_status for_each(osf_run *run, const osf_node *node, ending *outcome)
{
    osf_value items;
    bool again = true;

    OSF_TRY(osf_evaluate(run, node->first, &items));
    OSF_TRY(osf_value_make_plain(run->arena, &items));
    if (items.type != OSF_LIST)
        return osf_run_throw(run, items.type == OSF_NULL ? "NullPointerException" : "ClassCastException",
                             "cannot loop over %s", osf_simple_class_name(items));
    for (size_t i = 0; again && i < items.as.list->count; i++) {
        osf_value item = items.as.list->items[i];
        OSF_TRY(osf_local_set(run, node->variable, false, &item));
        OSF_TRY(execute_body(run, node, outcome, &again));
    }
    return OSF_OK;
}

static osf_status switch_on(osf_run *run, const osf_node *node, ending *outcome)
{
    uint32_t chosen = node->items.count;
    osf_value subject, label;
    bool found = false;

    OSF_TRY(osf_evaluate(run, node->first, &subject));
    OSF_TRY(osf_run_charge(run, node->items.count));
    for (uint32_t i = 0; !found && i < node->items.count; i++) {
        const osf_node *item = node->items.items[i];
        if (item->kind == NODE_CASE && item->first) {
            OSF_TRY(osf_evaluate(run, item->first, &label));
            found = osf_value_equal(subject, label, &run->steps_left);
        }
        if (found || (item->kind == NODE_CASE && !item->first))
            chosen = i;
    }
    OSF_TRY(execute_from(run, node, chosen, outcome));
    if (outcome->flow == FLOW_BREAK)
        outcome->flow = FLOW_ON;
    return OSF_OK;
}

static const osf_node *find_catch(const osf_node *node, const osf_exception *exception)
{
    for (uint32_t i = 0; i < node->items.count; i++) {
        const osf_node *clause = node->items.items[i];
        for (uint32_t j = 0; j < clause->items.count; j++)
            if (osf_exception_is(exception, ((const osf_node *)clause->items.items[j])->value.as.text.data))
                return clause;
    }
    return NULL;
}

static void forget_failure(osf_run *run)
{
    run->thrown = NULL;
    run->message = NULL;
    run->line = 0;
}

/* `status` and *outcome are how the try ended, which holds unless the finally itself leaves. */
static osf_status finish_try(osf_run *run, const osf_node *finally, osf_status status, ending *outcome)
{
    const osf_exception *thrown = run->thrown;
    int line = run->line;
    ending last = {FLOW_ON, osf_null()};

    forget_failure(run);
    OSF_TRY(execute(run, finally, &last));
    if (last.flow != FLOW_ON)
        *outcome = last;
    if (last.flow != FLOW_ON || status == OSF_OK)
        return OSF_OK;
    run->line = line;
    return osf_exception_throw(run, thrown);
}

static osf_status attempt(osf_run *run, const osf_node *node, ending *outcome)
{
    osf_status status = execute(run, node->first, outcome);
    const osf_node *clause = status != OSF_OK && run->thrown ? find_catch(node, run->thrown) : NULL;

    if (clause) {
        osf_value exception = osf_object_value(&osf_exception_class, run->thrown);
        forget_failure(run);
        outcome->flow = FLOW_ON;
        OSF_TRY(osf_local_set(run, clause->variable, false, &exception));
        status = execute(run, clause->first, outcome);
    }
    return node->second && (status == OSF_OK || run->thrown) ? finish_try(run, node->second, status, outcome) : status;
}

static osf_status throw_value(osf_run *run, const osf_node *node)
{
    osf_value value;

    OSF_TRY(osf_evaluate(run, node->first, &value));
    if (osf_class_of(value) != &osf_exception_class)
        return osf_run_fail(run, OSF_EHANDLER, "cannot throw %s", osf_simple_class_name(value));
    return osf_exception_throw(run, value.as.object.self);
}

static osf_status dispatch(osf_run *run, const osf_node *node, ending *outcome)
{
    outcome->value = osf_null();
    switch (node->kind) {
    case NODE_BLOCK:
        return execute_from(run, node, 0, outcome);
    case NODE_DECLARE:
        return declare(run, node);
    case NODE_IF:
        return branch(run, node, outcome);
    case NODE_LOOP:
    case NODE_DO:
        return loop(run, node, outcome);
    case NODE_FOR_EACH:
        return for_each(run, node, outcome);
    case NODE_SWITCH:
        return switch_on(run, node, outcome);
    case NODE_TRY:
        return attempt(run, node, outcome);
    case NODE_THROW:
        return throw_value(run, node);
    case NODE_RETURN:
        OSF_TRY(node->first ? osf_evaluate(run, node->first, &outcome->value) : OSF_OK);
        outcome->flow = FLOW_RETURN;
        return OSF_OK;
    case NODE_BREAK:
    case NODE_CONTINUE:
        outcome->flow = node->kind == NODE_BREAK ? FLOW_BREAK : FLOW_CONTINUE;
        return OSF_OK;
    default:
        return OSF_OK;
    }
}

static OSF_OUT_OF_LINE osf_status execute_statement(osf_run *run, const osf_node *node, ending *outcome)
{
    osf_status status = dispatch(run, node, outcome);

    if (node->kind > NODE_BLOCK && outcome->flow != FLOW_RETURN)
        outcome->value = osf_null();
    return osf_locate(run, node, status);
}

static bool holds_container(const osf_slot *slot)
{
    return slot->state == SLOT_RESOLVED && (slot->value.type == OSF_LIST || slot->value.type == OSF_MAP);
}

static osf_status hand_back(osf_run *run, const osf_script *script)
{
    for (uint32_t i = 0; i < script->variables.count; i++) {
        const osf_local *variable = script->variables.items[i];
        osf_slot *slot = &run->slots[i];
        if (variable->top_level && (slot->state == SLOT_ASSIGNED || holds_container(slot)))
            OSF_TRY(run->scope->assign(run, &variable->symbol, slot->value));
    }
    return OSF_OK;
}

/* JUEL stores nothing but a list or map that it changes as its whole work, as in ${votes.add(vote)}. */
static osf_status hand_back_changed(osf_run *run, const osf_node *root)
{
    static const char *const changers[] = {"add", "addAll", "set", "put", "putAll", "remove", "clear"};
    const osf_node *target = root->kind == NODE_CALL ? root->first : NULL;

    while (target && target->kind == NODE_PROPERTY)
        target = target->first;
    if (!target || target->kind != NODE_VARIABLE || target->variable->symbol.index >= 0)
        return OSF_OK;

    const osf_slot *slot = &run->slots[target->variable->slot];
    for (size_t i = 0; holds_container(slot) && i < OSF_COUNT(changers); i++)
        if (strcmp(root->name, changers[i]) == 0)
            return run->scope->assign(run, &target->variable->symbol, slot->value);
    return OSF_OK;
}

static osf_status compute_result(osf_run *run, const osf_script *script, osf_value *result)
{
    ending outcome = {FLOW_ON, osf_null()};

    OSF_TRY(execute(run, script->root, &outcome));
    osf_value_assign(result, &outcome.value);
    if (!run->scope->assign)
        return OSF_OK;
    return run->juel ? hand_back_changed(run, script->root) : hand_back(run, script);
}

static osf_status store_result(osf_run *run, const osf_script *script, osf_value *value)
{
    const osf_node *place = script->root;
    osf_value owner, key;

    if (place->kind == NODE_VARIABLE && run->scope->assign)
        return run->scope->assign(run, &place->variable->symbol, *value);
    if (place->kind != NODE_PROPERTY)
        return osf_run_fail(run, OSF_EHANDLER, "the expression does not name a place that can be set");
    OSF_TRY(osf_evaluate(run, place->first, &owner));
    OSF_TRY(osf_evaluate(run, place->second, &key));
    OSF_TRY(osf_member_set(run, owner, key, *value));
    return run->scope->assign ? hand_back(run, script) : OSF_OK;
}

typedef osf_status (*script_use)(osf_run *run, const osf_script *script, osf_value *value);

static osf_status enter(osf_run *run, const osf_script *script, script_use use, osf_value *value)
{
    osf_slot few[SLOTS_ON_STACK];
    size_t count = script->variables.count;

    if (script->fault) {
        run->line = script->fault->line;
        return osf_run_fail(run, OSF_EHANDLER, "%s", script->fault->message);
    }
    run->juel = script->syntax == OSF_SYNTAX_JUEL;
    run->slots = count <= OSF_COUNT(few) ? few : OSF_NEW_ARRAY(run->arena, osf_slot, count);
    if (!run->slots)
        return OSF_ENOMEM;
    for (size_t i = 0; i < count; i++)
        run->slots[i].state = SLOT_EMPTY;

    osf_status status = osf_locate(run, script->root, use(run, script, value));
    run->slots = NULL;
    if (status == OSF_ELIMIT && !run->message)
        return osf_run_fail(run, status, "a value is larger than %ld MiB or nested more than %d deep",
                            OSF_VALUE_MAX >> 20, OSF_DEPTH_MAX);
    return status;
}

osf_status osf_script_run(osf_run *run, const osf_script *script, osf_value *result)
{
    *result = osf_null();
    return enter(run, script, compute_result, result);
}

osf_status osf_script_assign(osf_run *run, const osf_script *script, osf_value value)
{
    return enter(run, script, store_result, &value);
}

const osf_value *osf_script_constant(const osf_script *script)
{
    return !script->fault && script->root->kind == NODE_CONSTANT ? &script->root->value : NULL;
}

static bool changes_nothing(const osf_node *node, bool *selects)
{
    static const char *const readers[] = {"get", "size", "isEmpty", "contains", "containsKey"};

    if (!node)
        return true;

    bool is_safe = node->kind != NODE_CALL;
    for (size_t i = 0; !is_safe && i < OSF_COUNT(readers); i++)
        is_safe = strcmp(node->name, readers[i]) == 0;
    *selects |= node->kind == NODE_CALL || node->kind == NODE_PROPERTY;
    OSF_EACH (const osf_node, item, node->items)
        is_safe = is_safe && changes_nothing(item, selects);
    return is_safe && changes_nothing(node->first, selects) && changes_nothing(node->second, selects) &&
           changes_nothing(node->third, selects);
}

bool osf_script_only_selects(const osf_script *script)
{
    bool selects = false;

    return script->syntax == OSF_SYNTAX_JUEL && !script->fault && changes_nothing(script->root, &selects) && selects;
}
