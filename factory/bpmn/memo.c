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

osf_status bpmn_candidates(osf_context *context, int64_t parent, osf_array *candidates)
{
    *candidates = context->process->instance.tokens;
    /* Coming straight back from a return exchanges tokens in the middle of a command. */
    if (candidates->count <= BPMN_FEW_TOKENS || context->process->instance.detour)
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
