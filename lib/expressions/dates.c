/* Date and SimpleDateFormat, always in UTC and in English so that no result depends on the host. */
#include "lib/expressions/library.h"

#include <time.h>

static const char *const months[] = {"January", "February", "March",     "April",   "May",      "June",
                                     "July",    "August",   "September", "October", "November", "December"};
static const char *const days[] = {"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"};

typedef struct civil_time {
    struct tm fields;
    int milliseconds;
} civil_time;

static civil_time split_time(osf_time time)
{
    civil_time moment = {.milliseconds = (int)((time % 1000 + 1000) % 1000)};
    time_t seconds = time / 1000 - (time % 1000 < 0);

    gmtime_r(&seconds, &moment.fields);
    return moment;
}

/* The number that a letter of a pattern stands for, and what to add to it; NULL if it stands for none. */
static int *field_of(civil_time *moment, char letter, int *base)
{
    static const char letters[] = "yMdHmsS";
    struct tm *tm = &moment->fields;
    int *const fields[] = {&tm->tm_year, &tm->tm_mon, &tm->tm_mday,         &tm->tm_hour,
                           &tm->tm_min,  &tm->tm_sec, &moment->milliseconds};
    const char *found = strchr(letters, letter);

    *base = letter == 'y' ? 1900 : letter == 'M';
    return found ? fields[found - letters] : NULL;
}

static bool append_field(osf_buffer *buffer, civil_time *moment, char letter, int width)
{
    int base, hour = moment->fields.tm_hour;
    const int *field = field_of(moment, letter, &base);

    if (letter == 'E' || (letter == 'M' && width >= 3))
        osf_buffer_format(buffer, "%.*s", width < 4 ? 3 : 9,
                          letter == 'E' ? days[moment->fields.tm_wday] : months[moment->fields.tm_mon]);
    else if (field)
        osf_buffer_format(buffer, "%0*d", width, letter == 'y' && width == 2 ? (*field + base) % 100 : *field + base);
    else if (letter == 'h')
        osf_buffer_format(buffer, "%0*d", width, (hour + 11) % 12 + 1);
    else if (strchr("azZX", letter))
        osf_buffer_text(buffer, letter == 'z'   ? "UTC"
                                : letter == 'Z' ? "+0000"
                                : letter == 'X' ? "Z"
                                : hour < 12     ? "AM"
                                                : "PM");
    else
        return false;
    return true;
}

/* Take the next part of a pattern. @return how often its letter is repeated; 0 for a byte that stands for itself */
static int next_part(const char **pattern, bool *quoted, char *letter)
{
    int width = 1;

    for (; (*pattern)[0] == '\'' && (*pattern)[1] != '\''; ++*pattern)
        *quoted = !*quoted;
    *letter = **pattern;
    if (*letter == '\0')
        return 0;
    *pattern += *letter == '\'' ? 2 : 1;
    if (*quoted || (*letter | ' ') < 'a' || (*letter | ' ') > 'z')
        return 0;
    for (; **pattern == *letter; ++*pattern)
        width++;
    return width;
}

char osf_date_append(osf_buffer *buffer, osf_time time, const char *pattern)
{
    civil_time moment = split_time(time);
    bool quoted = false;

    for (char letter;;) {
        int width = next_part(&pattern, &quoted, &letter);
        if (letter == '\0' || (width > 0 && !append_field(buffer, &moment, letter, width)))
            return letter;
        if (width == 0)
            osf_buffer_append(buffer, &letter, 1);
    }
}

static osf_status get_time(osf_invocation *call)
{
    return osf_return(call, osf_int(call->self.as.time));
}

/* The variant is the order asked about. */
static osf_status is_ordered(osf_invocation *call)
{
    int order;

    return osf_return(call, osf_bool(osf_value_compare(call->self, call->args[0], &order) && order == call->variant));
}

static osf_status get_field(osf_invocation *call)
{
    civil_time moment = split_time(call->self.as.time);
    int base;
    const int *field = field_of(&moment, (char)call->variant, &base);

    return osf_return(call, osf_int(field ? *field : moment.fields.tm_wday));
}

static const osf_method date_methods[] = {
    {"getTime", "", get_time, 0},       {"before", "t", is_ordered, -1},  {"after", "t", is_ordered, 1},
    {"getYear", "", get_field, 'y'},    {"getMonth", "", get_field, 'M'}, {"getDate", "", get_field, 'd'},
    {"getDay", "", get_field, 'E'},     {"getHours", "", get_field, 'H'}, {"getMinutes", "", get_field, 'm'},
    {"getSeconds", "", get_field, 's'},
};
const osf_object_class osf_date_class = {"java.util.Date", OSF_METHODS(date_methods)};

static osf_status new_date(osf_invocation *call)
{
    return osf_return(call, osf_time_value(call->count > 0 ? call->args[0].as.integer : call->run->now));
}

static const osf_method date_members[] = {{"new", "|i", new_date, 0}};
const osf_object_class osf_date_statics = {"java.util.Date", OSF_METHODS(date_members)};

static osf_status format_date(osf_invocation *call)
{
    osf_buffer text = {.arena = call->run->arena};
    char unknown = osf_date_append(&text, call->args[0].as.time, call->self.as.object.self);

    if (unknown)
        return osf_run_fail(call->run, OSF_EHANDLER, "scripts cannot format dates with the letter %c", unknown);
    return osf_buffer_value(&text, &call->result);
}

/* Read up to `most` digits. */
static bool read_field(const char **text, int most, int base, int *field)
{
    const char *start = *text;
    int number = 0;

    while (*text - start < most && **text >= '0' && **text <= '9')
        number = number * 10 + (*(*text)++ - '0');
    *field = number - base;
    return *text > start;
}

static osf_status parse_date(osf_invocation *call)
{
    enum { MOST_DIGITS = 6 };
    const char *pattern = call->self.as.object.self, *text = call->args[0].as.text.data;
    civil_time moment = split_time(0);
    bool quoted = false;

    for (char letter;;) {
        int base, width = next_part(&pattern, &quoted, &letter);
        if (letter == '\0')
            return osf_return(call, osf_time_value(timegm(&moment.fields) * 1000 + moment.milliseconds));

        int *field = field_of(&moment, letter, &base);
        if (width > 0 && (!field || (letter == 'M' && width > 2) || (letter == 'y' && width < 3)))
            return osf_run_fail(call->run, OSF_EHANDLER,
                                "scripts can read dates only by yyyy, MM, dd, HH, mm, ss and SSS");

        bool abutting = (*pattern | ' ') >= 'a' && (*pattern | ' ') <= 'z' && width < MOST_DIGITS;
        if (width > 0 ? !read_field(&text, abutting ? width : MOST_DIGITS, base, field) : *text++ != letter)
            return osf_run_throw(call->run, "ParseException", "Unparseable date: \"%s\"", call->args[0].as.text.data);
    }
}

static const osf_method format_methods[] = {{"format", "t", format_date, 0}, {"parse", "s", parse_date, 0}};
const osf_object_class osf_date_format_class = {"java.text.SimpleDateFormat", OSF_METHODS(format_methods)};

static osf_status new_format(osf_invocation *call)
{
    if (call->args[0].as.text.size > OSF_NAME_MAX)
        return osf_run_fail(call->run, OSF_ELIMIT, "a date pattern is longer than %d bytes", OSF_NAME_MAX);
    return osf_return(call, osf_object_value(&osf_date_format_class, call->args[0].as.text.data));
}

static const osf_method format_members[] = {{"new", "s", new_format, 0}};
const osf_object_class osf_date_format_statics = {"java.text.SimpleDateFormat", OSF_METHODS(format_members)};
