#include "lib/calendar/duration.h"

#include "lib/basics/text.h"

#include <math.h>

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static void skip_space(const char **at)
{
    *at += strspn(*at, " \t\r\n");
}

/* Step over `word`, in any case. */
static bool take(const char **at, const char *word)
{
    size_t size = 0;

    for (; word[size]; size++)
        if (osf_ascii_lower((*at)[size]) != word[size])
            return false;
    *at += size;
    return true;
}

/* Not strtod(), whose decimal point is the locale's. */
static bool take_number(const char **at, const char *points, double *number)
{
    const char *start = *at;

    for (*number = 0; is_digit(**at); ++*at)
        *number = fmin(*number * 10 + (**at - '0'), 1e18);
    if (**at && strchr(points, **at) && is_digit((*at)[1])) {
        double worth = 1;
        for (++*at; is_digit(**at); ++*at) {
            worth /= 10;
            *number += (**at - '0') * worth;
        }
    }
    return *at > start;
}

static const char *read_iso(const char *at, osf_duration *duration)
{
    static const char *const letters[] = {"y", "m", "w", "d", "h", "m", "s"};
    static const char flaw[] = "it is not written like PT30M, P2D or P1Y2M3DT4H5M6S";
    size_t unit = OSF_YEARS;
    size_t end = OSF_HOURS;

    do {
        double amount;
        if (end == OSF_HOURS && take(&at, "t")) {
            unit = OSF_HOURS;
            end = OSF_MILLISECONDS;
        }
        if (!take_number(&at, ".,", &amount))
            return flaw;
        while (unit < end && !take(&at, letters[unit]))
            unit++;
        if (unit == end)
            return flaw;
        duration->amounts[unit++] = amount;
        skip_space(&at);
    } while (*at);
    return NULL;
}

static const char *take_part(const char **at, osf_duration *duration)
{
    static const char *const names[OSF_UNIT_COUNT] = {"year", "month",  "week",   "day",
                                                      "hour", "minute", "second", "millisecond"};
    double amount;

    if (!take_number(at, ".", &amount))
        return "it is not a number and a unit, like \"2 business hours\", nor ISO 8601, like PT2H";
    skip_space(at);
    duration->is_business |= take(at, "business");
    skip_space(at);
    for (size_t unit = 0; unit < OSF_UNIT_COUNT; unit++) {
        if (take(at, names[unit])) {
            take(at, "s");
            duration->amounts[unit] += amount;
            return NULL;
        }
    }
    return "its unit is not one of millisecond, second, minute, hour, day, week, month and year";
}

static const char *read_words(const char *at, osf_duration *duration)
{
    do {
        const char *flaw = take_part(&at, duration);
        if (flaw)
            return flaw;
        skip_space(&at);
        if (!*at)
            break;
        take(&at, ",");
        skip_space(&at);
        take(&at, "and");
        skip_space(&at);
    } while (true);
    return duration->is_business && duration->amounts[OSF_MILLISECONDS] > 0 ? "there are no business milliseconds"
                                                                            : NULL;
}

const char *osf_duration_read(const char *text, osf_duration *duration)
{
    const char *at = text ? text : "";

    *duration = (osf_duration){0};
    skip_space(&at);
    if (!*at)
        return "it is empty";
    duration->is_negative = !take(&at, "+") && take(&at, "-");
    skip_space(&at);

    const char *flaw = take(&at, "p") ? read_iso(at, duration) : read_words(at, duration);
    double fractions = fmod(duration->amounts[OSF_YEARS], 1) + fmod(duration->amounts[OSF_MONTHS], 1);
    return flaw || duration->is_business || fractions == 0 ? flaw : "a fraction of a month or year has no one length";
}
