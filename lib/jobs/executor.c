/*
 * The threads share one walk along the executor's queue: whichever finds the batch used up reads the next. A walk
 * starts when the alarm rings, and after each poll interval for what other processes have committed.
 */
#include "lib/basics/error.h"
#include "lib/basics/timestamp.h"
#include "lib/jobs/job.h"
#include "lib/kernel/alarm.h"
#include "lib/kernel/configuration.h"

#include <inttypes.h>
#include <signal.h>
#include <time.h>

typedef struct runner {
    osf_executor *executor;
    pthread_t thread;
    osf_courier courier;
    osf_id serving;   /* or 0 */
    bool passed_over; /* a walk has come to that instance again meanwhile */
} runner;

struct osf_executor {
    osf_engine *engine;
    osf_workflow *workflow;
    osf_alarm *alarm;

    /* The alarm's lock guards the rest, except that `walk` and `store_status` are the reader's while one is reading. */
    bool stopping;
    bool reading;
    osf_queue_walk walk;
    osf_status store_status;
    int64_t next_poll; /* in milliseconds_up() */
    int thread_count;
    runner runners[];
};

/* Finer than osf_ticks(), and on the alarm's clock. */
static int64_t milliseconds_up(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * OSF_SECOND + now.tv_nsec / 1000000;
}

static void read_batch(osf_executor *executor)
{
    osf_alarm *alarm = executor->alarm;
    osf_queue_walk *walk = &executor->walk;
    osf_error *error = NULL;

    executor->reading = true;
    pthread_mutex_unlock(&alarm->lock);
    osf_status status = osf_error_end(&error, osf_queue_walk_on(walk, executor->engine->store, &error));
    if (status != OSF_OK && status != executor->store_status)
        osf_log(OSF_JOB_LOG, OSF_LOG_ERROR, "cannot look for jobs, and will keep trying: %s", osf_error_message(error));
    executor->store_status = status;
    osf_error_free(error);
    osf_queue_walk_shuffle(walk); /* for executors in other processes */
    pthread_mutex_lock(&alarm->lock);
    executor->reading = false;
    if (walk->next_due < alarm->time)
        alarm->time = walk->next_due;
}

/* One thread to an instance, so that a slow job does not gather the others behind it. */
static bool is_served(osf_executor *executor, osf_id id)
{
    for (int i = 0; i < executor->thread_count; i++) {
        if (executor->runners[i].serving == id) {
            executor->runners[i].passed_over = true;
            return true;
        }
    }
    return false;
}

static void serve(runner *self, osf_id id)
{
    osf_executor *executor = self->executor;
    osf_job_counts counts = {0};
    osf_error *error = NULL;

    self->serving = id;
    self->passed_over = false;
    pthread_cond_signal(&executor->alarm->changed); /* another takes the next, or minds the alarm */
    pthread_mutex_unlock(&executor->alarm->lock);
    osf_status status = osf_error_end(&error, osf_job_serve(executor->workflow, &self->courier, id, &counts, &error));
    if (status != OSF_OK)
        osf_log(OSF_JOB_LOG, OSF_LOG_ERROR, "cannot run the jobs of instance %" PRId64 ": %s", id,
                osf_error_message(error));
    osf_error_free(error);
    pthread_mutex_lock(&executor->alarm->lock);
    self->serving = 0;
    if (self->passed_over && status == OSF_OK)
        executor->alarm->time = OSF_AT_ONCE;
}

static void sleep_or_start_walk(osf_executor *executor)
{
    osf_engine *engine = executor->engine;
    osf_alarm *alarm = executor->alarm;
    osf_time now = engine->clock(engine->clock_data);
    int64_t up = milliseconds_up();
    int64_t end = executor->next_poll;

    if (alarm->time <= now || end <= up) {
        alarm->time = INT64_MAX;
        executor->next_poll = up + osf_job_settings_of(engine)->poll_interval;
        osf_queue_walk_start(&executor->walk, engine, OSF_QUEUE_EXECUTOR);
        return;
    }
    if (alarm->time < now + (end - up))
        end = up + (alarm->time - now);
    pthread_cond_timedwait(&alarm->changed, &alarm->lock,
                           &(struct timespec){end / OSF_SECOND, end % OSF_SECOND * 1000000});
}

static void *run(void *data)
{
    runner *self = data;
    osf_executor *executor = self->executor;
    osf_queue_walk *walk = &executor->walk;

    pthread_mutex_lock(&executor->alarm->lock);
    while (!executor->stopping) {
        if (executor->reading) {
            pthread_cond_wait(&executor->alarm->changed, &executor->alarm->lock);
        } else if (walk->count > 0) {
            osf_id id = walk->instances[--walk->count];
            if (!is_served(executor, id))
                serve(self, id);
        } else if (!walk->ended) {
            read_batch(executor);
        } else {
            sleep_or_start_walk(executor);
        }
    }
    pthread_mutex_unlock(&executor->alarm->lock);
    osf_courier_release(&self->courier);
    return NULL;
}

/* With the alarm's lock held. The host's signals are not for these threads. */
static bool start_threads(osf_executor *executor, int count)
{
    sigset_t all;
    sigset_t hosts;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &hosts);
    for (; executor->thread_count < count; executor->thread_count++) {
        runner *next = &executor->runners[executor->thread_count];
        next->executor = executor;
        if (pthread_create(&next->thread, NULL, run, next) != 0)
            break;
    }
    pthread_sigmask(SIG_SETMASK, &hosts, NULL);
    return executor->thread_count == count;
}

static osf_status start(osf_executor *executor, osf_configuration *configuration, int threads, osf_error **err)
{
    osf_alarm *alarm = configuration->engine.alarm;
    osf_status status = OSF_OK;

    executor->engine = &configuration->engine;
    executor->walk.ended = true;
    if (!(executor->workflow = osf_workflow_new(configuration, NULL)))
        return OSF_ENOMEM;
    pthread_mutex_lock(&alarm->lock);
    if (alarm->time == OSF_ALARM_OFF) {
        executor->alarm = alarm;
        alarm->time = OSF_AT_ONCE;
        if (!start_threads(executor, threads))
            status = osf_fail(err, OSF_ELIMIT, "the system refuses to start %d threads", threads);
    } else {
        status = osf_fail(err, OSF_ESTATE, "the configuration has an executor already");
    }
    pthread_mutex_unlock(&alarm->lock);
    return status;
}

osf_status osf_executor_start(osf_configuration *configuration, int threads, osf_executor **executor, osf_error **err)
{
    osf_error_begin(err);
    if (!configuration || !executor || threads < 1 || threads > OSF_EXECUTOR_THREADS_MAX)
        return osf_fail(err, OSF_EARGUMENT, "an executor needs a configuration, a place, and 1 to %d threads",
                        OSF_EXECUTOR_THREADS_MAX);
    *executor = osf_heap_new(sizeof **executor + (size_t)threads * sizeof(runner));

    osf_status status = *executor ? start(*executor, configuration, threads, err) : OSF_ENOMEM;
    if (status != OSF_OK) {
        osf_executor_stop(*executor);
        *executor = NULL;
    }
    return osf_error_end(err, status);
}

void osf_executor_wake(osf_executor *executor)
{
    if (executor)
        osf_alarm_set(executor->alarm, OSF_AT_ONCE);
}

static void stop_threads(osf_executor *executor)
{
    osf_alarm *alarm = executor->alarm;

    pthread_mutex_lock(&alarm->lock);
    executor->stopping = true;
    pthread_cond_broadcast(&alarm->changed);
    pthread_mutex_unlock(&alarm->lock);
    for (int i = 0; i < executor->thread_count; i++)
        pthread_join(executor->runners[i].thread, NULL);
    pthread_mutex_lock(&alarm->lock);
    alarm->time = OSF_ALARM_OFF;
    pthread_mutex_unlock(&alarm->lock);
}

void osf_executor_stop(osf_executor *executor)
{
    if (!executor)
        return;
    if (executor->alarm)
        stop_threads(executor);
    osf_workflow_free(executor->workflow);
    osf_heap_free(executor);
}

static size_t total(const osf_job_counts *counts)
{
    return counts->done + counts->failed;
}

/* An instance that cannot be served does not stop the walk. The first such failure goes into *broken. */
static osf_status walk_once(osf_workflow *workflow, osf_courier *courier, size_t limit, osf_job_counts *counts,
                            osf_error **broken, osf_error **err)
{
    osf_engine *engine = &workflow->configuration->engine;
    osf_queue_walk walk;

    for (osf_queue_walk_start(&walk, engine, OSF_QUEUE_EXECUTOR); !walk.ended && total(counts) < limit;) {
        OSF_TRY(osf_queue_walk_on(&walk, engine->store, err));
        for (size_t i = 0; i < walk.count && total(counts) < limit; i++)
            osf_job_serve(workflow, courier, walk.instances[i], counts, *broken ? NULL : broken);
    }
    return OSF_OK;
}

osf_status osf_configuration_run_jobs(osf_configuration *configuration, size_t limit, osf_job_counts *counts,
                                      osf_error **err)
{
    osf_job_counts own = {0};
    osf_courier courier = {0};
    osf_error *broken = NULL;

    osf_error_begin(err);
    if (!configuration)
        return osf_fail(err, OSF_EARGUMENT, "the configuration is NULL");

    osf_workflow *workflow = osf_workflow_new(configuration, NULL);
    osf_status status = workflow ? OSF_OK : OSF_ENOMEM;
    for (size_t before = SIZE_MAX; status == OSF_OK && total(&own) != before;) {
        before = total(&own);
        status = walk_once(workflow, &courier, limit ? limit : SIZE_MAX, &own, &broken, err);
    }
    if (status == OSF_OK && broken)
        status = osf_error_repeat(err, broken);
    if (counts)
        *counts = own;
    osf_courier_release(&courier);
    osf_error_free(broken);
    osf_workflow_free(workflow);
    return osf_error_end(err, status);
}
