#include "tests/soak/ledger.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { THREADS = 2, SLOTS = 8, PATIENCE_POLLS = 60000, POLL_MICROSECONDS = 2000, REST_MICROSECONDS = 20000 };

static struct {
    _Atomic osf_id slots[SLOTS]; /* the instances over which all race; 0 for one that is to be started */
    atomic_long acknowledged[LOAD_APPLICATIONS];
    atomic_uint threads_started;
    ledger book;
} * shared;

static const char *const *routes_of[LOAD_PROCESSES];
static pid_t processes[LOAD_PROCESSES];

/* In a child. */
static osf_configuration *own_configuration;
static int own_index;

static void send_one(unsigned *random)
{
    _Atomic osf_id *slot = &shared->slots[soak_random(random, SLOTS)];
    osf_id instance = *slot;
    int dice = soak_random(random, 10);
    int number = shared->book.count++;

    if (number >= LEDGER_SIZE)
        abort();

    ticket *sent = &shared->book.tickets[number];
    sent->kind = !instance ? START_REQUEST : dice == 0 ? START_JOB : dice == 1 ? APPROVE : NOTE;
    sent->instance = instance;
    ticket_state state = ledger_send(&shared->book, own_configuration, number);
    shared->acknowledged[own_index] += state == ACKNOWLEDGED;
    if (sent->kind == START_REQUEST && state == ACKNOWLEDGED)
        *slot = sent->instance;
    else if (sent->kind == APPROVE)
        atomic_compare_exchange_strong(slot, &instance, 0);
    if (state != ACKNOWLEDGED)
        usleep((unsigned)soak_random(random, REST_MICROSECONDS));
}

static void *send_for_ever(void *unused)
{
    unsigned random = soak_seed(++shared->threads_started);

    for (;;)
        send_one(&random);
    return NULL;
}

static osf_status configure(osf_error **err)
{
    static const char *const jobs[] = {"lease",         "1",  "retry-delay", "1", "attempts", "1000",
                                       "poll-interval", "20", NULL};

    OSF_TRY(osf_configuration_new(&own_configuration, err));
    OSF_TRY(osf_configuration_set_store(own_configuration, engine.store, routes_of[own_index], err));
    OSF_TRY(osf_configuration_set_jobs(own_configuration, jobs, err));

    osf_status status;
    while ((status = ledger_equip(&shared->book, own_configuration, err)) == OSF_EBUSY) {
        osf_error_free(*err);
        *err = NULL;
        usleep(REST_MICROSECONDS);
    }
    return status;
}

static _Noreturn void run_child(int index)
{
    osf_error *error = NULL;
    osf_executor *executor;
    pthread_t thread;

    soak_follow_parent();
    signal(SIGSEGV, SIG_DFL); /* cmocka's would go on with the tests */
    own_index = index;
    if (configure(&error) != OSF_OK ||
        (index >= LOAD_APPLICATIONS && osf_executor_start(own_configuration, THREADS, &executor, &error) != OSF_OK)) {
        fprintf(stderr, "process %d: %s\n", index, osf_error_message(error));
        _exit(EXIT_FAILURE);
    }
    for (int i = 0; index < LOAD_APPLICATIONS && i < THREADS; i++)
        if (pthread_create(&thread, NULL, send_for_ever, NULL) != 0)
            _exit(EXIT_FAILURE);
    for (;;)
        pause();
}

static void start_processes(int first, int count)
{
    for (int i = first; i < first + count; i++) {
        processes[i] = fork();
        assert_true(processes[i] >= 0);
        if (processes[i] == 0)
            run_child(i);
    }
}

/* Whether none had ended by itself. */
static bool end_processes(int first, int count)
{
    bool were_alive = true;

    for (int i = first; i < first + count; i++)
        if (processes[i] > 0)
            kill(processes[i], SIGKILL);
    for (int i = first; i < first + count; i++) {
        int status;
        if (processes[i] > 0 && waitpid(processes[i], &status, 0) > 0)
            were_alive &= WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
        processes[i] = 0;
    }
    return were_alive;
}

void load_start(const char *const *const *routes, int count)
{
    shared = soak_shared(sizeof *shared);
    for (int i = 0; i < LOAD_PROCESSES; i++)
        routes_of[i] = routes[i % LOAD_APPLICATIONS % count];
    start_processes(0, LOAD_PROCESSES);
}

void load_await_progress(void)
{
    long before[LOAD_APPLICATIONS];
    int polls = 0;

    for (int i = 0; i < LOAD_APPLICATIONS; i++)
        before[i] = shared->acknowledged[i];
    for (int i = 0; i < LOAD_APPLICATIONS; i++)
        for (; shared->acknowledged[i] == before[i]; usleep(POLL_MICROSECONDS))
            if (++polls == PATIENCE_POLLS)
                fail_msg("application %d gets no command through", i);
}

void load_kill(int first, int count)
{
    assert_true(end_processes(first, count));
    start_processes(first, count);
}

static void await_jobs(void)
{
    osf_workflow *workflow = as(NULL);
    osf_query *unfinished = osf_query_new();
    int64_t count = 1;

    osf_query_where(unfinished, "workflow", OSF_EQUAL, osf_text("job"));
    osf_query_begin(unfinished, OSF_NOT);
    osf_query_where(unfinished, "var.n", OSF_AT_LEAST, osf_int(1));
    osf_query_end(unfinished);
    for (int polls = 0; count > 0 && polls < PATIENCE_POLLS; polls += 50) {
        usleep(50 * POLL_MICROSECONDS);
        assert_ok(osf_workflow_count(workflow, unfinished, &count, &err));
    }
    osf_query_free(unfinished);
    assert_int_equal(count, 0);
}

void load_finish(load_counts *counts)
{
    assert_true(end_processes(0, LOAD_APPLICATIONS));
    assert_ok(ledger_equip(&shared->book, engine.configuration, &err));
    engine.now = time(NULL) * 1000; /* as for the workers, or the jobs of a repeated start would not be due */
    ledger_settle(&shared->book, counts);
    await_jobs();
    assert_true(end_processes(LOAD_APPLICATIONS, LOAD_WORKERS));
    ledger_audit(&shared->book, counts);
}

void load_audit(void)
{
    ledger_audit(&shared->book, &(load_counts){0});
}

int load_stop(void **state)
{
    end_processes(0, LOAD_PROCESSES);
    if (shared)
        soak_unshare(shared, sizeof *shared);
    shared = NULL;
    return engine_stop(state);
}

void load_report(const load_counts *counts)
{
    print_message("commands: %ld acknowledged, %ld refused, %ld told \"unknown\", %ld interrupted; "
                  "%ld of the open ones without a key had committed\njobs: %ld, of which %ld ran again\n",
                  counts->acknowledged, counts->refused, counts->unknown, counts->interrupted, counts->found_committed,
                  counts->jobs, counts->jobs_run_again);
}
