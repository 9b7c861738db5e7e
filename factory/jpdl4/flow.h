/* How a token moves: along transitions, in and out of groups, past listeners, and to its end. */
#ifndef OSF_JPDL4_FLOW_H
#define OSF_JPDL4_FLOW_H

#include "factory/jpdl4/model.h"
#include "lib/behaviours/timers.h"
#include "lib/kernel/agenda.h"
#include "lib/kernel/process.h"

/* Why a token is no current step, besides OSF_TOKEN_JOINED. */
#define J4_FORKED OSF_FLAG_OWN         /* it waits for its branches */
#define J4_HOLDING (OSF_FLAG_OWN << 1) /* it waits at a group for the child that is inside */
#define J4_PAUSED (OSF_FLAG_OWN << 2)  /* it waits for an async job */

/* It has the variables and timers of its activity. */
#define J4_SCOPED (OSF_FLAG_OWN << 3)

static inline void j4_set_wait(osf_token *token, int64_t reason, bool waits)
{
    const int64_t absent = OSF_TOKEN_HIDDEN | OSF_TOKEN_LOCKED;

    token->flags = (waits ? token->flags | reason : token->flags & ~reason) & ~absent;
    if (token->flags & (J4_FORKED | J4_HOLDING | J4_PAUSED | OSF_TOKEN_JOINED))
        token->flags |= absent;
}

/* What one command knows of an instance. */
typedef struct j4_progress {
    const osf_activity *end; /* where it ended */
    osf_map tallies;         /* by the key of a join */
} j4_progress;

/* NULL when out of memory. */
j4_progress *j4_progress_of(osf_context *context);

/* flow.c. Each of these is the last thing that its caller does with the token. */

osf_status j4_start(osf_context *context);

/* `transition` leaves `from` or a group around it. */
osf_status j4_leave(osf_context *context, osf_token *token, const osf_activity *from, const osf_transition *transition);

static inline osf_status j4_take(osf_context *context, osf_token *token, const osf_transition *transition)
{
    return j4_leave(context, token, token->at, transition);
}

/* Move from a group to `activity`, which is directly in it. */
osf_status j4_descend(osf_context *context, osf_token *token, const osf_activity *activity);

/* Take the first transition of the activity or of a group around it; without one, end. */
osf_status j4_proceed(osf_context *context, osf_token *token);

/* Fire the event `name` of `source`, which is NULL for the process, then take `transition` unless it is NULL. */
osf_status j4_fire(osf_context *context, osf_token *token, const osf_activity *source, const char *name,
                   const osf_transition *transition);

/* Carry on from where an async job was made. */
osf_status j4_continue(osf_context *context, osf_token *token, const osf_job_record *job);

/* The data of an async job that is to execute the activity where `token` is. */
osf_status j4_save_arrival(osf_context *context, const osf_token *token, osf_value *data);

osf_status j4_end_instance(osf_context *context, osf_token *token, const char *outcome);

/* End the token, and each ancestor that has no child left. */
osf_status j4_end_token(osf_context *context, osf_token *token, const char *outcome);

/* transitions.c */

/* The transition called `name` that leaves `activity`, or NULL. A NULL name is the first unnamed one. */
const osf_transition *j4_own_transition(const osf_activity *activity, const char *name);

/* The same, or else that of the nearest group around it. */
const osf_transition *j4_find_transition(const osf_activity *activity, const char *name);

/* The only transition of `activity`, or NULL. */
const osf_transition *j4_only_transition(const osf_activity *activity);

osf_status j4_fail_without_transition(osf_context *context, osf_status status, const osf_activity *activity,
                                      const char *name);

/* scope.c */

osf_status j4_open_process(osf_context *context, osf_token *token);

/* Start the variables and timers of the token's activity. For a group, *token becomes the child that has them. */
osf_status j4_open_scope(osf_context *context, osf_token **token);

/* End them. For a group, all inside it ends, and *at becomes the one that waited there. */
osf_status j4_close_scope(osf_context *context, osf_token **at, const osf_activity *activity);

osf_status j4_run_timer(osf_context *context, osf_token *token, osf_job_record *job);
osf_status j4_start_timer(osf_context *context, const osf_timer *common, const osf_token *token);

/* Whether it takes a transition. */
bool j4_timer_interrupts(const osf_timer *timer);

/* In a migration: declare the variables that `old` lacked. Those of an activity that only `old` had go. */
osf_status j4_change_scope(osf_context *context, osf_token *token, const j4_scope *old, const j4_scope *scope);
osf_status j4_change_process_scope(osf_context *context, const j4_scope *old);

/* branches.c */

bool j4_has_siblings(const osf_context *context, const osf_token *token);

/* End the tokens with their descendants and all their tasks. */
osf_status j4_discard(osf_context *context, osf_array tokens);

/* Send a branch into each of `activities`, which are directly in the token's group. */
osf_status j4_spread(osf_context *context, osf_token *token, osf_array activities);

#endif
