/* The operations that start an instance and move it on. */
#include "lib/basics/text.h"
#include "lib/operations/operation.h"

#include <limits.h>

static int action_id(const osf_request *request)
{
    return (int)osf_request_int(request, "action", OSF_NO_ID);
}

static osf_status initialize(osf_request *request, osf_error **err)
{
    const char *name = osf_request_text(request, "workflow");
    const char *action = osf_request_text(request, "action");
    osf_id id;

    OSF_TRY(action ? osf_workflow_initialize_named(request->workflow, name, action, request->inputs, &id, err)
                   : osf_workflow_initialize(request->workflow, name, action_id(request), request->inputs, &id, err));
    osf_reply_put(request, request->reply, "id", osf_int(id));
    return OSF_OK;
}

static osf_status can_initialize_named(osf_request *request, const char *name, const char *action, bool *allowed,
                                       osf_error **err)
{
    osf_descriptor *descriptor;
    osf_status status = OSF_OK;

    OSF_TRY(osf_workflow_descriptor(request->workflow, name, &descriptor, err));
    for (size_t i = 0; status == OSF_OK && !*allowed && i < descriptor->initial_actions.count; i++) {
        const osf_action *initial = descriptor->initial_actions.items[i];
        if (initial->name && osf_text_equal(initial->name, action))
            status = osf_workflow_can_initialize(request->workflow, name, initial->id, request->inputs, allowed, err);
    }
    osf_free(descriptor);
    return status;
}

static osf_status can_initialize(osf_request *request, osf_error **err)
{
    const char *name = osf_request_text(request, "workflow");
    const char *action = osf_request_text(request, "action");
    bool allowed = false;

    OSF_TRY(action ? can_initialize_named(request, name, action, &allowed, err)
                   : osf_workflow_can_initialize(request->workflow, name, action_id(request), request->inputs, &allowed,
                                                 err));
    osf_reply_put(request, request->reply, "allowed", osf_bool(allowed));
    return OSF_OK;
}

static osf_status actions(osf_request *request, osf_error **err)
{
    osf_actions *available;

    OSF_TRY(
        osf_workflow_available_actions(request->workflow, osf_request_id(request), request->inputs, &available, err));
    osf_reply_actions(request, request->reply, "actions", available);
    osf_free(available);
    return OSF_OK;
}

static osf_status do_action(osf_request *request, osf_error **err)
{
    const char *name = osf_request_text(request, "action");

    if (name)
        return osf_workflow_do_named_action(request->workflow, osf_request_id(request), name, request->inputs, err);
    return osf_workflow_do_action(request->workflow, osf_request_id(request), action_id(request), request->inputs, err);
}

static osf_status trigger(osf_request *request, osf_error **err)
{
    return osf_workflow_trigger(request->workflow, osf_request_id(request), (int)osf_request_int(request, "trigger", 0),
                                request->inputs, err);
}

static const char *const states[] = {
    [OSF_CREATED] = "created", [OSF_ACTIVATED] = "activated", [OSF_SUSPENDED] = "suspended",
    [OSF_KILLED] = "killed",   [OSF_COMPLETED] = "completed", NULL};

static osf_status set_state(osf_request *request, osf_error **err)
{
    osf_state state = OSF_CREATED;

    while (state < OSF_COMPLETED && !osf_text_equal(states[state], osf_request_text(request, "state")))
        state++;
    return osf_workflow_set_state(request->workflow, osf_request_id(request), state, request->inputs, err);
}

static osf_status set_variables(osf_request *request, osf_error **err)
{
    return osf_workflow_set_variables(request->workflow, osf_request_id(request), request->inputs, err);
}

static osf_status signal_token(osf_request *request, osf_error **err)
{
    return osf_workflow_signal(request->workflow, osf_request_id(request), osf_request_text(request, "token"),
                               osf_request_text(request, "at"), osf_request_text(request, "transition"),
                               request->inputs, err);
}

static osf_status complete(osf_request *request, osf_error **err)
{
    return osf_workflow_complete_task(request->workflow, osf_request_task(request),
                                      osf_request_text(request, "transition"), request->inputs, err);
}

static osf_status fire(osf_request *request, osf_error **err)
{
    return osf_workflow_fire_job(request->workflow, osf_request_id(request), osf_request_int(request, "job", 0),
                                 request->inputs, err);
}

static osf_status message(osf_request *request, osf_error **err)
{
    return osf_workflow_message(request->workflow, osf_request_id(request), osf_request_text(request, "name"),
                                request->inputs, err);
}

static osf_status broadcast(osf_request *request, osf_error **err)
{
    return osf_workflow_broadcast(request->workflow, osf_request_text(request, "name"), request->inputs, err);
}

static const osf_parameter event_name = {
    .name = "name", .summary = "its name in the definition", .required = true, .positional = true};

static const osf_parameter transition = {
    .name = "transition", .summary = "the transition to take, unless it is the default", .positional = true};

static const osf_parameter token_path = {.name = "token", .summary = "the token's path, such as /a"};

static const osf_parameter waiting_at = {.name = "at", .summary = "the activity where the token waits"};

static const osf_parameter task = {.name = "task",
                                   .summary = "the task's id or name",
                                   .type = OSF_PARAMETER_ID_OR_NAME,
                                   .required = true,
                                   .positional = true,
                                   .least = 1,
                                   .most = INT64_MAX};

static const osf_parameter job = {.name = "job",
                                  .summary = "the job's id, unless it is the one due first",
                                  .type = OSF_PARAMETER_INTEGER,
                                  .positional = true,
                                  .least = 1,
                                  .most = INT64_MAX};

static const osf_parameter initial_action = {.name = "action",
                                             .summary = "the initial action's id or name, unless there is only one",
                                             .type = OSF_PARAMETER_ID_OR_NAME,
                                             .positional = true,
                                             .most = INT_MAX};

static const osf_parameter step_action = {.name = "action",
                                          .summary = "the action's id or name",
                                          .type = OSF_PARAMETER_ID_OR_NAME,
                                          .required = true,
                                          .positional = true,
                                          .least = INT_MIN,
                                          .most = INT_MAX};

static const osf_parameter trigger_id = {.name = "trigger",
                                         .summary = "the trigger function's id",
                                         .type = OSF_PARAMETER_INTEGER,
                                         .required = true,
                                         .positional = true,
                                         .least = INT_MIN,
                                         .most = INT_MAX};

static const osf_parameter new_state = {
    .name = "state", .summary = "the new state", .required = true, .positional = true, .choices = states};

const osf_operation osf_acting_operations[] = {
    {
        .name = "initialize",
        .verb = "start",
        .route = "POST /instances",
        .summary = "start an instance of a workflow",
        .parameters = OSF_CHANGE_PARAMETERS(&osf_workflow_parameter, &initial_action, &osf_business_key_parameter),
        .result = "id: integer",
        .details = OSF_WORDS("id"),
        .access = OSF_ACCESS_USER,
        .changes = true,
        .run = initialize,
    },
    {
        .name = "can-initialize",
        .route = "GET /workflows/{workflow}/can-start",
        .summary = "say whether the caller may start a workflow",
        .parameters = OSF_PARAMETERS(&osf_workflow_parameter, &initial_action),
        .result = "allowed: boolean",
        .access = OSF_ACCESS_USER,
        .run = can_initialize,
    },
    {
        .name = "actions",
        .route = "GET /instances/{id}/actions",
        .summary = "list the actions that the caller can do now",
        .parameters = OSF_PARAMETERS(&osf_id_parameter),
        .result = "actions: [{" OSF_ACTION_RESULT "}]",
        .details = OSF_WORDS("actions.automatic", "actions.meta"),
        .access = OSF_ACCESS_PARTICIPANT,
        .run = actions,
    },
    {
        .name = "do",
        .route = "POST /instances/{id}/actions/{action}",
        .summary = "do an action",
        .parameters = OSF_CHANGE_PARAMETERS(&osf_id_parameter, &step_action),
        .access = OSF_ACCESS_PARTICIPANT,
        .changes = true,
        .run = do_action,
    },
    {
        .name = "signal",
        .route = "POST /instances/{id}/signal",
        .summary = "move a waiting token on",
        .parameters = OSF_CHANGE_PARAMETERS(&osf_id_parameter, &transition, &token_path, &waiting_at),
        .access = OSF_ACCESS_ADMINISTRATOR,
        .changes = true,
        .run = signal_token,
    },
    {
        .name = "complete",
        .route = "POST /instances/{id}/tasks/{task}/complete",
        .summary = "complete a task",
        .parameters = OSF_CHANGE_PARAMETERS(&osf_id_parameter, &task, &transition),
        .access = OSF_ACCESS_PARTICIPANT,
        .changes = true,
        .run = complete,
    },
    {
        .name = "fire",
        .route = "POST /instances/{id}/jobs/{job}/fire",
        .summary = "run a timer or async job now, due or not",
        .parameters = OSF_CHANGE_PARAMETERS(&osf_id_parameter, &job),
        .access = OSF_ACCESS_ADMINISTRATOR,
        .changes = true,
        .run = fire,
    },
    {
        .name = "message",
        .route = "POST /instances/{id}/messages/{name}",
        .summary = "send a BPMN message to an instance",
        .parameters = OSF_CHANGE_PARAMETERS(&osf_id_parameter, &event_name),
        .access = OSF_ACCESS_ADMINISTRATOR,
        .changes = true,
        .run = message,
    },
    {
        .name = "broadcast",
        .route = "POST /signals/{name}",
        .summary = "send a BPMN signal to all who listen for it",
        .parameters = OSF_PARAMETERS(&event_name),
        .access = OSF_ACCESS_ADMINISTRATOR,
        .changes = true,
        .run = broadcast,
    },
    {
        .name = "trigger",
        .route = "POST /instances/{id}/triggers/{trigger}",
        .summary = "run a trigger function",
        .parameters = OSF_CHANGE_PARAMETERS(&osf_id_parameter, &trigger_id),
        .access = OSF_ACCESS_ADMINISTRATOR,
        .changes = true,
        .run = trigger,
    },
    {
        .name = "set-state",
        .route = "PUT /instances/{id}/state",
        .summary = "suspend, activate, kill or complete an instance",
        .parameters = OSF_CHANGE_PARAMETERS(&osf_id_parameter, &new_state),
        .access = OSF_ACCESS_ADMINISTRATOR,
        .changes = true,
        .run = set_state,
    },
    {
        .name = "set-variables",
        .route = "PATCH /instances/{id}/variables",
        .summary = "set a variable of an instance to each input",
        .parameters = OSF_CHANGE_PARAMETERS(&osf_id_parameter),
        .access = OSF_ACCESS_ADMINISTRATOR,
        .changes = true,
        .run = set_variables,
    },
    {0},
};
