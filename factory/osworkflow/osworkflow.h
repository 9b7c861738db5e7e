/* The OSWorkflow 2.8 language. */
#ifndef OSF_OSWORKFLOW_OSWORKFLOW_H
#define OSF_OSWORKFLOW_OSWORKFLOW_H

#include "lib/kernel/language.h"

extern const osf_language osf_osworkflow_language;

#endif
