#include "lib/behaviours/branches.h"

enum { AT_REST = OSF_TOKEN_HIDDEN | OSF_TOKEN_LOCKED };

osf_status osf_fork_branch(osf_context *context, osf_token *parent, const char *name, osf_token **child)
{
    parent->flags |= AT_REST;
    return osf_token_branch(context, parent, name, child);
}

void osf_fork_release(osf_token *parent)
{
    parent->flags &= ~(int64_t)AT_REST;
}
