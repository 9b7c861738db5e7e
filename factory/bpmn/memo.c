/* What a command remembers of an instance, so that thousands of tokens cost no more each than a few. */
#include "factory/bpmn/flow.h"

bpmn_memo *bpmn_memo_of(osf_context *context)
{
    if (!context->process->language_state)
        context->process->language_state = OSF_NEW(context->arena, bpmn_memo);
    return context->process->language_state;
}

bpmn_note *bpmn_note_on(osf_context *context, int64_t token)
{
    bpmn_memo *memo = bpmn_memo_of(context);
    size_t index;
    bpmn_note *note = memo ? osf_array_find_id(&memo->notes, token, &index) : NULL;

    if (note || !memo || !(note = OSF_NEW(context->arena, bpmn_note)))
        return note;
    note->token = token;
    return osf_array_insert(&memo->notes, context->arena, index, note) == OSF_OK ? note : NULL;
}

/* Tokens are in the order of their ids, so those that are new since the last time come last. */
static osf_status list_new_tokens(osf_context *context, bpmn_memo *memo)
{
    const osf_array *tokens = &context->process->instance.tokens;
    size_t index;

    osf_array_find_id(tokens, memo->last_listed + 1, &index);
    for (; index < tokens->count; index++) {
        const osf_token *token = tokens->items[index];
        bpmn_note *note = bpmn_note_on(context, token->parent);
        OSF_TRY(note ? osf_array_add(&note->children, context->arena, token) : OSF_ENOMEM);
        memo->last_listed = token->id;
    }
    return OSF_OK;
}

/* Coming straight back from a return exchanges tokens and tasks in the middle of a command. */
static bool keeps_lists(const osf_instance *instance)
{
    return instance->tokens.count > BPMN_FEW_TOKENS && !instance->detour;
}

osf_status bpmn_candidates(osf_context *context, int64_t parent, osf_array *candidates)
{
    *candidates = context->process->instance.tokens;
    if (!keeps_lists(&context->process->instance))
        return OSF_OK;

    bpmn_note *note = bpmn_note_on(context, parent);
    OSF_TRY(note ? list_new_tokens(context, bpmn_memo_of(context)) : OSF_ENOMEM);

    osf_array *children = &note->children;
    while (note->ended < children->count && osf_token_has_ended(children->items[note->ended]))
        note->ended++;
    while (note->ended < children->count && osf_token_has_ended(children->items[children->count - 1]))
        children->count--;
    *candidates = note->ended < children->count
                      ? (osf_array){children->items + note->ended, children->count - note->ended, 0}
                      : (osf_array){0};
    return OSF_OK;
}

static osf_status list_new_tasks(osf_context *context, bpmn_memo *memo)
{
    const osf_array *tasks = &context->process->instance.tasks;
    size_t index;

    osf_array_find_id(tasks, memo->last_task + 1, &index);
    for (; index < tasks->count; index++) {
        const osf_task_record *task = tasks->items[index];
        bpmn_note *note = bpmn_note_on(context, task->token);
        OSF_TRY(note ? osf_array_add(&note->tasks, context->arena, task) : OSF_ENOMEM);
        memo->last_task = task->id;
    }
    return OSF_OK;
}

static osf_status gather_tasks(osf_context *context, const osf_token *token, osf_array *found)
{
    const bpmn_note *note = bpmn_note_on(context, token->id);
    osf_array children;
    size_t index;

    OSF_TRY(note ? bpmn_candidates(context, token->id, &children) : OSF_ENOMEM);
    OSF_EACH (const osf_task_record, task, note->tasks)
        if (osf_array_find_id(&context->process->instance.tasks, task->id, NULL) &&
            !osf_array_find_id(found, task->id, &index))
            OSF_TRY(osf_array_insert(found, context->arena, index, task));
    OSF_EACH (const osf_token, child, children)
        if (bpmn_is_child(child, token->id))
            OSF_TRY(gather_tasks(context, child, found));
    return OSF_OK;
}

osf_status bpmn_task_candidates(osf_context *context, osf_array tokens, osf_array *candidates)
{
    *candidates = context->process->instance.tasks;
    if (!keeps_lists(&context->process->instance) || tokens.count > BPMN_FEW_TOKENS || candidates->count == 0)
        return OSF_OK;

    bpmn_memo *memo = bpmn_memo_of(context);
    OSF_TRY(memo ? list_new_tasks(context, memo) : OSF_ENOMEM);
    *candidates = (osf_array){0};
    OSF_EACH (const osf_token, token, tokens)
        OSF_TRY(gather_tasks(context, token, candidates));
    return OSF_OK;
}
