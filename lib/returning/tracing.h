/* Adding to the trail: what the hooks and the languages call. See trail.h. */
#ifndef OSF_RETURNING_TRACING_H
#define OSF_RETURNING_TRACING_H

#include "lib/commands/command.h"
#include "lib/kernel/hooks.h"
#include "lib/returning/trail.h"

/* The command has looked at the instance's variable `name`, which may be absent. */
osf_status osf_trace_read(osf_context *context, const char *name);

/*
 * For a join: `token` has reached it, and now stands as it would if it had to wait; the join has done nothing else.
 * If it `passes`, a new move begins, so that another branch can be reopened while this one goes back to waiting. A
 * join that does not call this has its last branch reopened too.
 */
osf_status osf_trace_join(osf_context *context, const osf_token *token, const osf_activity *join, bool passes);

/* After that, for a join that passes because no token is left at `activity`: it cannot stand if one is put back. */
osf_status osf_trace_awaited(osf_context *context, const osf_activity *activity);

/* In a detour: `token` enters a step. The second gives the instance's last key of that moment, or else INT64_MAX. */
osf_status osf_trace_arrival(osf_context *context, const osf_token *token);
int64_t osf_trace_arrival_key(const osf_context *context, const osf_token *token);

/* Around what the action that reached a join does after that has passed, and would also have done had it waited. */
osf_status osf_trace_aside(osf_context *context);

/* Add the command's moves to the trails of its instances, once its operations have run. */
osf_status osf_trace_close(osf_context *context, const osf_command *command);

/* For what takes moves back: all that the command has done so far, as one move that is not added to the trail. */
osf_status osf_trace_take(osf_context *context, osf_move **move);

/* The command resubmits the request, which was asked for with `signals`. */
osf_status osf_trace_restart(osf_context *context, const osf_map *signals);

/* The one of a start's `signals` called `name`, if it is there. */
bool osf_signal_find(const osf_map *signals, const char *name, osf_signal *signal);

#endif
