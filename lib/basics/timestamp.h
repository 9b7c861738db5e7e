/* Dates, and times as ISO 8601 text. */
#ifndef OSF_BASICS_TIMESTAMP_H
#define OSF_BASICS_TIMESTAMP_H

#include <osflow/base.h>

enum { OSF_TIMESTAMP_SIZE = 32 };

enum { OSF_SECOND = 1000, OSF_MINUTE = 60 * OSF_SECOND, OSF_HOUR = 60 * OSF_MINUTE, OSF_DAY = 24 * OSF_HOUR };

typedef struct osf_date {
    int64_t year;
    int64_t month; /* from 1 */
    int64_t day;   /* likewise */
} osf_date;

static inline int64_t osf_floor_divide(int64_t a, int64_t b)
{
    return a / b - (a % b < 0);
}

/* Days are counted from 1970-01-01. This is the first of `month`, from 1 to 13. */
int64_t osf_month_start(int64_t year, int64_t month);

osf_date osf_date_of(int64_t day);

/* 0 is Sunday. */
static inline int osf_weekday(int64_t day)
{
    return (int)((day % 7 + 11) % 7);
}

/* Write `time` as 2027-01-04T09:30:00.000Z, with a sign before a year outside 0 to 9999. Returns the length. */
size_t osf_timestamp_write(osf_time time, char text[OSF_TIMESTAMP_SIZE]);

/* Read a date, which means its start in UTC, or a date and time with Z or an offset such as +08:00. */
bool osf_timestamp_read(const char *text, osf_time *time);

#endif
