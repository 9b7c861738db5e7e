/* Transactions, the dialect and the properties. */
#include "persistence/mysql/session.h"
#include "persistence/sql/store.h"
#include "persistence/stores.h"

static osf_status execute(osf_sql_connection *connection, const char *sql, osf_error **err)
{
    return osf_mysql_select(connection, sql, NULL, NULL, err);
}

/* As of the last statement that succeeded. Without autocommit there always is one. */
static bool in_transaction(const MYSQL *mysql)
{
    return (mysql->server_status & SERVER_STATUS_IN_TRANS) || !(mysql->server_status & SERVER_STATUS_AUTOCOMMIT);
}

static osf_status begin(osf_sql_connection *connection, osf_error **err)
{
    osf_mysql_session *self = (osf_mysql_session *)connection;

    if (!connection->joined) {
        osf_mysql_begin(self);
        return OSF_OK;
    }
    self->has_savepoint = false;
    OSF_TRY(execute(connection, "SAVEPOINT osflow", err));
    self->has_savepoint = in_transaction(self->mysql);
    return self->has_savepoint ? OSF_OK : osf_sql_no_transaction(err);
}

static osf_status commit(osf_sql_connection *connection, osf_error **err)
{
    return execute(connection, connection->joined ? "RELEASE SAVEPOINT osflow" : "COMMIT", err);
}

/*
 * A batch that failed leaves its transaction open, and the next BEGIN would commit that part. This takes nothing from
 * our heap, so that it works when that has run out.
 */
static void rollback(osf_sql_connection *connection)
{
    osf_mysql_session *self = (osf_mysql_session *)connection;
    sigset_t saved;

    osf_mysql_clear(&self->batch);
    if (connection->lost || (connection->joined && !self->has_savepoint))
        return;
    osf_mysql_hold_sigpipe(&saved);
    bool failed = mysql_query(self->mysql, connection->joined ? "ROLLBACK TO SAVEPOINT osflow" : "ROLLBACK") != 0;
    osf_mysql_release_sigpipe(&saved, failed);
    connection->lost = failed && !connection->joined;
}

static osf_status adopt(osf_sql_connection *connection, void *handle, osf_error **err)
{
    osf_mysql_session *self = (osf_mysql_session *)connection;
    const osf_mysql_settings *settings = connection->store->settings;
    osf_sql_rows rows = {.arena = connection->store->arena};

    self->mysql = handle;
    OSF_TRY(osf_mysql_select(connection, "SELECT 1 FROM DUAL WHERE CONVERT(? USING utf8mb4)=DATABASE()",
                             OSF_SQL_PARAMETERS(osf_text(settings->database)), &rows, err));
    if (rows.items.count == 0)
        return osf_fail(err, OSF_EARGUMENT, "the application's connection is to another database than the store");
    return in_transaction(self->mysql) ? OSF_OK : osf_sql_no_transaction(err);
}

/* A wrong revision becomes a null, which is refused. A row counts twice when updated, and once if it had been deleted.
 */
static const osf_sql_statement advance_instances = {
    .text = "INSERT INTO osf_instance (" OSF_SQL_CHANGING_COLUMNS ",id) VALUES (?,?,?,?,?,?,?,?,?) "
            "ON DUPLICATE KEY UPDATE revision=IF(revision+1=VALUES(revision),revision+1,NULL),"
            "workflow=VALUES(workflow),version=VALUES(version),state=VALUES(state),started=VALUES(started),"
            "ended=VALUES(ended),commit_id=VALUES(commit_id),live=VALUES(live)",
    .joiner = ",",
    .expected_rows = 2,
};

/* All text is binary: no collation that both servers have compares exactly, and no connection converts it. */
_Static_assert(OSF_NAME_MAX == 1000, "name_type holds a name");
static const osf_sql_driver driver = {
    .dialect = {.integer_type = "BIGINT",
                .name_type = "VARBINARY(1000)",
                .text_type = "MEDIUMBLOB",
                .bytes_type = "MEDIUMBLOB",
                .table_options = " ENGINE=InnoDB ROW_FORMAT=DYNAMIC",
                .clustered_option = "",
                .inline_indexes = true,
                .force_index = "FORCE INDEX",
                .find_table = "SELECT 1 FROM information_schema.tables WHERE table_schema=DATABASE() AND table_name=?",
                .begin_reading = "START TRANSACTION READ ONLY",
                .advance_instances = &advance_instances},
    .connection_size = sizeof(osf_mysql_session),
    .connect = osf_mysql_connect,
    .adopt = adopt,
    .disconnect = osf_mysql_disconnect,
    .has_died = osf_mysql_has_died,
    .begin = begin,
    .commit = commit,
    .rollback = rollback,
    .write = osf_mysql_write,
    .select = osf_mysql_select,
};

static osf_status read_address(osf_arena *arena, const osf_properties *properties, osf_mysql_settings *settings,
                               osf_error **err)
{
    OSF_TRY(osf_sql_keep_path(arena, properties, "socket", &settings->socket, err));
    if (settings->socket &&
        (osf_properties_text(properties, "host", NULL) || osf_properties_text(properties, "port", NULL)))
        return osf_properties_fail(properties, "socket", err, "give either \"socket\", or \"host\" and \"port\"");
    if (!(settings->chosen_host = OSF_NEW(arena, atomic_uint)))
        return OSF_ENOMEM;
    return osf_mysql_read_hosts(arena, properties, settings, err);
}

static osf_status configure(osf_sql_store *store, const osf_properties *properties, osf_error **err)
{
    osf_mysql_settings *settings = OSF_NEW(store->arena, osf_mysql_settings);

    if (!settings)
        return OSF_ENOMEM;
    store->settings = settings;
    OSF_TRY(osf_sql_keep_required(store->arena, properties, "database", &settings->database, err));
    OSF_TRY(osf_sql_keep_required(store->arena, properties, "user", &settings->user, err));
    OSF_TRY(osf_arena_keep(store->arena, osf_properties_text(properties, "password", ""), &settings->password));
    OSF_TRY(read_address(store->arena, properties, settings, err));
    return osf_sql_read_tls(store->arena, properties, osf_mysql_hosts_are_local(settings), &settings->tls,
                            &settings->tls_ca, err);
}

static osf_status open_store(const osf_properties *properties, osf_store **store, osf_error **err)
{
    return osf_sql_open(&osf_mysql_store, &driver, configure, properties, store, err);
}

static const char *const keys[] = {"host",     "port", "socket", "user",       "password",
                                   "database", "tls",  "tls-ca", OSF_SQL_KEYS, NULL};

const osf_store_class osf_mysql_store = {OSF_SQL_OPERATIONS, .keys = keys, .open = open_store};
