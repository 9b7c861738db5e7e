/* Cron expressions in Quartz's syntax: second, minute, hour, day of month, month, day of week, and perhaps year. */
#ifndef OSF_CALENDAR_CRON_H
#define OSF_CALENDAR_CRON_H

#include "lib/calendar/zone.h"

/*
 * Set *next to the first time after `after` that `expression` names in `zone`, or to 0 if there is none before the
 * year 2200. Returns NULL, or a clause that says what is wrong with the expression.
 */
const char *osf_cron_next(const char *expression, const osf_zone *zone, osf_time after, osf_time *next);

#endif
