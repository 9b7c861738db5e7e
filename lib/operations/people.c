/* The operations that bring other people in: transfer, delegation, substitutes, copies and reminders. */
#include "lib/operations/operation.h"

#include <osflow/approval.h>

static osf_status transfer(osf_request *request, osf_error **err)
{
    return osf_workflow_transfer_task(request->workflow, osf_request_task(request), osf_request_text(request, "to"),
                                      request->inputs, err);
}

static osf_status delegate(osf_request *request, osf_error **err)
{
    return osf_workflow_delegate_task(request->workflow, osf_request_task(request), osf_request_text(request, "to"),
                                      request->inputs, err);
}

static osf_status resolve(osf_request *request, osf_error **err)
{
    return osf_workflow_resolve_task(request->workflow, osf_request_task(request), request->inputs, err);
}

static osf_status take_back(osf_request *request, osf_error **err)
{
    return osf_workflow_take_back_task(request->workflow, osf_request_task(request), request->inputs, err);
}

static osf_status set_substitute(osf_request *request, osf_error **err)
{
    osf_substitute period = {.user = osf_request_text(request, "user"),
                             .substitute = osf_request_text(request, "substitute"),
                             .workflow = osf_request_text(request, "workflow"),
                             .from = osf_request_time(request, "from"),
                             .until = osf_request_time(request, "until")};

    return osf_workflow_set_substitute(request->workflow, &period, request->inputs, err);
}

static osf_status remove_substitute(osf_request *request, osf_error **err)
{
    return osf_workflow_remove_substitute(request->workflow, osf_request_text(request, "user"),
                                          osf_request_text(request, "substitute"), err);
}

static osf_status list_substitutes(osf_request *request, osf_error **err)
{
    osf_substitutes *periods;

    OSF_TRY(osf_workflow_substitutes(request->workflow, osf_request_text(request, "user"), &periods, err));

    osf_list *list = osf_reply_list(request, request->reply, "substitutes");
    for (size_t i = 0; i < periods->count; i++) {
        const osf_substitute *period = periods->items[i];
        osf_map *row = osf_reply_row(request, list);
        osf_reply_put(request, row, "user", osf_text(period->user));
        osf_reply_put(request, row, "substitute", osf_text(period->substitute));
        osf_reply_put(request, row, "workflow", osf_text(period->workflow));
        osf_reply_time(request, row, "from", period->from);
        osf_reply_time(request, row, "until", period->until);
        osf_reply_put(request, row, "caller", osf_text(period->caller));
        osf_reply_put(request, row, "comment", osf_text(period->comment));
    }
    osf_free(periods);
    return OSF_OK;
}

static osf_status copy_to(osf_request *request, osf_error **err)
{
    const osf_names *users = &(osf_names){0};

    OSF_TRY(osf_request_names(request, "to", &users));
    return osf_workflow_cc(request->workflow, osf_request_id(request), *users, request->inputs, err);
}

static osf_status mark_read(osf_request *request, osf_error **err)
{
    return osf_workflow_mark_read(request->workflow, osf_request_id(request), request->inputs, err);
}

static osf_status list_copies(osf_request *request, osf_error **err)
{
    osf_copies *page;

    OSF_TRY(osf_workflow_copies(request->workflow, osf_request_flag(request, "unread"),
                                osf_request_text(request, "after"), (size_t)osf_request_int(request, "limit", 0), &page,
                                err));

    osf_list *list = osf_reply_list(request, request->reply, "instances");
    for (size_t i = 0; i < page->count; i++) {
        const osf_copy_item *copy = page->items[i];
        osf_map *row = osf_reply_row(request, list);
        osf_reply_entry(request, row, copy->entry);
        osf_reply_put(request, row, "sender", osf_text(copy->sender));
        osf_reply_time(request, row, "sent", copy->sent);
        osf_reply_put(request, row, "unread", osf_bool(copy->is_unread));
    }
    osf_reply_put(request, request->reply, "next", osf_text(page->next));
    osf_free(page);
    return OSF_OK;
}

static osf_status remind(osf_request *request, osf_error **err)
{
    return osf_workflow_remind(request->workflow, osf_request_id(request), request->inputs, err);
}

static const osf_parameter to = {.name = "to", .summary = "the user who gets it", .required = true};
static const osf_parameter recipients = {
    .name = "to", .summary = "the users who get a copy", .type = OSF_PARAMETER_TEXTS, .required = true};
static const osf_parameter substitute = {
    .name = "substitute", .summary = "the user who stands in", .required = true, .positional = true};
static const osf_parameter user = {.name = "user", .summary = "who is absent; unless given, the caller"};
static const osf_parameter from = {
    .name = "from", .summary = "when the absence begins; unless given, now", .type = OSF_PARAMETER_TIME};
static const osf_parameter until = {.name = "until",
                                    .summary = "when it is over; a date means the start of that day in UTC",
                                    .type = OSF_PARAMETER_TIME,
                                    .required = true};
static const osf_parameter workflow = {.name = "workflow", .summary = "only for this workflow"};
static const osf_parameter unread = {
    .name = "unread", .summary = "only those not marked read", .type = OSF_PARAMETER_BOOLEAN};

#define TASK_PARAMETERS &osf_id_parameter, &osf_task_parameter

const osf_operation osf_people_operations[] = {
    {
        .name = "transfer",
        .route = "POST /instances/{id}/tasks/{task}/transfer",
        .summary = "hand a task to somebody else for good",
        .parameters = OSF_CHANGE_PARAMETERS(TASK_PARAMETERS, &to),
        .access = OSF_ACCESS_PARTICIPANT,
        .changes = true,
        .run = transfer,
    },
    {
        .name = "delegate",
        .route = "POST /instances/{id}/tasks/{task}/delegate",
        .summary = "ask somebody for an opinion on a task, which then comes back",
        .parameters = OSF_CHANGE_PARAMETERS(TASK_PARAMETERS, &to),
        .access = OSF_ACCESS_PARTICIPANT,
        .changes = true,
        .run = delegate,
    },
    {
        .name = "resolve",
        .route = "POST /instances/{id}/tasks/{task}/resolve",
        .summary = "give a delegated task back, with an opinion as the comment",
        .parameters = OSF_CHANGE_PARAMETERS(TASK_PARAMETERS),
        .access = OSF_ACCESS_PARTICIPANT,
        .changes = true,
        .run = resolve,
    },
    {
        .name = "take-back",
        .route = "POST /instances/{id}/tasks/{task}/take-back",
        .summary = "take a delegated task back without an opinion",
        .parameters = OSF_CHANGE_PARAMETERS(TASK_PARAMETERS),
        .access = OSF_ACCESS_PARTICIPANT,
        .changes = true,
        .run = take_back,
    },
    {
        .name = "remind",
        .route = "POST /instances/{id}/remind",
        .summary = "remind those whom an instance waits for",
        .parameters = OSF_CHANGE_PARAMETERS(&osf_id_parameter),
        .access = OSF_ACCESS_PARTICIPANT,
        .changes = true,
        .run = remind,
    },
    {
        .name = "cc",
        .route = "POST /instances/{id}/cc",
        .summary = "copy an instance to people, who may then see it",
        .parameters = OSF_CHANGE_PARAMETERS(&osf_id_parameter, &recipients),
        .access = OSF_ACCESS_PARTICIPANT,
        .changes = true,
        .run = copy_to,
    },
    {
        .name = "mark-read",
        .route = "POST /instances/{id}/mark-read",
        .summary = "mark the caller's copy of an instance as read",
        .parameters = OSF_CHANGE_PARAMETERS(&osf_id_parameter),
        .access = OSF_ACCESS_PARTICIPANT,
        .changes = true,
        .run = mark_read,
    },
    {
        .name = "copies",
        .route = "GET /copies",
        .summary = "list the instances that are copied to the caller",
        .parameters = OSF_PARAMETERS(&unread, &osf_after_parameter, &osf_limit_parameter),
        .result = "instances: [{" OSF_ENTRY_RESULT ", sender?, sent: time, unread: boolean}], next?",
        .details = OSF_WORDS("instances.version", "instances.revision", "instances.parent"),
        .access = OSF_ACCESS_USER,
        .run = list_copies,
    },
    {
        .name = "set-substitute",
        .route = "PUT /substitutes/{substitute}",
        .summary = "name who does the caller's work during an absence",
        .parameters = OSF_PARAMETERS(&substitute, &from, &until, &workflow, &user, &osf_comment_parameter),
        .access = OSF_ACCESS_USER,
        .changes = true,
        .run = set_substitute,
    },
    {
        .name = "remove-substitute",
        .route = "DELETE /substitutes/{substitute}",
        .summary = "end all periods in which somebody stands in for the caller",
        .parameters = OSF_PARAMETERS(&substitute, &user),
        .access = OSF_ACCESS_USER,
        .changes = true,
        .run = remove_substitute,
    },
    {
        .name = "substitutes",
        .route = "GET /substitutes",
        .summary = "list who stands in for the caller, and for whom the caller does",
        .parameters = OSF_PARAMETERS(&user),
        .result = "substitutes: [{user, substitute, workflow?, from: time, until: time, caller?, comment?}]",
        .access = OSF_ACCESS_USER,
        .run = list_substitutes,
    },
    {0},
};
