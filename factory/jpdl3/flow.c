#include "factory/jpdl3/flow.h"

#include "factory/jpdl3/actions.h"
#include "factory/jpdl3/nodes.h"
#include "factory/jpdl3/tasks.h"
#include "lib/basics/text.h"
#include "lib/kernel/jobs.h"

enum { CHOICES_SHOWN = 20 };

static bool is_called(const char *name, const char *wanted)
{
    return osf_text_equal(name ? name : "", wanted);
}

const jp3_transition *jp3_find_transition(const osf_activity *at, const char *name)
{
    for (; at; at = at->parent)
        OSF_EACH (const osf_transition, edge, at->transitions)
            if (!name || is_called(edge->name, name))
                return edge->data;
    return NULL;
}

static osf_status fail_without_transition(osf_context *context, const osf_activity *from, const char *name,
                                          osf_status failure)
{
    osf_buffer choices = {.arena = context->arena};
    size_t count = 0;

    if (!name)
        return osf_context_fail_at(context, failure, from->line, "no transition leaves \"%s\"", from->key);
    for (const osf_activity *at = from; at; at = at->parent)
        OSF_EACH (const osf_transition, edge, at->transitions)
            if (edge->name && count++ < CHOICES_SHOWN)
                osf_buffer_format(&choices, "%s\"%s\"", count > 1 ? ", " : "", edge->name);
    if (!osf_buffer_finish(&choices))
        return OSF_ENOMEM;
    return osf_context_fail_at(context, failure, from->line, "\"%s\" has no transition \"%.200s\"; it has %s%s",
                               from->key, name, count ? choices.data : "none with a name",
                               count > CHOICES_SHOWN ? ", ..." : "");
}

osf_status jp3_choose(osf_context *context, const osf_activity *at, const char *name, osf_status failure,
                      const jp3_transition **transition)
{
    if ((*transition = jp3_find_transition(at, name)))
        return OSF_OK;

    osf_status status = fail_without_transition(context, at, name, failure);
    return status != OSF_OK ? status : failure;
}

osf_status jp3_check_free(osf_context *context, const osf_token *token)
{
    if (!(token->flags & (OSF_TOKEN_LOCKED | OSF_TOKEN_ENDED)))
        return OSF_OK;

    const char *path = osf_token_path(context, token);
    if (!path)
        return OSF_ENOMEM;
    if (jp3_is_done(token))
        return osf_context_fail(context, OSF_EACTION, "the token %s has ended", path);
    return osf_context_fail(context, OSF_EACTION, "the token %s takes no signal while it waits in \"%s\" for %s", path,
                            token->activity, jp3_has_live_children(context, token) ? "its children" : "a job");
}

osf_status jp3_execute(osf_context *context, osf_token *token, const void *activity)
{
    if (jp3_is_done(token) || token->at != activity)
        return OSF_OK;
    return token->at->behaviour->execute(context, token, NULL);
}

static osf_status settle(osf_context *context, osf_token *token, const void *activity)
{
    if (jp3_is_done(token) || token->at != activity)
        return OSF_OK;
    if (!jp3_node_of(token->at)->is_async)
        return token->at->behaviour->execute(context, token, NULL);
    token->flags |= OSF_TOKEN_LOCKED;
    if (token->at->behaviour == &jp3_join_behaviour && token->parent)
        token->flags |= OSF_TOKEN_HIDDEN;
    return osf_job_add(context, &(osf_job_record){.kind = OSF_JOB_ASYNC, .token = token->id});
}

static osf_status enter(osf_context *context, osf_token *token, const osf_activity *activity,
                        const jp3_transition *transition)
{
    if (jp3_is_done(token))
        return OSF_OK;
    OSF_TRY(osf_token_move(context, token, activity, transition ? transition->edge.key : NULL));
    OSF_TRY(jp3_fire(context, token, &jp3_node_of(activity)->element, JP3_NODE_ENTER, transition));
    return osf_continue(context, settle, token, activity);
}

static osf_status enter_first_child(osf_context *context, osf_token *token, const void *unused)
{
    return enter(context, token, jp3_node_of(token->at)->first_child, NULL);
}

osf_status jp3_descend(osf_context *context, osf_token *token)
{
    return osf_schedule(context, enter_first_child, token, NULL);
}

static osf_status arrive(osf_context *context, osf_token *token, const void *data)
{
    const jp3_transition *transition = data;

    return enter(context, token, transition->edge.to, transition);
}

static osf_status check_guard(osf_context *context, const osf_transition *edge)
{
    bool holds;

    OSF_TRY(osf_formula_test(context, edge->guard, &holds));
    if (holds)
        return OSF_OK;
    return osf_context_fail_at(context, OSF_EACTION, edge->guard->line,
                               "the condition of the transition from \"%s\" to \"%s\" is false", edge->from->key,
                               edge->to->key);
}

static osf_status take(osf_context *context, osf_token *token, const void *data)
{
    const jp3_transition *transition = data;
    const osf_transition *edge = &transition->edge;

    if (jp3_is_done(token))
        return OSF_OK;
    if (edge->guard && edge->from->behaviour != &jp3_decision_behaviour)
        OSF_TRY(check_guard(context, edge));
    for (const osf_activity *left = token->at->parent; left && !jp3_contains(left, edge->to); left = left->parent)
        OSF_TRY(jp3_fire(context, token, &jp3_node_of(left)->element, JP3_SUPERSTATE_LEAVE, transition));
    OSF_TRY(jp3_fire(context, token, &transition->element, JP3_TRANSITION, transition));
    OSF_EACH (const osf_activity, entered, transition->entered)
        OSF_TRY(jp3_fire(context, token, &jp3_node_of(entered)->element, JP3_SUPERSTATE_ENTER, transition));
    return osf_continue(context, arrive, token, transition);
}

static osf_status depart(osf_context *context, osf_token *token, const void *data)
{
    const jp3_transition *transition = data;
    const jp3_node *node = jp3_node_of(token->at);

    if (jp3_is_done(token))
        return OSF_OK;
    if (!transition)
        OSF_TRY(jp3_choose(context, token->at, NULL, OSF_EACTION, &transition));
    if (node->tasks.count > 0 || node->activity.behaviour == &jp3_task_node_behaviour)
        OSF_TRY(jp3_release_tasks(context, token));
    OSF_TRY(jp3_fire(context, token, &node->element, JP3_NODE_LEAVE, transition));
    return osf_continue(context, take, token, transition);
}

/* Always through the agenda: this is where a chain of automatic nodes would otherwise recurse. */
osf_status jp3_leave(osf_context *context, osf_token *token, const jp3_transition *transition)
{
    return osf_schedule(context, depart, token, transition);
}

static osf_status fire_after_signal(osf_context *context, osf_token *token, const void *source)
{
    return jp3_fire(context, token, source, JP3_AFTER_SIGNAL, NULL);
}

osf_status jp3_signal_with(osf_context *context, osf_token *token, const jp3_transition *transition,
                           osf_operation_fn prepare, const void *data)
{
    const jp3_element *source = &jp3_node_of(token->at)->element;

    OSF_TRY(jp3_fire(context, token, source, JP3_BEFORE_SIGNAL, NULL));
    if (prepare)
        OSF_TRY(osf_schedule(context, prepare, token, data));
    OSF_TRY(jp3_leave(context, token, transition));
    return jp3_is_heard(source, JP3_AFTER_SIGNAL) ? osf_schedule(context, fire_after_signal, token, source) : OSF_OK;
}

osf_status jp3_signal(osf_context *context, osf_token *token, const jp3_transition *transition)
{
    OSF_TRY(jp3_check_free(context, token));
    return jp3_signal_with(context, token, transition, NULL, NULL);
}

osf_status jp3_receive(osf_context *context, osf_token *token, const osf_signal *signal)
{
    const jp3_transition *transition = jp3_find_transition(token->at, signal->name);

    OSF_EACH (const osf_transition, edge, token->at->transitions)
        if (!transition && is_called(edge->to->name, signal->name))
            transition = edge->data;
    if (!transition)
        return fail_without_transition(context, token->at, signal->name, OSF_EACTION);
    return jp3_signal(context, token, transition);
}

/* Newest first: children start oldest first, so while a fork runs them the answer comes at once. */
bool jp3_has_live_children(const osf_context *context, const osf_token *parent)
{
    const osf_array *tokens = &context->process->instance.tokens;

    for (uint32_t i = tokens->count; i > 0; i--) {
        const osf_token *token = tokens->items[i - 1];
        if (token->parent == parent->id && !jp3_is_done(token))
            return true;
    }
    return false;
}

static osf_status complete(osf_context *context, osf_token *root, const void *outcome)
{
    return osf_process_end(context, OSF_COMPLETED, outcome);
}

osf_status jp3_end_process(osf_context *context, const char *outcome)
{
    osf_token *root = jp3_root(context);

    if (!root || jp3_is_done(root))
        return OSF_OK;
    OSF_EACH (osf_token, token, context->process->instance.tokens) {
        jp3_retire(token);
        OSF_TRY(osf_process_abandon(context, token, OSF_COMPLETED));
    }
    OSF_TRY(jp3_fire(context, root, &jp3_process_of(context)->element, JP3_PROCESS_END, NULL));
    return osf_continue(context, complete, root, outcome);
}

/* Only a script ends a token that still has work under way. */
static osf_status cut_short(osf_context *context, osf_token *ancestor)
{
    OSF_EACH (osf_token, token, context->process->instance.tokens) {
        if (!osf_token_is_within(context, token, ancestor))
            continue;
        jp3_retire(token);
        OSF_TRY(osf_process_abandon(context, token, OSF_COMPLETED));
    }
    return OSF_OK;
}

osf_status jp3_end_token(osf_context *context, osf_token *token, const char *outcome)
{
    if (jp3_is_done(token))
        return OSF_OK;
    if (token->parent && (token->called || token->flags & OSF_TOKEN_HIDDEN))
        OSF_TRY(cut_short(context, token));
    while (token->parent) {
        jp3_retire(token);
        token = osf_token_parent(context, token);
        if (jp3_has_live_children(context, token))
            return OSF_OK;
    }
    return jp3_end_process(context, outcome);
}

osf_token *jp3_token_or_ghost(osf_context *context, int64_t id)
{
    const osf_activity *start = &jp3_process_of(context)->start->activity;
    osf_token *token = osf_token_find(context, id);

    if (!token && (token = OSF_NEW(context->arena, osf_token)))
        *token = (osf_token){.id = id ? id : -1, .activity = start->key, .at = start, .flags = OSF_TOKEN_ENDED};
    return token;
}

/* The child whose name *path starts with. A name may itself hold a slash. */
static osf_token *find_child(const osf_context *context, const osf_token *parent, const char **path)
{
    osf_token *found = NULL;
    size_t longest = 0;

    OSF_EACH (osf_token, token, context->process->instance.tokens) {
        if (token->parent != parent->id || !token->name || token->name[0] != **path)
            continue;
        size_t size = strlen(token->name);
        if (size > longest && strncmp(*path, token->name, size) == 0 && ((*path)[size] == '/' || !(*path)[size])) {
            found = token;
            longest = size;
        }
    }
    *path += longest;
    return found;
}

osf_token *jp3_find_token(const osf_context *context, osf_token *from, const char *path)
{
    osf_token *token = *path == '/' ? jp3_root(context) : from;

    while (token && *(path += *path == '/'))
        token = find_child(context, token, &path);
    return token;
}
