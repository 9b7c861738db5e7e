/* What surrounds the attempts of a command: interceptors, the instance's seat, idempotency keys and retries. */
#include "lib/commands/command.h"

#include "lib/basics/error.h"
#include "lib/commands/attempt.h"
#include "lib/commands/interceptors.h"
#include "lib/commands/receipt.h"
#include "lib/kernel/ids.h"

#include <inttypes.h>
#include <time.h>

enum { ATTEMPTS_MAX = 1000, NESTING_MAX = 16, LONGEST_PAUSE_US = 20000 };

static _Thread_local const osf_command_run *innermost;

/* Processes that keep meeting on one instance each wait a different while. */
static void pause_after(int attempts)
{
    struct timespec now;
    long longest = attempts * 200L < LONGEST_PAUSE_US ? attempts * 200L : LONGEST_PAUSE_US;

    clock_gettime(CLOCK_MONOTONIC, &now);
    nanosleep(&(struct timespec){.tv_nsec = now.tv_nsec * 7919 % (longest * 1000)}, NULL);
}

/* After a failure: if a request with the same idempotency key has succeeded meanwhile, that settles the command. */
static bool settled_by_receipt(const osf_command_run *run, osf_status *status, osf_error **error)
{
    osf_error *reuse = NULL;
    bool repeated = false;
    osf_status found = osf_receipt_find(run->store, run->receipt, &run->command->id, &repeated, &reuse);

    if (!repeated && found != OSF_EARGUMENT) {
        osf_error_free(reuse);
        return false;
    }
    osf_error_free(*error);
    *error = reuse;
    *status = found;
    return true;
}

static OSF_OUT_OF_LINE osf_status settle_failure(osf_command_run *run, void *result, osf_status status,
                                                 osf_error **error)
{
    /* Inside the application's transaction, every attempt may see the same outdated snapshot. */
    int attempts_max = run->workflow->joined ? 2 : ATTEMPTS_MAX;

    for (int attempts = 1; status != OSF_OK; attempts++) {
        if ((run->receipt && settled_by_receipt(run, &status, error)) || !run->may_run_again ||
            attempts == attempts_max)
            break;
        osf_error_free(*error);
        *error = NULL;
        if (attempts > 1)
            pause_after(attempts);
        status = osf_attempt(run, result, error);
    }
    return status;
}

static osf_status attempt_until_settled(osf_command_run *run, void *result, osf_error **error)
{
    osf_status status = osf_attempt(run, result, error);

    return OSF_USUALLY(status == OSF_OK) ? status : settle_failure(run, result, status, error);
}

static OSF_OUT_OF_LINE osf_status attempt_once_per_key(osf_command_run *run, void *result, osf_error **error)
{
    char request[OSF_RECEIPT_REQUEST_SIZE];
    osf_receipt receipt;
    bool repeated;

    OSF_TRY(osf_receipt_prepare(run->workflow, run->command, request, &receipt));
    OSF_TRY(osf_receipt_find(run->store, &receipt, &run->command->id, &repeated, error));
    run->receipt = &receipt;

    osf_status status = repeated ? OSF_OK : attempt_until_settled(run, result, error);
    run->receipt = NULL;
    return status;
}

static OSF_OUT_OF_LINE osf_status check_nesting(const osf_command_run *run, osf_error **error)
{
    int depth = 0;

    for (const osf_command_run *outer = run->outer; outer; outer = outer->outer) {
        if (++depth == NESTING_MAX)
            return osf_fail(error, OSF_ELIMIT, "handlers call back into the engine more than %d deep", NESTING_MAX);
        if (run->changes && outer->changes && !run->command->workflow && outer->configuration == run->configuration &&
            outer->command->id == run->command->id)
            return osf_fail(error, OSF_ESTATE,
                            "instance %" PRId64 " is in the middle of the command that runs this handler; "
                            "change it through the handler's context",
                            run->command->id);
    }
    return OSF_OK;
}

/* A handler with outside effects may have recorded the id, which must then never mean another instance. */
static bool leaves_id_unused(const osf_command_run *run, osf_status status)
{
    bool blames_store =
        status == OSF_EUNKNOWN || status == OSF_ECONFLICT || status == OSF_EBUSY || status == OSF_ESTORE;

    return !blames_store && run->command->workflow && run->command->id && !run->had_effects && !run->workflow->joined;
}

static osf_status run_seated(osf_command_run *run, void *result, osf_error **error)
{
    osf_command *command = run->command;

    if (OSF_RARELY(run->outer))
        OSF_TRY(check_nesting(run, error));

    osf_engine *engine = &run->configuration->engine;
    run->store = run->workflow->joined ? run->workflow->joined : engine->store;
    run->caches = run->changes && !run->workflow->joined && (run->store->type->flags & OSF_STORE_CACHED);
    /* Whoever already holds a seat or database locks must not wait for a seat: that could deadlock. */
    if (run->changes && !command->workflow)
        run->seat = osf_seat_take(engine->turns, command->id,
                                  run->outer || run->workflow->joined ? OSF_WAIT_NEVER : OSF_WAIT_ALWAYS);

    innermost = run;
    osf_status status = OSF_RARELY(run->changes && command->inputs && command->inputs->idempotency_key)
                            ? attempt_once_per_key(run, result, error)
                            : attempt_until_settled(run, result, error);
    innermost = run->outer;
    osf_seat_leave(run->seat);
    if (OSF_RARELY(status != OSF_OK) && leaves_id_unused(run, status))
        osf_id_return(engine->ids, run->store, command->id);
    return status;
}

static osf_status run_command(osf_workflow *workflow, osf_command *command, bool changes, void *result, osf_error **err)
{
    osf_command_run run = {command, workflow, command->configuration, .changes = changes, .outer = innermost};
    osf_error *error = NULL;
    osf_status status = run_seated(&run, result, &error);

    if (OSF_USUALLY(status == OSF_OK && !error))
        return OSF_OK;
    if (!err)
        osf_error_free(error);
    else
        *err = error;
    return osf_error_end(err, status);
}

static OSF_OUT_OF_LINE osf_status change_in_transaction(osf_workflow *workflow, osf_command *command, osf_error **err)
{
    osf_held_events *held = osf_result_new(sizeof *held);

    if (!held)
        return osf_error_end(err, OSF_ENOMEM);

    osf_status status = run_command(workflow, command, true, held, err);
    if (status == OSF_OK && held->events.count > 0)
        osf_workflow_hold_events(workflow, held);
    else
        osf_free(held);
    return status;
}

static osf_status change(osf_workflow *workflow, osf_command *command, osf_error **err)
{
    osf_error_begin(err);
    return OSF_RARELY(workflow->joined) ? change_in_transaction(workflow, command, err)
                                        : run_command(workflow, command, true, NULL, err);
}

static osf_status admit(const osf_workflow *workflow, osf_command *command, osf_error **err)
{
    osf_error_begin(err);
    return osf_error_end(err, osf_request_check(workflow, command->inputs, &command->configuration, err));
}

osf_status osf_command_change(osf_workflow *workflow, osf_command *command, osf_error **err)
{
    OSF_TRY(admit(workflow, command, err));

    const osf_array *interceptors = &command->configuration->engine.interceptors;
    return OSF_USUALLY(interceptors->count == 0) ? change(workflow, command, err)
                                                 : osf_intercept(interceptors, change, workflow, command, err);
}

osf_status osf_command_read(osf_workflow *workflow, osf_command *command, void *result, osf_error **err)
{
    OSF_TRY(admit(workflow, command, err));
    return run_command(workflow, command, false, result, err);
}

void *osf_command_result(osf_workflow *workflow, osf_command command, size_t size, osf_status *status, osf_error **err)
{
    osf_error_begin(err);
    if (!(command.data = osf_result_new(size)))
        *status = osf_error_end(err, OSF_ENOMEM);
    else if ((*status = osf_command_read(workflow, &command, command.data, err)) == OSF_OK)
        return command.data;
    osf_free(command.data);
    return NULL;
}
