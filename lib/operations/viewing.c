/* The operations that read one instance. */
#include "lib/operations/operation.h"

#include <osflow/history.h>

osf_map *osf_reply_stay(osf_request *request, osf_list *list, const osf_step *step)
{
    osf_map *row = osf_reply_row(request, list);

    osf_reply_number(request, row, "step", step->step_id);
    osf_reply_put(request, row, "name", osf_text(step->name));
    if (step->token)
        osf_reply_put(request, row, "token", osf_text(step->token));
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
        osf_map *row = osf_reply_stay(request, list, steps[i]);
        osf_reply_put(request, row, "sequence", osf_int(steps[i]->sequence));
        osf_reply_number(request, row, "action", steps[i]->action_id);
        osf_reply_put(request, row, "action-name", osf_text(steps[i]->action_name));
        osf_reply_put(request, row, "caller", osf_text(steps[i]->caller));
        osf_reply_time(request, row, "ended", steps[i]->ended);
        osf_reply_put(request, row, "comment", osf_text(steps[i]->comment));
    }
}

static void put_candidates(osf_request *request, osf_map *row, const osf_task *task)
{
    const osf_list *lists[] = {task->candidate_users, task->candidate_groups};
    osf_map *seen = osf_map_new(request->arena);
    osf_list *all = osf_reply_list(request, row, "candidates");

    for (size_t i = 0; i < OSF_COUNT(lists); i++) {
        for (size_t j = 0; j < osf_list_count(lists[i]) && request->reply_status == OSF_OK; j++) {
            osf_value name = osf_list_get(lists[i], j);
            if (osf_map_has(seen, name.as.text.data))
                continue;
            request->reply_status = osf_list_add(all, name);
            osf_reply_put(request, seen, name.as.text.data, osf_null());
        }
    }
}

static void put_work(osf_request *request, const osf_snapshot *snapshot)
{
    osf_list *tasks = osf_reply_list(request, request->reply, "tasks");
    osf_list *jobs = osf_reply_list(request, request->reply, "jobs");
    osf_list *children = osf_reply_list(request, request->reply, "children");

    for (size_t i = 0; i < snapshot->tasks.count; i++) {
        const osf_task *task = snapshot->tasks.items[i];
        osf_map *row = osf_reply_row(request, tasks);
        osf_reply_put(request, row, "id", osf_int(task->id));
        if (task->instance != snapshot->entry->id)
            osf_reply_put(request, row, "instance", osf_int(task->instance));
        osf_reply_put(request, row, "name", osf_text(task->name));
        osf_reply_put(request, row, "assignee", osf_text(task->assignee));
        put_candidates(request, row, task);
        osf_reply_put(request, row, "priority", osf_int(task->priority));
        osf_reply_time(request, row, "started", task->started);
        osf_reply_time(request, row, "due", task->due);
    }
    for (size_t i = 0; i < snapshot->jobs.count; i++) {
        const osf_job *job = snapshot->jobs.items[i];
        osf_map *row = osf_reply_row(request, jobs);
        osf_reply_job(request, row, job);
        if (job->instance != snapshot->entry->id)
            osf_reply_put(request, row, "instance", osf_int(job->instance));
    }
    for (size_t i = 0; i < snapshot->child_count && request->reply_status == OSF_OK; i++)
        request->reply_status = osf_list_add(children, osf_int(snapshot->children[i]));
}

static osf_status show(osf_request *request, osf_error **err)
{
    osf_snapshot *snapshot;

    OSF_TRY(osf_workflow_snapshot(request->workflow, osf_request_id(request), &snapshot, err));
    osf_reply_entry(request, request->reply, snapshot->entry);

    osf_list *steps = osf_reply_list(request, request->reply, "steps");
    for (size_t i = 0; i < snapshot->steps.count; i++)
        osf_reply_stay(request, steps, snapshot->steps.items[i]);
    put_work(request, snapshot);
    put_history(request, snapshot->history.items, snapshot->history.count);
    osf_reply_comments(request, &snapshot->comments);
    osf_reply_map(request, request->reply, "variables", snapshot->variables);
    osf_free(snapshot);
    return OSF_OK;
}

static osf_status history(osf_request *request, osf_error **err)
{
    size_t limit = (size_t)osf_request_int(request, "limit", OSF_HISTORY_REPLY_ROWS);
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

const osf_parameter osf_before_parameter = {.name = "before",
                                            .summary = "where to go on: the next-before of the last page",
                                            .type = OSF_PARAMETER_INTEGER,
                                            .least = 1,
                                            .most = INT64_MAX};

const osf_parameter osf_page_size_parameter = {.name = "limit",
                                               .summary = "the most rows in the page; 100 unless given",
                                               .type = OSF_PARAMETER_INTEGER,
                                               .least = 1,
                                               .most = OSF_TIMELINE_PAGE_MAX};

#define HISTORY \
    "history: [{" OSF_STAY_RESULT \
    ", sequence: integer, action: integer?, action-name?, caller?, ended: time?, comment?}]"
#define WORK \
    "tasks: [{id: integer, instance: integer?, name?, assignee?, candidates: [name], priority: integer, started: " \
    "time?, due: time?}], jobs: [{" OSF_JOB_RESULT ", instance: integer?}], children: [integer]"
#define HISTORY_DETAILS "history.step", "history.started", "history.due", "history.sequence", "history.action"

const osf_operation osf_viewing_operations[] = {
    {
        .name = "show",
        .route = "GET /instances/{id}",
        .summary = "show an instance: its steps, history and variables",
        .parameters = OSF_PARAMETERS(&osf_id_parameter),
        .result = OSF_ENTRY_RESULT ", steps: [{" OSF_STAY_RESULT "}], " WORK ", " HISTORY ", " OSF_COMMENTS_RESULT
                                   ", variables: map",
        .details = OSF_WORDS(HISTORY_DETAILS, "history.comment"),
        .access = OSF_ACCESS_PARTICIPANT,
        .run = show,
    },
    {
        .name = "history",
        .route = "GET /instances/{id}/history",
        .summary = "list the ended steps of an instance, newest first",
        .parameters = OSF_PARAMETERS(&osf_id_parameter, &osf_before_parameter, &osf_page_size_parameter),
        .result = HISTORY ", next-before: integer?",
        .details = OSF_WORDS(HISTORY_DETAILS),
        .access = OSF_ACCESS_PARTICIPANT,
        .run = history,
    },
    {
        .name = "permissions",
        .route = "GET /instances/{id}/permissions",
        .summary = "list the caller's external permissions on an instance",
        .parameters = OSF_PARAMETERS(&osf_id_parameter),
        .result = "permissions: [name]",
        .access = OSF_ACCESS_PARTICIPANT,
        .run = permissions,
    },
    {0},
};
