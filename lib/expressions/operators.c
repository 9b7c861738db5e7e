/* Both syntaxes compute alike. They differ in what they first make of the operands. */
#include "lib/expressions/tree.h"

#include <math.h>

static osf_status refuse(osf_run *run, const char *spelling, osf_value left, osf_value right)
{
    bool null = left.type == OSF_NULL || right.type == OSF_NULL;

    return osf_run_throw(run, null ? "NullPointerException" : "ClassCastException", "cannot compute %s %s %s",
                         osf_simple_class_name(left), spelling, osf_simple_class_name(right));
}

osf_status osf_coerce(osf_run *run, osf_type type, osf_value *value)
{
    if (type == OSF_TEXT)
        return osf_value_to_text(run->arena, value->type == OSF_NULL ? osf_text("") : *value, value);
    if (osf_value_coerce(value, type))
        return OSF_OK;
    if (value->type == OSF_TEXT)
        return osf_run_throw(run, "ELException", "cannot convert \"%s\" to %s", value->as.text.data,
                             osf_type_name(type));
    return osf_run_throw(run, "ELException", "cannot convert %s to %s", osf_simple_class_name(*value),
                         osf_type_name(type));
}

static bool looks_real(osf_value value)
{
    return value.type == OSF_DOUBLE || (value.type == OSF_TEXT && strpbrk(value.as.text.data, ".eE"));
}

/* The type that JUEL brings both operands to; OSF_NULL to leave them as they are. */
static osf_type juel_common_type(osf_operation operation, osf_value left, osf_value right)
{
    static const osf_type ranking[] = {OSF_DOUBLE, OSF_INT, OSF_BOOL, OSF_TEXT};

    if (operation >= OP_ADD)
        return operation == OP_DIVIDE || looks_real(left) || looks_real(right) ? OSF_DOUBLE : OSF_INT;
    if (left.type == OSF_NULL || right.type == OSF_NULL)
        return OSF_NULL;
    for (size_t i = 0; i < OSF_COUNT(ranking); i++)
        if ((left.type == ranking[i] || right.type == ranking[i]) && (ranking[i] != OSF_BOOL || operation < OP_LESS))
            return ranking[i];
    return OSF_NULL;
}

static bool holds(osf_operation operation, int order)
{
    switch (operation) {
    case OP_EQUAL:
        return order == 0;
    case OP_NOT_EQUAL:
        return order != 0;
    case OP_LESS:
        return order < 0;
    case OP_LESS_EQUAL:
        return order <= 0;
    case OP_GREATER:
        return order > 0;
    default:
        return order >= 0;
    }
}

static osf_status compare(osf_run *run, osf_operation operation, const char *spelling, osf_value *left, osf_value right)
{
    int order;

    if (osf_value_compare(*left, right, &order))
        *left = osf_bool(holds(operation, order));
    else if (osf_is_number(*left) && osf_is_number(right))
        *left = osf_bool(operation == OP_NOT_EQUAL); /* NaN */
    else if (operation < OP_LESS)
        *left = osf_bool(holds(operation, !osf_value_equal(*left, right, &run->steps_left)));
    else if (run->juel && (left->type == OSF_NULL || right.type == OSF_NULL))
        *left = osf_bool(left->type == right.type && holds(operation, 0));
    else
        return refuse(run, spelling, *left, right);
    return osf_run_charge(run, right.type == OSF_TEXT ? osf_text_steps(right.as.text.size) : 0);
}

/* Unsigned arithmetic wraps as Java's does. */
static int64_t compute_integers(osf_operation operation, int64_t left, int64_t right)
{
    uint64_t a = (uint64_t)left, b = (uint64_t)right;

    switch (operation) {
    case OP_ADD:
        return (int64_t)(a + b);
    case OP_SUBTRACT:
        return (int64_t)(a - b);
    case OP_MULTIPLY:
        return (int64_t)(a * b);
    case OP_DIVIDE:
        return right == -1 ? (int64_t)(0 - a) : left / right;
    case OP_REMAINDER:
        return right == -1 ? 0 : left % right;
    case OP_BIT_OR:
        return left | right;
    case OP_BIT_XOR:
        return left ^ right;
    case OP_BIT_AND:
        return left & right;
    case OP_SHIFT_LEFT:
        return (int64_t)(a << (b & 63));
    default:
        return left >> (b & 63);
    }
}

static double compute_reals(osf_operation operation, double left, double right)
{
    switch (operation) {
    case OP_ADD:
        return left + right;
    case OP_SUBTRACT:
        return left - right;
    case OP_MULTIPLY:
        return left * right;
    case OP_DIVIDE:
        return left / right;
    default:
        return fmod(left, right);
    }
}

static osf_status concatenate(osf_run *run, osf_value *left, osf_value right)
{
    OSF_TRY(osf_value_to_text(run->arena, *left, left));
    OSF_TRY(osf_value_to_text(run->arena, right, &right));

    size_t size = left->as.text.size + right.as.text.size;
    if (size > OSF_VALUE_MAX)
        return OSF_ELIMIT;
    char *joined = osf_arena_take(run->arena, size + 1);
    if (!joined)
        return OSF_ENOMEM;
    memcpy(joined, left->as.text.data, left->as.text.size);
    memcpy(joined + left->as.text.size, right.as.text.data, right.as.text.size);
    joined[size] = '\0';
    *left = osf_sized_text(joined, size);
    return osf_run_charge(run, 0);
}

osf_status osf_apply_binary(osf_run *run, osf_operation operation, const char *spelling, osf_value *left,
                            osf_value right)
{
    if (left->type == OSF_INT && right.type == OSF_INT && operation < OP_ADD) {
        *left =
            osf_bool(holds(operation, (left->as.integer > right.as.integer) - (left->as.integer < right.as.integer)));
        return OSF_OK;
    }

    osf_type common = run->juel ? juel_common_type(operation, *left, right) : OSF_NULL;

    if (common != OSF_NULL && (operation != OP_DIVIDE || left->type != OSF_NULL || right.type != OSF_NULL)) {
        OSF_TRY(osf_coerce(run, common, left));
        OSF_TRY(osf_coerce(run, common, &right));
    }
    if (operation < OP_ADD)
        return compare(run, operation, spelling, left, right);
    if (left->type == OSF_INT && right.type == OSF_INT) {
        if (right.as.integer == 0 && (operation == OP_DIVIDE || operation == OP_REMAINDER))
            return osf_run_throw(run, "ArithmeticException", "/ by zero");
        left->as.integer = compute_integers(operation, left->as.integer, right.as.integer);
    } else if (operation == OP_ADD && (left->type == OSF_TEXT || right.type == OSF_TEXT)) {
        return concatenate(run, left, right);
    } else if (osf_is_number(*left) && osf_is_number(right) && operation <= OP_REMAINDER) {
        *left = osf_double(compute_reals(operation, osf_number_real(*left), osf_number_real(right)));
    } else if (left->type == OSF_BOOL && right.type == OSF_BOOL && operation >= OP_BIT_OR && operation <= OP_BIT_AND) {
        *left = osf_bool(compute_integers(operation, left->as.boolean, right.as.boolean) != 0);
    } else if (run->juel) {
        *left = osf_int(0); /* null / null */
    } else {
        return refuse(run, spelling, *left, right);
    }
    return OSF_OK;
}

static bool is_empty(osf_value value)
{
    return value.type == OSF_NULL || ((value.type == OSF_TEXT || value.type == OSF_BYTES) && value.as.text.size == 0) ||
           (value.type == OSF_LIST && osf_list_count(value.as.list) == 0) ||
           (value.type == OSF_MAP && osf_map_count(value.as.map) == 0);
}

osf_status osf_apply_unary(osf_run *run, osf_operation operation, const char *spelling, osf_value *value)
{
    if (operation == OP_EMPTY) {
        OSF_TRY(osf_value_make_plain(run->arena, value));
        *value = osf_bool(is_empty(*value));
        return OSF_OK;
    }
    if (run->juel)
        OSF_TRY(osf_coerce(run, operation == OP_NOT ? OSF_BOOL : looks_real(*value) ? OSF_DOUBLE : OSF_INT, value));
    if (operation == OP_NOT && value->type == OSF_BOOL)
        value->as.boolean = !value->as.boolean;
    else if (operation == OP_NEGATE && value->type == OSF_INT)
        value->as.integer = compute_integers(OP_SUBTRACT, 0, value->as.integer);
    else if (operation == OP_NEGATE && value->type == OSF_DOUBLE)
        value->as.real = -value->as.real;
    else if (operation == OP_COMPLEMENT && value->type == OSF_INT)
        value->as.integer = ~value->as.integer;
    else if (operation != OP_PLUS || !osf_is_number(*value))
        return osf_run_throw(run, value->type == OSF_NULL ? "NullPointerException" : "ClassCastException",
                             "cannot compute %s%s", spelling, osf_simple_class_name(*value));
    return OSF_OK;
}
