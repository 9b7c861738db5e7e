/* Processes and servers that are killed, and connections that are cut, at random moments under load. */
#include "tests/soak/load.h"
#include "tests/support/mariadb.h"
#include "tests/support/proxy.h"

#include <unistd.h>

#ifdef HAVE_POSTGRESQL
#include "tests/support/postgresql.h"
#endif

enum { KILLS_A_ROUND = 50, LONGEST_WAIT_MICROSECONDS = 60000, COMMITS_A_CUT = 8 };

typedef enum victim { APPLICATION, WORKER, EVERY_PROCESS, SERVER, VICTIM_KINDS } victim;

/* Every fifth kill is of the server, or else of all processes, which makes SQLite recover its log. */
static victim choose_victim(int kill)
{
    if (kill % 5 == 4)
        return test_store_property(engine.properties, "port") ? SERVER : EVERY_PROCESS;
    return kill % 5 % 2 ? WORKER : APPLICATION;
}

static void kill_and_restart_server(void)
{
#ifdef HAVE_POSTGRESQL
    if (strcmp(engine.store, "postgresql") == 0) {
        test_server_kill(test_postgresql());
        test_server_start(test_postgresql(), NULL);
        return;
    }
#endif
    test_mariadb_kill();
    test_mariadb_start(NULL);
}

static void strike(victim kind, unsigned *random)
{
    usleep((unsigned)soak_random(random, LONGEST_WAIT_MICROSECONDS));
    if (kind == APPLICATION) {
        load_kill(soak_random(random, LOAD_APPLICATIONS), 1);
    } else if (kind == WORKER) {
        load_kill(LOAD_APPLICATIONS + soak_random(random, LOAD_WORKERS), 1);
    } else if (kind == EVERY_PROCESS) {
        load_kill(0, LOAD_PROCESSES);
    } else {
        kill_and_restart_server();
    }
    load_await_progress();
}

/* Each round has a database of its own, so that its audit stays short. */
static void nothing_acknowledged_is_lost_to_a_kill(void **state)
{
    int total = soak_size(5, 500);
    int kills[VICTIM_KINDS] = {0};
    unsigned random = soak_seed(0);
    load_counts counts = {0};

    for (int done = 0; done < total; load_stop(state)) {
        engine_start(state);
        load_start(&engine.properties, 1);
        load_await_progress();
        do {
            victim kind = choose_victim(done++);
            strike(kind, &random);
            kills[kind]++;
        } while (done < total && done % KILLS_A_ROUND != 0);
        load_finish(&counts);
    }
    print_message("kills: %d of an application, %d of a worker, %d of all processes, %d of the server\n",
                  kills[APPLICATION], kills[WORKER], kills[EVERY_PROCESS], kills[SERVER]);
    load_report(&counts);
}

typedef struct cutter {
    atomic_uint commits;
    atomic_int cuts[CUT_KINDS];
    atomic_bool stopped;
} cutter;

static test_cut cut_now_and_then(test_proxy *self)
{
    cutter *record = self->data;
    unsigned random = soak_seed(record->commits++);
    int dice = soak_random(&random, COMMITS_A_CUT * (CUT_KINDS - 1));
    test_cut cut = dice < CUT_KINDS && !record->stopped ? (test_cut)dice : CUT_NOTHING;

    record->cuts[cut]++;
    return cut;
}

static void nothing_is_lost_or_doubled_by_a_cut_commit(void **state)
{
    static cutter record;
    static test_proxy proxy;
    load_counts counts = {0};

    engine_start(state);
    const char *port = test_store_property(engine.properties, "port");
    record = (cutter){0};
    proxy = (test_proxy){.choose = cut_now_and_then, .data = &record};
    test_proxy_open(&proxy, port);
    const char *const *route = test_store_with(engine.properties, "port", proxy.port);

    /* The load forks, so it comes before the proxy's threads. */
    load_start(&route, 1);
    test_proxy_start(&proxy);
    for (test_cut cut = CUT_REQUEST; cut < CUT_KINDS; cut++)
        while (record.cuts[cut] < soak_size(15, 500))
            load_await_progress();
    record.stopped = true;
    load_finish(&counts);
    test_proxy_close(&proxy);
    print_message("cuts: %d before COMMIT, %d with COMMIT arriving late, %d during it, %d after it\n",
                  record.cuts[CUT_REQUEST], record.cuts[CUT_AND_HOLD], record.cuts[CUT_MIDWAY], record.cuts[CUT_REPLY]);
    load_report(&counts);
}

int main(void)
{
    enum { FIRST_STORE_WITH_A_SERVER = 2 };
    const struct CMUnitTest kills[] = {cmocka_unit_test_teardown(nothing_acknowledged_is_lost_to_a_kill, load_stop)};
    const struct CMUnitTest cuts[] = {cmocka_unit_test_teardown(nothing_is_lost_or_doubled_by_a_cut_commit, load_stop)};

    return RUN_ON_SQL_STORES(kills) + engine_run(cuts, OSF_COUNT(cuts), FIRST_STORE_WITH_A_SERVER);
}
