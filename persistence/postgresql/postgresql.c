/* Transactions, the dialect and the properties. */
#include "lib/basics/text.h"
#include "persistence/postgresql/session.h"
#include "persistence/sql/store.h"
#include "persistence/stores.h"

enum { USUAL_PORT = 5432 };

static osf_status check_transaction(const osf_pg_session *self, osf_error **err)
{
    return osf_pq.transactionStatus(self->handle) == PQTRANS_INTRANS ? OSF_OK : osf_sql_no_transaction(err);
}

static osf_status begin(osf_sql_connection *connection, osf_error **err)
{
    osf_pg_session *self = (osf_pg_session *)connection;

    if (!connection->joined)
        return osf_pg_send(self, "BEGIN", err);
    self->has_savepoint = false;
    OSF_TRY(check_transaction(self, err));
    OSF_TRY(osf_pg_send(self, "SAVEPOINT osflow", err));
    self->has_savepoint = true;
    return OSF_OK;
}

static osf_status commit(osf_sql_connection *connection, osf_error **err)
{
    osf_pg_session *self = (osf_pg_session *)connection;

    OSF_TRY(osf_pg_send(self, connection->joined ? "RELEASE SAVEPOINT osflow" : "COMMIT", err));
    return osf_pg_finish(self, NULL, err);
}

static osf_status send_rollback(osf_pg_session *self)
{
    if (!self->base.joined)
        return osf_pg_send(self, "ROLLBACK", NULL);
    OSF_TRY(osf_pg_send(self, "ROLLBACK TO SAVEPOINT osflow", NULL));
    return osf_pg_send(self, "RELEASE SAVEPOINT osflow", NULL);
}

/* What is still in the pipeline goes first, since its failure would make the server skip the rollback. */
static void rollback(osf_sql_connection *connection)
{
    osf_pg_session *self = (osf_pg_session *)connection;

    if (connection->joined && !self->has_savepoint)
        return;
    if (self->request_count > 0)
        osf_pg_finish(self, NULL, NULL);
    if (!connection->lost && (send_rollback(self) != OSF_OK || osf_pg_finish(self, NULL, NULL) != OSF_OK))
        connection->lost = true;
}

static osf_status adopt(osf_sql_connection *connection, void *handle, osf_error **err)
{
    static const char sql[] = "SELECT 1 WHERE current_database()=? AND COALESCE(?=ANY(current_schemas(false)),true)";
    osf_pg_session *self = (osf_pg_session *)connection;
    const osf_pg_settings *settings = connection->store->settings;
    osf_sql_rows rows = {.arena = connection->store->arena};

    self->handle = handle;
    OSF_TRY(check_transaction(self, err));
    OSF_TRY(osf_pg_select(connection, sql, OSF_SQL_PARAMETERS(osf_text(settings->database), osf_text(settings->schema)),
                          &rows, err));
    if (rows.items.count > 0)
        return OSF_OK;
    return osf_fail(err, OSF_EARGUMENT,
                    "the application's connection is to another database than the store, or its search_path lacks the "
                    "store's schema");
}

static bool has_died(osf_sql_connection *connection)
{
    return osf_sql_socket_has_died(osf_pq.socket(((osf_pg_session *)connection)->handle));
}

static const osf_sql_driver driver = {
    .dialect = {.integer_type = "BIGINT",
                .name_type = "TEXT COLLATE \"C\"",
                .text_type = "TEXT",
                .bytes_type = "BYTEA",
                .table_options = "",
                .clustered_option = "",
                .find_table =
                    "SELECT 1 FROM pg_catalog.pg_tables WHERE tablename=? AND schemaname=ANY(current_schemas(false))",
                .begin_reading = "START TRANSACTION READ ONLY",
                .lock_schema = "SELECT pg_advisory_xact_lock(x'6f73666c6f77'::bigint)", /* "osflow" */
                .number_in = "CASE WHEN @ ~ '^(0|-{0,1}[1-9][0-9]{0,18})$' THEN CASE WHEN @::numeric BETWEEN "
                             "-9223372036854775808 AND 9223372036854775807 THEN @::bigint END END",
                .shift_count_cast = "::int",
                .lacks_replace = true},
    .connection_size = sizeof(osf_pg_session),
    .connect = osf_pg_connect,
    .adopt = adopt,
    .disconnect = osf_pg_disconnect,
    .has_died = has_died,
    .begin = begin,
    .commit = commit,
    .rollback = rollback,
    .write = osf_pg_write,
    .select = osf_pg_select,
};

static osf_status read_address(osf_arena *arena, const osf_properties *properties, osf_pg_settings *settings,
                               osf_error **err)
{
    int port = USUAL_PORT;

    OSF_TRY(osf_properties_int(properties, "port", 1, UINT16_MAX, &port, err));
    settings->port = osf_arena_format(arena, "%d", port);
    settings->host = osf_text_trimmed(arena, osf_properties_text(properties, "host", "localhost"));
    if (!settings->port || !settings->host)
        return OSF_ENOMEM;
    if (!*settings->host || strchr(settings->host, ','))
        return osf_properties_fail(properties, "host", err, "\"host\" must name one server, or a socket's directory");
    return OSF_OK;
}

static osf_status configure(osf_sql_store *store, const osf_properties *properties, osf_error **err)
{
    osf_arena *arena = store->arena;
    osf_pg_settings *settings = OSF_NEW(arena, osf_pg_settings);

    if (!settings)
        return OSF_ENOMEM;
    store->settings = settings;
    if (!osf_pg_load())
        return osf_fail(err, OSF_ECONFIG, "the postgresql store needs libpq.so.5, of version 14 or later");
    OSF_TRY(osf_sql_keep_required(arena, properties, "database", &settings->database, err));
    OSF_TRY(osf_sql_keep_required(arena, properties, "user", &settings->user, err));
    OSF_TRY(osf_arena_keep(arena, osf_properties_text(properties, "password", ""), &settings->password));
    if (*osf_properties_text(properties, "schema", ""))
        OSF_TRY(osf_sql_keep_required(arena, properties, "schema", &settings->schema, err));
    OSF_TRY(read_address(arena, properties, settings, err));
    return osf_sql_read_tls(arena, properties, *settings->host == '/' || osf_sql_is_local_host(settings->host),
                            &settings->tls, &settings->tls_ca, err);
}

static osf_status open_store(const osf_properties *properties, osf_store **store, osf_error **err)
{
    return osf_sql_open(&osf_postgresql_store, &driver, configure, properties, store, err);
}

static const char *const keys[] = {"host",   "port", "user",   "password",   "database",
                                   "schema", "tls",  "tls-ca", OSF_SQL_KEYS, NULL};

const osf_store_class osf_postgresql_store = {OSF_SQL_OPERATIONS, .keys = keys, .open = open_store};
