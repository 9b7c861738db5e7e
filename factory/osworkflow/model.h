/*
 * A descriptor once it is read. Steps, splits and joins are the activities, and results the transitions. Each
 * osf_array of handlers holds osw_call items.
 */
#ifndef OSF_OSWORKFLOW_MODEL_H
#define OSF_OSWORKFLOW_MODEL_H

#include "factory/osworkflow/bindings.h"

/* An argument that is worked out at each call. */
typedef struct osw_argument {
    const char *name;
    const osw_template *value;
} osw_argument;

/* A <condition>, <function>, <validator> or <register>. */
typedef struct osw_call {
    osf_handler_kind kind;
    int line;
    const char *label;            /* for messages */
    const osf_handler_slot *slot; /* NULL for a script, and for a type that we do not run */
    const osw_script *script;
    const osf_map *args;
    osf_array varying;    /* of osw_argument */
    bool asks_for_step;   /* its stepId may be -1, which stands for the step in hand */
    bool is_plain;        /* it has a slot, and `args` serve as they are */
    const char *variable; /* that a register sets */
} osw_call;

/* One condition, or a group of them. A NULL osw_condition holds, and so does an empty group. */
typedef struct osw_condition {
    int line;
    const osw_call *call; /* NULL for a group */
    bool negate;
    bool needs_all;
    osf_array children; /* of osw_condition */
} osw_condition;

typedef struct osw_result {
    osf_transition transition; /* `to` is NULL for step="-1", and where a finishing action names no step */
    const osw_condition *condition;
    const char *written_old_status; /* with any ${} left as it is */
    const osw_template *old_status;
    const osw_template *status;
    const osw_template *owner;
    const osw_template *due_date;
    osf_array validators;
    osf_array pre_functions;
    osf_array post_functions;
} osw_result;

typedef struct osw_action {
    osf_action face; /* first, so that one array serves for both */
    const char *key; /* its id in digits */
    int line;
    bool finishes;
    const osw_condition *restriction;
    osf_array validators;
    osf_array pre_functions;
    osf_array results; /* of osw_result; the last is the unconditional one */
    osf_array post_functions;
} osw_action;

typedef struct osw_permission {
    const char *name;
    const osw_condition *restriction;
} osw_permission;

typedef struct osw_step {
    osf_step_descriptor face;
    osf_array actions;     /* of osw_action */
    osf_array permissions; /* of osw_permission */
    osf_array pre_functions;
    osf_array post_functions;
} osw_step;

/* The branches of a split are its activity's transitions, and so is the one result of a join. */
typedef struct osw_join {
    const osw_condition *condition;
    osf_map *sources; /* by key: the steps that have a result leading here */
} osw_join;

typedef struct osw_descriptor {
    osf_array registers;
    osf_map *triggers; /* by id in digits: osw_call */
    const osw_condition *global_condition;
    osf_array initial_actions; /* of osw_action */
    osf_array global_actions;
    osf_map *actions; /* by key; an initial action only if no other has its id */
    bool has_automatic;
    bool stays_open; /* at steps without actions: a Jira export with global actions */
} osw_descriptor;

extern const osf_behaviour osw_step_behaviour;
extern const osf_behaviour osw_split_behaviour;
extern const osf_behaviour osw_join_behaviour;
extern const struct osf_migrator osw_migrator;

static inline const osw_step *osw_step_at(const osf_token *token)
{
    return token->at->data;
}

static inline const osw_result *osw_unconditional_result(const osw_action *action)
{
    return action->results.items[action->results.count - 1];
}

#endif
