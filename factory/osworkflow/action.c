#include "factory/osworkflow/action.h"

#include "lib/kernel/agenda.h"
#include "lib/kernel/process.h"
#include "lib/returning/tracing.h"

enum { AUTOMATIC_ACTIONS_MAX = 20000, LONGEST_CYCLE_SHOWN = 12 };

bool osw_next_offer(const osf_context *context, osw_offers *offers, osw_offer *offer)
{
    const osf_array *tokens = &context->process->instance.tokens;
    const osf_array *global = &osw_descriptor_of(context)->global_actions;

    if (offers->place == 0) {
        if (offers->index < global->count) {
            *offer = (osw_offer){global->items[offers->index++], tokens->count == 1 ? tokens->items[0] : NULL, 0, true,
                                 NULL};
            return true;
        }
        *offers = (osw_offers){1, 0};
    }
    for (; offers->place <= tokens->count; *offers = (osw_offers){offers->place + 1, 0}) {
        osf_token *token = tokens->items[offers->place - 1];
        const osf_array *actions = &osw_step_at(token)->actions;
        if (offers->index < actions->count) {
            *offer = (osw_offer){actions->items[offers->index++], token, token->at->number, false, NULL};
            return true;
        }
    }
    return false;
}

osf_status osw_test_offer(osf_context *context, const osw_offer *offer, const osw_condition **refuser)
{
    context->action_id = offer->action->face.id;
    if (OSF_RARELY(offer->seat))
        return osw_test_vote(context, offer, refuser);
    OSF_TRY(osw_test(context, osw_descriptor_of(context)->global_condition, offer->step_id, refuser));
    return *refuser ? OSF_OK : osw_test(context, offer->action->restriction, offer->step_id, refuser);
}

static osf_status complete(osf_context *context, const osw_action *action)
{
    osf_ending ending = {action->key, osw_unconditional_result(action)->written_old_status, context->caller->name};

    OSF_TRY(osf_tokens_end(context, ending));
    return osf_process_end(context, OSF_COMPLETED, NULL);
}

static bool has_step_with_actions(const osf_context *context)
{
    if (osw_descriptor_of(context)->stays_open)
        return true;
    OSF_EACH (const osf_token, token, context->process->instance.tokens)
        if (osw_step_at(token)->actions.count > 0)
            return true;
    return false;
}

static osf_status fail_in_cycle(osf_context *context, const osf_array *done, const osw_action *next)
{
    osf_buffer cycle = {.arena = context->arena};
    uint32_t first = done->count - 1;

    while (first > 0 && done->items[first] != next)
        first--;
    for (uint32_t i = first; i < done->count && i < first + LONGEST_CYCLE_SHOWN; i++) {
        const osw_action *action = done->items[i];
        osf_buffer_format(&cycle, "%d (%s) -> ", action->face.id, action->face.name);
    }
    osf_buffer_text(&cycle, done->count - first > LONGEST_CYCLE_SHOWN ? "..." : next->key);
    if (!osf_buffer_finish(&cycle))
        return OSF_ENOMEM;
    return osf_context_fail_at(context, OSF_ELIMIT, next->line, "automatic actions have not stopped after %d: %s",
                               AUTOMATIC_ACTIONS_MAX, cycle.data);
}

static osf_status perform(osf_context *context, osf_token *token, const void *unused);

static osf_status take_up(osf_context *context, const osw_offer *offer, bool is_initial)
{
    osw_progress *progress = osw_progress_of(context);

    if (!progress && !(context->process->language_state = progress = OSF_NEW(context->arena, osw_progress)))
        return OSF_ENOMEM;
    progress->action = offer->action;
    progress->is_initial = is_initial;
    progress->last_key = context->process->instance.last_key;
    progress->first_row = context->process->change.history.count;
    context->made = NULL;
    context->action_id = offer->action->face.id;
    return OSF_OK;
}

/*
 * Begin the first automatic action that is available, if there is one. It starts from the caller's inputs, and goes
 * through the agenda, or a chain of them would recurse.
 */
static OSF_OUT_OF_LINE osf_status begin_automatic(osf_context *context, bool *begun)
{
    osw_progress *progress = osw_progress_of(context);
    osw_offers offers = {0};
    osw_offer offer;
    bool is_reset = false;

    while (osw_next_offer(context, &offers, &offer)) {
        const osw_condition *refuser;
        if (!offer.action->face.automatic)
            continue;
        if (!is_reset) {
            *progress = (osw_progress){.automatic = progress->automatic};
            context->action_id = offer.action->face.id;
            OSF_TRY(osw_reset_transients(context));
            is_reset = true;
        }
        OSF_TRY(osw_test_offer(context, &offer, &refuser));
        if (refuser)
            continue;
        if (progress->automatic.count == AUTOMATIC_ACTIONS_MAX)
            return fail_in_cycle(context, &progress->automatic, offer.action);
        *begun = true;
        OSF_TRY(osf_array_add(&progress->automatic, context->arena, offer.action));
        OSF_TRY(take_up(context, &offer, false));
        return osf_schedule(context, perform, offer.token, NULL);
    }
    return OSF_OK;
}

/* The part of an action after the move. */
static osf_status conclude(osf_context *context, osf_token *token, const void *data)
{
    const osw_result *result = data;
    const osw_action *action = osw_progress_of(context)->action;
    bool is_initial = osw_progress_of(context)->is_initial;
    bool sets_aside = osw_progress_of(context)->join && result->post_functions.count + action->post_functions.count > 0;
    bool carries_on = false;

    if (OSF_RARELY(sets_aside))
        OSF_TRY(osf_trace_aside(context));
    OSF_TRY(osw_run_functions(context, &result->post_functions));
    OSF_TRY(osw_run_functions(context, &action->post_functions));
    if (OSF_RARELY(sets_aside))
        OSF_TRY(osf_trace_aside(context));
    if (is_initial)
        context->process->instance.entry.state = OSF_ACTIVATED;
    if (action->finishes)
        return complete(context, action);
    if (OSF_RARELY(osw_descriptor_of(context)->has_automatic))
        OSF_TRY(begin_automatic(context, &carries_on));
    return carries_on || is_initial || has_step_with_actions(context) ? OSF_OK : complete(context, action);
}

static osf_status choose_result(osf_context *context, const osw_action *action, const osf_token *token,
                                const osw_result **chosen)
{
    OSF_EACH (const osw_result, result, action->results) {
        const osw_condition *refuser;
        *chosen = result;
        OSF_TRY(osw_test(context, result->condition, token ? token->at->number : OSF_NO_ID, &refuser));
        if (!refuser)
            break;
    }
    return OSF_OK;
}

osf_status osw_move(osf_context *context, osf_token *token, const void *data)
{
    const osf_transition *transition = data;

    return (transition->to ? transition->to->behaviour : &osw_step_behaviour)->execute(context, token, transition);
}

/* The part of an action before the move. `token` is the step in hand, or NULL. */
static osf_status perform(osf_context *context, osf_token *token, const void *unused)
{
    const osw_action *action = osw_progress_of(context)->action;
    const osw_result *result = osw_unconditional_result(action);

    OSF_TRY(osw_run_validators(context, &action->validators));
    if (token)
        OSF_TRY(osw_run_functions(context, &osw_step_at(token)->post_functions));
    OSF_TRY(osw_run_functions(context, &action->pre_functions));
    OSF_TRY(choose_result(context, action, token, &result));
    OSF_TRY(osw_run_validators(context, &result->validators));
    OSF_TRY(osw_run_functions(context, &result->pre_functions));
    OSF_TRY(osf_continue(context, osw_move, token, &result->transition));
    return osf_continue(context, conclude, NULL, result);
}

osf_status osw_leave_step(osf_context *context, osf_token *token, const osf_signal *signal)
{
    return perform(context, token, NULL);
}

osf_status osw_begin(osf_context *context, const osw_offer *offer, bool is_initial)
{
    OSF_TRY(take_up(context, offer, is_initial));
    return osf_continue(context, perform, offer->token, NULL);
}
