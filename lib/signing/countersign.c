#include "lib/signing/countersign.h"
#include "lib/expressions/convert.h"

#include "lib/access/applicant.h"
#include "lib/access/task_access.h"
#include "lib/basics/names.h"
#include "lib/kernel/agenda.h"
#include "lib/kernel/events.h"
#include "lib/kernel/identity.h"
#include "lib/kernel/process.h"
#include "lib/kernel/tasks.h"
#include "lib/kernel/variables.h"

#define TALLY "tally"

/* A name that is missing is a signer who would be passed over, so it is refused. */
static osf_status add_name(osf_context *context, const osf_formula *formula, osf_value item, osf_array *names)
{
    char digits[OSF_INT_TEXT_SIZE];
    const char *text = item.type == OSF_INT ? osf_int_to_text(item.as.integer, digits) : osf_value_text(item);
    const char *name = osf_text_trimmed(context->arena, text ? text : "");

    if (!name)
        return OSF_ENOMEM;
    if (!*name || (text && item.type == OSF_TEXT && strlen(text) != item.as.text.size))
        return osf_context_fail_at(context, OSF_EHANDLER, formula->line,
                                   "signer %u of \"%s\" is %s; the step cannot begin without", names->count + 1,
                                   osf_activity_title(context->token->at),
                                   item.type == OSF_NULL || (text && !*name) ? "missing" : "no name");
    return osf_array_add(names, context->arena, name);
}

static osf_status list_names(osf_context *context, const osf_formula *formula, bool are_users, osf_array *names)
{
    osf_value value;

    if (!formula)
        return OSF_OK;
    OSF_TRY(osf_formula_run(context, formula, &value));
    OSF_TRY(osf_value_make_plain(context->arena, &value));
    if (value.type == OSF_LIST) {
        for (uint32_t i = 0; i < value.as.list->count; i++)
            OSF_TRY(add_name(context, formula, value.as.list->items[i], names));
        return OSF_OK;
    }
    if (value.type != OSF_TEXT || strlen(value.as.text.data) != value.as.text.size)
        return add_name(context, formula, value, names);

    char *rest = osf_text_trimmed(context->arena, value.as.text.data);
    if (!rest)
        return OSF_ENOMEM;
    while (rest)
        OSF_TRY(add_name(context, formula, osf_text(osf_next_name(&rest, are_users)), names));
    return OSF_OK;
}

static osf_status list_signers(osf_context *context, const osf_signing *signing, osf_array *users)
{
    osf_array groups = {0};

    OSF_TRY(list_names(context, signing->users, true, users));
    OSF_TRY(list_names(context, signing->groups, false, &groups));
    OSF_EACH (const char, group, groups) {
        uint32_t count = users->count;
        osf_array members = {0};
        OSF_TRY(osf_members_of(context->engine, context->store, group, context->arena, &members, &context->error));
        OSF_EACH (const char, member, members)
            if (!osf_is_barred_applicant(context, context->token->at, member))
                OSF_TRY(osf_array_add(users, context->arena, member));
        if (users->count == count)
            return osf_context_fail_at(
                context, OSF_EHANDLER, signing->groups->line, "the group \"%s\" has no members%s to sign \"%s\"", group,
                members.count ? " but the applicant" : "", osf_activity_title(context->token->at));
    }
    return OSF_OK;
}

static osf_status seat_signers(osf_context *context, osf_ballot *ballot)
{
    const osf_activity *activity = ballot->token->at;
    const osf_signing *signing = &activity->rules->signing;
    osf_map seated = {.arena = context->arena};
    osf_array users = {0};

    OSF_TRY(list_signers(context, signing, &users));
    OSF_EACH (const char, user, users) {
        if (osf_map_has(&seated, user))
            continue;
        OSF_TRY(osf_context_check_name(context, "the name of a signer", user));
        OSF_TRY(osf_map_put(&seated, user, osf_null()));
        OSF_TRY(osf_ballot_add_seat(context, ballot, &(osf_ballot_seat){.user = user, .host = OSF_SEAT_REQUIRED}));
    }
    ballot->needed = osf_quorum_of(signing, seated.count);
    if (seated.count > 0 && ballot->needed <= seated.count)
        return OSF_OK;
    osf_context_fail_at(context, OSF_EHANDLER, activity->line, "\"%s\" needs %d or more different signers, but has %u",
                        osf_activity_title(activity), ballot->needed ? (int)ballot->needed : 1, seated.count);
    return OSF_EHANDLER;
}

/* The language's task goes to the first signer. Listeners have yet to hear of it, and are to hear of it so. */
static osf_status take_over(osf_context *context, osf_token *token, osf_task_record *task, osf_ballot_seat *seat)
{
    const osf_instance *instance = &context->process->instance;

    seat->task = task->id;
    task->flags |= OSF_TASK_SEAT;
    task->swimlane = NULL;
    task->users = task->groups = osf_null();
    OSF_TRY(osf_task_assign(context, task, seat->user));
    OSF_EACH (osf_event, event, context->events)
        if (event->kind == OSF_EVENT_TASK_CREATED && event->entry == &instance->entry && event->task->id == task->id &&
            !(event->task = osf_task_view(context->arena, instance, task)))
            return OSF_ENOMEM;
    return osf_ballot_greet(context, token, task);
}

/* `task` is NULL for a step. */
static osf_status open_ballot(osf_context *context, osf_token *token, osf_task_record *task)
{
    const osf_signing *signing = &token->at->rules->signing;
    osf_ballot ballot = {
        .token = token, .is_sequential = signing->is_sequential, .has_veto = signing->has_veto, .is_declared = true};

    context->token = token;
    context->task = task;
    OSF_TRY(seat_signers(context, &ballot));
    context->task = NULL;
    osf_ballot_count(&ballot);
    if (task)
        OSF_TRY(take_over(context, token, task, osf_ballot_seat_at(&ballot, 0)));
    return osf_ballot_save(context, &ballot,
                           task ? task : &(osf_task_record){.name = token->at->name, .due = token->due}, NULL);
}

osf_status osf_ballots_open(osf_context *context)
{
    const osf_instance *instance = &context->process->instance;

    if (context->process->definition->language->steps_are_tasks) {
        OSF_EACH (osf_token, token, instance->tokens)
            if (osf_is_countersigned(token->at) && !osf_ballots_at(token))
                OSF_TRY(open_ballot(context, token, NULL));
        return OSF_OK;
    }
    for (uint32_t i = 0; i < instance->tasks.count; i++) {
        osf_task_record *task = instance->tasks.items[i];
        osf_token *token = osf_task_is_seat(task) ? NULL : osf_token_find(context, task->token);
        if (token && osf_is_countersigned(token->at) && task->activity &&
            osf_text_equal(task->activity, token->activity))
            OSF_TRY(open_ballot(context, token, task));
    }
    return OSF_OK;
}

osf_status osf_ballots_open_all(osf_context *context)
{
    for (uint32_t i = 0; i < context->processes.count; i++) {
        osf_process *process = context->processes.items[i];
        if (!process->definition->has_signers)
            continue;
        osf_context_switch(context, process);
        context->agenda.last_added = NULL;
        OSF_TRY(osf_ballots_open(context));
        OSF_TRY(osf_agenda_drain(context));
    }
    return OSF_OK;
}

osf_task_record *osf_ballot_task_of_caller(osf_context *context, const osf_token *token)
{
    OSF_EACH (osf_task_record, task, context->process->instance.tasks)
        if (osf_task_is_seat(task) && task->token == token->id && osf_work_is_assigned(context, (osf_work){task, NULL}))
            return task;
    return NULL;
}

osf_status osf_ballot_refuse(osf_context *context, const osf_token *token)
{
    const char *caller = context->caller->name;

    if (!caller)
        return osf_context_fail(context, OSF_EFORBIDDEN,
                                "\"%s\" waits for its signers, and the application has no vote: act as one of them",
                                osf_activity_title(token->at));
    return osf_context_fail(context, OSF_EFORBIDDEN, "\"%s\" waits for its signers, and not for %s",
                            osf_activity_title(token->at), caller);
}

static osf_status refuse_action(osf_context *context, const osf_activity *activity)
{
    osf_verdicts verdicts = osf_verdicts_at(context, activity);

    if (!verdicts.approve || !*verdicts.approve)
        return osf_context_fail(
            context, OSF_EACTION, "a signer of \"%s\" can only complete the task%s%s", osf_activity_title(activity),
            verdicts.reject ? ", or do " : " without naming an action", verdicts.reject ? verdicts.reject : "");
    return osf_context_fail(context, OSF_EACTION, "a signer of \"%s\" can only do %s%s%s", osf_activity_title(activity),
                            verdicts.approve, verdicts.reject ? " or " : "", verdicts.reject ? verdicts.reject : "");
}

/* The condition sees the inputs as the variables of a task that nothing keeps. */
static osf_status test_with_inputs(osf_context *context, const osf_formula *condition, bool *holds)
{
    osf_task_record *in_hand = context->task;
    osf_task_record scratch = in_hand ? *in_hand : (osf_task_record){0};

    scratch.variables = (osf_array){0};
    for (size_t i = 0; i < osf_map_count(context->inputs); i++) {
        const osf_map_entry *input = &context->inputs->entries[i];
        osf_variable *variable = OSF_NEW(context->arena, osf_variable);
        size_t index = 0;
        if (!variable)
            return OSF_ENOMEM;
        *variable = (osf_variable){.name = input->key, .value = input->value};
        osf_array_search(&scratch.variables, offsetof(osf_variable, name), input->key, &index);
        OSF_TRY(osf_array_insert(&scratch.variables, context->arena, index, variable));
    }
    context->task = &scratch;

    osf_status status = osf_formula_test(context, condition, holds);
    context->task = in_hand;
    return status;
}

osf_status osf_vote_of(osf_context *context, const osf_activity *activity, const char *action, osf_vote *vote)
{
    const osf_formula *condition = activity->rules ? activity->rules->signing.approve_if : NULL;
    bool holds = true;

    *vote = osf_vote_by_name(context, activity, action);
    if (*vote == OSF_VOTE_YES && condition)
        OSF_TRY(test_with_inputs(context, condition, &holds));
    if (!holds)
        *vote = OSF_VOTE_NO;
    return OSF_OK;
}

static const osf_map *inputs_of(const osf_ballot_seat *seat)
{
    return seat->inputs.type == OSF_MAP ? seat->inputs.as.map : NULL;
}

static osf_status keep_inputs(osf_context *context, osf_ballot_seat *seat)
{
    osf_map *kept = osf_map_new(context->arena);
    osf_status status;

    if (!kept)
        return OSF_ENOMEM;
    for (size_t i = 0; i < osf_map_count(context->inputs); i++) {
        const osf_map_entry *input = &context->inputs->entries[i];
        if (input->value.type != OSF_OBJECT)
            OSF_TRY(osf_map_put(kept, input->key, input->value));
    }

    /* As deep as it will lie in the token: in a seat, the seats, the ballot and the ballots. */
    osf_value placed = osf_map_value(kept);
    for (int depth = 0; depth < 4; depth++) {
        osf_list *outer = osf_list_new(context->arena);
        OSF_TRY(outer ? osf_list_push(outer, placed) : OSF_ENOMEM);
        placed = osf_list_value(outer);
    }

    const char *flaw = osf_value_flaw(placed, &status);
    seat->inputs = kept->count > 0 ? osf_map_value(kept) : osf_null();
    return flaw ? osf_context_fail(context, status, "an input of the vote %s", flaw) : OSF_OK;
}

/* Where nothing tells a yes from a no, inputs that differ may be a dissent, and must not be written over. */
static osf_status check_agreement(osf_context *context, const osf_ballot *ballot)
{
    const osf_activity *activity = ballot->token->at;

    if (osf_verdicts_at(context, activity).reject || (activity->rules && activity->rules->signing.approve_if))
        return OSF_OK;
    OSF_EACH (const osf_ballot_seat, seat, ballot->seats) {
        const osf_map *theirs = inputs_of(seat);
        for (size_t i = 0; i < osf_map_count(theirs); i++) {
            const osf_value *mine = osf_map_find(context->inputs, theirs->entries[i].key);
            int64_t steps = OSF_SCRIPT_STEPS_MAX;
            if (mine && !osf_value_equal(*mine, theirs->entries[i].value, &steps))
                return osf_context_fail_at(
                    context, OSF_EACTION, activity->line,
                    "%s gave another \"%s\", and \"%s\" has no rule \"approve-if\" to say which is an approval",
                    seat->user, theirs->entries[i].key, osf_activity_title(activity));
        }
    }
    return OSF_OK;
}

static osf_status put_all(osf_map *into, const osf_map *inputs)
{
    for (size_t i = 0; i < osf_map_count(inputs); i++)
        OSF_TRY(osf_map_put(into, inputs->entries[i].key, inputs->entries[i].value));
    return OSF_OK;
}

/* The deciding vote's prevail, except that those of a required signer prevail over those of one who was added. */
static osf_status merge_inputs(osf_context *context, const osf_ballot *ballot, const osf_ballot_seat *decider)
{
    osf_map *merged = osf_map_new(context->arena);

    if (!merged)
        return OSF_ENOMEM;
    for (int are_required = 0; are_required <= 1; are_required++) {
        OSF_EACH (const osf_ballot_seat, seat, ballot->seats)
            if ((seat == seat->party) == are_required && seat->vote == ballot->result &&
                seat->party->voice == ballot->result)
                OSF_TRY(put_all(merged, inputs_of(seat)));
        if ((decider == decider->party) == are_required)
            OSF_TRY(put_all(merged, context->inputs));
    }
    if (ballot->is_declared)
        osf_map_remove(merged, TALLY);
    context->inputs = merged;
    context->transients = (osf_transients){merged, false};
    return OSF_OK;
}

static osf_status put_voters(osf_map *tally, const char *key, const osf_ballot *ballot, osf_vote vote)
{
    osf_list *names = osf_list_new(tally->arena);

    OSF_EACH (const osf_ballot_seat, seat, ballot->seats)
        if (names && seat->vote == vote)
            OSF_TRY(osf_list_push(names, osf_text(seat->user)));
    return names ? osf_map_put(tally, key, osf_list_value(names)) : OSF_ENOMEM;
}

static osf_status publish_tally(osf_context *context, const osf_ballot *ballot)
{
    osf_map *tally = osf_map_new(context->arena);

    if (!tally)
        return OSF_ENOMEM;
    OSF_TRY(osf_map_put(tally, "approved", osf_bool(ballot->result == OSF_VOTE_YES)));
    OSF_TRY(osf_map_put(tally, "yes", osf_int(ballot->yes)));
    OSF_TRY(osf_map_put(tally, "no", osf_int(ballot->no)));
    OSF_TRY(osf_map_put(tally, "signers", osf_int(ballot->parties)));
    OSF_TRY(osf_map_put(tally, "needed", osf_int(ballot->needed)));
    OSF_TRY(put_voters(tally, "approvers", ballot, OSF_VOTE_YES));
    OSF_TRY(put_voters(tally, "rejecters", ballot, OSF_VOTE_NO));
    return osf_variables_set(context, &context->process->instance.variables, TALLY, osf_map_value(tally));
}

/* A task can be handed on, so somebody may come to hold two. */
static osf_status check_voter(osf_context *context, const osf_ballot *ballot, osf_task_record *task)
{
    if (!osf_work_is_assigned(context, (osf_work){task, NULL}))
        return osf_ballot_refuse(context, ballot->token);

    const char *const people[] = {task->assignee, context->caller->name};
    for (size_t i = 0; i < OSF_COUNT(people); i++) {
        const osf_ballot_seat *seat = osf_ballot_find(ballot, people[i]);
        if (seat && seat->voter)
            return osf_context_fail(context, OSF_EFORBIDDEN,
                                    "%s has already voted on \"%s\", so this task must go to somebody else", people[i],
                                    osf_activity_title(ballot->token->at));
    }
    return OSF_OK;
}

osf_status osf_ballot_vote(osf_context *context, osf_task_record *task, const char *action, bool *decides)
{
    osf_ballot ballot;
    osf_ballot_seat *seat;
    osf_vote vote;

    *decides = false;
    OSF_TRY(osf_ballot_of(context, task, &ballot, &seat));
    OSF_TRY(check_voter(context, &ballot, task));
    context->token = ballot.token;
    OSF_TRY(osf_vote_of(context, ballot.token->at, action, &vote));
    if (vote == OSF_VOTE_NONE)
        return refuse_action(context, ballot.token->at);
    OSF_TRY(check_agreement(context, &ballot));

    const osf_ballot_seat *last = osf_ballot_last_vote(&ballot);
    seat->turn = last ? last->turn + 1 : 1;
    seat->vote = vote;
    seat->voter = context->caller->name;
    osf_ballot_count(&ballot);
    *decides = ballot.result != OSF_VOTE_NONE;
    if (!*decides) {
        const char *by_condition = vote == OSF_VOTE_YES ? "approve" : "reject";
        OSF_TRY(keep_inputs(context, seat));
        return osf_ballot_save(
            context, &ballot, task,
            action && *action && vote == osf_vote_by_name(context, ballot.token->at, action) ? action : by_condition);
    }
    OSF_TRY(merge_inputs(context, &ballot, seat));
    if (ballot.is_declared)
        OSF_TRY(publish_tally(context, &ballot));
    return osf_ballot_close(context, &ballot, task);
}

osf_status osf_ballot_complete(osf_context *context, osf_task_record *task, const char *action)
{
    const osf_language *language = context->process->definition->language;
    osf_signal *signal = OSF_NEW(context->arena, osf_signal);
    bool goes_on = true;

    if (!signal)
        return OSF_ENOMEM;
    *signal = (osf_signal){.id = OSF_NO_ID, .name = action};
    if (osf_task_is_seat(task) && !language->steps_are_tasks)
        OSF_TRY(osf_ballot_vote(context, task, action, &goes_on));
    if (!goes_on)
        return OSF_OK;
    context->task = task;
    context->token = osf_token_find(context, task->token);
    return language->complete(context, task, signal);
}

osf_status osf_ballot_check_signal(osf_context *context, const osf_token *token, const char *transition)
{
    if (!osf_ballots_at(token))
        return OSF_OK;
    OSF_EACH (const osf_transition, way, token->at->transitions)
        if (!context->caller->name && transition && way->name && osf_text_equal(way->name, transition) &&
            osf_vote_by_name(context, token->at, transition) == OSF_VOTE_NONE)
            return OSF_OK;
    if (osf_ballot_task_of_caller(context, token))
        return refuse_action(context, token->at);
    return osf_ballot_refuse(context, token);
}

bool osf_ballot_lists(osf_context *context, const osf_token *token, const osf_transition *transition)
{
    return !osf_ballots_at(token) ||
           (transition->from == token->at && osf_vote_by_name(context, token->at, transition->name) != OSF_VOTE_NONE &&
            osf_ballot_task_of_caller(context, token));
}
