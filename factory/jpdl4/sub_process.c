/* Calling another workflow, and coming back from it. */
#include "factory/jpdl4/flow.h"
#include "factory/jpdl4/jpdl4.h"
#include "factory/jpdl4/reader.h"
#include "lib/expressions/convert.h"
#include "lib/kernel/tasks.h"
#include "lib/kernel/variables.h"

typedef struct sub_process {
    const osf_formula *workflow;
    bool has_version; /* the name ends with -VERSION */
    osf_array inputs; /* of j4_binding */
    osf_array outputs;
    osf_array swimlanes; /* of j4_binding: the child's name, and ours as the variable */
    const osf_formula *outcome;
} sub_process;

static osf_status read_bindings(j4_reader *reader, const osf_xml *parent, const char *kind, const char *to,
                                const char *from, osf_array *bindings)
{
    OSF_XML_EACH (element, parent, kind) {
        const char *language = osf_xml_attribute_value(element, "lang") ? "lang" : "expr-lang";
        J4_NEW(reader, j4_binding, binding);
        OSF_TRY(j4_read_name(reader, element, to, &binding->name));
        if (!osf_text_equal(kind, "swimlane-mapping"))
            OSF_TRY(j4_read_formula(reader, element, "expr", language, &binding->source.formula));
        if (!binding->source.formula)
            OSF_TRY(j4_read_name(reader, element, from, &binding->source.variable));
        else if (osf_xml_attribute_value(element, from))
            OSF_TRY(osf_report_fault(reader->report, element->line, "<%s> takes %s or expr, not both", kind, from));
        OSF_TRY(osf_array_add(bindings, reader->arena, binding));
    }
    return OSF_OK;
}

osf_status j4_read_sub_process(j4_reader *reader, const osf_xml *element, const void **data)
{
    J4_NEW(reader, sub_process, self);

    *data = self;
    self->has_version = osf_xml_attribute_value(element, "sub-process-id") != NULL;
    OSF_TRY(j4_read_formula(reader, element, self->has_version ? "sub-process-id" : "sub-process-key", NULL,
                            &self->workflow));
    if (!self->workflow)
        OSF_TRY(
            osf_report_fault(reader->report, element->line, "<sub-process> needs sub-process-key or sub-process-id"));
    OSF_TRY(read_bindings(reader, element, "parameter-in", "subvar", "var", &self->inputs));
    OSF_TRY(read_bindings(reader, element, "parameter-out", "var", "subvar", &self->outputs));
    OSF_TRY(read_bindings(reader, element, "swimlane-mapping", "sub-swimlane", "swimlane", &self->swimlanes));
    return j4_read_formula(reader, element, "outcome", "outcome-lang", &self->outcome);
}

static osf_status evaluate_all(osf_context *context, osf_array bindings, osf_map **values)
{
    if (!(*values = osf_map_new(context->arena)))
        return OSF_ENOMEM;
    OSF_EACH (const j4_binding, binding, bindings) {
        osf_value value;
        OSF_TRY(j4_evaluate(context, &binding->source, &value));
        OSF_TRY(osf_map_put(*values, binding->name, value));
    }
    return OSF_OK;
}

static osf_status name_callee(osf_context *context, const sub_process *self, const char **name, int64_t *version)
{
    int line = self->workflow->line;

    *version = 0;
    OSF_TRY(osf_formula_text(context, self->workflow, name));
    if (!*name || !**name)
        return osf_context_fail_at(context, OSF_EHANDLER, line, "the name of the sub-process is empty");
    if (!self->has_version)
        return OSF_OK;

    const char *dash = strrchr(*name, '-');
    if (!dash || !osf_text_to_int(dash + 1, version) || *version < 1)
        return osf_context_fail_at(context, OSF_EHANDLER, line, "sub-process-id must be NAME-VERSION, not \"%s\"",
                                   *name);
    *name = osf_arena_copy(context->arena, *name, (size_t)(dash - *name));
    return *name ? OSF_OK : OSF_ENOMEM;
}

/* As in jBPM, the child's swimlane is settled even if ours is not yet. */
static osf_status hand_down(osf_context *context, const j4_binding *mapping, osf_process *child)
{
    static const char *const members[] = {"assignee", "users", "groups"};
    osf_process *parent = context->process;
    osf_map *ours, *theirs;

    OSF_TRY(osf_swimlane_find(context, mapping->source.variable, &ours));
    context->process = child;
    osf_status status = osf_swimlane_find(context, mapping->name, &theirs);
    context->process = parent;
    for (size_t i = 0; status == OSF_OK && i < OSF_COUNT(members); i++)
        status = osf_map_set(theirs, members[i], osf_map_get(ours, members[i]));
    return status;
}

static osf_status call(osf_context *context, osf_token *token, const osf_transition *arrival)
{
    const sub_process *self = j4_data_of(token->at);
    osf_process *child;
    const char *name;
    int64_t version;
    osf_map *inputs;

    OSF_TRY(name_callee(context, self, &name, &version));
    OSF_TRY(evaluate_all(context, self->inputs, &inputs));
    OSF_TRY(osf_process_call(context, token, name, version, inputs, &child));
    OSF_EACH (const j4_binding, mapping, self->swimlanes)
        OSF_TRY(hand_down(context, mapping, child));
    return OSF_OK;
}

/* The name of the end that it reached; or for another language, its outcome. */
static const char *end_of(const osf_process *child)
{
    const j4_progress *progress = child->definition->language == &osf_jpdl4_language ? child->language_state : NULL;

    return progress && progress->end ? progress->end->name : child->instance.entry.outcome;
}

/* An outcome that matches none of the outcome-values leaves *chosen NULL, for the default. */
static osf_status choose_by_outcome(osf_context *context, const osf_activity *activity, const osf_formula *formula,
                                    const osf_transition **chosen)
{
    int64_t steps = OSF_SCRIPT_STEPS_MAX;
    bool has_values = false;
    osf_value outcome;

    OSF_TRY(osf_formula_run(context, formula, &outcome));
    if (outcome.type == OSF_TEXT && (*chosen = j4_own_transition(activity, outcome.as.text.data)))
        return OSF_OK;
    OSF_EACH (const osf_transition, transition, activity->transitions) {
        osf_value value;
        if (!j4_route_of(transition)->outcome_value)
            continue;
        has_values = true;
        OSF_TRY(osf_formula_run(context, j4_route_of(transition)->outcome_value, &value));
        if (osf_value_equal(outcome, value, &steps) && steps >= 0)
            *chosen = transition;
    }
    if (has_values)
        return OSF_OK;
    OSF_TRY(osf_value_to_text(context->arena, outcome, &outcome));
    return j4_fail_without_transition(context, OSF_EHANDLER, activity, outcome.as.text.data);
}

static osf_status resume(osf_context *context, osf_token *token, osf_process *child)
{
    const sub_process *self = j4_data_of(token->at);
    const osf_transition *transition = NULL;
    osf_process *parent = context->process;
    osf_map *outputs;

    osf_context_switch(context, child);
    osf_status status = evaluate_all(context, self->outputs, &outputs);
    osf_context_switch(context, parent);
    context->token = token;
    OSF_TRY(status);
    OSF_TRY(osf_variables_write(context, outputs));
    if (self->outcome)
        OSF_TRY(choose_by_outcome(context, token->at, self->outcome, &transition));
    else if (end_of(child))
        transition = j4_own_transition(token->at, end_of(child));
    return transition ? j4_take(context, token, transition) : j4_proceed(context, token);
}

const osf_behaviour j4_sub_process = {.kind = "sub-process", .execute = call, .resume = resume};
