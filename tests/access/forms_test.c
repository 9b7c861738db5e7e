/* Declared inputs. */
#include "tests/access/fixture.h"

static const char *taking(const char *inputs)
{
    return osf_arena_format(test_arena(),
                            "<process name='w' xmlns='http://jbpm.org/4.4/jpdl' xmlns:osflow='urn:osflow'>\n"
                            "<start osflow:inputs=\"%s\"><transition to='s'/></start><state name='s'/></process>",
                            inputs);
}

static const char *starting(const char *inputs)
{
    return osf_arena_format(test_arena(), "{'workflow':'w','inputs':{%s}}", inputs);
}

static void each_type_takes_its_values_from_every_caller(void **state)
{
    static const char *const cases[][3] = {
        {"x: text", "123", "'123'"},
        {"x: text ..2", "'天数'", "'天数'"},
        {"x: long text", "'a\\nb'", "'a\\nb'"},
        {"x: integer -3..3", "' -3 '", "-3"},
        {"x: number 0.5..", "'0.5'", "0.5"},
        {"x: boolean required", "'FALSE'", "false"},
        {"x: date 2027-01-01..2027-01-04", "'2027-01-04'", "'2027-01-04'"},
        {"x: choice (a 'A' zh '甲', 2)", "2", "'2'"},
        {"x: user", "' bo '", "'bo'"},
        {"x: users 2..", "'bo, cy,'", "['bo','cy']"},
        {"x: users", "'张三、李四，\u3000bo\u00a0li\u00a0, '", "['张三','李四','bo\u00a0li']"},
        {"x：CHOICE（甲、乙）　Required “种类”；", "'乙'", "'乙'"},
    };
    static const char *const users[] = {"bo", "cy", "张三", "李四", "bo\u00a0li"};
    osf_id id = 0;

    for (size_t i = 0; i < OSF_COUNT(users); i++)
        join("staff", users[i]);
    for (size_t i = 0; i < OSF_COUNT(cases) * 2; i++) {
        const char *const *row = cases[i / 2];
        define(taking(row[0]));
        assert_may(i % 2 ? "ann" : NULL, "initialize", starting(osf_arena_format(test_arena(), "'x':%s", row[1])));
        assert_string_equal(variables_of(++id), osf_arena_format(test_arena(), "{'x':%s}", row[2]));
    }
}

static void what_does_not_fit_is_refused_for_every_caller(void **state)
{
    static const char *const cases[][3] = {
        {"x: text required", "'  '", "x: is required"},
        {"x: text", "'a\\nb'", "x: must be one line of text"},
        {"x: text", "['a']", "x: must be one line of text"},
        {"x: long text", "'a\\u0000b'", "x: must be text"},
        {"x: text 2..3", "'天'", "x: must have from 2 to 3 characters"},
        {"x: integer", "1.5", "x: must be a whole number"},
        {"x: integer ..3", "4", "x: must be at most 3"},
        {"x: number 0.5..60", "'NaN'", "x: must be a number"},
        {"x: number 0.5..60", "0.4", "x: must be a number from 0.5 to 60"},
        {"x: boolean", "'yes'", "x: must be true or false"},
        {"x: date", "'2027-02-30'", "x: must be a date such as"},
        {"x: date 2027-01-05..", "'2027-01-04'", "x: must be no earlier than 2027-01-05"},
        {"x: choice (a, b)", "'A'", "x: must be one of a, b"},
        {"x: user", "['bo']", "x: must be the name of a user"},
        {"x: users", "['bo',{}]", "x: must be a list of the names of users"},
        {"x: users required", "[]", "x: is required"},
        {"x: users ..1", "['bo','cy']", "x: must have at most 1 users"},
        {"x: any", "{'a':1}", "x: must be text, a number"},
    };

    for (size_t i = 0; i < OSF_COUNT(cases) * 2; i++) {
        const char *const *row = cases[i / 2];
        define(taking(row[0]));
        assert_may_not(i % 2 ? "ann" : NULL, "initialize", starting(osf_arena_format(test_arena(), "'x':%s", row[1])),
                       OSF_EINPUT, row[2]);
    }
}

static void all_complaints_come_at_once_and_only_people_are_held_to_the_list(void **state)
{
    define(taking("a: integer required; b: date; c: text"));
    assert_contains(ask("ann", "initialize", starting("'b':1,'approved':true")),
                    "'fields':[{'field':'a','message':'is required'},"
                    "{'field':'b','message':'must be a date such as 2027-01-04'},"
                    "{'field':'approved','message':'is not an input here'}]");
    assert_may_not("!root", "initialize", starting("'a':1,'approved':true"), OSF_EINPUT, "approved");
    assert_may_not("ann", "initialize", starting(osf_arena_format(test_arena(), "'a':1,'c':'%01001d'", 0)), OSF_EINPUT,
                   "c: must have at most 1000 characters");
    assert_may(NULL, "initialize", starting("'a':1,'b':'','c':'','approved':true"));
    assert_string_equal(variables_of(1), "{'a':1,'approved':true,'c':''}");
}

static void a_faulty_declaration_names_its_cause_and_line(void **state)
{
    static const char *const cases[][2] = {
        {"x", ":2: the rule \"inputs\" needs a colon and a type for x"},
        {"x:", "needs a type for x"},
        {"x: numbr", "\"number\""},
        {"x: text y: text", "or a semicolon for x, not \"y\""},
        {"x: text; x: date", "declares x twice"},
        {"x: text 'Label", "never closed"},
        {"x: text 'a' 'b'", "needs one label"},
        {"x: text zh", "after \"zh\""},
        {"x: integer 5..1", "needs bounds such as 1..60 for x"},
        {"x: integer 0.5..1", "needs bounds"},
        {"x: number 1...5", "needs bounds"},
        {"x: date 1..5", "needs bounds such as 2027"},
        {"x: boolean 1..2", "whose type has none"},
        {"x: choice", "needs choices"},
        {"x: choice (a b)", "a comma or a closing bracket"},
        {"x: choice (a,", "needs a choice"},
    };

    for (size_t i = 0; i < OSF_COUNT(cases); i++)
        assert_fails(try_define(taking(cases[i][0]), &err), OSF_EDEFINITION, cases[i][1]);
}

static const char review[] =
    "<process name='w' xmlns='http://jbpm.org/4.4/jpdl' xmlns:osflow='urn:osflow'><start><transition to='t'/></start>"
    "<task name='t' assignee='bo' osflow:inputs='note: text'>"
    "<transition name='yes' to='s' osflow:inputs='amount: integer required'/><transition name='no' to='s'/></task>"
    "<state name='s'/></process>";

static void a_transition_replaces_the_inputs_of_its_task(void **state)
{
    start(review);
    assert_string_equal(offers_of("bo", 1), "complete:yes(amount) complete:no(note)");
    assert_may_not(NULL, "complete", "{'id':1,'task':'t','transition':'yes'}", OSF_EINPUT, "amount: is required");
    assert_may_not(NULL, "do", "{'id':1,'action':'yes'}", OSF_EINPUT, "amount: is required");
    assert_may_not("bo", "do", "{'id':1,'action':2}", OSF_EINPUT, "amount: is required");
    assert_may_not("bo", "do", "{'id':1,'action':'no','inputs':{'amount':1}}", OSF_EINPUT, "amount: is not an input");
    assert_contains(ask("bo", "describe", "{'workflow':'w'}"),
                    "'inputs':[{'name':'amount','type':'integer','required':true,'label':'amount','label-zh':null,");
    assert_may("bo", "do", "{'id':1,'action':'yes','inputs':{'amount':'7'}}");
    assert_string_equal(variables_of(1), "{'amount':7}");
}

static void an_instance_keeps_the_inputs_of_its_own_version(void **state)
{
    start(review);
    define("<process name='w' xmlns='http://jbpm.org/4.4/jpdl' xmlns:osflow='urn:osflow'><start><transition to='t'/>"
           "</start><task name='t' assignee='bo' osflow:inputs='approved: boolean'/></process>");
    assert_may_not("bo", "complete", "{'id':1,'task':'t','transition':'no','inputs':{'approved':true}}", OSF_EINPUT,
                   "approved");
    assert_may("bo", "complete", "{'id':1,'task':'t','transition':'no','inputs':{'note':'n'}}");
}

static void a_task_controller_declares_its_writable_variables(void **state)
{
    define("<process-definition name='w'><start-state name='begin'><transition to='n'/></start-state>"
           "<task-node name='n'><task name='t'><assignment actor-id='bo'/><controller>"
           "<variable name='amount' access='read'/><variable name='ok' mapped-name='verdict' access='write,required'/>"
           "</controller></task><transition to='s'/></task-node><state name='s'/></process-definition>");
    assert_may("ann", "initialize", "{'workflow':'w'}");
    assert_string_equal(offers_of("ann", 1), "do:n");
    assert_may("ann", "do", "{'id':1,'action':'n'}");
    assert_string_equal(offers_of("bo", 1), "complete(verdict)");
    assert_may_not("bo", "complete", "{'id':1,'task':'t','inputs':{'verdict':true,'amount':1}}", OSF_EINPUT, "amount");
    assert_may("bo", "complete", "{'id':1,'task':'t','inputs':{'verdict':true}}");
    assert_contains(variables_of(1), "'ok':true");
}

#define BPMN(elements) \
    "<definitions xmlns='http://www.omg.org/spec/BPMN/20100524/MODEL' xmlns:a='http://activiti.org/bpmn'>" \
    "<message id='m' name='paid'/><process id='w'>" elements "</process></definitions>"
#define FORM(attributes) "<extensionElements><a:formProperty " attributes "/></extensionElements>"

static void form_properties_declare_inputs_and_people_send_no_messages(void **state)
{
    /* clang-format off */
    define(BPMN("<startEvent id='s'>" FORM("id='days' type='long' required='true'") "</startEvent>"
                "<startEvent id='p'>" FORM("id='sum' type='long'") "<messageEventDefinition messageRef='m'/></startEvent>"
                "<sequenceFlow id='f' sourceRef='s' targetRef='t'/><sequenceFlow id='g' sourceRef='p' targetRef='t'/>"
                "<userTask id='t' a:assignee='bo'>" FORM("id='ok' type='boolean'") "</userTask>"
                "<sequenceFlow id='h' name='on' sourceRef='t' targetRef='r'/><receiveTask id='r'/>"));
    /* clang-format on */
    assert_null(strstr(ask("ann", "startable", "{}"), "paid"));
    assert_contains(ask(NULL, "startable", "{}"), "'label':'paid','label-zh':null,'inputs':[{'name':'sum'");
    assert_may_not("ann", "initialize", "{'workflow':'w','action':'paid'}", OSF_EFORBIDDEN, "only an application");
    assert_may_not("ann", "initialize", starting("'sum':1"), OSF_EINPUT, "days: is required; sum: is not an input");
    assert_may("ann", "initialize", starting("'days':'2'"));
    assert_string_equal(offers_of("bo", 1), "complete(ok)");
    assert_may_not("bo", "do", "{'id':1,'action':'t','inputs':{'days':1}}", OSF_EINPUT, "days: is not an input");
    assert_may("bo", "do", "{'id':1,'action':'t','inputs':{'ok':'true'}}");
    assert_may_not("bo", "do", "{'id':1,'action':'r'}", OSF_EACTION, "no such action");
    assert_string_equal(variables_of(1), "{'days':2,'ok':true}");
}

static void a_called_workflow_checks_the_inputs_that_reach_it_through_its_parent(void **state)
{
    define_named("child", "<workflow><initial-actions><action id='1' name='go'><results><unconditional-result "
                          "old-status='a' status='b' step='1'/></results></action></initial-actions><steps>"
                          "<step id='1' name='s'><meta name='osflow.signers'>bo</meta>"
                          "<meta name='osflow.allow'>self-approval</meta>"
                          "<meta name='osflow.inputs'>note: text</meta><actions><action id='2' name='approve'><results>"
                          "<unconditional-result old-status='a' status='b' step='2'/></results></action>"
                          "<action id='3' name='reject'><meta name='osflow.inputs'>none</meta><results>"
                          "<unconditional-result old-status='a' status='b' step='2'/></results></action></actions>"
                          "</step><step id='2' name='end'/></steps></workflow>");
    assert_may(NULL, "initialize", "{'workflow':'child'}");
    assert_string_equal(offers_of("bo", 1), "do:approve(note) do:reject");
    define(BPMN("<startEvent id='s'/><sequenceFlow id='f' sourceRef='s' targetRef='c'/>"
                "<callActivity id='c' calledElement='child'/>"));
    assert_may("bo", "initialize", "{'workflow':'w'}");
    assert_may_not("bo", "complete", "{'id':2,'task':'s','transition':'approve','inputs':{'approved':1}}", OSF_EINPUT,
                   "approved: is not an input");
    assert_may("bo", "complete", "{'id':2,'task':'s','transition':'approve','inputs':{'note':'n'}}");
}

static void conditions_hold_for_what_an_input_is_converted_to(void **state)
{
    define("<workflow><initial-actions><action id='1' name='go'><meta name='osflow.inputs'>big: boolean</meta>"
           "<restrict-to><conditions><condition type='beanshell'><arg name='script'>"
           "!Boolean.TRUE.equals(transientVars.get(\"big\"))</arg></condition></conditions></restrict-to>"
           "<results><unconditional-result old-status='a' status='b' step='1'/></results></action></initial-actions>"
           "<steps><step id='1' name='s'/></steps></workflow>");
    assert_may_not("ann", "initialize", starting("'big':'true'"), OSF_EFORBIDDEN, "does not hold");
    assert_may("ann", "initialize", starting("'big':'false'"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(each_type_takes_its_values_from_every_caller),
        ENGINE_TEST(what_does_not_fit_is_refused_for_every_caller),
        ENGINE_TEST(all_complaints_come_at_once_and_only_people_are_held_to_the_list),
        ENGINE_TEST(a_faulty_declaration_names_its_cause_and_line),
        ENGINE_TEST(a_transition_replaces_the_inputs_of_its_task),
        ENGINE_TEST(an_instance_keeps_the_inputs_of_its_own_version),
        ENGINE_TEST(a_task_controller_declares_its_writable_variables),
        ENGINE_TEST(form_properties_declare_inputs_and_people_send_no_messages),
        ENGINE_TEST(a_called_workflow_checks_the_inputs_that_reach_it_through_its_parent),
        ENGINE_TEST(conditions_hold_for_what_an_input_is_converted_to),
    };

    return run_on_memory_and_sqlite(tests, OSF_COUNT(tests));
}
