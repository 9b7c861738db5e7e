/*
 * The application's own types as variables. An object is kept as the map {"@type": NAME, "value": VALUE}, so every
 * store, JSON and expressions handle it, and a program that lacks the type leaves it as it is.
 */
#ifndef OSFLOW_VARIABLE_TYPE_H
#define OSFLOW_VARIABLE_TYPE_H

#include <osflow/handler.h>
#include <osflow/workflow.h>

typedef struct osf_variable_type {
    const char *name;
    size_t size; /**< of an object */

    /** Make the value that stands for `object`, in `arena` or pointing into the object. */
    osf_status (*to_value)(osf_arena *arena, const void *object, osf_value *value);

    /** Fill the zeroed `object`. It may point into `value`, which any caller could have written: check it. */
    osf_status (*from_value)(osf_arena *arena, osf_value value, void *object);
} osf_variable_type;

/** The value, in `arena`, for `object`; null for NULL. */
OSF_API osf_status osf_value_from_object(osf_arena *arena, const osf_variable_type *type, const void *object,
                                         osf_value *value, osf_error **err);

/** A new object in `arena`; NULL for null. @return OSF_EARGUMENT if `value` is not of that type. */
OSF_API osf_status osf_value_to_object(osf_arena *arena, const osf_variable_type *type, osf_value value, void **object,
                                       osf_error **err);

/** The name of the type of the object that `value` stands for; NULL if it is any other value. */
OSF_API const char *osf_value_object_type(osf_value value);

/** As osf_inputs_set(). */
OSF_API void osf_inputs_set_object(osf_inputs *inputs, const char *name, const osf_variable_type *type,
                                   const void *object);

/** As osf_context_set_variable(). */
OSF_API osf_status osf_context_set_object(osf_context *context, const char *name, const osf_variable_type *type,
                                          const void *object);

/**
 * The variable `name` as a new object, which lasts until the command ends; set it again to change it. NULL if there is
 * none; or if it is of another type, which fails the command.
 */
OSF_API void *osf_context_object(osf_context *context, const char *name, const osf_variable_type *type);

#endif
