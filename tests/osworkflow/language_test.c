/* How a descriptor moves an instance: actions, results, splits and joins. */
#include "tests/support/descriptors.h"
#include "tests/support/engine.h"

#define MARK(word) CLASS(function, "mark", ARG("word", word))
#define CHECK(word) VALIDATORS(CLASS(validator, "mark", ARG("word", word)))
#define AROUND(word) CHECK(word "-check") PRE(MARK(word "-pre")) POST(MARK(word "-post"))
#define STEP_MARKS(word) PRE(MARK("enter-" word)) POST(MARK("leave-" word))
#define IS_DONE(step) SCRIPT(condition, "\"Done\".equals(jn.getStep(" #step ").getStatus())")
#define ONLY_IF(source) ONLY(SCRIPT(condition, source))

static osf_buffer trace;

static osf_status mark(osf_context *context, const osf_map *args, void *data)
{
    osf_buffer_format(&trace, "%s%s", trace.size ? " " : "", osf_context_argument(context, args, "word"));
    return OSF_OK;
}

/* The marks made since the last call. */
static const char *marks(void)
{
    const char *text = osf_buffer_finish(&trace);

    trace = (osf_buffer){.arena = test_arena()};
    return text;
}

static int start_marking(void **state)
{
    engine_start(state);
    trace = (osf_buffer){.arena = test_arena()};
    assert_ok(osf_configuration_add_function(engine.configuration, "mark", mark, NULL, 0, &err));
    assert_ok(osf_configuration_add_validator(engine.configuration, "mark", mark, NULL, 0, &err));
    return 0;
}

/* clang-format off */
static void functions_run_in_order_around_the_move(void **state)
{
    osf_id id = start(WORKFLOW(BEGIN STEPS(
        STEP_WITH(1, STEP_MARKS("1"), ACTION(2, AROUND("action"),
            WHEN(SCRIPT(condition, "false"), 1, AROUND("other")) GO("step='2'", AROUND("result"))))
        STEP_WITH(2, STEP_MARKS("2"), ACTION(3, "", TO(1))))));

    assert_string_equal(marks(), "enter-1");
    assert_does("bo", id, 2);
    assert_string_equal(marks(), "action-check leave-1 action-pre result-check result-pre enter-2 result-post action-post");
    assert_string_equal(steps_of(id), "2:Open:-");
    assert_string_equal(history_of(id), "1:Done:2:bo");
}

static void the_first_result_that_holds_is_taken(void **state)
{
    static const char *const cases[][2] = {{"{'days':9}", "2:Open:-"}, {"{'days':5}", "3:Open:-"}, {"{'days':1}", "1:Open:-"}};

    define(WORKFLOW(BEGIN STEPS(
        STEP(1, ACTION(2, "", WHEN(SCRIPT(condition, "${days} > 7"), 2, "") WHEN(SCRIPT(condition, "${days} > 3"), 3, "") TO(-1)))
        STEP(2, ACTION(3, "", TO(1))) STEP(3, ACTION(4, "", TO(1))))));
    for (size_t i = 0; i < OSF_COUNT(cases); i++) {
        osf_id id = start(NULL);
        assert_ok(osf_workflow_do_action(as("bo"), id, 2, with(cases[i][0]), &err));
        assert_string_equal(steps_of(id), cases[i][1]);
    }
}

static void a_split_runs_each_phase_for_all_its_branches(void **state)
{
    osf_id id = start(WORKFLOW(BEGIN STEPS(
        STEP(1, ACTION(2, POST(MARK("end")), TO_SPLIT(1)))
        STEP_WITH(2, STEP_MARKS("2"), ACTION(3, "", TO(1))) STEP_WITH(3, STEP_MARKS("3"), ""))
        SPLIT(1, RESULT("old-status='First' status='A' step='2' owner='bo'", AROUND("a"))
                 RESULT("old-status='Second' status='B' step='3'", AROUND("b")))));

    assert_does("ann", id, 2);
    assert_string_equal(marks(), "a-check b-check a-pre b-pre enter-2 enter-3 a-post b-post end");
    assert_string_equal(steps_of(id), "2:A:bo 3:B:-");
    assert_string_equal(history_of(id), "1:First:2:ann");
    assert_int_equal(snapshot_of(id)->steps.items[1]->previous[0], snapshot_of(id)->history.items[0]->id);
}

#define BRANCHES(condition) WORKFLOW(INITIAL(ACTION(1, "", TO_SPLIT(1))) STEPS( \
    STEP(1, ACTION(2, "", TO_JOIN(1))) STEP(2, ACTION(3, "", TO_JOIN(1))) STEP(3, ACTION(4, "", TO(3))) \
    STEP_WITH(4, STEP_MARKS("4"), ACTION(5, "", TO(4)))) \
    SPLIT(1, TO(1) TO(2) TO(3)) JOIN(1, condition, GO("step='4'", AROUND("join"))))

static void a_join_waits_until_its_condition_holds(void **state)
{
    osf_id id = start(BRANCHES(IS_DONE(1) IS_DONE(2)));

    assert_does("bo", id, 3);
    assert_string_equal(marks(), "");
    assert_string_equal(steps_of(id), "1:Open:- 3:Open:-");
    assert_does("cy", id, 2);
    assert_string_equal(marks(), "join-check join-pre enter-4 join-post");
    assert_string_equal(steps_of(id), "3:Open:- 4:Open:-");
    assert_string_equal(history_of(id), "1:Done:2:cy 2:Done:3:bo");
}

static void a_join_that_fires_ends_the_other_steps_that_lead_to_it(void **state)
{
    osf_id id = start(BRANCHES(IS_DONE(2)
        SCRIPT(condition, "jn.getStep(1).getOwner().isEmpty() && jn.getStep(3).getOwner() == null")));

    assert_does("bo", id, 3);
    assert_string_equal(steps_of(id), "3:Open:- 4:Open:-");
    assert_string_equal(history_of(id), "1:Open:-:- 2:Done:3:bo");
    assert_int_equal(snapshot_of(id)->steps.items[1]->previous_count, 2);
}

static void global_and_common_actions_are_offered_once(void **state)
{
    osf_id id = start(WORKFLOW(INITIAL(ACTION(1, "", TO_SPLIT(1))) GLOBAL(ACTION(9, "", TO(3)) ACTION(10, "", TO(-1)))
        "<common-actions>" ACTION(8, ONLY(CLASS(condition, "AllowOwnerOnlyCondition", ARG("stepId", "-1"))), TO(3)) "</common-actions>"
        STEPS(STEP(1, "<common-action id='8'/>" ACTION(2, "", TO(1))) STEP(2, "<common-action id='8'/>") STEP(3, ""))
        SPLIT(1, TO_OWNER(1, "ann") TO_OWNER(2, "bo"))));

    assert_string_equal(actions_of("ann", id), "9 10 2 8");
    assert_string_equal(actions_of("cy", id), "9 10 2");
    assert_does("bo", id, 8);
    assert_string_equal(steps_of(id), "1:Open:ann 3:Open:-");
    /* Among several steps a global action has none in hand, so it ends none. */
    assert_does("bo", id, 9);
    assert_string_equal(steps_of(id), "1:Open:ann 3:Open:- 3:Open:-");
    assert_refuses("bo", id, 10, OSF_EDEFINITION, "action 10 has none here");
}

static void an_instance_completes_when_no_step_has_an_action(void **state)
{
    osf_id id = start(WORKFLOW(BEGIN GLOBAL(ACTION(9, "", TO(2))) STEPS(STEP(1, "") STEP(2, ""))));

    assert_int_equal(entry_of(id)->state, OSF_ACTIVATED);
    engine.now += 5;
    assert_does("bo", id, 9);
    assert_int_equal(entry_of(id)->state, OSF_COMPLETED);
    assert_int_equal(entry_of(id)->ended, ENGINE_START_TIME + 5);
    assert_string_equal(history_of(id), "2:Done:9:bo 1:Done:9:bo");
}

static void a_finishing_action_ends_every_step_and_makes_none(void **state)
{
    osf_id id = start(WORKFLOW(INITIAL(ACTION(1, "", TO_SPLIT(1))) STEPS(
        STEP(1, ACTION(2, "", TO(1))) STEP(2, FINISH(3, POST(MARK("post")), RESULT("old-status='Over' step='3'", "")))
        STEP_WITH(3, STEP_MARKS("3"), "")) SPLIT(1, TO(1) TO(2))));

    assert_does("bo", id, 3);
    assert_string_equal(marks(), "post");
    assert_int_equal(entry_of(id)->state, OSF_COMPLETED);
    assert_string_equal(steps_of(id), "");
    assert_string_equal(history_of(id), "2:Over:3:bo 1:Over:3:bo");
}

static void automatic_actions_get_the_inputs_but_fresh_transient_variables(void **state)
{
    osf_id id = start(WORKFLOW(BEGIN STEPS(
        STEP(1, ACTION(2, PRE(SCRIPT(function, "transientVars.put(\"who\", \"other\")")), TO_OWNER(2, "${who}")))
        STEP(2, AUTO(3, ONLY_IF("false"), TO(1)) AUTO(4, "", TO(3)) AUTO(5, "", TO(1)))
        STEP(3, AUTO(6, "", TO_OWNER(1, "${who}"))))));

    assert_ok(osf_workflow_do_action(as("bo"), id, 2, with("{'who':'cy'}"), &err));
    assert_string_equal(history_of(id), "3:Done:6:bo 2:Done:4:bo 1:Done:2:bo");
    assert_string_equal(snapshot_of(id)->history.items[1]->owner, "other");
    assert_string_equal(steps_of(id), "1:Open:cy");
    assert_int_equal(entry_of(id)->revision, 2);
}

static void automatic_actions_may_run_long_but_not_for_ever(void **state)
{
    osf_id id = start(WORKFLOW(BEGIN STEPS(
        STEP(1, AUTO(2, ONLY_IF("propertySet.getInt(\"n\") < 5000") PRE(COUNT), TO(1)) ACTION(3, "", TO(2)))
        STEP(2, AUTO(4, "", TO(3))) STEP(3, AUTO(5, "", TO(2))))));

    assert_string_equal(variables_of(id), "{'n':5000}");
    assert_refuses("bo", id, 3, OSF_ELIMIT, "have not stopped after 20000: 4 (a4) -> 5 (a5) -> 4");
    assert_string_equal(steps_of(id), "1:Open:-");
}

static void splits_cannot_multiply_steps_without_end(void **state)
{
    osf_id id = start(WORKFLOW(BEGIN STEPS(STEP(1, ACTION(2, "", TO(2))) STEP(2, AUTO(3, "", TO_SPLIT(1))))
        SPLIT(1, TO(2) TO(2) TO(2) TO(2) TO(2) TO(2) TO(2) TO(2))));

    assert_refuses("bo", id, 2, OSF_ELIMIT, "at most 20000 places");
}

static void owners_and_statuses_are_filled_in_once(void **state)
{
    osf_id id = start(WORKFLOW(BEGIN STEPS(STEP(1, ACTION(2, "",
        RESULT("old-status='by ${context.caller}' status='${trip.city}/${none}/${days}' step='1' owner='${who}'", ""))))));
    osf_inputs *long_name = with("{}");

    assert_ok(osf_workflow_set_variables(as(NULL), id, with("{'who':'stored','days':3}"), &err));
    assert_ok(osf_workflow_do_action(as("bo"), id, 2, with("{'who':'${days}','trip':{'city':'北京'}}"), &err));
    assert_string_equal(steps_of(id), "1:北京//3:${days}");
    assert_string_equal(history_of(id), "1:by bo:2:bo");
    assert_does("bo", id, 2);
    assert_string_equal(steps_of(id), "1://3:stored");
    osf_inputs_set(long_name, "who", osf_text(osf_arena_format(test_arena(), "%0*d", OSF_NAME_MAX + 1, 0)));
    assert_fails(osf_workflow_do_action(as("bo"), id, 2, long_name, &err), OSF_ELIMIT, "the owner of a step");
}

static void a_due_date_is_a_time_or_milliseconds_from_now(void **state)
{
    static const struct {
        const char *inputs;
        osf_time due;
    } cases[] = {
        {"{'due':1000}", ENGINE_START_TIME + 1000},
        {"{'due':'2000'}", ENGINE_START_TIME + 2000},
        {"{'due':3000.5}", ENGINE_START_TIME + 3000},
        {"{'due':{'$time':'1970-01-02T00:00:00.000Z'}}", 86400000},
        {"{'due':-5}", 0},
        {"{'due':'soon'}", 0},
        {"{}", 0},
    };
    osf_id id = start(WORKFLOW(BEGIN STEPS(STEP(1, ACTION(2, "", GO("step='1' due-date='${due}'", ""))))));

    for (size_t i = 0; i < OSF_COUNT(cases); i++) {
        assert_ok(osf_workflow_do_action(as("bo"), id, 2, with(cases[i].inputs), &err));
        assert_int_equal(snapshot_of(id)->steps.items[0]->due, cases[i].due);
    }
    assert_fails(osf_workflow_do_action(as("bo"), id, 2, with("{'due':1e300}"), &err), OSF_ELIMIT, "year 9999");
}

static void current_steps_in_a_script_are_those_at_the_start_of_the_action(void **state)
{
    osf_id id = start(WORKFLOW(INITIAL(ACTION(1, PRE(MARK("[${currentSteps.0.stepId}]")) POST(MARK("[${currentSteps.0.stepId}]")), TO(1)))
        STEPS(STEP(1, ACTION(2, POST(SCRIPT(function,
            "steps = transientVars.get(\"currentSteps\");"
            "propertySet.setString(\"seen\", steps.size() + \" at \" + steps.get(0).getStepId())")), TO_SPLIT(1)))
        STEP(2, ACTION(3, "", TO(1)))) SPLIT(1, TO(2) TO(2))));

    assert_string_equal(marks(), "[] [1]");
    assert_does("bo", id, 2);
    assert_string_equal(text_of(id, "seen"), "1 at 1");
}

static void initial_actions_are_chosen_by_id_or_name_and_may_be_restricted(void **state)
{
    osf_id id;
    bool allowed;

    define(WORKFLOW(INITIAL(ACTION(1, "", TO(1)) ACTION(2, ONLY(CLASS(condition, "OSUserGroupCondition", ARG("group", "hr"))), TO(2)))
        STEPS(STEP(1, "") STEP(2, ""))));
    assert_ok(osf_workflow_can_initialize(as("bo:staff"), "w", 2, NULL, &allowed, &err));
    assert_false(allowed);
    assert_ok(osf_workflow_can_initialize(as("bo:staff,hr"), "w", 2, NULL, &allowed, &err));
    assert_true(allowed);
    assert_ok(osf_workflow_can_initialize(as("bo"), "w", 3, NULL, &allowed, &err));
    assert_false(allowed);
    assert_fails(osf_workflow_initialize(as("bo"), "w", 2, NULL, &id, &err), OSF_EFORBIDDEN, "OSUserGroupCondition(group=hr)");
    assert_fails(osf_workflow_initialize(as("bo"), "w", 3, NULL, &id, &err), OSF_EACTION, "it has 1 (a1), 2 (a2)");
    assert_fails(osf_workflow_initialize(as("bo"), "w", OSF_NO_ID, NULL, &id, &err), OSF_EACTION, "say with which");
    assert_fails(osf_workflow_initialize(as("bo"), "x", 1, NULL, &id, &err), OSF_ENOTFOUND, "\"x\"");
    assert_ok(osf_workflow_initialize_named(as("bo:hr"), "w", "a2", NULL, &id, &err));
    assert_string_equal(steps_of(id), "2:Open:-");
}

static void a_name_means_the_first_available_action_that_has_it(void **state)
{
    osf_id id = start(WORKFLOW(BEGIN STEPS(STEP(1,
        "<action id='2' name='ok'>" ONLY_IF("false") "<results>" TO(1) "</results></action>"
        "<action id='3' name='ok'><results>" TO(1) "</results></action>"))));

    assert_ok(osf_workflow_do_named_action(as("bo"), id, "ok", NULL, &err));
    assert_string_equal(history_of(id), "1:Done:3:bo");
    assert_fails(osf_workflow_do_named_action(as("bo"), id, "no", NULL, &err), OSF_EACTION,
                 "no action \"no\" where it is now; it has 2 (ok), 3 (ok)");
}

static void a_trigger_runs_in_any_state(void **state)
{
    osf_id id = start(WORKFLOW(TRIGGER(7, COUNT) BEGIN STEPS(STEP(1, ""))));

    assert_ok(osf_workflow_trigger(as("bo"), id, 7, NULL, &err));
    assert_ok(osf_workflow_set_state(as("bo"), id, OSF_KILLED, NULL, &err));
    assert_ok(osf_workflow_trigger(as("bo"), id, 7, NULL, &err));
    assert_string_equal(variables_of(id), "{'n':2}");
    assert_fails(osf_workflow_trigger(as("bo"), id, 8, NULL, &err), OSF_EACTION, "no trigger function 8");
}

static void a_descriptor_can_be_read_with_its_meta(void **state)
{
    osf_descriptor *descriptor;
    osf_names *names;

    define(WORKFLOW("<meta name='team'>hr</meta>" BEGIN GLOBAL(AUTO(9, "", TO(1))) STEPS(
        STEP_WITH(1, "<meta name='colour'>red</meta>", ACTION_WITH(2, "view='form'", "<meta name='icon'>tick</meta>", TO(1))))));
    assert_ok(osf_workflow_descriptor(as(NULL), "w", &descriptor, &err));
    kept(descriptor);
    define(LOOP("")); /* The result outlasts its version. */

    const osf_action *action = descriptor->steps[0]->actions.items[0];
    assert_string_equal(osf_value_text(osf_map_get(descriptor->meta, "team")), "hr");
    assert_string_equal(osf_value_text(osf_map_get(descriptor->steps[0]->meta, "colour")), "red");
    assert_string_equal(osf_value_text(osf_map_get(action->meta, "icon")), "tick");
    assert_string_equal(action->view, "form");
    assert_true(descriptor->global_actions.items[0]->automatic);
    assert_int_equal(descriptor->initial_actions.count, 1);
    assert_ok(osf_workflow_names(as(NULL), &names, &err));
    kept(names);
    assert_int_equal(names->count, 1);
    assert_string_equal(names->items[0], "w");
}

static void a_fault_in_a_descriptor_has_its_file_and_line(void **state)
{
    static const char *const cases[][2] = {
        {WORKFLOW(BEGIN STEPS(STEP(1, ACTION(2, "", "\n" TO(5))))), "w:2: the result leads to step 5"},
        {WORKFLOW(BEGIN STEPS(STEP(1, ACTION(2, "", "\n\n" TO_JOIN(5))))), "w:3: the result leads to join 5"},
        {WORKFLOW(BEGIN STEPS(STEP(1, "") "\n" STEP(1, ""))), "w:2: the step at line 1 has the id 1 too"},
        {WORKFLOW(BEGIN STEPS(STEP(1, "\n<common-action id='4'/>"))), "w:2: there is no common action 4"},
        {LOOP(PRE("\n<function type='class'/>")), "w:2: a <function> of type \"class\" needs"},
        {"<workflow>\n<steps></workflow>", "w:2: "},
    };

    for (size_t i = 0; i < OSF_COUNT(cases); i++)
        assert_fails(try_define(cases[i][0], &err), OSF_EDEFINITION, cases[i][1]);
}
/* clang-format on */

int main(void)
{
#define TEST(test) cmocka_unit_test_setup_teardown(test, start_marking, engine_stop)
    const struct CMUnitTest tests[] = {
        TEST(functions_run_in_order_around_the_move),
        TEST(the_first_result_that_holds_is_taken),
        TEST(a_split_runs_each_phase_for_all_its_branches),
        TEST(a_join_waits_until_its_condition_holds),
        TEST(a_join_that_fires_ends_the_other_steps_that_lead_to_it),
        TEST(global_and_common_actions_are_offered_once),
        TEST(an_instance_completes_when_no_step_has_an_action),
        TEST(a_finishing_action_ends_every_step_and_makes_none),
        TEST(automatic_actions_get_the_inputs_but_fresh_transient_variables),
        TEST(automatic_actions_may_run_long_but_not_for_ever),
        TEST(splits_cannot_multiply_steps_without_end),
        TEST(owners_and_statuses_are_filled_in_once),
        TEST(a_due_date_is_a_time_or_milliseconds_from_now),
        TEST(current_steps_in_a_script_are_those_at_the_start_of_the_action),
        TEST(initial_actions_are_chosen_by_id_or_name_and_may_be_restricted),
        TEST(a_name_means_the_first_available_action_that_has_it),
        TEST(a_trigger_runs_in_any_state),
        TEST(a_descriptor_can_be_read_with_its_meta),
        TEST(a_fault_in_a_descriptor_has_its_file_and_line),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
