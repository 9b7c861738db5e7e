/* Lua and XPath: what they see, what they give, and what they cannot do. */
#include "tests/support/descriptors.h"
#include "tests/support/engine.h"

#include <osflow/sys/pvm.h>

static osf_status keep_result(osf_context *context, osf_execution *execution, void *data)
{
    osf_value value;

    OSF_TRY(osf_execution_evaluate(context, execution, "script", &value));
    return osf_context_set_variable(context, "result", value);
}

static osf_id last;

/* Start an instance that runs `source`, which is at line 3 of its definition. */
static osf_status run(const char *language, const char *source, const osf_inputs *inputs, osf_error **err)
{
    osf_draft *draft = osf_draft_new();

    OSF_TRY(osf_configuration_add_activity_type(engine.configuration, "script",
                                                &(osf_activity_type){.execute = keep_result}, NULL, err));
    osf_draft_activity(draft, "a", "script");
    osf_draft_script(draft, "script", language, source);

    osf_status status = osf_configuration_define_draft(engine.configuration, "w", draft, err);
    osf_draft_free(draft);
    return status != OSF_OK ? status : osf_workflow_initialize(as("ann"), "w", OSF_NO_ID, inputs, &last, err);
}

static const char *result_of(const char *language, const char *source, const osf_inputs *inputs)
{
    osf_value *value;

    assert_ok(run(language, source, inputs, &err));
    assert_ok(osf_workflow_variable(as(NULL), last, "result", &value, &err));
    return json_of(*(const osf_value *)kept(value));
}

#define assert_gives(language, source, inputs, json) assert_string_equal(result_of(language, source, inputs), json)

static osf_inputs *with_xml(const char *xml)
{
    osf_inputs *inputs = with("{'limit':10,'name':'pen','yes':true,'nothing':null,'list':[1]}");

    osf_inputs_set(inputs, "order", osf_text(xml));
    return inputs;
}

static void xpath_reads_variables_and_the_xml_in_them(void **state)
{
    const osf_inputs *inputs = with_xml("\xEF\xBB\xBF\n<?xml version='1.0' encoding='ISO-8859-1'?><order for='Zoë'>"
                                        "<item price='4'>pen</item><item price='8.5'>ink</item></order>");

    assert_gives("xpath", "$limit * 2", inputs, "20");
    assert_gives("XPath", "concat($name, '-', $yes, $nothing)", inputs, "'pen-true'");
    assert_gives("xpath", "sum(parse-xml($order)//item/@price)", inputs, "12.5");
    assert_gives("xpath", "sum(parse-xml($order)//item/@price) > $limit", inputs, "true");
    assert_gives("xpath", "parse-xml($order)/order/@for", inputs, "'Zoë'");
    assert_gives("xpath", "parse-xml($order)//item", inputs, "['pen','ink']");
    assert_gives("xpath", "parse-xml($order)//item[. = $name and /order/@for]/@price", inputs, "'4'");
    assert_gives("xpath", "parse-xml($order)//absent", inputs, "null");
    assert_gives("xpath", "count(parse-xml($order) | parse-xml($order))", inputs, "1");
}

static void xpath_says_what_is_wrong(void **state)
{
    const osf_inputs *inputs = with_xml("<a>\n<b></a>");

    assert_fails(run("xpath", "1 +", inputs, &err), OSF_EHANDLER, "w:3: this cannot run");
    assert_fails(run("xpath", "$missing", inputs, &err), OSF_EHANDLER, "no variable \"missing\"");
    assert_fails(run("xpath", "$list", inputs, &err), OSF_EHANDLER, "cannot read the list");
    assert_fails(run("xpath", "$order/a", inputs, &err), OSF_EHANDLER, "starts with parse-xml");
    assert_fails(run("xpath", "parse-xml($order)", inputs, &err), OSF_EHANDLER, "line 2 of the XML");
    assert_fails(run("xpath", "parse-xml($nothing)", inputs, &err), OSF_EHANDLER, "no XML");
    assert_fails(run("xpath", "parse-xml()", inputs, &err), OSF_EHANDLER, "arguments");
    assert_fails(run("perl", "1", inputs, &err), OSF_EHANDLER, "no script language \"perl\"");
}

static const char *xml_of(size_t items)
{
    osf_buffer xml = {.arena = test_arena()};

    osf_buffer_text(&xml, "<a>");
    while (items-- > 0)
        osf_buffer_text(&xml, "<b/>");
    osf_buffer_text(&xml, "</a>");
    return osf_buffer_finish(&xml);
}

static void xpath_reads_no_file_and_is_bounded(void **state)
{
    const char *path = test_write("note.xml", "<note/>");
    const char *xml = osf_arena_format(test_arena(), "<!DOCTYPE a [<!ENTITY e SYSTEM '%s'>]><a>&e;</a>", path);

    assert_fails(run("xpath", "parse-xml($order)", with_xml(xml), &err), OSF_EHANDLER, "DOCTYPE");
    assert_fails(run("xpath", "document($order)", with_xml(path), &err), OSF_EHANDLER, "function");
    assert_fails(run("xpath", "parse-xml($order)//b[//b[//b[//c]]]", with_xml(xml_of(100)), &err), OSF_ELIMIT,
                 "operations");
    assert_fails(run("xpath", "parse-xml($order)", with_xml(xml_of(300000)), &err), OSF_ELIMIT, "1 MiB");
}

#ifdef HAVE_LUA

static void lua_gives_the_value_of_an_expression_or_what_it_returns(void **state)
{
    assert_gives("lua", "days > 3 and name:upper() or 'short'", with("{'days':5,'name':'ann'}"), "'ANN'");
    assert_gives("lua", "local n = 0 for i = 1, 4 do n = n + i end return n / 4", NULL, "2.5");
    assert_gives("lua", "{b = {1, 'x'}, a = missing, c = math.maxinteger}", NULL,
                 "{'b':[1,'x'],'c':9223372036854775807}");
    assert_gives("lua", "local t = {3, 1, 2} table.sort(t) table.insert(t, 1, 9) table.remove(t, 2) return t", NULL,
                 "[9,2,3]");
    assert_gives("lua", "local t = {1, 2} table.sort(t, function(a, b) return a > b end) return t", NULL, "[2,1]");
    assert_gives("lua", "{('a.b'):find('.', 1, true)}", NULL, "[2,2]");
    assert_gives("lua", "{pcall(error, 'no')}", NULL, "[false,'no']");
    assert_gives("lua", "'12' + utf8.len('Zoë')", NULL, "15");
}

static void lua_writes_back_the_globals_that_it_changes(void **state)
{
    assert_ok(run("lua",
                  "local own = 1 function twice(n) return n * 2 end\n"
                  "days = twice(days) gone = nil table.insert(list, 3) variables.type = type(gone)",
                  with("{'days':2,'gone':1,'list':[1],'type':'x'}"), &err));
    assert_string_equal(variables_of(last), "{'days':4,'gone':null,'list':[1,3],'result':null,'type':'nil'}");
    assert_fails(run("lua", "type = 1", NULL, &err), OSF_EHANDLER, "variables.type");
}

static void what_lua_only_reads_stays_as_it_was(void **state)
{
    const char *json = "{'m':{'z':{},'y':[],'x':null,'w':[1,null,2.5,null],'v':{'$bytes':'00ff'}},'result':true}";

    assert_ok(run("lua", "m.w[3] == 2.5", with(json), &err));
    assert_string_equal(variables_of(last), json);
    assert_gives("lua", "{early < late, early == early, late:getTime() - early.time}",
                 with("{'early':{'$time':'2027-01-01T00:00:00Z'},'late':{'$time':'2027-01-01T00:00:01Z'}}"),
                 "[true,true,1000]");
}

static void lua_errors_name_their_line(void **state)
{
    assert_fails(run("lua", "x = 1\nx = = 2", NULL, &err), OSF_EHANDLER, "w:4: this cannot run: unexpected symbol");
    assert_fails(run("lua", "x = 1\n\nerror('stop')", NULL, &err), OSF_EHANDLER, "w:5: the script failed: stop");
    assert_fails(run("lua", "error({})", NULL, &err), OSF_EHANDLER, "no text");
    assert_fails(run("lua", "{1, a = 2}", NULL, &err), OSF_EHANDLER, "both a list and a map");
    assert_fails(run("lua", "('é'):sub(1, 1)", NULL, &err), OSF_EHANDLER, "not UTF-8");
    assert_fails(run("lua", "t = {} t[1] = t", NULL, &err), OSF_ELIMIT, "holds itself");
    assert_fails(run("lua", "local function f() return 1 + f() end f()", NULL, &err), OSF_ELIMIT, "more than");
}

static void lua_has_nothing_that_reaches_outside_or_escapes_the_budgets(void **state)
{
    assert_gives("lua",
                 "{io, os, debug, package, require, load, loadfile, dofile, print, coroutine, collectgarbage, _G,"
                 " getmetatable, rawset, string.dump, math.random, ('').dump, ('').match, ('').gsub, ('').gmatch}",
                 NULL, "[]");
    assert_fails(run("lua", "xpcall(error, function() while true do end end)", NULL, &err), OSF_EHANDLER, "'xpcall'");
    assert_fails(run("lua", "setmetatable({}, {__gc = function() while true do end end})", NULL, &err), OSF_EHANDLER,
                 "'setmetatable'");
    assert_fails(run("lua", "('a'):rep(999):find('a*a*a*a*a*a*b')", NULL, &err), OSF_EHANDLER, "no patterns");
    assert_fails(run("lua", "string.find('aaa', 'a*b')", NULL, &err), OSF_EHANDLER, "no patterns");
}

static void lua_cannot_outrun_its_budgets(void **state)
{
    static const char *const endless[] = {
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "(''):rep(1e12)",
        "pcall(string.rep, '', 1e12)",
        "table.move({}, 1, 1 << 60, 2)",
        "local t = {} for i = 60, 0, -1 do t[1 << i] = i end table.insert(t, 1, 0)",
        "local s = ('a'):rep(1e6) s:find(('a'):rep(1e5) .. 'b')",
        "{[1 << 40] = 1}",
        "local t = {} for i = 1, 40 do t = {t, t} end return t",
        "local s = 'x' while true do pcall(function() s = s .. s end) end",
    };

    for (size_t i = 0; i < OSF_COUNT(endless); i++)
        assert_fails(run("lua", endless[i], NULL, &err), OSF_ELIMIT, "it took more than");
    assert_fails(run("lua", "local s = 'x' while true do s = s .. s end", NULL, &err), OSF_ELIMIT, "64 MiB");
    assert_fails(run("lua", "local s = ('x'):rep(1e3):rep(4e3) local t = s:lower() while s == t do end", NULL, &err),
                 OSF_ELIMIT, "processor time");
}

#define LUA(kind, source) "<" #kind " type='lua'>" ARG("script", source) "</" #kind ">"
#define BSF(kind, language, source) \
    "<" #kind " type='bsf'>" ARG("language", language) ARG("script", source) "</" #kind ">"

static void descriptors_run_scripts_in_any_language(void **state)
{
    osf_id id = start(LOOP(ONLY(BSF(condition, " xpath ", "$days > 0"))
                               VALIDATORS(LUA(validator, "if days > 9 then return {days = 'too many'} end"))
                                   PRE(BSF(function, "lua",
                                           "transientVars.more = 1 propertySet:setInt('n', days + transientVars.more)"
                                           "propertySet.setString('by', context.caller)"))));

    assert_fails(osf_workflow_do_action(as("bo"), id, 2, with("{'days':0}"), &err), OSF_EACTION, "$days > 0");
    assert_fails(osf_workflow_do_action(as("bo"), id, 2, with("{'days':10}"), &err), OSF_EINPUT, "too many");
    assert_ok(osf_workflow_do_action(as("bo"), id, 2, with("{'days':2}"), &err));
    assert_string_equal(variables_of(id), "{'by':'bo','n':3}");
}

static void jpdl_chooses_a_language_with_lang(void **state)
{
    osf_id id = start("<process name='w'><start><transition to='a'/></start>"
                      "<script name='a' lang='lua' var='n'><text>return 6 * 7</text><transition to='b'/></script>"
                      "<decision name='b' lang='xpath' expr='concat(\"n\", $n)'>"
                      "<transition name='n0' to='low'/><transition name='n42' to='high'/></decision>"
                      "<state name='low'/><state name='high'/></process>");

    assert_string_equal(snapshot_of(id)->steps.items[0]->name, "high");
}

#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(xpath_reads_variables_and_the_xml_in_them),
        ENGINE_TEST(xpath_says_what_is_wrong),
        ENGINE_TEST(xpath_reads_no_file_and_is_bounded),
#ifdef HAVE_LUA
        ENGINE_TEST(lua_gives_the_value_of_an_expression_or_what_it_returns),
        ENGINE_TEST(lua_writes_back_the_globals_that_it_changes),
        ENGINE_TEST(what_lua_only_reads_stays_as_it_was),
        ENGINE_TEST(lua_errors_name_their_line),
        ENGINE_TEST(lua_has_nothing_that_reaches_outside_or_escapes_the_budgets),
        ENGINE_TEST(lua_cannot_outrun_its_budgets),
        ENGINE_TEST(descriptors_run_scripts_in_any_language),
        ENGINE_TEST(jpdl_chooses_a_language_with_lang),
#endif
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
