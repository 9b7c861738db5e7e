/* A webhook is a job that posts JSON to an address named in the configuration. */
#ifndef OSF_JOBS_WEBHOOK_H
#define OSF_JOBS_WEBHOOK_H

#include "lib/jobs/job_delivery.h"
#include "lib/kernel/context.h"

#define OSF_JOB_WEBHOOK "webhook"

typedef struct osf_webhook {
    osf_endpoint endpoint;
    const char *authorization; /* or NULL */
} osf_webhook;

/* Add the job, with a copy of `data`. The webhook `name` must be configured. */
osf_status osf_webhook_call(osf_context *context, const char *name, const osf_map *data);

osf_status osf_webhook_deliver(osf_delivery *delivery, osf_error **err);

#endif
