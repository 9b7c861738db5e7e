/* A read-only snapshot of an OSWorkflow database. */
#ifndef OSF_IMPORT_DATABASE_H
#define OSF_IMPORT_DATABASE_H

#include "lib/basics/arena.h"
#include "persistence/sql/driver.h"

#include <iconv.h>
#include <osflow/transfer.h>

typedef struct osf_old_database {
    osf_arena arena;
    osf_map *names;
    osf_store *store; /* only for its settings: it is never used, so it creates no tables */
    osf_sql_connection *connection;
    const char *encoding; /* NULL if the server converts the text */
    iconv_t converter;    /* from that encoding */
} osf_old_database;

/* Fill in a zeroed database. Close it even if this fails. */
osf_status osf_old_open(osf_old_database *database, const osf_import_source *source, osf_error **err);
void osf_old_close(osf_old_database *database);

/*
 * Replace the items of `rows`. In `sql`, {KEY} is the table or column with that key in the old configuration, and
 * {#KEY}, {$KEY} and {@KEY} are that column as an integer, as text for osf_old_text(), and as an osf_time.
 */
osf_status osf_old_select(osf_old_database *database, const char *sql, const osf_value *parameters, osf_sql_rows *rows,
                          osf_error **err);

/* The next cell as UTF-8, or null. OSF_EINPUT if it is not in the encoding. */
osf_status osf_old_text(osf_old_database *database, osf_arena *arena, osf_sql_cursor *row, osf_value *text,
                        osf_error **err);

#endif
