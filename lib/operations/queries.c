/* The operations that read across instances. */
#include "lib/basics/text.h"
#include "lib/operations/operation.h"
#include "lib/queries/query_forms.h"

const osf_parameter osf_after_parameter = {.name = "after", .summary = "where to go on: the next of the last page"};
const osf_parameter osf_limit_parameter = {.name = "limit",
                                           .summary = "the most items on the page",
                                           .type = OSF_PARAMETER_INTEGER,
                                           .least = 1,
                                           .most = OSF_PAGE_MAX};

static const char *after_of(const osf_request *request)
{
    return osf_request_text(request, "after");
}

static size_t limit_of(const osf_request *request)
{
    return (size_t)osf_request_int(request, "limit", 0);
}

static osf_query *read_query(const osf_request *request)
{
    osf_query *query = osf_query_new();
    osf_value words = osf_map_get(request->members, "test");
    osf_value where = osf_map_get(request->members, "where");
    const char *order = osf_request_text(request, "order");

    osf_query_read_words(query, words.type == OSF_LIST ? words.as.list : NULL);
    osf_query_read_object(query, where.type == OSF_MAP ? where.as.map : NULL);
    osf_query_order(query, order ? order : "id", osf_request_flag(request, "descending"));
    return query;
}

/* Releases `matches`. */
static void put_matches(osf_request *request, osf_matches *matches)
{
    osf_list *list = osf_reply_list(request, request->reply, "instances");

    for (size_t i = 0; i < matches->count; i++) {
        const osf_match *match = matches->items[i];
        osf_map *row = osf_reply_row(request, list);
        osf_reply_entry(request, row, match->entry);
        osf_list *steps = osf_reply_list(request, row, "steps");
        for (size_t j = 0; j < match->steps.count; j++)
            osf_reply_stay(request, steps, match->steps.items[j]);
    }
    osf_reply_put(request, request->reply, "next", osf_text(matches->next));
    osf_free(matches);
}

static osf_status query(osf_request *request, osf_error **err)
{
    osf_query *asked = read_query(request);
    osf_matches *matches;
    osf_status status =
        osf_workflow_query(request->workflow, asked, after_of(request), limit_of(request), &matches, err);

    osf_query_free(asked);
    if (status == OSF_OK)
        put_matches(request, matches);
    return status;
}

static osf_status count(osf_request *request, osf_error **err)
{
    osf_query *asked = read_query(request);
    int64_t found;
    osf_status status = osf_workflow_count(request->workflow, asked, &found, err);

    osf_query_free(asked);
    osf_reply_put(request, request->reply, "count", osf_int(found));
    return status;
}

static osf_status mine(osf_request *request, osf_error **err)
{
    const char *only = osf_request_text(request, "only");
    osf_involvement involvement = !only                             ? OSF_STARTED_OR_HANDLED
                                  : osf_text_equal(only, "started") ? OSF_STARTED
                                                                    : OSF_HANDLED;
    osf_matches *matches;

    OSF_TRY(osf_workflow_mine(request->workflow, involvement, after_of(request), limit_of(request), &matches, err));
    put_matches(request, matches);
    return OSF_OK;
}

static void put_item(osf_request *request, osf_map *row, const osf_inbox_item *item)
{
    const osf_step *step = item->step;
    const osf_task *task = item->task;

    osf_reply_put(request, row, "id", osf_int(item->entry->id));
    osf_reply_put(request, row, "workflow", osf_text(item->entry->workflow));
    osf_reply_put(request, row, "business-key", osf_text(item->entry->business_key));
    osf_reply_put(request, row, "initiator", osf_text(item->entry->initiator));
    osf_reply_put(request, row, "revision", osf_int(item->entry->revision));
    osf_reply_number(request, row, "step", step ? step->step_id : OSF_NO_ID);
    osf_reply_put(request, row, "task", step ? osf_null() : osf_int(task->id));
    osf_reply_put(request, row, "name", osf_text(step ? step->name : task->name));
    osf_reply_put(request, row, "status", osf_text(step ? step->status : task->assignee ? "assigned" : "offered"));
    osf_reply_put(request, row, "priority", step ? osf_null() : osf_int(task->priority));
    osf_reply_time(request, row, "since", step ? step->started : task->started);
    osf_reply_time(request, row, "due", step ? step->due : task->due);
    osf_reply_put(request, row, "for", osf_text(item->absent));
    osf_reply_put(request, row, "delegator", osf_text(item->delegator));
}

static osf_status inbox(osf_request *request, osf_error **err)
{
    osf_inbox *page;

    OSF_TRY(osf_workflow_inbox(request->workflow, after_of(request), limit_of(request), &page, err));

    osf_list *list = osf_reply_list(request, request->reply, "items");
    for (size_t i = 0; i < page->count; i++)
        put_item(request, osf_reply_row(request, list), page->items[i]);
    osf_reply_put(request, request->reply, "next", osf_text(page->next));
    osf_free(page);
    return OSF_OK;
}

static const osf_parameter tests = {.name = "test",
                                    .summary =
                                        "such as step.owner=bo, 'var.days>3' or overdue; also or, not, same, ( )",
                                    .type = OSF_PARAMETER_TEXTS,
                                    .positional = true};
static const osf_parameter where = {.name = "where", .summary = "tests as an object", .type = OSF_PARAMETER_OBJECT};
static const osf_parameter order = {.name = "order", .summary = "the field to order by; unless given, id"};
static const osf_parameter descending = {
    .name = "descending", .summary = "the greatest first", .type = OSF_PARAMETER_BOOLEAN};
static const osf_parameter only = {
    .name = "only", .summary = "one of the two", .positional = true, .choices = OSF_WORDS("started", "handled")};

/* Without "inputs", so that a command line takes NAME=VALUE for a test. */
#define PARAMETERS(...) ((const osf_parameter *const[]){__VA_ARGS__, &osf_as_parameter, &osf_groups_parameter, NULL})

static const char page_of_instances[] = "instances: [{" OSF_ENTRY_RESULT ", steps: [{" OSF_STAY_RESULT "}]}], next?";
static const char *const instance_details[] = {"instances.version", "instances.revision", "instances.parent", NULL};

const osf_operation osf_query_operations[] = {
    {
        .name = "inbox",
        .route = "GET /inbox",
        .summary = "list the steps and tasks that wait for the caller",
        .parameters = PARAMETERS(&osf_after_parameter, &osf_limit_parameter),
        .result = "items: [{id: integer, workflow, business-key?, initiator?, revision: integer, step: integer?, task: "
                  "integer?, name?, status?, priority: integer?, since: time?, due: time?, for?, delegator?}], next?",
        .details = OSF_WORDS("items.revision", "items.step", "items.priority"),
        .access = OSF_ACCESS_USER,
        .run = inbox,
    },
    {
        .name = "mine",
        .route = "GET /mine",
        .summary = "list the instances that the caller started or handled",
        .parameters = PARAMETERS(&only, &osf_after_parameter, &osf_limit_parameter),
        .result = page_of_instances,
        .details = instance_details,
        .access = OSF_ACCESS_USER,
        .run = mine,
    },
    {
        .name = "query",
        .route = "GET /instances",
        .summary = "find instances",
        .parameters = PARAMETERS(&tests, &where, &order, &descending, &osf_after_parameter, &osf_limit_parameter),
        .result = page_of_instances,
        .details = instance_details,
        .run = query,
    },
    {
        .name = "count",
        .route = "GET /instances/count",
        .summary = "count the instances that a query would find",
        .parameters = PARAMETERS(&tests, &where),
        .result = "count: integer",
        .run = count,
    },
    {0},
};
