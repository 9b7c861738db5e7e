/* jBPM's objects, as far as scripts and expressions use them. */
#ifndef OSF_JPDL3_OBJECTS_H
#define OSF_JPDL3_OBJECTS_H

#include "factory/jpdl3/model.h"
#include "lib/expressions/object.h"

extern const osf_object_class jp3_execution_class, jp3_token_class, jp3_instance_class, jp3_element_class,
    jp3_label_class;
extern const osf_object_class jp3_variables_class, jp3_task_class, jp3_task_mgmt_class, jp3_swimlane_class;

typedef enum jp3_thing {
    JP3_THE_EXECUTION,
    JP3_THE_TOKEN,
    JP3_THE_NODE,
    JP3_THE_TASK,
    JP3_THE_TASK_INSTANCE,
    JP3_THE_INSTANCE,
    JP3_THE_DEFINITION,
    JP3_THE_TASK_MGMT,
    JP3_THE_VARIABLES,
    JP3_THE_SOURCE,
    JP3_THE_TRANSITION,
    JP3_THE_TRANSITION_SOURCE,
    JP3_THE_EVENT,
    JP3_THE_ACTION,
    JP3_THE_TIMER,
    JP3_THE_EXCEPTION,
    JP3_THE_CALLER
} jp3_thing;

/* The one in hand, or null. */
osf_value jp3_thing_value(osf_context *context, jp3_thing thing);

/* The method for it, whose variant is a jp3_thing. */
osf_status jp3_get_thing(osf_invocation *call);

/* The methods for variables, on the scope of whichever object they are called on. The variant says what to do. */
enum { JP3_GET, JP3_HAS, JP3_SET, JP3_DELETE, JP3_LOCALLY = 4 };
osf_status jp3_use_variable(osf_invocation *call);

/* NULL until a task has been put into that swimlane. */
const osf_map *jp3_swimlane_state(const osf_context *context, const char *name);

static inline osf_value jp3_object(const osf_object_class *type, const void *self)
{
    return self ? osf_object_value(type, self) : osf_null();
}

/* The object in `value` if it is of that class, or NULL. */
static inline void *jp3_object_in(osf_value value, const osf_object_class *type)
{
    return value.type == OSF_OBJECT && value.as.object.type == type ? value.as.object.self : NULL;
}

#endif
