#include "lib/basics/error.h"
#include "lib/kernel/configuration.h"
#include "lib/kernel/events.h"

osf_status osf_configuration_add_listener(osf_configuration *configuration, osf_listener_fn listener, void *data,
                                          osf_error **err)
{
    osf_error_begin(err);
    if (!configuration || !listener)
        return osf_fail(err, OSF_EARGUMENT, "a listener needs a configuration and a function");

    osf_listener *added = OSF_NEW(&configuration->arena, osf_listener);
    if (added)
        *added = (osf_listener){listener, data};
    return osf_error_end(err, added ? osf_array_add(&configuration->engine.listeners, &configuration->arena, added)
                                    : OSF_ENOMEM);
}
