/* What a jPDL 4 definition holds besides the kernel's activities and transitions. */
#ifndef OSF_JPDL4_MODEL_H
#define OSF_JPDL4_MODEL_H

#include "lib/behaviours/delegation.h"

/* The kinds of its parts. */
#define J4_EVENT "event"
#define J4_TRANSITION "transition"

/* The id of the one initial action. Transitions count from 1. */
enum { J4_START_ID = 0 };

/* The usual outcome. */
#define J4_ENDED "ended"

/* What an automatic activity or a listener does. Each kind's own structure starts with this. */
typedef struct j4_work {
    osf_status (*run)(osf_context *context, const struct j4_work *work);
    int line;
} j4_work;

/* The value of a variable, or else of a formula. */
typedef struct j4_source {
    const char *variable;
    const osf_formula *formula;
} j4_source;

typedef struct j4_binding {
    const char *name;
    j4_source source;
} j4_binding;

typedef struct j4_listener {
    const j4_work *work; /* or NULL, for an async event that has none */
    bool propagates;     /* it also hears what happens further in */
    bool is_async;
} j4_listener;

/* The listeners that one activity, transition or process has for one event. */
typedef struct j4_event {
    const char *key;
    const char *name;
    const void *owner; /* NULL for the process */
    osf_array listeners;
    const struct j4_event *outer; /* the same event of the nearest group around it, or of the process; or NULL */
} j4_event;

/* What the process and each activity can declare. */
typedef struct j4_scope {
    osf_map events;      /* j4_event by name */
    osf_array variables; /* of j4_binding */
    osf_array timers;    /* of j4_timer */
    bool is_needed;      /* it has variables or timers */
} j4_scope;

/* The data of an activity. */
typedef struct j4_node {
    uint32_t index; /* among the definition's activities */
    j4_scope scope;
    const j4_event *start; /* the innermost that hears it, or NULL */
    const j4_event *end;
    bool is_async;
    const osf_map *meta;
    osf_array incoming; /* of osf_transition */
    osf_array inner;    /* of osf_activity: those directly in a group */
    const void *data;   /* its kind's own */
} j4_node;

/* The data of a transition. */
typedef struct j4_route {
    osf_action face;
    const char *key;
    const j4_event *take;
    const osf_delegate *judge;        /* a condition's handler, or NULL */
    const osf_formula *outcome_value; /* or NULL */
} j4_route;

/* The data of a definition. */
typedef struct j4_process {
    j4_scope scope;
    const osf_activity *start;
    const j4_event *on_start;
    const j4_event *on_end;
} j4_process;

static inline const j4_process *j4_process_of(const osf_context *context)
{
    return context->process->definition->data;
}

static inline const j4_node *j4_node_of(const osf_activity *activity)
{
    return activity->data;
}

static inline const void *j4_data_of(const osf_activity *activity)
{
    return j4_node_of(activity)->data;
}

static inline const j4_route *j4_route_of(const osf_transition *transition)
{
    return transition->data;
}

static inline bool j4_contains(const osf_activity *group, const osf_activity *activity)
{
    while (activity && activity->parent != group)
        activity = activity->parent;
    return activity != NULL;
}

/* The event `name` of `activity`, or else of the nearest group or the process; or NULL. */
static inline const j4_event *j4_find_event(const j4_process *process, const osf_activity *activity, const char *name)
{
    for (; activity; activity = activity->parent) {
        const j4_event *event = osf_map_pointer(&j4_node_of(activity)->scope.events, name);
        if (event)
            return event;
    }
    return osf_map_pointer(&process->scope.events, name);
}

static inline osf_status j4_fail_with_foreign_job(osf_context *context)
{
    return osf_context_fail(context, OSF_ESTATE, "the job does not belong to this version of the definition");
}

extern const osf_behaviour j4_start_behaviour, j4_state, j4_end, j4_decision, j4_group, j4_custom, j4_task, j4_fork,
    j4_foreach, j4_join, j4_sub_process;

extern const struct osf_migrator j4_migrator;

/* The names in its expressions. */
extern const osf_scope j4_names;

/* The open task of `token`, or NULL. */
osf_task_record *j4_task_of(const osf_context *context, const osf_token *token);

/* Give an open task the name and the swimlane that `activity` gives its own. */
void j4_rename_task(osf_task_record *task, const osf_activity *activity);

/* Set the variable `name`, unless that is NULL. */
osf_status j4_keep(osf_context *context, const char *name, osf_value value);

osf_status j4_evaluate(osf_context *context, const j4_source *source, osf_value *value);

/* Whether the transition's condition, if it has one, holds. */
osf_status j4_permits(osf_context *context, const osf_transition *transition, bool *holds);

/* The behaviour of an activity whose data is a j4_work. */
osf_status j4_perform(osf_context *context, osf_token *token, const osf_transition *arrival);

osf_status j4_complete(osf_context *context, osf_task_record *task, const osf_signal *signal);
osf_status j4_task_assigned(osf_context *context, osf_task_record *task);

#endif
