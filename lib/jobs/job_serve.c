/*
 * One job, from the executor's side. A timer or async job runs in the command that removes it, so the instance's
 * revision makes it happen once, with one commit. Only what reaches outside commits a lease first.
 */
#include "lib/basics/error.h"
#include "lib/basics/text.h"
#include "lib/jobs/job.h"
#include "lib/jobs/mail.h"
#include "lib/jobs/webhook.h"

#include <inttypes.h>

typedef struct turn {
    osf_workflow *workflow;
    osf_courier *courier;
    osf_id instance;
    osf_arena arena;
    bool wants_lease;

    /* What the last attempt at a command found. */
    bool idle;
    osf_job_record job; /* id 0 until one is chosen; its text and data only if it is leased */
    bool leased;
    osf_delivery delivery;
} turn;

static osf_status change(turn *t, osf_command_fn run, const void *argument, osf_error **err)
{
    osf_command command = {.verb = "run-job", .run = run, .id = t->instance, .argument = argument, .data = t};

    t->idle = false;
    return osf_command_change(t->workflow, &command, err);
}

static osf_job_record *first_ready(const osf_context *context)
{
    const osf_instance *instance = &context->process->instance;
    osf_job_record *first = NULL;

    if (osf_jobs_held_until(instance) > context->now)
        return NULL;
    OSF_EACH (osf_job_record, job, instance->jobs)
        if ((!first || job->due < first->due) && osf_job_is_ready(context, job, OSF_QUEUE_EXECUTOR))
            first = job;
    return first;
}

static osf_status run_or_lease(osf_context *context, const osf_command *command)
{
    turn *t = command->data;
    osf_job_record *job = first_ready(context);

    t->idle = t->leased = false;
    t->job = (osf_job_record){0};
    if (!job)
        return osf_job_give_up(context, &t->idle);
    if (osf_job_is_languages(job) && !t->wants_lease && !job->worker) {
        t->job = (osf_job_record){.id = job->id, .attempts = job->attempts};
        context->wants_lease = &t->wants_lease;
        return osf_job_run(context, job);
    }
    t->leased = true;
    t->delivery = (osf_delivery){.courier = t->courier, .engine = context->engine, .arena = &t->arena, .job = &t->job};
    /* With the instance's start, so that ids differ between stores too. */
    t->delivery.id = osf_arena_format(&t->arena, "%" PRId64 ".%" PRId64 ".%" PRId64, t->instance, job->id,
                                      osf_context_entry(context)->started);
    OSF_TRY(t->delivery.id ? osf_job_lease(context, job, "executor", 0) : OSF_ENOMEM);
    return osf_job_copy(&t->arena, job, &t->job);
}

/* The job, unless somebody else has dealt with it since. */
static osf_job_record *own_job(const osf_context *context, turn *t)
{
    osf_job_record *job = osf_job_find(context, t->job.id);

    t->idle = false;
    return job && job->attempts == t->job.attempts && (job->worker != NULL) == t->leased ? job : NULL;
}

static osf_status run_leased(osf_context *context, const osf_command *command)
{
    turn *t = command->data;
    osf_job_record *job = own_job(context, t);

    if (!job)
        return osf_job_give_up(context, &t->idle);
    if (osf_context_entry(context)->state != OSF_SUSPENDED)
        return osf_job_run(context, job);
    t->idle = true;
    job->attempts--;
    job->worker = NULL;
    job->not_before = 0;
    return OSF_OK;
}

/* It has been delivered, whoever holds the lease by now. */
static osf_status remove_delivered(osf_context *context, const osf_command *command)
{
    osf_job_remove(context, &((turn *)command->data)->job);
    return OSF_OK;
}

static osf_status record_failure(osf_context *context, const osf_command *command)
{
    turn *t = command->data;
    osf_job_record *job = own_job(context, t);

    if (!job)
        return osf_job_give_up(context, &t->idle);
    job->attempts += !t->leased;
    OSF_TRY(osf_job_set_back(context, job, command->argument, t->delivery.is_hopeless));
    t->job.flags = job->flags;
    return OSF_OK;
}

static osf_status deliver(turn *t, osf_error **err)
{
    if (osf_text_equal(t->job.kind, OSF_JOB_MAIL))
        return osf_mail_deliver(&t->delivery, err);
    if (osf_text_equal(t->job.kind, OSF_JOB_WEBHOOK))
        return osf_webhook_deliver(&t->delivery, err);
    t->delivery.is_hopeless = true;
    return osf_fail(err, OSF_EHANDLER, "nothing runs jobs of the kind \"%s\"", t->job.kind);
}

static void forget(osf_error **error)
{
    osf_error_free(*error);
    *error = NULL;
}

static osf_status attempt(turn *t, osf_error **error)
{
    osf_status status = change(t, run_or_lease, NULL, error);

    if (status != OSF_OK && t->wants_lease) {
        forget(error);
        status = change(t, run_or_lease, NULL, error);
    }
    /* A lease that was not committed may be another's by now, so its failure is not recorded. */
    if (status != OSF_OK && t->leased)
        t->job.id = 0;
    if (status != OSF_OK || !t->leased || t->job.flags & OSF_JOB_PARKED)
        return status;
    if (osf_job_is_languages(&t->job))
        return change(t, run_leased, NULL, error);
    OSF_TRY(osf_error_end(error, deliver(t, error)));
    return change(t, remove_delivered, NULL, error);
}

static void count_failure(const turn *t, const char *message, osf_job_counts *counts)
{
    bool parked = t->job.flags & OSF_JOB_PARKED;

    counts->failed++;
    osf_log(OSF_JOB_LOG, parked ? OSF_LOG_ERROR : OSF_LOG_WARNING, "job %" PRId64 " of instance %" PRId64 " %s: %s",
            t->job.id, t->instance, parked ? "is parked" : "failed and will be tried again", message);
}

static osf_status serve(turn *t, osf_job_counts *counts, osf_error **failure, osf_error **err)
{
    osf_status status = attempt(t, failure);

    if (t->idle)
        return OSF_OK;
    if (status == OSF_OK) {
        if (t->job.flags & OSF_JOB_PARKED)
            count_failure(t, t->job.error, counts);
        else
            counts->done++;
        return OSF_OK;
    }
    if (!t->job.id)
        return osf_error_repeat(err, *failure);

    osf_error *unrecorded = NULL;
    status = change(t, record_failure, osf_error_message(*failure), &unrecorded);
    if (status == OSF_OK)
        count_failure(t, osf_error_message(*failure), counts);
    else
        status = t->idle ? OSF_OK : osf_error_repeat(err, unrecorded);
    osf_error_free(unrecorded);
    return status;
}

osf_status osf_job_serve(osf_workflow *workflow, osf_courier *courier, osf_id id, osf_job_counts *counts,
                         osf_error **err)
{
    turn t = {.workflow = workflow, .courier = courier, .instance = id};
    osf_error *failure = NULL;
    osf_status status = serve(&t, counts, &failure, err);

    osf_error_free(failure);
    osf_arena_release(&t.arena);
    return status;
}
