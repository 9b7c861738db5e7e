/* The languages that the application has added. */
#ifndef OSF_CONFIGURATION_LANGUAGES_H
#define OSF_CONFIGURATION_LANGUAGES_H

#include "lib/basics/xml.h"
#include "lib/kernel/language.h"

/* If an added language claims the file, read it. */
osf_status osf_added_language_read_text(osf_reading *reading, osf_span bytes, bool *is_read);
osf_status osf_added_language_read_xml(osf_reading *reading, const osf_xml *root, bool *is_read);

#endif
