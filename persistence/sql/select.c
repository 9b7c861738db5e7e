/* The queries that definitions themselves hold. */
#include "lib/basics/text.h"
#include "lib/basics/value.h"
#include "persistence/sql/store.h"

typedef struct selection {
    const char *sql;
    const osf_value *parameters;
    osf_sql_rows rows;
} selection;

static osf_status select_only(osf_sql_connection *connection, void *data, osf_error **err)
{
    const osf_sql_driver *driver = connection->store->driver;
    const char *begin = driver->dialect.begin_reading;
    selection *asked = data;

    if (begin)
        OSF_TRY(osf_sql_select(connection, begin, NULL, &asked->rows, err));
    osf_status status = osf_sql_select(connection, asked->sql, asked->parameters, &asked->rows, err);
    if (begin)
        driver->rollback(connection);
    return status;
}

static osf_status add_row(osf_arena *arena, osf_value *cells, size_t width, osf_list *rows)
{
    osf_list *row = osf_list_new(arena);

    if (!row)
        return OSF_ENOMEM;
    for (size_t i = 0; i < width; i++) {
        osf_span text = cells[i].as.text;
        bool is_binary =
            cells[i].type == OSF_TEXT && (memchr(text.data, 0, text.size) || !osf_text_is_utf8(text.data, text.size));
        OSF_TRY(osf_list_push(row, is_binary ? osf_bytes(text.data, text.size) : cells[i]));
    }
    return osf_list_push(rows, osf_list_value(row));
}

osf_status osf_sql_select_for_definition(osf_store *base, const char *sql, const osf_value *parameters, size_t limit,
                                         osf_arena *arena, osf_list *rows, osf_error **err)
{
    selection asked = {sql, parameters, {.arena = arena, .limit = limit}};

    OSF_TRY(osf_sql_visit(osf_sql_shared(base), select_only, &asked, err));
    OSF_EACH (osf_value, cells, asked.rows.items)
        OSF_TRY(add_row(arena, cells, asked.rows.width, rows));
    return OSF_OK;
}
