/* Finding a connection for a piece of work, and trying again when that can help. */
#include "lib/basics/thread.h"
#include "persistence/sql/pool.h"
#include "persistence/sql/schema.h"

#include <time.h>

enum { FIRST_PAUSE = 500, LONGEST_PAUSE = 200000 }; /* microseconds */

typedef struct task {
    osf_sql_store *store;
    osf_sql_work work;
    void *data;
    bool writes;
    osf_sql_attempts *attempts;
    bool lost; /* in the last attempt, after it had connected */
} task;

typedef struct query {
    const char *sql;
    const osf_value *parameters;
    osf_sql_rows *rows;
} query;

void osf_sql_pause(unsigned microseconds)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    uint64_t noise = (uint64_t)now.tv_nsec * UINT64_C(0x9E3779B97F4A7C15) >> 32;
    nanosleep(&(struct timespec){.tv_nsec = (long)(noise % microseconds) * 1000}, NULL);
}

osf_status osf_sql_no_transaction(osf_error **err)
{
    return osf_fail(err, OSF_EARGUMENT, "the application's connection has no transaction open");
}

osf_status osf_sql_write(osf_sql_connection *connection, const osf_sql_statement *statement,
                         const osf_value *parameters, osf_error **err)
{
    return connection->store->driver->write(connection, statement, parameters, err);
}

osf_status osf_sql_select(osf_sql_connection *connection, const char *sql, const osf_value *parameters,
                          osf_sql_rows *rows, osf_error **err)
{
    rows->items = (osf_array){0};
    return connection->store->driver->select(connection, sql, parameters, rows, err);
}

osf_status osf_sql_transact_on(osf_sql_connection *connection, osf_sql_work work, void *data, osf_error **err)
{
    const osf_sql_driver *driver = connection->store->driver;
    osf_status status = driver->begin(connection, err);

    if (status == OSF_OK)
        status = work(connection, data, err);
    if (status == OSF_OK)
        status = driver->commit(connection, err);
    if (status != OSF_OK)
        driver->rollback(connection);
    return status;
}

static osf_status perform(task *job, osf_sql_connection *connection, osf_error **err)
{
    connection->deadline = job->attempts->deadline;
    connection->contended = connection->in_doubt = false;
    return job->writes ? osf_sql_transact_on(connection, job->work, job->data, err)
                       : job->work(connection, job->data, err);
}

static osf_status make_connection(task *job, osf_sql_connection **made, osf_error **err)
{
    osf_sql_connection *connection = osf_sql_connection_new(job->store);

    if (!connection)
        return OSF_ENOMEM;
    connection->deadline = job->attempts->deadline;
    osf_status status = job->store->driver->connect(connection, err);
    if (status == OSF_OK)
        status = osf_sql_prepare_schema(connection, err);
    if (status == OSF_OK) {
        *made = connection;
        return OSF_OK;
    }
    /* A server that is down is worth waiting for only to learn what became of a commit. */
    job->attempts->worth_more = connection->contended || (job->attempts->in_doubt && status == OSF_EBUSY);
    osf_sql_connection_free(connection);
    return status;
}

static osf_status attempt(task *job, osf_error **err)
{
    const osf_sql_driver *driver = job->store->driver;
    osf_sql_pool *pool = job->writes && driver->one_writer ? &job->store->writer : &job->store->pool;
    osf_sql_connection *connection;

    job->lost = job->attempts->worth_more = false;
    OSF_TRY(osf_sql_pool_take(pool, job->attempts->deadline, &connection, err));
    if (connection && driver->has_died && driver->has_died(connection)) {
        osf_sql_connection_free(connection);
        connection = NULL;
    }

    osf_status status = connection ? OSF_OK : make_connection(job, &connection, err);
    if (status == OSF_OK) {
        status = perform(job, connection, err);
        job->lost = connection->lost;
        job->attempts->worth_more = status == OSF_EBUSY && (connection->lost || connection->contended);
        job->attempts->in_doubt |= connection->in_doubt;
    }
    osf_sql_pool_give(pool, connection);
    return status;
}

static osf_status run(task *job, osf_error **err)
{
    osf_sql_attempts *attempts = job->attempts;

    if (!attempts->deadline)
        attempts->deadline = osf_ticks() + (int64_t)job->store->timeout * 1000;
    if (job->store->joined)
        return perform(job, job->store->joined, err);

    for (unsigned pause = FIRST_PAUSE;; pause = pause < LONGEST_PAUSE ? pause * 2 : pause) {
        osf_status status = attempt(job, err);
        /* Finding that an idle connection was silently dropped takes the whole time-out. */
        bool has_time = osf_ticks() < attempts->deadline || (job->lost && pause == FIRST_PAUSE);
        if (!attempts->worth_more || attempts->once || !has_time)
            return status;
        osf_sql_forget(err);
        osf_sql_pause(pause);
    }
}

osf_status osf_sql_transact(osf_sql_store *store, osf_sql_work work, void *data, osf_sql_attempts *attempts,
                            osf_error **err)
{
    osf_sql_attempts usual = {0};
    task job = {.store = store, .work = work, .data = data, .writes = true, .attempts = attempts ? attempts : &usual};

    return run(&job, err);
}

static osf_status select_rows(osf_sql_connection *connection, void *data, osf_error **err)
{
    const query *asked = data;

    return osf_sql_select(connection, asked->sql, asked->parameters, asked->rows, err);
}

osf_status osf_sql_visit(osf_sql_store *store, osf_sql_work work, void *data, osf_error **err)
{
    osf_sql_attempts usual = {0};
    task job = {.store = store, .work = work, .data = data, .attempts = &usual};

    return run(&job, err);
}

osf_status osf_sql_read(osf_sql_store *store, const char *sql, const osf_value *parameters, osf_sql_rows *rows,
                        osf_error **err)
{
    return osf_sql_visit(store, select_rows, &(query){sql, parameters, rows}, err);
}

void osf_sql_forget(osf_error **err)
{
    if (err) {
        osf_error_free(*err);
        *err = NULL;
    }
}
