/* Who asks, and with what: the insides of osf_workflow and osf_inputs. */
#ifndef OSF_COMMANDS_REQUEST_H
#define OSF_COMMANDS_REQUEST_H

#include "lib/kernel/context.h"

#include <osflow/workflow.h>

/* The first thing that went wrong while one of these was built; the operation that gets it reports that. */
typedef struct osf_flaw {
    osf_status status;
    const char *subject;
    const char *complaint;
} osf_flaw;

/* The events of a command in the application's transaction, until that commits. A result. */
typedef struct osf_held_events {
    osf_array events;
    struct osf_held_events *next;
} osf_held_events;

struct osf_workflow {
    osf_configuration *configuration; /* NULL for the singleton */
    osf_store *joined;                /* the store inside the application's transaction, or NULL */
    osf_held_events *first_held;
    osf_held_events *last_held;
    osf_caller caller;
    osf_flaw flaw;
    osf_arena arena;
    int64_t first_memory[8];
};

struct osf_inputs {
    osf_map values;
    bool has_containers; /* which a script could change */
    const char *comment;
    const char *idempotency_key;
    const char *business_key;
    int64_t revision;
    osf_flaw flaw;
    osf_arena arena;
    int64_t first_memory[32];
};

/* Check what was built, and find the configuration. `inputs` may be NULL. */
osf_status osf_request_check(const osf_workflow *workflow, const osf_inputs *inputs, osf_configuration **configuration,
                             osf_error **err);

void osf_workflow_hold_events(osf_workflow *workflow, osf_held_events *held);

#endif
