#include "tests/stores/fixture.h"

#include "lib/basics/properties.h"
#include "lib/configuration/builtins.h"
#include "tests/support/mariadb.h"

#ifdef HAVE_POSTGRESQL
#include "tests/support/postgresql.h"
#endif

#include <pthread.h>
#include <sqlite3.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WORKER_MAX = 32, SOME_TIME = 1800000000 };

typedef struct worker {
    pthread_t thread;
    pthread_barrier_t *start;
    bool (*work)(int index, void *data);
    void *data;
    int index;
    bool succeeded;
} worker;

osf_status try_open(const char *class_name, const char *const *properties, osf_store **store, osf_error **err)
{
    const osf_named_class *named = osf_builtin_stores;
    osf_properties *parsed;

    while (strcmp(named->name, class_name) != 0)
        named++;

    const osf_store_class *type = named->type;
    OSF_TRY(osf_properties_from_list(test_arena(), properties, &parsed, err));
    OSF_TRY(osf_properties_check(parsed, type->keys, "the store", err));
    return type->open(parsed, store, err);
}

osf_store *open_store(const char *class_name, const char *const *properties)
{
    osf_store *store = NULL;

    assert_ok(try_open(class_name, properties, &store, &err));
    return store;
}

void close_store(osf_store *store)
{
    store->type->close(store);
}

static osf_instance *instance_at(osf_arena *arena, osf_id id, int64_t revision, const char *owner)
{
    osf_instance *instance = OSF_NEW(arena, osf_instance);
    osf_token *token = OSF_NEW(arena, osf_token);

    *token = (osf_token){.id = revision, .activity = "2", .status = "Queued", .owner = owner, .started = SOME_TIME};
    instance->entry = (osf_entry){.id = id,
                                  .revision = revision,
                                  .workflow = "leave",
                                  .version = 1,
                                  .state = OSF_ACTIVATED,
                                  .initiator = "ann",
                                  .started = SOME_TIME};
    instance->last_key = revision;
    instance->history_count = revision;
    assert_ok(osf_array_add(&instance->tokens, arena, token));
    return instance;
}

void seal(osf_arena *arena, osf_change *change)
{
    assert_ok(osf_instance_pack(arena, change->instance, &change->image));
}

osf_change *step_change(osf_arena *arena, osf_id id, int64_t revision, const char *owner)
{
    osf_change *change = OSF_NEW(arena, osf_change);
    osf_history_row *row = OSF_NEW(arena, osf_history_row);

    *row = (osf_history_row){.sequence = revision,
                             .token = revision - 1,
                             .activity = revision % 2 ? "odd" : "even",
                             .caller = owner,
                             .ended = SOME_TIME};
    change->instance = instance_at(arena, id, revision, owner);
    change->old_revision = revision - 1;
    if (revision > 1)
        assert_ok(osf_instance_pack(arena, instance_at(arena, id, revision - 1, owner), &change->old_image));
    assert_ok(osf_array_add(&change->history, arena, row));
    seal(arena, change);
    return change;
}

osf_status commit_change(osf_store *store, const osf_change *change, osf_error **err)
{
    osf_change_set set = {.count = 1, .changes = &change, .scratch = osf_arena_new()};
    osf_status status = store->type->commit(store, &set, err);

    osf_arena_free(set.scratch);
    return status;
}

osf_status commit_step(osf_store *store, osf_id id, int64_t revision, osf_error **err)
{
    osf_arena *arena = osf_arena_new();
    osf_status status = commit_change(store, step_change(arena, id, revision, "bo"), err);

    osf_arena_free(arena);
    return status;
}

void assert_first_use_fails(const char *class_name, const char *const *properties, osf_status status, const char *part)
{
    osf_store *store = open_store(class_name, properties);
    osf_error *error = NULL;
    osf_status outcome = commit_step(store, 1, 1, &error);

    assert_null(strstr(osf_error_message(error), "secret"));
    test_check_outcome(outcome, error, status, part, __FILE__, __LINE__);
    close_store(store);
}

void assert_usable(const char *class_name, const char *const *properties, osf_id id)
{
    osf_store *store = open_store(class_name, properties);

    assert_ok(commit_step(store, id, 1, &err));
    close_store(store);
}

int64_t stored_revision(osf_store *store, osf_id id)
{
    osf_span image;
    osf_instance instance;
    osf_error *error = NULL;
    osf_status status = store->type->load(store, id, test_arena(), &image, &error);

    if (status == OSF_ENOTFOUND && !error)
        return 0;
    test_check_outcome(status, error, OSF_OK, "", __FILE__, __LINE__);
    assert_ok(osf_instance_unpack(test_arena(), image, &instance));
    return instance.entry.revision;
}

static void *run_worker(void *data)
{
    worker *self = data;

    pthread_barrier_wait(self->start);
    self->succeeded = self->work(self->index, self->data);
    return NULL;
}

void in_threads(int count, bool (*work)(int index, void *data), void *data)
{
    worker workers[WORKER_MAX];
    pthread_barrier_t start;
    int succeeded = 0;

    pthread_barrier_init(&start, NULL, (unsigned)count);
    for (int i = 0; i < count; i++) {
        workers[i] = (worker){.start = &start, .work = work, .data = data, .index = i};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, run_worker, &workers[i]), 0);
    }
    for (int i = 0; i < count; i++) {
        pthread_join(workers[i].thread, NULL);
        succeeded += workers[i].succeeded;
    }
    pthread_barrier_destroy(&start);
    assert_int_equal(succeeded, count);
}

void in_processes(int count, bool (*work)(int index, void *data), void *data)
{
    pid_t children[WORKER_MAX];
    int gate[2];
    int succeeded = 0;
    char nothing;

    assert_int_equal(pipe(gate), 0);
    for (int i = 0; i < count; i++) {
        children[i] = fork();
        assert_true(children[i] >= 0);
        if (children[i] == 0) {
            close(gate[1]);
            _exit(read(gate[0], &nothing, 1) == 0 && work(i, data) ? 0 : 1);
        }
    }
    close(gate[0]);
    close(gate[1]);
    for (int i = 0, status; i < count; i++)
        succeeded += waitpid(children[i], &status, 0) > 0 && status == 0;
    assert_int_equal(succeeded, count);
}

static bool is_on(const database *db, const char *class_name)
{
    return strcmp(db->class_name, class_name) == 0;
}

database new_database(const char *class_name)
{
    return open_database(class_name, test_store_properties(class_name));
}

database open_database(const char *class_name, const char *const *properties)
{
    database db = {class_name, properties, NULL};
    sqlite3 *file;

    if (is_on(&db, "sqlite")) {
        assert_int_equal(sqlite3_open(test_store_property(db.properties, "path"), &file), SQLITE_OK);
        db.handle = file;
#ifdef HAVE_POSTGRESQL
    } else if (is_on(&db, "postgresql")) {
        db.handle = test_postgresql_connect(test_store_property(db.properties, "schema"));
#endif
    } else {
        db.handle = test_mariadb_connect(test_store_property(db.properties, "database"));
    }
    return db;
}

void close_database(database *db)
{
    if (is_on(db, "sqlite"))
        assert_int_equal(sqlite3_close(db->handle), SQLITE_OK);
#ifdef HAVE_POSTGRESQL
    else if (is_on(db, "postgresql"))
        PQfinish(db->handle);
#endif
    else
        mysql_close(db->handle);
}

static int keep_cell(void *cell, int width, char **cells, char **names)
{
    *(const char **)cell = osf_arena_format(test_arena(), "%s", cells[0] ? cells[0] : "NULL");
    return 0;
}

const char *run_sql(database *db, const char *sql)
{
    const char *cell = "";

    if (is_on(db, "sqlite")) {
        if (sqlite3_exec(db->handle, sql, keep_cell, &cell, NULL) != SQLITE_OK)
            fail_msg("%s: %s", sql, sqlite3_errmsg(db->handle));
        return cell;
    }
#ifdef HAVE_POSTGRESQL
    if (is_on(db, "postgresql")) {
        PGresult *answer = PQexec(db->handle, sql);
        if (*PQerrorMessage(db->handle))
            fail_msg("%s: %s", sql, PQerrorMessage(db->handle));
        if (PQntuples(answer) > 0)
            keep_cell(&cell, 1, (char *[]){PQgetisnull(answer, 0, 0) ? NULL : PQgetvalue(answer, 0, 0)}, NULL);
        PQclear(answer);
        return cell;
    }
#endif
    if (mysql_query(db->handle, sql) != 0)
        fail_msg("%s: %s", sql, mysql_error(db->handle));

    MYSQL_RES *result = mysql_store_result(db->handle);
    for (MYSQL_ROW row; result && (row = mysql_fetch_row(result));)
        keep_cell(&cell, 1, row, NULL);
    mysql_free_result(result);
    return cell;
}
