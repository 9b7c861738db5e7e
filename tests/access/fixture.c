#include "tests/access/fixture.h"

static char *swapped(const char *text, char from, char to)
{
    char *copy = osf_arena_copy(test_arena(), text, strlen(text));

    for (char *next = copy; (next = strchr(next, from));)
        *next = to;
    return copy;
}

osf_status try_ask(const char *who, const char *operation, const char *members, osf_map **reply, osf_error **err)
{
    osf_principal principal = {"app", OSF_AS_APPLICATION};
    osf_value value;

    if (who)
        principal = *who == '!' ? (osf_principal){who + 1, OSF_AS_ADMINISTRATOR} : (osf_principal){who, OSF_AS_USER};
    assert_int_equal(osf_value_from_json(test_arena(), swapped(members, '\'', '"'), strlen(members), &value, NULL),
                     OSF_OK);
    return osf_operation_run_as(osf_operation_find(operation), engine.configuration, &principal, value.as.map,
                                test_arena(), reply, err);
}

const char *ask(const char *who, const char *operation, const char *members)
{
    osf_error *error = NULL;
    osf_map *reply;
    const char *json = try_ask(who, operation, members, &reply, &error) == OSF_OK
                           ? osf_value_to_json(test_arena(), osf_map_value(reply))
                           : osf_error_to_json(test_arena(), error);

    osf_error_free(error);
    return swapped(json, '"', '\'');
}

static void add_offer(osf_buffer *text, const osf_map *offer)
{
    const char *op = osf_value_text(osf_map_get(offer, "op"));
    const osf_list *inputs = osf_map_get(offer, "inputs").as.list;

    if (strcmp(op, "comment") == 0 || strcmp(op, "attach") == 0 || strcmp(op, "remind") == 0)
        return;
    osf_buffer_format(text, "%s%s", text->size ? " " : "", op);
    if (osf_map_get(offer, "action").type != OSF_NULL || osf_map_get(offer, "transition").type != OSF_NULL)
        osf_buffer_format(text, ":%s", osf_value_text(osf_map_get(offer, "label")));
    for (size_t i = 0; i < osf_list_count(inputs); i++)
        osf_buffer_format(text, "%s%s%s", i ? "," : "(",
                          osf_value_text(osf_map_get(osf_list_get(inputs, i).as.map, "name")),
                          i + 1 == osf_list_count(inputs) ? ")" : "");
}

const char *offers_of(const char *who, osf_id id)
{
    osf_buffer text = {.arena = test_arena()};
    osf_map *reply;

    assert_ok(try_ask(who, "offers", osf_arena_format(test_arena(), "{'id':%d}", (int)id), &reply, &err));

    const osf_list *offers = osf_map_get(reply, "offers").as.list;
    for (size_t i = 0; i < osf_list_count(offers); i++)
        add_offer(&text, osf_list_get(offers, i).as.map);
    return osf_buffer_finish(&text);
}

void define_named(const char *name, const char *source)
{
    assert_ok(osf_configuration_define(engine.configuration, name, source, strlen(source), &err));
}

void join(const char *group, const char *user)
{
    assert_ok(osf_identity_add_user(engine.configuration, &(osf_user){.name = user}, &err));
    assert_ok(osf_identity_add_group(engine.configuration, group, &err));
    assert_ok(osf_identity_add_member(engine.configuration, group, user, &err));
}

int run_on_memory_and_sqlite(const struct CMUnitTest *tests, size_t count)
{
    static const char *const stores[] = {"memory", "sqlite"};
    int failed = 0;

    for (size_t i = 0; i < OSF_COUNT(stores); i++) {
        engine.store = stores[i];
        failed += _cmocka_run_group_tests(stores[i], tests, count, NULL, NULL);
    }
    return failed;
}
