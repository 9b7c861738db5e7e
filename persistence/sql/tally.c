/*
 * Counting what waits. The sums are made here, a stretch of instances at a time: to group by names, SQLite would sort
 * all the steps, and MySQL would put them through a table on disk.
 */
#include "lib/basics/arena.h"
#include "persistence/sql/store.h"

enum { STEPS_AT_ONCE = 2000 };

typedef struct counting {
    osf_sql_store *store;
    osf_time now;
    osf_arena *arena;
    osf_array sums; /* of osf_tally, in the order of compare() */
    osf_id last;    /* the instance where the last stretch ended */
} counting;

static int compare(const osf_tally *a, const osf_tally *b)
{
    int order = strcmp(a->activity, b->activity);

    order = order ? order : strcmp(a->workflow, b->workflow);
    return order ? order : (a->version > b->version) - (a->version < b->version);
}

static osf_status add_step(counting *self, const osf_tally *step)
{
    size_t low = 0;

    for (size_t high = self->sums.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        int order = compare(step, self->sums.items[middle]);
        if (order == 0) {
            osf_tally_add(self->sums.items[middle], step);
            return OSF_OK;
        }
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }

    osf_tally *sum = OSF_NEW(self->arena, osf_tally);
    if (!sum)
        return OSF_ENOMEM;
    *sum = *step;
    OSF_TRY(osf_arena_keep(self->arena, step->workflow, &sum->workflow));
    OSF_TRY(osf_arena_keep(self->arena, step->activity, &sum->activity));
    return osf_array_insert(&self->sums, self->arena, low, sum);
}

static osf_status find_end(const counting *self, osf_sql_rows *rows, osf_id *end, osf_error **err)
{
    OSF_TRY(osf_sql_read(self->store,
                         "SELECT instance FROM osf_step WHERE instance>? ORDER BY instance LIMIT 1 OFFSET ?",
                         OSF_SQL_PARAMETERS(osf_int(self->last), osf_int(STEPS_AT_ONCE)), rows, err));
    *end = INT64_MAX;
    if (rows->items.count == 0)
        return OSF_OK;

    osf_sql_cursor row = osf_sql_row(rows, 0);
    *end = osf_sql_int(&row);
    return row.damaged ? osf_sql_damaged("osf_step", 0, err) : OSF_OK;
}

/* CROSS has SQLite start from the steps. With both tables bounded, no other planner reads beyond the stretch. */
static osf_status add_stretch(counting *self, osf_arena *scratch, osf_error **err)
{
    osf_sql_rows rows = {.arena = scratch};
    osf_id end;

    OSF_TRY(find_end(self, &rows, &end, err));
    OSF_TRY(osf_sql_read(self->store,
                         "SELECT i.workflow,i.version,r.activity,r.started FROM osf_step r CROSS JOIN osf_instance i "
                         "WHERE i.id=r.instance AND i.state='activated' "
                         "AND r.instance>? AND r.instance<=? AND i.id>? AND i.id<=?",
                         OSF_SQL_PARAMETERS(osf_int(self->last), osf_int(end), osf_int(self->last), osf_int(end)),
                         &rows, err));
    self->last = end;
    for (size_t i = 0; i < rows.items.count; i++) {
        osf_sql_cursor row = osf_sql_row(&rows, i);
        osf_tally step = {.count = 1};
        step.workflow = osf_sql_text(&row);
        step.version = osf_sql_int(&row);
        step.activity = osf_sql_text(&row);
        step.oldest = osf_sql_time(&row);
        if (row.damaged || __builtin_sub_overflow(self->now, step.oldest, &step.waited))
            return osf_sql_damaged("osf_step", 0, err);
        OSF_TRY(add_step(self, &step));
    }
    return OSF_OK;
}

osf_status osf_sql_tally(osf_store *base, osf_time now, osf_arena *arena, osf_array *tallies, osf_error **err)
{
    counting self = {(osf_sql_store *)base, now, .arena = arena};

    while (self.last < INT64_MAX) {
        osf_arena scratch = {0};
        osf_status status = add_stretch(&self, &scratch, err);
        osf_arena_release(&scratch);
        OSF_TRY(status);
    }
    OSF_EACH (const osf_tally, sum, self.sums)
        OSF_TRY(osf_array_add(tallies, arena, sum));
    return OSF_OK;
}
