/* What a BPMN definition holds besides the kernel's activities and transitions. */
#ifndef OSF_BPMN_MODEL_H
#define OSF_BPMN_MODEL_H

#include "lib/behaviours/delegation.h"

/* The kind of part that the job of a timer or subscription comes from. */
#define BPMN_EVENT "event"

/* Each behaviour's `execute` is bpmn_enter(), which does what all elements have in common and then calls `run`. */
typedef struct bpmn_kind {
    osf_behaviour behaviour;
    osf_status (*run)(osf_context *context, osf_token *token);
} bpmn_kind;

/* A value on its way into a variable. */
typedef struct bpmn_mapping {
    const char *target;
    const char *source;         /* a variable, or NULL */
    const osf_formula *formula; /* otherwise */
} bpmn_mapping;

/* What a field of a form holds when a person leaves it out. */
typedef struct bpmn_default {
    const char *variable;
    osf_type type;
    const osf_formula *value;
} bpmn_default;

/* What a service task or a listener does: one of these. */
typedef struct bpmn_work {
    int line;
    const osf_formula *formula;
    const osf_delegate *delegate;
    const struct osf_letter *letter;
    const osf_formula *topic;

    const char *result; /* the variable for the formula's value, or NULL */
    bool is_local;      /* that variable is the token's own */
    osf_array fields;   /* of osf_setting, for the workers of the topic */
    bool waits;         /* afterwards, for a signal */
    const char *event;  /* that it listens to; NULL for all */
} bpmn_work;

typedef enum bpmn_event_type {
    BPMN_NONE,
    BPMN_TIMER,
    BPMN_MESSAGE,
    BPMN_SIGNAL,
    BPMN_ERROR,
    BPMN_ESCALATION,
    BPMN_TERMINATE,
    BPMN_LINK
} bpmn_event_type;

/* What an element waits for or throws. */
typedef struct bpmn_event {
    bpmn_event_type type;
    const char *key;
    const osf_activity *activity;
    const osf_transition *way_in; /* to a boundary event, from its activity */
    bool interrupts;

    const osf_formula *value;  /* the name of a message or signal, or a timer's time */
    bool is_cycle;             /* the time is one */
    const osf_formula *until;  /* the end of the cycle, or NULL */
    const char *code;          /* of an error or escalation, NULL catching any; or the name of a link */
    const char *code_variable; /* that gets the code caught, or NULL */
    bool is_local;             /* a signal stays within its instance */
    osf_array payload;         /* of bpmn_mapping: what a signal carries */
    bool ends_all;             /* a terminate event ends the calling instances too */
    bool ends_loop;            /* or all copies of a multi-instance sub-process */
} bpmn_event;

/* A multi-instance activity has a cardinality, a collection or both. */
typedef struct bpmn_loop {
    int line;
    bool is_sequential;
    const osf_formula *cardinality;
    const osf_formula *collection;
    const char *element; /* the variable for each item, or NULL */
    const char *counter;
    const osf_formula *completion; /* or NULL */
} bpmn_loop;

/* The inside of the process or of a sub-process. */
typedef struct bpmn_scope {
    const osf_activity *start;
    osf_array handlers;  /* of bpmn_event: the starts of its event sub-processes */
    osf_array variables; /* of bpmn_mapping: its data objects */
} bpmn_scope;

/* The data of an activity. Its transitions are its `flows`, then the ways to its boundary events. */
typedef struct bpmn_node {
    uint32_t index; /* among the definition's activities */
    osf_action face;
    osf_array flows;                /* of osf_transition */
    const osf_transition *fallback; /* the default among them, or NULL */
    osf_array incoming;             /* of osf_transition */
    osf_array boundaries;           /* of bpmn_event */
    bpmn_event event;
    bpmn_scope scope;
    const bpmn_loop *loop; /* or NULL */
    bool is_async;
    bool leaves_async;
    const osf_formula *skip;     /* or NULL */
    osf_array listeners;         /* of bpmn_work */
    osf_array inputs;            /* of bpmn_mapping: variables that last as long as the activity */
    osf_array outputs;           /* of bpmn_mapping: set as it ends */
    const struct osf_form *form; /* or NULL */
    osf_array defaults;          /* of bpmn_default: for that form */
    const void *data;            /* its kind's own */
} bpmn_node;

/* The data of a sequence flow. */
typedef struct bpmn_flow {
    osf_array listeners;     /* of bpmn_work */
    const osf_formula *skip; /* or NULL */
} bpmn_flow;

/* The data of a definition. */
typedef struct bpmn_process {
    bpmn_scope scope;
    osf_array listeners;   /* of bpmn_work */
    osf_array entries;     /* of bpmn_entry, by the id of their initial action */
    osf_map flows;         /* osf_transition by id */
    const char *initiator; /* the variable, or NULL */
    const osf_formula *starter_users;
    const osf_formula *starter_groups;
    bool has_inclusive_gateway;
    bool has_task_listeners;
} bpmn_process;

/* A way to start an instance. */
typedef struct bpmn_entry {
    osf_action face;
    const osf_activity *start;
    bool is_schedule; /* the instance only waits at its timer, and starts others */
} bpmn_entry;

static inline const bpmn_process *bpmn_process_of(const osf_context *context)
{
    return context->process->definition->data;
}

static inline const bpmn_node *bpmn_node_of(const osf_activity *activity)
{
    return activity->data;
}

/* Whether it is an event sub-process. */
static inline bool bpmn_is_handler(const osf_activity *activity)
{
    const osf_activity *start = bpmn_node_of(activity)->scope.start;

    return start && bpmn_node_of(start)->event.type != BPMN_NONE;
}

static inline bool bpmn_is(const osf_activity *activity, const bpmn_kind *kind)
{
    return activity->behaviour == &kind->behaviour;
}

extern const bpmn_kind bpmn_start_event, bpmn_end_event, bpmn_catch_event, bpmn_throw_event, bpmn_boundary_event,
    bpmn_plain_task, bpmn_user_task, bpmn_service_task, bpmn_receive_task, bpmn_sub_process, bpmn_call_activity,
    bpmn_exclusive_gateway, bpmn_parallel_gateway, bpmn_inclusive_gateway, bpmn_event_gateway;

extern const struct osf_migrator bpmn_migrator;

/* The names in its expressions. */
extern const osf_scope bpmn_names;

/* The object among them that has the functions of variables. */
#define BPMN_FUNCTIONS "$vars"
extern const osf_object_class bpmn_functions;

#endif
