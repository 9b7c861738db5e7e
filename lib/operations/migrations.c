/* The operations that move instances to another version. */
#include "lib/basics/text.h"
#include "lib/basics/value.h"
#include "lib/operations/operation.h"

#include <osflow/approval.h>

/* An OSWorkflow step's key is its id, which JSON may give as a number. */
static osf_status read_migration(osf_request *request, osf_migration *migration)
{
    osf_value given = osf_map_get(request->members, "steps");
    osf_map *steps = osf_map_clone(request->arena, given.type == OSF_MAP ? given.as.map : NULL);
    char digits[OSF_INT_TEXT_SIZE];

    if (!steps)
        return OSF_ENOMEM;
    for (size_t i = 0; i < steps->count; i++) {
        const osf_map_entry *entry = &steps->entries[i];
        if (entry->value.type == OSF_INT)
            OSF_TRY(osf_map_set(steps, entry->key, osf_text(osf_int_to_text(entry->value.as.integer, digits))));
    }
    *migration = (osf_migration){osf_request_int(request, "version", 0), steps, osf_request_flag(request, "dry-run"),
                                 osf_request_text(request, "actor")};
    return OSF_OK;
}

static osf_status migrate(osf_request *request, osf_error **err)
{
    osf_migration migration;

    OSF_TRY(read_migration(request, &migration));
    return osf_workflow_migrate(request->workflow, osf_request_id(request), &migration, request->inputs, err);
}

static osf_status migrate_all(osf_request *request, osf_error **err)
{
    osf_migration_range range = {osf_request_text(request, "workflow"), osf_request_int(request, "from", 0),
                                 osf_request_int(request, "after", 0)};
    osf_migration migration;
    osf_migration_report *report;

    OSF_TRY(read_migration(request, &migration));
    OSF_TRY(osf_workflow_migrate_all(request->workflow, &range, &migration, request->inputs, &report, err));
    osf_reply_put(request, request->reply, "version", osf_int(report->version));
    osf_reply_put(request, request->reply, migration.dry_run ? "movable" : "moved", osf_int(report->moved));

    osf_list *refused = osf_reply_list(request, request->reply, "refused");
    for (size_t i = 0; i < report->refusal_count; i++) {
        osf_map *row = osf_reply_row(request, refused);
        osf_reply_put(request, row, "id", osf_int(report->refusals[i]->instance));
        osf_reply_put(request, row, "reason", osf_text(report->refusals[i]->reason));
    }
    osf_reply_put(request, request->reply, "next", report->next ? osf_int(report->next) : osf_null());
    osf_free(report);
    return OSF_OK;
}

#define FROM_ONE .type = OSF_PARAMETER_INTEGER, .least = 1, .most = INT64_MAX

static const osf_parameter to_version = {
    .name = "version", .summary = "where to go; unless given, the newest", .positional = true, FROM_ONE};
static const osf_parameter from_version = {.name = "from", .summary = "only the instances on this version", FROM_ONE};
static const osf_parameter after_id = {.name = "after", .summary = "the \"next\" of an earlier reply", FROM_ONE};
static const osf_parameter mapping = {
    .name = "steps", .summary = "the new step for an old one, each by key or name", .type = OSF_PARAMETER_OBJECT};
static const osf_parameter actor = {.name = "actor", .summary = "who asks for it, for the history"};
static const osf_parameter dry_run = {
    .name = "dry-run", .summary = "only tell what would happen", .type = OSF_PARAMETER_BOOLEAN};

const osf_operation osf_migration_operations[] = {
    {
        .name = "migrate",
        .route = "POST /instances/{id}/migrate",
        .summary = "move an instance to another version",
        .parameters = OSF_CHANGE_PARAMETERS(&osf_id_parameter, &to_version, &mapping, &dry_run, &actor),
        .changes = true,
        .run = migrate,
    },
    {
        .name = "migrate-all",
        .route = "POST /workflows/{workflow}/migrate",
        .summary = "move a workflow's running instances to another version",
        .parameters = OSF_PARAMETERS(&osf_workflow_parameter, &to_version, &from_version, &mapping, &dry_run, &after_id,
                                     &actor, &osf_comment_parameter),
        .result =
            "version: integer, moved: integer?, movable: integer?, refused: [{id: integer, reason}], next: integer?",
        .changes = true,
        .run = migrate_all,
    },
    {0},
};
