/* Conditions, functions, validators and registers: the built-in ones and the application's. */
#include "tests/support/descriptors.h"
#include "tests/support/engine.h"

#define YES SCRIPT(condition, "true")
#define NO SCRIPT(condition, "false")
#define BUILT_IN(name, args) CLASS(condition, "com.opensymphony.workflow.util." name, args)
#define STATUS(status, args) BUILT_IN("StatusCondition", ARG("status", status) args)
#define AT(step) ARG("stepId", step)

/* clang-format off */
/* ann has step 1, which is Open and has the action 2; bo has step 2, which is Held. */
static osf_id start_restricted(const char *conditions)
{
    return start(osf_arena_format(test_arena(), WORKFLOW(INITIAL(ACTION(1, "", TO_SPLIT(1)))
        STEPS(STEP(1, ACTION(2, ONLY("%s"), TO(1))) STEP(2, ""))
        SPLIT(1, TO_OWNER(1, "ann") RESULT("old-status='Done' status='Held' step='2' owner='bo'", ""))), conditions));
}

static void conditions_decide_who_may_act(void **state)
{
    static const struct {
        const char *conditions;
        const char *caller;
        const char *refusal; /* NULL if they hold */
    } cases[] = {
        {STATUS("Held", ""), "cy", NULL},
        {STATUS("\n Held ", AT(" 2 ")), "cy", NULL},
        {STATUS("held", ""), "cy", "StatusCondition(status=held)"},
        {STATUS("Held", AT("-1")), "cy", "StatusCondition(status=Held, stepId=-1)"},
        {STATUS("Open", AT("-1")), "cy", NULL},
        {STATUS("Held", AT("1,2")), "cy", NULL},
        {BUILT_IN("AllowOwnerOnlyCondition", ""), "bo", NULL},
        {BUILT_IN("AllowOwnerOnlyCondition", ""), "Bo", "not available to Bo: the condition AllowOwnerOnlyCondition"},
        {BUILT_IN("AllowOwnerOnlyCondition", ""), NULL, "AllowOwnerOnlyCondition"},
        {BUILT_IN("AllowOwnerOfStepCondition", AT("1")), "bo", "AllowOwnerOfStepCondition(stepId=1)"},
        {CLASS(condition, "IsUserOwnerCondition", AT("-1")), "ann", NULL},
        {BUILT_IN("DenyOwnerCondition", ""), "bo", "DenyOwnerCondition"},
        {BUILT_IN("DenyOwnerCondition", AT("-1")), "bo", NULL},
        {BUILT_IN("OSUserGroupCondition", ARG("group", "hr")), "cy:staff,hr", NULL},
        {NOT("OSUserGroupCondition", ARG("group", "hr")), "cy:hr", "not OSUserGroupCondition(group=hr)"},
        {YES ANY(NO ALL(YES YES)), "cy", NULL},
        {YES ALL(YES SCRIPT(condition, "1 > 2")), "cy", "the condition `1 > 2` does not hold"},
        {ANY(NO ALL(YES NO)), "cy", "(`false` or (`true` and `false`))"},
        {"\n<condition type='beanshell' name='in budget'>" ARG("script", "false") "</condition>", "cy",
         "w:2: action 2 (a2) is not available to cy: the condition \"in budget\""},
        {ANY(YES CLASS(condition, "never.Reached", "")), "cy", NULL},
    };

    for (size_t i = 0; i < OSF_COUNT(cases); i++) {
        const char *refusal = cases[i].refusal;
        osf_id id = start_restricted(cases[i].conditions);
        assert_string_equal(actions_of(cases[i].caller, id), refusal ? "" : "2");
        assert_refuses(cases[i].caller, id, 2, refusal ? OSF_EACTION : OSF_OK, refusal ? refusal : "");
    }
}

static void global_conditions_guard_all_but_initial_actions(void **state)
{
    osf_id id = start(WORKFLOW("<global-conditions>" ALL(BUILT_IN("OSUserGroupCondition", ARG("group", "staff"))) "</global-conditions>"
        BEGIN GLOBAL(ACTION(9, "", TO(1))) STEPS(STEP(1, ACTION(2, "", TO(1))))));

    assert_string_equal(actions_of("ann", id), "");
    assert_string_equal(actions_of("ann:staff", id), "9 2");
    assert_refuses("ann", id, 9, OSF_EACTION, "group=staff");
}

static void permissions_come_once_each_from_the_current_steps(void **state)
{
#define PERMISSION(name, condition) "<permission name='" name "'>" ONLY(condition) "</permission>"
    osf_id id = start(WORKFLOW(BEGIN STEPS(STEP_WITH(1, "<external-permissions>" PERMISSION("read", YES) PERMISSION("read", YES)
        PERMISSION("edit", BUILT_IN("AllowOwnerOnlyCondition", AT("-1"))) "</external-permissions>", ""))));
    osf_names *owners, *others;

    assert_ok(osf_workflow_permissions(as("ann"), id, NULL, &owners, &err));
    assert_ok(osf_workflow_permissions(as("bo"), id, NULL, &others, &err));
    kept(owners);
    kept(others);
    assert_int_equal(owners->count, 2);
    assert_string_equal(owners->items[1], "edit");
    assert_int_equal(others->count, 1);
    assert_string_equal(others->items[0], "read");
}

static void caller_and_most_recent_owner_find_the_next_owner(void **state)
{
    osf_id id = start(WORKFLOW(BEGIN STEPS(
        STEP(1, ACTION(2, PRE(CLASS(function, "Caller", "")), TO_OWNER(2, "${caller}")) ACTION(3, "", TO(1)))
        STEP(2, ACTION(4, "", TO(2)) ACTION(5, PRE(CLASS(function, "MostRecentOwner", AT("${from}"))), TO_OWNER(1, "${mostRecentOwner}"))))));

    assert_does("bo", id, 3);
    assert_does("bo", id, 2);
    assert_string_equal(steps_of(id), "2:Open:bo");
    assert_ok(osf_workflow_do_action(as("cy"), id, 5, with("{'from':1}"), &err));
    assert_string_equal(steps_of(id), "1:Open:ann"); /* The newer stay at step 1 had no owner. */
    assert_does("cy", id, 2);
    assert_does("cy", id, 4);
    assert_fails(osf_workflow_do_action(as("cy"), id, 5, with("{'from':'one'}"), &err), OSF_EHANDLER, "not \"one\"");
    assert_fails(osf_workflow_do_action(as("cy"), id, 5, with("{'from':4294967297}"), &err), OSF_EHANDLER, "4294967297");
    assert_ok(osf_workflow_do_action(as("bo"), id, 5, with("{'from':'1, 2,7'}"), &err));
    assert_string_equal(steps_of(id), "1:Open:cy");
}

static void keep_line(const char *category, osf_log_level level, const char *message, void *lines)
{
    if (strstr(message, "hello"))
        osf_buffer_format(lines, "%s %s;", category, message);
}

static void scripts_write_to_the_log(void **state)
{
    osf_buffer lines = {.arena = test_arena()};
    osf_id id = start(WORKFLOW("<registers><register type='class' variable-name='log'>" ARG("class.name", "LogRegister")
        ARG("addInstanceId", "true") "</register></registers>" BEGIN STEPS(STEP(1, ACTION(2,
        PRE(SCRIPT(function, "transientVars.get(\"log\").info(\"hello\"); System.out.println(\"hello too\")")), TO(1))))));

    osf_set_log(keep_line, OSF_LOG_INFO, &lines);
    assert_does("bo", id, 2);
    osf_set_log(NULL, OSF_LOG_ERROR, NULL);
    assert_string_equal(osf_buffer_finish(&lines), "OSWorkflow.w.1 hello;osflow.script hello too;");
}

static osf_status give_text(osf_context *context, const osf_map *args, void *text, osf_value *value)
{
    *value = osf_text(text);
    return OSF_OK;
}

static osf_status describe_call(osf_context *context, const osf_map *args, void *data)
{
    const char *text = osf_arena_format(osf_context_arena(context), "%s does %d at %d, %s", osf_context_caller(context),
                                        osf_context_action_id(context), osf_context_current_step(context, 0)->step_id,
                                        osf_value_text(osf_context_input(context, "site")));

    OSF_TRY(osf_context_set_variable(context, "call", osf_text(text)));
    OSF_TRY(osf_context_set_variable(context, "days", osf_map_get(args, "days")));
    return osf_context_set_variable(context, "note", osf_map_get(args, "note"));
}

static void a_handler_gets_its_arguments_and_the_registers(void **state)
{
    assert_ok(osf_configuration_add_register(engine.configuration, "app.Site", give_text, (void *)"Oslo", 0, &err));
    assert_ok(osf_configuration_add_function(engine.configuration, "describe", describe_call, NULL, 0, &err));

    osf_id id = start(WORKFLOW("<registers><register type='class' variable-name='site'>" ARG("class.name", "app.Site")
        "</register></registers>" BEGIN STEPS(STEP(1, ACTION(2, PRE("<function type='spring'>" ARG("bean.name", "describe")
        ARG("days", "${days}") ARG("note", "${days} in ${site}") "</function>"), TO(1))))));

    assert_ok(osf_workflow_do_action(as("bo"), id, 2, with("{'days':3,'site':'forged'}"), &err));
    assert_string_equal(variables_of(id), "{'call':'bo does 2 at 1, Oslo','days':3,'note':'3 in Oslo'}");
}
/* clang-format on */

static osf_status answer(osf_context *context, const osf_map *args, void *data, bool *passed)
{
    *passed = data != NULL;
    return osf_context_set_input(context, "leak", osf_text("seen"));
}

static void an_unregistered_handler_fails_until_it_is_registered(void **state)
{
    osf_id id = start(LOOP(ONLY("\n" NOT("app.Late", ""))));
    osf_actions *actions;

    assert_refuses("bo", id, 2, OSF_EHANDLER, "w:2: the application has registered no condition \"app.Late\"");
    assert_fails(osf_workflow_available_actions(as("bo"), id, NULL, &actions, &err), OSF_EHANDLER, "app.Late");
    assert_null(actions);
    assert_ok(osf_configuration_add_function(engine.configuration, "app.Late", describe_call, NULL, 0, &err));
    assert_refuses("bo", id, 2, OSF_EHANDLER, "no condition");
    assert_ok(osf_configuration_add_condition(engine.configuration, "app.Late", answer, NULL, 0, &err));
    assert_does("bo", id, 2);
    assert_ok(osf_configuration_add_condition(engine.configuration, "app.Late", answer, &id, 0, &err));
    assert_refuses("bo", id, 2, OSF_EACTION, "not Late");
}

static void what_a_condition_puts_among_the_transient_variables_is_dropped(void **state)
{
    assert_ok(osf_configuration_add_condition(engine.configuration, "answer", answer, NULL, 0, &err));

    osf_id id = start(WORKFLOW(BEGIN STEPS(STEP(1, ACTION(2, ONLY(NOT("answer", "")), TO_OWNER(1, "${leak}"))))));
    assert_does("bo", id, 2);
    assert_string_equal(steps_of(id), "1:Open:-");
}

/* The kernel trusts the language to have checked them. */
static void no_status_or_owner_is_stored_that_is_no_name(void **state)
{
    static const char *const places[] = {"old-status", "status", "owner"};
    static const char source[] = WORKFLOW(BEGIN STEPS(STEP(1, ACTION(2, "", RESULT("step='1' %s='%s'", "")))));
    const char *too_long = osf_arena_format(test_arena(), "%0*d", OSF_NAME_MAX + 1, 0);

    for (size_t i = 0; i < OSF_COUNT(places); i++) {
        assert_fails(try_define(osf_arena_format(test_arena(), source, places[i], too_long), &err), OSF_EDEFINITION,
                     "is longer than");

        osf_id id = start(osf_arena_format(test_arena(), source, places[i], "${x}"));
        osf_inputs *inputs = with("{}");
        osf_inputs_set(inputs, "x", osf_text(too_long));
        assert_fails(osf_workflow_do_action(as("bo"), id, 2, inputs, &err), OSF_ELIMIT, "of a step");
        assert_fails(osf_workflow_do_action(as("bo"), id, 2, with("{'x':'\\u0000'}"), &err), OSF_EARGUMENT, "NUL");
    }
}

static osf_status is_asked_for(osf_context *context, const osf_map *args, void *step_id, bool *passed)
{
    *passed = osf_context_step_id(context) == *(int *)step_id;
    return OSF_OK;
}

static void a_condition_knows_the_step_that_it_is_asked_for(void **state)
{
    static int step_id;

    assert_ok(osf_configuration_add_condition(engine.configuration, "asked", is_asked_for, &step_id, 0, &err));

    osf_id id = start_restricted(CLASS(condition, "asked", ""));
    step_id = 2;
    assert_string_equal(actions_of("bo", id), "");
    step_id = 1;
    assert_string_equal(actions_of("bo", id), "2");
}

static osf_status complain(osf_context *context, const osf_map *args, void *data)
{
    osf_context_reject(context, "days", "at most %d", 30);
    osf_context_reject(context, NULL, "try again");
    return OSF_OK;
}

static void a_validator_complains_by_field(void **state)
{
    osf_id id = start(LOOP(VALIDATORS(CLASS(validator, "complain", ""))));
    osf_error *error;

    assert_ok(osf_configuration_add_validator(engine.configuration, "complain", complain, NULL, 0, &err));
    assert_int_equal(osf_workflow_do_action(as("bo"), id, 2, NULL, &error), OSF_EINPUT);
    assert_string_equal(osf_error_field(error, 0)->field, "days");
    assert_string_equal(osf_error_field(error, 0)->message, "at most 30");
    assert_null(osf_error_field(error, 1)->field);
    assert_null(osf_error_field(error, 2));
    assert_contains(osf_error_message(error), "at most 30");
    osf_error_free(error);
}

static osf_status give_up(osf_context *context, const osf_map *args, void *data)
{
    const char *why = osf_context_argument(context, args, "why");

    return why ? osf_context_fail(context, OSF_EHANDLER, "%s", why) : OSF_EBUSY;
}

static void a_failure_says_where_the_handler_is_named(void **state)
{
    osf_error *error;

    assert_ok(osf_configuration_add_function(engine.configuration, "f", give_up, NULL, 0, &err));
    assert_refuses("bo", start(LOOP(PRE(CLASS(function, "f", "")))), 2, OSF_EBUSY, "the function \"f\" failed");
    assert_refuses("bo", start(LOOP(PRE("\n" CLASS(function, "f", ARG("why", "no ink"))))), 2, OSF_EHANDLER,
                   "w:2: no ink");
    assert_refuses("bo", start(LOOP(PRE("<function type='jndi'/>"))), 2, OSF_EHANDLER, "type \"jndi\"");

    osf_id id = start(LOOP(PRE("\n" SCRIPT(function, "x = 0;\nx = 1 / x;"))));
    assert_int_equal(osf_workflow_do_action(as("bo"), id, 2, NULL, &error), OSF_EHANDLER);
    assert_string_equal(osf_error_file(error), "w");
    assert_int_equal(osf_error_line(error), 3);
    osf_error_free(error);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(conditions_decide_who_may_act),
        ENGINE_TEST(global_conditions_guard_all_but_initial_actions),
        ENGINE_TEST(permissions_come_once_each_from_the_current_steps),
        ENGINE_TEST(caller_and_most_recent_owner_find_the_next_owner),
        ENGINE_TEST(scripts_write_to_the_log),
        ENGINE_TEST(a_handler_gets_its_arguments_and_the_registers),
        ENGINE_TEST(an_unregistered_handler_fails_until_it_is_registered),
        ENGINE_TEST(what_a_condition_puts_among_the_transient_variables_is_dropped),
        ENGINE_TEST(no_status_or_owner_is_stored_that_is_no_name),
        ENGINE_TEST(a_condition_knows_the_step_that_it_is_asked_for),
        ENGINE_TEST(a_validator_complains_by_field),
        ENGINE_TEST(a_failure_says_where_the_handler_is_named),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
