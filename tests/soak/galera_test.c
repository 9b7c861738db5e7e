/* Applications and workers on every node of a Galera cluster, whose nodes die, freeze and are cut off in turn. */
#include "tests/soak/load.h"
#include "tests/support/descriptors.h"
#include "tests/support/galera.h"

#include <signal.h>
#include <unistd.h>

enum { READS = 1000, CALM_ROUNDS = 500, LOAD_MICROSECONDS = 2000000 };

static const char *database;

static int start_cluster(void **state)
{
    test_galera_start();
    engine.store = "mysql";
    return 0;
}

static void create_database(const char *name)
{
    database = name;
    assert_true(test_galera_run(0, osf_arena_format(test_arena(), "CREATE DATABASE %s", name)));
    for (int node = 1; node < TEST_GALERA_NODES; node++)
        while (!test_galera_run(node, osf_arena_format(test_arena(), "USE %s", name)))
            usleep(1000);
}

/* `count` nodes, starting with `first`. */
static const char *const *route(int first, int count)
{
    const char *const account[] = {"user", "root", "database", database, "timeout", "3", NULL};
    const char *hosts = "";

    for (int i = 0; i < count; i++)
        hosts = osf_arena_format(test_arena(), "%s%s127.0.0.1:%d", hosts, i ? "," : "",
                                 test_galera_port((first + i) % TEST_GALERA_NODES));
    return test_store_with(account, "host", hosts);
}

static osf_configuration *use_node(int node)
{
    engine.properties = route(node, 1);
    return engine.configuration = engine_another();
}

static void a_commit_is_seen_at_once_on_another_node(void **state)
{
    create_database("reads_follow");
    osf_configuration *other = use_node(1);
    osf_configuration *writer = use_node(0);
    osf_id id = start(LOOP(""));

    for (int revision = 2; revision < READS + 2; revision++) {
        engine.configuration = writer;
        assert_does("bo", id, 2);
        engine.configuration = other;
        assert_int_equal(entry_of(id)->revision, revision);
    }
}

/* Each waits until the applications of the node get their commands through on the others. */
static void kill_and_restart(int node)
{
    test_galera_kill(node);
    load_await_progress();
    test_galera_restart(node);
}

static void isolate(int node)
{
    assert_true(test_galera_run(node, "SET GLOBAL wsrep_provider_options='gmcast.isolate=1'"));
    usleep(LOAD_MICROSECONDS);
    load_await_progress();
    assert_true(test_galera_run(node, "SET GLOBAL wsrep_provider_options='gmcast.isolate=0'"));
}

static void freeze(int node)
{
    test_galera_signal(node, SIGSTOP);
    usleep(LOAD_MICROSECONDS);
    load_await_progress();
    test_galera_signal(node, SIGCONT);
    usleep(LOAD_MICROSECONDS); /* until it has noticed */
}

static void nothing_is_lost_while_nodes_fail_under_load(void **state)
{
    static void (*const faults[])(int node) = {kill_and_restart, isolate,          freeze,
                                               isolate,          kill_and_restart, kill_and_restart};
    const char *const *routes[TEST_GALERA_NODES];
    unsigned random = soak_seed(0);
    load_counts counts = {0};

    create_database("under_load");
    for (int node = 0; node < TEST_GALERA_NODES; node++)
        routes[node] = route(node, TEST_GALERA_NODES);
    load_start(routes, TEST_GALERA_NODES);
    for (int i = 0; i < CALM_ROUNDS; i++)
        load_await_progress();
    for (int i = 0; i < (int)OSF_COUNT(faults); i++) {
        load_await_progress();
        usleep(LOAD_MICROSECONDS + (unsigned)soak_random(&random, LOAD_MICROSECONDS));
        print_message("fault %d\n", i + 1);
        faults[i](i % TEST_GALERA_NODES);
        test_galera_await_all();
        load_kill(0, LOAD_PROCESSES); /* which spreads them over the nodes again */
    }
    load_await_progress();
    use_node(0);
    load_finish(&counts);
    for (int node = 1; node < TEST_GALERA_NODES; node++) {
        use_node(node);
        load_audit();
    }
    load_report(&counts);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_commit_is_seen_at_once_on_another_node, engine_stop),
        cmocka_unit_test_teardown(nothing_is_lost_while_nodes_fail_under_load, load_stop),
    };

    return cmocka_run_group_tests(tests, start_cluster, NULL);
}
