#include "lib/history/history.h"

#include "lib/kernel/history.h"
#include "lib/kernel/process.h"

static const char *const kinds[] = {
    [OSF_HISTORY_STEP] = "step",
    [OSF_HISTORY_COMMENT] = "comment",
    [OSF_HISTORY_TASK] = "task",
    [OSF_HISTORY_START] = "started",
    [OSF_HISTORY_STATE] = "state",
    [OSF_HISTORY_VARIABLES] = "variables",
    [OSF_HISTORY_TASK_CHANGE] = "task-changed",
    [OSF_HISTORY_ATTACHMENT] = "attachment",
    [OSF_HISTORY_ROUTE] = "route",
    [OSF_HISTORY_HANDOVER] = "task-changed",
    [OSF_HISTORY_COPY] = "copy",
    [OSF_HISTORY_MIGRATION] = "migrated",
};

static osf_status add(osf_happening draft, osf_arena *arena, osf_array *happenings)
{
    osf_happening *happening = OSF_NEW(arena, osf_happening);

    if (!happening)
        return OSF_ENOMEM;
    *happening = draft;
    happening->duration = draft.started ? (int64_t)((uint64_t)draft.time - (uint64_t)draft.started) : 0;
    OSF_TRY(osf_arena_keep(arena, draft.workflow, &happening->workflow));
    OSF_TRY(osf_arena_keep(arena, draft.caller, &happening->caller));
    OSF_TRY(osf_arena_keep(arena, draft.activity, &happening->activity));
    OSF_TRY(osf_arena_keep(arena, draft.action, &happening->action));
    return osf_array_add(happenings, arena, happening);
}

/* A later version of the definition may lack the activity or the action, which then go by their keys. */
static void name_parts(const osf_definition *definition, const osf_history_row *row, osf_happening *happening)
{
    const osf_activity *activity =
        definition && row->activity ? osf_definition_activity(definition, row->activity) : NULL;
    bool has_key = definition && definition->language->action_name && row->action && row->kind == OSF_HISTORY_STEP;
    const char *action = has_key ? definition->language->action_name(definition, row->action) : NULL;

    happening->activity = activity && activity->name ? activity->name : row->activity;
    happening->action = action ? action : row->action;
}

static void describe_end(const osf_entry *entry, osf_state state, osf_happening *happening)
{
    happening->kind = "ended";
    happening->started = entry->started;
    happening->action = entry->outcome;
    happening->status = osf_state_name(state);
}

osf_status osf_happenings_add(const osf_entry *entry, const osf_definition *definition, const osf_history_row *row,
                              osf_arena *arena, osf_array *happenings)
{
    bool is_state = row->kind == OSF_HISTORY_STATE;
    osf_happening bare = {
        .instance = entry->id, .workflow = entry->workflow, .sequence = row->sequence, .time = row->ended};
    osf_happening happening = bare;

    happening.kind = (size_t)row->kind < OSF_COUNT(kinds) ? kinds[row->kind] : "unknown";
    happening.caller = row->kind == OSF_HISTORY_START ? entry->initiator : row->caller;
    happening.comment = row->comment;
    happening.started = row->started;
    happening.subject = row->token;
    happening.name = row->name;
    happening.status = is_state ? osf_state_name(row->state) : row->status;
    happening.owner = row->owner;
    happening.due = row->due;
    happening.details = row->data.type == OSF_MAP ? row->data.as.map : NULL;
    happening.change_count = row->changes.count;
    happening.changes = (const osf_variable_change *const *)row->changes.items;
    name_parts(definition, row, &happening);
    if (!osf_state_is_final(row->state))
        return add(happening, arena, happenings);
    if (!is_state) {
        OSF_TRY(add(happening, arena, happenings));
        happening = bare;
    }
    describe_end(entry, row->state, &happening);
    return add(happening, arena, happenings);
}

osf_status osf_settle_page_size(size_t *limit, osf_error **err)
{
    *limit = *limit ? *limit : OSF_PAGE_DEFAULT;
    if (*limit <= OSF_TIMELINE_PAGE_MAX)
        return OSF_OK;
    return osf_fail(err, OSF_ELIMIT, "a page has %d items at most", OSF_TIMELINE_PAGE_MAX);
}

static void reverse(osf_array *array)
{
    for (uint32_t i = 0; i < array->count / 2; i++) {
        void *item = array->items[i];
        array->items[i] = array->items[array->count - 1 - i];
        array->items[array->count - 1 - i] = item;
    }
}

static osf_status read_page(osf_context *context, const osf_command *command)
{
    osf_array rows = {0};
    osf_array happenings = {0};

    OSF_TRY(osf_history_read(context, *(const osf_history_range *)command->argument, &rows));
    reverse(&rows);
    OSF_EACH (const osf_history_row, row, rows)
        OSF_TRY(osf_happenings_add(osf_context_entry(context), context->process->definition, row, context->arena,
                                   &happenings));
    reverse(&happenings);

    int64_t oldest = rows.count > 0 ? ((const osf_history_row *)rows.items[0])->sequence : 0;
    *(osf_timeline *)command->data =
        (osf_timeline){happenings.count, (const osf_happening *const *)happenings.items, oldest > 1 ? oldest : 0};
    return OSF_OK;
}

osf_status osf_workflow_timeline(osf_workflow *workflow, osf_id id, int64_t before, size_t limit,
                                 osf_timeline **timeline, osf_error **err)
{
    osf_history_range page = {.before = before, .limit = limit};
    osf_status status;

    *timeline = NULL;
    OSF_TRY(osf_settle_page_size(&page.limit, err));
    *timeline = osf_command_result(workflow, (osf_command){.run = read_page, .id = id, .argument = &page},
                                   sizeof **timeline, &status, err);
    return status;
}
