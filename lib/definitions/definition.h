/* A definition: an immutable graph of activities and transitions, in any language. */
#ifndef OSF_DEFINITIONS_DEFINITION_H
#define OSF_DEFINITIONS_DEFINITION_H

#include "lib/basics/findings.h"
#include "lib/basics/thread.h"
#include "lib/basics/value.h"

#include <osflow/handler.h>
#include <stdatomic.h>

typedef struct osf_activity osf_activity;
typedef struct osf_language osf_language;

typedef struct osf_transition {
    const char *name;
    int line;
    const osf_activity *from;        /* NULL for one that starts an instance or may be taken from anywhere */
    const struct osf_formula *guard; /* or NULL */
    const osf_activity *to;          /* NULL for one that stays where it is or ends the instance */
    const void *data;                /* the language's own */
    const struct osf_rules *rules;   /* or NULL */

    /* For checks and diagrams. */
    const char *key; /* what the history keeps as the action that took it, or NULL */
    bool automatic;  /* it is taken without a caller or a wait */
    bool guarded;    /* a condition other than `guard` decides whether it is */
    bool ends;       /* it ends the instance, and does not enter `to` */
} osf_transition;

/* What a caller asks of a waiting token. */
typedef struct osf_signal {
    int id;            /* an action's id, or OSF_NO_ID */
    const char *name;  /* of an action or a transition, or NULL */
    const char *token; /* the path of the token, or NULL */
    const char *at;    /* the name of its activity, or NULL */
    bool is_action;    /* it is one of those that `actions` lists, wherever that is offered */
} osf_signal;

struct osf_process;

/* What an activity does. None of these moves a token on by calling the next: it schedules that. */
typedef struct osf_behaviour {
    const char *kind; /* "step", "split", "join"... */
    osf_status (*execute)(osf_context *context, osf_token *token, const osf_transition *arrival);
    osf_status (*signal)(osf_context *context, osf_token *token, const osf_signal *signal); /* NULL if it takes none */

    /* For an activity that calls a sub-process: that has completed. */
    osf_status (*resume)(osf_context *context, osf_token *token, struct osf_process *child);
} osf_behaviour;

struct osf_activity {
    const char *key; /* unique in the definition, and what the store keeps */
    int number;      /* or OSF_NO_ID */
    const char *name;
    const char *title; /* what people call it, where `name` is only an id; or NULL */
    int line;
    const osf_behaviour *behaviour;
    const osf_activity *parent;    /* that it is nested in, or NULL */
    osf_array transitions;         /* of osf_transition, leaving it */
    const void *data;              /* the language's own */
    const struct osf_rules *rules; /* its own and those it inherits, or NULL */
};

typedef struct osf_definition {
    osf_arena arena;
    const osf_language *language;
    osf_descriptor descriptor; /* with its name, file and version */
    osf_array activities;      /* of osf_activity, in document order */
    osf_array initial;         /* of osf_transition: those that start an instance */
    osf_array global;          /* of osf_transition: those that may be taken from anywhere */
    osf_map *by_key;
    osf_map *parts;                /* by key: what tasks and jobs are made from */
    const void *data;              /* the language's own */
    const struct osf_rules *rules; /* or NULL */
    bool has_forms;                /* a rule declares inputs somewhere */
    bool has_signers;              /* some step is countersigned */
    bool has_skips;                /* some step has the rule skip-repeated */
    osf_map *starting_signals;     /* by the name of a signal, that of the initial action which it does; or NULL */
    bool keeps_trail;              /* a rule allows return or withdraw somewhere */
    osf_array adopted;

    /* References taken and given back, by lane. Its catalog frees it when it is outdated and their sums are equal. */
    char apart[OSF_CACHE_LINE];
    struct {
        atomic_ulong taken;
        atomic_ulong given;
        char padding[OSF_CACHE_LINE - 2 * sizeof(atomic_ulong)];
    } uses[OSF_LANE_COUNT];
} osf_definition;

/* An empty definition with no references; NULL when out of memory. */
osf_definition *osf_definition_new(const char *name, const char *file);
void osf_definition_free(osf_definition *definition);

/* Have `release(held)` called when the definition is freed; or at once, if this fails. */
osf_status osf_definition_adopt(osf_definition *definition, void (*release)(const void *held), const void *held);

/* Add an activity. Its key must be new, and its text must be in the definition's arena. */
osf_status osf_definition_add(osf_definition *definition, osf_activity *activity);

/* What messages call it. */
static inline const char *osf_activity_title(const osf_activity *activity)
{
    if (activity->title)
        return activity->title;
    return activity->name ? activity->name : activity->key;
}

static inline osf_actions osf_as_actions(osf_array actions)
{
    return (osf_actions){actions.count, (const osf_action *const *)actions.items};
}

const osf_activity *osf_definition_activity(const osf_definition *definition, const char *key);

/* Give a part of `owner`, such as a "timer", a key by which a stored task or job finds it again. */
osf_status osf_definition_add_part(osf_definition *definition, const osf_activity *owner, const char *kind,
                                   const void *part, const char **key);

/* NULL if there is none of that kind. */
const void *osf_definition_part(const osf_definition *definition, const char *kind, const char *key);

/* Append the parts of that kind that `owner` has, or the process for NULL, in their order. */
osf_status osf_definition_parts(const osf_definition *definition, const osf_activity *owner, const char *kind,
                                osf_arena *arena, osf_array *parts);

/* The owner of the part with that key, which must exist; NULL for the process. */
const osf_activity *osf_definition_part_owner(const osf_definition *definition, const char *key);

/* Take a reference. The caller holds one already, or a lock that keeps the catalog from freeing the definition. */
void osf_definition_retain(const osf_definition *definition);

/* Give one back, from any thread. NULL is ignored. */
void osf_definition_release(const osf_definition *definition);

/* For the catalog, while it hands out no reference. */
bool osf_definition_in_use(const osf_definition *definition);

#endif
