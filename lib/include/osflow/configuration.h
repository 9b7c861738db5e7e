/*
 * A configuration joins a store, the factories of definitions and the application's handlers. Set it up first; from
 * then on any number of threads may use it.
 */
#ifndef OSFLOW_CONFIGURATION_H
#define OSFLOW_CONFIGURATION_H

#include <osflow/value.h>

typedef struct osf_configuration osf_configuration;

/**
 * The singleton. Its first use loads the file that $OSFLOW_CONFIG names, or else osworkflow.xml from the working
 * directory or the system directory. It lasts as long as the process. Thread-safe.
 */
OSF_API osf_status osf_configuration_default(osf_configuration **configuration, osf_error **err);

/** Make `configuration` the singleton, which takes it over. OSF_ESTATE if there already is one. Thread-safe. */
OSF_API osf_status osf_configuration_set_default(osf_configuration *configuration, osf_error **err);

/** An independent configuration from an osworkflow.xml. */
OSF_API osf_status osf_configuration_load(const char *path, osf_configuration **configuration, osf_error **err);

/** An independent configuration with a memory store and no definitions. */
OSF_API osf_status osf_configuration_new(osf_configuration **configuration, osf_error **err);

/**
 * Set up a new configuration from an osworkflow.xml, after adding the classes that it names. A NULL `path` finds the
 * file as the singleton does. After a failure the configuration is good only for releasing.
 */
OSF_API osf_status osf_configuration_read(osf_configuration *configuration, const char *path, osf_error **err);

/** Release a configuration that nothing uses any more. NULL and the singleton are ignored. */
OSF_API void osf_configuration_free(osf_configuration *configuration);

/**
 * Replace the store, before the first command.
 *
 * @param properties keys and values in turn, then NULL; or NULL for none
 */
OSF_API osf_status osf_configuration_set_store(osf_configuration *configuration, const char *class_name,
                                               const char *const *properties, osf_error **err);

/** Add a factory, before the first command. The first that has a name supplies it. `properties` is as above. */
OSF_API osf_status osf_configuration_add_factory(osf_configuration *configuration, const char *class_name,
                                                 const char *const *properties, osf_error **err);

/** Whether the store keeps instances after the process ends. */
OSF_API bool osf_configuration_is_durable(const osf_configuration *configuration);

/** Make the `size` bytes at `source` the newest version of the workflow `name`. Thread-safe. */
OSF_API osf_status osf_configuration_define(osf_configuration *configuration, const char *name, const void *source,
                                            size_t size, osf_error **err);

/**
 * Look now for changes to the lists of workflows and to the definitions used so far. Thread-safe.
 *
 * @return OSF_OK, or the error of the first that is broken, whose last good version keeps serving.
 */
OSF_API osf_status osf_configuration_reload(osf_configuration *configuration, osf_error **err);

/** As osf_configuration_reload(), for the one workflow `name`, used so far or not. Thread-safe. */
OSF_API osf_status osf_configuration_verify(osf_configuration *configuration, const char *name, osf_error **err);

typedef osf_time (*osf_clock_fn)(void *data);

/** Replace the clock, before the first command. */
OSF_API void osf_configuration_set_clock(osf_configuration *configuration, osf_clock_fn now, void *data);

#endif
