#include "persistence/sql/pool.h"

#include <time.h>
#include <unistd.h>
#include <utlist.h>

typedef struct osf_sql_borrower {
    struct osf_sql_borrower *prev, *next;
    pthread_cond_t wake;
    bool served;
} borrower;

osf_sql_connection *osf_sql_connection_new(osf_sql_store *store)
{
    osf_sql_connection *connection = osf_heap_new(store->driver->connection_size);

    if (connection)
        connection->store = store;
    return connection;
}

void osf_sql_connection_free(osf_sql_connection *connection)
{
    if (connection)
        connection->store->driver->disconnect(connection);
    osf_heap_free(connection);
}

static void free_all(osf_sql_connection *connections)
{
    while (connections) {
        osf_sql_connection *next = connections->next_idle;
        osf_sql_connection_free(connections);
        connections = next;
    }
}

void osf_sql_pool_init(osf_sql_pool *pool, int size)
{
    *pool = (osf_sql_pool){.lock = PTHREAD_MUTEX_INITIALIZER, .process = getpid(), .size = size};
}

void osf_sql_pool_destroy(osf_sql_pool *pool)
{
    free_all(pool->idle);
    pthread_mutex_destroy(&pool->lock);
}

/* The parent's connections are not ours to use, and its other threads do not exist here. */
static void start_over_after_fork(osf_sql_pool *pool)
{
    pid_t process = getpid();

    if (pool->process == process)
        return;
    free_all(pool->idle);
    pool->process = process;
    pool->idle = NULL;
    pool->lent = 0;
    pool->waiting = NULL;
}

static bool wait_in_line(osf_sql_pool *pool, int64_t deadline)
{
    borrower self = {.served = false};
    pthread_condattr_t monotonic;
    struct timespec until = {.tv_sec = deadline / 1000, .tv_nsec = deadline % 1000 * 1000000};

    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&self.wake, &monotonic);
    pthread_condattr_destroy(&monotonic);
    DL_APPEND(pool->waiting, &self);
    while (!self.served && pthread_cond_timedwait(&self.wake, &pool->lock, &until) == 0)
        continue;
    if (!self.served)
        DL_DELETE(pool->waiting, &self);
    pthread_cond_destroy(&self.wake);
    return self.served;
}

osf_status osf_sql_pool_take(osf_sql_pool *pool, int64_t deadline, osf_sql_connection **connection, osf_error **err)
{
    bool served = true;

    pthread_mutex_lock(&pool->lock);
    start_over_after_fork(pool);
    if (pool->lent < pool->size)
        pool->lent++;
    else
        served = wait_in_line(pool, deadline);
    *connection = served ? pool->idle : NULL;
    if (*connection)
        pool->idle = (*connection)->next_idle;
    pthread_mutex_unlock(&pool->lock);
    return served ? OSF_OK : osf_fail(err, OSF_EBUSY, "no connection to the database became free within the timeout");
}

void osf_sql_pool_give(osf_sql_pool *pool, osf_sql_connection *connection)
{
    osf_sql_connection *unwanted = NULL;

    pthread_mutex_lock(&pool->lock);
    if (connection) {
        connection->next_idle = pool->idle;
        pool->idle = connection->lost ? NULL : connection;
        unwanted = connection->lost ? connection : NULL;
    }

    borrower *next = pool->waiting;
    if (next) {
        DL_DELETE(pool->waiting, next);
        next->served = true;
        pthread_cond_signal(&next->wake);
    } else {
        pool->lent--;
    }
    pthread_mutex_unlock(&pool->lock);
    free_all(unwanted);
}
