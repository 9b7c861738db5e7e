/* start, state, end, decision, group and custom. */
#include "factory/jpdl4/flow.h"
#include "factory/jpdl4/reader.h"

typedef struct ending {
    const char *outcome;
    bool ends_token_only;
} ending;

/* With neither, the conditions decide. */
typedef struct decision {
    const osf_formula *expression;
    const osf_delegate *handler;
} decision;

const osf_behaviour j4_start_behaviour = {.kind = "start", .execute = j4_perform};

static osf_status wait_here(osf_context *context, osf_token *token, const osf_transition *arrival)
{
    return OSF_OK;
}

/* A signal that names no transition is only an event. */
static osf_status signal_state(osf_context *context, osf_token *token, const osf_signal *signal)
{
    const osf_transition *only = signal->name ? NULL : j4_only_transition(token->at);

    return j4_fire(context, token, token->at, signal->name, only ? only : j4_find_transition(token->at, signal->name));
}

const osf_behaviour j4_state = {.kind = "state", .execute = wait_here, .signal = signal_state};

osf_status j4_read_end(j4_reader *reader, const osf_xml *element, const void **data)
{
    const char *kind = strchr(element->name, '-');
    const char *ends;
    J4_NEW(reader, ending, self);

    *data = self;
    OSF_TRY(kind ? osf_arena_keep(reader->arena, kind + 1, &self->outcome)
                 : j4_read_text(reader, element, "state", &self->outcome));
    if (!self->outcome)
        self->outcome = J4_ENDED;
    OSF_TRY(j4_read_text(reader, element, "ends", &ends));
    self->ends_token_only = ends && osf_text_is_word(ends, "execution");
    if (ends && !self->ends_token_only && !osf_text_is_word(ends, "processinstance") &&
        !osf_text_is_word(ends, "process-instance"))
        return osf_report_fault(reader->report, element->line,
                                "ends must be \"processinstance\" or \"execution\", not \"%s\"", ends);
    return OSF_OK;
}

static osf_status finish_group(osf_context *context, osf_token *token, const osf_activity *group)
{
    const osf_transition *transition = j4_only_transition(group);

    if (group->transitions.count == 0)
        return j4_proceed(context, token);
    if (!transition && !(transition = j4_own_transition(group, NULL)))
        return j4_fail_without_transition(context, OSF_EHANDLER, group, NULL);
    return j4_leave(context, token, group, transition);
}

static osf_status end(osf_context *context, osf_token *token, const osf_transition *arrival)
{
    const ending *self = j4_data_of(token->at);
    const osf_transition *only = j4_only_transition(token->at);

    if (token->at->parent)
        return only ? j4_take(context, token, only) : finish_group(context, token, token->at->parent);
    return (self->ends_token_only ? j4_end_token : j4_end_instance)(context, token, self->outcome);
}

const osf_behaviour j4_end = {.kind = "end", .execute = end};

static bool heeds_conditions(const osf_xml *activity)
{
    if (osf_text_equal(activity->name, "decision"))
        return !osf_xml_attribute_value(activity, "expr") && !osf_xml_child(activity, "handler");
    return osf_text_equal(activity->name, "fork") || osf_text_equal(activity->name, "foreach");
}

osf_status j4_read_condition(j4_reader *reader, const osf_xml *element, osf_transition *transition)
{
    const osf_xml *handler = osf_xml_child(element, "handler");

    if (!heeds_conditions(element->parent->parent))
        return osf_report_warning(reader->report, element->line,
                                  "this <condition> has no effect: only a fork, a foreach, and a decision without expr "
                                  "or <handler> test their transitions");
    OSF_TRY(j4_read_formula(reader, element, "expr", "lang", &transition->guard));
    if (transition->guard)
        return OSF_OK;
    if (!handler)
        return osf_report_fault(reader->report, element->line, "<condition> needs expr or a <handler>");
    return j4_read_delegate(reader, handler, OSF_ROLE_TEST, &((j4_route *)transition->data)->judge);
}

/* Not even null counts as false. */
osf_status j4_permits(osf_context *context, const osf_transition *transition, bool *holds)
{
    const osf_delegate *judge = j4_route_of(transition)->judge;
    osf_delegate_call call = {.role = OSF_ROLE_TEST, .result = osf_bool(true)};

    if (judge)
        OSF_TRY(osf_delegate_run(context, judge, &call));
    else if (transition->guard)
        OSF_TRY(osf_formula_run(context, transition->guard, &call.result));
    *holds = call.result.type == OSF_BOOL && call.result.as.boolean;
    if (call.result.type == OSF_BOOL)
        return OSF_OK;
    return osf_context_fail_at(context, OSF_EHANDLER, transition->guard ? transition->guard->line : transition->line,
                               "the condition gave %s, not true or false", osf_type_name(call.result.type));
}

osf_status j4_read_decision(j4_reader *reader, const osf_xml *element, const void **data)
{
    J4_NEW(reader, decision, self);

    *data = self;
    OSF_TRY(j4_read_formula(reader, element, "expr", "lang", &self->expression));
    if (!heeds_conditions(element))
        return self->expression
                   ? OSF_OK
                   : j4_read_delegate(reader, osf_xml_child(element, "handler"), OSF_ROLE_DECIDE, &self->handler);
    OSF_XML_EACH (transition, element, "transition")
        if (osf_xml_child(transition, "condition"))
            return OSF_OK;
    return osf_report_fault(reader->report, element->line,
                            "<decision> needs expr, a <handler>, or a <condition> on a transition");
}

static osf_status decide_by_conditions(osf_context *context, osf_token *token)
{
    OSF_EACH (const osf_transition, transition, token->at->transitions) {
        bool holds;
        OSF_TRY(j4_permits(context, transition, &holds));
        if (holds)
            return j4_take(context, token, transition);
    }
    return osf_context_fail_at(context, OSF_EHANDLER, token->at->line, "no condition of decision \"%s\" holds",
                               token->at->name);
}

static osf_status decide(osf_context *context, osf_token *token, const osf_transition *arrival)
{
    const decision *self = j4_data_of(token->at);
    osf_delegate_call call = {.role = OSF_ROLE_DECIDE};

    if (!self->expression && !self->handler)
        return decide_by_conditions(context, token);
    OSF_TRY(self->handler ? osf_delegate_run(context, self->handler, &call)
                          : osf_formula_run(context, self->expression, &call.result));
    if (call.result.type != OSF_TEXT && call.result.type != OSF_NULL)
        return osf_context_fail_at(context, OSF_EHANDLER, token->at->line,
                                   "decision \"%s\" gave %s, not the name of a transition", token->at->name,
                                   osf_type_name(call.result.type));

    const char *name = osf_value_text(call.result);
    const osf_transition *transition = j4_own_transition(token->at, name);
    return transition ? j4_take(context, token, transition)
                      : j4_fail_without_transition(context, OSF_EHANDLER, token->at, name);
}

const osf_behaviour j4_decision = {.kind = "decision", .execute = decide};

static osf_status enter_group(osf_context *context, osf_token *token, const osf_transition *arrival)
{
    osf_array entries = {0};

    OSF_EACH (const osf_activity, inner, j4_node_of(token->at)->inner)
        if (j4_node_of(inner)->incoming.count == 0)
            OSF_TRY(osf_array_add(&entries, context->arena, inner));
    if (entries.count == 0)
        return j4_proceed(context, token);
    return entries.count == 1 ? j4_descend(context, token, entries.items[0]) : j4_spread(context, token, entries);
}

const osf_behaviour j4_group = {.kind = "group", .execute = enter_group};

osf_status j4_read_custom(j4_reader *reader, const osf_xml *element, const void **data)
{
    const osf_delegate *delegate = NULL;

    OSF_TRY(j4_read_delegate(reader, element, OSF_ROLE_EXECUTE, &delegate));
    *data = delegate;
    return OSF_OK;
}

static osf_status delegate(osf_context *context, osf_token *token, osf_delegate_call call)
{
    context->directions = (osf_directions){0};
    OSF_TRY(osf_delegate_run(context, j4_data_of(token->at), &call));

    osf_directions asked = context->directions;
    if (!asked.leaves || !asked.transition)
        return asked.waits && !asked.leaves ? OSF_OK : j4_proceed(context, token);

    const osf_transition *transition = j4_find_transition(token->at, asked.transition);
    return transition ? j4_take(context, token, transition)
                      : j4_fail_without_transition(context, OSF_EACTION, token->at, asked.transition);
}

static osf_status execute_custom(osf_context *context, osf_token *token, const osf_transition *arrival)
{
    return delegate(context, token, (osf_delegate_call){.role = OSF_ROLE_EXECUTE});
}

static osf_status signal_custom(osf_context *context, osf_token *token, const osf_signal *signal)
{
    return delegate(context, token, (osf_delegate_call){.role = OSF_ROLE_SIGNAL, .name = signal->name});
}

const osf_behaviour j4_custom = {.kind = "custom", .execute = execute_custom, .signal = signal_custom};
