/* The operations that read one instance. */
#include "lib/operations/operation.h"

enum { USUAL_PAGE = 100, LARGEST_PAGE = 10000 };

static osf_map *put_stay(osf_request *request, osf_list *list, const osf_step *step)
{
    osf_map *row = osf_reply_row(request, list);

    osf_reply_number(request, row, "step", step->step_id);
    osf_reply_put(request, row, "name", osf_text(step->name));
    osf_reply_put(request, row, "status", osf_text(step->status));
    osf_reply_put(request, row, "owner", osf_text(step->owner));
    osf_reply_time(request, row, "started", step->started);
    osf_reply_time(request, row, "due", step->due);
    return row;
}

static void put_history(osf_request *request, const osf_step *const *steps, size_t count)
{
    osf_list *list = osf_reply_list(request, request->reply, "history");

    for (size_t i = 0; i < count; i++) {
        osf_map *row = put_stay(request, list, steps[i]);
        osf_reply_put(request, row, "sequence", osf_int(steps[i]->sequence));
        osf_reply_number(request, row, "action", steps[i]->action_id);
        osf_reply_put(request, row, "action-name", osf_text(steps[i]->action_name));
        osf_reply_put(request, row, "caller", osf_text(steps[i]->caller));
        osf_reply_time(request, row, "ended", steps[i]->ended);
        osf_reply_put(request, row, "comment", osf_text(steps[i]->comment));
    }
}

static void put_comments(osf_request *request, const osf_comments *comments)
{
    osf_list *list = osf_reply_list(request, request->reply, "comments");

    for (size_t i = 0; i < comments->count; i++) {
        osf_map *row = osf_reply_row(request, list);
        osf_reply_time(request, row, "time", comments->items[i]->time);
        osf_reply_put(request, row, "caller", osf_text(comments->items[i]->caller));
        osf_reply_put(request, row, "text", osf_text(comments->items[i]->text));
    }
}

static osf_status show(osf_request *request, osf_error **err)
{
    osf_snapshot *snapshot;

    OSF_TRY(osf_workflow_snapshot(request->workflow, osf_request_id(request), &snapshot, err));
    osf_reply_entry(request, request->reply, snapshot->entry);

    osf_list *steps = osf_reply_list(request, request->reply, "steps");
    for (size_t i = 0; i < snapshot->steps.count; i++)
        put_stay(request, steps, snapshot->steps.items[i]);
    put_history(request, snapshot->history.items, snapshot->history.count);
    put_comments(request, &snapshot->comments);
    osf_reply_map(request, request->reply, "variables", snapshot->variables);
    osf_free(snapshot);
    return OSF_OK;
}

static osf_status history(osf_request *request, osf_error **err)
{
    size_t limit = (size_t)osf_request_int(request, "limit", USUAL_PAGE);
    osf_steps *steps;

    /* One more than asked for tells whether another page follows. */
    OSF_TRY(osf_workflow_history_steps(request->workflow, osf_request_id(request),
                                       osf_request_int(request, "before", 0), limit + 1, &steps, err));

    bool more = steps->count > limit;
    put_history(request, steps->items, more ? limit : steps->count);
    osf_reply_put(request, request->reply, "next-before",
                  more ? osf_int(steps->items[limit - 1]->sequence) : osf_null());
    osf_free(steps);
    return OSF_OK;
}

static osf_status permissions(osf_request *request, osf_error **err)
{
    osf_names *names;

    OSF_TRY(osf_workflow_permissions(request->workflow, osf_request_id(request), request->inputs, &names, err));
    osf_reply_names(request, request->reply, "permissions", names);
    osf_free(names);
    return OSF_OK;
}

static const osf_parameter page_start = {.name = "before",
                                         .summary = "where to go on: the next-before of the last page",
                                         .type = OSF_PARAMETER_INTEGER,
                                         .least = 1,
                                         .most = INT64_MAX};

static const osf_parameter page_size = {.name = "limit",
                                        .summary = "the most rows in the page; 100 unless given",
                                        .type = OSF_PARAMETER_INTEGER,
                                        .least = 1,
                                        .most = LARGEST_PAGE};

#define HISTORY_DETAILS "history.step", "history.started", "history.due", "history.sequence", "history.action"

const osf_operation osf_viewing_operations[] = {
    {
        .name = "show",
        .summary = "show an instance: its steps, history and variables",
        .parameters = OSF_PARAMETERS(&osf_id_parameter),
        .result = "id, workflow, version, state, revision, initiator, business-key, started, ended, steps, history, "
                  "comments, variables",
        .details = OSF_WORDS(HISTORY_DETAILS, "history.comment"),
        .access = OSF_ACCESS_PARTICIPANT,
        .run = show,
    },
    {
        .name = "history",
        .summary = "list the ended steps of an instance, newest first",
        .parameters = OSF_PARAMETERS(&osf_id_parameter, &page_start, &page_size),
        .result = "history, next-before",
        .details = OSF_WORDS(HISTORY_DETAILS),
        .access = OSF_ACCESS_PARTICIPANT,
        .run = history,
    },
    {
        .name = "permissions",
        .summary = "list the caller's external permissions on an instance",
        .parameters = OSF_PARAMETERS(&osf_id_parameter),
        .result = "permissions: [name]",
        .access = OSF_ACCESS_PARTICIPANT,
        .run = permissions,
    },
    {0},
};
