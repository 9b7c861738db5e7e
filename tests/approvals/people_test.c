/* Transfer, delegation, substitutes, copies, reminders and escalation: in each language, on every store. */
#include "lib/kernel/configuration.h"
#include "tests/jobs/fixture.h"

#include <stdlib.h>

#define HOUR INT64_C(3600000)
#define DAY (24 * HOUR)

enum { OSWORKFLOW, JPDL_3, JPDL_4, BPMN, LANGUAGES };

#define NO_RULES ((const char *const[]){NULL})
#define ALLOW_ALL "allow", "transfer, delegate, cc"
#define EACH_LANGUAGE for (language = 0; language < LANGUAGES; language++)

/* clang-format off */
#define OWNER_ONLY ONLY(CLASS(condition, "com.opensymphony.workflow.util.AllowOwnerOnlyCondition", ""))

#define BPMN_TASK(attributes, content) \
    "<definitions xmlns='http://www.omg.org/spec/BPMN/20100524/MODEL' xmlns:f='http://flowable.org/bpmn' " \
    "xmlns:osflow='urn:osflow' targetNamespace='t'><process id='w'><startEvent id='start'/>" \
    "<sequenceFlow id='a1' sourceRef='start' targetRef='s1'/><userTask id='s1' name='s1' " attributes ">" content \
    "</userTask><sequenceFlow id='a2' sourceRef='s1' targetRef='end'/><endEvent id='end'/></process></definitions>"

/* The step "s1", with the rules at %s, waits for bo. The action "a2" ends the instance. */
static const char *const sources[LANGUAGES] = {
    [OSWORKFLOW] = WORKFLOW(INITIAL(ACTION(1, "", TO_OWNER(1, "bo")))
        STEPS(STEP_WITH(1, "%s", ACTION(2, OWNER_ONLY, TO(2))) "<step id='2' name='end'/>")),
    [JPDL_3] = "<process-definition name='w' xmlns:osflow='urn:osflow'><start-state name='start'>"
        "<transition to='s1'/></start-state><task-node name='s1' %s><task name='s1'><assignment actor-id='bo'/></task>"
        "<transition name='a2' to='end'/></task-node><end-state name='end'/></process-definition>",
    [JPDL_4] = "<process name='w' xmlns='http://jbpm.org/4.4/jpdl' xmlns:osflow='urn:osflow'><start>"
        "<transition to='s1'/></start><task name='s1' assignee='bo' %s><transition name='a2' to='end'/></task>"
        "<end name='end'/></process>",
    [BPMN] = BPMN_TASK("f:assignee='bo' %s", ""),
};
/* clang-format on */

static int language;

/* `rules` are names and texts in turn. */
static const char *source_with(const char *const *rules)
{
    const char *place = strstr(sources[language], "%s");
    const char *text = "";

    for (; *rules; rules += 2)
        text = language == OSWORKFLOW ? FORMAT("%s<meta name='osflow.%s'>%s</meta>", text, rules[0], rules[1])
                                      : FORMAT("%s osflow:%s='%s'", text, rules[0], rules[1]);
    return FORMAT("%.*s%s%s", (int)(place - sources[language]), sources[language], text, place + 2);
}

/* Ann applies. With NULL, the definition stays the same. */
static osf_id apply(const char *const *rules)
{
    osf_id id = start(rules ? source_with(rules) : NULL);

    if (language == JPDL_3)
        assert_ok(osf_workflow_signal(as("ann"), id, NULL, NULL, NULL, NULL, &err));
    return id;
}

static const char *last_reply;

/* Run an operation whose other members are JSON with ' for ". A person is one who has signed in to a server. */
static osf_status run(const char *op, const char *caller, bool is_person, osf_id id, const char *members)
{
    char *json = FORMAT("{%s}", members);
    osf_principal person = {.name = caller};
    osf_error *error = NULL;
    osf_value request;
    osf_map *reply;

    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    assert_ok(osf_value_from_json(test_arena(), json, strlen(json), &request, &err));
    if (id)
        osf_map_set(request.as.map, "id", osf_int(id));
    if (!is_person)
        osf_map_set(request.as.map, "as", osf_text(caller));

    const osf_operation *operation = osf_operation_find(op);
    osf_status status =
        is_person ? osf_operation_run_as(operation, engine.configuration, &person, request.as.map, test_arena(), &reply,
                                         &error)
                  : osf_operation_run(operation, engine.configuration, request.as.map, test_arena(), &reply, &error);
    last_reply = status == OSF_OK ? json_of(osf_map_value(reply)) : FORMAT("%s", osf_error_message(error));
    osf_error_free(error);
    return status;
}

#define assert_outcome(call, status, part) \
    do { \
        osf_status outcome = (call); \
        if (outcome != (status)) \
            fail_msg("in language %d: %s: %s", language, osf_status_name(outcome), last_reply); \
        assert_contains(last_reply, part); \
    } while (0)
#define assert_runs_as(caller, op, id, members) assert_outcome(run(op, caller, false, id, members), OSF_OK, "")
#define assert_denied(caller, op, id, members, status, part) \
    assert_outcome(run(op, caller, false, id, members), status, part)

static osf_status decide_as(const char *caller, bool is_person, osf_id id)
{
    if (language == BPMN)
        return run("complete", caller, is_person, id, "'task':'s1'");
    return language == OSWORKFLOW ? run("do", caller, is_person, id, "'action':'a2'")
                                  : run("complete", caller, is_person, id, "'task':'s1','transition':'a2'");
}

static bool decides(const char *caller, osf_id id)
{
    osf_status status = decide_as(caller, false, id);

    if (status != OSF_OK && status != OSF_EFORBIDDEN && status != OSF_EACTION)
        fail_msg("%s", last_reply);
    return status == OSF_OK;
}

/* The item of that instance in the user's inbox, or NULL. */
static const osf_inbox_item *waiting(const char *user, osf_id id)
{
    osf_inbox *inbox;

    assert_ok(osf_workflow_inbox(as(user), id > 1 ? FORMAT("%d:999999", (int)id - 1) : NULL, 1, &inbox, &err));
    kept(inbox);
    return inbox->count > 0 && inbox->items[0]->entry->id == id ? inbox->items[0] : NULL;
}

/* "ACTION:CALLER:OWNER[:COMMENT] ..." of the changes to tasks, oldest first. */
static const char *changes_of(osf_id id)
{
    const char *text = "";
    osf_timeline *page;

    assert_ok(osf_workflow_timeline(as(NULL), id, 0, 100, &page, &err));
    kept(page);
    for (size_t i = 0; i < page->count; i++) {
        const osf_happening *item = page->items[i];
        if (strcmp(item->kind, "task-changed") == 0)
            text = FORMAT("%s:%s:%s%s%s%s%s", item->action, item->caller ? item->caller : "-", item->owner,
                          item->comment ? ":" : "", item->comment ? item->comment : "", *text ? " " : "", text);
    }
    return text;
}

static void stand_in(const char *substitute, const char *user, const char *workflow)
{
    osf_substitute period = {.substitute = substitute, .workflow = workflow, .until = engine.now + DAY};

    assert_ok(osf_workflow_set_substitute(as(user), &period, NULL, &err));
}

static void work_is_transferred_only_where_allowed_and_never_to_the_applicant(void **state)
{
    assert_runs_as(NULL, "add-user", 0, "'user':'ann'");
    assert_runs_as(NULL, "add-group", 0, "'group':'staff'");
    assert_runs_as(NULL, "add-member", 0, "'group':'staff','user':'ann'");
    EACH_LANGUAGE
    {
        osf_id id = apply(NO_RULES);
        assert_denied("bo", "transfer", id, "'to':'cy'", OSF_EFORBIDDEN, "does not allow \"transfer\"");
        assert_denied("bo", "delegate", id, "'to':'cy'", OSF_EFORBIDDEN, "does not allow \"delegate\"");
        assert_denied("bo", "release", id, "", OSF_EACTION, "no candidates");
        assert_runs_as(NULL, "transfer", id, "'to':'ann'");
        assert_true(decides("ann", id));

        id = apply(LIST(ALLOW_ALL));
        assert_denied("cy", "transfer", id, "'to':'cy'", OSF_EFORBIDDEN, "assigned to bo");
        assert_denied("bo", "transfer", id, "'to':'ann'", OSF_EFORBIDDEN, "ann is the applicant");
        assert_denied("bo", "delegate", id, "'to':'ann'", OSF_EFORBIDDEN, "ann is the applicant");
        if (language == OSWORKFLOW)
            assert_denied("bo", "transfer", id, "'to':'staff'", OSF_EFORBIDDEN, "a group of the applicant's");
        assert_runs_as("bo", "transfer", id, "'to':'cy','comment':'yours'");
        assert_null(waiting("bo", id));
        assert_false(decides("bo", id));
        assert_true(decides("cy", id));
        assert_string_equal(changes_of(id), "transfer:bo:cy:yours");
    }
}

static void a_released_step_goes_back_to_its_group(void **state)
{
    osf_id id = start(WORKFLOW(INITIAL(ACTION(1, "", TO_OWNER(1, "hr")))
                                   STEPS(STEP(1, ACTION(2, OWNER_ONLY, TO(1)) ACTION(3, "", TO(1))))));

    assert_runs_as("bo", "claim", id, "'groups':['hr']");
    assert_runs_as("bo", "release", id, "");
    assert_string_equal(steps_of(id), "1:Open:hr");
    assert_denied("ann", "claim", id, "", OSF_ECONFLICT, "assigned to hr");
}

static void the_applicant_of_a_sub_process_is_that_of_its_parent(void **state)
{
    language = JPDL_4;

    const char *child = source_with(LIST(ALLOW_ALL));
    assert_ok(osf_configuration_define(engine.configuration, "child", child, strlen(child), &err));

    osf_id id = start("<process name='w' xmlns='http://jbpm.org/4.4/jpdl'><start><transition to='s1'/></start>"
                      "<task name='s1' assignee='di'><transition name='a2' to='call'/></task>"
                      "<sub-process name='call' sub-process-key='child'><transition to='end'/></sub-process>"
                      "<end name='end'/></process>");
    assert_true(decides("di", id));
    id = snapshot_of(id)->children[0];
    assert_denied("bo", "transfer", id, "'to':'ann'", OSF_EFORBIDDEN, "ann is the applicant");
    stand_in("ann", "bo", NULL);
    assert_false(decides("ann", id));
}

static void a_delegate_gives_an_opinion_and_the_delegator_decides(void **state)
{
    EACH_LANGUAGE
    {
        osf_id id = apply(LIST(ALLOW_ALL));
        assert_denied("bo", "take-back", id, "", OSF_EACTION, "not delegated");
        assert_runs_as("bo", "delegate", id, "'to':'cy','comment':'well?'");
        assert_string_equal(waiting("cy", id)->delegator, "bo");
        assert_false(decides("cy", id));
        assert_contains(last_reply, "with cy for an opinion");
        assert_false(decides("bo", id));
        assert_denied("cy", "transfer", id, "'to':'di'", OSF_EFORBIDDEN, "for an opinion");
        assert_denied("cy", "claim", id, "", OSF_EFORBIDDEN, "for an opinion");
        assert_runs_as("bo", "mine", 0, "'only':'handled','limit':1");
        assert_contains(last_reply, FORMAT("'id':%d,", (int)id));
        assert_runs_as("cy", "resolve", id, "'comment':'fine'");
        assert_runs_as("bo", "delegate", id, "'to':'di'");
        assert_runs_as("bo", "take-back", id, "");
        assert_true(decides("bo", id));
        assert_string_equal(changes_of(id), "delegate:bo:cy:well? resolve:cy:bo:fine delegate:bo:di take-back:bo:bo");
    }
}

static void a_substitute_does_the_work_for_the_period_and_the_history_names_both(void **state)
{
    EACH_LANGUAGE
    {
        osf_id id = apply(NO_RULES);
        osf_id later = apply(NULL);
        osf_substitute period = {.substitute = "cy", .from = engine.now + HOUR, .until = engine.now + DAY};
        assert_ok(osf_workflow_set_substitute(as("bo"), &period, NULL, &err));
        stand_in("di", "bo", "another");
        stand_in("ann", "bo", "w");
        assert_null(waiting("cy", id));
        assert_outcome(decide_as("cy", true, id), OSF_ENOTFOUND, "no instance");

        engine.now = period.from;
        assert_string_equal(waiting("cy", id)->absent, "bo");
        assert_null(waiting("bo", id)->absent);
        assert_true(!waiting("di", id) && !decides("di", id) && !waiting("ann", id) && !decides("ann", id));
        assert_outcome(run("offers", "cy", true, id, ""), OSF_OK, language == BPMN ? "complete" : "a2");
        assert_int_not_equal(run("claim", "cy", false, id, ""), OSF_OK);
        assert_outcome(decide_as("cy", true, id), OSF_OK, "");
        assert_runs_as("bo", "timeline", id, "");
        assert_contains(last_reply, "'details':{'for':'bo'}");

        engine.now = period.until;
        assert_true(!waiting("cy", later) && !decides("cy", later));
        assert_runs_as("bo", "substitutes", 0, "");
        assert_contains(last_reply, "'substitutes':[]");
    }
}

static void substitutes_make_no_chains_or_cycles(void **state)
{
    language = OSWORKFLOW;

    osf_id id = apply(NO_RULES);
    stand_in("cy", "bo", NULL);
    stand_in("di", "cy", NULL);
    assert_true(!waiting("di", id) && !decides("di", id));
    assert_denied("cy", "set-substitute", 0, "'substitute':'bo','until':'2030-01-01'", OSF_ECONFLICT, "bo is absent");
    assert_denied("bo", "set-substitute", 0, "'substitute':'bo','until':'2030-01-01'", OSF_EARGUMENT, "their own");
    assert_denied("bo", "set-substitute", 0, "'substitute':'eve','until':'2020-01-01'", OSF_EARGUMENT, "ends after");
    assert_denied("eve", "set-substitute", 0, "'user':'bo','substitute':'eve','until':'2030-01-01'", OSF_EFORBIDDEN,
                  "");
    assert_runs_as(NULL, "set-substitute", 0, "'user':'bo','substitute':'eve','until':'2030-01-01','comment':'ill'");
    assert_runs_as("eve", "substitutes", 0, "");
    assert_contains(last_reply, "'caller':null,'comment':'ill'");
    assert_runs_as("bo", "remove-substitute", 0, "'substitute':'cy'");
    assert_denied("bo", "remove-substitute", 0, "'substitute':'cy'", OSF_ENOTFOUND, "no substitute");
    assert_runs_as(NULL, "add-user", 0, "'user':'eve'");
    assert_runs_as(NULL, "remove-user", 0, "'user':'eve'");
    assert_true(!decides("cy", id) && !decides("eve", id));
}

static const osf_store_class *real_class;
static int look_ups;

static osf_status count_look_up(osf_store *store, const osf_directory_range *range, osf_arena *arena, osf_array *rows,
                                osf_error **err)
{
    look_ups += strcmp(range->pattern.kind, "substitute") == 0;
    return real_class->list_directory(store, range, arena, rows, err);
}

static void those_who_act_for_themselves_look_up_no_substitutes(void **state)
{
    static osf_store_class counting;
    osf_store *store = engine.configuration->engine.store;

    stand_in("cy", "bo", NULL);
    real_class = store->type;
    counting = *real_class;
    counting.list_directory = count_look_up;
    store->type = &counting;
    EACH_LANGUAGE
    {
        look_ups = 0;
        assert_true(decides("bo", apply(NO_RULES)));
        assert_outcome(decide_as("bo", true, apply(NULL)), OSF_OK, "");
        assert_int_equal(look_ups, 0);
        assert_true(decides("cy", apply(NULL)));
        assert_in_range(look_ups, 1, 2);
    }
    store->type = real_class;
}

/* "ID ..." over all pages of two, with * after one that is unread. */
static const char *copies_of(const char *user, bool only_unread)
{
    const char *text = "";
    const char *after = NULL;

    do {
        osf_copies *page;
        assert_ok(osf_workflow_copies(as(user), only_unread, after, 2, &page, &err));
        for (size_t i = 0; i < page->count; i++)
            text = FORMAT("%s%s%d%s", text, *text ? " " : "", (int)page->items[i]->entry->id,
                          page->items[i]->is_unread ? "*" : "");
        after = ((const osf_copies *)kept(page))->next;
    } while (after);
    return text;
}

static void those_with_a_copy_see_but_do_not_act(void **state)
{
    EACH_LANGUAGE
    {
        osf_id id = apply(LIST(ALLOW_ALL, "cc", " hal, "));
        assert_outcome(run("show", "ivy", true, id, ""), OSF_ENOTFOUND, "");
        assert_runs_as(language % 2 ? "ann" : "bo", "cc", id, "'to':['ivy','ivy']");
        assert_outcome(run("show", "ivy", true, id, ""), OSF_OK, "");
        assert_denied("ivy", "cc", id, "'to':['eve']", OSF_EFORBIDDEN, "cannot copy");
        assert_denied("eve", "mark-read", id, "", OSF_EFORBIDDEN, "not copied to eve");
        assert_true(!decides("ivy", id) && !waiting("ivy", id) && decides("bo", id));
    }
    assert_runs_as("hal", "mark-read", 2, "");
    assert_runs_as("hal", "mark-read", 2, "");
    assert_string_equal(copies_of("hal", false), "4* 3* 2 1*");
    assert_string_equal(copies_of("hal", true), "4* 3* 1*");
    assert_string_equal(copies_of("ivy", true), "4* 3* 2* 1*");
    assert_runs_as(NULL, "count", 0, "'test':['cc.user=hal','not','cc.unread-by=hal']");
    assert_contains(last_reply, "'count':1");
    assert_runs_as(NULL, "cc", 2, "'to':['hal']");
    assert_string_equal(copies_of("hal", true), "4* 3* 2* 1*");
    language = JPDL_4;
    assert_denied("bo", "cc", apply(NO_RULES), "'to':['eve']", OSF_EFORBIDDEN, "allows \"cc\"");
}

static void copies_delegations_and_substitutes_are_copied_verified_and_purged(void **state)
{
    osf_configuration *source = engine.configuration;
    osf_configuration *target;
    osf_transfer_counts counts;

    language = OSWORKFLOW;

    osf_id id = apply(LIST(ALLOW_ALL, "cc", "hal"));
    assert_runs_as("bo", "delegate", id, "'to':'cy'");
    stand_in("di", "cy", NULL);
    assert_ok(osf_store_verify(source, NULL, &counts, &err));
    assert_ok(osf_configuration_new(&target, &err));
    assert_ok(osf_store_copy(source, target, NULL, &counts, &err));
    target->engine.clock = source->engine.clock;
    target->engine.clock_data = source->engine.clock_data;
    engine.configuration = target;
    assert_string_equal(copies_of("hal", true), "1*");
    assert_runs_as("di", "resolve", id, "");
    engine.configuration = source;
    osf_configuration_free(target);

    assert_ok(osf_workflow_set_state(as(NULL), id, OSF_KILLED, NULL, &err));
    assert_ok(osf_store_purge(source, engine.now + 1, false, NULL, &counts, &err));
    assert_string_equal(copies_of("hal", false), "");
    assert_ok(osf_store_verify(source, NULL, &counts, &err));
}

static void hear(const osf_event *event, void *heard)
{
    if (event->kind == OSF_EVENT_REMINDED || event->kind == OSF_EVENT_ESCALATED)
        *(const char **)heard = FORMAT("%s%s:%s ", *(const char **)heard, event->name, event->task->assignee);
}

static void overdue_work_is_reminded_of_and_then_escalated(void **state)
{
    static const char *heard;

    assert_ok(osf_configuration_add_listener(engine.configuration, hear, (void *)&heard, &err));
    EACH_LANGUAGE
    {
        osf_id id = apply(LIST(ALLOW_ALL, "due", "1 day", "remind-every", "1 hour", "remind-times", "2",
                               "escalate-after", "PT5H", "escalate-to", "${director}"));
        const osf_inbox_item *item = waiting("bo", id);
        heard = "";
        assert_int_equal(item->step ? item->step->due : item->task->due, engine.now + DAY);
        assert_ok(osf_workflow_set_variables(as(NULL), id, with("{'director':'di'}"), &err));
        assert_fails(osf_workflow_fire_job(as("ann"), id, 0, NULL, &err), OSF_EFORBIDDEN, "only the application");
        assert_runs(DAY - 1, 0, 0);
        assert_runs(1, 1, 0);
        assert_runs_as("bo", "delegate", id, "'to':'cy'");
        assert_runs(3 * HOUR, 1, 0);
        assert_runs(2 * HOUR - 1, 0, 0);
        assert_runs(1, 1, 0);
        assert_string_equal(changes_of(id), "remind:-:bo delegate:bo:cy remind:-:cy escalate:-:di");
        assert_string_equal(heard, "reminded:bo reminded:cy escalated:di ");
        assert_int_equal(snapshot_of(id)->jobs.count, 0);
        assert_true(decides("di", id));

        assert_true(decides("bo", apply(NULL)));
        assert_runs(2 * DAY, 0, 0);

        id = apply(LIST("escalate-after", "1 hour", "escalate-to", "ann"));
        assert_runs(HOUR, 1, 0);
        assert_string_equal(changes_of(id), "not-escalated:-:bo");
    }
}

static void timers_follow_a_new_due_date_but_the_assignee_cannot_put_off_escalation(void **state)
{
    EACH_LANGUAGE
    {
        osf_id id = apply(LIST("due", "1 day", "remind-every", "1 day", "remind-times", "1", "escalate-after", "1 hour",
                               "escalate-to", "di"));
        osf_time due = engine.now + (3 * DAY);
        const osf_task_update later = {.due = &due};
        assert_ok(osf_workflow_update_task(as(NULL), (osf_task_ref){id, 0, NULL}, &later, NULL, &err));
        assert_runs((3 * DAY) - 1, 0, 0);
        due += DAY;
        assert_ok(osf_workflow_update_task(as("bo"), (osf_task_ref){id, 0, NULL}, &later, NULL, &err));
        assert_runs(HOUR, 0, 0);
        assert_runs(1, 1, 0);
        assert_runs(DAY - HOUR, 1, 0);
        assert_contains(changes_of(id), "escalate:-:di remind:-:di");
    }
}

static void the_applicant_reminds_once_an_hour(void **state)
{
    EACH_LANGUAGE
    {
        osf_id id = apply(NO_RULES);
        assert_denied("bo", "remind", id, "", OSF_EFORBIDDEN, "only its applicant");
        assert_runs_as("ann", "remind", id, "'comment':'please'");
        engine.now += HOUR - 1;
        assert_denied("ann", "remind", id, "", OSF_ELIMIT, "within the last hour");
        engine.now++;
        assert_runs_as("ann", "remind", id, "");
        assert_string_equal(changes_of(id), "remind:ann:bo:please remind:ann:bo");
        assert_true(decides("bo", id));
        assert_denied(NULL, "remind", id, "", OSF_ESTATE, "not running");
    }
}

/* The id of the task in the user's inbox, as a member of a request. */
static const char *task_of(const char *user, osf_id id, const char *more)
{
    return FORMAT("'task':%d%s", (int)waiting(user, id)->task->id, more);
}

static void nobody_gets_two_votes_in_a_countersign(void **state)
{
    stand_in("hal", "bo", NULL);
    stand_in("hal", "cy", NULL);
    stand_in("eve", "di", NULL);
    EACH_LANGUAGE
    {
        osf_id id = apply(LIST(ALLOW_ALL, "signers", "bo, cy, di, eve", "order", "sequential"));
        assert_denied("bo", "transfer", id, "'to':'eve'", OSF_EFORBIDDEN, "eve is another signer");
        assert_string_equal(waiting("hal", id)->absent, "bo");
        assert_outcome(decide_as("hal", true, id), OSF_OK, "");
        assert_true(!waiting("hal", id) && !decides("hal", id));
        assert_denied("cy", "transfer", id, "'to':'hal'", OSF_EFORBIDDEN, "hal is another signer");
        assert_denied("cy", "transfer", id, "'to':'bo'", OSF_EFORBIDDEN, "bo is another signer");
        assert_runs_as("cy", "delegate", id, "'to':'ivy'");
        assert_true(!decides("ivy", id) && !decides("cy", id));
        assert_runs_as("ivy", "resolve", id, "");
        assert_runs_as("cy", "transfer", id, "'to':'ivy'");
        assert_true(!decides("cy", id) && decides("ivy", id));
        assert_true(!waiting("eve", id) && !decides("eve", id));
        assert_true(decides("di", id) && decides("eve", id));
        assert_int_equal(entry_of(id)->state, OSF_COMPLETED);
    }
}

static void a_multi_instance_task_is_a_countersign_too(void **state)
{
    static const char *const orders[] = {"false", "true"};
    osf_id id;

    language = BPMN;
    stand_in("hal", "bo", NULL);
    stand_in("hal", "cy", NULL);
    for (size_t i = 0; i < OSF_COUNT(orders); i++) {
        define(FORMAT(BPMN_TASK("f:assignee='${signer}' osflow:allow='transfer withdraw' osflow:cc='ivy'",
                                "<multiInstanceLoopCharacteristics isSequential='%s' f:collection='signers' "
                                "f:elementVariable='signer'/>"),
                      orders[i]));
        assert_ok(osf_workflow_initialize(as("ann"), "w", OSF_NO_ID, with("{'signers':['bo','cy','di']}"), &id, &err));
        assert_denied("bo", "transfer", id, "'task':'s1','to':'di'", OSF_EFORBIDDEN, "di is another signer");
        assert_true(decides("hal", id));
        assert_runs_as("hal", "withdraw", id, "");
        assert_true(decides("hal", id));
        assert_false(decides("hal", id));
        assert_denied("cy", "transfer", id, "'task':'s1','to':'bo'", OSF_EFORBIDDEN, "bo is another signer");
        assert_runs_as("cy", "transfer", id, "'task':'s1','to':'eve'");
        assert_true(decides("eve", id) && decides("di", id));
        assert_runs_as("ivy", "timeline", id, "");
        assert_null(strstr(strstr(last_reply, "'kind':'copy'") + 1, "'kind':'copy'"));
    }
}

static void a_signer_who_comes_and_goes_leaves_one_set_of_timers(void **state)
{
    EACH_LANGUAGE
    {
        osf_id id = apply(LIST("allow", "add-signer remove-signer", "due", "1 hour", "escalate-to", "eve"));
        assert_runs_as("bo", "add-signer", id, "'signer':'cy'");
        assert_int_equal(snapshot_of(id)->jobs.count, 2);
        assert_runs_as("bo", "remove-signer", id, "'signer':'cy'");
        assert_runs(HOUR, 1, 0);
        assert_true(decides("eve", id));
    }
}

static void each_signer_has_timers_of_their_own(void **state)
{
    EACH_LANGUAGE
    {
        osf_id id = apply(LIST(ALLOW_ALL, "signers", "bo, cy, di", "due", "1 hour", "escalate-to", "eve"));
        assert_int_equal(snapshot_of(id)->jobs.count, 3);
        assert_denied("bo", "delegate", id, task_of("bo", id, ",'to':'cy'"), OSF_EFORBIDDEN, "cy is another signer");
        assert_true(decides("bo", id));
        assert_runs(HOUR, 2, 0);
        assert_string_equal(changes_of(id), "escalate:-:eve not-escalated:-:di");
        assert_true(decides("eve", id) && decides("di", id));
        assert_int_equal(entry_of(id)->state, OSF_COMPLETED);
    }
}

static void a_bad_rule_is_a_fault(void **state)
{
    static const char *const cases[][3] = {
        {"due", "soon", "is no duration"},          {"remind-every", "0 hours", "positive duration"},
        {"remind-times", "101", "from 1 to 100"},   {"remind-times", "2", "needs \"remind-every\""},
        {"escalate-after", "1 day", "escalate-to"}, {"escalate-to", "di", "\"escalate-after\" or \"due\""},
    };

    language = JPDL_4;
    for (size_t i = 0; i < OSF_COUNT(cases); i++)
        assert_fails(try_define(source_with(LIST(cases[i][0], cases[i][1])), &err), OSF_EDEFINITION, cases[i][2]);
}

/* What a random walk expects. Users are places in `people`, and the first is the applicant. */
enum { PEOPLE = 5, NOBODY = -1 };
static const char *const people[PEOPLE] = {"ann", "bo", "cy", "di", "eve"};

typedef struct model {
    unsigned seed;
    osf_id id;
    int holder;
    int delegator;
    int substitutes[PEOPLE];
} model;

static int pick(model *self, unsigned count)
{
    return (int)((unsigned)rand_r(&self->seed) / 8 % count);
}

static bool acts_as(const model *self, int caller, int user)
{
    return user != NOBODY && (caller == user || (caller != 0 && self->substitutes[user] == caller));
}

static void change_substitute(model *self, int user, int substitute)
{
    if (self->substitutes[user] != NOBODY)
        assert_ok(osf_workflow_remove_substitute(as(people[user]), NULL, people[self->substitutes[user]], &err));

    osf_substitute period = {.substitute = people[substitute], .until = engine.now + DAY};
    bool is_fit = substitute != user && self->substitutes[substitute] == NOBODY;
    assert_int_equal(osf_workflow_set_substitute(as(people[user]), &period, NULL, NULL) == OSF_OK, is_fit);
    self->substitutes[user] = is_fit ? substitute : NOBODY;
}

/* It must be on offer just if the caller has the right, and succeed just if its target is fit too. */
static bool attempt(const model *self, int caller, const char *op, const char *to, bool has_right, bool is_fit)
{
    bool is_offered =
        run("offers", people[caller], true, self->id, "") == OSF_OK && strstr(last_reply, FORMAT("'%s'", op)) != NULL;
    bool is_done = run(op, people[caller], true, self->id, to ? FORMAT("'to':'%s'", to) : "") == OSF_OK;

    if (is_offered != has_right || is_done != (has_right && is_fit))
        fail_msg("%s by %s, seed %u: offered %d, done %d: %s", op, people[caller], self->seed, is_offered, is_done,
                 last_reply);
    return is_done;
}

static void take_step(model *self)
{
    int caller = pick(self, 2) ? self->holder : pick(self, PEOPLE);
    int to = pick(self, PEOPLE);
    int choice = pick(self, 6);
    bool is_lent = self->delegator != NOBODY;
    bool holds = acts_as(self, caller, self->holder);

    if (choice == 0 && attempt(self, caller, "transfer", people[to], holds && !is_lent, to != 0))
        self->holder = to;
    if (choice == 1 &&
        attempt(self, caller, "delegate", people[to], holds && !is_lent, to != 0 && to != self->holder)) {
        self->delegator = self->holder;
        self->holder = to;
    }
    if ((choice == 2 && attempt(self, caller, "resolve", NULL, holds && is_lent, true)) ||
        (choice == 3 && attempt(self, caller, "take-back", NULL, acts_as(self, caller, self->delegator), true))) {
        self->holder = self->delegator;
        self->delegator = NOBODY;
    }
    if (choice == 4)
        change_substitute(self, caller, to);
    assert_int_equal(waiting(people[to], self->id) != NULL, acts_as(self, to, self->holder));
    assert_int_equal(snapshot_of(self->id)->jobs.count, 2);
    if (choice != 5)
        return;
    assert_int_equal(decides(people[caller], self->id), holds && !is_lent);
    if (holds && !is_lent) {
        const osf_snapshot *ended = snapshot_of(self->id);
        assert_int_equal(ended->entry->state, OSF_COMPLETED);
        assert_int_equal(ended->steps.count + ended->tasks.count + ended->jobs.count, 0);
        self->id = 0;
    }
}

static void random_handovers_agree_with_a_model_and_leave_nothing_behind(void **state)
{
    model self = {.seed = 20270104 + (unsigned)engine.store[1],
                  .substitutes = {NOBODY, NOBODY, NOBODY, NOBODY, NOBODY}};
    osf_transfer_counts counts;

    for (int i = 0; i < PEOPLE; i++)
        assert_ok(osf_identity_add_user(engine.configuration, &(osf_user){.name = people[i]}, &err));
    for (int left = strcmp(engine.store, "memory") == 0 ? 1000 : 60; left > 0; left--) {
        if (!self.id) {
            language = pick(&self, LANGUAGES);
            self.id = apply(LIST(ALLOW_ALL, "due", "1 day", "remind-every", "1 day", "escalate-to", "eve"));
            self.holder = 1;
            self.delegator = NOBODY;
        }
        take_step(&self);
    }
    assert_ok(osf_store_verify(engine.configuration, NULL, &counts, &err));
}

int main(void)
{
    const struct CMUnitTest in_memory[] = {
        ENGINE_TEST(work_is_transferred_only_where_allowed_and_never_to_the_applicant),
        ENGINE_TEST(a_released_step_goes_back_to_its_group),
        ENGINE_TEST(the_applicant_of_a_sub_process_is_that_of_its_parent),
        ENGINE_TEST(a_substitute_does_the_work_for_the_period_and_the_history_names_both),
        ENGINE_TEST(those_who_act_for_themselves_look_up_no_substitutes),
        ENGINE_TEST(timers_follow_a_new_due_date_but_the_assignee_cannot_put_off_escalation),
        ENGINE_TEST(the_applicant_reminds_once_an_hour),
        ENGINE_TEST(a_multi_instance_task_is_a_countersign_too),
        ENGINE_TEST(a_signer_who_comes_and_goes_leaves_one_set_of_timers),
        ENGINE_TEST(each_signer_has_timers_of_their_own),
        ENGINE_TEST(a_bad_rule_is_a_fault),
    };
    const struct CMUnitTest on_each_store[] = {
        ENGINE_TEST(a_delegate_gives_an_opinion_and_the_delegator_decides),
        ENGINE_TEST(substitutes_make_no_chains_or_cycles),
        ENGINE_TEST(those_with_a_copy_see_but_do_not_act),
        ENGINE_TEST(copies_delegations_and_substitutes_are_copied_verified_and_purged),
        ENGINE_TEST(overdue_work_is_reminded_of_and_then_escalated),
        ENGINE_TEST(nobody_gets_two_votes_in_a_countersign),
        ENGINE_TEST(random_handovers_agree_with_a_model_and_leave_nothing_behind),
    };
    int failures = cmocka_run_group_tests(in_memory, NULL, NULL);

    return failures + RUN_ON_ALL_STORES(on_each_store);
}
