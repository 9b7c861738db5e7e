/*
 * The leave workload on each store: leave [--seconds N] [--only STORE] [--threads N] [--peer COMMAND]
 *
 * The peer is run by the shell as `COMMAND DESCRIPTOR THREADS SECONDS [PORT]`, the port being that of the same MariaDB
 * server (user root, database peer). Its last line is its instances a second and its median command in milliseconds.
 */
#include "tests/bench/floor.h"
#include "tests/bench/workload.h"
#include "tests/support/mariadb.h"
#include "tests/support/test.h"

#include <getopt.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct line {
    const char *store;
    int threads;
    bool scripted;
    bool has_peer;
} line;

static const line lines[] = {
    {"memory", 1, false, true},   {"memory", 1, true, true}, {"memory", 2, false, false}, {"sqlite", 1, false, false},
    {"sqlite", 16, false, false}, {"mysql", 1, false, true}, {"mysql", 16, false, true},
};

typedef struct choices {
    double seconds;
    const char *only;
    long threads;
    const char *peer;
} choices;

static bench_run run_peer(const choices *chosen, const line *wanted)
{
    bool on_server = strcmp(wanted->store, "mysql") == 0;
    const char *file = test_write("leave.xml", workload_descriptor(wanted->scripted));
    const char *command = osf_arena_format(test_arena(), "%s %s %d %g %s", chosen->peer, file, wanted->threads,
                                           chosen->seconds, on_server ? test_mariadb_port() : "");
    char last[256] = "";
    char *rest;

    if (on_server)
        test_mariadb_run("CREATE DATABASE IF NOT EXISTS peer");

    FILE *output = popen(command, "re"); /* NOLINT(cert-env33-c): running the user's command is the point */
    while (output && fgets(last, sizeof last, output))
        ;
    bench_run run = {.rate = strtod(last, &rest)};
    run.median_ms = strtod(rest, NULL);
    if (!output || pclose(output) != 0 || run.rate <= 0)
        bench_die("the peer failed: %s", command);
    return run;
}

static void commit_one_row(bench_caller *caller, void *insert, uint64_t number)
{
    if (sqlite3_step(insert) != SQLITE_DONE || sqlite3_reset(insert) != SQLITE_OK)
        bench_die("the bare loop failed");
}

/* The most that SQLite allows: 2.5 synced commits of one row for each instance. */
static double sqlite_floor(double seconds)
{
    static const char set_up[] = "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE bare (text TEXT)";
    sqlite3 *database;
    sqlite3_stmt *insert = NULL;

    if (sqlite3_open(test_path("bare.db"), &database) != SQLITE_OK ||
        sqlite3_exec(database, set_up, NULL, NULL, NULL) != SQLITE_OK ||
        sqlite3_prepare_v2(database, "INSERT INTO bare VALUES ('family visit')", -1, &insert, NULL) != SQLITE_OK)
        bench_die("%s", sqlite3_errmsg(database));

    bench_run run = {.work = commit_one_row, .data = insert, .threads = 1, .seconds = seconds};
    bench_measure(&run);
    sqlite3_finalize(insert);
    sqlite3_close(database);
    return run.rate / 2.5;
}

static bench_run run_ours(const choices *chosen, const line *wanted)
{
    osf_configuration *configuration = workload_configuration(wanted->store, wanted->scripted);
    bench_run run = {.work = workload_work,
                     .data = configuration,
                     .threads = wanted->threads,
                     .seconds = chosen->seconds,
                     .times_laps = strcmp(wanted->store, "memory") != 0};

    bench_measure(&run);
    osf_configuration_free(configuration);
    return run;
}

static void run_line(const choices *chosen, const line *wanted)
{
    /* As the peer does, fill a memory store and drop it first: a virtual machine gets its pages at their first use. */
    if (strcmp(wanted->store, "memory") == 0)
        run_ours(chosen, wanted);

    bench_run run = run_ours(chosen, wanted);
    printf("%-6s %-8s %2d callers %10.0f instances/s", wanted->store, wanted->scripted ? "scripted" : "", run.threads,
           run.rate);
    if (run.times_laps)
        printf(", command median %.2f ms, p99 %.2f ms", run.median_ms, run.p99_ms);
    if (strcmp(wanted->store, "sqlite") == 0 && run.threads == 1) {
        double floor = sqlite_floor(chosen->seconds);
        printf("; bare loop %.0f/s: %.0f%%", floor, 100 * run.rate / floor);
    }
    if (strcmp(wanted->store, "memory") == 0 && run.threads == 1 && !wanted->scripted)
        printf("; with no engine %.0f/s", floor_in_memory(chosen->seconds));
    if (chosen->peer && wanted->has_peer) {
        bench_run peer = run_peer(chosen, wanted);
        printf("; peer %.0f/s: %.1fx", peer.rate, run.rate / peer.rate);
        if (run.times_laps)
            printf(", its median %.2f ms", peer.median_ms);
    }
    putchar('\n');
    fflush(stdout);
}

int main(int count, char **arguments)
{
    static const struct option options[] = {{"seconds", required_argument, NULL, 's'},
                                            {"only", required_argument, NULL, 'o'},
                                            {"threads", required_argument, NULL, 't'},
                                            {"peer", required_argument, NULL, 'p'},
                                            {0}};
    choices chosen = {.seconds = 4};

    for (int option; (option = getopt_long(count, arguments, "", options, NULL)) != -1;) {
        if (option == 's')
            chosen.seconds = strtod(optarg, NULL);
        else if (option == 'o')
            chosen.only = optarg;
        else if (option == 't')
            chosen.threads = strtol(optarg, NULL, 10);
        else if (option == 'p')
            chosen.peer = *optarg ? optarg : NULL;
        else
            return 2;
    }
    for (size_t i = 0; i < OSF_COUNT(lines); i++)
        if ((!chosen.only || strcmp(chosen.only, lines[i].scripted ? "scripted" : lines[i].store) == 0) &&
            (!chosen.threads || chosen.threads == lines[i].threads))
            run_line(&chosen, &lines[i]);
    return 0;
}
