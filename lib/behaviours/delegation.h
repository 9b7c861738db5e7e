/* Where a definition hands work to an application's class or named object. */
#ifndef OSF_BEHAVIOURS_DELEGATION_H
#define OSF_BEHAVIOURS_DELEGATION_H

#include "lib/behaviours/formula.h"

#include <osflow/delegation.h>

/*
 * A plain function serves for OSF_ROLE_EXECUTE too, and a plain condition for OSF_ROLE_TEST, with the settings as args.
 * Where such a function has waited, a signal takes the transition of its name.
 */
typedef enum osf_role {
    OSF_ROLE_EXECUTE,
    OSF_ROLE_SIGNAL,
    OSF_ROLE_TEST,
    OSF_ROLE_DECIDE,
    OSF_ROLE_ASSIGN,
    OSF_ROLE_OPEN_TASK,
    OSF_ROLE_SUBMIT_TASK,
    OSF_ROLE_METHOD
} osf_role;

typedef struct osf_setting {
    const char *name;
    const osf_formula *value;
    bool prefers_setter;
} osf_setting;

typedef struct osf_delegate {
    int line;
    const osf_handler_slot *slot;  /* of kind OSF_CLASS; NULL if `object` says which */
    const osf_handler_slot *plain; /* the function or condition of that name, if the role has one */
    const osf_formula *object;
    osf_array settings;      /* of osf_setting */
    const char *config_type; /* NULL for settings; otherwise it gets `content` */
    const osf_handler_slot *instantiator;
    const char *content;
} osf_delegate;

/*
 * Read the class or named object that the attribute `class` of `element` names, and its configuration. That is
 * jPDL 3's, by the attribute config-type, if `typed` is NULL; otherwise <field> and <property> children, whose values
 * are read in that scope. Without `class`, the attribute `expr` gives the object. A class that is registered is
 * checked now, and one that is not is listed as needed.
 */
osf_status osf_delegate_read(osf_reading *reading, const osf_xml *element, osf_role role, const osf_scope *typed,
                             const osf_delegate **read);

/* The last part of that, for a reader that has filled in the line and the settings by itself. */
osf_status osf_delegate_bind(osf_reading *reading, const char *written, osf_role role, osf_delegate *delegate);

/* What goes into a call and comes out of it, beyond context->directions. */
typedef struct osf_delegate_call {
    osf_role role;
    const char *name;     /* of the signal or the method */
    const osf_list *args; /* of the method */
    osf_value result;     /* of a test, a method, or a decision, as text */
} osf_delegate_call;

/* Make the object, configure it and call it. Clear context->directions first if you are going to read them. */
osf_status osf_delegate_run(osf_context *context, const osf_delegate *delegate, osf_delegate_call *call);

static inline osf_status osf_delegate_do(osf_context *context, const osf_delegate *delegate, osf_role role)
{
    return osf_delegate_run(context, delegate, &(osf_delegate_call){.role = role});
}

/* Whether `type` can play `role`; and what it would need for that, such as "decide". */
bool osf_class_has_role(const osf_class *type, osf_role role);
const char *osf_role_name(osf_role role);

#endif
