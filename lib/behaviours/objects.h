/* Classes and named objects as the registry holds them, under OSF_CLASS. */
#ifndef OSF_BEHAVIOURS_OBJECTS_H
#define OSF_BEHAVIOURS_OBJECTS_H

#include "lib/behaviours/delegation.h"

/* A class has only `type`. An object of the application's has `self` too. A declared one has only `declared`. */
typedef struct osf_binding {
    const char *name;
    const osf_class *type;
    void *self;
    const osf_delegate *declared;
    const char *file; /* that declares it */
} osf_binding;

/* Register a copy of `binding`, also as the function and the condition that OSWorkflow descriptors would look for. */
osf_status osf_binding_add(osf_registry *registry, osf_binding binding);

/* Call it with the settings of `delegate` on top of its own. */
osf_status osf_binding_run(osf_context *context, const osf_binding *binding, const osf_delegate *delegate,
                           osf_delegate_call *call);

/* The named object as a value whose methods expressions can call; a bare OSF_ENOTFOUND if there is none. */
osf_status osf_object_find(osf_context *context, const char *name, osf_value *value);

/* The binding in such a value, or NULL. */
const osf_binding *osf_object_binding(osf_value value);

#endif
