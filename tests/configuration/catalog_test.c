/* Versions, threads and memory, with a factory of the test's own. */
#include "lib/definitions/catalog.h"
#include "lib/kernel/configuration.h"
#include "tests/configuration/fixture.h"

#include <pthread.h>
#include <semaphore.h>
#include <sqlite3.h>
#include <stdlib.h>

enum { THREADS = 6 };

static osf_configuration *configuration;
static const char *served;
static atomic_int fetches;
static sem_t entered;
static sem_t released;
static atomic_long blocks;
static atomic_long allocations_left = -1;

static void *counting_resize(void *block, size_t size)
{
    if (allocations_left >= 0 && allocations_left-- == 0)
        return NULL;
    blocks += !block;
    return realloc(block, size);
}

static void counting_free(void *block)
{
    blocks -= block != NULL;
    free(block);
}

static const osf_factory_class own_class;

static osf_status open_own(const osf_properties *properties, osf_factory **factory, osf_error **err)
{
    static osf_factory only = {&own_class};

    *factory = &only;
    return OSF_OK;
}

static void close_own(osf_factory *factory)
{
}

static osf_status own_names(osf_factory *factory, osf_store *store, osf_arena *arena, osf_array *names, osf_error **err)
{
    OSF_TRY(osf_array_add(names, arena, "w"));
    return osf_array_add(names, arena, "held");
}

static osf_status fetch_own(osf_factory *factory, osf_fetch *fetch, osf_error **err)
{
    if (strcmp(fetch->source.name, "held") == 0) {
        fetches++;
        sem_post(&entered);
        sem_wait(&released);
    } else if (strcmp(fetch->source.name, "w") != 0) {
        return OSF_ENOTFOUND;
    }
    fetch->source.bytes = (osf_span){served, strlen(served)};
    return OSF_OK;
}

static const osf_factory_class own_class = {OSF_FACTORY_VERSION, NULL,      open_own, close_own,
                                            own_names,           fetch_own, NULL,     NULL};

static int set_up(void **state)
{
    served = marked("one");
    assert_ok(osf_configuration_new(&configuration, &err));
    assert_ok(osf_configuration_add_factory_class(configuration, "own", &own_class, &err));
    assert_ok(osf_configuration_add_factory(configuration, "own", NULL, &err));
    return 0;
}

static int tear_down(void **state)
{
    osf_configuration_free(configuration);
    return 0;
}

static void define(const char *name, const char *source)
{
    assert_ok(osf_configuration_define(configuration, name, source, strlen(source), &err));
}

/* "MARK VERSION" of that version of "w", 0 being the newest. */
static const char *edition(osf_store *store, int64_t version)
{
    const osf_definition *definition;

    if (version == 0)
        assert_ok(osf_catalog_newest(configuration->engine.catalog, store, "w", &definition, &err));
    else
        assert_ok(osf_catalog_version(configuration->engine.catalog, store, "w", version, &definition, &err));

    const char *text = text_of("%s %d", definition->descriptor.steps[0]->name, (int)definition->descriptor.version);
    osf_definition_release(definition);
    return text;
}

static void each_change_is_a_version_and_old_ones_stay_at_hand(void **state)
{
    osf_store *store = configuration->engine.store;
    const osf_definition *definition;

    assert_string_equal(edition(store, 0), "one 1");
    define("w", marked("two"));
    define("w", marked("two"));
    assert_fails(osf_configuration_define(configuration, "w", "<workflow>", 10, &err), OSF_EDEFINITION, "w:1: bad XML");
    assert_ok(osf_configuration_reload(configuration, &err));
    assert_string_equal(edition(store, 0), "two 2");
    define("w", marked("one"));
    assert_string_equal(edition(store, 1), "one 1");
    assert_string_equal(edition(store, 2), "two 2");
    assert_string_equal(edition(store, 0), "one 3");
    assert_fails(osf_catalog_version(configuration->engine.catalog, store, "w", 4, &definition, &err), OSF_ENOTFOUND,
                 "no version 4");

    assert_ok(osf_configuration_set_store(configuration, "memory", NULL, &err));
    assert_string_equal(edition(configuration->engine.store, 0), "one 1");
}

static void names_are_sorted_and_nothing_is_fetched_for_them(void **state)
{
    osf_array names = {0};

    define("w", served);
    define("a", served);
    assert_ok(osf_catalog_names(configuration->engine.catalog, test_arena(), &names, &err));
    assert_int_equal(names.count, 3);
    assert_string_equal(text_of("%s %s %s", (char *)names.items[0], (char *)names.items[1], (char *)names.items[2]),
                        "a held w");
    assert_int_equal(fetches, 0);
}

static void a_version_from_a_transaction_that_rolled_back_is_not_believed(void **state)
{
    osf_store *store = configuration->engine.store;
    osf_configuration *transaction;

    assert_ok(osf_configuration_new(&transaction, &err));
    assert_string_equal(edition(transaction->engine.store, 0), "one 1");
    assert_string_equal(edition(transaction->engine.store, 1), "one 1");
    osf_configuration_free(transaction);

    const char *other = marked("other");
    assert_ok(store->type->save_source(store, &(osf_source){"w", 0, "other.xml", {other, strlen(other)}}, &err));
    assert_string_equal(edition(store, 1), "other 1");
    assert_string_equal(edition(store, 0), "one 2");
}

static void a_first_use_inside_the_applications_transaction_does_not_wait_for_it(void **state)
{
    const char *const properties[] = {"path", test_path("joined.db"), NULL};
    osf_workflow *joined = osf_workflow_new(configuration, "ann");
    sqlite3 *connection;
    osf_id id;

    assert_ok(osf_configuration_set_store(configuration, "sqlite", properties, &err));
    define("another", served); /* which makes the tables */
    assert_int_equal(sqlite3_open(properties[1], &connection), SQLITE_OK);
    assert_int_equal(sqlite3_exec(connection, "BEGIN IMMEDIATE", NULL, NULL, NULL), SQLITE_OK);
    assert_ok(osf_workflow_join_transaction(joined, connection, &err));
    assert_ok(osf_workflow_initialize(joined, "w", 1, NULL, &id, &err));
    osf_workflow_free(joined);
    assert_int_equal(sqlite3_exec(connection, "ROLLBACK", NULL, NULL, NULL), SQLITE_OK);
    assert_int_equal(sqlite3_close(connection), SQLITE_OK);

    osf_store *store = configuration->engine.store;
    osf_source source = {.name = "w"};
    assert_int_equal(store->type->load_source(store, test_arena(), &source, NULL), OSF_ENOTFOUND);
    assert_string_equal(edition(store, 0), "one 1");
    assert_int_equal(store->type->load_source(store, test_arena(), &source, NULL), OSF_OK);
}

static void *get_held(void *definition)
{
    osf_catalog_newest(configuration->engine.catalog, configuration->engine.store, "held", definition, NULL);
    return NULL;
}

static void one_thread_loads_for_all_and_other_workflows_go_on(void **state)
{
    const osf_definition *got[THREADS];
    pthread_t threads[THREADS];

    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, get_held, &got[i]), 0);
    sem_wait(&entered);
    assert_string_equal(mark_of(configuration, "w"), "one");
    for (size_t i = 0; i < THREADS; i++)
        sem_post(&released);
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        assert_non_null(got[i]);
        assert_ptr_equal(got[i], got[0]);
        osf_definition_release(got[i]);
    }
    assert_int_equal(fetches, 1);
}

static void memory_is_bounded_but_what_is_in_use_stays(void **state)
{
    const osf_definition *held;

    assert_ok(osf_catalog_newest(configuration->engine.catalog, configuration->engine.store, "w", &held, &err));
    for (int i = 2; i < 20; i++)
        define("w", marked(text_of("v%d", i)));

    long before = blocks;
    for (int i = 20; i < 220; i++) {
        define("w", marked(text_of("v%d", i)));
        assert_fails(try_newest(configuration, text_of("absent%d", i), &err), OSF_ENOTFOUND, "held, w");
    }
    assert_in_range(blocks - before, 0, 30); /* the store's sources and the test's text */
    assert_string_equal(held->descriptor.steps[0]->name, "one");
    osf_definition_release(held);
    assert_string_equal(edition(configuration->engine.store, 7), "v7 7");
}

static void *read_until(void *done)
{
    for (int64_t newest = 1; !*(atomic_bool *)done;) {
        const osf_definition *now = NULL;
        const osf_definition *old = NULL;
        osf_store *store = configuration->engine.store;
        if (osf_catalog_newest(configuration->engine.catalog, store, "w", &now, NULL) != OSF_OK ||
            osf_catalog_version(configuration->engine.catalog, store, "w", (newest + 1) / 2, &old, NULL) != OSF_OK ||
            old->descriptor.version != (newest + 1) / 2 || now->descriptor.version < 1)
            return done;
        newest = now->descriptor.version;
        osf_definition_release(now);
        osf_definition_release(old);
    }
    return NULL;
}

static void readers_always_get_a_whole_version_while_it_changes(void **state)
{
    pthread_t threads[3];
    atomic_bool done = false;

    for (size_t i = 0; i < OSF_COUNT(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, read_until, &done), 0);
    for (int i = 0; i < 60; i++)
        define("w", marked(text_of("v%d", i)));
    done = true;
    for (size_t i = 0; i < OSF_COUNT(threads); i++) {
        void *failed;
        pthread_join(threads[i], &failed);
        assert_null(failed);
    }
    assert_string_equal(mark_of(configuration, "w"), "v59");
}

static void any_allocation_may_fail(void **state)
{
    const char *path = write_settings("<persistence class='memory'/><factory class='xml'/>");
    bool failed = true;

    test_write("workflows.xml", "<workflows basedir='.'><workflow name='w' type='file' location='w.xml'/></workflows>");
    test_write("w.xml", served);
    for (long allowed = 0; failed; allowed++) {
        osf_configuration *loaded = NULL;
        long before = blocks;
        allocations_left = allowed;
        osf_status status = osf_configuration_load(path, &loaded, NULL);
        if (status == OSF_OK)
            status = try_newest(loaded, "w", NULL);
        failed = allocations_left < 0;
        allocations_left = -1;
        assert_true(status == OSF_OK || (failed && status == OSF_ENOMEM));
        if (loaded)
            assert_ok(osf_configuration_verify(loaded, "w", &err));
        osf_configuration_free(loaded);
        assert_int_equal(blocks, before);
    }
}

#define with_factory(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        with_factory(each_change_is_a_version_and_old_ones_stay_at_hand),
        with_factory(names_are_sorted_and_nothing_is_fetched_for_them),
        with_factory(a_version_from_a_transaction_that_rolled_back_is_not_believed),
        with_factory(a_first_use_inside_the_applications_transaction_does_not_wait_for_it),
        with_factory(one_thread_loads_for_all_and_other_workflows_go_on),
        with_factory(memory_is_bounded_but_what_is_in_use_stays),
        with_factory(readers_always_get_a_whole_version_while_it_changes),
        with_factory(any_allocation_may_fail),
    };

    osf_set_allocator(counting_resize, counting_free);
    sem_init(&entered, 0, 0);
    sem_init(&released, 0, 0);
    return cmocka_run_group_tests_name("catalog", tests, NULL, NULL);
}
