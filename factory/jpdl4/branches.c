/*
 * fork, foreach and join. Tokens form a tree, but as in jBPM a join counts what arrives from any fork of the same
 * scope, and so need not match one.
 */
#include "lib/behaviours/branches.h"
#include "factory/jpdl4/flow.h"
#include "factory/jpdl4/reader.h"
#include "lib/expressions/convert.h"
#include "lib/kernel/variables.h"
#include "lib/returning/tracing.h"

/* Only while a join completes: a branch of this token lives on. */
#define KEPT (OSF_FLAG_OWN << 4)

typedef struct foreach_loop {
    const char *variable;
    const osf_formula *items;
} foreach_loop;

/* How many wait at a join, so that a command in which many arrive counts them once. */
typedef struct tally {
    const osf_token *trunk;
    int64_t count;
} tally;

bool j4_has_siblings(const osf_context *context, const osf_token *token)
{
    const osf_array *tokens = &context->process->instance.tokens;

    for (uint32_t i = tokens->count; i > 0; i--) {
        const osf_token *other = tokens->items[i - 1];
        if (other->id <= token->parent)
            break;
        if (other->parent == token->parent && other != token)
            return true;
    }
    return false;
}

osf_status j4_discard(osf_context *context, osf_array tokens)
{
    j4_progress *progress = context->process->language_state;

    if (progress)
        progress->tallies = (osf_map){.arena = context->arena};
    return osf_tokens_discard(context, tokens);
}

static osf_status add_branch(osf_context *context, osf_token *parent, const char *name, osf_token **child)
{
    parent->flags |= J4_FORKED;
    return osf_fork_branch(context, parent, name, child);
}

/* An earlier branch may have ended this one. */
static osf_status set_off(osf_context *context, osf_token *token, const void *transition)
{
    return osf_token_has_ended(token) ? OSF_OK : j4_take(context, token, transition);
}

static osf_status set_in(osf_context *context, osf_token *token, const void *activity)
{
    return osf_token_has_ended(token) ? OSF_OK : j4_descend(context, token, activity);
}

osf_status j4_spread(osf_context *context, osf_token *token, osf_array activities)
{
    OSF_EACH (const osf_activity, activity, activities) {
        osf_token *child;
        OSF_TRY(add_branch(context, token, NULL, &child));
        OSF_TRY(osf_schedule(context, set_in, child, activity));
    }
    return OSF_OK;
}

static osf_status execute_fork(osf_context *context, osf_token *token, const osf_transition *arrival)
{
    osf_array open = {0};

    OSF_EACH (const osf_transition, transition, token->at->transitions) {
        bool holds;
        OSF_TRY(j4_permits(context, transition, &holds));
        if (holds)
            OSF_TRY(osf_array_add(&open, context->arena, transition));
    }
    if (open.count < 2)
        return open.count == 1 ? j4_take(context, token, open.items[0]) : j4_end_token(context, token, J4_ENDED);
    OSF_EACH (const osf_transition, transition, open) {
        osf_token *child;
        OSF_TRY(add_branch(context, token, transition->name, &child));
        OSF_TRY(osf_schedule(context, set_off, child, transition));
    }
    return j4_close_scope(context, &token, token->at);
}

const osf_behaviour j4_fork = {.kind = "fork", .execute = execute_fork};

osf_status j4_read_foreach(j4_reader *reader, const osf_xml *element, const void **data)
{
    J4_NEW(reader, foreach_loop, self);

    *data = self;
    OSF_TRY(j4_read_name(reader, element, "var", &self->variable));
    OSF_TRY(j4_read_formula(reader, element, "in", NULL, &self->items));
    if (!self->items || reader->activity->transitions.count == 0)
        return osf_report_fault(reader->report, element->line,
                                "<foreach> needs the attribute \"in\" and a <transition>");
    return OSF_OK;
}

/* Text is split at white space too, and null is no list. */
static osf_status list_items(osf_context *context, const osf_formula *formula, osf_list *items)
{
    static const char separators[] = ", \t\r\n";
    osf_value value;

    OSF_TRY(j4_evaluate(context, &(j4_source){.formula = formula}, &value));
    if (value.type == OSF_LIST) {
        *items = *value.as.list;
        return OSF_OK;
    }
    if (value.type != OSF_TEXT)
        return osf_context_fail_at(context, OSF_EHANDLER, formula->line, "<foreach> needs a list or text, not %s",
                                   osf_type_name(value.type));
    for (const char *text = value.as.text.data; *(text += strspn(text, separators));) {
        size_t size = strcspn(text, separators);
        OSF_TRY(osf_list_add(items, osf_sized_text(text, size)));
        text += size;
    }
    return OSF_OK;
}

static osf_status execute_foreach(osf_context *context, osf_token *token, const osf_transition *arrival)
{
    const foreach_loop *self = j4_data_of(token->at);
    const osf_transition *transition = token->at->transitions.items[0];
    osf_list items = {.arena = context->arena};
    bool has_branches = false;

    OSF_TRY(list_items(context, self->items, &items));
    for (size_t i = 0; i < items.count; i++) {
        osf_token *child;
        bool holds;
        OSF_TRY(add_branch(context, token, NULL, &child));
        OSF_TRY(osf_variables_set(context, &child->variables, self->variable, items.items[i]));
        context->token = child;
        OSF_TRY(j4_permits(context, transition, &holds));
        OSF_TRY(holds ? osf_schedule(context, set_off, child, transition)
                      : osf_token_end(context, child, (osf_ending){0}));
        has_branches |= holds;
    }
    return has_branches ? j4_close_scope(context, &token, token->at) : j4_end_token(context, token, J4_ENDED);
}

const osf_behaviour j4_foreach = {.kind = "foreach", .execute = execute_foreach};

osf_status j4_read_join(j4_reader *reader, const osf_xml *element, const void **data)
{
    const osf_formula *multiplicity;

    OSF_TRY(j4_read_formula(reader, element, "multiplicity", NULL, &multiplicity));
    *data = multiplicity;
    return OSF_OK;
}

/* The token that forked this one, or NULL. */
static osf_token *fork_of(const osf_context *context, const osf_token *token)
{
    osf_token *parent = osf_token_parent(context, token);

    return parent && parent->flags & J4_FORKED ? parent : NULL;
}

/* The token from which all forks around this one, within its scope, have come. */
static const osf_token *trunk_of(const osf_context *context, const osf_token *token)
{
    for (const osf_token *fork; (fork = fork_of(context, token));)
        token = fork;
    return token;
}

static bool waits_at(const osf_context *context, const osf_token *token, const osf_activity *join,
                     const osf_token *trunk)
{
    return token->at == join && token->flags & OSF_TOKEN_JOINED && trunk_of(context, token) == trunk;
}

/* Count those that waited before `token` came. */
static osf_status find_tally(osf_context *context, const osf_token *token, tally **found)
{
    j4_progress *progress = j4_progress_of(context);
    const osf_token *trunk = trunk_of(context, token);

    if (!progress)
        return OSF_ENOMEM;
    if ((*found = osf_map_pointer(&progress->tallies, token->activity)) && (*found)->trunk == trunk)
        return OSF_OK;
    if (!(*found = OSF_NEW(context->arena, tally)))
        return OSF_ENOMEM;
    (*found)->trunk = trunk;
    OSF_EACH (const osf_token, other, context->process->instance.tokens)
        (*found)->count += waits_at(context, other, token->at, trunk);
    return osf_map_put_pointer(&progress->tallies, token->activity, *found);
}

/* The innermost fork that all who wait with `token` have come from. */
static osf_token *common_fork(const osf_context *context, const osf_token *token, const osf_token *trunk)
{
    osf_token *fork = fork_of(context, token);

    OSF_EACH (const osf_token, other, context->process->instance.tokens)
        if (waits_at(context, other, token->at, trunk))
            while (fork != trunk && !osf_token_is_within(context, other, fork))
                fork = fork_of(context, fork);
    return fork;
}

/* Whether more than one transition of `fork` leads to `join`, without coming round through the fork. */
static osf_status feeds(osf_context *context, const osf_activity *fork, const osf_activity *join, bool *does)
{
    bool *is_seen = OSF_NEW_ARRAY(context->arena, bool, context->process->definition->activities.count);
    osf_array open = {0};
    size_t ways = 0;

    if (!is_seen)
        return OSF_ENOMEM;
    is_seen[j4_node_of(fork)->index] = is_seen[j4_node_of(join)->index] = true;
    OSF_TRY(osf_array_add(&open, context->arena, join));
    while (open.count > 0) {
        const j4_node *node = j4_node_of(open.items[--open.count]);
        OSF_EACH (const osf_transition, transition, node->incoming) {
            bool *seen = &is_seen[j4_node_of(transition->from)->index];
            ways += transition->from == fork;
            if (!*seen)
                OSF_TRY(osf_array_add(&open, context->arena, transition->from));
            *seen = true;
        }
    }
    *does = ways > 1;
    return OSF_OK;
}

/* A multiplicity also ends the branches of outer forks, but only of those that this join is there to gather. */
static osf_status widen(osf_context *context, const osf_activity *join, osf_token **fork)
{
    for (osf_token *outer; (outer = fork_of(context, *fork)); *fork = outer) {
        bool does = outer->at == (*fork)->at; /* a branch has come round to its own fork */
        if (!does)
            OSF_TRY(feeds(context, outer->at, join, &does));
        if (!does)
            break;
    }
    return OSF_OK;
}

static bool is_branch_of(const osf_context *context, const osf_token *token, const osf_token *fork)
{
    while (token && token->parent > fork->id)
        token = fork_of(context, token);
    return token && token->parent == fork->id;
}

/*
 * End the branches of `fork` that wait at `join`, with `all` also those that wait at no join, and the forks that this
 * leaves empty. Children are younger, so they are judged before their parents.
 */
static osf_status gather(osf_context *context, osf_token *fork, const osf_activity *join, bool all)
{
    const osf_array *tokens = &context->process->instance.tokens;
    osf_array ended = {0};

    for (uint32_t i = tokens->count - 1; tokens->items[i] != fork; i--) {
        osf_token *token = tokens->items[i];
        if (!is_branch_of(context, token, fork))
            continue;
        bool ends = token->flags & J4_FORKED          ? !(token->flags & KEPT)
                    : token->flags & OSF_TOKEN_JOINED ? token->at == join
                                                      : all;
        token->flags &= ~(int64_t)KEPT;
        if (ends)
            OSF_TRY(osf_array_add(&ended, context->arena, token));
        else
            fork_of(context, token)->flags |= KEPT;
    }
    return j4_discard(context, ended);
}

/* A token that is the last of its own fork gives way to that, unless it still has the item of a foreach to work on. */
static osf_status collapse(osf_context *context, osf_token **token)
{
    for (osf_token *outer; (outer = fork_of(context, *token)) && !j4_has_siblings(context, *token); *token = outer) {
        if (outer->at->behaviour == &j4_foreach && outer->at != (*token)->at)
            break;
        OSF_TRY(osf_token_end(context, *token, (osf_ending){0}));
    }
    j4_set_wait(*token, J4_FORKED, false);
    return OSF_OK;
}

/* The fork's own token goes on if no branch is left, and otherwise a new branch. */
static osf_status complete_join(osf_context *context, osf_token *token, const osf_token *trunk)
{
    const osf_activity *join = token->at;
    osf_token *fork = common_fork(context, token, trunk);

    if (j4_data_of(join))
        OSF_TRY(widen(context, join, &fork));
    OSF_TRY(gather(context, fork, join, j4_data_of(join) != NULL));
    token = fork;
    OSF_TRY(fork->flags & KEPT ? add_branch(context, fork, NULL, &token) : collapse(context, &token));
    fork->flags &= ~(int64_t)KEPT;
    OSF_TRY(osf_token_move(context, token, join, NULL));
    return j4_proceed(context, token);
}

static osf_status execute_join(osf_context *context, osf_token *token, const osf_transition *arrival)
{
    const osf_formula *multiplicity = j4_data_of(token->at);
    int64_t needed = j4_node_of(token->at)->incoming.count;
    tally *waiting;

    if (!fork_of(context, token))
        return j4_proceed(context, token);
    if (multiplicity)
        OSF_TRY(osf_formula_int(context, multiplicity, &needed));
    if (multiplicity && needed < 1)
        return osf_context_fail_at(context, OSF_EHANDLER, multiplicity->line, "a multiplicity must be at least 1");
    if (!multiplicity && needed == 1 && j4_has_siblings(context, token)) {
        /* It passes alone, and leaves the variable of its foreach behind. */
        OSF_TRY(osf_variables_close(context, &token->variables));
        token->variables.count = 0;
        return j4_proceed(context, token);
    }
    OSF_TRY(find_tally(context, token, &waiting));
    j4_set_wait(token, OSF_TOKEN_JOINED, true);
    OSF_TRY(osf_trace_join(context, token, token->at, ++waiting->count >= needed));
    return waiting->count < needed ? OSF_OK : complete_join(context, token, waiting->trunk);
}

const osf_behaviour j4_join = {.kind = "join", .execute = execute_join};
