/* What callers can ask of an OSWorkflow instance. */
#include "factory/osworkflow/action.h"
#include "factory/osworkflow/osworkflow.h"
#include "factory/osworkflow/reader.h"
#include "functions/jobs.h"
#include "lib/access/access.h"
#include "lib/access/applicant.h"
#include "lib/access/assignees.h"
#include "lib/access/form_check.h"
#include "lib/basics/text.h"
#include "lib/kernel/tasks.h"
#include "lib/kernel/tokens.h"
#include "lib/rules/form.h"
#include "lib/rules/signing.h"

#include <inttypes.h>

enum { CHOICES_SHOWN = 20 };

static bool is_meant(const osw_action *action, const osf_signal *signal)
{
    return signal->name ? osf_text_equal(action->face.name, signal->name) : action->face.id == signal->id;
}

static void add_choice(osf_buffer *choices, size_t index, const osw_action *action)
{
    if (index < CHOICES_SHOWN)
        osf_buffer_format(choices, "%s%d (%s)", index ? ", " : "", action->face.id, action->face.name);
    else if (index == CHOICES_SHOWN)
        osf_buffer_text(choices, ", ...");
}

static const char *name_signal(osf_arena *arena, const osf_signal *signal)
{
    return signal->name ? osf_arena_format(arena, "\"%s\"", signal->name) : osf_arena_format(arena, "%d", signal->id);
}

static OSF_COLD osf_status refuse(osf_context *context, osf_status status, const osw_action *action,
                                  const osw_condition *refuser)
{
    const char *reason = osw_explain(context->arena, refuser);
    const char *caller = context->caller->name;

    if (!reason)
        return OSF_ENOMEM;
    return osf_context_fail_at(context, status, refuser->line, "action %d (%s) is not available%s%s: %s",
                               action->face.id, action->face.name, caller ? " to " : "", caller ? caller : "", reason);
}

static const osw_action *find_initial_action(const osf_context *context, const osf_signal *signal)
{
    const osf_array *actions = &osw_descriptor_of(context)->initial_actions;

    OSF_EACH (const osw_action, action, *actions)
        if (is_meant(action, signal))
            return action;
    return !signal->name && signal->id == OSF_NO_ID && actions->count == 1 ? actions->items[0] : NULL;
}

static osf_status can_start(osf_context *context, const osf_signal *signal, bool *allowed)
{
    const osw_action *action = find_initial_action(context, signal);
    const osw_condition *refuser;

    if (!action)
        return OSF_OK;
    context->action_id = action->face.id;
    /* As in OSWorkflow, registers do not run: there is no instance for them yet. */
    OSF_TRY(osw_test(context, action->restriction, 0, &refuser));
    *allowed = !refuser;
    return OSF_OK;
}

static OSF_COLD osf_status fail_without_initial_action(osf_context *context, const osf_signal *signal)
{
    const char *workflow = osf_context_entry(context)->workflow;
    const char *wanted = name_signal(context->arena, signal);
    osf_buffer choices = {.arena = context->arena};
    size_t count = 0;

    OSF_EACH (const osw_action, action, osw_descriptor_of(context)->initial_actions)
        add_choice(&choices, count++, action);
    if (!wanted || !osf_buffer_finish(&choices))
        return OSF_ENOMEM;
    if (!signal->name && signal->id == OSF_NO_ID)
        return osf_context_fail(context, OSF_EACTION, "say with which initial action to start \"%s\": %s", workflow,
                                choices.data);
    return osf_context_fail(context, OSF_EACTION, "\"%s\" has no initial action %s; it has %s", workflow, wanted,
                            choices.data);
}

/* The action's conditions hold, and must also hold for what its inputs are converted to. */
static OSF_OUT_OF_LINE osf_status check_inputs(osf_context *context, const osw_offer *offer, bool is_initial)
{
    const osf_definition *definition = context->process->definition;
    const osf_map *given = context->inputs;
    const osw_condition *refuser = NULL;

    /* A sub-process gets its inputs from its parent's definition. */
    if (is_initial && context->process != context->processes.items[0])
        return OSF_OK;
    OSF_TRY(osf_form_check(context, is_initial
                                        ? osf_form_of_start(definition, &offer->action->face)
                                        : osf_form_of_step(offer->is_global ? NULL : offer->token->at,
                                                           &osw_unconditional_result(offer->action)->transition)));
    if (context->inputs != given)
        OSF_TRY(is_initial ? osw_test(context, offer->action->restriction, 0, &refuser)
                           : osw_test_offer(context, offer, &refuser));
    return refuser ? refuse(context, is_initial ? OSF_EFORBIDDEN : OSF_EACTION, offer->action, refuser) : OSF_OK;
}

static osf_status begin(osf_context *context, const osw_offer *offer, bool is_initial)
{
    if (OSF_RARELY(context->process->definition->has_forms || context->caller->is_person))
        OSF_TRY(check_inputs(context, offer, is_initial));
    return OSF_RARELY(offer->seat) ? osw_vote(context, offer) : osw_begin(context, offer, is_initial);
}

static osf_status start(osf_context *context, const osf_signal *signal)
{
    osw_offer offer = {.action = find_initial_action(context, signal)};
    const osw_condition *refuser;

    if (!offer.action)
        return fail_without_initial_action(context, signal);
    context->action_id = offer.action->face.id;
    OSF_TRY(osw_reset_transients(context));
    OSF_TRY(osw_test(context, offer.action->restriction, 0, &refuser));
    return refuser ? refuse(context, OSF_EFORBIDDEN, offer.action, refuser) : begin(context, &offer, true);
}

static OSF_COLD osf_status fail_without_action(osf_context *context, const osf_signal *signal)
{
    const char *wanted = name_signal(context->arena, signal);
    osf_buffer choices = {.arena = context->arena};
    osw_offers offers = {0};
    osw_offer offer;
    size_t count = 0;

    while (osw_next_offer(context, &offers, &offer))
        add_choice(&choices, count++, offer.action);
    if (!wanted || !osf_buffer_finish(&choices))
        return OSF_ENOMEM;
    return osf_context_fail(context, OSF_EACTION, "instance %" PRId64 " has no action %s where it is now; it has %s",
                            osf_context_entry(context)->id, wanted, count ? choices.data : "none");
}

/* Whether the conditions come out as `expected`, or fail, for somebody in no group: the caller, or else a stranger. */
static bool is_without_groups(osf_context *context, const osw_offer *offer, bool keeps_name, bool expected)
{
    const osw_condition *refuser = NULL;
    osf_disguise worn = osf_disguise_put_on(context);

    if (keeps_name)
        context->caller = worn.caller;

    bool fails = osf_context_note(context, osw_test_offer(context, offer, &refuser)) != OSF_OK;
    osf_disguise_take_off(context, worn);
    osf_forget_refusal(context);
    return fails || !refuser == expected;
}

/*
 * Whom an action is for, if not the person for whom its conditions hold; otherwise NULL. A descriptor counts on its
 * application to show an action only to the right people, and a person comes through none.
 */
static OSF_OUT_OF_LINE const char *meant_for_other(osf_context *context, const osw_offer *offer)
{
    static const char others[] = "somebody other than the applicant";
    const osf_token *step = offer->is_global ? NULL : offer->token;
    const char *owner = step ? step->owner : NULL;
    bool is_own = osf_is_own_request(context, step ? step->at : NULL);

    if (is_own && step && osf_is_approval(context, step->at) &&
        osf_vote_by_name(context, step->at, offer->action->face.name) != OSF_VOTE_NONE)
        return others;
    if (owner && osf_context_owns(context, &(osf_step){.id = step->id, .owner = owner}))
        return NULL;
    if (!is_own && (owner ? osf_context_in_group(context, owner)
                          : context->caller->is_administrator || osf_caller_is_applicant(context)))
        return NULL;
    if (is_own && is_without_groups(context, offer, true, false))
        return others;
    if (!is_without_groups(context, offer, false, true))
        return NULL;
    if (is_own && (owner ? osf_context_in_group(context, owner) : context->caller->is_administrator))
        return others;
    return owner ? owner : "an administrator, since no owner or condition says who else";
}

static const char *meant_for(osf_context *context, const osw_offer *offer)
{
    return OSF_RARELY(context->caller->is_person && !offer->seat) ? meant_for_other(context, offer) : NULL;
}

/* A delegate is the step's owner, which a script may test, but only gives an opinion. */
static bool is_lent_to_caller(const osf_context *context, const osw_offer *offer)
{
    const osf_token *step = offer->token;

    return step && OSF_RARELY(step->delegator) && step->owner && context->caller->name &&
           osf_text_equal(step->owner, context->caller->name);
}

/* `task`, unless it is NULL, says at which step. */
static osf_status act(osf_context *context, osf_task_record *task, const osf_signal *signal)
{
    const osf_token *without_seat = NULL;
    const osw_action *refused = NULL;
    const osw_condition *first_refuser = NULL;
    const char *owner = NULL;
    osw_offers offers = {0};
    osw_offer offer;

    while (osw_next_offer(context, &offers, &offer)) {
        const osw_condition *refuser;
        if (!is_meant(offer.action, signal) || (task && (!offer.token || offer.token->id != task->token)))
            continue;
        if (!osw_find_seat(context, &offer, task)) {
            without_seat = offer.token;
            continue;
        }
        if (offer.action != refused) {
            context->action_id = offer.action->face.id;
            OSF_TRY(osw_reset_transients(context));
        }
        if (is_lent_to_caller(context, &offer))
            return osf_task_refuse_delegated(context, &(osf_task_record){.id = offer.token->id,
                                                                         .assignee = offer.token->owner,
                                                                         .delegator = offer.token->delegator});
        OSF_TRY(osw_test_offer(context, &offer, &refuser));
        if (!refuser) {
            owner = meant_for(context, &offer);
            OSF_TRY(context->status);
            if (!owner)
                return begin(context, &offer, false);
        } else if (!refused) {
            refused = offer.action;
            first_refuser = refuser;
        }
    }
    if (owner)
        return osf_context_fail(context, OSF_EFORBIDDEN, "that action is for %s", owner);
    if (refused)
        return refuse(context, OSF_EACTION, refused, first_refuser);
    return without_seat ? osf_ballot_refuse(context, without_seat) : fail_without_action(context, signal);
}

static osf_status do_action(osf_context *context, const osf_signal *signal)
{
    return act(context, NULL, signal);
}

static osf_status complete(osf_context *context, osf_task_record *task, const osf_signal *signal)
{
    context->task = NULL;
    if (!signal->name)
        return osf_context_fail(context, OSF_EACTION, "say by which action to complete task %" PRId64, task->id);
    return act(context, task, signal);
}

static osf_status trigger(osf_context *context, int id)
{
    char digits[OSF_INT_TEXT_SIZE];
    const osw_call *function = osf_map_pointer(osw_descriptor_of(context)->triggers, osf_int_to_text(id, digits));
    osf_value ignored;

    if (!function)
        return osf_context_fail(context, OSF_EACTION, "\"%s\" has no trigger function %d",
                                osf_context_entry(context)->workflow, id);
    OSF_TRY(osw_reset_transients(context));
    return osw_call_run(context, function, &ignored);
}

static osf_status list_actions(osf_context *context, osf_array *actions)
{
    osf_map listed = {.arena = context->arena};
    osw_offers offers = {0};
    osw_offer offer;

    context->action_id = 0;
    OSF_TRY(osw_reset_transients(context));
    while (osw_next_offer(context, &offers, &offer)) {
        const osw_condition *refuser;
        if (osf_map_has(&listed, offer.action->key) || is_lent_to_caller(context, &offer) ||
            !osw_find_seat(context, &offer, NULL))
            continue;
        OSF_TRY(osw_test_offer(context, &offer, &refuser));
        if (refuser || meant_for(context, &offer))
            continue;
        OSF_TRY(osf_map_put(&listed, offer.action->key, osf_null()));
        OSF_TRY(osf_array_add(actions, context->arena, &offer.action->face));
    }
    return context->status;
}

static osf_status list_permissions(osf_context *context, osf_array *names)
{
    osf_map listed = {.arena = context->arena};

    OSF_TRY(osw_reset_transients(context));
    OSF_EACH (const osf_token, token, context->process->instance.tokens) {
        OSF_EACH (const osw_permission, permission, osw_step_at(token)->permissions) {
            const osw_condition *refuser;
            if (osf_map_has(&listed, permission->name))
                continue;
            OSF_TRY(osw_test(context, permission->restriction, token->at->number, &refuser));
            if (refuser)
                continue;
            OSF_TRY(osf_map_put(&listed, permission->name, osf_null()));
            OSF_TRY(osf_array_add(names, context->arena, permission->name));
        }
    }
    return OSF_OK;
}

static const char *action_name(const osf_definition *definition, const char *key)
{
    const osw_action *action = osf_map_pointer(((const osw_descriptor *)definition->data)->actions, key);

    return action ? action->face.name : NULL;
}

static osf_status stop(osf_context *context)
{
    return osf_tokens_end(context, (osf_ending){.status = "Finished", .caller = context->caller->name});
}

const osf_language osf_osworkflow_language = {
    .name = "osworkflow",
    .root = "workflow",
    .read = osw_read,
    .follows_newest = true,
    .steps_are_tasks = true,
    .migrator = &osw_migrator,
    .can_start = can_start,
    .start = start,
    .signal = do_action,
    .trigger = trigger,
    .complete = complete,
    .needs_inputs = osw_needs_inputs,
    .run_job = osf_scheduled_job_run,
    .actions = list_actions,
    .permissions = list_permissions,
    .action_name = action_name,
    .stop = stop,
};
