#include "tests/bench/service.h"

#include "tests/support/stores.h"
#include "tests/support/test.h"

#include <arpa/inet.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ARGUMENTS_MAX = 16, LINE_SIZE = 1024, REPLY_SIZE = 256 * 1024 };

bench_service service_prepare(const char *store, const char *descriptor)
{
    osf_buffer xml = {.arena = test_arena()};

    osf_buffer_format(&xml, "<osworkflow><persistence class='%s'>", store);
    for (const char *const *property = bench_store_properties(store); *property; property += 2)
        osf_buffer_format(&xml, "<property key='%s' value='%s'/>", property[0], property[1]);
    osf_buffer_text(&xml, "</persistence><factory class='xml'><property key='resource' value='workflows.xml'/>"
                          "</factory></osworkflow>");
    test_write("leave.xml", descriptor);
    test_write("workflows.xml", "<workflows><workflow name='leave' type='file' location='leave.xml'/></workflows>");
    return (bench_service){.configuration = test_write("osworkflow.xml", osf_buffer_finish(&xml))};
}

/* Give the first line that it prints. It ends with this process at the latest. */
static const osf_map *start_program(const bench_service *service, const char *const *arguments, pid_t *process)
{
    const char *words[ARGUMENTS_MAX] = {"osflow", "--json", "--config", service->configuration};
    char line[LINE_SIZE] = "";
    osf_value reply;
    int ends[2];

    for (size_t i = 0; arguments[i]; i++)
        words[4 + i] = arguments[i];
    if (pipe(ends) != 0 || (*process = fork()) < 0)
        bench_die("cannot start osflow");
    if (*process == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        dup2(ends[1], STDOUT_FILENO);
        execv("tools/osflow", (char *const *)words);
        _exit(1);
    }
    close(ends[1]);
    if (read(ends[0], line, sizeof line - 1) <= 0 || !strstr(line, "\"ok\":true"))
        bench_die("tools/osflow %s: %s", arguments[0], line);
    close(ends[0]);
    MUST(osf_value_from_json(test_arena(), line, strlen(line), &reply, &err));
    return reply.as.map;
}

const char *service_command(const bench_service *service, const char *member, const char *const *arguments)
{
    pid_t process;
    const osf_map *reply = start_program(service, arguments, &process);

    waitpid(process, NULL, 0);
    return osf_value_text(osf_map_get(reply, member));
}

void service_start(bench_service *service)
{
    const osf_map *reply = start_program(service, (const char *[]){"serve", "--port", "0", NULL}, &service->process);

    service->port = (uint16_t)strtol(strrchr(osf_value_text(osf_map_get(reply, "address")), ':') + 1, NULL, 10);
}

void service_stop(bench_service *service)
{
    kill(service->process, SIGTERM);
    waitpid(service->process, NULL, 0);
}

/* Each thread keeps one, for as long as the service is the same. */
static int connection_to(const bench_service *service)
{
    static _Thread_local int connection;
    static _Thread_local pid_t served_by;
    struct sockaddr_in address = {AF_INET, htons(service->port), {htonl(INADDR_LOOPBACK)}, {0}};

    if (served_by != service->process && ((connection = socket(AF_INET, SOCK_STREAM, 0)) < 0 ||
                                          connect(connection, (struct sockaddr *)&address, sizeof address) != 0))
        bench_die("cannot connect");
    served_by = service->process;
    return connection;
}

static const char *read_reply(int connection)
{
    static const char length[] = "Content-Length: ";
    static _Thread_local char text[REPLY_SIZE];

    for (size_t filled = 0;;) {
        ssize_t size = read(connection, text + filled, sizeof text - 1 - filled);
        if (size <= 0)
            bench_die("no reply");
        text[filled += (size_t)size] = '\0';

        const char *body = strstr(text, "\r\n\r\n");
        const char *header = strstr(text, length);
        if (body && header && text + filled - (body + 4) >= strtol(header + strlen(length), NULL, 10))
            return body + 4;
    }
}

const char *service_request(const bench_service *service, const char *token, const char *path, const char *body)
{
    int connection = connection_to(service);
    char text[LINE_SIZE];
    ssize_t size = snprintf(text, sizeof text,
                            "%s /api%s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n"
                            "Content-Type: application/json\r\nContent-Length: %zu\r\n\r\n%s",
                            body ? "POST" : "GET", path, token, body ? strlen(body) : 0, body ? body : "");

    if (write(connection, text, (size_t)size) != size)
        bench_die("cannot send");

    const char *reply = read_reply(connection);
    if (strncmp(reply, "{\"ok\":true", strlen("{\"ok\":true")) != 0)
        bench_die("%s: %s", path, reply);
    return reply;
}
