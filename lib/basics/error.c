#include "lib/basics/error.h"

#include "lib/basics/arena.h"

struct osf_error {
    osf_status status;
    const char *message;
    const char *cause;
    const char *file;
    int line;
    osf_array fields; /* of osf_field_error */
};

static const struct {
    const char *code;
    const char *meaning;
} statuses[] = {
    [OSF_OK] = {"ok", "no error"},
    [OSF_ENOMEM] = {"no-memory", "out of memory"},
    [OSF_EARGUMENT] = {"bad-request", "an argument is wrong"},
    [OSF_ENOTFOUND] = {"not-found", "not found"},
    [OSF_EACTION] = {"invalid-action", "the action is not available"},
    [OSF_EINPUT] = {"invalid-input", "the inputs are not valid"},
    [OSF_EFORBIDDEN] = {"forbidden", "the caller may not do that"},
    [OSF_ESTATE] = {"invalid-state", "the instance's state does not allow that"},
    [OSF_ECONFLICT] = {"conflict", "somebody else changed the instance first"},
    [OSF_ECONFIG] = {"bad-configuration", "the configuration is wrong"},
    [OSF_EDEFINITION] = {"bad-definition", "the definition is wrong"},
    [OSF_EHANDLER] = {"handler-failed", "a handler failed"},
    [OSF_ELIMIT] = {"limit-exceeded", "a value is too large or nested too deep"},
    [OSF_ESTORE] = {"store-failed", "the store failed"},
    [OSF_EBUSY] = {"store-busy", "the store is busy"},
    [OSF_EUNKNOWN] = {"outcome-unknown", "the outcome of the commit is unknown"},
};

/* Stands in when there is no memory for an error; never written to or released. */
static osf_error no_memory = {.status = OSF_ENOMEM, .message = "out of memory", .cause = "out of memory"};

const char *osf_version(void)
{
    return PACKAGE_VERSION;
}

const char *osf_status_name(osf_status status)
{
    return (size_t)status < OSF_COUNT(statuses) ? statuses[status].code : "unknown";
}

static osf_status compose(osf_error *error)
{
    osf_arena *arena = osf_result_arena(error);
    const char *message = error->cause;

    if (error->file && error->line > 0)
        message = osf_arena_format(arena, "%s:%d: %s", error->file, error->line, error->cause);
    else if (error->file)
        message = osf_arena_format(arena, "%s: %s", error->file, error->cause);
    if (!message)
        return OSF_ENOMEM;
    error->message = message;
    return OSF_OK;
}

osf_status osf_vfail_at(osf_error **err, osf_status status, const char *file, int line, const char *format,
                        va_list arguments)
{
    if (!err)
        return status;

    osf_error *error = osf_result_new(sizeof *error);
    *err = &no_memory;
    if (!error)
        return status;
    error->status = status;
    error->line = line;
    error->cause = osf_arena_vformat(osf_result_arena(error), format, arguments);
    if (error->cause && osf_arena_keep(osf_result_arena(error), file, &error->file) == OSF_OK &&
        compose(error) == OSF_OK)
        *err = error;
    else
        osf_free(error);
    return status;
}

osf_status osf_fail_at(osf_error **err, osf_status status, const char *file, int line, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    osf_vfail_at(err, status, file, line, format, arguments);
    va_end(arguments);
    return status;
}

osf_status osf_fail(osf_error **err, osf_status status, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    osf_vfail_at(err, status, NULL, 0, format, arguments);
    va_end(arguments);
    return status;
}

osf_status osf_error_end(osf_error **err, osf_status status)
{
    if (status == OSF_OK || !err)
        return status;
    if (!*err)
        osf_fail(err, status, "%s", (size_t)status < OSF_COUNT(statuses) ? statuses[status].meaning : "failed");
    return *err == &no_memory && status != OSF_EUNKNOWN ? OSF_ENOMEM : status;
}

osf_status osf_error_repeat(osf_error **err, const osf_error *error)
{
    return osf_fail_at(err, error->status, error->file, error->line, "%s", error->cause);
}

void osf_error_place(osf_error *error, const char *file, int line)
{
    if (error == &no_memory || error->file || osf_arena_keep(osf_result_arena(error), file, &error->file) != OSF_OK)
        return;
    error->line = line;
    compose(error);
}

void osf_error_unplace(osf_error *error)
{
    if (error == &no_memory)
        return;
    error->file = NULL;
    error->line = 0;
    error->message = error->cause;
}

osf_status osf_error_add_field(osf_error *error, const char *field, const char *message)
{
    if (error == &no_memory)
        return OSF_ENOMEM;

    osf_arena *arena = osf_result_arena(error);
    osf_field_error *complaint = OSF_NEW(arena, osf_field_error);
    const char *cause = osf_arena_format(arena, "%s%s%s%s%s", error->cause, error->fields.count ? "; " : ": ",
                                         field ? field : "", field ? ": " : "", message);
    if (!complaint || !cause)
        return OSF_ENOMEM;
    OSF_TRY(osf_arena_keep(arena, field, &complaint->field));
    OSF_TRY(osf_arena_keep(arena, message, &complaint->message));
    OSF_TRY(osf_array_add(&error->fields, arena, complaint));
    error->cause = cause;
    return compose(error);
}

osf_status osf_error_status(const osf_error *error)
{
    return error ? error->status : OSF_OK;
}

const char *osf_error_message(const osf_error *error)
{
    return error ? error->message : statuses[OSF_OK].meaning;
}

const char *osf_error_cause(const osf_error *error)
{
    return error->cause;
}

const char *osf_error_file(const osf_error *error)
{
    return error ? error->file : NULL;
}

int osf_error_line(const osf_error *error)
{
    return error ? error->line : 0;
}

const osf_field_error *osf_error_field(const osf_error *error, size_t index)
{
    return error && index < error->fields.count ? error->fields.items[index] : NULL;
}

void osf_error_free(osf_error *error)
{
    if (error != &no_memory)
        osf_free(error);
}
