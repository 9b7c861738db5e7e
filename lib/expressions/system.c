/* Object, Class, System and loggers. What a script prints goes to the log. */
#include "lib/expressions/library.h"
#include "lib/expressions/logger.h"

static const char print_category[] = "osflow.script";

osf_status osf_method_equals(osf_invocation *call)
{
    return osf_return(call, osf_bool(osf_value_equal(call->self, call->args[0], &call->run->steps_left)));
}

osf_status osf_method_to_string(osf_invocation *call)
{
    return osf_value_to_text(call->run->arena, call->count > 0 ? call->args[0] : call->self, &call->result);
}

static osf_status compare_to(osf_invocation *call)
{
    int order;

    if (osf_value_compare(call->self, call->args[0], &order))
        return osf_return(call, osf_int(order));
    return osf_run_throw(call->run, call->args[0].type == OSF_NULL ? "NullPointerException" : "ClassCastException",
                         "cannot compare %s with %s", osf_simple_class_name(call->self),
                         osf_simple_class_name(call->args[0]));
}

static osf_status get_class(osf_invocation *call)
{
    const osf_object_class *type = osf_class_of(call->self);
    const char *name = type == &osf_exception_class ? osf_simple_class_name(call->self) : type->name;

    return osf_return(call, osf_object_value(&osf_class_class, name));
}

static const osf_method any_methods[] = {
    {"equals", "o", osf_method_equals, 0},
    {"toString", "", osf_method_to_string, 0},
    {"compareTo", "o", compare_to, 0},
    {"getClass", "", get_class, 0},
};
const osf_object_class osf_any_class = {"java.lang.Object", OSF_METHODS(any_methods)};

const osf_object_class osf_void_class = {.name = "void"};

static osf_status get_name(osf_invocation *call)
{
    const char *name = call->self.as.object.self;
    const char *dot = call->variant ? strrchr(name, '.') : NULL;

    return osf_return(call, osf_text(dot ? dot + 1 : name));
}

static osf_status describe_class(osf_arena *arena, void *self, osf_value *value)
{
    *value = osf_text(osf_arena_format(arena, "class %s", (const char *)self));
    return value->type == OSF_TEXT ? OSF_OK : OSF_ENOMEM;
}

static const osf_method class_methods[] = {{"getName", "", get_name, false}, {"getSimpleName", "", get_name, true}};
const osf_object_class osf_class_class = {"java.lang.Class", OSF_METHODS(class_methods), .plain = describe_class};

static osf_status write_log(osf_invocation *call)
{
    /* A line costs the log far more than a step, and a loop must not fill the disk. */
    enum { STEPS_PER_LINE = 100 };
    const char *category = call->self.as.object.self ? call->self.as.object.self : print_category;
    osf_buffer line = {.arena = call->run->arena};

    for (size_t i = 0; i < call->count; i++) {
        osf_buffer_text(&line, i > 0 ? ": " : "");
        OSF_TRY(osf_value_append(&line, call->args[i]));
    }
    if (!osf_buffer_finish(&line))
        return OSF_ENOMEM;
    osf_log(category, (osf_log_level)call->variant, "%s", line.data);
    return osf_run_charge(call->run, STEPS_PER_LINE);
}

static const osf_method stream_methods[] = {
    {"println", "|o", write_log, OSF_LOG_INFO},
    {"print", "o", write_log, OSF_LOG_INFO},
};
const osf_object_class osf_stream_class = {"java.io.PrintStream", OSF_METHODS(stream_methods)};

/* The log itself drops what it does not want. */
static osf_status is_enabled(osf_invocation *call)
{
    return osf_return(call, osf_bool(true));
}

static const osf_method logger_methods[] = {
    {"trace", "o|o", write_log, OSF_LOG_DEBUG}, {"debug", "o|o", write_log, OSF_LOG_DEBUG},
    {"info", "o|o", write_log, OSF_LOG_INFO},   {"warn", "o|o", write_log, OSF_LOG_WARNING},
    {"error", "o|o", write_log, OSF_LOG_ERROR}, {"fatal", "o|o", write_log, OSF_LOG_ERROR},
    {"isDebugEnabled", "", is_enabled, 0},      {"isInfoEnabled", "", is_enabled, 0},
};
const osf_object_class osf_logger_class = {"org.apache.commons.logging.Log", OSF_METHODS(logger_methods)};

osf_value osf_logger_value(osf_arena *arena, const char *category)
{
    return osf_arena_keep(arena, category, &category) == OSF_OK ? osf_object_value(&osf_logger_class, category)
                                                                : osf_null();
}

static osf_status get_stream(osf_invocation *call)
{
    return osf_return(call, osf_object_value(&osf_stream_class, NULL));
}

static osf_status get_clock(osf_invocation *call)
{
    return osf_return(call, osf_int(call->run->now));
}

static const osf_method system_members[] = {
    {"out", "", get_stream, 0},
    {"err", "", get_stream, 0},
    {"currentTimeMillis", "", get_clock, 0},
};
const osf_object_class osf_system_statics = {"java.lang.System", OSF_METHODS(system_members)};
