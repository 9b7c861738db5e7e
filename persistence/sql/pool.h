#ifndef OSF_SQL_POOL_H
#define OSF_SQL_POOL_H

#include "persistence/sql/driver.h"

void osf_sql_pool_init(osf_sql_pool *pool, int size);
void osf_sql_pool_destroy(osf_sql_pool *pool);

/*
 * Wait for the right to one connection, until `deadline` in osf_ticks().
 *
 * @param connection an idle one, or NULL for the caller to make
 */
osf_status osf_sql_pool_take(osf_sql_pool *pool, int64_t deadline, osf_sql_connection **connection, osf_error **err);

/* Give that right back, with the connection unless it is NULL. A lost one is closed, and the idle ones with it. */
void osf_sql_pool_give(osf_sql_pool *pool, osf_sql_connection *connection);

/* A zeroed connection for the driver to fill in; NULL when out of memory. */
osf_sql_connection *osf_sql_connection_new(osf_sql_store *store);
void osf_sql_connection_free(osf_sql_connection *connection);

#endif
