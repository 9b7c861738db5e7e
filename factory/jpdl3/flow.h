/* How a token is signalled, leaves a node, enters the next, and ends. */
#ifndef OSF_JPDL3_FLOW_H
#define OSF_JPDL3_FLOW_H

#include "factory/jpdl3/model.h"
#include "lib/kernel/agenda.h"
#include "lib/kernel/process.h"

/* To jPDL a token has ended once it is at a join or an end-state. The kernel keeps it until its siblings are too. */
static inline bool jp3_is_done(const osf_token *token)
{
    return token->flags & (OSF_TOKEN_JOINED | OSF_TOKEN_ENDED);
}

static inline void jp3_retire(osf_token *token)
{
    token->flags |= OSF_TOKEN_JOINED | OSF_TOKEN_HIDDEN | OSF_TOKEN_LOCKED;
}

/* Of the node or of a super-state around it; NULL if there is none. With a NULL `name`, the default. */
const jp3_transition *jp3_find_transition(const osf_activity *at, const char *name);

/* The same, failing with `failure` and the names that there are. */
osf_status jp3_choose(osf_context *context, const osf_activity *at, const char *name, osf_status failure,
                      const jp3_transition **transition);

/* Fail if the token has ended, or waits for its children or for a job. */
osf_status jp3_check_free(osf_context *context, const osf_token *token);

/* The signal of every node that takes one. */
osf_status jp3_receive(osf_context *context, osf_token *token, const osf_signal *signal);

/* Leave between the events before-signal and after-signal. A NULL `transition` is the default, here and below. */
osf_status jp3_signal(osf_context *context, osf_token *token, const jp3_transition *transition);

/* The same, with `prepare` run after before-signal. */
osf_status jp3_signal_with(osf_context *context, osf_token *token, const jp3_transition *transition,
                           osf_operation_fn prepare, const void *data);

osf_status jp3_leave(osf_context *context, osf_token *token, const jp3_transition *transition);

/* Schedule the way from a super-state into its first node. */
osf_status jp3_descend(osf_context *context, osf_token *token);

/* Have the node where the token is do its work. */
osf_status jp3_execute(osf_context *context, osf_token *token, const void *activity);

bool jp3_has_live_children(const osf_context *context, const osf_token *parent);

/* End a token, and each ancestor that is left without a live child. `outcome` may be NULL. */
osf_status jp3_end_token(osf_context *context, osf_token *token, const char *outcome);
osf_status jp3_end_process(osf_context *context, const char *outcome);

/* The root token; NULL once the instance has ended. */
static inline osf_token *jp3_root(const osf_context *context)
{
    const osf_array *tokens = &context->process->instance.tokens;

    return tokens->count > 0 ? tokens->items[0] : NULL;
}

/* The token `id`, or a stand-in if it has ended, for the tasks and jobs that it left; NULL when out of memory. */
osf_token *jp3_token_or_ghost(osf_context *context, int64_t id);

/* The token at `path`, or NULL. */
osf_token *jp3_find_token(const osf_context *context, osf_token *from, const char *path);

#endif
