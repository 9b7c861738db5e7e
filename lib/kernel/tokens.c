#include "lib/kernel/tokens.h"

#include "lib/basics/text.h"
#include "lib/kernel/events.h"
#include "lib/kernel/history.h"
#include "lib/kernel/hooks.h"
#include "lib/kernel/jobs.h"
#include "lib/kernel/process.h"
#include "lib/kernel/tasks.h"
#include "lib/kernel/variables.h"

static osf_status add(osf_context *context, const osf_activity *activity, const osf_token_draft *draft,
                      osf_token **token)
{
    osf_instance *instance = &context->process->instance;

    if (instance->tokens.count >= OSF_TOKENS_MAX)
        return osf_context_fail_at(context, OSF_ELIMIT, activity->line,
                                   "an instance can be in at most %d places at once", OSF_TOKENS_MAX);
    if (!(*token = osf_arena_take(context->arena, sizeof **token)))
        return OSF_ENOMEM;
    **token = (osf_token){
        .id = ++instance->last_key,
        .activity = activity->key,
        .status = draft->status,
        .owner = draft->owner,
        .due = draft->due,
        .previous = draft->previous,
        .parent = draft->parent,
        .name = draft->name,
        .at = activity,
    };
    return osf_array_add(&instance->tokens, context->arena, *token);
}

static osf_status begin_stay(osf_context *context, osf_token *token)
{
    token->started = context->now;
    token->view = NULL;
    if (OSF_RARELY(token->at->rules))
        OSF_TRY(context->engine->hooks->arrived(context, token, NULL));
    return osf_has_listeners(context) ? osf_event_add(context, OSF_EVENT_ENTERED, osf_token_view(context, token))
                                      : OSF_OK;
}

osf_status osf_token_add(osf_context *context, const osf_activity *activity, const osf_token_draft *draft,
                         osf_token **token)
{
    OSF_TRY(add(context, activity, draft, token));
    context->made = *token;
    if (OSF_RARELY(context->next_owner.type != OSF_NULL))
        (*token)->owner = osf_value_text(context->next_owner);
    context->next_owner.type = OSF_NULL;
    return begin_stay(context, *token);
}

osf_status osf_token_branch(osf_context *context, osf_token *parent, const char *name, osf_token **child)
{
    OSF_TRY(osf_context_check_name(context, "the name of a token", name));
    return add(context, parent->at, &(osf_token_draft){.parent = parent->id, .name = name}, child);
}

osf_status osf_context_set_owner(osf_context *context, const char *owner)
{
    osf_token *made = context->made;

    OSF_TRY(osf_context_check_name(context, "the owner of a step", owner));
    OSF_TRY(osf_context_note(context, osf_arena_keep(context->arena, owner && *owner ? owner : NULL, &owner)));
    if (!made) {
        context->next_owner = owner ? osf_text(owner) : osf_bool(false);
        return OSF_OK;
    }
    made->owner = owner;
    if (made->view)
        ((osf_step *)made->view)->owner = owner;
    return OSF_OK;
}

static OSF_OUT_OF_LINE osf_status drop_ballots(osf_context *context, osf_token *token)
{
    const osf_array *tasks = &context->process->instance.tasks;

    token->ballots = osf_null();
    for (uint32_t i = tasks->count; i > 0; i--) {
        osf_task_record *task = tasks->items[i - 1];
        if (task->token == token->id && task->flags & OSF_TASK_SEAT)
            OSF_TRY(osf_task_cancel(context, task));
    }
    return OSF_OK;
}

static osf_status end_stay(osf_context *context, osf_token *token, const osf_ending *ending)
{
    if (OSF_RARELY(token->ballots.type != OSF_NULL))
        OSF_TRY(drop_ballots(context, token));
    if (OSF_RARELY(token->called))
        OSF_TRY(osf_process_abandon(context, token, OSF_KILLED));
    if (!token->started && token->parent)
        return OSF_OK;

    osf_history_row *row = osf_arena_take(context->arena, sizeof *row);
    if (!row)
        return OSF_ENOMEM;
    *row = (osf_history_row){
        .kind = OSF_HISTORY_STEP,
        .token = token->id,
        .activity = token->activity,
        .action = ending->action,
        .status = ending->status,
        .owner = token->delegator ? token->delegator : token->owner,
        .caller = ending->caller,
        .started = token->started,
        .due = token->due,
        .previous = token->previous,
    };
    OSF_TRY(osf_history_add(context, row));
    return osf_has_listeners(context) ? osf_event_add(context, OSF_EVENT_LEFT, osf_history_view(context, row)) : OSF_OK;
}

osf_status osf_token_move(osf_context *context, osf_token *token, const osf_activity *to, const char *via)
{
    OSF_TRY(osf_context_check_name(context, "the name of a transition", via));
    OSF_TRY(end_stay(context, token, &(osf_ending){.action = via, .caller = context->caller->name}));
    if (OSF_RARELY(context->process->instance.jobs.count > 0))
        osf_jobs_cancel(context, (osf_job_filter){.token = token->id, .flags = OSF_JOB_SIGNALS});
    token->at = to;
    token->activity = to->key;
    return begin_stay(context, token);
}

static osf_status retire(osf_context *context, osf_token *token, const osf_ending *ending)
{
    if (OSF_RARELY(context->process->instance.jobs.count > 0) && !osf_token_has_ended(token))
        osf_jobs_cancel(context, (osf_job_filter){.token = token->id});
    token->flags |= OSF_TOKEN_ENDED;
    if (OSF_RARELY(token->variables.count > 0))
        OSF_TRY(osf_variables_close(context, &token->variables));
    return end_stay(context, token, ending);
}

/* Descendants are younger, so one pass from the token at `first`, which has ended, finds them all. */
static OSF_OUT_OF_LINE osf_status end_descendants(osf_context *context, size_t first)
{
    osf_array *tokens = &context->process->instance.tokens;
    const osf_token *token = tokens->items[first];

    for (size_t i = first + 1; i < tokens->count; i++) {
        osf_token *other = tokens->items[i];
        const osf_token *parent = other->parent >= token->id ? osf_token_parent(context, other) : NULL;
        if (parent && osf_token_has_ended(parent))
            OSF_TRY(retire(context, other, &(osf_ending){0}));
    }

    size_t kept = first;
    for (size_t i = first + 1; i < tokens->count; i++)
        if (!osf_token_has_ended(tokens->items[i]))
            tokens->items[kept++] = tokens->items[i];
    tokens->count = (uint32_t)kept;
    return OSF_OK;
}

osf_status osf_token_end(osf_context *context, osf_token *token, osf_ending ending)
{
    osf_array *tokens = &context->process->instance.tokens;
    size_t index;

    if (!osf_array_find_id(tokens, token->id, &index))
        return OSF_OK;
    OSF_TRY(retire(context, token, &ending));
    if (index + 1 < tokens->count)
        return end_descendants(context, index);
    tokens->count--;
    return OSF_OK;
}

osf_status osf_tokens_discard(osf_context *context, osf_array chosen)
{
    osf_instance *instance = &context->process->instance;
    uint32_t kept = 0;

    OSF_EACH (osf_token, token, chosen)
        token->flags |= OSF_TOKEN_ENDED;
    OSF_EACH (osf_token, token, instance->tokens) {
        const osf_token *parent = osf_token_parent(context, token);
        token->flags |= parent ? parent->flags & OSF_TOKEN_ENDED : 0;
    }
    osf_jobs_cancel(context, (osf_job_filter){.of_ended_tokens = true});
    for (uint32_t i = instance->tasks.count; i > 0; i--) {
        osf_task_record *task = instance->tasks.items[i - 1];
        const osf_token *token = osf_token_find(context, task->token);
        if (token && osf_token_has_ended(token))
            OSF_TRY(osf_task_cancel(context, task));
    }
    OSF_EACH (osf_token, token, instance->tokens)
        if (osf_token_has_ended(token))
            OSF_TRY(retire(context, token, &(osf_ending){0}));
    OSF_EACH (osf_token, token, instance->tokens)
        if (!osf_token_has_ended(token))
            instance->tokens.items[kept++] = token;
    instance->tokens.count = kept;
    return OSF_OK;
}

osf_status osf_token_remove(osf_context *context, osf_token *token, const osf_ending *ending)
{
    osf_array *tokens = &context->process->instance.tokens;
    size_t index;

    OSF_TRY(ending ? retire(context, token, ending) : osf_variables_close(context, &token->variables));
    OSF_TRY(osf_process_abandon(context, token, OSF_KILLED));
    if (osf_array_find_id(tokens, token->id, &index))
        osf_array_remove(tokens, index);
    return OSF_OK;
}

osf_status osf_token_put_back(osf_context *context, osf_token *token, bool enters)
{
    osf_array *tokens = &context->process->instance.tokens;
    size_t index;

    osf_array_find_id(tokens, token->id, &index);
    OSF_TRY(osf_array_insert(tokens, context->arena, index, token));
    if (!enters || token->flags & OSF_TOKEN_HIDDEN || !osf_has_listeners(context))
        return OSF_OK;
    return osf_event_add(context, OSF_EVENT_ENTERED, osf_token_view(context, token));
}

osf_status osf_tokens_end(osf_context *context, osf_ending ending)
{
    osf_array *tokens = &context->process->instance.tokens;

    OSF_EACH (osf_token, token, *tokens)
        OSF_TRY(retire(context, token, &ending));
    tokens->count = 0;
    return OSF_OK;
}

bool osf_token_is_within(const osf_context *context, const osf_token *token, const osf_token *ancestor)
{
    while (token && token->id > ancestor->id)
        token = osf_token_parent(context, token);
    return token == ancestor;
}

osf_status osf_token_children(osf_context *context, const osf_token *parent, osf_array *children)
{
    OSF_EACH (const osf_token, token, context->process->instance.tokens)
        if (token->parent == parent->id)
            OSF_TRY(osf_array_add(children, context->arena, token));
    return OSF_OK;
}

const char *osf_token_path(osf_context *context, const osf_token *token)
{
    size_t size = 0;

    for (const osf_token *at = token; at && at->parent; at = osf_token_parent(context, at))
        size += 1 + (at->name ? strlen(at->name) : 0);
    if (size == 0)
        return "/";

    char *path = osf_arena_take(context->arena, size + 1);
    if (!path)
        return NULL;
    path[size] = '\0';
    for (const osf_token *at = token; at && at->parent; at = osf_token_parent(context, at)) {
        size_t name_size = at->name ? strlen(at->name) : 0;
        size -= name_size + 1;
        path[size] = '/';
        memcpy(path + size + 1, at->name ? at->name : "", name_size);
    }
    return path;
}

void osf_step_fill(osf_step *view, const osf_token *token, const osf_activity *at)
{
    *view = (osf_step){
        .id = token->id,
        .step_id = at ? at->number : OSF_NO_ID,
        .name = at ? at->name : NULL,
        .status = token->status,
        .owner = token->owner,
        .started = token->started,
        .due = token->due,
        .previous_count = token->previous.count,
        .previous = token->previous.items,
        .action_id = OSF_NO_ID,
    };
}

const osf_step *osf_token_view(osf_context *context, osf_token *token)
{
    if (token->view)
        return token->view;

    bool has_path = context->process->definition->language->names_tokens;
    const char *path = has_path ? osf_token_path(context, token) : NULL;
    osf_step *view = osf_arena_take(context->arena, sizeof *view);
    if (!view || (has_path && !path)) {
        osf_context_note(context, OSF_ENOMEM);
        return NULL;
    }
    osf_step_fill(view, token, token->at);
    view->token = path;
    token->view = view;
    return view;
}

const osf_step *osf_context_current_step(osf_context *context, size_t index)
{
    const osf_array *tokens = &context->process->instance.tokens;

    return index < tokens->count ? osf_token_view(context, tokens->items[index]) : NULL;
}
