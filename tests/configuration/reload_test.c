/* The XML factory, and what happens when its files change. */
#include "lib/basics/file.h"
#include "lib/kernel/configuration.h"
#include "tests/configuration/fixture.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PROMISED_MS = 200 };

static const char reloading[] = "<property key='reload' value='true'/>";

static void write_list(const char *entries)
{
    test_write("workflows.xml", text_of("<workflows>\n%s</workflows>", entries));
}

static osf_configuration *start(const char *properties)
{
    unlink(test_path("w.xml"));
    write_list("<workflow name='w' type='resource' location='w.xml'/>");
    test_write("w.xml", marked("one"));

    osf_configuration *configuration = load_with_factory("xml", properties);
    assert_string_equal(mark_of(configuration, "w"), "one");
    capture_log(OSF_LOG_ERROR);
    return configuration;
}

static void assert_soon(osf_configuration *configuration, const char *mark)
{
    sleep_ms(PROMISED_MS);
    assert_string_equal(mark_of(configuration, "w"), mark);
}

static void each_type_of_location_is_relative_to_the_list(void **state)
{
    assert_int_equal(mkdir(test_path("sub"), 0700), 0);
    assert_int_equal(mkdir(test_path("sub/base dir"), 0700), 0);
    test_write("sub/w.xml", marked("beside"));
    test_write("sub/base dir/w.xml", marked("based"));
    test_write("sub/list.xml", text_of("<workflows basedir='base dir'>"
                                       "<workflow name=' a ' type='resource' location=' /w.xml '/>"
                                       "<workflow name='b' type='FILE' location='w.xml'/>"
                                       "<workflow name='c' type='URL' location='file://%s/sub/base%%20dir/w.xml'/>"
                                       "<workflow name='d' location='base dir\\w.xml'/></workflows>",
                                       test_directory()));

    osf_configuration *configuration = load_with_factory("xml", "<property key='resource' value='sub/list.xml'/>");
    assert_string_equal(mark_of(configuration, "a"), "beside");
    assert_string_equal(mark_of(configuration, "b"), "based");
    assert_string_equal(mark_of(configuration, "c"), "based");
    assert_string_equal(mark_of(configuration, "d"), "based");
    assert_fails(try_newest(configuration, "w.xml", &err), OSF_ENOTFOUND, "the choices are: a, b, c, d");
    osf_configuration_free(configuration);

    configuration = load_with_factory("url", "<property key='url' value='file:sub/list.xml'/>");
    assert_string_equal(mark_of(configuration, "b"), "based");
    osf_configuration_free(configuration);
}

static void a_wrong_list_says_what_to_write(void **state)
{
    static const char *const cases[][2] = {
        {"<workflow name='w' type='jar' location='w.xml'/>", "workflows.xml:2: there is no type \"jar\""},
        {"<workflow name='w' location='D:\\w.xml'/>", "Windows drive"},
        {"<workflow name='w' location='classpath:w.xml'/>", "file:, http: or https:"},
        {"<workflow name='w' location=' '/>", "the location is empty"},
        {"<workflow name='' location='w.xml'/>", "the name of the workflow is empty"},
        {"<workflow name='w' location='a'/>\n<workflow name='w' location='b'/>", ":3: the workflow \"w\" is already"},
    };

    for (size_t i = 0; i < OSF_COUNT(cases); i++) {
        write_list(cases[i][0]);
        osf_configuration *configuration = load_with_factory("xml", "");
        assert_fails(try_newest(configuration, "w", &err), OSF_ECONFIG, cases[i][1]);
        osf_configuration_free(configuration);
    }
}

static void without_reload_only_a_request_takes_in_a_change(void **state)
{
    osf_configuration *configuration = start("");

    test_write("w.xml", marked("two"));
    write_list("<workflow name='w' location='w.xml'/><workflow name='new' location='w.xml'/>");
    assert_soon(configuration, "one");
    assert_fails(try_newest(configuration, "new", &err), OSF_ENOTFOUND, "there is no workflow \"new\"");
    assert_ok(osf_configuration_reload(configuration, &err));
    assert_string_equal(mark_of(configuration, "w"), "two");
    assert_string_equal(mark_of(configuration, "new"), "two");
    osf_configuration_free(configuration);
}

static void every_way_of_changing_a_file_is_noticed(void **state)
{
    osf_configuration *configuration = start(reloading);

    test_write("w.xml", marked("two"));
    assert_soon(configuration, "two");
    assert_int_equal(rename(test_write("next.xml", marked("renamed")), test_path("w.xml")), 0);
    assert_soon(configuration, "renamed");
    assert_int_equal(symlink(test_write("target.xml", marked("linked")), test_path("link")), 0);
    assert_int_equal(rename(test_path("link"), test_path("w.xml")), 0);
    assert_soon(configuration, "linked");
    test_write("other.xml", marked("relisted"));
    write_list("<workflow name='w' location='other.xml'/>");
    assert_soon(configuration, "relisted");

    write_list("");
    sleep_ms(PROMISED_MS);
    assert_fails(try_newest(configuration, "w", &err), OSF_ENOTFOUND, "the configuration has none");
    assert_ok(osf_configuration_reload(configuration, &err));
    write_list("<workflow name='w' location='other.xml'/>");
    assert_soon(configuration, "relisted");
    assert_int_equal(count_logged("\n"), 0);
    osf_configuration_free(configuration);
}

static void an_edit_that_keeps_size_and_time_is_noticed_in_a_settled_file(void **state)
{
    osf_configuration *configuration = start(reloading);
    struct stat before;

    while (!osf_file_stamp(test_arena(), test_path("w.xml")))
        sleep_ms(100);
    assert_soon(configuration, "one");
    assert_soon(configuration, "one");
    assert_int_equal(stat(test_path("w.xml"), &before), 0);
    test_write("w.xml", marked("two"));
    assert_int_equal(utimensat(AT_FDCWD, test_path("w.xml"), (struct timespec[]){before.st_atim, before.st_mtim}, 0),
                     0);
    assert_soon(configuration, "two");
    osf_configuration_free(configuration);
}

static void the_last_good_version_serves_and_the_error_is_logged_once(void **state)
{
    osf_configuration *configuration = start(reloading);

    test_write("w.xml", "<workflow>\n<steps>");
    assert_soon(configuration, "one");
    assert_soon(configuration, "one");
    assert_fails(osf_configuration_reload(configuration, &err), OSF_EDEFINITION, "w.xml:2: bad XML");
    assert_int_equal(count_logged("keeps serving"), 1);

    unlink(test_path("w.xml"));
    assert_fails(osf_configuration_verify(configuration, "w", &err), OSF_EDEFINITION, "No such file");
    assert_string_equal(mark_of(configuration, "w"), "one");

    test_write("workflows.xml", "<workflows><workflow na");
    test_write("w.xml", marked("two"));
    assert_soon(configuration, "two");
    assert_fails(osf_configuration_reload(configuration, &err), OSF_ECONFIG, "workflows.xml:1: bad XML");
    assert_int_equal(count_logged("the last good one stays"), 1);
    assert_ok(osf_configuration_verify(configuration, "w", &err));
    osf_configuration_free(configuration);
}

/* A new configuration on the same store. */
static osf_configuration *restart(osf_configuration *old)
{
    osf_configuration *fresh = load_with_factory("xml", reloading);
    osf_store *empty = fresh->engine.store;

    fresh->engine.store = old->engine.store;
    old->engine.store = empty;
    osf_configuration_free(old);
    return fresh;
}

static void after_a_restart_the_store_has_the_last_good_version(void **state)
{
    osf_configuration *configuration = start(reloading);

    test_write("w.xml", "");
    configuration = restart(configuration);
    assert_string_equal(mark_of(configuration, "w"), "one");
    assert_fails(osf_configuration_verify(configuration, "w", &err), OSF_EDEFINITION, "empty");

    unlink(test_path("workflows.xml"));
    configuration = restart(configuration);
    assert_string_equal(mark_of(configuration, "w"), "one");
    assert_fails(try_newest(configuration, "other", &err), OSF_ECONFIG, "workflows.xml: cannot read");

    write_list("<workflow name='w' location='w.xml'/>");
    test_write("w.xml", marked("two"));
    assert_soon(configuration, "two");
    osf_configuration_free(configuration);
}

static void a_workflow_that_never_loaded_works_once_it_is_mended(void **state)
{
    write_list("<workflow name='w' location='w.xml'/><workflow name='unused' location='absent.xml'/>");
    test_write("w.xml", "<workflow");

    osf_configuration *configuration = load_with_factory("xml", "");
    assert_fails(try_newest(configuration, "w", &err), OSF_EDEFINITION, "w.xml:1: bad XML");
    test_write("w.xml", marked("mended"));
    assert_soon(configuration, "mended");
    assert_ok(osf_configuration_reload(configuration, &err));
    osf_configuration_free(configuration);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_type_of_location_is_relative_to_the_list),
        cmocka_unit_test(a_wrong_list_says_what_to_write),
        cmocka_unit_test(without_reload_only_a_request_takes_in_a_change),
        cmocka_unit_test(every_way_of_changing_a_file_is_noticed),
        cmocka_unit_test(an_edit_that_keeps_size_and_time_is_noticed_in_a_settled_file),
        cmocka_unit_test(the_last_good_version_serves_and_the_error_is_logged_once),
        cmocka_unit_test(after_a_restart_the_store_has_the_last_good_version),
        cmocka_unit_test(a_workflow_that_never_loaded_works_once_it_is_mended),
    };

    return cmocka_run_group_tests_name("reloading", tests, NULL, NULL);
}
