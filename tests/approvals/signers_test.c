/* Countersign, added signers and skipped approvers, in each language and on each store. */
#include "tests/approvals/signing.h"
#include "tests/support/descriptors.h"

#define LISTED "signers=${list}"
#define ABC "['a','b','c']"
#define EVERYBODY "a b c d x y bo"
#define CHANGEABLE "allow=add-signer, remove-signer"
#define JPDL4(content) \
    "<process name='w' xmlns:osflow='urn:osflow'><start><transition to='review'/></start>" content "</process>"

#define assert_waits_for(id, users) assert_string_equal(signing_inboxes(id, EVERYBODY), users)
#define assert_at(id, step) assert_string_equal(signing_place(id), step)

static osf_status add(osf_id id, const char *caller, const char *signer, osf_signer_place place, osf_error **err)
{
    return osf_workflow_add_signer(as(caller), (osf_task_ref){id, 0, "review"}, signer, place, NULL, err);
}

static osf_status drop(osf_id id, const char *caller, const char *signer, osf_error **err)
{
    return osf_workflow_remove_signer(as(caller), (osf_task_ref){id, 0, NULL}, signer, NULL, err);
}

static size_t count_actions(osf_id id, const char *caller)
{
    osf_actions *actions;

    assert_ok(osf_workflow_available_actions(as(caller), id, NULL, &actions, &err));
    return ((const osf_actions *)kept(actions))->count;
}

/* "ACTION:CALLER ..." for the happenings of that kind, oldest first; a task that was cancelled is "-:-". */
static const char *deeds_of(osf_id id, const char *kind)
{
    const char *text = "";
    osf_timeline *timeline;

    assert_ok(osf_workflow_timeline(as(NULL), id, 0, 100, &timeline, &err));
    for (size_t i = timeline->count; i > 0; i--) {
        const osf_happening *deed = timeline->items[i - 1];
        if (strcmp(deed->kind, kind) == 0)
            text = osf_arena_format(test_arena(), "%s%s%s:%s", text, *text ? " " : "",
                                    deed->action ? deed->action : "-", deed->caller ? deed->caller : "-");
    }
    osf_free(timeline);
    return text;
}

static void a_count_ends_the_step_as_soon_as_it_is_reached(void **state)
{
    for (signing_language language = 0; language < LANGUAGE_COUNT; language++) {
        osf_id id = signing_start(language, LISTED ";quorum=2", "' a,b , c,a'");
        osf_inputs *remark = with("{'ok':true}");

        assert_waits_for(id, "a b c");
        assert_int_equal(count_actions(id, "a"), language == IN_BPMN ? 1 : 2);
        assert_int_equal(count_actions(id, "bo") + count_actions(id, NULL), 0);
        osf_inputs_set_comment(remark, "Fine by me");
        assert_ok(osf_workflow_do_named_action(as("a"), id, language == IN_BPMN ? "review" : "approve", remark, &err));
        assert_fails(signing_vote(id, "a", true, false, &err), OSF_EFORBIDDEN, "");
        assert_int_equal(count_actions(id, "a"), 0);
        assert_waits_for(id, "b c");
        assert_ok(signing_vote(id, "c", true, true, &err));
        assert_at(id, "granted");
        assert_int_equal(snapshot_of(id)->tasks.count, 0);
        assert_string_equal(deeds_of(id, "task"),
                            language == IN_BPMN ? "approve:a -:- -:c" : "approve:a -:- approve:c");
        assert_string_equal(snapshot_of(id)->comments.items[0]->caller, "a");
        assert_contains(variables_of(id), "'tally':{'approved':true,'yes':2,'no':0,'signers':3,'needed':2,"
                                          "'approvers':['a','c'],'rejecters':[]}");
    }
}

static void a_veto_ends_a_sequence_that_a_minority_would_not(void **state)
{
    for (signing_language language = 0; language < LANGUAGE_COUNT; language++) {
        osf_id id = signing_start(language, LISTED ";order=sequential;quorum=50%", ABC);
        assert_fails(signing_vote(id, "b", true, false, &err), OSF_EFORBIDDEN, "");
        assert_votes(id, "a", false);
        assert_waits_for(id, "b");

        id = signing_start(language, LISTED ";order=sequential;quorum=50%;veto=true", ABC);
        assert_votes(id, "a", false);
        assert_at(id, "refused");
    }
}

static void signers_who_are_missing_stop_the_request(void **state)
{
    static const struct {
        const char *rules, *list, *message;
    } cases[] = {
        {LISTED, "[]", "needs 1 or more different signers, but has 0"},
        {LISTED ";quorum=any", "''", "signer 1 of \"review\" is missing"},
        {LISTED, "['a',null]", "signer 2 of \"review\" is missing"},
        {"signers=a,${list}", "''", "signer 2 of \"review\" is missing"},
        {LISTED, "[true]", "is no name"},
        {LISTED ";quorum=2", "['a',' a']", "needs 2 or more different signers, but has 1"},
        {"signers=a;signer-groups=board", "1", "the group \"board\" has no members"},
    };
    osf_id id;

    for (signing_language language = 0; language < LANGUAGE_COUNT; language++)
        for (size_t i = 0; i < OSF_COUNT(cases); i++)
            assert_fails(signing_try_start(language, cases[i].rules, NULL, cases[i].list, &id, &err), OSF_EHANDLER,
                         cases[i].message);
}

static void the_members_of_a_group_sign(void **state)
{
    static const char *const members[] = {"b", "d"};

    assert_ok(osf_identity_add_group(engine.configuration, "board", &err));
    for (size_t i = 0; i < OSF_COUNT(members); i++) {
        assert_ok(osf_identity_add_user(engine.configuration, &(osf_user){.name = members[i]}, &err));
        assert_ok(osf_identity_add_member(engine.configuration, "board", members[i], &err));
    }
    assert_waits_for(signing_start(IN_JPDL4, "signers=a,b;signer-groups=${list}", "'board'"), "a b d");
}

static void the_application_has_no_vote(void **state)
{
    for (signing_language language = 0; language < LANGUAGE_COUNT; language++) {
        osf_id id = signing_start(language, LISTED ";quorum=any", ABC);

        assert_fails(signing_vote(id, NULL, true, false, &err), OSF_EFORBIDDEN, "the application has no vote");
        assert_fails(signing_vote(id, NULL, true, true, &err), OSF_EFORBIDDEN, "the application has no vote");
        assert_int_not_equal(osf_workflow_signal(as(NULL), id, NULL, "review", "approve", NULL, NULL), OSF_OK);
        assert_int_not_equal(osf_workflow_signal(as(NULL), id, NULL, "review", NULL, NULL, NULL), OSF_OK);
        assert_waits_for(id, "a b c");
        assert_ok(osf_workflow_set_state(as(NULL), id, OSF_KILLED, NULL, &err));
        assert_int_equal(snapshot_of(id)->tasks.count, 0);
    }
}

static void nobody_votes_twice_by_holding_two_tasks(void **state)
{
    for (signing_language language = 0; language < LANGUAGE_COUNT; language++) {
        osf_id id = signing_start(language, LISTED ";quorum=2", ABC);
        osf_task_ref of_b = {id, snapshot_of(id)->tasks.items[1]->id, NULL};

        assert_ok(osf_workflow_transfer_task(as(NULL), of_b, "a", NULL, &err));
        assert_ok(signing_vote(id, "a", true, true, &err));
        assert_fails(signing_vote(id, "a", true, false, &err), OSF_EFORBIDDEN, "a has already voted");
        assert_ok(osf_workflow_transfer_task(as(NULL), of_b, "d", NULL, &err));
        assert_votes(id, "d", true);
        assert_at(id, "granted");
    }
}

static void an_ordinary_step_takes_signers_before_beside_and_after(void **state)
{
    for (signing_language language = 0; language < LANGUAGE_COUNT; language++) {
        osf_id id = signing_start(language, CHANGEABLE, "1");

        assert_fails(add(id, "x", "y", OSF_SIGNER_BESIDE, &err), OSF_EFORBIDDEN, "");
        assert_fails(add(id, "bo", " bo", OSF_SIGNER_BESIDE, &err), OSF_EACTION, "bo is already a signer");
        assert_ok(add(id, "bo", "c", OSF_SIGNER_AFTER, &err));
        assert_ok(add(id, "bo", "b", OSF_SIGNER_BESIDE, &err));
        assert_waits_for(id, "b bo");
        assert_ok(add(id, "bo", "a", OSF_SIGNER_BEFORE, &err));
        assert_waits_for(id, "a b");
        assert_votes(id, "a", true);
        assert_votes(id, "b", true);
        assert_votes(id, "bo", true);
        assert_waits_for(id, "c");
        assert_fails(drop(id, "bo", "c", &err), OSF_EACTION, "would decide");
        assert_votes(id, "c", true);
        assert_at(id, "granted");
        assert_string_equal(deeds_of(id, "task-changed"), "add-signer:bo add-signer:bo add-signer:bo");
    }
}

static void signers_change_only_as_allowed_and_never_to_skip_one(void **state)
{
    for (signing_language language = 0; language < LANGUAGE_COUNT; language++) {
        osf_id id = signing_start(language, "", "1");
        assert_fails(add(id, "bo", "x", OSF_SIGNER_BESIDE, &err), OSF_EFORBIDDEN, "does not allow add-signer");
        assert_ok(add(id, NULL, "x", OSF_SIGNER_BEFORE, &err));
        assert_fails(drop(id, "bo", "x", &err), OSF_EFORBIDDEN, "does not allow remove-signer");
        assert_ok(drop(id, NULL, "x", &err));
        assert_waits_for(id, "bo");
        assert_int_equal(snapshot_of(id)->tasks.count, language != IN_OSWORKFLOW);

        id = signing_start(language, LISTED ";quorum=2;" CHANGEABLE, ABC);
        assert_ok(add(id, "a", "x", OSF_SIGNER_BESIDE, &err));
        assert_ok(add(id, "a", "y", OSF_SIGNER_BESIDE, &err));
        assert_fails(drop(id, "a", "a", &err), OSF_EFORBIDDEN, "a required signer");
        assert_fails(drop(id, "a", "b", &err), OSF_EFORBIDDEN, "a required signer");
        assert_fails(drop(id, "b", "x", &err), OSF_EFORBIDDEN, "somebody else added");
        assert_votes(id, "x", true);
        assert_votes(id, "y", true);
        assert_votes(id, "a", true);
        assert_waits_for(id, "b c");
    }
}

static void a_signer_cannot_take_another_way_out_but_a_timer_can(void **state)
{
    osf_id id = start(JPDL4("<task name='review' osflow:signers='a,b' osflow:order='sequential'>"
                            "<transition name='approve' to='granted'/><transition name='rush' to='granted'/>"
                            "<transition name='late' to='lapsed'><timer duedate='1 day'/></transition></task>"
                            "<state name='granted'/><state name='lapsed'/>"));

    assert_int_equal(count_actions(id, "a"), 1);
    assert_fails(osf_workflow_do_named_action(as("a"), id, "rush", NULL, &err), OSF_EACTION, "can only do approve");
    assert_fails(osf_workflow_signal(as("a"), id, NULL, NULL, "rush", NULL, &err), OSF_EACTION, "can only do approve");
    assert_fails(osf_workflow_fire_job(as("a"), id, 0, NULL, &err), OSF_EFORBIDDEN, "only the application");
    assert_ok(add(id, NULL, "x", OSF_SIGNER_BESIDE, &err));
    assert_ok(osf_workflow_fire_job(as(NULL), id, 0, NULL, &err));
    assert_at(id, "lapsed");
    assert_waits_for(id, "");
}

static void the_timer_of_a_task_lasts_as_long_as_its_ballot(void **state)
{
    osf_id id =
        start("<process-definition xmlns:osflow='urn:osflow'><start-state><transition to='review'/></start-state>"
              "<task-node name='review'><task name='review' osflow:signers='a,b,c'>"
              "<timer duedate='1 day' transition='late'/></task><transition name='approve' to='granted'/>"
              "<transition name='late' to='lapsed'/></task-node><state name='granted'/><state name='lapsed'/>"
              "</process-definition>");

    assert_ok(osf_workflow_signal(as(NULL), id, NULL, NULL, NULL, NULL, &err));
    assert_ok(osf_workflow_do_named_action(as("a"), id, "approve", NULL, &err));
    assert_int_equal(snapshot_of(id)->jobs.count, 1);
    assert_ok(osf_workflow_do_named_action(as("c"), id, "approve", NULL, &err));
    assert_ok(osf_workflow_do_named_action(as("b"), id, "approve", NULL, &err));
    assert_int_equal(snapshot_of(id)->jobs.count, 0);
}

static osf_status answer(osf_id id, const char *caller, const char *inputs, osf_error **err)
{
    return osf_workflow_complete_task(as(caller), (osf_task_ref){id, 0, "review"}, NULL, with(inputs), err);
}

#define ANSWERED(rules) JPDL4("<task name='review' " rules "><transition to='done'/></task><state name='done'/>")

static void only_the_inputs_of_the_votes_that_won_are_kept(void **state)
{
    osf_id id = start(ANSWERED("osflow:signers='a,b,c' osflow:quorum='majority' osflow:approve-if='${ok}'"));

    assert_ok(answer(id, "a", "{'ok':false,'limit':1}", &err));
    assert_ok(answer(id, "b", "{'ok':true,'code':7,'tally':0}", &err));
    assert_string_equal(variables_of(id), "{}");
    assert_ok(answer(id, "c", "{'ok':true}", &err));
    assert_contains(variables_of(id), "{'code':7,'ok':true,'tally':{'approved':true,'yes':2,'no':1,");
    assert_string_equal(deeds_of(id, "task"), "reject:a approve:b -:c");
}

static void a_dissent_that_no_rule_can_read_is_not_written_over(void **state)
{
    osf_id id = start(ANSWERED("osflow:signers='a,b'"));

    assert_ok(answer(id, "a", "{'ok':false}", &err));
    assert_fails(answer(id, "b", "{'ok':true}", &err), OSF_EACTION, "a gave another \"ok\"");
}

static void who_has_just_approved_is_not_asked_again(void **state)
{
    static const struct {
        const char *of_review, *of_second, *voter, *place, *skips;
    } cases[] = {
        {"", "skip-repeated=true", "bo", "granted", "skip:bo"},
        {"", "skip-repeated=true;signers=bo,x", "bo", "second", "skip:bo"},
        {"", "skip-repeated=true;signers=x,bo;order=sequential", "bo", "second", ""},
        {"", "skip-repeated=false", "bo", "second", ""},
        {"", "skip-repeated=true;inputs=budget: integer required", "bo", "second", ""},
        {"signers=x", "skip-repeated=true", "x", "second", ""},
        {"approve=reject;reject=approve", "skip-repeated=true", "bo", "second", ""},
    };

    for (signing_language language = 0; language < LANGUAGE_COUNT; language++) {
        for (size_t i = 0; i < OSF_COUNT(cases); i++) {
            osf_id id;
            if (language == IN_BPMN && strstr(cases[i].of_review, "approve="))
                continue;
            assert_ok(signing_try_start(language, cases[i].of_review, cases[i].of_second, "1", &id, &err));
            assert_votes(id, cases[i].voter, true);
            assert_at(id, cases[i].place);
            assert_string_equal(deeds_of(id, "task-changed"), cases[i].skips);
        }
    }
}

static void skipping_stops_at_a_step_that_it_has_passed(void **state)
{
    osf_id id = start(JPDL4("<task name='review' assignee='bo' osflow:skip-repeated='true'>"
                            "<transition name='approve' to='again'/></task>"
                            "<task name='again' assignee='bo' osflow:skip-repeated='true'>"
                            "<transition name='approve' to='review'/></task>"));

    assert_ok(osf_workflow_do_named_action(as("bo"), id, "approve", NULL, &err));
    assert_at(id, "review");
    assert_string_equal(deeds_of(id, "task-changed"), "skip:bo");
}

static osf_id start_copies(bool is_sequential, const char *condition)
{
    osf_id id;

    define(osf_arena_format(
        test_arena(),
        SIGNING_BPMN("<userTask id='review' flowable:assignee='${who}' osflow:approve-if='${ok}' "
                     "osflow:allow='add-signer remove-signer'><multiInstanceLoopCharacteristics isSequential='%s' "
                     "flowable:collection='list' flowable:elementVariable='who'><completionCondition>${%s}"
                     "</completionCondition></multiInstanceLoopCharacteristics></userTask><receiveTask id='done'/>"
                     "<sequenceFlow id='on' sourceRef='review' targetRef='done'/>"),
        is_sequential ? "true" : "false", condition));
    assert_ok(osf_workflow_initialize(as("ann"), "w", OSF_NO_ID, with("{'list':['a','b','c','d']}"), &id, &err));
    return id;
}

static int64_t count_at_task(osf_id id, const char *name)
{
    osf_task_details *details;

    assert_ok(osf_workflow_task(as(NULL), (osf_task_ref){id, 0, "review"}, &details, &err));
    return osf_value_int(osf_map_get(((const osf_task_details *)kept(details))->variables, name), -1);
}

static void friends_do_not_count_as_copies_of_a_multi_instance_task(void **state)
{
    osf_id id = start_copies(false, "nrOfCompletedInstances * 2 >= nrOfInstances");

    assert_ok(add(id, "a", "x", OSF_SIGNER_AFTER, &err));
    assert_ok(answer(id, "a", "{'ok':true}", &err));
    assert_int_equal(count_at_task(id, "nrOfCompletedInstances"), 0);
    assert_ok(answer(id, "x", "{'ok':true}", &err));
    assert_waits_for(id, "b c d");
    assert_fails(drop(id, "b", "c", &err), OSF_EFORBIDDEN, "a required signer");
    assert_ok(drop(id, NULL, "c", &err));
    assert_int_equal(count_at_task(id, "nrOfInstances"), 3);
    assert_int_equal(count_at_task(id, "nrOfActiveInstances"), 2);
    assert_fails(drop(id, NULL, "d", &err), OSF_EACTION, "would decide");
    assert_ok(answer(id, "d", "{'ok':true}", &err));
    assert_at(id, "done");
    assert_waits_for(id, "");
}

static void a_sequence_of_copies_goes_on_past_those_removed(void **state)
{
    osf_id id = start_copies(true, "!ok");

    assert_ok(drop(id, NULL, "c", &err));
    assert_fails(drop(id, NULL, "c", &err), OSF_EACTION, "no signer whose vote is awaited");
    assert_ok(drop(id, NULL, "a", &err));
    assert_ok(add(id, "b", "x", OSF_SIGNER_BEFORE, &err));
    assert_waits_for(id, "x");
    assert_ok(answer(id, "x", "{'ok':true}", &err));
    assert_ok(answer(id, "b", "{'ok':true}", &err));
    assert_waits_for(id, "d");
    assert_int_equal(count_at_task(id, "nrOfInstances"), 2);
    assert_fails(drop(id, NULL, "d", &err), OSF_EACTION, "would decide");
    assert_ok(answer(id, "d", "{'ok':true}", &err));
    assert_at(id, "done");
}

static void the_application_adds_a_signer_who_counts(void **state)
{
    for (signing_language language = 0; language < LANGUAGE_COUNT; language++) {
        osf_id id = signing_start(language, LISTED ";quorum=majority;" CHANGEABLE, ABC);

        assert_fails(add(id, "a", "d", OSF_SIGNER_REQUIRED, &err), OSF_EFORBIDDEN, "only the application");
        assert_fails(add(id, "a", "ann", OSF_SIGNER_BESIDE, &err), OSF_EFORBIDDEN, "is the applicant");
        assert_ok(osf_workflow_add_signer(as(NULL), (osf_task_ref){id, 0, NULL}, "d", OSF_SIGNER_REQUIRED, NULL, &err));
        assert_votes(id, "a", true);
        assert_votes(id, "d", true);
        assert_waits_for(id, "b c");
        assert_votes(id, "b", true);
        assert_at(id, "granted");

        id = signing_start(language, "", "[]");
        assert_ok(add(id, NULL, "d", OSF_SIGNER_REQUIRED, &err));
        assert_votes(id, "bo", true);
        assert_waits_for(id, "d");
    }
    for (int is_sequential = 0; is_sequential < 2; is_sequential++) {
        osf_id id = start_copies(is_sequential, "!ok");

        assert_ok(answer(id, "a", "{'ok':true}", &err));
        assert_fails(add(id, NULL, "a", OSF_SIGNER_REQUIRED, &err), OSF_EACTION, "already a signer");
        assert_ok(add(id, NULL, "x", OSF_SIGNER_REQUIRED, &err));
        assert_ok(add(id, NULL, "y", OSF_SIGNER_REQUIRED, &err));
        assert_ok(drop(id, NULL, "c", &err));
        assert_ok(drop(id, NULL, "x", &err));
        assert_int_equal(count_at_task(id, "nrOfInstances"), 4);
        assert_ok(answer(id, "b", "{'ok':true}", &err));
        assert_ok(answer(id, "d", "{'ok':true}", &err));
        assert_waits_for(id, "y");
        assert_ok(answer(id, "y", "{'ok':true}", &err));
        assert_at(id, "done");
    }
}

static void a_substitute_votes_once(void **state)
{
    for (signing_language language = 0; language < LANGUAGE_COUNT; language++) {
        osf_id id = signing_start(language, LISTED ";order=sequential", "['a','b']");

        assert_ok(osf_workflow_set_substitute(
            as(NULL), &(osf_substitute){.user = "a", .substitute = "x", .until = engine.now + 1}, NULL, &err));
        assert_ok(osf_workflow_set_substitute(
            as(NULL), &(osf_substitute){.user = "b", .substitute = "x", .until = engine.now + 1}, NULL, &err));
        assert_votes(id, "x", true);
        assert_waits_for(id, "b");
        assert_fails(signing_vote(id, "x", true, false, &err), OSF_EFORBIDDEN, "");
    }
}

static void rules_that_cannot_work_are_faults(void **state)
{
    static const char *const cases[][2] = {
        {LISTED ";quorum=0", "takes all, any"},    {LISTED ";quorum=101%", "takes all, any"},
        {LISTED ";quorum=3/2", "takes all, any"},  {LISTED ";quorum=1/0", "takes all, any"},
        {"veto=true", "needs \"signers\""},        {LISTED ";approve=accept", "no action of this step"},
        {LISTED ";reject=approve", "cannot both"}, {LISTED ";approve-if=${ok}", "without a rejecting action"},
        {LISTED ";order=serial", "\"serial\""},
    };

    for (size_t i = 0; i < OSF_COUNT(cases); i++)
        assert_fails(try_define(signing_source(IN_OSWORKFLOW, cases[i][0], NULL), &err), OSF_EDEFINITION, cases[i][1]);
    assert_fails(try_define(JPDL4("<state name='review' osflow:signers='a'/>"), &err), OSF_EDEFINITION, "needs a task");
}

int main(void)
{
    const struct CMUnitTest stored[] = {
        ENGINE_TEST(a_count_ends_the_step_as_soon_as_it_is_reached),
        ENGINE_TEST(a_veto_ends_a_sequence_that_a_minority_would_not),
        ENGINE_TEST(the_members_of_a_group_sign),
        ENGINE_TEST(an_ordinary_step_takes_signers_before_beside_and_after),
        ENGINE_TEST(a_sequence_of_copies_goes_on_past_those_removed),
        ENGINE_TEST(only_the_inputs_of_the_votes_that_won_are_kept),
    };
    const struct CMUnitTest others[] = {
        ENGINE_TEST(signers_who_are_missing_stop_the_request),
        ENGINE_TEST(the_application_has_no_vote),
        ENGINE_TEST(nobody_votes_twice_by_holding_two_tasks),
        ENGINE_TEST(signers_change_only_as_allowed_and_never_to_skip_one),
        ENGINE_TEST(a_signer_cannot_take_another_way_out_but_a_timer_can),
        ENGINE_TEST(the_timer_of_a_task_lasts_as_long_as_its_ballot),
        ENGINE_TEST(a_dissent_that_no_rule_can_read_is_not_written_over),
        ENGINE_TEST(who_has_just_approved_is_not_asked_again),
        ENGINE_TEST(skipping_stops_at_a_step_that_it_has_passed),
        ENGINE_TEST(friends_do_not_count_as_copies_of_a_multi_instance_task),
        ENGINE_TEST(the_application_adds_a_signer_who_counts),
        ENGINE_TEST(a_substitute_votes_once),
        ENGINE_TEST(rules_that_cannot_work_are_faults),
    };
    int failed = cmocka_run_group_tests_name("signers", others, NULL, NULL);

    return failed + RUN_ON_ALL_STORES(stored);
}
