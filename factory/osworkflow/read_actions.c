/* Reading actions and their results. All steps, splits and joins exist by then. */
#include "factory/osworkflow/reader.h"
#include "lib/approvals/rule_table.h"
#include "lib/basics/text.h"

enum { NO_TARGET = 0 };

const char *osw_activity_key(osf_arena *arena, const osf_behaviour *behaviour, int number)
{
    return behaviour == &osw_step_behaviour ? osf_arena_format(arena, "%d", number)
                                            : osf_arena_format(arena, "%s %d", behaviour->kind, number);
}

static osf_status find_target(osw_reader *reader, const osf_behaviour *behaviour, int number,
                              osf_transition *transition)
{
    const char *key = osw_activity_key(reader->report->arena, behaviour, number);

    if (!key)
        return OSF_ENOMEM;
    if ((transition->to = osf_definition_activity(reader->reading->definition, key)) ||
        osw_may_be_missed(reader, behaviour))
        return OSF_OK;
    return osf_report_fault(reader->report, transition->line, "the result leads to %s %d, which does not exist",
                            behaviour->kind, number);
}

static osf_status read_target(osw_reader *reader, const osf_xml *element, bool finishes, osf_transition *transition)
{
    size_t faults = reader->report->fault_count;
    const char *written_step = osf_xml_attribute_value(element, "step");
    int split = NO_TARGET;
    int join = NO_TARGET;
    int step = NO_TARGET;

    OSF_TRY(osw_read_number(reader, element, "split", &split));
    OSF_TRY(osw_read_number(reader, element, "join", &join));
    OSF_TRY(osw_read_number(reader, element, "step", &step));
    if (reader->report->fault_count > faults)
        return OSF_OK;
    if (transition->from && (split || join))
        return osf_report_fault(reader->report, element->line, "the result of a %s must lead to a step",
                                transition->from->behaviour->kind);
    if (split)
        return find_target(reader, &osw_split_behaviour, split, transition);
    if (join)
        return find_target(reader, &osw_join_behaviour, join, transition);

    bool names_step = written_step && osf_text_trim(written_step).size > 0;
    if (step == OSF_NO_ID || (finishes && (!names_step || step == NO_TARGET)))
        return OSF_OK;
    /* A Jira export has no step 0, so a result that names it stays where it is. */
    if (reader->is_jira && names_step && step == NO_TARGET &&
        !osf_definition_activity(reader->reading->definition, "0"))
        return OSF_OK;
    if (!names_step)
        return osf_report_fault(reader->report, element->line, "the result needs a step, a split or a join");
    return find_target(reader, &osw_step_behaviour, step, transition);
}

static osf_status read_template(osw_reader *reader, const osf_xml *element, const char *name, const char **text,
                                const osw_template **template)
{
    OSF_TRY(osw_read_name(reader, element, name, text));
    /* Jira writes Java's null as a word. */
    if (reader->is_jira && *text && osf_text_equal(*text, "null"))
        *text = NULL;
    return osw_template_read(reader->reading, *text, template);
}

osf_status osw_read_result(osw_reader *reader, const osf_xml *element, const osf_activity *from, bool finishes,
                           osw_result **read)
{
    osw_result *result = OSF_NEW(reader->arena, osw_result);
    const char *text;

    if (!result)
        return OSF_ENOMEM;
    *read = result;
    result->transition = (osf_transition){.line = element->line, .from = from, .data = result};
    OSF_TRY(read_target(reader, element, finishes, &result->transition));
    OSF_TRY(read_template(reader, element, "old-status", &result->written_old_status, &result->old_status));
    OSF_TRY(read_template(reader, element, "status", &text, &result->status));
    OSF_TRY(read_template(reader, element, "owner", &text, &result->owner));
    OSF_TRY(read_template(reader, element, "due-date", &text, &result->due_date));
    OSF_TRY(osw_read_conditions(reader, element, &result->condition));
    OSF_TRY(osw_read_calls(reader, element, "validators", OSF_VALIDATOR, &result->validators));
    OSF_TRY(osw_read_calls(reader, element, "pre-functions", OSF_FUNCTION, &result->pre_functions));
    return osw_read_calls(reader, element, "post-functions", OSF_FUNCTION, &result->post_functions);
}

static osf_status add_result(osw_reader *reader, const osf_xml *element, osw_action *action)
{
    osw_result *result;

    OSF_TRY(osw_read_result(reader, element, NULL, action->finishes, &result));
    result->transition.name = action->face.name;
    result->transition.key = action->key;
    result->transition.automatic = action->face.automatic;
    result->transition.ends = action->finishes;
    result->transition.guarded =
        action->restriction || reader->descriptor->global_condition || result->condition || action->results.count > 0;
    return osf_array_add(&action->results, reader->arena, result);
}

static osf_status read_face(osw_reader *reader, const osf_xml *element, osw_action *action)
{
    action->line = element->line;
    action->face.id = OSF_NO_ID;
    OSF_TRY(osw_read_number(reader, element, "id", &action->face.id));
    OSF_TRY(osw_read_text(reader, element, "name", &action->face.name));
    OSF_TRY(osw_read_text(reader, element, "view", &action->face.view));
    OSF_TRY(osw_read_flag(reader, element, "auto", &action->face.automatic));
    OSF_TRY(osw_read_flag(reader, element, "finish", &action->finishes));
    OSF_TRY(osw_read_meta(reader, element, &action->face.meta));
    if (!action->face.name)
        action->face.name = "";
    action->key = osf_arena_format(reader->arena, "%d", action->face.id);
    return action->key ? OSF_OK : OSF_ENOMEM;
}

/* Initial actions are read last, and may share an id with another kind: no request can mean both. */
static osf_status index_action(osw_reader *reader, const osw_action *action, bool is_initial)
{
    const osw_action *twin = osf_map_pointer(reader->descriptor->actions, action->key);
    bool clashes = twin && !is_initial;

    if (!twin)
        return osf_map_put_pointer(reader->descriptor->actions, action->key, action);
    OSF_EACH (const osw_action, other, reader->descriptor->initial_actions) {
        if (other->face.id == action->face.id) {
            twin = other;
            clashes = true;
        }
    }
    if (!clashes)
        return OSF_OK;
    return osf_report_fault(reader->report, action->line > twin->line ? action->line : twin->line,
                            "the action at line %d has the id %d too",
                            action->line > twin->line ? twin->line : action->line, action->face.id);
}

osf_status osw_read_action(osw_reader *reader, const osf_xml *element, bool is_initial, osw_action **read)
{
    const osf_xml *results = osf_xml_child(element, "results");
    const osf_xml *unconditional = osf_xml_child(results, "unconditional-result");
    osw_action *action = OSF_NEW(reader->arena, osw_action);

    if (!action)
        return OSF_ENOMEM;
    OSF_TRY(read_face(reader, element, action));
    OSF_TRY(osw_read_conditions(reader, osf_xml_child(element, "restrict-to"), &action->restriction));
    OSF_TRY(osw_read_calls(reader, element, "validators", OSF_VALIDATOR, &action->validators));
    OSF_TRY(osw_read_calls(reader, element, "pre-functions", OSF_FUNCTION, &action->pre_functions));
    OSF_TRY(osw_read_calls(reader, element, "post-functions", OSF_FUNCTION, &action->post_functions));
    OSF_XML_EACH (result, results, "result")
        OSF_TRY(add_result(reader, result, action));
    if (unconditional)
        OSF_TRY(add_result(reader, unconditional, action));
    OSF_EACH (osw_result, result, action->results)
        OSF_TRY(osf_rules_note(reader->reading, &osf_variable_scope, element, NULL, &result->transition));

    reader->descriptor->has_automatic |= action->face.automatic && !is_initial;
    *read = action->face.id != OSF_NO_ID ? action : NULL;
    return *read ? index_action(reader, action, is_initial) : OSF_OK;
}
