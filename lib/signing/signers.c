/* Adding and removing signers. */
#include "lib/signing/signers.h"

#include "lib/access/access.h"
#include "lib/access/applicant.h"
#include "lib/access/assignees.h"
#include "lib/access/bars.h"
#include "lib/basics/error.h"
#include "lib/kernel/history.h"
#include "lib/kernel/tasks.h"
#include "lib/kernel/tokens.h"
#include "lib/signing/countersign.h"
#include "lib/tasks/handover.h"
#include "lib/tasks/overdue.h"

#include <inttypes.h>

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
    if (osf_context_entry(context)->state == OSF_ACTIVATED)
        return osf_ballots_open(context);
    return osf_context_refuse_state(context, "its signers cannot change", "");
}

static bool is_allowed(const osf_context *context, const osf_token *token, osf_allowance what)
{
    return !context->caller->name || osf_rules_allow(context->process->definition, token->at, what);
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
    const osf_token *token = osf_work_token(context, work);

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

/* Its id, or 0 unless all the work that waits is copies of one task. */
static int64_t any_task_of_the_only_step(const osf_context *context)
{
    const osf_array *tasks = &context->process->instance.tasks;
    const osf_task_record *first = tasks->count > 0 ? tasks->items[0] : NULL;

    OSF_EACH (const osf_task_record, task, *tasks)
        if (!task->activity || !osf_text_equal(task->activity, first->activity) ||
            !osf_text_equal(task->origin ? task->origin : "", first->origin ? first->origin : ""))
            return 0;
    return first && tasks->count == osf_work_count(context) ? first->id : 0;
}

/* Among the tasks of a countersign, a request that names none means the caller's own; for a required signer, any. */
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
    if (command->signal.id == OSF_SIGNER_REQUIRED && (own = any_task_of_the_only_step(context)))
        count = 1;
    if (count == 1 && !command->item && !command->signal.at)
        meant.item = own;
    return osf_work_choose(context, &meant, could_approve, work);
}

static osf_status check_can_add(osf_context *context, const osf_command *command, osf_work work)
{
    const osf_token *token = osf_work_token(context, work);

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

    *ballot = (osf_ballot){.token = osf_work_token(context, work), .needed = 1};
    if (work.step) {
        osf_overdue_stop(context, work);
    } else {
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

/* `host` is the signer whom `seat` was added for, or NULL. */
static osf_status record(osf_context *context, const osf_command *command, const osf_token *token,
                         const osf_ballot_seat *seat, const osf_ballot_seat *host)
{
    osf_map *details = osf_map_new(context->arena);

    OSF_TRY(details ? osf_map_put(details, "signer", osf_text(seat->user)) : OSF_ENOMEM);
    if (host)
        OSF_TRY(osf_map_put(details, osf_signer_places[seat->place], osf_text(host->user)));
    return osf_history_note(context, &(osf_history_row){.kind = OSF_HISTORY_TASK_CHANGE,
                                                        .token = token->id,
                                                        .activity = token->activity,
                                                        .name = token->at->name,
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

/* As with a transfer, the application may choose anybody. */
static osf_status check_newcomer(osf_context *context, osf_work work, const osf_ballot_seat *added)
{
    if (context->caller->name && added->place == OSF_SIGNER_REQUIRED)
        return osf_context_fail(context, OSF_EFORBIDDEN, "only the application can add a required signer");
    if (context->caller->name && osf_is_barred_applicant(context, osf_work_token(context, work)->at, added->user))
        return osf_context_fail(context, OSF_EFORBIDDEN, "%s is the applicant, and so cannot sign", added->user);
    return osf_access_check_user(context, added->user);
}

static osf_status refuse_twice(osf_context *context, const osf_token *token, const char *user)
{
    return osf_context_fail(context, OSF_EACTION, "%s is already a signer of \"%s\"", user,
                            osf_activity_title(token->at));
}

/* The language has a countersign of its own, of which `work` is one copy. */
static osf_status add_copy(osf_context *context, const osf_command *command, osf_work work, osf_token *whole,
                           const osf_ballot_seat *added)
{
    bool has_this_copy = work.task->assignee && osf_text_equal(work.task->assignee, added->user);

    if (has_this_copy || osf_signs_beside(context, work.task, added->user))
        return refuse_twice(context, whole, added->user);
    OSF_TRY(record(context, command, whole, added, NULL));
    return context->process->definition->language->add_signer(context, whole, added->user);
}

/* A share or a majority is worked out anew, but the number needed never falls. */
static void raise_quorum(osf_ballot *ballot)
{
    const osf_rules *rules = ballot->token->at->rules;
    int64_t parties = ballot->parties + 1;
    int64_t needed = ballot->is_declared && rules ? osf_quorum_of(&rules->signing, parties) : parties;

    if (needed > ballot->needed)
        ballot->needed = needed < parties ? needed : parties;
}

static osf_status add_seat(osf_context *context, const osf_command *command, osf_work work, osf_ballot_seat added)
{
    osf_ballot_seat *host = NULL;
    osf_ballot ballot;

    OSF_TRY(osf_task_is_seat(work.task) ? osf_ballot_of(context, work.task, &ballot, &host)
                                        : make_ballot(context, work, &ballot));
    if (osf_ballot_find(&ballot, added.user))
        return refuse_twice(context, ballot.token, added.user);
    if (added.place == OSF_SIGNER_REQUIRED) {
        osf_ballot_count(&ballot);
        raise_quorum(&ballot);
        added = (osf_ballot_seat){.user = added.user, .host = OSF_SEAT_REQUIRED};
        host = NULL;
    } else {
        host = host ? host : osf_ballot_seat_at(&ballot, 0);
        added.host = index_of(&ballot, host);
    }
    OSF_TRY(osf_ballot_add_seat(context, &ballot, &added));
    OSF_TRY(record(context, command, ballot.token, &added, host));
    osf_ballot_count(&ballot);
    return osf_ballot_save(context, &ballot, work.task, NULL);
}

static osf_status add_signer(osf_context *context, const osf_command *command)
{
    osf_ballot_seat added = {.place = command->signal.id, .added_by = context->caller->name};
    osf_work work;

    OSF_TRY(take_name(context, command, &added.user));
    OSF_TRY(require_active(context));
    OSF_TRY(choose_work(context, command, &work));
    OSF_TRY(check_can_add(context, command, work));
    OSF_TRY(check_newcomer(context, work, &added));

    osf_token *whole = added.place == OSF_SIGNER_REQUIRED ? osf_loop_of(context, work.task) : NULL;
    return whole ? add_copy(context, command, work, whole, &added) : add_seat(context, command, work, added);
}

osf_status osf_workflow_add_signer(osf_workflow *workflow, osf_task_ref task, const char *signer,
                                   osf_signer_place place, const osf_inputs *inputs, osf_error **err)
{
    osf_command command = osf_task_command("add-signer", add_signer, task, inputs);

    if ((unsigned)place > OSF_SIGNER_REQUIRED)
        return osf_fail(err, OSF_EARGUMENT, "%d is no place for a signer", (int)place);
    command.signal.name = signer ? signer : "";
    command.signal.id = (int)place;
    return osf_command_change(workflow, &command, err);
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
        if (!osf_seat_is_awaited(seat) || !is_callers_to_remove(context, seat))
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

static bool is_ballot_meant(const osf_context *context, const osf_command *command, const osf_ballot *ballot)
{
    OSF_EACH (const osf_ballot_seat, seat, ballot->seats) {
        const osf_task_record *task = osf_array_find_id(&context->process->instance.tasks, seat->task, NULL);
        if (task && osf_command_means(command, task))
            return true;
    }
    return false;
}

static bool is_token_meant(const osf_context *context, const osf_command *command, const osf_token *token)
{
    OSF_EACH (const osf_task_record, task, context->process->instance.tasks)
        if (osf_command_means(command, task) &&
            osf_token_is_within(context, osf_token_find(context, task->token), token))
            return true;
    return false;
}

static osf_ballot_seat *find_awaited(const osf_ballot *ballot, const char *name)
{
    OSF_EACH (osf_ballot_seat, seat, ballot->seats)
        if (osf_seat_is_awaited(seat) && osf_text_equal(seat->user, name))
            return seat;
    return NULL;
}

/* Where the signer to remove is awaited: in a ballot, or with no seat in a countersign of the language's own. */
typedef struct removal {
    const char *name;
    size_t count; /* of such places */
    osf_ballot ballot;
    osf_ballot_seat *seat;
} removal;

static osf_status search_ballots(osf_context *context, const osf_command *command, removal *found)
{
    OSF_EACH (osf_token, token, context->process->instance.tokens) {
        for (size_t i = 0; i < osf_ballots_at(token); i++) {
            osf_ballot ballot;
            OSF_TRY(osf_ballot_read(context, token, i, &ballot));

            osf_ballot_seat *seat = find_awaited(&ballot, found->name);
            if (seat && is_ballot_meant(context, command, &ballot))
                *found = (removal){found->name, found->count + 1, ballot, seat};
        }
    }
    return OSF_OK;
}

static osf_status choose_removal(osf_context *context, const osf_command *command, removal *found)
{
    const osf_language *language = context->process->definition->language;
    osf_array tokens = {0};

    OSF_TRY(take_name(context, command, &found->name));
    OSF_TRY(search_ballots(context, command, found));
    if (found->count == 0 && language->find_signer)
        OSF_TRY(language->find_signer(context, found->name, &tokens));
    OSF_EACH (osf_token, token, tokens)
        if (is_token_meant(context, command, token))
            *found = (removal){found->name, found->count + 1, {.token = token}, NULL};
    if (found->count == 1)
        return OSF_OK;
    osf_context_fail(context, OSF_EACTION, "%s %s", found->name,
                     found->count ? "is a signer in several places; say at which task"
                                  : "is no signer whose vote is awaited");
    return OSF_EACTION;
}

osf_status osf_refuse_deciding_removal(osf_context *context, const osf_token *token, const char *user)
{
    return osf_context_fail(context, OSF_EACTION,
                            "removing %s would decide \"%s\", which only a vote can; transfer their task instead", user,
                            osf_activity_title(token->at));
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
    if (!context->process->definition->language->steps_are_tasks)
        return OSF_OK;

    osf_work step;
    OSF_TRY(osf_task_cancel(context, task));
    OSF_TRY(osf_work_find(context, ballot->token->id, &step));
    return osf_overdue_resume(context, step);
}

static osf_status remove_signer(osf_context *context, const osf_command *command)
{
    removal found = {0};

    OSF_TRY(require_active(context));
    OSF_TRY(choose_removal(context, command, &found));

    osf_token *token = found.ballot.token;
    const osf_ballot_seat *seat =
        found.seat ? found.seat : &(osf_ballot_seat){.user = found.name, .host = OSF_SEAT_REQUIRED};
    if (!is_allowed(context, token, OSF_ALLOW_REMOVE_SIGNER))
        return refuse_unallowed(context, command, token);
    if (!is_callers_to_remove(context, seat))
        return osf_context_fail(context, OSF_EFORBIDDEN, "%s is %s, so %s cannot remove them", found.name,
                                seat->host == OSF_SEAT_REQUIRED ? "a required signer"
                                                                : "a signer whom somebody else added",
                                context->caller->name);
    OSF_TRY(record(context, command, token, seat, NULL));
    if (!found.seat)
        return context->process->definition->language->remove_signer(context, token, found.name);
    strike(&found.ballot, found.seat);
    if (found.ballot.result != OSF_VOTE_NONE)
        return osf_refuse_deciding_removal(context, token, found.name);
    OSF_TRY(osf_ballot_change(context, &found.ballot));
    return dissolve_if_alone(context, &found.ballot);
}

osf_status osf_workflow_remove_signer(osf_workflow *workflow, osf_task_ref task, const char *signer,
                                      const osf_inputs *inputs, osf_error **err)
{
    osf_command command = osf_task_command("remove-signer", remove_signer, task, inputs);

    command.signal.name = signer ? signer : "";
    return osf_command_change(workflow, &command, err);
}
