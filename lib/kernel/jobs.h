/* The pending jobs of the instance in hand. They are part of its state, so they commit with it. */
#ifndef OSF_KERNEL_JOBS_H
#define OSF_KERNEL_JOBS_H

#include "lib/kernel/context.h"

enum { OSF_JOBS_MAX = 20000 };

#define OSF_JOB_TIMER "timer"
#define OSF_JOB_ASYNC "async"

/* Add a job, from a `draft` whose text lasts for the command. Without a due time it is due now. */
osf_status osf_job_add(osf_context *context, const osf_job_record *draft);

/* Members that are 0 or NULL match any job. */
typedef struct osf_job_filter {
    int64_t token;
    int64_t task;
    const char *origin;
    const char *name;
    const char *kind;
    bool of_ended_tokens; /* that the instance still lists */
} osf_job_filter;

/* Remove the timers and async jobs that match. Other kinds, such as mail, outlive what made them. */
void osf_jobs_cancel(osf_context *context, osf_job_filter filter);

/* The timer or async job `id`, or if that is 0 the one due first; or NULL. */
osf_job_record *osf_job_choose(const osf_context *context, int64_t id);

/* Take a timer or async job off the instance and have its language run it. */
osf_status osf_job_run(osf_context *context, osf_job_record *job);

/* A job as users see it; NULL when out of memory. */
const osf_job *osf_job_view(osf_arena *arena, const osf_instance *instance, const osf_job_record *job);

#endif
