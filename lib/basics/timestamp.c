/* The calendar is computed here because gmtime_r() takes a process-wide lock and follows the zone's leap seconds. */
#include "lib/basics/timestamp.h"

#include <string.h>

enum { DAYS_IN_400_YEARS = 146097 };

/* Years start in March, so that a leap day ends one. */
int64_t osf_month_start(int64_t year, int64_t month)
{
    year -= month < 3;
    month += month < 3 ? 9 : -3;
    return year * 365 + osf_floor_divide(year, 4) - osf_floor_divide(year, 100) + osf_floor_divide(year, 400) +
           (153 * month + 2) / 5 - 719468;
}

osf_date osf_date_of(int64_t day)
{
    int64_t year = 1971 + osf_floor_divide(day * 400, DAYS_IN_400_YEARS);

    while (osf_month_start(year, 1) > day)
        year--;
    int64_t month = (day - osf_month_start(year, 1)) / 31 + 1;
    month += osf_month_start(year, month + 1) <= day;
    return (osf_date){year, month, day - osf_month_start(year, month) + 1};
}

static char *put_number(char *at, int64_t number, int digits, char after)
{
    for (int i = digits; i-- > 0; number /= 10)
        at[i] = (char)('0' + number % 10);
    at[digits] = after;
    return at + digits + 1;
}

size_t osf_timestamp_write(osf_time time, char text[OSF_TIMESTAMP_SIZE])
{
    int64_t day = osf_floor_divide(time, OSF_DAY);
    int64_t clock = (time % OSF_DAY + OSF_DAY) % OSF_DAY;
    osf_date date = osf_date_of(day);
    int64_t year = date.year;
    char *at = text;

    if (year < 0 || year > 9999)
        *at++ = year < 0 ? '-' : '+';
    at = put_number(at, year < 0 ? -year : year, at > text ? 9 : 4, '-');
    at = put_number(at, date.month, 2, '-');
    at = put_number(at, date.day, 2, 'T');
    at = put_number(at, clock / OSF_MINUTE / 60, 2, ':');
    at = put_number(at, clock / OSF_MINUTE % 60, 2, ':');
    at = put_number(at, clock / 1000 % 60, 2, '.');
    at = put_number(at, clock % 1000, 3, 'Z');
    *at = '\0';
    return (size_t)(at - text);
}

/* Step over one of `characters`. */
static bool take(const char **at, const char *characters)
{
    bool found = **at && strchr(characters, **at);

    *at += found;
    return found;
}

static bool take_number(const char **at, int digits, int64_t most, int64_t *number)
{
    for (*number = 0; digits-- > 0; ++*at) {
        if (**at < '0' || **at > '9')
            return false;
        *number = *number * 10 + (**at - '0');
    }
    return *number <= most;
}

static bool take_date(const char **at, int64_t *day)
{
    int sign = **at == '-' ? -1 : 1;
    int64_t year;
    int64_t month;

    if (!take_number(at, take(at, "+-") ? 9 : 4, INT64_MAX, &year) || !take(at, "-") ||
        !take_number(at, 2, 12, &month) || !take(at, "-") || !take_number(at, 2, 31, day) || month == 0 || *day == 0)
        return false;
    *day += osf_month_start(sign * year, month) - 1;
    return *day < osf_month_start(sign * year, month + 1);
}

static bool take_hours_and_minutes(const char **at, int64_t *milliseconds)
{
    int64_t hours;
    int64_t minutes;

    if (!take_number(at, 2, 23, &hours) || !take(at, ":") || !take_number(at, 2, 59, &minutes))
        return false;
    *milliseconds = (hours * 60 + minutes) * OSF_MINUTE;
    return true;
}

/* The time of day, as milliseconds from midnight in UTC. */
static bool take_clock(const char **at, int64_t *clock)
{
    int64_t part = 0;

    if (!take_hours_and_minutes(at, clock) || (take(at, ":") && !take_number(at, 2, 59, &part)))
        return false;
    *clock += part * 1000;
    if (take(at, "."))
        for (int64_t worth = 100; take_number(at, 1, 9, &part); worth /= 10)
            *clock += part * worth;
    if (take(at, "Zz"))
        return true;

    int sign = **at == '-' ? -1 : 1;
    if (!take(at, "+-") || !take_hours_and_minutes(at, &part))
        return false;
    *clock -= sign * part;
    return true;
}

bool osf_timestamp_read(const char *text, osf_time *time)
{
    int64_t day;
    int64_t clock = 0;

    if (!take_date(&text, &day) || (take(&text, "Tt ") && !take_clock(&text, &clock)) || *text)
        return false;
    if (day < 0) { /* the start of the earliest day is itself out of range */
        day++;
        clock -= OSF_DAY;
    }
    return !__builtin_mul_overflow(day, OSF_DAY, time) && !__builtin_add_overflow(*time, clock, time);
}
