#include "lib/kernel/jobs.h"

#include "lib/basics/text.h"
#include "lib/kernel/agenda.h"
#include "lib/kernel/hooks.h"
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
    if (osf_text_equal(draft->kind, OSF_JOB_EXTERNAL) && (!draft->name || !*draft->name || *draft->name == '*'))
        return osf_context_fail(context, OSF_EHANDLER, "the topic of a job must not be empty or start with *");
    *job = *draft;
    job->id = ++instance->last_key;
    job->due = draft->due ? draft->due : context->now;
    /* The draft may be a job that has just run, to repeat it. */
    job->flags &= ~OSF_JOB_PARKED;
    job->attempts = job->not_before = 0;
    job->worker = job->error = NULL;
    return osf_array_add(&instance->jobs, context->arena, job);
}

osf_status osf_job_hand_out(osf_context *context, const osf_token *token, const char *topic, const osf_map *input)
{
    osf_value given = input ? osf_map_value((osf_map *)input) : osf_null();
    osf_map *data = osf_map_new(context->arena);
    osf_status status;
    const char *flaw = osf_value_flaw(given, &status);

    if (flaw)
        return osf_context_fail(context, status, "the input of a job %s", flaw);
    OSF_TRY(data ? osf_map_set(data, "input", given) : OSF_ENOMEM);
    return osf_job_add(context, &(osf_job_record){.kind = OSF_JOB_EXTERNAL,
                                                  .token = token->id,
                                                  .name = topic,
                                                  .flags = OSF_JOB_SIGNALS,
                                                  .data = osf_map_value(data)});
}

bool osf_job_is_languages(const osf_job_record *job)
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
        bool matches =
            (!filter.token || job->token == filter.token) && (!filter.task || job->task == filter.task) &&
            fits(filter.origin, job->origin) && fits(filter.name, job->name) && fits(filter.kind, job->kind) &&
            (!filter.of_ended_tokens || has_ended_token(context, job)) && (job->flags & filter.flags) == filter.flags &&
            (osf_job_is_languages(job) || osf_text_equal(job->kind, OSF_JOB_EXTERNAL) || osf_job_is_subscription(job));
        if (!matches || job->flags & OSF_FLAG_OUTLIVES)
            jobs->items[kept++] = job;
    }
    jobs->count = kept;
}

int64_t osf_job_rank(const osf_context *context, const osf_job_record *job)
{
    bool is_urgent =
        context->process->definition->language->async_goes_first && osf_text_equal(job->kind, OSF_JOB_ASYNC);

    return is_urgent && job->due > 0 ? INT64_MIN + job->due : job->due;
}

osf_job_record *osf_job_choose(const osf_context *context, int64_t id)
{
    osf_job_record *first = NULL;

    OSF_EACH (osf_job_record, job, context->process->instance.jobs)
        if ((!id || job->id == id) && osf_job_is_languages(job) &&
            (!first || osf_job_rank(context, job) < osf_job_rank(context, first)))
            first = job;
    return first;
}

void osf_job_remove(osf_context *context, const osf_job_record *job)
{
    osf_array *jobs = &context->process->instance.jobs;
    size_t index;

    if (osf_array_find_id(jobs, job->id, &index))
        osf_array_remove(jobs, index);
}

osf_status osf_job_run(osf_context *context, osf_job_record *job)
{
    static const osf_signal plain = {.id = OSF_NO_ID};
    osf_instance *instance = &context->process->instance;
    const osf_language *language = context->process->definition->language;

    osf_job_remove(context, job);
    if (job->flags & OSF_JOB_OVERDUE)
        return context->engine->hooks->run_overdue(context, job);
    context->token = osf_token_find(context, job->token);
    if (job->flags & OSF_JOB_SIGNALS)
        return context->token ? osf_schedule_signal(context, context->token, &plain) : OSF_OK;
    if (!language->run_job)
        return osf_context_fail(context, OSF_EACTION, "a %s definition runs no jobs", language->name);
    context->task = osf_array_find_id(&instance->tasks, job->task, NULL);
    return language->run_job(context, job);
}

const osf_job *osf_job_view(osf_arena *arena, const osf_instance *instance, const osf_job_record *job)
{
    osf_job *view = osf_arena_take(arena, sizeof *view);
    bool has_input = job->data.type == OSF_MAP && osf_text_equal(job->kind, OSF_JOB_EXTERNAL);
    osf_value input = has_input ? osf_map_get(job->data.as.map, "input") : osf_null();

    if (view)
        *view = (osf_job){
            .instance = instance->entry.id,
            .id = job->id,
            .kind = job->kind,
            .name = job->name,
            .due = job->due,
            .attempts = job->attempts,
            .not_before = job->not_before,
            .worker = job->worker,
            .error = job->error,
            .parked = job->flags & OSF_JOB_PARKED,
            .input = input.type == OSF_MAP ? input.as.map : NULL,
        };
    return view;
}
