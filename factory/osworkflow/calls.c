#include "factory/osworkflow/calls.h"

#include "lib/basics/text.h"

static bool means_step_in_hand(osf_value step_id)
{
    int64_t number = osf_value_int(step_id, 0);

    if (step_id.type == OSF_TEXT)
        osf_text_to_int(step_id.as.text.data, &number);
    return number == -1;
}

static OSF_OUT_OF_LINE osf_status work_out_args(osf_context *context, const osw_call *call, const osf_map **args)
{
    osf_map *filled = osf_map_clone(context->arena, call->args);

    if (!filled)
        return OSF_ENOMEM;
    *args = filled;
    OSF_EACH (const osw_argument, argument, call->varying)
        OSF_TRY(osw_template_expand(context, argument->value, osf_map_find(filled, argument->name)));
    if (!call->asks_for_step || !means_step_in_hand(osf_map_get(filled, "stepId")))
        return OSF_OK;

    char *digits = osf_arena_take(context->arena, OSF_INT_TEXT_SIZE);
    return digits ? osf_map_put(filled, "stepId", osf_text(osf_int_to_text(context->step_id, digits))) : OSF_ENOMEM;
}

static OSF_OUT_OF_LINE osf_status run_any(osf_context *context, const osw_call *call, osf_value *result)
{
    const osf_map *args;

    if (call->script) {
        OSF_TRY(osw_script_run(context, call->script, call->kind, result));
        return context->status;
    }
    if (!call->slot)
        return osf_context_fail_at(context, OSF_EHANDLER, call->line, "osflow cannot run a %s of type \"%s\"",
                                   osf_handler_kind_name(call->kind), call->label);
    OSF_TRY(work_out_args(context, call, &args));
    return osf_context_call(context, call->slot, call->kind, call->line, args, result);
}

osf_status osw_call_run(osf_context *context, const osw_call *call, osf_value *result)
{
    return OSF_USUALLY(call->is_plain)
               ? osf_context_call(context, call->slot, call->kind, call->line, call->args, result)
               : run_any(context, call, result);
}

osf_status osw_run_each(osf_context *context, const osf_array *calls)
{
    OSF_EACH (const osw_call, call, *calls) {
        osf_value result = osf_null();
        OSF_TRY(osw_call_run(context, call, &result));
        if (OSF_RARELY(call->variable))
            OSF_TRY(osf_context_set_input(context, call->variable, result));
    }
    return OSF_OK;
}

/* Make the next write to the transient variables go to a copy. Returns what to put back. */
static osf_transients shield_transients(osf_context *context)
{
    osf_transients kept = context->transients;

    context->transients.is_copy = false;
    return kept;
}

osf_status osw_run_validators(osf_context *context, const osf_array *validators)
{
    if (OSF_USUALLY(validators->count == 0))
        return OSF_OK;

    osf_transients kept = shield_transients(context);
    osf_status status = osw_run_each(context, validators);
    context->transients = kept;
    return status;
}

static osf_status evaluate_group(osf_context *context, const osw_condition *group, const osw_condition **refuser);

static osf_status evaluate(osf_context *context, const osw_condition *condition, const osw_condition **refuser)
{
    osf_value result;

    if (!condition->call)
        return evaluate_group(context, condition, refuser);
    OSF_TRY(osw_call_run(context, condition->call, &result));
    *refuser = result.as.boolean == condition->negate ? condition : NULL;
    return OSF_OK;
}

/* Groups nest no deeper than the XML may. */
static OSF_OUT_OF_LINE osf_status evaluate_group(osf_context *context, const osw_condition *group,
                                                 const osw_condition **refuser)
{
    *refuser = NULL;
    OSF_EACH (const osw_condition, child, group->children) {
        OSF_TRY(evaluate(context, child, refuser));
        if ((*refuser != NULL) == group->needs_all)
            return OSF_OK;
    }
    if (*refuser && group->children.count > 1)
        *refuser = group;
    return OSF_OK;
}

osf_status osw_test(osf_context *context, const osw_condition *condition, int step_id, const osw_condition **refuser)
{
    *refuser = NULL;
    if (!condition)
        return OSF_OK;

    osf_transients kept = shield_transients(context);
    context->step_id = step_id;
    osf_status status = evaluate(context, condition, refuser);
    context->step_id = OSF_NO_ID;
    context->transients = kept;
    return status;
}

static void describe(osf_buffer *text, const osw_condition *condition)
{
    const char *separator = "";

    if (condition->call) {
        osf_buffer_format(text, "%s%s", condition->negate ? "not " : "", condition->call->label);
        return;
    }
    osf_buffer_text(text, "(");
    OSF_EACH (const osw_condition, child, condition->children) {
        osf_buffer_text(text, separator);
        describe(text, child);
        separator = condition->needs_all ? " and " : " or ";
    }
    osf_buffer_text(text, ")");
}

const char *osw_explain(osf_arena *arena, const osw_condition *refuser)
{
    osf_buffer text = {.arena = arena};

    osf_buffer_text(&text, "the condition ");
    describe(&text, refuser);
    osf_buffer_text(&text, " does not hold");
    return osf_buffer_finish(&text);
}

osf_status osw_reset_transients(osf_context *context)
{
    context->transients = (osf_transients){context->inputs, false};
    return osw_run_functions(context, &osw_descriptor_of(context)->registers);
}
