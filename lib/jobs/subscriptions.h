/*
 * Waiting for messages and signals. A subscription is a job that is never due: its name is a queue of its own, so the
 * store's index of jobs finds those who listen. When one comes, the language runs the job and decides whether it stays.
 */
#ifndef OSF_JOBS_SUBSCRIPTIONS_H
#define OSF_JOBS_SUBSCRIPTIONS_H

#include "lib/kernel/context.h"

/* How the names of their queues begin. */
#define OSF_MESSAGES "*message "
#define OSF_SIGNALS "*signal "

/* It ends with `token`, unless that is NULL. */
osf_status osf_subscribe(osf_context *context, const char *channel, const char *name, const osf_token *token,
                         const char *origin);

/* Within this command, deliver a signal to the instance in hand; unless `is_local`, also as a broadcast would. */
osf_status osf_signal_throw(osf_context *context, const char *name, const osf_map *payload, bool is_local);

#endif
