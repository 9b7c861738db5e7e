#include "lib/commands/request.h"

#include "lib/basics/error.h"
#include "lib/basics/text.h"
#include "lib/kernel/alarm.h"
#include "lib/kernel/configuration.h"
#include "lib/kernel/events.h"

/* What osf_inputs_new() returns when out of memory, since NULL would mean no inputs. Never written to. */
static osf_inputs no_memory = {.flaw.status = OSF_ENOMEM};

static OSF_OUT_OF_LINE void keep_other_name(osf_arena *arena, osf_flaw *flaw, const char *subject, const char *name,
                                            const char **kept)
{
    flaw->subject = subject;
    if (!(flaw->complaint = osf_name_flaw(name, &flaw->status)))
        flaw->status = osf_arena_keep(arena, name, kept);
}

static void keep_name(osf_arena *arena, osf_flaw *flaw, const char *subject, const char *name, const char **kept)
{
    size_t size = osf_plain_name_size(name);

    if (OSF_RARELY(flaw->status != OSF_OK))
        return;
    if (OSF_RARELY(size == 0))
        keep_other_name(arena, flaw, subject, name, kept);
    else if (!(*kept = osf_arena_text(arena, name, size)))
        flaw->status = OSF_ENOMEM;
}

static osf_status report(const osf_flaw *flaw, osf_error **err)
{
    if (OSF_USUALLY(flaw->status == OSF_OK) || !flaw->complaint)
        return flaw->status;
    return osf_fail(err, flaw->status, "%s %s", flaw->subject, flaw->complaint);
}

osf_status osf_request_check(const osf_workflow *workflow, const osf_inputs *inputs, osf_configuration **configuration,
                             osf_error **err)
{
    if (!workflow)
        return OSF_ENOMEM;
    OSF_TRY(report(&workflow->flaw, err));
    if (inputs)
        OSF_TRY(report(&inputs->flaw, err));
    *configuration = workflow->configuration;
    return *configuration ? OSF_OK : osf_configuration_default(configuration, err);
}

osf_workflow *osf_base_workflow_new(const char *caller)
{
    osf_workflow *workflow = osf_heap_resize(NULL, sizeof *workflow);

    if (!workflow)
        return NULL;
    memset(workflow, 0, offsetof(osf_workflow, arena));
    osf_arena_init(&workflow->arena, workflow->first_memory, sizeof workflow->first_memory);
    if (caller)
        keep_name(&workflow->arena, &workflow->flaw, "the caller's name", caller, &workflow->caller.name);
    return workflow;
}

osf_workflow *osf_workflow_new(osf_configuration *configuration, const char *caller)
{
    osf_workflow *workflow = osf_base_workflow_new(caller);

    if (workflow && !(workflow->configuration = configuration))
        workflow->flaw = (osf_flaw){OSF_EARGUMENT, "the configuration", "is NULL"};
    return workflow;
}

void osf_workflow_add_group(osf_workflow *workflow, const char *group)
{
    if (!workflow)
        return;
    keep_name(&workflow->arena, &workflow->flaw, "the name of a group", group, &group);
    if (workflow->flaw.status == OSF_OK)
        workflow->flaw.status = osf_array_add(&workflow->caller.groups, &workflow->arena, group);
}

static osf_status join_transaction(osf_workflow *workflow, void *connection, osf_error **err)
{
    osf_configuration *configuration;

    OSF_TRY(osf_request_check(workflow, NULL, &configuration, err));

    osf_store *store = configuration->engine.store;
    if (!connection || workflow->joined)
        return osf_fail(err, OSF_EARGUMENT, "a workflow joins one transaction, on a connection that is not NULL");
    if (!store->type->join)
        return osf_fail(err, OSF_ECONFIG, "this store cannot join the application's transaction");
    return store->type->join(store, connection, &workflow->joined, err);
}

osf_status osf_workflow_join_transaction(osf_workflow *workflow, void *connection, osf_error **err)
{
    osf_error_begin(err);

    osf_status status = join_transaction(workflow, connection, err);
    /* Its commands must not run outside the transaction if the caller overlooks the failure. */
    if (status != OSF_OK && workflow && workflow->flaw.status == OSF_OK)
        workflow->flaw = (osf_flaw){status, "this workflow", "failed to join the application's transaction"};
    return osf_error_end(err, status);
}

void osf_workflow_hold_events(osf_workflow *workflow, osf_held_events *held)
{
    *(workflow->first_held ? &workflow->last_held->next : &workflow->first_held) = held;
    workflow->last_held = held;
}

/* Deliver them if there is an `engine`. */
static OSF_OUT_OF_LINE void release_held_events(osf_workflow *workflow, const osf_engine *engine)
{
    while (workflow->first_held) {
        osf_held_events *held = workflow->first_held;
        workflow->first_held = held->next;
        if (engine)
            osf_events_deliver(engine, &held->events);
        osf_free(held);
    }
}

void osf_workflow_transaction_committed(osf_workflow *workflow)
{
    osf_configuration *configuration;

    if (osf_request_check(workflow, NULL, &configuration, NULL) != OSF_OK)
        return;
    osf_alarm_set(configuration->engine.alarm, OSF_AT_ONCE);
    release_held_events(workflow, &configuration->engine);
}

void osf_workflow_free(osf_workflow *workflow)
{
    if (!workflow)
        return;
    if (OSF_RARELY(workflow->joined)) {
        release_held_events(workflow, NULL);
        workflow->joined->type->close(workflow->joined);
    }
    osf_arena_release(&workflow->arena);
    osf_heap_free(workflow);
}

osf_inputs *osf_inputs_new(void)
{
    osf_inputs *inputs = osf_heap_resize(NULL, sizeof *inputs);

    if (!inputs)
        return &no_memory;
    memset(inputs, 0, offsetof(osf_inputs, arena));
    osf_arena_init(&inputs->arena, inputs->first_memory, sizeof inputs->first_memory);
    inputs->values.arena = &inputs->arena;
    return inputs;
}

/* Check a value that is not plain, and replace it by a copy. */
static OSF_OUT_OF_LINE osf_status keep_other_value(osf_inputs *inputs, const char *name, osf_value *value)
{
    osf_flaw *flaw = &inputs->flaw;

    if (value->type != OSF_OBJECT && (flaw->complaint = osf_value_flaw(*value, &flaw->status))) {
        flaw->subject = osf_arena_format(&inputs->arena, "the input \"%s\"", name);
        if (!flaw->subject)
            flaw->subject = "an input";
        return flaw->status;
    }
    inputs->has_containers |= value->type == OSF_LIST || value->type == OSF_MAP;
    return osf_value_copy(&inputs->arena, *value, value);
}

static osf_status set_input(osf_inputs *inputs, const char *name, osf_value *value)
{
    keep_name(&inputs->arena, &inputs->flaw, "the name of an input", name, &name);
    OSF_TRY(inputs->flaw.status);
    OSF_TRY(OSF_USUALLY(osf_value_is_plain(value, OSF_VALUE_MAX)) ? osf_value_keep_plain(&inputs->arena, value, value)
                                                                  : keep_other_value(inputs, name, value));
    return osf_map_put(&inputs->values, name, *value);
}

void osf_inputs_set(osf_inputs *inputs, const char *name, osf_value value)
{
    if (inputs->flaw.status == OSF_OK)
        inputs->flaw.status = set_input(inputs, name, &value);
}

osf_arena *osf_inputs_arena(osf_inputs *inputs)
{
    return inputs == &no_memory ? NULL : &inputs->arena;
}

void osf_inputs_set_comment(osf_inputs *inputs, const char *comment)
{
    size_t size = comment ? strlen(comment) : 0;

    if (inputs->flaw.status != OSF_OK)
        return;
    if (size > OSF_COMMENT_MAX)
        inputs->flaw = (osf_flaw){OSF_ELIMIT, "the comment", "is longer than 65535 bytes"};
    else if (!osf_text_is_utf8(comment, size))
        inputs->flaw = (osf_flaw){OSF_EARGUMENT, "the comment", "is not UTF-8"};
    else
        inputs->flaw.status = osf_arena_keep(&inputs->arena, size > 0 ? comment : NULL, &inputs->comment);
}

void osf_inputs_set_idempotency_key(osf_inputs *inputs, const char *key)
{
    keep_name(&inputs->arena, &inputs->flaw, "the idempotency key", key, &inputs->idempotency_key);
}

void osf_inputs_set_business_key(osf_inputs *inputs, const char *key)
{
    keep_name(&inputs->arena, &inputs->flaw, "the business key", key, &inputs->business_key);
}

void osf_inputs_set_revision(osf_inputs *inputs, int64_t revision)
{
    if (inputs->flaw.status != OSF_OK)
        return;
    if (revision < 1)
        inputs->flaw = (osf_flaw){OSF_EARGUMENT, "the revision", "must be 1 or more"};
    inputs->revision = revision;
}

void osf_inputs_free(osf_inputs *inputs)
{
    if (!inputs || inputs == &no_memory)
        return;
    osf_arena_release(&inputs->arena);
    osf_heap_free(inputs);
}
