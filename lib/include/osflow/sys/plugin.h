/*
 * An application's own stores, factories and variable resolver, from its code or from a plug-in. All this is set-up,
 * to be done before other threads use the configuration.
 */
#ifndef OSFLOW_SYS_PLUGIN_H
#define OSFLOW_SYS_PLUGIN_H

#include <osflow/handler.h>
#include <osflow/sys/factory.h>

/** Let <persistence class="name"> and osf_configuration_set_store() use `type`, which must outlast the configuration.
 */
OSF_API osf_status osf_configuration_add_store_class(osf_configuration *configuration, const char *name,
                                                     const osf_store_class *type, osf_error **err);

/** Likewise for <factory class="name"> and osf_configuration_add_factory(). */
OSF_API osf_status osf_configuration_add_factory_class(osf_configuration *configuration, const char *name,
                                                       const osf_factory_class *type, osf_error **err);

/**
 * Asked first for each ${name} in a definition, with all the text between the braces. Leave *value null to have it
 * looked up as usual. It runs as a repeatable handler does, and the value must last until the command ends.
 */
typedef osf_status (*osf_resolver_fn)(osf_context *context, const char *name, void *data, osf_value *value);

/** Set it before the first command. */
OSF_API void osf_configuration_set_resolver(osf_configuration *configuration, osf_resolver_fn resolver, void *data);

#define OSF_PLUGIN_VERSION 1

typedef struct osf_plugin {
    int version;             /**< OSF_PLUGIN_VERSION */
    const char *const *keys; /**< the property keys that it takes, then NULL; or NULL for none */

    /** Register classes and handlers. Runs once for each configuration, before its store and factories are opened. */
    osf_status (*load)(osf_configuration *configuration, const osf_properties *properties, void **state,
                       osf_error **err);

    /** Optional. Runs after the store and factories are closed, if *state was set, even by a load that failed. */
    void (*unload)(void *state);
} osf_plugin;

/** The shared object that <plugin path="..."> names defines this. */
OSF_API const osf_plugin osflow_plugin;

#endif
