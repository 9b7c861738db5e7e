/* The driver for PostgreSQL. */
#ifndef OSF_POSTGRESQL_SESSION_H
#define OSF_POSTGRESQL_SESSION_H

#include "lib/basics/arena.h"
#include "lib/basics/value.h"
#include "persistence/sql/server.h"

#include <libpq-fe.h>

/* libpq brings some twenty libraries with it, so it is loaded only when a store of this class is opened. */
#define OSF_PQ_FUNCTIONS(each) \
    each(clear) each(connectPoll) each(connectStartParams) each(connectionNeedsPassword) each(consumeInput) \
        each(enterPipelineMode) each(errorMessage) each(exitPipelineMode) each(finish) each(flush) each(freemem) \
            each(ftype) each(getResult) each(getisnull) each(getlength) each(getvalue) each(isBusy) each(libVersion) \
                each(nfields) each(ntuples) each(parameterStatus) each(pipelineStatus) each(pipelineSync) \
                    each(resultErrorField) each(resultStatus) each(sendPrepare) each(sendQueryParams) \
                        each(sendQueryPrepared) each(setErrorVerbosity) each(setNoticeProcessor) each(setnonblocking) \
                            each(socket) each(status) each(transactionStatus) each(unescapeBytea)
#define OSF_PQ_DECLARE(name) __typeof__(PQ##name) *name;

/* Usable once osf_pg_load() has returned true. */
extern struct osf_pq {
    OSF_PQ_FUNCTIONS(OSF_PQ_DECLARE)
} osf_pq;

bool osf_pg_load(void);

typedef struct osf_pg_settings {
    const char *host;
    const char *port;
    const char *user;
    const char *password;
    const char *database;
    const char *schema; /* or NULL */
    osf_sql_tls tls;
    const char *tls_ca; /* or NULL */
} osf_pg_settings;

enum { OSF_PG_PIPELINE_MAX = 1024, OSF_PG_PREPARED_MAX = 256 };

/* What was sent and has not been answered. */
typedef struct osf_pg_request {
    uint16_t prepares; /* the number of the statement, or 0 if it runs one */
    bool may_conflict;
} osf_pg_request;

typedef struct osf_pg_session {
    osf_sql_connection base;
    PGconn *handle;
    pid_t process; /* that connected; 0 until then */
    osf_arena arena;
    osf_map statements; /* their numbers, from 1, by their text */
    bool is_prepared[OSF_PG_PREPARED_MAX + 1];
    bool has_savepoint;
    bool commits; /* the last request is COMMIT */
    size_t request_count;
    osf_pg_request requests[OSF_PG_PIPELINE_MAX];
} osf_pg_session;

/* Parameters as libpq takes them. */
typedef struct osf_pg_parameters {
    int count;
    Oid *types;
    const char **values;
    int *sizes;
    int *formats;
} osf_pg_parameters;

osf_status osf_pg_bind(osf_arena *arena, const osf_value *values, size_t count, osf_pg_parameters *bound);
osf_status osf_pg_take_rows(const PGresult *result, osf_sql_rows *rows);

osf_status osf_pg_connect(osf_sql_connection *connection, osf_error **err);
void osf_pg_disconnect(osf_sql_connection *connection);

/* Whether the socket became ready within the store's time-out. The application's connection has its own. */
bool osf_pg_wait(const osf_pg_session *self, short events);

/* Whether the setting `name` of the connection is UTF8. */
bool osf_pg_is_utf8(const osf_pg_session *self, const char *name);

/* Add a statement without parameters to the pipeline. This takes nothing from our heap. */
osf_status osf_pg_send(osf_pg_session *self, const char *sql, osf_error **err);

/* Wait for the answers to all that was sent. `rows`, for the last, may be NULL. */
osf_status osf_pg_finish(osf_pg_session *self, osf_sql_rows *rows, osf_error **err);

osf_status osf_pg_write(osf_sql_connection *connection, const osf_sql_statement *statement, const osf_value *parameters,
                        osf_error **err);
osf_status osf_pg_select(osf_sql_connection *connection, const char *sql, const osf_value *parameters,
                         osf_sql_rows *rows, osf_error **err);

#endif
