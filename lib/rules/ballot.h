/*
 * A ballot: several people sign for one task, or for one OSWorkflow step.
 *
 * It is stored as a map in the list token->ballots of the token that waits. Each seat whose turn it is has an ordinary
 * task of that token with the flag OSF_TASK_SEAT, and there is always at least one. Those tasks are the only ones:
 * where the language made a task, it has become the first seat's. A vote changes nothing but the ballot and its tasks
 * until it decides. Then the ballot is gone, and the language goes on with that vote as if it were the only one.
 *
 * When a token moves or ends, the kernel drops its ballots and cancels their tasks. A token that comes to a countersign
 * step without one, in whatever way, gets a new ballot at the end of the command. A vote is taken back by putting the
 * token and its tasks back as they were, since they hold all there is of it.
 *
 * A required seat and those added for it form a party, which has one voice: yes if all say yes, no if any says no.
 * So adding a signer never helps to reach a quorum, and never gives anybody more say than they had.
 */
#ifndef OSF_RULES_BALLOT_H
#define OSF_RULES_BALLOT_H

#include "lib/kernel/context.h"

#include <osflow/approval.h>

typedef enum osf_vote { OSF_VOTE_NONE, OSF_VOTE_YES, OSF_VOTE_NO, OSF_VOTE_REMOVED } osf_vote;

/* By osf_signer_place, then NULL. */
extern const char *const osf_signer_places[];

enum { OSF_SEAT_REQUIRED = -1 };

typedef struct osf_ballot_seat {
    const char *user;     /* while it has a task, that task's assignee counts instead */
    int64_t host;         /* the index of the earlier seat that it was added for, or OSF_SEAT_REQUIRED */
    int64_t place;        /* an osf_signer_place, relative to its host */
    const char *added_by; /* or NULL */
    int64_t vote;         /* an osf_vote */
    const char *voter;    /* who cast it: the user or a substitute */
    int64_t turn;         /* 1 for the first vote cast, and so on; or 0 */
    int64_t task;         /* or 0 */
    osf_value inputs;     /* that came with the vote, or null */

    /* From osf_ballot_count(). */
    struct osf_ballot_seat *party; /* the required seat that it belongs to */
    osf_vote voice;                /* of a required seat: its party's */
    bool is_pending;               /* it, or one that was added for it, has yet to vote */
    bool is_held;                  /* by one that was added before it */
    bool is_open;                  /* it is its turn */
} osf_ballot_seat;

/* A ballot in hand. Changes are kept by osf_ballot_save(). */
typedef struct osf_ballot {
    osf_token *token;
    osf_map *stored; /* its item in token->ballots, or NULL if it is new */
    osf_array seats; /* of osf_ballot_seat; one that is removed stays */
    int64_t needed;  /* parties that must say yes */
    bool is_sequential;
    bool has_veto;
    bool is_declared; /* by the definition, rather than made by adding a signer */

    /* From osf_ballot_count(). */
    int64_t parties, yes, no;
    osf_vote result;
} osf_ballot;

static inline size_t osf_ballots_at(const osf_token *token)
{
    return token && token->ballots.type == OSF_LIST ? token->ballots.as.list->count : 0;
}

static inline bool osf_task_is_seat(const osf_task_record *task)
{
    return task && task->flags & OSF_TASK_SEAT;
}

static inline osf_ballot_seat *osf_ballot_seat_at(const osf_ballot *ballot, int64_t index)
{
    return ballot->seats.items[index];
}

/* Whether its vote may still be needed, now or later. */
static inline bool osf_seat_is_awaited(const osf_ballot_seat *seat)
{
    return seat->vote == OSF_VOTE_NONE && seat->party->voice == OSF_VOTE_NONE;
}

/* Read and count the ballot at `index`, which is below osf_ballots_at(). Only jPDL 3 has more than one at a token. */
osf_status osf_ballot_read(osf_context *context, osf_token *token, size_t index, osf_ballot *ballot);

/* The same for the ballot that a seat's task belongs to. */
osf_status osf_ballot_of(osf_context *context, const osf_task_record *task, osf_ballot *ballot, osf_ballot_seat **seat);

/* Append a copy of `draft`. */
osf_status osf_ballot_add_seat(osf_context *context, osf_ballot *ballot, const osf_ballot_seat *draft);

/* A seat that `user` has voted for, or else holds without being removed; NULL if there is none. */
osf_ballot_seat *osf_ballot_find(const osf_ballot *ballot, const char *user);

/* Work out the voices, the result and whose turn it is. */
void osf_ballot_count(osf_ballot *ballot);

/*
 * Store an undecided ballot that has been counted, and give a task to just those seats whose turn it is. New tasks are
 * copies of `model`. If `outcome` is not NULL, `model` is the task of a vote, and ends with it.
 */
osf_status osf_ballot_save(osf_context *context, osf_ballot *ballot, osf_task_record *model, const char *outcome);

/* The same, with one of its present tasks as the model. */
osf_status osf_ballot_change(osf_context *context, osf_ballot *ballot);

/* Schedule what the language does when a task is assigned. */
osf_status osf_ballot_greet(osf_context *context, osf_token *token, osf_task_record *task);

/* Drop a ballot and cancel its tasks, except `kept`, which becomes an ordinary task. */
osf_status osf_ballot_close(osf_context *context, osf_ballot *ballot, osf_task_record *kept);

/* The seat that voted last, or NULL. */
osf_ballot_seat *osf_ballot_last_vote(const osf_ballot *ballot);

#endif
