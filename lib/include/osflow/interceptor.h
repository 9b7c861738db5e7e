/* Interceptors stand around each command that changes an instance: to time it, audit it, refuse it or try it again. */
#ifndef OSFLOW_INTERCEPTOR_H
#define OSFLOW_INTERCEPTOR_H

#include <osflow/configuration.h>
#include <osflow/instance.h>

/** A command on its way. It lasts until the interceptor returns. The library may add members at the end. */
typedef struct osf_interception {
    const char *verb;      /**< "initialize", "do", "signal", "complete", "fire", "set-state"... */
    const char *caller;    /**< NULL for the application itself */
    const char *workflow;  /**< of the instance that it starts; otherwise NULL */
    osf_id id;             /**< that of a new instance is 0 until the command has succeeded */
    int action_id;         /**< of "initialize" and "do"; otherwise, or if it goes by name, OSF_NO_ID */
    const char *name;      /**< of the action or transition, or NULL */
    const osf_map *inputs; /**< may be NULL */
} osf_interception;

/**
 * Return what osf_interception_proceed() does; or refuse, with osf_fail(). No lock is held, and `err` is never NULL.
 * The caller is told the truth whatever this returns: a command that has committed has succeeded, and no other has.
 */
typedef osf_status (*osf_interceptor_fn)(osf_interception *command, void *data, osf_error **err);

/** Add an interceptor, before the first command. The first one added is the outermost. */
OSF_API osf_status osf_configuration_add_interceptor(osf_configuration *configuration, osf_interceptor_fn interceptor,
                                                     void *data, osf_error **err);

/**
 * Run the interceptors further in, and then the command, to its commit and its listeners. After a failure, call it
 * again to retry; that releases the error in *err. It never runs a command again that has succeeded, nor one that may
 * have (OSF_EUNKNOWN) unless that has an idempotency key.
 *
 * @param err the interceptor's own
 */
OSF_API osf_status osf_interception_proceed(osf_interception *command, osf_error **err);

#endif
