#include "lib/behaviours/branches.h"

#include "lib/kernel/tasks.h"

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

static bool waits_with(const osf_token *sibling, const osf_token *token)
{
    return sibling->at == token->at && (sibling->flags & OSF_TOKEN_JOINED);
}

osf_join_count osf_join_arrive(osf_context *context, osf_token *token)
{
    osf_join_count count = {0};

    token->flags |= AT_REST | OSF_TOKEN_JOINED;
    OSF_EACH (const osf_token, sibling, context->process->instance.tokens)
        if (sibling->parent == token->parent)
            (*(waits_with(sibling, token) ? &count.arrived : &count.elsewhere))++;
    return count;
}

osf_status osf_join_absorb(osf_context *context, osf_token *token, bool all)
{
    const osf_array *tokens = &context->process->instance.tokens;

    /* Newest first: ending a token then removes only what has been looked at. */
    for (uint32_t i = tokens->count; i > 0; i--) {
        osf_token *sibling = tokens->items[i - 1];
        if (sibling == token || sibling->parent != token->parent || !(all || waits_with(sibling, token)))
            continue;
        if (!waits_with(sibling, token))
            OSF_TRY(osf_tasks_cancel(context, sibling));
        OSF_TRY(osf_token_end(context, sibling, (osf_ending){0}));
    }
    token->flags &= ~(int64_t)(AT_REST | OSF_TOKEN_JOINED);
    return OSF_OK;
}
