/* The driver for MySQL and MariaDB, on the connector of either. */
#ifndef OSF_MYSQL_SESSION_H
#define OSF_MYSQL_SESSION_H

#include "lib/basics/arena.h"
#include "persistence/mysql/prepared.h"
#include "persistence/sql/server.h"

#include <mysql.h>
#include <signal.h>
#include <stdatomic.h>

enum { OSF_MYSQL_HOSTS_MAX = 16 };

typedef struct osf_mysql_host {
    const char *name;
    int port;
} osf_mysql_host;

typedef struct osf_mysql_settings {
    osf_mysql_host hosts[OSF_MYSQL_HOSTS_MAX];
    unsigned host_count;
    atomic_uint *chosen_host; /* which new connections try first */
    const char *socket;       /* or NULL */
    const char *user;
    const char *password;
    const char *database;
    osf_sql_tls tls;
    const char *tls_ca; /* or NULL */
} osf_mysql_settings;

/* Statements that wait to be sent together. */
typedef struct osf_mysql_batch {
    osf_arena arena;
    osf_buffer sql;
    size_t count;                  /* of finished statements */
    size_t contested;              /* how many of the first may meet a conflict */
    const osf_sql_statement *open; /* the last, while it can take more rows */
    const char *open_tail;
    int open_rows;
    bool begins; /* and its text then starts with the head of a block */
    bool commits;
} osf_mysql_batch;

typedef struct osf_mysql_session {
    osf_sql_connection base;
    MYSQL *mysql;
    pid_t process; /* that connected; 0 until then */
    unsigned host;
    osf_mysql_batch batch;
    osf_mysql_prepared prepared;
    bool has_savepoint;
    bool takes_blocks; /* the server runs BEGIN NOT ATOMIC ... END */
    bool is_galera;
} osf_mysql_session;

osf_status osf_mysql_read_hosts(osf_arena *arena, const osf_properties *properties, osf_mysql_settings *settings,
                                osf_error **err);
bool osf_mysql_hosts_are_local(const osf_mysql_settings *settings);

/* Have new connections start with the host after this one's. */
void osf_mysql_leave_host(const osf_mysql_session *self);

osf_status osf_mysql_connect(osf_sql_connection *connection, osf_error **err);
void osf_mysql_disconnect(osf_sql_connection *connection);
bool osf_mysql_has_died(osf_sql_connection *connection);

/* Under TLS a write to a dead socket raises SIGPIPE, which would end the host. Put calls that write between these. */
void osf_mysql_hold_sigpipe(sigset_t *saved);
void osf_mysql_release_sigpipe(const sigset_t *saved, bool failed);

/* Start a batch with a transaction. */
void osf_mysql_begin(osf_mysql_session *self);

osf_status osf_mysql_write(osf_sql_connection *connection, const osf_sql_statement *statement,
                           const osf_value *parameters, osf_error **err);

/* Send the batch, with `sql` at its end. `rows` may be NULL. */
osf_status osf_mysql_select(osf_sql_connection *connection, const char *sql, const osf_value *parameters,
                            osf_sql_rows *rows, osf_error **err);

/* Forget what has not been sent. */
void osf_mysql_clear(osf_mysql_batch *batch);

#endif
