/* jPDL 3, the language of jBPM 3. */
#ifndef OSF_JPDL3_H
#define OSF_JPDL3_H

#include "lib/kernel/language.h"

extern const osf_language osf_jpdl3_language;

#endif
