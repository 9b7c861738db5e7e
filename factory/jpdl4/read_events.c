/* Events and their listeners. */
#include "factory/jpdl4/reader.h"

static osf_status new_event(j4_reader *reader, const char *name, const void *owner, j4_event **event)
{
    if (!(*event = OSF_NEW(reader->arena, j4_event)))
        return OSF_ENOMEM;
    (*event)->name = name;
    (*event)->owner = owner;
    return osf_definition_add_part(reader->reading->definition, reader->activity, J4_EVENT, *event, &(*event)->key);
}

static osf_status event_named(j4_reader *reader, const char *name, j4_event **event)
{
    if ((*event = osf_map_pointer(&reader->scope->events, name)))
        return OSF_OK;
    OSF_TRY(new_event(reader, name, reader->activity, event));
    return osf_map_put_pointer(&reader->scope->events, name, *event);
}

static osf_status append(j4_reader *reader, j4_event *event, j4_listener listener)
{
    J4_NEW(reader, j4_listener, kept);

    *kept = listener;
    return osf_array_add(&event->listeners, reader->arena, kept);
}

static bool is_listener(const osf_xml *element)
{
    return !osf_text_equal(element->name, "timer") && !osf_text_equal(element->name, "condition") &&
           !osf_text_equal(element->name, "outcome-value") && !osf_text_equal(element->name, "description");
}

static osf_status read_listeners(j4_reader *reader, const osf_xml *parent, j4_event *event)
{
    bool is_async;

    for (const osf_xml *element = parent->children; element; element = element->next) {
        j4_listener listener = {0};
        if (!is_listener(element))
            continue;
        OSF_TRY(j4_read_work(reader, element, &listener.work));
        OSF_TRY(j4_read_flag(reader, element, "propagation", &listener.propagates));
        OSF_TRY(j4_read_continuation(reader, element, &listener.is_async));
        OSF_TRY(append(reader, event, listener));
    }
    OSF_TRY(j4_read_continuation(reader, parent, &is_async));
    if (!is_async)
        return OSF_OK;
    if (event->listeners.count == 0)
        OSF_TRY(append(reader, event, (j4_listener){0}));
    ((j4_listener *)event->listeners.items[0])->is_async = true;
    return OSF_OK;
}

osf_status j4_read_events(j4_reader *reader, const osf_xml *element)
{
    OSF_XML_EACH (on, element, "on") {
        const char *name;
        j4_event *event;
        OSF_TRY(j4_read_name(reader, on, "event", &name));
        if (!name)
            continue;
        OSF_TRY(event_named(reader, name, &event));
        OSF_TRY(read_listeners(reader, on, event));
        OSF_XML_EACH (timer, on, "timer")
            OSF_TRY(j4_read_timer(reader, timer, name, NULL));
    }
    return OSF_OK;
}

osf_status j4_read_take(j4_reader *reader, const osf_xml *element, const osf_transition *transition, j4_event **take)
{
    *take = NULL;
    if (!element->children && !osf_xml_attribute_value(element, "continue"))
        return OSF_OK;
    OSF_TRY(new_event(reader, "take", transition, take));
    return read_listeners(reader, element, *take);
}

osf_status j4_add_listener(j4_reader *reader, const char *name, const j4_work *work)
{
    j4_event *event;

    OSF_TRY(event_named(reader, name, &event));
    return append(reader, event, (j4_listener){.work = work});
}

void j4_link_events(j4_reader *reader, const osf_activity *activity)
{
    j4_process *process = reader->process;

    if (!activity) {
        process->on_start = j4_find_event(process, NULL, "start");
        process->on_end = j4_find_event(process, NULL, "end");
        return;
    }

    j4_node *node = (j4_node *)activity->data;
    for (size_t i = 0; i < node->scope.events.count; i++) {
        const osf_map_entry *entry = &node->scope.events.entries[i];
        ((j4_event *)entry->value.as.object.self)->outer = j4_find_event(process, activity->parent, entry->key);
    }
    node->start = j4_find_event(process, activity, "start");
    node->end = j4_find_event(process, activity, "end");
}
