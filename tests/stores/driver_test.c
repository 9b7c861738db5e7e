/* What is particular to one store or its driver, and a commit that the network cuts off. */
#include "persistence/memory/memory.h"
#include "persistence/sqlite/gather.h"
#include "tests/stores/fixture.h"
#include "tests/support/mariadb.h"
#include "tests/support/proxy.h"
#include "tests/support/server.h"

#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* Each leaves behind blocks of the sizes that the others have outgrown too. */
static void instances_that_grow_in_step_do_not_fill_the_pool(void **state)
{
    enum { INSTANCES = 4 * MEMORY_PAGE_SLOTS, REVISIONS = 30 };
    osf_store *store = open_store("memory", test_store_properties("memory"));
    osf_history_range all = {.instance = 1, .before = INT64_MAX};
    osf_array rows = {0};

    for (int64_t revision = 1; revision <= REVISIONS; revision++)
        for (osf_id id = 1; id <= INSTANCES; id++)
            assert_ok(commit_step(store, id, revision, &err));
    assert_in_range(((memory_store *)store)->supply.reserved / INSTANCES, 1, MEMORY_LARGEST_POOLED);
    assert_int_equal(stored_revision(store, 1), REVISIONS);
    assert_ok(store->type->load_history(store, &all, test_arena(), &rows, &err));
    assert_int_equal(rows.count, REVISIONS);
    close_store(store);
}

static void a_file_that_cannot_be_used_is_named(void **state)
{
    const char *const missing[] = {"path", test_path("absent/osflow.db"), NULL};
    const char *const foreign[] = {"path", test_write("notes.txt", "These words are no SQLite header."), NULL};

    assert_first_use_fails("sqlite", missing, OSF_ESTORE, "absent/osflow.db: SQLite: unable to open");
    assert_first_use_fails("sqlite", foreign, OSF_ESTORE, "notes.txt: SQLite: file is not a database");
}

static void copy_file(const char *from, const char *to)
{
    FILE *in = fopen(from, "rb");
    FILE *out = fopen(to, "wb");
    char bytes[BUFSIZ];

    assert_true(in && out);
    for (size_t size; (size = fread(bytes, 1, sizeof bytes, in)) > 0;)
        assert_int_equal(fwrite(bytes, 1, size, out), size);
    assert_int_equal(fclose(in) | fclose(out), 0);
}

/* Pages that outgrow the cache are logged early and rewritten, so SQLite reads frames back to mend their checksums. */
static void a_gathered_commit_larger_than_the_cache_is_recovered_from_the_log(void **state)
{
    static osf_gathering gathering;
    const char *const live[] = {"path", test_path("live.db"), NULL};
    const char *const crashed[] = {"path", test_path("crashed.db"), NULL};
    database db = open_database("sqlite", live);

    assert_int_equal(sqlite3_exec(db.handle,
                                  "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=30;"
                                  "CREATE TABLE t (number, filler); BEGIN IMMEDIATE;"
                                  "WITH n(i) AS (SELECT 1 UNION ALL SELECT i+1 FROM n WHERE i<100)"
                                  "INSERT INTO t SELECT 2, zeroblob(3000) FROM n; UPDATE t SET number=3;"
                                  "INSERT INTO t VALUES (4, zeroblob(20000))",
                                  NULL, NULL, NULL),
                     SQLITE_OK);
    osf_gathering_begin(&gathering, db.handle);
    run_sql(&db, "COMMIT");
    osf_gathering_end(&gathering);
    copy_file(live[1], crashed[1]);
    copy_file(test_path("live.db-wal"), test_path("crashed.db-wal"));
    close_database(&db);

    db = open_database("sqlite", crashed);
    assert_string_equal(run_sql(&db, "SELECT SUM(number) FROM t"), "304");
    close_database(&db);
}

/* INDEXED BY fails if the planner cannot use the index. */
static void sqlite_can_use_each_index_and_gets_that_of_the_feed_when_it_is_read(void **state)
{
    static const char indexes[] =
        "FROM sqlite_master m, pragma_index_info(m.name) c WHERE m.sql LIKE 'CREATE INDEX%' AND c.seqno=0";
    static const char count_feed[] = "SELECT COUNT(*) FROM sqlite_master WHERE name='osf_history_feed'";
    database db = new_database("sqlite");
    osf_store *store = open_store("sqlite", db.properties);
    osf_feed_stretch stretch = {0};

    assert_ok(commit_step(store, 1, 1, &err));
    assert_string_equal(run_sql(&db, count_feed), "0");
    assert_ok(store->type->read_feed(store, 0, 10, test_arena(), &stretch, &err));
    assert_int_equal(stretch.items.count, 1);
    assert_string_equal(run_sql(&db, count_feed), "1");

    const char *queries = run_sql(&db, osf_arena_format(test_arena(),
                                                        "SELECT group_concat(printf('SELECT 1 FROM %%s INDEXED BY %%s "
                                                        "WHERE %%s=1',m.tbl_name,m.name,c.name),';') %s",
                                                        indexes));
    assert_contains(queries, "osf_job INDEXED BY osf_job_queue");
    run_sql(&db, queries);
    close_store(store);
    close_database(&db);
}

static void wrong_properties_are_refused_on_opening(void **state)
{
    const char *const *good = test_store_properties("mysql");
    const char *const *with_ca = test_store_with(good, "tls-ca", test_path("ca.pem"));
    osf_store *store;

    assert_fails(try_open("mysql", test_store_with(good, "database", NULL), &store, &err), OSF_ECONFIG, "\"database\"");
    assert_fails(try_open("mysql", test_store_with(good, "tls", "yes"), &store, &err), OSF_ECONFIG, "verify");
    assert_fails(try_open("mysql", test_store_with(good, "pool-size", "0"), &store, &err), OSF_ECONFIG, "pool-size");
    assert_fails(try_open("mysql", test_store_with(good, "socket", test_mariadb_socket()), &store, &err), OSF_ECONFIG,
                 "either");
    assert_fails(try_open("mysql", test_store_with(with_ca, "tls", "off"), &store, &err), OSF_ECONFIG, "no effect");
}

static void a_refused_login_says_why_and_keeps_the_secrets(void **state)
{
    const char *const *good = test_store_properties("mysql");
    const char *const *user = test_store_with(good, "user", "secret_user");

    test_mariadb_run("CREATE USER secret_user@'127.0.0.1' IDENTIFIED BY 'secret-right'");
    test_mariadb_run("GRANT ALL ON *.* TO secret_user@'127.0.0.1'");
    assert_first_use_fails("mysql", test_store_with(user, "password", "secret-wrong"), OSF_ESTORE, "\"password\"");
    assert_first_use_fails("mysql", test_store_with(good, "database", "secret_name"), OSF_ESTORE, "\"database\"");
    assert_usable("mysql", test_store_with(user, "password", "secret-right"), 1);
}

static void a_socket_serves_instead_of_a_port(void **state)
{
    const char *const *unplaced =
        test_store_with(test_store_with(test_store_properties("mysql"), "host", NULL), "port", NULL);

    assert_usable("mysql", test_store_with(unplaced, "socket", test_mariadb_socket()), 1);
}

static void a_store_outlives_its_server(void **state)
{
    osf_store *store = open_store("mysql", test_store_properties("mysql"));

    assert_ok(commit_step(store, 1, 1, &err));
    test_mariadb_kill();
    test_mariadb_start(NULL);
    assert_ok(commit_step(store, 1, 2, &err));
    test_mariadb_kill();
    assert_fails(commit_step(store, 1, 3, &err), OSF_EBUSY, "cannot reach");
    test_mariadb_start(NULL);
    assert_int_equal(stored_revision(store, 1), 2);
    close_store(store);
}

static void a_server_that_stops_answering_times_out(void **state)
{
    osf_store *store = open_store("mysql", test_store_with(test_store_properties("mysql"), "timeout", "1"));
    osf_span image;

    assert_ok(commit_step(store, 1, 1, &err));
    assert_int_equal(kill(test_mariadb_pid(), SIGSTOP), 0);
    assert_int_equal(waitpid(test_mariadb_pid(), NULL, WUNTRACED), test_mariadb_pid());
    osf_status status = store->type->load(store, 1, test_arena(), &image, NULL);
    assert_int_equal(kill(test_mariadb_pid(), SIGCONT), 0);
    assert_int_equal(status, OSF_EBUSY);
    assert_int_equal(stored_revision(store, 1), 1);
    close_store(store);
}

enum { CALLERS = 16, COMMITS_EACH = 50 };

static bool take_steps(int index, void *store)
{
    for (int revision = 1; revision <= COMMITS_EACH; revision++)
        if (commit_step(store, index + 1, revision, NULL) != OSF_OK)
            return false;
    return true;
}

static long server_count(database *db, const char *name)
{
    assert_int_equal(mysql_query(db->handle, osf_arena_format(test_arena(), "SHOW GLOBAL STATUS LIKE '%s'", name)), 0);

    MYSQL_RES *result = mysql_store_result(db->handle);
    long count = strtol(mysql_fetch_row(result)[1], NULL, 10);
    mysql_free_result(result);
    return count;
}

/* A group that always failed would go unnoticed elsewhere, because its members then succeed alone. */
static void commits_that_come_together_share_a_transaction(void **state)
{
    database db = new_database("mysql");
    osf_store *store = open_store("mysql", db.properties);
    long commits = server_count(&db, "com_commit");
    long rollbacks = server_count(&db, "com_rollback");

    in_threads(CALLERS, take_steps, store);
    assert_in_range(server_count(&db, "com_commit") - commits, COMMITS_EACH, CALLERS * COMMITS_EACH - 1);
    assert_int_equal(server_count(&db, "com_rollback"), rollbacks);
    close_store(store);
    close_database(&db);
}

/* Enough commits of one shape for it to be prepared. */
enum { HABIT = 40 };

static void take_steps_up_to(osf_store *store, osf_id id, int64_t last)
{
    for (int64_t revision = 1; revision <= last; revision++)
        assert_ok(commit_step(store, id, revision, &err));
}

static bool is_mariadb(database *db)
{
    return strstr(run_sql(db, "SELECT VERSION()"), "MariaDB") != NULL;
}

static void commits_of_one_shape_are_prepared_and_still_meet_conflicts(void **state)
{
    database db = new_database("mysql");
    osf_store *store = open_store("mysql", db.properties);
    long executed = server_count(&db, "com_stmt_execute");

    for (osf_id id = 1; id <= HABIT; id++)
        take_steps_up_to(store, id, 2);
    assert_int_equal(server_count(&db, "com_stmt_execute") > executed, is_mariadb(&db));
    assert_int_equal(commit_step(store, 1, 1, NULL), OSF_ECONFLICT);
    assert_int_equal(commit_step(store, 1, 2, NULL), OSF_ECONFLICT);
    assert_int_equal(commit_step(store, HABIT + 1, 2, NULL), OSF_ECONFLICT);
    assert_ok(commit_change(store, step_change(test_arena(), 1, 3, "d'Ävila\\?"), &err));
    assert_ok(commit_change(store, step_change(test_arena(), 2, 3, "李?"), &err));
    assert_string_equal(run_sql(&db, "SELECT owner FROM osf_step WHERE instance=1"), "d'Ävila\\?");
    assert_string_equal(run_sql(&db, "SELECT owner FROM osf_step WHERE instance=2"), "李?");
    assert_string_equal(run_sql(&db, "SELECT SUM(revision) FROM osf_instance"), "82");
    close_store(store);
    close_database(&db);
}

static void a_server_that_prepares_nothing_serves_as_well(void **state)
{
    osf_store *store = open_store("mysql", test_store_properties("mysql"));

    test_mariadb_run("SET GLOBAL max_prepared_stmt_count=0");
    take_steps_up_to(store, 1, HABIT);
    test_mariadb_run("SET GLOBAL max_prepared_stmt_count=DEFAULT");
    assert_int_equal(stored_revision(store, 1), HABIT);
    close_store(store);
}

/* At READ COMMITTED it has rows, so a replica never needs the parameters of a statement. */
static void the_binary_log_has_the_rows_of_a_prepared_commit(void **state)
{
    test_mariadb_kill();
    test_mariadb_start((const char *const[]){"--log-bin=changes", "--server-id=1", NULL});

    database db = new_database("mysql");
    osf_store *store = open_store("mysql", db.properties);
    take_steps_up_to(store, 77, HABIT);
    assert_int_equal(mysql_query(db.handle, "SHOW BINLOG EVENTS"), 0);

    MYSQL_RES *events = mysql_store_result(db.handle);
    int steps_ended = 0;
    for (MYSQL_ROW event; (event = mysql_fetch_row(events));) {
        enum { TYPE = 2 };
        steps_ended += strstr(event[TYPE], "Delete_rows") != NULL;
    }
    assert_int_equal(steps_ended, HABIT - 1);
    mysql_free_result(events);
    close_store(store);
    close_database(&db);
}

static _Atomic test_cut next_cut;

static test_cut cut_once(test_proxy *self)
{
    return atomic_exchange(&next_cut, CUT_NOTHING);
}

static void check_cut_on(const char *class_name, test_cut where, void (*after_cut)(test_proxy *self), osf_status wanted,
                         int64_t revision)
{
    const char *const *direct = test_store_with(test_store_properties(class_name), "timeout", "1");
    osf_store *rival = open_store(class_name, direct);
    test_proxy proxy = {.choose = cut_once, .after_cut = after_cut, .data = rival};

    assert_ok(commit_step(rival, 1, 1, &err));
    next_cut = where;
    test_proxy_open(&proxy, test_store_property(direct, "port"));
    test_proxy_start(&proxy);

    osf_store *store = open_store(class_name, test_store_with(direct, "port", proxy.port));
    assert_fails(commit_step(store, 1, 2, &err), wanted, "");
    close_store(store);
    test_proxy_close(&proxy);
    assert_int_equal(next_cut, CUT_NOTHING);
    assert_int_equal(stored_revision(rival, 1), revision);
    close_store(rival);
}

static void check_cut(test_cut where, void (*after_cut)(test_proxy *self), osf_status wanted, int64_t revision)
{
    enum { FIRST_SERVER = 2 };

    for (size_t i = FIRST_SERVER; i < TEST_STORE_COUNT; i++)
        check_cut_on(test_store_classes[i], where, after_cut, wanted, revision);
}

static void rival_does_the_same(test_proxy *self)
{
    commit_step(self->data, 1, 2, NULL);
}

static void rival_moves_on(test_proxy *self)
{
    commit_step(self->data, 1, 3, NULL);
}

static void a_commit_that_was_cut_off_finds_out_what_happened(void **state)
{
    check_cut(CUT_REQUEST, NULL, OSF_OK, 2);
    check_cut(CUT_AND_HOLD, NULL, OSF_OK, 2);
    check_cut(CUT_MIDWAY, NULL, OSF_OK, 2);
    check_cut(CUT_REPLY, NULL, OSF_OK, 2);
    check_cut(CUT_REQUEST, rival_does_the_same, OSF_ECONFLICT, 2);
}

static void so_does_one_that_was_prepared(void **state)
{
    const char *const *direct = test_store_with(test_store_properties("mysql"), "timeout", "1");
    test_proxy proxy = {.choose = cut_once};

    test_proxy_open(&proxy, test_store_property(direct, "port"));
    test_proxy_start(&proxy);

    osf_store *store = open_store("mysql", test_store_with(direct, "port", proxy.port));
    for (test_cut cut = CUT_REQUEST; cut < CUT_KINDS; cut++) {
        take_steps_up_to(store, cut, HABIT);
        next_cut = cut;
        assert_ok(commit_step(store, cut, HABIT + 1, &err));
        assert_int_equal(next_cut, CUT_NOTHING);
        assert_int_equal(stored_revision(store, cut), HABIT + 1);
    }
    close_store(store);
    test_proxy_close(&proxy);
}

static void a_commit_that_cannot_find_out_says_so(void **state)
{
    check_cut(CUT_REPLY, rival_moves_on, OSF_EUNKNOWN, 3);
    check_cut(CUT_REPLY, test_proxy_refuse, OSF_EUNKNOWN, 2);
}

static const char *make_certificate(const char *name)
{
    static const char script[] = TEST_CERTIFICATE_SCRIPT;
    const char *const arguments[] = {"sh", "-c", script, test_path(name), NULL};
    pid_t child;
    int status = -1;

    assert_int_equal(posix_spawn(&child, "/bin/sh", NULL, NULL, (char *const *)arguments, environ), 0);
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    return arguments[3];
}

static void tls_is_used_as_the_mode_says(void **state)
{
    const char *const *plain = test_store_properties("mysql");
    const char *certificate = make_certificate("server.pem");
    const char *const options[] = {osf_arena_format(test_arena(), "--ssl-cert=%s", certificate),
                                   osf_arena_format(test_arena(), "--ssl-key=%s.key", certificate),
                                   "--tls-version=TLSv1.2,TLSv1.3", "--require-secure-transport", NULL};

    assert_first_use_fails("mysql", test_store_with(plain, "tls", "required"), OSF_ESTORE, "TLS");
    assert_first_use_fails("mysql", test_store_with(plain, "tls", "verify"), OSF_ESTORE, "TLS");
    assert_usable("mysql", test_store_with(plain, "tls", "preferred"), 1);

    test_mariadb_kill();
    test_mariadb_start(options);
    assert_first_use_fails("mysql", plain, OSF_ESTORE, "MySQL server");
    assert_usable("mysql", test_store_with(plain, "tls", "preferred"), 2);
    assert_usable("mysql", test_store_with(plain, "tls", "required"), 3);
    assert_first_use_fails("mysql", test_store_with(plain, "tls", "verify"), OSF_ESTORE, "TLS");
    assert_first_use_fails("mysql", test_store_with(plain, "tls-ca", make_certificate("other.pem")), OSF_ESTORE, "TLS");

    /* Closing writes to the dead socket, which must not raise SIGPIPE. */
    osf_store *store = open_store("mysql", test_store_with(plain, "tls-ca", certificate));
    assert_ok(commit_step(store, 4, 1, &err));
    assert_ptr_not_equal(signal(SIGPIPE, SIG_DFL), SIG_ERR);
    test_mariadb_kill();
    close_store(store);
    test_mariadb_start(NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instances_that_grow_in_step_do_not_fill_the_pool),
        cmocka_unit_test(a_file_that_cannot_be_used_is_named),
        cmocka_unit_test(a_gathered_commit_larger_than_the_cache_is_recovered_from_the_log),
        cmocka_unit_test(sqlite_can_use_each_index_and_gets_that_of_the_feed_when_it_is_read),
        cmocka_unit_test(wrong_properties_are_refused_on_opening),
        cmocka_unit_test(a_refused_login_says_why_and_keeps_the_secrets),
        cmocka_unit_test(a_socket_serves_instead_of_a_port),
        cmocka_unit_test(a_store_outlives_its_server),
        cmocka_unit_test(a_server_that_stops_answering_times_out),
        cmocka_unit_test(commits_that_come_together_share_a_transaction),
        cmocka_unit_test(commits_of_one_shape_are_prepared_and_still_meet_conflicts),
        cmocka_unit_test(a_server_that_prepares_nothing_serves_as_well),
        cmocka_unit_test(a_commit_that_was_cut_off_finds_out_what_happened),
        cmocka_unit_test(so_does_one_that_was_prepared),
        cmocka_unit_test(a_commit_that_cannot_find_out_says_so),
        cmocka_unit_test(tls_is_used_as_the_mode_says),
        cmocka_unit_test(the_binary_log_has_the_rows_of_a_prepared_commit), /* last, as it keeps the log on */
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
