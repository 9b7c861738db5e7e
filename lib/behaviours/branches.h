/* Forking a token into children. How they join again differs by language. */
#ifndef OSF_BEHAVIOURS_BRANCHES_H
#define OSF_BEHAVIOURS_BRANCHES_H

#include "lib/kernel/tokens.h"

/* Add a child to `parent`, which from now on is no current step and refuses signals. */
osf_status osf_fork_branch(osf_context *context, osf_token *parent, const char *name, osf_token **child);

/* Let a parent whose children are gone go on. */
void osf_fork_release(osf_token *parent);

#endif
