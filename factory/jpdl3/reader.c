/* The graph: nodes first, then the transitions between them. */
#include "factory/jpdl3/reader.h"

#include "factory/jpdl3/nodes.h"
#include "factory/jpdl3/scripts.h"
#include "lib/approvals/rule_table.h"
#include "lib/basics/text.h"

#include <inttypes.h>

static osf_status read_nodes(jp3_reader *reader, const osf_xml *xml, const jp3_element *parent);

static osf_status read_start(jp3_reader *reader, const osf_xml *xml, jp3_node *node)
{
    reader->process->start = node;
    return jp3_read_tasks(reader, xml, &node->element, &node->tasks);
}

static osf_status read_end(jp3_reader *reader, const osf_xml *xml, jp3_node *node)
{
    return jp3_read_flag(reader, xml, "end-complete-process", &node->ends_process);
}

static osf_status read_plain_node(jp3_reader *reader, const osf_xml *xml, jp3_node *node)
{
    return jp3_read_sole_action(reader, xml, &node->element, &node->action);
}

static osf_status read_decision(jp3_reader *reader, const osf_xml *xml, jp3_node *node)
{
    const osf_xml *handler = osf_xml_child(xml, "handler");
    const char *type;

    OSF_TRY(jp3_read_expression(reader, xml, "expression", &node->choice));
    if (node->choice || !handler)
        return OSF_OK;
    OSF_TRY(jp3_read_word(reader, handler, "class", &type));
    if (type)
        return osf_delegate_read(reader->reading, handler, OSF_ROLE_DECIDE, NULL, &node->chooser);

    /* jBPM loads it too, and fails only there. */
    osf_formula *failing = OSF_NEW(reader->arena, osf_formula);
    if (!(node->choice = failing))
        return OSF_ENOMEM;
    *failing = (osf_formula){.line = handler->line, .fault = "<handler> names no class"};
    return osf_report_warning(reader->report, handler->line, "this cannot run: %s", failing->fault);
}

static osf_status read_fork(jp3_reader *reader, const osf_xml *xml, jp3_node *node)
{
    const osf_xml *script = osf_xml_child(xml, "script");
    size_t outputs = 0;

    if (!osf_xml_child(xml, "transition"))
        OSF_TRY(osf_report_fault(reader->report, xml->line, "a fork needs a transition"));
    if (!script)
        return OSF_OK;
    OSF_TRY(jp3_read_script(reader, script, &node->fork_script));
    OSF_EACH (const jp3_access, access, node->fork_script->accesses)
        outputs += access->is_written;
    if (outputs == 1)
        return OSF_OK;
    return osf_report_fault(reader->report, script->line,
                            "the script of a fork must write one variable: the list of transitions");
}

static osf_status read_task_node(jp3_reader *reader, const osf_xml *xml, jp3_node *node)
{
    static const char *const modes[] = {"last", "last-wait", "first", "first-wait", "never", "unsynchronized", NULL};
    int mode = JP3_LAST;

    node->creates_tasks = true;
    OSF_TRY(jp3_read_choice(reader, xml, "signal", modes, &mode));
    node->mode = (jp3_mode)mode;
    OSF_TRY(jp3_read_flag(reader, xml, "create-tasks", &node->creates_tasks));
    OSF_TRY(jp3_read_flag(reader, xml, "end-tasks", &node->ends_tasks));
    return jp3_read_tasks(reader, xml, &node->element, &node->tasks);
}

static osf_status read_super_state(jp3_reader *reader, const osf_xml *xml, jp3_node *node)
{
    const osf_array *activities = &reader->reading->definition->activities;
    uint32_t first = activities->count;

    OSF_TRY(read_nodes(reader, xml, &node->element));
    if (activities->count == first)
        return osf_report_fault(reader->report, xml->line, "a super-state needs a node in it");
    node->first_child = activities->items[first];
    return OSF_OK;
}

static osf_status read_process_state(jp3_reader *reader, const osf_xml *xml, jp3_node *node)
{
    const osf_xml *sub = osf_xml_child(xml, "sub-process");
    jp3_call *call = &node->call;
    const char *version;

    OSF_TRY(jp3_read_accesses(reader, xml, &call->accesses));
    if (!sub)
        return OSF_OK;
    OSF_TRY(osf_formula_read_attribute(reader->reading, &jp3_expression_scope, sub, "name", &call->workflow));
    OSF_TRY(jp3_read_expression(reader, sub, "for-each", &call->items));
    OSF_TRY(jp3_read_word(reader, sub, "item", &call->item_name));
    if (!call->item_name)
        call->item_name = "item";
    OSF_TRY(jp3_read_word(reader, sub, "version", &version));
    if (version && (!osf_text_to_int(version, &call->version) || call->version < 1))
        return osf_report_fault(reader->report, sub->line, "a version is a number from 1, not \"%s\"", version);
    return OSF_OK;
}

typedef struct node_kind {
    const osf_behaviour *behaviour;
    osf_status (*read)(jp3_reader *reader, const osf_xml *xml, jp3_node *node);
} node_kind;

static const node_kind kinds[] = {
    {&jp3_start_behaviour, read_start},
    {&jp3_state_behaviour, NULL},
    {&jp3_end_behaviour, read_end},
    {&jp3_node_behaviour, read_plain_node},
    {&jp3_decision_behaviour, read_decision},
    {&jp3_fork_behaviour, read_fork},
    {&jp3_join_behaviour, NULL},
    {&jp3_task_node_behaviour, read_task_node},
    {&jp3_super_state_behaviour, read_super_state},
    {&jp3_process_state_behaviour, read_process_state},
    {&jp3_mail_behaviour, jp3_read_mail_node},
};

/* A node's key is its path, such as "phase/review". */
static osf_status name_node(jp3_reader *reader, const osf_xml *xml, osf_activity *activity)
{
    const osf_definition *definition = reader->reading->definition;
    const char *name = osf_xml_attribute_value(xml, "name");
    osf_status ignored;

    if (!name || !*name)
        name = osf_arena_format(reader->report->arena, "#%" PRIu32, definition->activities.count + 1);
    if (!name ||
        !(activity->key = osf_arena_format(reader->arena, "%s%s%s", activity->parent ? activity->parent->key : "",
                                           activity->parent ? "/" : "", name)))
        return OSF_ENOMEM;

    const osf_activity *namesake = osf_definition_activity(definition, activity->key);
    const char *flaw = activity->parent ? osf_name_flaw(activity->key, &ignored) : NULL;
    if (namesake)
        return osf_report_fault(reader->report, xml->line, "the node on line %d is called \"%s\" too", namesake->line,
                                name);
    return flaw ? osf_report_fault(reader->report, xml->line, "the path of this node %s", flaw) : OSF_OK;
}

static osf_status read_node(jp3_reader *reader, const osf_xml *xml, const node_kind *kind, const jp3_element *parent)
{
    jp3_node *node = OSF_NEW(reader->arena, jp3_node);

    if (!node)
        return OSF_ENOMEM;
    node->element = (jp3_element){.kind = JP3_IS_NODE, .parent = parent, .activity = &node->activity};
    node->activity = (osf_activity){
        .number = OSF_NO_ID, .line = xml->line, .behaviour = kind->behaviour, .parent = parent->activity, .data = node};
    OSF_TRY(name_node(reader, xml, &node->activity));
    OSF_TRY(osf_definition_add(reader->reading->definition, &node->activity));
    OSF_TRY(osf_array_add(&reader->nodes, reader->report->arena, xml));
    OSF_TRY(jp3_read_element(reader, xml, &node->element));
    node->activity.name = node->element.name;
    OSF_TRY(osf_rules_note(reader->reading, &jp3_expression_scope, xml, &node->activity, NULL));
    OSF_TRY(jp3_read_flag(reader, xml, "async", &node->is_async));
    return kind->read ? kind->read(reader, xml, node) : OSF_OK;
}

static osf_status read_nodes(jp3_reader *reader, const osf_xml *xml, const jp3_element *parent)
{
    for (const osf_xml *child = xml->children; child; child = child->next)
        for (size_t i = 0; i < OSF_COUNT(kinds); i++)
            if (osf_text_equal(child->name, kinds[i].behaviour->kind))
                OSF_TRY(read_node(reader, child, &kinds[i], parent));
    return OSF_OK;
}

/* `path` is relative to the super-state `within`, or NULL, and may start with "/" or "../". */
static osf_status find_node(jp3_reader *reader, const osf_activity *within, const char *path,
                            const osf_activity **found)
{
    if (*path == '/') {
        within = NULL;
        path++;
    }
    for (; within && strncmp(path, "../", 3) == 0; path += 3)
        within = within->parent;
    if (within && !(path = osf_arena_format(reader->report->arena, "%s/%s", within->key, path)))
        return OSF_ENOMEM;
    *found = osf_definition_activity(reader->reading->definition, path);
    return OSF_OK;
}

static osf_status fail_without_node(jp3_reader *reader, int line, const char *path)
{
    const osf_array *activities = &reader->reading->definition->activities;
    const char **keys = OSF_NEW_ARRAY(reader->report->arena, const char *, activities->count + 1);

    if (!keys)
        return OSF_ENOMEM;
    for (uint32_t i = 0; i < activities->count; i++)
        keys[i] = ((const osf_activity *)activities->items[i])->key;

    const char *closest = osf_text_closest(path, keys);
    return osf_report_fault(reader->report, line, "there is no node \"%s\"%s%s%s", path,
                            closest ? "; did you mean \"" : "", closest ? closest : "", closest ? "\"?" : "");
}

/* Its events rise to the innermost element that holds, or is, both its ends. */
static const jp3_element *transition_parent(const jp3_reader *reader, const osf_transition *edge)
{
    const osf_activity *common = edge->from == edge->to ? edge->from->parent : edge->from;

    while (common && common != edge->to && !jp3_contains(common, edge->to))
        common = common->parent;
    return common ? &jp3_node_of(common)->element : &reader->process->element;
}

static osf_status list_entered(jp3_reader *reader, jp3_transition *transition)
{
    const osf_activity *at = transition->edge.to;

    while (jp3_node_of(at)->first_child)
        at = jp3_node_of(at)->first_child;
    for (at = at->parent; at && !jp3_contains(at, transition->edge.from); at = at->parent)
        OSF_TRY(osf_array_insert(&transition->entered, reader->arena, 0, at));
    return OSF_OK;
}

static bool passes_at_once(const jp3_node *node)
{
    const osf_behaviour *behaviour = node->activity.behaviour;

    return !node->is_async &&
           (behaviour == &jp3_decision_behaviour || behaviour == &jp3_fork_behaviour ||
            behaviour == &jp3_mail_behaviour ||
            (behaviour == &jp3_node_behaviour && !node->action && node->activity.transitions.count == 0));
}

static osf_status read_transition(jp3_reader *reader, const osf_xml *xml, jp3_node *from)
{
    const char *path = osf_xml_attribute_value(xml, "to");
    jp3_transition *transition = OSF_NEW(reader->arena, jp3_transition);

    if (!transition)
        return OSF_ENOMEM;

    osf_transition *edge = &transition->edge;
    *edge = (osf_transition){.line = xml->line, .from = &from->activity, .data = transition};
    if (!path)
        return OSF_OK;
    OSF_TRY(find_node(reader, from->activity.parent, path, &edge->to));
    if (!edge->to)
        return fail_without_node(reader, xml->line, path);
    transition->element =
        (jp3_element){.kind = JP3_IS_TRANSITION, .parent = transition_parent(reader, edge), .activity = edge->from};
    OSF_TRY(jp3_read_element(reader, xml, &transition->element));
    OSF_TRY(jp3_read_actions(reader, xml, &transition->element, JP3_TRANSITION, &transition->element.actions));
    OSF_TRY(jp3_read_expression(reader, xml, "condition", &edge->guard));
    OSF_TRY(list_entered(reader, transition));
    OSF_TRY(osf_rules_note(reader->reading, &jp3_expression_scope, xml, NULL, edge));
    edge->key = edge->name = transition->element.name;
    edge->automatic = passes_at_once(from);
    edge->guarded = from->activity.behaviour == &jp3_decision_behaviour || from->fork_script;
    transition->face = (osf_action){.id = OSF_NO_ID, .name = edge->name ? edge->name : edge->to->name};
    if (!transition->face.name)
        transition->face.name = edge->to->key;
    return osf_array_add(&from->activity.transitions, reader->arena, edge);
}

static osf_status describe_step(jp3_reader *reader, const osf_activity *activity, osf_array *steps)
{
    osf_step_descriptor *step = OSF_NEW(reader->arena, osf_step_descriptor);
    osf_array faces = {0};

    if (!step)
        return OSF_ENOMEM;
    for (const osf_activity *at = activity->behaviour->signal ? activity : NULL; at; at = at->parent)
        OSF_EACH (const osf_transition, edge, at->transitions)
            OSF_TRY(osf_array_add(&faces, reader->arena, &((const jp3_transition *)edge->data)->face));
    *step = (osf_step_descriptor){.id = OSF_NO_ID,
                                  .name = activity->name ? activity->name : activity->key,
                                  .actions = {faces.count, (const osf_action *const *)faces.items}};
    return osf_array_add(steps, reader->arena, step);
}

static osf_status link_nodes(jp3_reader *reader)
{
    osf_definition *definition = reader->reading->definition;
    osf_array steps = {0};

    for (uint32_t i = 0; i < definition->activities.count; i++) {
        const osf_activity *activity = definition->activities.items[i];
        jp3_node *node = (jp3_node *)jp3_node_of(activity);
        OSF_XML_EACH (xml, reader->nodes.items[i], "transition")
            OSF_TRY(read_transition(reader, xml, node));
        if (activity->behaviour == &jp3_fork_behaviour)
            OSF_TRY(jp3_prepare_fork(reader->arena, node));
        if (activity->behaviour->signal || activity->behaviour->resume)
            OSF_TRY(describe_step(reader, activity, &steps));
    }
    definition->descriptor.step_count = steps.count;
    definition->descriptor.steps = (const osf_step_descriptor *const *)steps.items;
    return OSF_OK;
}

static osf_status find_start(jp3_reader *reader, const osf_xml *root)
{
    const char *initial = osf_xml_attribute_value(root, "initial");
    osf_transition *way_in = OSF_NEW(reader->arena, osf_transition);

    if (!way_in)
        return OSF_ENOMEM;
    if (initial) {
        OSF_TRY(find_node(reader, NULL, initial, &way_in->to));
        if (!way_in->to)
            return fail_without_node(reader, root->line, initial);
        reader->process->start = jp3_node_of(way_in->to);
    }
    if (!reader->process->start)
        return osf_report_fault(reader->report, root->line, "the process needs a <start-state>");
    way_in->to = &reader->process->start->activity;
    way_in->line = way_in->to->line;
    return osf_array_add(&reader->reading->definition->initial, reader->arena, way_in);
}

static void note_listeners(const jp3_reader *reader)
{
    OSF_EACH (jp3_element, element, reader->elements) {
        element->heard = element->parent ? element->parent->heard : 0;
        OSF_EACH (const jp3_action, action, element->actions)
            element->heard |= 1U << action->event;
    }
}

osf_status jp3_read(osf_reading *reading, const osf_xml *root)
{
    osf_arena *scratch = reading->report->arena;
    jp3_process *process = OSF_NEW(&reading->definition->arena, jp3_process);
    jp3_reader reader = {
        .reading = reading,
        .report = reading->report,
        .arena = &reading->definition->arena,
        .process = process,
        .swimlanes.arena = scratch,
        .named_actions.arena = scratch,
        .references.arena = scratch,
    };
    osf_array declared = {0};

    if (!(reading->definition->data = process))
        return OSF_ENOMEM;
    OSF_TRY(jp3_check_grammar(reading->report, root));
    OSF_TRY(osf_rules_note(reading, &jp3_expression_scope, root, NULL, NULL));
    OSF_TRY(jp3_read_swimlanes(&reader, root));
    OSF_TRY(jp3_read_actions(&reader, root, &process->element, JP3_NO_EVENT, &declared));
    OSF_TRY(jp3_read_element(&reader, root, &process->element));
    OSF_TRY(read_nodes(&reader, root, &process->element));
    OSF_TRY(jp3_read_tasks(&reader, root, &process->element, &process->tasks));
    OSF_TRY(link_nodes(&reader));
    OSF_TRY(jp3_resolve_references(&reader));
    note_listeners(&reader);
    return find_start(&reader, root);
}
