#include "lib/kernel/tokens.h"

#include "lib/basics/text.h"
#include "lib/kernel/history.h"

static osf_status check_text(osf_context *context, const char *what, const char *text)
{
    osf_status status;
    const char *flaw = text && *text ? osf_name_flaw(text, &status) : NULL;

    return flaw ? osf_context_fail(context, status, "the %s of a step %s", what, flaw) : OSF_OK;
}

osf_status osf_token_add(osf_context *context, const osf_activity *activity, const osf_token *draft, osf_token **token)
{
    osf_instance *instance = &context->process->instance;

    if (instance->tokens.count >= OSF_TOKENS_MAX)
        return osf_context_fail_at(context, OSF_ELIMIT, activity->line,
                                   "an instance can be in at most %d places at once", OSF_TOKENS_MAX);
    OSF_TRY(check_text(context, "status", draft->status));
    OSF_TRY(check_text(context, "owner", draft->owner));

    osf_token *added = osf_arena_take(context->arena, sizeof *added);
    if (!added)
        return OSF_ENOMEM;
    *added = *draft;
    added->id = ++instance->last_key;
    added->at = activity;
    added->activity = activity->key;
    added->started = context->now;
    *token = added;
    return osf_array_add(&instance->tokens, context->arena, added);
}

static osf_status record_stay(osf_context *context, const osf_token *token, osf_ending ending)
{
    osf_history_row *row = osf_arena_take(context->arena, sizeof *row);

    if (!row)
        return OSF_ENOMEM;
    OSF_TRY(check_text(context, "old status", ending.status));
    *row = (osf_history_row){
        .kind = OSF_HISTORY_STEP,
        .token = token->id,
        .activity = token->activity,
        .action = ending.action,
        .status = ending.status,
        .owner = token->owner,
        .caller = ending.caller,
        .started = token->started,
        .due = token->due,
        .previous = token->previous,
    };
    return osf_history_add(context, row);
}

osf_status osf_token_end(osf_context *context, const osf_token *token, osf_ending ending)
{
    osf_array *tokens = &context->process->instance.tokens;

    for (uint32_t i = 0; i < tokens->count; i++) {
        if (tokens->items[i] == token) {
            osf_array_remove(tokens, i);
            return record_stay(context, token, ending);
        }
    }
    return OSF_OK;
}

osf_status osf_tokens_end(osf_context *context, osf_ending ending)
{
    osf_array *tokens = &context->process->instance.tokens;

    OSF_EACH (const osf_token, token, *tokens)
        OSF_TRY(record_stay(context, token, ending));
    tokens->count = 0;
    return OSF_OK;
}

const osf_step *osf_token_view(osf_context *context, osf_token *token)
{
    if (token->view)
        return token->view;

    osf_step *view = osf_arena_take(context->arena, sizeof *view);
    if (!view) {
        osf_context_note(context, OSF_ENOMEM);
        return NULL;
    }
    *view = (osf_step){
        .id = token->id,
        .step_id = token->at->number,
        .name = token->at->name,
        .status = token->status,
        .owner = token->owner,
        .started = token->started,
        .due = token->due,
        .previous_count = token->previous.count,
        .previous = token->previous.items,
        .action_id = OSF_NO_ID,
    };
    token->view = view;
    return view;
}

const osf_step *osf_context_current_step(osf_context *context, size_t index)
{
    const osf_array *tokens = &context->process->instance.tokens;

    return index < tokens->count ? osf_token_view(context, tokens->items[index]) : NULL;
}

void osf_process_set_state(osf_context *context, osf_state state)
{
    osf_instance *instance = &context->process->instance;

    instance->entry.state = state;
    if (osf_state_is_final(state)) {
        instance->entry.ended = context->now;
        instance->recalled.count = 0;
    }
}
