/* The operations on workflows themselves. */
#include "lib/operations/operation.h"

static osf_status workflows(osf_request *request, osf_error **err)
{
    osf_names *names;

    OSF_TRY(osf_workflow_names(request->workflow, &names, err));
    osf_reply_names(request, request->reply, "workflows", names);
    osf_free(names);
    return OSF_OK;
}

static void put_steps(osf_request *request, const osf_descriptor *descriptor)
{
    osf_list *list = osf_reply_list(request, request->reply, "steps");

    for (size_t i = 0; i < descriptor->step_count; i++) {
        const osf_step_descriptor *step = descriptor->steps[i];
        osf_map *row = osf_reply_row(request, list);
        osf_reply_number(request, row, "id", step->id);
        osf_reply_put(request, row, "name", osf_text(step->name));
        osf_reply_actions(request, row, "actions", &step->actions);
        osf_reply_map(request, row, "meta", step->meta);
    }
}

static osf_status describe(osf_request *request, osf_error **err)
{
    osf_descriptor *descriptor;

    OSF_TRY(osf_workflow_descriptor(request->workflow, osf_request_text(request, "workflow"), &descriptor, err));
    osf_reply_put(request, request->reply, "workflow", osf_text(descriptor->name));
    osf_reply_put(request, request->reply, "version", osf_int(descriptor->version));
    osf_reply_put(request, request->reply, "language", osf_text(descriptor->language));
    osf_reply_put(request, request->reply, "file", osf_text(descriptor->file));
    osf_reply_map(request, request->reply, "meta", descriptor->meta);
    osf_reply_actions(request, request->reply, "initial-actions", &descriptor->initial_actions);
    osf_reply_actions(request, request->reply, "global-actions", &descriptor->global_actions);
    put_steps(request, descriptor);
    osf_free(descriptor);
    return OSF_OK;
}

/* Also those not used so far, which in a process that has just started is all of them. */
static osf_status reload(osf_request *request, osf_error **err)
{
    osf_status status = OSF_OK;
    osf_names *names;

    OSF_TRY(osf_configuration_reload(request->configuration, err));
    OSF_TRY(osf_workflow_names(request->workflow, &names, err));
    for (size_t i = 0; i < names->count && status == OSF_OK; i++)
        status = osf_configuration_verify(request->configuration, names->items[i], err);
    osf_free(names);
    return status;
}

const osf_operation osf_definition_operations[] = {
    {
        .name = "workflows",
        .route = "GET /workflows",
        .summary = "list the workflows that can be started",
        .parameters = OSF_NO_PARAMETERS,
        .result = "workflows: [name]",
        .access = OSF_ACCESS_USER,
        .run = workflows,
    },
    {
        .name = "describe",
        .route = "GET /workflows/{workflow}",
        .summary = "show the steps and actions of a workflow",
        .parameters = OSF_PARAMETERS(&osf_workflow_parameter),
        .result = "workflow, version, language, file, meta, initial-actions, global-actions, steps",
        .details = OSF_WORDS("initial-actions.automatic", "initial-actions.meta", "global-actions.meta", "steps.meta"),
        .access = OSF_ACCESS_USER,
        .run = describe,
    },
    {
        .name = "reload",
        .route = "POST /reload",
        .summary = "look for changed definitions now, and report a broken one",
        .parameters = OSF_NO_PARAMETERS,
        .access = OSF_ACCESS_ADMINISTRATOR,
        .run = reload,
    },
    {0},
};
