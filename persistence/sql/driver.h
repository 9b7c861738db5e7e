/* What a database must provide to become a store. */
#ifndef OSF_SQL_DRIVER_H
#define OSF_SQL_DRIVER_H

#include "persistence/sql/sql.h"

#include <pthread.h>

/* A driver's own structure starts with this. */
struct osf_sql_connection {
    osf_sql_store *store;
    osf_sql_connection *next_idle;
    int64_t deadline; /* in osf_ticks(): when to stop waiting for a lock */
    bool joined;      /* it is the application's, so a transaction is a savepoint */

    /* The driver sets these along with a failure. */
    bool contended; /* a deadlock, or a lock that another holds */
    bool lost;      /* the connection is of no more use */
    bool in_doubt;  /* COMMIT failed in a way that leaves its outcome open */
};

typedef struct osf_sql_dialect {
    const char *integer_type;
    const char *name_type; /* up to OSF_NAME_MAX bytes, compared exactly */
    const char *text_type;
    const char *bytes_type;
    const char *table_options;
    const char *clustered_option; /* keeps the rows in the order of their primary key */
    bool inline_indexes;          /* in CREATE TABLE; otherwise apart, leaving out nulls */
    bool defers_feed_index;       /* until the feed is first read, since each commit pays for it */
    const char *force_index;      /* optional: after a table, and before the name of an index in parentheses */
    const char *find_table;       /* gives a row if the table named by the parameter exists */
    const char *begin_reading;    /* begins a transaction that cannot write; NULL if no SELECT can */
    const char *lock_schema;      /* optional: keeps others from creating the tables until the transaction ends */
    const char *number_in;        /* optional: the integer that the text @ spells exactly, or null */
    const char *shift_count_cast; /* optional: after an integer that is the right side of >> */
    bool lacks_replace;           /* it has ON CONFLICT instead of REPLACE INTO */

    /*
     * Optional: updates many instances at once. Its parameters are OSF_SQL_CHANGING_COLUMNS and the id. It is a
     * conflict unless each exists, one revision earlier.
     */
    const osf_sql_statement *advance_instances;
} osf_sql_dialect;

#define OSF_SQL_CHANGING_COLUMNS "revision,workflow,version,state,started,ended,commit_id,live"

typedef struct osf_sql_driver {
    osf_sql_dialect dialect;
    bool one_writer; /* a transaction locks the whole database */

    /* Fill in a zeroed connection. disconnect() follows even if they fail, and may come in a child process. */
    size_t connection_size;
    osf_status (*connect)(osf_sql_connection *connection, osf_error **err);
    osf_status (*adopt)(osf_sql_connection *connection, void *handle, osf_error **err);
    void (*disconnect)(osf_sql_connection *connection);

    /* Optional: whether an idle connection is known to have died. */
    bool (*has_died)(osf_sql_connection *connection);

    /* rollback() follows a failure of anything from begin() to commit(). */
    osf_status (*begin)(osf_sql_connection *connection, osf_error **err);
    osf_status (*commit)(osf_sql_connection *connection, osf_error **err);
    void (*rollback)(osf_sql_connection *connection);

    osf_status (*write)(osf_sql_connection *connection, const osf_sql_statement *statement, const osf_value *parameters,
                        osf_error **err);
    osf_status (*select)(osf_sql_connection *connection, const char *sql, const osf_value *parameters,
                         osf_sql_rows *rows, osf_error **err);
} osf_sql_driver;

/* Connections, lent in the order in which they were asked for. */
typedef struct osf_sql_pool {
    pthread_mutex_t lock; /* guards the rest */
    pid_t process;
    int size;
    int lent;
    osf_sql_connection *idle;
    struct osf_sql_borrower *waiting;
} osf_sql_pool;

/* Commits that wait for the one under way, to go together. */
typedef struct osf_sql_queue {
    pthread_mutex_t lock; /* guards the rest */
    pid_t leader;         /* the process in which a group is being committed, or 0 */
    struct osf_sql_member *waiting;
} osf_sql_queue;

struct osf_sql_store {
    osf_store base;
    const osf_sql_driver *driver;
    osf_arena *arena;     /* holds the store itself, and what is made when it is opened */
    const void *settings; /* the driver's own */
    int timeout;          /* in seconds */
    osf_sql_statement add_history;
    const char *select_history;
    const char *select_feed;
    osf_sql_pool pool;
    osf_sql_pool writer; /* for a driver with one_writer */
    osf_sql_queue queue;

    /* Only in a store that works inside the application's transaction. */
    osf_sql_connection *joined;
    osf_sql_store *parent;
};

/* Reads the driver's properties into store->settings, in store->arena. */
typedef osf_status (*osf_sql_configure)(osf_sql_store *store, const osf_properties *properties, osf_error **err);

/* The keys that osf_sql_open() reads itself. */
#define OSF_SQL_KEYS "pool-size", "timeout"

osf_status osf_sql_open(const osf_store_class *type, const osf_sql_driver *driver, osf_sql_configure configure,
                        const osf_properties *properties, osf_store **store, osf_error **err);

/* Append a row of `width` null cells, for select() to fill; NULL when out of memory. */
osf_value *osf_sql_add_row(osf_sql_rows *rows, size_t width);

static inline bool osf_sql_rows_are_full(const osf_sql_rows *rows)
{
    return rows->limit && rows->items.count == rows->limit;
}

/* Make `cell` a copy of text or bytes. */
osf_status osf_sql_set_cell(osf_sql_rows *rows, osf_value *cell, const void *data, size_t size);

/* Sleep for a random time of up to `microseconds`, so that rivals do not keep step. */
void osf_sql_pause(unsigned microseconds);

/* The refusal of adopt(), and of begin() on a joined connection. */
osf_status osf_sql_no_transaction(osf_error **err);

#endif
