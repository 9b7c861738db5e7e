/* What is particular to PostgreSQL. */
#include "tests/stores/fixture.h"
#include "tests/support/postgresql.h"
#include "tests/support/proxy.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char class_name[] = "postgresql";

static const char *const *fresh_with(const char *key, const char *value)
{
    return test_store_with(test_store_properties(class_name), key, value);
}

static void wrong_properties_are_refused_on_opening(void **state)
{
    osf_store *store;

    assert_fails(try_open(class_name, fresh_with("user", NULL), &store, &err), OSF_ECONFIG, "\"user\"");
    assert_fails(try_open(class_name, fresh_with("host", "a,b"), &store, &err), OSF_ECONFIG, "one server");
    assert_fails(try_open(class_name, fresh_with("port", "0"), &store, &err), OSF_ECONFIG, "port");
}

static void a_refused_login_says_why_and_keeps_the_secrets(void **state)
{
    const char *const *user = test_store_with(fresh_with("user", "secret_user"), "schema", "Odd \"name\", this");

    test_postgresql_run("CREATE USER secret_user PASSWORD 'secret '' right';"
                        "CREATE SCHEMA \"Odd \"\"name\"\", this\" AUTHORIZATION secret_user");
    test_postgresql_run("CREATE DATABASE secret_latin ENCODING LATIN1 LOCALE_PROVIDER libc TEMPLATE template0");
    assert_first_use_fails(class_name, user, OSF_ESTORE, "\"password\"");
    assert_first_use_fails(class_name, test_store_with(user, "password", "secret-wrong"), OSF_ESTORE, "\"password\"");
    assert_first_use_fails(class_name, fresh_with("database", "secret_name"), OSF_ESTORE, "\"database\"");
    assert_first_use_fails(class_name, fresh_with("database", "secret_latin"), OSF_ESTORE, "UTF8");
    assert_first_use_fails(class_name, fresh_with("schema", "secret_name"), OSF_ESTORE, "\"schema\"");
    assert_usable(class_name, test_store_with(user, "password", "secret ' right"), 1);
}

static void a_socket_serves_instead_of_a_port(void **state)
{
    assert_usable(class_name, fresh_with("host", test_postgresql()->directory), 1);
}

static void notices_are_not_printed(void **state)
{
    const char *const *properties = fresh_with("user", "chatty");
    const char *path = test_write("stderr", "");
    int saved = dup(STDERR_FILENO);
    int file = open(path, O_WRONLY | O_CLOEXEC);
    struct stat written;

    test_postgresql_run("CREATE USER chatty SUPERUSER PASSWORD 'p'; ALTER USER chatty SET client_min_messages=debug5");

    osf_store *store = open_store(class_name, test_store_with(properties, "password", "p"));
    dup2(file, STDERR_FILENO);
    osf_status status = commit_step(store, 1, 1, NULL);
    close_store(store);
    dup2(saved, STDERR_FILENO);
    assert_int_equal(status, OSF_OK);
    assert_int_equal(fstat(file, &written), 0);
    assert_int_equal(written.st_size, 0);
    close(file);
    close(saved);
}

static void a_store_outlives_its_server(void **state)
{
    osf_store *store = open_store(class_name, test_store_properties(class_name));

    assert_ok(commit_step(store, 1, 1, &err));
    test_server_kill(test_postgresql());
    assert_fails(commit_step(store, 1, 2, &err), OSF_EBUSY, "cannot reach");
    test_server_start(test_postgresql(), NULL);
    assert_ok(commit_step(store, 1, 2, &err));
    test_postgresql_run("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name='osflow'");
    assert_ok(commit_step(store, 1, 3, &err));
    close_store(store);
}

static void a_server_that_never_answers_times_out(void **state)
{
    test_proxy mute = {0};

    test_proxy_open(&mute, test_postgresql()->port);
    assert_first_use_fails(class_name, test_store_with(fresh_with("port", mute.port), "timeout", "1"), OSF_EBUSY,
                           "cannot reach");
    close(mute.listener);
}

static void a_connection_that_stops_answering_is_replaced(void **state)
{
    database db = new_database(class_name);
    osf_store *store = open_store(class_name, test_store_with(db.properties, "timeout", "1"));
    osf_span image;

    assert_ok(commit_step(store, 1, 1, &err));

    const char *newest = run_sql(&db, "SELECT pid FROM pg_stat_activity WHERE application_name='osflow' "
                                      "ORDER BY backend_start DESC LIMIT 1");
    pid_t backend = (pid_t)strtol(newest, NULL, 10);
    assert_true(backend > 0);
    assert_int_equal(kill(backend, SIGSTOP), 0);
    osf_status status = store->type->load(store, 1, test_arena(), &image, NULL);
    assert_int_equal(kill(backend, SIGCONT), 0);
    assert_int_equal(status, OSF_OK);
    close_store(store);
    close_database(&db);
}

static void a_query_keeps_a_nul_and_cannot_write(void **state)
{
    osf_store *store = open_store(class_name, test_store_properties(class_name));
    osf_list *rows = osf_list_new(test_arena());
    const osf_value parameters[] = {osf_sized_text("a\0b", 3)};

    assert_ok(store->type->select(store, "SELECT ?", parameters, 1, test_arena(), rows, &err));

    osf_value cell = osf_list_get(osf_list_get(rows, 0).as.list, 0);
    assert_int_equal(cell.as.bytes.size, 3);
    assert_memory_equal(cell.as.bytes.data, "a\0b", 3);
    assert_fails(store->type->select(store, "SELECT 1 FROM osf_meta FOR UPDATE", NULL, 9, test_arena(), rows, &err),
                 OSF_ESTORE, "read-only");
    close_store(store);
}

static void the_applications_connection_is_left_as_it_was(void **state)
{
    database db = new_database(class_name);
    osf_store *store = open_store(class_name, db.properties);
    osf_store *joined;

    run_sql(&db, "BEGIN");
    assert_ok(store->type->join(store, db.handle, &joined, &err));
    assert_ok(commit_step(joined, 1, 1, &err));
    assert_fails(commit_step(joined, 1, 1, &err), OSF_ECONFLICT, "");
    assert_string_equal(run_sql(&db, "SELECT COUNT(*) FROM pg_prepared_statements"), "0");
    run_sql(&db, "SET client_encoding=GBK");
    assert_fails(commit_step(joined, 1, 2, &err), OSF_EARGUMENT, "UTF8");
    run_sql(&db, "COMMIT");
    close_store(joined);
    assert_int_equal(stored_revision(store, 1), 1);
    close_store(store);
    close_database(&db);
}

static const char *make_certificate(const char *name)
{
    test_server_run_script(test_postgresql(), TEST_CERTIFICATE_SCRIPT, name);
    return osf_arena_format(test_arena(), "%s/%s", test_postgresql()->directory, name);
}

static void tls_is_used_as_the_mode_says(void **state)
{
    const char *const *plain = test_store_properties(class_name);
    const char *certificate = make_certificate("server.pem");
    const char *const options[] = {"--ssl=on", "--ssl-cert-file=../server.pem", "--ssl-key-file=../server.pem.key",
                                   NULL};
    const char *const *trusting = test_store_with(plain, "tls-ca", certificate);

    assert_first_use_fails(class_name, test_store_with(plain, "tls", "required"), OSF_ESTORE, "TLS");
    assert_usable(class_name, test_store_with(plain, "tls", "preferred"), 1);

    test_server_kill(test_postgresql());
    test_server_run_script(test_postgresql(), "sed -i 's/^host /hostssl /' data/pg_hba.conf", "sh");
    test_server_start(test_postgresql(), options);
    assert_first_use_fails(class_name, plain, OSF_ESTORE, "pg_hba.conf");
    assert_usable(class_name, test_store_with(plain, "tls", "preferred"), 2);
    assert_usable(class_name, test_store_with(plain, "tls", "required"), 3);
    assert_usable(class_name, trusting, 4);
    assert_first_use_fails(class_name, test_store_with(plain, "tls", "verify"), OSF_ESTORE, "TLS");
    assert_first_use_fails(class_name, test_store_with(trusting, "host", "localhost"), OSF_ESTORE, "TLS");
    assert_first_use_fails(class_name, test_store_with(plain, "tls-ca", make_certificate("other.pem")), OSF_ESTORE,
                           "TLS");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_properties_are_refused_on_opening),
        cmocka_unit_test(a_refused_login_says_why_and_keeps_the_secrets),
        cmocka_unit_test(a_socket_serves_instead_of_a_port),
        cmocka_unit_test(notices_are_not_printed),
        cmocka_unit_test(a_store_outlives_its_server),
        cmocka_unit_test(a_server_that_never_answers_times_out),
        cmocka_unit_test(a_connection_that_stops_answering_is_replaced),
        cmocka_unit_test(a_query_keeps_a_nul_and_cannot_write),
        cmocka_unit_test(the_applications_connection_is_left_as_it_was),
        cmocka_unit_test(tls_is_used_as_the_mode_says),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
