#include "lib/commands/attempt.h"

#include "lib/basics/error.h"
#include "lib/commands/hooks.h"
#include "lib/kernel/agenda.h"
#include "lib/kernel/alarm.h"
#include "lib/kernel/events.h"
#include "lib/kernel/journal.h"
#include "lib/kernel/load.h"
#include "lib/kernel/process.h"
#include "lib/records/queues.h"

#include <inttypes.h>

enum { STACK_MEMORY = 6144, MEMORY_MAX = 512 * 1024 * 1024 };

/* Scripts can change a list or a map, and the caller's must stay as it is. */
static OSF_OUT_OF_LINE osf_status copy_inputs(osf_arena *arena, const osf_map **values)
{
    osf_map *copy = osf_map_clone(arena, *values);

    if (!copy)
        return OSF_ENOMEM;
    for (uint32_t i = 0; i < copy->count; i++)
        OSF_TRY(osf_value_copy(arena, copy->entries[i].value, &copy->entries[i].value));
    *values = copy;
    return OSF_OK;
}

static osf_status take_inputs(osf_context *context, const osf_inputs *inputs)
{
    context->inputs = &inputs->values;
    if (OSF_RARELY(inputs->has_containers))
        OSF_TRY(copy_inputs(context->arena, &context->inputs));
    context->transients.map = context->inputs;
    context->comment = inputs->comment;
    return OSF_OK;
}

static osf_status create_instance(osf_context *context, osf_command *command)
{
    OSF_TRY(osf_process_create(context, command->workflow, 0));
    if (context->changes && !command->id)
        OSF_TRY(osf_process_take_id(context, &command->id));
    context->process->instance.entry.id = command->id;
    context->process->instance.entry.business_key = command->inputs ? command->inputs->business_key : NULL;
    return OSF_OK;
}

static osf_status load_instance(osf_context *context, const osf_command_run *run)
{
    osf_span image = {0};
    bool cached = run->caches && osf_seat_recall(run->seat, run->command->id, context->arena, &image);

    OSF_TRY(osf_process_load(context, run->command->id, cached ? &image : NULL));
    context->unconfirmed = cached;
    return OSF_OK;
}

static osf_status check_revision(osf_context *context, const osf_command *command)
{
    int64_t expected = command->inputs && !command->workflow ? command->inputs->revision : 0;
    int64_t revision = osf_context_entry(context)->revision;

    if (OSF_USUALLY(!expected || expected == revision))
        return OSF_OK;
    return osf_context_fail(context, OSF_ECONFLICT,
                            "instance %" PRId64 " is at revision %" PRId64 ", not %" PRId64 " as the caller expects",
                            command->id, revision, expected);
}

static bool has_rules_to_finish(const osf_context *context)
{
    OSF_EACH (const osf_process, process, context->processes)
        if (process->definition->has_signers || process->definition->keeps_trail || process->instance.trail.count > 0)
            return true;
    return context->arrivals.count > 0;
}

/* A new instance has no seat yet, and is not worth waiting for one. */
static OSF_OUT_OF_LINE void remember(const osf_command_run *run, const osf_change *change)
{
    osf_id id = change->instance->entry.id;
    osf_turns *turns = run->configuration->engine.turns;
    osf_seat *seat = run->seat ? run->seat : osf_seat_take(turns, id, OSF_WAIT_NEVER);

    osf_seat_remember(turns, seat, id, change->image);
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

/* `changes` has a place for each of the `count` instances in hand. */
OSF_SPECIALISED osf_status commit_with(osf_context *context, const osf_command_run *run, const osf_change **changes,
                                       size_t count)
{
    for (size_t i = 0; i < count; i++) {
        osf_process *process = context->processes.items[i];
        OSF_TRY(seal(context, process));
        changes[i] = &process->change;
    }
    if (OSF_RARELY(run->receipt))
        run->receipt->instance = run->command->id;

    /* What the store needs is in proportion to what the command has made. */
    context->arena->budget = 0;

    osf_change_set set = {count, changes, run->receipt, context->arena};
    osf_status status = run->store->type->commit(run->store, &set, &context->error);
    context->unconfirmed = false;
    if (OSF_RARELY(status != OSF_OK))
        return status == OSF_ECONFLICT && !context->error ? osf_context_lose_race(context) : status;
    if (run->caches)
        remember(run, changes[0]);
    else
        osf_seat_forget(run->seat);
    for (size_t i = 0; i < count; i++)
        if (OSF_RARELY(changes[i]->instance->jobs.count > 0))
            osf_alarm_set(context->engine->alarm, osf_jobs_next(changes[i]->instance));
    return OSF_OK;
}

static OSF_OUT_OF_LINE osf_status commit_several(osf_context *context, const osf_command_run *run)
{
    const osf_change **changes = osf_arena_take(context->arena, context->processes.count * sizeof *changes);

    return changes ? commit_with(context, run, changes, context->processes.count) : OSF_ENOMEM;
}

static osf_status commit(osf_context *context, const osf_command_run *run)
{
    const osf_change *change;

    OSF_TRY(osf_journal_close(context));
    if (OSF_RARELY(run->stands_in && context->standing.last))
        OSF_TRY(context->engine->command_hooks->stood_in(context));
    return OSF_USUALLY(context->processes.count == 1) ? commit_with(context, run, &change, 1)
                                                      : commit_several(context, run);
}

static osf_status execute(osf_context *context, const osf_command_run *run)
{
    osf_command *command = run->command;

    if (command->inputs)
        OSF_TRY(take_inputs(context, command->inputs));
    OSF_TRY(command->workflow ? create_instance(context, command) : load_instance(context, run));
    if (OSF_RARELY(context->caller->is_person))
        OSF_TRY(context->engine->command_hooks->admit(context, command));
    OSF_TRY(check_revision(context, command));

    OSF_TRY(command->run(context, command));
    OSF_TRY(context->status);
    OSF_TRY(osf_agenda_drain(context));
    if (!run->changes)
        return OSF_OK;

    if (OSF_RARELY(has_rules_to_finish(context)))
        OSF_TRY(context->engine->command_hooks->finish(context, command));
    return commit(context, run);
}

static void blame_budget(osf_context *context)
{
    osf_error_free(context->error);
    context->error = NULL;
    context->status = OSF_OK;
    osf_context_fail(context, OSF_ELIMIT, "the command needs more than %d MiB of memory", MEMORY_MAX >> 20);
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

static void release_definition(const void *process)
{
    osf_definition_release(((const osf_process *)process)->definition);
}

/* Have `result` keep alive all that the command saw. That of a change is the events to deliver later. */
static OSF_OUT_OF_LINE void keep_for_later(const osf_command_run *run, osf_context *context, void *result)
{
    osf_result_hold(result, release_definition, context->processes);
    context->processes.count = 0;
    if (run->changes)
        ((osf_held_events *)result)->events = context->events;
}

/* Listeners run with the instance free, so that they can act on it. */
static OSF_OUT_OF_LINE void announce(osf_command_run *run, const osf_context *context)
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

    return is_refused && !context->has_deeds && context->engine->command_hooks->may_stand_in(context);
}

static OSF_OUT_OF_LINE void examine_failure(osf_command_run *run, osf_context *context)
{
    if (context->status == OSF_ENOMEM && context->arena->is_spent)
        blame_budget(context);
    if (context->unconfirmed)
        confirm_failure(context);

    bool stands_in = context->standing.is_wanted && should_stand_in(context);
    run->stands_in |= stands_in;
    run->had_effects |= context->has_effects;
    run->may_run_again = stands_in || (context->lost_race && !context->has_effects);
    osf_seat_forget(run->seat);
}

osf_status osf_attempt(osf_command_run *run, void *result, osf_error **error)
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
    context.arena->budget = context.arena->reserved + MEMORY_MAX;
    osf_context_note(&context, execute(&context, run));
    context.arena->budget = 0;
    if (OSF_RARELY(context.status != OSF_OK))
        examine_failure(run, &context);
    /* The seat of the first is the run's. */
    for (uint32_t i = 1; OSF_RARELY(i < context.processes.count); i++)
        osf_seat_leave(((const osf_process *)context.processes.items[i])->seat);
    if (result && context.status == OSF_OK)
        keep_for_later(run, &context, result);
    else if (OSF_RARELY(context.events.count > 0) && context.status == OSF_OK)
        announce(run, &context);
    OSF_EACH (const osf_process, process, context.processes)
        osf_definition_release(process->definition);
    osf_arena_release(&arena);
    *error = context.error;
    return context.status;
}
