#include "lib/calendar/cron.h"

#include "lib/basics/text.h"
#include "lib/basics/timestamp.h"

#define SPACE " \t\r\n"

enum { SECOND, MINUTE, HOUR, DAY, MONTH, WEEKDAY, YEAR, FIELD_COUNT };
enum { FIRST_YEAR = 1970, LAST_YEAR = 2199, SUNDAY = 0, SATURDAY = 6, LAST_WEEK = -1 };

static const struct field {
    int least;
    int most;
    const char *names; /* three letters for each value */
    const char *flaw;
} fields[FIELD_COUNT] = {
    {0, 59, "", "its seconds are not like 0, 10-20, 0/15 or *, from 0 to 59"},
    {0, 59, "", "its minutes are not like 0, 10-20, 0/15 or *, from 0 to 59"},
    {0, 23, "", "its hours are not like 9, 9-17, 0/2 or *, from 0 to 23"},
    {1, 31, "", "its day of the month is not like 1, 1-15, L, L-2, LW, 15W or ?, from 1 to 31"},
    {1, 12, "JANFEBMARAPRMAYJUNJULAUGSEPOCTNOVDEC", "its month is not like 1, JAN-MAR or *, from 1 to 12"},
    {1, 7, "SUNMONTUEWEDTHUFRISAT", "its day of the week is not like MON-FRI, FRIL, FRI#3 or ?, from 1 (SUN) to 7"},
    {FIRST_YEAR, LAST_YEAR, "", "its year is not like 2030, 2030-2035 or *, from 1970 to 2199"},
};

typedef struct cron {
    bool has[FIELD_COUNT][LAST_YEAR - FIRST_YEAR + 1]; /* from each field's least value */
    bool from_end;                                     /* L: the day is `day` before the month's last */
    bool nearest_workday;                              /* W */
    int day;
    int week; /* # or LAST_WEEK; 0 for any */
} cron;

/* Step over `size` characters of `word`, which has no small letters, in any case. */
static bool take_word(const char **at, const char *word, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (osf_ascii_lower((*at)[i]) != osf_ascii_lower(word[i]))
            return false;
    *at += size;
    return true;
}

static bool take(const char **at, char character)
{
    return take_word(at, &character, 1);
}

static bool take_number(const char **at, int least, int most, int *number)
{
    const char *start = *at;

    for (*number = 0; **at >= '0' && **at <= '9' && *number <= most; ++*at)
        *number = *number * 10 + **at - '0';
    return *at > start && *number >= least && *number <= most;
}

static bool take_value(const char **at, const struct field *field, int *value)
{
    *value = field->least;
    for (const char *name = field->names; *name; name += 3, ++*value)
        if (take_word(at, name, 3))
            return true;
    return take_number(at, field->least, field->most, value);
}

/* A range may wrap around, as FRI-MON does. */
static bool take_range(const char **at, const struct field *field, bool *has)
{
    int size = field->most - field->least + 1;
    int first = field->least;
    int last = field->most;
    int step = 1;

    if (!take(at, '*') && **at != '/') {
        if (!take_value(at, field, &first))
            return false;
        last = **at == '/' ? last : first;
        if (take(at, '-') && !take_value(at, field, &last))
            return false;
    }
    if (take(at, '/') && !take_number(at, 1, size, &step))
        return false;
    for (int value = first; value <= (last < first ? last + size : last); value += step)
        has[(value - field->least) % size] = true;
    return true;
}

static bool take_special_day(const char **at, cron *c)
{
    c->from_end = take(at, 'L');
    if (c->from_end ? take(at, '-') && !take_number(at, 0, 30, &c->day) : !take_number(at, 1, 31, &c->day))
        return false;
    c->nearest_workday = take(at, 'W');
    return c->from_end || c->nearest_workday;
}

static bool take_special_weekday(const char **at, cron *c)
{
    int weekday = SATURDAY + 1;

    if (!take(at, 'L')) {
        if (!take_value(at, &fields[WEEKDAY], &weekday))
            return false;
        if (take(at, 'L'))
            c->week = LAST_WEEK;
        else if (!take(at, '#') || !take_number(at, 1, 5, &c->week))
            return false;
    }
    c->has[WEEKDAY][weekday - 1] = true;
    return true;
}

static bool read_field(const char *start, const char *end, int index, cron *c)
{
    const char *at = start;

    if (index == DAY || index == WEEKDAY) {
        if (take(&at, '?'))
            return at == end && take_range(&(const char *){"*"}, &fields[index], c->has[index]);
        if (index == DAY ? take_special_day(&at, c) : take_special_weekday(&at, c))
            return at == end;
        at = start;
    }
    do {
        if (!take_range(&at, &fields[index], c->has[index]))
            return false;
    } while (take(&at, ','));
    return at == end;
}

static const char *read_cron(const char *text, cron *c)
{
    const char *starts[FIELD_COUNT + 1] = {[YEAR] = "*"};
    int count = 0;

    for (text += strspn(text, SPACE); *text && count <= FIELD_COUNT; text += strspn(text, SPACE)) {
        starts[count++] = text;
        text += strcspn(text, SPACE);
    }
    if (count < YEAR || count > FIELD_COUNT)
        return "it does not have six or seven fields: second, minute, hour, day, month, weekday and perhaps year";
    for (int i = 0; i < FIELD_COUNT; i++)
        if (!read_field(starts[i], starts[i] + strcspn(starts[i], SPACE), i, c))
            return fields[i].flaw;
    if (memchr(c->has[DAY], false, 31) && memchr(c->has[WEEKDAY], false, 7))
        return "it names both a day of the month and a day of the week; one of them must be ?";
    return NULL;
}

/* The day that L or W stands for in a month that starts on the day `first`. W never leaves the month. */
static int64_t special_day(const cron *c, int64_t first, int64_t length)
{
    int64_t day = c->from_end ? length - c->day : c->day;
    int weekday = osf_weekday(first + day - 1);

    if (!c->nearest_workday || day < 1 || day > length)
        return day;
    if (weekday == SATURDAY)
        return day == 1 ? day + 2 : day - 1;
    if (weekday == SUNDAY)
        return day == length ? day - 2 : day + 1;
    return day;
}

static bool has_day(const cron *c, int64_t day, osf_date date)
{
    int64_t first = day - date.day + 1;
    int64_t length = osf_month_start(date.year, date.month + 1) - first;
    bool is_its_day =
        c->from_end || c->nearest_workday ? date.day == special_day(c, first, length) : c->has[DAY][date.day - 1];
    bool is_its_week = c->week == LAST_WEEK ? date.day + 7 > length : !c->week || (date.day + 6) / 7 == c->week;

    return is_its_day && is_its_week && c->has[WEEKDAY][osf_weekday(day)] && c->has[MONTH][date.month - 1] &&
           c->has[YEAR][date.year - FIRST_YEAR];
}

const char *osf_cron_next(const char *expression, const osf_zone *zone, osf_time after, osf_time *next)
{
    cron c = {0};
    const char *flaw = read_cron(expression, &c);
    int64_t end = osf_month_start(LAST_YEAR + 1, 1) * OSF_DAY;
    int64_t local = osf_zone_local(zone, after);

    for (local = local < 0 ? 0 : (local / OSF_SECOND + 1) * OSF_SECOND; !flaw && local < end;) {
        int64_t day = local / OSF_DAY;
        int64_t unit = !has_day(&c, day, osf_date_of(day))       ? OSF_DAY
                       : !c.has[HOUR][local / OSF_HOUR % 24]     ? OSF_HOUR
                       : !c.has[MINUTE][local / OSF_MINUTE % 60] ? OSF_MINUTE
                                                                 : OSF_SECOND;
        if (unit == OSF_SECOND && c.has[SECOND][local / OSF_SECOND % 60]) {
            *next = osf_zone_time(zone, local, after);
            if (*next > after)
                return NULL;
        }
        local = (local / unit + 1) * unit;
    }
    *next = 0;
    return flaw;
}
