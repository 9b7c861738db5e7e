/* Gateways, scopes, loops and events. */
#include "tests/bpmn/fixture.h"

#define HOUR INT64_C(3600000)

static void define_as(const char *name, const char *source)
{
    assert_ok(osf_configuration_define(engine.configuration, name, source, strlen(source), &err));
}

static void finish_with(osf_id id, const char *task, const char *inputs)
{
    assert_ok(osf_workflow_complete_task(as(NULL), (osf_task_ref){id, 0, task}, NULL, with(inputs), &err));
}

static void message(osf_id id, const char *name)
{
    assert_ok(osf_workflow_message(as(NULL), id, name, NULL, &err));
}

static osf_time first_due(osf_id id)
{
    return snapshot_of(id)->jobs.items[0]->due;
}

/* clang-format off */
#define ADD_UP(id, list) \
    ELEMENT("serviceTask", id, "f:expression='${sum + n}' f:resultVariable='sum'", \
            LOOP("isSequential='true' f:collection='${" list "}' f:elementVariable='n'", ""))

static void branches_take_turns_and_join(void **state)
{
    osf_id id = begin(BPMN(GATEWAY("parallel", "a") MARK("x1") MARK("x2") MARK("y1") GATEWAY("parallel", "join")
                           FLOW("a", "x1") FLOW("x1", "x2") FLOW("x2", "join") WHEN("a", "y1", "${false}")
                           FLOW("y1", "join") FLOW("join", "rest")), NULL);

    assert_string_equal(text_of(id, "trace"), "x1,y1,x2,");
    assert_at(id, "rest / rest:- /");
    finish(id, NULL, "rest", NULL);
    assert_at(id, "done");
}

static void a_gateway_takes_the_first_true_flow_or_its_default(void **state)
{
    static const char source[] = BPMN(ELEMENT("exclusiveGateway", "a", "default='a-rest'", "") USER("x") USER("y")
                                      FLOW("a", "rest") WHEN("a", "x", "${n > 1}") WHEN("a", "y", "${n > 0}"));
    osf_id id;

    assert_at(begin(source, "{'n':2}"), "x / x:- /");
    assert_at(begin(source, "{'n':0}"), "rest / rest:- /");
    assert_fails(try_begin(BPMN(GATEWAY("exclusive", "a") WHEN("a", "rest", "${false}")), NULL, &id, &err), OSF_EHANDLER,
                 "no flow out of \"a\" holds");
    assert_fails(try_begin(BPMN(GATEWAY("exclusive", "a") WHEN("a", "rest", "${trace}")), NULL, &id, &err),
                 OSF_EHANDLER, "gave text, not true or false");
}

static void a_gateway_decides_before_the_next_branch_has_its_turn(void **state)
{
    assert_at(begin(BPMN(GATEWAY("parallel", "a") GATEWAY("exclusive", "x") MARK("m") FLOW("a", "x") FLOW("a", "m")
                         WHEN("x", "rest", "${empty trace}") WHEN("x", "done", "${!empty trace}")), NULL),
              "rest / rest:- /");
}

static void an_inclusive_join_waits_only_for_what_can_still_come(void **state)
{
    osf_id id = begin(BPMN(GATEWAY("inclusive", "a") USER("x") USER("y") USER("z") GATEWAY("inclusive", "join")
                           FLOW("a", "x") FLOW("a", "y") WHEN("a", "z", "${false}") FLOW("x", "join") FLOW("z", "join")
                           WHEN("y", "join", "${ok}") WHEN("y", "done", "${!ok}") FLOW("join", "rest")), NULL);

    finish(id, NULL, "x", NULL);
    assert_at(id, "y / y:- /");
    finish_with(id, "y", "{'ok':false}");
    assert_at(id, "rest / rest:- /");
}

static void copies_of_a_sub_process_join_apart_and_stop_at_the_condition(void **state)
{
    osf_id id = begin(BPMN(SUB("a", "fork",
                               LOOP("f:collection='people' f:elementVariable='p'",
                                    "<completionCondition>${nrOfCompletedInstances == 2}</completionCondition>")
                               GATEWAY("parallel", "fork") GATEWAY("parallel", "join")
                               ELEMENT("userTask", "x", "name='x${loopCounter}' f:assignee='${p}'", "")
                               FLOW("fork", "x") FLOW("x", "join") FLOW("fork", "join")) FLOW("a", "rest")),
                      "{'people':['bo','cy','di']}");

    assert_at(id, "x x x / x0:bo x1:cy x2:di /");
    finish(id, "di", "x2", NULL);
    finish(id, "bo", "x0", NULL);
    assert_at(id, "rest / rest:- /");
    assert_string_equal(variables_of(id), "{'applicant':null,'people':['bo','cy','di'],'trace':''}");
}

static void each_async_copy_of_a_sequence_has_its_job(void **state)
{
    osf_id id = begin(BPMN(ELEMENT("receiveTask", "a", "f:async='true' c:asyncAfter='true'",
                                   LOOP("isSequential='true'", "<loopCardinality>2</loopCardinality>"))
                           FLOW("a", "rest")), NULL);

    for (int i = 0; i < 2; i++) {
        assert_at(id, "/ / async");
        fire(id);
        assert_at(id, "a / /");
        signal_at(id, "a", NULL);
    }
    fire(id);
    assert_at(id, "rest / rest:- /");
}

static void a_copy_is_counted_before_its_end_listeners(void **state)
{
    osf_id id = begin(BPMN(ELEMENT("task", "a", "", EXTENSIONS("<f:executionListener event='end' expression=\"${execution.setVariable("
                                                       "'trace', trace.concat(nrOfCompletedInstances))}\"/>")
                                   LOOP("", "<loopCardinality>2</loopCardinality>"))), NULL);

    assert_string_equal(text_of(id, "trace"), "122");
}

static void a_sequence_sees_its_collection_change(void **state)
{
    osf_id id = begin(BPMN(ELEMENT("userTask", "a", "f:assignee='${p}'",
                                   LOOP("isSequential='true' f:collection='people' f:elementVariable='p'", ""))),
                      "{'people':['bo','cy']}");

    finish_with(id, "a", "{'people':['bo','di']}");
    assert_at(id, "a / a:di /");
}

/* To copy the collection for each item would take more memory than a command may have. */
static void long_sequences_follow_each_other_in_one_command(void **state)
{
    osf_buffer inputs = {.arena = test_arena()};

    osf_buffer_text(&inputs, "{'sum':0,'twos':[2,2],'ones':[1");
    for (int i = 1; i < 10000; i++)
        osf_buffer_text(&inputs, ",1");
    osf_buffer_text(&inputs, "]}");

    osf_id id = begin(BPMN(ADD_UP("a", "ones") ADD_UP("b", "twos") FLOW("a", "b")), osf_buffer_finish(&inputs));
    assert_contains(variables_of(id), "'sum':10004");
}

static void many_copies_each_keep_their_own_joins_and_events(void **state)
{
    osf_id id = begin(BPMN(SUB("a", "fork", LOOP("", "<loopCardinality>100</loopCardinality>")
                               GATEWAY("parallel", "fork") GATEWAY("inclusive", "some") GATEWAY("parallel", "all")
                               GATEWAY("eventBased", "race") CATCH("go", EVENT("signal", "go")) CATCH("late", CLOCK("Duration", "P1D"))
                               ELEMENT("serviceTask", "count", "f:expression='${n + 1}' f:resultVariable='n'", "")
                               FLOW("fork", "race") FLOW("fork", "some") FLOW("fork", "all") FLOW("race", "go") FLOW("race", "late")
                               FLOW("late", "some") FLOW("some", "all") FLOW("all", "count")) FLOW("a", "rest")), "{'n':0}");

    fire(id);
    assert_contains(variables_of(id), "'n':1,");
    assert_ok(osf_workflow_broadcast(as(NULL), "go", NULL, &err));
    assert_contains(variables_of(id), "'n':100,");
    assert_at(id, "rest / rest:- /");
}

static void a_loop_refuses_what_it_cannot_count(void **state)
{
    static const char by_list[] = BPMN(ELEMENT("task", "a", "", LOOP("f:collection='${n}'", "")));
    static const char by_count[] = BPMN(ELEMENT("task", "a", "", LOOP("", "<loopCardinality>${n}</loopCardinality>")));
    osf_id id;

    assert_fails(try_begin(by_list, "{'n':3}", &id, &err), OSF_EHANDLER, "must be a list");
    assert_fails(try_begin(by_count, "{'n':-1}", &id, &err), OSF_EHANDLER, "not a negative one");
    assert_fails(try_begin(by_count, "{'n':1e12}", &id, &err), OSF_ELIMIT, "20000 places");
    assert_at(begin(by_list, "{'n':[]}"), "a");
}

static void a_cycle_keeps_its_rhythm_and_its_count(void **state)
{
    osf_time began = engine.now;
    osf_id id = begin(BPMN(USER("a") BESIDE("tick", "a", CLOCK("Cycle", "R2/PT1H")) MARK("m") FLOW("tick", "m")), NULL);

    assert_int_equal(first_due(id), began + HOUR);
    engine.now += 3 * HOUR + 5;
    fire(id);
    assert_int_equal(first_due(id), began + 4 * HOUR);
    fire(id);
    assert_at(id, "a / a:- /");
    assert_string_equal(text_of(id, "trace"), "m,m,");
}

static void a_timer_takes_dates_durations_and_cron(void **state)
{
    static const osf_time new_year = 1893456000000;

    assert_int_equal(first_due(begin(BPMN(CATCH("a", CLOCK("Date", "2030-01-01T00:00:00"))), NULL)), new_year);
    assert_int_equal(first_due(begin(BPMN(CATCH("a", CLOCK("Date", "${t}"))), "{'t':'2030-01-01T08:00:00+08:00'}")), new_year);
    assert_int_equal(first_due(begin(BPMN(CATCH("a", CLOCK("Cycle", "R/2030-01-01T00:00:00Z/P1D"))), NULL)), new_year);
    assert_int_equal(first_due(begin(BPMN(CATCH("a", CLOCK("Cycle", "0 0 0 1 1 ? 2030"))), NULL)), new_year);
    assert_fails(try_define(BPMN(CATCH("a", CLOCK("Duration", "P1X"))), &err), OSF_EDEFINITION, "is no date or duration");
    assert_fails(try_define(BPMN(CATCH("a", CLOCK("Cycle", "R3"))), &err), OSF_EDEFINITION, "is no cycle");
}

static void the_first_event_after_a_gateway_wins(void **state)
{
    osf_id id = begin(BPMN(GATEWAY("eventBased", "a") CATCH("yes", EVENT("message", "yes")) CATCH("late", CLOCK("Duration", "P1D"))
                           FLOW("a", "yes") FLOW("a", "late") FLOW("yes", "rest")), NULL);

    assert_at(id, "yes late / / timer");
    assert_fails(osf_workflow_message(as(NULL), id, "no", NULL, &err), OSF_EACTION, "waits for no message \"no\"");
    assert_ok(osf_workflow_message(as(NULL), id, "yes", with("{'trace':'sent'}"), &err));
    assert_at(id, "rest / rest:- /");
    assert_string_equal(text_of(id, "trace"), "sent");
}

static void each_token_that_passes_a_gateway_has_its_own_race(void **state)
{
    osf_id id = begin(BPMN(GATEWAY("parallel", "a") ELEMENT("task", "x", "", "") GATEWAY("eventBased", "race")
                           CATCH("yes", EVENT("message", "yes")) CATCH("no", EVENT("message", "no"))
                           FLOW("a", "race") FLOW("a", "x") FLOW("x", "race") FLOW("race", "yes") FLOW("race", "no")
                           FLOW("no", "rest")), NULL);

    message(id, "yes");
    assert_at(id, "yes no / /");
    message(id, "no");
    assert_at(id, "rest / rest:- /");
}

static void the_thrower_of_a_signal_goes_on_before_its_catcher(void **state)
{
    osf_id id = begin(BPMN(GATEWAY("parallel", "a") CATCH("catch", EVENT("signal", "go")) THROW("throw", EVENT("signal", "go"))
                           MARK("heard") MARK("told") FLOW("a", "catch") FLOW("a", "throw") FLOW("catch", "heard")
                           FLOW("throw", "told")), NULL);

    assert_string_equal(text_of(id, "trace"), "told,heard,");
}

static void a_boundary_timer_sees_what_its_task_has_set(void **state)
{
    osf_id id = begin(BPMN(ELEMENT("userTask", "a", "", EXTENSIONS("<f:taskListener event='create' expression=\"${task.setVariable('limit', 'PT2H')}\"/>"))
                           BORDER("late", "a", CLOCK("Duration", "${limit}"))), NULL);

    assert_int_equal(first_due(id), engine.now + 2 * HOUR);
}

static void no_event_sub_process_starts_once_the_main_flow_has_ended(void **state)
{
    osf_id id = begin(BPMN(USER("a") HANDLER("ask", "isInterrupting='false'", EVENT("message", "ask"), "answer", USER("answer"))), NULL);

    message(id, "ask");
    finish(id, NULL, "a", NULL);
    assert_fails(osf_workflow_message(as(NULL), id, "ask", NULL, &err), OSF_EACTION, "no message");
    finish(id, NULL, "answer", NULL);
    assert_at(id, "ask");
}

static void event_sub_processes_run_beside_or_instead(void **state)
{
    osf_id id = begin(BPMN(SUB("a", "x", USER("x")
                               HANDLER("ask", "isInterrupting='false'", EVENT("message", "ask"), "answer", USER("answer"))
                               HANDLER("stop", "", EVENT("message", "stop"), "tidy", USER("tidy"))) FLOW("a", "rest")), NULL);

    message(id, "ask");
    message(id, "ask");
    assert_at(id, "x answer answer / x:- answer:- answer:- /");
    message(id, "stop");
    assert_at(id, "tidy / tidy:- /");
    assert_fails(osf_workflow_message(as(NULL), id, "ask", NULL, &err), OSF_EACTION, "no message");
    finish(id, NULL, "tidy", NULL);
    assert_at(id, "rest / rest:- /");
}

static void an_error_goes_to_the_nearest_catcher_but_never_back_to_its_thrower(void **state)
{
    osf_id id = begin(BPMN(SUB("a", "fail", END("fail", EVENT("error", "E"))
                               HANDLER("h", "", EVENT("error", "E"), "m", MARK("m") FLOW("m", "again") END("again", EVENT("error", "E"))))
                           BORDER("any", "a", "<errorEventDefinition/>")
                           BORDER("named", "a", "<errorEventDefinition errorRef='E' c:errorCodeVariable='code'/>")
                           FLOW("named", "rest")), NULL);

    assert_at(id, "rest / rest:- /");
    assert_string_equal(text_of(id, "trace"), "m,");
    assert_string_equal(text_of(id, "code"), "E");
    assert_fails(try_begin(BPMN(END("a", EVENT("error", "E"))), NULL, &id, &err), OSF_EHANDLER, "nothing catches the error \"E\"");
}

static void escalations_and_links_pass_on(void **state)
{
    osf_id id = begin(BPMN(SUB("a", "up", THROW("up", EVENT("escalation", "U")) FLOW("up", "x") USER("x"))
                           BESIDE("heard", "a", EVENT("escalation", "U")) FLOW("heard", "go")
                           THROW("go", "<linkEventDefinition name='L'/>") CATCH("come", "<linkEventDefinition name='L'/>")
                           FLOW("come", "rest")), NULL);

    assert_at(id, "x rest / x:- rest:- /");
}

static void requests_reach_called_instances(void **state)
{
    define_as("child", BPMN(ELEMENT("userTask", "a", "f:assignee='${who}'", "") BESIDE("t", "a", CLOCK("Duration", "P1D"))
                            WHEN("a", "fail", "${!ok}") WHEN("a", "done", "${ok}") END("fail", EVENT("error", "E"))));

    osf_id id = begin(BPMN(ELEMENT("callActivity", "a", "calledElement='child'",
                                   EXTENSIONS("<f:in source='p' target='who'/><f:out source='who' target='last'/>")
                                   LOOP("f:collection='people' f:elementVariable='p'", ""))
                           BORDER("caught", "a", EVENT("error", "E")) FLOW("caught", "rest")), "{'people':['bo','cy','di']}");
    const osf_id *children = snapshot_of(id)->children;

    assert_at(id, "a a a / a:bo a:cy a:di / timer timer timer");
    assert_int_equal(snapshot_of(id)->tasks.items[1]->instance, children[1]);
    assert_fails(osf_workflow_complete_task(as("ed"), (osf_task_ref){id, 0, "a"}, NULL, NULL, &err), OSF_EFORBIDDEN, "ed cannot");
    assert_ok(osf_workflow_complete_task(as("cy"), (osf_task_ref){id, 0, "a"}, NULL, with("{'ok':true}"), &err));
    assert_string_equal(text_of(id, "last"), "cy");
    assert_int_equal(entry_of(children[2])->revision, 1);
    fire(id);
    assert_at(id, "a a / a:bo a:di / timer");
    finish_with(id, "a", "{'ok':false}");
    assert_at(id, "rest / rest:- /");
    assert_at(children[0], "E");
    assert_at(children[2], "killed");
}

static void terminate_ends_its_scope_or_all(void **state)
{
    osf_id id = begin(BPMN(SUB("a", "x", USER("x") FLOW("a0", "stop") END("stop", "<terminateEventDefinition/>"))
                           FLOW("a", "rest")), NULL);

    assert_at(id, "rest / rest:- /");
    define_as("child", BPMN(END("a", "<terminateEventDefinition f:terminateAll='true'/>")));
    assert_at(begin(BPMN(ELEMENT("callActivity", "a", "calledElement='child'", "") FLOW("a", "rest")), NULL), "a");
}

static void a_broadcast_wakes_all_listeners_or_none(void **state)
{
    static const char source[] = BPMN(CATCH("a", EVENT("signal", "go")) WHEN("a", "rest", "${ok}"));
    osf_id first = begin(source, "{'ok':true}");
    osf_id second = begin(source, NULL);
    osf_id asleep = begin(source, NULL);

    assert_ok(osf_workflow_set_state(as(NULL), asleep, OSF_SUSPENDED, NULL, &err));
    assert_ok(osf_workflow_broadcast(as(NULL), "other", NULL, &err));
    assert_fails(osf_workflow_broadcast(as(NULL), "go", NULL, &err), OSF_EHANDLER, "instance 2 cannot take the signal");
    assert_at(first, "a / /");
    assert_ok(osf_workflow_broadcast(as(NULL), "go", with("{'ok':true}"), &err));
    assert_at(first, "rest / rest:- /");
    assert_at(second, "rest / rest:- /");
    assert_int_equal(entry_of(asleep)->revision, 2);
    assert_ok(osf_store_verify(engine.configuration, NULL, NULL, &err));
}

static void a_broadcast_goes_on_past_its_first_thousand(void **state)
{
    osf_id first = begin(BPMN(CATCH("a", EVENT("signal", "go")) FLOW("a", "done")), NULL);
    osf_id last = 0;

    for (int i = 0; i < 1001; i++)
        assert_ok(osf_workflow_initialize(as(NULL), "w", OSF_NO_ID, NULL, &last, &err));
    assert_ok(osf_workflow_broadcast(as(NULL), "go", NULL, &err));
    for (osf_id id = first; id <= last; id++)
        assert_int_equal(entry_of(id)->state, OSF_COMPLETED);
}

static void a_thrown_signal_wakes_and_starts_others_unless_it_is_local(void **state)
{
    osf_id listener = begin(BPMN(CATCH("a", EVENT("signal", "go")) FLOW("a", "rest")), NULL);

    define_as("started", DEFINITIONS("<process>" ELEMENT("startEvent", "s", "", EVENT("signal", "go")) FLOW("s", "x") USER("x") "</process>"));
    begin(DEFINITIONS("<signal id='s' name='go' f:scope='processInstance'/><process><startEvent id='b'/>"
                      FLOW("b", "a") THROW("a", EVENT("signal", "s")) "</process>"), NULL);
    assert_at(listener, "a / /");

    osf_id thrower = begin(BPMN(THROW("a", EXTENSIONS("<f:out sourceExpression='hello' target='trace'/>") EVENT("signal", "go"))), NULL);
    assert_at(listener, "rest / rest:- /");
    assert_string_equal(text_of(listener, "trace"), "hello");
    assert_at(thrower + 1, "x / x:- /");
    assert_ok(osf_workflow_broadcast(as(NULL), "go", NULL, &err));
    assert_at(thrower + 2, "x / x:- /");
}

static void start_events_are_initial_actions(void **state)
{
    osf_id id;

    define(BPMN(USER("a") USER("x") ELEMENT("startEvent", "m", "", EVENT("message", "order")) FLOW("m", "rest")
                ELEMENT("startEvent", "t", "", CLOCK("Cycle", "R2/P1D")) FLOW("t", "x")));
    assert_ok(osf_workflow_initialize_named(as("ann"), "w", "order", with("{'applicant':'eve'}"), &id, &err));
    assert_at(id, "rest / rest:- /");
    assert_string_equal(text_of(id, "applicant"), "ann");
    assert_ok(osf_workflow_initialize_named(as(NULL), "w", "schedule t", with("{'n':'1'}"), &id, &err));
    fire(id);
    assert_at(id, "t / / timer");
    fire(id);
    assert_at(id, "completed");
    assert_at(id + 2, "x / x:- /");
    assert_string_equal(text_of(id + 2, "n"), "1");
}
/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(branches_take_turns_and_join),
        ENGINE_TEST(a_gateway_takes_the_first_true_flow_or_its_default),
        ENGINE_TEST(a_gateway_decides_before_the_next_branch_has_its_turn),
        ENGINE_TEST(an_inclusive_join_waits_only_for_what_can_still_come),
        ENGINE_TEST(copies_of_a_sub_process_join_apart_and_stop_at_the_condition),
        ENGINE_TEST(each_async_copy_of_a_sequence_has_its_job),
        ENGINE_TEST(a_copy_is_counted_before_its_end_listeners),
        ENGINE_TEST(a_sequence_sees_its_collection_change),
        ENGINE_TEST(long_sequences_follow_each_other_in_one_command),
        ENGINE_TEST(many_copies_each_keep_their_own_joins_and_events),
        ENGINE_TEST(a_loop_refuses_what_it_cannot_count),
        ENGINE_TEST(a_cycle_keeps_its_rhythm_and_its_count),
        ENGINE_TEST(a_timer_takes_dates_durations_and_cron),
        ENGINE_TEST(the_first_event_after_a_gateway_wins),
        ENGINE_TEST(each_token_that_passes_a_gateway_has_its_own_race),
        ENGINE_TEST(the_thrower_of_a_signal_goes_on_before_its_catcher),
        ENGINE_TEST(a_boundary_timer_sees_what_its_task_has_set),
        ENGINE_TEST(no_event_sub_process_starts_once_the_main_flow_has_ended),
        ENGINE_TEST(event_sub_processes_run_beside_or_instead),
        ENGINE_TEST(an_error_goes_to_the_nearest_catcher_but_never_back_to_its_thrower),
        ENGINE_TEST(escalations_and_links_pass_on),
        ENGINE_TEST(terminate_ends_its_scope_or_all),
        ENGINE_TEST(a_broadcast_goes_on_past_its_first_thousand),
        ENGINE_TEST(a_thrown_signal_wakes_and_starts_others_unless_it_is_local),
        ENGINE_TEST(start_events_are_initial_actions),
    };
    const struct CMUnitTest stored[] = {
        ENGINE_TEST(requests_reach_called_instances),
        ENGINE_TEST(a_broadcast_wakes_all_listeners_or_none),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);

    return failed + RUN_ON_ALL_STORES(stored);
}
