/* The tokens of the instance in hand. */
#ifndef OSF_KERNEL_TOKENS_H
#define OSF_KERNEL_TOKENS_H

#include "lib/kernel/context.h"

enum { OSF_TOKENS_MAX = 20000 };

/* Add a token at `activity`. `draft` has its status, owner, due date and previous stays, which must last. */
osf_status osf_token_add(osf_context *context, const osf_activity *activity, const osf_token *draft, osf_token **token);

/* How a stay ended. */
typedef struct osf_ending {
    const char *action; /* or NULL */
    const char *status;
    const char *caller;
} osf_ending;

/* Move a live token into the history. It stays readable until the command ends. */
osf_status osf_token_end(osf_context *context, const osf_token *token, osf_ending ending);

/* End them all, oldest first. */
osf_status osf_tokens_end(osf_context *context, osf_ending ending);

/* A token as users see it; NULL when out of memory, which fails the command. */
const osf_step *osf_token_view(osf_context *context, osf_token *token);

/* Put the instance into `state`, noting the time if that ends it. */
void osf_process_set_state(osf_context *context, osf_state state);

static inline bool osf_state_is_final(osf_state state)
{
    return state == OSF_KILLED || state == OSF_COMPLETED;
}

#endif
