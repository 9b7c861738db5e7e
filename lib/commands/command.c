#include "lib/commands/command.h"

#include "lib/basics/error.h"
#include "lib/commands/load.h"
#include "lib/commands/receipt.h"
#include "lib/configuration/configuration.h"
#include "lib/kernel/agenda.h"
#include "lib/kernel/history.h"
#include "lib/kernel/ids.h"
#include "lib/kernel/turns.h"

#include <inttypes.h>
#include <time.h>

enum { ATTEMPTS_MAX = 200, NESTING_MAX = 16, LONGEST_PAUSE_US = 20000, STACK_MEMORY = 6144 };

/* A command from its start to its end, over all its attempts. */
typedef struct command_run {
    osf_command *command;
    osf_workflow *workflow;
    osf_configuration *configuration;
    osf_store *store;
    osf_seat *seat;
    bool changes;
    bool caches;
    osf_receipt *receipt;
    const struct command_run *outer; /* the command whose handler made this call */
} command_run;

static _Thread_local const command_run *innermost;

static osf_status take_inputs(osf_context *context, const osf_inputs *inputs)
{
    osf_value values = osf_map_value((osf_map *)&inputs->values);

    if (inputs->has_containers) {
        if (!(values.as.map = osf_map_clone(context->arena, &inputs->values)))
            return OSF_ENOMEM;
        for (uint32_t i = 0; i < values.as.map->count; i++) {
            osf_value *value = &values.as.map->entries[i].value;
            OSF_TRY(osf_value_copy(context->arena, *value, value));
        }
    }
    context->inputs = context->transients.map = values.as.map;
    context->comment = inputs->comment;
    return OSF_OK;
}

static osf_status take_instance(osf_context *context, const command_run *run)
{
    osf_command *command = run->command;
    osf_catalog *catalog = run->configuration->catalog;
    const osf_inputs *inputs = command->inputs;
    osf_entry *entry = &context->process->instance.entry;
    osf_span image = {0};

    if (command->workflow) {
        OSF_TRY(osf_process_create(context, catalog, command->workflow));
        /* The application's transaction may roll back, and its ids with it, so they are never kept for later. */
        if (run->changes && !command->id && run->workflow->joined)
            OSF_TRY(run->store->type->reserve_ids(run->store, 1, &command->id, &context->error));
        else if (run->changes && !command->id)
            OSF_TRY(osf_id_take(context->engine->ids, run->store, &command->id, &context->error));
        entry->id = command->id;
        entry->business_key = inputs ? inputs->business_key : NULL;
        return OSF_OK;
    }

    bool cached = run->caches && osf_seat_recall(run->seat, command->id, context->arena, &image);
    entry->id = command->id;
    context->unconfirmed = cached;
    OSF_TRY(osf_process_load(context, catalog, command->id, cached ? &image : NULL));
    if (inputs && inputs->revision && inputs->revision != entry->revision)
        return osf_context_fail(context, OSF_ECONFLICT,
                                "instance %" PRId64 " is at revision %" PRId64 ", not %" PRId64
                                " as the caller expects",
                                entry->id, entry->revision, inputs->revision);
    return OSF_OK;
}

/* A new instance has no seat yet, and is not worth waiting for one. */
static void remember(const command_run *run, osf_id id, osf_span image)
{
    osf_seat *seat = run->seat ? run->seat : osf_seat_take(run->configuration->engine.turns, id, false);

    osf_seat_remember(seat, id, image);
    if (seat != run->seat)
        osf_seat_leave(seat);
}

static osf_status commit(osf_context *context, const command_run *run)
{
    osf_process *process = context->process;
    osf_change *change = &process->change;
    osf_id id = process->instance.entry.id;

    OSF_TRY(osf_history_keep_comment(context));
    change->instance = &process->instance;
    change->old_revision = process->instance.entry.revision++;
    OSF_TRY(osf_instance_pack(context->arena, &process->instance, &change->image));
    if (change->image.size > OSF_IMAGE_MAX)
        return osf_context_fail(context, OSF_ELIMIT,
                                "the steps and small variables of an instance can take %ld MiB at most",
                                OSF_IMAGE_MAX >> 20);
    if (run->receipt)
        run->receipt->instance = id;

    const osf_change *changes[] = {change};
    osf_change_set set = {OSF_COUNT(changes), changes, run->receipt, context->arena};
    osf_status status = run->store->type->commit(run->store, &set, &context->error);
    context->unconfirmed = false;
    if (status == OSF_OK && run->caches)
        remember(run, id, change->image);
    else
        osf_seat_forget(run->seat);
    return status == OSF_ECONFLICT && !context->error ? osf_context_lose_race(context) : status;
}

static osf_status execute(osf_context *context, const command_run *run)
{
    if (run->command->inputs)
        OSF_TRY(take_inputs(context, run->command->inputs));
    OSF_TRY(take_instance(context, run));
    OSF_TRY(run->command->run(context, run->command));
    OSF_TRY(context->status);
    OSF_TRY(osf_agenda_drain(context));
    return run->changes ? commit(context, run) : OSF_OK;
}

/* A refusal must not come from a cached instance that is outdated. */
static void confirm_failure(osf_context *context)
{
    osf_status status = context->status;
    osf_error *error = context->error;

    context->status = OSF_OK;
    context->error = NULL;
    if (osf_context_confirm(context) != OSF_OK) {
        osf_error_free(error);
        return;
    }
    context->status = status;
    context->error = error;
}

static void release_definition(const void *definition)
{
    osf_definition_release(definition);
}

/* Run once. *again says whether it lost a race and can safely run anew. */
static osf_status attempt(const command_run *run, void *result, bool *again, osf_error **error)
{
    int64_t stack_memory[STACK_MEMORY / sizeof(int64_t)];
    osf_arena arena;
    osf_engine *engine = &run->configuration->engine;
    osf_process process = {0};
    osf_context context = {
        .arena = result ? osf_result_arena(result) : &arena,
        .engine = engine,
        .store = run->store,
        .caller = &run->workflow->caller,
        .now = engine->clock(engine->clock_data),
        .process = &process,
        .action_id = OSF_NO_ID,
        .step_id = OSF_NO_ID,
    };

    osf_arena_init(&arena, stack_memory, sizeof stack_memory);
    if (osf_context_note(&context, execute(&context, run)) != OSF_OK && context.unconfirmed)
        confirm_failure(&context);
    if (context.lost_race)
        osf_seat_forget(run->seat);
    if (result && context.status == OSF_OK)
        osf_result_hold(result, release_definition, process.definition);
    else
        osf_definition_release(process.definition);
    osf_arena_release(&arena);
    *again = context.lost_race && !context.has_effects;
    *error = context.error;
    return context.status;
}

/* Processes that keep meeting on one instance each wait a different while. */
static void pause_after(int attempts)
{
    struct timespec now;
    long longest = attempts * 200L < LONGEST_PAUSE_US ? attempts * 200L : LONGEST_PAUSE_US;

    clock_gettime(CLOCK_MONOTONIC, &now);
    nanosleep(&(struct timespec){.tv_nsec = now.tv_nsec * 7919 % (longest * 1000)}, NULL);
}

/* After a failure: if a request with the same idempotency key has succeeded meanwhile, that settles the command. */
static bool settled_by_receipt(const command_run *run, osf_status *status, osf_error **error)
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

static osf_status attempt_until_settled(const command_run *run, void *result, osf_error **error)
{
    /* Inside the application's transaction, every attempt may see the same outdated snapshot. */
    int attempts_max = run->workflow->joined ? 2 : ATTEMPTS_MAX;

    for (int attempts = 1;; attempts++) {
        bool again;
        osf_status status = attempt(run, result, &again, error);
        if (status == OSF_OK || (run->receipt && settled_by_receipt(run, &status, error)) || !again ||
            attempts == attempts_max)
            return status;
        osf_error_free(*error);
        *error = NULL;
        if (attempts > 1)
            pause_after(attempts);
    }
}

static osf_status attempt_once_per_key(const command_run *run, osf_error **error)
{
    command_run keyed = *run;
    char request[OSF_RECEIPT_REQUEST_SIZE];
    osf_receipt receipt;
    bool repeated;

    OSF_TRY(osf_receipt_prepare(run->workflow, run->command, request, &receipt));
    OSF_TRY(osf_receipt_find(run->store, &receipt, &run->command->id, &repeated, error));
    keyed.receipt = &receipt;
    return repeated ? OSF_OK : attempt_until_settled(&keyed, NULL, error);
}

static osf_status check_nesting(const command_run *run, osf_error **error)
{
    int depth = 0;

    for (const command_run *outer = run->outer; outer; outer = outer->outer) {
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

static osf_status run_seated(command_run *run, void *result, osf_error **error)
{
    osf_command *command = run->command;

    OSF_TRY(osf_request_check(run->workflow, command->inputs, &run->configuration, error));
    OSF_TRY(check_nesting(run, error));

    osf_engine *engine = &run->configuration->engine;
    run->store = run->workflow->joined ? run->workflow->joined : engine->store;
    run->caches = run->changes && !run->workflow->joined && (run->store->type->flags & OSF_STORE_CACHED);
    /* Whoever already holds a seat or database locks must not wait for a seat: that could deadlock. */
    if (run->changes && !command->workflow)
        run->seat = osf_seat_take(engine->turns, command->id, !run->outer && !run->workflow->joined);

    innermost = run;
    osf_status status = run->changes && command->inputs && command->inputs->idempotency_key
                            ? attempt_once_per_key(run, error)
                            : attempt_until_settled(run, result, error);
    innermost = run->outer;
    osf_seat_leave(run->seat);
    if (status != OSF_OK && status != OSF_EUNKNOWN && status != OSF_ECONFLICT && command->workflow && command->id &&
        !run->workflow->joined)
        osf_id_return(engine->ids, command->id);
    return status;
}

static osf_status run_command(osf_workflow *workflow, osf_command *command, bool changes, void *result, osf_error **err)
{
    command_run run = {.command = command, .workflow = workflow, .changes = changes, .outer = innermost};
    osf_error *error = NULL;
    osf_status status = run_seated(&run, result, &error);

    if (!err)
        osf_error_free(error);
    else
        *err = error;
    return osf_error_end(err, status);
}

osf_status osf_command_change(osf_workflow *workflow, osf_command *command, osf_error **err)
{
    return run_command(workflow, command, true, NULL, err);
}

osf_status osf_command_read(osf_workflow *workflow, osf_command *command, void *result, osf_error **err)
{
    return run_command(workflow, command, false, result, err);
}
