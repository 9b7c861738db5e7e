#include "lib/commands/load.h"

#include "lib/kernel/tokens.h"

#include <inttypes.h>

osf_status osf_process_create(osf_context *context, osf_catalog *catalog, const char *workflow)
{
    osf_process *process = context->process;

    OSF_TRY(osf_catalog_newest(catalog, context->store, workflow, &process->definition, &context->error));
    process->instance.entry = (osf_entry){
        .workflow = process->definition->descriptor.name,
        .version = process->definition->descriptor.version,
        .state = OSF_CREATED,
        .initiator = context->caller->name,
        .started = context->now,
    };
    return OSF_OK;
}

/* Put every token at its activity in `definition`, if that has a place to wait for each. */
static bool place_tokens(const osf_instance *instance, const osf_definition *definition)
{
    OSF_EACH (osf_token, token, instance->tokens) {
        token->at = osf_definition_activity(definition, token->activity);
        if (!token->at || !token->at->behaviour->signal)
            return false;
    }
    return true;
}

static bool should_move(const osf_instance *instance, const osf_definition *own, const osf_definition *newest)
{
    return newest && newest->descriptor.version > own->descriptor.version && own->language->follows_newest &&
           newest->language == own->language && !osf_state_is_final(instance->entry.state) &&
           place_tokens(instance, newest);
}

static osf_status choose_version(osf_context *context, osf_catalog *catalog)
{
    osf_process *process = context->process;
    osf_entry *entry = &process->instance.entry;
    const osf_definition *newest = NULL;
    osf_status status = osf_catalog_newest(catalog, context->store, entry->workflow, &newest, NULL);

    /* An instance carries on with its own version when its workflow is gone or has no good one. */
    if (status == OSF_ENOMEM || status == OSF_ESTORE || status == OSF_EBUSY || status == OSF_EUNKNOWN) {
        OSF_TRY(osf_catalog_newest(catalog, context->store, entry->workflow, &newest, &context->error));
    } else if (status != OSF_OK) {
        newest = NULL;
    }
    if (newest && newest->descriptor.version == entry->version) {
        process->definition = newest;
        return OSF_OK;
    }

    const osf_definition *own = NULL;
    status = osf_catalog_version(catalog, context->store, entry->workflow, entry->version, &own, &context->error);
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

static bool is_whole(const osf_instance *instance, osf_id id)
{
    OSF_EACH (const osf_variable, variable, instance->variables)
        if (!variable->name)
            return false;
    OSF_EACH (const osf_history_row, row, instance->recalled)
        if (!row->activity)
            return false;
    return instance->entry.id == id && instance->entry.workflow;
}

osf_status osf_process_load(osf_context *context, osf_catalog *catalog, osf_id id, const osf_span *cached)
{
    osf_process *process = context->process;
    osf_span *image = &process->change.old_image;
    osf_status status = OSF_OK;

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
    OSF_TRY(choose_version(context, catalog));
    if (!place_tokens(&process->instance, process->definition))
        return osf_context_fail(context, OSF_ESTORE, "instance %" PRId64 " is at a step that its definition lacks", id);
    return OSF_OK;
}
