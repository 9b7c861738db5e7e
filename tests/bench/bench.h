/* What the benchmarks share. They use the public API of the shared library, and any failure ends them. */
#ifndef OSF_BENCH_BENCH_H
#define OSF_BENCH_BENCH_H

#include <osflow/osflow.h>

/* Takes a call whose last argument is &err, and declares that variable for it. */
#define MUST(call) \
    do { \
        osf_error *err = NULL; \
        if ((call) != OSF_OK) \
            bench_die("%s: %s", #call, osf_error_message(err)); \
    } while (0)

_Noreturn void bench_die(const char *format, ...) OSF_PRINTF(1, 2);

/* Seconds on a monotonic clock. */
double bench_clock(void);

/* The bytes that this process has taken from malloc() and not given back. */
size_t bench_heap(void);

/* The properties of a new, empty store of that class; and a configuration on one. */
const char *const *bench_store_properties(const char *store);
osf_configuration *bench_configuration(const char *store);

void bench_define(osf_configuration *configuration, const char *name, const char *source);

/* Call `add` for each number from `first` up to `end`; on a database from many threads, which share its commits. */
void bench_fill(void (*add)(void *data, uint64_t number), void *data, uint64_t first, uint64_t end, bool is_durable);

/* One of the threads of a run. */
typedef struct bench_caller bench_caller;

/* Note that a command has just returned, and the next begins. */
void bench_lap(bench_caller *caller);

typedef struct bench_run {
    void (*work)(bench_caller *caller, void *data, uint64_t number);
    void *data;
    int threads;
    double seconds;
    bool times_laps;

    double rate;      /* calls of `work` a second */
    double median_ms; /* of the laps */
    double p99_ms;
} bench_run;

/* Call run->work over and over, after a warm-up of a quarter as long. */
void bench_measure(bench_run *run);

#endif
