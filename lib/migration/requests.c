/* The requests to migrate one instance, or all of a workflow's. */
#include "lib/basics/error.h"
#include "lib/basics/text.h"
#include "lib/commands/command.h"
#include "lib/definitions/catalog.h"
#include "lib/kernel/agenda.h"
#include "lib/kernel/configuration.h"
#include "lib/kernel/load.h"
#include "lib/kernel/process.h"
#include "lib/migration/move.h"
#include "lib/records/directory.h"
#include "lib/signing/countersign.h"

#include <inttypes.h>
#include <osflow/approval.h>
#include <osflow/call.h>
#include <osflow/query.h>

enum { INSTANCES_IN_A_PAGE = 200 };

/* The move of one instance, over all its attempts. */
typedef struct request {
    osf_migration migration;
    bool is_checked;   /* the version, and the steps of the mapping, are known to exist */
    bool is_there;     /* it failed since the instance needs no move */
    bool meets_effect; /* a dry run has stopped before a handler that is not repeatable */
} request;

/* Where versions come from. */
typedef struct library {
    osf_catalog *catalog;
    osf_store *store;
    const char *workflow;
} library;

/* 0 is the newest. */
static osf_status take_version(library shelf, int64_t version, const osf_definition **definition, osf_error **err)
{
    return version ? osf_catalog_version(shelf.catalog, shelf.store, shelf.workflow, version, definition, err)
                   : osf_catalog_newest(shelf.catalog, shelf.store, shelf.workflow, definition, err);
}

static bool is_newest(library shelf, int64_t version)
{
    const osf_definition *newest = NULL;
    bool is = take_version(shelf, 0, &newest, NULL) == OSF_OK && newest->descriptor.version == version;

    osf_definition_release(newest);
    return is;
}

/* The store keeps the source of a version that was undeployed, for the sake of its ended instances. */
static osf_status check_deployed(library shelf, int64_t version, osf_error **err)
{
    osf_directory_range range = {.pattern = {.kind = OSF_KIND_DEPLOYMENT, .name = shelf.workflow}};
    osf_arena scratch = {0};
    osf_array rows = {0};
    osf_status status = version ? osf_directory_list(shelf.store, range, &scratch, &rows, err) : OSF_OK;
    bool is_missing = status == OSF_OK && rows.count > 0;
    int64_t deployed;

    OSF_EACH (const osf_directory_row, row, rows)
        is_missing &= !osf_text_to_int(row->item, &deployed) || deployed != version;
    osf_arena_release(&scratch);
    if (!is_missing || is_newest(shelf, version))
        return status;
    return osf_fail(err, OSF_ENOTFOUND, "version %" PRId64 " of the workflow \"%s\" is not deployed", version,
                    shelf.workflow);
}

static osf_status check_request(const osf_workflow *workflow, const osf_migration *migration, osf_error **err)
{
    if (workflow->caller.name && !workflow->caller.is_administrator)
        return osf_fail(err, OSF_EFORBIDDEN,
                        "only the application or an administrator may migrate instances; "
                        "to record who asked, name an actor instead of a caller");
    if (migration->version < 0)
        return osf_fail(err, OSF_EARGUMENT, "a version is a number from 1");
    for (size_t i = 0; i < osf_map_count(migration->steps); i++)
        if (osf_map_value_at(migration->steps, i).type != OSF_TEXT)
            return osf_fail(err, OSF_EARGUMENT, "the step \"%.200s\" must be mapped to text: a key or a name",
                            osf_map_key_at(migration->steps, i));
    return OSF_OK;
}

static osf_status refuse_step(const osf_definition *definition, const char *word, osf_error **err)
{
    return osf_fail(err, OSF_EARGUMENT,
                    "the mapping names \"%.200s\", which is neither the key nor the name of exactly one step in "
                    "version %" PRId64 " of \"%s\"",
                    word, definition->descriptor.version, definition->descriptor.name);
}

/* A misspelt step would otherwise go to its namesake unnoticed. `from` may be NULL. */
static osf_status check_mapping(const osf_map *steps, const osf_definition *from, const osf_definition *to,
                                osf_error **err)
{
    for (size_t i = 0; i < osf_map_count(steps); i++) {
        const char *target = osf_value_text(osf_map_value_at(steps, i));
        if (from && !osf_activity_called(from, osf_map_key_at(steps, i)))
            return refuse_step(from, osf_map_key_at(steps, i), err);
        if (!osf_activity_called(to, target))
            return refuse_step(to, target, err);
    }
    return OSF_OK;
}

/* Whether an instance would leave `to` again by itself. A workflow that is gone has no newest version. */
static osf_status needs_pin(library shelf, const osf_definition *to, bool *does, osf_error **err)
{
    const osf_definition *newest = NULL;
    osf_status status = to->language->follows_newest ? take_version(shelf, 0, &newest, NULL) : OSF_ENOTFOUND;

    if (status != OSF_OK && status != OSF_ENOTFOUND)
        OSF_TRY(take_version(shelf, 0, &newest, err));
    *does = newest && newest->descriptor.version > to->descriptor.version;
    osf_definition_release(newest);
    return OSF_OK;
}

static osf_status move_from(osf_context *context, library shelf, const osf_definition *from, request *self)
{
    const osf_definition *to = context->process->definition;
    const osf_map *steps = self->migration.steps;
    bool stays = from->descriptor.version == to->descriptor.version;
    bool pins;

    OSF_TRY(needs_pin(shelf, to, &pins, &context->error));

    bool repins = pins != osf_instance_is_pinned(&context->process->instance);
    if ((self->is_there = stays && !repins))
        return osf_context_fail(context, OSF_ESTATE, "it is already on version %" PRId64, to->descriptor.version);
    if (!self->is_checked && !stays)
        OSF_TRY(check_mapping(steps, from, to, &context->error));
    if (repins) {
        osf_map *data = osf_process_data(context);
        if (data)
            osf_map_remove(data, OSF_PINNED);
        OSF_TRY(!data ? OSF_ENOMEM : pins ? osf_map_put(data, OSF_PINNED, osf_bool(true)) : OSF_OK);
    }
    return osf_migrate_instance(context, from, stays ? NULL : steps);
}

static osf_status name_actor(osf_context *context, const char *actor)
{
    if (context->caller->name || !actor || !*actor)
        return OSF_OK;
    OSF_TRY(osf_context_check_name(context, "the actor of a migration", actor));

    osf_caller *caller = OSF_NEW(context->arena, osf_caller);
    if (!caller)
        return OSF_ENOMEM;
    *caller = (osf_caller){.name = actor, .is_administrator = true};
    context->caller = caller;
    return osf_arena_keep(context->arena, actor, &caller->name);
}

/* Loading may have put the instance on the newest version, by keys alone. It moves from the one that is stored. */
static osf_status migrate(osf_context *context, const osf_command *command)
{
    request *self = (request *)command->argument;
    osf_process *process = context->process;
    library shelf = {context->engine->catalog, context->store, process->instance.entry.workflow};
    const osf_definition *from, *to;
    osf_instance stored = {0};

    self->is_there = osf_state_is_final(process->instance.entry.state);
    if (self->is_there)
        return osf_context_fail(context, OSF_ESTATE, "it has ended");
    OSF_TRY(name_actor(context, self->migration.actor));
    if (self->migration.dry_run)
        context->wants_lease = &self->meets_effect;
    OSF_TRY(osf_instance_unpack(context->arena, process->change.old_image, &stored));
    OSF_TRY(self->is_checked ? OSF_OK : check_deployed(shelf, self->migration.version, &context->error));
    OSF_TRY(take_version(shelf, self->migration.version, &to, &context->error));
    osf_definition_release(process->definition);
    process->definition = to;
    OSF_TRY(take_version(shelf, stored.entry.version, &from, &context->error));

    osf_status status = move_from(context, shelf, from, self);
    osf_definition_release(from);
    if (status != OSF_OK || !self->migration.dry_run)
        return status;
    /* The end of a command opens new votes only if it is to be committed. */
    OSF_TRY(osf_agenda_drain(context));
    return osf_ballots_open_all(context);
}

static osf_status run(osf_workflow *workflow, osf_command command, request *self, osf_error **err)
{
    osf_status status;

    command.verb = "migrate";
    command.run = migrate;
    command.item = self->migration.version;
    command.argument = self;
    if (!self->migration.dry_run)
        return osf_command_change(workflow, &command, err);
    osf_free(osf_command_result(workflow, command, 1, &status, err));
    if (!self->meets_effect)
        return status;
    if (err)
        osf_error_free(*err);
    osf_error_begin(err);
    return OSF_OK;
}

osf_status osf_workflow_migrate(osf_workflow *workflow, osf_id id, const osf_migration *migration,
                                const osf_inputs *inputs, osf_error **err)
{
    request self = {.migration = migration ? *migration : (osf_migration){0}};
    osf_command command = {.id = id, .inputs = inputs};
    osf_configuration *configuration;
    osf_arena scratch = {0};

    osf_error_begin(err);

    osf_status status = osf_request_check(workflow, inputs, &configuration, err);
    if (status == OSF_OK)
        status = check_request(workflow, &self.migration, err);
    /* So that an idempotency key tells one mapping from another. */
    if (status == OSF_OK && self.migration.steps &&
        !(command.signal.name = osf_value_to_json(&scratch, osf_map_value((osf_map *)self.migration.steps))))
        status = OSF_ENOMEM;
    if (status == OSF_OK)
        status = run(workflow, command, &self, err);
    osf_arena_release(&scratch);
    return osf_error_end(err, status);
}

/* The move of many. */
typedef struct sweep {
    osf_workflow *workflow;
    const osf_migration_range *range;
    const osf_inputs *inputs;
    osf_migration migration; /* with its version settled */
    bool pins;
    osf_migration_report *report;
    osf_array refusals;
} sweep;

static osf_status find_in_any_version(library shelf, int64_t last, const char *word, osf_error **err)
{
    for (int64_t version = last; version > 0; version--) {
        const osf_definition *definition;
        osf_status status = take_version(shelf, version, &definition, NULL);
        if (status == OSF_ENOTFOUND || status == OSF_EDEFINITION)
            continue;
        OSF_TRY(status);

        bool has_it = osf_activity_called(definition, word) != NULL;
        osf_definition_release(definition);
        if (has_it)
            return OSF_OK;
    }
    return osf_fail(err, OSF_EARGUMENT, "the mapping names \"%.200s\", which is a step in no version of \"%s\"", word,
                    shelf.workflow);
}

static osf_status check_sources(library shelf, const sweep *self, const osf_definition *to, osf_error **err)
{
    const osf_map *steps = self->migration.steps;
    const osf_definition *other;

    if (!self->range->version && osf_map_count(steps) == 0)
        return OSF_OK;
    OSF_TRY(take_version(shelf, self->range->version, &other, err));

    osf_status status = check_mapping(steps, self->range->version ? other : NULL, to, err);
    for (size_t i = 0; status == OSF_OK && !self->range->version && i < osf_map_count(steps); i++)
        status = find_in_any_version(shelf, other->descriptor.version, osf_map_key_at(steps, i), err);
    osf_definition_release(other);
    return status;
}

static osf_status prepare(sweep *self, osf_error **err)
{
    const osf_inputs *inputs = self->inputs;
    osf_configuration *configuration;
    const osf_definition *to;

    OSF_TRY(osf_request_check(self->workflow, inputs, &configuration, err));
    OSF_TRY(check_request(self->workflow, &self->migration, err));
    if (!self->range || !self->range->workflow || self->range->version < 0)
        return osf_fail(err, OSF_EARGUMENT, "say which workflow's instances to migrate, and of which version if any");
    if (inputs && (inputs->idempotency_key || inputs->revision))
        return osf_fail(err, OSF_EARGUMENT, "an idempotency key or a revision is for one instance, not for many");

    osf_store *store = self->workflow->joined ? self->workflow->joined : configuration->engine.store;
    library shelf = {configuration->engine.catalog, store, self->range->workflow};
    OSF_TRY(check_deployed(shelf, self->migration.version, err));
    OSF_TRY(take_version(shelf, self->migration.version, &to, err));
    self->report->version = self->migration.version = to->descriptor.version;

    osf_status status = check_sources(shelf, self, to, err);
    if (status == OSF_OK)
        status = needs_pin(shelf, to, &self->pins, err);
    osf_definition_release(to);
    return status;
}

static osf_status note_refusal(sweep *self, osf_id id, const osf_error *error)
{
    osf_arena *arena = osf_result_arena(self->report);
    osf_migration_refusal *refusal = OSF_NEW(arena, osf_migration_refusal);

    if (!refusal)
        return OSF_ENOMEM;
    refusal->instance = id;
    OSF_TRY(osf_arena_keep(arena, osf_error_message(error), &refusal->reason));
    return osf_array_add(&self->refusals, arena, refusal);
}

/* What is wrong with one instance goes into the report; what is wrong with the store ends the sweep. */
static osf_status move_one(sweep *self, osf_id id, osf_error **err)
{
    request one = {self->migration, .is_checked = true};
    osf_error *error = NULL;
    osf_status status = run(self->workflow, (osf_command){.id = id, .inputs = self->inputs}, &one, &error);

    if (status == OSF_OK)
        self->report->moved++;
    else if (status == OSF_ENOMEM || status == OSF_EBUSY || status == OSF_EUNKNOWN)
        osf_error_repeat(err, error);
    else
        status = one.is_there ? OSF_OK : note_refusal(self, id, error);
    osf_error_free(error);
    return status;
}

/* Those on the version itself matter only if they are yet to be pinned there. */
static osf_status find_page(const sweep *self, osf_id after, osf_matches **page, osf_error **err)
{
    osf_query *query = osf_query_new();

    osf_query_where(query, "workflow", OSF_EQUAL, osf_text(self->range->workflow));
    osf_query_where(query, "id", OSF_GREATER, osf_int(after));
    osf_query_where(query, "state", OSF_NOT_EQUAL, osf_text(osf_state_name(OSF_COMPLETED)));
    osf_query_where(query, "state", OSF_NOT_EQUAL, osf_text(osf_state_name(OSF_KILLED)));
    if (self->range->version)
        osf_query_where(query, "version", OSF_EQUAL, osf_int(self->range->version));
    if (!self->pins)
        osf_query_where(query, "version", OSF_NOT_EQUAL, osf_int(self->migration.version));

    osf_status status = osf_workflow_query(self->workflow, query, NULL, INSTANCES_IN_A_PAGE, page, err);
    osf_query_free(query);
    return status;
}

static osf_status move_all(sweep *self, osf_error **err)
{
    osf_id last = self->range->after;

    for (bool has_more = true; has_more && !self->report->next;) {
        osf_matches *page;
        osf_status status = OSF_OK;
        OSF_TRY(find_page(self, last, &page, err));
        for (size_t i = 0; status == OSF_OK && i < page->count && !self->report->next; i++) {
            if (self->refusals.count == OSF_MIGRATION_REFUSALS_MAX)
                self->report->next = last;
            else
                status = move_one(self, last = page->items[i]->entry->id, err);
        }
        has_more = page->next != NULL;
        osf_free(page);
        OSF_TRY(status);
    }
    self->report->refusal_count = self->refusals.count;
    self->report->refusals = (const osf_migration_refusal *const *)self->refusals.items;
    return OSF_OK;
}

osf_status osf_workflow_migrate_all(osf_workflow *workflow, const osf_migration_range *range,
                                    const osf_migration *migration, const osf_inputs *inputs,
                                    osf_migration_report **report, osf_error **err)
{
    sweep self = {workflow, range, inputs, migration ? *migration : (osf_migration){0},
                  .report = osf_result_new(sizeof **report)};

    osf_error_begin(err);

    osf_status status = self.report ? prepare(&self, err) : OSF_ENOMEM;
    if (status == OSF_OK)
        status = move_all(&self, err);
    if (status != OSF_OK)
        osf_free(self.report);
    *report = status == OSF_OK ? self.report : NULL;
    return osf_error_end(err, status);
}
