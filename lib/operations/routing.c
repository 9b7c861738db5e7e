/* The operations that send a request back, take an action back, or end a request. */
#include "lib/operations/operation.h"

#include <osflow/approval.h>

static osf_status send_back(osf_request *request, osf_error **err)
{
    osf_value to = osf_map_get(request->members, "to");
    const char *step = to.type == OSF_INT ? osf_value_to_json(request->arena, to) : osf_value_text(to);

    if (to.type == OSF_INT && !step)
        return OSF_ENOMEM;
    return osf_workflow_return(request->workflow, osf_request_task(request), step,
                               osf_request_flag(request, "straight-back") ? OSF_STRAIGHT_BACK : OSF_THROUGH_AGAIN,
                               request->inputs, err);
}

static osf_status list_targets(osf_request *request, osf_error **err)
{
    osf_return_targets *targets;

    OSF_TRY(osf_workflow_return_targets(request->workflow, osf_request_task(request), &targets, err));

    osf_list *list = osf_reply_list(request, request->reply, "targets");
    for (size_t i = 0; i < targets->count; i++) {
        const osf_return_target *target = targets->items[i];
        osf_map *row = osf_reply_row(request, list);
        osf_reply_put(request, row, "to", osf_text(target->step));
        osf_reply_put(request, row, "name", osf_text(target->name));
        osf_reply_put(request, row, "applicant", osf_bool(target->is_applicant));
        osf_reply_names(request, row, "done-by", &target->done_by);
    }
    osf_free(targets);
    return OSF_OK;
}

static osf_status resubmit(osf_request *request, osf_error **err)
{
    return osf_workflow_resubmit(request->workflow, osf_request_id(request), request->inputs, err);
}

static osf_status withdraw(osf_request *request, osf_error **err)
{
    return osf_workflow_withdraw(request->workflow, osf_request_id(request), request->inputs, err);
}

static osf_status cancel(osf_request *request, osf_error **err)
{
    return osf_workflow_cancel(request->workflow, osf_request_id(request), request->inputs, err);
}

static const osf_parameter to = {.name = "to",
                                 .summary = "the earlier step's id or name; without it, the applicant",
                                 .type = OSF_PARAMETER_ID_OR_NAME};
static const osf_parameter straight_back = {.name = "straight-back",
                                            .summary = "skip the steps in between afterwards, if they still hold",
                                            .type = OSF_PARAMETER_BOOLEAN};

const osf_operation osf_routing_operations[] = {
    {
        .name = "return",
        .route = "POST /instances/{id}/tasks/{task}/return",
        .summary = "send a task back to an earlier step or to the applicant",
        .parameters = OSF_CHANGE_PARAMETERS(&osf_id_parameter, &osf_task_parameter, &to, &straight_back),
        .access = OSF_ACCESS_PARTICIPANT,
        .changes = true,
        .run = send_back,
    },
    {
        .name = "return-targets",
        .route = "GET /instances/{id}/tasks/{task}/return-targets",
        .summary = "list where a task can be returned to, newest first",
        .parameters = OSF_PARAMETERS(&osf_id_parameter, &osf_task_parameter),
        .result = "targets: [{to?, name?, applicant: boolean, done-by: [name]}]",
        .access = OSF_ACCESS_PARTICIPANT,
        .run = list_targets,
    },
    {
        .name = "resubmit",
        .route = "POST /instances/{id}/resubmit",
        .summary = "amend a request that was returned to the applicant, and submit it again",
        .parameters = OSF_CHANGE_PARAMETERS(&osf_id_parameter),
        .access = OSF_ACCESS_PARTICIPANT,
        .changes = true,
        .run = resubmit,
    },
    {
        .name = "withdraw",
        .route = "POST /instances/{id}/withdraw",
        .summary = "take back the caller's action, while nobody has acted after it",
        .parameters = OSF_CHANGE_PARAMETERS(&osf_id_parameter),
        .access = OSF_ACCESS_PARTICIPANT,
        .changes = true,
        .run = withdraw,
    },
    {
        .name = "cancel",
        .route = "POST /instances/{id}/cancel",
        .summary = "end the caller's own request",
        .parameters = OSF_CHANGE_PARAMETERS(&osf_id_parameter),
        .access = OSF_ACCESS_PARTICIPANT,
        .changes = true,
        .run = cancel,
    },
    {0},
};
