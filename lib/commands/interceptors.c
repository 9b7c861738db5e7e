#include "lib/commands/interceptors.h"

#include "lib/basics/error.h"
#include "lib/kernel/configuration.h"

#include <osflow/interceptor.h>

typedef struct osf_interceptor {
    osf_interceptor_fn call;
    void *data;
} osf_interceptor;

typedef struct passage {
    osf_interception seen; /* first, so that the application's pointer leads to the rest */
    const osf_array *interceptors;
    uint32_t depth; /* the number of them that are under way */
    osf_change_fn change;
    osf_workflow *workflow;
    osf_command *command;
    bool has_committed;
    bool is_in_doubt;
} passage;

osf_status osf_configuration_add_interceptor(osf_configuration *configuration, osf_interceptor_fn interceptor,
                                             void *data, osf_error **err)
{
    osf_error_begin(err);
    if (!configuration || !interceptor)
        return osf_fail(err, OSF_EARGUMENT, "an interceptor needs a configuration and a function");

    osf_interceptor *added = OSF_NEW(&configuration->arena, osf_interceptor);
    if (!added)
        return osf_error_end(err, OSF_ENOMEM);
    *added = (osf_interceptor){interceptor, data};
    return osf_error_end(err, osf_array_add(&configuration->engine.interceptors, &configuration->arena, added));
}

static void forget(osf_error **err)
{
    if (err)
        osf_error_free(*err);
    osf_error_begin(err);
}

static osf_status run_command(passage *way, osf_error **err)
{
    /* A failed start has given its id back. */
    if (way->command->workflow)
        way->command->id = 0;

    osf_status status = way->change(way->workflow, way->command, err);
    way->has_committed = status == OSF_OK;
    way->is_in_doubt = status == OSF_EUNKNOWN || (way->is_in_doubt && status != OSF_OK);
    if (status == OSF_OK)
        way->seen.id = way->command->id;
    return status;
}

static osf_status fail_in_doubt(osf_error **err)
{
    return osf_fail(err, OSF_EUNKNOWN, "contact was lost during the commit, which may or may not have happened");
}

static osf_status run_interceptor(passage *way, osf_error **err)
{
    const osf_interceptor *interceptor = way->interceptors->items[way->depth++];
    osf_error *error = NULL;
    osf_status status = interceptor->call(&way->seen, interceptor->data, &error);

    way->depth--;
    if (way->has_committed || status == OSF_OK || (way->is_in_doubt && status != OSF_EUNKNOWN)) {
        forget(&error);
        status = way->has_committed ? OSF_OK
                 : way->is_in_doubt ? fail_in_doubt(&error)
                                    : osf_fail(&error, OSF_EHANDLER,
                                               "an interceptor reported success, but the command has not succeeded");
    }
    if (err)
        *err = error;
    else
        osf_error_free(error);
    return osf_error_end(err, status);
}

osf_status osf_interception_proceed(osf_interception *command, osf_error **err)
{
    passage *way = (passage *)command;
    const osf_inputs *inputs = way->command->inputs;

    forget(err);
    if (way->has_committed)
        return OSF_OK;
    if (way->is_in_doubt && !(inputs && inputs->idempotency_key))
        return fail_in_doubt(err);
    return way->depth < way->interceptors->count ? run_interceptor(way, err) : run_command(way, err);
}

osf_status osf_intercept(const osf_array *interceptors, osf_change_fn change, osf_workflow *workflow,
                         osf_command *command, osf_error **err)
{
    bool has_action = command->workflow || strcmp(command->verb, "do") == 0;
    passage way = {
        .seen = {.verb = command->verb,
                 .caller = workflow->caller.name,
                 .workflow = command->workflow,
                 .id = command->id,
                 .action_id = has_action ? command->signal.id : OSF_NO_ID,
                 .name = command->signal.name,
                 .inputs = command->inputs ? &command->inputs->values : NULL},
        .interceptors = interceptors,
        .change = change,
        .workflow = workflow,
        .command = command,
    };

    osf_error_begin(err);
    return run_interceptor(&way, err);
}
