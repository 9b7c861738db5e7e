/* A language is a reader, the behaviours that it gives to activities, and its answers to the operations below. */
#ifndef OSF_KERNEL_LANGUAGE_H
#define OSF_KERNEL_LANGUAGE_H

#include "lib/kernel/definition.h"

struct osf_xml;
struct osf_registry;

/* A definition being read. What it keeps goes into its arena; the XML goes away with the report's. */
typedef struct osf_reading {
    osf_definition *definition;
    osf_report *report;
    struct osf_registry *registry;
    bool checking; /* also look for what deserves a warning, and list the handlers needed */
} osf_reading;

struct osf_language {
    const char *name;
    const char *root; /* the root element of its files */

    /* Faults go into the report; the status is OSF_OK or OSF_ENOMEM. */
    osf_status (*read)(osf_reading *reading, const struct osf_xml *root);

    /* Whether an instance moves by itself to the newest version that has all its current activities. */
    bool follows_newest;

    osf_status (*can_start)(osf_context *context, const osf_signal *signal, bool *allowed);
    osf_status (*start)(osf_context *context, const osf_signal *signal);

    /* Find the token that `signal` is for and deliver it. */
    osf_status (*signal)(osf_context *context, const osf_signal *signal);
    osf_status (*trigger)(osf_context *context, int id);

    /* These append to an array in the context's arena: osf_action items, and names. */
    osf_status (*actions)(osf_context *context, osf_array *actions);
    osf_status (*permissions)(osf_context *context, osf_array *names);

    /* The name of the action that a history row holds as `key`, or NULL. */
    const char *(*action_name)(const osf_definition *definition, const char *key);

    /* End what still waits in an instance that is being killed or completed from outside. */
    osf_status (*stop)(osf_context *context);
};

#endif
