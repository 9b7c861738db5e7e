#include "tests/bench/bench.h"

#include "tests/support/mariadb.h"
#include "tests/support/stores.h"

#include <malloc.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { THREADS_MAX = 64, LAPS_MAX = 1 << 18 };

struct bench_caller {
    _Alignas(128) pthread_t thread;
    const bench_run *run;
    const atomic_bool *stop;
    uint64_t done;
    double last_lap;
    double *laps;
    size_t lap_count;
};

void bench_die(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(1);
}

double bench_clock(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

size_t bench_heap(void)
{
    struct mallinfo2 heap = mallinfo2();

    return heap.uordblks + heap.hblkhd;
}

const char *const *bench_store_properties(const char *store)
{
    static const char *const server[] = {"--innodb-buffer-pool-size=1G", "--innodb-log-file-size=96M",
                                         "--transaction-isolation=READ-COMMITTED", NULL};

    if (strcmp(store, "mysql") == 0)
        test_mariadb_start(server);
    return test_store_properties(store);
}

osf_configuration *bench_configuration(const char *store)
{
    osf_configuration *configuration;

    MUST(osf_configuration_new(&configuration, &err));
    MUST(osf_configuration_set_store(configuration, store, bench_store_properties(store), &err));
    return configuration;
}

void bench_define(osf_configuration *configuration, const char *name, const char *source)
{
    if (!source)
        bench_die("out of memory");
    MUST(osf_configuration_define(configuration, name, source, strlen(source), &err));
}

typedef struct filling {
    void (*add)(void *data, uint64_t number);
    void *data;
    _Atomic uint64_t next;
    uint64_t end;
} filling;

static void *fill(void *data)
{
    filling *self = data;

    for (uint64_t number; (number = self->next++) < self->end;)
        self->add(self->data, number);
    return NULL;
}

void bench_fill(void (*add)(void *data, uint64_t number), void *data, uint64_t first, uint64_t end, bool is_durable)
{
    filling self = {add, data, first, end};
    pthread_t threads[THREADS_MAX];
    int count = is_durable ? THREADS_MAX : 1;

    for (int i = 0; i < count; i++)
        if (pthread_create(&threads[i], NULL, fill, &self) != 0)
            bench_die("cannot start a thread");
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

void bench_lap(bench_caller *caller)
{
    if (!caller || !caller->laps || caller->lap_count == LAPS_MAX)
        return;

    double now = bench_clock();
    caller->laps[caller->lap_count++] = now - caller->last_lap;
    caller->last_lap = now;
}

static void *call_until_stopped(void *data)
{
    bench_caller *caller = data;

    caller->last_lap = bench_clock();
    while (!atomic_load_explicit(caller->stop, memory_order_relaxed))
        caller->run->work(caller, caller->run->data, caller->done++);
    return NULL;
}

static int by_size(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void measure_for(bench_run *run, double seconds, double *laps)
{
    static bench_caller callers[THREADS_MAX];
    static _Alignas(128) atomic_bool stop;
    double start = bench_clock();
    uint64_t done = 0;
    size_t lap_count = 0;

    stop = false;
    for (int i = 0; i < run->threads; i++) {
        callers[i] = (bench_caller){.run = run, .stop = &stop, .laps = laps ? laps + (size_t)i * LAPS_MAX : NULL};
        if (pthread_create(&callers[i].thread, NULL, call_until_stopped, &callers[i]) != 0)
            bench_die("cannot start a thread");
    }
    nanosleep(&(struct timespec){(time_t)seconds, (long)((seconds - (double)(time_t)seconds) * 1e9)}, NULL);
    stop = true;
    for (int i = 0; i < run->threads; i++) {
        pthread_join(callers[i].thread, NULL);
        done += callers[i].done;
    }
    run->rate = (double)done / (bench_clock() - start);

    for (int i = 0; laps && i < run->threads; lap_count += callers[i++].lap_count)
        memmove(laps + lap_count, callers[i].laps, callers[i].lap_count * sizeof *laps);
    if (lap_count == 0)
        return;
    qsort(laps, lap_count, sizeof *laps, by_size);
    run->median_ms = laps[lap_count / 2] * 1e3;
    run->p99_ms = laps[lap_count * 99 / 100] * 1e3;
}

void bench_measure(bench_run *run)
{
    double *laps = run->times_laps ? calloc((size_t)run->threads * LAPS_MAX, sizeof *laps) : NULL;

    if (run->threads > THREADS_MAX || (run->times_laps && !laps))
        bench_die("too many threads");
    measure_for(run, run->seconds / 4, laps);
    measure_for(run, run->seconds, laps);
    free(laps);
}
