#ifndef OSF_CONFIGURATION_OBJECTS_H
#define OSF_CONFIGURATION_OBJECTS_H

#include "lib/basics/xml.h"
#include "lib/kernel/configuration.h"

/* Register the named object that <object name class> declares in `file`. */
osf_status osf_object_declare(osf_configuration *configuration, osf_arena *scratch, const char *file,
                              const osf_xml *element, osf_error **err);

#endif
