#include "lib/rules/ballot.h"

#include "lib/kernel/agenda.h"
#include "lib/kernel/jobs.h"
#include "lib/kernel/tasks.h"
#include "lib/kernel/tokens.h"
#include "lib/kernel/variables.h"

#include <inttypes.h>

const char *const osf_signer_places[] = {[OSF_SIGNER_BESIDE] = "beside",
                                         [OSF_SIGNER_BEFORE] = "before",
                                         [OSF_SIGNER_AFTER] = "after",
                                         [OSF_SIGNER_REQUIRED] = "required",
                                         NULL};

/* A seat is stored as a list of these. */
enum { USER, HOST, PLACE, ADDED_BY, VOTE, VOTER, TURN, TASK, INPUTS, SEAT_MEMBERS };

static osf_task_record *task_of(const osf_context *context, const osf_ballot_seat *seat)
{
    return seat->task ? osf_array_find_id(&context->process->instance.tasks, seat->task, NULL) : NULL;
}

static osf_status fail_as_damaged(osf_context *context)
{
    osf_context_fail(context, OSF_ESTORE, "a stored ballot of instance %" PRId64 " is damaged",
                     osf_context_entry(context)->id);
    return OSF_ESTORE;
}

osf_status osf_ballot_add_seat(osf_context *context, osf_ballot *ballot, const osf_ballot_seat *draft)
{
    if (ballot->seats.count >= OSF_SIGNERS_MAX)
        return osf_context_fail(context, OSF_ELIMIT, "a step can have %d signers at most, those removed included",
                                OSF_SIGNERS_MAX);

    osf_ballot_seat *seat = OSF_NEW(context->arena, osf_ballot_seat);
    if (!seat)
        return OSF_ENOMEM;
    *seat = *draft;
    return osf_array_add(&ballot->seats, context->arena, seat);
}

static osf_status read_seat(osf_context *context, osf_ballot *ballot, osf_value stored)
{
    const osf_list *members = stored.type == OSF_LIST ? stored.as.list : NULL;
    osf_ballot_seat seat = {
        .user = osf_value_text(osf_list_get(members, USER)),
        .host = osf_value_int(osf_list_get(members, HOST), OSF_SEAT_REQUIRED),
        .place = osf_value_int(osf_list_get(members, PLACE), 0),
        .added_by = osf_value_text(osf_list_get(members, ADDED_BY)),
        .vote = osf_value_int(osf_list_get(members, VOTE), -1),
        .voter = osf_value_text(osf_list_get(members, VOTER)),
        .turn = osf_value_int(osf_list_get(members, TURN), 0),
        .task = osf_value_int(osf_list_get(members, TASK), 0),
        .inputs = osf_list_get(members, INPUTS),
    };
    const osf_task_record *task = task_of(context, &seat);

    if (!seat.user || seat.host < OSF_SEAT_REQUIRED || seat.host >= ballot->seats.count || seat.place < 0 ||
        seat.place > OSF_SIGNER_AFTER || seat.vote < 0 || seat.vote > OSF_VOTE_REMOVED || seat.turn > OSF_SIGNERS_MAX)
        return fail_as_damaged(context);
    if (task && task->assignee)
        seat.user = task->delegator ? task->delegator : task->assignee;
    return osf_ballot_add_seat(context, ballot, &seat);
}

static bool is_set(const osf_map *map, const char *key)
{
    osf_value value = osf_map_get(map, key);

    return value.type == OSF_BOOL && value.as.boolean;
}

osf_status osf_ballot_read(osf_context *context, osf_token *token, size_t index, osf_ballot *ballot)
{
    osf_value item = osf_list_get(token->ballots.as.list, index);
    osf_map *stored = item.type == OSF_MAP ? item.as.map : NULL;
    osf_value seats = osf_map_get(stored, "seats");

    *ballot = (osf_ballot){.token = token,
                           .stored = stored,
                           .needed = osf_value_int(osf_map_get(stored, "needed"), 0),
                           .is_sequential = is_set(stored, "sequential"),
                           .has_veto = is_set(stored, "veto"),
                           .is_declared = is_set(stored, "declared")};
    if (seats.type != OSF_LIST)
        return fail_as_damaged(context);
    for (uint32_t i = 0; i < seats.as.list->count; i++)
        OSF_TRY(read_seat(context, ballot, seats.as.list->items[i]));
    osf_ballot_count(ballot);
    return ballot->result == OSF_VOTE_NONE ? OSF_OK : fail_as_damaged(context);
}

osf_status osf_ballot_of(osf_context *context, const osf_task_record *task, osf_ballot *ballot, osf_ballot_seat **seat)
{
    osf_token *token = osf_token_find(context, task->token);

    for (size_t i = 0; i < osf_ballots_at(token); i++) {
        OSF_TRY(osf_ballot_read(context, token, i, ballot));
        OSF_EACH (osf_ballot_seat, each, ballot->seats) {
            *seat = each;
            if (each->task == task->id)
                return OSF_OK;
        }
    }
    return fail_as_damaged(context);
}

osf_ballot_seat *osf_ballot_find(const osf_ballot *ballot, const char *user)
{
    OSF_EACH (osf_ballot_seat, seat, ballot->seats)
        if (seat->voter && (osf_text_equal(seat->voter, user) || osf_text_equal(seat->user, user)))
            return seat;
    OSF_EACH (osf_ballot_seat, seat, ballot->seats)
        if (seat->vote != OSF_VOTE_REMOVED && osf_text_equal(seat->user, user))
            return seat;
    return NULL;
}

/* A seat is younger than its host, so one pass backwards carries everything up to the required seats. */
static void gather_voices(const osf_ballot *ballot)
{
    OSF_EACH (osf_ballot_seat, seat, ballot->seats) {
        seat->party = seat->host == OSF_SEAT_REQUIRED ? seat : osf_ballot_seat_at(ballot, seat->host)->party;
        seat->is_pending = seat->vote == OSF_VOTE_NONE;
        seat->is_held = false;
        seat->voice = OSF_VOTE_NONE;
        if (seat->vote == OSF_VOTE_NO)
            seat->party->voice = OSF_VOTE_NO;
    }
    for (uint32_t i = ballot->seats.count; i > 0; i--) {
        osf_ballot_seat *seat = osf_ballot_seat_at(ballot, i - 1);
        if (seat->host != OSF_SEAT_REQUIRED) {
            osf_ballot_seat *host = osf_ballot_seat_at(ballot, seat->host);
            host->is_pending |= seat->is_pending;
            host->is_held |= seat->is_pending && seat->place == OSF_SIGNER_BEFORE;
        } else if (seat->vote == OSF_VOTE_REMOVED) {
            seat->voice = OSF_VOTE_REMOVED;
        } else if (seat->voice == OSF_VOTE_NONE && !seat->is_pending) {
            seat->voice = OSF_VOTE_YES;
        }
    }
}

static bool waits_for_host(const osf_ballot *ballot, const osf_ballot_seat *seat)
{
    return seat->host != OSF_SEAT_REQUIRED && seat->place == OSF_SIGNER_AFTER &&
           osf_ballot_seat_at(ballot, seat->host)->vote == OSF_VOTE_NONE;
}

void osf_ballot_count(osf_ballot *ballot)
{
    const osf_ballot_seat *first_undecided = NULL;

    gather_voices(ballot);
    ballot->parties = ballot->yes = ballot->no = 0;
    OSF_EACH (osf_ballot_seat, seat, ballot->seats) {
        if (seat->party == seat) {
            ballot->parties += seat->voice != OSF_VOTE_REMOVED;
            ballot->yes += seat->voice == OSF_VOTE_YES;
            ballot->no += seat->voice == OSF_VOTE_NO;
            if (!first_undecided && seat->voice == OSF_VOTE_NONE)
                first_undecided = seat;
        }
        seat->is_open = osf_seat_is_awaited(seat) && !seat->is_held && !waits_for_host(ballot, seat) &&
                        (!ballot->is_sequential || seat->party == first_undecided);
    }
    if ((ballot->has_veto && ballot->no > 0) || ballot->parties - ballot->no < ballot->needed)
        ballot->result = OSF_VOTE_NO;
    else
        ballot->result = ballot->yes >= ballot->needed ? OSF_VOTE_YES : OSF_VOTE_NONE;
}

static osf_status store_seat(osf_list *seats, const osf_ballot_seat *seat)
{
    const osf_value members[SEAT_MEMBERS] = {
        [USER] = osf_text(seat->user),         [HOST] = osf_int(seat->host), [PLACE] = osf_int(seat->place),
        [ADDED_BY] = osf_text(seat->added_by), [VOTE] = osf_int(seat->vote), [TURN] = osf_int(seat->turn),
        [VOTER] = osf_text(seat->voter),       [TASK] = osf_int(seat->task), [INPUTS] = seat->inputs,
    };
    osf_list *list = osf_list_new(seats->arena);

    for (size_t i = 0; i < SEAT_MEMBERS; i++)
        OSF_TRY(list ? osf_list_push(list, members[i]) : OSF_ENOMEM);
    return osf_list_push(seats, osf_list_value(list));
}

static osf_status attach(osf_context *context, osf_ballot *ballot)
{
    osf_token *token = ballot->token;
    osf_list *all = osf_ballots_at(token) ? token->ballots.as.list : osf_list_new(context->arena);

    if (!all || !(ballot->stored = osf_map_new(context->arena)))
        return OSF_ENOMEM;
    token->ballots = osf_list_value(all);
    return osf_list_push(all, osf_map_value(ballot->stored));
}

static osf_status store(osf_context *context, osf_ballot *ballot)
{
    osf_list *seats = osf_list_new(context->arena);

    if (!seats)
        return OSF_ENOMEM;
    if (!ballot->stored)
        OSF_TRY(attach(context, ballot));
    OSF_EACH (const osf_ballot_seat, seat, ballot->seats)
        OSF_TRY(store_seat(seats, seat));
    OSF_TRY(osf_map_put(ballot->stored, "needed", osf_int(ballot->needed)));
    OSF_TRY(osf_map_put(ballot->stored, "sequential", osf_bool(ballot->is_sequential)));
    OSF_TRY(osf_map_put(ballot->stored, "veto", osf_bool(ballot->has_veto)));
    OSF_TRY(osf_map_put(ballot->stored, "declared", osf_bool(ballot->is_declared)));
    return osf_map_put(ballot->stored, "seats", osf_list_value(seats));
}

static osf_status tell_language(osf_context *context, osf_token *token, const void *task)
{
    context->task = (osf_task_record *)task;
    return osf_token_has_ended(token) ? OSF_OK
                                      : context->process->definition->language->task_assigned(context, context->task);
}

osf_status osf_ballot_greet(osf_context *context, osf_token *token, osf_task_record *task)
{
    return context->process->definition->language->task_assigned ? osf_schedule(context, tell_language, token, task)
                                                                 : OSF_OK;
}

static osf_status give_task(osf_context *context, osf_token *token, osf_ballot_seat *seat, const osf_task_record *model)
{
    osf_task_record draft = {.origin = model->origin,
                             .name = model->name,
                             .description = model->description,
                             .assignee = seat->user,
                             .priority = model->priority,
                             .due = model->due,
                             .flags = model->flags | OSF_TASK_SEAT};
    const osf_map *variables;
    osf_task_record *task;

    OSF_TRY(osf_value_copy(context->arena, model->data, &draft.data));
    OSF_TRY(osf_variables_read(context, &model->variables, &variables));
    OSF_TRY(osf_task_add(context, token, &draft, &task));
    for (uint32_t i = 0; i < variables->count; i++)
        OSF_TRY(osf_variables_set(context, &task->variables, variables->entries[i].key, variables->entries[i].value));
    seat->task = task->id;
    return osf_ballot_greet(context, token, task);
}

/* The timers that the language set on its task last as long as the ballot. */
static void hand_timers_on(const osf_context *context, int64_t from, int64_t to)
{
    OSF_EACH (osf_job_record, job, context->process->instance.jobs)
        if (job->task == from && job->origin && osf_job_is_languages(job))
            job->task = to;
}

static osf_status take_task(osf_context *context, osf_ballot_seat *seat, int64_t heir)
{
    osf_task_record *task = task_of(context, seat);

    seat->task = 0;
    if (!task)
        return OSF_OK;
    hand_timers_on(context, task->id, heir);
    return osf_task_cancel(context, task);
}

osf_status osf_ballot_save(osf_context *context, osf_ballot *ballot, osf_task_record *model, const char *outcome)
{
    int64_t heir = 0;

    OSF_EACH (osf_ballot_seat, seat, ballot->seats) {
        if (seat->is_open && !task_of(context, seat))
            OSF_TRY(give_task(context, ballot->token, seat, model));
        if (seat->is_open)
            heir = seat->task;
    }
    if (outcome) {
        hand_timers_on(context, model->id, heir);
        OSF_TRY(osf_task_end(context, model, outcome));
    }
    OSF_EACH (osf_ballot_seat, seat, ballot->seats)
        if (!seat->is_open)
            OSF_TRY(take_task(context, seat, heir));
    return store(context, ballot);
}

osf_status osf_ballot_close(osf_context *context, osf_ballot *ballot, osf_task_record *kept)
{
    osf_list *all = ballot->token->ballots.as.list;
    uint32_t count = 0;

    OSF_EACH (osf_ballot_seat, seat, ballot->seats)
        if (seat->task != kept->id)
            OSF_TRY(take_task(context, seat, kept->id));
    kept->flags &= ~(int64_t)OSF_TASK_SEAT;
    for (uint32_t i = 0; i < all->count; i++)
        if (all->items[i].as.map != ballot->stored)
            all->items[count++] = all->items[i];
    all->count = count;
    if (count == 0)
        ballot->token->ballots = osf_null();
    return OSF_OK;
}

osf_ballot_seat *osf_ballot_last_vote(const osf_ballot *ballot)
{
    osf_ballot_seat *last = NULL;

    OSF_EACH (osf_ballot_seat, seat, ballot->seats)
        if (seat->turn > (last ? last->turn : 0))
            last = seat;
    return last;
}

osf_status osf_ballot_change(osf_context *context, osf_ballot *ballot)
{
    OSF_EACH (const osf_ballot_seat, seat, ballot->seats) {
        osf_task_record *model = task_of(context, seat);
        if (model)
            return osf_ballot_save(context, ballot, model, NULL);
    }
    return fail_as_damaged(context);
}
