/* Making and ending connections. All that differs between the two connectors is here. */
#include "persistence/mysql/session.h"

#include <errmsg.h>
#include <fcntl.h>
#include <mysqld_error.h>
#include <unistd.h>

static int start_failure;

/* Both connectors replace the handler of SIGPIPE when they start. */
static void start_connector(void)
{
    struct sigaction hosts;

    sigaction(SIGPIPE, NULL, &hosts);
    start_failure = mysql_library_init(0, NULL, NULL);
    sigaction(SIGPIPE, &hosts, NULL);
}

static sigset_t only_sigpipe(void)
{
    sigset_t signals;

    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    return signals;
}

void osf_mysql_hold_sigpipe(sigset_t *saved)
{
    sigset_t signals = only_sigpipe();

    pthread_sigmask(SIG_BLOCK, &signals, saved);
}

void osf_mysql_release_sigpipe(const sigset_t *saved, bool failed)
{
    sigset_t signals = only_sigpipe();

    if (sigismember(saved, SIGPIPE))
        return;
    if (failed)
        sigtimedwait(&signals, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, saved, NULL);
}

#ifdef MARIADB_PACKAGE_VERSION_ID
static int socket_of(MYSQL *mysql)
{
    return mysql_get_socket(mysql);
}

static int set_tls_mode(MYSQL *mysql, osf_sql_tls tls)
{
    my_bool use = (my_bool)(tls != OSF_SQL_TLS_OFF);
    my_bool verify = (my_bool)(tls == OSF_SQL_TLS_VERIFY);

    return mysql_options(mysql, MYSQL_OPT_SSL_ENFORCE, &use) ||
           mysql_options(mysql, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &verify);
}
#else
static int socket_of(MYSQL *mysql)
{
    return mysql->net.fd;
}

static int set_tls_mode(MYSQL *mysql, osf_sql_tls tls)
{
    static const unsigned modes[] = {SSL_MODE_DISABLED, SSL_MODE_PREFERRED, SSL_MODE_REQUIRED,
                                     SSL_MODE_VERIFY_IDENTITY};
    bool without_tls = tls < OSF_SQL_TLS_REQUIRED;

    return mysql_options(mysql, MYSQL_OPT_SSL_MODE, &modes[tls]) ||
           mysql_options(mysql, MYSQL_OPT_GET_SERVER_PUBLIC_KEY, &without_tls);
}
#endif

static bool set_options(MYSQL *mysql, const osf_mysql_settings *settings, unsigned timeout)
{
    unsigned protocol = settings->socket ? MYSQL_PROTOCOL_SOCKET : MYSQL_PROTOCOL_TCP;
    unsigned reply_timeout = timeout + 1; /* lets the server's own time-outs come first */
    unsigned no = 0;

    return !(mysql_options(mysql, MYSQL_OPT_PROTOCOL, &protocol) || mysql_options(mysql, MYSQL_OPT_LOCAL_INFILE, &no) ||
             mysql_options(mysql, MYSQL_SET_CHARSET_NAME, "utf8mb4") ||
             mysql_options(mysql, MYSQL_OPT_CONNECT_TIMEOUT, &timeout) ||
             mysql_options(mysql, MYSQL_OPT_READ_TIMEOUT, &reply_timeout) ||
             mysql_options(mysql, MYSQL_OPT_WRITE_TIMEOUT, &timeout) ||
             (settings->tls_ca && mysql_options(mysql, MYSQL_OPT_SSL_CA, settings->tls_ca)) ||
             set_tls_mode(mysql, settings->tls));
}

/* The words are our own, because the connector's repeat the values of properties. */
static osf_status explain_refusal(MYSQL *mysql, osf_error **err)
{
    unsigned code = mysql_errno(mysql);

    switch (code) {
    case CR_OUT_OF_MEMORY:
        return OSF_ENOMEM;
    case ER_ACCESS_DENIED_ERROR:
    case ER_ACCESS_DENIED_NO_PASSWORD_ERROR:
        return osf_fail(err, OSF_ESTORE, "the MySQL server refused the properties \"user\" and \"password\"");
    case ER_BAD_DB_ERROR:
    case ER_DBACCESS_DENIED_ERROR:
        return osf_fail(err, OSF_ESTORE,
                        "the property \"database\" names none that this user may use on the MySQL server; "
                        "create it and grant access to it");
    case CR_SSL_CONNECTION_ERROR:
        return osf_fail(err, OSF_ESTORE, "no TLS with the MySQL server (see the properties \"tls\" and \"tls-ca\"): %s",
                        mysql_error(mysql));
    case CR_UNKNOWN_HOST:
        return osf_fail(err, OSF_EBUSY, "cannot find the MySQL server that the property \"host\" names");
    case CR_CONNECTION_ERROR:
    case CR_CONN_HOST_ERROR:
    case CR_SERVER_GONE_ERROR:
    case CR_SERVER_LOST:
    case ER_SERVER_SHUTDOWN:
    case ER_UNKNOWN_COM_ERROR:
        return osf_fail(err, OSF_EBUSY,
                        "cannot reach the MySQL server (error %u); check that it runs, and the properties \"host\" and "
                        "\"port\", or \"socket\"",
                        code);
    case ER_CON_COUNT_ERROR:
    case ER_TOO_MANY_USER_CONNECTIONS:
    case ER_USER_LIMIT_REACHED:
        return osf_fail(err, OSF_EBUSY, "the MySQL server has too many connections");
    default:
        return osf_fail(err, OSF_ESTORE, "cannot connect to the MySQL server: %s (error %u)", mysql_error(mysql), code);
    }
}

/* Galera gives stale reads unless told to wait. Not every server has the variable that tells. */
static osf_status suit_server(osf_mysql_session *self, osf_error **err)
{
    osf_arena arena = {0};
    osf_sql_rows rows = {.arena = &arena};
    osf_status status = osf_mysql_select(&self->base, "SELECT 1 FROM DUAL WHERE @@wsrep_on", NULL, &rows, err);

    osf_arena_release(&arena);
    if (status == OSF_ESTORE && mysql_errno(self->mysql) == ER_UNKNOWN_SYSTEM_VARIABLE)
        osf_sql_forget(err);
    else
        OSF_TRY(status);
    self->is_galera = rows.items.count > 0;
    if (self->is_galera)
        return osf_mysql_select(&self->base, "SET wsrep_sync_wait=1", NULL, NULL, err);
    self->takes_blocks = strstr(mysql_get_server_info(self->mysql), "MariaDB") != NULL;
    return OSF_OK;
}

/* A row that another holds would hold up every commit in line, so the wait for it is short and we try again. */
static osf_status set_up_session(osf_mysql_session *self, osf_error **err)
{
    OSF_TRY(osf_mysql_select(&self->base,
                             "SET sql_mode='STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION',autocommit=1,completion_type=0,"
                             "innodb_lock_wait_timeout=1,lock_wait_timeout=?;"
                             "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED",
                             OSF_SQL_PARAMETERS(osf_int(self->base.store->timeout)), NULL, err));
    return suit_server(self, err);
}

/* A replica may lag, and a Galera node without quorum answers only what reads no table. */
static osf_status check_writable(osf_mysql_session *self, osf_error **err)
{
    osf_arena arena = {0};
    osf_sql_rows rows = {.arena = &arena};
    osf_status status = osf_mysql_select(&self->base, "START TRANSACTION;ROLLBACK;SELECT 1 FROM DUAL WHERE @@read_only",
                                         NULL, &rows, err);

    osf_arena_release(&arena);
    if (status == OSF_OK && rows.items.count > 0)
        return osf_fail(err, OSF_EBUSY, "the MySQL server is read-only");
    return status;
}

static osf_status connect_to_host(osf_mysql_session *self, osf_error **err)
{
    osf_sql_connection *connection = &self->base;
    const osf_mysql_settings *settings = connection->store->settings;
    const osf_mysql_host *host = &settings->hosts[self->host];
    sigset_t saved;

    self->mysql = mysql_init(NULL);
    if (!self->mysql || !set_options(self->mysql, settings, (unsigned)connection->store->timeout))
        return OSF_ENOMEM;

    osf_mysql_hold_sigpipe(&saved);
    bool connected = mysql_real_connect(self->mysql, host->name, settings->user, settings->password, settings->database,
                                        (unsigned)host->port, settings->socket, CLIENT_MULTI_STATEMENTS) != NULL;
    osf_mysql_release_sigpipe(&saved, !connected);
    if (!connected)
        return explain_refusal(self->mysql, err);
    self->process = getpid();
    fcntl(socket_of(self->mysql), F_SETFD, FD_CLOEXEC);

    /* MariaDB's connector goes on in plain text when the server offers nothing else. */
    if (settings->tls >= OSF_SQL_TLS_REQUIRED && !mysql_get_ssl_cipher(self->mysql))
        return osf_fail(err, OSF_ESTORE, "the MySQL server offers no TLS, which the property \"tls\" asks for");
    OSF_TRY(set_up_session(self, err));
    return settings->host_count > 1 ? check_writable(self, err) : OSF_OK;
}

static osf_status connect_to_any_host(osf_mysql_session *self, osf_error **err)
{
    osf_sql_store *store = self->base.store;
    const osf_mysql_settings *settings = store->settings;
    unsigned first = *settings->chosen_host;
    osf_status outcome = OSF_OK;

    for (unsigned i = 0; i < settings->host_count; i++) {
        osf_error *error = NULL;
        osf_mysql_disconnect(&self->base);
        *self = (osf_mysql_session){.base = {.store = store, .deadline = self->base.deadline},
                                    .host = (first + i) % settings->host_count};

        osf_status status = connect_to_host(self, &error);
        /* A wrong password says more than a host that is down. */
        if (status != OSF_EBUSY || outcome == OSF_OK) {
            outcome = status;
            osf_sql_forget(err);
            if (err)
                *err = error;
        }
        if (!err || *err != error)
            osf_error_free(error);
        if (status == OSF_OK || status == OSF_ENOMEM)
            break;
        osf_mysql_leave_host(self);
    }
    return outcome;
}

osf_status osf_mysql_connect(osf_sql_connection *connection, osf_error **err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, start_connector);
    if (start_failure)
        return osf_fail(err, OSF_ESTORE, "the MySQL connector could not start");
    return connect_to_any_host((osf_mysql_session *)connection, err);
}

void osf_mysql_disconnect(osf_sql_connection *connection)
{
    osf_mysql_session *self = (osf_mysql_session *)connection;
    bool inherited = self->process && self->process != getpid();
    sigset_t saved;

    osf_arena_release(&self->batch.arena);
    if (connection->joined || !self->mysql || (inherited && !osf_sql_detach_socket(socket_of(self->mysql))))
        return;
    osf_mysql_hold_sigpipe(&saved);
    mysql_close(self->mysql);
    osf_mysql_release_sigpipe(&saved, true);
    osf_mysql_forget_shapes(&self->prepared);
}

bool osf_mysql_has_died(osf_sql_connection *connection)
{
    return osf_sql_socket_has_died(socket_of(((osf_mysql_session *)connection)->mysql));
}
