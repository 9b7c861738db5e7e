/* What the SQL stores must do besides, checked on each with a connection of the application's. */
#include "tests/stores/fixture.h"

#include <stdlib.h>

enum { WORKERS = 8, ROUNDS = 10, BRANCHES = 1000 };

static const char *class_name;
static database db;
static osf_store *store;

static int open_fresh(void **state)
{
    db = new_database(class_name);
    store = open_store(class_name, db.properties);
    return 0;
}

static int close_fresh(void **state)
{
    close_store(store);
    close_database(&db);
    return 0;
}

static void reopen(const char *const *properties)
{
    close_store(store);
    store = open_store(class_name, properties);
}

static void what_was_committed_is_there_after_reopening_and_in_plain_sql(void **state)
{
    assert_ok(commit_step(store, 1, 1, &err));
    assert_ok(commit_step(store, 1, 2, &err));
    reopen(db.properties);
    assert_int_equal(stored_revision(store, 1), 2);
    assert_string_equal(run_sql(&db, "SELECT state FROM osf_instance WHERE initiator='ann'"), "activated");
    assert_contains(run_sql(&db, "SELECT live FROM osf_instance"), "\"owner\":\"bo\"");
    assert_string_equal(run_sql(&db, "SELECT SUM(token) FROM osf_step WHERE owner='bo'"), "2");
    assert_string_equal(run_sql(&db, "SELECT COUNT(*) FROM osf_history WHERE caller='bo'"), "2");
    assert_string_equal(run_sql(&db, "SELECT COUNT(*) FROM osf_step WHERE owner IN ('Bo','bo ')"), "0");
}

static void a_newer_schema_is_refused(void **state)
{
    assert_ok(commit_step(store, 1, 1, &err));
    run_sql(&db, "UPDATE osf_meta SET number=99 WHERE name='schema_version'");
    reopen(db.properties);
    assert_fails(commit_step(store, 1, 2, &err), OSF_ESTORE, "schema version 99, which is newer");
    assert_string_equal(run_sql(&db, "SELECT revision FROM osf_instance"), "1");
}

static bool start_instances(int index, void *data)
{
    osf_source source = {.name = "leave", .bytes = {"<workflow/>", 11}};
    osf_error *error = NULL;
    osf_status status = store->type->save_source(store, &source, &error);

    for (int i = 0; i < ROUNDS && status == OSF_OK; i++) {
        osf_id id;
        status = store->type->reserve_ids(store, 3, &id, &error);
        if (status == OSF_OK)
            status = commit_step(store, id, 1, &error);
    }
    if (error)
        print_error("%s\n", osf_error_message(error));
    return status == OSF_OK && source.version == 1;
}

static void many_processes_start_on_an_empty_database(void **state)
{
    in_processes(WORKERS, start_instances, NULL);
    assert_int_equal(strtol(run_sql(&db, "SELECT COUNT(*) FROM osf_instance"), NULL, 10), WORKERS * ROUNDS);
}

static void a_store_in_use_serves_both_sides_of_a_fork(void **state)
{
    assert_true(start_instances(0, NULL));
    in_processes(WORKERS, start_instances, NULL);
    assert_true(start_instances(0, NULL));
    assert_int_equal(strtol(run_sql(&db, "SELECT COUNT(*) FROM osf_instance"), NULL, 10), (WORKERS + 2) * ROUNDS);
}

static osf_change *branches(int64_t revision, int first, const char *last_owner)
{
    osf_change *change = step_change(test_arena(), 1, revision, "bo");
    osf_array *tokens = &((osf_instance *)change->instance)->tokens;

    tokens->count = 0;
    for (int id = first; id <= BRANCHES; id++) {
        osf_token *token = OSF_NEW(test_arena(), osf_token);
        *token = (osf_token){.id = id, .activity = "2", .owner = id == BRANCHES ? last_owner : "bo"};
        assert_ok(osf_array_add(tokens, test_arena(), token));
    }
    seal(test_arena(), change);
    return change;
}

static void only_the_steps_that_changed_are_written(void **state)
{
    osf_change *before = branches(1, 1, "bo");
    osf_change *after = branches(2, 301, "cy");

    assert_ok(commit_change(store, before, &err));
    run_sql(&db, "UPDATE osf_step SET status='untouched'");
    after->old_image = before->image;
    assert_ok(commit_change(store, after, &err));
    assert_string_equal(run_sql(&db, "SELECT COUNT(*) FROM osf_step"), "700");
    assert_string_equal(run_sql(&db, "SELECT COUNT(*) FROM osf_step WHERE status='untouched'"), "699");
    assert_string_equal(run_sql(&db, "SELECT token FROM osf_step WHERE owner='cy'"), "1000");
}

static void a_damaged_row_is_an_error(void **state)
{
    static const char *const damages[] = {"live='{'",     "live='{\"tokens\":7}'", "live=NULL",
                                          "state='gone'", "workflow=X'ff'",        "revision=0"};
    osf_span image;
    osf_array rows = {0};

    for (int i = 0; i < (int)OSF_COUNT(damages); i++) {
        if (strstr(damages[i], "X'") && strcmp(class_name, "postgresql") == 0)
            continue; /* which takes only UTF-8 */
        assert_ok(commit_step(store, i + 1, 1, &err));
        run_sql(&db, osf_arena_format(test_arena(), "UPDATE osf_instance SET %s WHERE id=%d", damages[i], i + 1));
        assert_fails(store->type->load(store, i + 1, test_arena(), &image, &err), OSF_ESTORE,
                     "osf_instance is damaged");
    }
    run_sql(&db, "UPDATE osf_history SET previous='[true]'");
    assert_fails(
        store->type->load_history(store, &(osf_history_range){.instance = 1, .before = 9}, test_arena(), &rows, &err),
        OSF_ESTORE, "instance 1 in the table osf_history");
    run_sql(&db, "INSERT INTO osf_source VALUES ('leave',1,NULL,0,9,'short')");
    assert_fails(store->type->load_source(store, test_arena(), &(osf_source){.name = "leave"}, &err), OSF_ESTORE,
                 "osf_source is damaged");
}

/* Instance 1 has a history row in the way, and instance 2 was deleted. */
static bool advance(int index, void *data)
{
    for (int i = 0; i < ROUNDS; i++) {
        osf_status wanted = index == 0 ? OSF_ESTORE : index == 1 ? OSF_ECONFLICT : OSF_OK;
        if (commit_step(store, index + 1, wanted == OSF_OK ? i + 2 : 2, NULL) != wanted)
            return false;
    }
    return true;
}

static void a_broken_or_deleted_instance_fails_no_other(void **state)
{
    for (int i = 1; i <= WORKERS; i++)
        assert_ok(commit_step(store, i, 1, &err));
    run_sql(&db, "UPDATE osf_history SET sequence=2 WHERE instance=1");
    run_sql(&db, "DELETE FROM osf_instance WHERE id=2");
    in_threads(WORKERS, advance, NULL);
    assert_int_equal(stored_revision(store, 1), 1);
    assert_int_equal(stored_revision(store, 2), 0);
    assert_int_equal(stored_revision(store, WORKERS), ROUNDS + 1);
}

static void a_lock_that_is_never_released_ends_in_busy(void **state)
{
    reopen(test_store_with(db.properties, "timeout", "1"));
    assert_ok(commit_step(store, 1, 1, &err));
    run_sql(&db, "BEGIN");
    run_sql(&db, "UPDATE osf_instance SET revision=7");
    assert_int_equal(stored_revision(store, 1), 1);
    assert_fails(commit_step(store, 1, 2, &err), OSF_EBUSY, "ock");
    run_sql(&db, "ROLLBACK");
    assert_ok(commit_step(store, 1, 2, &err));
}

static void work_in_transaction(const char *end)
{
    osf_store *joined;
    osf_id id;
    const osf_change *half_wrong[] = {step_change(test_arena(), 8, 1, "bo"), step_change(test_arena(), 9, 2, "bo")};

    run_sql(&db, "BEGIN");
    run_sql(&db, "INSERT INTO orders VALUES (1)");
    assert_ok(store->type->join(store, db.handle, &joined, &err));
    assert_ok(joined->type->reserve_ids(joined, 1, &id, &err));
    assert_ok(commit_step(joined, 7, 1, &err));
    assert_ok(commit_change(joined, step_change(test_arena(), 7, 2, "镕'\\😀"), &err));
    assert_fails(joined->type->commit(joined, &(osf_change_set){2, half_wrong, NULL, test_arena()}, &err),
                 OSF_ECONFLICT, "");
    assert_int_equal(stored_revision(joined, 7), 2);
    run_sql(&db, end);
    assert_fails(commit_step(joined, 7, 3, &err), OSF_EARGUMENT, "no transaction open");
    close_store(joined);
}

static void a_joined_store_commits_and_rolls_back_with_the_application(void **state)
{
    osf_span image;

    if (strcmp(class_name, "mysql") == 0) {
        run_sql(&db, "SET NAMES gbk");
        run_sql(&db, "SET sql_mode='ANSI,NO_BACKSLASH_ESCAPES'");
    }
    run_sql(&db, "CREATE TABLE orders (id INT)");
    work_in_transaction("ROLLBACK");
    assert_string_equal(run_sql(&db, "SELECT COUNT(*) FROM orders"), "0");
    assert_int_equal(stored_revision(store, 7), 0);

    work_in_transaction("COMMIT");
    assert_string_equal(run_sql(&db, "SELECT COUNT(*) FROM orders"), "1");
    assert_int_equal(stored_revision(store, 8), 0);
    assert_ok(store->type->load(store, 7, test_arena(), &image, &err));
    assert_non_null(memmem(image.data, image.size, "镕'\\😀", sizeof "镕'\\😀"));
}

static void joining_needs_a_transaction_on_the_same_database(void **state)
{
    database other = new_database(class_name);
    osf_store *joined;

    assert_fails(store->type->join(store, db.handle, &joined, &err), OSF_EARGUMENT, "no transaction open");
    run_sql(&other, "BEGIN");
    assert_fails(store->type->join(store, other.handle, &joined, &err), OSF_EARGUMENT, "another database");
    close_database(&other);
}

static void the_application_may_close_its_connection_first(void **state)
{
    osf_store *joined;

    run_sql(&db, "BEGIN");
    assert_ok(store->type->join(store, db.handle, &joined, &err));
    assert_ok(commit_step(joined, 1, 1, &err));
    run_sql(&db, "COMMIT");
    close_database(&db);
    close_store(joined);
    db = new_database(class_name);
    assert_int_equal(stored_revision(store, 1), 1);
}

static int allocations_left;

static void *scarce_memory(void *block, size_t size)
{
    return allocations_left-- == 0 ? NULL : realloc(block, size);
}

static void running_out_of_memory_changes_nothing(void **state)
{
    const osf_change *change = step_change(test_arena(), 1, 2, "bo");
    osf_status status = OSF_ENOMEM;
    int failures = 0;

    assert_ok(commit_step(store, 1, 1, &err));
    for (; status == OSF_ENOMEM; failures++) {
        assert_string_equal(run_sql(&db, "SELECT revision FROM osf_instance"), "1");
        reopen(db.properties);
        allocations_left = failures + 1; /* the first is commit_change()'s own */
        osf_set_allocator(scarce_memory, free);
        status = commit_change(store, change, NULL);
        osf_set_allocator(realloc, free);
    }
    assert_int_equal(status, OSF_OK);
    assert_true(failures > 3);
    assert_int_equal(stored_revision(store, 1), 2);
}

int main(void)
{
#define ON_FRESH_DATABASE(test) cmocka_unit_test_setup_teardown(test, open_fresh, close_fresh)
    const struct CMUnitTest tests[] = {
        ON_FRESH_DATABASE(what_was_committed_is_there_after_reopening_and_in_plain_sql),
        ON_FRESH_DATABASE(a_newer_schema_is_refused),
        ON_FRESH_DATABASE(many_processes_start_on_an_empty_database),
        ON_FRESH_DATABASE(a_store_in_use_serves_both_sides_of_a_fork),
        ON_FRESH_DATABASE(only_the_steps_that_changed_are_written),
        ON_FRESH_DATABASE(a_damaged_row_is_an_error),
        ON_FRESH_DATABASE(a_broken_or_deleted_instance_fails_no_other),
        ON_FRESH_DATABASE(a_lock_that_is_never_released_ends_in_busy),
        ON_FRESH_DATABASE(a_joined_store_commits_and_rolls_back_with_the_application),
        ON_FRESH_DATABASE(joining_needs_a_transaction_on_the_same_database),
        ON_FRESH_DATABASE(the_application_may_close_its_connection_first),
        ON_FRESH_DATABASE(running_out_of_memory_changes_nothing),
    };

    int failed = 0;

    for (size_t i = 1; i < TEST_STORE_COUNT; i++) {
        class_name = test_store_classes[i];
        failed += cmocka_run_group_tests_name(class_name, tests, NULL, NULL);
    }
    return failed;
}
