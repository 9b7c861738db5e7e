/* Jobs whose whole effect is outside: they are sent between the commit of their lease and that of their removal. */
#ifndef OSF_JOBS_JOB_DELIVERY_H
#define OSF_JOBS_JOB_DELIVERY_H

#include "lib/kernel/engine.h"

/* Keeps one thread's connections to the receivers of webhooks open from job to job. It starts zeroed. */
typedef struct osf_courier {
    void *handle;        /* libcurl's, or NULL */
    const char *ca_file; /* that the handle trusts */
} osf_courier;

void osf_courier_release(osf_courier *courier);

typedef struct osf_delivery {
    osf_courier *courier;
    const osf_engine *engine;
    osf_arena *arena;
    const osf_job_record *job;
    const char *id;   /* the same in each attempt, so that a receiver can tell a repeat */
    bool is_hopeless; /* out: the failure will not pass by itself */
} osf_delivery;

/* Where to send, from the configuration. */
typedef struct osf_endpoint {
    const char *url;
    const char *user; /* or NULL, like the next two */
    const char *password;
    const char *ca_file;
    bool needs_tls; /* by STARTTLS */
    int timeout;    /* in seconds */
} osf_endpoint;

/* A mail if it has a sender, and otherwise a POST. */
typedef struct osf_parcel {
    const char *sender;
    osf_array lines; /* of text: a mail's recipients, or the headers of a POST */
    osf_span content;
} osf_parcel;

osf_status osf_parcel_send(osf_delivery *delivery, const osf_endpoint *endpoint, const osf_parcel *parcel,
                           osf_error **err);

#endif
