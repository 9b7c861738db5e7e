/* Reading a descriptor as a whole: its steps, splits and joins. */
#include "factory/osworkflow/reader.h"

#include "lib/approvals/rule_table.h"
#include "lib/basics/text.h"

#define RESULT_ATTRIBUTES "old-status status step owner split join due-date id display-name"
#define RESULT_CHILDREN "validators pre-functions post-functions"

/* OSWorkflow 2.8's DTD, less the order of elements and the requirements that its own loader does without. */
static const osf_xml_rule grammar[] = {
    {"workflow", "",
     "meta* registers trigger-functions global-conditions initial-actions! global-actions common-actions steps! splits "
     "joins"},
    {"meta", "name!", ""},
    {"arg", "name!", ""},
    {"registers", "", "register*"},
    {"register", "type! variable-name! id", "arg*"},
    {"trigger-functions", "", "trigger-function*"},
    {"trigger-function", "id!", "function!"},
    {"global-conditions", "", "conditions"},
    {"initial-actions", "", "action+"},
    {"global-actions", "", "action*"},
    {"common-actions", "", "action*"},
    {"common-action", "id!", ""},
    {"actions", "", "common-action* action*"},
    {"action", "id! name view auto finish", "meta* restrict-to validators pre-functions results! post-functions"},
    {"restrict-to", "", "conditions*"},
    {"conditions", "type", "conditions* condition*"},
    {"condition", "type! id negate name", "arg*"},
    {"validators", "", "validator*"},
    {"validator", "type! id name", "arg*"},
    {"pre-functions", "", "function*"},
    {"post-functions", "", "function*"},
    {"function", "type! id name", "arg*"},
    {"results", "", "result* unconditional-result!"},
    {"result", RESULT_ATTRIBUTES, "conditions+ " RESULT_CHILDREN},
    {"unconditional-result", RESULT_ATTRIBUTES, RESULT_CHILDREN},
    {"steps", "", "step*"},
    {"step", "id! name", "meta* pre-functions external-permissions actions post-functions"},
    {"external-permissions", "", "permission*"},
    {"permission", "name! id", "restrict-to"},
    {"splits", "", "split*"},
    {"split", "id!", "unconditional-result+"},
    {"joins", "", "join*"},
    {"join", "id!", "conditions+ unconditional-result!"},
    {NULL, NULL, NULL},
};

typedef osf_status (*activity_reader)(osw_reader *reader, const osf_xml *element, osf_activity *activity);

/* An activity that results can lead to, whose content is still to be read. */
typedef struct declared {
    const osf_xml *element;
    osf_activity *activity;
    activity_reader read;
} declared;

static osf_status read_actions(osw_reader *reader, const osf_xml *parent, bool are_initial, osf_array *actions)
{
    OSF_XML_EACH (element, parent, "action") {
        osw_action *action;
        OSF_TRY(osw_read_action(reader, element, are_initial, &action));
        if (action)
            OSF_TRY(osf_array_add(actions, reader->arena, action));
        else
            reader->lacks_common_id |= osf_text_equal(parent->name, "common-actions");
    }
    return OSF_OK;
}

static osf_status refer_to_common_action(osw_reader *reader, const osf_xml *element, osw_step *step)
{
    char digits[OSF_INT_TEXT_SIZE];
    int id = OSF_NO_ID;

    OSF_TRY(osw_read_number(reader, element, "id", &id));

    const osw_action *action = osf_map_pointer(reader->common, osf_int_to_text(id, digits));
    if (action)
        return osf_array_add(&step->actions, reader->arena, action);
    if (id == OSF_NO_ID || reader->lacks_common_id)
        return OSF_OK;
    return osf_report_fault(reader->report, element->line, "there is no common action %d", id);
}

static osf_status read_permissions(osw_reader *reader, const osf_xml *element, osw_step *step)
{
    OSF_XML_EACH (item, osf_xml_child(element, "external-permissions"), "permission") {
        const osf_xml *restriction = osf_xml_child(item, "restrict-to");
        osw_permission *permission = OSF_NEW(reader->arena, osw_permission);
        if (!permission)
            return OSF_ENOMEM;
        OSF_TRY(osw_read_text(reader, item, "name", &permission->name));
        OSF_TRY(osw_read_conditions(reader, restriction, &permission->restriction));
        /* OSWorkflow gives a permission without a restriction to nobody. */
        if (restriction && permission->name)
            OSF_TRY(osf_array_add(&step->permissions, reader->arena, permission));
    }
    return OSF_OK;
}

/* Give the step a transition for each result of its actions, and tell the joins that it leads to. */
static osf_status connect_step(osw_reader *reader, osf_activity *activity, const osw_step *step)
{
    bool follows_automatic = false;

    OSF_EACH (const osw_action, action, step->actions) {
        OSF_EACH (osw_result, result, action->results) {
            const osf_activity *to = result->transition.to;
            result->transition.guarded |= follows_automatic;
            OSF_TRY(osf_array_add(&activity->transitions, reader->arena, &result->transition));
            if (to && to->behaviour == &osw_join_behaviour)
                OSF_TRY(osf_map_put_pointer(((const osw_join *)to->data)->sources, activity->key, activity));
        }
        follows_automatic |= action->face.automatic;
    }
    return OSF_OK;
}

static osf_status read_step(osw_reader *reader, const osf_xml *element, osf_activity *activity)
{
    const osf_xml *actions = osf_xml_child(element, "actions");
    osw_step *step = OSF_NEW(reader->arena, osw_step);

    if (!step)
        return OSF_ENOMEM;
    activity->data = step;
    OSF_TRY(osw_read_name(reader, element, "name", &activity->name));
    if (!activity->name)
        activity->name = activity->key;
    step->face = (osf_step_descriptor){.id = activity->number, .name = activity->name};
    OSF_TRY(osw_read_meta(reader, element, &step->face.meta));
    OSF_TRY(osf_rules_note(reader->reading, &osf_variable_scope, element, activity, NULL));
    OSF_TRY(osw_read_calls(reader, element, "pre-functions", OSF_FUNCTION, &step->pre_functions));
    OSF_TRY(osw_read_calls(reader, element, "post-functions", OSF_FUNCTION, &step->post_functions));
    OSF_TRY(read_permissions(reader, element, step));
    /* OSWorkflow offers a step's own actions before the common ones, although the DTD has them last. */
    OSF_TRY(read_actions(reader, actions, false, &step->actions));
    OSF_XML_EACH (reference, actions, "common-action")
        OSF_TRY(refer_to_common_action(reader, reference, step));
    step->face.actions = osf_as_actions(step->actions);
    OSF_TRY(osf_array_add(&reader->steps, reader->arena, &step->face));
    return connect_step(reader, activity, step);
}

static osf_status read_branches(osw_reader *reader, const osf_xml *element, osf_activity *activity)
{
    OSF_XML_EACH (branch, element, "unconditional-result") {
        osw_result *result;
        OSF_TRY(osw_read_result(reader, branch, activity, false, &result));
        result->transition.automatic = result->transition.to != NULL;
        result->transition.guarded = activity->behaviour == &osw_join_behaviour;
        OSF_TRY(osf_array_add(&activity->transitions, reader->arena, &result->transition));
    }
    return OSF_OK;
}

static osf_status read_join(osw_reader *reader, const osf_xml *element, osf_activity *activity)
{
    OSF_TRY(osw_read_conditions(reader, element, &((osw_join *)activity->data)->condition));
    OSF_TRY(read_branches(reader, element, activity));
    return reader->reading->checking ? osw_lint_join(reader, element, activity) : OSF_OK;
}

bool osw_may_be_missed(const osw_reader *reader, const osf_behaviour *behaviour)
{
    OSF_EACH (const osf_behaviour, kind, reader->nameless)
        if (kind == behaviour)
            return true;
    return false;
}

static osf_status note_nameless(osw_reader *reader, const osf_behaviour *behaviour)
{
    return osw_may_be_missed(reader, behaviour) ? OSF_OK
                                                : osf_array_add(&reader->nameless, reader->report->arena, behaviour);
}

static osf_status add_activity(osw_reader *reader, osf_activity *activity)
{
    osf_definition *definition = reader->reading->definition;
    const osf_activity *twin = osf_definition_activity(definition, activity->key);

    if (activity->number == OSF_NO_ID)
        return note_nameless(reader, activity->behaviour);
    if (twin)
        return osf_report_fault(reader->report, activity->line, "the %s at line %d has the id %d too",
                                twin->behaviour->kind, twin->line, twin->number);
    return osf_definition_add(definition, activity);
}

static osf_status declare(osw_reader *reader, const osf_xml *list, const osf_behaviour *behaviour, activity_reader read,
                          osf_array *all)
{
    OSF_XML_EACH (element, list, behaviour->kind) {
        osf_activity *activity = OSF_NEW(reader->arena, osf_activity);
        declared *item = OSF_NEW(reader->report->arena, declared);
        if (!activity || !item)
            return OSF_ENOMEM;
        *item = (declared){element, activity, read};
        *activity = (osf_activity){.number = OSF_NO_ID, .line = element->line, .behaviour = behaviour};
        OSF_TRY(osw_read_number(reader, element, "id", &activity->number));
        if (!(activity->name = activity->key = osw_activity_key(reader->arena, behaviour, activity->number)))
            return OSF_ENOMEM;
        if (behaviour == &osw_join_behaviour) {
            osw_join *join = OSF_NEW(reader->arena, osw_join);
            if (!(activity->data = join) || !(join->sources = osf_map_new(reader->arena)))
                return OSF_ENOMEM;
        }
        OSF_TRY(add_activity(reader, activity));
        OSF_TRY(osf_array_add(all, reader->report->arena, item));
    }
    return OSF_OK;
}

static osf_status read_triggers(osw_reader *reader, const osf_xml *root)
{
    OSF_XML_EACH (element, osf_xml_child(root, "trigger-functions"), "trigger-function") {
        const osf_xml *function = osf_xml_child(element, "function");
        const osw_call *call = NULL;
        int id = OSF_NO_ID;
        OSF_TRY(osw_read_number(reader, element, "id", &id));
        if (function)
            OSF_TRY(osw_read_call(reader, function, OSF_FUNCTION, &call));

        const char *key = osf_arena_format(reader->arena, "%d", id);
        if (!key)
            return OSF_ENOMEM;
        if (id != OSF_NO_ID && osf_map_has(reader->descriptor->triggers, key))
            OSF_TRY(osf_report_fault(reader->report, element->line, "another trigger function has the id %d too", id));
        OSF_TRY(osf_map_put_pointer(reader->descriptor->triggers, key, call));
    }
    return OSF_OK;
}

static osf_status list_transitions(osw_reader *reader, osf_array actions, osf_array *transitions)
{
    OSF_EACH (const osw_action, action, actions)
        OSF_EACH (const osw_result, result, action->results)
            OSF_TRY(osf_array_add(transitions, reader->arena, &result->transition));
    return OSF_OK;
}

/* Jira leaves its own <meta> in every export, for the status of each step if nowhere else. */
static bool has_jira_meta(const osf_xml *element)
{
    OSF_XML_EACH (meta, element, "meta") {
        const char *name = osf_xml_attribute_value(meta, "name");
        if (name && strncmp(osf_text_trim(name).data, "jira.", strlen("jira.")) == 0)
            return true;
    }
    return false;
}

static bool is_jira_export(const osf_xml *root)
{
    OSF_XML_EACH (step, osf_xml_child(root, "steps"), "step")
        if (has_jira_meta(step))
            return true;
    return has_jira_meta(root);
}

static osf_status read_graph(osw_reader *reader, const osf_xml *root)
{
    osw_descriptor *descriptor = reader->descriptor;
    osf_array activities = {0};
    osf_array common = {0};

    OSF_TRY(declare(reader, osf_xml_child(root, "steps"), &osw_step_behaviour, read_step, &activities));
    OSF_TRY(declare(reader, osf_xml_child(root, "splits"), &osw_split_behaviour, read_branches, &activities));
    OSF_TRY(declare(reader, osf_xml_child(root, "joins"), &osw_join_behaviour, read_join, &activities));
    if (!osf_xml_child(root, "steps"))
        OSF_TRY(note_nameless(reader, &osw_step_behaviour));
    OSF_TRY(osw_read_calls(reader, root, "registers", OSF_REGISTER, &descriptor->registers));
    OSF_TRY(read_triggers(reader, root));
    OSF_TRY(osw_read_conditions(reader, osf_xml_child(root, "global-conditions"), &descriptor->global_condition));
    OSF_TRY(read_actions(reader, osf_xml_child(root, "global-actions"), false, &descriptor->global_actions));
    OSF_TRY(list_transitions(reader, descriptor->global_actions, &reader->reading->definition->global));
    OSF_TRY(read_actions(reader, osf_xml_child(root, "common-actions"), false, &common));
    OSF_EACH (const osw_action, action, common)
        OSF_TRY(osf_map_put_pointer(reader->common, action->key, action));
    OSF_EACH (const declared, item, activities)
        OSF_TRY(item->read(reader, item->element, item->activity));
    OSF_TRY(read_actions(reader, osf_xml_child(root, "initial-actions"), true, &descriptor->initial_actions));
    return list_transitions(reader, descriptor->initial_actions, &reader->reading->definition->initial);
}

osf_status osw_read(osf_reading *reading, const osf_xml *root)
{
    osf_definition *definition = reading->definition;
    osf_arena *arena = &definition->arena;
    osw_descriptor *descriptor = OSF_NEW(arena, osw_descriptor);
    osw_reader reader = {
        .reading = reading,
        .report = reading->report,
        .arena = arena,
        .descriptor = descriptor,
        .common = osf_map_new(reading->report->arena),
    };

    if (!descriptor || !reader.common || !(descriptor->triggers = osf_map_new(arena)) ||
        !(descriptor->actions = osf_map_new(arena)))
        return OSF_ENOMEM;
    definition->data = descriptor;
    OSF_TRY(osf_xml_check(reading->report, root, grammar));
    OSF_TRY(osw_read_meta(&reader, root, &definition->descriptor.meta));
    OSF_TRY(osf_rules_note(reading, &osf_variable_scope, root, NULL, NULL));
    reader.is_jira = is_jira_export(root);
    OSF_TRY(read_graph(&reader, root));

    descriptor->stays_open = reader.is_jira && descriptor->global_actions.count > 0;
    definition->descriptor.initial_actions = osf_as_actions(descriptor->initial_actions);
    definition->descriptor.global_actions = osf_as_actions(descriptor->global_actions);
    definition->descriptor.step_count = reader.steps.count;
    definition->descriptor.steps = (const osf_step_descriptor *const *)reader.steps.items;
    return OSF_OK;
}
