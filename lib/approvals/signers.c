/* Adding, removing and listing signers. */
#include "lib/approvals/signers.h"

#include "lib/approvals/countersign.h"
#include "lib/basics/error.h"
#include "lib/kernel/history.h"
#include "lib/kernel/tasks.h"
#include "lib/kernel/tokens.h"

#include <inttypes.h>

static const char *const places[] = {
    [OSF_SIGNER_BESIDE] = "beside", [OSF_SIGNER_BEFORE] = "before", [OSF_SIGNER_AFTER] = "after"};

static bool is_at(const osf_action *action, const osf_activity *step)
{
    int64_t id;

    OSF_EACH (const osf_transition, result, step->transitions)
        if (result->key && osf_text_to_int(result->key, &id) && id == action->id)
            return true;
    return false;
}

bool osf_action_is_listed(osf_context *context, const osf_token *token, const char *name)
{
    const osf_language *language = context->process->definition->language;
    osf_array actions = {0};

    if (osf_context_note(context, language->actions(context, &actions)) != OSF_OK)
        return false;
    OSF_EACH (const osf_action, action, actions)
        if (osf_text_equal(action->name, name) && (!language->steps_are_tasks || is_at(action, token->at)))
            return true;
    return false;
}

static osf_status require_active(osf_context *context)
{
    const osf_entry *entry = osf_context_entry(context);

    if (entry->state == OSF_ACTIVATED)
        return osf_ballots_open(context);
    return osf_context_fail(context, OSF_ESTATE, "instance %" PRId64 " is %s, so its signers cannot change", entry->id,
                            osf_state_name(entry->state));
}

static bool is_allowed(const osf_context *context, const osf_token *token, osf_allowance what)
{
    return !context->caller->name || osf_rules_allow(context->process->definition, token->at, what);
}

/* The token that waits for `work`, or NULL if it has gone on. */
static osf_token *token_of(const osf_context *context, osf_work work)
{
    osf_token *token = osf_token_find(context, work.task->token);
    const char *activity = work.task->activity;

    return token && activity && osf_text_equal(token->activity, activity) ? token : NULL;
}

/* Only somebody who could approve can ask another to approve too. */
static osf_status could_approve(osf_context *context, osf_work work)
{
    const char *approve = work.step ? osf_verdicts_at(context, work.step->at).approve : NULL;

    if (work.task->delegator)
        return OSF_EFORBIDDEN;
    if (approve)
        return osf_action_is_listed(context, work.step, approve) ? OSF_OK : OSF_EFORBIDDEN;
    return osf_task_may_complete(context, work.task) ? OSF_OK : OSF_EFORBIDDEN;
}

osf_status osf_may_add_signer(osf_context *context, osf_work work)
{
    const osf_token *token = token_of(context, work);

    if (!token || !is_allowed(context, token, OSF_ALLOW_ADD_SIGNER) || !osf_verdicts_at(context, token->at).approve)
        return OSF_EFORBIDDEN;
    if (!context->caller->name)
        return work.task->assignee ? OSF_OK : OSF_EFORBIDDEN;
    return could_approve(context, work);
}

static osf_status refuse_unallowed(osf_context *context, const osf_command *command, const osf_token *token)
{
    return osf_context_fail(context, OSF_EFORBIDDEN, "the definition does not allow %s at \"%s\"", command->verb,
                            osf_activity_title(token->at));
}

/* Among the tasks of a countersign, a request that names none means the caller's own. */
static osf_status choose_work(osf_context *context, const osf_command *command, osf_work *work)
{
    osf_command meant = *command;
    size_t count = 0;
    int64_t own = 0;

    OSF_EACH (osf_task_record, task, context->process->instance.tasks) {
        if (osf_work_is_own(context, (osf_work){task, NULL})) {
            own = task->id;
            count++;
        }
    }
    if (count == 1 && !command->item && !command->signal.at)
        meant.item = own;
    return osf_work_choose(context, &meant, could_approve, work);
}

static osf_status check_can_add(osf_context *context, const osf_command *command, osf_work work)
{
    const osf_token *token = token_of(context, work);

    if (!token)
        return osf_context_fail(context, OSF_EACTION, "nothing waits for task %" PRId64 ", so it takes no signers",
                                work.task->id);
    if (!is_allowed(context, token, OSF_ALLOW_ADD_SIGNER))
        return refuse_unallowed(context, command, token);
    if (!osf_verdicts_at(context, token->at).approve)
        return osf_context_fail_at(context, OSF_EACTION, token->at->line,
                                   "\"%s\" takes no signers until the rule \"approve\" says which action approves",
                                   osf_activity_title(token->at));
    if (work.task->delegator)
        return osf_task_refuse_delegated(context, work.task);
    if (!context->caller->name && !work.task->assignee)
        return osf_context_fail(context, OSF_EACTION, "task %" PRId64 " is nobody's yet; assign it first",
                                work.task->id);
    return OSF_OK;
}

/* An ordinary task becomes the one required seat of a ballot. A caller who was only a candidate takes it by that. */
static osf_status make_ballot(osf_context *context, osf_work work, osf_ballot *ballot)
{
    bool is_taken = context->caller->name && !osf_work_is_assigned(context, work);
    osf_ballot_seat holder = {.user = is_taken ? context->caller->name : work.task->assignee,
                              .host = OSF_SEAT_REQUIRED};

    *ballot = (osf_ballot){.token = token_of(context, work), .needed = 1};
    if (!work.step) {
        OSF_TRY(osf_task_assign(context, work.task, holder.user));
        work.task->flags |= OSF_TASK_SEAT;
        holder.task = work.task->id;
    }
    return osf_ballot_add_seat(context, ballot, &holder);
}

static int64_t index_of(const osf_ballot *ballot, const osf_ballot_seat *seat)
{
    int64_t index = 0;

    while (osf_ballot_seat_at(ballot, index) != seat)
        index++;
    return index;
}

static osf_status record(osf_context *context, const osf_command *command, const osf_ballot *ballot,
                         const osf_ballot_seat *seat)
{
    osf_map *details = osf_map_new(context->arena);
    const osf_activity *activity = ballot->token->at;

    OSF_TRY(details ? osf_map_put(details, "signer", osf_text(seat->user)) : OSF_ENOMEM);
    if (seat->host != OSF_SEAT_REQUIRED)
        OSF_TRY(osf_map_put(details, places[seat->place], osf_text(osf_ballot_seat_at(ballot, seat->host)->user)));
    return osf_history_note(context, &(osf_history_row){.kind = OSF_HISTORY_TASK_CHANGE,
                                                        .token = ballot->token->id,
                                                        .activity = activity->key,
                                                        .name = activity->name,
                                                        .action = command->verb,
                                                        .owner = seat->user,
                                                        .data = osf_map_value(details)});
}

static osf_status take_name(osf_context *context, const osf_command *command, const char **name)
{
    if (!(*name = osf_text_trimmed(context->arena, command->signal.name)))
        return OSF_ENOMEM;
    if (!**name)
        return osf_context_fail(context, OSF_EARGUMENT, "the name of the signer is missing");
    return osf_context_check_name(context, "the name of a signer", *name);
}

static osf_status add_signer(osf_context *context, const osf_command *command)
{
    osf_ballot_seat added = {.place = command->signal.id, .added_by = context->caller->name};
    osf_ballot_seat *host = NULL;
    osf_ballot ballot;
    osf_work work;

    OSF_TRY(take_name(context, command, &added.user));
    OSF_TRY(require_active(context));
    OSF_TRY(choose_work(context, command, &work));
    OSF_TRY(check_can_add(context, command, work));
    OSF_TRY(osf_task_is_seat(work.task) ? osf_ballot_of(context, work.task, &ballot, &host)
                                        : make_ballot(context, work, &ballot));
    if (osf_ballot_find(&ballot, added.user))
        return osf_context_fail(context, OSF_EACTION, "%s is already a signer of \"%s\"", added.user,
                                osf_activity_title(ballot.token->at));
    added.host = host ? index_of(&ballot, host) : 0;
    OSF_TRY(osf_ballot_add_seat(context, &ballot, &added));
    OSF_TRY(record(context, command, &ballot, &added));
    osf_ballot_count(&ballot);
    return osf_ballot_save(context, &ballot, work.task, NULL);
}

osf_status osf_workflow_add_signer(osf_workflow *workflow, osf_task_ref task, const char *signer,
                                   osf_signer_place place, const osf_inputs *inputs, osf_error **err)
{
    osf_command command = osf_task_command("add-signer", add_signer, task, inputs);

    if ((unsigned)place >= OSF_COUNT(places))
        return osf_fail(err, OSF_EARGUMENT, "%d is no place for a signer", (int)place);
    command.signal.name = signer ? signer : "";
    command.signal.id = (int)place;
    return osf_command_change(workflow, &command, err);
}

static bool is_awaited(const osf_ballot_seat *seat)
{
    return seat->vote == OSF_VOTE_NONE && seat->party->voice == OSF_VOTE_NONE;
}

static bool is_callers_to_remove(const osf_context *context, const osf_ballot_seat *seat)
{
    const char *caller = context->caller->name;

    return !caller || (seat->added_by && osf_text_equal(seat->added_by, caller));
}

/* A required seat takes its party with it, and the quorum falls only if it would be out of reach. */
static void strike(osf_ballot *ballot, osf_ballot_seat *seat)
{
    OSF_EACH (osf_ballot_seat, each, ballot->seats)
        if (each == seat || (each->party == seat && each->vote == OSF_VOTE_NONE))
            each->vote = OSF_VOTE_REMOVED;
    if (seat->party == seat && ballot->needed == ballot->parties)
        ballot->needed--;
    osf_ballot_count(ballot);
}

static osf_status has_removable(osf_context *context, osf_token *token, size_t index, bool *found)
{
    osf_ballot ballot;

    OSF_TRY(osf_ballot_read(context, token, index, &ballot));
    for (uint32_t i = 0; !*found && i < ballot.seats.count; i++) {
        osf_ballot_seat *seat = osf_ballot_seat_at(&ballot, i);
        if (!is_awaited(seat) || !is_callers_to_remove(context, seat))
            continue;
        strike(&ballot, seat);
        *found = ballot.result == OSF_VOTE_NONE;
        OSF_TRY(osf_ballot_read(context, token, index, &ballot));
    }
    return OSF_OK;
}

osf_status osf_may_remove_signer(osf_context *context)
{
    bool found = false;

    if (osf_context_entry(context)->state != OSF_ACTIVATED)
        return OSF_ESTATE;
    OSF_EACH (osf_token, token, context->process->instance.tokens)
        for (size_t i = 0; i < osf_ballots_at(token) && is_allowed(context, token, OSF_ALLOW_REMOVE_SIGNER); i++)
            OSF_TRY(osf_context_note(context, has_removable(context, token, i, &found)));
    return found ? OSF_OK : OSF_EFORBIDDEN;
}

static bool is_meant(const osf_context *context, const osf_command *command, const osf_ballot *ballot)
{
    const char *name = command->signal.at;

    OSF_EACH (const osf_ballot_seat, seat, ballot->seats) {
        const osf_task_record *task = osf_array_find_id(&context->process->instance.tasks, seat->task, NULL);
        if (task &&
            (command->item ? task->id == command->item : !name || (task->name && osf_text_equal(task->name, name))))
            return true;
    }
    return false;
}

static osf_ballot_seat *find_awaited(const osf_ballot *ballot, const char *name)
{
    OSF_EACH (osf_ballot_seat, seat, ballot->seats)
        if (is_awaited(seat) && osf_text_equal(seat->user, name))
            return seat;
    return NULL;
}

static osf_status choose_seat(osf_context *context, const osf_command *command, osf_ballot *chosen,
                              osf_ballot_seat **seat)
{
    const char *name;
    size_t count = 0;

    OSF_TRY(take_name(context, command, &name));
    OSF_EACH (osf_token, token, context->process->instance.tokens) {
        for (size_t i = 0; i < osf_ballots_at(token); i++) {
            osf_ballot ballot;
            OSF_TRY(osf_ballot_read(context, token, i, &ballot));
            if (!is_meant(context, command, &ballot) || !find_awaited(&ballot, name))
                continue;
            *chosen = ballot;
            *seat = find_awaited(&ballot, name);
            count++;
        }
    }
    if (count == 1)
        return OSF_OK;
    osf_context_fail(context, OSF_EACTION, "%s %s", name,
                     count ? "is a signer in several places; say at which task" : "is no signer whose vote is awaited");
    return OSF_EACTION;
}

/* With nobody left but its holder, a ballot that was made by adding a signer is an ordinary task again. */
static osf_status dissolve_if_alone(osf_context *context, osf_ballot *ballot)
{
    const osf_ballot_seat *holder = osf_ballot_seat_at(ballot, 0);

    OSF_EACH (const osf_ballot_seat, seat, ballot->seats)
        if (ballot->is_declared || (seat != holder && seat->vote != OSF_VOTE_REMOVED))
            return OSF_OK;

    osf_task_record *task = osf_array_find_id(&context->process->instance.tasks, holder->task, NULL);
    OSF_TRY(osf_ballot_close(context, ballot, task));
    return context->process->definition->language->steps_are_tasks ? osf_task_cancel(context, task) : OSF_OK;
}

static osf_status remove_signer(osf_context *context, const osf_command *command)
{
    osf_ballot_seat *seat = NULL;
    osf_ballot ballot;

    OSF_TRY(require_active(context));
    OSF_TRY(choose_seat(context, command, &ballot, &seat));
    if (!is_allowed(context, ballot.token, OSF_ALLOW_REMOVE_SIGNER))
        return refuse_unallowed(context, command, ballot.token);
    if (!is_callers_to_remove(context, seat))
        return osf_context_fail(context, OSF_EFORBIDDEN, "%s is %s, so %s cannot remove them", seat->user,
                                seat->party == seat ? "a required signer" : "a signer whom somebody else added",
                                context->caller->name);
    strike(&ballot, seat);
    if (ballot.result != OSF_VOTE_NONE)
        return osf_context_fail(context, OSF_EACTION,
                                "removing %s would decide \"%s\", which only a vote can; assign their task to another",
                                seat->user, osf_activity_title(ballot.token->at));
    OSF_TRY(record(context, command, &ballot, seat));
    OSF_TRY(osf_ballot_change(context, &ballot));
    return dissolve_if_alone(context, &ballot);
}

osf_status osf_workflow_remove_signer(osf_workflow *workflow, osf_task_ref task, const char *signer,
                                      const osf_inputs *inputs, osf_error **err)
{
    osf_command command = osf_task_command("remove-signer", remove_signer, task, inputs);

    command.signal.name = signer ? signer : "";
    return osf_command_change(workflow, &command, err);
}

static const char *state_of(const osf_ballot_seat *seat)
{
    static const char *const votes[] = {
        [OSF_VOTE_YES] = "approved", [OSF_VOTE_NO] = "rejected", [OSF_VOTE_REMOVED] = "removed"};

    if (seat->vote != OSF_VOTE_NONE)
        return votes[seat->vote];
    if (seat->is_open)
        return "open";
    return is_awaited(seat) ? "waiting" : "unneeded";
}

static osf_status view_ballot(osf_context *context, const osf_ballot *ballot, osf_array *views)
{
    osf_signing_round *view = OSF_NEW(context->arena, osf_signing_round);
    osf_array signers = {0};

    OSF_EACH (const osf_ballot_seat, seat, ballot->seats) {
        bool is_added = seat->party != seat;
        osf_signer *signer = OSF_NEW(context->arena, osf_signer);
        if (!signer)
            return OSF_ENOMEM;
        *signer = (osf_signer){.name = seat->user,
                               .state = state_of(seat),
                               .task = seat->task,
                               .place = is_added ? places[seat->place] : NULL,
                               .added_for = is_added ? osf_ballot_seat_at(ballot, seat->host)->user : NULL,
                               .added_by = seat->added_by};
        OSF_TRY(osf_array_add(&signers, context->arena, signer));
    }
    if (!view)
        return OSF_ENOMEM;
    *view = (osf_signing_round){.step = osf_activity_title(ballot->token->at),
                                .needed = ballot->needed,
                                .yes = ballot->yes,
                                .no = ballot->no,
                                .is_sequential = ballot->is_sequential,
                                .has_veto = ballot->has_veto,
                                .signer_count = signers.count,
                                .signers = (const osf_signer *const *)signers.items};
    return osf_array_add(views, context->arena, view);
}

static osf_status list_ballots(osf_context *context, const osf_command *command)
{
    osf_array views = {0};

    OSF_EACH (osf_token, token, context->process->instance.tokens) {
        for (size_t i = 0; i < osf_ballots_at(token); i++) {
            osf_ballot ballot;
            OSF_TRY(osf_ballot_read(context, token, i, &ballot));
            OSF_TRY(view_ballot(context, &ballot, &views));
        }
    }
    *(osf_signing_rounds *)command->data =
        (osf_signing_rounds){views.count, (const osf_signing_round *const *)views.items};
    return OSF_OK;
}

osf_status osf_workflow_signers(osf_workflow *workflow, osf_id id, osf_signing_rounds **rounds, osf_error **err)
{
    osf_status status;

    *rounds = osf_command_result(workflow, (osf_command){.run = list_ballots, .id = id}, sizeof **rounds, &status, err);
    return status;
}
