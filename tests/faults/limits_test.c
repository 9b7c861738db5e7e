/* Definitions that would run for ever or fill the memory are stopped, under a cap on both, and change nothing. */
#include "tests/support/descriptors.h"
#include "tests/support/engine.h"

#include <dlfcn.h>
#include <sys/resource.h>

#define JPDL3(nodes) "<process-definition><start-state><transition to='a'/></start-state>" nodes "</process-definition>"
#define JPDL4(activities) "<process><start><transition to='a'/></start>" activities "</process>"
#define MEGABYTE "String s = \"x\"; while (s.length() < 1000000) s += s; "
#define FOR_EVER(function) WORKFLOW(BEGIN STEPS(STEP(1, AUTO(2, PRE(function), TO(1)))))

static void assert_is_stopped(const char *source, const char *cause)
{
    osf_transfer_counts counts;
    osf_id id;

    define(source);
    assert_fails(osf_workflow_initialize(as("ann"), "w", OSF_NO_ID, NULL, &id, &err), OSF_ELIMIT, cause);
    assert_ok(osf_store_verify(engine.configuration, NULL, &counts, &err));
    assert_int_equal(counts.instances, 0);
}

static void a_loop_with_large_variables_meets_the_memory_budget(void **state)
{
    assert_is_stopped(FOR_EVER(SCRIPT(function, MEGABYTE "propertySet.setText(\"s\", s);")), "512 MiB of memory");
}

static void reading_a_large_variable_again_takes_no_more_memory(void **state)
{
    osf_id id = start(LOOP(PRE(SCRIPT(function, "for (int i = 0; i != 1000; i++) propertySet.getText(\"a\");"))));
    char *text = memset(osf_arena_array(test_arena(), 1, (1 << 20) + 1), 'x', 1 << 20);
    osf_inputs *inputs = with("{}");

    osf_inputs_set(inputs, "a", osf_text(text));
    assert_ok(osf_workflow_set_variables(as(NULL), id, inputs, &err));
    assert_does("bo", id, 2);
}

static void a_script_cannot_double_a_string_for_ever(void **state)
{
    assert_is_stopped(FOR_EVER(SCRIPT(function, "s = \"x\"; while (true) try { s += s; } catch (Throwable e) {}")),
                      "the script failed");
}

static void a_loop_of_long_scripts_meets_the_step_budget(void **state)
{
    assert_is_stopped(JPDL4("<script name='a' lang='beanshell'><text><![CDATA[String s = \"x\"; "
                            "while (s.length() < 4000) s += s; for (int i = 0; i < 2000; i++) s.indexOf(\"y\");"
                            "]]></text><transition to='a'/></script>"),
                      "steps together");
}

static void a_fork_bomb_is_stopped(void **state)
{
    assert_is_stopped(JPDL4("<fork name='a'><transition to='wait'/><transition to='a'/></fork><state name='wait'/>"),
                      "places at once");
}

static void nested_forks_are_stopped(void **state)
{
    osf_id id = start(JPDL3("<fork name='a'><transition name='l' to='a'/><transition name='r' to='a'/></fork>"));

    assert_fails(osf_workflow_do_named_action(as(NULL), id, "a", NULL, &err), OSF_ELIMIT, "places at once");
    assert_int_equal(entry_of(id)->revision, 1);
}

static void a_workflow_cannot_call_itself_for_ever(void **state)
{
    assert_is_stopped(
        JPDL4("<sub-process name='a' sub-process-key='w'><transition to='z'/></sub-process><end name='z'/>"),
        "10000 instances");
}

static void act_again(const osf_event *event, void *refusal)
{
    if (event->kind != OSF_EVENT_LEFT)
        return;

    osf_status status = osf_workflow_do_action(as("bo"), event->entry->id, 2, NULL, NULL);
    if (status != OSF_OK)
        *(osf_status *)refusal = status;
}

static void a_listener_may_act_on_its_instance_but_not_for_ever(void **state)
{
    osf_status refusal = OSF_OK;

    assert_ok(osf_configuration_add_listener(engine.configuration, act_again, &refusal, &err));

    osf_id id = start(LOOP(""));
    assert_does("bo", id, 2);
    assert_int_equal(refusal, OSF_ELIMIT);
    assert_int_equal(entry_of(id)->revision, 1 + 16);
}

/* Requests that take locks of their own. */
static osf_status call_everything(osf_context *context, const osf_map *args, void *answers)
{
    static const char *const requests[] = {
        "{\"op\":\"show\",\"id\":1}",
        "{\"op\":\"set-variables\",\"id\":1}",
        "{\"op\":\"initialize\",\"workflow\":\"w\"}",
        "{\"op\":\"inbox\",\"as\":\"ann\"}",
        "{\"op\":\"feed\"}",
        "{\"op\":\"run-jobs\"}",
        "{\"op\":\"reload\"}",
        "{\"op\":\"add-user\",\"user\":\"bo\"}",
    };
    static const char source[] = LOOP("");

    for (size_t i = 0; i < OSF_COUNT(requests); i++) {
        char *reply;
        osf_buffer_format(answers, "%s ", osf_status_name(osf_call(engine.configuration, requests[i], &reply)));
        osf_free(reply);
    }
    OSF_TRY(osf_configuration_define(engine.configuration, "w", source, sizeof source - 1, NULL));
    return osf_store_verify(engine.configuration, NULL, NULL, NULL);
}

static void a_handler_that_calls_back_gets_an_answer(void **state)
{
    osf_buffer answers = {.arena = test_arena()};

    assert_ok(osf_configuration_add_function(engine.configuration, "back", call_everything, &answers, 0, &err));
    assert_does("bo", start(LOOP(PRE(CLASS(function, "back", "")))), 2);
    assert_string_equal(osf_buffer_finish(&answers), "ok invalid-state ok ok ok ok ok ok ");
}

/* A sanitizer reserves terabytes of addresses. */
static bool is_sanitized(void)
{
    return dlsym(RTLD_DEFAULT, "__sanitizer_set_report_path") != NULL;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(a_loop_with_large_variables_meets_the_memory_budget),
        ENGINE_TEST(reading_a_large_variable_again_takes_no_more_memory),
        ENGINE_TEST(a_script_cannot_double_a_string_for_ever),
        ENGINE_TEST(a_loop_of_long_scripts_meets_the_step_budget),
        ENGINE_TEST(a_fork_bomb_is_stopped),
        ENGINE_TEST(nested_forks_are_stopped),
        ENGINE_TEST(a_workflow_cannot_call_itself_for_ever),
        ENGINE_TEST(a_listener_may_act_on_its_instance_but_not_for_ever),
        ENGINE_TEST(a_handler_that_calls_back_gets_an_answer),
    };

    setrlimit(RLIMIT_CPU, &(struct rlimit){120, 120});
    if (!is_sanitized())
        setrlimit(RLIMIT_AS, &(struct rlimit){1UL << 30, 1UL << 30});

    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    engine.store = "sqlite";
    return failed + _cmocka_run_group_tests("sqlite", tests + OSF_COUNT(tests) - 2, 2, NULL, NULL);
}
