/* Registering the application's classes, objects and instantiators. */
#include "lib/basics/error.h"
#include "lib/basics/text.h"
#include "lib/behaviours/objects.h"
#include "lib/kernel/configuration.h"

static osf_status check(const osf_configuration *configuration, const char *name, bool is_given, osf_error **err)
{
    osf_status status;
    const char *flaw = osf_name_flaw(name, &status);

    osf_error_begin(err);
    if (flaw)
        return osf_fail(err, status, "the name %s", flaw);
    if (configuration && is_given)
        return OSF_OK;
    osf_fail(err, OSF_EARGUMENT, "an argument for \"%s\" is NULL", name);
    return OSF_EARGUMENT;
}

osf_status osf_configuration_add_class(osf_configuration *configuration, const char *name, const osf_class *type,
                                       osf_error **err)
{
    OSF_TRY(check(configuration, name, type != NULL, err));
    return osf_error_end(err,
                         osf_binding_add(configuration->engine.registry, (osf_binding){.name = name, .type = type}));
}

osf_status osf_configuration_add_object(osf_configuration *configuration, const char *name, const osf_class *type,
                                        void *self, osf_error **err)
{
    osf_binding binding = {.name = name, .type = type, .self = self};

    OSF_TRY(check(configuration, name, type && self, err));
    return osf_error_end(err, osf_binding_add(configuration->engine.registry, binding));
}

osf_status osf_configuration_add_instantiator(osf_configuration *configuration, const char *name,
                                              osf_instantiator_fn instantiate, void *data, osf_error **err)
{
    osf_handler handler = {.call.instantiator = instantiate, .data = data};

    OSF_TRY(check(configuration, name, instantiate != NULL, err));
    return osf_error_end(err, osf_registry_add(configuration->engine.registry, OSF_INSTANTIATOR, name, handler));
}
