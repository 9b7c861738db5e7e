/* The definition as applications see it: each place to wait is a step, and its transitions are actions. */
#include "factory/jpdl4/reader.h"

static osf_status add_meta(j4_reader *reader, const osf_xml *element, osf_map *meta, const char *name, const char *text)
{
    osf_status status = text && *text ? osf_map_set(meta, name, osf_text(text)) : OSF_OK;

    return status == OSF_ELIMIT ? osf_report_fault(reader->report, element->line, "the %s is too long", name) : status;
}

osf_status j4_read_meta(j4_reader *reader, const osf_xml *element, const osf_map **meta)
{
    static const char *const attributes[] = {"key", "form", "g", "description"};
    const osf_xml *description = osf_xml_child(element, "description");
    const char *text = description ? osf_text_trimmed(reader->report->arena, description->text) : "";
    osf_map *map = osf_map_new(reader->arena);

    if (!map || !text)
        return OSF_ENOMEM;
    *meta = map;
    for (size_t i = 0; i < OSF_COUNT(attributes); i++)
        OSF_TRY(add_meta(reader, element, map, attributes[i], osf_xml_attribute_value(element, attributes[i])));
    return add_meta(reader, element, map, "description", text);
}

static osf_status describe_step(j4_reader *reader, const osf_activity *activity, osf_array *steps)
{
    osf_array faces = {0};
    J4_NEW(reader, osf_step_descriptor, step);

    if (activity->behaviour->signal)
        OSF_EACH (const osf_transition, transition, activity->transitions)
            OSF_TRY(osf_array_add(&faces, reader->arena, &j4_route_of(transition)->face));
    *step = (osf_step_descriptor){activity->number, activity->name, j4_node_of(activity)->meta, osf_as_actions(faces)};
    return osf_array_add(steps, reader->arena, step);
}

static osf_status describe_start(j4_reader *reader, const osf_activity *start)
{
    osf_definition *definition = reader->reading->definition;
    osf_array faces = {0};
    J4_NEW(reader, osf_transition, entry);
    J4_NEW(reader, osf_action, face);

    *entry = (osf_transition){.line = start->line, .to = start};
    *face = (osf_action){.id = J4_START_ID, .name = start->name, .meta = j4_node_of(start)->meta};
    OSF_TRY(osf_array_add(&faces, reader->arena, face));
    definition->descriptor.initial_actions = osf_as_actions(faces);
    return osf_array_add(&definition->initial, reader->arena, entry);
}

osf_status j4_describe(j4_reader *reader, const osf_xml *root)
{
    osf_definition *definition = reader->reading->definition;
    osf_array steps = {0};

    OSF_EACH (const osf_activity, activity, definition->activities)
        if (activity->behaviour->signal || activity->behaviour->resume)
            OSF_TRY(describe_step(reader, activity, &steps));
    definition->descriptor.step_count = steps.count;
    definition->descriptor.steps = (const osf_step_descriptor *const *)steps.items;
    OSF_TRY(j4_read_meta(reader, root, &definition->descriptor.meta));
    return describe_start(reader, reader->process->start);
}
