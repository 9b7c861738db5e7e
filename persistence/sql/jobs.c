#include "persistence/sql/store.h"

osf_status osf_sql_find_jobs(osf_store *base, const osf_queue_entry *after, size_t limit, osf_arena *arena,
                             osf_array *entries, osf_error **err)
{
    osf_sql_rows rows = {.arena = arena};

    OSF_TRY(osf_sql_read((osf_sql_store *)base,
                         "SELECT due,instance FROM osf_job WHERE queue=? AND due>=? AND (due>? OR instance>?) "
                         "ORDER BY due,instance LIMIT ?",
                         OSF_SQL_PARAMETERS(osf_text(after->queue), osf_int(after->due), osf_int(after->due),
                                            osf_int(after->instance), osf_int((int64_t)limit)),
                         &rows, err));
    for (size_t i = 0; i < rows.items.count; i++) {
        osf_sql_cursor row = osf_sql_row(&rows, i);
        osf_queue_entry *entry = OSF_NEW(arena, osf_queue_entry);
        if (!entry)
            return OSF_ENOMEM;
        entry->queue = after->queue;
        entry->due = osf_sql_int(&row);
        entry->instance = osf_sql_int(&row);
        if (row.damaged)
            return osf_sql_damaged("osf_job", entry->instance, err);
        OSF_TRY(osf_array_add(entries, arena, entry));
    }
    return OSF_OK;
}
