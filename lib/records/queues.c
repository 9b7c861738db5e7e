#include "lib/records/queues.h"

#include "lib/basics/arena.h"
#include "lib/basics/text.h"

static bool is_external(const osf_job_record *job)
{
    return job->name && osf_text_equal(job->kind, OSF_JOB_EXTERNAL);
}

bool osf_job_is_subscription(const osf_job_record *job)
{
    return job->name && osf_text_equal(job->kind, OSF_JOB_SUBSCRIPTION);
}

const char *osf_job_queue(const osf_job_record *job)
{
    if (osf_job_is_subscription(job))
        return job->name;
    return job->flags & OSF_JOB_PARKED ? OSF_QUEUE_PARKED : is_external(job) ? job->name : OSF_QUEUE_EXECUTOR;
}

osf_time osf_jobs_held_until(const osf_instance *instance)
{
    osf_time until = INT64_MIN;

    if (instance->entry.state == OSF_SUSPENDED)
        return INT64_MAX;
    OSF_EACH (const osf_job_record, job, instance->jobs)
        if (job->worker && job->not_before > until && !is_external(job))
            until = job->not_before;
    return until;
}

osf_time osf_jobs_next(const osf_instance *instance)
{
    osf_time held = osf_jobs_held_until(instance);
    osf_time next = INT64_MAX;

    OSF_EACH (const osf_job_record, job, instance->jobs)
        if (osf_job_ready(job) < next && osf_text_equal(osf_job_queue(job), OSF_QUEUE_EXECUTOR))
            next = osf_job_ready(job);
    return next > held ? next : held;
}

osf_status osf_instance_queues(osf_arena *arena, const osf_instance *instance, osf_array *entries)
{
    osf_time held = osf_jobs_held_until(instance);

    OSF_EACH (const osf_job_record, job, instance->jobs) {
        const char *queue = osf_job_queue(job);
        osf_time ready = osf_job_ready(job) > held ? osf_job_ready(job) : held;
        osf_time due = job->flags & OSF_JOB_PARKED ? 0 : ready;
        size_t index;
        osf_queue_entry *entry = osf_array_search(entries, offsetof(osf_queue_entry, queue), queue, &index);

        if (entry && due < entry->due)
            entry->due = due;
        if (entry || due == INT64_MAX)
            continue;
        if (!(entry = OSF_NEW(arena, osf_queue_entry)))
            return OSF_ENOMEM;
        *entry = (osf_queue_entry){queue, due, instance->entry.id};
        OSF_TRY(osf_array_insert(entries, arena, index, entry));
    }
    return OSF_OK;
}
