/* The operations that show administrators the state of all workflows. */
#include "lib/approvals/offers.h"
#include "lib/definitions/catalog.h"
#include "lib/kernel/configuration.h"
#include "lib/operations/forms.h"

#include <osflow/deployment.h>
#include <stdlib.h>

static int by_place(const void *left, const void *right)
{
    const osf_tally *a = *(const osf_tally *const *)left;
    const osf_tally *b = *(const osf_tally *const *)right;
    int order = strcmp(a->workflow, b->workflow);

    order = order ? order : strcmp(a->activity, b->activity);
    return order ? order : (a->version < b->version) - (a->version > b->version);
}

/* By workflow, activity and falling version. */
static osf_status tally(osf_request *request, osf_time *now, osf_array *tallies, osf_error **err)
{
    const osf_engine *engine = &request->configuration->engine;

    if (!engine->store->type->tally)
        return osf_fail(err, OSF_ECONFIG, "this store cannot count what waits");
    *now = engine->clock(engine->clock_data);
    OSF_TRY(engine->store->type->tally(engine->store, *now, request->arena, tallies, err));
    if (tallies->count > 1)
        qsort(tallies->items, tallies->count, sizeof *tallies->items, by_place);
    return OSF_OK;
}

static osf_status put_wait(osf_request *request, osf_map *row, const osf_tally *sum, osf_time now, osf_error **err)
{
    const osf_engine *engine = &request->configuration->engine;
    const osf_definition *definition;

    OSF_TRY(osf_catalog_version(engine->catalog, engine->store, sum->workflow, sum->version, &definition, err));

    const osf_activity *activity = osf_definition_activity(definition, sum->activity);
    osf_reply_put(request, row, "workflow", osf_text(sum->workflow));
    osf_reply_put(request, row, "activity", osf_text(sum->activity));
    osf_reply_put(request, row, "name", osf_text(activity ? osf_activity_title(activity) : sum->activity));
    osf_reply_put(request, row, "count", osf_int(sum->count));
    osf_reply_put(request, row, "mean", osf_int(sum->count > 0 ? sum->waited / sum->count : 0));
    osf_reply_put(request, row, "longest", osf_int(now - sum->oldest));
    osf_reply_time(request, row, "since", sum->oldest);
    osf_definition_release(definition);
    return OSF_OK;
}

static bool is_same_place(const osf_tally *a, const osf_tally *b)
{
    return osf_text_equal(a->workflow, b->workflow) && osf_text_equal(a->activity, b->activity);
}

static osf_status waits(osf_request *request, osf_error **err)
{
    const char *only = osf_request_text(request, "workflow");
    osf_list *list = osf_reply_list(request, request->reply, "waits");
    osf_array tallies = {0};
    osf_time now = 0;

    OSF_TRY(tally(request, &now, &tallies, err));
    for (size_t i = 0; i < tallies.count;) {
        osf_tally *sum = tallies.items[i++];
        while (i < tallies.count && is_same_place(sum, tallies.items[i]))
            osf_tally_add(sum, tallies.items[i++]);
        if (!only || osf_text_equal(only, sum->workflow))
            OSF_TRY(put_wait(request, osf_reply_row(request, list), sum, now, err));
    }
    return OSF_OK;
}

static void put_versions(osf_request *request, osf_map *into, int64_t newest, const osf_deployments *deployed)
{
    osf_list *list = osf_reply_list(request, into, "versions");
    size_t left = deployed->count;

    if (left > 0 && deployed->items[left - 1]->version > newest)
        newest = deployed->items[left - 1]->version;
    for (int64_t version = newest; version > 0; version--) {
        const osf_deployment *deployment =
            left > 0 && deployed->items[left - 1]->version == version ? deployed->items[--left] : NULL;
        osf_map *row = osf_reply_row(request, list);
        osf_reply_put(request, row, "version", osf_int(version));
        osf_reply_time(request, row, "deployed", deployment ? deployment->time : 0);
    }
}

/* The version that serves, which may be the last good one, or none. */
static int64_t put_serving(osf_request *request, osf_map *row, const char *name)
{
    static const osf_descriptor none;
    osf_descriptor *found = NULL;
    osf_status status = osf_workflow_descriptor(request->workflow, name, &found, NULL);
    const osf_descriptor *descriptor = status == OSF_OK ? found : &none;
    int64_t version = descriptor->version;

    if (status == OSF_ENOMEM)
        request->reply_status = status;
    osf_reply_put(request, row, "workflow", osf_text(name));
    osf_reply_label(request, row, "title", osf_label_of(descriptor->meta, name));
    osf_reply_put(request, row, "language", osf_text(descriptor->language));
    osf_reply_put(request, row, "version", version ? osf_int(version) : osf_null());
    osf_reply_put(request, row, "file", osf_text(descriptor->file));
    osf_free(found);
    return version;
}

static osf_status put_definition(osf_request *request, osf_map *row, const char *name, osf_error **err)
{
    osf_deployments *deployed;
    osf_error *fault = NULL;

    OSF_TRY(osf_deployment_list(request->configuration, name, &deployed, err));

    osf_status status = osf_configuration_verify(request->configuration, name, &fault);
    put_versions(request, row, put_serving(request, row, name), deployed);
    osf_reply_put(request, row, "error", osf_text(status == OSF_OK ? NULL : osf_error_message(fault)));
    osf_error_free(fault);
    osf_free(deployed);
    return status == OSF_ENOMEM ? status : OSF_OK;
}

static osf_status definitions(osf_request *request, osf_error **err)
{
    osf_list *list = osf_reply_list(request, request->reply, "definitions");
    osf_status status = OSF_OK;
    osf_names *names;

    OSF_TRY(osf_workflow_names(request->workflow, &names, err));
    for (size_t i = 0; i < names->count && status == OSF_OK; i++)
        status = put_definition(request, osf_reply_row(request, list), names->items[i], err);
    osf_free(names);
    return status;
}

static const osf_parameter only_workflow = {.name = "workflow", .summary = "only this one", .positional = true};

const osf_operation osf_overview_operations[] = {
    {
        .name = "waits",
        .route = "GET /waits",
        .summary = "count what waits at each step, and for how many milliseconds",
        .parameters = OSF_PARAMETERS(&only_workflow),
        .result =
            "waits: [{workflow, activity?, name?, count: integer, mean: integer, longest: integer, since: time?}]",
        .details = OSF_WORDS("waits.activity", "waits.longest"),
        .access = OSF_ACCESS_ADMINISTRATOR,
        .run = waits,
    },
    {
        .name = "definitions",
        .route = "GET /definitions",
        .summary = "list the workflows with their versions, and why any does not load",
        .parameters = OSF_NO_PARAMETERS,
        .result = "definitions: [{workflow, title?, title-zh?, language?, version: integer?, file?, versions: "
                  "[{version: integer, deployed: time?}], error?}]",
        .details = OSF_WORDS("definitions.title-zh", "definitions.versions"),
        .access = OSF_ACCESS_ADMINISTRATOR,
        .run = definitions,
    },
    {0},
};
