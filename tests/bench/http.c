/*
 * The scripted leave workload on MariaDB with 16 callers, through the C API and then through `osflow serve`:
 * http [SECONDS], in the build directory.
 */
#include "tests/bench/service.h"
#include "tests/bench/workload.h"
#include "tests/support/mariadb.h"

#include <inttypes.h>
#include <osflow/sys/support.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { CALLERS = 16, TEXT_SIZE = 256 };

typedef struct client {
    bench_service service;
    const char *token;
} client;

static const char *post(bench_caller *caller, const client *self, const char *path, const char *body)
{
    const char *reply = service_request(&self->service, self->token, path, body);

    bench_lap(caller);
    return reply;
}

static void act(bench_caller *caller, const client *self, const char *name, osf_id id, int action)
{
    char path[TEXT_SIZE];
    char body[TEXT_SIZE];

    snprintf(path, sizeof path, "/instances/%" PRId64 "/actions/%d", id, action);
    snprintf(body, sizeof body, "{\"as\":\"%s\"}", name);
    post(caller, self, path, body);
}

/* As workload_run(). */
static void work(bench_caller *caller, void *self, uint64_t number)
{
    char manager[32];
    char body[TEXT_SIZE];

    snprintf(manager, sizeof manager, "manager%d", (int)(number % 100));
    snprintf(body, sizeof body,
             "{\"workflow\":\"leave\",\"action\":1,\"as\":\"user%d\","
             "\"inputs\":{\"days\":%d,\"reason\":\"family visit\",\"manager\":\"%s\"}}",
             (int)(number % 1000), number % 2 ? 5 : 2, manager);

    osf_id id = strtoll(strstr(post(caller, self, "/instances", body), "\"id\":") + strlen("\"id\":"), NULL, 10);
    act(caller, self, manager, id, 2);
    if (number % 2)
        act(caller, self, "hr", id, 3);
}

static double processor_seconds(pid_t process)
{
    struct timespec used;
    clockid_t clock;

    if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &used) != 0)
        bench_die("cannot read the processor time of %d", (int)process);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

static void measure(const char *title, bench_run *run)
{
    run->threads = CALLERS;
    run->times_laps = true;
    bench_measure(run);
    printf("%-5s %d callers %6.0f instances/s, command median %.2f ms, p99 %.2f ms\n", title, CALLERS, run->rate,
           run->median_ms, run->p99_ms);
}

int main(int count, char **arguments)
{
    double seconds = count > 1 ? strtod(arguments[1], NULL) : 4;
    bench_run direct = {.work = workload_work, .data = workload_configuration("mysql", true), .seconds = seconds};

    measure("C API", &direct);
    osf_configuration_free(direct.data);

    client self = {.service = service_prepare("mysql", workload_descriptor(true))};
    self.token =
        service_command(&self.service, "secret", (const char *[]){"create-token", "bench", "--application", NULL});
    service_start(&self.service);

    bench_run served = {.work = work, .data = &self, .seconds = seconds};
    const pid_t processes[] = {getpid(), self.service.process, test_mariadb_pid()};
    double shares[OSF_COUNT(processes)];
    double start = bench_clock();

    for (size_t i = 0; i < OSF_COUNT(processes); i++)
        shares[i] = processor_seconds(processes[i]);
    measure("HTTP", &served);

    double capacity = (bench_clock() - start) * (double)sysconf(_SC_NPROCESSORS_ONLN);
    for (size_t i = 0; i < OSF_COUNT(processes); i++)
        shares[i] = 100 * (processor_seconds(processes[i]) - shares[i]) / capacity;
    printf(
        "HTTP has %.0f%% of the rate. Of the cores, the load generator took %.0f%%, osflow %.0f%%, MariaDB %.0f%%.\n",
        100 * served.rate / direct.rate, shares[0], shares[1], shares[2]);
    service_stop(&self.service);
    return 0;
}
