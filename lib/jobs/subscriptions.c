#include "lib/jobs/subscriptions.h"

#include "lib/basics/error.h"
#include "lib/definitions/catalog.h"
#include "lib/jobs/job.h"
#include "lib/kernel/agenda.h"
#include "lib/kernel/configuration.h"
#include "lib/kernel/family.h"
#include "lib/kernel/load.h"
#include "lib/kernel/process.h"
#include "lib/kernel/variables.h"

#include <inttypes.h>

enum { GROUP_SIZE = 1000 };

/* A workflow that a signal starts. */
typedef struct starter {
    const char *workflow;
    osf_signal signal;
} starter;

/* Those whom a signal is for. */
typedef struct audience {
    const char *queue;
    osf_array listeners; /* of osf_queue_entry */
    osf_array starters;
} audience;

osf_status osf_subscribe(osf_context *context, const char *channel, const char *name, const osf_token *token,
                         const char *origin)
{
    const char *queue = osf_arena_format(context->arena, "%s%s", channel, name);

    if (!queue)
        return OSF_ENOMEM;
    OSF_TRY(osf_context_check_name(context, "the name of a message or signal", queue));
    return osf_job_add(
        context, &(osf_job_record){
                     .kind = OSF_JOB_SUBSCRIPTION, .token = token ? token->id : 0, .origin = origin, .name = queue});
}

static bool listens(const osf_job_record *job, const char *queue)
{
    return osf_job_is_subscription(job) && osf_text_equal(job->name, queue);
}

static osf_job_record *oldest_subscription(const osf_context *context, const char *queue)
{
    OSF_EACH (osf_job_record, job, context->process->instance.jobs)
        if (listens(job, queue) && context->process->definition->language->run_job)
            return job;
    return NULL;
}

static osf_status wake(osf_context *context, osf_job_record *job, const osf_map *payload)
{
    context->token = osf_token_find(context, job->token);
    context->task = NULL;
    OSF_TRY(osf_variables_write(context, payload));
    return context->process->definition->language->run_job(context, job);
}

/* Each subscription that it had when the signal came, unless an earlier one has ended that. */
static osf_status wake_all(osf_context *context, const char *queue, const osf_map *payload)
{
    osf_array chosen = {0};

    if (osf_context_entry(context)->state != OSF_ACTIVATED || !oldest_subscription(context, queue))
        return OSF_OK;
    OSF_EACH (const osf_job_record, job, context->process->instance.jobs)
        if (listens(job, queue))
            OSF_TRY(osf_array_add(&chosen, context->arena, job));
    OSF_EACH (osf_job_record, job, chosen)
        if (osf_job_find(context, job->id))
            OSF_TRY(wake(context, job, payload));
    return OSF_OK;
}

static osf_status find_listeners(osf_store *store, osf_arena *arena, audience *found, osf_error **err)
{
    osf_queue_entry after = {found->queue, -INT64_MAX, 0};

    if (!store->type->find_jobs)
        return osf_fail(err, OSF_ECONFIG, "this store cannot find jobs, so it cannot find who listens for a signal");
    for (;;) {
        osf_array page = {0};
        OSF_TRY(store->type->find_jobs(store, &after, GROUP_SIZE, arena, &page, err));
        OSF_EACH (const osf_queue_entry, entry, page)
            OSF_TRY(osf_array_add(&found->listeners, arena, entry));
        if (page.count < GROUP_SIZE)
            return OSF_OK;
        after = *(const osf_queue_entry *)page.items[page.count - 1];
    }
}

static osf_status add_starter(osf_arena *arena, const char *workflow, const char *action, audience *found)
{
    starter *added = OSF_NEW(arena, starter);

    if (!added)
        return OSF_ENOMEM;
    *added = (starter){workflow, {.id = OSF_NO_ID}};
    OSF_TRY(osf_arena_keep(arena, action, &added->signal.name));
    return osf_array_add(&found->starters, arena, added);
}

/* A workflow with no good version listens for nothing. */
static osf_status find_starters(const osf_engine *engine, osf_store *store, osf_arena *arena, audience *found,
                                osf_error **err)
{
    osf_array names = {0};

    OSF_TRY(osf_catalog_names(engine->catalog, arena, &names, err));
    OSF_EACH (const char, name, names) {
        const osf_definition *definition;
        osf_status status = osf_catalog_newest(engine->catalog, store, name, &definition, NULL);
        if (status == OSF_EDEFINITION || status == OSF_ENOTFOUND || status == OSF_ECONFIG)
            continue;
        if (status != OSF_OK)
            OSF_TRY(osf_catalog_newest(engine->catalog, store, name, &definition, err));

        const char *action =
            osf_value_text(osf_map_get(definition->starting_signals, found->queue + strlen(OSF_SIGNALS)));
        status = action ? add_starter(arena, name, action, found) : OSF_OK;
        osf_definition_release(definition);
        OSF_TRY(status);
    }
    return OSF_OK;
}

static osf_status find_audience(const osf_engine *engine, osf_store *store, osf_arena *arena, audience *found,
                                osf_error **err)
{
    OSF_TRY(find_listeners(store, arena, found, err));
    return find_starters(engine, store, arena, found, err);
}

/* Instances that the command already has in hand may have begun to listen since the index was written. */
static osf_status deliver(osf_context *context, const audience *to, const osf_map *payload)
{
    if (to->listeners.count > OSF_PROCESSES_MAX)
        return osf_context_fail(context, OSF_ELIMIT, "a definition can throw a signal to %d instances at most",
                                OSF_PROCESSES_MAX);
    OSF_EACH (const osf_queue_entry, entry, to->listeners)
        OSF_TRY(osf_process_open(context, entry->instance));
    OSF_EACH (osf_process, process, context->processes) {
        osf_context_switch(context, process);
        OSF_TRY(wake_all(context, to->queue, payload));
    }
    OSF_EACH (const starter, start, to->starters)
        OSF_TRY(osf_process_spawn(context, start->workflow, start->signal.name, payload));
    return OSF_OK;
}

osf_status osf_signal_throw(osf_context *context, const char *name, const osf_map *payload, bool is_local)
{
    audience to = {.queue = osf_arena_format(context->arena, OSF_SIGNALS "%s", name)};
    osf_process *own = context->process;
    osf_token *in_scope = context->token;

    if (!to.queue)
        return OSF_ENOMEM;
    if (!is_local)
        OSF_TRY(find_audience(context->engine, context->store, context->arena, &to, &context->error));
    OSF_TRY(is_local ? wake_all(context, to.queue, payload) : deliver(context, &to, payload));
    osf_context_switch(context, own);
    context->token = in_scope;
    return OSF_OK;
}

/* A command needs an instance of its own: the first listener, or else the first that it starts. */
static osf_status tell_group(osf_context *context, const osf_command *command)
{
    osf_process *own = context->process;

    OSF_TRY(deliver(context, command->argument, context->inputs));
    if (command->workflow) {
        osf_context_switch(context, own);
        own->is_spawned = true;
        OSF_TRY(osf_process_start(context, &command->signal));
    }
    return osf_agenda_drain(context);
}

/* The caller named no instance, so a failure says which one stands in the way. */
static osf_status broadcast_to_group(osf_context *context, const osf_command *command)
{
    const char *cause;

    if (osf_context_note(context, tell_group(context, command)) != OSF_EHANDLER || !context->error ||
        !context->process->change.old_image.data ||
        osf_arena_keep(context->arena, osf_error_message(context->error), &cause) != OSF_OK)
        return context->status;
    osf_error_free(context->error);
    context->error = NULL;
    context->status = OSF_OK;
    return osf_context_fail(context, OSF_EHANDLER, "instance %" PRId64 " cannot take the signal: %s",
                            osf_context_entry(context)->id, cause);
}

static osf_array skip(osf_array array, uint32_t count)
{
    return count < array.count ? (osf_array){array.items + count, array.count - count, 0} : (osf_array){0};
}

static osf_status broadcast_by_groups(osf_workflow *workflow, audience left, const osf_inputs *inputs, osf_error **err)
{
    while (left.listeners.count > 0 || left.starters.count > 0) {
        audience group = left;
        osf_command command = {.verb = "broadcast", .run = broadcast_to_group, .inputs = inputs, .argument = &group};

        left = (audience){left.queue, skip(left.listeners, GROUP_SIZE), {0}};
        if (left.listeners.count > 0) {
            group.listeners.count = GROUP_SIZE;
            left.starters = group.starters;
            group.starters.count = 0;
        }
        if (group.listeners.count > 0) {
            command.id = ((const osf_queue_entry *)group.listeners.items[0])->instance;
        } else {
            const starter *first = group.starters.items[0];
            command.workflow = first->workflow;
            command.signal = first->signal;
            group.starters = skip(group.starters, 1);
        }
        OSF_TRY(osf_command_change(workflow, &command, err));
    }
    return OSF_OK;
}

static osf_status broadcast(osf_workflow *workflow, const char *name, const osf_inputs *inputs, osf_arena *arena,
                            osf_error **err)
{
    osf_configuration *configuration;
    audience to = {0};

    OSF_TRY(osf_request_check(workflow, inputs, &configuration, err));
    OSF_TRY(osf_name_check("the name of the message or signal", name, err));
    if (inputs && (inputs->idempotency_key || inputs->revision))
        return osf_fail(err, OSF_EARGUMENT,
                        "a broadcast is for no one instance, so it takes no idempotency key or revision");
    if (!(to.queue = osf_arena_format(arena, OSF_SIGNALS "%s", name)))
        return OSF_ENOMEM;

    osf_engine *engine = &configuration->engine;
    OSF_TRY(find_audience(engine, workflow->joined ? workflow->joined : engine->store, arena, &to, err));
    return broadcast_by_groups(workflow, to, inputs, err);
}

osf_status osf_workflow_broadcast(osf_workflow *workflow, const char *name, const osf_inputs *inputs, osf_error **err)
{
    osf_arena arena = {0};

    osf_error_begin(err);

    osf_status status = broadcast(workflow, name, inputs, &arena, err);
    osf_arena_release(&arena);
    return osf_error_end(err, status);
}

static int64_t rank_subscription(osf_context *context, const void *queue)
{
    const osf_job_record *job = oldest_subscription(context, queue);

    return job ? job->due : OSF_UNRANKED;
}

static osf_status send_message(osf_context *context, const osf_command *command)
{
    const char *queue = osf_arena_format(context->arena, OSF_MESSAGES "%s", command->signal.name);

    OSF_TRY(queue ? osf_family_choose(context, rank_subscription, queue) : OSF_ENOMEM);

    const osf_entry *entry = osf_context_entry(context);
    osf_job_record *job = oldest_subscription(context, queue);
    if (entry->state != OSF_ACTIVATED)
        return osf_context_refuse_state(context, "it takes no message", "");
    if (!job)
        return osf_context_fail(context, OSF_EACTION, "instance %" PRId64 " waits for no message \"%s\"", entry->id,
                                command->signal.name);
    return wake(context, job, context->inputs);
}

osf_status osf_workflow_message(osf_workflow *workflow, osf_id id, const char *name, const osf_inputs *inputs,
                                osf_error **err)
{
    osf_command command = {
        .verb = "message", .run = send_message, .inputs = inputs, .id = id, .signal = {.id = OSF_NO_ID, .name = name}};

    osf_error_begin(err);
    OSF_TRY(osf_name_check("the name of the message or signal", name, err));
    return osf_command_change(workflow, &command, err);
}
