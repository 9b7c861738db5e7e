#ifndef OSF_CALENDAR_CALENDAR_SETTINGS_H
#define OSF_CALENDAR_CALENDAR_SETTINGS_H

#include "lib/kernel/configuration.h"

#include <osflow/job.h>

/* Apply the properties of <calendar>, which has no `name`. */
osf_status osf_calendar_configure(osf_configuration *configuration, const char *name, const osf_properties *properties,
                                  osf_error **err);

#endif
