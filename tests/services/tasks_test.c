/* Claiming, changing and reading tasks, with their comments and attachments, on every store. */
#include "tests/program/shell.h"
#include "tests/stores/fixture.h"
#include "tests/support/descriptors.h"
#include "tests/support/engine.h"

#include <osflow/transfer.h>
#include <stdatomic.h>

/* clang-format off */
#define REVIEW \
    "<process name='w' xmlns='http://jbpm.org/4.4/jpdl'><start><transition to='review'/></start>" \
    "<task name='review' candidate-users='bo' candidate-groups='hr'>" \
    "<on event='assign'><script expr='#{task.assignee}' var='heard'/></on><transition to='end'/></task>" \
    "<end name='end'/></process>"

#define REVIEW_3 \
    "<process-definition name='w'><start-state name='start'><transition to='review'/></start-state>" \
    "<task-node name='review'><task name='review'><assignment pooled-actors='bo'/><event type='task-assign'>" \
    "<script>executionContext.setVariable(\"heard\", \"to \" + taskInstance.getActorId());</script></event></task>" \
    "<transition to='end'/></task-node><end-state name='end'/></process-definition>"

/* At step 1, anybody in hr can act; at step 2, only its owner. */
#define DESK WORKFLOW(INITIAL(ACTION(1, "", TO(1))) STEPS( \
    STEP(1, ACTION(2, ONLY(CLASS(condition, "com.opensymphony.workflow.util.OSUserGroupCondition", ARG("group", "hr"))), \
                   TO_OWNER(2, "di"))) \
    STEP(2, ACTION(3, ONLY(CLASS(condition, "com.opensymphony.workflow.util.AllowOwnerOnlyCondition", "")), TO(1)))))
/* clang-format on */

static osf_task_ref only_task(const char *source)
{
    return (osf_task_ref){.instance = start(source)};
}

static const osf_task_details *details_of(osf_task_ref task)
{
    osf_task_details *details;

    assert_ok(osf_workflow_task(as(NULL), task, &details, &err));
    return kept(details);
}

/* "ACTION:CALLER:OWNER ..." of the changes to tasks, newest first. */
static const char *changes_of(osf_task_ref task)
{
    osf_buffer text = {.arena = test_arena()};
    osf_timeline *page;

    assert_ok(osf_workflow_timeline(as(NULL), task.instance, 0, 100, &page, &err));
    for (size_t i = 0; i < page->count; i++) {
        const osf_happening *item = page->items[i];
        if (strcmp(item->kind, "task-changed") == 0)
            osf_buffer_format(&text, "%s%s:%s:%s", text.size ? " " : "", item->action,
                              item->caller ? item->caller : "-", item->owner ? item->owner : "-");
    }
    osf_free(page);
    return osf_buffer_finish(&text);
}

static void a_task_passes_from_hand_to_hand_by_the_rules(void **state)
{
    osf_task_ref task = only_task(REVIEW);

    assert_fails(osf_workflow_claim_task(as("eve"), task, NULL, &err), OSF_EFORBIDDEN, "not offered to eve");
    assert_fails(osf_workflow_claim_task(as(NULL), task, NULL, &err), OSF_EARGUMENT, "needs a caller");
    assert_fails(osf_workflow_transfer_task(as("bo"), task, "eve", NULL, &err), OSF_EFORBIDDEN, "not assigned to bo");
    assert_ok(osf_workflow_claim_task(as("cy:hr"), task, NULL, &err));
    assert_ok(osf_workflow_claim_task(as("cy:hr"), task, NULL, &err));
    assert_string_equal(text_of(task.instance, "heard"), "cy");
    assert_fails(osf_workflow_claim_task(as("bo"), task, NULL, &err), OSF_ECONFLICT, "assigned to cy");
    assert_fails(osf_workflow_release_task(as("bo"), task, NULL, &err), OSF_EFORBIDDEN, "assigned to cy");
    assert_ok(osf_workflow_release_task(as("cy"), task, NULL, &err));
    assert_ok(osf_workflow_transfer_task(as(NULL), task, "di", NULL, &err));
    assert_ok(osf_workflow_transfer_task(as(NULL), (osf_task_ref){task.instance, 0, "review"}, "eve", NULL, &err));
    assert_fails(osf_workflow_transfer_task(as("eve"), task, "", NULL, &err), OSF_EARGUMENT, "missing");
    assert_fails(osf_workflow_release_task(as("eve"), (osf_task_ref){task.instance, 99, NULL}, NULL, &err), OSF_EACTION,
                 "no open task 99");
    assert_string_equal(changes_of(task), "transfer:-:eve transfer:-:di release:cy:- claim:cy:cy");
    assert_ok(osf_workflow_set_state(as(NULL), task.instance, OSF_SUSPENDED, NULL, &err));
    assert_fails(osf_workflow_release_task(as("eve"), task, NULL, &err), OSF_ESTATE, "suspended");
    assert_ok(osf_workflow_set_state(as(NULL), task.instance, OSF_ACTIVATED, NULL, &err));
    assert_fails(osf_workflow_complete_task(as("bo"), task, NULL, NULL, &err), OSF_EFORBIDDEN, "assigned to eve");
    assert_ok(osf_workflow_complete_task(as("eve"), task, NULL, NULL, &err));
}

static void jpdl_3_hears_of_each_assignment(void **state)
{
    osf_task_ref task = only_task(REVIEW_3);

    assert_ok(osf_workflow_signal(as(NULL), task.instance, NULL, NULL, NULL, NULL, &err));
    assert_ok(osf_workflow_claim_task(as("bo"), task, NULL, &err));
    assert_string_equal(text_of(task.instance, "heard"), "to bo");
    assert_ok(osf_workflow_release_task(as("bo"), task, NULL, &err));
    assert_string_equal(text_of(task.instance, "heard"), "to null");
}

enum { RIVALS = 4 };

typedef struct contest {
    osf_workflow *rivals[RIVALS];
    osf_task_ref task;
    atomic_int winners;
} contest;

static bool try_claim(int index, void *data)
{
    contest *race = data;
    osf_status status = osf_workflow_claim_task(race->rivals[index], race->task, NULL, NULL);

    atomic_fetch_add(&race->winners, status == OSF_OK);
    return status == OSF_OK || status == OSF_ECONFLICT;
}

static void exactly_one_of_several_claims_wins(void **state)
{
    contest race = {0};

    define(REVIEW);
    for (int i = 0; i < RIVALS; i++) {
        if (strcmp(engine.store, "memory") != 0)
            engine.configuration = engine_another();
        define(REVIEW);
        race.rivals[i] = as(osf_arena_format(test_arena(), "rival%d:hr", i));
    }
    for (int round = 1; round <= 5; round++) {
        race.task = only_task(NULL);
        in_threads(RIVALS, try_claim, &race);
        assert_int_equal(race.winners, round);
    }
}

static void priority_due_date_and_candidates_change_together(void **state)
{
    osf_task_ref task = only_task(REVIEW);
    const osf_names nobody = {0};
    osf_task_update changes = {&(int64_t){7}, &(osf_time){engine.now + 1}, &(osf_names){1, (const char *[]){"eve"}},
                               &nobody};
    osf_inputs *once = with("{}");

    osf_inputs_set_idempotency_key(once, "k");
    assert_fails(osf_workflow_update_task(as("bo"), task, &changes, NULL, &err), OSF_EFORBIDDEN, "");
    assert_ok(osf_workflow_update_task(as(NULL), task, &changes, once, &err));
    assert_ok(osf_workflow_update_task(as(NULL), task, &changes, once, &err));
    assert_int_equal(details_of(task)->task->priority, 7);
    assert_int_equal(details_of(task)->task->due, engine.now + 1);
    assert_fails(osf_workflow_claim_task(as("bo:hr"), task, NULL, &err), OSF_EFORBIDDEN, "");
    assert_ok(osf_workflow_claim_task(as("eve"), task, NULL, &err));

    changes = (osf_task_update){.due = &(osf_time){0}, .candidate_users = &nobody};
    assert_fails(osf_workflow_update_task(as(NULL), task, &changes, once, &err), OSF_EARGUMENT, "another request");
    assert_fails(osf_workflow_update_task(as("eve"), task, &changes, NULL, &err), OSF_EFORBIDDEN, "candidates");
    assert_ok(osf_workflow_update_task(as(NULL), task, &changes, NULL, &err));
    assert_int_equal(details_of(task)->task->priority, 7);
    assert_int_equal(details_of(task)->task->due, 0);
    assert_fails(osf_workflow_release_task(as("eve"), task, NULL, &err), OSF_EACTION, "no candidates");
    assert_fails(osf_workflow_update_task(as("eve"), task, NULL, NULL, &err), OSF_EARGUMENT, "give a priority");
    assert_string_equal(changes_of(task), "update:-:eve claim:eve:eve update:-:-");
}

static void an_osworkflow_step_serves_as_a_task(void **state)
{
    osf_task_ref step = only_task(DESK);

    assert_fails(osf_workflow_claim_task(as("eve"), step, NULL, &err), OSF_EFORBIDDEN, "not offered");
    assert_ok(osf_workflow_claim_task(as("cy:hr"), step, NULL, &err));
    assert_string_equal(steps_of(step.instance), "1:Open:cy");
    assert_fails(osf_workflow_claim_task(as("bo:hr"), step, NULL, &err), OSF_ECONFLICT, "assigned to cy");
    assert_ok(osf_workflow_release_task(as("cy:hr"), step, NULL, &err));
    assert_does("bo:hr", step.instance, 2);

    assert_fails(osf_workflow_release_task(as("di"), step, NULL, &err), OSF_EACTION, "no candidates");
    assert_ok(osf_workflow_update_task(as("di"), step, &(osf_task_update){.due = &engine.now}, NULL, &err));
    assert_fails(osf_workflow_update_task(as("di"), step, &(osf_task_update){.priority = &(int64_t){1}}, NULL, &err),
                 OSF_EACTION, "no priority");
    assert_int_equal(snapshot_of(step.instance)->steps.items[0]->due, engine.now);
    assert_ok(osf_workflow_transfer_task(as(NULL), step, "eve", NULL, &err));
    assert_string_equal(actions_of("di", step.instance), "");
    assert_does("eve", step.instance, 3);
}

static void expect_content(osf_workflow *reader, osf_id instance, int64_t id, osf_span content)
{
    osf_attachment *attachment;

    assert_ok(osf_workflow_attachment(reader, instance, id, &attachment, &err));
    assert_int_equal(attachment->content.size, content.size);
    assert_memory_equal(attachment->content.data, content.data, content.size + 1);
    osf_free(attachment);
}

static void comments_and_attachments_outlive_their_task_and_its_store(void **state)
{
    osf_task_ref whole = only_task(REVIEW);
    osf_task_ref task = {whole.instance, 0, "review"};
    const osf_span scan = {"\x89PNG\0\xff", 6};
    osf_inputs *once = with("{}");
    osf_attachments *all;
    int64_t ids[3];

    osf_inputs_set_idempotency_key(once, "k");
    assert_ok(osf_workflow_set_variables(as(NULL), task.instance, with("{'days':3}"), &err));
    assert_fails(osf_workflow_comment(as("eve"), task, "hi", NULL, &err), OSF_EFORBIDDEN, "takes no part");
    assert_ok(osf_workflow_comment(as("ann"), task, "请批准", NULL, &err));
    assert_ok(osf_workflow_comment(as("cy:hr"), whole, "on the instance", NULL, &err));
    assert_ok(osf_workflow_attach(as("bo"), task, "scan.png", "image/png", scan, once, &ids[0], &err));
    assert_ok(osf_workflow_attach(as("bo"), whole, "empty", NULL, (osf_span){0}, NULL, &ids[1], &err));
    assert_ok(osf_workflow_attach(as("bo"), task, "scan.png", "image/png", scan, once, &ids[2], &err));
    assert_int_equal(ids[2], ids[0]);

    const osf_task_details *details = details_of(task);
    assert_int_equal(osf_value_int(osf_map_get(details->variables, "days"), 0), 3);
    assert_int_equal(details->comments.count, 1);
    assert_string_equal(details->comments.items[0]->text, "请批准");
    assert_int_equal(details->attachments.count, 1);
    assert_string_equal(details->attachments.items[0]->media_type, "image/png");

    assert_ok(osf_workflow_complete_task(as("bo"), (osf_task_ref){task.instance, 0, "review"}, NULL, NULL, &err));
    assert_fails(osf_workflow_attachments(as("di:hr"), task.instance, &all, &err), OSF_EFORBIDDEN, "takes no part");
    assert_ok(osf_workflow_attachments(as("cy"), task.instance, &all, &err));
    assert_int_equal(((const osf_attachments *)kept(all))->count, 2);
    expect_content(as("ann"), task.instance, ids[1], (osf_span){"", 0});
    assert_ok(osf_store_verify(engine.configuration, NULL, NULL, &err));

    osf_configuration *copy;
    assert_ok(osf_configuration_new(&copy, &err));
    assert_ok(osf_store_copy(engine.configuration, copy, NULL, NULL, &err));

    osf_workflow *reader = osf_workflow_new(copy, "cy");
    expect_content(reader, task.instance, ids[0], scan);
    osf_workflow_free(reader);
    osf_configuration_free(copy);
}

static void attachments_are_checked_and_may_be_as_large_as_a_value(void **state)
{
    osf_task_ref whole = only_task(REVIEW);
    osf_span big = {osf_arena_array(test_arena(), OSF_VALUE_MAX + 1, 1), OSF_VALUE_MAX + 1};
    const osf_span small = {"x", 1};
    osf_attachment *none;
    int64_t id;

    assert_fails(osf_workflow_attach(as(NULL), whole, "../x", NULL, small, NULL, &id, &err), OSF_EARGUMENT,
                 "directory");
    assert_fails(osf_workflow_attach(as(NULL), whole, NULL, NULL, small, NULL, &id, &err), OSF_EARGUMENT, "name");
    assert_fails(osf_workflow_attach(as(NULL), whole, "x", "a/b;\r\nX: y", small, NULL, &id, &err), OSF_EARGUMENT,
                 "media type");
    assert_fails(osf_workflow_attach(as(NULL), whole, "x", NULL, big, NULL, &id, &err), OSF_ELIMIT, "16 MiB");
    assert_fails(osf_workflow_attachment(as(NULL), whole.instance, 1, &none, &err), OSF_ENOTFOUND, "no attachment 1");
    big.size = strcmp(engine.store, "memory") == 0 ? OSF_VALUE_MAX : 1500000; /* in SQL, several parts */
    assert_ok(osf_workflow_attach(as(NULL), whole, "x", "text/plain; charset=utf-8", big, NULL, &id, &err));
    expect_content(as(NULL), whole.instance, id, big);
}

static void the_program_attaches_files_and_follows_the_feed(void **state)
{
    shell_output("osflow start leave --as ann days=2 reason=rest manager=bo\n"
                 "mkdir d; printf 'a\\0\\377' >d/a=b.bin\n"
                 "id=$(osflow attach 1 d/a=b.bin --as ann --json | sed 's/.*\"attachment\":\\([0-9]*\\).*/\\1/')\n"
                 "osflow download 1 \"$id\" | cmp - d/a=b.bin");
    assert_contains(shell_output("osflow attachments 1"), " a=b.bin ");
    assert_contains(shell_run(3, "osflow attach 1 absent").err, "cannot read absent");

    const char *out = shell_output("cursor=$(osflow feed --json | sed 's/.*\"cursor\":\"\\([^\"]*\\).*/\\1/')\n"
                                   "osflow transfer 1 --to cy >/dev/null; osflow feed --after \"$cursor\" --json");
    assert_contains(out, "\"kind\":\"task-changed\"");
    assert_null(strstr(out, "\"kind\":\"attachment\""));
    shell_output("osflow comment 1 'days=2 is fine' --as cy; osflow update-task 1 --due 2027-02-01 --as cy");
    assert_contains(shell_output("osflow timeline 1"), "days=2 is fine");
    assert_contains(shell_output("osflow task 1 --json"), "\"due\":\"2027-02-01T");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(a_task_passes_from_hand_to_hand_by_the_rules),
        ENGINE_TEST(jpdl_3_hears_of_each_assignment),
        ENGINE_TEST(exactly_one_of_several_claims_wins),
        ENGINE_TEST(priority_due_date_and_candidates_change_together),
        ENGINE_TEST(an_osworkflow_step_serves_as_a_task),
        ENGINE_TEST(comments_and_attachments_outlive_their_task_and_its_store),
        ENGINE_TEST(attachments_are_checked_and_may_be_as_large_as_a_value),
    };
    const struct CMUnitTest program[] = {
        cmocka_unit_test_setup(the_program_attaches_files_and_follows_the_feed, shell_start_with_sample),
    };

    return RUN_ON_ALL_STORES(tests) + cmocka_run_group_tests(program, NULL, NULL);
}
