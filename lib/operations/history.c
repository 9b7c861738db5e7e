/* The operations that tell all that has happened. */
#include "lib/operations/operation.h"

#include <osflow/history.h>

static size_t page_size(const osf_request *request)
{
    return (size_t)osf_request_int(request, "limit", OSF_HISTORY_REPLY_ROWS);
}

static void put_changes(osf_request *request, osf_map *into, const osf_happening *happening)
{
    osf_list *list = osf_reply_list(request, into, "changes");

    for (size_t i = 0; i < happening->change_count; i++) {
        const osf_variable_change *change = happening->changes[i];
        osf_map *row = osf_reply_row(request, list);
        osf_reply_put(request, row, "name", osf_text(change->name));
        if (change->is_gone)
            osf_reply_put(request, row, "removed", osf_bool(true));
        else if (change->size)
            osf_reply_put(request, row, "size", osf_int(change->size));
        else
            osf_reply_put(request, row, "value", change->value);
        if (change->is_local)
            osf_reply_put(request, row, "local", osf_bool(true));
    }
}

static void put_happenings(osf_request *request, const osf_happening *const *happenings, size_t count)
{
    osf_list *list = osf_reply_list(request, request->reply, "events");

    for (size_t i = 0; i < count; i++) {
        const osf_happening *happening = happenings[i];
        osf_map *row = osf_reply_row(request, list);
        osf_reply_put(request, row, "id", osf_int(happening->instance));
        osf_reply_put(request, row, "workflow", osf_text(happening->workflow));
        osf_reply_put(request, row, "sequence", osf_int(happening->sequence));
        osf_reply_time(request, row, "time", happening->time);
        osf_reply_put(request, row, "kind", osf_text(happening->kind));
        osf_reply_put(request, row, "caller", osf_text(happening->caller));
        osf_reply_put(request, row, "subject", happening->subject ? osf_int(happening->subject) : osf_null());
        osf_reply_put(request, row, "activity", osf_text(happening->activity));
        osf_reply_put(request, row, "name", osf_text(happening->name));
        osf_reply_put(request, row, "action", osf_text(happening->action));
        osf_reply_put(request, row, "status", osf_text(happening->status));
        osf_reply_put(request, row, "owner", osf_text(happening->owner));
        osf_reply_time(request, row, "started", happening->started);
        osf_reply_put(request, row, "duration", happening->started ? osf_int(happening->duration) : osf_null());
        osf_reply_time(request, row, "due", happening->due);
        osf_reply_put(request, row, "comment", osf_text(happening->comment));
        osf_reply_map(request, row, "details", happening->details);
        put_changes(request, row, happening);
    }
}

static osf_status timeline(osf_request *request, osf_error **err)
{
    osf_timeline *page;

    OSF_TRY(osf_workflow_timeline(request->workflow, osf_request_id(request), osf_request_int(request, "before", 0),
                                  page_size(request), &page, err));
    put_happenings(request, page->items, page->count);
    osf_reply_put(request, request->reply, "next-before", page->next_before ? osf_int(page->next_before) : osf_null());
    osf_free(page);
    return OSF_OK;
}

static osf_status feed(osf_request *request, osf_error **err)
{
    osf_feed *page;

    OSF_TRY(osf_workflow_feed(request->workflow, osf_request_text(request, "after"), page_size(request), &page, err));
    put_happenings(request, page->items, page->count);
    osf_reply_put(request, request->reply, "cursor", osf_text(page->cursor));
    osf_free(page);
    return OSF_OK;
}

static const osf_parameter cursor = {.name = "after",
                                     .summary = "the cursor of the last page; without it, the beginning"};

#define EVENTS \
    "events: [{id: integer, workflow, sequence: integer, time: time, kind, caller?, subject: integer?, activity?, " \
    "name?, action?, status?, owner?, started: time?, duration: integer?, due: time?, comment?, details: map, " \
    "changes: [{name, value: any?, size: integer?, removed: boolean?, local: boolean?}]}]"
#define EVENT_DETAILS "events.subject", "events.started", "events.due"

const osf_operation osf_history_operations[] = {
    {
        .name = "timeline",
        .route = "GET /instances/{id}/timeline",
        .summary = "list all that has happened to an instance, newest first",
        .parameters = OSF_PARAMETERS(&osf_id_parameter, &osf_before_parameter, &osf_page_size_parameter),
        .result = EVENTS ", next-before: integer?",
        .details = OSF_WORDS(EVENT_DETAILS, "events.id", "events.workflow"),
        .access = OSF_ACCESS_PARTICIPANT,
        .run = timeline,
    },
    {
        .name = "feed",
        .route = "GET /feed",
        .summary = "list what has happened to any instance since a cursor",
        .parameters = OSF_PARAMETERS(&cursor, &osf_page_size_parameter),
        .result = EVENTS ", cursor",
        .details = OSF_WORDS(EVENT_DETAILS, "events.details", "events.changes"),
        .access = OSF_ACCESS_ADMINISTRATOR,
        .run = feed,
    },
    {0},
};
