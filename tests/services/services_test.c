/* Queries, inboxes, users and deployments, on each store. */
#include "lib/kernel/configuration.h"
#include "lib/kernel/identity.h"
#include "tests/program/shell.h"
#include "tests/support/descriptors.h"
#include "tests/support/engine.h"

#include <unistd.h>

#define IN_HR ONLY(CLASS(condition, "OSUserGroupCondition", ARG("group", "hr")))
#define NOT_IN_HR ONLY(NOT("OSUserGroupCondition", ARG("group", "hr")))

/* clang-format off */
static const char review[] = WORKFLOW(BEGIN
    STEPS(STEP(1, ACTION(2, "", TO_SPLIT(1)) ACTION(3, IN_HR, TO(1)) ACTION(4, NOT_IN_HR, TO(1)))
          STEP(9, ACTION(5, "", TO(1)))
          STEP(10, ACTION(6, "", TO(1))))
    SPLIT(1, TO_OWNER(9, "bo") RESULT("old-status='Done' status='Late' step='10' owner='cy' due-date='${due}'", "")));
/* clang-format on */

static osf_status try_call(const char *operation, const char *json, osf_map **reply, osf_error **err)
{
    char *text = osf_arena_format(test_arena(), "%s", json);
    osf_value members;

    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    OSF_TRY(osf_value_from_json(test_arena(), text, strlen(text), &members, err));
    return osf_operation_run(osf_operation_find(operation), engine.configuration, members.as.map, test_arena(), reply,
                             err);
}

#define assert_call_fails(operation, json, status, part) \
    assert_fails(try_call(operation, json, &(osf_map *){NULL}, &err), status, part)

/* The first member of the reply after "ok"; of a list of objects, the value of each one's `column`. */
static const char *call(const char *operation, const char *json, const char *column)
{
    osf_buffer text = {.arena = test_arena()};
    osf_map *reply = NULL;

    assert_ok(try_call(operation, json, &reply, &err));

    osf_value first = osf_map_value_at(reply, 1);
    if (!column)
        return json_of(first);
    for (size_t i = 0; i < osf_list_count(first.as.list); i++)
        osf_buffer_format(&text, "%s%s", i ? " " : "",
                          json_of(osf_map_get(osf_list_get(first.as.list, i).as.map, column)));
    return osf_buffer_finish(&text);
}

#define assert_finds(json, ids) assert_string_equal(call("query", json, "id"), ids)

/* 1 waits for ann; 2 and 3 for bo and cy, who is late in 2. */
static void start_three(void)
{
    start(review);
    for (int i = 2; i <= 3; i++) {
        osf_inputs *inputs = with("{}");
        osf_inputs_set(inputs, "due", osf_time_value(engine.now + (i == 2 ? -1 : 1000)));
        assert_ok(osf_workflow_do_action(as("di"), start(NULL), 2, inputs, &err));
    }
}

static void tests_hold_for_any_step_unless_they_say_the_same(void **state)
{
    start_three();
    assert_finds("{'where':{'step.owner':'bo','step.status':'Late'}}", "2 3");
    assert_finds("{'where':{'same':{'step.owner':'bo','step.status':'Late'}}}", "");
    assert_finds("{'test':['same','(','step.owner=cy','step.status=Late',')']}", "2 3");
    assert_finds("{'test':['step.owner!=bo']}", "1 2 3");
    assert_finds("{'test':['not','step.owner=bo']}", "1");
    assert_finds("{'test':['step.id > 9'],'descending':true}", "3 2");
    assert_finds("{'test':['id=1','or','history.action=2','and','overdue']}", "1 2");
    assert_finds("{'where':{'any':[{'id':[1,7]},{'overdue':false,'history.caller':'di'}]}}", "1 3");
    assert_finds(
        "{'test':['business-key=','state=Activated','started>2020-01-01'],'order':'step.due','descending':true}",
        "3 2 1");
    assert_string_equal(call("count", "{'test':['step.owner=ann','or','step.owner=cy']}", NULL), "3");
}

static void variables_compare_by_type(void **state)
{
    static const char *const values[] = {"5", "5.0", "'5'", "true", "{'$time':'2027-01-04T00:00:00Z'}", "null"};

    define(review);
    for (size_t i = 0; i <= OSF_COUNT(values); i++) {
        const char *value = i < OSF_COUNT(values) ? values[i] : osf_arena_format(test_arena(), "'z%2000d'", 0);
        assert_ok(osf_workflow_set_variables(as(NULL), start(NULL),
                                             with(osf_arena_format(test_arena(), "{'x':%s}", value)), &err));
    }
    assert_finds("{'test':['var.x=5']}", "1 2");
    assert_finds("{'where':{'var.x':'5'}}", "3");
    assert_finds("{'where':{'var.x':{'gt':4.5,'le':5}}}", "1 2");
    assert_finds("{'test':['not','var.x>4']}", "3 4 5 6 7");
    assert_finds("{'test':['var.x=true','or','var.x=']}", "4 6");
    assert_finds("{'test':['var.x=2027-01-04']}", "5");
    assert_finds("{'test':['var.x>y']}", "7");
}

static const osf_store_class *real_class;
static int loads;

static osf_status count_load(osf_store *store, osf_id id, osf_arena *arena, osf_span *image, osf_error **err)
{
    loads++;
    return real_class->load(store, id, arena, image, err);
}

/* What the store loads for its own search does not count. */
static osf_status search_uncounted(osf_store *store, const osf_search *search, osf_arena *arena, osf_hits *hits,
                                   osf_error **err)
{
    osf_status status = real_class->search(store, search, arena, hits, err);

    loads = 0;
    return status;
}

static void a_query_on_variables_loads_each_instance_once(void **state)
{
    static osf_store_class counting;
    osf_store *store = engine.configuration->engine.store;

    start_three();
    counting = *(real_class = store->type);
    counting.load = count_load;
    counting.load_many = NULL;
    counting.search = search_uncounted;
    store->type = &counting;
    assert_finds("{'test':['not','var.x=5']}", "1 2 3");
    store->type = real_class;
    assert_int_equal(loads, 3);
}

static void a_wrong_query_says_why(void **state)
{
    osf_query *large = osf_query_new();
    int64_t count;

    assert_call_fails("query", "{'test':['step.ownr=bo']}", OSF_EARGUMENT, "did you mean \"step.owner\"");
    assert_call_fails("query", "{'test':['state=done']}", OSF_EARGUMENT, "there is no state");
    assert_call_fails("query", "{'test':['started>soon']}", OSF_EARGUMENT, "must be a time");
    assert_call_fails("query", "{'test':['id=1','or']}", OSF_EARGUMENT, "\"or\" needs a test");
    assert_call_fails("query", "{'test':['(','id=1']}", OSF_EARGUMENT, "has no \")\"");
    assert_call_fails("query", "{'where':{'same':{'step.id':1,'history.step':1}}}", OSF_EARGUMENT, "history.step");
    assert_call_fails("query", "{'where':{'any':{'id':1}}}", OSF_EARGUMENT, "a list of objects");
    assert_call_fails("query", "{'order':'started','after':'7'}", OSF_EARGUMENT, "in this order");
    assert_call_fails("inbox", "{}", OSF_EARGUMENT, "needs a caller");

    for (int i = 0; i < OSF_QUERY_DEPTH_MAX; i++) {
        osf_query_where(large, "overdue", OSF_EQUAL, osf_bool(false));
        osf_query_begin(large, i == OSF_QUERY_DEPTH_MAX - 1 ? OSF_SAME : OSF_NOT);
    }
    osf_query_where(large, "overdue", OSF_EQUAL, osf_bool(false));
    for (int i = 2 * OSF_QUERY_DEPTH_MAX + 2; i < OSF_QUERY_TERMS_MAX; i++)
        osf_query_where(large, "history.step", OSF_NOT_EQUAL, osf_int(i));
    for (int i = 0; i < OSF_QUERY_DEPTH_MAX; i++)
        osf_query_end(large);
    osf_query_where(large, "step.owner", OSF_EQUAL, osf_text("bo"));
    assert_ok(osf_workflow_count(as(NULL), large, &count, &err));

    osf_matches *page;
    assert_ok(osf_workflow_query(as(NULL), large, NULL, 0, &page, &err));
    osf_free(page);
    osf_query_where(large, "id", OSF_EQUAL, osf_int(1));
    assert_fails(osf_workflow_count(as(NULL), large, &count, &err), OSF_ELIMIT, "250");
    osf_query_free(large);
}

static void the_inbox_follows_the_work(void **state)
{
    start_three();
    assert_string_equal(call("inbox", "{'as':'bo'}", "name"), "'s9' 's9'");
    assert_string_equal(call("inbox", "{'as':'di','groups':['bo']}", "name"), "'s9' 's9'");
    assert_ok(osf_workflow_set_state(as(NULL), 2, OSF_SUSPENDED, NULL, &err));
    assert_string_equal(call("inbox", "{'as':'bo'}", "id"), "3");
    assert_finds("{'test':['overdue']}", "");
    assert_does("bo", 3, 5);
    assert_string_equal(call("inbox", "{'as':'bo'}", "id"), "");
    assert_ok(osf_workflow_set_state(as(NULL), 2, OSF_ACTIVATED, NULL, &err));
    assert_string_equal(call("inbox", "{'as':'bo'}", "id"), "2");

    assert_ok(osf_workflow_initialize(as("bo"), "w", 1, NULL, &(osf_id){0}, &err));
    assert_string_equal(call("mine", "{'as':'bo'}", "id"), "4 3");
    assert_string_equal(call("mine", "{'as':'bo','only':'started'}", "id"), "4");
    assert_string_equal(call("mine", "{'as':'di','only':'handled','after':'3'}", "id"), "2");
}

static void groups_come_from_the_store(void **state)
{
    const osf_engine *inside = &engine.configuration->engine;
    osf_id id = start(review);
    const char *address;
    osf_array members = {0};

    assert_refuses("bo", id, 3, OSF_EACTION, "");
    call("add-user", "{'user':'bo','email':'bo@example.org'}", NULL);
    call("add-user", "{'user':'bo','display-name':'Bo'}", NULL);
    call("add-user", "{'user':'Bo'}", NULL);
    assert_call_fails("add-user", "{'user':'cy','email':'a@b\\nBcc: c'}", OSF_EARGUMENT, "one address");
    assert_call_fails("add-member", "{'group':'hr','user':'bo'}", OSF_ENOTFOUND, "no group \"hr\"");
    call("add-group", "{'group':'hr'}", NULL);
    call("add-group", "{'group':'it'}", NULL);
    call("add-member", "{'group':'hr','user':'bo'}", NULL);
    call("add-member", "{'group':'it','user':'bo'}", NULL);
    assert_does("bo", id, 3);
    assert_refuses("Bo", id, 3, OSF_EACTION, "");

    assert_string_equal(call("users", "{}", "name"), "'Bo' 'bo'");
    assert_string_equal(call("users", "{'after':'Bo'}", "display-name"), "'Bo'");
    assert_string_equal(call("users", "{'group':'hr'}", "email"), "'bo@example.org'");
    assert_string_equal(call("groups", "{'user':'bo','after':'hr'}", NULL), "['it']");
    assert_ok(osf_address_of(inside, inside->store, "bo", test_arena(), &address, &err));
    assert_string_equal(address, "bo@example.org");
    assert_ok(osf_members_of(inside, inside->store, "hr", test_arena(), &members, &err));
    assert_int_equal(members.count, 1);

    call("remove-group", "{'group':'hr'}", NULL);
    assert_refuses("bo", id, 3, OSF_EACTION, "");
    assert_call_fails("remove-member", "{'group':'hr','user':'bo'}", OSF_ENOTFOUND, "is not in");
    call("remove-user", "{'user':'bo'}", NULL);
    assert_string_equal(call("users", "{'group':'it'}", "name"), "");
}

static osf_status provide_groups(const char *user, osf_list *groups, void *calls, osf_error **err)
{
    ++*(int *)calls;
    return strcmp(user, "bo") == 0 ? osf_list_add(groups, osf_text("hr")) : OSF_EBUSY;
}

static void a_provider_is_asked_once_and_only_when_needed(void **state)
{
    int calls = 0;

    osf_configuration_set_identity(engine.configuration, &(osf_identity_provider){provide_groups, .data = &calls});

    osf_id id = start(review);
    assert_string_equal(actions_of("cy:hr", id), "2 3");
    assert_int_equal(calls, 0);
    assert_string_equal(actions_of("bo", id), "2 3");
    assert_int_equal(calls, 1);
    assert_refuses("cy", id, 4, OSF_EBUSY, "the identity provider failed");
}

static osf_status try_deploy(const char *file, const char *source, osf_error **err)
{
    osf_deployment *deployment;
    osf_status status = osf_deployment_add(engine.configuration, NULL, file, source, strlen(source), &deployment, err);

    osf_free(deployment);
    return status;
}

static void versions_are_deployed_and_removed(void **state)
{
    assert_fails(try_deploy("w.xml", review, &err), OSF_ECONFIG, "<factory class=\"database\"/>");
    assert_ok(osf_configuration_add_factory(engine.configuration, "database", NULL, &err));
    assert_fails(try_deploy("flows/w.xml", "<workflow>\n<oops/></workflow>", &err), OSF_EDEFINITION, "flows/w.xml:");
    assert_fails(try_deploy(NULL, review, &err), OSF_EARGUMENT, "no name");
    assert_ok(try_deploy("flows/w.xml", review, &err));
    assert_ok(try_deploy("w.xml", review, &err));
    assert_ok(try_deploy("w.xml", LOOP(""), &err));
    assert_string_equal(call("deployments", "{}", "version"), "1 2");
    assert_string_equal(call("workflows", "{}", NULL), "['w']");

    osf_span *source;
    assert_ok(osf_deployment_source(engine.configuration, "w", 1, &source, &err));
    assert_string_equal(((const osf_span *)kept(source))->data, review);

    osf_id id = start(NULL);
    assert_call_fails("undeploy", "{'workflow':'w','version':2}", OSF_ESTATE, "in use by 1 instance");
    assert_ok(osf_workflow_set_state(as(NULL), id, OSF_KILLED, NULL, &err));
    call("undeploy", "{'workflow':'w','version':2}", NULL);
    assert_call_fails("deployed-source", "{'workflow':'w','version':2}", OSF_ENOTFOUND, "no version 2");
    assert_int_equal(entry_of(start(NULL))->version, 1);
    assert_ok(try_deploy("w.xml", LOOP(" "), &err));
    assert_string_equal(call("deployments", "{'workflow':'w'}", "version"), "1 3");

    assert_call_fails("deploy-source", "{'workflow':'v','hex':'3c612f3e'}", OSF_EDEFINITION, "its root element is <a>");
    assert_string_equal(call("check-source", "{'hex':'3c612f3e'}", "kind"), "'fault'");
    define(review);
    assert_fails(try_deploy("w.xml", review, &err), OSF_ECONFIG, "defined in code");
}

static void another_process_sees_a_deployment(void **state)
{
    osf_configuration *both[] = {engine.configuration, engine_another()};

    if (!osf_configuration_is_durable(both[0]))
        return;
    for (size_t i = 0; i < OSF_COUNT(both); i++)
        assert_ok(
            osf_configuration_add_factory(both[i], "com.opensymphony.workflow.loader.JDBCWorkflowFactory", NULL, &err));
    for (int version = 1; version <= 2; version++) {
        engine.configuration = both[0];
        assert_ok(try_deploy("w.xml", version == 1 ? review : LOOP(""), &err));
        usleep(version == 1 ? 0 : 200000);
        engine.configuration = both[1];
        assert_int_equal(entry_of(start(NULL))->version, version);
    }
}

/* "KEY=VALUE ..." */
static const char *credentials_of(osf_configuration *configuration, const char *kind, const char *user)
{
    osf_buffer text = {.arena = test_arena()};
    osf_credentials *found;

    assert_ok(osf_credential_list(configuration, kind, user, &found, &err));
    for (size_t i = 0; i < found->count; i++)
        osf_buffer_format(&text, "%s=%s ", found->items[i]->key, found->items[i]->value);
    osf_free(found);
    return osf_buffer_finish(&text);
}

static void credentials_expire_are_copied_and_go_with_their_user(void **state)
{
    const osf_credential records[] = {
        {"session", "b:1", "bo", "old", 0},
        {"session", "b:1", "bo", "\"新\"", 0},
        {"session", "a", "ann", "x", engine.now + 1},
        {"session", "c", "cy", "y", 0},
        {"sessions", "d", "bo", "z", 0},
        {"account", "ann", "ann", "hash", 0},
    };
    osf_configuration *own = engine.configuration;
    osf_configuration *copy;
    osf_transfer_counts counts;
    osf_credential *found;

    for (size_t i = 0; i < OSF_COUNT(records); i++)
        assert_ok(osf_credential_put(own, &records[i], &err));
    assert_fails(osf_credential_put(own, &(osf_credential){"a:b", "k", "bo", "", 0}, &err), OSF_EARGUMENT, "colon");
    assert_fails(osf_credential_remove(own, "session", NULL, NULL, &err), OSF_EARGUMENT, "key or the user");
    assert_ok(osf_credential_get(own, "session", "a", &found, &err));
    assert_string_equal(((const osf_credential *)kept(found))->user, "ann");
    assert_fails(osf_credential_get(own, "session", "A", &found, &err), OSF_ENOTFOUND, "no such session");
    assert_string_equal(credentials_of(own, "session", NULL), "a=x b:1=\"新\" c=y ");
    assert_string_equal(credentials_of(own, "session", "cy"), "c=y ");

    engine.now++;
    assert_fails(osf_credential_get(own, "session", "a", &found, &err), OSF_ENOTFOUND, "no such session");
    assert_ok(osf_credential_sweep(own, &err));
    engine.now--;
    assert_ok(osf_credential_remove(own, "session", NULL, "bo", &err));
    assert_string_equal(credentials_of(own, "session", NULL), "c=y ");

    assert_ok(osf_identity_add_user(own, &(osf_user){.name = "cy"}, &err));
    assert_ok(osf_identity_remove_user(own, "cy", &err));
    assert_ok(osf_identity_add_group(own, "bo", &err));
    assert_ok(osf_identity_remove_group(own, "bo", &err));
    assert_ok(osf_configuration_new(&copy, &err));
    assert_ok(osf_store_copy(own, copy, NULL, &counts, &err));
    assert_string_equal(credentials_of(copy, "session", NULL), "");
    assert_string_equal(credentials_of(copy, "sessions", NULL), "d=z ");
    assert_string_equal(credentials_of(copy, "account", "ann"), "ann=hash ");
    osf_configuration_free(copy);
}

static void the_verbs_deploy_and_find(void **state)
{
    test_write("review.xml", review);
    assert_string_equal(shell_output(osf_arena_format(test_arena(), "osflow deploy '%s'", test_path("review.xml"))),
                        "Deployed review, version 1\n");
    assert_string_equal(shell_output("osflow definition review 1"), review);
    shell_run(0, "osflow start review --as bo --business-key 007");
    assert_contains(shell_output("osflow inbox --as bo"), "007");
    assert_contains(shell_output("osflow count business-key=007 not \\( 'step.id>1' or overdue \\) --json"),
                    "\"count\":1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(tests_hold_for_any_step_unless_they_say_the_same),
        ENGINE_TEST(variables_compare_by_type),
        ENGINE_TEST(a_query_on_variables_loads_each_instance_once),
        ENGINE_TEST(a_wrong_query_says_why),
        ENGINE_TEST(the_inbox_follows_the_work),
        ENGINE_TEST(groups_come_from_the_store),
        ENGINE_TEST(a_provider_is_asked_once_and_only_when_needed),
        ENGINE_TEST(credentials_expire_are_copied_and_go_with_their_user),
        ENGINE_TEST(versions_are_deployed_and_removed),
        ENGINE_TEST(another_process_sees_a_deployment),
    };

    const struct CMUnitTest verbs[] = {cmocka_unit_test_setup(the_verbs_deploy_and_find, shell_start_with_sample)};

    int failed = RUN_ON_ALL_STORES(tests);
    return failed + cmocka_run_group_tests(verbs, NULL, NULL);
}
