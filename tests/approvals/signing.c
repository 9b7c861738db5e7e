#include "tests/approvals/signing.h"

#include "tests/support/descriptors.h"

#define FORMAT(...) osf_arena_format(test_arena(), __VA_ARGS__)

static signing_language in_use;

static const char *write_rules(signing_language language, const char *rules)
{
    char *rest = FORMAT("%s", rules ? rules : "");
    const char *written = "";

    for (char *text; (text = strsep(&rest, ";")) && *text;) {
        const char *name = strsep(&text, "=");
        written = language == IN_OSWORKFLOW ? FORMAT("%s<meta name='osflow.%s'>%s</meta>", written, name, text)
                                            : FORMAT("%s osflow:%s='%s'", written, name, text);
    }
    return written;
}

/* clang-format off */
#define OSW_ACTION(id, name, step) \
    "<action id='" #id "' name='" name "'>" ONLY(CLASS(condition, "com.opensymphony.workflow.util.AllowOwnerOnlyCondition", "")) \
    "<results>" TO_OWNER(step, "bo") "</results></action>"
#define OSW_REST(id, name) "<step id='" #id "' name='" name "'><actions>" ACTION(9##id, "", TO(id)) "</actions></step>"

static const char *osworkflow(const char *review, const char *second, bool has_second)
{
    return FORMAT(
        WORKFLOW(INITIAL(ACTION(1, "<pre-functions>" SCRIPT(function, "propertySet.setObject(\"list\", transientVars.get(\"list\"))") "</pre-functions>",
                                TO_OWNER(1, "bo")))
        STEPS("<step id='1' name='review'>%s<actions>%s" OSW_ACTION(3, "reject", 4) "</actions></step>"
              "<step id='2' name='second'>%s<actions>" OSW_ACTION(4, "approve", 3) OSW_ACTION(5, "reject", 4) "</actions></step>"
              OSW_REST(3, "granted") OSW_REST(4, "refused"))),
        review, has_second ? OSW_ACTION(2, "approve", 2) : OSW_ACTION(2, "approve", 3), second);
}

#define JPDL_WAYS(next) "<transition name='approve' to='" next "'/><transition name='reject' to='refused'/>"
#define JPDL_RESTS "<state name='granted'/><state name='refused'/>"
#define JPDL3_TASK(name, next) \
    "<task-node name='" name "'%s><task name='" name "'><assignment actor-id='bo'/></task>" JPDL_WAYS(next) "</task-node>"

static const char *jpdl3(const char *review, const char *second, bool has_second)
{
    return FORMAT("<process-definition xmlns:osflow='urn:osflow'><start-state name='start'><transition to='review'/></start-state>"
                  JPDL3_TASK("review", "%s") JPDL3_TASK("second", "granted") JPDL_RESTS "</process-definition>",
                  review, has_second ? "second" : "granted", second);
}

static const char *jpdl4(const char *review, const char *second, bool has_second)
{
    return FORMAT("<process name='w' xmlns:osflow='urn:osflow'><start><transition to='review'/></start>"
                  "<task name='review' assignee='bo'%s>" JPDL_WAYS("%s") "</task>"
                  "<task name='second' assignee='bo'%s>" JPDL_WAYS("granted") "</task>" JPDL_RESTS "</process>",
                  review, has_second ? "second" : "granted", second);
}

#define BPMN_TASK(name, next) \
    "<userTask id='" name "' flowable:assignee='bo'%s/><exclusiveGateway id='" name "-end' default='" name "-no'/>" \
    "<sequenceFlow id='" name "-done' sourceRef='" name "' targetRef='" name "-end'/>" \
    "<sequenceFlow id='" name "-no' sourceRef='" name "-end' targetRef='refused'/>" \
    "<sequenceFlow id='" name "-yes' sourceRef='" name "-end' targetRef='" next "'>" \
    "<conditionExpression>${ok}</conditionExpression></sequenceFlow>"

static const char *bpmn(const char *review, const char *second, bool has_second)
{
    return FORMAT(SIGNING_BPMN(BPMN_TASK("review", "%s") BPMN_TASK("second", "granted") "<receiveTask id='granted'/><receiveTask id='refused'/>"),
                  FORMAT("%s osflow:approve-if='${ok}'", review), has_second ? "second" : "granted", second);
}
/* clang-format on */

const char *signing_source(signing_language language, const char *of_review, const char *of_second)
{
    static const char *(*const writers[])(const char *, const char *, bool) = {osworkflow, jpdl3, jpdl4, bpmn};

    return writers[language](write_rules(language, of_review), write_rules(language, of_second), of_second != NULL);
}

osf_status signing_try_start(signing_language language, const char *of_review, const char *of_second, const char *list,
                             osf_id *id, osf_error **err)
{
    in_use = language;
    define(signing_source(language, of_review, of_second));
    OSF_TRY(osf_workflow_initialize(as("ann"), "w", OSF_NO_ID, with(FORMAT("{'list':%s}", list)), id, err));
    return language == IN_JPDL3 ? osf_workflow_signal(as("ann"), *id, NULL, NULL, NULL, NULL, err) : OSF_OK;
}

osf_id signing_start(signing_language language, const char *of_review, const char *list)
{
    osf_id id = 0;

    assert_ok(signing_try_start(language, of_review, NULL, list, &id, &err));
    return id;
}

osf_status signing_vote(osf_id id, const char *caller, bool approves, bool completes, osf_error **err)
{
    const char *action = approves ? "approve" : "reject";

    if (in_use == IN_BPMN) {
        const osf_inputs *answer = with(approves ? "{'ok':true}" : "{'ok':false}");
        return completes ? osf_workflow_complete_task(as(caller), (osf_task_ref){id, 0, "review"}, NULL, answer, err)
                         : osf_workflow_do_named_action(as(caller), id, "review", answer, err);
    }
    return completes ? osf_workflow_complete_task(as(caller), (osf_task_ref){id, 0, "review"}, action, NULL, err)
                     : osf_workflow_do_named_action(as(caller), id, action, NULL, err);
}

const char *signing_place(osf_id id)
{
    const osf_steps *steps = &snapshot_of(id)->steps;

    assert_int_equal(steps->count, 1);
    return steps->items[0]->name;
}

const char *signing_inboxes(osf_id id, const char *users)
{
    char *rest = FORMAT("%s", users);
    const char *found = "";

    for (const char *user; (user = strsep(&rest, " "));) {
        osf_inbox *inbox;
        assert_ok(osf_workflow_inbox(as(user), NULL, 1000, &inbox, &err));
        for (size_t i = 0; i < inbox->count; i++)
            if (inbox->items[i]->entry->id == id)
                found = FORMAT("%s%s%s", found, *found ? " " : "", user);
        osf_free(inbox);
    }
    return found;
}
