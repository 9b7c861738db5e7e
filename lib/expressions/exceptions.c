/* Exceptions. A script may make one of any class whose name ends in Exception or Error. */
#include "lib/basics/text.h"
#include "lib/expressions/library.h"

/* NULL for Throwable. A class that is not listed is taken to be a RuntimeException. */
static const char *parent_of(const char *type)
{
    static const char *const parents[][2] = {
        {"Throwable", NULL},
        {"Error", "Throwable"},
        {"Exception", "Throwable"},
        {"RuntimeException", "Exception"},
        {"ParseException", "Exception"},
        {"WorkflowException", "Exception"},
        {"InvalidInputException", "WorkflowException"},
        {"NumberFormatException", "IllegalArgumentException"},
        {"StringIndexOutOfBoundsException", "IndexOutOfBoundsException"},
    };

    for (size_t i = 0; i < OSF_COUNT(parents); i++)
        if (osf_text_equal(parents[i][0], type))
            return parents[i][1];
    return "RuntimeException";
}

bool osf_exception_is(const osf_exception *exception, const char *type)
{
    const char *candidate = exception->type;

    while (candidate && !osf_text_equal(candidate, type))
        candidate = parent_of(candidate);
    return candidate != NULL;
}

static osf_status describe(osf_arena *arena, void *self, osf_value *value)
{
    const osf_exception *exception = self;

    *value = osf_text(exception->message ? osf_arena_format(arena, "%s: %s", exception->type, exception->message)
                                         : exception->type);
    return value->type == OSF_TEXT ? OSF_OK : OSF_ENOMEM;
}

osf_status osf_exception_throw(osf_run *run, const osf_exception *exception)
{
    osf_value text;

    OSF_TRY(describe(run->arena, (void *)exception, &text));
    run->message = text.as.text.data;
    run->thrown = exception;
    return OSF_EHANDLER;
}

static osf_status add_complaint(osf_run *run, osf_exception *exception, const char *field, osf_value message)
{
    osf_field_error *complaint = OSF_NEW(run->arena, osf_field_error);

    if (!complaint)
        return OSF_ENOMEM;
    OSF_TRY(osf_value_to_text(run->arena, message, &message));
    *complaint = (osf_field_error){field, message.as.text.data};
    if (!exception->message)
        exception->message = complaint->message;
    OSF_TRY(osf_array_add(&exception->complaints, run->arena, complaint));
    return osf_run_charge(run, 1);
}

osf_status osf_exception_complain(osf_run *run, osf_exception *exception, osf_value complaint)
{
    if (osf_class_of(complaint) == &osf_exception_class) {
        const osf_array others = ((const osf_exception *)complaint.as.object.self)->complaints;
        for (uint32_t i = 0; i < others.count; i++)
            OSF_TRY(osf_array_add(&exception->complaints, run->arena, others.items[i]));
        if (others.count > 0)
            return OSF_OK;
    }
    if (complaint.type == OSF_MAP) {
        for (size_t i = 0; i < osf_map_count(complaint.as.map); i++)
            OSF_TRY(
                add_complaint(run, exception, complaint.as.map->entries[i].key, complaint.as.map->entries[i].value));
    } else if (complaint.type == OSF_LIST) {
        for (size_t i = 0; i < osf_list_count(complaint.as.list); i++)
            OSF_TRY(add_complaint(run, exception, NULL, complaint.as.list->items[i]));
    } else if (complaint.type != OSF_NULL) {
        return add_complaint(run, exception, NULL, complaint);
    }
    return OSF_OK;
}

static osf_status construct(osf_invocation *call)
{
    osf_exception *exception = OSF_NEW(call->run->arena, osf_exception);
    osf_value message;

    if (!exception)
        return OSF_ENOMEM;
    exception->type = call->self.as.text.data;
    call->result = osf_object_value(&osf_exception_class, exception);
    if (call->count == 0 || call->args[0].type == OSF_NULL)
        return OSF_OK;
    if (osf_text_equal(exception->type, "InvalidInputException"))
        return call->count == 2 ? add_complaint(call->run, exception, osf_value_text(call->args[0]), call->args[1])
                                : osf_exception_complain(call->run, exception, call->args[0]);
    OSF_TRY(osf_value_to_text(call->run->arena, call->args[0], &message));
    exception->message = message.as.text.data;
    return OSF_OK;
}

const osf_method osf_exception_constructor = {"new", "|oo", construct, 0};

static osf_status get_message(osf_invocation *call)
{
    return osf_return(call, osf_text(((const osf_exception *)call->self.as.object.self)->message));
}

static osf_status add_error(osf_invocation *call)
{
    const char *field = call->count == 2 ? osf_value_text(call->args[0]) : NULL;

    return add_complaint(call->run, call->self.as.object.self, field, call->args[call->count - 1]);
}

static osf_status print_trace(osf_invocation *call)
{
    osf_invocation print = {.run = call->run,
                            .self = osf_object_value(&osf_stream_class, NULL),
                            .args = &call->self,
                            .count = 1,
                            .variant = OSF_LOG_WARNING};

    return osf_class_method(&osf_stream_class, "println")->call(&print);
}

static const osf_method methods[] = {
    {"getMessage", "", get_message, 0},
    {"addError", "So", add_error, 0},
    {"addMessage", "o", add_error, 0},
    {"printStackTrace", "", print_trace, 0},
};
const osf_object_class osf_exception_class = {"java.lang.Exception", OSF_METHODS(methods), .plain = describe};
