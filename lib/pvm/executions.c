/* Running activities of the application's types. An execution is one of the kernel's tokens. */
#include "lib/basics/text.h"
#include "lib/behaviours/branches.h"
#include "lib/behaviours/formula.h"
#include "lib/kernel/agenda.h"
#include "lib/kernel/process.h"
#include "lib/kernel/variables.h"
#include "lib/pvm/pvm.h"

/* It is to take a transition or to end. Never stored. */
enum { LEAVING = OSF_FLAG_OWN };

static const osf_pvm_activity *activity_of(const osf_token *token)
{
    return token->at->data;
}

const char *osf_execution_activity(const osf_execution *execution)
{
    return execution->at->name;
}

const char *osf_execution_property(const osf_execution *execution, const char *key)
{
    return osf_value_text(osf_map_get(activity_of(execution)->properties, key));
}

const char *osf_execution_transition(const osf_execution *execution, size_t index)
{
    const osf_array *transitions = &execution->at->transitions;

    return index < transitions->count ? ((const osf_transition *)transitions->items[index])->name : NULL;
}

osf_status osf_execution_evaluate(osf_context *context, osf_execution *execution, const char *key, osf_value *value)
{
    osf_token *in_scope = context->token;

    context->token = execution;

    osf_status status = osf_formula_run(context, osf_map_pointer(activity_of(execution)->scripts, key), value);
    context->token = in_scope;
    return osf_context_note(context, status);
}

/* Fail if `token` has ended or is on its way out, or has one of the flags `busy`. */
static osf_status check_free(osf_context *context, const osf_token *token, int64_t busy)
{
    int64_t flags = token->flags & (busy | OSF_TOKEN_ENDED | LEAVING);

    if (!flags)
        return context->status;
    return osf_context_fail_at(context, OSF_EHANDLER, token->at->line, "the execution at \"%s\" %s", token->at->name,
                               flags & OSF_TOKEN_ENDED    ? "has ended"
                               : flags & LEAVING          ? "is already leaving"
                               : flags & OSF_TOKEN_JOINED ? "waits for its siblings"
                                                          : "waits for its children");
}

osf_status osf_execution_set_variable(osf_context *context, osf_execution *execution, const char *name, osf_value value)
{
    if (osf_token_has_ended(execution))
        return check_free(context, execution, 0);
    return osf_context_note(context, osf_variables_set(context, &execution->variables, name, value));
}

static const osf_transition *find_transition(const osf_activity *activity, const char *name)
{
    OSF_EACH (const osf_transition, transition, activity->transitions)
        if (!name || osf_text_equal(transition->name, name))
            return transition;
    return NULL;
}

static osf_status move(osf_context *context, osf_token *token, const void *data)
{
    const osf_transition *transition = data;

    if (osf_token_has_ended(token))
        return OSF_OK;
    token->flags &= ~(int64_t)LEAVING;
    OSF_TRY(osf_token_move(context, token, transition->to, transition->name));
    return osf_pvm_execute(context, token, transition);
}

static osf_status leave(osf_context *context, osf_token *token, osf_operation_fn how, const void *data)
{
    OSF_TRY(check_free(context, token, OSF_TOKEN_LOCKED));
    token->flags |= LEAVING;
    return osf_context_note(context, osf_schedule(context, how, token, data));
}

osf_status osf_execution_take(osf_context *context, osf_execution *execution, const char *transition)
{
    const osf_transition *found = find_transition(execution->at, transition);

    if (found)
        return leave(context, execution, move, found);
    return transition ? osf_context_fail(context, OSF_EACTION, "\"%s\" has no transition \"%s\"", execution->at->name,
                                         transition)
                      : osf_context_fail(context, OSF_EACTION, "no transition leaves \"%s\"", execution->at->name);
}

static osf_status execute_again(osf_context *context, osf_token *token, const void *unused)
{
    return osf_pvm_execute(context, token, NULL);
}

/* A child of `parent`: one that is not at a join, if there is such. */
static osf_token *liveliest_child(const osf_context *context, const osf_token *parent)
{
    osf_token *waiting = NULL;

    OSF_EACH (osf_token, token, context->process->instance.tokens) {
        if (token->parent == parent->id && !(token->flags & OSF_TOKEN_JOINED))
            return token;
        waiting = token->parent == parent->id ? token : waiting;
    }
    return waiting;
}

static osf_status end(osf_context *context, osf_token *token, const void *unused)
{
    osf_token *parent = osf_token_parent(context, token);

    if (osf_token_has_ended(token))
        return OSF_OK;
    if (!parent)
        return osf_process_end(context, OSF_COMPLETED, NULL);
    OSF_TRY(osf_token_end(context, token, (osf_ending){.caller = context->caller->name}));

    osf_token *sibling = liveliest_child(context, parent);
    if (!sibling)
        return osf_schedule(context, end, parent, NULL);
    return sibling->flags & OSF_TOKEN_JOINED ? osf_schedule(context, execute_again, sibling, NULL) : OSF_OK;
}

osf_status osf_execution_end(osf_context *context, osf_execution *execution)
{
    return leave(context, execution, end, NULL);
}

osf_status osf_execution_branch(osf_context *context, osf_execution *parent, const char *name, osf_execution **child)
{
    *child = NULL;
    OSF_TRY(check_free(context, parent, OSF_TOKEN_JOINED));
    if (!name || !*name)
        return osf_context_fail_at(context, OSF_EHANDLER, parent->at->line, "a child execution needs a name");
    OSF_TRY(osf_context_note(context, osf_arena_keep(context->arena, name, &name)));
    return osf_context_note(context, osf_fork_branch(context, parent, name, child));
}

/* Have `token` wait at the join where it is, and tell whether all its siblings now do. */
static bool arrives_last(const osf_context *context, osf_token *token)
{
    token->flags |= OSF_TOKEN_HIDDEN | OSF_TOKEN_LOCKED | OSF_TOKEN_JOINED;
    OSF_EACH (const osf_token, sibling, context->process->instance.tokens)
        if (sibling->parent == token->parent && (sibling->at != token->at || !(sibling->flags & OSF_TOKEN_JOINED)))
            return false;
    return true;
}

static osf_status merge(osf_context *context, osf_token *token, osf_token *parent)
{
    osf_array children = {0};

    OSF_TRY(osf_token_children(context, parent, &children));
    OSF_TRY(osf_tokens_discard(context, children));
    osf_fork_release(parent);
    context->token = parent;
    return osf_token_move(context, parent, token->at, NULL);
}

osf_status osf_execution_join(osf_context *context, osf_execution *execution, osf_execution **joined)
{
    osf_token *parent = osf_token_parent(context, execution);

    *joined = NULL;
    OSF_TRY(check_free(context, execution, execution->flags & OSF_TOKEN_JOINED ? 0 : OSF_TOKEN_LOCKED));
    if (parent && !arrives_last(context, execution))
        return OSF_OK;
    if (parent)
        OSF_TRY(osf_context_note(context, merge(context, execution, parent)));
    *joined = parent ? parent : execution;
    return OSF_OK;
}

/* With a NULL `signal`, the token has arrived. */
static osf_status call_type(osf_context *context, osf_token *token, const osf_signal *signal)
{
    const osf_activity *at = token->at;
    const osf_handler_slot *slot = activity_of(token)->type;
    const osf_handler *handler = atomic_load_explicit(&slot->handler, memory_order_acquire);

    if (!handler)
        return osf_context_lack(context, slot, OSF_ACTIVITY_TYPE, at->line);

    const osf_pvm_type *type = handler->data;
    if (signal ? !type->calls.signal : !type->calls.execute)
        return signal ? osf_execution_take(context, token, signal->name) : OSF_OK;
    OSF_TRY(osf_context_allow_effects(context, type->calls.flags));

    osf_status status = signal ? type->calls.signal(context, token, signal->name, type->data)
                               : type->calls.execute(context, token, type->data);
    return osf_context_blame(context, status, "activity", at->name, at->line);
}

osf_status osf_pvm_execute(osf_context *context, osf_token *token, const osf_transition *arrival)
{
    return call_type(context, token, NULL);
}

osf_status osf_pvm_signal(osf_context *context, osf_token *token, const osf_signal *signal)
{
    return call_type(context, token, signal);
}

static osf_status refuse_action(osf_context *context)
{
    const osf_descriptor *descriptor = &context->process->definition->descriptor;

    return osf_context_fail(context, OSF_EACTION, "a %s definition has no such action", descriptor->language);
}

static osf_status can_start(osf_context *context, const osf_signal *signal, bool *allowed)
{
    *allowed = signal->id == OSF_NO_ID && !signal->name;
    return OSF_OK;
}

static osf_status start(osf_context *context, const osf_signal *signal)
{
    const osf_transition *first = context->process->definition->initial.items[0];
    osf_token *root;

    if (signal->id != OSF_NO_ID || signal->name)
        return refuse_action(context);
    context->process->instance.entry.state = OSF_ACTIVATED;
    OSF_TRY(osf_variables_write(context, context->inputs));
    OSF_TRY(osf_token_add(context, first->to, &(osf_token_draft){0}, &root));
    return osf_schedule_arrival(context, root, first);
}

static osf_status find_addressed(osf_context *context, const osf_signal *signal, osf_array *waiting)
{
    OSF_EACH (osf_token, token, context->process->instance.tokens) {
        if ((token->flags & OSF_TOKEN_LOCKED) || (signal->at && !osf_text_equal(signal->at, token->at->name)))
            continue;

        const char *path = signal->token ? osf_token_path(context, token) : "";
        if (!path)
            return OSF_ENOMEM;
        if (!signal->token || osf_text_equal(signal->token, path))
            OSF_TRY(osf_array_add(waiting, context->arena, token));
    }
    return OSF_OK;
}

/* Among several, a signal with no address goes to the one that has a transition of its name; an action to the first. */
static osf_token *choose(const osf_array *waiting, const osf_signal *signal)
{
    osf_token *chosen = NULL;

    if (waiting->count == 1 || signal->token || signal->at)
        return waiting->items[0];
    OSF_EACH (osf_token, token, *waiting) {
        if (!find_transition(token->at, signal->name))
            continue;
        if (signal->is_action)
            return token;
        if (chosen || !signal->name)
            return NULL;
        chosen = token;
    }
    return chosen;
}

static osf_status deliver(osf_context *context, const osf_signal *signal)
{
    osf_array waiting = {0};

    if (signal->id != OSF_NO_ID)
        return refuse_action(context);
    OSF_TRY(find_addressed(context, signal, &waiting));
    if (waiting.count == 0)
        return osf_context_fail(context, OSF_EACTION, "no execution waits for a signal there");
    if (!(context->token = choose(&waiting, signal)))
        return osf_context_fail(context, OSF_EACTION, "%u executions wait; name the token or the activity",
                                (unsigned)waiting.count);
    OSF_TRY(osf_variables_write(context, context->inputs));
    return osf_schedule_signal(context, context->token, signal);
}

static osf_status list_actions(osf_context *context, osf_array *actions)
{
    osf_map listed = {.arena = context->arena};

    OSF_EACH (const osf_token, token, context->process->instance.tokens) {
        if (token->flags & OSF_TOKEN_LOCKED)
            continue;
        OSF_EACH (const osf_action, action, activity_of(token)->actions) {
            if (!osf_map_has(&listed, action->name))
                OSF_TRY(osf_array_add(actions, context->arena, action));
            OSF_TRY(osf_map_put(&listed, action->name, osf_null()));
        }
    }
    return OSF_OK;
}

const osf_language osf_pvm_language = {
    .name = "pvm",
    .root = "pvm",
    .read = osf_pvm_read,
    .names_tokens = true,
    .start = start,
    .signal = deliver,
    .can_start = can_start,
    .actions = list_actions,
};
