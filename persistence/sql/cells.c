/* The rows that a query gives. What a database holds is checked like any other input. */
#include "lib/basics/text.h"
#include "persistence/sql/driver.h"

#include <inttypes.h>

osf_value *osf_sql_add_row(osf_sql_rows *rows, size_t width)
{
    osf_value *cells = OSF_NEW_ARRAY(rows->arena, osf_value, width);

    rows->width = width;
    return cells && osf_array_add(&rows->items, rows->arena, cells) == OSF_OK ? cells : NULL;
}

osf_status osf_sql_set_cell(osf_sql_rows *rows, osf_value *cell, const void *data, size_t size)
{
    *cell = osf_sized_text(osf_arena_copy(rows->arena, data, size), size);
    return cell->as.text.data ? OSF_OK : OSF_ENOMEM;
}

static const osf_value *take(osf_sql_cursor *row, osf_type type, bool may_be_null)
{
    const osf_value *cell = row->next++;

    if (cell->type == type)
        return cell;
    row->damaged |= !may_be_null || cell->type != OSF_NULL;
    return NULL;
}

int64_t osf_sql_int(osf_sql_cursor *row)
{
    const osf_value *cell = take(row, OSF_INT, false);

    return cell ? cell->as.integer : 0;
}

osf_time osf_sql_time(osf_sql_cursor *row)
{
    const osf_value *cell = take(row, OSF_INT, true);

    return cell ? cell->as.integer : 0;
}

osf_span osf_sql_bytes(osf_sql_cursor *row)
{
    const osf_value *cell = take(row, OSF_TEXT, true);

    return cell ? cell->as.text : (osf_span){0};
}

const char *osf_sql_text_or_null(osf_sql_cursor *row)
{
    osf_span text = osf_sql_bytes(row);

    row->damaged |= text.data && (strlen(text.data) != text.size || !osf_text_is_utf8(text.data, text.size));
    return text.data;
}

const char *osf_sql_text(osf_sql_cursor *row)
{
    const char *text = osf_sql_text_or_null(row);

    row->damaged |= !text;
    return text ? text : "";
}

osf_state osf_sql_state(osf_sql_cursor *row)
{
    const char *name = osf_sql_text(row);

    for (osf_state state = OSF_CREATED; osf_state_name(state); state++)
        if (strcmp(name, osf_state_name(state)) == 0)
            return state;
    row->damaged = true;
    return OSF_CREATED;
}

osf_status osf_sql_damaged(const char *table, osf_id instance, osf_error **err)
{
    if (!instance)
        return osf_fail(err, OSF_ESTORE, "a row in the table %s is damaged", table);
    return osf_fail(err, OSF_ESTORE, "a row of instance %" PRId64 " in the table %s is damaged", instance, table);
}
