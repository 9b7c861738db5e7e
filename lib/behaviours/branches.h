/* Forking a token into children, and joining them again. */
#ifndef OSF_BEHAVIOURS_BRANCHES_H
#define OSF_BEHAVIOURS_BRANCHES_H

#include "lib/kernel/tokens.h"

/* Add a child to `parent`, which from now on is no current step and refuses signals. */
osf_status osf_fork_branch(osf_context *context, osf_token *parent, const char *name, osf_token **child);

/* Let a parent whose children are gone go on. */
void osf_fork_release(osf_token *parent);

typedef struct osf_join_count {
    size_t arrived;   /* the siblings that wait at this join, the token included */
    size_t elsewhere; /* the other live ones */
} osf_join_count;

/* Have `token` wait at the join where it is. */
osf_join_count osf_join_arrive(osf_context *context, osf_token *token);

/* End the siblings that wait with `token`, but not itself; with `all` the others too, and their tasks. */
osf_status osf_join_absorb(osf_context *context, osf_token *token, bool all);

#endif
