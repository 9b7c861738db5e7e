/* Expressions. The recursion is as deep as the tree is high, which the parser bounds. */
#include "lib/expressions/tree.h"

enum { ARGUMENTS_ON_STACK = 4 };

static osf_status read_constant(osf_run *run, const osf_node *node, osf_value *value)
{
    *value = node->value;
    return OSF_OK;
}

static inline osf_status read_variable(osf_run *run, const osf_node *node, osf_value *value)
{
    osf_slot *slot = &run->slots[node->variable->slot];

    if (slot->state != SLOT_EMPTY) {
        *value = slot->value;
        return OSF_OK;
    }

    osf_status status = run->scope->resolve(run, &node->variable->symbol, value);
    if (status == OSF_OK && node->variable->symbol.index < 0)
        *slot = (osf_slot){*value, SLOT_RESOLVED};
    if (status != OSF_ENOTFOUND)
        return status;
    *value = osf_object_value(&osf_void_class, NULL);
    if (node->may_be_void)
        return OSF_OK;
    return osf_run_fail(run, OSF_EHANDLER, run->juel ? "there is no variable \"%s\"" : OSF_UNKNOWN_NAME, node->name);
}

osf_status osf_local_set(osf_run *run, const osf_local *variable, bool narrow, osf_value *value)
{
    if (variable->type)
        OSF_TRY(osf_cast(run, variable->type, narrow, value));
    run->slots[variable->slot] = (osf_slot){*value, SLOT_ASSIGNED};
    return OSF_OK;
}

/* osf_evaluate(), without the calls for the leaves that most operands are. */
static inline osf_status evaluate_operand(osf_run *run, const osf_node *node, osf_value *value)
{
    if (node->kind != NODE_CONSTANT && node->kind != NODE_VARIABLE)
        return osf_evaluate(run, node, value);
    run->steps_left--;
    return node->kind == NODE_CONSTANT ? read_constant(run, node, value)
                                       : osf_locate(run, node, read_variable(run, node, value));
}

osf_status osf_evaluate_test(osf_run *run, const osf_node *node, bool *passed)
{
    osf_value value;

    OSF_TRY(osf_evaluate(run, node, &value));
    if (value.type != OSF_BOOL && run->juel)
        OSF_TRY(osf_coerce(run, OSF_BOOL, &value));
    *passed = value.type == OSF_BOOL && value.as.boolean;
    if (value.type == OSF_BOOL)
        return OSF_OK;
    return osf_run_throw(run, value.type == OSF_NULL ? "NullPointerException" : "ClassCastException",
                         "a condition must be true or false, not %s", osf_simple_class_name(value));
}

static osf_status join_text(osf_run *run, const osf_node *node, osf_value *value)
{
    osf_buffer text = {.arena = run->arena};

    for (uint32_t i = 0; i < node->items.count; i++) {
        OSF_TRY(osf_evaluate(run, node->items.items[i], value));
        if (value->type != OSF_NULL)
            OSF_TRY(osf_value_append(&text, *value));
    }
    OSF_TRY(osf_buffer_value(&text, value));
    return osf_run_charge(run, 0);
}

static osf_status make_list(osf_run *run, const osf_node *node, osf_value *value)
{
    OSF_TRY(osf_list_of(run->arena, NULL, 0, value));
    for (uint32_t i = 0; i < node->items.count; i++) {
        osf_value item;
        OSF_TRY(osf_evaluate(run, node->items.items[i], &item));
        OSF_TRY(osf_list_push(value->as.list, item));
    }
    return osf_run_charge(run, 0);
}

static osf_status make_array(osf_run *run, const osf_node *node, osf_value *value)
{
    osf_value size;

    OSF_TRY(osf_evaluate(run, node->first, &size));
    if (size.type != OSF_INT || size.as.integer < 0)
        return osf_run_throw(run, "NegativeArraySizeException", "the size of an array must be an integer from 0");
    OSF_TRY(osf_list_of(run->arena, NULL, 0, value));
    for (int64_t i = 0; i < size.as.integer; i++) {
        OSF_TRY(osf_list_push(value->as.list, osf_default_value(node->type)));
        OSF_TRY(osf_run_charge(run, 1));
    }
    return OSF_OK;
}

static osf_status read_property(osf_run *run, const osf_node *node, osf_value *value)
{
    osf_method_cache *cache = node->second->kind == NODE_CONSTANT ? (osf_method_cache *)&node->cache : NULL;
    osf_value key;

    OSF_TRY(osf_evaluate(run, node->first, value));
    if (run->juel && value->type == OSF_NULL)
        return OSF_OK;
    OSF_TRY(osf_evaluate(run, node->second, &key));
    return osf_member_get(run, key, cache, value);
}

static osf_status call(osf_run *run, const osf_node *node, osf_value *value)
{
    osf_value few[ARGUMENTS_ON_STACK];
    size_t count = node->items.count;
    osf_value *args = OSF_USUALLY(count <= OSF_COUNT(few)) ? few : OSF_NEW_ARRAY(run->arena, osf_value, count);

    if (!args)
        return OSF_ENOMEM;
    OSF_TRY(evaluate_operand(run, node->first, value));
    for (size_t i = 0; i < count; i++)
        OSF_TRY(evaluate_operand(run, node->items.items[i], &args[i]));
    if (OSF_RARELY(node->kind == NODE_CONSTRUCT))
        return osf_invoke(run, &osf_exception_constructor, value, args, count);
    return osf_member_call(run, node->name, (osf_method_cache *)&node->cache, value, args, count);
}

static osf_status compute(osf_run *run, const osf_node *node, osf_value *value)
{
    osf_value right;
    bool passed;

    if (node->operation == OP_OR || node->operation == OP_AND) {
        OSF_TRY(osf_evaluate_test(run, node->first, &passed));
        if (passed == (node->operation == OP_AND))
            OSF_TRY(osf_evaluate_test(run, node->second, &passed));
        *value = osf_bool(passed);
        return OSF_OK;
    }
    OSF_TRY(osf_evaluate(run, node->first, value));
    OSF_TRY(evaluate_operand(run, node->second, &right));
    return osf_apply_binary(run, node->operation, node->name, value, right);
}

static osf_status assign(osf_run *run, const osf_node *node, osf_value *value)
{
    const osf_node *place = node->first;
    bool compound = node->operation != OP_NONE;
    osf_value owner = osf_null(), key = osf_null(), old = osf_null();

    if (place->kind == NODE_PROPERTY) {
        OSF_TRY(osf_evaluate(run, place->first, &owner));
        OSF_TRY(osf_evaluate(run, place->second, &key));
        old = owner;
    }
    if (compound)
        OSF_TRY(place->kind == NODE_PROPERTY ? osf_member_get(run, key, NULL, &old) : read_variable(run, place, &old));
    OSF_TRY(osf_evaluate(run, node->second, value));
    if (compound) {
        osf_value operand = *value;
        *value = old;
        OSF_TRY(osf_apply_binary(run, node->operation, node->name, value, operand));
    }
    OSF_TRY(place->kind == NODE_PROPERTY ? osf_member_set(run, owner, key, *value)
                                         : osf_local_set(run, place->variable, compound, value));
    if (node->kind == NODE_POSTFIX)
        *value = old;
    return OSF_OK;
}

static osf_status choose(osf_run *run, const osf_node *node, osf_value *value)
{
    bool passed;

    OSF_TRY(osf_evaluate_test(run, node->first, &passed));
    return osf_evaluate(run, passed ? node->second : node->third, value);
}

static osf_status transform(osf_run *run, const osf_node *node, osf_value *value)
{
    OSF_TRY(osf_evaluate(run, node->first, value));
    if (node->kind == NODE_UNARY)
        return osf_apply_unary(run, node->operation, node->name, value);
    if (node->kind == NODE_CAST)
        return node->type->bits == 0 && (node->type->holds & 1U << value->type)
                   ? OSF_OK
                   : osf_cast(run, node->type, true, value);
    *value = osf_bool(osf_is_instance(*value, node->type));
    return OSF_OK;
}

static osf_status fill(osf_run *run, const osf_node *node, osf_value *value)
{
    return run->scope->fill(run, node->prepared, value);
}

static osf_status refuse(osf_run *run, const osf_node *node, osf_value *value)
{
    return osf_run_fail(run, OSF_EHANDLER, "%s", node->name);
}

osf_status osf_evaluate(osf_run *run, const osf_node *node, osf_value *value)
{
    static osf_status (*const evaluators[])(osf_run *, const osf_node *, osf_value *) = {
        [NODE_CONSTANT] = read_constant, [NODE_VARIABLE] = read_variable,
        [NODE_PLACEHOLDER] = fill,       [NODE_TEXT] = join_text,
        [NODE_LIST] = make_list,         [NODE_NEW_ARRAY] = make_array,
        [NODE_PROPERTY] = read_property, [NODE_CALL] = call,
        [NODE_CONSTRUCT] = call,         [NODE_UNARY] = transform,
        [NODE_BINARY] = compute,         [NODE_CHOICE] = choose,
        [NODE_CAST] = transform,         [NODE_INSTANCEOF] = transform,
        [NODE_ASSIGN] = assign,          [NODE_POSTFIX] = assign,
        [NODE_UNSUPPORTED] = refuse,
    };

    run->steps_left--;
    return osf_locate(run, node, evaluators[node->kind](run, node, value));
}
