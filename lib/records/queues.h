/* When the jobs of an instance may be taken, which is all that a store's index of jobs knows. */
#ifndef OSF_RECORDS_QUEUES_H
#define OSF_RECORDS_QUEUES_H

#include <osflow/sys/store.h>

#define OSF_JOB_EXTERNAL "external"         /* its name is its topic */
#define OSF_JOB_SUBSCRIPTION "subscription" /* its name is its queue: see lib/jobs/subscriptions.h */

bool osf_job_is_subscription(const osf_job_record *job);

const char *osf_job_queue(const osf_job_record *job);

static inline osf_time osf_job_ready(const osf_job_record *job)
{
    return job->not_before > job->due ? job->not_before : job->due;
}

/*
 * No job of the instance is taken before this time. An executor's lease holds back all the others, whose commits
 * would otherwise make the leased one lose its race and do its outside work again.
 */
osf_time osf_jobs_held_until(const osf_instance *instance);

/* When an executor next has work on the instance; INT64_MAX for never. */
osf_time osf_jobs_next(const osf_instance *instance);

#endif
