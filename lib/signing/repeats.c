/* The rule skip-repeated: who has just approved is not asked again at the next step. */
#include "lib/kernel/agenda.h"
#include "lib/kernel/history.h"
#include "lib/kernel/process.h"
#include "lib/kernel/tokens.h"
#include "lib/rules/form.h"
#include "lib/signing/countersign.h"
#include "lib/signing/signers.h"

/* One command's skips. No step is passed twice, which bounds them. */
typedef struct skipping {
    int64_t last_key;         /* the instance's before the caller acted */
    const osf_activity *last; /* that the caller approved */
    osf_map passed;           /* by key */
} skipping;

static const osf_history_row *find_deed(const osf_context *context)
{
    bool has_steps = context->process->definition->language->steps_are_tasks;

    OSF_EACH (const osf_history_row, row, context->process->change.history)
        if (row->caller == context->caller->name && row->activity &&
            (row->kind == OSF_HISTORY_TASK || (has_steps && row->kind == OSF_HISTORY_STEP)))
            return row;
    return NULL;
}

/* The only way on from a step, such as "submit", is no approval unless the step has signers or says when it is. */
static osf_status find_approval(osf_context *context, const osf_activity **approved)
{
    const osf_definition *definition = context->process->definition;
    const osf_history_row *row = find_deed(context);
    const osf_activity *activity = row ? osf_definition_activity(definition, row->activity) : NULL;
    osf_vote vote;

    if (!activity)
        return OSF_OK;

    bool has_key = row->kind == OSF_HISTORY_STEP && row->action;
    const char *action = has_key ? definition->language->action_name(definition, row->action) : row->action;

    /* The condition may need variables that ended with the step. Then nothing is skipped. */
    if (osf_context_note(context, osf_vote_of(context, activity, action, &vote)) != OSF_OK) {
        osf_context_recover(context);
        return context->status;
    }
    if (vote == OSF_VOTE_YES && (osf_verdicts_at(context, activity).is_named || osf_is_countersigned(activity) ||
                                 (activity->rules && activity->rules->signing.approve_if)))
        *approved = activity;
    return OSF_OK;
}

static bool needs_inputs(const osf_context *context, const osf_token *token, const osf_task_record *task,
                         const char *action)
{
    const osf_definition *definition = context->process->definition;
    const osf_language *language = definition->language;
    const osf_transition *transition = osf_transition_taken(definition, token->at, action);
    const osf_form *form = language->steps_are_tasks ? osf_form_of_step(token->at, transition)
                                                     : osf_form_of_task(definition, task, transition);

    for (uint32_t i = 0; form && i < form->inputs.count; i++)
        if (form->is_derived || ((const osf_input *)form->inputs.items[i])->is_required)
            return true;
    return language->needs_inputs && language->needs_inputs(context, task, action);
}

static bool can_skip(osf_context *context, const skipping *self, const osf_token *token, osf_task_record *task)
{
    const osf_rules *rules = token ? token->at->rules : NULL;

    if (!rules || !rules->skips_repeated || task->id <= self->last_key || token->flags & OSF_TOKEN_LOCKED ||
        !osf_work_is_own(context, (osf_work){task, NULL}) || osf_map_has(&self->passed, token->activity))
        return false;

    const char *approve = osf_verdicts_at(context, token->at).approve;
    return !needs_inputs(context, token, task, approve) && (!*approve || osf_action_is_listed(context, token, approve));
}

static osf_status skip(osf_context *context, skipping *self, const osf_token *token, osf_task_record *task)
{
    const char *approve = osf_verdicts_at(context, token->at).approve;
    osf_map *details = osf_map_new(context->arena);

    OSF_TRY(details ? osf_map_put(details, "approved-at", osf_text(osf_activity_title(self->last))) : OSF_ENOMEM);
    OSF_TRY(osf_history_note(context, &(osf_history_row){.kind = OSF_HISTORY_TASK_CHANGE,
                                                         .token = task->id,
                                                         .activity = token->activity,
                                                         .name = task->name,
                                                         .action = "skip",
                                                         .owner = task->assignee,
                                                         .data = osf_map_value(details)}));
    OSF_TRY(osf_map_put(&self->passed, token->activity, osf_null()));
    context->comment = "Skipped: the same person has just approved";
    return osf_ballot_complete(context, task, *approve ? approve : NULL);
}

/* Let all that is under way come to rest. */
static osf_status settle(osf_context *context)
{
    OSF_TRY(osf_agenda_drain(context));
    OSF_TRY(osf_ballots_open_all(context));
    osf_context_switch(context, context->processes.items[0]);
    context->agenda.last_added = NULL;
    return OSF_OK;
}

static osf_status skip_one(osf_context *context, skipping *self, bool *has_skipped)
{
    *has_skipped = false;
    for (size_t i = 0; osf_context_entry(context)->state == OSF_ACTIVATED && i < osf_work_count(context); i++) {
        osf_work work;
        OSF_TRY(osf_work_at(context, i, &work));

        const osf_token *token = osf_token_find(context, work.task->token);
        if (can_skip(context, self, token, work.task)) {
            *has_skipped = true;
            OSF_TRY(skip(context, self, token, work.task));
            return settle(context);
        }
    }
    return context->status;
}

osf_status osf_skip_repeated(osf_context *context, int64_t last_key_before)
{
    skipping self = {.last_key = last_key_before, .passed.arena = context->arena};

    if (!context->caller->name)
        return OSF_OK;
    OSF_TRY(settle(context));
    OSF_TRY(find_approval(context, &self.last));
    if (!self.last)
        return OSF_OK;
    context->inputs = NULL;
    context->transients = (osf_transients){0};
    OSF_TRY(osf_map_put(&self.passed, self.last->key, osf_null()));
    for (bool has_skipped = true; has_skipped;)
        OSF_TRY(skip_one(context, &self, &has_skipped));
    return OSF_OK;
}
