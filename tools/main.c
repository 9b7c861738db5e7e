#include "tools/program.h"
#include "tools/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* The help and docs/program.md list these. */
enum { DONE, REFUSED, MISUSED, NOT_FOUND, TRY_AGAIN, BADLY_SET_UP, FAILED, OUTCOME_UNKNOWN };

static int exit_status(osf_status status)
{
    switch (status) {
    case OSF_OK:
        return DONE;
    case OSF_EACTION:
    case OSF_EINPUT:
    case OSF_EFORBIDDEN:
    case OSF_ESTATE:
    case OSF_ELIMIT:
        return REFUSED;
    case OSF_EARGUMENT:
        return MISUSED;
    case OSF_ENOTFOUND:
        return NOT_FOUND;
    case OSF_ECONFLICT:
    case OSF_EBUSY:
        return TRY_AGAIN;
    case OSF_ECONFIG:
    case OSF_EDEFINITION:
    case OSF_EHANDLER:
        return BADLY_SET_UP;
    case OSF_EUNKNOWN:
        return OUTCOME_UNKNOWN;
    case OSF_ENOMEM:
    case OSF_ESTORE:
        break;
    }
    return FAILED;
}

osf_status osp_flush(osf_error **err)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return OSF_OK;
    return osf_fail(err, OSF_ESTORE, "cannot write the output: %s", strerror(errno));
}

/* A closed standard stream would pass its number, and our output, to a database. It stays unusable instead. */
static void hold_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0)
            _exit(FAILED);
}

static osf_status run(osp_invocation *invocation, char *const *words, osf_error **err)
{
    OSF_TRY(osp_read_arguments(invocation, words, err));
    if (invocation->version)
        printf("osflow %s\n", osf_version());
    else if (invocation->help)
        OSF_TRY(osp_print_help(invocation->arena, invocation->verb));
    else if (invocation->verb)
        OSF_TRY(osp_verb_run(invocation, err));
    else
        return osf_fail(err, OSF_EARGUMENT, "a verb is missing, such as init, start or show");
    return osp_flush(err);
}

/* A command without --as runs as the application, which a definition's conditions seldom expect. */
static bool was_refused_to_nobody(const osp_invocation *invocation, osf_status status)
{
    return (status == OSF_EACTION || status == OSF_EFORBIDDEN) && invocation->verb &&
           osf_operation_parameter(invocation->verb, "as") && !osf_map_has(invocation->members, "as");
}

static void report(const osp_invocation *invocation, const osf_error *error)
{
    const char *json = invocation->json && !ferror(stdout) ? osf_error_to_json(invocation->arena, error) : NULL;
    const osf_operation *verb = invocation->verb;

    if (json && puts(json) >= 0 && fflush(stdout) == 0)
        return;
    osp_print_line(stderr, "osflow: %s", osf_error_message(error));
    if (osf_error_status(error) == OSF_EARGUMENT)
        osp_print_line(stderr, "See `osflow %s%s--help`.", verb ? osp_verb_name(verb) : "", verb ? " " : "");
    else if (was_refused_to_nobody(invocation, osf_error_status(error)))
        osp_print_line(stderr, "No caller was named; --as USER names one.");
}

int main(int argc, char **argv)
{
    osp_invocation invocation = {.arena = osf_arena_new()};
    osf_error *error = NULL;

    hold_closed_streams();
    osp_terminal_init();
    invocation.members = osf_map_new(invocation.arena);

    osf_status status = invocation.members ? run(&invocation, argv + (argc > 0), &error) : OSF_ENOMEM;
    if (status != OSF_OK && !error)
        osf_fail(&error, status, "%s", status == OSF_ELIMIT ? "a value is too large or too deep" : "out of memory");
    if (status != OSF_OK)
        report(&invocation, error);
    osf_error_free(error);
    osf_configuration_free(invocation.configuration);
    osf_arena_free(invocation.arena);
    return status == OSF_OK && invocation.found_faults ? REFUSED : exit_status(status);
}
