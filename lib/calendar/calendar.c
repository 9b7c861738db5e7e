/* Days, months and working time are counted on the zone's clocks; plain hours and less are elapsed time. */
#include "lib/calendar/calendar.h"

#include "lib/basics/arena.h"
#include "lib/basics/timestamp.h"
#include "lib/calendar/duration.h"

#include <math.h>

#define EARLIEST INT64_C(-62135596800000)
#define AT(hours, minutes) ((int64_t)(hours)*OSF_HOUR + (int64_t)(minutes)*OSF_MINUTE)

static const osf_hours closed;
static const osf_hours office = {2, {{AT(9, 0), AT(12, 0)}, {AT(12, 30), AT(17, 0)}}};

const osf_calendar osf_default_calendar = {
    .week = {&closed, &office, &office, &office, &office, &office, &closed},
    .day_length = AT(7, 30),
    .week_length = AT(37, 30),
    .days_per_month = 21,
    .days_per_year = 250,
};

static bool in_range(osf_time time)
{
    return time >= EARLIEST && time <= OSF_TIME_MAX;
}

static double length_of(const osf_duration *duration, double year, double month, double week, double day)
{
    const double lengths[OSF_UNIT_COUNT] = {year, month, week, day, OSF_HOUR, OSF_MINUTE, OSF_SECOND, 1};
    double length = 0;

    for (size_t unit = 0; unit < OSF_UNIT_COUNT; unit++)
        length += duration->amounts[unit] * lengths[unit];
    return length;
}

static int64_t add_months(int64_t local, int64_t months)
{
    int64_t today = osf_floor_divide(local, OSF_DAY);
    osf_date date = osf_date_of(today);
    int64_t index = date.year * 12 + date.month - 1 + months;
    int64_t year = osf_floor_divide(index, 12);
    int64_t month = index - year * 12 + 1;
    int64_t day = osf_month_start(year, month) + date.day - 1;
    int64_t last = osf_month_start(year, month + 1) - 1;

    return local + ((day < last ? day : last) - today) * OSF_DAY;
}

static osf_status add_plain(const osf_zone *zone, osf_time start, const osf_duration *duration, osf_time *due)
{
    const double *amounts = duration->amounts;
    int64_t sign = duration->is_negative ? -1 : 1;

    if (length_of(duration, 365.0 * OSF_DAY, 28.0 * OSF_DAY, 7.0 * OSF_DAY, OSF_DAY) > OSF_TIME_MAX - EARLIEST)
        return OSF_ELIMIT;

    int64_t months = llround(amounts[OSF_YEARS] * 12 + amounts[OSF_MONTHS]);
    int64_t whole_days = (int64_t)(amounts[OSF_WEEKS] * 7 + amounts[OSF_DAYS]) * OSF_DAY;
    int64_t elapsed = llround(length_of(duration, 0, 0, 7.0 * OSF_DAY, OSF_DAY)) - whole_days;
    if (months || whole_days)
        start = osf_zone_time(zone, add_months(osf_zone_local(zone, start), sign * months) + sign * whole_days, start);
    *due = start + sign * elapsed;
    return OSF_OK;
}

static const osf_hours *hours_on(const osf_calendar *calendar, int64_t day)
{
    const osf_special_day *special = osf_array_find_id(&calendar->special_days, day, NULL);

    return special ? special->hours : calendar->week[osf_weekday(day)];
}

/* Use up *left from *clock on. Returns whether it ran out on this day, at the new *clock. */
static bool work_forward(const osf_hours *hours, int64_t *clock, int64_t *left)
{
    for (size_t i = 0; i < hours->count; i++) {
        struct osf_period period = hours->periods[i];
        if (period.end <= *clock)
            continue;
        *clock = (period.start > *clock ? period.start : *clock) + *left;
        if (*clock <= period.end)
            return true;
        *left = *clock - period.end;
        *clock = period.end;
    }
    return false;
}

static bool work_backward(const osf_hours *hours, int64_t *clock, int64_t *left)
{
    osf_hours mirror = {.count = hours->count};

    for (size_t i = 0; i < hours->count; i++)
        mirror.periods[hours->count - 1 - i] = (struct osf_period){-hours->periods[i].end, -hours->periods[i].start};
    *clock = -*clock;

    bool ran_out = work_forward(&mirror, clock, left);
    *clock = -*clock;
    return ran_out;
}

static osf_status add_business(const osf_calendar *calendar, osf_time start, const osf_duration *duration,
                               osf_time *due)
{
    double one_day = (double)calendar->day_length;
    double length = length_of(duration, calendar->days_per_year * one_day, calendar->days_per_month * one_day,
                              (double)calendar->week_length, one_day);
    bool back = duration->is_negative;

    if (length > OSF_TIME_MAX - EARLIEST)
        return OSF_ELIMIT;

    int64_t left = llround(length);
    int64_t local = osf_zone_local(calendar->zone, start);
    int64_t day = osf_floor_divide(local, OSF_DAY);
    int64_t clock = local - day * OSF_DAY;
    while (!(back ? work_backward : work_forward)(hours_on(calendar, day), &clock, &left)) {
        day += back ? -1 : 1;
        clock = back ? OSF_DAY : 0;
        if (!in_range(day * OSF_DAY))
            return OSF_ELIMIT;
    }
    *due = osf_zone_time(calendar->zone, day * OSF_DAY + clock, start);
    return OSF_OK;
}

osf_status osf_calendar_add(const osf_calendar *calendar, osf_time start, const char *duration, osf_time *due)
{
    osf_duration read;

    if (osf_duration_read(duration, &read))
        return OSF_EARGUMENT;
    if (!in_range(start))
        return OSF_ELIMIT;
    calendar = calendar ? calendar : &osf_default_calendar;
    OSF_TRY(read.is_business ? add_business(calendar, start, &read, due)
                             : add_plain(calendar->zone, start, &read, due));
    return in_range(*due) ? OSF_OK : OSF_ELIMIT;
}

const char *osf_duration_flaw(const char *duration)
{
    osf_duration read;

    return osf_duration_read(duration, &read);
}
