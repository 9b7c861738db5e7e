#include "lib/basics/text.h"
#include "lib/basics/value.h"
#include "tests/support/test.h"

static void a_large_map_keeps_its_order_and_finds_every_key(void **state)
{
    osf_map *map = osf_map_new(test_arena());

    for (int i = 0; i < 1000; i++)
        assert_int_equal(osf_map_set(map, osf_arena_format(test_arena(), "key%d", i), osf_int(i)), OSF_OK);
    osf_map_remove(map, "key500");

    assert_int_equal(osf_map_count(map), 999);
    assert_false(osf_map_has(map, "key500"));
    assert_string_equal(osf_map_key_at(map, 500), "key501");
    for (size_t i = 0; i < 999; i++)
        assert_int_equal(osf_map_get(map, osf_map_key_at(map, i)).as.integer, i < 500 ? i : i + 1);
}

static void a_container_copies_what_it_is_given(void **state)
{
    char text[] = "before";
    osf_list *list = osf_list_new(test_arena());

    assert_int_equal(osf_list_add(list, osf_text(text)), OSF_OK);
    text[0] = 'X';
    assert_string_equal(osf_value_text(osf_list_get(list, 0)), "before");
    assert_int_equal(osf_list_get(list, 1).type, OSF_NULL);
}

static void a_cycle_is_refused(void **state)
{
    osf_list *list = osf_list_new(test_arena());
    osf_value copy;
    osf_status status;

    assert_int_equal(osf_list_push(list, osf_list_value(list)), OSF_OK);
    assert_int_equal(osf_value_copy(test_arena(), osf_list_value(list), &copy), OSF_ELIMIT);
    assert_contains(osf_value_flaw(osf_list_value(list), &status), "nested");
    assert_int_equal(status, OSF_ELIMIT);
}

static void only_well_formed_utf8_passes(void **state)
{
    static const char *const bad[] = {"\x80", "\xC0\xAF", "\xE4\xB8", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xFF"};
    static const char good[] = "aé请假😀";

    assert_true(osf_text_is_utf8(good, strlen(good)));
    for (size_t i = 0; i < OSF_COUNT(bad); i++)
        assert_false(osf_text_is_utf8(bad[i], strlen(bad[i])));
}

static void a_misspelling_finds_its_word(void **state)
{
    static const char *const choices[] = {"owner", "old-status", "status", NULL};

    assert_string_equal(osf_text_closest("oldStatus", choices), "old-status");
    assert_string_equal(osf_text_closest("onwer", choices), "owner");
    assert_null(osf_text_closest("colour", choices));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_map_keeps_its_order_and_finds_every_key),
        cmocka_unit_test(a_container_copies_what_it_is_given),
        cmocka_unit_test(a_cycle_is_refused),
        cmocka_unit_test(only_well_formed_utf8_passes),
        cmocka_unit_test(a_misspelling_finds_its_word),
    };

    return cmocka_run_group_tests_name("values", tests, NULL, NULL);
}
