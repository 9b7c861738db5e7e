/*
 * Fork and join. A child's name must differ from those of all earlier children, ended or not. So the parent's data is
 * a map from each name asked for to the highest suffix that it got, which does not grow as a loop goes round.
 */
#include "factory/jpdl3/flow.h"
#include "factory/jpdl3/nodes.h"
#include "factory/jpdl3/scripts.h"
#include "lib/basics/text.h"
#include "lib/behaviours/branches.h"
#include "lib/kernel/jobs.h"
#include "lib/returning/tracing.h"

#include <inttypes.h>

/* The key for the number of children so far, which no transition can have as its name. */
#define ALL ""

typedef struct namer {
    osf_arena *arena;
    osf_map *suffixes;
    osf_map numbers; /* given to unnamed children just now */
} namer;

static int64_t highest_suffix(const namer *names, const char *base)
{
    return osf_value_int(osf_map_get(names->suffixes, base), 0);
}

/* Try each way to read `name` as a base and a suffix. */
static bool is_taken(const namer *names, char *name)
{
    bool taken = highest_suffix(names, name) > 0 || osf_map_has(&names->numbers, name);

    for (char *digits = name + strlen(name) - 1; !taken && digits > name && *digits >= '0' && *digits <= '9';
         digits--) {
        char first = *digits;
        int64_t suffix;
        if (first == '0' || !osf_text_to_int(digits, &suffix) || suffix < 2)
            continue;
        *digits = '\0';
        taken = highest_suffix(names, name) >= suffix;
        *digits = first;
    }
    return taken;
}

/* "a", "a2", "a3"; and for an unnamed transition, the child's number. */
static osf_status next_name(namer *names, const char *base, const char **name)
{
    int64_t count = highest_suffix(names, ALL);
    int64_t suffix = base ? highest_suffix(names, base) : count;
    char *candidate;

    do {
        candidate = ++suffix == 1 && base ? osf_arena_copy(names->arena, base, strlen(base))
                                          : osf_arena_format(names->arena, "%s%" PRId64, base ? base : "", suffix);
        if (!candidate)
            return OSF_ENOMEM;
    } while (is_taken(names, candidate));
    *name = candidate;
    OSF_TRY(osf_map_put(names->suffixes, ALL, osf_int(count + 1)));
    return base ? osf_map_put(names->suffixes, base, osf_int(suffix))
                : osf_map_put(&names->numbers, candidate, osf_null());
}

static osf_status name_children(osf_arena *arena, osf_array edges, osf_value *taken, const char ***result)
{
    namer names = {arena, osf_map_clone(arena, taken->type == OSF_MAP ? taken->as.map : NULL), {.arena = arena}};
    const char **name = *result = OSF_NEW_ARRAY(arena, const char *, edges.count);

    if (!names.suffixes || !name)
        return OSF_ENOMEM;
    OSF_EACH (const osf_transition, edge, edges)
        OSF_TRY(next_name(&names, edge->name, name++));
    *taken = osf_map_value(names.suffixes);
    return OSF_OK;
}

osf_status jp3_prepare_fork(osf_arena *arena, jp3_node *fork)
{
    return name_children(arena, fork->activity.transitions, &fork->names_taken, &fork->branch_names);
}

static osf_status ask_script(osf_context *context, const jp3_node *node, osf_array *edges)
{
    osf_value names;

    OSF_TRY(jp3_script_run(context, node->fork_script, &names));
    if (names.type != OSF_LIST || names.as.list->count == 0)
        return osf_context_fail_at(context, OSF_EHANDLER, node->fork_script->formula->line,
                                   "the script of a fork must write a list of one or more transitions, not %s",
                                   names.type == OSF_LIST ? "an empty one" : osf_type_name(names.type));
    *edges = (osf_array){0};
    for (uint32_t i = 0; i < names.as.list->count; i++) {
        const char *name = osf_value_text(names.as.list->items[i]);
        const jp3_transition *transition;
        OSF_TRY(jp3_choose(context, &node->activity, name ? name : "", OSF_EHANDLER, &transition));
        OSF_TRY(osf_array_add(edges, context->arena, &transition->edge));
    }
    return OSF_OK;
}

static osf_status split(osf_context *context, osf_token *token, const osf_transition *arrival)
{
    const jp3_node *node = jp3_node_of(token->at);
    osf_array edges = token->at->transitions;
    const char **name = node->branch_names;

    if (node->fork_script)
        OSF_TRY(ask_script(context, node, &edges));
    if (jp3_is_done(token) || token->at != &node->activity)
        return OSF_OK;
    if (node->fork_script || token->data.type != OSF_NULL)
        OSF_TRY(name_children(context->arena, edges, &token->data, &name));
    else
        token->data = node->names_taken;
    OSF_EACH (const osf_transition, edge, edges) {
        osf_token *child;
        OSF_TRY(osf_fork_branch(context, token, *name++, &child));
        OSF_TRY(jp3_leave(context, child, edge->data));
    }
    return OSF_OK;
}

/* A timer that a branch made, and did not cancel, runs on after the join. */
static void detach_timers(osf_context *context, const osf_token *parent)
{
    OSF_EACH (osf_job_record, job, context->process->instance.jobs)
        if (job->token != parent->id && osf_text_equal(job->kind, OSF_JOB_TIMER) &&
            osf_token_is_within(context, osf_token_find(context, job->token), parent))
            job->token = 0;
}

osf_status jp3_reunite(osf_context *context, osf_token *parent)
{
    const osf_array *tokens = &context->process->instance.tokens;

    detach_timers(context, parent);
    /* Newest first: ending a token then removes only what has been looked at. */
    for (uint32_t i = tokens->count; tokens->items[i - 1] != parent; i--) {
        osf_token *token = tokens->items[i - 1];
        if (token->parent == parent->id)
            OSF_TRY(osf_token_end(context, token, (osf_ending){0}));
    }
    osf_fork_release(parent);
    return OSF_OK;
}

static osf_status join(osf_context *context, osf_token *token, const osf_transition *arrival)
{
    osf_token *parent = osf_token_parent(context, token);

    if (!parent)
        return jp3_leave(context, token, NULL);
    jp3_retire(token);

    bool passes = !jp3_has_live_children(context, parent);
    OSF_TRY(osf_trace_join(context, token, token->at, passes));
    if (!passes)
        return OSF_OK;
    OSF_TRY(jp3_reunite(context, parent));
    OSF_TRY(osf_token_move(context, parent, token->at, NULL));
    return jp3_leave(context, parent, NULL);
}

const osf_behaviour jp3_fork_behaviour = {.kind = "fork", .execute = split};
const osf_behaviour jp3_join_behaviour = {.kind = "join", .execute = join};
