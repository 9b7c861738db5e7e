#include "tests/expressions/host.h"

static void text_and_expressions_mix(void **state)
{
    assert_juel("plain \\#{x} $ {", "plain #{x} $ {");
    assert_juel("${1 + 1} of ${'}'}${null}", "2 of }");
    assert_juel_fails("#{1} ${2}", "cannot be mixed");
    assert_juel_fails("one\n#{1 +}", "at 2: expected a value");
}

static void operands_are_coerced(void **state)
{
    assert_juel("#{'4' * 2} #{'0.5' + 1} #{9 div 3} #{null + 2} #{null / null}", "8 1.5 3.0 2 0");
    assert_juel("#{'20' gt 3} #{'20' gt '3'} #{'True' == true} #{null lt 1} #{null ge null}",
                "true false true false true");
    assert_juel("#{empty '' and not empty ' ' ? 'y' : 'n'}", "y");
    assert_juel_fails("#{'a' + 'b'}", "cannot convert \"a\" to integer");
    assert_juel_fails("#{1 ? 2 : 3}", "cannot convert Integer to boolean");
}

static void properties_indexes_and_methods_are_followed(void **state)
{
    host_run(OSF_SYNTAX_JAVA, "trip = new HashMap(); trip.put(\"stops\", Arrays.asList(\"Oslo\", \"Bern\"));");
    assert_juel("#{trip.stops[1]} #{trip['stops']['0']} [#{trip.stops[5]}#{trip.none.deeper}]", "Bern Oslo []");
    assert_juel("#{trip.stops.size()} #{trip.stops[0].substring('2')}", "2 lo");
    assert_juel_fails("#{trip.stops[0].colour}", "String has no property \"colour\"");
}

static void an_unknown_name_is_an_error_when_reached(void **state)
{
    assert_juel("#{false and ghost}", "false");
    assert_juel_fails("#{ghost == null}", "there is no variable \"ghost\"");
}

static osf_status assign(const char *place, osf_value value)
{
    osf_run run = osf_run_start(&host_scope, host_variables(), test_arena(), HOST_NOW);

    return osf_script_assign(&run, host_compile(OSF_SYNTAX_JUEL, place), value);
}

static void places_can_be_assigned(void **state)
{
    assert_int_equal(assign("#{form}", osf_map_value(osf_map_new(test_arena()))), OSF_OK);
    assert_int_equal(assign("#{form.days}", osf_int(3)), OSF_OK);
    assert_juel("#{form}", "{days=3}");
    assert_int_equal(assign("#{form.days + 1}", osf_int(3)), OSF_EHANDLER);
}

static osf_status get_balance(osf_invocation *call)
{
    return osf_return(call, osf_int(*(int64_t *)call->self.as.object.self));
}

static osf_status set_balance(osf_invocation *call)
{
    *(int64_t *)call->self.as.object.self = call->args[0].as.integer;
    return OSF_OK;
}

static void getters_and_setters_are_properties(void **state)
{
    static const osf_method methods[] = {{"getBalance", "", get_balance, 0}, {"setBalance", "i", set_balance, 0}};
    static const osf_object_class account = {"example.Account", OSF_METHODS(methods)};
    int64_t balance = 5;

    osf_map_set(host_variables(), "account", osf_object_value(&account, &balance));
    assert_juel("#{account.balance} #{account.getBalance()}", "5 5");
    assert_int_equal(assign("#{account.balance}", osf_text("12")), OSF_OK);
    assert_int_equal(balance, 12);
}

static void plain_text_is_known_to_be_constant(void **state)
{
    assert_string_equal(osf_value_text(*osf_script_constant(host_compile(OSF_SYNTAX_JUEL, "ann"))), "ann");
    assert_null(osf_script_constant(host_compile(OSF_SYNTAX_JUEL, "a#{b}")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        HOST_TEST(text_and_expressions_mix),
        HOST_TEST(operands_are_coerced),
        HOST_TEST(properties_indexes_and_methods_are_followed),
        HOST_TEST(an_unknown_name_is_an_error_when_reached),
        HOST_TEST(places_can_be_assigned),
        HOST_TEST(getters_and_setters_are_properties),
        HOST_TEST(plain_text_is_known_to_be_constant),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
