#include "lib/kernel/jobs.h"

#include "lib/basics/text.h"
#include "lib/kernel/tokens.h"

osf_status osf_job_add(osf_context *context, const osf_job_record *draft)
{
    osf_instance *instance = &context->process->instance;
    osf_job_record *job = osf_arena_take(context->arena, sizeof *job);

    if (!job)
        return OSF_ENOMEM;
    if (instance->jobs.count >= OSF_JOBS_MAX)
        return osf_context_fail(context, OSF_ELIMIT, "an instance can have %d pending jobs at most", OSF_JOBS_MAX);
    OSF_TRY(osf_context_check_name(context, "the name of a job", draft->name));
    *job = *draft;
    job->id = ++instance->last_key;
    job->due = draft->due ? draft->due : context->now;
    return osf_array_add(&instance->jobs, context->arena, job);
}

static bool is_languages(const osf_job_record *job)
{
    return osf_text_equal(job->kind, OSF_JOB_TIMER) || osf_text_equal(job->kind, OSF_JOB_ASYNC);
}

static bool fits(const char *wanted, const char *text)
{
    return !wanted || (text && osf_text_equal(wanted, text));
}

static bool has_ended_token(const osf_context *context, const osf_job_record *job)
{
    const osf_token *token = osf_token_find(context, job->token);

    return token && osf_token_has_ended(token);
}

void osf_jobs_cancel(osf_context *context, osf_job_filter filter)
{
    osf_array *jobs = &context->process->instance.jobs;
    uint32_t kept = 0;

    OSF_EACH (osf_job_record, job, *jobs) {
        bool matches = (!filter.token || job->token == filter.token) && (!filter.task || job->task == filter.task) &&
                       fits(filter.origin, job->origin) && fits(filter.name, job->name) &&
                       fits(filter.kind, job->kind) && is_languages(job) &&
                       (!filter.of_ended_tokens || has_ended_token(context, job));
        if (!matches || job->flags & OSF_FLAG_OUTLIVES)
            jobs->items[kept++] = job;
    }
    jobs->count = kept;
}

osf_job_record *osf_job_choose(const osf_context *context, int64_t id)
{
    osf_job_record *first = NULL;

    OSF_EACH (osf_job_record, job, context->process->instance.jobs)
        if ((!id || job->id == id) && is_languages(job) && (!first || job->due < first->due))
            first = job;
    return first;
}

osf_status osf_job_run(osf_context *context, osf_job_record *job)
{
    osf_instance *instance = &context->process->instance;
    const osf_language *language = context->process->definition->language;
    size_t index;

    if (osf_array_find_id(&instance->jobs, job->id, &index))
        osf_array_remove(&instance->jobs, index);
    if (!language->run_job)
        return osf_context_fail(context, OSF_EACTION, "a %s definition runs no jobs", language->name);
    context->token = osf_token_find(context, job->token);
    context->task = osf_array_find_id(&instance->tasks, job->task, NULL);
    return language->run_job(context, job);
}

const osf_job *osf_job_view(osf_arena *arena, const osf_instance *instance, const osf_job_record *job)
{
    osf_job *view = osf_arena_take(arena, sizeof *view);

    if (view)
        *view = (osf_job){instance->entry.id, job->id, job->kind, job->name, job->due};
    return view;
}
