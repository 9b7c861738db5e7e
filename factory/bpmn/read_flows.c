/* What connects the elements: sequence flows, links, and the attachment of boundary events. */
#include "factory/bpmn/reader.h"
#include "lib/approvals/rule_table.h"

/* Each keeps a bit for every element. */
enum { INCLUSIVE_GATEWAYS_MAX = 1000 };

static bpmn_node *node_of(const osf_activity *activity)
{
    return (bpmn_node *)activity->data;
}

static const osf_xml *element_of(const bpmn_reader *reader, const osf_activity *activity)
{
    return reader->elements.items[bpmn_node_of(activity)->index];
}

static osf_status refuse_reference(bpmn_reader *reader, const osf_xml *element, const char *id)
{
    const osf_array *activities = &reader->reading->definition->activities;
    const char **ids = OSF_NEW_ARRAY(reader->report->arena, const char *, activities->count + 1);

    for (size_t i = 0; ids && i < activities->count; i++)
        ids[i] = ((const osf_activity *)activities->items[i])->key;

    const char *advice = ids ? osf_text_advice(reader->report->arena, id, ids) : NULL;
    return advice ? osf_report_fault(reader->report, element->line, "no element has the id \"%s\"%s", id, advice)
                  : OSF_ENOMEM;
}

/* The activity beside `element` that its attribute names; NULL after a fault. */
static osf_status follow(bpmn_reader *reader, const osf_xml *element, const char *attribute, const osf_activity **found)
{
    const char *id;

    *found = NULL;
    OSF_TRY(bpmn_read_name(reader, element, attribute, &id));
    if (!id)
        return OSF_OK;

    const osf_activity *activity = osf_definition_activity(reader->reading->definition, id);
    if (!activity)
        return refuse_reference(reader, element, id);
    if (element_of(reader, activity)->parent != element->parent)
        return osf_report_fault(reader->report, element->line,
                                "<%s> cannot reach \"%s\" across the edge of a sub-process", element->name, id);
    *found = activity;
    return OSF_OK;
}

static osf_status connect(bpmn_reader *reader, osf_transition *transition)
{
    osf_activity *from = (osf_activity *)transition->from;
    const bpmn_node *node = bpmn_node_of(from);
    bool waits =
        from->behaviour->signal && !(bpmn_is(from, &bpmn_service_task) && !((const bpmn_work *)node->data)->topic);

    transition->automatic = !waits && !from->behaviour->resume && !bpmn_is(from, &bpmn_sub_process) &&
                            !node->is_async && !node->leaves_async;
    transition->guarded = bpmn_is(from, &bpmn_exclusive_gateway) || bpmn_is(from, &bpmn_inclusive_gateway);
    OSF_TRY(osf_array_add(&node_of(from)->flows, reader->arena, transition));
    OSF_TRY(osf_array_add(&node_of(transition->to)->incoming, reader->arena, transition));
    return osf_array_add(&from->transitions, reader->arena, transition);
}

static osf_status read_condition(bpmn_reader *reader, const osf_xml *element, osf_transition *transition)
{
    const char *fallback = bpmn_attribute(element_of(reader, transition->from), "default");
    const osf_xml *written = osf_xml_child(element, "conditionExpression");
    const osf_formula *condition;

    if (fallback && transition->key && osf_span_equal(osf_text_trim(fallback), osf_text_trim(transition->key)))
        node_of(transition->from)->fallback = transition;
    OSF_TRY(bpmn_read_content(reader, written, &condition));
    if (!condition)
        return OSF_OK;
    if (bpmn_node_of(transition->from)->fallback == transition || bpmn_is(transition->from, &bpmn_parallel_gateway))
        return osf_report_warning(reader->report, condition->line,
                                  "the condition has no effect on a default flow or after a parallel gateway");
    transition->guard = condition;
    if (!condition->constant || condition->constant->type == OSF_BOOL)
        return OSF_OK;
    return bpmn_refuse(reader, written, "plain text: put the condition into ${...}");
}

static osf_status read_flow(bpmn_reader *reader, const osf_xml *element)
{
    BPMN_NEW(reader, osf_transition, transition);
    BPMN_NEW(reader, bpmn_flow, flow);

    *transition = (osf_transition){.line = element->line, .data = flow};
    OSF_TRY(bpmn_read_text(reader, element, "id", &transition->key));
    OSF_TRY(osf_arena_keep(reader->arena, bpmn_attribute(element, "name"), &transition->name));
    OSF_TRY(osf_rules_note(reader->reading, &bpmn_names, element, NULL, transition));
    OSF_TRY(follow(reader, element, "sourceRef", &transition->from));
    OSF_TRY(follow(reader, element, "targetRef", &transition->to));
    if (!transition->from || !transition->to)
        return OSF_OK;
    if (bpmn_is(transition->from, &bpmn_end_event) || bpmn_is(transition->to, &bpmn_boundary_event))
        return osf_report_fault(reader->report, element->line,
                                "no flow can leave an end event or enter a boundary event");
    if (transition->key)
        OSF_TRY(osf_map_put_pointer(&reader->process->flows, transition->key, transition));
    OSF_TRY(bpmn_check_element(reader, element));
    OSF_TRY(bpmn_read_listeners(reader, element, "executionListener", &flow->listeners));
    OSF_TRY(bpmn_read_formula(reader, element, "skipExpression", &flow->skip));
    OSF_TRY(read_condition(reader, element, transition));
    return connect(reader, transition);
}

static osf_status attach(bpmn_reader *reader, const osf_activity *boundary)
{
    bpmn_event *event = &node_of(boundary)->event;
    const osf_activity *host;
    BPMN_NEW(reader, osf_transition, way_in);

    OSF_TRY(follow(reader, element_of(reader, boundary), "attachedToRef", &host));
    if (!host)
        return OSF_OK;
    if (strstr(host->behaviour->kind, "Event") || strstr(host->behaviour->kind, "Gateway"))
        return osf_report_fault(reader->report, boundary->line,
                                "a boundary event needs an activity, and \"%s\" is none", host->key);
    *way_in = (osf_transition){.line = boundary->line, .from = host, .to = boundary, .key = boundary->key};
    event->way_in = way_in;
    OSF_TRY(osf_array_add(&node_of(host)->boundaries, reader->arena, event));
    return osf_array_add(&((osf_activity *)host)->transitions, reader->arena, way_in);
}

/* A link is known by its name within its scope. */
static const char *link_key(bpmn_reader *reader, const osf_activity *activity)
{
    return osf_arena_format(reader->report->arena, "%p %s", (const void *)activity->parent,
                            bpmn_node_of(activity)->event.code);
}

static bool is_link(const osf_activity *activity, const bpmn_kind *kind)
{
    return bpmn_is(activity, kind) && bpmn_node_of(activity)->event.type == BPMN_LINK &&
           bpmn_node_of(activity)->event.code;
}

static osf_status join_links(bpmn_reader *reader, osf_array activities)
{
    osf_map targets = {.arena = reader->report->arena};
    const char *key;

    OSF_EACH (const osf_activity, activity, activities)
        if (is_link(activity, &bpmn_catch_event))
            OSF_TRY((key = link_key(reader, activity)) ? osf_map_put_pointer(&targets, key, activity) : OSF_ENOMEM);
    OSF_EACH (const osf_activity, activity, activities) {
        if (!is_link(activity, &bpmn_throw_event))
            continue;
        if (!(key = link_key(reader, activity)))
            return OSF_ENOMEM;
        BPMN_NEW(reader, osf_transition, jump);
        BPMN_NEW(reader, bpmn_flow, flow);
        *jump = (osf_transition){
            .line = activity->line, .from = activity, .to = osf_map_pointer(&targets, key), .data = flow};
        OSF_TRY(jump->to ? connect(reader, jump)
                         : osf_report_fault(reader->report, activity->line, "no event catches the link \"%s\"",
                                            bpmn_node_of(activity)->event.code));
    }
    return OSF_OK;
}

osf_status bpmn_link(bpmn_reader *reader)
{
    osf_array activities = reader->reading->definition->activities;
    int inclusive_gateways = 0;

    OSF_EACH (const osf_xml, element, reader->flows)
        OSF_TRY(read_flow(reader, element));
    OSF_TRY(join_links(reader, activities));
    OSF_EACH (const osf_activity, activity, activities) {
        const char *fallback = bpmn_attribute(element_of(reader, activity), "default");
        if (fallback && !bpmn_node_of(activity)->fallback)
            OSF_TRY(osf_report_warning(reader->report, activity->line, "the default \"%s\" is no flow out of \"%s\"",
                                       fallback, activity->key));
        if (bpmn_is(activity, &bpmn_boundary_event))
            OSF_TRY(attach(reader, activity));
        if (!bpmn_is(activity, &bpmn_inclusive_gateway))
            continue;
        if (++inclusive_gateways > INCLUSIVE_GATEWAYS_MAX)
            return osf_report_fault(reader->report, activity->line, "a process can have %d inclusive gateways at most",
                                    INCLUSIVE_GATEWAYS_MAX);
        reader->process->has_inclusive_gateway = true;
        OSF_TRY(bpmn_map_upstream(reader, activity));
    }
    return OSF_OK;
}
