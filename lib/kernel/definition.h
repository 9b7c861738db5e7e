/* A definition: an immutable graph of activities and transitions, in any language. */
#ifndef OSF_KERNEL_DEFINITION_H
#define OSF_KERNEL_DEFINITION_H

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
    const osf_activity *from; /* NULL for one that starts an instance or may be taken from anywhere */
    const osf_activity *to;   /* NULL for one that stays where it is or ends the instance */
    const void *data;         /* the language's own */
} osf_transition;

/* What a caller asks of a waiting token. */
typedef struct osf_signal {
    int id;           /* an action's id, or OSF_NO_ID */
    const char *name; /* an action's name, or NULL */
} osf_signal;

/* What an activity does. Neither function moves a token on by calling the next: it schedules that. */
typedef struct osf_behaviour {
    const char *kind; /* "step", "split", "join"... */
    osf_status (*execute)(osf_context *context, osf_token *token, const osf_transition *arrival);
    osf_status (*signal)(osf_context *context, osf_token *token, const osf_signal *signal); /* NULL if none waits */
} osf_behaviour;

struct osf_activity {
    const char *key; /* unique in the definition, and what the store keeps */
    int number;      /* or OSF_NO_ID */
    const char *name;
    int line;
    const osf_behaviour *behaviour;
    osf_array transitions; /* of osf_transition, leaving it */
    const void *data;      /* the language's own */
};

typedef struct osf_definition {
    osf_arena arena;
    const osf_language *language;
    osf_descriptor descriptor; /* with its name, file and version */
    osf_array activities;      /* of osf_activity, in document order */
    osf_map *by_key;
    const void *data; /* the language's own */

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

/* Add an activity. Its key must be new, and its text must be in the definition's arena. */
osf_status osf_definition_add(osf_definition *definition, osf_activity *activity);

const osf_activity *osf_definition_activity(const osf_definition *definition, const char *key);

/* Take a reference. The caller holds one already, or a lock that keeps the catalog from freeing the definition. */
void osf_definition_retain(const osf_definition *definition);

/* Give one back, from any thread. NULL is ignored. */
void osf_definition_release(const osf_definition *definition);

/* For the catalog, while it hands out no reference. */
bool osf_definition_in_use(const osf_definition *definition);

#endif
