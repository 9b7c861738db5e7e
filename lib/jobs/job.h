/* What executors and outside workers share: leases, failures and finding the instances that have work. */
#ifndef OSF_JOBS_JOB_H
#define OSF_JOBS_JOB_H

#include "lib/commands/command.h"
#include "lib/jobs/job_delivery.h"
#include "lib/kernel/jobs.h"

#include <osflow/job.h>

#define OSF_JOB_LOG "osflow.jobs"

enum { OSF_JOB_BATCH = 64, OSF_LEASE_MAX = 7 * 24 * 3600 };

typedef struct osf_job_settings {
    int attempts;
    int retry_delay;   /* in seconds */
    int lease;         /* in seconds */
    int poll_interval; /* in milliseconds */
} osf_job_settings;

extern const osf_job_settings osf_default_job_settings;

static inline const osf_job_settings *osf_job_settings_of(const osf_engine *engine)
{
    return engine->jobs ? engine->jobs : &osf_default_job_settings;
}

static inline osf_job_record *osf_job_find(const osf_context *context, int64_t id)
{
    return osf_array_find_id(&context->process->instance.jobs, id, NULL);
}

/* Whether the job may be taken from `queue`, if nothing holds its instance back. */
bool osf_job_is_ready(const osf_context *context, const osf_job_record *job, const char *queue);

/* End a command that has found nothing to do, without a commit. It then fails, and *idle tells why. */
osf_status osf_job_give_up(osf_context *context, bool *idle);

/* Begin an attempt; or park the job if its last lease ran out. `seconds` 0 is the configuration's. */
osf_status osf_job_lease(osf_context *context, osf_job_record *job, const char *worker, int seconds);

/* End an attempt with a pause before the next, or park the job. */
osf_status osf_job_set_back(osf_context *context, osf_job_record *job, const char *message, bool park);

/* Copy a job out of a command. */
osf_status osf_job_copy(osf_arena *arena, const osf_job_record *job, osf_job_record *copy);

/* A walk along a queue, as far as it is due. */
typedef struct osf_queue_walk {
    osf_queue_entry last;
    osf_time until;
    bool ended;
    osf_time next_due; /* once it has ended: that of the first entry beyond, or INT64_MAX */
    size_t count;
    osf_id instances[OSF_JOB_BATCH];
} osf_queue_walk;

void osf_queue_walk_start(osf_queue_walk *walk, const osf_engine *engine, const char *queue);

/* Replace the instances with the next. A failure ends the walk. */
osf_status osf_queue_walk_on(osf_queue_walk *walk, osf_store *store, osf_error **err);

/* Those who read the same batch seldom race for one instance if each takes it in another order. */
void osf_queue_walk_shuffle(osf_queue_walk *walk);

/* Run the first job of the instance that an executor may take now, if any. Fails only if no outcome was recorded. */
osf_status osf_job_serve(osf_workflow *workflow, osf_courier *courier, osf_id id, osf_job_counts *counts,
                         osf_error **err);

#endif
