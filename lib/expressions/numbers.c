/* Integer, Long, Double, Boolean and Math. */
#include "lib/expressions/library.h"

#include <float.h>
#include <math.h>

static osf_status cast_to(osf_invocation *call, osf_value value)
{
    static const osf_java_type widths[] = {
        {"int", 1 << OSF_INT, 32, NULL}, {"long", 1 << OSF_INT, 64, NULL}, {"double", 1 << OSF_DOUBLE, 64, NULL}};

    call->result = value;
    return osf_cast(call->run, &widths[call->variant], true, &call->result);
}

enum { AS_INT, AS_LONG, AS_DOUBLE };

static osf_status unbox(osf_invocation *call)
{
    return cast_to(call, call->self);
}

static osf_status is_nan(osf_invocation *call)
{
    return osf_return(call, osf_bool(isnan(osf_number_real(call->count > 0 ? call->args[0] : call->self))));
}

static const osf_method number_methods[] = {
    {"intValue", "", unbox, AS_INT},      {"longValue", "", unbox, AS_LONG},     {"doubleValue", "", unbox, AS_DOUBLE},
    {"floatValue", "", unbox, AS_DOUBLE}, {"equals", "o", osf_method_equals, 0}, {"isNaN", "", is_nan, 0},
};
const osf_object_class osf_integer_class = {"java.lang.Integer", OSF_METHODS(number_methods)};
const osf_object_class osf_long_class = {"java.lang.Long", OSF_METHODS(number_methods)};
const osf_object_class osf_double_class = {"java.lang.Double", OSF_METHODS(number_methods)};

/* From a number or from text. */
static osf_status make_number(osf_invocation *call)
{
    osf_value given = call->args[0];
    osf_value number = call->variant == AS_DOUBLE ? osf_double(0) : osf_int(0);

    if (given.type != OSF_TEXT && given.type != OSF_NULL)
        return cast_to(call, given);
    if (given.type == OSF_NULL)
        return osf_run_throw(call->run, "NumberFormatException", "null");

    bool read = call->variant == AS_DOUBLE ? osf_parse_double(given.as.text, &number.as.real)
                                           : osf_parse_integer(given.as.text, &number.as.integer);
    if (!read || (call->variant == AS_INT && osf_class_of(number) != &osf_integer_class))
        return osf_run_throw(call->run, "NumberFormatException", "For input string: \"%s\"", given.as.text.data);
    return osf_return(call, number);
}

static osf_status largest(osf_invocation *call)
{
    return osf_return(call, call->variant == AS_DOUBLE ? osf_double(DBL_MAX)
                                                       : osf_int(call->variant == AS_INT ? INT32_MAX : INT64_MAX));
}

static osf_status smallest(osf_invocation *call)
{
    return osf_return(call, call->variant == AS_DOUBLE ? osf_double(DBL_TRUE_MIN)
                                                       : osf_int(call->variant == AS_INT ? INT32_MIN : INT64_MIN));
}

/* Integers stay integers. The variant is the order of the first operand when it wins. */
static osf_status pick(osf_invocation *call)
{
    osf_value a = call->args[0], b = call->args[1];
    int order;

    if (!osf_is_number(a) || !osf_is_number(b))
        return osf_run_throw(call->run, "IllegalArgumentException", "max() and min() want numbers, not %s and %s",
                             osf_simple_class_name(a), osf_simple_class_name(b));
    call->result = !osf_value_compare(a, b, &order) ? osf_double(NAN) : order == call->variant ? a : b;
    return osf_return(call, a.type == b.type ? call->result : osf_double(osf_number_real(call->result)));
}

#define NUMBER_STATICS(parser, width) \
    { \
        {"new", "v", make_number, width}, {"valueOf", "v", make_number, width}, {parser, "S", make_number, width}, \
            {"MAX_VALUE", "", largest, width}, {"MIN_VALUE", "", smallest, width}, \
            {"toString", (width) == AS_DOUBLE ? "d" : "i", osf_method_to_string, 0}, {"max", "oo", pick, 1}, \
            {"min", "oo", pick, -1}, {"isNaN", "d", is_nan, 0}, {"parseFloat", "S", make_number, AS_DOUBLE}, \
    }

static const osf_method integer_members[] = NUMBER_STATICS("parseInt", AS_INT);
static const osf_method long_members[] = NUMBER_STATICS("parseLong", AS_LONG);
static const osf_method double_members[] = NUMBER_STATICS("parseDouble", AS_DOUBLE);
const osf_object_class osf_integer_statics = {"java.lang.Integer", OSF_METHODS(integer_members)};
const osf_object_class osf_long_statics = {"java.lang.Long", OSF_METHODS(long_members)};
const osf_object_class osf_double_statics = {"java.lang.Double", OSF_METHODS(double_members)};

static osf_status make_boolean(osf_invocation *call)
{
    call->result = call->count > 0 ? call->args[0] : call->self.type == OSF_BOOL ? call->self : osf_bool(call->variant);
    if (osf_value_coerce(&call->result, OSF_BOOL))
        return OSF_OK;
    return osf_run_throw(call->run, "IllegalArgumentException", "cannot make a Boolean of %s",
                         osf_simple_class_name(call->result));
}

static const osf_method boolean_methods[] = {{"booleanValue", "", make_boolean, 0}};
const osf_object_class osf_boolean_class = {"java.lang.Boolean", OSF_METHODS(boolean_methods)};

static const osf_method boolean_members[] = {
    {"new", "v", make_boolean, 0},    {"valueOf", "v", make_boolean, 0},  {"parseBoolean", "S", make_boolean, 0},
    {"TRUE", "", make_boolean, true}, {"FALSE", "", make_boolean, false}, {"toString", "b", osf_method_to_string, 0},
};
const osf_object_class osf_boolean_statics = {"java.lang.Boolean", OSF_METHODS(boolean_members)};

static osf_status absolute(osf_invocation *call)
{
    osf_value number = call->args[0];

    if (number.type == OSF_INT)
        return osf_return(call, number.as.integer < 0 ? osf_int((int64_t)(0 - (uint64_t)number.as.integer)) : number);
    OSF_TRY(cast_to(call, number));
    return osf_return(call, osf_double(fabs(call->result.as.real)));
}

enum { FLOOR, CEIL, RINT, SQRT, EXP, LOG, LOG10 };

static osf_status apply_function(osf_invocation *call)
{
    static double (*const functions[])(double) = {floor, ceil, rint, sqrt, exp, log, log10};

    return osf_return(call, osf_double(functions[call->variant](call->args[0].as.real)));
}

static osf_status round_half_up(osf_invocation *call)
{
    double real = call->args[0].as.real;

    return osf_return(call, osf_int(osf_double_to_integer(real - floor(real) >= 0.5 ? ceil(real) : floor(real))));
}

static osf_status power(osf_invocation *call)
{
    return osf_return(call, osf_double(pow(call->args[0].as.real, call->args[1].as.real)));
}

static osf_status pi(osf_invocation *call)
{
    return osf_return(call, osf_double(M_PI));
}

static const osf_method math_members[] = {
    {"max", "oo", pick, 1},
    {"min", "oo", pick, -1},
    {"abs", "o", absolute, AS_DOUBLE},
    {"round", "d", round_half_up, 0},
    {"floor", "d", apply_function, FLOOR},
    {"ceil", "d", apply_function, CEIL},
    {"rint", "d", apply_function, RINT},
    {"sqrt", "d", apply_function, SQRT},
    {"exp", "d", apply_function, EXP},
    {"log", "d", apply_function, LOG},
    {"log10", "d", apply_function, LOG10},
    {"pow", "dd", power, 0},
    {"PI", "", pi, 0},
};
const osf_object_class osf_math_statics = {"java.lang.Math", OSF_METHODS(math_members)};
