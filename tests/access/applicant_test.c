/* A person neither decides on their own request nor chooses who does. */
#include "tests/access/fixture.h"

#define JPDL4(rules, activities) \
    "<process name='p' xmlns='http://jbpm.org/4.4/jpdl' xmlns:o='urn:osflow' " rules "><start><transition to='t'/>" \
    "</start>" activities "<end name='end'/></process>"
#define TASK(people, way) "<task name='t' " people "><transition name='" way "' to='end'/></task>"
#define JPDL3(people) \
    "<process-definition name='p' xmlns:o='urn:osflow'><start-state name='s'><transition to='n'/></start-state>" \
    "<task-node name='n'><task name='t'><assignment " people "/></task><transition name='ok' to='end'/></task-node>" \
    "<end-state name='end'/></process-definition>"
#define BPMN(people) \
    "<definitions xmlns='http://www.omg.org/spec/BPMN/20100524/MODEL' xmlns:f='http://flowable.org/bpmn' " \
    "xmlns:o='urn:osflow'><process id='p'><startEvent id='s'/><sequenceFlow id='f' sourceRef='s' targetRef='t'/>" \
    "<userTask id='t' name='t' " people "/></process></definitions>"
#define STEPS(rules, owner, action, restriction) \
    "<workflow>" rules "<initial-actions><action id='1' name='go'><results><unconditional-result old-status='a' " \
    "status='b' step='1' " owner "/></results></action></initial-actions><steps><step id='1' name='t'><actions>" \
    "<action id='2' name='" action "'>" restriction "<results><unconditional-result old-status='a' status='b' " \
    "step='2'/></results></action></actions></step><step id='2' name='end'/></steps></workflow>"
#define ONLY(type, arguments) \
    "<restrict-to><conditions><condition type='" type "'>" arguments "</condition></conditions></restrict-to>"
#define ONLY_MANAGERS \
    ONLY("class", "<arg name='class.name'>com.opensymphony.workflow.util.OSUserGroupCondition</arg>" \
                  "<arg name='group'>managers</arg>")
#define ONLY_ANN ONLY("beanshell", "<arg name='script'>context.getCaller().equals(\"ann\")</arg>")
#define ALLOWED "<meta name='osflow.allow'>self-approval</meta>"

typedef struct sample {
    const char *source;
    const char *action; /* of an OSWorkflow step; NULL for the task */
    const char *decider;
} sample;

static const char *with_id(osf_id id, const char *members)
{
    return osf_arena_format(test_arena(), "{'id':%d,%s}", (int)id, members);
}

static osf_status try_decide(const char *who, osf_id id, const sample *each, osf_error **err)
{
    const char *members = each->action ? osf_arena_format(test_arena(), "'action':'%s'", each->action) : "'task':'t'";

    return try_ask(who, each->action ? "do" : "complete", with_id(id, members), &(osf_map *){NULL}, err);
}

static void apply(const char *source, osf_id id)
{
    join("managers", "ann");
    join("managers", "bo");
    define(source);
    assert_may("ann", "initialize", "{'workflow':'w'}");
    if (strstr(source, "start-state"))
        assert_may("ann", "do", with_id(id, "'action':'n'"));
}

static void the_applicant_does_not_decide_in_any_language(void **state)
{
    static const sample samples[] = {
        {JPDL4("", TASK("candidate-groups='managers'", "ok")), NULL, "bo"},
        {JPDL4("", TASK("candidate-users='ann,bo'", "ok")), NULL, "bo"},
        {JPDL4("", TASK("assignee='ann'", "approve")), NULL, NULL},
        {JPDL4("", TASK("o:signers='ann'", "ok")), NULL, NULL},
        {JPDL3("pooled-actors='managers'"), NULL, "bo"},
        {BPMN("f:candidateGroups='managers'"), NULL, "bo"},
        {BPMN("f:assignee='ann' o:approve-if='${true}'"), NULL, NULL},
        {STEPS("", "", "pass", ""), "pass", "!root"},
        {STEPS("", "owner='managers'", "pass", ""), "pass", "bo"},
        {STEPS("", "", "pass", ONLY_MANAGERS), "pass", "bo"},
        {STEPS("", "owner='ann'", "approve", ""), "approve", NULL},
        {STEPS("", "", "approve", ONLY_ANN), "approve", NULL},
    };

    for (size_t i = 0; i < OSF_COUNT(samples); i++) {
        osf_id id = (osf_id)i + 1;
        apply(samples[i].source, id);
        assert_string_equal(offers_of("ann", id), "");
        assert_contains(ask("ann", "inbox", "{}"), "'items':[]");
        assert_fails(try_decide("ann", id, &samples[i], &err), OSF_EFORBIDDEN, "");
        assert_fails(try_decide("!ann", id, &samples[i], &err), OSF_EFORBIDDEN, "applicant");
        if (samples[i].decider)
            assert_ok(try_decide(samples[i].decider, id, &samples[i], &err));
    }
}

static void the_applicant_does_their_own_work_and_what_is_allowed(void **state)
{
    enum { IN_INBOX = 3 }; /* the others wait for somebody else, or for nobody */
    static const sample samples[] = {
        {JPDL4("", TASK("assignee='ann'", "submit")), NULL, NULL},
        {JPDL4("o:allow='self-approval'", TASK("candidate-groups='managers'", "approve")), NULL, NULL},
        {STEPS("", "owner='ann'", "submit", ""), "submit", NULL},
        {STEPS("", "owner='bo'", "cancel", ONLY_ANN), "cancel", NULL},
        {STEPS(ALLOWED, "", "approve", ""), "approve", NULL},
    };

    for (size_t i = 0; i < OSF_COUNT(samples); i++) {
        apply(samples[i].source, (osf_id)i + 1);
        assert_true((strstr(ask("ann", "inbox", "{}"), "'items':[]") == NULL) == (i < IN_INBOX));
        assert_ok(try_decide("ann", (osf_id)i + 1, &samples[i], &err));
    }
}

static void an_approval_that_falls_to_the_applicant_is_not_theirs_to_pass_on(void **state)
{
    apply(JPDL4("o:allow='transfer, add-signer'", TASK("assignee='ann'", "approve")), 1);
    join("staff", "eve");
    assert_may_not("ann", "transfer", "{'id':1,'to':'eve'}", OSF_EFORBIDDEN, "ann is the applicant");
    assert_may_not("ann", "add-signer", "{'id':1,'signer':'eve'}", OSF_EFORBIDDEN, "ann is the applicant");
    assert_may("ann", "set-substitute", "{'substitute':'eve','until':'2030-01-01'}");
    assert_may_not("eve", "complete", "{'id':1,'task':'t'}", OSF_ENOTFOUND, "no instance");
    assert_may("!root", "transfer", "{'id':1,'to':'bo'}");
    assert_may_not("bo", "add-signer", "{'id':1,'signer':'ann'}", OSF_EFORBIDDEN, "ann is the applicant");
    assert_may("bo", "complete", "{'id':1,'task':'t'}");
}

static void a_group_signs_without_the_applicant(void **state)
{
    apply(JPDL4("", TASK("o:signer-groups='managers'", "ok")), 1);
    assert_may("bo", "complete", "{'id':1,'task':'t'}");
    assert_int_equal(entry_of(1)->state, OSF_COMPLETED);
}

static void a_copy_gives_no_action_where_nobody_is_named(void **state)
{
    apply(STEPS("<meta name='osflow.allow'>cc</meta>", "", "pass", ""), 1);
    assert_may("ann", "cc", "{'id':1,'to':['bo']}");
    assert_may_not("bo", "do", "{'id':1,'action':'pass'}", OSF_EFORBIDDEN, "is for an administrator");
}

static void the_users_whom_a_person_names_exist(void **state)
{
    static const char *const requests[][2] = {
        {"transfer", "{'id':1,'to':'typo'}"},
        {"delegate", "{'id':1,'to':'typo'}"},
        {"cc", "{'id':1,'to':['bo','typo']}"},
        {"add-signer", "{'id':1,'signer':'typo'}"},
        {"set-substitute", "{'substitute':'typo','until':'2030-01-01'}"},
    };

    apply(
        JPDL4("o:allow='transfer, delegate, cc, add-signer' o:inputs='a: user; b: users'", TASK("assignee='bo'", "ok")),
        1);
    for (size_t i = 0; i < OSF_COUNT(requests); i++)
        assert_may_not("bo", requests[i][0], requests[i][1], OSF_EARGUMENT, "there is no user \"typo\"");
    assert_contains(ask("ann", "initialize", "{'workflow':'w','inputs':{'a':'ann','b':'bo, typo'}}"),
                    "[{'field':'a','message':'must not name the applicant'},{'field':'b','message':'must name a user");
    assert_may(NULL, "initialize", "{'workflow':'w','as':'ann','inputs':{'a':'ann','b':'typo'}}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(the_applicant_does_not_decide_in_any_language),
        ENGINE_TEST(the_applicant_does_their_own_work_and_what_is_allowed),
        ENGINE_TEST(an_approval_that_falls_to_the_applicant_is_not_theirs_to_pass_on),
        ENGINE_TEST(a_group_signs_without_the_applicant),
        ENGINE_TEST(a_copy_gives_no_action_where_nobody_is_named),
        ENGINE_TEST(the_users_whom_a_person_names_exist),
    };

    return run_on_memory_and_sqlite(tests, OSF_COUNT(tests));
}
