/*
 * Behind <osflow/sys/pvm.h>. Every language that an application adds, and the <pvm> file in which the store keeps a
 * definition built in code, is read into a draft, which is linked into a definition of the kernel's.
 */
#ifndef OSF_PVM_PVM_H
#define OSF_PVM_PVM_H

#include "lib/basics/xml.h"
#include "lib/kernel/language.h"

#include <osflow/sys/pvm.h>

/* A draft is a list of these, in the order given. */
typedef struct osf_draft_item {
    enum { OSF_DRAFT_ACTIVITY, OSF_DRAFT_TRANSITION, OSF_DRAFT_PROPERTY } kind;
    int line;
    const char *name;     /* or a property's key */
    const char *value;    /* the type, the target, or the value */
    const char *language; /* of a script; otherwise NULL */
} osf_draft_item;

struct osf_draft {
    osf_report *report;
    osf_array items; /* in the report's arena */
    int line;
    bool lacks_memory;
};

/* The data of an activity. */
typedef struct osf_pvm_activity {
    const osf_handler_slot *type; /* whose handler's data is an osf_pvm_type */
    osf_map *properties;
    osf_map *scripts;  /* of osf_formula */
    osf_array actions; /* of osf_action, one for each transition */
} osf_pvm_activity;

typedef struct osf_pvm_type {
    osf_activity_type calls;
    void *data;
} osf_pvm_type;

extern const osf_language osf_pvm_language;

/* The behaviour of every activity: it calls the type. */
osf_status osf_pvm_execute(osf_context *context, osf_token *token, const osf_transition *arrival);
osf_status osf_pvm_signal(osf_context *context, osf_token *token, const osf_signal *signal);

/* Read a <pvm> file. */
osf_status osf_pvm_read(osf_reading *reading, const osf_xml *root);

/* Fill in the definition from `draft`, whose report is the reading's. */
osf_status osf_draft_link(const osf_draft *draft, osf_reading *reading);

#endif
