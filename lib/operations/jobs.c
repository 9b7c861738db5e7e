/* The operations of outside workers, and of those who look after jobs. */
#include "lib/jobs/job.h"
#include "lib/operations/operation.h"

enum { USUAL_RUN_LIMIT = 100000, PARKED_INSTANCES_IN_REPLY = 100 };

void osf_reply_job(osf_request *request, osf_map *row, const osf_job *job)
{
    osf_reply_put(request, row, "id", osf_int(job->id));
    osf_reply_put(request, row, "kind", osf_text(job->kind));
    osf_reply_put(request, row, "name", osf_text(job->name));
    osf_reply_time(request, row, "due", job->due);
    osf_reply_put(request, row, "attempts", osf_int(job->attempts));
    osf_reply_time(request, row, "not-before", job->not_before);
    osf_reply_put(request, row, "worker", osf_text(job->worker));
    osf_reply_put(request, row, "parked", osf_bool(job->parked));
    osf_reply_put(request, row, "error", osf_text(job->error));
}

/* Returns the number of instances among them. */
static size_t reply_jobs(osf_request *request, const osf_jobs *jobs)
{
    osf_list *rows = osf_reply_list(request, request->reply, "jobs");
    size_t instances = 0;

    for (size_t i = 0; i < jobs->count; i++) {
        osf_map *row = osf_reply_row(request, rows);
        osf_reply_put(request, row, "instance", osf_int(jobs->items[i]->instance));
        osf_reply_job(request, row, jobs->items[i]);
        osf_reply_map(request, row, "input", jobs->items[i]->input);
        instances += i == 0 || jobs->items[i]->instance != jobs->items[i - 1]->instance;
    }
    return instances;
}

static osf_status run_jobs(osf_request *request, osf_error **err)
{
    osf_job_counts counts;

    OSF_TRY(osf_configuration_run_jobs(request->configuration,
                                       (size_t)osf_request_int(request, "limit", USUAL_RUN_LIMIT), &counts, err));
    osf_reply_put(request, request->reply, "done", osf_int((int64_t)counts.done));
    osf_reply_put(request, request->reply, "failed", osf_int((int64_t)counts.failed));
    return OSF_OK;
}

static osf_status fetch_jobs(osf_request *request, osf_error **err)
{
    osf_jobs *jobs;

    OSF_TRY(osf_workflow_fetch_jobs(request->workflow, osf_request_text(request, "topic"),
                                    osf_request_text(request, "worker"), (size_t)osf_request_int(request, "limit", 1),
                                    (int)osf_request_int(request, "lease", 0), &jobs, err));
    reply_jobs(request, jobs);
    osf_free(jobs);
    return OSF_OK;
}

static osf_status parked_jobs(osf_request *request, osf_error **err)
{
    size_t limit = (size_t)osf_request_int(request, "limit", PARKED_INSTANCES_IN_REPLY);
    osf_jobs *jobs;

    OSF_TRY(osf_workflow_parked_jobs(request->workflow, osf_request_int(request, "after", 0), limit, &jobs, err));

    bool is_full = reply_jobs(request, jobs) == limit;
    osf_reply_put(request, request->reply, "next-after",
                  is_full ? osf_int(jobs->items[jobs->count - 1]->instance) : osf_null());
    osf_free(jobs);
    return OSF_OK;
}

static int64_t job_id(const osf_request *request)
{
    return osf_request_int(request, "job", 0);
}

static osf_status complete_job(osf_request *request, osf_error **err)
{
    return osf_workflow_complete_job(request->workflow, osf_request_id(request), job_id(request),
                                     osf_request_text(request, "worker"), request->inputs, err);
}

static osf_status fail_job(osf_request *request, osf_error **err)
{
    return osf_workflow_fail_job(request->workflow, osf_request_id(request), job_id(request),
                                 osf_request_text(request, "worker"), osf_request_text(request, "message"),
                                 osf_request_flag(request, "park"), request->inputs, err);
}

static osf_status retry_job(osf_request *request, osf_error **err)
{
    return osf_workflow_retry_job(request->workflow, osf_request_id(request), job_id(request), request->inputs, err);
}

static osf_status delete_job(osf_request *request, osf_error **err)
{
    return osf_workflow_delete_job(request->workflow, osf_request_id(request), job_id(request), request->inputs, err);
}

#define NUMBER(its_name, its_summary, its_most) \
    .name = its_name, .summary = its_summary, .type = OSF_PARAMETER_INTEGER, .least = 1, .most = its_most

static const osf_parameter job = {NUMBER("job", "the job's id", INT64_MAX), .required = true, .positional = true};
static const osf_parameter run_limit = {NUMBER("limit", "the most jobs to run; 100000 unless given", INT32_MAX)};
static const osf_parameter fetch_limit = {NUMBER("limit", "the most jobs to take; 1 unless given", OSF_FETCH_MAX)};
static const osf_parameter page_limit = {NUMBER("limit", "the most instances; 100 unless given", OSF_FETCH_MAX)};
static const osf_parameter after = {NUMBER("after", "only instances with a higher id", INT64_MAX)};
static const osf_parameter lease = {NUMBER("lease", "the seconds until others may take them", OSF_LEASE_MAX)};
static const osf_parameter topic = {
    .name = "topic", .summary = "the kind of work", .required = true, .positional = true};
static const osf_parameter worker = {
    .name = "worker", .summary = "the worker's name, which no other uses", .required = true};
static const osf_parameter message = {.name = "message", .summary = "what went wrong"};
static const osf_parameter park = {
    .name = "park", .summary = "do not try it again by itself", .type = OSF_PARAMETER_BOOLEAN};

#define JOBS "jobs: [{instance: integer, " OSF_JOB_RESULT ", input: map}]"

const osf_operation osf_job_operations[] = {
    {
        .name = "run-jobs",
        .route = "POST /jobs/run",
        .summary = "run the jobs that are due",
        .parameters = OSF_PARAMETERS(&run_limit),
        .result = "done: integer, failed: integer",
        .access = OSF_ACCESS_ADMINISTRATOR,
        .changes = true,
        .run = run_jobs,
    },
    {
        .name = "fetch-jobs",
        .route = "POST /jobs/fetch",
        .summary = "lease jobs of a topic to an outside worker",
        .parameters = OSF_PARAMETERS(&topic, &worker, &fetch_limit, &lease),
        .result = JOBS,
        .details = OSF_WORDS("jobs.kind", "jobs.name", "jobs.due", "jobs.worker", "jobs.parked"),
        .access = OSF_ACCESS_ADMINISTRATOR,
        .changes = true,
        .run = fetch_jobs,
    },
    {
        .name = "complete-job",
        .route = "POST /instances/{id}/jobs/{job}/complete",
        .summary = "finish a fetched job, and set a variable to each input",
        .parameters = OSF_CHANGE_PARAMETERS(&osf_id_parameter, &job, &worker),
        .access = OSF_ACCESS_ADMINISTRATOR,
        .changes = true,
        .run = complete_job,
    },
    {
        .name = "fail-job",
        .route = "POST /instances/{id}/jobs/{job}/fail",
        .summary = "give a fetched job back",
        .parameters = OSF_CHANGE_PARAMETERS(&osf_id_parameter, &job, &worker, &message, &park),
        .access = OSF_ACCESS_ADMINISTRATOR,
        .changes = true,
        .run = fail_job,
    },
    {
        .name = "parked-jobs",
        .route = "GET /jobs/parked",
        .summary = "list the jobs that have failed too often",
        .parameters = OSF_PARAMETERS(&after, &page_limit),
        .result = JOBS ", next-after: integer?",
        .details = OSF_WORDS("jobs.not-before", "jobs.worker", "jobs.parked", "jobs.input"),
        .access = OSF_ACCESS_ADMINISTRATOR,
        .run = parked_jobs,
    },
    {
        .name = "retry-job",
        .route = "POST /instances/{id}/jobs/{job}/retry",
        .summary = "give a failed job all its attempts again",
        .parameters = OSF_CHANGE_PARAMETERS(&osf_id_parameter, &job),
        .access = OSF_ACCESS_ADMINISTRATOR,
        .changes = true,
        .run = retry_job,
    },
    {
        .name = "delete-job",
        .route = "DELETE /instances/{id}/jobs/{job}",
        .summary = "remove a job without running it",
        .parameters = OSF_CHANGE_PARAMETERS(&osf_id_parameter, &job),
        .access = OSF_ACCESS_ADMINISTRATOR,
        .changes = true,
        .run = delete_job,
    },
    {0},
};
