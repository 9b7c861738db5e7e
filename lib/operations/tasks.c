/* The operations on open tasks, comments and attachments. */
#include "lib/basics/value.h"
#include "lib/operations/operation.h"

#include <osflow/task.h>

osf_task_ref osf_request_task(const osf_request *request)
{
    return (osf_task_ref){osf_request_id(request), osf_request_int(request, "task", 0),
                          osf_request_text(request, "task")};
}

static osf_status claim(osf_request *request, osf_error **err)
{
    return osf_workflow_claim_task(request->workflow, osf_request_task(request), request->inputs, err);
}

static osf_status release(osf_request *request, osf_error **err)
{
    return osf_workflow_release_task(request->workflow, osf_request_task(request), request->inputs, err);
}

osf_status osf_request_names(osf_request *request, const char *member, const osf_names **names)
{
    osf_value list = osf_map_get(request->members, member);

    if (list.type != OSF_LIST)
        return OSF_OK;

    osf_names *made = OSF_NEW(request->arena, osf_names);
    const char **items = OSF_NEW_ARRAY(request->arena, const char *, list.as.list->count + 1);
    if (!made || !items)
        return OSF_ENOMEM;
    for (uint32_t i = 0; i < list.as.list->count; i++)
        items[i] = osf_value_text(list.as.list->items[i]);
    *made = (osf_names){list.as.list->count, items};
    *names = made;
    return OSF_OK;
}

static osf_status update(osf_request *request, osf_error **err)
{
    osf_value priority = osf_map_get(request->members, "priority");
    osf_time due = osf_request_time(request, "due");
    bool has_due = osf_request_text(request, "due") != NULL;
    bool drops_due = osf_request_flag(request, "no-due");
    osf_task_update changes = {.priority = priority.type == OSF_INT ? &priority.as.integer : NULL,
                               .due = has_due || drops_due ? &due : NULL};

    if (has_due && drops_due)
        return osf_fail(err, OSF_EARGUMENT, "give either \"due\" or \"no-due\"");
    OSF_TRY(osf_request_names(request, "candidate-users", &changes.candidate_users));
    OSF_TRY(osf_request_names(request, "candidate-groups", &changes.candidate_groups));
    return osf_workflow_update_task(request->workflow, osf_request_task(request), &changes, request->inputs, err);
}

static osf_status comment(osf_request *request, osf_error **err)
{
    return osf_workflow_comment(request->workflow, osf_request_task(request), osf_request_text(request, "text"),
                                request->inputs, err);
}

static osf_status attach(osf_request *request, osf_error **err)
{
    const char *name = osf_request_text(request, "name");
    int64_t id;

    OSF_TRY(osf_workflow_attach(request->workflow, osf_request_task(request), name, osf_request_text(request, "type"),
                                osf_map_get(request->members, "content").as.bytes, request->inputs, &id, err));
    osf_reply_put(request, request->reply, "attachment", osf_int(id));
    return OSF_OK;
}

static void put_attachment(osf_request *request, osf_map *row, const osf_attachment *attachment)
{
    osf_reply_put(request, row, "attachment", osf_int(attachment->id));
    osf_reply_put(request, row, "name", osf_text(attachment->name));
    osf_reply_put(request, row, "type", osf_text(attachment->media_type));
    osf_reply_put(request, row, "size", osf_int((int64_t)attachment->content.size));
    osf_reply_put(request, row, "task", attachment->task ? osf_int(attachment->task) : osf_null());
    osf_reply_put(request, row, "caller", osf_text(attachment->caller));
    osf_reply_time(request, row, "time", attachment->time);
}

static void put_attachments(osf_request *request, const osf_attachments *attachments)
{
    osf_list *list = osf_reply_list(request, request->reply, "attachments");

    for (size_t i = 0; i < attachments->count; i++)
        put_attachment(request, osf_reply_row(request, list), attachments->items[i]);
}

static osf_status list_attachments(osf_request *request, osf_error **err)
{
    osf_attachments *attachments;

    OSF_TRY(osf_workflow_attachments(request->workflow, osf_request_id(request), &attachments, err));
    put_attachments(request, attachments);
    osf_free(attachments);
    return OSF_OK;
}

static osf_status download(osf_request *request, osf_error **err)
{
    osf_attachment *attachment;

    OSF_TRY(osf_workflow_attachment(request->workflow, osf_request_id(request),
                                    osf_request_int(request, "attachment", 0), &attachment, err));
    put_attachment(request, request->reply, attachment);
    osf_reply_put(request, request->reply, "content", (osf_value){OSF_BYTES, {.bytes = attachment->content}});
    osf_free(attachment);
    return OSF_OK;
}

static void put_names(osf_request *request, const char *member, const osf_list *names)
{
    if (names)
        osf_reply_put(request, request->reply, member, osf_list_value((osf_list *)names));
    else
        osf_reply_list(request, request->reply, member);
}

static osf_status show_task(osf_request *request, osf_error **err)
{
    osf_map *reply = request->reply;
    osf_task_details *details;

    OSF_TRY(osf_workflow_task(request->workflow, osf_request_task(request), &details, err));

    const osf_task *task = details->task;
    osf_reply_put(request, reply, "id", osf_int(task->instance));
    osf_reply_put(request, reply, "task", osf_int(task->id));
    osf_reply_put(request, reply, "name", osf_text(task->name));
    osf_reply_put(request, reply, "description", osf_text(task->description));
    osf_reply_put(request, reply, "assignee", osf_text(task->assignee));
    osf_reply_put(request, reply, "delegator", osf_text(task->delegator));
    put_names(request, "candidate-users", task->candidate_users);
    put_names(request, "candidate-groups", task->candidate_groups);
    osf_reply_put(request, reply, "priority", osf_int(task->priority));
    osf_reply_time(request, reply, "started", task->started);
    osf_reply_time(request, reply, "due", task->due);
    osf_reply_map(request, reply, "variables", details->variables);
    osf_reply_comments(request, &details->comments);
    put_attachments(request, &details->attachments);
    osf_free(details);
    return OSF_OK;
}

#define TASK_PARAMETER .name = "task", .type = OSF_PARAMETER_ID_OR_NAME, .least = 1, .most = INT64_MAX

const osf_parameter osf_task_parameter = {TASK_PARAMETER, .summary = "the task's id or name, unless only one is open",
                                          .positional = true};
static const osf_parameter subject = {TASK_PARAMETER, .summary = "the id or name of the open task that it belongs to"};
static const osf_parameter priority = {
    .name = "priority", .summary = "the new priority", .type = OSF_PARAMETER_INTEGER};
static const osf_parameter due = {.name = "due", .summary = "the new due date", .type = OSF_PARAMETER_TIME};
static const osf_parameter no_due = {.name = "no-due", .summary = "remove the due date", .type = OSF_PARAMETER_BOOLEAN};
static const osf_parameter users = {
    .name = "candidate-users", .summary = "all the users who may claim it", .type = OSF_PARAMETER_TEXTS};
static const osf_parameter groups = {
    .name = "candidate-groups", .summary = "all the groups whose members may claim it", .type = OSF_PARAMETER_TEXTS};
static const osf_parameter text = {.name = "text", .summary = "the comment", .required = true, .positional = true};
static const osf_parameter content = {.name = "content",
                                      .summary = "the bytes; on a command line, the file that holds them",
                                      .type = OSF_PARAMETER_BYTES,
                                      .required = true,
                                      .positional = true};
static const osf_parameter file_name = {.name = "name",
                                        .summary = "its name; on a command line, the file's unless given"};
static const osf_parameter media_type = {.name = "type", .summary = "its media type, such as application/pdf"};
static const osf_parameter attachment_id = {.name = "attachment",
                                            .summary = "the attachment's id",
                                            .type = OSF_PARAMETER_INTEGER,
                                            .required = true,
                                            .positional = true};

/* Without "inputs", so that a command line can hold text with an equals sign. */
#define NOTE_PARAMETERS(...) \
    ((const osf_parameter *const[]){&osf_id_parameter, __VA_ARGS__, &subject, &osf_as_parameter, \
                                    &osf_groups_parameter, &osf_idempotency_key_parameter, &osf_revision_parameter, \
                                    NULL})

#define ATTACHMENT "attachment: integer, name?, type, size: integer, task: integer?, caller?, time: time"

const osf_operation osf_task_operations[] = {
    {
        .name = "task",
        .route = "GET /instances/{id}/tasks/{task}",
        .summary = "show an open task with its variables, comments and attachments",
        .parameters = OSF_PARAMETERS(&osf_id_parameter, &osf_task_parameter),
        .result = "id: integer, task: integer, name?, description?, assignee?, delegator?, candidate-users: [name], "
                  "candidate-groups: [name], priority: integer, started: time?, due: time?, variables: "
                  "map, " OSF_COMMENTS_RESULT ", attachments: [{" ATTACHMENT "}]",
        .access = OSF_ACCESS_PARTICIPANT,
        .run = show_task,
    },
    {
        .name = "claim",
        .route = "POST /instances/{id}/tasks/{task}/claim",
        .summary = "take a task that is offered to the caller",
        .parameters = OSF_CHANGE_PARAMETERS(&osf_id_parameter, &osf_task_parameter),
        .access = OSF_ACCESS_PARTICIPANT,
        .changes = true,
        .run = claim,
    },
    {
        .name = "release",
        .route = "POST /instances/{id}/tasks/{task}/release",
        .summary = "give a task back to its candidates",
        .parameters = OSF_CHANGE_PARAMETERS(&osf_id_parameter, &osf_task_parameter),
        .access = OSF_ACCESS_PARTICIPANT,
        .changes = true,
        .run = release,
    },
    {
        .name = "update-task",
        .route = "PATCH /instances/{id}/tasks/{task}",
        .summary = "set a task's priority, due date or candidates",
        .parameters =
            OSF_CHANGE_PARAMETERS(&osf_id_parameter, &osf_task_parameter, &priority, &due, &no_due, &users, &groups),
        .access = OSF_ACCESS_ADMINISTRATOR,
        .changes = true,
        .run = update,
    },
    {
        .name = "comment",
        .route = "POST /instances/{id}/comments",
        .summary = "comment on an instance or one of its tasks",
        .parameters = NOTE_PARAMETERS(&text),
        .access = OSF_ACCESS_PARTICIPANT,
        .changes = true,
        .run = comment,
    },
    {
        .name = "attach",
        .route = "POST /instances/{id}/attachments",
        .summary = "attach a file to an instance or one of its tasks",
        .parameters = NOTE_PARAMETERS(&content, &file_name, &media_type, &osf_comment_parameter),
        .result = "attachment: integer",
        .access = OSF_ACCESS_PARTICIPANT,
        .changes = true,
        .run = attach,
    },
    {
        .name = "attachments",
        .route = "GET /instances/{id}/attachments",
        .summary = "list the attachments of an instance, newest first",
        .parameters = OSF_PARAMETERS(&osf_id_parameter),
        .result = "attachments: [{" ATTACHMENT "}]",
        .access = OSF_ACCESS_PARTICIPANT,
        .run = list_attachments,
    },
    {
        .name = "download",
        .route = "GET /instances/{id}/attachments/{attachment}",
        .summary = "get the bytes of an attachment",
        .parameters = OSF_PARAMETERS(&osf_id_parameter, &attachment_id),
        .result = ATTACHMENT ", content: any",
        .access = OSF_ACCESS_PARTICIPANT,
        .run = download,
    },
    {0},
};
