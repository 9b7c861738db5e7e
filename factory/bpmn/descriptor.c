/* The definition as applications see it: each start event is an initial action, and each place to wait a step. */
#include "factory/bpmn/reader.h"

static osf_status add_meta(bpmn_reader *reader, const osf_xml *element, osf_map *meta, const char *name,
                           const char *text)
{
    if (!text || osf_text_trim(text).size == 0)
        return OSF_OK;

    const char *trimmed = osf_text_trimmed(reader->report->arena, text);
    osf_status status = trimmed ? osf_map_set(meta, name, osf_text(trimmed)) : OSF_ENOMEM;
    return status == OSF_ELIMIT ? osf_report_fault(reader->report, element->line, "the %s is too long", name) : status;
}

osf_status bpmn_read_meta(bpmn_reader *reader, const osf_xml *element, const osf_map **meta)
{
    const osf_xml *documentation = osf_xml_child(element, "documentation");
    const char *id = bpmn_attribute(element, "id");
    osf_map *map = osf_map_new(reader->arena);

    if (!(*meta = map))
        return OSF_ENOMEM;
    OSF_TRY(add_meta(reader, element, map, "name", bpmn_attribute(element, "name")));
    OSF_TRY(add_meta(reader, element, map, "description", documentation ? documentation->text : NULL));
    OSF_TRY(add_meta(reader, element, map, "form", bpmn_attribute(element, "formKey")));
    OSF_TRY(add_meta(reader, element, map, "category", bpmn_attribute(element, "category")));
    return add_meta(reader, element, map, "lane", id ? osf_value_text(osf_map_get(&reader->lanes, id)) : NULL);
}

static osf_status add_entry(bpmn_reader *reader, const osf_activity *start, const char *name, bool is_schedule)
{
    osf_array *entries = &reader->process->entries;
    BPMN_NEW(reader, bpmn_entry, entry);

    *entry = (bpmn_entry){
        {.id = (int)entries->count, .name = name, .meta = bpmn_node_of(start)->face.meta}, start, is_schedule};
    return name ? osf_array_add(entries, reader->arena, entry) : OSF_ENOMEM;
}

static osf_status add_way_in(bpmn_reader *reader, const osf_activity *activity, const char *name,
                             osf_array *transitions)
{
    BPMN_NEW(reader, osf_transition, way_in);

    *way_in = (osf_transition){.name = name, .line = activity->line, .to = activity};
    return osf_array_add(transitions, reader->arena, way_in);
}

/* A message start event goes by the name of its message, and any other by its id. */
static osf_status describe_start(bpmn_reader *reader, const osf_activity *start)
{
    osf_definition *definition = reader->reading->definition;
    const bpmn_event *event = &bpmn_node_of(start)->event;
    const char *name = event->value && event->value->constant ? osf_value_text(*event->value->constant) : NULL;

    OSF_TRY(add_way_in(reader, start, event->type == BPMN_MESSAGE ? name : NULL, &definition->initial));
    OSF_TRY(add_entry(reader, start, event->type == BPMN_MESSAGE && name ? name : start->key, false));
    if (event->type == BPMN_TIMER) {
        const char *action = osf_arena_format(reader->arena, "schedule %s", start->key);
        OSF_TRY(add_entry(reader, start, action, true));
        return osf_report_warning(reader->report, start->line,
                                  "this timer starts nothing until it is scheduled, once, by the initial action \"%s\"",
                                  action);
    }
    if (event->type != BPMN_SIGNAL)
        return OSF_OK;
    if (!name)
        return osf_report_fault(reader->report, start->line, "the signal of a start event cannot be an expression");
    if (!definition->starting_signals && !(definition->starting_signals = osf_map_new(reader->arena)))
        return OSF_ENOMEM;
    return osf_map_put(definition->starting_signals, name, osf_text(start->key));
}

static bool can_wait(const osf_activity *activity)
{
    const bpmn_work *work = bpmn_is(activity, &bpmn_service_task) ? bpmn_node_of(activity)->data : NULL;

    return work ? work->waits || work->topic : activity->behaviour->signal || activity->behaviour->resume;
}

static osf_status describe_step(bpmn_reader *reader, const osf_activity *activity, osf_array *steps)
{
    const osf_action *face = &bpmn_node_of(activity)->face;
    osf_array faces = {0};
    BPMN_NEW(reader, osf_step_descriptor, step);

    if (activity->behaviour->signal && !bpmn_is(activity, &bpmn_catch_event))
        OSF_TRY(osf_array_add(&faces, reader->arena, face));
    *step = (osf_step_descriptor){activity->number, activity->name, face->meta, osf_as_actions(faces)};
    return osf_array_add(steps, reader->arena, step);
}

osf_status bpmn_describe(bpmn_reader *reader, const osf_xml *process)
{
    osf_definition *definition = reader->reading->definition;
    const osf_activity *usual = reader->process->scope.start;
    osf_array steps = {0};

    OSF_TRY(describe_start(reader, usual));
    OSF_EACH (const osf_activity, activity, definition->activities) {
        if (bpmn_is(activity, &bpmn_start_event) && !activity->parent && activity != usual)
            OSF_TRY(describe_start(reader, activity));
        if (can_wait(activity))
            OSF_TRY(describe_step(reader, activity, &steps));
    }
    OSF_EACH (const bpmn_event, handler, reader->process->scope.handlers)
        OSF_TRY(add_way_in(reader, handler->activity->parent, handler->activity->title, &definition->global));
    definition->descriptor.initial_actions = osf_as_actions(reader->process->entries);
    definition->descriptor.step_count = steps.count;
    definition->descriptor.steps = (const osf_step_descriptor *const *)steps.items;
    return bpmn_read_meta(reader, process, &definition->descriptor.meta);
}
