/* Interceptors, and the application's variable types. */
#include "tests/support/descriptors.h"
#include "tests/support/engine.h"

#include <inttypes.h>

static osf_buffer trace;

static osf_status record(osf_interception *command, void *name, osf_error **err)
{
    osf_buffer_format(&trace, "%s(%s %s %d ", (const char *)name, command->verb, command->caller, command->action_id);

    osf_status status = osf_interception_proceed(command, err);
    osf_buffer_format(&trace, "%s #%" PRId64 ")", osf_status_name(status), command->id);
    return status;
}

static void intercept(osf_interceptor_fn interceptor, const char *data)
{
    trace = (osf_buffer){.arena = test_arena()};
    assert_ok(osf_configuration_add_interceptor(engine.configuration, interceptor, (void *)data, &err));
}

static void interceptors_stand_around_changes_in_the_order_added(void **state)
{
    intercept(record, "a");
    intercept(record, "b");

    osf_id id = start(LOOP(""));
    assert_refuses("bo", id, 7, OSF_EACTION, "7");
    steps_of(id);
    assert_string_equal(osf_buffer_finish(&trace), "a(initialize ann -1 b(initialize ann -1 ok #1)ok #1)"
                                                   "a(do bo 7 b(do bo 7 invalid-action #1)invalid-action #1)");
}

static osf_status refuse_bo(osf_interception *command, void *data, osf_error **err)
{
    if (strcmp(command->caller, "bo") == 0 && !osf_map_has(command->inputs, "reason"))
        return osf_fail(err, OSF_EFORBIDDEN, "bo must give a reason");
    return strcmp(command->caller, "cy") == 0 ? OSF_OK : osf_interception_proceed(command, err);
}

static void a_command_that_is_refused_or_dropped_fails(void **state)
{
    intercept(refuse_bo, NULL);

    osf_id id = start(LOOP(PRE(COUNT)));
    assert_refuses("bo", id, 2, OSF_EFORBIDDEN, "must give a reason");
    assert_int_equal(osf_workflow_do_action(as("bo"), id, 2, NULL, NULL), OSF_EFORBIDDEN);
    assert_refuses("cy", id, 2, OSF_EHANDLER, "has not succeeded");
    assert_ok(osf_workflow_do_action(as("bo"), id, 2, with("{'reason':'x'}"), &err));
    assert_string_equal(variables_of(id), "{'n':1}");
}

static osf_status try_thrice_and_complain(osf_interception *command, void *data, osf_error **err)
{
    for (int i = 0; i < 3; i++)
        osf_interception_proceed(command, err);
    return OSF_EBUSY;
}

static int calls;

static osf_status fail_at_first(osf_context *context, const osf_map *args, void *status)
{
    return calls++ == 0 ? osf_context_fail(context, *(osf_status *)status, "not now") : OSF_OK;
}

static void define_flaky(osf_status *status)
{
    calls = 0;
    intercept(try_thrice_and_complain, NULL);
    assert_ok(osf_configuration_add_function(engine.configuration, "flaky", fail_at_first, status, 0, &err));
    define(WORKFLOW(INITIAL(ACTION(1, PRE(CLASS(function, "flaky", "")), TO(1))) STEPS(STEP(1, ACTION(2, "", TO(1))))));
}

static void a_retry_commits_once_and_the_caller_hears_of_it(void **state)
{
    define_flaky(&(osf_status){OSF_EBUSY});

    osf_id id = start(NULL);
    assert_int_equal(calls, 2);
    assert_int_not_equal(start(NULL), id);
    assert_string_equal(steps_of(id), "1:Open:-");
}

static void what_may_have_committed_is_retried_only_under_an_idempotency_key(void **state)
{
    osf_inputs *inputs = with("{}");

    define_flaky(&(osf_status){OSF_EUNKNOWN});
    assert_fails(osf_workflow_initialize(as("ann"), "w", 1, inputs, NULL, &err), OSF_EUNKNOWN, "may or may not");
    assert_int_equal(calls, 1);
    calls = 0;
    osf_inputs_set_idempotency_key(inputs, "k");
    assert_ok(osf_workflow_initialize(as("ann"), "w", 1, inputs, NULL, &err));
}

typedef struct money {
    int64_t cents;
} money;

static osf_status money_to_value(osf_arena *arena, const void *object, osf_value *value)
{
    *value = osf_int(((const money *)object)->cents);
    return value->as.integer >= 0 ? OSF_OK : OSF_EARGUMENT;
}

static osf_status money_from_value(osf_arena *arena, osf_value value, void *object)
{
    ((money *)object)->cents = osf_value_int(value, 0);
    return value.type == OSF_INT ? OSF_OK : OSF_EARGUMENT;
}

static const osf_variable_type money_type = {"money", sizeof(money), money_to_value, money_from_value};

static osf_status double_price(osf_context *context, const osf_map *args, void *data)
{
    money *price = osf_context_object(context, "price", &money_type);

    if (price)
        price->cents *= 2;
    return osf_context_set_object(context, "price", &money_type, price);
}

static osf_id start_priced(void)
{
    assert_ok(osf_configuration_add_function(engine.configuration, "double", double_price, NULL, 0, &err));
    return start(LOOP(PRE(CLASS(function, "double", ""))));
}

static void an_object_comes_back_through_the_store_and_json(void **state)
{
    osf_id id = start_priced();
    osf_inputs *inputs = with("{}");
    void *price;

    osf_inputs_set_object(inputs, "price", &money_type, &(money){150});
    assert_ok(osf_workflow_set_variables(as(NULL), id, inputs, &err));
    assert_does("bo", id, 2);
    assert_string_equal(variables_of(id), "{'price':{'@type':'money','value':300}}");
    assert_ok(osf_workflow_set_variables(as(NULL), id, with(variables_of(id)), &err));
    assert_ok(osf_workflow_set_variables(as(NULL), id, with("{'other':1}"), &err));
    assert_ok(
        osf_value_to_object(test_arena(), &money_type, osf_map_get(snapshot_of(id)->variables, "price"), &price, &err));
    assert_int_equal(((money *)price)->cents, 300);
}

static void a_value_of_another_type_is_refused(void **state)
{
    osf_id id = start_priced();
    osf_inputs *inputs = with("{}");

    assert_does("bo", id, 2);
    assert_string_equal(variables_of(id), "{'price':null}");
    assert_ok(osf_workflow_set_variables(as(NULL), id, with("{'price':{'@type':'weight','value':1}}"), &err));
    assert_refuses("bo", id, 2, OSF_EHANDLER, "\"price\": the value is of type weight, not money");
    assert_ok(osf_workflow_set_variables(as(NULL), id, with("{'price':{'@type':'money','value':'x'}}"), &err));
    assert_refuses("bo", id, 2, OSF_EHANDLER, "the converter of the type \"money\" failed");
    osf_inputs_set_object(inputs, "price", &money_type, &(money){-1});
    assert_fails(osf_workflow_set_variables(as(NULL), id, inputs, &err), OSF_EARGUMENT, "could not be converted");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(interceptors_stand_around_changes_in_the_order_added),
        ENGINE_TEST(a_command_that_is_refused_or_dropped_fails),
        ENGINE_TEST(a_retry_commits_once_and_the_caller_hears_of_it),
        ENGINE_TEST(what_may_have_committed_is_retried_only_under_an_idempotency_key),
        ENGINE_TEST(an_object_comes_back_through_the_store_and_json),
        ENGINE_TEST(a_value_of_another_type_is_refused),
    };

    return RUN_ON_ALL_STORES(tests);
}
