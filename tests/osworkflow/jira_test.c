/* Descriptors in the shape that Jira exports. */
#include "tests/support/descriptors.h"
#include "tests/support/engine.h"

/* clang-format off */
#define JIRA(kind, name, args) CLASS(kind, "com.atlassian.jira.workflow." #kind "." name, args)
#define EVENT(id) JIRA(function, "event.FireIssueEventFunction", ARG("eventTypeId", #id))
#define FIELD(name, value) JIRA(function, "issue.UpdateIssueFieldFunction", ARG("field.name", name) ARG("field.value", value))
#define MOVE(step, functions) \
    RESULT("old-status='null' status='null' step='" #step "'", \
           POST(functions JIRA(function, "issue.UpdateIssueStatusFunction", "") \
                JIRA(function, "misc.CreateCommentFunction", "") JIRA(function, "issue.GenerateChangeHistoryFunction", "") \
                JIRA(function, "issue.IssueReindexFunction", "")))
#define CREATE(content, functions) \
    INITIAL(ACTION(1, content, GO("step='1'", POST(functions JIRA(function, "issue.IssueCreateFunction", "") EVENT(1)))))
#define EXPORT(content) WORKFLOW("<meta name='jira.description'/>" content)
#define BOARD(actions) EXPORT(CREATE("", "") GLOBAL(actions) STEPS(STEP(1, "") STEP(2, "")))

static osf_id create(const char *caller, const char *fields)
{
    osf_id id;

    assert_ok(osf_workflow_initialize(as(caller), "w", 1, with(fields), &id, &err));
    return id;
}

static void global_actions_keep_only_an_export_open(void **state)
{
    osf_id id = start(BOARD(ACTION(2, "", MOVE(2, "")) ACTION(3, "", MOVE(1, ""))));

    assert_does("ann", id, 2);
    assert_string_equal(steps_of(id), "2:-:-");
    assert_string_equal(text_of(id, "status"), "s2");
    assert_does("ann", id, 3);
    assert_string_equal(history_of(id), "2:-:3:ann 1:-:2:ann");

    id = start(WORKFLOW(BEGIN GLOBAL(ACTION(2, "", TO(1))) STEPS(STEP(1, ""))));
    assert_does("ann", id, 2);
    assert_int_equal(entry_of(id)->state, OSF_COMPLETED);

    id = start(EXPORT(CREATE("", "") STEPS(STEP(1, ACTION(2, "", MOVE(2, ""))) STEP(2, ""))));
    assert_does("ann", id, 2);
    assert_int_equal(entry_of(id)->state, OSF_COMPLETED);
}

static void a_looped_transition_keeps_the_status(void **state)
{
    osf_id id = start(BOARD(ACTION(2, "", MOVE(2, "")) ACTION(3, "", MOVE(-1, "")) ACTION(4, "", MOVE(0, ""))));

    for (int action = 2; action <= 4; action++) {
        assert_does("ann", id, action);
        assert_string_equal(steps_of(id), "2:-:-");
    }
}

static void creating_keeps_the_inputs_as_fields(void **state)
{
    define(EXPORT(CREATE("", FIELD("priority", "3")) STEPS(STEP(1, ""))));

    osf_id id = create("ann", "{'summary':'x','assignee':1007,'priority':'1','reporter':'eve','status':'Done'}");
    assert_string_equal(variables_of(id), "{'assignee':1007,'priority':'3','reporter':'ann','status':'s1','summary':'x'}");
    assert_string_equal(steps_of(id), "1:Open:1007");
}

static void fields_are_set_and_cleared(void **state)
{
    osf_id id = start(BOARD(ACTION(2, "", MOVE(2, FIELD("resolution", "10000") FIELD("by", "%%CURRENT_USER%%")))
                            ACTION(3, "", MOVE(1, FIELD("resolution", "") FIELD("absent", "")))));

    assert_does("bo", id, 2);
    assert_string_equal(text_of(id, "resolution"), "10000");
    assert_does("bo", id, 3);
    assert_string_equal(variables_of(id), "{'by':'bo','reporter':'ann','status':'s1'}");
}

static void the_assignee_owns_each_step_until_reassigned(void **state)
{
    define(EXPORT(CREATE("", JIRA(function, "issue.AssignToLeadFunction", ""))
                  GLOBAL(ACTION(2, "", MOVE(1, ""))
                         ACTION(3, "", MOVE(1, JIRA(function, "issue.AssignToCurrentUserFunction", "")))
                         ACTION(4, "", MOVE(1, FIELD("assignee", "")))
                         ACTION(5, "", MOVE(1, FIELD("assignee", "-1"))))
                  STEPS(STEP(1, ""))));

    static const char *const after[] = {"1:-:lee", "1:-:bo", "1:-:-", "1:-:lee"};
    osf_id id = create("ann", "{'lead':'lee'}");
    assert_string_equal(steps_of(id), "1:Open:lee");
    for (int action = 2; action <= 5; action++) {
        assert_ok(osf_workflow_do_action(as("bo"), id, action, with("{'lead':'eve'}"), &err));
        assert_string_equal(steps_of(id), after[action - 2]);
    }
    assert_string_equal(steps_of(create("ann", "{}")), "1:Open:-");
}

static void a_permission_is_a_group_under_either_name(void **state)
{
    osf_id id;

    define(EXPORT(CREATE(VALIDATORS(JIRA(validator, "PermissionValidator", ARG("permission", "Create Issue"))), "")
                  GLOBAL(ACTION(2, ONLY(JIRA(condition, "PermissionCondition", ARG("permissionKey", "CLOSE_ISSUES"))), MOVE(1, ""))
                         ACTION(3, ONLY(JIRA(condition, "AlwaysFalseCondition", "")), MOVE(1, "")))
                  STEPS(STEP(1, ""))));
    assert_fails(osf_workflow_initialize(as("ann"), "w", 1, NULL, &id, &err), OSF_EFORBIDDEN, "\"Create Issue\"");
    assert_fails(osf_workflow_initialize(as(NULL), "w", 1, NULL, &id, &err), OSF_EFORBIDDEN, "\"Create Issue\"");
    id = create("ann:CREATE_ISSUES", "{}");
    assert_string_equal(actions_of("ann:CREATE_ISSUES", id), "");
    assert_string_equal(actions_of("ann:CLOSE_ISSUES", id), "2");
    assert_string_equal(actions_of("ann:Close Issue", id), "2");
}

static void subtasks_block_until_each_has_a_listed_status(void **state)
{
    define(BOARD(ACTION(2, ONLY(JIRA(condition, "SubTaskBlockingCondition", ARG("statuses", "5, 60"))), MOVE(2, ""))));
    assert_string_equal(actions_of("ann", create("ann", "{}")), "2");
    assert_string_equal(actions_of("ann", create("ann", "{'subtasks':[5,'60']}")), "2");
    assert_string_equal(actions_of("ann", create("ann", "{'subtasks':[5,6]}")), "");
    assert_refuses("ann", create("ann", "{'subtasks':'5'}"), 2, OSF_EHANDLER, "must be a list");
}

static void hear(const osf_event *event, void *heard)
{
    if (event->kind == OSF_EVENT_CUSTOM)
        osf_buffer_format(heard, "%s ", event->name);
}

static void events_reach_listeners(void **state)
{
    osf_buffer heard = {.arena = test_arena()};

    assert_ok(osf_configuration_add_listener(engine.configuration, hear, &heard, &err));
    assert_does("ann", start(BOARD(ACTION(2, "", MOVE(2, EVENT(4) EVENT(10002))))), 2);
    assert_string_equal(osf_buffer_finish(&heard), "issue-created issue-resolved issue-event-10002 ");
}
/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(global_actions_keep_only_an_export_open),
        ENGINE_TEST(a_looped_transition_keeps_the_status),
        ENGINE_TEST(creating_keeps_the_inputs_as_fields),
        ENGINE_TEST(fields_are_set_and_cleared),
        ENGINE_TEST(the_assignee_owns_each_step_until_reassigned),
        ENGINE_TEST(a_permission_is_a_group_under_either_name),
        ENGINE_TEST(subtasks_block_until_each_has_a_listed_status),
        ENGINE_TEST(events_reach_listeners),
    };

    return cmocka_run_group_tests_name("Jira exports", tests, NULL, NULL);
}
