/* Removing instances with all their rows. */
#include "lib/basics/arena.h"
#include "lib/basics/json.h"
#include "persistence/sql/schema.h"
#include "persistence/sql/store.h"

static osf_status delete_from(osf_sql_connection *connection, const char *table, const char *column,
                              const osf_buffer *ids, osf_error **err)
{
    const char *sql = osf_arena_format(ids->arena, "DELETE FROM %s WHERE %s IN (%s)", table, column, ids->data);

    return sql ? osf_sql_select(connection, sql, NULL, &(osf_sql_rows){.arena = ids->arena}, err) : OSF_ENOMEM;
}

/* The instances go first, as in a commit, so that one under way either finishes before this or meets a conflict. */
static osf_status delete_rows(osf_sql_connection *connection, void *ids, osf_error **err)
{
    const char *table;

    OSF_TRY(delete_from(connection, "osf_instance", "id", ids, err));
    for (size_t i = 0; (table = osf_sql_dependent_table(i)); i++)
        OSF_TRY(delete_from(connection, table, "instance", ids, err));
    return OSF_OK;
}

osf_status osf_sql_purge(osf_store *base, osf_ids instances, osf_error **err)
{
    osf_arena arena = {0};
    osf_buffer ids = {.arena = &arena};

    if (instances.count == 0)
        return OSF_OK;
    for (size_t i = 0; i < instances.count; i++) {
        osf_buffer_text(&ids, i ? "," : "");
        osf_json_write(&ids, osf_int(instances.items[i]));
    }

    osf_status status =
        osf_buffer_finish(&ids) ? osf_sql_transact((osf_sql_store *)base, delete_rows, &ids, NULL, err) : OSF_ENOMEM;
    osf_arena_release(&arena);
    return status;
}
