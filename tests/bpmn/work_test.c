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
                                   "<f:formProperty id='shown' writable='false'/><c:formData><c:formField id='days' type='long'>"
                                   "<c:validation><c:constraint name='max' config='9'/></c:validation></c:formField></c:formData>"))));

    const char *offers = ask("{'op':'offers','id':%d,'as':'bo'}", (int)start(NULL));
    assert_contains(offers, "'name':'kind','type':'choice','required':true");
    assert_contains(offers, "'name':'days','type':'integer'");
    assert_null(strstr(offers, "shown"));
}

static void what_does_not_run_is_never_passed_over(void **state)
{
    static const struct {
        const char *source;
        osf_status status;
        const char *message;
    } cases[] = {
        {BPMN("\n<complexGateway id='a'/>"), OSF_EHANDLER, ":2: osflow does not run <complexGateway>"},
        {BPMN(ELEMENT("task", "a", "", "<standardLoopCharacteristics/>")), OSF_EHANDLER, "<standardLoopCharacteristics>"},
        {BPMN(ELEMENT("serviceTask", "a", "f:type='shell'", "")), OSF_EHANDLER, "with the type \"shell\""},
        {BPMN(ELEMENT("serviceTask", "a", "", "")), OSF_EHANDLER, "no class, expression or script"},
        {BPMN(ELEMENT("userTask", "a", "", EXTENSIONS("<z:taskDefinition xmlns:z='http://camunda.org/schema/zeebe/1.0'/>"))), OSF_EHANDLER, "<taskDefinition>"},
        {BPMN(THROW("a", "<compensateEventDefinition/>")), OSF_EHANDLER, "<compensateEventDefinition>"},
        {BPMN(USER("a") BORDER("b", "a", "<conditionalEventDefinition/>")), OSF_EDEFINITION, "<conditionalEventDefinition>"},
        {BPMN(USER("a") EXTENSIONS("<f:eventListener class='x'/>")), OSF_EDEFINITION, "<eventListener>"},
        {BPMN(ELEMENT("userTask", "a", "", EXTENSIONS(HEAR("task", "timeout", "")))), OSF_EDEFINITION, "the event \"timeout\""},
        {BPMN(USER("a") FLOW("a", "rets")), OSF_EDEFINITION, "no element has the id \"rets\""},
        {BPMN(USER("a") USER("a")), OSF_EDEFINITION, "already the id"},
        {BPMN(SUB("a", "rest", "")), OSF_EDEFINITION, "across the edge"},
        {BPMN(GATEWAY("parallel", "a") BORDER("b", "a", CLOCK("Duration", "P1D"))), OSF_EDEFINITION, "needs an activity"},
        {DEFINITIONS(""), OSF_EDEFINITION, "holds no <process>"},
    };
    osf_id id;

    for (size_t i = 0; i < OSF_COUNT(cases); i++)
        assert_fails(try_begin(cases[i].source, NULL, &id, &err), cases[i].status, cases[i].message);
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
        ENGINE_TEST(a_handler_gets_its_fields_and_may_raise_an_error),
        ENGINE_TEST(outside_workers_get_the_variables),
        ENGINE_TEST(scripts_data_objects_and_skips),
        ENGINE_TEST(form_properties_are_declared_inputs),
        ENGINE_TEST(what_does_not_run_is_never_passed_over),
        ENGINE_TEST(the_process_is_chosen_by_name_and_drawn_by_titles),
        ENGINE_TEST(a_migration_keeps_drops_and_adds_events),
        ENGINE_TEST(signers_vote_and_a_boundary_event_ends_their_round),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
