/* How an evaluation fails. */
#include "lib/expressions/library.h"

osf_status osf_run_fail(osf_run *run, osf_status status, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    run->message = osf_arena_vformat(run->arena, format, arguments);
    va_end(arguments);
    run->thrown = NULL;
    return run->message ? status : OSF_ENOMEM;
}

osf_status osf_run_throw(osf_run *run, const char *type, const char *format, ...)
{
    osf_exception *exception = OSF_NEW(run->arena, osf_exception);
    va_list arguments;

    if (!exception)
        return OSF_ENOMEM;
    exception->type = type;
    va_start(arguments, format);
    exception->message = osf_arena_vformat(run->arena, format, arguments);
    va_end(arguments);
    return exception->message ? osf_exception_throw(run, exception) : OSF_ENOMEM;
}

osf_status osf_run_exhausted(osf_run *run)
{
    if (run->steps_left < 0)
        return osf_run_fail(run, OSF_ELIMIT, "it took more than %d steps", OSF_SCRIPT_STEPS_MAX);
    return osf_run_fail(run, OSF_ELIMIT, "it took more than %d MiB of memory", OSF_SCRIPT_MEMORY_MAX >> 20);
}
