/* Objects that scripts can call, the host's and our own alike, and what their methods are written with. */
#ifndef OSF_EXPRESSIONS_OBJECT_H
#define OSF_EXPRESSIONS_OBJECT_H

#include "lib/basics/value.h"
#include "lib/expressions/expression.h"

typedef struct osf_invocation {
    osf_run *run;
    osf_value self;
    const osf_value *args; /* they fit the method's parameters */
    size_t count;
    int variant;      /* the method's */
    osf_value result; /* null unless the method sets it */
} osf_invocation;

/*
 * `parameters` has a letter for each: s text, S text or null, i integer, d double, b boolean, t time, l list, m map,
 * v any value, with an object made plain if it can be, o anything as it is. Those after a `|` may be left out, and a
 * last `*` takes any number more.
 *
 * Properties are methods: x.size reads getSize(), isSize() or get("size"), and writes setSize(v) or put("size", v).
 */
typedef struct osf_method {
    const char *name;
    const char *parameters;
    osf_status (*call)(osf_invocation *call);
    int variant; /* lets like methods share a function */
} osf_method;

struct osf_object_class {
    const char *name; /* what getClass().getName() gives */
    const osf_method *methods;
    size_t method_count;

    /* Make the text, or a new list or map, that it stands for when printed, iterated or stored. May be NULL. */
    osf_status (*plain)(osf_arena *arena, void *self, osf_value *value);

    /* In place of `methods`, for an object whose methods are known only when it is called. May be NULL. */
    osf_status (*call_by_name)(osf_invocation *call, const char *name);
};

#define OSF_METHODS(table) .methods = (table), .method_count = OSF_COUNT(table)

static inline osf_value osf_object_value(const osf_object_class *type, const void *self)
{
    return (osf_value){OSF_OBJECT, {.object = {type, (void *)self}}};
}

static inline osf_status osf_return(osf_invocation *call, osf_value result)
{
    osf_value_assign(&call->result, &result);
    return OSF_OK;
}

/* Fail in a way that the script cannot catch. @return `status`, or OSF_ENOMEM */
OSF_COLD osf_status osf_run_fail(osf_run *run, osf_status status, const char *format, ...) OSF_PRINTF(3, 4);

/* Throw an exception such as "NumberFormatException". @return OSF_EHANDLER, or OSF_ENOMEM */
OSF_COLD osf_status osf_run_throw(osf_run *run, const char *type, const char *format, ...) OSF_PRINTF(3, 4);

OSF_COLD osf_status osf_run_exhausted(osf_run *run);

/* Pay for work, and see that neither budget is spent. */
static inline osf_status osf_run_charge(osf_run *run, size_t steps)
{
    run->steps_left -= (int64_t)steps;
    return run->steps_left < 0 || run->arena->reserved > run->memory_limit ? osf_run_exhausted(run) : OSF_OK;
}

/* Read target.key or target[key]. A key that a map lacks, and any key of null, gives null. */
osf_status osf_property_get(osf_run *run, osf_value target, osf_value key, osf_value *value);

extern const osf_object_class osf_exception_class;

/* Whether it is of `type`, which has no package, or of a subclass. */
bool osf_exception_is(const osf_exception *exception, const char *type);

/* Add what a validator says: a map gives complaints by field, a list several, anything else but null one. */
osf_status osf_exception_complain(osf_run *run, osf_exception *exception, osf_value complaint);

#endif
