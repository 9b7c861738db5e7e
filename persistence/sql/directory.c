/* The table osf_directory. */
#include "lib/basics/arena.h"
#include "persistence/sql/store.h"

#define INTO_DIRECTORY " INTO osf_directory (kind,name,item,data) VALUES (?,?,?,?)"

osf_status osf_sql_list_directory(osf_store *base, const osf_directory_range *range, osf_arena *arena, osf_array *rows,
                                  osf_error **err)
{
    const osf_directory_row *pattern = &range->pattern;
    osf_value parameters[8] = {osf_text(pattern->kind)};
    size_t count = 1;
    osf_sql_rows found = {.arena = arena};
    const char *sql = osf_arena_format(
        arena, "SELECT kind,name,item,data FROM osf_directory WHERE kind=?%s%s%s ORDER BY name,item LIMIT ?",
        pattern->name ? " AND name=?" : "", pattern->item ? " AND item=?" : "",
        range->after_name ? " AND name>=? AND (name>? OR item>?)" : "");
    const char *const given[] = {pattern->name, pattern->item, range->after_name, range->after_name,
                                 range->after_name ? range->after_item : NULL};

    for (size_t i = 0; i < OSF_COUNT(given); i++)
        if (given[i])
            parameters[count++] = osf_text(given[i]);
    parameters[count] = osf_int(range->limit && range->limit < INT64_MAX ? (int64_t)range->limit : INT64_MAX);
    OSF_TRY(sql ? osf_sql_read(osf_sql_shared(base), sql, parameters, &found, err) : OSF_ENOMEM);
    for (size_t i = 0; i < found.items.count; i++) {
        osf_sql_cursor cells = osf_sql_row(&found, i);
        osf_directory_row *row = OSF_NEW(arena, osf_directory_row);
        if (!row)
            return OSF_ENOMEM;
        row->kind = osf_sql_text(&cells);
        row->name = osf_sql_text(&cells);
        row->item = osf_sql_text(&cells);
        row->data = osf_sql_text_or_null(&cells);
        OSF_TRY(cells.damaged ? osf_sql_damaged("osf_directory", 0, err) : osf_array_add(rows, arena, row));
    }
    return OSF_OK;
}

static osf_status drop(osf_sql_connection *connection, const osf_directory_row *pattern, osf_error **err)
{
    static const osf_sql_statement drops[2][2] = {
        {{.text = "DELETE FROM osf_directory WHERE kind=?"},
         {.text = "DELETE FROM osf_directory WHERE kind=? AND item=?"}},
        {{.text = "DELETE FROM osf_directory WHERE kind=? AND name=?"},
         {.text = "DELETE FROM osf_directory WHERE kind=? AND name=? AND item=?"}},
    };

    return osf_sql_write(connection, &drops[pattern->name != NULL][pattern->item != NULL],
                         OSF_SQL_PARAMETERS(osf_text(pattern->kind),
                                            osf_text(pattern->name ? pattern->name : pattern->item),
                                            osf_text(pattern->item)),
                         err);
}

static osf_status write_change(osf_sql_connection *connection, void *data, osf_error **err)
{
    static const osf_sql_statement replace = {.text = "REPLACE" INTO_DIRECTORY, .joiner = ","};
    static const osf_sql_statement upsert = {.text = "INSERT" INTO_DIRECTORY
                                                     " ON CONFLICT (kind,name,item) DO UPDATE SET data=excluded.data"};
    const osf_sql_statement *put = connection->store->driver->dialect.lacks_replace ? &upsert : &replace;
    const osf_directory_change *change = data;

    for (size_t i = 0; i < change->dropped_count; i++)
        OSF_TRY(drop(connection, &change->dropped[i], err));
    for (size_t i = 0; i < change->put_count; i++) {
        const osf_directory_row *row = &change->put[i];
        OSF_TRY(osf_sql_write(
            connection, put,
            OSF_SQL_PARAMETERS(osf_text(row->kind), osf_text(row->name), osf_text(row->item), osf_text(row->data)),
            err));
    }
    return OSF_OK;
}

osf_status osf_sql_change_directory(osf_store *base, const osf_directory_change *change, osf_error **err)
{
    osf_directory_change copy = *change;

    return osf_sql_transact(osf_sql_shared(base), write_change, &copy, NULL, err);
}
