/*
 * The scripted leave workload on MariaDB with 16 callers, through the C API and then through `osflow serve`:
 * http [SECONDS], in the build directory.
 */
#include "tests/bench/workload.h"
#include "tests/support/mariadb.h"
#include "tests/support/test.h"

#include <arpa/inet.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { CALLERS = 16, TEXT_SIZE = 1024 };

typedef struct service {
    pid_t process;
    uint16_t port;
    const char *token;
} service;

static const char *write_configuration(void)
{
    test_mariadb_run("CREATE DATABASE served");
    test_write("leave.xml", workload_descriptor(true));
    test_write("workflows.xml", "<workflows><workflow name='leave' type='file' location='leave.xml'/></workflows>");
    return test_write("osworkflow.xml",
                      osf_arena_format(test_arena(),
                                       "<osworkflow><persistence class='mysql'><property key='host' value='127.0.0.1'/>"
                                       "<property key='port' value='%s'/><property key='user' value='root'/>"
                                       "<property key='database' value='served'/></persistence><factory class='xml'>"
                                       "<property key='resource' value='workflows.xml'/></factory></osworkflow>",
                                       test_mariadb_port()));
}

/* Start the program, and give a member of the first line that it prints. It ends with this process at the latest. */
static const char *run_osflow(const char *configuration, const char *verb, const char *first, const char *second,
                              const char *member, pid_t *process)
{
    char line[TEXT_SIZE] = "";
    osf_value reply;
    int ends[2];

    if (pipe(ends) != 0 || (*process = fork()) < 0)
        bench_die("cannot start osflow");
    if (*process == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        dup2(ends[1], STDOUT_FILENO);
        execl("tools/osflow", "osflow", "--json", "--config", configuration, verb, first, second, (char *)NULL);
        _exit(1);
    }
    close(ends[1]);
    if (read(ends[0], line, sizeof line - 1) <= 0)
        bench_die("tools/osflow does not run");
    close(ends[0]);
    MUST(osf_value_from_json(test_arena(), line, strlen(line), &reply, &err));
    if (!osf_value_text(osf_map_get(reply.as.map, member)))
        bench_die("osflow %s: %s", verb, line);
    return osf_value_text(osf_map_get(reply.as.map, member));
}

static service start_service(void)
{
    const char *configuration = write_configuration();
    service self;

    self.token = run_osflow(configuration, "create-token", "bench", "--application", "secret", &self.process);
    waitpid(self.process, NULL, 0);

    const char *address = run_osflow(configuration, "serve", "--port", "0", "address", &self.process);
    self.port = (uint16_t)strtol(strrchr(address, ':') + 1, NULL, 10);
    return self;
}

/* Each thread keeps one until the process ends. */
static int connection_to(const service *self)
{
    static _Thread_local int connection = -1;
    struct sockaddr_in address = {AF_INET, htons(self->port), {htonl(INADDR_LOOPBACK)}, {0}};

    if (connection < 0 && ((connection = socket(AF_INET, SOCK_STREAM, 0)) < 0 ||
                           connect(connection, (struct sockaddr *)&address, sizeof address) != 0))
        bench_die("cannot connect");
    return connection;
}

/* The reply's id, or 0. Its body has no nested object, so the first closing brace ends it. */
static osf_id post(bench_caller *caller, const service *self, const char *path, const char *body)
{
    int connection = connection_to(self);
    char text[TEXT_SIZE];
    ssize_t size = snprintf(text, sizeof text,
                            "POST /api/instances%s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n"
                            "Content-Type: application/json\r\nContent-Length: %zu\r\n\r\n%s",
                            path, self->token, strlen(body), body);
    size_t filled = 0;

    if (write(connection, text, (size_t)size) != size)
        bench_die("cannot send");
    do {
        if ((size = read(connection, text + filled, sizeof text - 1 - filled)) <= 0)
            bench_die("no reply");
        text[filled += (size_t)size] = '\0';
    } while (!strchr(text, '}'));
    if (!strstr(text, "{\"ok\":true"))
        bench_die("%s", text);
    bench_lap(caller);

    const char *id = strstr(text, "\"id\":");
    return id ? strtoll(id + strlen("\"id\":"), NULL, 10) : 0;
}

static void act(bench_caller *caller, const service *self, const char *name, osf_id id, int action)
{
    char path[TEXT_SIZE];
    char body[TEXT_SIZE];

    snprintf(path, sizeof path, "/%" PRId64 "/actions/%d", id, action);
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

    osf_id id = post(caller, self, "", body);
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

    service self = start_service();
    bench_run served = {.work = work, .data = &self, .seconds = seconds};
    const pid_t processes[] = {getpid(), self.process, test_mariadb_pid()};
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
    kill(self.process, SIGTERM);
    waitpid(self.process, NULL, 0);
    return 0;
}
