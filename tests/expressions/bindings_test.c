/* Scripts and ${} in a descriptor, through the public API. */
#include "lib/expressions/convert.h"
#include "tests/support/test.h"

static osf_configuration *configuration;
static osf_workflow *ann;
static osf_inputs *inputs;
static osf_id id;

#define SCRIPT(element, source) \
    "<" element " type='beanshell'><arg name='script'><![CDATA[" source "]]></arg></" element ">"
#define FUNCTION(source) "<pre-functions>" SCRIPT("function", source) "</pre-functions>"
#define VALIDATOR(source) "<validators>" SCRIPT("validator", source) "</validators>"
#define CONDITIONS(source) "<conditions>" SCRIPT("condition", source) "</conditions>"
#define RESULT(attributes) "<results><unconditional-result old-status='Done' status='Open' " attributes "/></results>"

static int set_up(void **state)
{
    assert_ok(osf_configuration_new(&configuration, &err));
    assert_ok(osf_configuration_set_store(configuration, "memory", NULL, &err));
    ann = osf_workflow_new(configuration, "ann");
    inputs = osf_inputs_new();
    return 0;
}

static int tear_down(void **state)
{
    osf_inputs_free(inputs);
    osf_workflow_free(ann);
    osf_configuration_free(configuration);
    return 0;
}

/* All on one line, unless the parts have more. */
static const char *descriptor(const char *action, const char *steps)
{
    return osf_arena_format(test_arena(),
                            "<workflow><initial-actions><action id='1' name='go'>%s</action></initial-actions>%s"
                            "</workflow>",
                            action, steps ? steps : "<steps><step id='1' name='one'/></steps>");
}

static osf_status start_with_steps(const char *action, const char *steps, osf_error **err)
{
    const char *source = descriptor(action, steps);

    OSF_TRY(osf_configuration_define(configuration, "trial", source, strlen(source), err));
    return osf_workflow_initialize(ann, "trial", 1, inputs, &id, err);
}

#define start(action) start_with_steps(action RESULT("step='1'"), NULL, &err)

static const char *variable(const char *name)
{
    osf_value *value, text;

    assert_ok(osf_workflow_variable(ann, id, name, &value, &err));
    assert_int_equal(osf_value_copy(test_arena(), *value, &text), OSF_OK);
    assert_int_equal(osf_value_to_text(test_arena(), text, &text), OSF_OK);
    osf_free(value);
    return text.as.text.data;
}

static void variables_have_types_and_defaults(void **state)
{
    assert_ok(start(FUNCTION("p = propertySet; p.setInt(\"i\", 2); p.setDouble(\"d\", 3); p.setText(\"gone\", \"x\");"
                             "p.remove(\"gone\"); p.setObject(\"l\", new HashSet(Arrays.asList(1, 1)));"
                             "p.setString(\"seen\", \"\" + p.getKeys() + p.getLong(\"i\") + p.getInt(\"no\") +"
                             "p.getBoolean(\"no\") + p.getString(\"no\") + p.exists(\"gone\"))")));
    assert_string_equal(variable("seen"), "[d, i, l]20falsenullfalse");
    assert_string_equal(variable("d"), "3.0");
    assert_string_equal(variable("l"), "[1]");
    assert_fails(start(FUNCTION("propertySet.setInt(\"i\", 2); propertySet.getString(\"i\")")), OSF_EHANDLER,
                 "\"i\" holds integer, not text");
}

static void transients_hold_inputs_and_built_in_names(void **state)
{
    osf_inputs_set(inputs, "context", osf_text("forged"));
    osf_inputs_set(inputs, "days", osf_int(5));
    assert_ok(
        start(FUNCTION("t = transientVars; t.put(\"more\", t.remove(\"days\") + 1);"
                       "propertySet.setString(\"seen\", t.get(\"context\").caller + t.get(\"actionId\") +"
                       "t.containsKey(\"days\") + t.keySet().contains(\"more\") + t.more + entry.workflowName)")));
    assert_string_equal(variable("seen"), "ann1falsetrue6trial");
}

static void a_script_changes_only_its_own_copy_of_an_input(void **state)
{
    osf_inputs_set(inputs, "names", osf_list_value(osf_list_new(osf_inputs_arena(inputs))));
    for (int i = 0; i < 2; i++) {
        assert_ok(start(FUNCTION("transientVars.get(\"names\").add(\"bo\");"
                                 "propertySet.setObject(\"names\", transientVars.get(\"names\"))")));
        assert_string_equal(variable("names"), "[bo]");
    }
}

static void a_condition_goes_by_the_first_letter_of_its_value(void **state)
{
#define GUARD(source) "<restrict-to>" CONDITIONS(source) "</restrict-to>"
    assert_ok(start(GUARD("propertySet.setInt(\"n\", 1); \"yes\"")));
    assert_ok(start(GUARD("12")));
    assert_fails(start(GUARD("2")), OSF_EFORBIDDEN, "does not hold");
    assert_fails(start(GUARD("\"\"")), OSF_EFORBIDDEN, "does not hold");
    assert_fails(start(GUARD("null")), OSF_EFORBIDDEN, "does not hold");
}

static void scripts_refuse_inputs(void **state)
{
    assert_ok(start(VALIDATOR("return null")));
    assert_fails(start(VALIDATOR("\"100%s wrong\"")), OSF_EINPUT, "100%s wrong");
    assert_fails(start(VALIDATOR("m = new HashMap(); m.put(\"a\", \"low\"); m.put(\"b\", \"high\"); m")), OSF_EINPUT,
                 "a: low; b: high");
    assert_fails(start(VALIDATOR("e = new InvalidInputException(); e.addError(\"a\", \"odd\"); e")), OSF_EINPUT,
                 "a: odd");
    assert_fails(start(FUNCTION("throw new InvalidInputException(\"days\", \"too many\")")), OSF_EINPUT,
                 "days: too many");
    assert_fails(start(VALIDATOR("\n\nthrow new WorkflowException(\"down\")")), OSF_EHANDLER,
                 ":3: the script failed: WorkflowException: down");
}

static const char *owner_from(const char *template)
{
    osf_steps *steps;

    assert_ok(start_with_steps(osf_arena_format(test_arena(),
                                                FUNCTION("propertySet.setString(\"boss\", \"stored\");"
                                                         "propertySet.setInt(\"4\", 44)") RESULT("step='1' owner='%s'"),
                                                template),
                               NULL, &err));
    assert_ok(osf_workflow_current_steps(ann, id, &steps, &err));

    const char *owner = osf_arena_format(test_arena(), "%s", steps->items[0]->owner ? steps->items[0]->owner : "-");
    osf_free(steps);
    return owner;
}

static void templates_substitute_once(void **state)
{
    assert_string_equal(owner_from(" ${boss} "), "stored");
    assert_string_equal(owner_from("${absent}"), "-");
    assert_string_equal(owner_from("${absent.x}${4}>${context.caller}${"), "44>ann${");
    osf_inputs_set(inputs, "boss", osf_text("${4}\""));
    assert_string_equal(owner_from("${boss}!"), "${4}\"!");
    assert_ok(start(FUNCTION("propertySet.setString(\"copy\", \"${boss}\" + ${entry.workflowName})")));
    assert_string_equal(variable("copy"), "${4}\"trial");
}

static void a_join_sees_its_steps(void **state)
{
#define BRANCH(n) \
    "<step id='" n "' name='s" n "'><actions><action id='1" n \
    "' name='end'>" RESULT("join='1'") "</action></actions></step>"
    static const char steps[] = "<steps>" BRANCH("1")
        BRANCH("2") "<step id='3' name='after'/></steps><splits><split id='1'>"
                    "<unconditional-result old-status='Done' status='Open' step='1'/>"
                    "<unconditional-result old-status='Done' status='Open' step='2' "
                    "owner='bo'/></split></splits><joins><join id='1'>" CONDITIONS(
                        "s = \"\"; for (n = 1; n < 4; n++) s = s + jn.getStep(n).status + jn.getStep(n).actionId + "
                        "jn.getStep(n).owner;"
                        "propertySet.setString(\"seen\", s); false") "<unconditional-result old-status='Done' "
                                                                     "status='Open' step='3'/></join></joins>";

    assert_ok(start_with_steps(RESULT("split='1'"), steps, &err));
    assert_ok(osf_workflow_do_action(ann, id, 11, NULL, &err));
    assert_string_equal(variable("seen"), "Done11Open0bonull-1null");
}

static void application_classes_are_warned_of_and_fail_when_reached(void **state)
{
#define FOREIGN FUNCTION("x = 1;\ncom.example.Mailer.send(x)")
    osf_findings *findings;
    bool warned = false;

    assert_ok(osf_definition_check(
        configuration, test_write("foreign.xml", descriptor(FOREIGN RESULT("step='1'"), NULL)), &findings, &err));
    for (size_t i = 0; i < findings->count; i++)
        warned |= findings->items[i]->line == 2 && strstr(findings->items[i]->message, "\"com.example.Mailer\"");
    assert_true(warned);
    assert_int_equal(findings->fault_count, 0);
    osf_free(findings);
    assert_fails(start(FOREIGN), OSF_EHANDLER, ":2: the script failed: \"com.example.Mailer\"");
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(variables_have_types_and_defaults),
        TEST(transients_hold_inputs_and_built_in_names),
        TEST(a_script_changes_only_its_own_copy_of_an_input),
        TEST(a_condition_goes_by_the_first_letter_of_its_value),
        TEST(scripts_refuse_inputs),
        TEST(templates_substitute_once),
        TEST(a_join_sees_its_steps),
        TEST(application_classes_are_warned_of_and_fail_when_reached),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
