#ifndef OSF_EXPRESSIONS_LOGGER_H
#define OSF_EXPRESSIONS_LOGGER_H

#include <osflow/value.h>

/* An object with debug(), info(), warn() and error(), which log under `category`; null when out of memory. */
osf_value osf_logger_value(osf_arena *arena, const char *category);

#endif
