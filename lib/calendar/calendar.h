/* The business calendar: when a duration that starts at some time runs out. */
#ifndef OSF_CALENDAR_CALENDAR_H
#define OSF_CALENDAR_CALENDAR_H

#include "lib/calendar/zone.h"

#include <osflow/sys/record.h>

/* The last millisecond of the year 9999. */
#define OSF_TIME_MAX INT64_C(253402300799999)

enum { OSF_PERIODS_MAX = 8 };

/* The working periods of one day, in order, as milliseconds from midnight. */
typedef struct osf_hours {
    size_t count;
    struct osf_period {
        int64_t start;
        int64_t end;
    } periods[OSF_PERIODS_MAX];
} osf_hours;

/* A holiday, or a day that is worked unlike the others of its weekday. */
typedef struct osf_special_day {
    int64_t day;
    const osf_hours *hours;
} osf_special_day;

typedef struct osf_calendar {
    const osf_zone *zone;
    const osf_hours *week[7]; /* from Sunday */
    osf_array special_days;   /* of osf_special_day, by day */
    int64_t day_length;       /* the working time in a business day */
    int64_t week_length;
    int days_per_month;
    int days_per_year;
} osf_calendar;

/* UTC, Monday to Friday 9:00-12:00 and 12:30-17:00, and no holidays. */
extern const osf_calendar osf_default_calendar;

/*
 * `start` plus a `duration` such as "2 business hours", "-1.5 days" or "PT30M". A NULL `calendar` is the default.
 * Returns a bare OSF_EARGUMENT for a bad duration, and a bare OSF_ELIMIT for a time outside the years 1 to 9999.
 */
osf_status osf_calendar_add(const struct osf_calendar *calendar, osf_time start, const char *duration, osf_time *due);

/* NULL if `duration` is good, else a clause that says why not, such as "it is empty". */
const char *osf_duration_flaw(const char *duration);

#endif
