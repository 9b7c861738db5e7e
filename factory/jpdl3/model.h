/* A jPDL 3 definition once it is read. */
#ifndef OSF_JPDL3_MODEL_H
#define OSF_JPDL3_MODEL_H

#include "lib/behaviours/assignment.h"
#include "lib/behaviours/letters.h"
#include "lib/behaviours/timers.h"

typedef enum jp3_event {
    JP3_PROCESS_START,
    JP3_PROCESS_END,
    JP3_BEFORE_SIGNAL,
    JP3_AFTER_SIGNAL,
    JP3_NODE_ENTER,
    JP3_NODE_LEAVE,
    JP3_TRANSITION,
    JP3_SUPERSTATE_ENTER,
    JP3_SUPERSTATE_LEAVE,
    JP3_SUBPROCESS_CREATED,
    JP3_SUBPROCESS_END,
    JP3_TASK_CREATE,
    JP3_TASK_ASSIGN,
    JP3_TASK_START,
    JP3_TASK_END,
    JP3_TIMER_CREATE,
    JP3_TIMER,
    JP3_NO_EVENT
} jp3_event;

/* In the same order, and then NULL. */
extern const char *const jp3_event_names[];

typedef enum jp3_element_kind { JP3_IS_PROCESS, JP3_IS_NODE, JP3_IS_TRANSITION, JP3_IS_TASK } jp3_element_kind;

/* What events happen at and rise through. It is the first member of the four structures of those kinds. */
typedef struct jp3_element {
    jp3_element_kind kind;
    int line;
    const char *name; /* or NULL */
    const char *description;
    const struct jp3_element *parent;
    const osf_activity *activity; /* that it is or belongs to; NULL for what belongs to the process */
    unsigned heard;               /* a bit for each event that has an action here or above */
    osf_array actions;            /* of jp3_action, for all events */
    osf_array catchers;           /* of jp3_catcher */
} jp3_element;

typedef struct jp3_catcher {
    const char *type;  /* without its package; NULL catches all */
    osf_array actions; /* of jp3_action */
} jp3_catcher;

/* A <variable> of a script, a controller or a process-state. */
typedef struct jp3_access {
    const char *name;
    const char *mapped_name;
    bool is_read;
    bool is_written;
    bool is_required;
} jp3_access;

typedef struct jp3_script {
    const osf_formula *formula;
    osf_array accesses; /* of jp3_access */
    bool sees_all;      /* variables, since it declares none as read */
} jp3_script;

typedef enum jp3_work_kind {
    JP3_DELEGATE,
    JP3_EXPRESSION,
    JP3_SCRIPT,
    JP3_CREATE_TIMER,
    JP3_CANCEL_TIMER,
    JP3_MAIL
} jp3_work_kind;

/* What an action does. One with a ref-name has a copy of another's. */
typedef struct jp3_work {
    jp3_work_kind kind;
    union {
        const osf_delegate *delegate;
        const osf_formula *expression;
        const jp3_script *script;
        const osf_timer *timer;
        const char *timer_name;
        const osf_letter *letter;
    };
} jp3_work;

typedef struct jp3_action {
    jp3_work work;
    const char *name; /* or NULL */
    int line;
    const jp3_element *owner;
    jp3_event event;
    bool accepts_propagated;
    const char *async_key; /* if it runs as a job */
} jp3_action;

/* The data of an osf_timer. */
typedef struct jp3_timer {
    const jp3_element *owner;
    const jp3_action *action; /* or NULL */
    const char *transition;   /* or NULL */
    bool ends_with_task;
} jp3_timer;

typedef struct jp3_swimlane {
    const char *name;
    osf_assignment assignment;
} jp3_swimlane;

typedef struct jp3_task {
    jp3_element element;
    const char *key;
    const osf_formula *condition;
    const osf_formula *description;
    const osf_due *due;
    int64_t priority;
    int64_t flags; /* that its records start with */
    const jp3_swimlane *swimlane;
    osf_assignment assignment;
    bool has_controller;
    const osf_delegate *controller; /* if it is a class */
    osf_array accesses;             /* of jp3_access, otherwise */
    const struct osf_form *form;    /* those of them that are written, or NULL */
} jp3_task;

typedef struct jp3_transition {
    jp3_element element;
    osf_transition edge;
    osf_action face;   /* without a name of its own, it has its destination's */
    osf_array entered; /* of osf_activity: the super-states that it enters, outermost first */
} jp3_transition;

/* Which task moves the token on, in the order of the words for it. */
typedef enum jp3_mode { JP3_LAST, JP3_LAST_WAIT, JP3_FIRST, JP3_FIRST_WAIT, JP3_NEVER, JP3_UNSYNCHRONIZED } jp3_mode;

typedef struct jp3_call {
    const osf_formula *workflow;
    int64_t version;
    const osf_formula *items; /* to call it once for each; or NULL */
    const char *item_name;
    osf_array accesses; /* of jp3_access */
} jp3_call;

typedef struct jp3_node {
    jp3_element element;
    osf_activity activity;
    bool is_async;
    osf_array tasks; /* of jp3_task */

    /* The rest belongs to one kind of node each. */
    const jp3_action *action;
    const osf_activity *first_child;
    bool ends_process;
    const osf_formula *choice;
    const osf_delegate *chooser;
    const jp3_script *fork_script;
    const char **branch_names; /* that a fork gives the children of a token that had none before */
    osf_value names_taken;     /* by them */
    jp3_mode mode;
    bool creates_tasks;
    bool ends_tasks;
    jp3_call call;
} jp3_node;

typedef struct jp3_process {
    jp3_element element;
    const jp3_node *start;
    osf_array tasks; /* of jp3_task: those outside any node */
} jp3_process;

static inline const jp3_node *jp3_node_of(const osf_activity *activity)
{
    return activity->data;
}

static inline const jp3_process *jp3_process_of(const osf_context *context)
{
    return context->process->definition->data;
}

/* Whether `inner` lies in the super-state `outer`, at any depth. */
static inline bool jp3_contains(const osf_activity *outer, const osf_activity *inner)
{
    while (inner && inner->parent != outer)
        inner = inner->parent;
    return inner != NULL;
}

#endif
