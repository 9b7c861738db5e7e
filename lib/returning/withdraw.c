/* Taking back the last action, and the applicant's ending of a request. */
#include "lib/access/participants.h"
#include "lib/jobs/webhook.h"
#include "lib/kernel/load.h"
#include "lib/kernel/process.h"
#include "lib/records/queues.h"
#include "lib/returning/routing.h"
#include "lib/returning/tracing.h"
#include "lib/returning/undo.h"

#include <inttypes.h>
#include <osflow/approval.h>

typedef struct withdrawal {
    osf_trail trail;
    const osf_move *action;
    bool *chosen;
    osf_undo undo;
    osf_status refusal;
    const char *reason;
} withdrawal;

static void refuse(withdrawal *self, osf_status refusal, const char *reason)
{
    if (self->refusal != OSF_OK)
        return;
    self->refusal = refusal;
    self->reason = reason;
}

/* The place of the last action, start or return. */
static uint32_t find_last_deed(const osf_trail *trail)
{
    for (uint32_t i = trail->count; i-- > 0;)
        if (trail->moves[i]->flags & (OSF_MOVE_STARTS | OSF_MOVE_ACTS | OSF_MOVE_RETURNS))
            return i;
    return trail->count;
}

static void check_deed(osf_context *context, withdrawal *self)
{
    const osf_definition *definition = context->process->definition;
    const osf_move *move = self->action;
    const char *caller = context->caller->name;
    const osf_activity *step = move->step ? osf_definition_activity(definition, move->step) : NULL;

    if (move->flags & OSF_MOVE_RETURNS)
        refuse(self, OSF_EACTION, "nothing has been done since its route last changed");
    if (caller && !(move->caller && osf_text_equal(move->caller, caller)))
        refuse(self, OSF_EFORBIDDEN, "somebody else has acted last");
    if (move->flags & OSF_MOVE_STARTS)
        refuse(self, OSF_EACTION, "the making of a request is no action; cancel it instead");
    if (caller && !osf_rules_allow(definition, step, OSF_ALLOW_WITHDRAW))
        refuse(self, OSF_EFORBIDDEN, "the rule \"allow\" does not list \"withdraw\" for that step");
}

/* What came of the action goes with it, so that must be the instance's own doing. Other branches do not matter. */
static void check_followers(const osf_context *context, withdrawal *self)
{
    const char *caller = context->caller->name;

    for (uint32_t i = 0; i < self->trail.count; i++) {
        const osf_move *move = self->trail.moves[i];
        if (!self->chosen[i] || move == self->action || move->after || move->flags & OSF_MOVE_IS_TIMED)
            continue;
        if (caller && move->caller && !osf_text_equal(move->caller, caller))
            refuse(self, OSF_EFORBIDDEN, "somebody else has taken up the work that followed");
        refuse(self, OSF_EACTION, "the work that followed has been claimed, changed or moved on");
    }
}

static bool is_outside_work(const char *kind)
{
    return kind && (osf_text_equal(kind, OSF_JOB_WEBHOOK) || osf_text_equal(kind, OSF_JOB_EXTERNAL));
}

static void check_effects(const osf_context *context, withdrawal *self)
{
    const osf_instance *instance = &context->process->instance;
    uint32_t unsent = 0;

    for (uint32_t i = 0; i < self->trail.count; i++)
        if (self->chosen[i] && self->trail.moves[i]->flags & OSF_MOVE_HAS_EFFECTS)
            refuse(self, OSF_EACTION, "the action has run a handler or a worker whose effects cannot be undone");
    for (uint32_t i = 0; i < self->undo.jobs.count; i++)
        unsent += is_outside_work(osf_value_text(self->undo.jobs.entries[i].value));
    OSF_EACH (const osf_job_record, job, instance->jobs) {
        bool is_loose = osf_id_find(&self->undo.jobs, job->id) != NULL;
        if (!is_outside_work(job->kind) || !(is_loose || osf_id_find(&self->undo.replaced, job->token)))
            continue;
        unsent -= is_loose && unsent > 0;
        if (job->attempts > 0)
            refuse(self, OSF_EACTION, "a job that the action made for the outside has been taken");
    }
    if (unsent > 0)
        refuse(self, OSF_EACTION, "a job that the action made for the outside has been done");
}

/* Append to `called` the sub-processes that the tokens in `among`, or all if that is NULL, wait for. */
static osf_status list_called(osf_context *context, const osf_map *among, osf_array *called)
{
    OSF_EACH (const osf_token, token, context->process->instance.tokens)
        if (token->called && (!among || osf_id_find(among, token->id)))
            OSF_TRY(osf_array_add(called, context->arena, token));
    return OSF_OK;
}

static osf_status check_sub_processes(osf_context *context, withdrawal *self)
{
    osf_process *own = context->process;
    osf_array called = {0};

    OSF_TRY(list_called(context, &self->undo.replaced, &called));
    for (uint32_t i = 0; i < called.count && self->refusal == OSF_OK; i++) {
        OSF_TRY(osf_process_open(context, ((const osf_token *)called.items[i])->called));
        if (osf_context_entry(context)->revision > 1)
            refuse(self, OSF_EACTION, "a sub-process that the action started has moved on");
        OSF_TRY(list_called(context, NULL, &called));
    }
    osf_context_switch(context, own);
    return OSF_OK;
}

static osf_status plan(osf_context *context, withdrawal *self)
{
    OSF_TRY(osf_trail_load(context, &self->trail));

    uint32_t place = find_last_deed(&self->trail);
    if (place == self->trail.count) {
        refuse(self, OSF_EACTION, "no action of it is on record");
        return OSF_OK;
    }
    self->action = self->trail.moves[place];
    check_deed(context, self);
    if (self->refusal != OSF_OK)
        return OSF_OK;
    if (!(self->chosen = osf_choice_new(context, &self->trail)))
        return OSF_ENOMEM;
    self->chosen[place] = true;
    osf_undo_spread(&self->trail, self->chosen);
    check_followers(context, self);
    OSF_TRY(osf_undo_plan(context, &self->trail, self->chosen, &self->undo));
    if (self->undo.hitch)
        refuse(self, OSF_EACTION, self->undo.hitch);
    check_effects(context, self);
    return check_sub_processes(context, self);
}

osf_status osf_may_withdraw(osf_context *context)
{
    withdrawal self = {0};

    if (!context->process->definition->keeps_trail || osf_context_entry(context)->state != OSF_ACTIVATED)
        return OSF_EACTION;
    OSF_TRY(osf_context_note(context, plan(context, &self)));
    return self.refusal;
}

static osf_status withdraw(osf_context *context, const osf_command *command)
{
    withdrawal self = {0};
    osf_move *unrecorded;

    OSF_TRY(osf_require_active(context, "withdrawn"));
    if (!context->process->definition->keeps_trail)
        refuse(&self, OSF_EFORBIDDEN, "the rule \"allow\" does not list \"withdraw\"");
    else
        OSF_TRY(plan(context, &self));
    if (self.refusal != OSF_OK)
        return osf_context_fail(context, self.refusal, "nothing can be withdrawn in instance %" PRId64 ": %s",
                                command->id, self.reason);
    self.undo.status = "Withdrawn";
    OSF_TRY(osf_route_note(context, "withdraw", self.action->step, NULL));
    OSF_TRY(osf_undo_units(context, &self.undo));
    OSF_TRY(osf_undo_facts(context, &self.trail, self.chosen, false));
    OSF_TRY(osf_undo_drop(context, &self.trail, self.chosen));
    for (uint32_t i = 0; i < self.trail.count; i++)
        self.chosen[i] |= self.trail.moves[i]->is_parked;
    OSF_TRY(osf_undo_history(context, &self.trail, self.chosen));
    return osf_trace_take(context, &unrecorded);
}

osf_status osf_workflow_withdraw(osf_workflow *workflow, osf_id id, const osf_inputs *inputs, osf_error **err)
{
    osf_command command = {.verb = "withdraw", .run = withdraw, .inputs = inputs, .id = id};

    return osf_command_change(workflow, &command, err);
}

/* Every current step must allow it; with none, the workflow. */
static bool allows_cancel(const osf_context *context)
{
    const osf_definition *definition = context->process->definition;
    bool has_step = false;

    OSF_EACH (const osf_token, token, context->process->instance.tokens) {
        if (token->flags & OSF_TOKEN_HIDDEN)
            continue;
        if (!osf_rules_allow(definition, token->at, OSF_ALLOW_CANCEL))
            return false;
        has_step = true;
    }
    return has_step || osf_rules_allow(definition, NULL, OSF_ALLOW_CANCEL);
}

static const char *object_to_cancel(const osf_context *context, osf_status *refusal)
{
    const osf_entry *entry = osf_context_entry(context);
    bool is_application = !context->caller->name;

    *refusal = OSF_ESTATE;
    if (osf_state_is_final(entry->state))
        return "it has ended";
    if (entry->state != OSF_ACTIVATED && !is_application)
        return "it is suspended";
    *refusal = OSF_EACTION;
    if (entry->parent)
        return "it is a sub-process; cancel the request that it belongs to";
    *refusal = OSF_EFORBIDDEN;
    if (!is_application && !osf_caller_is_initiator(context))
        return "only its applicant can do that";
    if (!is_application && !allows_cancel(context))
        return "the rule \"allow\" does not list \"cancel\" where it is now";
    *refusal = OSF_OK;
    return NULL;
}

osf_status osf_may_cancel(osf_context *context)
{
    osf_status refusal;

    object_to_cancel(context, &refusal);
    return refusal;
}

static osf_status cancel(osf_context *context, const osf_command *command)
{
    osf_status refusal;
    const char *objection = object_to_cancel(context, &refusal);

    if (objection)
        return osf_context_fail(context, refusal, "instance %" PRId64 " cannot be cancelled: %s", command->id,
                                objection);
    OSF_TRY(osf_route_note(context, "cancel", NULL, NULL));
    OSF_TRY(osf_process_stop(context, OSF_KILLED));
    context->process->instance.entry.outcome = "cancelled";
    return OSF_OK;
}

osf_status osf_workflow_cancel(osf_workflow *workflow, osf_id id, const osf_inputs *inputs, osf_error **err)
{
    osf_command command = {.verb = "cancel", .run = cancel, .inputs = inputs, .id = id};

    return osf_command_change(workflow, &command, err);
}
