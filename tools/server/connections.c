/* Deadlines for connections. An idle timeout alone would let a client that sends a byte now and then stay for ever. */
#include "tools/server/server.h"

#include <pthread.h>
#include <sys/queue.h>
#include <sys/socket.h>
#include <time.h>

typedef struct watch {
    int socket;
    atomic_int_least64_t deadline; /* in ticks; 0 for none */
    LIST_ENTRY(watch) link;
} watch;

/* The lock guards the list. A socket stays open for as long as it is listed. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, watch) watches;

int64_t osv_ticks(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static int64_t ticks_after(int seconds)
{
    return osv_ticks() + (int64_t)seconds * 1000000;
}

static watch *start_watching(osv_server *server, struct MHD_Connection *connection)
{
    int socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    watch *made = osf_heap_new(sizeof *made);

    if (!made) {
        shutdown(socket, SHUT_RDWR);
        return NULL;
    }
    made->socket = socket;
    made->deadline = ticks_after(server->timeout);
    server->connections++;
    pthread_mutex_lock(&lock);
    LIST_INSERT_HEAD(&watches, made, link);
    pthread_mutex_unlock(&lock);
    return made;
}

static void stop_watching(osv_server *server, watch *ended)
{
    pthread_mutex_lock(&lock);
    LIST_REMOVE(ended, link);
    pthread_mutex_unlock(&lock);
    server->connections--;
    osf_heap_free(ended);
}

void osv_watch_connection(void *server, struct MHD_Connection *connection, void **state,
                          enum MHD_ConnectionNotificationCode event)
{
    if (event == MHD_CONNECTION_NOTIFY_STARTED)
        *state = start_watching(server, connection);
    else if (*state)
        stop_watching(server, *state);
}

void osv_set_deadline(struct MHD_Connection *connection, int seconds)
{
    watch *its = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;

    if (its)
        its->deadline = seconds ? ticks_after(seconds) : 0;
}

void osv_drop_late_connections(void)
{
    int64_t now = osv_ticks();

    pthread_mutex_lock(&lock);
    for (const watch *each = LIST_FIRST(&watches); each; each = LIST_NEXT(each, link)) {
        int64_t deadline = each->deadline;
        if (deadline && deadline < now)
            shutdown(each->socket, SHUT_RDWR);
    }
    pthread_mutex_unlock(&lock);
}
