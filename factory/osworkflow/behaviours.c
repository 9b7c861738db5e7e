/*
 * Steps, splits and joins. The token that arrives is the step in hand, which may be NULL or have ended already. Each
 * stay at a step is a new token. A finishing action makes none, and ends the step in hand only at a join.
 */
#include "factory/osworkflow/action.h"
#include "factory/osworkflow/progress.h"
#include "lib/basics/text.h"
#include "lib/kernel/agenda.h"
#include "lib/kernel/history.h"
#include "lib/kernel/tokens.h"
#include "lib/returning/tracing.h"

#include <stdlib.h>

static const osf_time FURTHEST_DUE_DATE = 253402300800000;

/* A time, or a positive number of milliseconds from now; anything else is no due date. */
static OSF_OUT_OF_LINE osf_status work_out_due_date(osf_context *context, const osw_result *result, osf_time *due)
{
    osf_value value;
    int64_t offset = 0;

    OSF_TRY(osw_template_expand(context, result->due_date, &value));
    if (value.type == OSF_TEXT && value.as.text.size > 0 && !osf_text_to_int(value.as.text.data, &offset))
        osf_log("osflow.engine", OSF_LOG_WARNING, "%s:%d: the due-date is neither a time nor milliseconds",
                context->process->definition->descriptor.file, result->transition.line);
    if (value.type == OSF_INT)
        offset = value.as.integer;
    if (value.type == OSF_DOUBLE && value.as.real > 0)
        offset = value.as.real < (double)FURTHEST_DUE_DATE ? (int64_t)value.as.real : FURTHEST_DUE_DATE;
    if (offset >= FURTHEST_DUE_DATE - context->now)
        return osf_context_fail_at(context, OSF_ELIMIT, result->transition.line, "the due-date is past the year 9999");
    *due = value.type == OSF_TIME ? value.as.time : offset > 0 ? context->now + offset : 0;
    return OSF_OK;
}

/* Make the step that `result` leads to, ending `from` unless that is NULL. */
static osf_status make_step(osf_context *context, const osw_result *result, osf_token *from, osf_ids previous)
{
    osw_progress *progress = osw_progress_of(context);
    const osf_activity *step = result->transition.to ? result->transition.to : from ? from->at : NULL;
    osf_token_draft draft = {.previous = previous};
    osf_ending ending = {progress->action->key, NULL, context->caller->name};

    if (!step)
        return osf_context_fail_at(context, OSF_EDEFINITION, result->transition.line,
                                   "step=\"-1\" means the step in hand, and action %d has none here",
                                   progress->action->face.id);
    OSF_TRY(osw_template_name(context, result->owner, "the owner of a step", &draft.owner));
    OSF_TRY(osw_template_name(context, result->status, "the status of a step", &draft.status));
    if (draft.owner && !*draft.owner)
        draft.owner = NULL;
    if (from) {
        OSF_TRY(osw_template_name(context, result->old_status, "the old status of a step", &ending.status));
        OSF_TRY(osf_token_end(context, from, ending));
    }
    if (OSF_RARELY(result->due_date))
        OSF_TRY(work_out_due_date(context, result, &draft.due));
    OSF_TRY(osf_token_add(context, step, &draft, &progress->created));
    if (previous.count == 0)
        progress->made_afresh = progress->created;
    return osw_run_functions(context, &osw_step_at(progress->created)->pre_functions);
}

static osf_status enter_step(osf_context *context, osf_token *token, const osf_transition *arrival)
{
    if (osw_progress_of(context)->action->finishes)
        return OSF_OK;
    return make_step(context, arrival->data, token, token ? (osf_ids){1, &token->id} : (osf_ids){0});
}

const osf_behaviour osw_step_behaviour = {.kind = "step", .execute = enter_step, .signal = osw_leave_step};

static osf_status leave_split(osf_context *context, osf_token *token, const void *data)
{
    const osf_activity *split = data;

    OSF_EACH (const osf_transition, branch, split->transitions)
        OSF_TRY(osw_run_functions(context, &((const osw_result *)branch->data)->post_functions));
    return OSF_OK;
}

/* The first branch ends the step in hand, with its own old-status. */
static osf_status enter_split(osf_context *context, osf_token *token, const osf_transition *arrival)
{
    const osf_activity *split = arrival->to;

    OSF_EACH (const osf_transition, branch, split->transitions)
        OSF_TRY(osw_run_validators(context, &((const osw_result *)branch->data)->validators));
    OSF_EACH (const osf_transition, branch, split->transitions)
        OSF_TRY(osw_run_functions(context, &((const osw_result *)branch->data)->pre_functions));
    OSF_EACH (const osf_transition, branch, split->transitions)
        OSF_TRY(osf_schedule(context, osw_move, token, branch));
    return osf_schedule(context, leave_split, NULL, split);
}

const osf_behaviour osw_split_behaviour = {.kind = "split", .execute = enter_split};

/* End the other current steps that lead to the join, as they are. `previous` lists them after the one that came. */
static osf_status end_other_branches(osf_context *context, const osw_join *join, const osf_token *arrived,
                                     osf_ids *previous)
{
    const osf_array *tokens = &context->process->instance.tokens;
    int64_t *ids = OSF_NEW_ARRAY(context->arena, int64_t, tokens->count + 1);

    if (!ids)
        return OSF_ENOMEM;
    *previous = (osf_ids){1, ids};
    ids[0] = arrived->id;
    for (uint32_t i = 0; i < tokens->count;) {
        osf_token *token = tokens->items[i];
        if (!osf_map_has(join->sources, token->activity)) {
            i++;
            continue;
        }
        ids[previous->count++] = token->id;
        OSF_TRY(osf_token_end(context, token, (osf_ending){.status = token->status}));
    }
    return OSF_OK;
}

static osf_status enter_join(osf_context *context, osf_token *token, const osf_transition *arrival)
{
    osw_progress *progress = osw_progress_of(context);
    const osw_join *join = arrival->to->data;
    const osw_result *result = ((const osf_transition *)arrival->to->transitions.items[0])->data;
    const osw_condition *refuser;
    osf_ids previous;

    if (!token)
        return osf_context_fail_at(context, OSF_EDEFINITION, arrival->line,
                                   "action %d leads to a join, but has no step in hand to end",
                                   progress->action->face.id);

    const char *old_status = ((const osw_result *)arrival->data)->written_old_status;
    OSF_TRY(osf_token_end(context, token, (osf_ending){progress->action->key, old_status, context->caller->name}));
    progress->join = arrival->to;
    progress->arrived = token;
    OSF_TRY(osw_test(context, join->condition, 0, &refuser));
    OSF_TRY(osf_trace_join(context, token, arrival->to, !refuser));
    if (refuser)
        return OSF_OK;

    OSF_TRY(osw_run_validators(context, &result->validators));
    OSF_TRY(osw_run_functions(context, &result->pre_functions));
    OSF_TRY(end_other_branches(context, join, token, &previous));
    if (!progress->action->finishes)
        OSF_TRY(make_step(context, result, NULL, previous));
    return osw_run_functions(context, &result->post_functions);
}

const osf_behaviour osw_join_behaviour = {.kind = "join", .execute = enter_join};

const osf_step *osw_created_step(osf_context *context)
{
    const osw_progress *progress = osw_progress_of(context);

    return progress && progress->created ? osf_token_view(context, progress->created) : NULL;
}

static osf_status add_view(osf_context *context, osf_array *steps, const osf_step *view)
{
    return view ? osf_array_add(steps, context->arena, view) : OSF_ENOMEM;
}

static int by_age(const void *left, const void *right)
{
    int64_t left_id = (*(const osf_step *const *)left)->id;
    int64_t right_id = (*(const osf_step *const *)right)->id;

    return (left_id > right_id) - (left_id < right_id);
}

osf_status osw_steps_at_start(osf_context *context, osf_array *steps)
{
    const osw_progress *progress = osw_progress_of(context);
    const osf_array *rows = &context->process->change.history;
    bool is_under_way = progress && progress->action;

    if (is_under_way && progress->made_afresh)
        return add_view(context, steps, osf_token_view(context, progress->made_afresh));
    OSF_EACH (osf_token, token, context->process->instance.tokens)
        if (!is_under_way || token->id <= progress->last_key)
            OSF_TRY(add_view(context, steps, osf_token_view(context, token)));
    for (uint32_t i = is_under_way ? progress->first_row : rows->count; i < rows->count; i++)
        if (((const osf_history_row *)rows->items[i])->kind == OSF_HISTORY_STEP)
            OSF_TRY(add_view(context, steps, osf_history_view(context, rows->items[i])));
    if (steps->count > 1)
        qsort(steps->items, steps->count, sizeof *steps->items, by_age);
    return OSF_OK;
}

bool osw_is_joining(const osf_context *context)
{
    return osw_progress_of(context) && osw_progress_of(context)->join;
}

const osf_step *osw_join_step(osf_context *context, int step_id)
{
    const osw_progress *progress = osw_progress_of(context);
    char digits[OSF_INT_TEXT_SIZE];

    if (!osw_is_joining(context))
        return NULL;
    if (progress->arrived->at->number == step_id)
        return osf_history_find(context, progress->arrived->activity, 0);

    const osw_join *join = progress->join->data;
    const osf_activity *step = osf_map_pointer(join->sources, osf_int_to_text(step_id, digits));
    if (!step)
        return NULL;
    OSF_EACH (osf_token, token, context->process->instance.tokens)
        if (token->at == step && token != progress->created)
            return osf_token_view(context, token);
    return osf_history_find(context, step->key, 0);
}
