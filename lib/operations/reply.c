#include "lib/basics/timestamp.h"
#include "lib/basics/value.h"
#include "lib/operations/operation.h"

static bool keep(osf_request *request, osf_status status)
{
    if (request->reply_status == OSF_OK)
        request->reply_status = status;
    return status == OSF_OK;
}

void osf_reply_put(osf_request *request, osf_map *into, const char *name, osf_value value)
{
    keep(request, into ? osf_map_set(into, name, value) : OSF_ENOMEM);
}

/* Put a new list or map itself, rather than a copy, so that it can still be filled. */
static bool attach(osf_request *request, osf_map *into, const char *name, osf_value container, bool made)
{
    return keep(request, into && made ? osf_arena_keep(request->arena, name, &name) : OSF_ENOMEM) &&
           keep(request, osf_map_put(into, name, container));
}

void osf_reply_time(osf_request *request, osf_map *into, const char *name, osf_time time)
{
    char text[OSF_TIMESTAMP_SIZE];

    osf_reply_put(request, into, name, time ? osf_sized_text(text, osf_timestamp_write(time, text)) : osf_null());
}

void osf_reply_number(osf_request *request, osf_map *into, const char *name, int id)
{
    osf_reply_put(request, into, name, id == OSF_NO_ID ? osf_null() : osf_int(id));
}

/* Entry by entry, since together they may be larger than one value can be. */
void osf_reply_map(osf_request *request, osf_map *into, const char *name, const osf_map *map)
{
    osf_map *copy = osf_map_new(request->arena);

    attach(request, into, name, osf_map_value(copy), copy);
    for (size_t i = 0; i < osf_map_count(map); i++)
        osf_reply_put(request, copy, osf_map_key_at(map, i), osf_map_value_at(map, i));
}

osf_list *osf_reply_list(osf_request *request, osf_map *into, const char *name)
{
    osf_list *list = osf_list_new(request->arena);

    return attach(request, into, name, osf_list_value(list), list) ? list : NULL;
}

osf_map *osf_reply_row(osf_request *request, osf_list *list)
{
    osf_map *row = osf_map_new(request->arena);

    return keep(request, list && row ? osf_list_push(list, osf_map_value(row)) : OSF_ENOMEM) ? row : NULL;
}

void osf_reply_names(osf_request *request, osf_map *into, const char *name, const osf_names *names)
{
    osf_list *list = osf_reply_list(request, into, name);

    for (size_t i = 0; i < names->count; i++)
        keep(request, osf_list_add(list, osf_text(names->items[i])));
}

void osf_reply_actions(osf_request *request, osf_map *into, const char *name, const osf_actions *actions)
{
    osf_list *list = osf_reply_list(request, into, name);

    for (size_t i = 0; i < actions->count; i++) {
        const osf_action *action = actions->items[i];
        osf_map *row = osf_reply_row(request, list);
        osf_reply_number(request, row, "id", action->id);
        osf_reply_put(request, row, "name", osf_text(action->name));
        osf_reply_put(request, row, "view", osf_text(action->view));
        osf_reply_put(request, row, "automatic", osf_bool(action->automatic));
        osf_reply_map(request, row, "meta", action->meta);
    }
}

void osf_reply_entry(osf_request *request, osf_map *into, const osf_entry *entry)
{
    osf_reply_put(request, into, "id", osf_int(entry->id));
    osf_reply_put(request, into, "workflow", osf_text(entry->workflow));
    osf_reply_put(request, into, "version", osf_int(entry->version));
    osf_reply_put(request, into, "state", osf_text(osf_state_name(entry->state)));
    osf_reply_put(request, into, "revision", osf_int(entry->revision));
    osf_reply_put(request, into, "initiator", osf_text(entry->initiator));
    osf_reply_put(request, into, "business-key", osf_text(entry->business_key));
    osf_reply_time(request, into, "started", entry->started);
    osf_reply_time(request, into, "ended", entry->ended);
    osf_reply_put(request, into, "parent", entry->parent ? osf_int(entry->parent) : osf_null());
    osf_reply_put(request, into, "outcome", osf_text(entry->outcome));
}

void osf_reply_comments(osf_request *request, const osf_comments *comments)
{
    osf_list *list = osf_reply_list(request, request->reply, "comments");

    for (size_t i = 0; i < comments->count; i++) {
        osf_map *row = osf_reply_row(request, list);
        osf_reply_time(request, row, "time", comments->items[i]->time);
        osf_reply_put(request, row, "caller", osf_text(comments->items[i]->caller));
        osf_reply_put(request, row, "text", osf_text(comments->items[i]->text));
    }
}
