/* The tree of tokens of the instance in hand. A token that has ended stays readable until the command ends. */
#ifndef OSF_KERNEL_TOKENS_H
#define OSF_KERNEL_TOKENS_H

#include "lib/kernel/context.h"

enum { OSF_TOKENS_MAX = 20000 };

/* What a token starts with. Its text lasts for the command, and is fit to be stored. */
typedef struct osf_token_draft {
    int64_t parent;
    const char *name;
    const char *status;
    const char *owner;
    osf_time due;
    osf_ids previous;
} osf_token_draft;

osf_status osf_token_add(osf_context *context, const osf_activity *activity, const osf_token_draft *draft,
                         osf_token **token);

/* Add a child where `parent` is. It has no stay there of its own. `name` may be NULL. */
osf_status osf_token_branch(osf_context *context, osf_token *parent, const char *name, osf_token **child);

/* How a stay ended. Its text too is fit to be stored. */
typedef struct osf_ending {
    const char *action; /* or NULL */
    const char *status;
    const char *caller;
} osf_ending;

/* End the token's stay, by the transition `via` (or NULL), and begin one at `to`. Its sub-process is killed. */
osf_status osf_token_move(osf_context *context, osf_token *token, const osf_activity *to, const char *via);

/* End a token with its descendants, and their jobs and sub-processes. Their tasks are left open. */
osf_status osf_token_end(osf_context *context, osf_token *token, osf_ending ending);

/* End each of `chosen` with its descendants and all their tasks, in one pass however many they are. */
osf_status osf_tokens_discard(osf_context *context, osf_array chosen);

/* For taking moves back: remove one token but not its children. Without an `ending` its stay goes on elsewhere. */
osf_status osf_token_remove(osf_context *context, osf_token *token, const osf_ending *ending);

/* Add one that the instance had before, with its id and its `at`. Listeners hear of it if it `enters`. */
osf_status osf_token_put_back(osf_context *context, osf_token *token, bool enters);

/* End them all, oldest first. */
osf_status osf_tokens_end(osf_context *context, osf_ending ending);

static inline bool osf_token_has_ended(const osf_token *token)
{
    return token->flags & OSF_TOKEN_ENDED;
}

/* The live token with that id, or NULL. */
static inline osf_token *osf_token_find(const osf_context *context, int64_t id)
{
    return id ? osf_array_find_id(&context->process->instance.tokens, id, NULL) : NULL;
}

static inline osf_token *osf_token_parent(const osf_context *context, const osf_token *token)
{
    return osf_token_find(context, token->parent);
}

/* Whether `token` is `ancestor` or below it. */
bool osf_token_is_within(const osf_context *context, const osf_token *token, const osf_token *ancestor);

/* Append the live children of `parent`, oldest first. */
osf_status osf_token_children(osf_context *context, const osf_token *parent, osf_array *children);

/* "/" for a token with no parent, and below it "/a/b"; NULL when out of memory. */
const char *osf_token_path(osf_context *context, const osf_token *token);

/* What a token shows of itself, its path aside. `at` is its activity, or NULL if that is not known. */
void osf_step_fill(osf_step *view, const osf_token *token, const osf_activity *at);

/* A token as users see it; NULL when out of memory, which fails the command. */
const osf_step *osf_token_view(osf_context *context, osf_token *token);

#endif
