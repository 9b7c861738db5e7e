#include "lib/kernel/load.h"

#include "lib/definitions/catalog.h"
#include "lib/kernel/ids.h"
#include "lib/kernel/process.h"
#include "lib/kernel/turns.h"

#include <inttypes.h>

static osf_status add_process(osf_context *context)
{
    osf_process *process = osf_arena_take(context->arena, sizeof *process);

    if (!process)
        return OSF_ENOMEM;
    *process = (osf_process){0};
    OSF_TRY(osf_array_add(&context->processes, context->arena, process));
    osf_context_switch(context, process);
    return OSF_OK;
}

osf_status osf_process_create(osf_context *context, const char *workflow, int64_t version)
{
    osf_catalog *catalog = context->engine->catalog;
    const osf_definition *definition;

    if (context->processes.count >= OSF_PROCESSES_MAX)
        return osf_context_fail(context, OSF_ELIMIT, "one command can touch %d instances at most", OSF_PROCESSES_MAX);
    OSF_TRY(version ? osf_catalog_version(catalog, context->store, workflow, version, &definition, &context->error)
                    : osf_catalog_newest(catalog, context->store, workflow, &definition, &context->error));
    if (add_process(context) != OSF_OK) {
        osf_definition_release(definition);
        return OSF_ENOMEM;
    }

    osf_entry *entry = &context->process->instance.entry;
    context->process->definition = definition;
    entry->workflow = definition->descriptor.name;
    entry->version = definition->descriptor.version;
    entry->initiator = context->caller->name;
    entry->started = context->now;
    return OSF_OK;
}

osf_status osf_process_take_id(osf_context *context, osf_id *id)
{
    /* The application's transaction may roll back, and its ids with it, so they are never kept for later. */
    if (context->is_joined)
        return context->store->type->reserve_ids(context->store, 1, id, &context->error);
    return osf_id_take(context->engine->ids, context->store, id, &context->error);
}

/* Put every token at its activity in `definition`, if that has one for each. */
static bool place_tokens(const osf_instance *instance, const osf_definition *definition)
{
    OSF_EACH (osf_token, token, instance->tokens) {
        token->at = osf_definition_activity(definition, token->activity);
        if (!token->at || (definition->language->follows_newest && !token->at->behaviour->signal))
            return false;
    }
    return true;
}

static bool should_move(const osf_instance *instance, const osf_definition *own, const osf_definition *newest)
{
    return newest && newest->descriptor.version > own->descriptor.version && own->language->follows_newest &&
           newest->language == own->language && !osf_state_is_final(instance->entry.state) &&
           !osf_instance_is_pinned(instance) && place_tokens(instance, newest);
}

/* *newest is NULL if the workflow is gone or has no good version: an instance then carries on with its own. */
static osf_status find_newest(osf_context *context, const char *workflow, const osf_definition **newest)
{
    osf_status status = osf_catalog_newest(context->engine->catalog, context->store, workflow, newest, &context->error);

    if (OSF_USUALLY(status == OSF_OK) || status == OSF_ENOMEM || status == OSF_ESTORE || status == OSF_EBUSY ||
        status == OSF_EUNKNOWN)
        return status;
    osf_error_free(context->error);
    context->error = NULL;
    *newest = NULL;
    return OSF_OK;
}

/* For an instance that is not at the `newest` version, which may be NULL. Takes the reference to that over. */
static OSF_OUT_OF_LINE osf_status stay_or_move(osf_context *context, const osf_definition *newest)
{
    osf_process *process = context->process;
    osf_entry *entry = &process->instance.entry;
    const osf_definition *own = NULL;
    osf_status status = osf_catalog_version(context->engine->catalog, context->store, entry->workflow, entry->version,
                                            &own, &context->error);

    if (status == OSF_OK && should_move(&process->instance, own, newest)) {
        entry->version = newest->descriptor.version;
        process->definition = newest;
        osf_definition_release(own);
        return OSF_OK;
    }
    process->definition = status == OSF_OK ? own : NULL;
    osf_definition_release(newest);
    return status;
}

static osf_status choose_version(osf_context *context)
{
    const osf_entry *entry = osf_context_entry(context);
    const osf_definition *newest = NULL;

    OSF_TRY(find_newest(context, entry->workflow, &newest));
    if (OSF_RARELY(!newest || newest->descriptor.version != entry->version))
        return stay_or_move(context, newest);
    context->process->definition = newest;
    return OSF_OK;
}

static bool is_names(osf_value names)
{
    for (size_t i = 0; names.type == OSF_LIST && i < names.as.list->count; i++)
        if (names.as.list->items[i].type != OSF_TEXT)
            return false;
    return names.type == OSF_LIST || names.type == OSF_NULL;
}

/* Counting on from it, or taking one from another, cannot overflow. */
static bool is_count(int64_t number)
{
    return number >= 0 && number <= INT64_MAX / 2;
}

static OSF_OUT_OF_LINE bool has_whole_records(const osf_instance *instance)
{
    OSF_EACH (const osf_task_record, task, instance->tasks)
        if (!is_names(task->users) || !is_names(task->groups))
            return false;
    OSF_EACH (const osf_job_record, job, instance->jobs)
        if (!job->kind || !is_count(job->attempts))
            return false;
    OSF_EACH (const osf_copy_record, copy, instance->copies)
        if (!copy->recipient)
            return false;
    OSF_EACH (const osf_history_row, row, instance->recalled)
        if (!row->activity || !is_count(row->sequence))
            return false;
    return true;
}

/* What the kernel relies on. A parent is older than its child, so no chain of them is a loop. */
static bool is_whole(const osf_instance *instance, osf_id id)
{
    OSF_EACH (const osf_token, token, instance->tokens)
        if (token->parent >= token->id)
            return false;
    if (OSF_RARELY(instance->tasks.count | instance->jobs.count | instance->copies.count | instance->recalled.count) &&
        !has_whole_records(instance))
        return false;
    if (!is_count(instance->entry.revision) || !is_count(instance->last_key) || !is_count(instance->history_count) ||
        !is_count(instance->since_step))
        return false;
    return instance->entry.id == id && instance->entry.workflow &&
           (instance->data.type == OSF_MAP || instance->data.type == OSF_NULL);
}

static osf_status load(osf_context *context, osf_id id, const osf_span *cached)
{
    osf_process *process = context->process;
    osf_span *image = &process->change.old_image;
    osf_status status = OSF_OK;

    process->instance.entry.id = id;
    if (cached)
        *image = *cached;
    else
        status = context->store->type->load(context->store, id, context->arena, image, &context->error);
    if (status == OSF_ENOTFOUND)
        return osf_context_fail(context, OSF_ENOTFOUND, "there is no instance %" PRId64, id);
    OSF_TRY(status);

    status = osf_instance_unpack(context->arena, *image, &process->instance);
    if (status == OSF_ESTORE || (status == OSF_OK && !is_whole(&process->instance, id)))
        return osf_context_fail(context, OSF_ESTORE, "the stored state of instance %" PRId64 " is damaged", id);
    OSF_TRY(status);
    process->loaded_state = process->instance.entry.state;
    OSF_TRY(choose_version(context));
    if (!place_tokens(&process->instance, process->definition))
        return osf_context_fail(context, OSF_ESTORE, "instance %" PRId64 " is at a step that its definition lacks", id);
    return OSF_OK;
}

osf_status osf_process_load(osf_context *context, osf_id id, const osf_span *cached)
{
    OSF_TRY(add_process(context));
    return load(context, id, cached);
}

osf_status osf_process_open(osf_context *context, osf_id id)
{
    bool shares_seat = false;

    OSF_EACH (osf_process, process, context->processes) {
        if (process->instance.entry.id == id) {
            osf_context_switch(context, process);
            return OSF_OK;
        }
        shares_seat |= osf_seat_is_shared(process->instance.entry.id, id);
    }
    OSF_TRY(add_process(context));
    if (context->changes && !context->is_joined && !shares_seat)
        context->process->seat = osf_seat_take(context->engine->turns, id, OSF_WAIT_BRIEFLY);
    osf_seat_forget(context->process->seat);
    return load(context, id, NULL);
}
