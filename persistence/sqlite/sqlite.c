/* The driver for SQLite: one connection that writes, and a pool of those that read beside it. */
#include "lib/basics/arena.h"
#include "lib/basics/hash.h"
#include "lib/basics/thread.h"
#include "persistence/sql/store.h"
#include "persistence/sqlite/gather.h"
#include "persistence/stores.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <sqlite3.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utlist.h>

enum { PREPARED_MAX = 100, LOCK_POLL_MICROSECONDS = 2000 };

typedef struct prepared {
    sqlite3_stmt *statement;
    UT_hash_handle hh; /* by its text, whose size serves as the hash: few are equally long */
} prepared;

typedef struct session {
    osf_sql_connection base;
    sqlite3 *db;
    prepared *cache; /* oldest first */
    bool has_savepoint;
    pid_t process; /* that opened it; 0 if it is not among `sessions` */
    struct session *prev, *next;
    osf_gathering *gathering; /* once it has committed */
} session;

/* All that we have open, in any store. */
static session *sessions;
static pthread_mutex_t sessions_lock = PTHREAD_MUTEX_INITIALIZER;

static const char *path_of(const session *self)
{
    return self->base.store->settings;
}

/* SQLite tries again without writing, so its own error is then that of a missing file or a read-only database. */
static bool is_in_closed_directory(const session *self)
{
    char copy[PATH_MAX];

    snprintf(copy, sizeof copy, "%s", path_of(self));
    return faccessat(AT_FDCWD, dirname(copy), W_OK, AT_EACCESS) != 0 && (errno == EACCES || errno == EROFS);
}

static osf_status fail(session *self, int code, osf_error **err)
{
    if (code == SQLITE_NOMEM)
        return OSF_ENOMEM;
    if ((code == SQLITE_CANTOPEN || code == SQLITE_READONLY) && is_in_closed_directory(self))
        return osf_fail_at(err, OSF_ESTORE, path_of(self), 0,
                           "this user cannot write to the file's directory, which SQLite needs even for reading");
    if (code == SQLITE_CANTOPEN && sqlite3_system_errno(self->db) != 0)
        return osf_fail_at(err, OSF_ESTORE, path_of(self), 0, "SQLite: %s: %s", sqlite3_errmsg(self->db),
                           strerror(sqlite3_system_errno(self->db)));
    self->base.contended = code == SQLITE_BUSY || code == SQLITE_LOCKED || code == SQLITE_PROTOCOL;
    return osf_fail_at(err, self->base.contended ? OSF_EBUSY : OSF_ESTORE, path_of(self), 0, "SQLite: %s",
                       sqlite3_errmsg(self->db));
}

static void forget(session *self, prepared *entry)
{
    HASH_DEL(self->cache, entry);
    sqlite3_finalize(entry->statement);
    osf_heap_free(entry);
}

static osf_status prepare(session *self, const char *sql, sqlite3_stmt **statement, osf_error **err)
{
    unsigned size = (unsigned)strlen(sql);
    prepared *entry;

    HASH_FIND_BYHASHVALUE(hh, self->cache, sql, size, size, entry);
    if (entry) {
        *statement = entry->statement;
        return OSF_OK;
    }
    if (HASH_COUNT(self->cache) == PREPARED_MAX)
        forget(self, self->cache);

    int code = sqlite3_prepare_v3(self->db, sql, -1, SQLITE_PREPARE_PERSISTENT, statement, NULL);
    if (code != SQLITE_OK)
        return fail(self, code & UINT8_MAX, err);
    entry = osf_heap_new(sizeof *entry + size);
    if (entry) {
        entry->statement = *statement;
        memcpy(entry + 1, sql, size);
        HASH_ADD_KEYPTR_BYHASHVALUE(hh, self->cache, entry + 1, size, size, entry);
        if (entry->hh.tbl)
            return OSF_OK;
    }
    sqlite3_finalize(*statement);
    osf_heap_free(entry);
    return OSF_ENOMEM;
}

static int bind(sqlite3_stmt *statement, int place, const osf_value *value)
{
    switch (value->type) {
    case OSF_INT:
        return sqlite3_bind_int64(statement, place, value->as.integer);
    case OSF_DOUBLE:
        return sqlite3_bind_double(statement, place, value->as.real);
    case OSF_TEXT:
        return sqlite3_bind_text64(statement, place, value->as.text.data, value->as.text.size, SQLITE_STATIC,
                                   SQLITE_UTF8);
    case OSF_BYTES:
        return sqlite3_bind_blob64(statement, place, value->as.bytes.data, value->as.bytes.size, SQLITE_STATIC);
    default:
        return sqlite3_bind_null(statement, place);
    }
}

static osf_status take_row(sqlite3_stmt *statement, osf_sql_rows *rows)
{
    int width = sqlite3_column_count(statement);
    osf_value *cells = osf_sql_add_row(rows, (size_t)width);

    for (int i = 0; cells && i < width; i++) {
        int type = sqlite3_column_type(statement, i);
        if (type == SQLITE_INTEGER) {
            cells[i] = osf_int(sqlite3_column_int64(statement, i));
        } else if (type == SQLITE_FLOAT) {
            cells[i] = osf_double(sqlite3_column_double(statement, i));
        } else if (type != SQLITE_NULL) {
            const void *data =
                type == SQLITE_BLOB ? sqlite3_column_blob(statement, i) : sqlite3_column_text(statement, i);
            size_t size = (size_t)sqlite3_column_bytes(statement, i);
            OSF_TRY(data || size == 0 ? osf_sql_set_cell(rows, &cells[i], data, size) : OSF_ENOMEM);
        }
    }
    return cells ? OSF_OK : OSF_ENOMEM;
}

static osf_status run(session *self, const osf_sql_statement *wanted, const osf_value *parameters, osf_sql_rows *rows,
                      osf_error **err)
{
    sqlite3_stmt *statement;
    osf_status status = OSF_OK;
    int code = SQLITE_OK;

    OSF_TRY(prepare(self, wanted->text, &statement, err));
    for (int i = 0; parameters && code == SQLITE_OK && i < sqlite3_bind_parameter_count(statement); i++)
        code = bind(statement, i + 1, &parameters[i]);
    while (status == OSF_OK && (code == SQLITE_OK || code == SQLITE_ROW)) {
        code = sqlite3_step(statement) & UINT8_MAX; /* the application may have asked for extended codes */
        if (code == SQLITE_ROW && rows)
            status = osf_sql_rows_are_full(rows) ? OSF_ELIMIT : take_row(statement, rows);
    }
    if (wanted->expected_rows &&
        (code == SQLITE_CONSTRAINT || (code == SQLITE_DONE && sqlite3_changes(self->db) != wanted->expected_rows)))
        status = OSF_ECONFLICT;
    else if (status == OSF_OK && code != SQLITE_DONE)
        status = fail(self, code, err);
    sqlite3_reset(statement);
    /* A statement left behind would keep the application from closing its connection. */
    if (self->base.joined)
        forget(self, self->cache);
    return status;
}

static osf_status execute(session *self, const char *sql, osf_error **err)
{
    return run(self, &(osf_sql_statement){.text = sql}, NULL, NULL, err);
}

static osf_status write_rows(osf_sql_connection *connection, const osf_sql_statement *statement,
                             const osf_value *parameters, osf_error **err)
{
    return run((session *)connection, statement, parameters, NULL, err);
}

static osf_status select_rows(osf_sql_connection *connection, const char *sql, const osf_value *parameters,
                              osf_sql_rows *rows, osf_error **err)
{
    return run((session *)connection, &(osf_sql_statement){.text = sql}, parameters, rows, err);
}

/* IMMEDIATE, because a read that turns into a write fails without waiting when another process wrote in between. */
static osf_status begin(osf_sql_connection *connection, osf_error **err)
{
    session *self = (session *)connection;

    if (!connection->joined)
        return execute(self, "BEGIN IMMEDIATE", err);
    self->has_savepoint = false;
    if (sqlite3_get_autocommit(self->db))
        return osf_sql_no_transaction(err);
    OSF_TRY(execute(self, "SAVEPOINT osflow", err));
    self->has_savepoint = true;
    return OSF_OK;
}

/* After any I/O error but a failed write, the commit may be whole in the log, where recovery would find it. */
static osf_status commit(osf_sql_connection *connection, osf_error **err)
{
    session *self = (session *)connection;

    if (connection->joined)
        return execute(self, "RELEASE osflow", err);
    if (!self->gathering && !(self->gathering = osf_heap_new(sizeof *self->gathering)))
        return OSF_ENOMEM;
    osf_gathering_begin(self->gathering, self->db);
    osf_status status = execute(self, "COMMIT", err);
    osf_gathering_end(self->gathering);

    int code = status == OSF_ESTORE ? sqlite3_extended_errcode(self->db) : SQLITE_OK;
    connection->in_doubt = (code & UINT8_MAX) == SQLITE_IOERR && code != SQLITE_IOERR_WRITE;
    return status;
}

/* It takes nothing from our heap, so that it works when that has run out. Some errors have rolled back already. */
static void rollback(osf_sql_connection *connection)
{
    session *self = (session *)connection;

    if (sqlite3_get_autocommit(self->db) || (connection->joined && !self->has_savepoint))
        return;
    connection->lost = sqlite3_exec(self->db, connection->joined ? "ROLLBACK TO osflow; RELEASE osflow" : "ROLLBACK",
                                    NULL, NULL, NULL) != SQLITE_OK;
}

/* SQLite's own handler backs off ever longer, so whoever has waited longest is least likely to get the lock. */
static int wait_for_lock(void *data, int count)
{
    const osf_sql_connection *connection = data;

    if (osf_ticks() >= connection->deadline)
        return 0;
    osf_sql_pause(LOCK_POLL_MICROSECONDS);
    return 1;
}

/*
 * A child inherits SQLite's belief that it holds the file's locks, but not the locks. Closing the inherited handles,
 * without touching the files, ends that belief; it cannot be done to one that another thread was using.
 */
static bool release(session *self)
{
    bool inherited = self->process && self->process != getpid();

    if (inherited && self->db) {
        if (sqlite3_txn_state(self->db, NULL) != SQLITE_TXN_NONE)
            return false;
        sqlite3_db_config(self->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    }
    while (self->cache)
        forget(self, self->cache);
    if (!self->base.joined)
        sqlite3_close(self->db);
    self->db = NULL;
    return true;
}

static void disconnect(osf_sql_connection *connection)
{
    session *self = (session *)connection;

    if (self->process) {
        pthread_mutex_lock(&sessions_lock);
        DL_DELETE(sessions, self);
        pthread_mutex_unlock(&sessions_lock);
    }
    release(self);
    osf_heap_free(self->gathering);
}

static osf_status enlist(session *self, osf_error **err)
{
    bool clean = true;

    self->process = getpid();
    pthread_mutex_lock(&sessions_lock);
    for (session *other = sessions; other; other = other->next)
        if (other->process != self->process)
            clean &= release(other);
    DL_APPEND(sessions, self);
    pthread_mutex_unlock(&sessions_lock);
    return clean ? OSF_OK : osf_fail(err, OSF_ESTORE, "this process was forked while another thread was using SQLite");
}

static osf_status use_wal(session *self, osf_error **err)
{
    osf_arena arena = {0};
    osf_sql_rows rows = {.arena = &arena};
    osf_status status = select_rows(&self->base, "PRAGMA journal_mode=WAL", NULL, &rows, err);
    bool granted = false;

    if (rows.items.count > 0 && status == OSF_OK) {
        osf_sql_cursor row = osf_sql_row(&rows, 0);
        granted = strcmp(osf_sql_text(&row), "wal") == 0;
    }
    if (status == OSF_OK && !granted)
        status = osf_fail_at(err, OSF_ESTORE, path_of(self), 0, "SQLite cannot keep a write-ahead log here");
    osf_arena_release(&arena);
    return status;
}

static osf_status connect_file(osf_sql_connection *connection, osf_error **err)
{
    session *self = (session *)connection;

    OSF_TRY(enlist(self, err));
    int code = sqlite3_open_v2(path_of(self), &self->db,
                               SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, NULL);
    if (code != SQLITE_OK)
        return fail(self, code, err);
    sqlite3_busy_handler(self->db, wait_for_lock, connection);
    /* A commit writes a small row to each of about five pages, so small pages make the log short. */
    OSF_TRY(execute(self, "PRAGMA page_size=1024", err));
    OSF_TRY(execute(self, "PRAGMA wal_autocheckpoint=8000", err));
    OSF_TRY(use_wal(self, err));
    return execute(self, "PRAGMA synchronous=FULL", err);
}

static bool same_file(const char *a, const char *b)
{
    struct stat first, second;

    return a && stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static osf_status adopt(osf_sql_connection *connection, void *handle, osf_error **err)
{
    session *self = (session *)connection;

    self->db = handle;
    if (!same_file(sqlite3_db_filename(self->db, "main"), path_of(self)))
        return osf_fail(err, OSF_EARGUMENT, "the application's connection is to another database than %s",
                        path_of(self));
    return sqlite3_get_autocommit(self->db) ? osf_sql_no_transaction(err) : OSF_OK;
}

static const osf_sql_driver driver = {
    .dialect = {.integer_type = "INTEGER",
                .name_type = "TEXT",
                .text_type = "TEXT",
                .bytes_type = "BLOB",
                .table_options = "",
                .clustered_option = " WITHOUT ROWID",
                .defers_feed_index = true,
                .find_table = "SELECT 1 FROM sqlite_master WHERE name=?"},
    .one_writer = true,
    .connection_size = sizeof(session),
    .connect = connect_file,
    .adopt = adopt,
    .disconnect = disconnect,
    .begin = begin,
    .commit = commit,
    .rollback = rollback,
    .write = write_rows,
    .select = select_rows,
};

static osf_status configure(osf_sql_store *store, const osf_properties *properties, osf_error **err)
{
    const char *path;

    OSF_TRY(osf_properties_path(properties, "path", "osflow.db", &path, err));
    OSF_TRY(osf_arena_keep(store->arena, path, &path));
    store->settings = path;
    return OSF_OK;
}

static osf_status open_store(const osf_properties *properties, osf_store **store, osf_error **err)
{
    return osf_sql_open(&osf_sqlite_store, &driver, configure, properties, store, err);
}

static const char *const keys[] = {"path", OSF_SQL_KEYS, NULL};

const osf_store_class osf_sqlite_store = {OSF_SQL_OPERATIONS, .keys = keys, .open = open_store};
