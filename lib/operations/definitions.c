/* The operations on workflows themselves. */
#include "lib/commands/command.h"
#include "lib/operations/forms.h"

static osf_status workflows(osf_request *request, osf_error **err)
{
    osf_names *names;

    OSF_TRY(osf_workflow_names(request->workflow, &names, err));
    osf_reply_names(request, request->reply, "workflows", names);
    osf_free(names);
    return OSF_OK;
}

/* The actions in `into` under `name`, each with the inputs that it takes. A NULL `at` has none of its own. */
static void put_actions(osf_request *request, osf_map *into, const char *name, const osf_definition *definition,
                        const osf_activity *at, const osf_actions *actions)
{
    osf_reply_actions(request, into, name, actions);
    for (size_t i = 0; i < actions->count && request->reply_status == OSF_OK; i++) {
        const osf_action *action = actions->items[i];
        osf_reply_form(request, osf_list_get(osf_map_get(into, name).as.list, i).as.map,
                       actions == &definition->descriptor.initial_actions ? osf_form_of_start(definition, action)
                                                                          : osf_form_of_action(definition, at, action));
    }
}

static const osf_activity *activity_of(const osf_definition *definition, const osf_step_descriptor *step)
{
    char digits[OSF_INT_TEXT_SIZE];
    const osf_activity *found = osf_definition_activity(
        definition, definition->language->steps_are_tasks ? osf_int_to_text(step->id, digits) : step->name);

    for (size_t i = 0; !found && i < definition->activities.count; i++) {
        const osf_activity *activity = definition->activities.items[i];
        found = activity->name && osf_text_equal(activity->name, step->name) ? activity : NULL;
    }
    return found;
}

static void put_steps(osf_request *request, const osf_definition *definition)
{
    osf_list *list = osf_reply_list(request, request->reply, "steps");

    for (size_t i = 0; i < definition->descriptor.step_count; i++) {
        const osf_step_descriptor *step = definition->descriptor.steps[i];
        const osf_activity *activity = activity_of(definition, step);
        osf_map *row = osf_reply_row(request, list);
        osf_reply_number(request, row, "id", step->id);
        osf_reply_put(request, row, "name", osf_text(step->name));
        put_actions(request, row, "actions", definition, activity, &step->actions);
        osf_reply_map(request, row, "meta", step->meta);
        osf_reply_form(request, row, osf_form_of_action(definition, activity, NULL));
    }
}

static osf_status put_descriptor(osf_context *context, const osf_command *command)
{
    const osf_definition *definition = context->process->definition;
    const osf_descriptor *descriptor = &definition->descriptor;
    bool sees_paths = !context->caller->is_person || context->caller->is_administrator;
    osf_request *request = command->data;

    osf_reply_put(request, request->reply, "workflow", osf_text(descriptor->name));
    osf_reply_put(request, request->reply, "version", osf_int(descriptor->version));
    osf_reply_put(request, request->reply, "language", osf_text(descriptor->language));
    osf_reply_put(request, request->reply, "file", osf_text(sees_paths ? descriptor->file : NULL));
    osf_reply_map(request, request->reply, "meta", descriptor->meta);
    osf_reply_form(request, request->reply, osf_form_of_start(definition, NULL));
    put_actions(request, request->reply, "initial-actions", definition, NULL, &descriptor->initial_actions);
    put_actions(request, request->reply, "global-actions", definition, NULL, &descriptor->global_actions);
    put_steps(request, definition);
    return OSF_OK;
}

static osf_status describe(osf_request *request, osf_error **err)
{
    osf_command command = {.run = put_descriptor, .workflow = osf_request_text(request, "workflow"), .data = request};

    return osf_command_read(request->workflow, &command, NULL, err);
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

#define ACTIONS "actions: [{" OSF_ACTION_RESULT ", " OSF_FORM_RESULT "}]"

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
        .result = "workflow, version: integer, language, file?, meta: map, " OSF_FORM_RESULT ", initial-" ACTIONS
                  ", global-" ACTIONS ", steps: [{id: integer?, name?, " ACTIONS ", meta: map, " OSF_FORM_RESULT "}]",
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
