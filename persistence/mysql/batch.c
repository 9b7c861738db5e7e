/*
 * Statements as text. On our own connections a whole transaction goes in one round trip, and the server stops at the
 * first that fails. On the application's, which may not allow that, they go one by one. So they do on Galera: when
 * another node wins between two statements of one request, it rolls back without a word and runs the rest, COMMIT too.
 */
#include "lib/basics/json.h"
#include "lib/basics/text.h"
#include "lib/expressions/convert.h"
#include "persistence/mysql/session.h"

#include <errmsg.h>
#include <mysqld_error.h>
#include <stdio.h>

enum { SEND_SIZE = 512 * 1024, KEPT_SIZE = 128 * 1024, JOINED_ROWS_MAX = 256 };

/* Numbers that only one of the connectors names. */
enum { MARIADB_CONNECTION_KILLED = 1927, MYSQL_IDLE_TOO_LONG = 4031 };

static const char block_head[] = "BEGIN NOT ATOMIC ";

void osf_mysql_clear(osf_mysql_batch *batch)
{
    osf_buffer sql = batch->sql;

    if (sql.failed || sql.capacity > KEPT_SIZE) {
        osf_arena_release(&batch->arena);
        sql = (osf_buffer){0};
    }
    sql.size = 0;
    *batch = (osf_mysql_batch){.arena = batch->arena, .sql = sql};
}

static void add_hex(osf_buffer *sql, osf_span bytes)
{
    osf_buffer_text(sql, "X'");
    char *end = osf_buffer_reserve(sql, bytes.size * 2);
    if (end)
        sql->size += mysql_hex_string(end, bytes.data, bytes.size);
    osf_buffer_text(sql, "'");
}

/* Text goes between quotes only if nothing in it needs an escape; hex means the same in any sql_mode and charset. */
static void add_literal(osf_mysql_session *self, const osf_value *value)
{
    osf_buffer *sql = &self->batch.sql;
    size_t start = sql->size;

    if (osf_is_number(*value)) {
        osf_json_write(sql, *value);
    } else if (value->type == OSF_NULL) {
        osf_buffer_text(sql, "NULL");
    } else if (value->type == OSF_TEXT && !self->base.joined &&
               strcspn(value->as.text.data, "'\\") == value->as.text.size) {
        osf_buffer_append(sql, "'", 1);
        osf_buffer_append(sql, value->as.text.data, value->as.text.size);
        osf_buffer_append(sql, "'", 1);
    } else {
        add_hex(sql, value->type == OSF_TEXT ? value->as.text : value->as.bytes);
    }
    osf_mysql_note_literal(&self->prepared, sql, start, value);
}

static void add_filled(osf_mysql_session *self, const char *text, const char *end, const osf_value *parameters)
{
    for (const char *mark; parameters && (mark = memchr(text, '?', (size_t)(end - text))); text = mark + 1) {
        osf_buffer_append(&self->batch.sql, text, (size_t)(mark - text));
        add_literal(self, parameters++);
    }
    osf_buffer_append(&self->batch.sql, text, (size_t)(end - text));
}

static void start_statement(osf_mysql_batch *batch)
{
    batch->sql.arena = &batch->arena;
    if (batch->count > 0)
        osf_buffer_text(&batch->sql, ";");
}

void osf_mysql_begin(osf_mysql_session *self)
{
    osf_mysql_batch *batch = &self->batch;

    self->prepared.literal_count = 0;
    start_statement(batch);
    osf_buffer_text(&batch->sql, block_head);
    osf_buffer_text(&batch->sql, "START TRANSACTION");
    batch->begins = true;
    batch->count++;
}

static bool is_conflict(unsigned code)
{
    return code == ER_DUP_ENTRY || code == ER_BAD_NULL_ERROR || code == ER_DATA_OUT_OF_RANGE;
}

static bool is_loss(unsigned code)
{
    switch (code) {
    case ER_SERVER_SHUTDOWN:
    case ER_UNKNOWN_COM_ERROR: /* a Galera node without quorum */
    case ER_QUERY_INTERRUPTED:
    case ER_ERROR_DURING_COMMIT:
    case ER_NET_READ_INTERRUPTED:
    case MARIADB_CONNECTION_KILLED:
    case MYSQL_IDLE_TOO_LONG:
        return true;
    default:
        return code >= CR_MIN_ERROR && code <= CR_MAX_ERROR;
    }
}

/*
 * A Galera node that drops out of its cluster reports a deadlock for commits that the others may yet apply. Starting a
 * transaction waits for the cluster, so it tells that from a real one.
 */
static bool is_cut_off(osf_mysql_session *self)
{
    return self->is_galera && (mysql_query(self->mysql, "ROLLBACK") || mysql_query(self->mysql, "START TRANSACTION"));
}

static void note_loss(osf_mysql_session *self, unsigned code)
{
    osf_sql_connection *connection = &self->base;
    const osf_mysql_settings *settings = connection->store->settings;
    bool commits = self->batch.commits;
    bool demoted = code == ER_OPTION_PREVENTS_STATEMENT && settings->host_count > 1;

    connection->lost = demoted || is_loss(code) || (connection->contended && commits && is_cut_off(self));
    connection->in_doubt = connection->lost && commits && !demoted;
    if (connection->lost && !connection->joined)
        osf_mysql_leave_host(self);
}

/* `prepared` is the statement that failed, unless that went as text. */
static osf_status fail(osf_mysql_session *self, MYSQL_STMT *prepared, size_t succeeded, osf_error **err)
{
    osf_sql_connection *connection = &self->base;
    unsigned code = prepared ? mysql_stmt_errno(prepared) : mysql_errno(self->mysql);
    char message[MYSQL_ERRMSG_SIZE];

    if (succeeded < self->batch.contested && is_conflict(code))
        return OSF_ECONFLICT;
    if (code == ER_LOCK_DEADLOCK && connection->joined)
        return osf_fail(err, OSF_EBUSY, "MySQL rolled back the application's whole transaction to end a deadlock");
    connection->contended = code == ER_LOCK_DEADLOCK || code == ER_LOCK_WAIT_TIMEOUT;
    snprintf(message, sizeof message, "%s", prepared ? mysql_stmt_error(prepared) : mysql_error(self->mysql));
    note_loss(self, code);
    if (code == ER_TABLEACCESS_DENIED_ERROR)
        return osf_fail(err, OSF_ESTORE,
                        "the MySQL user needs SELECT, INSERT, UPDATE and DELETE on the database, and CREATE at first");
    return osf_fail(err, connection->contended || connection->lost ? OSF_EBUSY : OSF_ESTORE, "MySQL: %s (error %u)",
                    message, code);
}

static osf_status take_rows(MYSQL_RES *result, osf_sql_rows *rows)
{
    unsigned width = mysql_num_fields(result);
    const MYSQL_FIELD *fields = mysql_fetch_fields(result);

    for (MYSQL_ROW row; (row = mysql_fetch_row(result));) {
        if (osf_sql_rows_are_full(rows))
            return OSF_ELIMIT;

        const unsigned long *sizes = mysql_fetch_lengths(result);
        osf_value *cells = osf_sql_add_row(rows, width);
        if (!cells)
            return OSF_ENOMEM;
        for (unsigned i = 0; i < width; i++) {
            int64_t integer;
            double real;
            if (row[i] && IS_NUM(fields[i].type) && osf_text_to_int(row[i], &integer))
                cells[i] = osf_int(integer);
            else if (row[i] && IS_NUM(fields[i].type) && osf_parse_double((osf_span){row[i], sizes[i]}, &real))
                cells[i] = osf_double(real);
            else if (row[i])
                OSF_TRY(osf_sql_set_cell(rows, &cells[i], row[i], sizes[i]));
        }
    }
    return OSF_OK;
}

/* Every reply is read, whatever happens, or the connection could not be used again. */
static osf_status exchange(osf_mysql_session *self, osf_span sql, osf_sql_rows *rows, osf_error **err)
{
    osf_status status = OSF_OK;
    size_t succeeded = 0;
    int failed = mysql_real_query(self->mysql, sql.data, sql.size);

    while (!failed) {
        if (mysql_field_count(self->mysql) > 0) {
            MYSQL_RES *result = mysql_store_result(self->mysql);
            if (!result)
                break;
            if (rows && status == OSF_OK)
                status = take_rows(result, rows);
            mysql_free_result(result);
        }
        succeeded++;
        if (!mysql_more_results(self->mysql))
            return status;
        failed = mysql_next_result(self->mysql);
    }
    return fail(self, NULL, succeeded, err);
}

/*
 * A block does not say which statement met a duplicate key, and the server may have lost what was prepared. Neither can
 * follow the COMMIT, so those rare cases are rolled back, and *is_to_repeat is set.
 */
static osf_status exchange_block(osf_mysql_session *self, bool *is_to_repeat, osf_error **err)
{
    osf_span block = {self->batch.sql.data, self->batch.sql.size};
    MYSQL_STMT *prepared = osf_mysql_prepare(&self->prepared, self->mysql, block);

    if ((prepared ? mysql_stmt_execute(prepared) : mysql_real_query(self->mysql, block.data, block.size)) == 0)
        return OSF_OK;

    unsigned code = prepared ? mysql_stmt_errno(prepared) : mysql_errno(self->mysql);
    if (code == ER_NEED_REPREPARE || code == ER_UNKNOWN_STMT_HANDLER)
        osf_mysql_forget_shapes(&self->prepared);
    else if (code != ER_DUP_ENTRY)
        return fail(self, prepared, 0, err);
    *is_to_repeat = mysql_query(self->mysql, "ROLLBACK") == 0;
    return *is_to_repeat ? OSF_OK : fail(self, NULL, 0, err);
}

/* Each statement has its own reply, and waking for those takes a quarter of all the work; a block has only one. */
static osf_status exchange_batch(osf_mysql_session *self, osf_sql_rows *rows, osf_error **err)
{
    osf_mysql_batch *batch = &self->batch;
    size_t skipped = batch->begins ? strlen(block_head) : 0;
    size_t size = batch->sql.size - skipped;
    bool as_block = self->takes_blocks && batch->begins && batch->commits;
    bool as_statements = !as_block;

    osf_buffer_text(&batch->sql, as_block ? ";END" : "");
    if (batch->sql.failed)
        return OSF_ENOMEM;
    if (as_block)
        OSF_TRY(exchange_block(self, &as_statements, err));
    return as_statements ? exchange(self, (osf_span){batch->sql.data + skipped, size}, rows, err) : OSF_OK;
}

static osf_status send_batch(osf_mysql_session *self, osf_sql_rows *rows, osf_error **err)
{
    sigset_t saved;

    osf_mysql_hold_sigpipe(&saved);
    osf_status status = exchange_batch(self, rows, err);
    osf_mysql_release_sigpipe(&saved, status != OSF_OK);
    osf_mysql_clear(&self->batch);
    return status;
}

/* Changing too few rows is no error, and the COMMIT behind it would run; this overflows instead. */
static void add_row_check(osf_mysql_batch *batch, int64_t expected)
{
    osf_buffer_text(&batch->sql, ";SET @osf=~0+(ROW_COUNT()<>");
    osf_json_write(&batch->sql, osf_int(expected));
    osf_buffer_text(&batch->sql, ")");
    batch->count++;
}

/* A plain INSERT adds all its rows or fails. */
static bool may_miss_rows(const osf_mysql_batch *batch)
{
    return strncmp(batch->open->text, "INSERT", strlen("INSERT")) != 0 || *batch->open_tail;
}

static osf_status finish_statement(osf_mysql_session *self, osf_error **err)
{
    osf_mysql_batch *batch = &self->batch;

    if (!batch->open)
        return OSF_OK;

    int64_t expected = (int64_t)batch->open->expected_rows * batch->open_rows;
    bool batches = !self->base.joined && !self->is_galera;
    osf_buffer_text(&batch->sql, batch->open_tail);
    batch->count++;
    if (expected && batches && may_miss_rows(batch))
        add_row_check(batch, expected);
    if (expected)
        batch->contested = batch->count;
    batch->open = NULL;
    if (batches)
        return batch->sql.size < SEND_SIZE ? OSF_OK : send_batch(self, NULL, err);
    OSF_TRY(send_batch(self, NULL, err));
    return expected && (int64_t)mysql_affected_rows(self->mysql) != expected ? OSF_ECONFLICT : OSF_OK;
}

osf_status osf_mysql_write(osf_sql_connection *connection, const osf_sql_statement *statement,
                           const osf_value *parameters, osf_error **err)
{
    osf_mysql_session *self = (osf_mysql_session *)connection;
    osf_mysql_batch *batch = &self->batch;
    const char *text = statement->text;

    if (batch->open == statement && statement->joiner && batch->open_rows < JOINED_ROWS_MAX &&
        batch->sql.size < SEND_SIZE) {
        osf_buffer_text(&batch->sql, statement->joiner);
        text = memrchr(text, '(', strcspn(text, "?"));
    } else {
        OSF_TRY(finish_statement(self, err));
        start_statement(batch);
        batch->open = statement;
        batch->open_tail = statement->joiner ? strchr(strrchr(text, '?'), ')') + 1 : text + strlen(text);
        batch->open_rows = 0;
    }
    add_filled(self, text, batch->open_tail, parameters);
    batch->open_rows++;
    return OSF_OK;
}

osf_status osf_mysql_select(osf_sql_connection *connection, const char *sql, const osf_value *parameters,
                            osf_sql_rows *rows, osf_error **err)
{
    osf_mysql_session *self = (osf_mysql_session *)connection;

    OSF_TRY(finish_statement(self, err));
    start_statement(&self->batch);
    add_filled(self, sql, sql + strlen(sql), parameters);
    self->batch.commits = strcmp(sql, "COMMIT") == 0;
    return send_batch(self, rows, err);
}
