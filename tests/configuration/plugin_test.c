/* The example plug-in, loaded by the shared library as an application would. */
#include "tests/support/test.h"

#include <osflow/sys/plugin.h>

static const char *settings_with(const char *path, const char *properties)
{
    return test_write("osworkflow.xml",
                      osf_arena_format(test_arena(),
                                       "<osworkflow><persistence class='memory'/><factory class='embedded'/>\n"
                                       "<plugin path='%s'>\n%s</plugin></osworkflow>",
                                       path, properties));
}

static osf_status ask(osf_workflow *workflow, int days, osf_id *id, osf_error **err)
{
    osf_inputs *inputs = osf_inputs_new();

    osf_inputs_set(inputs, "days", osf_int(days));
    osf_status status = osf_workflow_initialize(workflow, "day-off", 1, inputs, id, err);
    osf_inputs_free(inputs);
    return status;
}

static void its_factory_condition_and_resolver_run_in_the_singleton(void **state)
{
    const char *path =
        settings_with(EXAMPLE_PLUGIN, "<property key='allowance' value='2'/><property key='approver' value='bo'/>");
    osf_configuration *configuration;
    osf_steps *steps;
    osf_id id;

    assert_ok(osf_configuration_load(path, &configuration, &err));
    assert_ok(osf_configuration_set_default(configuration, &err));

    osf_workflow *ann = osf_base_workflow_new("ann");
    assert_fails(ask(ann, 3, &id, &err), OSF_EFORBIDDEN, "WithinAllowance");
    assert_ok(ask(ann, 2, &id, &err));
    assert_ok(osf_workflow_current_steps(ann, id, &steps, &err));
    assert_string_equal(steps->items[0]->owner, "bo");
    osf_free(steps);
    osf_workflow_free(ann);
}

static void a_wrong_plugin_stops_the_load(void **state)
{
    static const char *const cases[][3] = {
        {EXAMPLE_PLUGIN, "<property key='alowance' value='2'/>", ":3: the plug-in has no property \"alowance\""},
        {EXAMPLE_PLUGIN, "<property key='allowance' value='-1'/>", ":3: the property \"allowance\" must be"},
        {NOT_A_PLUGIN, "", "does not define osflow_plugin"},
        {"osworkflow.xml", "", ":2: cannot load the plug-in"},
    };
    osf_configuration *configuration;

    for (size_t i = 0; i < OSF_COUNT(cases); i++)
        assert_fails(osf_configuration_load(settings_with(cases[i][0], cases[i][1]), &configuration, &err), OSF_ECONFIG,
                     cases[i][2]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_plugin_stops_the_load),
        cmocka_unit_test(its_factory_condition_and_resolver_run_in_the_singleton),
    };

    return cmocka_run_group_tests_name("plug-ins", tests, NULL, NULL);
}
