/* Loading libpq, and making and ending connections. */
#include "lib/basics/thread.h"
#include "persistence/postgresql/session.h"

#include <dlfcn.h>
#include <errno.h>
#include <poll.h>
#include <unistd.h>

#define FIND(name) found = found && (*(void **)&osf_pq.name = dlsym(library, "PQ" #name));

enum { FIRST_WITH_SYSTEM_CERTIFICATES = 160000 };

struct osf_pq osf_pq;
static bool is_loaded;

static void load(void)
{
    void *library = dlopen("libpq.so.5", RTLD_NOW | RTLD_LOCAL);
    bool found = library;

    OSF_PQ_FUNCTIONS(FIND)
    is_loaded = found;
}

bool osf_pg_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, load);
    return is_loaded;
}

/* The extra second lets the server's own time-outs come first. */
bool osf_pg_wait(const osf_pg_session *self, short events)
{
    struct pollfd watched = {.fd = osf_pq.socket(self->handle), .events = events};
    int64_t deadline = osf_ticks() + ((int64_t)self->base.store->timeout + 1) * 1000;

    for (int64_t left; watched.fd >= 0 && (left = self->base.joined ? 1000 : deadline - osf_ticks()) > 0;) {
        int ready = poll(&watched, 1, (int)left);
        if (ready > 0 || (ready < 0 && errno != EINTR))
            return ready > 0;
    }
    return false;
}

bool osf_pg_is_utf8(const osf_pg_session *self, const char *name)
{
    const char *encoding = osf_pq.parameterStatus(self->handle, name);

    return encoding && strcmp(encoding, "UTF8") == 0;
}

static PGconn *start_connecting(const osf_pg_settings *settings)
{
    static const char *const modes[] = {"disable", "prefer", "require", "verify-full"};
    bool trusts_system = settings->tls == OSF_SQL_TLS_VERIFY && osf_pq.libVersion() >= FIRST_WITH_SYSTEM_CERTIFICATES;
    const char *const options[][2] = {
        {"host", settings->host},
        {"port", settings->port},
        {"user", settings->user},
        {"password", settings->password},
        {"dbname", settings->database},
        {"sslmode", modes[settings->tls]},
        {"sslrootcert", !settings->tls_ca && trusts_system ? "system" : settings->tls_ca},
        {"gssencmode", "disable"},      /* which would take the place of TLS */
        {"passfile", "/dev/null/none"}, /* libpq prints a warning about one that others can read */
        {"client_encoding", "UTF8"},
        {"fallback_application_name", "osflow"},
    };
    const char *keys[OSF_COUNT(options) + 1] = {NULL};
    const char *values[OSF_COUNT(options) + 1] = {NULL};

    for (size_t i = 0; i < OSF_COUNT(options); i++) {
        keys[i] = options[i][0];
        values[i] = options[i][1];
    }
    return osf_pq.connectStartParams(keys, values, false);
}

/* The words are our own, because the server's repeat the values of properties. Its SQLSTATE is only in the message. */
static osf_status explain_refusal(PGconn *handle, ConnStatusType stage, osf_error **err)
{
    static const struct {
        const char *code;
        osf_status status;
        const char *problem;
    } refusals[] = {
        {":  28P01", OSF_ESTORE, "refused the properties \"user\" and \"password\""},
        {":  28000", OSF_ESTORE, "refused the property \"user\", or its pg_hba.conf allows no such connection"},
        {":  3D000", OSF_ESTORE, "has no such database as the property \"database\" names; create it"},
        {":  42501", OSF_ESTORE, "does not let this user connect to what the property \"database\" names"},
        {":  53300", OSF_EBUSY, "has too many connections"},
        {":  57P03", OSF_EBUSY, "is starting or stopping"},
    };
    const char *message = osf_pq.errorMessage(handle);

    for (size_t i = 0; i < OSF_COUNT(refusals); i++)
        if (strstr(message, refusals[i].code))
            return osf_fail(err, refusals[i].status, "the PostgreSQL server %s", refusals[i].problem);
    if (osf_pq.connectionNeedsPassword(handle))
        return osf_fail(err, OSF_ESTORE, "the PostgreSQL server needs the property \"password\"");
    if (stage == CONNECTION_SSL_STARTUP && *message && osf_pq.status(handle) == CONNECTION_BAD)
        return osf_fail(err, OSF_ESTORE,
                        "no TLS with the PostgreSQL server (see the properties \"tls\" and \"tls-ca\"): %.*s",
                        (int)strcspn(message, "\n"), message);
    return osf_fail(err, OSF_EBUSY,
                    "cannot reach the PostgreSQL server; check that it runs, and the properties \"host\" and \"port\"");
}

static void drop_notice(void *unused, const char *message)
{
}

/* Step by step, because a notice may come before the connection is made, and libpq would print it. */
static osf_status log_in(osf_pg_session *self, osf_error **err)
{
    PGconn *handle = self->handle;
    PostgresPollingStatusType need = PGRES_POLLING_WRITING;
    ConnStatusType stage = osf_pq.status(handle);

    osf_pq.setNoticeProcessor(handle, drop_notice, NULL);
    osf_pq.setErrorVerbosity(handle, PQERRORS_SQLSTATE);
    while (osf_pq.status(handle) != CONNECTION_BAD &&
           osf_pg_wait(self, need == PGRES_POLLING_READING ? POLLIN : POLLOUT)) {
        stage = osf_pq.status(handle);
        need = osf_pq.connectPoll(handle);
        if (need == PGRES_POLLING_OK)
            return osf_pq.setnonblocking(handle, true) == 0 ? OSF_OK : OSF_ENOMEM;
    }
    return explain_refusal(handle, stage, err);
}

/* A row that another holds would hold up every commit in line, so the wait for it is short and we try again. */
static osf_status set_up_session(osf_pg_session *self, osf_error **err)
{
    static const char sql[] =
        "SELECT set_config('lock_timeout','1s',false),set_config('statement_timeout',?::text,false),"
        "set_config('idle_in_transaction_session_timeout',?::text,false),set_config('jit','off',false),"
        "set_config('default_transaction_isolation','read committed',false),"
        "set_config('search_path',COALESCE(quote_ident(?),current_setting('search_path')),false)";
    const osf_sql_store *store = self->base.store;
    const osf_pg_settings *settings = store->settings;
    int64_t timeout = (int64_t)store->timeout * 1000;

    /* A statement's limit lies between that for a lock and ours for a reply. */
    return osf_pg_select(&self->base, sql,
                         OSF_SQL_PARAMETERS(osf_int(timeout + 500), osf_int(timeout * 2), osf_text(settings->schema)),
                         &(osf_sql_rows){.arena = &self->arena}, err);
}

osf_status osf_pg_connect(osf_sql_connection *connection, osf_error **err)
{
    osf_pg_session *self = (osf_pg_session *)connection;

    if (!(self->handle = start_connecting(connection->store->settings)))
        return OSF_ENOMEM;
    OSF_TRY(log_in(self, err));
    self->process = getpid();
    if (!osf_pg_is_utf8(self, "server_encoding"))
        return osf_fail(err, OSF_ESTORE, "the PostgreSQL database must have been created with ENCODING 'UTF8'");
    return set_up_session(self, err);
}

void osf_pg_disconnect(osf_sql_connection *connection)
{
    osf_pg_session *self = (osf_pg_session *)connection;
    bool inherited = self->process && self->process != getpid();

    osf_arena_release(&self->arena);
    if (!connection->joined && (!inherited || osf_sql_detach_socket(osf_pq.socket(self->handle))))
        osf_pq.finish(self->handle);
}
