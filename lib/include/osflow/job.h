/*
 * Jobs are work for later: timers, asynchronous steps, mail, webhooks, and work for outside workers. A job commits
 * with the command that makes it, and its effect on its instance happens exactly once.
 *
 * No function here checks its caller: the application decides who may work on jobs, retry them or delete them.
 */
#ifndef OSFLOW_JOB_H
#define OSFLOW_JOB_H

#include <osflow/workflow.h>

/**
 * Do what <jobs> does in osworkflow.xml, before the first command.
 *
 * @param properties keys and values in turn, then NULL
 */
OSF_API osf_status osf_configuration_set_jobs(osf_configuration *configuration, const char *const *properties,
                                              osf_error **err);

/** Likewise for <calendar>. */
OSF_API osf_status osf_configuration_set_calendar(osf_configuration *configuration, const char *const *properties,
                                                  osf_error **err);

/** Likewise for <mail>. */
OSF_API osf_status osf_configuration_set_mail(osf_configuration *configuration, const char *const *properties,
                                              osf_error **err);

/** Likewise for <mail-template name="...">. */
OSF_API osf_status osf_configuration_add_mail_template(osf_configuration *configuration, const char *name,
                                                       const char *const *properties, osf_error **err);

/** Likewise for <webhook name="...">. */
OSF_API osf_status osf_configuration_add_webhook(osf_configuration *configuration, const char *name,
                                                 const char *const *properties, osf_error **err);

/** `start` plus a `duration`, such as "2 business days" or "PT30M", by the configuration's calendar. */
OSF_API osf_status osf_configuration_due(osf_configuration *configuration, osf_time start, const char *duration,
                                         osf_time *due, osf_error **err);

/** Threads that run jobs as they fall due. Any number of processes may each have one on the same store. */
typedef struct osf_executor osf_executor;

#define OSF_EXECUTOR_THREADS_MAX 256

/**
 * Start the executor of a configuration whose handlers are registered. Its threads block all signals.
 *
 * @return OSF_ESTATE if the configuration has one already.
 */
OSF_API osf_status osf_executor_start(osf_configuration *configuration, int threads, osf_executor **executor,
                                      osf_error **err);

/** Have it look for due jobs now, as after moving a replaced clock. Thread-safe. */
OSF_API void osf_executor_wake(osf_executor *executor);

/** Wait for the jobs under way and release it, before its configuration. Not from a handler. NULL is ignored. */
OSF_API void osf_executor_stop(osf_executor *executor);

typedef struct osf_job_counts {
    size_t done;
    size_t failed; /**< and are to be tried again, or parked */
} osf_job_counts;

/**
 * Run the due jobs on this thread, and those that fall due meanwhile. Executors may be at work too.
 *
 * @param limit  the most to run; 0 for no limit
 * @param counts may be NULL
 * @return OSF_OK even if jobs fail; an error if the store does, or an instance cannot be loaded.
 */
OSF_API osf_status osf_configuration_run_jobs(osf_configuration *configuration, size_t limit, osf_job_counts *counts,
                                              osf_error **err);

#define OSF_FETCH_MAX 1000

/**
 * Lease up to `limit` jobs of `topic` to `worker`, a name that no other worker uses.
 *
 * @param limit         up to OSF_FETCH_MAX; 0 for OSF_PAGE_DEFAULT, which is 50
 * @param lease_seconds after which others may fetch them; 0 for the configuration's
 */
OSF_API osf_status osf_workflow_fetch_jobs(osf_workflow *workflow, const char *topic, const char *worker, size_t limit,
                                           int lease_seconds, osf_jobs **jobs, osf_error **err);

/**
 * Set a variable to each of `inputs`, and let the instance go on.
 *
 * @return OSF_EACTION if the job is gone; OSF_ECONFLICT unless `worker` was the last to fetch it; otherwise as
 *         osf_workflow_do_action().
 */
OSF_API osf_status osf_workflow_complete_job(osf_workflow *workflow, osf_id id, int64_t job_id, const char *worker,
                                             const osf_inputs *inputs, osf_error **err);

/** Give a job back, to be tried again after a pause, or parked if `park` or if that was its last attempt. */
OSF_API osf_status osf_workflow_fail_job(osf_workflow *workflow, osf_id id, int64_t job_id, const char *worker,
                                         const char *message, bool park, const osf_inputs *inputs, osf_error **err);

/**
 * The parked jobs of up to `limit` instances whose ids are above `after`, by instance.
 *
 * @param limit as for osf_workflow_fetch_jobs()
 */
OSF_API osf_status osf_workflow_parked_jobs(osf_workflow *workflow, osf_id after, size_t limit, osf_jobs **jobs,
                                            osf_error **err);

/** Give a job that has failed, parked or not, all its attempts again, starting now. OSF_ESTATE for any other. */
OSF_API osf_status osf_workflow_retry_job(osf_workflow *workflow, osf_id id, int64_t job_id, const osf_inputs *inputs,
                                          osf_error **err);

/** Remove a job without running it. A token that waits for it goes on waiting. */
OSF_API osf_status osf_workflow_delete_job(osf_workflow *workflow, osf_id id, int64_t job_id, const osf_inputs *inputs,
                                           osf_error **err);

#endif
