#include "lib/kernel/configuration.h"
#include "persistence/stores.h"
#include "tests/configuration/fixture.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* What the application's own store class was opened with. */
static struct {
    const char *password;
    const char *path;
    int port;
    bool fast;
} opened;

static osf_status open_own(const osf_properties *properties, osf_store **store, osf_error **err)
{
    const char *path;

    OSF_TRY(osf_properties_int(properties, "port", 1, 65535, &opened.port, err));
    OSF_TRY(osf_properties_bool(properties, "fast", &opened.fast, err));
    OSF_TRY(osf_properties_path(properties, "path", "own.db", &path, err));
    opened.password = text_of("%s", osf_properties_text(properties, "password", ""));
    opened.path = text_of("%s", path);
    return osf_memory_store.open(properties, store, err);
}

static osf_status read_settings(const char *elements, osf_error **err)
{
    static const char *const keys[] = {"password", "path", "port", "fast", NULL};
    osf_store_class own = osf_memory_store;
    osf_configuration *configuration;

    own.keys = keys;
    own.open = open_own;
    OSF_TRY(osf_configuration_new(&configuration, err));
    OSF_TRY(osf_configuration_add_store_class(configuration, "org.example.OwnStore", &own, err));

    osf_status status = osf_configuration_read(configuration, write_settings(elements), err);
    osf_configuration_free(configuration);
    return status;
}

static osf_status read_own(const char *properties, osf_error **err)
{
    return read_settings(text_of("<persistence class='org.example.OwnStore'>\n%s</persistence>", properties), err);
}

static void classes_go_by_short_or_original_names(void **state)
{
    assert_ok(read_settings("<persistence class=' Memory '/><factory class='XML'/>", &err));
    assert_ok(read_settings("<persistence class='com.opensymphony.workflow.spi.memory.MemoryWorkflowStore'/>"
                            "<factory class='com.opensymphony.workflow.loader.XMLWorkflowFactory'/>"
                            "<resolver class='com.opensymphony.workflow.util.DefaultVariableResolver'/>",
                            &err));
}

static void a_mistake_gets_its_line_and_the_choices(void **state)
{
    static const char *const cases[][2] = {
        {"<persistence class='memroy'/>", ":2: there is no store class \"memroy\"; did you mean \"memory\"?"},
        {"<persistence class='com.example.Store'/>", "must be registered under its name"},
        {"<persistence class='memory'/>\n<factory class='Spring'/>", ":3: there is no factory class \"Spring\""},
        {"<persistence class='memory'/><factory class='xml'>\n<property key='relaod' value='true'/></factory>",
         ":3: the xml factory has no property \"relaod\"; did you mean \"reload\"? The choices are: resource,"},
        {"<persistence class='memory'><property key='path' value='x'/></persistence>", "takes no properties"},
        {"<persistence class='memory'/><factory class='url'/>", "a name is never a URL"},
        {"<persistence class='memory'/><resolver class='my.Resolver'/>", "osf_configuration_set_resolver()"},
        {"<persistence class='memory'/>\n<plugin path='absent.so'/>", ":3: cannot load the plug-in"},
        {"<persistence class='memory'/><factroy class='xml'/>", "did you mean \"factory\"?"},
        {"<factory class='xml'/>", ":1: <osworkflow> needs the element <persistence>"},
    };

    for (size_t i = 0; i < OSF_COUNT(cases); i++)
        assert_fails(read_settings(cases[i][0], &err), OSF_ECONFIG, cases[i][1]);
}

static void jdbc_properties_get_what_to_write_instead(void **state)
{
    assert_fails(read_own("<property key='entry.table' value='T'/>\n<property key='datasource' value='jdbc/x'/>", &err),
                 OSF_ECONFIG, ":4: a JNDI \"datasource\" exists only in Java");
    assert_fails(read_own("<property key='step.id' value='ID'/>", &err), OSF_ECONFIG, "makes its own tables");
}

static void properties_are_read_as_people_type_them(void **state)
{
    assert_int_equal(setenv("OSFLOW_TEST_PASSWORD", " s3cret& ", 1), 0);
    assert_ok(read_own("<property key='password' env='OSFLOW_TEST_PASSWORD'/><property key=' port' value=' 33 '/>"
                       "<property key='fast' value='TRUE'/><property key='path' value='./data/x.db '/>",
                       &err));
    assert_string_equal(opened.password, " s3cret& ");
    assert_int_equal(opened.port, 33);
    assert_true(opened.fast);
    assert_string_equal(opened.path, test_path("data/x.db"));
}

static void a_bad_property_is_named_but_its_value_is_not(void **state)
{
    static const char *const cases[][2] = {
        {"<property key='port' value='s3cret'/>", ":3: the property \"port\" must be a whole number from 1 to 65535"},
        {"<property key='fast' value='s3cret'/>", "must be one of: true, false"},
        {"<property key='pasword' value='s3cret'/>", "did you mean \"password\"?"},
        {"<property key='password' value='s3cret' env='HOME'/>", "either value"},
        {"<property key='password' value='a&s3cret;'/>", "write &amp;"},
        {"<property key='password' env='OSFLOW_TEST_UNSET'/>", "OSFLOW_TEST_UNSET, which is not set"},
        {"<property key='password' value='s3cret'/><property key='password' value='s3cret'/>", "given twice"},
    };

    for (size_t i = 0; i < OSF_COUNT(cases); i++) {
        osf_error *error;
        assert_int_equal(read_own(cases[i][0], &error), OSF_ECONFIG);
        assert_contains(osf_error_message(error), cases[i][1]);
        assert_null(strstr(osf_error_message(error), "s3cret"));
        osf_error_free(error);
    }
}

static void what_is_no_configuration_is_refused(void **state)
{
    osf_configuration *configuration;

    assert_int_equal(mkfifo(test_path("pipe"), 0600), 0);
    assert_fails(osf_configuration_load(test_path("absent"), &configuration, &err), OSF_ECONFIG, "No such file");
    assert_fails(osf_configuration_load(test_directory(), &configuration, &err), OSF_ECONFIG, "a directory");
    assert_fails(osf_configuration_load(test_path("pipe"), &configuration, &err), OSF_ECONFIG, "a pipe");
    assert_fails(osf_configuration_load(test_write("list.xml", "<workflows/>"), &configuration, &err), OSF_ECONFIG,
                 "the root element must be <osworkflow>, not <workflows>");
    assert_int_equal(truncate(test_path("list.xml"), OSF_SOURCE_MAX + 1), 0);
    assert_fails(osf_configuration_load(test_path("list.xml"), &configuration, &err), OSF_ECONFIG, "limit of 32 MiB");
    assert_null(configuration);
}

static void *get_singleton(void *place)
{
    osf_configuration_default(place, NULL);
    return NULL;
}

static void the_singleton_is_tried_until_it_loads_once_and_survives_chdir(void **state)
{
    osf_configuration *got[8];
    pthread_t threads[OSF_COUNT(got)];

    assert_int_equal(chdir(test_directory()), 0);
    assert_int_equal(setenv("OSFLOW_CONFIG", "absent.xml", 1), 0);
    assert_fails(osf_configuration_default(got, &err), OSF_ECONFIG, "absent.xml, which does not exist");
    assert_int_equal(unsetenv("OSFLOW_CONFIG"), 0);
    unlink("osworkflow.xml");
    if (access(OSF_SYSCONFDIR "/osworkflow.xml", F_OK) != 0)
        assert_fails(osf_configuration_default(got, &err), OSF_ECONFIG, "/osworkflow.xml; run `osflow init`");

    write_settings("<persistence class='memory'/>");
    test_write("workflows.xml", "<workflows><workflow name='w' location='w.xml'/></workflows>");
    test_write("w.xml", marked("here"));
    capture_log(OSF_LOG_INFO);
    for (size_t i = 0; i < OSF_COUNT(got); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, get_singleton, &got[i]), 0);
    for (size_t i = 0; i < OSF_COUNT(got); i++) {
        pthread_join(threads[i], NULL);
        assert_non_null(got[i]);
        assert_ptr_equal(got[i], got[0]);
    }
    assert_int_equal(count_logged("osflow.configuration: read"), 1);

    assert_int_equal(chdir("/"), 0);
    osf_configuration_free(got[0]);
    assert_string_equal(mark_of(got[0], "w"), "here");
    assert_ok(osf_configuration_new(&got[1], &err));
    assert_fails(osf_configuration_set_default(got[1], &err), OSF_ESTATE, "already");
    osf_configuration_free(got[1]);
}

static void a_check_lists_findings_by_line(void **state)
{
    const char *path = test_write("bad.xml", "<workflow>\n<stepz/>\n<steps colour='red'/>\n</workflow>");
    osf_configuration *configuration;
    osf_findings *findings;

    assert_ok(osf_configuration_new(&configuration, &err));
    assert_ok(osf_definition_check(configuration, path, &findings, &err));
    assert_true(findings->fault_count >= 2);
    for (size_t i = 1; i < findings->count; i++)
        assert_true(findings->items[i - 1]->line <= findings->items[i]->line);
    osf_free(findings);

    assert_ok(osf_definition_check(configuration, test_path("absent"), &findings, &err));
    assert_int_equal(findings->fault_count, 1);
    assert_contains(findings->items[0]->message, "cannot read the file");
    osf_free(findings);

    assert_ok(osf_definition_check(configuration, test_write("page.xml", "<html/>"), &findings, &err));
    assert_contains(findings->items[0]->message, "its root element is <html>, not <workflow>");
    osf_free(findings);
    osf_configuration_free(configuration);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(classes_go_by_short_or_original_names),
        cmocka_unit_test(a_mistake_gets_its_line_and_the_choices),
        cmocka_unit_test(jdbc_properties_get_what_to_write_instead),
        cmocka_unit_test(properties_are_read_as_people_type_them),
        cmocka_unit_test(a_bad_property_is_named_but_its_value_is_not),
        cmocka_unit_test(what_is_no_configuration_is_refused),
        cmocka_unit_test(the_singleton_is_tried_until_it_loads_once_and_survives_chdir),
        cmocka_unit_test(a_check_lists_findings_by_line),
    };

    return cmocka_run_group_tests_name("settings", tests, NULL, NULL);
}
