#include "lib/configuration/plugins.h"

#include "lib/basics/properties.h"

#include <dlfcn.h>
#include <osflow/sys/plugin.h>

typedef struct loaded_plugin {
    void *library;
    const osf_plugin *plugin;
    void *state;
} loaded_plugin;

osf_status osf_plugin_load(osf_configuration *configuration, const char *path, const osf_properties *properties,
                           osf_error **err)
{
    loaded_plugin *loaded = OSF_NEW(&configuration->arena, loaded_plugin);

    if (!loaded)
        return OSF_ENOMEM;
    OSF_TRY(osf_array_add(&configuration->plugins, &configuration->arena, loaded));
    loaded->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!loaded->library)
        return osf_properties_fail(properties, NULL, err, "cannot load the plug-in: %s", dlerror());
    loaded->plugin = dlsym(loaded->library, "osflow_plugin");
    if (!loaded->plugin)
        return osf_properties_fail(properties, NULL, err, "%s is not a plug-in: it does not define osflow_plugin",
                                   path);
    if (loaded->plugin->version != OSF_PLUGIN_VERSION || !loaded->plugin->load)
        return osf_properties_fail(properties, NULL, err, "the plug-in %s needs the version %d and a load function",
                                   path, OSF_PLUGIN_VERSION);
    OSF_TRY(osf_properties_check(properties, loaded->plugin->keys, "the plug-in", err));
    return loaded->plugin->load(configuration, properties, &loaded->state, err);
}

void osf_plugins_unload(osf_configuration *configuration)
{
    while (configuration->plugins.count > 0) {
        const loaded_plugin *loaded = configuration->plugins.items[--configuration->plugins.count];
        if (loaded->state && loaded->plugin->unload)
            loaded->plugin->unload(loaded->state);
        if (loaded->library)
            dlclose(loaded->library);
    }
}
