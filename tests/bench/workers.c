/* Jobs that outside workers fetch and complete, as the backlog grows: workers [SIZE [STORE]] */
#include "tests/bench/bench.h"
#include "tests/support/descriptors.h"

#include <osflow/sys/support.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { WORKERS_MAX = 16, JOBS_AT_ONCE = 10 };

/* clang-format off */
static const char descriptor[] = WORKFLOW(
    INITIAL(ACTION(1, PRE(CLASS(function, "osflow.ExternalJob",
                                ARG("topic", "payroll") ARG("actionId", "2") ARG("days", "5"))), TO(1)))
    STEPS(STEP(1, ACTION(2, "", TO(2))) "<step id='2' name='Paid'/>"));
/* clang-format on */

typedef struct worker {
    pthread_t thread;
    osf_workflow *workflow;
    char name[sizeof "worker" + 10];
    long done;
    double fetching; /* in seconds */
} worker;

static void queue(void *workflow, uint64_t number)
{
    MUST(osf_workflow_initialize(workflow, "w", 1, NULL, NULL, &err));
}

static void *work(void *data)
{
    worker *self = data;
    osf_inputs *inputs = osf_inputs_new();
    osf_jobs *jobs;

    osf_inputs_set(inputs, "paid", osf_int(500));
    for (size_t fetched = 1; fetched > 0; self->done += (long)fetched) {
        self->fetching -= bench_clock();
        MUST(osf_workflow_fetch_jobs(self->workflow, "payroll", self->name, JOBS_AT_ONCE, 0, &jobs, &err));
        self->fetching += bench_clock();
        for (fetched = 0; fetched < jobs->count; fetched++)
            MUST(osf_workflow_complete_job(self->workflow, jobs->items[fetched]->instance, jobs->items[fetched]->id,
                                           self->name, inputs, &err));
        osf_free(jobs);
    }
    osf_inputs_free(inputs);
    return NULL;
}

static void measure(const char *store, int threads, long backlog)
{
    osf_configuration *configuration = bench_configuration(store);
    osf_workflow *workflow = osf_workflow_new(configuration, NULL);
    worker workers[WORKERS_MAX];
    double fetching = 0;
    long done = 0;

    bench_define(configuration, "w", descriptor);
    bench_fill(queue, workflow, 0, (uint64_t)backlog, strcmp(store, "memory") != 0);

    double started = bench_clock();
    for (int i = 0; i < threads; i++) {
        workers[i] = (worker){.workflow = workflow};
        snprintf(workers[i].name, sizeof workers[i].name, "worker%u", (unsigned)i);
        if (pthread_create(&workers[i].thread, NULL, work, &workers[i]) != 0)
            bench_die("cannot start a thread");
    }
    for (int i = 0; i < threads; i++) {
        pthread_join(workers[i].thread, NULL);
        done += workers[i].done;
        fetching += workers[i].fetching;
    }

    double seconds = bench_clock() - started;
    if (done != backlog)
        bench_die("%ld of %ld jobs were done", done, backlog);
    printf("%-6s %2d workers, %7ld waiting: %7.0f jobs/s, %2.0f%% of the time in fetching\n", store, threads, backlog,
           (double)done / seconds, 100 * fetching / threads / seconds);
    fflush(stdout);
    osf_workflow_free(workflow);
    osf_configuration_free(configuration);
}

int main(int count, char **arguments)
{
    static const struct {
        const char *store;
        int threads;
        long scale;
    } lines[] = {{"memory", 1, 30}, {"memory", WORKERS_MAX, 30}, {"sqlite", 1, 1}, {"sqlite", WORKERS_MAX, 1}};
    long largest = count > 1 ? strtol(arguments[1], NULL, 10) : 5000;

    for (size_t i = 0; i < OSF_COUNT(lines); i++)
        for (long part = 100; part > 0 && (count < 3 || strcmp(arguments[2], lines[i].store) == 0); part /= 10)
            measure(lines[i].store, lines[i].threads, largest * lines[i].scale / part);
    return 0;
}
