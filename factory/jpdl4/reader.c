/* The process, its activities and their transitions. */
#include "factory/jpdl4/reader.h"
#include "lib/approvals/rule_table.h"

typedef struct kind {
    const char *element;
    const osf_behaviour *behaviour;
    osf_status (*read)(j4_reader *reader, const osf_xml *element, const void **data);
} kind;

/* A transition whose destination is still a name. */
typedef struct pending_link {
    osf_transition *transition;
    const osf_xml *element;
} pending_link;

static const kind kinds[] = {
    {"start", &j4_start_behaviour, NULL},
    {"state", &j4_state, NULL},
    {"end", &j4_end, j4_read_end},
    {"end-cancel", &j4_end, j4_read_end},
    {"end-error", &j4_end, j4_read_end},
    {"decision", &j4_decision, j4_read_decision},
    {"group", &j4_group, NULL},
    {"custom", &j4_custom, j4_read_custom},
    {"task", &j4_task, j4_read_task},
    {"fork", &j4_fork, NULL},
    {"foreach", &j4_foreach, j4_read_foreach},
    {"join", &j4_join, j4_read_join},
    {"sub-process", &j4_sub_process, j4_read_sub_process},
};

static bool is_activity(const osf_xml *element)
{
    static const char *const others[] = {"on",          "timer",    "swimlane",  "migrate-instances",
                                         "description", "variable", "transition"};

    for (size_t i = 0; i < OSF_COUNT(others); i++)
        if (osf_text_equal(element->name, others[i]))
            return false;
    return true;
}

static osf_status read_transition(j4_reader *reader, const osf_xml *element)
{
    const osf_xml *condition = osf_xml_child(element, "condition");
    const osf_xml *outcome_value = osf_xml_child(element, "outcome-value");
    pending_link *link = OSF_NEW(reader->report->arena, pending_link);
    J4_NEW(reader, osf_transition, transition);
    J4_NEW(reader, j4_route, route);

    if (!link)
        return OSF_ENOMEM;
    *link = (pending_link){transition, element};
    *transition = (osf_transition){.line = element->line, .from = reader->activity, .data = route};
    OSF_TRY(j4_read_text(reader, element, "name", &transition->name));
    transition->key = transition->name;
    OSF_TRY(osf_rules_note(reader->reading, &j4_names, element, NULL, transition));
    OSF_TRY(osf_array_add(&reader->links, reader->report->arena, link));
    route->face.id = (int)reader->links.count;
    OSF_TRY(
        osf_definition_add_part(reader->reading->definition, reader->activity, J4_TRANSITION, transition, &route->key));
    if (condition)
        OSF_TRY(j4_read_condition(reader, condition, transition));
    if (outcome_value)
        OSF_TRY(j4_read_value(reader, outcome_value, &route->outcome_value));
    OSF_XML_EACH (timer, element, "timer")
        OSF_TRY(j4_read_timer(reader, timer, transition->name, transition));
    return osf_array_add(&reader->activity->transitions, reader->arena, transition);
}

static osf_status read_kind(j4_reader *reader, const osf_xml *element, j4_node *node)
{
    for (size_t i = 0; i < OSF_COUNT(kinds); i++) {
        if (osf_text_equal(element->name, kinds[i].element)) {
            reader->activity->behaviour = kinds[i].behaviour;
            return kinds[i].read ? kinds[i].read(reader, element, &node->data) : OSF_OK;
        }
    }

    const j4_work *work;
    J4_NEW(reader, osf_behaviour, automatic);
    automatic->execute = j4_perform;
    reader->activity->behaviour = automatic;
    OSF_TRY(osf_arena_keep(reader->arena, element->name, &automatic->kind));
    OSF_TRY(j4_read_work(reader, element, &work));
    node->data = work;
    return OSF_OK;
}

/* As in jBPM, a name that two activities have means the first. */
static osf_status name_activity(j4_reader *reader, const osf_xml *element, osf_activity *activity)
{
    const osf_definition *definition = reader->reading->definition;
    const char *name = osf_xml_attribute_value(element, "name");

    if ((name && *name) || !osf_text_equal(element->name, "start"))
        OSF_TRY(j4_read_name(reader, element, "name", &activity->name));

    const osf_activity *namesake = activity->name ? osf_definition_activity(definition, activity->name) : NULL;
    if (namesake)
        OSF_TRY(osf_report_warning(reader->report, element->line, "\"%s\" already names the activity on line %d",
                                   activity->name, namesake->line));
    activity->key = activity->name;
    for (uint32_t number = definition->activities.count + 1;
         !activity->key || osf_definition_activity(definition, activity->key); number++)
        if (!(activity->key = osf_arena_format(reader->arena, "<%s> %u", element->name, number)))
            return OSF_ENOMEM;
    if (!activity->name)
        activity->name = "start";
    return OSF_OK;
}

static osf_status note_start(j4_reader *reader, const osf_activity *activity)
{
    const osf_activity *earlier = reader->process->start;

    if (earlier && !earlier->parent && !activity->parent)
        return osf_report_fault(reader->report, activity->line, "the process already has a <start>, on line %d",
                                earlier->line);
    if (!earlier || !activity->parent)
        reader->process->start = activity;
    return OSF_OK;
}

static osf_status read_activities(j4_reader *reader, const osf_xml *parent, const osf_activity *group);

static osf_status read_activity(j4_reader *reader, const osf_xml *element, const osf_activity *group)
{
    osf_definition *definition = reader->reading->definition;
    J4_NEW(reader, osf_activity, activity);
    J4_NEW(reader, j4_node, node);

    *activity = (osf_activity){.number = OSF_NO_ID, .line = element->line, .parent = group, .data = node};
    *node = (j4_node){.index = definition->activities.count, .scope.events.arena = reader->arena};
    reader->activity = activity;
    reader->scope = &node->scope;
    OSF_TRY(name_activity(reader, element, activity));
    OSF_TRY(osf_definition_add(definition, activity));
    if (group)
        OSF_TRY(osf_array_add(&((j4_node *)group->data)->inner, reader->arena, activity));
    OSF_TRY(j4_read_continuation(reader, element, &node->is_async));
    OSF_TRY(j4_read_meta(reader, element, &node->meta));
    OSF_TRY(osf_rules_note(reader->reading, &j4_names, element, activity, NULL));
    OSF_XML_EACH (transition, element, "transition")
        OSF_TRY(read_transition(reader, transition));
    OSF_TRY(j4_read_variables(reader, element));
    OSF_TRY(read_kind(reader, element, node));
    OSF_TRY(j4_read_events(reader, element));
    j4_link_events(reader, activity);
    if (activity->behaviour == &j4_start_behaviour)
        return note_start(reader, activity);
    return activity->behaviour == &j4_group ? read_activities(reader, element, activity) : OSF_OK;
}

static osf_status read_activities(j4_reader *reader, const osf_xml *parent, const osf_activity *group)
{
    for (const osf_xml *element = parent->children; element; element = element->next)
        if (is_activity(element))
            OSF_TRY(read_activity(reader, element, group));
    return OSF_OK;
}

static osf_status refuse_destination(j4_reader *reader, int line, const char *name)
{
    const osf_array *activities = &reader->reading->definition->activities;
    const char **names = OSF_NEW_ARRAY(reader->report->arena, const char *, activities->count + 1);

    if (!names)
        return OSF_ENOMEM;
    for (size_t i = 0; i < activities->count; i++)
        names[i] = ((const osf_activity *)activities->items[i])->name;

    const char *advice = osf_text_advice(reader->report->arena, name, names);
    return advice ? osf_report_fault(reader->report, line, "there is no activity \"%s\"%s", name, advice) : OSF_ENOMEM;
}

/* For the check for cycles: whether nothing waits before it is taken. */
static void classify(osf_transition *transition)
{
    const osf_activity *from = transition->from;
    const osf_behaviour *behaviour = from->behaviour;
    bool takes_any = behaviour == &j4_decision || behaviour == &j4_fork;

    transition->automatic = !behaviour->signal && !behaviour->resume && behaviour != &j4_group &&
                            behaviour != &j4_join && !j4_node_of(from)->is_async &&
                            (takes_any || transition == from->transitions.items[0]);
    transition->guarded = behaviour == &j4_decision || behaviour == &j4_foreach || j4_route_of(transition)->judge;
}

static osf_status link_transition(j4_reader *reader, const pending_link *link)
{
    osf_transition *transition = link->transition;
    j4_route *route = (j4_route *)transition->data;
    const char *name;
    j4_event *take;

    reader->activity = (osf_activity *)transition->from;
    OSF_TRY(j4_read_take(reader, link->element, transition, &take));
    OSF_TRY(j4_read_name(reader, link->element, "to", &name));
    if (!name)
        return OSF_OK;
    if (!(transition->to = osf_definition_activity(reader->reading->definition, name)))
        return refuse_destination(reader, transition->line, name);

    const osf_activity *around = transition->from->parent;
    while (around && !j4_contains(around, transition->to))
        around = around->parent;
    route->take = j4_find_event(reader->process, around, "take");
    if (take) {
        take->outer = route->take;
        route->take = take;
    }
    classify(transition);
    route->face.name = transition->name ? transition->name : osf_arena_format(reader->arena, "to %s", name);
    if (!route->face.name)
        return OSF_ENOMEM;
    OSF_TRY(j4_read_meta(reader, link->element, &route->face.meta));
    return osf_array_add(&((j4_node *)transition->to->data)->incoming, reader->arena, transition);
}

/* One token takes only one of the ways out of an activity, unless that is a fork. Those of an activity are adjacent. */
static osf_status check_join(j4_reader *reader, const osf_activity *join)
{
    const osf_activity *last = NULL;

    OSF_EACH (const osf_transition, transition, j4_node_of(join)->incoming) {
        if (last && transition->from == last && last->behaviour != &j4_fork)
            return osf_report_warning(reader->report, join->line,
                                      "join \"%s\" may wait for ever: it counts each transition that leads to it, and "
                                      "\"%s\" has more than one; give it a multiplicity",
                                      join->name, last->name);
        last = transition->from;
    }
    return OSF_OK;
}

static osf_status read_process(j4_reader *reader, const osf_xml *root)
{
    const osf_xml *migration = osf_xml_child(root, "migrate-instances");

    OSF_TRY(osf_rules_note(reader->reading, &j4_names, root, NULL, NULL));
    OSF_TRY(j4_read_swimlanes(reader, root));
    OSF_TRY(j4_read_variables(reader, root));
    OSF_TRY(j4_read_events(reader, root));
    j4_link_events(reader, NULL);
    OSF_TRY(read_activities(reader, root, NULL));
    OSF_EACH (const pending_link, link, reader->links)
        OSF_TRY(link_transition(reader, link));
    OSF_EACH (const osf_activity, activity, reader->reading->definition->activities)
        if (activity->behaviour == &j4_join && !j4_data_of(activity))
            OSF_TRY(check_join(reader, activity));
    if (migration)
        OSF_TRY(osf_report_warning(reader->report, migration->line,
                                   "<migrate-instances> is not run: running instances keep their version"));
    if (!reader->process->start)
        return osf_report_fault(reader->report, root->line, "the process has no <start>");
    return j4_describe(reader, root);
}

static bool is_jpdl4(const char *uri)
{
    return !uri || (strstr(uri, "jbpm.org/4") && strstr(uri, "jpdl"));
}

osf_status j4_read(osf_reading *reading, const osf_xml *root)
{
    j4_reader reader = {.reading = reading,
                        .report = reading->report,
                        .arena = &reading->definition->arena,
                        .swimlanes.arena = reading->report->arena};
    J4_NEW(&reader, j4_process, process);

    if (!is_jpdl4(root->uri))
        return osf_report_fault(reader.report, root->line,
                                "<process> is in the namespace %s, not one of jPDL 4 such as http://jbpm.org/4.4/jpdl",
                                root->uri);
    process->scope.events.arena = reader.arena;
    reading->definition->data = reader.process = process;
    reader.scope = &process->scope;
    OSF_TRY(read_process(&reader, root));
    return reading->checking ? j4_warn_of_strays(&reader, root) : OSF_OK;
}
