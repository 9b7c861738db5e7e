#include "tests/support/test.h"

#include <stdlib.h>

static const char ticket[] =
    "<workflow><meta name='title'>Ticket</meta>"
    "<trigger-functions><trigger-function id='7'><function type='beanshell'>"
    "<arg name='script'>propertySet.setString(\"poked\", context.getCaller())</arg>"
    "</function></trigger-function></trigger-functions>"
    "<initial-actions><action id='1' name='open'><restrict-to><conditions><condition type='class'>"
    "<arg name='class.name'>com.opensymphony.workflow.util.OSUserGroupCondition</arg><arg name='group'>staff</arg>"
    "</condition></conditions></restrict-to>"
    "<results><unconditional-result old-status='Done' status='New' step='1'/></results></action></initial-actions>"
    "<steps><step id='1' name='Open'><external-permissions><permission name='edit'><restrict-to><conditions>"
    "<condition type='beanshell'><arg name='script'>true</arg></condition>"
    "</conditions></restrict-to></permission></external-permissions>"
    "<actions><action id='2' name='note' view='form'>"
    "<validators><validator type='class'><arg name='class.name'>Picky</arg></validator></validators>"
    "<results><unconditional-result old-status='Noted' status='Seen' step='1'/></results></action>"
    "<action id='3' name='touch'>"
    "<results><unconditional-result old-status='Touched' status='Seen' step='1' owner='bo'/></results>"
    "</action></actions></step></steps></workflow>";

static osf_configuration *configuration;

/* Requests and expectations are written with ' for ". */
static const char *quoted(const char *text)
{
    char *copy = osf_arena_copy(test_arena(), text, strlen(text));

    for (char *c = copy; (c = strchr(c, '\''));)
        *c = '"';
    return copy;
}

static void expect(const char *request, osf_status status, const char *part)
{
    char *reply;
    osf_status outcome = osf_call(configuration, quoted(request), &reply);

    assert_contains(reply, quoted(part));
    assert_contains(reply, status == OSF_OK ? "{\"ok\":true" : osf_status_name(status));
    assert_int_equal(outcome, status);
    osf_free(reply);
}

static osf_time fixed_clock(void *data)
{
    return 1799055000000;
}

static osf_status picky(osf_context *context, const osf_map *arguments, void *data)
{
    osf_context_reject(context, "days", "too many");
    return osf_context_reject(context, NULL, "not today");
}

static int start_ticket(void **state)
{
    assert_ok(osf_configuration_new(&configuration, &err));
    osf_configuration_set_clock(configuration, fixed_clock, NULL);
    assert_ok(osf_configuration_add_validator(configuration, "Picky", picky, NULL, 0, &err));
    assert_ok(osf_configuration_define(configuration, "ticket", ticket, strlen(ticket), &err));
    expect("{'op':'initialize','workflow':'ticket','as':'ann','groups':['staff'],'business-key':'T-1'}", OSF_OK,
           "{'ok':true,'id':1}");
    return 0;
}

static int free_configuration(void **state)
{
    osf_configuration_free(configuration);
    return 0;
}

static void a_bad_request_names_its_cause(void **state)
{
    static const char *const cases[][2] = {
        {"", "bad JSON"},
        {"[]", "must be an object"},
        {"{'id':1}", "op"},
        {"{'op':'show\\u0000x','id':1}", "op"},
        {"{'op':'shwo'}", "did you mean \\'show\\'"},
        {"{'op':'show'}", "\\'id\\' is missing"},
        {"{'op':'show','id':null}", "\\'id\\' is missing"},
        {"{'op':'show','id':'1'}", "\\'id\\' must be an integer"},
        {"{'op':'show','id':1,'comment':'x'}", "no member \\'comment\\'"},
        {"{'op':'show','id':1,'group':[]}", "did you mean \\'groups\\'"},
        {"{'op':'show','id':1,'groups':['a',1]}", "\\'groups\\' must be a list of text"},
        {"{'op':'show','id':1,'inputs':[]}", "\\'inputs\\' must be an object"},
        {"{'op':'show','id':1,'as':'bo\\u0000x'}", "\\'as\\' must not hold U+0000"},
        {"{'op':'do','id':1,'action':4294967299}", "\\'action\\' must be at most"},
        {"{'op':'do','id':1,'action':3.0}", "\\'action\\' must be an integer or text"},
        {"{'op':'do','id':1,'action':3,'revision':0}", "\\'revision\\' must be at least 1"},
        {"{'op':'set-state','id':1,'state':'gone'}", "\\'state\\' cannot be"},
    };

    for (size_t i = 0; i < OSF_COUNT(cases); i++)
        expect(cases[i][0], OSF_EARGUMENT, cases[i][1]);
}

static void flags_and_times_are_checked(void **state)
{
    const osf_parameter flag = {.name = "all", .type = OSF_PARAMETER_BOOLEAN};
    const osf_parameter time = {.name = "since", .type = OSF_PARAMETER_TIME};
    const osf_operation operation = {.name = "list", .parameters = (const osf_parameter *const[]){&flag, &time, NULL}};
    osf_map *members = osf_map_new(test_arena());

    osf_map_set(members, "all", osf_int(1));
    assert_fails(osf_operation_check(&operation, members, &err), OSF_EARGUMENT, "\"all\" must be true or false");
    osf_map_set(members, "all", osf_bool(true));
    osf_map_set(members, "since", osf_text("2027-01-04 09:30"));
    assert_fails(osf_operation_check(&operation, members, &err), OSF_EARGUMENT, "\"since\" must be a time");
    osf_map_set(members, "since", osf_text("2027-01-04"));
    assert_ok(osf_operation_check(&operation, members, &err));
}

static void an_initial_action_goes_by_id_or_name_or_alone(void **state)
{
    expect("{'op':'can-initialize','workflow':'ticket','as':'bo','groups':['staff']}", OSF_OK, "'allowed':true");
    expect("{'op':'can-initialize','workflow':'ticket','action':'open','as':'bo','groups':['staff']}", OSF_OK,
           "'allowed':true");
    expect("{'op':'can-initialize','workflow':'ticket','action':'shut','as':'bo','groups':['staff']}", OSF_OK,
           "'allowed':false");
    expect("{'op':'can-initialize','workflow':'ticket','action':1,'as':'bo'}", OSF_OK, "'allowed':false");
    expect("{'op':'initialize','workflow':'ticket','action':'open','as':'bo'}", OSF_EFORBIDDEN, "");
    expect("{'op':'initialize','workflow':'absent'}", OSF_ENOTFOUND, "absent");
}

static void show_gives_the_whole_instance(void **state)
{
    expect("{'op':'do','id':1,'action':'touch','as':'cy','comment':'Seen it'}", OSF_OK, "{'ok':true}");
    expect("{'op':'show','id':1,'as':null}", OSF_OK,
           "{'ok':true,'id':1,'workflow':'ticket','version':1,'state':'activated','revision':2,'initiator':'ann',"
           "'business-key':'T-1','started':'2027-01-04T09:30:00.000Z','ended':null,");
    expect("{'op':'show','id':1}", OSF_OK, "'steps':[{'step':1,'name':'Open','status':'Seen','owner':'bo',");
    expect("{'op':'show','id':1}", OSF_OK, "'action':3,'action-name':'touch','caller':'cy',");
    expect("{'op':'show','id':1}", OSF_OK, "'caller':'cy','text':'Seen it'}]");
}

static void a_validator_s_complaints_come_by_field(void **state)
{
    expect("{'op':'do','id':1,'action':2}", OSF_EINPUT,
           "'fields':[{'field':'days','message':'too many'},{'field':null,'message':'not today'}]}");
}

static void history_comes_in_pages(void **state)
{
    for (int i = 0; i < 4; i++)
        expect("{'op':'do','id':1,'action':3}", OSF_OK, "");
    expect("{'op':'history','id':1,'limit':2}", OSF_OK, "'next-before':4}");
    expect("{'op':'history','id':1,'limit':2,'before':4}", OSF_OK, "'sequence':2,");
    expect("{'op':'history','id':1,'limit':2,'before':4}", OSF_OK, "'next-before':null}");
}

static void the_options_of_a_change_reach_the_engine(void **state)
{
    expect("{'op':'do','id':1,'action':3,'revision':2}", OSF_ECONFLICT, "");
    for (int i = 0; i < 2; i++)
        expect("{'op':'do','id':1,'action':3,'revision':1,'idempotency-key':'k'}", OSF_OK, "");
    expect("{'op':'show','id':1}", OSF_OK, "'revision':2,");
}

static void variables_triggers_and_states_can_be_set(void **state)
{
    expect("{'op':'set-variables','id':1,'inputs':{'a':{'$time':'2027-01-04'},'b':[1.5,'x\\u0000y']}}", OSF_OK, "");
    expect("{'op':'trigger','id':1,'trigger':7,'as':'bo'}", OSF_OK, "");
    expect("{'op':'show','id':1}", OSF_OK,
           "'variables':{'a':{'$time':'2027-01-04T00:00:00.000Z'},'b':[1.5,'x\\u0000y'],'poked':'bo'}");
    expect("{'op':'set-state','id':1,'state':'suspended'}", OSF_OK, "");
    expect("{'op':'do','id':1,'action':3}", OSF_ESTATE, "suspended");
}

static void definitions_and_what_they_allow_can_be_read(void **state)
{
    expect("{'op':'workflows'}", OSF_OK, "'workflows':['ticket']");
    expect("{'op':'describe','workflow':'ticket'}", OSF_OK,
           "'meta':{'title':'Ticket'},'inputs':[],'initial-actions':[{'id':1,");
    expect("{'op':'describe','workflow':'ticket'}", OSF_OK, "'steps':[{'id':1,'name':'Open','actions':[{'id':2,");
    expect("{'op':'actions','id':1}", OSF_OK, "[{'id':2,'name':'note','view':'form','automatic':false,'meta':{}},");
    expect("{'op':'permissions','id':1}", OSF_OK, "'permissions':['edit']");
}

static long allocations_left = -1;

static void *failing_resize(void *block, size_t size)
{
    return allocations_left >= 0 && allocations_left-- == 0 ? NULL : realloc(block, size);
}

static void a_change_is_made_only_if_the_reply_says_so_whichever_allocation_fails(void **state)
{
    const char *request = quoted("{'op':'do','id':1,'action':3,'as':'bo','groups':['a'],'inputs':{'b':[1]}}");
    int revision = 1;

    for (long failing = 0; allocations_left < 0; failing++) {
        char *reply;
        allocations_left = failing;
        osf_status status = osf_call(configuration, request, &reply);
        long left = allocations_left;
        allocations_left = -1;
        assert_true(status == OSF_OK || status == OSF_ENOMEM);
        osf_free(reply);
        revision += status == OSF_OK;
        expect("{'op':'show','id':1}", OSF_OK, osf_arena_format(test_arena(), "'revision':%d,", revision));
        allocations_left = left;
    }
    allocations_left = -1;
}

#define ticket_test(name) cmocka_unit_test_setup_teardown(name, start_ticket, free_configuration)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ticket_test(a_bad_request_names_its_cause),
        cmocka_unit_test(flags_and_times_are_checked),
        ticket_test(an_initial_action_goes_by_id_or_name_or_alone),
        ticket_test(show_gives_the_whole_instance),
        ticket_test(a_validator_s_complaints_come_by_field),
        ticket_test(history_comes_in_pages),
        ticket_test(the_options_of_a_change_reach_the_engine),
        ticket_test(variables_triggers_and_states_can_be_set),
        ticket_test(definitions_and_what_they_allow_can_be_read),
        ticket_test(a_change_is_made_only_if_the_reply_says_so_whichever_allocation_fails),
    };

    osf_set_allocator(failing_resize, free);
    return cmocka_run_group_tests_name("osf_call", tests, NULL, NULL);
}
