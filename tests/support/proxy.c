#include "tests/support/proxy.h"

#include "tests/support/test.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

enum { HOLD_MICROSECONDS = 3000, BACKLOG = 64 };

typedef struct relay {
    test_proxy *proxy;
    int client;
    int server;
} relay;

static struct sockaddr_in loopback(int port)
{
    return (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons((uint16_t)port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

/* A request to MySQL starts with three bytes for its size, a 0 and its command. */
static bool is_mysql_command(const char *data, size_t size, char command)
{
    const unsigned char *head = (const unsigned char *)data;

    return size > 4 && (size_t)(head[0] | head[1] << 8 | head[2] << 16) == size - 4 && !head[3] && data[4] == command;
}

/* On MySQL, only whole transactions are prepared. */
static bool holds_commit(const char *data, size_t size)
{
    enum { PREPARE = 0x16, EXECUTE = 0x17 };

    if (is_mysql_command(data, size, PREPARE) || is_mysql_command(data, size, EXECUTE))
        return data[4] == EXECUTE;
    return memmem(data, size, "COMMIT", strlen("COMMIT")) && !memmem(data, size, "COMMITTED", strlen("COMMITTED"));
}

static void cut_off(const relay *self, test_cut cut, const char *request, size_t size)
{
    char reply[4096];

    if (cut == CUT_AND_HOLD) {
        shutdown(self->client, SHUT_RDWR);
        usleep(HOLD_MICROSECONDS);
    }
    if (cut != CUT_REQUEST)
        send(self->server, request, size, MSG_NOSIGNAL);
    if (cut == CUT_MIDWAY)
        return;
    /* The server finishes what it was sent, and then hangs up too. */
    shutdown(self->server, SHUT_WR);
    while (read(self->server, reply, sizeof reply) > 0)
        continue;
    if (self->proxy->after_cut)
        self->proxy->after_cut(self->proxy);
}

static void pass_on(const relay *self)
{
    struct pollfd ends[] = {{.fd = self->client, .events = POLLIN}, {.fd = self->server, .events = POLLIN}};
    char data[64 * 1024];

    while (poll(ends, 2, -1) > 0) {
        bool asks = ends[0].revents != 0;
        ssize_t size = read(asks ? self->client : self->server, data, sizeof data);
        if (size <= 0)
            return;

        bool commits = asks && self->proxy->choose && holds_commit(data, (size_t)size);
        test_cut cut = commits ? self->proxy->choose(self->proxy) : CUT_NOTHING;
        if (cut != CUT_NOTHING)
            cut_off(self, cut, data, (size_t)size);
        if (cut != CUT_NOTHING || send(asks ? self->server : self->client, data, (size_t)size, MSG_NOSIGNAL) != size)
            return;
    }
}

static void *serve_client(void *data)
{
    relay self = *(relay *)data;
    struct sockaddr_in address = loopback(self.proxy->server_port);

    free(data);
    self.server = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    setsockopt(self.client, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(self.server, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    if (connect(self.server, (struct sockaddr *)&address, sizeof address) == 0)
        pass_on(&self);
    close(self.server);
    close(self.client);
    self.proxy->connections--;
    return NULL;
}

static void *accept_clients(void *data)
{
    test_proxy *self = data;

    for (int client; (client = accept4(self->listener, NULL, NULL, SOCK_CLOEXEC)) >= 0;) {
        relay *pair = malloc(sizeof *pair);
        pthread_t thread;
        if (!pair)
            abort();
        *pair = (relay){.proxy = self, .client = client};
        self->connections++;
        if (pthread_create(&thread, NULL, serve_client, pair) != 0)
            abort();
        pthread_detach(thread);
    }
    return NULL;
}

void test_proxy_open(test_proxy *self, const char *server_port)
{
    struct sockaddr_in address = loopback(0);
    socklen_t size = sizeof address;

    self->server_port = (int)strtol(server_port, NULL, 10);
    self->listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_int_equal(bind(self->listener, (struct sockaddr *)&address, size), 0);
    assert_int_equal(getsockname(self->listener, (struct sockaddr *)&address, &size), 0);
    assert_int_equal(listen(self->listener, BACKLOG), 0);
    self->port = osf_arena_format(test_arena(), "%u", ntohs(address.sin_port));
}

void test_proxy_start(test_proxy *self)
{
    assert_int_equal(pthread_create(&self->thread, NULL, accept_clients, self), 0);
}

void test_proxy_refuse(test_proxy *self)
{
    shutdown(self->listener, SHUT_RDWR);
}

void test_proxy_close(test_proxy *self)
{
    test_proxy_refuse(self);
    pthread_join(self->thread, NULL);
    close(self->listener);
    while (self->connections > 0)
        usleep(1000);
}
