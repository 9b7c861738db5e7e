/* Configuring jobs, the calendar, mail and webhooks. */
#ifndef OSF_JOBS_JOB_SETTINGS_H
#define OSF_JOBS_JOB_SETTINGS_H

#include "lib/basics/xml.h"
#include "lib/kernel/configuration.h"

#include <osflow/job.h>

/* For the rules of osworkflow.xml: the children of its root, and their own rules. */
#define OSF_JOB_ELEMENTS "jobs calendar mail mail-template* webhook*"
/* clang-format off */
#define OSF_JOB_RULES \
    {"jobs", "", "property*"}, \
    {"calendar", "", "property*"}, \
    {"mail", "", "property*"}, \
    {"webhook", "name!", "property*"}, \
    {"mail-template", "name! from to to-users to-groups cc cc-users cc-groups bcc bcc-users bcc-groups", \
     "subject text html"}, \
    {"subject", "", ""}, \
    {"text", "", ""}, \
    {"html", "", ""}
/* clang-format on */

/* Apply those children of `root`. */
osf_status osf_job_settings_read(osf_configuration *configuration, osf_arena *scratch, const char *file,
                                 const osf_xml *root, osf_error **err);

#endif
