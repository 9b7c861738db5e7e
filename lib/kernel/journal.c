#include "lib/kernel/journal.h"

#include "lib/kernel/history.h"
#include "lib/kernel/load.h"
#include "lib/kernel/process.h"

/* Keeps a row well within what a database takes in one cell. */
enum { CHANGES_IN_A_ROW = 256 };

osf_status osf_journal_start(osf_context *context)
{
    static const osf_history_row start = {.kind = OSF_HISTORY_START};

    return osf_history_note(context, &start);
}

osf_status osf_journal_track(osf_context *context, const osf_array *scope, osf_variable *variable, bool is_new)
{
    osf_process *process = context->process;

    if (variable->change)
        return OSF_OK;
    if (!(variable->change = osf_arena_take(context->arena, sizeof *variable->change)))
        return OSF_ENOMEM;
    *variable->change = (osf_tracked_change){
        .made = {.name = variable->name, .is_local = scope != &process->instance.variables},
        .is_new = is_new,
        .was_apart = variable->apart != 0,
    };
    if (!is_new)
        variable->change->before = variable->value;
    return osf_array_add(&process->tracked, context->arena, variable->change);
}

/* Images tell 1 from 1.0, as the history should. A large value is not loaded for this, so setting one always counts. */
static osf_status has_changed(osf_arena *arena, const osf_tracked_change *change, bool *changed)
{
    osf_span before;
    osf_span after;

    *changed = !(change->is_new && change->made.is_gone);
    if (change->is_new || change->was_apart || change->made.is_gone || change->made.size)
        return OSF_OK;
    OSF_TRY(osf_value_pack(arena, change->before, &before));
    OSF_TRY(osf_value_pack(arena, change->made.value, &after));
    *changed = before.size != after.size || memcmp(before.data, after.data, before.size) != 0;
    return OSF_OK;
}

static osf_status drop_unchanged(osf_arena *arena, osf_array *tracked)
{
    uint32_t kept = 0;

    OSF_EACH (osf_tracked_change, change, *tracked) {
        bool changed;
        OSF_TRY(has_changed(arena, change, &changed));
        if (changed)
            tracked->items[kept++] = &change->made;
    }
    tracked->count = kept;
    return OSF_OK;
}

/* The first of the command's rows that says who gave it; or NULL. */
static osf_history_row *callers_row(const osf_context *context)
{
    OSF_EACH (osf_history_row, row, context->process->change.history)
        if (row->kind == OSF_HISTORY_START || row->caller == context->caller->name)
            return row;
    return NULL;
}

static OSF_OUT_OF_LINE osf_status keep_changes(osf_context *context)
{
    osf_array *tracked = &context->process->tracked;
    osf_history_row *host = callers_row(context);

    OSF_TRY(drop_unchanged(context->arena, tracked));
    for (uint32_t done = 0; done < tracked->count; done += CHANGES_IN_A_ROW) {
        uint32_t count = tracked->count - done < CHANGES_IN_A_ROW ? tracked->count - done : CHANGES_IN_A_ROW;
        osf_array changes = {tracked->items + done, count, count};
        if (host && done == 0)
            host->changes = changes;
        else
            OSF_TRY(osf_history_note(context, &(osf_history_row){.kind = OSF_HISTORY_VARIABLES, .changes = changes}));
    }
    return OSF_OK;
}

/* An end that the instance reached by itself is nobody's deed, so it only marks the last row. */
static osf_status keep_state(osf_context *context)
{
    const osf_process *process = context->process;
    const osf_array *rows = &process->change.history;
    const osf_entry *entry = &process->instance.entry;

    if (entry->state == process->loaded_state || (entry->revision == 0 && entry->state == OSF_ACTIVATED))
        return OSF_OK;
    if (!osf_state_is_final(entry->state) || process->is_stopped || rows->count == 0)
        return osf_history_note(context, &(osf_history_row){.kind = OSF_HISTORY_STATE, .state = entry->state});
    ((osf_history_row *)rows->items[rows->count - 1])->state = entry->state;
    return OSF_OK;
}

static osf_status close_process(osf_context *context, osf_process *process)
{
    osf_context_switch(context, process);
    if (process->tracked.count > 0)
        OSF_TRY(keep_changes(context));
    return keep_state(context);
}

osf_status osf_journal_close(osf_context *context)
{
    for (uint32_t i = context->processes.count - 1; OSF_RARELY(i > 0); i--)
        OSF_TRY(close_process(context, context->processes.items[i]));
    OSF_TRY(close_process(context, context->processes.items[0]));
    return OSF_RARELY(context->comment) ? osf_history_note(context, &(osf_history_row){.kind = OSF_HISTORY_COMMENT})
                                        : OSF_OK;
}
