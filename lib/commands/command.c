#include "lib/commands/command.h"

#include "lib/access/access.h"
#include "lib/access/substitutes.h"
#include "lib/approvals/arrivals.h"
#include "lib/basics/error.h"
#include "lib/commands/interceptors.h"
#include "lib/commands/receipt.h"
#include "lib/kernel/agenda.h"
#include "lib/kernel/alarm.h"
#include "lib/kernel/configuration.h"
#include "lib/kernel/events.h"
#include "lib/kernel/ids.h"
#include "lib/kernel/journal.h"
#include "lib/kernel/load.h"
#include "lib/kernel/process.h"
#include "lib/kernel/turns.h"
#include "lib/records/queues.h"
#include "lib/returning/tracing.h"
#include "lib/signing/countersign.h"

#include <inttypes.h>
#include <time.h>

enum { ATTEMPTS_MAX = 1000, NESTING_MAX = 16, LONGEST_PAUSE_US = 20000, STACK_MEMORY = 6144 };
enum { MEMORY_MAX = 512 * 1024 * 1024 };

/* A command from its start to its end, over all its attempts. */
typedef struct command_run {
    osf_command *command;
    osf_workflow *workflow;
    osf_configuration *configuration;
    osf_store *store;
    osf_seat *seat;
    bool changes;
    bool caches;
    bool had_effects; /* in any attempt */
    bool stands_in;   /* for absent people, since the caller was refused as themselves */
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
    const osf_inputs *inputs = command->inputs;
    osf_span image = {0};

    if (command->workflow) {
        OSF_TRY(osf_process_create(context, command->workflow, 0));
        if (run->changes && !command->id)
            OSF_TRY(osf_process_take_id(context, &command->id));
        context->process->instance.entry.id = command->id;
        context->process->instance.entry.business_key = inputs ? inputs->business_key : NULL;
        return context->caller->is_person ? osf_access_admit(context, command) : OSF_OK;
    }

    bool cached = run->caches && osf_seat_recall(run->seat, command->id, context->arena, &image);
    OSF_TRY(osf_process_load(context, command->id, cached ? &image : NULL));
    context->unconfirmed = cached;
    if (context->caller->is_person)
        OSF_TRY(osf_access_admit(context, command));

    int64_t revision = osf_context_entry(context)->revision;
    if (inputs && inputs->revision && inputs->revision != revision)
        return osf_context_fail(context, OSF_ECONFLICT,
                                "instance %" PRId64 " is at revision %" PRId64 ", not %" PRId64
                                " as the caller expects",
                                command->id, revision, inputs->revision);
    return OSF_OK;
}

/* A new instance has no seat yet, and is not worth waiting for one. */
static void remember(const command_run *run, const osf_change *change)
{
    osf_id id = change->instance->entry.id;
    osf_seat *seat = run->seat ? run->seat : osf_seat_take(run->configuration->engine.turns, id, OSF_WAIT_NEVER);

    osf_seat_remember(seat, id, change->image);
    if (seat != run->seat)
        osf_seat_leave(seat);
}

static osf_status seal(osf_context *context, osf_process *process)
{
    osf_change *change = &process->change;

    change->instance = &process->instance;
    change->old_revision = process->instance.entry.revision++;
    OSF_TRY(osf_instance_pack(context->arena, &process->instance, &change->image));
    if (change->image.size > OSF_IMAGE_MAX)
        return osf_context_fail(context, OSF_ELIMIT,
                                "the steps and small variables of an instance can take %ld MiB at most",
                                OSF_IMAGE_MAX >> 20);
    return OSF_OK;
}

static osf_status commit(osf_context *context, const command_run *run)
{
    size_t count = context->processes.count;
    const osf_change **changes = osf_arena_take(context->arena, count * sizeof *changes);

    if (!changes)
        return OSF_ENOMEM;
    OSF_TRY(osf_journal_close(context));
    if (run->stands_in && context->standing.last)
        OSF_TRY(osf_standing_record(context));
    for (size_t i = 0; i < count; i++) {
        osf_process *process = context->processes.items[i];
        OSF_TRY(seal(context, process));
        changes[i] = &process->change;
    }
    if (run->receipt)
        run->receipt->instance = run->command->id;

    /* What the store needs is in proportion to what the command has made. */
    context->arena->budget = 0;

    osf_change_set set = {count, changes, run->receipt, context->arena};
    osf_status status = run->store->type->commit(run->store, &set, &context->error);
    context->unconfirmed = false;
    if (status == OSF_OK && run->caches)
        remember(run, changes[0]);
    else
        osf_seat_forget(run->seat);
    for (size_t i = 0; status == OSF_OK && i < count; i++)
        if (changes[i]->instance->jobs.count > 0)
            osf_alarm_set(context->engine->alarm, osf_jobs_next(changes[i]->instance));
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
    if (run->changes)
        OSF_TRY(osf_ballots_open_all(context));
    if (run->changes && context->arrivals.count > 0)
        OSF_TRY(osf_arrivals_settle(context));
    if (run->changes && osf_may_have_trails(context))
        OSF_TRY(osf_trace_close(context, run->command));
    return run->changes ? commit(context, run) : OSF_OK;
}

static osf_status execute_within_budget(osf_context *context, const command_run *run)
{
    context->arena->budget = context->arena->reserved + MEMORY_MAX;

    osf_status status = osf_context_note(context, execute(context, run));
    context->arena->budget = 0;
    if (status != OSF_ENOMEM || !context->arena->is_spent)
        return status;
    osf_error_free(context->error);
    context->error = NULL;
    context->status = OSF_OK;
    return osf_context_fail(context, OSF_ELIMIT, "the command needs more than %d MiB of memory", MEMORY_MAX >> 20);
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

static void release_definitions(const void *first)
{
    for (const osf_process *process = first; process; process = process->next)
        osf_definition_release(process->definition);
}

/* Have `result` keep alive all that the command saw. That of a change is the events to deliver later. */
static void keep_for_later(const command_run *run, osf_context *context, void *result)
{
    osf_process *first = NULL;

    OSF_EACH (osf_process, process, context->processes) {
        process->next = first;
        first = process;
    }
    context->processes.count = 0;
    osf_result_hold(result, release_definitions, first);
    if (run->changes)
        ((osf_held_events *)result)->events = context->events;
}

/* Listeners run with the instance free, so that they can act on it. */
static void announce(command_run *run, const osf_context *context)
{
    osf_seat_leave(run->seat);
    run->seat = NULL;
    run->changes = false;
    osf_events_deliver(context->engine, &context->events);
}

static bool should_stand_in(osf_context *context)
{
    bool is_refused =
        context->status == OSF_EFORBIDDEN || context->status == OSF_EACTION || context->status == OSF_ENOTFOUND;

    return is_refused && !context->has_deeds && osf_may_stand_in(context);
}

/* Run once. *again says whether it lost a race, or needs a substitute's rights, and can safely run anew. */
static osf_status attempt(command_run *run, void *result, bool *again, osf_error **error)
{
    int64_t stack_memory[STACK_MEMORY / sizeof(int64_t)];
    osf_arena arena;
    osf_engine *engine = &run->configuration->engine;
    osf_context context = {
        .arena = result ? osf_result_arena(result) : &arena,
        .engine = engine,
        .store = run->store,
        .caller = &run->workflow->caller,
        .standing.applies = run->stands_in,
        .now = engine->clock(engine->clock_data),
        .changes = run->changes,
        .is_joined = run->workflow->joined != NULL,
        .action_id = OSF_NO_ID,
        .step_id = OSF_NO_ID,
    };

    osf_arena_init(&arena, stack_memory, sizeof stack_memory);
    if (execute_within_budget(&context, run) != OSF_OK && context.unconfirmed)
        confirm_failure(&context);
    *again = context.standing.is_wanted && should_stand_in(&context);
    run->stands_in |= *again;
    if (context.status != OSF_OK)
        osf_seat_forget(run->seat);
    OSF_EACH (const osf_process, process, context.processes)
        osf_seat_leave(process->seat);
    if (context.status == OSF_OK && result)
        keep_for_later(run, &context, result);
    else if (context.status == OSF_OK && context.events.count > 0)
        announce(run, &context);
    OSF_EACH (const osf_process, process, context.processes)
        osf_definition_release(process->definition);
    osf_arena_release(&arena);
    run->had_effects |= context.has_effects;
    *again |= context.lost_race && !context.has_effects;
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

static osf_status attempt_until_settled(command_run *run, void *result, osf_error **error)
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

static osf_status attempt_once_per_key(command_run *run, void *result, osf_error **error)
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

/* A handler with outside effects may have recorded the id, which must then never mean another instance. */
static bool leaves_id_unused(const command_run *run, osf_status status)
{
    bool blames_store =
        status == OSF_EUNKNOWN || status == OSF_ECONFLICT || status == OSF_EBUSY || status == OSF_ESTORE;

    return status != OSF_OK && !blames_store && run->command->workflow && run->command->id && !run->had_effects &&
           !run->workflow->joined;
}

static osf_status run_seated(command_run *run, void *result, osf_error **error)
{
    osf_command *command = run->command;

    OSF_TRY(check_nesting(run, error));

    osf_engine *engine = &run->configuration->engine;
    run->store = run->workflow->joined ? run->workflow->joined : engine->store;
    run->caches = run->changes && !run->workflow->joined && (run->store->type->flags & OSF_STORE_CACHED);
    /* Whoever already holds a seat or database locks must not wait for a seat: that could deadlock. */
    if (run->changes && !command->workflow)
        run->seat = osf_seat_take(engine->turns, command->id,
                                  run->outer || run->workflow->joined ? OSF_WAIT_NEVER : OSF_WAIT_ALWAYS);

    innermost = run;
    osf_status status = run->changes && command->inputs && command->inputs->idempotency_key
                            ? attempt_once_per_key(run, result, error)
                            : attempt_until_settled(run, result, error);
    innermost = run->outer;
    osf_seat_leave(run->seat);
    if (leaves_id_unused(run, status))
        osf_id_return(engine->ids, run->store, command->id);
    return status;
}

static osf_status run_command(osf_workflow *workflow, osf_command *command, bool changes, void *result, osf_error **err)
{
    command_run run = {command, workflow, command->configuration, .changes = changes, .outer = innermost};
    osf_error *error = NULL;
    osf_status status = run_seated(&run, result, &error);

    if (!err)
        osf_error_free(error);
    else
        *err = error;
    return osf_error_end(err, status);
}

static osf_status change(osf_workflow *workflow, osf_command *command, osf_error **err)
{
    if (!workflow->joined)
        return run_command(workflow, command, true, NULL, err);

    osf_error_begin(err);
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

static osf_status admit(const osf_workflow *workflow, osf_command *command, osf_error **err)
{
    osf_error_begin(err);
    return osf_error_end(err, osf_request_check(workflow, command->inputs, &command->configuration, err));
}

osf_status osf_command_change(osf_workflow *workflow, osf_command *command, osf_error **err)
{
    OSF_TRY(admit(workflow, command, err));

    const osf_array *interceptors = &command->configuration->engine.interceptors;
    return interceptors->count == 0 ? change(workflow, command, err)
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
