/* What a script can do with its `execution`, under whatever names its language has for that. */
#ifndef OSF_BEHAVIOURS_EXECUTION_H
#define OSF_BEHAVIOURS_EXECUTION_H

#include "lib/expressions/object.h"

enum { OSF_EXECUTION_ID, OSF_EXECUTION_KEY, OSF_EXECUTION_ACTIVITY, OSF_EXECUTION_DEFINITION, OSF_EXECUTION_EVENT };

/* A method of any object, about the command in hand. Its variant is one of the above. */
osf_status osf_execution_fact(osf_invocation *call);

enum {
    OSF_VARIABLE_GET,
    OSF_VARIABLE_HAS,
    OSF_VARIABLE_SET,
    OSF_VARIABLE_REMOVE,
    OSF_VARIABLE_GET_LOCAL,
    OSF_VARIABLE_SET_LOCAL
};

/* A method of an object that is an osf_token, or NULL for the instance. Its first argument names the variable. */
osf_status osf_execution_variable(osf_invocation *call);

#endif
