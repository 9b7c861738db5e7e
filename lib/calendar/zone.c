/* The files are TZif (RFC 8536): a table of changes, then a rule in the syntax of $TZ for the years after it. */
#include "lib/calendar/zone.h"

#include "lib/basics/file.h"
#include "lib/basics/text.h"
#include "lib/basics/timestamp.h"

#include <stdlib.h>

enum { HEADER_SIZE = 44, TYPE_SIZE = 6, LAST_WEEK = 5 };

/* A change that comes each year, on a weekday in a week of a month. */
typedef struct yearly_change {
    int64_t month;
    int64_t week;
    int64_t weekday;
    int64_t clock;
} yearly_change;

struct osf_zone {
    size_t count;
    const char *times;   /* of the changes: 8 bytes each */
    const char *indexes; /* into `types`: a byte for each change */
    const char *types;

    bool has_rule;
    int64_t winter; /* offsets from UTC */
    int64_t summer;
    yearly_change summer_start; /* month 0 if there is no summer time */
    yearly_change summer_end;
};

static int64_t big_endian(const char *bytes, size_t size)
{
    uint64_t number = bytes[0] & 0x80 ? UINT64_MAX : 0;

    for (size_t i = 0; i < size; i++)
        number = number << 8 | (unsigned char)bytes[i];
    return (int64_t)number;
}

static bool take(const char **at, char character)
{
    bool found = **at == character;

    *at += found;
    return found;
}

static int64_t take_number(const char **at)
{
    int64_t number = 0;

    for (int digits = 0; digits < 3 && **at >= '0' && **at <= '9'; digits++)
        number = number * 10 + *(*at)++ - '0';
    return number;
}

static int64_t take_clock(const char **at)
{
    int64_t sign = !take(at, '+') && take(at, '-') ? -1 : 1;
    int64_t clock = take_number(at) * OSF_HOUR;

    clock += take(at, ':') ? take_number(at) * OSF_MINUTE : 0;
    clock += take(at, ':') ? take_number(at) * OSF_SECOND : 0;
    return sign * clock;
}

static void skip_abbreviation(const char **at)
{
    *at += strcspn(*at, **at == '<' ? ">" : "+-,0123456789\n");
    take(at, '>');
}

static bool take_change(const char **at, yearly_change *change)
{
    if (!take(at, ',') || !take(at, 'M'))
        return false;
    change->month = take_number(at);
    change->week = take(at, '.') ? take_number(at) : 0;
    change->weekday = take(at, '.') ? take_number(at) : 0;
    change->clock = take(at, '/') ? take_clock(at) : 2L * OSF_HOUR;
    return change->month >= 1 && change->month <= 12 && change->week >= 1 && change->week <= LAST_WEEK;
}

static bool read_rule(osf_zone *zone, const char *at)
{
    zone->has_rule = *at != '\n';
    skip_abbreviation(&at);
    zone->winter = -take_clock(&at);
    if (*at == '\n')
        return true;
    skip_abbreviation(&at);
    zone->summer = *at == ',' ? zone->winter + OSF_HOUR : -take_clock(&at);
    return take_change(&at, &zone->summer_start) && take_change(&at, &zone->summer_end);
}

/* The nth of the six counts that end a header. */
static size_t header_count(const char *header, size_t nth)
{
    return (uint32_t)big_endian(header + 20 + 4 * nth, 4);
}

/* Step over a header and its data. A file has two: with times of 4 bytes, then of 8. */
static bool take_block(osf_span *rest, size_t time_size)
{
    const uint64_t item_sizes[] = {1, 1, time_size + 4, time_size + 1, TYPE_SIZE, 1};
    uint64_t size = HEADER_SIZE;

    if (rest->size < HEADER_SIZE || memcmp(rest->data, "TZif", 4) != 0)
        return false;
    for (size_t i = 0; i < OSF_COUNT(item_sizes); i++)
        size += header_count(rest->data, i) * item_sizes[i];
    if (size >= rest->size)
        return false;
    *rest = (osf_span){rest->data + size, rest->size - (size_t)size};
    return true;
}

static bool read_file(osf_zone *zone, osf_span rest)
{
    if (!take_block(&rest, 4))
        return false;

    const char *header = rest.data;
    if (!take_block(&rest, 8) || header_count(header, 4) == 0)
        return false;
    zone->count = header_count(header, 3);
    zone->times = header + HEADER_SIZE;
    zone->indexes = zone->times + 8 * zone->count;
    zone->types = zone->indexes + zone->count;
    for (size_t i = 0; i < zone->count; i++)
        if ((unsigned char)zone->indexes[i] >= header_count(header, 4))
            return false;
    return rest.data[0] == '\n' && read_rule(zone, rest.data + 1);
}

osf_status osf_zone_load(osf_arena *arena, const char *name, const osf_zone **zone, osf_error **err)
{
    const char *named = secure_getenv("TZDIR");
    const char *directory = named && *named ? named : "/usr/share/zoneinfo";
    const char *path = osf_arena_format(arena, "%s/%s", directory, name);
    osf_zone *loaded = OSF_NEW(arena, osf_zone);
    osf_span bytes;

    *zone = NULL;
    if (!path || !loaded)
        return OSF_ENOMEM;
    if (osf_text_equal_any_case(name, "UTC"))
        return OSF_OK;

    osf_status status = strchr(name, '.') ? OSF_ECONFIG : osf_file_read(arena, path, OSF_ECONFIG, &bytes, NULL);
    if (status == OSF_ENOMEM)
        return status;
    if (status != OSF_OK)
        return osf_fail(err, OSF_ECONFIG,
                        "there is no time zone \"%s\" in %s; a name is spelled like Asia/Shanghai or America/New_York",
                        name, directory);
    if (!(bytes.data = osf_arena_copy(arena, bytes.data, bytes.size)))
        return OSF_ENOMEM;
    *zone = loaded;
    return read_file(loaded, bytes) ? OSF_OK : osf_fail(err, OSF_ECONFIG, "%s is not a usable time zone file", path);
}

static int64_t local_time_of(const yearly_change *change, int64_t year)
{
    int64_t first = osf_month_start(year, change->month);
    int64_t day = first + (change->weekday + 7 - osf_weekday(first)) % 7 + 7 * (change->week - 1);

    return (day < osf_month_start(year, change->month + 1) ? day : day - 7) * OSF_DAY + change->clock;
}

static int64_t offset_by_rule(const osf_zone *zone, osf_time time)
{
    if (!zone->summer_start.month)
        return zone->winter;

    int64_t year = osf_date_of(osf_floor_divide(time + zone->winter, OSF_DAY)).year;
    osf_time start = local_time_of(&zone->summer_start, year) - zone->winter;
    osf_time end = local_time_of(&zone->summer_end, year) - zone->summer;
    bool is_summer = start < end ? time >= start && time < end : time >= start || time < end;
    return is_summer ? zone->summer : zone->winter;
}

static int64_t offset_at(const osf_zone *zone, osf_time time)
{
    int64_t second = osf_floor_divide(time, OSF_SECOND);
    size_t passed = 0;

    if (!zone)
        return 0;
    for (size_t end = zone->count; passed < end;) {
        size_t middle = (passed + end) / 2;
        if (big_endian(zone->times + 8 * middle, 8) <= second)
            passed = middle + 1;
        else
            end = middle;
    }
    if (passed == zone->count && zone->has_rule)
        return offset_by_rule(zone, time);

    size_t type = passed ? (unsigned char)zone->indexes[passed - 1] : 0;
    return big_endian(zone->types + TYPE_SIZE * type, 4) * OSF_SECOND;
}

int64_t osf_zone_local(const osf_zone *zone, osf_time time)
{
    return time + offset_at(zone, time);
}

osf_time osf_zone_time(const osf_zone *zone, int64_t local, osf_time like)
{
    int64_t before = offset_at(zone, local - OSF_DAY);
    const int64_t offsets[] = {offset_at(zone, like), before, offset_at(zone, local + OSF_DAY)};

    for (size_t i = 0; i < OSF_COUNT(offsets); i++)
        if (offset_at(zone, local - offsets[i]) == offsets[i])
            return local - offsets[i];
    return local - before;
}
