/* Shared objects that extend a configuration. Only osworkflow.xml can name one. */
#ifndef OSF_CONFIGURATION_PLUGINS_H
#define OSF_CONFIGURATION_PLUGINS_H

#include "lib/kernel/configuration.h"

/* `path` is absolute. */
osf_status osf_plugin_load(osf_configuration *configuration, const char *path, const osf_properties *properties,
                           osf_error **err);

/* Once nothing of theirs is in use. */
void osf_plugins_unload(osf_configuration *configuration);

#endif
