/*
 * Statements go into libpq's pipeline, so a whole transaction takes one round trip, and the server skips all that
 * follows a failure. On our own connections each is prepared once. The application's is left as it was found.
 */
#include "persistence/postgresql/session.h"

#include <poll.h>
#include <stdio.h>

enum { PREPARED_SIZE_MAX = 1024, SCRATCH_SIZE = 4096 };

typedef struct call {
    const char *sql;
    const osf_value *parameters;
    int expected_rows;
    bool is_worth_preparing;
} call;

static osf_status lose(osf_pg_session *self, osf_error **err)
{
    self->base.lost = true;
    self->base.in_doubt = self->commits;
    self->request_count = 0;
    return osf_fail(err, OSF_EBUSY, "the PostgreSQL server hung up, or did not answer within the timeout");
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* Whether `codes`, which has a space after each, has this SQLSTATE. */
static bool is_among(const char *code, const char *codes)
{
    return strlen(code) == strlen("00000") && strstr(codes, code);
}

/* The details are left out of the message, because they repeat the values of a row. */
static osf_status fail(osf_pg_session *self, const PGresult *result, osf_pg_request request, osf_error **err)
{
    static const char conflicts[] = "23505 22012 ";        /* a duplicate key; the check of the count of rows */
    static const char contention[] = "40001 40P01 55P03 "; /* serialization; a deadlock; a lock time-out */
    osf_sql_connection *connection = &self->base;
    const char *code = osf_pq.resultErrorField(result, PG_DIAG_SQLSTATE);
    const char *severity = osf_pq.resultErrorField(result, PG_DIAG_SEVERITY_NONLOCALIZED);
    const char *message = osf_pq.resultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);

    if (!code || !message || !severity || strcmp(severity, "ERROR") != 0)
        return lose(self, err);
    if (request.may_conflict && is_among(code, conflicts))
        return OSF_ECONFLICT;
    if (is_among(code, "3F000 "))
        return osf_fail(err, OSF_ESTORE,
                        "PostgreSQL has no such schema that this user may use; see the property \"schema\"");
    connection->contended = is_among(code, contention);
    return osf_fail(err, connection->contended || is_among(code, "57014 ") ? OSF_EBUSY : OSF_ESTORE,
                    "PostgreSQL: %s (SQLSTATE %s)", message, code);
}

/* The server may wait for us to read before it reads on, so this does both. NULL if the connection is lost. */
static PGresult *next_result(const osf_pg_session *self)
{
    PGconn *handle = self->handle;

    while (osf_pq.isBusy(handle)) {
        int unsent = osf_pq.flush(handle);
        /* Flushing may itself read. */
        if (unsent >= 0 && !osf_pq.isBusy(handle))
            break;
        if (unsent < 0 || !osf_pg_wait(self, unsent ? POLLIN | POLLOUT : POLLIN) || !osf_pq.consumeInput(handle))
            return NULL;
    }
    return osf_pq.getResult(handle);
}

static osf_status take_result(osf_pg_session *self, const PGresult *result, osf_pg_request request, osf_sql_rows *rows,
                              osf_error **err)
{
    ExecStatusType outcome = osf_pq.resultStatus(result);
    bool succeeded = outcome == PGRES_COMMAND_OK || outcome == PGRES_TUPLES_OK;

    if (request.prepares)
        self->is_prepared[request.prepares] = succeeded;
    if (succeeded)
        return rows ? osf_pg_take_rows(result, rows) : OSF_OK;
    return outcome == PGRES_PIPELINE_ABORTED ? OSF_OK : fail(self, result, request, err);
}

/* Every answer is read, whatever happens, or the connection could not be used again. */
osf_status osf_pg_finish(osf_pg_session *self, osf_sql_rows *rows, osf_error **err)
{
    osf_status status = OSF_OK;
    size_t count = self->request_count;

    if (!osf_pq.pipelineSync(self->handle))
        return lose(self, err);
    for (size_t i = 0; i < count && !self->base.lost; i++) {
        PGresult *result = next_result(self);
        osf_status outcome =
            take_result(self, result, self->requests[i], i + 1 == count ? rows : NULL, status == OSF_OK ? err : NULL);
        status = status == OSF_OK ? outcome : status;
        osf_pq.clear(result);
        if (!self->base.lost)
            osf_pq.clear(next_result(self)); /* the NULL that ends each answer */
    }
    if (self->base.lost)
        return status;

    PGresult *end = next_result(self);
    self->base.lost = osf_pq.resultStatus(end) != PGRES_PIPELINE_SYNC || !osf_pq.exitPipelineMode(self->handle);
    self->request_count = 0;
    self->commits = false;
    osf_pq.clear(end);
    return status;
}

/* Make room for two more requests. */
static osf_status open_pipeline(osf_pg_session *self, osf_error **err)
{
    if (!self->base.lost && self->request_count + 2 > OSF_PG_PIPELINE_MAX)
        OSF_TRY(osf_pg_finish(self, NULL, err));
    if (self->base.lost)
        return lose(self, err);
    if (self->request_count > 0)
        return OSF_OK;
    if (!osf_pg_is_utf8(self, "client_encoding"))
        return osf_fail(err, OSF_EARGUMENT, "the application's connection must have the client_encoding UTF8");
    if (osf_pq.pipelineStatus(self->handle) != PQ_PIPELINE_OFF || !osf_pq.enterPipelineMode(self->handle))
        return osf_fail(err, OSF_EARGUMENT, "the application's connection is in pipeline mode, or awaits a result");
    return OSF_OK;
}

static osf_status note_request(osf_pg_session *self, int was_sent, osf_pg_request request, osf_error **err)
{
    self->requests[self->request_count++] = request;
    return was_sent ? OSF_OK : lose(self, err);
}

osf_status osf_pg_send(osf_pg_session *self, const char *sql, osf_error **err)
{
    OSF_TRY(open_pipeline(self, err));
    self->commits = strcmp(sql, "COMMIT") == 0;
    return note_request(self, osf_pq.sendQueryParams(self->handle, sql, 0, NULL, NULL, NULL, NULL, 0),
                        (osf_pg_request){0}, err);
}

/*
 * Number the parameters. Changing too few rows is no error, and the COMMIT behind it would run; this divides by zero
 * instead. An INSERT adds all its rows or fails.
 */
static const char *translate(osf_arena *arena, const call *asked)
{
    osf_buffer sql = {.arena = arena};
    bool counts_rows = asked->expected_rows && !starts_with(asked->sql, "INSERT");
    const char *text = asked->sql;
    unsigned number = 0;

    osf_buffer_text(&sql, counts_rows ? "WITH changed AS (" : "");
    for (const char *mark; asked->parameters && (mark = strchr(text, '?')); text = mark + 1) {
        osf_buffer_append(&sql, text, (size_t)(mark - text));
        osf_buffer_format(&sql, "$%u", ++number);
    }
    osf_buffer_text(&sql, text);
    if (counts_rows)
        osf_buffer_format(&sql, " RETURNING 1) SELECT 1/(COUNT(*)=%d)::int AS osflow_conflict FROM changed",
                          asked->expected_rows);
    return osf_buffer_finish(&sql);
}

/* The number under which it is or will be prepared, or 0. */
static osf_status find_statement(osf_pg_session *self, const call *asked, uint16_t *number)
{
    osf_map *known = &self->statements;
    const char *text;

    *number = 0;
    if (self->base.joined || !asked->is_worth_preparing)
        return OSF_OK;

    const osf_value *found = osf_map_find(known, asked->sql);
    if (found) {
        *number = (uint16_t)found->as.integer;
    } else if (known->count < OSF_PG_PREPARED_MAX) {
        known->arena = &self->arena;
        OSF_TRY(osf_arena_keep(&self->arena, asked->sql, &text));
        OSF_TRY(osf_map_put(known, text, osf_int(known->count + 1)));
        *number = (uint16_t)known->count;
    }
    return OSF_OK;
}

static size_t count_parameters(const call *asked)
{
    size_t count = 0;

    for (const char *mark = asked->sql; asked->parameters && (mark = strchr(mark, '?')); mark++)
        count++;
    return count;
}

static osf_status send_bound(osf_pg_session *self, osf_arena *scratch, const call *asked, osf_error **err)
{
    osf_pg_request run = {.may_conflict = asked->expected_rows != 0};
    osf_pg_parameters with;
    uint16_t number;
    char name[sizeof "65535"];

    OSF_TRY(osf_pg_bind(scratch, asked->parameters, count_parameters(asked), &with));
    OSF_TRY(find_statement(self, asked, &number));
    OSF_TRY(open_pipeline(self, err));

    bool is_prepared = self->is_prepared[number];
    const char *sql = is_prepared ? "" : translate(scratch, asked);
    if (!sql)
        return OSF_ENOMEM;
    if (!number)
        return note_request(
            self,
            osf_pq.sendQueryParams(self->handle, sql, with.count, with.types, with.values, with.sizes, with.formats, 0),
            run, err);
    snprintf(name, sizeof name, "%u", number);
    if (!is_prepared) {
        self->is_prepared[number] = true;
        OSF_TRY(note_request(self, osf_pq.sendPrepare(self->handle, name, sql, with.count, with.types),
                             (osf_pg_request){.prepares = number}, err));
    }
    return note_request(
        self, osf_pq.sendQueryPrepared(self->handle, name, with.count, with.values, with.sizes, with.formats, 0), run,
        err);
}

static osf_status send_call(osf_pg_session *self, const call *asked, osf_error **err)
{
    _Alignas(OSF_ARENA_ALIGNMENT) char first[SCRATCH_SIZE];
    osf_arena scratch;

    osf_arena_init(&scratch, first, sizeof first);
    osf_status status = send_bound(self, &scratch, asked, err);
    osf_arena_release(&scratch);
    if (self->request_count == 0 && status == OSF_ENOMEM)
        osf_pq.exitPipelineMode(self->handle);
    return status;
}

osf_status osf_pg_write(osf_sql_connection *connection, const osf_sql_statement *statement, const osf_value *parameters,
                        osf_error **err)
{
    return send_call((osf_pg_session *)connection, &(call){statement->text, parameters, statement->expected_rows, true},
                     err);
}

/* A query with a limit on its rows is a definition's, whose parameters and columns may change their types. */
osf_status osf_pg_select(osf_sql_connection *connection, const char *sql, const osf_value *parameters,
                         osf_sql_rows *rows, osf_error **err)
{
    osf_pg_session *self = (osf_pg_session *)connection;
    bool is_worth_preparing = parameters && !rows->limit && strlen(sql) < PREPARED_SIZE_MAX;

    OSF_TRY(send_call(self, &(call){sql, parameters, 0, is_worth_preparing}, err));
    return osf_pg_finish(self, rows, err);
}
