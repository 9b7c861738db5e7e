/* The application's handlers by name. A definition holds slots, so a command looks nothing up. Thread-safe. */
#ifndef OSF_DEFINITIONS_REGISTRY_H
#define OSF_DEFINITIONS_REGISTRY_H

#include <osflow/delegation.h>
#include <osflow/sys/record.h>
#include <stdatomic.h>

typedef struct osf_registry osf_registry;

typedef enum osf_handler_kind {
    OSF_CONDITION,
    OSF_FUNCTION,
    OSF_VALIDATOR,
    OSF_REGISTER,
    OSF_CLASS, /* or named object; it has only `data` */
    OSF_INSTANTIATOR,
    OSF_ACTIVITY_TYPE, /* these two have only `data` too */
    OSF_LANGUAGE,
    OSF_HANDLER_KIND_COUNT
} osf_handler_kind;

typedef union osf_handler_call {
    osf_condition_fn condition;
    osf_function_fn function;
    osf_register_fn provider;
    osf_instantiator_fn instantiator;
} osf_handler_call;

typedef struct osf_handler {
    osf_handler_call call;
    void *data;
    unsigned flags;
    const char *argument;       /* one that it cannot do without, or NULL */
    const char *other_argument; /* one that may stand in for that, or NULL */
} osf_handler;

/* Lasts as long as the registry. */
typedef struct osf_handler_slot {
    const char *name;
    _Atomic(const osf_handler *) handler; /* NULL until one is registered */
} osf_handler_slot;

osf_registry *osf_registry_new(void);
void osf_registry_free(osf_registry *registry);

osf_status osf_registry_add(osf_registry *registry, osf_handler_kind kind, const char *name, osf_handler handler);

/* The slot for `name`, filled or not; NULL when out of memory. */
const osf_handler_slot *osf_registry_slot(osf_registry *registry, osf_handler_kind kind, const char *name);

/* Append the names that have a handler of `kind`. They last as long as the registry. */
osf_status osf_registry_names(osf_registry *registry, osf_handler_kind kind, osf_arena *arena, osf_array *names);

/* What is registered under `name`, or NULL. */
const osf_handler *osf_registry_find(osf_registry *registry, osf_handler_kind kind, const char *name);

/* Zeroed memory that lasts as long as the registry; NULL when there is none. */
void *osf_registry_keep(osf_registry *registry, size_t size);

/* Such as "condition". */
const char *osf_handler_kind_name(osf_handler_kind kind);

#endif
