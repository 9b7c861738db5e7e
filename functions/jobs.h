/* The built-in functions that make jobs. docs/jobs.md and docs/mail.md list their arguments. */
#ifndef OSF_FUNCTIONS_JOBS_H
#define OSF_FUNCTIONS_JOBS_H

#include <osflow/handler.h>
#include <osflow/sys/record.h>

osf_status osf_schedule_function(osf_context *context, const osf_map *args, void *data);
osf_status osf_unschedule_function(osf_context *context, const osf_map *args, void *data);
osf_status osf_external_job_function(osf_context *context, const osf_map *args, void *data);
osf_status osf_email_function(osf_context *context, const osf_map *args, void *data);
osf_status osf_webhook_function(osf_context *context, const osf_map *args, void *data);

/* Run a job that the first or the third has made: the language's run_job. */
osf_status osf_scheduled_job_run(osf_context *context, osf_job_record *job);

/* Copy the arguments that are data: all but `own`, which ends with NULL, and the function's name. Text is trimmed. */
osf_status osf_other_arguments(osf_context *context, const osf_map *args, const char *const *own, osf_map **others);

#endif
