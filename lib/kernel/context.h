/* A running command: who asks, the instances in hand, and what is still to do. It all lives in one arena. */
#ifndef OSF_KERNEL_CONTEXT_H
#define OSF_KERNEL_CONTEXT_H

#include "lib/kernel/engine.h"
#include "lib/kernel/failure.h"
#include "lib/kernel/language.h"

typedef struct osf_caller {
    const char *name;      /* NULL for the application itself */
    osf_array groups;      /* of text */
    bool is_person;        /* no application vouches for the request: see lib/access/access.h */
    bool is_administrator; /* such a person, who sees everything */
    bool administers;      /* in an operation for administrators only, whose inputs need no form */
} osf_caller;

/* An instance in hand. */
typedef struct osf_process {
    osf_instance instance;
    osf_change change;
    const osf_definition *definition; /* referenced until the command ends */
    void *language_state;             /* for this command */
    struct osf_seat *seat;            /* taken for it, unless it is the command's first */
    osf_array tracked;                /* the changes to its variables: see journal.h */
    osf_array loaded;                 /* of osf_apart_value, by key: those read from the store */
    struct osf_tracing *tracing;      /* of its moves, if it keeps a trail: see lib/returning/tracing.h */
    osf_state loaded_state;
    bool is_stopped; /* from outside, rather than by reaching its end */
    bool is_spawned; /* started by an event, rather than by the caller */
} osf_process;

/* Inputs and transient variables: the caller's own map until something writes to it. */
typedef struct osf_transients {
    const osf_map *map;
    bool is_copy;
} osf_transients;

/* What passes between a language and the handler that it runs. The language sets and clears it. */
typedef struct osf_directions {
    const char *event;
    bool leaves; /* the handler has asked to, by `transition` */
    const char *transition;
    bool waits;
    bool may_raise;
    const char *error;                  /* the code of the BPMN error that the handler has raised, or NULL */
    const struct osf_exception *thrown; /* by the script that has failed, or NULL */
} osf_directions;

/* The operations still to run. */
typedef struct osf_agenda {
    struct osf_operation *first;
    struct osf_operation *last_added; /* by the running one */
    struct osf_operation *first_deferred, *last_deferred;
    struct osf_operation *at_rest;
    struct osf_operation *spare;
    size_t done;
    int64_t script_steps; /* that the command's scripts have taken together */
    int nested;
} osf_agenda;

/* For whom the caller stands in: see lib/access/substitutes.h. */
typedef struct osf_standing {
    bool is_wanted; /* the caller has met somebody else's work */
    bool applies;   /* this is the attempt after that */
    bool is_known;
    osf_array periods; /* of osf_substitute, once known */
    const char *last;  /* the user whom the caller last stood in for, or NULL */
} osf_standing;

struct osf_context {
    osf_arena *arena;
    osf_engine *engine;
    osf_store *store;
    const osf_caller *caller;
    osf_time now;
    osf_array known_groups; /* of text: the caller's, from the identity provider or the store */
    bool knows_groups;
    osf_standing standing;

    osf_array processes;   /* of osf_process: all that the command has in hand, its own first */
    osf_process *process;  /* the one being worked on */
    osf_token *token;      /* whose variables are in scope, or NULL */
    osf_task_record *task; /* likewise */
    osf_directions directions;
    osf_agenda agenda;
    osf_array arrivals; /* see lib/approvals/arrivals.h */
    osf_array events;   /* of osf_event, if anybody listens */
    bool changes;       /* the command is to be committed */
    bool is_joined;     /* to the application's transaction */

    const osf_map *inputs; /* as the caller gave them */
    osf_transients transients;
    const char *comment; /* until a history row takes it */
    int action_id;
    int step_id;
    osf_token *made;      /* by the action under way */
    osf_value next_owner; /* text, or false for nobody; null unless it was set */

    osf_status status; /* the first failure */
    osf_error *error;
    bool unconfirmed;      /* the instance came from the cache, and may be outdated */
    bool is_past_recovery; /* the failure cut nested operations short */
    bool lost_race;        /* the failure is that it was outdated */
    bool lacks_handler;    /* the failure is that one is not registered, which no definition may pass over */
    bool has_effects;      /* a handler has run that is not repeatable */
    bool has_deeds;        /* and that is no condition or register, which only answer */

    /* Set for a job with no lease, which another process may be running too. It stops before any such handler. */
    bool *wants_lease;
};

/* Record a status that came with no error, or with one in context->error. Returns the command's first failure. */
osf_status osf_context_note(osf_context *context, osf_status status);

/* Fail unless `name`, which `subject` describes, is NULL, empty or fit to be stored. */
osf_status osf_context_check_name(osf_context *context, const char *subject, const char *name);

/* If the failure is a handler's or a script's, forget it and give its cause; otherwise NULL, and it stands. */
const char *osf_context_recover(osf_context *context);

/* Fail because another command changed the instance first. */
OSF_COLD osf_status osf_context_lose_race(osf_context *context);

/* Make sure that the instance in hand is the stored one, before anything that cannot be taken back. */
osf_status osf_context_confirm(osf_context *context);

/* Call the handler in `slot`, which the definition names at `line`. A condition's *result is a boolean. */
osf_status osf_context_call(osf_context *context, const osf_handler_slot *slot, osf_handler_kind kind, int line,
                            const osf_map *args, osf_value *result);

/* The parts of that: before a handler with these flags runs; after it has; and in place of one that is missing. */
osf_status osf_context_allow_effects(osf_context *context, unsigned flags);
osf_status osf_context_blame(osf_context *context, osf_status status, const char *kind, const char *name, int line);
OSF_COLD osf_status osf_context_lack(osf_context *context, const osf_handler_slot *slot, osf_handler_kind kind,
                                     int line);

#endif
