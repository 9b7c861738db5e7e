/* What outside workers and operators do with jobs. */
#include "lib/basics/error.h"
#include "lib/basics/text.h"
#include "lib/jobs/job.h"
#include "lib/kernel/configuration.h"
#include "lib/kernel/tokens.h"
#include "lib/kernel/variables.h"

#include <inttypes.h>

/* Jobs being gathered from one instance after another. */
typedef struct gathering {
    const char *queue;
    const char *worker; /* to lease them to; NULL to list the parked ones */
    int lease_seconds;
    osf_id after;
    size_t limit;

    osf_arena *arena; /* the result's */
    osf_array views;
    uint32_t settled; /* how many of them came from earlier instances */
    size_t instances; /* that gave any */
    bool idle;
    bool has_rivals;    /* another worker got to an instance first */
    osf_error *trouble; /* the first with an instance */
} gathering;

static osf_status keep_view(osf_context *context, gathering *g, const osf_job_record *job)
{
    osf_job_record copy;

    OSF_TRY(osf_job_copy(g->arena, job, &copy));

    const osf_job *view = osf_job_view(g->arena, &context->process->instance, &copy);
    return view ? osf_array_add(&g->views, g->arena, view) : OSF_ENOMEM;
}

static osf_status lease_jobs(osf_context *context, const osf_command *command)
{
    gathering *g = command->data;
    bool is_free = osf_jobs_held_until(&context->process->instance) <= context->now;
    bool changed = false;

    g->idle = false;
    g->views.count = g->settled;
    OSF_EACH (osf_job_record, job, context->process->instance.jobs) {
        if (!is_free || g->views.count == g->limit || !osf_job_is_ready(context, job, g->queue))
            continue;
        changed = true;
        OSF_TRY(osf_job_lease(context, job, g->worker, g->lease_seconds));
        if (job->worker)
            OSF_TRY(keep_view(context, g, job));
    }
    return changed ? OSF_OK : osf_job_give_up(context, &g->idle);
}

static osf_status list_parked(osf_context *context, const osf_command *command)
{
    OSF_EACH (const osf_job_record, job, context->process->instance.jobs)
        if (job->flags & OSF_JOB_PARKED)
            OSF_TRY(keep_view(context, command->data, job));
    return OSF_OK;
}

/* One broken instance must not keep the jobs of all the others back, so it fails only a call that finds none. */
static osf_status gather_from(osf_workflow *workflow, gathering *g, osf_id id)
{
    osf_command command = {.verb = "fetch-jobs", .run = g->worker ? lease_jobs : list_parked, .id = id, .data = g};
    osf_error *error = NULL;

    g->settled = g->views.count;
    g->idle = false;

    osf_status status =
        g->worker ? osf_command_change(workflow, &command, &error) : osf_command_read(workflow, &command, NULL, &error);
    if (status != OSF_OK)
        g->views.count = g->settled;
    if (status != OSF_OK && !g->idle && !g->trouble)
        osf_error_repeat(&g->trouble, error);
    if (status != OSF_OK && !g->idle)
        osf_log(OSF_JOB_LOG, OSF_LOG_ERROR, "cannot get the jobs of instance %" PRId64 ": %s", id,
                osf_error_message(error));
    g->instances += g->views.count > g->settled;
    osf_error_free(error);
    return status == OSF_ENOMEM ? status : OSF_OK;
}

static bool has_room(const gathering *g)
{
    return (g->worker ? g->views.count : g->instances) < g->limit;
}

/*
 * Workers who all went down the queue in order would wait for each other's commits at every instance. So in haste, one
 * who comes too late leaves the rest of that batch to the others, and takes the later ones in an order of its own.
 */
static osf_status walk_queue(osf_workflow *workflow, osf_store *store, osf_queue_walk walk, gathering *g, bool in_haste,
                             osf_error **err)
{
    while (!walk.ended && has_room(g)) {
        OSF_TRY(osf_queue_walk_on(&walk, store, err));
        if (g->has_rivals)
            osf_queue_walk_shuffle(&walk);
        g->idle = false;
        for (size_t i = 0; i < walk.count && has_room(g) && !(in_haste && g->idle); i++)
            OSF_TRY(gather_from(workflow, g, walk.instances[i]));
        g->has_rivals |= g->idle;
    }
    return OSF_OK;
}

static osf_status fill(osf_workflow *workflow, gathering *g, osf_error **err)
{
    osf_configuration *configuration;
    osf_queue_walk start;

    OSF_TRY(osf_request_check(workflow, NULL, &configuration, err));
    osf_queue_walk_start(&start, &configuration->engine, g->queue);
    if (!g->worker) {
        start.last.instance = g->after;
        start.last.due = start.until = 0;
    }

    osf_store *store = workflow->joined ? workflow->joined : configuration->engine.store;
    OSF_TRY(walk_queue(workflow, store, start, g, true, err));
    if (g->has_rivals)
        OSF_TRY(walk_queue(workflow, store, start, g, false, err));
    return g->trouble && g->views.count == 0 ? osf_error_repeat(err, g->trouble) : OSF_OK;
}

static osf_status gather(osf_workflow *workflow, gathering *g, osf_jobs **jobs, osf_error **err)
{
    osf_error_begin(err);
    g->limit = g->limit ? g->limit : OSF_PAGE_DEFAULT;
    if (!jobs || g->limit > OSF_FETCH_MAX)
        return osf_fail(err, OSF_EARGUMENT, "jobs need a place, and a limit of %d at most", OSF_FETCH_MAX);
    if (!(*jobs = osf_result_new(sizeof **jobs)))
        return osf_error_end(err, OSF_ENOMEM);
    g->arena = osf_result_arena(*jobs);

    osf_status status = fill(workflow, g, err);
    osf_error_free(g->trouble);
    **jobs = (osf_jobs){g->views.count, (const osf_job *const *)g->views.items};
    if (status != OSF_OK) {
        osf_free(*jobs);
        *jobs = NULL;
    }
    return osf_error_end(err, status);
}

osf_status osf_workflow_fetch_jobs(osf_workflow *workflow, const char *topic, const char *worker, size_t limit,
                                   int lease_seconds, osf_jobs **jobs, osf_error **err)
{
    gathering g = {.queue = topic, .worker = worker, .lease_seconds = lease_seconds, .limit = limit};

    OSF_TRY(osf_name_check("the topic", topic, err));
    OSF_TRY(osf_name_check("the name of the worker", worker, err));
    if (*topic == '*')
        return osf_fail(err, OSF_EARGUMENT, "a topic cannot start with *");
    if (lease_seconds < 0 || lease_seconds > OSF_LEASE_MAX)
        return osf_fail(err, OSF_EARGUMENT, "a lease lasts up to %d seconds", OSF_LEASE_MAX);
    return gather(workflow, &g, jobs, err);
}

osf_status osf_workflow_parked_jobs(osf_workflow *workflow, osf_id after, size_t limit, osf_jobs **jobs,
                                    osf_error **err)
{
    return gather(workflow, &(gathering){.queue = OSF_QUEUE_PARKED, .after = after, .limit = limit}, jobs, err);
}

/* A request about one job. */
typedef struct job_request {
    osf_status (*run)(osf_context *context, osf_job_record *job, const struct job_request *request);
    const char *verb;
    const char *worker; /* that must hold it, or NULL */
    const char *message;
    bool park;
} job_request;

static osf_status run_request(osf_context *context, const osf_command *command)
{
    const job_request *request = command->argument;
    osf_job_record *job = osf_job_find(context, command->item);

    if (!job)
        return osf_context_fail(context, OSF_EACTION, "instance %" PRId64 " has no job %" PRId64, command->id,
                                command->item);
    if (request->worker &&
        (!job->worker || !osf_text_equal(job->worker, request->worker) || !osf_text_equal(job->kind, OSF_JOB_EXTERNAL)))
        return osf_context_fail(context, OSF_ECONFLICT, "job %" PRId64 " of instance %" PRId64 " is not leased to %s",
                                job->id, command->id, request->worker);
    return request->run(context, job, request);
}

static osf_status change_job(osf_workflow *workflow, osf_id id, int64_t job_id, job_request request,
                             const osf_inputs *inputs, osf_error **err)
{
    osf_command command = {.verb = request.verb,
                           .run = run_request,
                           .inputs = inputs,
                           .id = id,
                           .signal.name = request.worker,
                           .item = job_id,
                           .argument = &request};

    return osf_command_change(workflow, &command, err);
}

static osf_status complete(osf_context *context, osf_job_record *job, const job_request *request)
{
    if (osf_context_entry(context)->state == OSF_SUSPENDED)
        return osf_context_fail(context, OSF_ESTATE, "instance %" PRId64 " is suspended, so its jobs wait",
                                osf_context_entry(context)->id);
    context->token = osf_token_find(context, job->token);
    OSF_TRY(osf_variables_write(context, context->inputs));
    return osf_job_run(context, job);
}

osf_status osf_workflow_complete_job(osf_workflow *workflow, osf_id id, int64_t job_id, const char *worker,
                                     const osf_inputs *inputs, osf_error **err)
{
    job_request request = {.run = complete, .verb = "complete-job", .worker = worker};

    OSF_TRY(osf_name_check("the name of the worker", worker, err));
    return change_job(workflow, id, job_id, request, inputs, err);
}

static osf_status fail(osf_context *context, osf_job_record *job, const job_request *request)
{
    return osf_job_set_back(context, job, request->message, request->park);
}

osf_status osf_workflow_fail_job(osf_workflow *workflow, osf_id id, int64_t job_id, const char *worker,
                                 const char *message, bool park, const osf_inputs *inputs, osf_error **err)
{
    job_request request = {fail, "fail-job", worker, message ? message : "its worker gave no reason", park};

    OSF_TRY(osf_name_check("the name of the worker", worker, err));
    return change_job(workflow, id, job_id, request, inputs, err);
}

static osf_status retry(osf_context *context, osf_job_record *job, const job_request *request)
{
    if (job->worker || !job->error)
        return osf_context_fail(context, OSF_ESTATE, "job %" PRId64 " %s, so it cannot be retried", job->id,
                                job->worker ? "is leased" : "has not failed");
    job->flags &= ~OSF_JOB_PARKED;
    job->attempts = job->not_before = 0;
    return OSF_OK;
}

osf_status osf_workflow_retry_job(osf_workflow *workflow, osf_id id, int64_t job_id, const osf_inputs *inputs,
                                  osf_error **err)
{
    return change_job(workflow, id, job_id, (job_request){.run = retry, .verb = "retry-job"}, inputs, err);
}

static osf_status drop(osf_context *context, osf_job_record *job, const job_request *request)
{
    osf_job_remove(context, job);
    return OSF_OK;
}

osf_status osf_workflow_delete_job(osf_workflow *workflow, osf_id id, int64_t job_id, const osf_inputs *inputs,
                                   osf_error **err)
{
    return change_job(workflow, id, job_id, (job_request){.run = drop, .verb = "delete-job"}, inputs, err);
}
