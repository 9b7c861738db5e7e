/*
 * Application classes: handlers whose settings come from the definition.
 *
 *     typedef struct reminder { const char *text; int64_t days; } reminder;
 *
 *     static const osf_class reminder_class = {
 *         .size = sizeof(reminder),
 *         .members = OSF_MEMBERS(OSF_MEMBER(reminder, text, OSF_TEXT), OSF_MEMBER(reminder, days, OSF_INT)),
 *         .execute = remind,
 *     };
 *
 * Each call gets a new, zeroed and then configured object, so a class needs no locks.
 */
#ifndef OSFLOW_DELEGATION_H
#define OSFLOW_DELEGATION_H

#include <osflow/handler.h>

/**
 * A setting of a class. By `type`, its member is a bool, int64_t, double, const char *, osf_time, const osf_list * or
 * const osf_map *; for OSF_NULL, an osf_value that takes anything.
 */
typedef struct osf_member {
    const char *name;
    osf_type type;
    osf_type item_type; /**< of a list's items or a map's values; OSF_NULL takes anything */
    size_t offset;
    osf_status (*set)(osf_context *context, void *self, osf_value value); /**< for a setter, in place of the offset */
} osf_member;

/* clang-format off */
#define OSF_MEMBER(structure, name, type) {#name, type, OSF_NULL, offsetof(structure, name), NULL}
#define OSF_MEMBER_OF(structure, name, type, item_type) {#name, type, item_type, offsetof(structure, name), NULL}
#define OSF_SETTER(name, type, set) {name, type, OSF_NULL, 0, set}
#define OSF_MEMBERS(...) ((const osf_member[]){__VA_ARGS__, {NULL, OSF_NULL, OSF_NULL, 0, NULL}})
/* clang-format on */

/** What expressions and jPDL 4's <java> can call. */
typedef struct osf_class_method {
    const char *name;
    osf_status (*call)(osf_context *context, void *self, const osf_list *args, osf_value *result);
} osf_class_method;

/** Every member is optional. A class that lacks what a definition asks of it fails the command, saying so. */
typedef struct osf_class {
    size_t size;
    unsigned flags; /**< 0 or OSF_REPEATABLE */

    /* Configuring, by jPDL 3's config-type. Tables end with a NULL name. */
    const osf_member *members; /**< field; and bean, where there is no setter */
    const osf_member *setters; /**< bean; and field, where there is no member */
    osf_status (*construct)(osf_context *context, void *self, const char *content); /**< constructor */
    osf_status (*configure)(osf_context *context, void *self, const char *content); /**< configuration-property */
    void (*release)(void *self); /**< after the call, or after configuring has failed */

    /* Roles. */
    osf_status (*execute)(osf_context *context, void *self); /**< action, listener, activity or function */
    osf_status (*signal)(osf_context *context, void *self, const char *name); /**< an activity that waited */
    osf_status (*test)(osf_context *context, void *self, bool *passed);       /**< condition */
    osf_status (*decide)(osf_context *context, void *self, const char **transition);
    osf_status (*assign)(osf_context *context, void *self);      /**< with osf_context_assign() and the like */
    osf_status (*open_task)(osf_context *context, void *self);   /**< controller: fill the task's variables */
    osf_status (*submit_task)(osf_context *context, void *self); /**< controller: take them back */
    const osf_class_method *methods;
} osf_class;

/** Register `type`, which must outlast the configuration, under the name that definitions give. Thread-safe. */
OSF_API osf_status osf_configuration_add_class(osf_configuration *configuration, const char *name,
                                               const osf_class *type, osf_error **err);

/**
 * Register one object of the application's, which all threads then share, as a handler and as a name in expressions.
 * <object> in osworkflow.xml declares one that is made anew for each call. Thread-safe.
 */
OSF_API osf_status osf_configuration_add_object(osf_configuration *configuration, const char *name,
                                                const osf_class *type, void *self, osf_error **err);

/** Configures the zeroed `self` from the content of its element, as XML text. */
typedef osf_status (*osf_instantiator_fn)(osf_context *context, const osf_class *type, void *self, const char *content,
                                          void *data);

/** Add a way to configure objects, for definitions to choose with config-type="name". Thread-safe. */
OSF_API osf_status osf_configuration_add_instantiator(osf_configuration *configuration, const char *name,
                                                      osf_instantiator_fn instantiate, void *data, osf_error **err);

/** The name of the activity where the token in hand is, or NULL. */
OSF_API const char *osf_context_activity(const osf_context *context);

/** The event that the handler runs for, such as "node-enter"; or NULL. */
OSF_API const char *osf_context_event(const osf_context *context);

/** From the handler of a node or activity: leave it by `transition`, or NULL for the default, on return. */
OSF_API osf_status osf_context_leave(osf_context *context, const char *transition);

/** From the handler of a jPDL 4 activity or a BPMN task: stay there until a signal comes. */
OSF_API void osf_context_wait(osf_context *context);

/** From the handler of a BPMN task: on return, throw the error with that code. Elsewhere it fails the command. */
OSF_API osf_status osf_context_raise(osf_context *context, const char *code);

/** The task in hand, or NULL. The functions after this one fail the command if there is none. */
OSF_API const osf_task *osf_context_task(osf_context *context);

/** Give the task to `user`; NULL is nobody. */
OSF_API osf_status osf_context_assign(osf_context *context, const char *user);

/** Add a candidate user to the task. */
OSF_API osf_status osf_context_offer_to_user(osf_context *context, const char *user);

/** Add a candidate group to the task. */
OSF_API osf_status osf_context_offer_to_group(osf_context *context, const char *group);

/** Set a variable of the task's own, which hides any other of that name while the task is in hand. */
OSF_API osf_status osf_context_set_task_variable(osf_context *context, const char *name, osf_value value);

/** Set a variable as if no task were in hand. */
OSF_API osf_status osf_context_set_process_variable(osf_context *context, const char *name, osf_value value);

#endif
