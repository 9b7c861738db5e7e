/*
 * The application's conditions, functions, validators and registers, and what they can see and do.
 *
 * A handler runs inside a command, on the caller's thread, and many threads may run it at once. What it reads lasts
 * until the command ends. A failure of any osf_context_ function fails the command, whatever the handler returns.
 */
#ifndef OSFLOW_HANDLER_H
#define OSFLOW_HANDLER_H

#include <osflow/configuration.h>
#include <osflow/instance.h>

/** The running command. */
typedef struct osf_context osf_context;

/* `args` holds the definition's <arg> elements, with ${} filled in. `data` is what was registered. */
typedef osf_status (*osf_condition_fn)(osf_context *context, const osf_map *args, void *data, bool *passed);
typedef osf_status (*osf_function_fn)(osf_context *context, const osf_map *args, void *data);
typedef osf_status (*osf_register_fn)(osf_context *context, const osf_map *args, void *data, osf_value *value);

/**
 * The handler has no effect outside the command, so it may run twice. A command whose handlers are all repeatable
 * starts again by itself when another process got there first; any other returns OSF_ECONFLICT.
 */
#define OSF_REPEATABLE 1U

/**
 * Register a handler under the `name` that definitions give as class.name or bean.name, in place of any earlier one
 * of that name and kind. Thread-safe, and loaded definitions see it.
 *
 * @param flags 0 or OSF_REPEATABLE
 */
OSF_API osf_status osf_configuration_add_condition(osf_configuration *configuration, const char *name,
                                                   osf_condition_fn condition, void *data, unsigned flags,
                                                   osf_error **err);

/** Likewise for a <function>, which does something. */
OSF_API osf_status osf_configuration_add_function(osf_configuration *configuration, const char *name,
                                                  osf_function_fn function, void *data, unsigned flags,
                                                  osf_error **err);

/** Likewise for a <validator>, which refuses inputs with osf_context_reject(). */
OSF_API osf_status osf_configuration_add_validator(osf_configuration *configuration, const char *name,
                                                   osf_function_fn validator, void *data, unsigned flags,
                                                   osf_error **err);

/** Likewise for a <register>, whose value becomes a transient variable. */
OSF_API osf_status osf_configuration_add_register(osf_configuration *configuration, const char *name,
                                                  osf_register_fn provider, void *data, unsigned flags,
                                                  osf_error **err);

/** The argument `name` as text, without the white space around it; NULL if it is absent or null. */
OSF_API const char *osf_context_argument(osf_context *context, const osf_map *args, const char *name);

/** The caller; NULL for the application itself. */
OSF_API const char *osf_context_caller(const osf_context *context);

/** Whether the caller is in `group`: see <osflow/identity.h>. */
OSF_API bool osf_context_in_group(osf_context *context, const char *group);

/** Whether the caller decides a current step: as its owner or their substitute, and not while it is delegated. */
OSF_API bool osf_context_owns(osf_context *context, const osf_step *step);

/** The time of the command, the same all through it. */
OSF_API osf_time osf_context_now(const osf_context *context);

/** The instance in hand. Its id is 0 in osf_workflow_can_initialize(). */
OSF_API const osf_entry *osf_context_entry(const osf_context *context);

/** The action being done or tested, or OSF_NO_ID. */
OSF_API int osf_context_action_id(const osf_context *context);

/** The step whose conditions are being tested, or OSF_NO_ID. */
OSF_API int osf_context_step_id(const osf_context *context);

/** The current step at `index`, oldest first; NULL past the last. */
OSF_API const osf_step *osf_context_current_step(osf_context *context, size_t index);

/**
 * The newest ended stay at the step `step_id`, or NULL.
 *
 * @param before only stays with a smaller sequence; 0 for any
 */
OSF_API const osf_step *osf_context_ended_step(osf_context *context, int step_id, int64_t before);

/** An input or a transient variable; null if there is none. */
OSF_API osf_value osf_context_input(const osf_context *context, const char *name);

/** All inputs and transient variables; may be NULL. */
OSF_API const osf_map *osf_context_inputs(const osf_context *context);

/** Set a transient variable, which lasts for the action and hides an input of that name. */
OSF_API osf_status osf_context_set_input(osf_context *context, const char *name, osf_value value);

/** Remove a transient variable or an input, for the rest of the action. */
OSF_API osf_status osf_context_remove_input(osf_context *context, const char *name);

/** A variable of the instance; null if there is none. A list or map is a copy: set it again to change it. */
OSF_API osf_value osf_context_variable(osf_context *context, const char *name);

/** Whether the variable exists, even with null as its value. */
OSF_API bool osf_context_has_variable(osf_context *context, const char *name);

/** The name of the variable at `index`, in byte order; NULL past the last. */
OSF_API const char *osf_context_variable_name(const osf_context *context, size_t index);

/** Set a variable to a copy of `value`: in the innermost scope that has it, or else in the instance. */
OSF_API osf_status osf_context_set_variable(osf_context *context, const char *name, osf_value value);

/** Remove a variable, if it exists. */
OSF_API osf_status osf_context_remove_variable(osf_context *context, const char *name);

/** Give the step that this action made last, or else the next that it makes, to `owner`; NULL is nobody. */
OSF_API osf_status osf_context_set_owner(osf_context *context, const char *owner);

/** Have the listeners hear an OSF_EVENT_CUSTOM called `name`, if the command commits. */
OSF_API osf_status osf_context_emit(osf_context *context, const char *name);

/** Memory that lasts until the command ends. */
OSF_API osf_arena *osf_context_arena(osf_context *context);

/**
 * Complain about the input `field`, or about them all if it is NULL. A validator may do so many times, and the
 * command fails with them all when it returns.
 *
 * @return OSF_EINPUT
 */
OSF_API osf_status osf_context_reject(osf_context *context, const char *field, const char *format, ...)
    OSF_PRINTF(3, 4);

/** Fail the command with a message. Only the first failure is kept. @return `status` */
OSF_API OSF_COLD osf_status osf_context_fail(osf_context *context, osf_status status, const char *format, ...)
    OSF_PRINTF(3, 4);

#endif
