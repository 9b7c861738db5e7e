#include "lib/calendar/calendar_settings.h"

#include "lib/basics/arena.h"
#include "lib/basics/error.h"
#include "lib/basics/properties.h"
#include "lib/basics/text.h"
#include "lib/basics/timestamp.h"
#include "lib/calendar/calendar.h"

#define SPACE " \t\r\n"

enum { DATE_SIZE = 10, RANGE_MAX = 366 };

/* The days of the week come first, from Sunday. */
static const char *const keys[] = {"sunday",       "monday",         "tuesday",       "wednesday", "thursday",
                                   "friday",       "saturday",       "zone",          "hours",     "holidays",
                                   "working-days", "days-per-month", "days-per-year", NULL};

static const osf_hours closed;

static bool take_clock(const char **at, int64_t *clock)
{
    const char *start = *at + strspn(*at, SPACE);
    size_t digits = strspn(start, "0123456789");
    const char *minutes = start + digits + 1;

    if (digits < 1 || digits > 2 || start[digits] != ':' || strspn(minutes, "0123456789") != 2 || *minutes > '5')
        return false;
    *clock = (int64_t)((digits == 2 ? *start - '0' : 0) * 10 + start[digits - 1] - '0') * OSF_HOUR +
             (int64_t)((minutes[0] - '0') * 10 + minutes[1] - '0') * OSF_MINUTE;
    *at = minutes + 2 + strspn(minutes + 2, SPACE);
    return *clock <= OSF_DAY;
}

static bool parse_hours(const char *at, osf_hours *hours)
{
    for (int64_t earliest = 0; *at; at += strspn(at, ",&" SPACE)) {
        struct osf_period period;
        if (hours->count == OSF_PERIODS_MAX || !take_clock(&at, &period.start) || *at++ != '-' ||
            !take_clock(&at, &period.end) || period.start < earliest || period.end <= period.start)
            return false;
        hours->periods[hours->count++] = period;
        earliest = period.end;
    }
    return true;
}

/* Leaves *hours alone if `key` is absent. */
static osf_status read_hours(osf_arena *arena, const osf_properties *properties, const char *key,
                             const osf_hours **hours, osf_error **err)
{
    const char *text = osf_properties_text(properties, key, NULL);
    osf_hours *read = text ? OSF_NEW(arena, osf_hours) : NULL;

    if (!read)
        return text ? OSF_ENOMEM : OSF_OK;
    *hours = read;
    if (osf_text_is_word(text, "none") || parse_hours(text, read))
        return OSF_OK;
    return osf_properties_fail(properties, key, err,
                               "the property \"%s\" must be \"none\", or up to %d periods in order, like "
                               "\"9:00-12:00, 13:00-17:30\"",
                               key, OSF_PERIODS_MAX);
}

static int64_t length_of(const osf_hours *hours)
{
    int64_t length = 0;

    for (size_t i = 0; i < hours->count; i++)
        length += hours->periods[i].end - hours->periods[i].start;
    return length;
}

/* *full is a full day's hours: those of "hours", or else of the longest day. */
static osf_status read_week(osf_arena *arena, const osf_properties *properties, osf_calendar *calendar,
                            const osf_hours **full, osf_error **err)
{
    const osf_hours *usual = NULL;

    OSF_TRY(read_hours(arena, properties, "hours", &usual, err));
    *full = &closed;
    calendar->week_length = 0;
    for (size_t i = 0; i < OSF_COUNT(calendar->week); i++) {
        const osf_hours **day = &calendar->week[i];
        *day = usual && (*day)->count > 0 ? usual : *day;
        OSF_TRY(read_hours(arena, properties, keys[i], day, err));
        calendar->week_length += length_of(*day);
        *full = length_of(*day) > length_of(*full) ? *day : *full;
    }
    *full = usual && usual->count > 0 ? usual : *full;
    calendar->day_length = length_of(*full);
    return calendar->week_length > 0 ? OSF_OK
                                     : osf_properties_fail(properties, "hours", err, "the week has no working hours");
}

static bool take_date(const char **at, int64_t *day)
{
    char date[DATE_SIZE + 1] = "";
    osf_time time;

    *at += strspn(*at, SPACE);
    if (strspn(*at, "0123456789-") != DATE_SIZE || !osf_timestamp_read(memcpy(date, *at, DATE_SIZE), &time))
        return false;
    *at += DATE_SIZE + strspn(*at + DATE_SIZE, SPACE);
    *day = time / OSF_DAY;
    return true;
}

static bool take_dates(const char **at, int64_t *first, int64_t *last)
{
    if (!take_date(at, first))
        return false;
    *last = *first;
    if (strncmp(*at, "..", 2) != 0)
        return true;
    *at += 2;
    return take_date(at, last) && *last >= *first && *last - *first < RANGE_MAX;
}

static osf_status read_days(osf_arena *arena, const osf_properties *properties, const char *key, const osf_hours *hours,
                            osf_array *days, osf_error **err)
{
    for (const char *at = osf_properties_text(properties, key, ""); *at; at += strspn(at, "," SPACE)) {
        const char *item = at;
        int64_t day;
        int64_t last;
        if (!take_dates(&at, &day, &last))
            return osf_properties_fail(properties, key, err,
                                       "the property \"%s\" has \"%.*s\", which is not a date like 2027-01-01, nor a "
                                       "range of up to a year like 2027-10-01..2027-10-07",
                                       key, (int)strcspn(item, ",\r\n"), item);
        for (; day <= last; day++) {
            size_t index;
            osf_special_day *special = osf_array_find_id(days, day, &index);
            if (special && special->hours != hours)
                return osf_properties_fail(properties, key, err, "\"%.*s\" is both a holiday and a working day",
                                           (int)strcspn(item, "," SPACE), item);
            if (special)
                continue;
            if (!(special = OSF_NEW(arena, osf_special_day)))
                return OSF_ENOMEM;
            *special = (osf_special_day){day, hours};
            OSF_TRY(osf_array_insert(days, arena, index, special));
        }
    }
    return OSF_OK;
}

static osf_status read_zone(osf_arena *arena, const osf_properties *properties, const osf_zone **zone, osf_error **err)
{
    osf_error *error = NULL;
    osf_status status = osf_zone_load(arena, osf_properties_text(properties, "zone", "UTC"), zone, &error);

    if (status == OSF_ECONFIG)
        osf_properties_fail(properties, "zone", err, "%s", osf_error_message(error));
    osf_error_free(error);
    return status;
}

osf_status osf_calendar_configure(osf_configuration *configuration, const char *name, const osf_properties *properties,
                                  osf_error **err)
{
    osf_arena *arena = &configuration->arena;
    osf_calendar *calendar = OSF_NEW(arena, osf_calendar);
    const osf_hours *full;

    if (!calendar)
        return OSF_ENOMEM;
    *calendar = osf_default_calendar;
    OSF_TRY(osf_properties_check(properties, keys, "the calendar", err));
    OSF_TRY(read_zone(arena, properties, &calendar->zone, err));
    OSF_TRY(read_week(arena, properties, calendar, &full, err));
    OSF_TRY(read_days(arena, properties, "holidays", &closed, &calendar->special_days, err));
    OSF_TRY(read_days(arena, properties, "working-days", full, &calendar->special_days, err));
    OSF_TRY(osf_properties_int(properties, "days-per-month", 1, 31, &calendar->days_per_month, err));
    OSF_TRY(osf_properties_int(properties, "days-per-year", 1, 366, &calendar->days_per_year, err));
    configuration->engine.calendar = calendar;
    return OSF_OK;
}

osf_status osf_configuration_due(osf_configuration *configuration, osf_time start, const char *duration, osf_time *due,
                                 osf_error **err)
{
    osf_error_begin(err);
    if (!configuration || !duration || !due)
        return osf_fail(err, OSF_EARGUMENT, "a due time needs a configuration, a duration and a place");

    osf_status status = osf_calendar_add(configuration->engine.calendar, start, duration, due);
    if (status == OSF_EARGUMENT)
        return osf_fail(err, status, "\"%.100s\" is no duration: %s", duration, osf_duration_flaw(duration));
    return status == OSF_OK ? status : osf_fail(err, status, "a due time must lie in the years 1 to 9999");
}
