/* On each store, or on the one named: how many overdue timers fire in a second, and how late a single one is. */
#include "tests/bench/bench.h"
#include "tests/support/descriptors.h"

#include <osflow/sys/support.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SAMPLES = 100, WAIT_MS = 20 };

/* clang-format off */
static const char descriptor[] = WORKFLOW(TRIGGER(1, CLASS(function, "bench.Ring", ""))
    INITIAL(ACTION(1, PRE(CLASS(function, "ScheduleJob", ARG("triggerId", "1") ARG("startOffset", "${wait}"))), TO(1)))
    STEPS(STEP(1, ACTION(2, "", TO(1)))));
/* clang-format on */

static atomic_long pending;
static sem_t all_fired;
static double lateness_ms;

static osf_status ring(osf_context *context, const osf_map *args, void *data)
{
    return osf_context_emit(context, "rang");
}

/* Listeners run after the commit, so that is included. */
static void hear(const osf_event *event, void *data)
{
    struct timespec now;

    if (event->kind != OSF_EVENT_CUSTOM || --pending > 0)
        return;
    clock_gettime(CLOCK_REALTIME, &now);
    lateness_ms = (double)((osf_time)now.tv_sec * 1000 - event->entry->started - WAIT_MS) + (double)now.tv_nsec / 1e6;
    sem_post(&all_fired);
}

static void set_timers(osf_configuration *configuration, long count, int wait)
{
    osf_workflow *workflow = osf_workflow_new(configuration, "ann");
    osf_inputs *inputs = osf_inputs_new();

    pending = count;
    osf_inputs_set(inputs, "wait", osf_int(wait));
    for (long i = 0; i < count; i++)
        MUST(osf_workflow_initialize(workflow, "timer", 1, inputs, NULL, &err));
    osf_inputs_free(inputs);
    osf_workflow_free(workflow);
}

static int by_size(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void measure(const char *store, int threads, long count)
{
    osf_configuration *configuration = bench_configuration(store);
    osf_executor *executor;
    double samples[SAMPLES];

    MUST(osf_configuration_add_function(configuration, "bench.Ring", ring, NULL, OSF_REPEATABLE, &err));
    MUST(osf_configuration_add_listener(configuration, hear, NULL, &err));
    bench_define(configuration, "timer", descriptor);
    set_timers(configuration, count, 0);

    double start = bench_clock();
    MUST(osf_executor_start(configuration, threads, &executor, &err));
    sem_wait(&all_fired);

    double rate = (double)count / (bench_clock() - start);
    for (size_t i = 0; i < SAMPLES; i++) {
        set_timers(configuration, 1, WAIT_MS);
        sem_wait(&all_fired);
        samples[i] = lateness_ms;
    }
    osf_executor_stop(executor);
    osf_configuration_free(configuration);
    qsort(samples, SAMPLES, sizeof *samples, by_size);
    printf("%-6s %2d threads %10.0f timers/s, from due to committed median %.2f ms, p99 %.2f ms\n", store, threads,
           rate, samples[SAMPLES / 2], samples[SAMPLES * 99 / 100 - 1]);
    fflush(stdout);
}

int main(int count, char **arguments)
{
    static const struct {
        const char *store;
        int threads;
        long timers;
    } lines[] = {{"memory", 1, 300000}, {"sqlite", 16, 5000}, {"mysql", 16, 5000}};

    sem_init(&all_fired, 0, 0);
    for (size_t i = 0; i < OSF_COUNT(lines); i++)
        if (count < 2 || strcmp(arguments[1], lines[i].store) == 0)
            measure(lines[i].store, lines[i].threads, lines[i].timers);
    return 0;
}
