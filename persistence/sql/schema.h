#ifndef OSF_SQL_SCHEMA_H
#define OSF_SQL_SCHEMA_H

#include "persistence/sql/driver.h"

enum { OSF_SQL_SCHEMA_VERSION = 1 };

/* Create the tables if there are none, and refuse those of another version. Many may do it at once. */
osf_status osf_sql_prepare_schema(osf_sql_connection *connection, osf_error **err);

/* Create the index of the feed, if the dialect has left that to its first reader. */
osf_status osf_sql_index_feed(osf_sql_connection *connection, osf_arena *arena, osf_error **err);

/* Read the number `name` from osf_meta; a bare OSF_ENOTFOUND if it is absent. */
osf_status osf_sql_read_meta(osf_sql_connection *connection, const char *name, int64_t *number, osf_error **err);

/* The names of the tables that have a column "instance"; NULL past the last. */
const char *osf_sql_dependent_table(size_t index);

#endif
