/* What jPDL 4 asks of the application, the mail service and the database, and what it tells of a definition. */
#include "lib/kernel/context.h"
#include "tests/jpdl4/fixture.h"

#include <osflow/delegation.h>
#include <osflow/job.h>

typedef struct clerk {
    const char *word;
} clerk;

static osf_status note_event_or_wait(osf_context *context, void *self)
{
    if (osf_context_event(context))
        return osf_context_set_variable(context, ((clerk *)self)->word, osf_text(osf_context_event(context)));
    osf_context_wait(context);
    return OSF_OK;
}

static osf_status leave_as_told(osf_context *context, void *self, const char *name)
{
    return osf_context_leave(context, name);
}

static osf_status is_yes(osf_context *context, void *self, bool *passed)
{
    *passed = strcmp(((clerk *)self)->word, "yes") == 0;
    return OSF_OK;
}

static osf_status choose_word(osf_context *context, void *self, const char **transition)
{
    *transition = ((clerk *)self)->word;
    return OSF_OK;
}

static osf_status assign_word(osf_context *context, void *self)
{
    return osf_context_assign(context, ((clerk *)self)->word);
}

static osf_status twice(osf_context *context, void *self, const osf_list *args, osf_value *result)
{
    *result = osf_int(2 * osf_value_int(osf_list_get(args, 0), 0));
    return OSF_OK;
}

/* What the newest job is to send. */
static osf_status copy_mail(osf_context *context, void *self, const osf_list *args, osf_value *result)
{
    const osf_array *jobs = &context->process->instance.jobs;

    *result = ((const osf_job_record *)jobs->items[jobs->count - 1])->data;
    return OSF_OK;
}

static const osf_class clerk_class = {
    .size = sizeof(clerk),
    .members = OSF_MEMBERS(OSF_MEMBER(clerk, word, OSF_TEXT)),
    .execute = note_event_or_wait,
    .signal = leave_as_told,
    .test = is_yes,
    .decide = choose_word,
    .assign = assign_word,
    .methods = (const osf_class_method[]){{"twice", twice}, {"mail", copy_mail}, {0}},
};

static void add_clerk(void)
{
    assert_ok(osf_configuration_add_class(engine.configuration, "Clerk", &clerk_class, &err));
}

static const char *json_at(osf_id id, const char *name)
{
    return json_of(osf_map_get(snapshot_of(id)->variables, name));
}

/* clang-format off */
#define WORD(word) "<field name='word'><string value='" word "'/></field>"
#define CLERK(element, word) "<" element " class='Clerk'>" WORD(word) "</" element ">"
#define IF(word) "<condition>" CLERK("handler", word) "</condition>"
#define COPY_MAIL "<java class='Clerk' method='mail' var='mail'/>"
#define SQL(attributes, query, parameters) \
    PROCESS(NODE("sql", "a", "var='rows' " attributes, "<query>" query "</query><parameters>" parameters "</parameters>" TO("rest")))

static void classes_play_each_role(void **state)
{
    add_clerk();
    osf_id id = begin(PROCESS(
        NODE("java", "a", "class='Clerk' method='twice' var='n'", "<arg><object expr='#{n}'/></arg>" TO("b"))
        NODE("decision", "b", "", CLERK("handler", "on") VIA("off", "done", "") VIA("on", "c", CLERK("event-listener", "heard")))
        NODE("decision", "c", "", VIA("no", "done", IF("no")) VIA("yes", "d", IF("yes")))
        NODE("custom", "d", "class='Clerk'", TO("done") VIA("on", "e", ""))
        NODE("task", "e", "", CLERK("assignment-handler", "bo"))), "{'n':21}");

    assert_at(id, "d / /");
    assert_string_equal(variables_of(id), "{'heard':'take','n':42,'trace':''}");
    assert_fails(osf_workflow_signal(as(NULL), id, NULL, NULL, "off", NULL, &err), OSF_EACTION, "no transition \"off\"");
    signal_at(id, "d", "on");
    assert_at(id, "e / e:bo /");
}

static void scripts_and_assignments_reach_variables(void **state)
{
    osf_id id = begin(PROCESS(NODE("assign", "a", "from-var='n' to-expr='#{order.count}'", TO("b"))
        NODE("script", "b", "lang='beanshell' var='at'",
             "<text>execution.setVariable(\"n\", n + 1); execution.getActivityName()</text>" TO("rest"))),
        "{'n':2,'order':{}}");

    assert_string_equal(variables_of(id), "{'at':'b','n':3,'order':{'count':2},'trace':''}");
}

static void a_value_stays_text_in_the_html_of_a_mail(void **state)
{
    add_clerk();
    osf_id id = begin(PROCESS(NODE("mail", "a", "", "<to users='#{people}'/><subject>For #{what}</subject>"
        "<html>Dear <b>#{what == '}' ? '' : what}</b>,<br/>hello</html>" VIA("t", "rest", COPY_MAIL))),
        "{'people':['bo','cy'],'what':'<i>&'}");

    assert_string_equal(json_at(id, "mail"), "{'to-users':'bo, cy','subject':'For <i>&',"
                                             "'html':'Dear <b>&lt;i&gt;&amp;</b>,<br/>hello'}");
}

static void a_task_notifies_and_reminds_its_assignee(void **state)
{
    add_clerk();
    osf_id id = begin(PROCESS(TASK("a", "bo", "<notification/><reminder duedate='1 day' repeat='1 day'/>"
        ON("assign", COPY_MAIL) ON("remind", COPY_MAIL) TO("rest"))), NULL);

    assert_contains(json_at(id, "mail"), "{'to-users':'bo','subject':'a','text':'The task \\'a\\' is now yours.");
    fire(id);
    assert_contains(json_at(id, "mail"), "still waiting");
    finish(id, "bo", "a", NULL);
    assert_at(id, "rest / / mail mail");
}

static void a_mail_template_comes_from_the_configuration(void **state)
{
    static const char *const news[] = {"to-groups", "hr", "subject", "At ${execution.activityName}", NULL};
    osf_id id;

    add_clerk();
    assert_ok(osf_configuration_add_mail_template(engine.configuration, "news", news, &err));
    assert_fails(try_begin(PROCESS(NODE("mail", "a", "template='olds'", "")), NULL, &id, &err), OSF_ECONFIG,
                 "no mail template \"olds\"");
    id = begin(PROCESS(STATE("a", ON("start", "<mail template='news'/>" COPY_MAIL))), NULL);
    assert_string_equal(json_at(id, "mail"), "{'to-groups':'hr','subject':'At a'}");
    id = begin(PROCESS(ON("start", "<mail template='news' propagation='enabled'/>") STATE("a", TO("b"))
        STATE("b", VIA("t", "rest", COPY_MAIL))), NULL);
    signal_at(id, "a", NULL);
    signal_at(id, "b", NULL);
    assert_string_equal(json_at(id, "mail"), "{'to-groups':'hr','subject':'At b'}");
}

static void a_query_binds_its_parameters(void **state)
{
    static const char two_rows[] = SQL("unique='true'", "SELECT 1 UNION SELECT 2", "");
    osf_id id;

    if (strcmp(engine.store, "memory") == 0) {
        assert_fails(try_begin(two_rows, NULL, &id, &err), OSF_ECONFIG, "needs a store with a SQL database");
        return;
    }
    assert_fails(try_begin(two_rows, NULL, &id, &err), OSF_ELIMIT, "may give 1 row");
    assert_fails(try_begin(SQL("", "SELECT * FROM absent", ""), NULL, &id, &err), OSF_ESTORE, "the query failed");
    id = begin(SQL("", "/* c */ SELECT :text, :n + 1, ':n', :half; -- d", "<object name='text' expr='#{text}'/>"
        "<long name='n' value='4'/><double name='half' value='0.5'/>"), "{'text':'?\\u0027; --'}");
    assert_string_equal(json_at(id, "rows"), "[['?'; --',5,':n',0.5]]");
    id = begin(SQL("unique='true'", "select count(*) from osf_instance", ""), NULL);
    assert_string_equal(json_at(id, "rows"), "1");
}

static void a_query_that_could_write_is_refused(void **state)
{
    static const char *const queries[] = {
        "DELETE FROM t", "SELECT 1; DROP TABLE t", "WITH x AS (SELECT 1) delete FROM t", "SELECT 1 INTO OUTFILE 'f'",
        "/* */ PRAGMA user_version=1", "SELECT '\\'; DROP TABLE t; --'", "SELECT ?", "SELECT :absent", "SELECT 'a", "",
    };

    for (size_t i = 0; i < OSF_COUNT(queries); i++)
        assert_fails(try_define(osf_arena_format(test_arena(), SQL("", "%s", ""), queries[i]), &err), OSF_EDEFINITION,
                     "the <query> is refused");
}

static void check_names_what_is_needed_stray_or_not_run(void **state)
{
    osf_buffer all = {.arena = test_arena()};
    osf_findings *findings;
    const char *path = test_write("w.xml", PROCESS(
        "\n" NODE("task", "a", "asignee='bo'", TO("b"))
        "\n" NODE("hql", "b", "", TO("c"))
        "\n" NODE("java", "c", "expr='#{mailer}' method='send'", VIA("t", "rest", "<event-listener class='Audit'/>"))
        "\n" STATE("lost", ON("end", "<mail template='news'/>"))));

    assert_ok(osf_definition_check(engine.configuration, path, &findings, &err));
    kept(findings);
    assert_int_equal(findings->fault_count, 0);
    assert_int_equal(findings->count, 6);
    for (size_t i = 0; i < findings->count; i++)
        osf_buffer_format(&all, "%d %s\n", findings->items[i]->line, findings->items[i]->message);
    assert_contains(osf_buffer_finish(&all), "2 <task> has an unknown attribute \"asignee\"");
    assert_contains(all.data, "3 osflow does not run <hql>");
    assert_contains(all.data, "4 needs the class mailer");
    assert_contains(all.data, "4 needs the class Audit");
    assert_contains(all.data, "5 needs the mail template news");
    assert_contains(all.data, "5 state \"lost\" cannot be reached");
}

static void check_warns_of_a_join_that_cannot_fill(void **state)
{
    osf_findings *findings;
    const char *path = test_write("w.xml", PROCESS(FORK("a", TO("j") TO("j") TO("b"))
        STATE("b", TO("j") VIA("late", "j", TIMER("1 day"))) NODE("join", "j", "", TO("rest"))));

    assert_ok(osf_definition_check(engine.configuration, path, &findings, &err));
    kept(findings);
    assert_int_equal(findings->count, 1);
    assert_contains(findings->items[0]->message, "\"b\" has more than one");
}

static void the_expr_of_a_script_is_in_its_lang_unless_it_is_juel(void **state)
{
    osf_id id = begin(PROCESS(NODE("script", "a", "lang='xpath' expr='concat(1, 2)' var='x'", TO("b"))
        NODE("script", "b", "lang='groovy' expr='#{x}3' var='y'", TO("rest"))), NULL);

    assert_string_equal(text_of(id, "y"), "123");
}

static void the_descriptor_lists_the_places_to_wait(void **state)
{
    osf_descriptor *descriptor;

    define(PROCESS(NODE("task", "a", "form='ask.html'", VIA("send", "rest", ""))));
    assert_ok(osf_workflow_descriptor(as(NULL), "w", &descriptor, &err));
    kept(descriptor);
    assert_string_equal(descriptor->language, "jpdl4");
    assert_int_equal(descriptor->initial_actions.count, 1);
    assert_int_equal(descriptor->step_count, 2);
    assert_string_equal(osf_value_text(osf_map_get(descriptor->steps[0]->meta, "form")), "ask.html");
    assert_string_equal(descriptor->steps[0]->actions.items[0]->name, "send");
}
/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(classes_play_each_role),
        ENGINE_TEST(scripts_and_assignments_reach_variables),
        ENGINE_TEST(a_value_stays_text_in_the_html_of_a_mail),
        ENGINE_TEST(a_task_notifies_and_reminds_its_assignee),
        ENGINE_TEST(a_mail_template_comes_from_the_configuration),
        ENGINE_TEST(a_query_that_could_write_is_refused),
        ENGINE_TEST(check_names_what_is_needed_stray_or_not_run),
        ENGINE_TEST(check_warns_of_a_join_that_cannot_fill),
        ENGINE_TEST(the_expr_of_a_script_is_in_its_lang_unless_it_is_juel),
        ENGINE_TEST(the_descriptor_lists_the_places_to_wait),
    };
    const struct CMUnitTest on_stores[] = {ENGINE_TEST(a_query_binds_its_parameters)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);

    return failures + RUN_ON_ALL_STORES(on_stores);
}
