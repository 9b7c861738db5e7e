#include "persistence/sql/parts.h"

osf_value osf_sql_part(osf_span whole, size_t index)
{
    size_t start = index * OSF_SQL_PART_SIZE;
    size_t rest = whole.size - start;

    return osf_bytes(rest ? whole.data + start : "", rest < OSF_SQL_PART_SIZE ? rest : OSF_SQL_PART_SIZE);
}

osf_status osf_sql_join_parts(const osf_sql_rows *rows, const char *table, osf_id instance, osf_span *whole,
                              osf_error **err)
{
    osf_buffer joined = {.arena = rows->arena};
    int64_t size = 0;

    if (rows->items.count == 0)
        return OSF_ENOTFOUND;
    for (size_t i = 0; i < rows->items.count; i++) {
        osf_sql_cursor row = osf_sql_row(rows, i);
        int64_t part = osf_sql_int(&row);
        size = osf_sql_int(&row);
        *whole = osf_sql_bytes(&row);
        if (row.damaged || part != (int64_t)i || size < 0 || size > (int64_t)rows->items.count * OSF_SQL_PART_SIZE)
            return osf_sql_damaged(table, instance, err);
        if (rows->items.count == 1)
            break;
        if (i == 0)
            osf_buffer_reserve(&joined, (size_t)size);
        osf_buffer_append(&joined, whole->data, whole->size);
    }
    if (rows->items.count > 1)
        *whole = (osf_span){osf_buffer_finish(&joined), joined.size};
    if (joined.failed)
        return OSF_ENOMEM;
    return whole->data && whole->size == (size_t)size ? OSF_OK : osf_sql_damaged(table, instance, err);
}
