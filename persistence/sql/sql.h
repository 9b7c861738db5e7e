/*
 * Running SQL on any driver. Statements are written once, in what the databases share, with `?` for each parameter
 * and nowhere else. A parameter or a cell is null, a number, text or bytes; cells give both of those as text.
 */
#ifndef OSF_SQL_SQL_H
#define OSF_SQL_SQL_H

#include <osflow/sys/store.h>

typedef struct osf_sql_store osf_sql_store;
typedef struct osf_sql_connection osf_sql_connection;

#define OSF_SQL_PARAMETERS(...) ((const osf_value[]){__VA_ARGS__})

/* A statement that changes rows. Drivers tell them apart by address, so it is static or belongs to the store. */
typedef struct osf_sql_statement {
    const char *text;
    /* If set, runs that follow each other may become one, which repeats the parentheses around the parameters. */
    const char *joiner;
    /* If not 0, a run that breaks a constraint, or reports another count of changed rows, is a bare OSF_ECONFLICT. */
    int expected_rows;
} osf_sql_statement;

typedef struct osf_sql_rows {
    osf_arena *arena; /* given by the caller */
    osf_array items;  /* each an array of osf_value, one for each column */
    size_t width;     /* the number of columns, once there is a row */
    size_t limit;     /* if not 0, more rows than this are a bare OSF_ELIMIT */
} osf_sql_rows;

/* What a transaction does. It runs again after a deadlock or a lost connection, even one lost during COMMIT. */
typedef osf_status (*osf_sql_work)(osf_sql_connection *connection, void *data, osf_error **err);

/* How the attempts at a transaction go. All zeroes is the usual way. */
typedef struct osf_sql_attempts {
    int64_t deadline; /* in osf_ticks(); 0 for the store's time-out from now */
    bool once;        /* make no second attempt */
    bool worth_more;  /* out: the failure may pass by itself */
    bool in_doubt;    /* out: an attempt that seemed to fail may have been committed */
} osf_sql_attempts;

/* Run `work` and commit, or change nothing. `attempts` may be NULL if repeating committed work does no harm. */
osf_status osf_sql_transact(osf_sql_store *store, osf_sql_work work, void *data, osf_sql_attempts *attempts,
                            osf_error **err);

/* The same, once, on a connection that is in no transaction of ours. */
osf_status osf_sql_transact_on(osf_sql_connection *connection, osf_sql_work work, void *data, osf_error **err);

/* Within a transaction. The driver may send it later, so its failure may come from a later call or the commit. */
osf_status osf_sql_write(osf_sql_connection *connection, const osf_sql_statement *statement,
                         const osf_value *parameters, osf_error **err);

/* Within a transaction: replace the items of `rows`. */
osf_status osf_sql_select(osf_sql_connection *connection, const char *sql, const osf_value *parameters,
                          osf_sql_rows *rows, osf_error **err);

/* The same by itself, on any free connection. */
osf_status osf_sql_read(osf_sql_store *store, const char *sql, const osf_value *parameters, osf_sql_rows *rows,
                        osf_error **err);

/* Run `work`, which changes nothing, on any free connection and in no transaction of ours. */
osf_status osf_sql_visit(osf_sql_store *store, osf_sql_work work, void *data, osf_error **err);

/* Takes the cells of a row in turn. A cell of the wrong kind gives 0 or "" and sets `damaged`: test it at the end. */
typedef struct osf_sql_cursor {
    const osf_value *next;
    bool damaged;
} osf_sql_cursor;

static inline osf_sql_cursor osf_sql_row(const osf_sql_rows *rows, size_t index)
{
    return (osf_sql_cursor){.next = rows->items.items[index]};
}

int64_t osf_sql_int(osf_sql_cursor *row);
osf_time osf_sql_time(osf_sql_cursor *row); /* 0 for null */
osf_state osf_sql_state(osf_sql_cursor *row);
const char *osf_sql_text(osf_sql_cursor *row);
const char *osf_sql_text_or_null(osf_sql_cursor *row);
osf_span osf_sql_bytes(osf_sql_cursor *row); /* no data for null */

/* The parameter for a time that may be absent. */
static inline osf_value osf_sql_time_or_null(osf_time time)
{
    return time ? osf_int(time) : osf_null();
}

/* Fail with OSF_ESTORE over a row of `table`, which belongs to `instance` unless that is 0. */
osf_status osf_sql_damaged(const char *table, osf_id instance, osf_error **err);

/* Drop the error of a failed attempt. */
void osf_sql_forget(osf_error **err);

#endif
