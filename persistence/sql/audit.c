/* Comparing the index tables with the rows that committing the same instances afresh would write. */
#include "lib/basics/json.h"
#include "lib/basics/value.h"
#include "persistence/sql/plan.h"
#include "persistence/sql/store.h"

typedef struct index_table {
    const char *name;
    osf_sql_write_kind kind;
    const char *columns; /* the first parameters of that kind, starting with the instance */
} index_table;

static const index_table indexes[] = {
    {"osf_step", OSF_SQL_ADD_STEP, "instance,token,activity,status,owner,started,due"},
    {"osf_copy", OSF_SQL_ADD_COPY, "instance,copy,recipient,unread_by"},
    {"osf_job", OSF_SQL_ADD_JOB, "instance,queue,due"},
    {"osf_task", OSF_SQL_ADD_TASK, "instance,task,place,name,assignee,due,waits_for,is_group"},
};

/* Put the row into `unmatched`, with its instance, or strike it out if it is there. */
static osf_status match_row(osf_map *unmatched, const index_table *index, const osf_value *cells)
{
    osf_buffer key = {.arena = unmatched->arena};
    const osf_value *cell = cells;

    for (const char *column = index->columns; column; column = strchr(column + 1, ',')) {
        osf_json_write(&key, *cell++);
        osf_buffer_text(&key, ",");
    }
    if (!osf_buffer_finish(&key))
        return OSF_ENOMEM;
    return osf_map_put(unmatched, key.data, osf_map_has(unmatched, key.data) ? osf_null() : cells[0]);
}

static osf_status audit_index(osf_sql_store *store, const index_table *index, const osf_sql_plan *plan,
                              const osf_value *range, osf_array *faults, osf_error **err)
{
    osf_map unmatched = {.arena = plan->arena};
    osf_sql_rows rows = {.arena = plan->arena};
    const char *sql = osf_arena_format(plan->arena, "SELECT %s FROM %s WHERE instance>? AND instance<=?",
                                       index->columns, index->name);

    OSF_TRY(sql ? osf_sql_read(store, sql, range, &rows, err) : OSF_ENOMEM);
    OSF_EACH (const osf_value, cells, plan->rows[index->kind])
        OSF_TRY(match_row(&unmatched, index, cells));
    OSF_EACH (const osf_value, cells, rows.items)
        OSF_TRY(match_row(&unmatched, index, cells));
    for (uint32_t i = 0; i < unmatched.count; i++) {
        if (unmatched.entries[i].value.type == OSF_NULL)
            continue;
        osf_item *fault = OSF_NEW(plan->arena, osf_item);
        if (!fault)
            return OSF_ENOMEM;
        *fault = (osf_item){.instance = osf_value_int(unmatched.entries[i].value, 0), .name = index->name};
        OSF_TRY(osf_array_add(faults, plan->arena, fault));
    }
    return OSF_OK;
}

osf_status osf_sql_audit(osf_store *base, const osf_array *instances, osf_id after, osf_id last, osf_arena *arena,
                         osf_array *faults, osf_error **err)
{
    osf_array changes = {0};
    osf_sql_plan plan;

    OSF_EACH (const osf_instance, instance, *instances) {
        osf_change *change = OSF_NEW(arena, osf_change);
        if (!change)
            return OSF_ENOMEM;
        change->instance = instance;
        OSF_TRY(osf_array_add(&changes, arena, change));
    }

    osf_change_set set = {
        .count = changes.count, .changes = (const osf_change *const *)changes.items, .scratch = arena};
    OSF_TRY(osf_sql_plan_make(&plan, &set, err));
    for (size_t i = 0; i < OSF_COUNT(indexes); i++)
        OSF_TRY(audit_index((osf_sql_store *)base, &indexes[i], &plan,
                            OSF_SQL_PARAMETERS(osf_int(after), osf_int(last)), faults, err));
    return OSF_OK;
}
