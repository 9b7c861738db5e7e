/* What users, administrators and applications may see and do. */
#include "lib/kernel/configuration.h"
#include "tests/access/fixture.h"

#include <stdlib.h>

/* The sample, with the factories of the configuration that comes with it. */
static void serve_leave(void)
{
    const char *list = osf_arena_format(test_arena(), "%s/etc/workflows.xml", getenv("OSFLOW_SOURCE_DIR"));

    assert_ok(osf_configuration_add_factory(engine.configuration, "database", NULL, &err));
    assert_ok(osf_configuration_add_factory(engine.configuration, "xml", (const char *const[]){"resource", list, NULL},
                                            &err));
    join("managers", "bo");
    join("hr", "cy");
    assert_may("ann", "initialize", "{'workflow':'leave','inputs':{'days':5}}");
}

static const char *sample_of(const osf_parameter *parameter)
{
    if (parameter->choices)
        return osf_arena_format(test_arena(), "'%s'", parameter->choices[0]);
    switch (parameter->type) {
    case OSF_PARAMETER_INTEGER:
    case OSF_PARAMETER_ID_OR_NAME:
        return "1";
    case OSF_PARAMETER_BOOLEAN:
        return "true";
    case OSF_PARAMETER_TIME:
        return "'2030-01-01'";
    case OSF_PARAMETER_TEXTS:
        return "['leave']";
    case OSF_PARAMETER_OBJECT:
        return "{}";
    default:
        return "'leave'";
    }
}

/* The members that an operation cannot do without, and `more`. */
static const char *members_for(const osf_operation *operation, const char *more)
{
    osf_buffer text = {.arena = test_arena()};

    osf_buffer_format(&text, "{%s", more);
    for (const osf_parameter *const *each = operation->parameters; *each; each++)
        if ((*each)->required || strcmp((*each)->name, "name") == 0)
            osf_buffer_format(&text, "%s'%s':%s", text.size > 1 ? "," : "", (*each)->name, sample_of(*each));
    osf_buffer_text(&text, "}");
    return osf_buffer_finish(&text);
}

static bool is_among(const char *name, const char *words)
{
    return strstr(words, osf_arena_format(test_arena(), " %s ", name)) != NULL;
}

/* These name no instance, so nothing keeps them from telling a user about others' but their own care. */
static const char for_any_user[] = " initialize can-initialize startable inbox mine workflows describe graph-workflow "
                                   "colleagues copies set-substitute remove-substitute substitutes ";

static void walk_as_outsider(const osf_operation *operation)
{
    const char *members = members_for(operation, "");
    const char *answer = ask("eve", operation->name, members);

    if (operation->access == OSF_ACCESS_ADMINISTRATOR)
        assert_contains(answer, "'error':'forbidden'");
    else if (operation->access == OSF_ACCESS_PARTICIPANT)
        assert_string_equal(answer, "{'ok':false,'error':'not-found','message':'there is no instance 1'}");
    else if (!is_among(operation->name, for_any_user) || osf_operation_parameter(operation, "id") ||
             strstr(answer, "'ann'"))
        fail_msg("%s is open to any user, and answers %s", operation->name, answer);
}

static void every_operation_keeps_to_its_access(void **state)
{
    const osf_operation *operation;

    serve_leave();
    for (size_t i = 0; (operation = osf_operation_at(i)); i++) {
        const char *name = operation->name;
        walk_as_outsider(operation);
        if (operation->access == OSF_ACCESS_ADMINISTRATOR)
            assert_may_not("ann", name, members_for(operation, ""), OSF_EFORBIDDEN, "is for administrators");
        if (operation->access == OSF_ACCESS_PARTICIPANT && operation->changes &&
            osf_operation_parameter(operation, "inputs") && !is_among(name, " do complete resubmit "))
            assert_may_not("ann", name, members_for(operation, "'inputs':{'approved':true}"), OSF_EINPUT, "approved");
        if (osf_operation_parameter(operation, "as")) {
            assert_may_not("!root", name, members_for(operation, "'as':'bo'"), OSF_EFORBIDDEN, "only an application");
            assert_may_not("!root", name, members_for(operation, "'groups':['hr']"), OSF_EFORBIDDEN, "only an app");
        }
    }
    assert_int_equal(entry_of(1)->revision, 1);
    for (size_t i = 0; (operation = osf_operation_at(i)); i++) {
        const char *const admitted[] = {operation->access == OSF_ACCESS_ADMINISTRATOR ? "!root" : "ann", "!root", NULL};
        for (size_t j = 0; j < OSF_COUNT(admitted); j++) {
            const char *answer = ask(admitted[j], operation->name, members_for(operation, ""));
            if (strstr(answer, "for administrators") || strstr(answer, "there is no instance"))
                fail_msg("%s answers %s", operation->name, answer);
        }
    }
}

static void the_leave_sample_is_safe_to_serve(void **state)
{
    serve_leave();
    join("managers", "ann");
    join("hr", "ann");
    join("staff", "di");
    assert_may_not("ann", "initialize", "{'workflow':'leave','inputs':{'days':1,'manager':'eve'}}", OSF_EINPUT,
                   "manager: is not an input");
    assert_may_not("ann", "initialize", "{'workflow':'leave','business-key':'k'}", OSF_EFORBIDDEN, "business-key");
    assert_may_not("ann", "do", "{'id':1,'action':'approve'}", OSF_EACTION, "other than the applicant");
    assert_may_not("ann", "claim", "{'id':1}", OSF_EFORBIDDEN, "cannot claim");
    assert_may_not("ann", "transfer", "{'id':1,'to':'cy'}", OSF_EFORBIDDEN, "");
    assert_may_not("ann", "set-substitute", "{'user':'bo','substitute':'cy','until':'2030-01-01'}", OSF_EFORBIDDEN, "");
    assert_may_not("cy", "do", "{'id':1,'action':'approve'}", OSF_ENOTFOUND, "no instance 1");
    assert_may("ann", "cc", "{'id':1,'to':['di']}");
    assert_may_not("di", "do", "{'id':1,'action':'approve'}", OSF_EFORBIDDEN, "is for managers");
    assert_may_not("!root", "do", "{'id':1,'action':'approve'}", OSF_EFORBIDDEN, "is for managers");
    assert_may_not("bo", "do", "{'id':1,'action':'approve','inputs':{'days':1}}", OSF_EINPUT, "days");
    assert_contains(offers_of("bo", 1), "do:Approve do:Reject claim");
    assert_null(strstr(offers_of("ann", 1), "Approve"));
    assert_null(strstr(offers_of("!root", 1), "do:"));
    assert_may("bo", "do", "{'id':1,'action':'approve'}");
    assert_may("bo", "withdraw", "{'id':1}");
    assert_may("bo", "do", "{'id':1,'action':'approve'}");
    assert_may("cy", "return", "{'id':1,'straight-back':true}");
    assert_may_not("ann", "resubmit", "{'id':1,'inputs':{'manager':'di'}}", OSF_EINPUT, "manager: is not an input");
    assert_may("ann", "resubmit", "{'id':1,'inputs':{'days':60}}");
    assert_may("bo", "do", "{'id':1,'action':'reject'}");
    assert_contains(offers_of("ann", 1), "do:Resubmit(days,reason)");
    assert_may("ann", "do", "{'id':1,'action':'resubmit','inputs':{'days':'4'}}");
    assert_may("bo", "do", "{'id':1,'action':'approve'}");
    assert_may_not("bo", "do", "{'id':1,'action':'approve'}", OSF_EACTION, "group hr");
    assert_may("cy", "claim", "{'id':1}");
    assert_may("cy", "transfer", "{'id':1,'to':'di'}");
    assert_may("di", "do", "{'id':1,'action':'approve'}");
    assert_contains(ask("bo", "show", "{'id':1}"), "'state':'completed'");
    assert_contains(ask("eve", "startable", "{}"), "'title':'Leave request','title-zh':'请假申请','action':1,");
}

static void an_outsider_learns_nothing_from_errors_or_replays(void **state)
{
    static const char approval[] = "{'id':1,'action':'approve','idempotency-key':'k'}";

    serve_leave();
    assert_may_not("eve", "do", "{'id':1,'action':'approve','revision':9}", OSF_ENOTFOUND, "there is no instance 1");
    assert_may("bo", "do", approval);
    assert_may("bo", "do", approval);
    assert_may_not("eve", "do", approval, OSF_ENOTFOUND, "there is no instance 1");
    assert_null(strstr(ask("ann", "do", "{'id':1,'action':'approve'}"), "leave.xml"));
    assert_null(strstr(ask("ann", "describe", "{'workflow':'leave'}"), "leave.xml"));
    assert_contains(ask("!root", "do", "{'id':1,'action':'approve'}"), "leave.xml");
}

#define RESULT(owner) "<results><unconditional-result old-status='a' status='b' step='1' owner='" owner "'/></results>"
#define ONLY_IF(script) \
    "<restrict-to><conditions><condition type='beanshell'><arg name='script'>" script \
    "</arg></condition></conditions></restrict-to>"

static void an_action_for_anybody_lets_nobody_in(void **state)
{
    /* clang-format off */
    start("<workflow><initial-actions><action id='1' name='go'>" RESULT("bo") "</action></initial-actions>"
          "<steps><step id='1' name='s'><actions>"
          "<action id='2' name='open'>" RESULT("bo") "</action>"
          "<action id='3' name='loose'>" ONLY_IF("context.getCaller() != null") RESULT("bo") "</action>"
          "<action id='4' name='audit'>" ONLY_IF("context.getCaller().equals(\"cy\")") RESULT("bo") "</action>"
          "<action id='5' name='ask'>" ONLY_IF("context.getCaller().equals(transientVars.get(\"me\"))") RESULT("bo") "</action>"
          "<action id='6' name='odd'>" ONLY_IF("context.getCaller().equals(\"odd\") &amp;&amp; 1 / 0 == 1") RESULT("bo") "</action>"
          "</actions></step></steps></workflow>");
    /* clang-format on */
    assert_may_not("eve", "do", "{'id':1,'action':'open'}", OSF_ENOTFOUND, "no instance 1");
    assert_may_not("eve", "actions", "{'id':1,'inputs':{'me':'eve'}}", OSF_ENOTFOUND, "no instance 1");
    assert_may_not("odd", "show", "{'id':1}", OSF_ENOTFOUND, "no instance 1");
    assert_may_not("ann", "do", "{'id':1,'action':'open'}", OSF_EFORBIDDEN, "is for bo");
    assert_may_not("ann", "do", "{'id':1,'action':'loose'}", OSF_EFORBIDDEN, "is for bo");
    assert_string_equal(offers_of("ann", 1), "");
    assert_string_equal(offers_of("bo", 1), "do:open do:loose");
    assert_string_equal(offers_of("cy", 1), "do:audit");
    assert_may("cy", "do", "{'id':1,'action':'audit'}");
    assert_may(NULL, "do", "{'id':1,'action':'open','as':'eve'}");
}

#define JPDL(activities) \
    "<process name='p' xmlns='http://jbpm.org/4.4/jpdl'><start><transition to='a'/></start>" activities "</process>"

static void people_complete_their_tasks_and_signal_nothing(void **state)
{
    join("hr", "cy");
    join("staff", "di");
    start(JPDL("<task name='a' candidate-groups='hr'><transition name='ok' to='paid'/></task>"
               "<state name='paid'><transition name='on' to='end'/></state><end name='end'/>"));
    assert_string_equal(offers_of("cy", 1), "complete:ok claim");
    assert_may("cy", "claim", "{'id':1}");
    assert_string_equal(offers_of("cy", 1), "complete:ok release");
    assert_may_not("ann", "do", "{'id':1,'action':'ok'}", OSF_EACTION, "has no task");
    assert_may_not("!root", "complete", "{'id':1,'task':'a'}", OSF_EFORBIDDEN, "assigned to cy");
    assert_may_not("!root", "signal", "{'id':1,'transition':'ok'}", OSF_EFORBIDDEN, "assigned to cy");
    assert_may_not("cy", "release", "{'id':1,'inputs':{'x':1}}", OSF_EINPUT, "x: is not an input");
    assert_may("!root", "transfer", "{'id':1,'to':'di'}");
    assert_may("di", "do", "{'id':1,'action':'ok'}");
    assert_string_equal(offers_of("ann", 1), "");
    assert_may_not("ann", "do", "{'id':1,'action':'on'}", OSF_EFORBIDDEN, "has no task");
    assert_may("!root", "set-variables", "{'id':1,'inputs':{'x':1}}");
    assert_contains(ask("ann", "timeline", "{'id':1,'limit':1}"), "'caller':'root'");
    assert_may("!root", "set-state", "{'id':1,'state':'suspended'}");
    assert_contains(ask("ann", "timeline", "{'id':1,'limit':1}"), "'caller':'root'");
}

static void a_sub_process_follows_its_parent(void **state)
{
    define_named("inner", JPDL("<task name='a' assignee='di'/>"));
    define_named("middle", JPDL("<sub-process name='a' sub-process-key='inner'/>"));
    start(JPDL("<task name='a' assignee='bo'><transition to='b'/></task>"
               "<sub-process name='b' sub-process-key='middle'/>"));
    assert_may("bo", "complete", "{'id':1,'task':'a'}");

    osf_id middle = snapshot_of(1)->children[0];
    const char *inner = osf_arena_format(test_arena(), "{'id':%d,'text':'hi'}", (int)snapshot_of(middle)->children[0]);
    assert_may("ann", "comment", inner);
    assert_may("di", "comment", inner);
    assert_may_not("eve", "comment", inner, OSF_ENOTFOUND, "no instance");
    assert_may_not("di", "show", "{'id':1}", OSF_ENOTFOUND, "no instance 1");
    assert_int_equal(entry_of(1)->revision, 2);
}

static const osf_store_class *uncounted;
static int reads;

static osf_status count_load(osf_store *store, osf_id id, osf_arena *arena, osf_span *image, osf_error **err)
{
    reads++;
    return uncounted->load(store, id, arena, image, err);
}

static osf_status count_history(osf_store *store, const osf_history_range *range, osf_arena *arena, osf_array *rows,
                                osf_error **err)
{
    reads++;
    return uncounted->load_history(store, range, arena, rows, err);
}

static osf_status count_directory(osf_store *store, const osf_directory_range *range, osf_arena *arena, osf_array *rows,
                                  osf_error **err)
{
    reads += strcmp(range->pattern.kind, "deployment") != 0;
    return uncounted->list_directory(store, range, arena, rows, err);
}

/* The reads of one leave request, whose manager is named or else a group. */
static int reads_of_request(bool is_trusted, bool names_manager, int id)
{
    const char *const approvers[] = {"bo", "cy"};

    reads = 0;
    assert_may(NULL, "initialize",
               names_manager ? "{'workflow':'leave','as':'ann','inputs':{'days':5,'manager':'bo'}}"
                             : "{'workflow':'leave','as':'ann','inputs':{'days':5}}");
    for (size_t i = 0; i < OSF_COUNT(approvers); i++)
        assert_may(is_trusted ? NULL : approvers[i], "do",
                   osf_arena_format(test_arena(),
                                    is_trusted ? "{'id':%d,'action':'approve','as':'%s'}"
                                               : "{'id':%d,'action':'approve','comment':'%s'}",
                                    id, approvers[i]));
    return reads;
}

static void a_user_reads_no_more_than_the_groups_that_own_a_step(void **state)
{
    static osf_store_class counting;
    osf_store *store = engine.configuration->engine.store;

    serve_leave();
    counting = *(uncounted = store->type);
    counting.load = count_load;
    counting.load_history = count_history;
    counting.list_directory = count_directory;
    store->type = &counting;

    int trusted = reads_of_request(true, true, 2);
    assert_int_equal(reads_of_request(false, true, 3), trusted);
    assert_int_equal(reads_of_request(false, false, 4), trusted + 1);
    store->type = uncounted;
}

static void administrators_see_where_requests_wait_and_what_is_defined(void **state)
{
    serve_leave();
    engine.now += 1000;
    assert_may("!root", "deploy-source",
               "{'workflow':'leave','source':'<workflow><initial-actions><action id=\\'1\\' name=\\'go\\'><results>"
               "<unconditional-result old-status=\\'a\\' status=\\'b\\' step=\\'1\\'/></results></action>"
               "</initial-actions><steps><step id=\\'1\\' name=\\'Review\\'/></steps></workflow>'}");
    assert_may("ann", "initialize", "{'workflow':'leave'}");
    engine.now += 1000;
    assert_contains(ask("!root", "waits", "{}"), "[{'workflow':'leave','activity':'1','name':'Review','count':2,"
                                                 "'mean':1500,'longest':2000,");
    assert_contains(ask("!root", "waits", "{'workflow':'other'}"), "'waits':[]");
    assert_contains(ask("!root", "definitions", "{}"), "'},{'version':1,'deployed':null}],'error':null}]");
}

static void a_broken_workflow_is_reported_and_keeps_nobody_from_the_others(void **state)
{
    const char *list = test_write("list.xml", "<workflows><workflow name='bad' type='resource' location='bad.xml'/>"
                                              "</workflows>");

    test_write("bad.xml", "<workflow>");
    assert_ok(osf_configuration_add_factory(engine.configuration, "xml", (const char *const[]){"resource", list, NULL},
                                            &err));
    serve_leave();
    assert_contains(ask("!root", "definitions", "{}"), "'version':null,'file':null,'versions':[],'error':'/");
    assert_contains(ask("ann", "startable", "{}"), "'starts':[{'workflow':'leave'");
    assert_string_equal(ask("ann", "initialize", "{'workflow':'bad'}"),
                        "{'ok':false,'error':'bad-definition','message':'the definition is wrong'}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(every_operation_keeps_to_its_access),
        ENGINE_TEST(the_leave_sample_is_safe_to_serve),
        ENGINE_TEST(an_outsider_learns_nothing_from_errors_or_replays),
        ENGINE_TEST(an_action_for_anybody_lets_nobody_in),
        ENGINE_TEST(people_complete_their_tasks_and_signal_nothing),
        ENGINE_TEST(a_sub_process_follows_its_parent),
        ENGINE_TEST(a_user_reads_no_more_than_the_groups_that_own_a_step),
        ENGINE_TEST(administrators_see_where_requests_wait_and_what_is_defined),
        ENGINE_TEST(a_broken_workflow_is_reported_and_keeps_nobody_from_the_others),
    };

    return run_on_memory_and_sqlite(tests, OSF_COUNT(tests));
}
