#include "lib/jobs/job.h"

#include "lib/basics/text.h"
#include "lib/basics/timestamp.h"

#include <time.h>

enum { ERROR_MAX = 2000, DOUBLINGS_MAX = 8 };

const osf_job_settings osf_default_job_settings = {
    .attempts = 10, .retry_delay = 10, .lease = 300, .poll_interval = 1000};

bool osf_job_is_ready(const osf_context *context, const osf_job_record *job, const char *queue)
{
    return osf_job_ready(job) <= context->now && osf_text_equal(osf_job_queue(job), queue);
}

osf_status osf_job_give_up(osf_context *context, bool *idle)
{
    *idle = true;
    return osf_context_note(context, OSF_ENOTFOUND);
}

osf_status osf_job_lease(osf_context *context, osf_job_record *job, const char *worker, int seconds)
{
    const osf_job_settings *settings = osf_job_settings_of(context->engine);

    if (job->worker && job->attempts >= settings->attempts)
        return osf_job_set_back(context, job, "its lease ran out: whoever took it stopped or was too slow", true);
    job->attempts++;
    job->worker = worker;
    job->not_before = context->now + (int64_t)(seconds ? seconds : settings->lease) * OSF_SECOND;
    return OSF_OK;
}

osf_status osf_job_set_back(osf_context *context, osf_job_record *job, const char *message, bool park)
{
    const osf_job_settings *settings = osf_job_settings_of(context->engine);
    size_t size = strnlen(message, ERROR_MAX);
    int64_t pause = (int64_t)settings->retry_delay * OSF_SECOND;

    while (!osf_text_is_utf8(message, size))
        size--;
    for (int64_t failures = 1; failures < job->attempts && failures <= DOUBLINGS_MAX; failures++)
        pause *= 2;
    park |= job->attempts >= settings->attempts;
    job->flags |= park ? OSF_JOB_PARKED : 0;
    job->not_before = park ? 0 : context->now + pause;
    job->worker = NULL;
    job->error = osf_arena_copy(context->arena, message, size);
    return job->error ? OSF_OK : OSF_ENOMEM;
}

osf_status osf_job_copy(osf_arena *arena, const osf_job_record *job, osf_job_record *copy)
{
    const char **texts[] = {&copy->kind, &copy->origin, &copy->name, &copy->worker, &copy->error};

    *copy = *job;
    for (size_t i = 0; i < OSF_COUNT(texts); i++)
        OSF_TRY(osf_arena_keep(arena, *texts[i], texts[i]));
    return osf_value_copy(arena, job->data, &copy->data);
}

void osf_queue_walk_start(osf_queue_walk *walk, const osf_engine *engine, const char *queue)
{
    walk->last = (osf_queue_entry){queue, -INT64_MAX, 0};
    walk->until = engine->clock(engine->clock_data);
    walk->ended = false;
    walk->next_due = INT64_MAX;
    walk->count = 0;
}

osf_status osf_queue_walk_on(osf_queue_walk *walk, osf_store *store, osf_error **err)
{
    osf_arena arena = {0};
    osf_array entries = {0};
    osf_status status = store->type->find_jobs
                            ? store->type->find_jobs(store, &walk->last, OSF_JOB_BATCH, &arena, &entries, err)
                            : osf_fail(err, OSF_ECONFIG, "this store cannot find jobs");

    for (walk->count = 0; status == OSF_OK && walk->count < entries.count && walk->count < OSF_JOB_BATCH;) {
        const osf_queue_entry *entry = entries.items[walk->count];
        if (entry->due > walk->until) {
            walk->next_due = entry->due;
            break;
        }
        walk->last.due = entry->due;
        walk->instances[walk->count++] = walk->last.instance = entry->instance;
    }
    walk->ended = walk->count < OSF_JOB_BATCH;
    osf_arena_release(&arena);
    return status;
}

void osf_queue_walk_shuffle(osf_queue_walk *walk)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    uint64_t noise = (uint64_t)now.tv_nsec;
    for (size_t left = walk->count; left > 1; left--) {
        noise = noise * UINT64_C(6364136223846793005) + 1;
        osf_id *chosen = &walk->instances[(noise >> 33) % left];
        osf_id last = walk->instances[left - 1];
        walk->instances[left - 1] = *chosen;
        *chosen = last;
    }
}
