/* Doing an action, and the automatic ones after it. */
#ifndef OSF_OSWORKFLOW_ACTION_H
#define OSF_OSWORKFLOW_ACTION_H

#include "factory/osworkflow/calls.h"
#include "lib/signing/countersign.h"

/* The context's language state while an action is under way. */
typedef struct osw_progress {
    const osw_action *action;
    bool is_initial;
    int64_t last_key;         /* the instance's when the action began */
    uint32_t first_row;       /* its place among the command's new history rows */
    osf_token *made_afresh;   /* the step that it made last with none in hand */
    osf_token *created;       /* the step that it made last */
    const osf_activity *join; /* that it has reached */
    const osf_token *arrived; /* the step that it ended there */
    osf_array automatic;      /* of osw_action: those done so far in this command */
} osw_progress;

/* An action that is on offer, and the step in hand for it, which may be NULL. */
typedef struct osw_offer {
    const osw_action *action;
    osf_token *token;
    int step_id; /* for its conditions: 0 for a global action */
    bool is_global;
    osf_task_record *seat; /* by which the action would be a vote, or NULL */
} osw_offer;

/* Goes through the global actions, and then those of each current step. Starts zeroed. */
typedef struct osw_offers {
    uint32_t place; /* 0 for the global actions, and then 1 + the index of a token */
    uint32_t index;
} osw_offers;

bool osw_next_offer(const osf_context *context, osw_offers *offers, osw_offer *offer);

/* Test the global conditions and the action's own. *refuser is as for osw_test(). */
osf_status osw_test_offer(osf_context *context, const osw_offer *offer, const osw_condition **refuser);

/* Do or schedule an action whose conditions hold, as osf_continue() does. */
osf_status osw_begin(osf_context *context, const osw_offer *offer, bool is_initial);

/* The operation that moves along a result, given as its osf_transition, from the step in hand. */
osf_status osw_move(osf_context *context, osf_token *token, const void *data);

/* The signal of a step, which marks it as a place that waits. It does the action that is under way. */
osf_status osw_leave_step(osf_context *context, osf_token *token, const osf_signal *signal);

/*
 * If the offer is a vote in a ballot, give it its seat: `task`, or if that is NULL the caller's. False if there is
 * none.
 */
static inline bool osw_find_seat(osf_context *context, osw_offer *offer, osf_task_record *task)
{
    if (OSF_USUALLY(!osf_ballots_at(offer->token)) ||
        osf_vote_by_name(context, offer->token->at, offer->action->face.name) == OSF_VOTE_NONE)
        return true;
    offer->seat = task && context->caller->name ? task : osf_ballot_task_of_caller(context, offer->token);
    return offer->seat != NULL;
}

/* For an offer with a seat: the work of osw_test_offer(), and what takes the place of osw_begin(). */
osf_status osw_test_vote(osf_context *context, const osw_offer *offer, const osw_condition **refuser);
osf_status osw_vote(osf_context *context, const osw_offer *offer);

bool osw_needs_inputs(const osf_context *context, const osf_task_record *task, const char *name);

static inline osw_progress *osw_progress_of(const osf_context *context)
{
    return context->process->language_state;
}

#endif
