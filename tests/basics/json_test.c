#include "lib/basics/json.h"
#include "lib/basics/timestamp.h"
#include "lib/records/json_record.h"
#include "tests/support/test.h"

#include <math.h>
#include <time.h>

static osf_span span(const char *text)
{
    return (osf_span){text, strlen(text)};
}

static const char *written(osf_value value)
{
    osf_buffer json = {.arena = test_arena()};

    osf_json_write(&json, value);
    return osf_buffer_finish(&json);
}

static osf_value parsed(const char *json)
{
    osf_value value;

    assert_ok(osf_json_read(test_arena(), span(json), &value, &err));
    return value;
}

static uint64_t next_random(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return *seed;
}

static void every_kind_of_value_comes_back_as_it_was(void **state)
{
    static const char *const documents[] = {
        "[null,true,false,0,-9223372036854775808,9007199254740993]",
        "[0.1,1.0,-0.0,1e+22,5e-324,0.30000000000000004,1.7976931348623157e+308]",
        "[\"\",\"请假😀\",\"a\\u0000b\\n\\\"\\\\\\u001b\\u009b\"]",
        "{\"z\":{},\"a\":[],\"\":{\"$ref\":1}}",
        "[{\"$time\":\"2027-01-04T09:30:00.123Z\"},{\"$bytes\":\"00ff\"},{\"$bytes\":\"\"}]",
        "[{\"$double\":\"NaN\"},{\"$double\":\"-Infinity\"}]",
        "{\"$map\":{\"$time\":{\"$map\":{\"$map\":1}}}}",
    };

    for (size_t i = 0; i < OSF_COUNT(documents); i++)
        assert_string_equal(written(parsed(documents[i])), documents[i]);
    assert_int_equal(parsed("{\"$time\":\"1970-01-01T08:00:01.5+08:00\"}").as.time, 1500);
    assert_memory_equal(parsed("{\"$bytes\":\"00fF\"}").as.bytes.data, "\0\xFF", 2);
}

static void any_double_reads_back_exactly(void **state)
{
    uint64_t seed = 1;

    for (int i = 0; i < 5000; i++) {
        uint64_t bits = next_random(&seed);
        double real;
        memcpy(&real, &bits, sizeof real);
        osf_value back = parsed(written(osf_double(real)));
        assert_int_equal(back.type, OSF_DOUBLE);
        assert_true(isnan(real) ? isnan(back.as.real) : back.as.real == real);
    }
}

static void times_agree_with_the_c_library_and_read_back(void **state)
{
    uint64_t seed = 2;

    for (int i = 0; i < 20000; i++) {
        osf_time time = i < 2 ? (i ? INT64_MIN : INT64_MAX) : (int64_t)next_random(&seed) >> (i % 2 * 20);
        char text[OSF_TIMESTAMP_SIZE];
        char wanted[OSF_TIMESTAMP_SIZE];
        struct tm parts;
        osf_time back;
        osf_timestamp_write(time, text);
        assert_true(osf_timestamp_read(text, &back));
        assert_int_equal(back, time);
        gmtime_r(&(time_t){time / 1000 - (time % 1000 < 0)}, &parts);
        strftime(wanted, sizeof wanted, "-%m-%dT%H:%M:%S.", &parts);
        assert_contains(text, wanted);
    }
}

static void broken_text_still_makes_sound_json(void **state)
{
    assert_string_equal(written(osf_text("a\xE4\xB8z\xFF")), "\"a\\ufffd\\ufffdz\\ufffd\"");
}

static void bad_json_is_refused_with_the_cause(void **state)
{
    static const char *const cases[][2] = {
        {"", "bad JSON"},
        {"[1,]", "byte 4"},
        {"{\"a\":1,\"a\":2}", "duplicate"},
        {"\"\xFF\"", "UTF-8"},
        {"9223372036854775808", "too big"},
        {"{\"$time\":\"2027-02-29\"}", "$time"},
        {"{\"$time\":\"2027-01-04T09:30\"}", "$time"},
        {"{\"$bytes\":\"abc\"}", "$bytes"},
        {"{\"$double\":1}", "$double"},
        {"{\"$map\":[]}", "$map"},
    };
    char deep[200];
    osf_value value;

    for (size_t i = 0; i < OSF_COUNT(cases); i++)
        assert_fails(osf_json_read(test_arena(), span(cases[i][0]), &value, &err), OSF_EARGUMENT, cases[i][1]);
    memset(deep, '[', 100);
    memset(deep + 100, ']', 100);
    assert_fails(osf_json_read(test_arena(), (osf_span){deep, 200}, &value, &err), OSF_ELIMIT, "nested");
}

static void a_record_comes_back_as_it_was(void **state)
{
    osf_token token = {.id = 3, .activity = "2", .owner = "", .started = 1500, .previous = {2, (int64_t[]){1, 2}}};
    osf_variable variable = {.name = "days", .value = osf_double(1.5)};
    osf_instance instance = {.entry = {.state = OSF_SUSPENDED}, .last_key = 3};
    osf_instance back = {.history_count = 9};
    osf_buffer json = {.arena = test_arena()};

    assert_int_equal(osf_array_add(&instance.tokens, test_arena(), &token), OSF_OK);
    assert_int_equal(osf_array_add(&instance.variables, test_arena(), &variable), OSF_OK);
    osf_json_write_record(&json, osf_instance_layout(), &instance);
    assert_ok(osf_json_read_record(test_arena(), span(osf_buffer_finish(&json)), osf_instance_layout(), &back, &err));

    const osf_token *token_back = back.tokens.items[0];
    assert_int_equal(back.entry.state, OSF_SUSPENDED);
    assert_int_equal(back.history_count, 0);
    assert_string_equal(token_back->owner, "");
    assert_null(token_back->status);
    assert_int_equal(token_back->started, 1500);
    assert_int_equal(token_back->previous.items[1], 2);
    assert_string_equal(written(((osf_variable *)back.variables.items[0])->value), "1.5");
}

static void a_damaged_record_names_the_member(void **state)
{
    static const char *const cases[][2] = {
        {"[]", "object"},
        {"{\"state\":\"asleep\"}", "\"state\""},
        {"{\"tokens\":1}", "\"tokens\""},
        {"{\"tokens\":[1]}", "object"},
        {"{\"tokens\":[{\"id\":\"1\"}]}", "\"id\""},
        {"{\"tokens\":[{\"owner\":1}]}", "\"owner\""},
        {"{\"tokens\":[{\"due\":\"soon\"}]}", "\"due\""},
        {"{\"tokens\":[{\"previous\":[null]}]}", "\"previous\""},
        {"{\"tokens\":[],\"colour\":1}", "\"colour\""},
    };
    osf_instance instance;

    for (size_t i = 0; i < OSF_COUNT(cases); i++)
        assert_fails(osf_json_read_record(test_arena(), span(cases[i][0]), osf_instance_layout(), &instance, &err),
                     OSF_EARGUMENT, cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_value_comes_back_as_it_was),
        cmocka_unit_test(any_double_reads_back_exactly),
        cmocka_unit_test(times_agree_with_the_c_library_and_read_back),
        cmocka_unit_test(broken_text_still_makes_sound_json),
        cmocka_unit_test(bad_json_is_refused_with_the_cause),
        cmocka_unit_test(a_record_comes_back_as_it_was),
        cmocka_unit_test(a_damaged_record_names_the_member),
    };

    return cmocka_run_group_tests_name("json", tests, NULL, NULL);
}
