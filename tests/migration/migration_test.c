/* Moving instances between the versions of a workflow, and the rules that definitions state. */
#include "tests/migration/random.h"
#include "tests/soak/soak.h"
#include "tests/support/descriptors.h"

enum { HOUR = 3600 * 1000 };

/* clang-format off */
#define JPDL3(nodes) \
    "<process-definition><start-state name='s'><transition to='a'/></start-state>" nodes \
    "<end-state name='end'/></process-definition>"
#define JPDL4(activities) "<process><start><transition to='a'/></start>" activities "<end name='end'/></process>"
#define GOES(to) "<transition to='" to "'/>"
#define STATE(name, to) "<state name='" name "'>" GOES(to) "</state>"
#define TASK3(name, actor, content) "<task name='" name "'><assignment actor-id='" actor "'/>" content "</task>"
#define TASK_NODE(name, tasks) "<task-node name='" name "'>" tasks GOES("end") "</task-node>"
#define FORKED(transitions, states) \
    "<fork name='a'>" transitions "</fork>" states "<join name='j'>" GOES("z") "</join>" STATE("z", "end")
#define TWO_WAYS FORKED(GOES("x") GOES("y"), STATE("x", "j") STATE("y", "j"))

#define META(name, text) "\n<meta name='osflow." name "'>" text "</meta>"
#define NAMED(id, name, actions) "<step id='" #id "' name='" name "'><actions>" actions "</actions></step>"
#define LAST(id) STEP(id, FINISH(99, "", TO(-1)))
#define IS_DONE(step) SCRIPT(condition, "\"Done\".equals(jn.getStep(" #step ").getStatus())")
#define SPLIT_FLOW(steps, x, y) \
    WORKFLOW(BEGIN STEPS(STEP(1, ACTION(2, "", TO_SPLIT(1))) steps LAST(9)) SPLIT(1, TO(2) TO(3)) \
             JOIN(1, IS_DONE(x) IS_DONE(y), TO(9)))
/* clang-format on */

static const osf_map *mapping(const char *json)
{
    char *text = osf_arena_format(test_arena(), "%s", json);
    osf_value value;

    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    assert_ok(osf_value_from_json(test_arena(), text, strlen(text), &value, &err));
    return value.as.map;
}

static osf_status migrate(osf_id id, int64_t version, const char *steps, osf_error **err)
{
    return osf_workflow_migrate(as(NULL), id, &(osf_migration){version, mapping(steps), false, NULL}, NULL, err);
}

#define assert_moves(id, source, steps) \
    do { \
        define(source); \
        assert_ok(migrate(id, 0, steps, &err)); \
    } while (0)
#define assert_stays(id, source, steps, reason) \
    do { \
        define(source); \
        assert_fails(migrate(id, 0, steps, &err), OSF_ESTATE, reason); \
    } while (0)

/* "STEP ... | TASK:ASSIGNEE ... | JOB:HOURS ...", with the hours from the start to when the job is due. */
static const char *summary(osf_id id)
{
    const osf_snapshot *now = snapshot_of(id);
    osf_buffer text = {.arena = test_arena()};

    for (size_t i = 0; i < now->steps.count; i++)
        osf_buffer_format(&text, "%s ", now->steps.items[i]->name);
    osf_buffer_text(&text, "|");
    for (size_t i = 0; i < now->tasks.count; i++)
        osf_buffer_format(&text, " %s:%s", now->tasks.items[i]->name,
                          now->tasks.items[i]->assignee ? now->tasks.items[i]->assignee : "-");
    osf_buffer_text(&text, " |");
    for (size_t i = 0; i < now->jobs.count; i++)
        osf_buffer_format(&text, " %s:%d", now->jobs.items[i]->name,
                          (int)((now->jobs.items[i]->due - ENGINE_START_TIME) / HOUR));
    return osf_buffer_finish(&text);
}

static const char *call(const char *request)
{
    char *reply;

    osf_call(engine.configuration, osf_value_to_json(test_arena(), osf_map_value((osf_map *)mapping(request))), &reply);
    for (char *quote = reply; (quote = strchr(quote, '"'));)
        *quote = '\'';
    return kept(reply);
}

static void signal_at(osf_id id, const char *at)
{
    assert_ok(osf_workflow_signal(as(NULL), id, NULL, at, NULL, NULL, &err));
}

static osf_id start_waiting(const char *source)
{
    osf_id id = start(source);

    if (strcmp(summary(id), "s | |") == 0)
        signal_at(id, NULL);
    return id;
}

static void fire(osf_id id, size_t index)
{
    assert_contains(call(osf_arena_format(test_arena(), "{'op':'fire','id':%d,'job':%d}", (int)id,
                                          (int)snapshot_of(id)->jobs.items[index]->id)),
                    "'ok':true");
}

static void a_step_goes_to_its_namesake_or_where_it_is_mapped_and_the_history_tells(void **state)
{
    osf_id id = start(WORKFLOW(BEGIN STEPS(NAMED(1, "Draft", ACTION(2, "", TO(1))))));
    osf_inputs *inputs = with("{}");
    osf_timeline *timeline;

    define(WORKFLOW(
        BEGIN STEPS(NAMED(1, "Intake", ACTION(2, "", TO(5))) NAMED(5, "Draft", ACTION(3, "", TO(9))) LAST(9))));
    osf_inputs_set_comment(inputs, "renumbered");
    assert_fails(osf_workflow_migrate(as("bo"), id, NULL, inputs, &err), OSF_EFORBIDDEN, "administrator");
    assert_ok(osf_workflow_migrate(as(NULL), id, NULL, inputs, &err));
    assert_string_equal(steps_of(id), "5:Open:ann");
    assert_contains(call("{'op':'count','test':['version=2','step.id=5']}"), "'count':1");
    assert_ok(osf_workflow_timeline(as(NULL), id, 0, 1, &timeline, &err));
    kept(timeline);
    assert_string_equal(timeline->items[0]->kind, "migrated");
    assert_string_equal(timeline->items[0]->comment, "renumbered");
    assert_string_equal(json_of(osf_map_value((osf_map *)timeline->items[0]->details)),
                        "{'from':1,'to':2,'steps':{'1':'5'}}");

    assert_fails(migrate(id, 2, "{}", &err), OSF_ESTATE, "already on version 2");
    assert_fails(migrate(id, 7, "{}", &err), OSF_ENOTFOUND, "7");
    assert_stays(id, WORKFLOW(BEGIN STEPS(STEP(1, "") LAST(9))), "{}", "step \"Draft\", which version 3 lacks");
    assert_fails(migrate(id, 0, "{'Draft':'1'}", &err), OSF_ESTATE, "no action for a caller");
    assert_fails(migrate(id, 0, "{'Drfat':'9'}", &err), OSF_EARGUMENT, "\"Drfat\"");
    assert_fails(migrate(id, 0, "{'Draft':'s8'}", &err), OSF_EARGUMENT, "\"s8\"");
    assert_stays(id, JPDL4(STATE("a", "end")), "{}", "it runs in osworkflow");
    assert_contains(call("{'op':'migrate','id':1,'version':3,'steps':{'Draft':9}}"), "'ok':true");
    assert_does("ann", id, 99);
    assert_fails(migrate(id, 2, "{}", &err), OSF_ESTATE, "it has ended");
}

static void an_instance_stays_on_an_older_version_until_it_is_migrated_again(void **state)
{
    osf_id id = start(LOOP(""));

    define(LOOP(PRE(COUNT)));
    assert_contains(call("{'op':'migrate-all','workflow':'w','version':1}"), "'moved':1");
    assert_contains(call("{'op':'migrate-all','workflow':'w','version':1}"), "'moved':0,'refused':[]");
    assert_does("ann", id, 2);
    assert_int_equal(entry_of(id)->version, 1);
    assert_string_equal(variables_of(id), "{}");
    assert_ok(migrate(id, 0, "{}", &err));
    define(LOOP(""));
    assert_int_equal(entry_of(id)->version, 3);
}

static void a_join_must_still_find_the_branch_that_has_finished(void **state)
{
    osf_id id = start(SPLIT_FLOW(STEP(2, ACTION(3, "", TO_JOIN(1))) STEP(3, ACTION(4, "", TO_JOIN(1))), 2, 3));

    assert_does("ann", id, 2);
    assert_does("ann", id, 3);
    assert_stays(id,
                 SPLIT_FLOW(STEP(2, ACTION(3, "", TO(4))) STEP(4, ACTION(5, "", TO_JOIN(1)))
                                STEP(3, ACTION(4, "", TO_JOIN(1))),
                            4, 3),
                 "{}", "the branches that lead to the join \"join 1\" differ");
    assert_fails(migrate(id, 0, "{'3':'2'}", &err), OSF_ESTATE, "in another branch");
    assert_fails(migrate(id, 0, "{'3':'9'}", &err), OSF_ESTATE, "leaves the parallel branches");
    assert_moves(id,
                 SPLIT_FLOW(STEP(2, ACTION(3, "", TO_JOIN(1))) STEP(3, ACTION(4, "", TO(4)))
                                STEP(4, ACTION(5, "", TO_JOIN(1))),
                            2, 4),
                 "{}");
    assert_does("ann", id, 4);
    assert_does("ann", id, 5);
    assert_string_equal(steps_of(id), "9:Open:-");
}

static void what_would_hang_in_a_fork_is_refused(void **state)
{
#define BOTH(nodes) \
    { \
        JPDL3(nodes), JPDL4(nodes) \
    }
    static const char *const first[] = BOTH(TWO_WAYS);
    static const char *const wider[] =
        BOTH(FORKED(GOES("x") GOES("y") GOES("v"), STATE("x", "j") STATE("y", "j") STATE("v", "j")));
    static const char *const bypassing[] = BOTH(FORKED(GOES("x") GOES("y"), STATE("x", "j") STATE("y", "z")));
    static const char *const longer[] =
        BOTH(FORKED(GOES("y") GOES("x"), STATE("x", "j") STATE("y", "y2") STATE("y2", "j")));

    for (size_t i = 0; i < OSF_COUNT(first); i++) {
        osf_id id = start_waiting(first[i]);
        signal_at(id, "x");
        assert_stays(id, wider[i], "{}", "the branches that lead to the join \"j\" differ");
        assert_stays(id, bypassing[i], "{}", "the join \"j\"");
        assert_stays(id, longer[i], "{'y':'z'}", "leaves the parallel branches of \"a\"");
        assert_fails(migrate(id, 0, "{'y':'x'}", &err), OSF_ESTATE, "in another branch of \"a\"");
        assert_fails(migrate(id, 0, "{'y':'end'}", &err), OSF_ESTATE, "a step of another kind");
        assert_ok(migrate(id, 0, "{'y':'y2'}", &err));
        signal_at(id, "y2");
        assert_string_equal(summary(id), "z | |");
        assert_stays(id, first[i], "{'z':'x'}", "in a parallel branch of \"a\"");
    }
}

static void jpdl3_tasks_and_timers_follow_whatever_their_order(void **state)
{
    osf_id id = start_waiting(
        JPDL3(TASK_NODE("a", "<timer name='nag' duedate='1 hour'/><timer name='old' duedate='2 hours'/>" TASK3(
                                 "sign", "bo", "<timer name='late' duedate='3 hours'/>")
                                 TASK3("file", "cy", "<timer duedate='4 hours'/>"))));

    engine.now += 10L * HOUR;
    assert_moves(
        id,
        JPDL3(STATE("a", "b") TASK_NODE(
            "b", "<timer name='new' duedate='5 hours'/><timer name='nag' duedate='6 hours'>"
                 "<script>executionContext.setVariable(\"nagged\", 1)</script></timer>" TASK3("audit", "di", "") TASK3(
                     "sign", "ed", "<timer name='soon' duedate='7 hours'/><timer name='late' duedate='8 hours'/>"))),
        "{'a':'b'}");
    assert_string_equal(summary(id), "b | sign:bo audit:di | nag:1 late:3 soon:17 new:15");
    fire(id, 0);
    assert_string_equal(variables_of(id), "{'nagged':1}");
    assert_contains(call("{'op':'complete','id':1,'task':'sign','as':'bo'}"), "'ok':true");
    assert_string_equal(summary(id), "b | audit:di | new:15");
    assert_stays(id, JPDL3(STATE("a", "b") TASK_NODE("b", TASK3("sign", "bo", ""))), "{}",
                 "no open task would move it on");
    assert_stays(
        id,
        JPDL3(STATE("a", "p/b") "<super-state name='p'><task-node name='b'>" GOES("/end") "</task-node></super-state>"),
        "{}", "inside the super-state \"p\"");
    assert_contains(call("{'op':'complete','id':1,'task':'audit','as':'di'}"), "'ok':true");
    assert_int_equal(entry_of(id)->state, OSF_COMPLETED);
}

static void jpdl4_scopes_swimlanes_and_async_jobs_follow(void **state)
{
#define LATE(hours) "<transition name='late' to='end'><timer duedate='" #hours " hours'/></transition>"
#define NAG(hours) "<on event='nag'><timer duedate='" #hours " hours'/></on>"
#define GROUP(content) "<group name='a'>" content "</group>"
    osf_id id = start(JPDL4("<swimlane name='boss' assignee='bo'/>" GROUP(
        NAG(1) "<task name='t' swimlane='boss'>" GOES("n") LATE(2) "</task><state name='n'/>")));

    assert_stays(id, JPDL4(GROUP("<task name='t'/>")), "{}", "only one of them has variables or timers");
    assert_stays(id, JPDL4(STATE("a", "t") "<task name='t'/>"), "{}", "another kind");
    assert_moves(id,
                 JPDL4("<swimlane name='chief' assignee='cy'/><variable name='added' init-expr='yes'/>" GROUP(
                     LATE(3) "<task name='u' swimlane='chief'>" NAG(4)
                         GOES("n") "</task>"
                                   "<task name='n' swimlane='chief' continue='async'/>")),
                 "{'t':'u'}");
    assert_string_equal(summary(id), "u | u:bo | late:3 nag:4");
    assert_string_equal(variables_of(id), "{'added':'yes'}");
    assert_contains(call("{'op':'transfer','id':1,'task':'u','to':'di'}"), "'ok':true");
    assert_contains(call("{'op':'complete','id':1,'task':'u','as':'di'}"), "'ok':true");
    assert_moves(id, JPDL4("<swimlane name='chief'/>" GROUP(NAG(5) LATE(6) "<task name='m' swimlane='chief'/>")),
                 "{'n':'m'}");
    fire(id, 1);
    assert_string_equal(summary(id), "m | m:di | late:3 nag:5");
    fire(id, 0);
    assert_int_equal(entry_of(id)->state, OSF_COMPLETED);
}

/* clang-format off */
#define BPMN(elements) \
    "<definitions xmlns='http://www.omg.org/spec/BPMN/20100524/MODEL'><message id='m' name='paid'/>" \
    "<message id='n' name='settled'/><process id='p'><startEvent id='go'/>" FLOW("go", "a") elements "</process></definitions>"
#define FLOW(from, to) "<sequenceFlow sourceRef='" from "' targetRef='" to "'/>"
#define AFTER(hours) "<timerEventDefinition><timeDuration>PT" #hours "H</timeDuration></timerEventDefinition>"
#define MESSAGE(id) "<messageEventDefinition messageRef='" id "'/>"
#define BOUNDARY(id, host, event) "<boundaryEvent id='" id "' attachedToRef='" host "'>" event "</boundaryEvent>"
#define CATCH(id, event) "<intermediateCatchEvent id='" id "'>" event "</intermediateCatchEvent>"
#define BRANCH(name) "<userTask id='" name "'/>" FLOW("a", name) FLOW(name, "j")
#define PARALLEL(branches) "<parallelGateway id='a'/><parallelGateway id='j'/><userTask id='z'/>" FLOW("j", "z") branches
/* clang-format on */

static void bpmn_tokens_wait_for_the_events_of_the_new_version(void **state)
{
    osf_id id = start(BPMN("<userTask id='a' name='Check'/>" BOUNDARY("kept", "a", AFTER(1))
                               BOUNDARY("gone", "a", AFTER(2)) BOUNDARY("told", "a", MESSAGE("m"))));

    assert_stays(id, BPMN("<receiveTask id='a'/>"), "{}", "another kind");
    assert_stays(id,
                 BPMN("<userTask id='a'><multiInstanceLoopCharacteristics><loopCardinality>2</loopCardinality>"
                      "</multiInstanceLoopCharacteristics></userTask>"),
                 "{}", "not multi-instance in the same way");
    assert_moves(id,
                 BPMN("<task id='a'/><userTask id='b' name='Review'/>" FLOW("a", "b") BOUNDARY("new", "b", AFTER(3))
                          BOUNDARY("kept", "b", AFTER(4)) BOUNDARY("told", "b", MESSAGE("n")) FLOW("told", "c")
                              CATCH("c", AFTER(5))),
                 "{'a':'b'}");
    assert_contains(summary(id), "b | Review:- | kept:1 new:3");
    assert_contains(call("{'op':'message','id':1,'name':'paid'}"), "'ok':false");
    assert_contains(call("{'op':'message','id':1,'name':'settled'}"), "'ok':true");
    assert_stays(id, BPMN("<task id='a'/>" FLOW("a", "c") CATCH("c", MESSAGE("m"))), "{}", "another kind of event");
    assert_moves(id, BPMN("<task id='a'/>" FLOW("a", "d") CATCH("d", AFTER(6))), "{'c':'d'}");
    assert_string_equal(summary(id), "d | | d:5");
    fire(id, 0);
    assert_int_equal(entry_of(id)->state, OSF_COMPLETED);

    id = start(BPMN(PARALLEL(BRANCH("x") BRANCH("y"))));
    assert_stays(id, BPMN(PARALLEL(BRANCH("x") BRANCH("y") BRANCH("v"))), "{}", "the join \"j\" differ");
    assert_stays(id, BPMN(PARALLEL(BRANCH("x") BRANCH("v"))), "{'y':'z'}", "leaves the parallel branches");
    assert_ok(migrate(id, 0, "{'y':'v'}", &err));
    assert_ok(osf_workflow_do_named_action(as(NULL), id, "x", NULL, &err));
    assert_ok(osf_workflow_do_named_action(as(NULL), id, "v", NULL, &err));
    assert_contains(summary(id), "z | z:");
}

static void a_vote_goes_on_and_a_step_that_becomes_countersigned_gets_one(void **state)
{
#define SIGNED(name, rules) \
    "<process><start>" GOES(name) "</start><task name='" name "' assignee='bo' xmlns:o='urn:osflow' " rules ">" \
                                  "<transition name='approve' to='end'/></task><end name='end'/></process>"
    osf_id id = start(SIGNED("a", ""));

    define(SIGNED("a", "o:signers='#{null}'"));
    assert_contains(call("{'op':'migrate','id':1,'dry-run':true}"), "the step cannot begin");
    assert_moves(id, SIGNED("a", "o:signers='cy, di'"), "{}");
    assert_string_equal(summary(id), "a | a:cy a:di |");
    assert_ok(osf_workflow_do_named_action(as("cy"), id, "approve", NULL, &err));
    assert_stays(id, SIGNED("a", ""), "{}", "a vote is under way");
    assert_moves(id, SIGNED("b", "o:signers='ed'"), "{'a':'b'}");
    assert_string_equal(summary(id), "b | b:di |");
    assert_ok(osf_workflow_do_named_action(as("di"), id, "approve", NULL, &err));
    assert_int_equal(entry_of(id)->state, OSF_COMPLETED);
}

static void reminders_and_escalations_follow_the_new_rules(void **state)
{
#define REMINDING(content) WORKFLOW(BEGIN STEPS(STEP_WITH(1, content, ACTION(2, "", TO(1)))))
#define RULED(rules) JPDL4("<task name='a' assignee='bo' xmlns:o='urn:osflow' " rules "/>")
    osf_id step = start(REMINDING(META("remind-every", "1 hour")));

    assert_moves(step, REMINDING(META("escalate-after", "2 hours") META("escalate-to", "cy")), "{}");
    assert_string_equal(summary(step), "s1 | | osflow.escalate:2");

    osf_id task = start(RULED("o:remind-every='1 hour'"));
    assert_moves(task, RULED("o:remind-every='3 hours' o:escalate-after='4 hours' o:escalate-to='cy'"), "{}");
    assert_string_equal(summary(task), "a | a:bo | osflow.remind:1 osflow.escalate:4");
    assert_moves(task, RULED(""), "{}");
    assert_string_equal(summary(task), "a | a:bo |");
}

static void an_administrator_may_and_the_history_names_them(void **state)
{
    const osf_operation *operation = osf_operation_find("migrate");
    osf_principal root = {"root", OSF_AS_ADMINISTRATOR}, ann = {"ann", OSF_AS_USER};
    const osf_map *members = mapping("{'id':1,'comment':'why'}");
    osf_map *reply;

    start(JPDL4(STATE("a", "end")));
    define(JPDL4(STATE("a", "a")));
    assert_fails(osf_operation_run_as(operation, engine.configuration, &ann, members, test_arena(), &reply, &err),
                 OSF_EFORBIDDEN, "administrators");
    assert_ok(osf_operation_run_as(operation, engine.configuration, &root, members, test_arena(), &reply, &err));
    assert_contains(call("{'op':'timeline','id':1,'limit':1}"), "'kind':'migrated','caller':'root'");
}

static osf_status count_call(osf_context *context, void *calls)
{
    ++*(int *)calls;
    return OSF_OK;
}

static void a_dry_run_calls_no_handler_with_effects(void **state)
{
    static const osf_class teller = {.execute = count_call};
    osf_id id = start_waiting(JPDL3(TASK_NODE("a", TASK3("one", "bo", ""))));
    int calls = 0;

    assert_ok(osf_configuration_add_object(engine.configuration, "Tell", &teller, &calls, &err));
    define(JPDL3(TASK_NODE("a", TASK3("one", "bo", "")
                                    TASK3("two", "cy", "<event type='task-create'><action class='Tell'/></event>"))));
    assert_ok(osf_workflow_migrate(as(NULL), id, &(osf_migration){.dry_run = true}, NULL, &err));
    assert_int_equal(calls, 0);
    assert_int_equal(entry_of(id)->version, 1);
    assert_ok(migrate(id, 0, "{}", &err));
    assert_int_equal(calls, 1);
}

static void all_move_but_those_that_the_report_names(void **state)
{
    define(JPDL4(STATE("a", "b") STATE("b", "end")));
    for (int i = 0; i < 4; i++)
        start(NULL);
    signal_at(2, NULL);
    assert_contains(call("{'op':'set-state','id':3,'state':'killed'}"), "'ok':true");
    assert_contains(call("{'op':'set-state','id':4,'state':'suspended'}"), "'ok':true");
    start(JPDL4(STATE("a", "end")));
    define(JPDL4(STATE("a", "c") STATE("c", "end")));
    assert_contains(
        call("{'op':'migrate-all','workflow':'w','dry-run':true}"),
        "'version':3,'movable':3,'refused':[{'id':2,'reason':'it is at state \\'b\\', which version 3 lacks");
    assert_contains(call("{'op':'migrate-all','workflow':'w','steps':{'bb':'c'}}"), "a step in no version");
    assert_contains(call("{'op':'migrate-all','workflow':'w','as':'bo'}"), "forbidden");
    assert_contains(call("{'op':'migrate-all','workflow':'w','from':2}"), "'moved':1,'refused':[]");
    assert_int_equal(entry_of(1)->version, 1);
    assert_contains(call("{'op':'migrate-all','workflow':'w','steps':{'b':'c'}}"), "'moved':3,'refused':[]");
    assert_string_equal(summary(2), "c | |");
    assert_int_equal(entry_of(3)->version, 1);
    assert_store_is_sound();
}

static void a_long_report_comes_in_parts(void **state)
{
    osf_migration_range range = {.workflow = "w"};
    osf_migration_report *report;

    define(JPDL4(STATE("a", "b") STATE("b", "end")));
    for (int i = 0; i < OSF_MIGRATION_REFUSALS_MAX + 2; i++)
        start(NULL);
    signal_at(OSF_MIGRATION_REFUSALS_MAX + 2, NULL);
    define("<process><start>" GOES("b") "</start><state name='b'/></process>");
    assert_ok(osf_workflow_migrate_all(as(NULL), &range, NULL, NULL, &report, &err));
    kept(report);
    assert_int_equal(report->refusal_count, OSF_MIGRATION_REFUSALS_MAX);
    range.after = report->next;
    assert_ok(osf_workflow_migrate_all(as(NULL), &range, NULL, NULL, &report, &err));
    kept(report);
    assert_int_equal(report->refusal_count, 1);
    assert_int_equal(report->refusals[0]->instance, OSF_MIGRATION_REFUSALS_MAX + 1);
    assert_int_equal(report->moved, 1);
    assert_int_equal(report->next, 0);
}

static void a_wrong_rule_is_a_fault_at_its_line(void **state)
{
#define RULE(text) "\nxmlns:o='urn:osflow' o:" text
    static const char *const cases[][2] = {
        {WORKFLOW(META("alow", "cc") BEGIN STEPS(LAST(1))), "2: the rule \"alow\" is unknown"},
        {WORKFLOW(META("allow", "cc, retrun") BEGIN STEPS(LAST(1))), "does not take \"retrun\""},
        {WORKFLOW(META("allow", "cc none") BEGIN STEPS(LAST(1))), "beside other words"},
        {WORKFLOW(META("allow", " ") BEGIN STEPS(LAST(1))), "is empty"},
        {WORKFLOW(META("allow", "cc") META("allow", "cc") BEGIN STEPS(LAST(1))),
         "3: the rule \"allow\" is already stated on line 2"},
        {LOOP(META("allow", "cc")), "belongs on the workflow or a step, not on <action>"},
        {JPDL3(TASK_NODE("a", "<task><assignment " RULE("allow='cc'") "/></task>")), "not on <assignment>"},
        {JPDL3(TASK_NODE("a", "<task " RULE("allow='c'") "/>")), "does not take \"c\""},
        {JPDL4("<state name='a'><transition to='end' " RULE("allow='cc'") "/></state>"), "not on <transition>"},
    };

    for (size_t i = 0; i < OSF_COUNT(cases); i++)
        assert_fails(try_define(cases[i][0], &err), OSF_EDEFINITION, cases[i][1]);
    define(WORKFLOW(META("Allow", " Return,\r\nCC ") BEGIN STEPS(STEP_WITH(1, META("allow", "none"), ""))));
}

static void an_undeployed_version_takes_no_instances_and_the_actor_is_on_record(void **state)
{
    assert_ok(osf_configuration_add_factory(engine.configuration, "database", NULL, &err));
    for (int version = 1; version <= 3; version++) {
        const char *source = osf_arena_format(test_arena(), JPDL4(STATE("a", "end") STATE("v%d", "end")), version);
        osf_deployment *deployment;
        assert_ok(osf_deployment_add(engine.configuration, "w", NULL, source, strlen(source), &deployment, &err));
        osf_free(deployment);
    }

    osf_id id = start(NULL);
    assert_ok(osf_deployment_remove(engine.configuration, "w", 2, &err));
    assert_fails(migrate(id, 2, "{}", &err), OSF_ENOTFOUND, "version 2 of the workflow \"w\" is not deployed");
    assert_contains(call("{'op':'migrate-all','workflow':'w','version':2}"), "is not deployed");
    assert_contains(call("{'op':'migrate-all','workflow':'w','version':1,'actor':'hal','comment':'back'}"),
                    "'moved':1");

    osf_timeline *timeline;
    assert_ok(osf_workflow_timeline(as(NULL), id, 0, 1, &timeline, &err));
    kept(timeline);
    assert_string_equal(timeline->items[0]->caller, "hal");
    assert_string_equal(timeline->items[0]->comment, "back");
}

int main(void)
{
    const struct CMUnitTest on_one_store[] = {
        ENGINE_TEST(a_wrong_rule_is_a_fault_at_its_line),
        ENGINE_TEST(a_dry_run_calls_no_handler_with_effects),
        ENGINE_TEST(reminders_and_escalations_follow_the_new_rules),
        ENGINE_TEST(an_administrator_may_and_the_history_names_them),
        ENGINE_TEST(an_undeployed_version_takes_no_instances_and_the_actor_is_on_record),
        ENGINE_TEST(a_long_report_comes_in_parts),
        ENGINE_TEST(a_join_must_still_find_the_branch_that_has_finished),
        ENGINE_TEST(what_would_hang_in_a_fork_is_refused),
    };
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(a_step_goes_to_its_namesake_or_where_it_is_mapped_and_the_history_tells),
        ENGINE_TEST(an_instance_stays_on_an_older_version_until_it_is_migrated_again),
        ENGINE_TEST(jpdl3_tasks_and_timers_follow_whatever_their_order),
        ENGINE_TEST(jpdl4_scopes_swimlanes_and_async_jobs_follow),
        ENGINE_TEST(bpmn_tokens_wait_for_the_events_of_the_new_version),
        ENGINE_TEST(a_vote_goes_on_and_a_step_that_becomes_countersigned_gets_one),
        ENGINE_TEST(all_move_but_those_that_the_report_names),
        ENGINE_TEST(random_instances_move_whole_or_not_at_all_and_never_hang),
    };

    return cmocka_run_group_tests(on_one_store, NULL, NULL) + RUN_ON_ALL_STORES(tests);
}
