/* What the commands of one configuration share. */
#ifndef OSF_KERNEL_ENGINE_H
#define OSF_KERNEL_ENGINE_H

#include "lib/definitions/registry.h"

#include <osflow/identity.h>
#include <osflow/sys/plugin.h>
#include <osflow/sys/record.h>

typedef struct osf_engine {
    osf_store *store; /* its configuration opens and closes it */
    osf_registry *registry;
    osf_clock_fn clock;
    void *clock_data;
    osf_resolver_fn resolver; /* or NULL */
    void *resolver_data;
    osf_identity_provider identity;
    struct osf_catalog *catalog;          /* its configuration makes and frees it */
    osf_array interceptors;               /* of osf_interceptor, outermost first */
    osf_array listeners;                  /* of osf_listener */
    const struct osf_calendar *calendar;  /* NULL for the default */
    const struct osf_mail_settings *mail; /* NULL if none is configured */
    const struct osf_job_settings *jobs;  /* NULL for the default */
    osf_map *webhooks;                    /* pointers to osf_webhook, by name; or NULL */
    const struct osf_kernel_hooks *hooks; /* its configuration sets these two */
    const struct osf_command_hooks *command_hooks;
    struct osf_alarm *alarm;
    struct osf_turns *turns;
    struct osf_id_source *ids;
} osf_engine;

/* Set up all but the store, in a zeroed engine. Release it even if this fails. */
osf_status osf_engine_init(osf_engine *engine);
void osf_engine_release(osf_engine *engine);

#endif
