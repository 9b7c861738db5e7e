#include "lib/kernel/history.h"

#include "lib/basics/text.h"

#include <limits.h>

/*
 * Looking for an activity's newest row may go through the whole history. Once that is longer than this, the answer
 * is kept up to date in the live state, so that no instance looks twice.
 */
enum { LONGEST_UNRECALLED = 32 };

static osf_history_row *find_recalled(const osf_instance *instance, const char *key, size_t *index)
{
    return osf_array_search(&instance->recalled, offsetof(osf_history_row, activity), key, index);
}

/* A copy, so that what the end of the command adds to the row stays out of the live state. */
static const osf_history_row *to_recall(osf_arena *arena, const osf_history_row *row)
{
    osf_history_row *copy = OSF_NEW(arena, osf_history_row);

    if (copy) {
        *copy = *row;
        copy->changes = (osf_array){0};
    }
    return copy;
}

osf_status osf_history_add(osf_context *context, osf_history_row *row)
{
    osf_process *process = context->process;
    osf_instance *instance = &process->instance;
    size_t index;

    row->sequence = ++instance->history_count;
    row->ended = context->now;
    if (OSF_RARELY(context->comment) && row->caller == context->caller->name &&
        process == context->processes.items[0] && row->kind != OSF_HISTORY_START && !row->comment) {
        row->comment = context->comment;
        context->comment = NULL;
    }
    instance->since_step++;
    if (row->kind == OSF_HISTORY_STEP) {
        instance->since_step = 0;
        if (OSF_RARELY(instance->recalled.count > 0) && find_recalled(instance, row->activity, &index) &&
            !(instance->recalled.items[index] = (void *)to_recall(context->arena, row)))
            return OSF_ENOMEM;
    }
    return osf_array_add(&process->change.history, context->arena, row);
}

osf_status osf_history_note(osf_context *context, const osf_history_row *draft)
{
    osf_history_row *row = osf_arena_take(context->arena, sizeof *row);

    if (!row)
        return OSF_ENOMEM;
    *row = *draft;
    row->caller = row->kind == OSF_HISTORY_START ? NULL : context->caller->name;
    return osf_history_add(context, row);
}

osf_status osf_history_read(osf_context *context, osf_history_range range, osf_array *rows)
{
    const osf_process *process = context->process;
    int64_t end = process->instance.history_count - process->change.history.count + 1;
    int64_t end_of_steps = process->instance.history_count - process->instance.since_step + 1;

    if ((range.activity || range.kinds == OSF_KIND_BIT(OSF_HISTORY_STEP)) && end_of_steps < end)
        end = end_of_steps;
    range.instance = process->instance.entry.id;
    if (range.before <= 0 || range.before > end)
        range.before = end;
    if (context->status != OSF_OK || range.before == 1)
        return context->status;
    return osf_context_note(
        context, context->store->type->load_history(context->store, &range, context->arena, rows, &context->error));
}

static int number_in(const char *key)
{
    int64_t number;

    return key && osf_text_to_int(key, &number) && number >= INT_MIN && number <= INT_MAX ? (int)number : OSF_NO_ID;
}

const osf_step *osf_history_view(osf_context *context, const osf_history_row *row)
{
    const osf_definition *definition = context->process->definition;
    const osf_activity *activity = osf_definition_activity(definition, row->activity);
    const char *(*name_action)(const osf_definition *, const char *) = definition->language->action_name;
    osf_step *view = osf_arena_take(context->arena, sizeof *view);

    if (!view) {
        osf_context_note(context, OSF_ENOMEM);
        return NULL;
    }
    /* A later version of the definition may lack the step or the action, which then go without a name. */
    *view = (osf_step){
        .id = row->token,
        .step_id = activity ? activity->number : number_in(row->activity),
        .name = activity ? activity->name : NULL,
        .status = row->status,
        .owner = row->owner,
        .started = row->started,
        .due = row->due,
        .previous_count = row->previous.count,
        .previous = row->previous.items,
        .sequence = row->sequence,
        .ended = row->ended,
        .action_id = name_action ? number_in(row->action) : OSF_NO_ID,
        .action_name = row->action && name_action ? name_action(definition, row->action) : row->action,
        .caller = row->caller,
        .comment = row->comment,
    };
    return view;
}

static osf_status search(osf_context *context, const char *key, int64_t before, const osf_history_row **found)
{
    const osf_array *added = &context->process->change.history;
    osf_array stored = {0};

    for (uint32_t i = added->count; i > 0; i--) {
        const osf_history_row *row = added->items[i - 1];
        if ((before == 0 || row->sequence < before) && row->kind == OSF_HISTORY_STEP &&
            osf_text_equal(row->activity, key)) {
            *found = row;
            return OSF_OK;
        }
    }
    OSF_TRY(osf_history_read(context, (osf_history_range){.before = before, .activity = key, .limit = 1}, &stored));
    *found = stored.count > 0 ? stored.items[0] : NULL;
    return OSF_OK;
}

/* `row` may be NULL. */
static osf_status recall(osf_context *context, const char *key, const osf_history_row *row)
{
    osf_instance *instance = &context->process->instance;
    const osf_history_row *copy = to_recall(context->arena, row ? row : &(osf_history_row){.activity = key});
    size_t index;

    if (!copy)
        return OSF_ENOMEM;
    if (find_recalled(instance, key, &index))
        osf_array_remove(&instance->recalled, index);
    return osf_array_insert(&instance->recalled, context->arena, index, copy);
}

osf_status osf_history_rewind(osf_context *context, const char *key, int64_t sequence)
{
    const osf_history_row *row = NULL;

    if (sequence > 0 && sequence <= context->process->instance.history_count)
        OSF_TRY(search(context, key, sequence + 1, &row));
    return recall(context, key, row);
}

static osf_status find_newest(osf_context *context, const char *key, const osf_history_row **found)
{
    osf_instance *instance = &context->process->instance;
    size_t index;

    if ((*found = find_recalled(instance, key, &index)))
        return OSF_OK;
    OSF_TRY(search(context, key, 0, found));
    return instance->history_count <= LONGEST_UNRECALLED ? OSF_OK : recall(context, key, *found);
}

const osf_step *osf_history_find(osf_context *context, const char *key, int64_t before)
{
    const osf_history_row *row = NULL;

    if (osf_context_note(context, before ? search(context, key, before, &row) : find_newest(context, key, &row)))
        return NULL;
    return row && row->sequence > 0 ? osf_history_view(context, row) : NULL;
}

const osf_step *osf_context_ended_step(osf_context *context, int step_id, int64_t before)
{
    const char *key = osf_arena_format(context->arena, "%d", step_id);

    if (!key)
        osf_context_note(context, OSF_ENOMEM);
    return key ? osf_history_find(context, key, before) : NULL;
}

osf_status osf_history_comments(osf_context *context, osf_array rows, osf_comments *comments)
{
    osf_array views = {0};

    OSF_EACH (const osf_history_row, row, rows) {
        if (!row->comment)
            continue;
        osf_comment *comment = OSF_NEW(context->arena, osf_comment);
        if (!comment)
            return OSF_ENOMEM;
        *comment = (osf_comment){row->comment, row->caller, row->ended};
        OSF_TRY(osf_array_add(&views, context->arena, comment));
    }
    *comments = (osf_comments){views.count, (const osf_comment *const *)views.items};
    return OSF_OK;
}
