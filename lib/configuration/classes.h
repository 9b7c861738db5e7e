/* Opening a store or a factory by the name of its class. A failure is placed where the properties were written. */
#ifndef OSF_CONFIGURATION_CLASSES_H
#define OSF_CONFIGURATION_CLASSES_H

#include "lib/kernel/configuration.h"

typedef osf_status (*osf_open_fn)(osf_configuration *configuration, osf_arena *scratch, const char *class_name,
                                  const osf_properties *properties, osf_error **err);

/* In place of the present one. */
osf_status osf_open_store(osf_configuration *configuration, osf_arena *scratch, const char *class_name,
                          const osf_properties *properties, osf_error **err);

osf_status osf_open_factory(osf_configuration *configuration, osf_arena *scratch, const char *class_name,
                            const osf_properties *properties, osf_error **err);

#endif
