/* From the bytes of a definition to its graph, in the language that its root element names. */
#ifndef OSF_CONFIGURATION_SOURCE_H
#define OSF_CONFIGURATION_SOURCE_H

#include "lib/kernel/language.h"

#include <osflow/sys/store.h>

/* Read into reading->definition. Faults go into the report. */
osf_status osf_source_read(osf_reading *reading, osf_span bytes);

/* The catalog's osf_parse_fn. */
osf_status osf_source_parse(osf_registry *registry, const osf_source *source, osf_definition **definition,
                            osf_error **err);

#endif
