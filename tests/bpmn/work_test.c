/* Tasks, handlers and listeners; what the reader refuses; and the approval operations in BPMN. */
#include "tests/bpmn/fixture.h"

/* The reply to a request in JSON; in both, ' stands for ". */
static const char *ask(const char *format, ...) OSF_PRINTF(1, 2);
static const char *ask(const char *format, ...)
{
    va_list arguments;
    char *reply = NULL;

    va_start(arguments, format);
    char *request = osf_arena_vformat(test_arena(), format, arguments);
    va_end(arguments);
    for (char *at = request; (at = strchr(at, '\''));)
        *at = '"';
    osf_call(engine.configuration, request, &reply);
    assert_non_null(kept(reply));
    for (char *at = reply; (at = strchr(at, '"'));)
        *at = '\'';
    return reply;
}

#define assert_asks(part, ...) assert_contains(ask(__VA_ARGS__), part)

static osf_status pay(osf_context *context, const osf_map *args, void *data)
{
    if (osf_value_int(osf_map_get(args, "amount"), 0) > 100)
        return osf_context_raise(context, osf_value_text(osf_map_get(args, "code")));
    return osf_context_set_variable(context, "trace", osf_map_get(args, "code"));
}

/* clang-format off */
static void a_task_takes_its_people_and_details(void **state)
{
    osf_id id = begin(BPMN(ELEMENT("userTask", "a", "name='Check ${missing}' c:candidateUsers=\"${list}, ${n == 1 ? 'a,b' : ''}\" "
                                                    "f:dueDate='PT1H' f:priority='${n}'",
                                   "<documentation>No. ${n}</documentation><potentialOwner><resourceAssignmentExpression>"
                                   "<formalExpression>user(di), group(hr), staff</formalExpression>"
                                   "</resourceAssignmentExpression></potentialOwner>")), "{'list':['bo','cy'],'n':1}");
    const osf_task *task = snapshot_of(id)->tasks.items[0];

    assert_string_equal(task->name, "Check ${missing}");
    assert_string_equal(task->description, "No. 1");
    assert_string_equal(json_of(osf_list_value((osf_list *)task->candidate_users)), "['bo','cy','a','b','di']");
    assert_string_equal(json_of(osf_list_value((osf_list *)task->candidate_groups)), "['hr','staff']");
    assert_int_equal(task->due, engine.now + 3600000);
    assert_int_equal(task->priority, 1);
}

static void a_task_is_an_action_of_its_people_alone(void **state)
{
    osf_id id = begin(BPMN(ELEMENT("userTask", "a", "name='Approve' f:assignee='bo'", "") FLOW("a", "r")
                           ELEMENT("receiveTask", "r", "", "")), NULL);

    assert_string_equal(actions_of("bo", id), "2");
    assert_string_equal(actions_of("cy", id), "");
    assert_asks("'name':'Approve'", "{'op':'inbox','as':'bo'}");
    assert_refuses("cy", id, 2, OSF_EFORBIDDEN, "assigned to bo");
    assert_fails(osf_workflow_signal(as(NULL), id, NULL, "a", NULL, NULL, &err), OSF_EACTION, "no receive task a");
    assert_fails(osf_workflow_complete_task(as("bo"), (osf_task_ref){id, 0, "Approve"}, "reject", NULL, &err), OSF_EACTION, "its inputs decide");
    assert_ok(osf_workflow_do_named_action(as("bo"), id, "Approve", NULL, &err));
    assert_refuses("bo", id, 3, OSF_EACTION, "no such action");
    assert_does(NULL, id, 3);
    assert_at(id, "r");
}

static void only_candidate_starters_start(void **state)
{
    osf_id id;

    define(BPMN_WITH("f:candidateStarterGroups='staff, hr'", USER("a")));
    assert_fails(osf_workflow_initialize(as("bo"), "w", OSF_NO_ID, NULL, &id, &err), OSF_EFORBIDDEN, "candidate starters");
    assert_ok(osf_workflow_initialize(as("bo:hr"), "w", OSF_NO_ID, NULL, &id, &err));
}

static void listeners_run_in_order(void **state)
{
    osf_id id = begin(BPMN(EXTENSIONS(HEAR("execution", "start", "begin") HEAR("execution", "end", "finish"))
                           ELEMENT("userTask", "a", "f:assignee='bo'",
                                   EXTENSIONS(HEAR("execution", "end", "out") HEAR("execution", "start", "in")
                                              HEAR("task", "delete", "delete") HEAR("task", "complete", "complete")
                                              HEAR("task", "create", "create") HEAR("task", "assignment", "assign")
                                              "<f:taskListener event='create' expression=\"${task.setAssignee('cy')}\"/>"))
                           ELEMENT("sequenceFlow", "f", "sourceRef='a' targetRef='done'", EXTENSIONS(HEAR("execution", "take", "take")))), NULL);

    finish(id, "cy", "a", NULL);
    assert_string_equal(text_of(id, "trace"), "begin in assign create complete delete out take finish ");
}

static void each_of_many_copies_loses_only_its_own_tasks(void **state)
{
    osf_id id = begin(BPMN(SUB("a", "in", LOOP("", "<loopCardinality>40</loopCardinality>")
                               SUB("in", "x", ELEMENT("userTask", "x", "", EXTENSIONS(HEAR("task", "delete", ""))))
                               BORDER("stop", "in", EVENT("signal", "${loopCounter % 4 == 0 ? &quot;go&quot; : &quot;stay&quot;}")))), NULL);

    assert_ok(osf_workflow_broadcast(as(NULL), "go", NULL, &err));
    assert_int_equal(strlen(text_of(id, "trace")), 10);
    assert_int_equal(snapshot_of(id)->tasks.count, 30);
}

/* A copy of the list for each would be more than a command may allocate. */
static void thousands_of_copies_each_pick_from_a_list(void **state)
{
    osf_buffer inputs = {.arena = test_arena()};

    osf_buffer_text(&inputs, "{'users':['u0'");
    for (int i = 1; i < 5000; i++)
        osf_buffer_format(&inputs, ",'u%d'", i);
    osf_buffer_text(&inputs, "]}");

    osf_id id = begin(BPMN(ELEMENT("userTask", "a", "f:assignee='${users[loopCounter]}' name='${users.get(0)}'",
                                   LOOP("", "<loopCardinality>${users.size()}</loopCardinality>"))), osf_buffer_finish(&inputs));
    assert_string_equal(snapshot_of(id)->tasks.items[4999]->assignee, "u4999");
}

static void a_change_inside_a_larger_expression_is_not_stored(void **state)
{
    osf_id id = begin(BPMN(ELEMENT("serviceTask", "a", "f:expression='${lists[0].add(2) ? 1 : 0}'", "") FLOW("a", "rest")), "{'lists':[[1]]}");

    assert_contains(variables_of(id), "'lists':[[1]]");
}

static void each_task_that_is_cut_short_is_told_once(void **state)
{
    static const char source[] = BPMN(SUB("a", "x", LOOP("", "<loopCardinality>${n}</loopCardinality>")
                                          ELEMENT("userTask", "x", "", EXTENSIONS(HEAR("task", "delete", ""))))
                                      BORDER("late", "a", CLOCK("Duration", "P1D")) FLOW("late", "rest"));

    for (int copies = 2; copies < 100; copies += 50) {
        osf_id id = begin(source, osf_arena_format(test_arena(), "{'n':%d}", copies));
        fire(id);
        assert_int_equal(strlen(text_of(id, "trace")), copies);
        assert_at(id, "rest / rest:- /");
    }
}

static void a_handler_gets_its_fields_and_may_raise_an_error(void **state)
{
    static const char source[] = BPMN(ELEMENT("serviceTask", "a", "f:delegateExpression='${pay}'",
                                              EXTENSIONS("<f:field name='amount' expression='${n}'/>"
                                                         "<f:field name='code'><f:string>${POOR}</f:string></f:field>"))
                                      BORDER("poor", "a", "<errorEventDefinition/>") FLOW("poor", "rest"));
    osf_id id;

    assert_fails(try_begin(source, "{'n':1}", &id, &err), OSF_EHANDLER, "registered no class \"pay\"");
    assert_ok(osf_configuration_add_function(engine.configuration, "pay", pay, NULL, 0, &err));
    assert_string_equal(text_of(begin(source, "{'n':1}"), "trace"), "${POOR}");
    assert_at(begin(source, "{'n':101}"), "rest / rest:- /");
}

static void outside_workers_get_the_variables(void **state)
{
    osf_id id = begin(BPMN(ELEMENT("serviceTask", "a", "c:type='external' c:topic='bank'",
                                   EXTENSIONS("<c:inputOutput><c:inputParameter name='sum'>${n * 2}</c:inputParameter>"
                                              "<c:outputParameter name='trace'>${sum} ${ref}</c:outputParameter></c:inputOutput>"))
                           FLOW("a", "rest")), "{'n':2}");
    osf_jobs *jobs;

    assert_ok(osf_workflow_fetch_jobs(as(NULL), "bank", "w1", 1, 0, &jobs, &err));
    kept(jobs);
    assert_int_equal(osf_value_int(osf_map_get(jobs->items[0]->input, "sum"), 0), 4);
    assert_ok(osf_workflow_complete_job(as(NULL), id, jobs->items[0]->id, "w1", with("{'ref':'r'}"), &err));
    assert_string_equal(variables_of(id), "{'applicant':null,'n':2,'ref':'r','trace':'4 r'}");
}

static void scripts_data_objects_and_skips(void **state)
{
    osf_id id = begin(BPMN(ELEMENT("dataObject", "d", "name='n' itemSubjectRef='xsd:int'", EXTENSIONS("<f:value>4</f:value>"))
                           ELEMENT("scriptTask", "a", "scriptFormat='juel' f:resultVariable='trace'", "<script> ${n + 1}! </script>")
                           ELEMENT("userTask", "x", "f:skipExpression='${n == 4}'", "") FLOW("a", "x") FLOW("x", "rest")),
                      "{'_FLOWABLE_SKIP_EXPRESSION_ENABLED':true}");

    assert_string_equal(text_of(id, "trace"), "5!");
    assert_at(id, "rest / rest:- /");
}

static void form_properties_are_declared_inputs(void **state)
{
    define(BPMN(ELEMENT("userTask", "a", "f:assignee='bo'",
                        EXTENSIONS("<f:formProperty id='kind' type='enum' required='true'><f:value id='sick'/></f:formProperty>"
                                   "<f:formProperty id='shown' writable='false'/><c:formData><c:formField id='days' type='long' defaultValue='2'>"
                                   "<c:validation><c:constraint name='max' config='9'/></c:validation></c:formField></c:formData>"))));

    const char *offers = ask("{'op':'offers','id':%d,'as':'bo'}", (int)start(NULL));
    assert_contains(offers, "'name':'kind','type':'choice','required':true");
    assert_contains(offers, "'name':'days','type':'integer'");
    assert_contains(offers, "'max':9,'default':2");
    assert_null(strstr(offers, "shown"));
}

static void complete_as_person(osf_id id, const char *inputs)
{
    osf_map *members = osf_map_new(test_arena());
    osf_map *reply;

    assert_int_equal(osf_map_set(members, "id", osf_int(id)), OSF_OK);
    assert_int_equal(osf_map_set(members, "task", osf_text("a")), OSF_OK);

    osf_value given;
    assert_ok(osf_value_from_json(test_arena(), inputs, strlen(inputs), &given, &err));
    assert_int_equal(osf_map_set(members, "inputs", given), OSF_OK);
    assert_ok(osf_operation_run_as(osf_operation_find("complete"), engine.configuration, &(osf_principal){"bo", OSF_AS_USER},
                                   members, test_arena(), &reply, &err));
}

static void a_person_who_leaves_a_field_out_gets_its_default(void **state)
{
    static const char source[] = BPMN(ELEMENT("userTask", "a", "f:assignee='bo'",
        EXTENSIONS("<f:formProperty id='days' type='long' required='true' default='5'/><f:formProperty id='kept' default='new'/>"
                   "<f:formProperty id='sum' default='${days * 8} h' writable='false'/>"
                   "<c:formData><c:formField id='paid' type='boolean' defaultValue='true'/></c:formData>")));
    osf_id id = begin(source, "{'kept':'old'}");

    complete_as_person(id, "{\"paid\":false}");
    assert_string_equal(variables_of(id), "{'applicant':null,'days':5,'kept':'old','paid':false,'sum':'40 h','trace':''}");
    id = begin(source, NULL);
    finish(id, "bo", "a", NULL);
    assert_string_equal(variables_of(id), "{'applicant':null,'trace':''}");
}

static void a_local_variable_goes_along_with_its_token(void **state)
{
    osf_id id = begin(BPMN(ELEMENT("serviceTask", "a", "f:expression='cy' f:resultVariable='who' f:useLocalScopeForResultVariable='true'", "")
                           ELEMENT("userTask", "x", "f:assignee='${who}' f:taskCompleterVariableName='trace' f:taskIdVariableName='n'", "")
                           FLOW("a", "x")), NULL);
    int task = (int)snapshot_of(id)->tasks.items[0]->id;

    assert_at(id, "x / x:cy /");
    finish(id, "cy", "x", NULL);
    assert_string_equal(variables_of(id), osf_arena_format(test_arena(), "{'applicant':null,'n':%d,'trace':'cy'}", task));
}

static void a_call_can_keep_its_outputs_local_and_tell_its_id(void **state)
{
    static const char child[] = BPMN(MARK("a"));

    assert_ok(osf_configuration_define(engine.configuration, "child", child, strlen(child), &err));

    osf_id id = begin(BPMN(ELEMENT("callActivity", "a", "calledElement='child' f:inheritVariables='true' f:idVariableName='called' "
                                   "f:useLocalScopeForOutParameters='true'", EXTENSIONS("<f:out source='trace' target='who'/>"))
                           ELEMENT("userTask", "x", "f:assignee='${who}'", "") FLOW("a", "x")), NULL);
    assert_at(id, "x / x:a, /");
    assert_string_equal(variables_of(id), "{'applicant':null,'called':2,'trace':''}");
}

static const char *worked_out(const char *expression)
{
    const char *source = osf_arena_format(test_arena(), BPMN(ELEMENT("serviceTask", "a", "f:expression=\"%s\"", "")
                                                             FLOW("a", "b") ELEMENT("scriptTask", "b", "f:resultVariable='trace'", "<script>%s</script>")),
                                          "${people.add('cy')}", expression);

    return text_of(begin(source, "{'n':2,'people':['bo'],'blank':''}"), "trace");
}

static void expressions_have_the_functions_of_variables_and_keep_a_changed_list(void **state)
{
    assert_string_equal(worked_out("${people}!"), "[bo, cy]!");
    assert_string_equal(worked_out("${vars:getOrDefault(none, 7)} ${var:get('n')} ${variables:exists( none )}"), "7 2 false");
    assert_string_equal(worked_out("${var:eq(n, 2.0)} ${var:ne(n, 3)} ${var:ne(none, 3)} ${var:eq(none, null)}"), "true true false true");
    assert_string_equal(worked_out("${var:lt(n, 2)} ${var:lte(n, 2)} ${var:gt(n, 1)} ${var:gte(none, 0)}"), "false true true false");
    assert_string_equal(worked_out("${var:empty(blank)} ${var:notEmpty(people)}"), "true true");
    assert_string_equal(worked_out("${var:contains(people, 'bo', 'di')} ${var:containsAny(people, 'bo', 'di')}"), "false true");
    assert_string_equal(worked_out("var:get(n) ${'\\'var:get(n)'} ${n > 1 ? var:get(n) : 0}"), "var:get(n) 'var:get(n) 2");
}

static void record(const char *category, osf_log_level level, const char *message, void *lines)
{
    osf_buffer_format(lines, "%s\n", message);
}

static void what_loads_but_has_no_effect_is_logged(void **state)
{
    osf_buffer lines = {.arena = test_arena()};

    osf_set_log(record, OSF_LOG_WARNING, &lines);
    osf_id id = begin(BPMN(ELEMENT("userTask", "a", "name='Pay ${' f:owner='bo'", EXTENSIONS("<f:task-candidates-type/>"))
                           ELEMENT("startEvent", "t", "", CLOCK("Cycle", "R/P1D"))
                           "<subProcess triggeredByEvent='true'>" ELEMENT("startEvent", "m", "", EVENT("message", "m")) "</subProcess>"), NULL);
    osf_set_log(NULL, OSF_LOG_WARNING, NULL);

    const char *logged = osf_buffer_finish(&lines);
    assert_contains(logged, ":1: warning: the attribute owner of <userTask> has no effect");
    assert_contains(logged, "\"schedule t\"");
    assert_at(id, "a / Pay ${:- /");
}

static void what_does_not_run_is_never_passed_over(void **state)
{
    static const struct {
        const char *source;
        const char *message;
    } cases[] = {
        {BPMN("\n<complexGateway id='a'/>"), ":2: osflow does not run <complexGateway>"},
        {BPMN(ELEMENT("task", "a", "", "<standardLoopCharacteristics/>")), "<standardLoopCharacteristics>"},
        {BPMN(ELEMENT("serviceTask", "a", "f:type='shell'", "")), "with the type \"shell\""},
        {BPMN(ELEMENT("serviceTask", "a", "", "")), "no class, expression or script"},
        {BPMN(ELEMENT("userTask", "a", "", EXTENSIONS("<z:taskDefinition xmlns:z='http://camunda.org/schema/zeebe/1.0'/>"))), "<taskDefinition>"},
        {BPMN(THROW("a", "<compensateEventDefinition/>")), "<compensateEventDefinition>"},
        {BPMN(USER("a") BORDER("b", "a", "<conditionalEventDefinition/>")), "<conditionalEventDefinition>"},
        {BPMN(USER("a") EXTENSIONS("<f:eventListener class='x'/>")), "<eventListener>"},
        {BPMN(ELEMENT("userTask", "a", "", EXTENSIONS(HEAR("task", "timeout", "")))), "the event \"timeout\""},
        {BPMN(USER("a") FLOW("a", "rets")), "no element has the id \"rets\""},
        {BPMN(ELEMENT("businessRuleTask", "a", "c:decisionRef='risk'", "")), "with a DMN decision"},
        {BPMN(ELEMENT("scriptTask", "a", "scriptFormat='groovy'", "\n<script>1</script>")), ":2: osflow cannot run this script"},
        {BPMN(USER("a") WHEN("a", "rest", "${task:get(id)}")), "cannot run this expression"},
        {BPMN(USER("a") WHEN("a", "rest", "days > 2")), "<conditionExpression> with plain text"},
        {BPMN(SUB("a", "x", USER("x") "<standardLoopCharacteristics/>")), "<standardLoopCharacteristics>"},
        {BPMN(ELEMENT("userTask", "a", "", EXTENSIONS("<f:formProperty id='n' type='long' default='x'/>"))), "default of \"n\""},
        {BPMN(USER("a") USER("a")), "already the id"},
        {BPMN(SUB("a", "rest", "")), "across the edge"},
        {BPMN(GATEWAY("parallel", "a") BORDER("b", "a", CLOCK("Duration", "P1D"))), "needs an activity"},
        {DEFINITIONS(""), "holds no <process>"},
    };

    for (size_t i = 0; i < OSF_COUNT(cases); i++)
        assert_fails(try_define(cases[i].source, &err), OSF_EDEFINITION, cases[i].message);
}

static void the_process_is_chosen_by_name_and_drawn_by_titles(void **state)
{
    define(DEFINITIONS("<process id='other'><startEvent id='o'/></process><process id='w'><laneSet><lane name='Office'>"
                       "<flowNodeRef>x</flowNodeRef></lane></laneSet><startEvent id='s'/>" FLOW("s", "x")
                       ELEMENT("userTask", "x", "name='Review' f:formKey='forms/x'", "") "</process>"));
    assert_asks("'name':'Review','form':'forms/x','lane':'Office'", "{'op':'describe','workflow':'w'}");
    assert_asks("Review", "{'op':'graph-workflow','workflow':'w'}");
    assert_null(strstr(ask("{'op':'graph-workflow','workflow':'w'}"), "s-x"));
}

static void a_migration_keeps_drops_and_adds_events(void **state)
{
    osf_id id = begin(BPMN(USER("a") BORDER("late", "a", CLOCK("Duration", "P1D")) BORDER("gone", "a", EVENT("message", "old"))), NULL);
    osf_time due = snapshot_of(id)->jobs.items[0]->due;

    define(BPMN(ELEMENT("userTask", "a", "", LOOP("", "<loopCardinality>2</loopCardinality>"))));
    assert_asks("not multi-instance in the same way", "{'op':'migrate','id':%d}", (int)id);
    define(BPMN(ELEMENT("userTask", "a", "name='New'", "") BORDER("late", "a", CLOCK("Duration", "P2D"))
                BESIDE("gone", "a", EVENT("message", "new")) FLOW("late", "rest")));
    assert_asks("'ok':true", "{'op':'migrate','id':%d}", (int)id);
    assert_at(id, "a / New:- / timer");
    assert_int_equal(snapshot_of(id)->jobs.items[0]->due, due);
    assert_asks("invalid-action", "{'op':'message','id':%d,'name':'old'}", (int)id);
    assert_asks("'ok':true", "{'op':'message','id':%d,'name':'new'}", (int)id);
    fire(id);
    assert_at(id, "rest / rest:- /");
}

static void signers_vote_and_a_boundary_event_ends_their_round(void **state)
{
    static const char source[] = BPMN(ELEMENT("userTask", "a", "osflow:signers='bo,cy' osflow:approve-if='${ok}'", "")
                                      ELEMENT("userTask", "x", "f:assignee='cy' osflow:skip-repeated='true'", "")
                                      FLOW("a", "x") FLOW("x", "done") BORDER("late", "a", CLOCK("Duration", "P1D")) FLOW("late", "rest"));
    osf_id id = begin(source, NULL);

    assert_ok(osf_workflow_do_named_action(as("bo"), id, "a", with("{'ok':true}"), &err));
    assert_at(id, "a / a:cy / timer");
    assert_ok(osf_workflow_complete_task(as("cy"), (osf_task_ref){id, 0, "a"}, NULL, with("{'ok':true}"), &err));
    assert_at(id, "done");
    id = begin(source, NULL);
    fire(id);
    assert_at(id, "rest / rest:- /");
    finish(id, NULL, "rest", NULL);
    assert_at(id, "done");
}
/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(a_task_takes_its_people_and_details),
        ENGINE_TEST(a_task_is_an_action_of_its_people_alone),
        ENGINE_TEST(only_candidate_starters_start),
        ENGINE_TEST(listeners_run_in_order),
        ENGINE_TEST(each_of_many_copies_loses_only_its_own_tasks),
        ENGINE_TEST(thousands_of_copies_each_pick_from_a_list),
        ENGINE_TEST(a_change_inside_a_larger_expression_is_not_stored),
        ENGINE_TEST(each_task_that_is_cut_short_is_told_once),
        ENGINE_TEST(a_handler_gets_its_fields_and_may_raise_an_error),
        ENGINE_TEST(outside_workers_get_the_variables),
        ENGINE_TEST(scripts_data_objects_and_skips),
        ENGINE_TEST(form_properties_are_declared_inputs),
        ENGINE_TEST(a_person_who_leaves_a_field_out_gets_its_default),
        ENGINE_TEST(a_local_variable_goes_along_with_its_token),
        ENGINE_TEST(a_call_can_keep_its_outputs_local_and_tell_its_id),
        ENGINE_TEST(expressions_have_the_functions_of_variables_and_keep_a_changed_list),
        ENGINE_TEST(what_loads_but_has_no_effect_is_logged),
        ENGINE_TEST(what_does_not_run_is_never_passed_over),
        ENGINE_TEST(the_process_is_chosen_by_name_and_drawn_by_titles),
        ENGINE_TEST(a_migration_keeps_drops_and_adds_events),
        ENGINE_TEST(signers_vote_and_a_boundary_event_ends_their_round),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
