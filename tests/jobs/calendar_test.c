/* Durations, the business calendar, time zones and cron. */
#include "lib/basics/timestamp.h"
#include "lib/calendar/calendar.h"
#include "lib/calendar/cron.h"
#include "tests/jobs/fixture.h"

#include <stdlib.h>
#include <time.h>

static osf_time at(const char *text)
{
    osf_time time = 0;

    assert_true(osf_timestamp_read(text, &time));
    return time;
}

static const char *shown(osf_time time)
{
    char text[OSF_TIMESTAMP_SIZE];

    osf_timestamp_write(time, text);
    return FORMAT("%s", text);
}

static const char *plus(const char *start, const char *duration)
{
    osf_time due;

    assert_ok(osf_configuration_due(engine.configuration, at(start), duration, &due, &err));
    return shown(due);
}

#define assert_due(start, duration, due) assert_string_equal(plus(start, duration), shown(at(due)))
#define assert_calendar(...) assert_ok(osf_configuration_set_calendar(engine.configuration, LIST(__VA_ARGS__), &err))

static const osf_zone *zone_named(const char *name)
{
    const osf_zone *zone;

    assert_ok(osf_zone_load(test_arena(), name, &zone, &err));
    return zone;
}

static void plain_durations_in_both_notations(void **state)
{
    assert_due("2027-01-04T08:00Z", " 1.25 Hours\r\n", "2027-01-04T09:15Z");
    assert_due("2027-01-04T08:00Z", "1 day, 2 hours and 5 minutes", "2027-01-05T10:05Z");
    assert_due("2027-01-04T08:00Z", "- 0.5 week", "2026-12-31T20:00Z");
    assert_due("2027-08-31T08:00Z", "6 months", "2028-02-29T08:00Z");
    assert_due("2027-01-31T08:00Z", "P1Y1M1DT1H1M1,5S", "2028-03-01T09:01:01.500Z");
    assert_due("2027-01-04T08:00Z", "-P2W", "2026-12-21T08:00Z");
    assert_due("2027-01-04T08:00Z", "pt90m", "2027-01-04T09:30Z");
}

static void bad_durations_say_why(void **state)
{
    static const char *const rows[][2] = {{" ", "empty"},
                                          {"soon", "not a number"},
                                          {"5", "unit"},
                                          {"2 fortnights", "unit"},
                                          {"1,5 days", "unit"},
                                          {"1 day and", "not a number"},
                                          {"P", "PT30M"},
                                          {"P1H", "PT30M"},
                                          {"PT1M1H", "PT30M"},
                                          {"P1DT", "PT30M"},
                                          {"P0.5Y", "fraction"},
                                          {"1.5 months", "fraction"},
                                          {"5 business milliseconds", "no business"}};
    osf_time due;

    for (size_t i = 0; i < OSF_COUNT(rows); i++)
        assert_fails(osf_configuration_due(engine.configuration, 1, rows[i][0], &due, &err), OSF_EARGUMENT, rows[i][1]);
    assert_int_equal(osf_calendar_add(NULL, at("2027-01-01"), "7973 years", &due), OSF_ELIMIT);
    assert_int_equal(osf_calendar_add(NULL, 1, "99999999999999999999999 days", &due), OSF_ELIMIT);
    assert_int_equal(osf_calendar_add(NULL, at("9999-01-01"), "2 business years", &due), OSF_ELIMIT);
    assert_int_equal(osf_calendar_add(NULL, INT64_MAX, "1 second", &due), OSF_ELIMIT);
}

static void business_time_runs_only_in_working_periods(void **state)
{
    assert_due("2027-01-04T11:00Z", "1 business hour", "2027-01-04T12:00Z");
    assert_due("2027-01-04T11:59:30Z", "1 business minute", "2027-01-04T12:30:30Z");
    assert_due("2027-01-08T15:00Z", "1 business day", "2027-01-11T15:00Z");
    assert_due("2027-01-09T15:00Z", "0 business hours", "2027-01-11T09:00Z");
    assert_due("2027-01-10T15:00Z", "-5 business hours", "2027-01-08T11:30Z");
}

static void holidays_and_worked_weekends_are_days_of_the_zone(void **state)
{
    assert_calendar("zone", "Asia/Shanghai", "hours", "8:30-12:00, 13:00-17:30", "friday", "8:30-12:00", "holidays",
                    "2027-10-01..2027-10-07,\n 2027-01-01", "working-days", "2027-10-09", "days-per-month", "2");
    assert_due("2027-09-30T17:00+08:00", "1 business hour", "2027-10-08T09:00+08:00");
    assert_due("2027-10-01T10:00+08:00", "1 business hour", "2027-10-08T09:30+08:00");
    assert_due("2027-10-08T12:00+08:00", "1 business day", "2027-10-09T17:30+08:00");
    assert_due("2027-10-11T08:30+08:00", "1 business month", "2027-10-12T17:30+08:00");
    assert_due("2027-10-11T08:30+08:00", "1 business week", "2027-10-15T12:00+08:00");
}

static void days_follow_the_clocks_over_daylight_saving(void **state)
{
    assert_calendar("zone", "Europe/Berlin");
    assert_due("2027-03-27T10:00+01:00", "1 day", "2027-03-28T10:00+02:00");
    assert_due("2027-03-27T10:00+01:00", "24 hours", "2027-03-28T11:00+02:00");
    assert_due("2027-03-27T02:30+01:00", "P1D", "2027-03-28T03:30+02:00");
    assert_due("2027-10-30T02:30+02:00", "1 day", "2027-10-31T02:30+02:00");
    assert_due("2027-03-26T16:00+01:00", "2 business hours", "2027-03-29T10:00+02:00");
    assert_calendar("zone", "Europe/Berlin", "sunday", "0:00-24:00");
    assert_due("2027-10-31T02:30+01:00", "10 business minutes", "2027-10-31T02:40+01:00");
}

/* Only a test may change $TZ. The years span the end of each file's table and the rule after it. */
static void zones_agree_with_the_c_library(void **state)
{
    static const char *const names[] = {"America/New_York", "Australia/Lord_Howe", "Europe/Dublin", "Asia/Kathmandu",
                                        "America/Nuuk",     "Africa/Casablanca",   "Etc/GMT+5"};

    for (size_t i = 0; i < OSF_COUNT(names); i++) {
        const osf_zone *zone = zone_named(names[i]);
        assert_int_equal(setenv("TZ", names[i], 1), 0);
        tzset();
        for (osf_time time = at("2030-01-01"); time < at("2045-01-01"); time += 5L * OSF_HOUR) {
            struct tm local;
            assert_non_null(localtime_r(&(time_t){time / OSF_SECOND}, &local));
            assert_int_equal(osf_zone_local(zone, time) - time, local.tm_gmtoff * OSF_SECOND);
        }
    }
}

static void a_wrong_calendar_is_refused_at_its_line(void **state)
{
    static const char *const rows[][3] = {{"zone", "Europe/Berln", "no time zone"},
                                          {"zone", "../zoneinfo/UTC", "no time zone"},
                                          {"zone", "leapseconds", "time zone"},
                                          {"hours", "9-17", "periods in order"},
                                          {"hours", "9:00-12:00, 11:00-13:00", "in order"},
                                          {"monday", "9:00-24:01", "periods"},
                                          {"hours", "none", "no working hours"},
                                          {"holidays", "2027-01-01, 2027-02-30", "\"2027-02-30\""},
                                          {"holidays", "2027-01-02..2027-01-01", "range"},
                                          {"holiday", "2027-01-01", "\"holidays\""}};
    osf_configuration *loaded;

    for (size_t i = 0; i < OSF_COUNT(rows); i++) {
        const char *path =
            test_write("osworkflow.xml", FORMAT("<osworkflow><persistence class='memory'/><calendar>\n"
                                                "<property key='%s' value='%s'/></calendar></osworkflow>",
                                                rows[i][0], rows[i][1]));
        assert_fails(osf_configuration_load(path, &loaded, &err), OSF_ECONFIG, rows[i][2]);
        assert_fails(osf_configuration_load(path, &loaded, &err), OSF_ECONFIG, "osworkflow.xml:2: ");
    }
    assert_fails(osf_configuration_set_calendar(engine.configuration,
                                                LIST("holidays", "2027-01-01", "working-days", "2027-01-01"), &err),
                 OSF_ECONFIG, "both a holiday and a working day");
}

static void cron_finds_the_next_time(void **state)
{
    static const char *const rows[][3] = {
        {"0/15 * * * * ?", "2027-01-04T08:00:15Z", "2027-01-04T08:00:30Z"},
        {" 0 30 9-17/4 ? * mon-fri ", "2027-01-08T17:30Z", "2027-01-11T09:30Z"},
        {"0 0 22-2 ? * FRI-MON", "2027-01-04T23:00Z", "2027-01-08T00:00Z"},
        {"0 0 0 L * ?", "2028-02-01", "2028-02-29"},
        {"0 0 0 L-2 * ?", "2027-04-01", "2027-04-28"},
        {"0 0 0 LW * ?", "2027-01-01", "2027-01-29"},
        {"0 0 0 1W * ?", "2027-04-15", "2027-05-03"},
        {"0 0 0 31W * ?", "2027-04-01", "2027-05-31"},
        {"0 0 0 ? * 6L", "2027-01-01", "2027-01-29"},
        {"0 0 0 ? * FRI#3", "2027-01-16", "2027-02-19"},
        {"0 0 0 ? * L", "2027-01-04", "2027-01-09"},
        {"0 0 0 29 FEB,JUL ? 2032", "2027-01-01", "2032-02-29"},
        {"0 0 0 30 2 ?", "2027-01-01", "1970-01-01"},
    };
    osf_time next;

    for (size_t i = 0; i < OSF_COUNT(rows); i++) {
        assert_null(osf_cron_next(rows[i][0], NULL, at(rows[i][1]), &next));
        assert_string_equal(shown(next), shown(at(rows[i][2])));
    }
    assert_null(osf_cron_next("0 30 2 * * ?", zone_named("Europe/Berlin"), at("2027-03-27T02:30+01:00"), &next));
    assert_int_equal(next, at("2027-03-28T03:30+02:00"));
    assert_null(osf_cron_next("0 30 2 * * ?", zone_named("Europe/Berlin"), at("2027-10-31T02:30+02:00"), &next));
    assert_int_equal(next, at("2027-11-01T02:30+01:00"));
}

static void bad_cron_names_the_field(void **state)
{
    static const char *const rows[][2] = {{"0 9 * * 1", "six or seven"},
                                          {"0 0 0 * * ? * *", "six or seven"},
                                          {"60 * * * * ?", "seconds"},
                                          {"0 0/0 * * * ?", "minutes"},
                                          {"0 0 ? * * ?", "hours"},
                                          {"0 0 0 L,1 * ?", "day of the month"},
                                          {"0 0 0 1 JANUARY ?", "its month"},
                                          {"0 0 0 ? * 0", "day of the week"},
                                          {"0 0 0 ? * 2#6", "day of the week"},
                                          {"0 0 0 1 * ? 99999999999", "year"},
                                          {"0 0 0 1 * MON", "must be ?"}};
    osf_time next;

    for (size_t i = 0; i < OSF_COUNT(rows); i++)
        assert_contains(osf_cron_next(rows[i][0], NULL, 1, &next), rows[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(plain_durations_in_both_notations),
        ENGINE_TEST(bad_durations_say_why),
        ENGINE_TEST(business_time_runs_only_in_working_periods),
        ENGINE_TEST(holidays_and_worked_weekends_are_days_of_the_zone),
        ENGINE_TEST(days_follow_the_clocks_over_daylight_saving),
        ENGINE_TEST(a_wrong_calendar_is_refused_at_its_line),
        cmocka_unit_test(zones_agree_with_the_c_library),
        cmocka_unit_test(cron_finds_the_next_time),
        cmocka_unit_test(bad_cron_names_the_field),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
