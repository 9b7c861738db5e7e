/* Return, resubmit, withdraw and cancel, by example. tests/properties/returns_test.c tries them on random routes. */
#include "lib/basics/arena.h"
#include "tests/support/descriptors.h"
#include "tests/support/engine.h"

#include <osflow/approval.h>
#include <osflow/handler.h>

static const osf_time HOUR = 3600000;

/* clang-format off */
#define PROCESS(rules, content) "<process xmlns:osflow='urn:osflow' " rules "><start name='start'><transition to='a'/></start>" \
    content "<end name='end'/></process>"
#define ALL_ALLOWED "osflow:allow='return withdraw cancel'"
#define TASK(name, user, next) "<task name='" name "' assignee='" user "'><transition name='ok' to='" next "'/></task>"
#define TWO_TASKS TASK("a", "bo", "b") TASK("b", "cy", "end")

/* bo, then for more than three days hr, then cy. */
static const char leave[] = PROCESS(ALL_ALLOWED " osflow:inputs='days: integer required; reason: text'",
    "<task name='a' assignee='bo' osflow:inputs='note: text'><transition name='ok' to='long'/><transition name='no' to='redo'/></task>"
    "<decision name='long'><transition to='hr'><condition expr='#{days > 3}'/></transition><transition to='b'/></decision>"
    TASK("hr", "di", "b") TASK("b", "cy", "c") TASK("c", "ed", "end") TASK("redo", "ann", "a"));

#define META "<meta name='osflow.allow'>return withdraw cancel</meta>"
#define IS_DONE(step) SCRIPT(condition, "\"Done\".equals(jn.getStep(" #step ").getStatus())")
static const char branches[] = WORKFLOW(META INITIAL(ACTION(1, "", TO_SPLIT(1))) STEPS(
    STEP(1, ACTION(11, "", TO_OWNER(2, "cy"))) STEP(2, ACTION(12, "", TO_JOIN(1))) STEP(3, ACTION(13, "", TO_JOIN(1)))
    STEP(4, FINISH(14, "", TO(4))))
    SPLIT(1, TO(1) TO_OWNER(3, "di")) JOIN(1, IS_DONE(2) IS_DONE(3), TO_OWNER(4, "ed")));

#define BPMN(content) "<definitions xmlns='http://www.omg.org/spec/BPMN/20100524/MODEL' xmlns:f='http://flowable.org/bpmn'" \
    " xmlns:osflow='urn:osflow' targetNamespace='t'><process id='p' " ALL_ALLOWED "><startEvent id='start'/>" \
    FLOW("start", "a") content "<endEvent id='end'/></process></definitions>"
#define FLOW(from, to) "<sequenceFlow id='" from to "' sourceRef='" from "' targetRef='" to "'/>"
#define USER_TASK(name, user, content, next) "<userTask id='" name "' name='" name "' f:assignee='" user "'>" content "</userTask>" FLOW(name, next)
#define COPIES(sequential) BPMN(USER_TASK("a", "${who}", "<multiInstanceLoopCharacteristics isSequential='" sequential \
    "' f:collection='people' f:elementVariable='who'/>", "b") USER_TASK("b", "di", "", "end"))

/* The branch of bo may leave without coming to the join. */
static const char inclusive[] = BPMN("<parallelGateway id='a'/>" FLOW("a", "b") FLOW("a", "c")
    USER_TASK("b", "bo", "", "x") USER_TASK("c", "cy", "", "j") "<exclusiveGateway id='x'/>"
    "<sequenceFlow id='away' sourceRef='x' targetRef='d'><conditionExpression>${away}</conditionExpression></sequenceFlow>"
    FLOW("x", "j") USER_TASK("d", "di", "", "end") "<inclusiveGateway id='j'/>" FLOW("j", "e") USER_TASK("e", "ed", "", "end"));

/* Each of the people does "first" and then "own" in a copy of the sub-process. */
#define EACH(sequential) BPMN("<subProcess id='a'><multiInstanceLoopCharacteristics isSequential='" sequential \
    "' f:collection='people' f:elementVariable='who'/><startEvent id='in'/>" FLOW("in", "first") \
    USER_TASK("first", "${who}", "", "own") USER_TASK("own", "${who}", "", "out") "<endEvent id='out'/></subProcess>" \
    FLOW("a", "b") USER_TASK("b", "di", "", "end"))

static const char side_by_side[] = BPMN("<parallelGateway id='a'/>" FLOW("a", "b") FLOW("a", "c")
    USER_TASK("b", "bo", "", "d") "<userTask id='c' name='c' f:candidateUsers='cy'/>" FLOW("c", "end")
    USER_TASK("d", "di", "", "end"));

#define MAIL(to) CLASS(function, "SendEmail", ARG("to", to "@example.org") ARG("subject", "s") ARG("message", "m"))
static const char mailing[] = WORKFLOW(META INITIAL(ACTION(1, "", TO_OWNER(1, "bo"))) STEPS(
    STEP(1, ACTION(11, PRE(MAIL("ann")), TO_OWNER(2, "cy")))
    STEP_WITH(2, PRE(MAIL("cy")), ACTION(12, "", TO_OWNER(3, "di")))
    STEP(3, FINISH(13, "", TO(3)))));
/* clang-format on */

static osf_id apply(const char *source, const char *inputs)
{
    osf_id id;

    define(source);
    assert_ok(osf_workflow_initialize(as("ann"), "w", OSF_NO_ID, with(inputs), &id, &err));
    return id;
}

/* "NAME:ASSIGNEE ...", oldest first. */
static const char *tasks_of(osf_id id)
{
    osf_buffer text = {.arena = test_arena()};
    osf_tasks tasks = snapshot_of(id)->tasks;

    for (size_t i = 0; i < tasks.count; i++)
        osf_buffer_format(&text, "%s%s:%s", i ? " " : "", tasks.items[i]->name,
                          tasks.items[i]->assignee ? tasks.items[i]->assignee : "-");
    return osf_buffer_finish(&text);
}

static osf_task_ref task(osf_id id, const char *name)
{
    return (osf_task_ref){id, 0, name};
}

static void does(const char *caller, osf_id id, const char *action, const char *inputs)
{
    assert_ok(osf_workflow_do_named_action(as(caller), id, action, with(inputs), &err));
}

static void returns(const char *caller, osf_task_ref from, const char *to, osf_way_back way)
{
    assert_ok(osf_workflow_return(as(caller), from, to, way, NULL, &err));
}

/* "STEP:DOERS ...", with ! after the applicant's. */
static const char *targets_of(const char *caller, osf_task_ref from)
{
    osf_buffer text = {.arena = test_arena()};
    osf_return_targets *targets;

    assert_ok(osf_workflow_return_targets(as(caller), from, &targets, &err));
    for (size_t i = 0; i < targets->count; i++) {
        const osf_return_target *target = targets->items[i];
        osf_buffer_format(&text, "%s%s%s", i ? " " : "", target->name ? target->name : "-",
                          target->is_applicant ? "!" : "");
        for (size_t j = 0; j < target->done_by.count; j++)
            osf_buffer_format(&text, ":%s", target->done_by.items[j]);
    }
    osf_free(targets);
    return osf_buffer_finish(&text);
}

static const osf_happening *last_change_of_route(osf_id id)
{
    osf_timeline *timeline;
    size_t newest = 0;

    assert_ok(osf_workflow_timeline(as(NULL), id, 0, 100, &timeline, &err));
    kept(timeline);
    while (strcmp(timeline->items[newest]->kind, "route") != 0)
        assert_true(++newest < timeline->count);
    return timeline->items[newest];
}

/* An operation for somebody who is not trusted; the reply or the error as JSON. */
static const char *ask(const char *person, const char *operation, const char *members)
{
    char *json = osf_arena_format(test_arena(), "%s", members);
    osf_error *error = NULL;
    osf_value request;
    osf_map *reply;

    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    assert_ok(osf_value_from_json(test_arena(), json, strlen(json), &request, &err));
    if (osf_operation_run_as(osf_operation_find(operation), engine.configuration, &(osf_principal){person, OSF_AS_USER},
                             request.as.map, test_arena(), &reply, &error) == OSF_OK)
        return json_of(osf_map_value(reply));
    json = osf_error_to_json(test_arena(), error);
    osf_error_free(error);
    return json;
}

static void a_step_goes_back_to_who_did_it_and_is_on_record(void **state)
{
    osf_id id = apply(PROCESS(ALL_ALLOWED,
                              "<task name='a' candidate-groups='hr' duedate='1 hour'><transition name='ok' to='b'/>"
                              "<transition name='late' to='end'><timer duedate='2 hours'/></transition></task>" TASK(
                                  "b", "cy", "c") TASK("c", "di", "end")),
                      "{}");
    osf_inputs *why = with("{}");

    does("bo:hr", id, "ok", "{'first':1}");
    does("cy", id, "ok", "{'second':2}");
    assert_string_equal(targets_of("di", task(id, NULL)), "b:cy a:bo -!:ann");
    assert_fails(osf_workflow_return(as("cy"), task(id, NULL), "a", OSF_THROUGH_AGAIN, NULL, &err), OSF_EFORBIDDEN,
                 "assigned to di");
    assert_fails(osf_workflow_return(as("di"), task(id, NULL), "end", OSF_THROUGH_AGAIN, NULL, &err), OSF_EACTION,
                 "it can go to \"b\", \"a\", the applicant");
    engine.now += 5 * HOUR;
    osf_inputs_set_comment(why, "no receipt");
    assert_ok(osf_workflow_return(as("di"), task(id, NULL), "a", OSF_THROUGH_AGAIN, why, &err));
    assert_string_equal(tasks_of(id), "a:bo");
    assert_string_equal(variables_of(id), "{}");
    assert_int_equal(snapshot_of(id)->tasks.items[0]->due, engine.now + HOUR);
    assert_int_equal(snapshot_of(id)->jobs.items[0]->due, engine.now + (2 * HOUR));

    const osf_happening *returned = last_change_of_route(id);
    assert_string_equal(returned->action, "return");
    assert_string_equal(returned->caller, "di");
    assert_string_equal(returned->comment, "no receipt");
    does("bo", id, "ok", "{}");
    assert_string_equal(tasks_of(id), "b:cy");
}

static void nothing_is_open_to_callers_until_it_is_allowed(void **state)
{
    osf_id id = apply(PROCESS("", TWO_TASKS), "{}");

    does("bo", id, "ok", "{}");
    assert_fails(osf_workflow_return(as("cy"), task(id, NULL), "a", OSF_THROUGH_AGAIN, NULL, &err), OSF_EFORBIDDEN,
                 "\"allow\"");
    assert_fails(osf_workflow_withdraw(as("bo"), id, NULL, &err), OSF_EFORBIDDEN, "\"allow\"");
    assert_fails(osf_workflow_cancel(as("ann"), id, NULL, &err), OSF_EFORBIDDEN, "\"allow\"");
    assert_ok(osf_workflow_cancel(as(NULL), id, NULL, &err));

    id =
        apply(PROCESS(ALL_ALLOWED, TASK("a", "bo", "b") "<task name='b' assignee='cy' osflow:allow='none'>"
                                                        "<transition name='ok' to='c'/></task>" TASK("c", "di", "end")),
              "{}");
    does("bo", id, "ok", "{}");
    assert_fails(osf_workflow_return(as("cy"), task(id, NULL), "a", OSF_THROUGH_AGAIN, NULL, &err), OSF_EFORBIDDEN,
                 "for \"b\"");
    assert_fails(osf_workflow_cancel(as("ann"), id, NULL, &err), OSF_EFORBIDDEN, "where it is now");
    does("cy", id, "ok", "{}");
    assert_fails(osf_workflow_withdraw(as("cy"), id, NULL, &err), OSF_EFORBIDDEN, "for that step");
    assert_ok(osf_workflow_withdraw(as(NULL), id, NULL, &err));
    returns(NULL, task(id, NULL), "a", OSF_THROUGH_AGAIN);
    assert_string_equal(tasks_of(id), "a:bo");
}

static osf_id leave_at_its_last_step(void)
{
    osf_id id = apply(leave, "{'days':2,'reason':'flu'}");

    does("bo", id, "ok", "{}");
    does("cy", id, "ok", "{}");
    return id;
}

static void straight_back_holds_only_while_the_route_does(void **state)
{
    osf_id id = leave_at_its_last_step();

    returns("ed", task(id, NULL), NULL, OSF_STRAIGHT_BACK);
    assert_ok(osf_workflow_resubmit(as("ann"), id, with("{'reason':'a cold'}"), &err));
    assert_string_equal(tasks_of(id), "c:ed");
    assert_string_equal(variables_of(id), "{'days':2,'reason':'a cold'}");

    returns("ed", task(id, NULL), NULL, OSF_STRAIGHT_BACK);
    assert_ok(osf_workflow_resubmit(as("ann"), id, with("{'days':20}"), &err));
    assert_string_equal(tasks_of(id), "a:bo");
    assert_string_equal(variables_of(id), "{'days':20,'reason':'a cold'}");
    assert_contains(json_of(osf_map_get(last_change_of_route(id)->details, "reason")), "days");
    does("bo", id, "ok", "{}");
    assert_string_equal(tasks_of(id), "hr:di");

    id = leave_at_its_last_step();
    returns("ed", task(id, NULL), "a", OSF_STRAIGHT_BACK);
    does("bo", id, "no", "{}");
    assert_string_equal(tasks_of(id), "redo:ann");
    does("ann", id, "ok", "{}");
    does("bo", id, "ok", "{}");
    assert_string_equal(tasks_of(id), "b:cy");
}

static void an_applicant_without_a_step_amends_the_declared_inputs(void **state)
{
    osf_id id = leave_at_its_last_step();
    const char *instance = osf_arena_format(test_arena(), "{'id':%d}", (int)id);
    osf_inbox *inbox;

    assert_contains(ask("ed", "offers", instance), "'return'");
    assert_contains(ask("cy", "offers", instance), "'withdraw'");
    assert_contains(ask("ed", "return", instance), "'ok':true");
    assert_ok(osf_workflow_inbox(as("ann"), NULL, 100, &inbox, &err));
    kept(inbox);
    assert_string_equal(inbox->items[inbox->count - 1]->task->name, "Amend");
    assert_contains(ask("ann", "task", instance), "'reason':'flu'");
    assert_contains(ask("ann", "offers", instance), "'resubmit'");
    assert_contains(ask("ann", "offers", instance), "'days'");
    assert_fails(osf_workflow_do_named_action(as("bo"), id, "ok", NULL, &err), OSF_EACTION, "resubmit");
    assert_fails(osf_workflow_resubmit(as("bo"), id, NULL, &err), OSF_EFORBIDDEN, "only the applicant");
    assert_contains(ask("ann", "resubmit", osf_arena_format(test_arena(), "{'id':%d,'inputs':{'ok':true}}", (int)id)),
                    "\"field\":\"ok\"");
    assert_fails(osf_workflow_resubmit(as("ann"), id, with("{'days':'many'}"), &err), OSF_EINPUT, "");
    assert_ok(osf_workflow_complete_task(as("ann"), (osf_task_ref){id, 0, "Amend"}, NULL, with("{'days':3}"), &err));
    assert_string_equal(tasks_of(id), "a:bo");
    assert_string_equal(variables_of(id), "{'days':3,'reason':'flu'}");
}

static void an_applicant_with_a_step_gets_it_back_with_their_entries(void **state)
{
    osf_id id = apply(PROCESS(ALL_ALLOWED, TASK("a", "ann", "b") TASK("b", "bo", "end")), "{}");

    does("ann", id, "ok", "{'days':2}");
    assert_string_equal(targets_of("bo", task(id, NULL)), "a!:ann");
    returns("bo", task(id, NULL), NULL, OSF_THROUGH_AGAIN);
    assert_string_equal(tasks_of(id), "a:ann");
    assert_string_equal(variables_of(id), "{'days':2}");
}

static void a_join_that_reads_the_history_neither_hangs_nor_passes_early(void **state)
{
    osf_id id = start(branches);

    assert_does("bo", id, 11);
    assert_does("cy", id, 12);
    assert_does("di", id, 13);
    returns("ed", task(id, NULL), "s1", OSF_THROUGH_AGAIN);
    assert_string_equal(steps_of(id), "1:Open:bo");
    assert_does("bo", id, 11);
    assert_does("cy", id, 12);
    assert_string_equal(steps_of(id), "4:Open:ed");

    returns("ed", task(id, NULL), NULL, OSF_THROUGH_AGAIN);
    assert_string_equal(actions_of("ann", id), "");
    assert_ok(osf_workflow_resubmit(as(NULL), id, NULL, &err));
    assert_does("di", id, 13);
    assert_string_equal(steps_of(id), "1:Open:-");
}

static void completes(const char *caller, osf_id id, const char *name, const char *inputs)
{
    assert_ok(osf_workflow_complete_task(as(caller), (osf_task_ref){id, 0, name}, NULL, with(inputs), &err));
}

static void a_multi_instance_step_starts_afresh(void **state)
{
    static const char *const sources[] = {COPIES("false"), COPIES("true")};

    for (size_t is_sequential = 0; is_sequential < 2; is_sequential++) {
        osf_id id = apply(sources[is_sequential], "{'people':['bo','cy']}");
        for (int round = 0; round < 2; round++) {
            assert_string_equal(tasks_of(id), is_sequential ? "a:bo" : "a:bo a:cy");
            completes("bo", id, "a", "{}");
            assert_ok(osf_workflow_withdraw(as("bo"), id, NULL, &err));
            completes("bo", id, "a", "{}");
            assert_string_equal(tasks_of(id), "a:cy");
            completes("cy", id, "a", "{}");
            assert_string_equal(targets_of("di", task(id, NULL)), "a:bo:cy -!:ann");
            returns("di", task(id, NULL), "a", OSF_STRAIGHT_BACK);
        }
    }
}

static void an_inclusive_join_waits_again_for_a_branch_that_is_reopened(void **state)
{
    osf_id id = apply(inclusive, "{}");

    completes("bo", id, "b", "{'away':true}");
    completes("cy", id, "c", "{}");
    assert_string_equal(tasks_of(id), "d:di e:ed");
    returns("di", task(id, "d"), "b", OSF_THROUGH_AGAIN);
    assert_string_equal(tasks_of(id), "b:bo c:cy");
    completes("cy", id, "c", "{}");
    completes("bo", id, "b", "{'away':false}");
    assert_string_equal(tasks_of(id), "e:ed");
}

static void a_migrated_request_can_still_go_back_to_its_applicant(void **state)
{
    osf_id id = apply(PROCESS(ALL_ALLOWED, TWO_TASKS), "{}");
    const char *migrate = osf_arena_format(test_arena(), "{\"op\":\"migrate\",\"id\":%d}", (int)id);
    char *reply;

    does("bo", id, "ok", "{}");
    define(PROCESS(ALL_ALLOWED, TASK("a", "di", "b") TASK("b", "cy", "end")));
    assert_int_equal(osf_call(engine.configuration, migrate, &reply), OSF_OK);
    kept(reply);
    assert_string_equal(targets_of("cy", task(id, NULL)), "-!:ann");
    returns("cy", task(id, NULL), NULL, OSF_STRAIGHT_BACK);
    define(PROCESS(ALL_ALLOWED, TASK("a", "ed", "b") TASK("b", "cy", "end")));
    assert_int_equal(osf_call(engine.configuration, migrate, &reply), OSF_OK);
    kept(reply);
    assert_ok(osf_workflow_resubmit(as("ann"), id, NULL, &err));
    assert_string_equal(tasks_of(id), "a:ed");
}

static void an_action_is_withdrawn_with_all_that_it_started(void **state)
{
    static const char child[] = PROCESS("", TWO_TASKS);
    osf_id id;

    assert_ok(osf_configuration_define(engine.configuration, "child", child, strlen(child), &err));
    id = apply(
        PROCESS(ALL_ALLOWED,
                TASK("a", "bo", "f") "<fork name='f'><transition to='b'/><transition to='s'/></fork>"
                                     "<task name='b' candidate-users='cy'><transition to='j'><timer duedate='1 "
                                     "hour'/></transition></task>"
                                     "<sub-process name='s' sub-process-key='child'><transition to='j'/></sub-process>"
                                     "<join name='j'><transition to='end'/></join>"),
        "{'n':1}");
    assert_fails(osf_workflow_withdraw(as("ann"), id, NULL, &err), OSF_EACTION, "cancel it instead");
    does("bo", id, "ok", "{'n':2,'m':3}");

    osf_id called = snapshot_of(id)->children[0];
    assert_fails(osf_workflow_withdraw(as("cy"), id, NULL, &err), OSF_EFORBIDDEN, "somebody else");
    assert_ok(osf_workflow_withdraw(as("bo"), id, NULL, &err));
    assert_string_equal(tasks_of(id), "a:bo");
    assert_string_equal(variables_of(id), "{'n':1}");
    assert_int_equal(snapshot_of(id)->jobs.count, 0);
    assert_int_equal(entry_of(called)->state, OSF_KILLED);

    does("bo", id, "ok", "{}");
    called = snapshot_of(id)->children[0];
    does("bo", called, "ok", "{}");
    assert_fails(osf_workflow_withdraw(as("bo"), id, NULL, &err), OSF_EACTION, "sub-process that the action started");
    assert_ok(osf_workflow_claim_task(as("cy"), task(id, NULL), NULL, &err));
    assert_fails(osf_workflow_withdraw(as("bo"), id, NULL, &err), OSF_EFORBIDDEN, "somebody else");

    assert_fails(osf_workflow_cancel(as("bo"), id, NULL, &err), OSF_EFORBIDDEN, "only its applicant");
    assert_fails(osf_workflow_cancel(as(NULL), called, NULL, &err), OSF_EACTION, "sub-process");
    assert_ok(osf_workflow_cancel(as("ann"), id, NULL, &err));
    assert_string_equal(entry_of(id)->outcome, "cancelled");
    assert_string_equal(last_change_of_route(id)->caller, "ann");
    assert_int_equal(snapshot_of(id)->tasks.count + snapshot_of(id)->jobs.count + snapshot_of(id)->steps.count, 0);
    assert_int_equal(entry_of(called)->state, OSF_KILLED);
    assert_fails(osf_workflow_withdraw(as("bo"), id, NULL, &err), OSF_ESTATE, "killed");
}

static void a_return_into_a_multi_instance_sub_process_reopens_every_copy(void **state)
{
    static const char *const sources[] = {EACH("false"), EACH("true")};
    static const char *const reopened[] = {"own:bo own:cy", "own:bo"};

    for (size_t is_sequential = 0; is_sequential < 2; is_sequential++) {
        osf_id id = apply(sources[is_sequential], "{'people':['bo','cy']}");
        completes("bo", id, "first", "{}");
        completes("bo", id, "own", "{}");
        completes("cy", id, "first", "{}");
        returns("cy", task(id, "own"), "first", OSF_THROUGH_AGAIN);
        assert_string_equal(tasks_of(id), "first:cy");
        completes("cy", id, "first", "{}");
        completes("cy", id, "own", "{}");
        returns("di", task(id, NULL), "own", OSF_THROUGH_AGAIN);
        assert_string_equal(tasks_of(id), reopened[is_sequential]);
        completes("bo", id, "own", "{}");
        if (is_sequential)
            completes("cy", id, "first", "{}");
        completes("cy", id, "own", "{}");
        assert_string_equal(tasks_of(id), "b:di");
    }
}

static void only_what_followed_from_an_action_keeps_it_from_being_withdrawn(void **state)
{
    osf_id id = apply(side_by_side, "{}");

    completes("bo", id, "b", "{}");
    assert_ok(osf_workflow_claim_task(as("cy"), task(id, "c"), NULL, &err));
    assert_ok(osf_workflow_remind(as("ann"), id, NULL, &err));
    assert_ok(osf_workflow_cc(as(NULL), id, (osf_names){1, (const char *const[]){"hal"}}, NULL, &err));
    assert_ok(osf_workflow_mark_read(as("hal"), id, NULL, &err));
    assert_contains(ask("di", "comment", osf_arena_format(test_arena(), "{'id':%d,'text':'hm'}", (int)id)),
                    "'ok':true");
    assert_ok(osf_workflow_withdraw(as("bo"), id, NULL, &err));
    assert_string_equal(tasks_of(id), "b:bo c:cy");

    /* Withdrawing and approving again would shed this signer. */
    completes("bo", id, "b", "{}");
    assert_ok(osf_workflow_add_signer(as(NULL), task(id, "d"), "ed", OSF_SIGNER_REQUIRED, NULL, &err));
    assert_fails(osf_workflow_withdraw(as("bo"), id, NULL, &err), OSF_EACTION, "claimed, changed or moved on");
}

static void an_approval_does_not_stand_once_what_it_covers_has_changed(void **state)
{
    osf_id id = apply(PROCESS(ALL_ALLOWED, "<task name='a' assignee='bo' osflow:covers='amount, payee'>"
                                           "<transition name='ok' to='b'/></task>" TASK("b", "cy", "end")),
                      "{'amount':420}");

    does("bo", id, "ok", "{}");
    returns("cy", task(id, NULL), NULL, OSF_STRAIGHT_BACK);
    assert_ok(osf_workflow_resubmit(as("ann"), id, with("{'note':'the receipt'}"), &err));
    assert_string_equal(tasks_of(id), "b:cy");
    returns("cy", task(id, NULL), NULL, OSF_STRAIGHT_BACK);
    assert_ok(osf_workflow_resubmit(as("ann"), id, with("{'amount':42000}"), &err));
    assert_string_equal(tasks_of(id), "a:bo");
}

static void hear(const osf_event *event, void *heard)
{
    if (event->step || event->task)
        osf_buffer_format(heard, "%s:%s ", event->name, event->step ? event->step->name : event->task->name);
}

static void nobody_hears_of_a_step_that_is_skipped_on_the_way_straight_back(void **state)
{
    static osf_buffer heard;

    heard = (osf_buffer){.arena = test_arena()};
    assert_ok(osf_configuration_add_listener(engine.configuration, hear, &heard, &err));

    osf_id id = start(mailing);
    assert_does("bo", id, 11);
    assert_does("cy", id, 12);
    assert_int_equal(snapshot_of(id)->jobs.count, 2);
    returns("di", task(id, NULL), "s1", OSF_STRAIGHT_BACK);
    heard = (osf_buffer){.arena = test_arena()};
    assert_does("bo", id, 11);
    assert_string_equal(osf_buffer_finish(&heard), "left:s1 entered:s3 ");
    assert_int_equal(snapshot_of(id)->jobs.count, 3); /* to ann again, but not to cy */

    id = leave_at_its_last_step();
    returns("ed", task(id, NULL), "a", OSF_STRAIGHT_BACK);
    heard = (osf_buffer){.arena = test_arena()};
    does("bo", id, "ok", "{}");
    assert_null(strstr(osf_buffer_finish(&heard), ":b "));
    assert_contains(heard.data, "task-created:c");
}

static void an_applicant_who_left_an_approvers_step_does_not_get_it_by_a_return(void **state)
{
    osf_id id = start(WORKFLOW(META INITIAL(ACTION(1, "", TO_OWNER(1, "bo"))) STEPS(
        STEP(1, ACTION(11, "", TO(2))) STEP(2, ACTION(12, "", TO_OWNER(3, "cy"))) STEP(3, FINISH(13, "", TO(3))))));

    assert_does("bo", id, 11);
    assert_does("ann", id, 12);
    returns("cy", task(id, NULL), "s2", OSF_THROUGH_AGAIN);
    assert_string_equal(steps_of(id), "2:Open:-");
}

static void a_substitute_returns_but_the_amendment_stays_the_applicants(void **state)
{
    osf_id id = apply(PROCESS("osflow:allow='return transfer'", TWO_TASKS), "{}");

    assert_ok(osf_workflow_set_substitute(
        as(NULL), &(osf_substitute){.user = "bo", .substitute = "hal", .until = engine.now + 1}, NULL, &err));
    returns("hal", task(id, NULL), NULL, OSF_THROUGH_AGAIN);
    assert_string_equal(tasks_of(id), "Amend:ann");
    assert_fails(osf_workflow_transfer_task(as("ann"), task(id, NULL), "cy", NULL, &err), OSF_EFORBIDDEN, "amend");
}

/* Each would otherwise leave a move behind, until the oldest were forgotten. */
static void any_number_of_returns_leaves_the_earlier_steps_as_targets(void **state)
{
    osf_id id = leave_at_its_last_step();

    for (int i = 0; i < 510; i++) {
        returns("ed", task(id, NULL), "b", i % 2 ? OSF_STRAIGHT_BACK : OSF_THROUGH_AGAIN);
        assert_ok(osf_workflow_do_named_action(as("cy"), id, "ok", NULL, &err));
    }
    assert_string_equal(targets_of("ed", task(id, NULL)), "b:cy a:bo -!:ann");
}

static void a_return_to_an_earlier_round_does_not_carry_new_entries_past_a_decision(void **state)
{
    osf_id id =
        apply(PROCESS(ALL_ALLOWED,
                      TASK("a", "bo", "long") "<decision name='long'><transition to='hr'><condition expr='#{days > "
                                              "3}'/></transition><transition to='b'/></decision>" TASK("hr", "di", "b")
                                                  TASK("b", "cy", "redo") TASK("redo", "ann", "a")),
              "{'days':2}");

    does("bo", id, "ok", "{}");
    does("cy", id, "ok", "{}");
    does("ann", id, "ok", "{'days':20,'reason':'flu'}");
    returns("bo", task(id, NULL), "b", OSF_THROUGH_AGAIN);
    assert_string_equal(tasks_of(id), "b:cy");
    assert_string_equal(variables_of(id), "{'days':2,'reason':'flu'}");
}

/* Unpacking the ballot of each vote would take over 60 MB here, and with all 1,000 signers more than a command has. */
static void a_return_from_a_large_ballot_unpacks_it_once(void **state)
{
    osf_buffer signers = {.arena = test_arena()};
    osf_return_targets *targets;

    for (int i = 0; i < 250; i++)
        osf_buffer_format(&signers, "%su%d", i ? "," : "", i);

    osf_id id = apply(PROCESS(ALL_ALLOWED, TASK("a", "bo", "b") "<task name='b' osflow:signers='${all}'>"
                                                                "<transition name='ok' to='end'/></task>"),
                      osf_arena_format(test_arena(), "{'all':'%s'}", osf_buffer_finish(&signers)));
    does("bo", id, "ok", "{}");
    for (int i = 1; i < 250; i++)
        does(osf_arena_format(test_arena(), "u%d", i), id, "ok", "{}");
    assert_ok(osf_workflow_return_targets(as("u0"), task(id, NULL), &targets, &err));
    assert_in_range(osf_result_arena((void *)kept(targets))->reserved, 1, 32 << 20);
}

static osf_status pay(osf_context *context, const osf_map *args, void *data)
{
    return OSF_OK;
}

static void an_action_with_outside_effects_is_not_withdrawn(void **state)
{
    assert_ok(osf_configuration_add_function(engine.configuration, "pay", pay, NULL, 0, &err));

    osf_id id = start(WORKFLOW(META BEGIN STEPS(STEP(1, ACTION(2, PRE(CLASS(function, "pay", "")), TO(1))))));
    assert_does("bo", id, 2);
    assert_fails(osf_workflow_withdraw(as("bo"), id, NULL, &err), OSF_EACTION, "cannot be undone");
}

static void a_return_survives_an_export(void **state)
{
    osf_id id = leave_at_its_last_step();
    FILE *export = tmpfile();

    returns("ed", task(id, NULL), "a", OSF_STRAIGHT_BACK);
    assert_ok(osf_store_export(engine.configuration, export, NULL, NULL, &err));
    engine_stop(NULL);
    engine_start(NULL);
    assert_int_equal(fseek(export, 0, SEEK_SET), 0);
    assert_ok(osf_store_restore(engine.configuration, export, "export", NULL, NULL, &err));
    assert_int_equal(fclose(export), 0);
    does("bo", id, "ok", "{'note':'seen'}");
    assert_string_equal(tasks_of(id), "c:ed");
    assert_ok(osf_store_verify(engine.configuration, NULL, NULL, &err));
}

static void a_long_trail_is_cut_but_keeps_the_applicant(void **state)
{
    osf_id id = start(WORKFLOW(
        META BEGIN STEPS(STEP(1, ACTION(2, "", TO_OWNER(2, "bo"))) STEP(2, ACTION(3, "", TO_OWNER(2, "bo"))))));

    assert_does("ann", id, 2);
    assert_string_equal(targets_of("bo", task(id, NULL)), "s1!:ann");
    for (int i = 0; i < 510; i++)
        assert_does("bo", id, 3);
    assert_string_equal(targets_of("bo", task(id, NULL)), "-!:ann");
    returns("bo", task(id, NULL), NULL, OSF_STRAIGHT_BACK);
    assert_ok(osf_workflow_resubmit(as("ann"), id, NULL, &err));
    assert_string_equal(steps_of(id), "1:Open:ann");
    assert_ok(osf_store_verify(engine.configuration, NULL, NULL, &err));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(a_step_goes_back_to_who_did_it_and_is_on_record),
        ENGINE_TEST(nothing_is_open_to_callers_until_it_is_allowed),
        ENGINE_TEST(straight_back_holds_only_while_the_route_does),
        ENGINE_TEST(an_applicant_without_a_step_amends_the_declared_inputs),
        ENGINE_TEST(an_applicant_with_a_step_gets_it_back_with_their_entries),
        ENGINE_TEST(a_join_that_reads_the_history_neither_hangs_nor_passes_early),
        ENGINE_TEST(an_action_is_withdrawn_with_all_that_it_started),
        ENGINE_TEST(an_action_with_outside_effects_is_not_withdrawn),
        ENGINE_TEST(a_return_survives_an_export),
    };
    const struct CMUnitTest in_memory[] = {
        ENGINE_TEST(a_multi_instance_step_starts_afresh),
        ENGINE_TEST(an_inclusive_join_waits_again_for_a_branch_that_is_reopened),
        ENGINE_TEST(a_migrated_request_can_still_go_back_to_its_applicant),
        ENGINE_TEST(a_return_into_a_multi_instance_sub_process_reopens_every_copy),
        ENGINE_TEST(only_what_followed_from_an_action_keeps_it_from_being_withdrawn),
        ENGINE_TEST(an_approval_does_not_stand_once_what_it_covers_has_changed),
        ENGINE_TEST(nobody_hears_of_a_step_that_is_skipped_on_the_way_straight_back),
        ENGINE_TEST(an_applicant_who_left_an_approvers_step_does_not_get_it_by_a_return),
        ENGINE_TEST(a_substitute_returns_but_the_amendment_stays_the_applicants),
        ENGINE_TEST(any_number_of_returns_leaves_the_earlier_steps_as_targets),
        ENGINE_TEST(a_return_to_an_earlier_round_does_not_carry_new_entries_past_a_decision),
        ENGINE_TEST(a_return_from_a_large_ballot_unpacks_it_once),
        ENGINE_TEST(a_long_trail_is_cut_but_keeps_the_applicant),
    };

    return cmocka_run_group_tests(in_memory, NULL, NULL) + RUN_ON_ALL_STORES(tests);
}
