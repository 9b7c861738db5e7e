/* The table osf_history has a column for each field of osf_history_layout(). */
#ifndef OSF_SQL_HISTORY_H
#define OSF_SQL_HISTORY_H

#include "persistence/sql/driver.h"

/* Make store->add_history and store->select_history. */
osf_status osf_sql_compose_history(osf_sql_store *store);

/* The parameters of store->add_history; NULL when out of memory. */
const osf_value *osf_sql_history_parameters(osf_arena *arena, osf_id instance, const osf_history_row *row);

/* Read the columns of the layout, in its order. */
osf_status osf_sql_take_history(osf_arena *arena, osf_sql_cursor *cells, osf_history_row *row);

#endif
