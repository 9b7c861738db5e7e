#include "lib/approvals/offers.h"
#include "lib/access/participants.h"
#include "lib/signing/countersign.h"
#include "lib/signing/signers.h"

#include "lib/access/access.h"
#include "lib/access/assignees.h"
#include "lib/kernel/process.h"
#include "lib/kernel/tasks.h"
#include "lib/returning/routing.h"
#include "lib/tasks/copies.h"
#include "lib/tasks/handover.h"
#include "lib/tasks/overdue.h"
#include "lib/tasks/task_changes.h"

/*
 * An operation, and when it is on offer. A row has one of the two rules, which is the one that its command checks:
 * OSF_OK or the status of the refusal, without failing the command or changing anything. `on_work` is asked for each
 * open task or current step, while those can change.
 */
typedef struct offer_kind {
    const char *operation;
    osf_label label;
    osf_status (*on_instance)(osf_context *context);
    osf_work_rule on_work;
    const osf_form *(*form)(osf_context *context); /* or NULL */
} offer_kind;

static osf_status may_take(osf_context *context, osf_work work)
{
    return osf_work_is_own(context, work) ? OSF_EACTION : osf_work_may_claim(context, work);
}

static osf_status may_remark(osf_context *context)
{
    bool found = context->caller->is_person;

    if (!found)
        OSF_TRY(osf_context_note(context, osf_takes_part(context, &found)));
    return found ? OSF_OK : OSF_EFORBIDDEN;
}

static const offer_kind kinds[] = {
    {"claim", {"Claim", "认领"}, .on_work = may_take},
    {"release", {"Release", "退回待领"}, .on_work = osf_work_may_release},
    {"add-signer", {"Add a signer", "加签"}, .on_work = osf_may_add_signer},
    {"remove-signer", {"Remove a signer", "减签"}, .on_instance = osf_may_remove_signer},

    {"resubmit", {"Resubmit", "重新提交"}, .on_instance = osf_may_resubmit, .form = osf_amendment_form},
    {"return", {"Return", "退回"}, .on_work = osf_may_return},
    {"withdraw", {"Withdraw", "撤回"}, .on_instance = osf_may_withdraw},
    {"cancel", {"Cancel the request", "撤销申请"}, .on_instance = osf_may_cancel},

    {"transfer", {"Transfer", "转办"}, .on_work = osf_may_transfer},
    {"delegate", {"Ask for an opinion", "委派"}, .on_work = osf_may_delegate},
    {"resolve", {"Give my opinion", "提交意见"}, .on_work = osf_may_resolve},
    {"take-back", {"Take back", "收回委派"}, .on_work = osf_may_take_back},
    {"remind", {"Remind", "催办"}, .on_instance = osf_may_remind},
    {"cc", {"Send a copy", "抄送"}, .on_instance = osf_may_copy},
    {"mark-read", {"Mark as read", "标为已读"}, .on_instance = osf_may_mark_read},

    {"comment", {"Comment", "评论"}, .on_instance = may_remark},
    {"attach", {"Attach a file", "上传附件"}, .on_instance = may_remark},
};

osf_label osf_label_of(const osf_map *meta, const char *name)
{
    const char *title = osf_value_text(osf_map_get(meta, "title"));

    return (osf_label){title ? title : name, osf_value_text(osf_map_get(meta, "title.zh"))};
}

static osf_status add(osf_context *context, osf_array *offers, osf_offer offer)
{
    osf_offer *copy = OSF_NEW(context->arena, osf_offer);

    if (!copy)
        return OSF_ENOMEM;
    *copy = offer;
    return osf_array_add(offers, context->arena, copy);
}

static const osf_form *form_of_step_action(const osf_context *context, const osf_action *action)
{
    const osf_definition *definition = context->process->definition;
    const osf_transition *transition = osf_transition_of(definition, &definition->global, action);

    OSF_EACH (const osf_token, token, context->process->instance.tokens)
        if (!transition && (transition = osf_transition_of(definition, &token->at->transitions, action)))
            return osf_form_of_step(token->at, transition);
    return osf_form_of_step(NULL, transition);
}

static osf_status add_action(osf_context *context, const osf_action *action, osf_array *offers)
{
    osf_offer offer = {"do", osf_label_of(action->meta, action->name), .action = action};

    if (context->process->definition->language->steps_are_tasks) {
        offer.form = form_of_step_action(context, action);
        return add(context, offers, offer);
    }

    /* Those of a task are offered as its outcomes. */
    osf_action_place place = osf_action_place_find(context, &(osf_signal){.id = action->id, .name = action->name});
    if (!place.transition || place.task ||
        (context->caller->is_person && !osf_waits_for_initiator(context, place.token)))
        return OSF_OK;
    offer.form = osf_form_of_step(place.token->at, place.transition);
    return add(context, offers, offer);
}

static osf_status add_actions(osf_context *context, osf_array *offers)
{
    const osf_language *language = context->process->definition->language;
    osf_array actions = {0};

    if (osf_context_entry(context)->state != OSF_ACTIVATED || !language->actions || osf_amendment_of(context))
        return OSF_OK;
    OSF_TRY(language->actions(context, &actions));
    OSF_EACH (const osf_action, action, actions)
        if (!action->automatic)
            OSF_TRY(add_action(context, action, offers));
    return OSF_OK;
}

/* A guard may depend on the inputs, so only one with none to go by can be judged now. */
static osf_status add_outcome(osf_context *context, const osf_task_record *task, const osf_transition *transition,
                              osf_array *offers)
{
    const osf_form *form = osf_form_of_task(context->process->definition, task, transition);
    const char *name = transition ? transition->name : NULL;
    bool is_open = true;

    if (osf_task_is_seat(task) && (!osf_work_is_assigned(context, (osf_work){(osf_task_record *)task, NULL}) ||
                                   (transition && !osf_ballot_lists(context, context->token, transition))))
        return OSF_OK;
    if (transition && (!form || form->inputs.count == 0))
        OSF_TRY(osf_formula_test(context, transition->guard, &is_open));
    if (!is_open)
        return OSF_OK;
    return add(context, offers,
               (osf_offer){"complete", {name ? name : "Complete", name ? NULL : "完成"}, task, NULL, name, form});
}

static osf_status add_outcomes(osf_context *context, osf_task_record *task, osf_array *offers)
{
    const osf_definition *definition = context->process->definition;
    const osf_activity *activity = task->activity ? osf_definition_activity(definition, task->activity) : NULL;
    bool has_default = false;

    context->task = task;
    context->token = osf_token_find(context, task->token);
    if (!activity || !context->token || context->token->at != activity || activity->transitions.count == 0 ||
        definition->language->tasks_take_all_ways)
        return add_outcome(context, task, NULL, offers);
    for (const osf_activity *at = activity; at; at = at->parent) {
        OSF_EACH (const osf_transition, transition, at->transitions) {
            if (transition->name ? osf_transition_named(activity, transition->name) == transition
                                 : !has_default && transition == osf_transition_taken(definition, activity, NULL))
                OSF_TRY(add_outcome(context, task, transition, offers));
            has_default |= !transition->name;
        }
    }
    return OSF_OK;
}

static osf_status add_kind(osf_context *context, const offer_kind *kind, osf_array *offers)
{
    if (kind->on_instance && kind->on_instance(context) == OSF_OK)
        OSF_TRY(add(context, offers,
                    (osf_offer){kind->operation, kind->label, .form = kind->form ? kind->form(context) : NULL}));
    for (size_t i = 0; kind->on_work && osf_work_can_change(context) && i < osf_work_count(context); i++) {
        osf_work work;
        OSF_TRY(osf_work_at(context, i, &work));
        if (context->caller->name && kind->on_work(context, work) == OSF_OK)
            OSF_TRY(add(context, offers, (osf_offer){kind->operation, kind->label, .task = work.task}));
    }
    return context->status;
}

osf_status osf_offers_list(osf_context *context, osf_array *offers)
{
    OSF_TRY(add_actions(context, offers));
    OSF_EACH (osf_task_record, task, context->process->instance.tasks)
        if (context->process->definition->language->complete &&
            !context->process->definition->language->steps_are_tasks && osf_work_can_change(context) &&
            osf_task_may_complete(context, task) && task != osf_amendment_of(context))
            OSF_TRY(add_outcomes(context, task, offers));
    osf_context_switch(context, context->process);
    for (size_t i = 0; i < OSF_COUNT(kinds); i++)
        OSF_TRY(add_kind(context, &kinds[i], offers));
    return OSF_OK;
}
