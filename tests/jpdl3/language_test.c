#include "lib/basics/file.h"
#include "tests/support/engine.h"

#include <osflow/delegation.h>
#include <osflow/identity.h>
#include <osflow/job.h>

#ifdef HAVE_ZIP
#include <osflow/sys/store.h>
#include <zip.h>
#endif

#define PROCESS(first, body) \
    "<process-definition><start-state name='start'><transition to='" first "'/></start-state>\n" body \
    "<end-state name='end'/></process-definition>"
#define NOTE(text) "executionContext.setVariable(\"log\", executionContext.getVariable(\"log\") + " text ");"
#define NOTING(text) "<script>" NOTE(text) "</script>"
#define TASK(name, actor) "<task name='" name "'><assignment actor-id='" actor "'/></task>"

#define signal_as(caller, id, token, transition) \
    osf_workflow_signal(as(caller), id, token, NULL, transition, NULL, &err)
#define do_as(caller, id, action) osf_workflow_do_named_action(as(caller), id, action, NULL, &err)
#define complete_as(caller, id, task, inputs) \
    osf_workflow_complete_task(as(caller), (osf_task_ref){id, 0, task}, NULL, inputs, &err)
#define fire(id) osf_workflow_fire_job(as(NULL), id, 0, NULL, &err)

static osf_id create(const char *source, const char *inputs)
{
    osf_id id;

    define(source);
    assert_ok(osf_workflow_initialize(as("ann"), "w", OSF_NO_ID, with(inputs ? inputs : "{'log':''}"), &id, &err));
    return id;
}

static osf_id launch(const char *source, const char *inputs)
{
    osf_id id = create(source, inputs);

    assert_ok(signal_as(NULL, id, NULL, NULL));
    return id;
}

/* "PATH@NODE ..." */
static const char *tokens_of(osf_id id)
{
    const osf_snapshot *now = snapshot_of(id);
    osf_buffer text = {.arena = test_arena()};

    for (size_t i = 0; i < now->steps.count; i++)
        osf_buffer_format(&text, "%s%s@%s", i ? " " : "", now->steps.items[i]->token, now->steps.items[i]->name);
    return osf_buffer_finish(&text);
}

static const char *choices_of(const char *caller, osf_id id)
{
    osf_buffer text = {.arena = test_arena()};
    osf_actions *actions;

    assert_ok(osf_workflow_available_actions(as(caller), id, NULL, &actions, &err));
    for (size_t i = 0; i < actions->count; i++)
        osf_buffer_format(&text, "%s%s", i ? " " : "", actions->items[i]->name);
    osf_free(actions);
    return osf_buffer_finish(&text);
}

static void a_fork_names_its_children_and_its_parent_refuses_signals(void **state)
{
    osf_id id = launch(PROCESS("f", "<fork name='f'><transition name='a' to='s'/><transition name='a2' to='s'/>"
                                    "<transition to='s'/></fork><state name='s'><transition to='j'/></state>"
                                    "<join name='j'><transition to='f'/></join>"),
                       NULL);

    assert_string_equal(tokens_of(id), "/a@s /a2@s /3@s");
    assert_fails(signal_as(NULL, id, NULL, NULL), OSF_EACTION, "for its children");
    assert_ok(signal_as(NULL, id, "/a", NULL));
    assert_fails(signal_as(NULL, id, "/a", NULL), OSF_EACTION, "has ended");
    assert_ok(signal_as(NULL, id, "/3", NULL));
    assert_ok(do_as(NULL, id, "j"));
    assert_string_equal(tokens_of(id), "/a3@s /a22@s /6@s");
}

static void nobody_gets_around_the_task_of_another(void **state)
{
    osf_id id = launch(
        PROCESS("t", "<task-node name='t'>" TASK("one", "bo") TASK(
                         "two", "cy") "<transition name='yes' to='end'/><transition name='no' to='end'/></task-node>"),
        NULL);

    assert_string_equal(choices_of("ann", id), "");
    assert_string_equal(choices_of("bo", id), "yes no");
    assert_fails(do_as("ann", id, "yes"), OSF_EFORBIDDEN, "not ann's");
    assert_fails(signal_as("bo", id, NULL, "yes"), OSF_EFORBIDDEN, "(two)");
    assert_ok(do_as("bo", id, "yes"));
    assert_string_equal(tokens_of(id), "/@t");
    assert_fails(do_as("bo", id, "yes"), OSF_EFORBIDDEN, "(two)");
    assert_ok(do_as("cy", id, "no"));
    assert_int_equal(entry_of(id)->state, OSF_COMPLETED);
    assert_int_equal(snapshot_of(id)->tasks.count, 0);
}

static void a_start_task_that_was_passed_by_moves_nothing(void **state)
{
    osf_id id =
        launch("<process-definition><start-state name='s'><task name='apply'/><transition to='t'/></start-state>"
               "<task-node name='t'>" TASK("approve", "bo") "<transition to='end'/></task-node>"
                                                            "<end-state name='end'/></process-definition>",
               NULL);

    assert_ok(complete_as("ann", id, "apply", NULL));
    assert_string_equal(tokens_of(id), "/@t");
}

static void tasks_and_async_actions_outlive_an_end_but_not_a_kill(void **state)
{
    const char *source =
        PROCESS("t", "<task-node name='t'>" TASK("read", "bo") "<event type='node-enter'>"
                                                               "<script async='true'>" NOTE(
                                                                   "\"late\"") "</script></event>"
                                                                               "<transition to='end'/></task-node>");
    osf_id ended = launch(source, NULL), killed = launch(source, NULL);

    assert_ok(signal_as(NULL, ended, NULL, NULL));
    assert_int_equal(entry_of(ended)->state, OSF_COMPLETED);
    assert_ok(fire(ended));
    assert_string_equal(text_of(ended, "log"), "late");
    assert_ok(complete_as("bo", ended, "read", NULL));
    assert_ok(osf_workflow_set_state(as(NULL), killed, OSF_KILLED, NULL, &err));
    assert_int_equal(snapshot_of(killed)->tasks.count + snapshot_of(killed)->jobs.count, 0);
}

static void a_controller_enforces_what_is_required(void **state)
{
    osf_id id = launch(PROCESS("t", "<task-node name='t'><task><controller><variable name='answer' mapped-name='reply' "
                                    "access='write,required'/></controller></task><transition to='end'/></task-node>"),
                       "{}");

    assert_fails(complete_as(NULL, id, "t", NULL), OSF_EINPUT, "reply");
    assert_ok(complete_as(NULL, id, "t", with("{'reply':'yes'}")));
    assert_string_equal(variables_of(id), "{'answer':'yes'}");
}

static void for_each_runs_sub_processes_together_and_gathers_in_order(void **state)
{
    const char *child = PROCESS("s", "<state name='s'><transition to='end'><script>"
                                     "executionContext.setVariable(\"twice\", n * 2);</script></transition></state>");
    const char *parent = PROCESS("p", "<process-state name='p'><sub-process name='child' for-each='#{ns}' item='n'/>"
                                      "<variable name='out' mapped-name='twice' access='write'/>"
                                      "<transition to='end'/></process-state>");

    assert_ok(osf_configuration_define(engine.configuration, "child", child, strlen(child), &err));

    osf_id id = launch(parent, "{'ns':[1,2,3]}");
    const osf_snapshot *waiting = snapshot_of(id);
    assert_int_equal(waiting->child_count, 3);
    assert_fails(signal_as(NULL, id, "/1", NULL), OSF_EACTION, "takes no signal");
    for (size_t i = 3; i > 0; i--) {
        assert_int_equal(entry_of(id)->state, OSF_ACTIVATED);
        assert_ok(signal_as(NULL, waiting->children[i - 1], NULL, NULL));
    }
    assert_int_equal(entry_of(id)->state, OSF_COMPLETED);
    assert_string_equal(variables_of(id), "{'ns':[1,2,3],'out':[2,4,6]}");
    assert_string_equal(variables_of(launch(parent, "{'ns':[]}")), "{'ns':[],'out':[]}");
}

static void a_long_loop_of_scripts_does_not_grow_the_stack(void **state)
{
    osf_id id = launch(PROCESS("n", "<node name='n'><script>executionContext.setVariable(\"i\", i + 1);"
                                    "executionContext.leaveNode(i &lt; 4999 ? \"again\" : \"done\");</script>"
                                    "<transition name='again' to='n'/><transition name='done' to='end'/></node>"),
                       "{'i':0}");

    assert_string_equal(variables_of(id), "{'i':5000}");
}

static void scripts_make_tasks_and_see_where_they_are(void **state)
{
    osf_id id = launch(
        PROCESS(
            "t",
            "<task-node name='t' create-tasks='false'><event type='node-enter'><script>"
            "for (who : people) executionContext.getTaskMgmtInstance()"
            ".createTaskInstance(node.getTask(\"sign\"), token).setActorId(who); people.add(\"di\");</script></event>"
            "<task name='sign'><event type='task-assign'>" NOTING(
                "task.getName() + taskInstance.getActorId() + token.getFullName()") "</event></task><transition "
                                                                                    "to='end'/></task-node>"),
        "{'log':'','people':['bo','cy']}");

    assert_string_equal(variables_of(id), "{'log':'signbo/signcy/','people':['bo','cy','di']}");
    assert_ok(complete_as("cy", id, "sign", NULL));
    assert_string_equal(tokens_of(id), "/@t");
}

typedef struct router {
    const char *way;
} router;

static osf_status route(osf_context *context, void *self)
{
    const char *way = ((router *)self)->way;

    return way ? osf_context_leave(context, way) : osf_context_fail(context, OSF_EHANDLER, "acme.Lost: no way");
}

static osf_status pick(osf_context *context, void *self, const char **transition)
{
    *transition = ((router *)self)->way;
    return OSF_OK;
}

static osf_status give(osf_context *context, void *self)
{
    return osf_context_assign(context, ((router *)self)->way);
}

static const osf_class router_class = {.size = sizeof(router),
                                       .members = OSF_MEMBERS(OSF_MEMBER(router, way, OSF_TEXT)),
                                       .execute = route,
                                       .decide = pick,
                                       .assign = give};

static void classes_leave_decide_and_assign(void **state)
{
    assert_ok(osf_configuration_add_class(engine.configuration, "R", &router_class, &err));

    osf_id id =
        launch(PROCESS("n", "<node name='n'><action class='R'><way>b</way></action><transition to='end'/>"
                            "<transition name='b' to='d'/></node><decision name='d'><handler class='R'><way>c</way>"
                            "</handler><transition to='end'/><transition name='c' to='t'/></decision>"
                            "<task-node name='t'><task><assignment class='R'><way>bo</way></assignment></task>"
                            "</task-node>"),
               NULL);
    assert_string_equal(snapshot_of(id)->tasks.items[0]->assignee, "bo");
}

#define CATCH(type, text) "<exception-handler exception-class='" type "'>" NOTING(text) "</exception-handler>"
#define FAILING(actions) \
    PROCESS("s", "<state name='s'><event type='node-enter'>" actions "</event>" CATCH("acme.Lost", "\"lost,\"") \
                     CATCH("java.lang.IllegalArgumentException", "executionContext.getException().getMessage()") \
                         CATCH("java.lang.Exception", "\",any\"") "</state>")

static void exception_handlers_go_by_type_and_never_hide_a_missing_handler(void **state)
{
    assert_ok(osf_configuration_add_class(engine.configuration, "R", &router_class, &err));

    osf_id id = launch(FAILING("<action class='R'/><script>throw new NumberFormatException(\"nan\");</script>"
                               "<script>1 / 0;</script>"),
                       NULL);
    assert_string_equal(text_of(id, "log"), "lost,nan,any");
    id = create(FAILING("<action class='Absent'/>"), NULL);
    assert_fails(signal_as(NULL, id, NULL, NULL), OSF_EHANDLER, "Absent");
    id = create(PROCESS("n", "<node name='n'><action expression='#{bean.run}'/></node>"), NULL);
    assert_fails(signal_as(NULL, id, NULL, NULL), OSF_EHANDLER, "bean");
}

static const char *job_kinds_of(osf_id id)
{
    const osf_snapshot *now = snapshot_of(id);
    osf_buffer text = {.arena = test_arena()};

    for (size_t i = 0; i < now->jobs.count; i++)
        osf_buffer_format(&text, "%s%s", i ? " " : "", now->jobs.items[i]->kind);
    return osf_buffer_finish(&text);
}

static void mail_and_reminders_become_jobs(void **state)
{
    osf_id id =
        launch(PROCESS("m", "<mail-node name='m' to='#{to}' subject='Hi'><text>There</text><transition to='t'/>"
                            "</mail-node><task-node name='t'><task notify='true'><assignment actor-id='bo'/>"
                            "<reminder duedate='1 hour' repeat='1 hour'/></task><transition to='end'/></task-node>"),
               "{'to':['a@example.org','b@example.org']}");

    assert_string_equal(job_kinds_of(id), "mail timer mail");
    assert_ok(fire(id));
    assert_string_equal(job_kinds_of(id), "mail mail timer mail");
    assert_ok(complete_as("bo", id, "t", NULL));
    assert_string_equal(job_kinds_of(id), "mail mail mail");
}

#define ASSIGNED(expression) \
    PROCESS("t", "<task-node name='t'><task><assignment expression='" expression "'/></task></task-node>")

static void an_assignment_expression_follows_groups_and_roles(void **state)
{
    static const char *const members[][2] = {{"unit:it", "ann"}, {"unit:a/boss", "ann"}, {"unit:it/boss", "bo"}};

    for (size_t i = 0; i < OSF_COUNT(members); i++) {
        assert_ok(osf_identity_add_user(engine.configuration, &(osf_user){.name = members[i][1]}, &err));
        assert_ok(osf_identity_add_group(engine.configuration, members[i][0], &err));
        assert_ok(osf_identity_add_member(engine.configuration, members[i][0], members[i][1], &err));
    }

    osf_id id = create(ASSIGNED("previous --> group( unit ) --> member(boss)"), NULL);
    assert_fails(signal_as(NULL, id, NULL, NULL), OSF_EHANDLER, "no user");
    assert_fails(signal_as("cy", id, NULL, NULL), OSF_EHANDLER, "cy is in no group");
    assert_fails(signal_as("cy:unit:hr", id, NULL, NULL), OSF_EHANDLER, "\"unit:hr/boss\" has no member");
    assert_ok(signal_as("ann", id, NULL, NULL));
    assert_string_equal(snapshot_of(id)->tasks.items[0]->assignee, "bo");

    const osf_task *task = snapshot_of(launch(ASSIGNED("variable(v)-->group(unit)"), "{'v':'ann'}"))->tasks.items[0];
    assert_null(task->assignee);
    assert_string_equal(osf_value_text(osf_list_get(task->candidate_groups, 0)), "unit:it");
}

#define TIMED "<transition to='end'/><timer duedate='1 day' transition='late'/><transition name='late' to='end'/>"

static void a_timer_is_no_way_around_the_task_of_another(void **state)
{
    osf_id id = launch(PROCESS("t", "<task-node name='t'>" TASK("one", "bo") TIMED "</task-node>"), NULL);

    assert_fails(osf_workflow_fire_job(as("ann"), id, 0, NULL, &err), OSF_EFORBIDDEN, "assigned to bo");
    assert_ok(osf_workflow_fire_job(as("bo"), id, 0, NULL, &err));
    assert_int_equal(entry_of(id)->state, OSF_COMPLETED);
}

static void a_timer_ends_the_sub_processes_of_a_for_each(void **state)
{
    const char *child = PROCESS("s", "<state name='s'><transition to='end'/></state>");

    assert_ok(osf_configuration_define(engine.configuration, "child", child, strlen(child), &err));

    osf_id id = launch(
        PROCESS("p", "<process-state name='p'><sub-process name='child' for-each='a,b'/>" TIMED "</process-state>"),
        NULL);
    const osf_snapshot *waiting = snapshot_of(id);
    assert_ok(signal_as(NULL, waiting->children[0], NULL, NULL));
    assert_ok(fire(id));
    assert_int_equal(entry_of(id)->state, OSF_COMPLETED);
    assert_int_equal(entry_of(waiting->children[1])->state, OSF_KILLED);
}

static void a_sub_process_completes_with_a_parent_that_ends_first(void **state)
{
    const char *child = PROCESS("s", "<state name='s'><transition to='end'/></state>");

    assert_ok(osf_configuration_define(engine.configuration, "child", child, strlen(child), &err));

    osf_id id = launch(PROCESS("f", "<fork name='f'><transition name='a' to='p'/><transition name='b' to='s'/></fork>"
                                    "<process-state name='p'><sub-process name='child'/><transition to='end'/>"
                                    "</process-state><state name='s'><transition to='all'/></state>"
                                    "<end-state name='all' end-complete-process='true'/>"),
                       NULL);
    osf_id called = snapshot_of(id)->children[0];
    assert_ok(signal_as(NULL, id, "/b", NULL));
    assert_int_equal(entry_of(id)->state, OSF_COMPLETED);
    assert_int_equal(entry_of(called)->state, OSF_COMPLETED);
}

#define PAY "<action class='osflow.ExternalJob'><topic>pay</topic><variables>sum, absent</variables></action>"

static void a_node_waits_for_an_outside_worker(void **state)
{
    osf_id id = launch(PROCESS("n", "<node name='n'>" PAY "<transition to='end'/></node>"), "{'sum':12,'own':1}");
    osf_jobs *jobs;

    assert_ok(osf_workflow_fetch_jobs(as(NULL), "pay", "a", 1, 0, &jobs, &err));
    kept(jobs);
    assert_string_equal(json_of(osf_map_value((osf_map *)jobs->items[0]->input)), "{'sum':12,'absent':null}");
    assert_ok(osf_workflow_complete_job(as(NULL), id, jobs->items[0]->id, "a", NULL, &err));
    assert_int_equal(entry_of(id)->state, OSF_COMPLETED);
    id = create(PROCESS("end", "<event type='node-leave'>" PAY "</event>"), NULL);
    assert_fails(signal_as(NULL, id, NULL, NULL), OSF_EHANDLER, "an activity that can wait");
    id = create(PROCESS("n", "<node name='n'><action class='com.opensymphony.workflow.util.ScheduleJob'>"
                             "<triggerId>1</triggerId></action></node>"),
                NULL);
    assert_fails(signal_as(NULL, id, NULL, NULL), OSF_EHANDLER, "use its own timers");
}

static void what_cannot_run_is_refused_by_name_and_line(void **state)
{
    static const char *const cases[][2] = {
        {PROCESS("end", "<page name='p'/>"), ":2: <page> does not belong"},
        {PROCESS("edn", ""), "no node \"edn\""},
        {PROCESS("end", "<state name='end'/>"), "is called \"end\" too"},
        {PROCESS("end", "<action name='a' ref-name='a'/>"), ":2: the ref-name \"a\" leads to no action"},
        {PROCESS("end", "<task-node name='t' signal='frist'/>"), "first"},
        {PROCESS("end", "<task><assignment expression='previous --> member(x)'/></task>"), ":2: \"member(x)\" cannot"},
        {PROCESS("end", "<task><assignment expression='user(x) -->'/></task>"), "follows a user"},
        {PROCESS("end", "<task><assignment expression='user( )'/></task>"), "starts with previous"},
        {PROCESS("end", "<state name='s'><timer duedate='soon'/></state>"), "is no duration"},
        {"<process-definition/>", "needs a <start-state>"},
    };

    for (size_t i = 0; i < OSF_COUNT(cases); i++)
        assert_fails(try_define(cases[i][0], &err), OSF_EDEFINITION, cases[i][1]);
}

#ifdef HAVE_ZIP
static osf_span archive_of(const char *entry, const char *data, size_t size)
{
    const char *path = test_path("w.par");
    zip_t *archive = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    osf_span bytes;

    assert_non_null(archive);
    assert_int_equal(zip_file_add(archive, entry, zip_source_buffer(archive, data, size, 0), 0), 0);
    assert_int_equal(zip_set_file_compression(archive, 0, ZIP_CM_DEFLATE, 1), 0);
    assert_int_equal(zip_close(archive), 0);
    assert_ok(osf_file_read(test_arena(), path, OSF_EDEFINITION, &bytes, &err));
    return bytes;
}

#define define_from(bytes) osf_configuration_define(engine.configuration, "w", (bytes).data, (bytes).size, &err)

static void an_archive_is_read_unless_it_is_damaged_or_too_large(void **state)
{
    const char *source = PROCESS("end", "");
    osf_span bytes = archive_of("processdefinition.xml", source, strlen(source));

    assert_ok(define_from(bytes));
    assert_string_equal(tokens_of(start(NULL)), "/@start");
    bytes.size /= 2;
    assert_fails(define_from(bytes), OSF_EDEFINITION, "from the archive");
    bytes = archive_of("other.xml", source, strlen(source));
    assert_fails(define_from(bytes), OSF_EDEFINITION, "cannot read processdefinition.xml");
    bytes =
        archive_of("processdefinition.xml", osf_arena_array(test_arena(), OSF_SOURCE_MAX + 1, 1), OSF_SOURCE_MAX + 1);
    assert_fails(define_from(bytes), OSF_EDEFINITION, "larger than 32 MiB");
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(a_fork_names_its_children_and_its_parent_refuses_signals),
        ENGINE_TEST(nobody_gets_around_the_task_of_another),
        ENGINE_TEST(a_start_task_that_was_passed_by_moves_nothing),
        ENGINE_TEST(tasks_and_async_actions_outlive_an_end_but_not_a_kill),
        ENGINE_TEST(a_controller_enforces_what_is_required),
        ENGINE_TEST(for_each_runs_sub_processes_together_and_gathers_in_order),
        ENGINE_TEST(a_long_loop_of_scripts_does_not_grow_the_stack),
        ENGINE_TEST(scripts_make_tasks_and_see_where_they_are),
        ENGINE_TEST(classes_leave_decide_and_assign),
        ENGINE_TEST(exception_handlers_go_by_type_and_never_hide_a_missing_handler),
        ENGINE_TEST(mail_and_reminders_become_jobs),
        ENGINE_TEST(an_assignment_expression_follows_groups_and_roles),
        ENGINE_TEST(a_timer_is_no_way_around_the_task_of_another),
        ENGINE_TEST(a_timer_ends_the_sub_processes_of_a_for_each),
        ENGINE_TEST(a_sub_process_completes_with_a_parent_that_ends_first),
        ENGINE_TEST(a_node_waits_for_an_outside_worker),
        ENGINE_TEST(what_cannot_run_is_refused_by_name_and_line),
#ifdef HAVE_ZIP
        ENGINE_TEST(an_archive_is_read_unless_it_is_damaged_or_too_large),
#endif
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
