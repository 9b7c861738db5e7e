/* What service, send and script tasks do, and listeners. */
#include "factory/bpmn/flow.h"
#include "lib/behaviours/letters.h"
#include "lib/expressions/convert.h"
#include "lib/kernel/jobs.h"
#include "lib/kernel/variables.h"

static osf_status hand_out(osf_context *context, const bpmn_work *work)
{
    const char *topic;
    osf_map *input;

    OSF_TRY(osf_formula_text(context, work->topic, &topic));
    OSF_TRY(bpmn_visible_variables(context, &input));
    OSF_EACH (const osf_setting, field, work->fields) {
        osf_value value;
        OSF_TRY(osf_formula_run(context, field->value, &value));
        OSF_TRY(osf_map_put(input, field->name, value));
    }
    return osf_job_hand_out(context, context->token, topic, input);
}

static osf_status run(osf_context *context, const bpmn_work *work, const char *event)
{
    osf_value value;

    context->directions = (osf_directions){.event = event, .may_raise = !event};
    if (work->delegate)
        return osf_delegate_do(context, work->delegate, OSF_ROLE_EXECUTE);
    if (work->letter)
        return osf_letter_send(context, work->letter);
    if (work->topic)
        return hand_out(context, work);
    OSF_TRY(osf_formula_run(context, work->formula, &value));
    if (!work->result)
        return OSF_OK;
    OSF_TRY(osf_value_make_plain(context->arena, &value));
    return work->is_local && context->token
               ? osf_variables_set(context, &context->token->variables, work->result, value)
               : osf_context_set_variable(context, work->result, value);
}

osf_status bpmn_notify(osf_context *context, osf_array listeners, const char *event)
{
    OSF_EACH (const bpmn_work, listener, listeners) {
        if (listener->event && !osf_text_equal(listener->event, event))
            continue;
        OSF_TRY(run(context, listener, event));
        if (context->directions.leaves || context->directions.waits)
            return osf_context_fail_at(context, OSF_EHANDLER, listener->line, "a listener cannot leave or wait");
        context->directions.event = NULL;
    }
    return OSF_OK;
}

osf_status bpmn_perform(osf_context *context, osf_token *token)
{
    const bpmn_work *work = bpmn_node_of(token->at)->data;

    context->token = token;
    OSF_TRY(run(context, work, NULL));

    osf_directions asked = context->directions;
    context->directions = (osf_directions){0};
    if (asked.error)
        return bpmn_raise(context, token, BPMN_ERROR, asked.error);
    if (asked.leaves && asked.transition)
        return osf_context_fail_at(context, OSF_EHANDLER, work->line,
                                   "the handler asks for \"%s\", but in BPMN the conditions choose the flow",
                                   asked.transition);
    if (asked.leaves || !(asked.waits || work->waits || work->topic))
        return bpmn_finish(context, token);
    if (!token->at->behaviour->signal)
        return osf_context_fail_at(context, OSF_EHANDLER, work->line, "only the handler of a task can wait");
    return OSF_OK;
}

const bpmn_kind bpmn_plain_task = {{.kind = "task", .execute = bpmn_enter}, bpmn_finish};
const bpmn_kind bpmn_service_task = {{.kind = "serviceTask", .execute = bpmn_enter, .signal = bpmn_finish_on_signal},
                                     bpmn_perform};
