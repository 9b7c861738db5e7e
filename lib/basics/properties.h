/* Making the osf_properties that a store, a factory or a plug-in is opened with. */
#ifndef OSF_BASICS_PROPERTIES_H
#define OSF_BASICS_PROPERTIES_H

#include "lib/basics/xml.h"

#include <osflow/sys/properties.h>

/* From keys and values in turn, then NULL; or NULL for none. Paths are relative to the working directory. */
osf_status osf_properties_from_list(osf_arena *arena, const char *const *list, osf_properties **properties,
                                    osf_error **err);

/* From the <property> children of `element` in `file`, an absolute path. */
osf_status osf_properties_from_xml(osf_arena *arena, const char *file, const osf_xml *element,
                                   osf_properties **properties, osf_error **err);

/* The first key that is not among `keys`, which may be NULL; or NULL. */
const char *osf_properties_stranger(const osf_properties *properties, const char *const *keys);

/* Fail at that key, if there is one. `owner` is such as "the sqlite store". */
osf_status osf_properties_check(const osf_properties *properties, const char *const *keys, const char *owner,
                                osf_error **err);

#endif
