/* The pending jobs of the instance in hand. They are part of its state, so they commit with it. */
#ifndef OSF_KERNEL_JOBS_H
#define OSF_KERNEL_JOBS_H

#include "lib/kernel/context.h"
#include "lib/records/queues.h"

enum { OSF_JOBS_MAX = 20000 };

#define OSF_JOB_TIMER "timer"
#define OSF_JOB_ASYNC "async"

/* Add a job, from a `draft` whose text lasts for the command. Without a due time it is due now. */
osf_status osf_job_add(osf_context *context, const osf_job_record *draft);

/*
 * Add a job for the outside workers of `topic`, who get `input` (or NULL). The activity that calls this leaves `token`
 * waiting. When a worker completes the job, its variables are set and the activity gets a signal with no name. The job
 * goes if the token moves or ends first.
 */
osf_status osf_job_hand_out(osf_context *context, const osf_token *token, const char *topic, const osf_map *input);

/* Members that are 0 or NULL match any job. */
typedef struct osf_job_filter {
    int64_t token;
    int64_t task;
    const char *origin;
    const char *name;
    const char *kind;
    bool of_ended_tokens; /* that the instance still lists */
    int64_t flags;        /* all of which it must have */
} osf_job_filter;

/* Remove the timers, subscriptions, async and external jobs that match. Other kinds, such as mail, outlive what made
 * them. */
void osf_jobs_cancel(osf_context *context, osf_job_filter filter);

/* The timer or async job `id`, or if that is 0 the one that osf_job_rank() puts first; or NULL. */
osf_job_record *osf_job_choose(const osf_context *context, int64_t id);

/* By when it is due; but in BPMN, an async job comes before any timer. */
int64_t osf_job_rank(const osf_context *context, const osf_job_record *job);

/* Whether it is a timer or an async job. */
bool osf_job_is_languages(const osf_job_record *job);

void osf_job_remove(osf_context *context, const osf_job_record *job);

/* Take a job off the instance, and signal the token that waits for it or else have its language run it. */
osf_status osf_job_run(osf_context *context, osf_job_record *job);

/* A job as users see it; NULL when out of memory. */
const osf_job *osf_job_view(osf_arena *arena, const osf_instance *instance, const osf_job_record *job);

#endif
