/* How jPDL 4 tokens move, and who may move them. */
#include "tests/jpdl4/fixture.h"

/* clang-format off */
#define JOIN(name, attributes, next) NODE("join", name, attributes, TO(next))
#define EACH(next) NODE("foreach", "a", "var='who' in='#{people}'", TO(next))
#define TIMED_GROUP(content) \
    NODE("group", "a", "", ON("end", TRACE("-a")) content VIA("late", "rest", TIMER("1 hour")))

static void listeners_run_from_the_inside_out_and_resume_after_a_job(void **state)
{
    osf_id id = begin(PROCESS(ON("end", TRACE_WITH("any-end", "propagation='enabled'") TRACE("own-end"))
        NODE("group", "a", "", ON("end", TRACE("-a") TRACE_WITH("later", "continue='async'"))
            STATE("in", ON("end", TRACE("-in")) ON("nudge", TRACE("nudged")) VIA("out", "b", TRACE("take")) TO("rest")))
        NODE("state", "b", "continue='async'", ON("start", TRACE("+b")) TO("done"))), NULL);

    signal_at(id, "in", "nudge");
    assert_at(id, "in / /");
    signal_at(id, "in", "out");
    assert_at(id, "/ / async");
    assert_string_equal(text_of(id, "trace"), "any-end nudged -in any-end -a ");
    assert_fails(osf_workflow_signal(as(NULL), id, NULL, NULL, NULL, NULL, &err), OSF_EACTION, "waits for no signal");
    fire(id);
    assert_at(id, "/ / async");
    fire(id);
    signal_at(id, "b", NULL);
    assert_at(id, "ended");
    assert_string_equal(text_of(id, "trace"),
                        "any-end nudged -in any-end -a later any-end take +b any-end any-end own-end ");
}

static void a_named_caller_cannot_get_around_anothers_task(void **state)
{
    osf_id id = begin(PROCESS(FORK("a", TO("sign") TO("watch"))
        TASK("sign", "bo", VIA("yes", "rest", "") VIA("no", "done", "")) STATE("watch", TO("rest"))), NULL);

    assert_string_equal(actions_of("cy", id), "6");
    assert_string_equal(actions_of("bo", id), "4 5 6");
    assert_refuses("cy", id, 4, OSF_EFORBIDDEN, "assigned to bo");
    assert_fails(osf_workflow_signal(as("cy"), id, NULL, "sign", "yes", NULL, &err), OSF_EFORBIDDEN, "assigned to bo");
    assert_fails(osf_workflow_signal(as("bo"), id, NULL, NULL, "yes", NULL, &err), OSF_EACTION, "waits in 2 places");
    assert_fails(osf_workflow_do_named_action(as("cy"), id, "maybe", NULL, &err), OSF_EACTION, "no action \"maybe\"");
    assert_fails(osf_workflow_complete_task(as("bo"), (osf_task_ref){id, 0, "sign"}, NULL, NULL, &err), OSF_EACTION, "it has yes, no");
    assert_ok(osf_workflow_do_named_action(as("cy"), id, "to rest", NULL, &err));
    assert_ok(osf_workflow_do_named_action(as("bo"), id, "yes", NULL, &err));
    assert_at(id, "rest rest / /");
}

static void a_swimlane_keeps_its_actor_and_a_task_may_name_another(void **state)
{
    osf_id id = begin(PROCESS("<swimlane name='clerk' assignee='#{who}'/>"
        NODE("task", "a", "swimlane='clerk' priority='2' duedate='1 hour'", "<description> For #{who} </description>" TO("b"))
        NODE("task", "b", "swimlane='clerk' assignee='cy'", TO("c"))
        NODE("task", "c", "swimlane='clerk'", "")), "{'who':'bo'}");
    const osf_task *task = snapshot_of(id)->tasks.items[0];

    assert_string_equal(task->description, "For bo");
    assert_int_equal(task->priority, 2);
    assert_int_equal(task->due, ENGINE_START_TIME + 3600000);
    assert_ok(osf_workflow_complete_task(as("bo"), (osf_task_ref){id, 0, "a"}, NULL, with("{'who':'di'}"), &err));
    finish(id, "cy", "b", NULL);
    assert_at(id, "c / c:bo /");
    finish(id, "bo", "c", "whatever");
    assert_at(id, "ended");
}

static void a_multiplicity_ends_its_own_branches_with_their_timers(void **state)
{
    osf_id id = begin(PROCESS(FORK("a", TO("inner") TO("aside")) STATE("aside", TO("outer"))
        FORK("inner", TO("x") TO("y")) TASK("x", "bo", TO("first")) TASK("y", "cy", VIA("late", "first", TIMER("1 day")))
        JOIN("first", "multiplicity='1'", "outer") JOIN("outer", "", "rest")), NULL);

    assert_at(id, "aside x y / x:bo y:cy / timer");
    finish(id, "bo", "x", NULL);
    assert_at(id, "aside / /");
    signal_at(id, "aside", NULL);
    assert_at(id, "rest / /");
}

static void a_multiplicity_ends_an_outer_fork_that_leads_to_it(void **state)
{
    osf_id id = begin(PROCESS(FORK("a", TO("inner") TO("z")) FORK("inner", TO("x") TO("y"))
        STATE("x", TO("first")) STATE("y", TO("first")) STATE("z", TO("first"))
        JOIN("first", "multiplicity='1'", "rest")), NULL);

    signal_at(id, "x", NULL);
    assert_at(id, "rest / /");
}

static void a_branch_may_come_round_to_its_own_foreach(void **state)
{
    osf_id id = begin(PROCESS(EACH("t") TASK("t", "#{who}", VIA("again", "a", "") VIA("on", "j", ""))
        JOIN("j", "multiplicity='1'", "rest")), "{'people':'bo, cy'}");

    finish(id, "bo", "t", "again");
    assert_at(id, "t t t / t:cy t:bo t:cy /");
    finish(id, "bo", "t", "on");
    assert_at(id, "rest / /");
}

static void the_item_of_a_foreach_outlasts_inner_forks_and_declarations(void **state)
{
    osf_id id = begin(PROCESS(EACH("f") FORK("f", TO("j") TO("j")) JOIN("j", "", "t")
        TASK("t", "#{who}", "<variable name='who' init-expr='for-#{who}'/>" TO("u")) TASK("u", "#{who}", TO("all"))
        JOIN("all", "multiplicity='2'", "rest")), "{'people':['bo','cy']}");

    finish(id, "for-cy", "t", NULL);
    assert_at(id, "t u / t:for-bo u:cy /");
    assert_string_equal(variables_of(id), "{'people':['bo','cy'],'trace':''}");
}

static void a_thousand_branches_join_in_one_command(void **state)
{
    osf_buffer inputs = {.arena = test_arena()};

    for (int i = 0; i < 1000; i++)
        osf_buffer_format(&inputs, "%s%d", i ? "," : "{'sum':0,'people':[", i);
    osf_buffer_text(&inputs, "]}");

    osf_id id = begin(PROCESS(EACH("add") NODE("script", "add", "expr='#{sum + who}' var='sum'", TO("j"))
        JOIN("j", "multiplicity='1000'", "rest")), osf_buffer_finish(&inputs));
    assert_at(id, "rest / /");
    assert_int_equal(osf_value_int(osf_map_get(snapshot_of(id)->variables, "sum"), 0), 499500);
}

static void a_fork_tests_conditions_and_its_last_branch_ends_the_instance(void **state)
{
    osf_id id = begin(PROCESS(FORK("a", TO("x") TO("y") VIA("never", "rest", "<condition expr='#{false}'/>"))
        STATE("x", TO("over")) STATE("y", TO("over")) NODE("end", "over", "ends='execution' state='spent'", "")), NULL);

    assert_at(id, "x y / /");
    signal_at(id, "x", NULL);
    assert_at(id, "y / /");
    signal_at(id, "y", NULL);
    assert_at(id, "spent");
}

static void the_timer_of_a_group_ends_all_that_is_inside(void **state)
{
    osf_id id = begin(PROCESS(TIMED_GROUP(FORK("f", TO("x") TO("y")) TASK("x", "bo", "")
        NODE("state", "y", "continue='async'", ""))), NULL);

    assert_at(id, "x / x:bo / timer async");
    assert_ok(osf_workflow_fire_job(as(NULL), id, snapshot_of(id)->jobs.items[0]->id, NULL, &err));
    assert_at(id, "rest / /");
    assert_string_equal(text_of(id, "trace"), "-a ");

    id = begin(PROCESS(TIMED_GROUP(NODE("group", "b", "", "<variable name='v' init-expr='cy'/>" TASK("x", "#{v}", "")))), NULL);
    assert_at(id, "x / x:cy / timer");
    fire(id);
    assert_at(id, "rest / /");

    id = begin(PROCESS(TIMED_GROUP(STATE("x", TO("rest")) TASK("y", "bo", ""))), NULL);
    signal_at(id, "x", NULL);
    assert_at(id, "rest / /");
}

static void timers_of_the_process_repeat_and_may_be_set_by_the_clock(void **state)
{
    osf_id id = begin(PROCESS(ON("tick", "<timer duedatetime='09:00 15/01/2027' repeat='1 day'/>" TRACE("tick"))
        STATE("a", TO("rest"))), NULL);

    assert_int_equal(snapshot_of(id)->jobs.items[0]->due, ENGINE_START_TIME + 3600000);
    fire(id);
    assert_string_equal(text_of(id, "trace"), "tick ");
    assert_int_equal(snapshot_of(id)->jobs.items[0]->due, ENGINE_START_TIME + 25 * (int64_t)3600000);
}

static void a_sub_process_answers_or_is_killed_by_a_timer(void **state)
{
    static const char parent[] = PROCESS(NODE("sub-process", "a", "sub-process-id='w-1'",
        "<parameter-in expr='#{n + 1}' subvar='m'/><parameter-out expr='#{m * 2}' var='n'/>"
        VIA("late", "done", TIMER("1 day")) VIA("done", "rest", "")));

    begin(PROCESS(STATE("a", TO("done"))), NULL);
    osf_id id = begin(parent, "{'n':1}");
    assert_fails(osf_workflow_signal(as(NULL), id, NULL, "a", "done", NULL, &err), OSF_EACTION, "no signal at \"a\"");
    signal_at(snapshot_of(id)->children[0], "a", NULL);
    assert_at(id, "rest / /");
    assert_string_equal(variables_of(id), "{'n':4,'trace':''}");

    id = begin(parent, "{'n':1}");
    osf_id child = snapshot_of(id)->children[0];
    fire(id);
    assert_at(id, "ended");
    assert_at(child, "killed");
}

static void what_cannot_go_on_fails_with_its_cause(void **state)
{
    static const struct {
        const char *source;
        osf_status status;
        const char *message;
    } cases[] = {
        {PROCESS(NODE("decision", "a", "expr='up'", VIA("down", "rest", ""))), OSF_EHANDLER, "no transition \"up\"; it has down"},
        {PROCESS(NODE("decision", "a", "", VIA("t", "rest", "<condition expr='#{null}'/>"))), OSF_EHANDLER, "gave null"},
        {PROCESS(NODE("decision", "a", "", VIA("t", "rest", "<condition expr='#{false}'/>"))), OSF_EHANDLER, "no condition"},
        {PROCESS(FORK("a", TO("j") TO("j")) JOIN("j", "multiplicity='0'", "rest")), OSF_EHANDLER, "at least 1"},
        {PROCESS(NODE("foreach", "a", "var='v' in='#{1}'", TO("rest"))), OSF_EHANDLER, "needs a list or text"},
        {PROCESS(NODE("hql", "a", "", TO("rest"))), OSF_EHANDLER, "does not run <hql>"},
        {PROCESS(STATE("a", ON("start", "<jms/>"))), OSF_EHANDLER, "does not run <jms>"},
        {PROCESS(STATE("a", TO("rets"))), OSF_EDEFINITION, "no activity \"rets\""},
        {PROCESS(NODE("decision", "a", "", TO("rest"))), OSF_EDEFINITION, "<decision> needs expr"},
        {PROCESS(NODE("task", "a", "swimlane='x'", "")), OSF_EDEFINITION, "no swimlane \"x\""},
        {PROCESS(NODE("state", "a", "continue='later'", "")), OSF_EDEFINITION, "continue must be"},
        {PROCESS(STATE("a", VIA("t", "rest", "<timer duedatetime='9 am'/>"))), OSF_EDEFINITION, "duedatetime must be"},
        {"<process name='w'><state name='a'/></process>", OSF_EDEFINITION, "no <start>"},
        {"<process xmlns='urn:other'/>", OSF_EDEFINITION, "not one of jPDL 4"},
    };
    osf_id id;

    for (size_t i = 0; i < OSF_COUNT(cases); i++)
        assert_fails(try_begin(cases[i].source, NULL, &id, &err), cases[i].status, cases[i].message);
}
/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(listeners_run_from_the_inside_out_and_resume_after_a_job),
        ENGINE_TEST(a_named_caller_cannot_get_around_anothers_task),
        ENGINE_TEST(a_swimlane_keeps_its_actor_and_a_task_may_name_another),
        ENGINE_TEST(a_multiplicity_ends_its_own_branches_with_their_timers),
        ENGINE_TEST(a_multiplicity_ends_an_outer_fork_that_leads_to_it),
        ENGINE_TEST(a_branch_may_come_round_to_its_own_foreach),
        ENGINE_TEST(the_item_of_a_foreach_outlasts_inner_forks_and_declarations),
        ENGINE_TEST(a_thousand_branches_join_in_one_command),
        ENGINE_TEST(a_fork_tests_conditions_and_its_last_branch_ends_the_instance),
        ENGINE_TEST(the_timer_of_a_group_ends_all_that_is_inside),
        ENGINE_TEST(timers_of_the_process_repeat_and_may_be_set_by_the_clock),
        ENGINE_TEST(a_sub_process_answers_or_is_killed_by_a_timer),
        ENGINE_TEST(what_cannot_go_on_fails_with_its_cause),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
