/* jPDL 4, the language of jBPM 4. */
#ifndef OSF_JPDL4_JPDL4_H
#define OSF_JPDL4_JPDL4_H

#include "lib/kernel/language.h"

extern const osf_language osf_jpdl4_language;

#endif
