/* Webhooks delivered to a receiver on loopback, as the backlog grows: webhooks [SIZE [STORE]] */
#include "tests/bench/bench.h"
#include "tests/support/descriptors.h"
#include "tests/support/proxy.h"
#include "tests/support/test.h"

#include <poll.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum { CLIENTS_MAX = 64 };

/* clang-format off */
static const char descriptor[] = WORKFLOW(
    INITIAL(ACTION(1, PRE(CLASS(function, "osflow.CallWebhook", ARG("webhook", "payroll") ARG("days", "5"))), TO(1)))
    STEPS(STEP(1, ACTION(2, "", TO(1)))));
/* clang-format on */

static test_proxy receiver; /* only for its listening socket */
static atomic_long pending, connections;
static sem_t all_received;

/* False once the client has hung up. Only the last piece of a request ends with a brace. */
static bool answer(int client)
{
    static const char reply[] = "HTTP/1.1 204 No Content\r\n\r\n";
    char request[4096];
    ssize_t size = read(client, request, sizeof request);

    if (size <= 0 || request[size - 1] != '}')
        return size > 0;
    send(client, reply, strlen(reply), MSG_NOSIGNAL);
    if (--pending == 0)
        sem_post(&all_received);
    return true;
}

static void *receive(void *unused)
{
    struct pollfd ends[1 + CLIENTS_MAX] = {{.fd = receiver.listener, .events = POLLIN}};

    for (nfds_t count = 1; poll(ends, count, -1) > 0;) {
        for (nfds_t i = count - 1; i > 0; i--) {
            if (ends[i].revents && !answer(ends[i].fd)) {
                close(ends[i].fd);
                ends[i] = ends[--count];
            }
        }
        if (ends[0].revents && count < OSF_COUNT(ends)) {
            ends[count++] = (struct pollfd){.fd = accept(receiver.listener, NULL, NULL), .events = POLLIN};
            connections++;
        }
    }
    bench_die("the receiver has failed");
}

static void queue(void *workflow, uint64_t number)
{
    MUST(osf_workflow_initialize(workflow, "w", 1, NULL, NULL, &err));
}

static void measure(const char *store, int threads, long backlog)
{
    const char *url = osf_arena_format(test_arena(), "http://127.0.0.1:%s/", receiver.port);
    osf_configuration *configuration = bench_configuration(store);
    osf_workflow *workflow = osf_workflow_new(configuration, "ann");
    osf_executor *executor;

    MUST(osf_configuration_add_webhook(configuration, "payroll", (const char *[]){"url", url, NULL}, &err));
    bench_define(configuration, "w", descriptor);
    bench_fill(queue, workflow, 0, (uint64_t)backlog, strcmp(store, "memory") != 0);
    pending = backlog;
    connections = 0;

    double started = bench_clock();
    MUST(osf_executor_start(configuration, threads, &executor, &err));
    sem_wait(&all_received);
    osf_executor_stop(executor);
    printf("%-6s %2d threads, %6ld waiting: %7.0f webhooks/s, over %ld connections\n", store, threads, backlog,
           (double)backlog / (bench_clock() - started), (long)connections);
    fflush(stdout);
    osf_workflow_free(workflow);
    osf_configuration_free(configuration);
}

int main(int count, char **arguments)
{
    static const struct {
        const char *store;
        int threads;
    } lines[] = {{"memory", 1}, {"sqlite", 1}, {"sqlite", 16}};
    long largest = count > 1 ? strtol(arguments[1], NULL, 10) : 10000;

    sem_init(&all_received, 0, 0);
    test_proxy_open(&receiver, "0");
    if (largest < 100 || pthread_create(&receiver.thread, NULL, receive, NULL) != 0)
        bench_die("it needs a size of 100 or more, and a thread");
    for (size_t i = 0; i < OSF_COUNT(lines); i++)
        for (long part = 100; part > 0 && (count < 3 || strcmp(arguments[2], lines[i].store) == 0); part /= 10)
            measure(lines[i].store, lines[i].threads, largest / part);
    return 0;
}
