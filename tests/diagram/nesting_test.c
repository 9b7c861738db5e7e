/* Diagrams and warnings for what OSWorkflow lacks: nested activities, and tokens that move and fork. */
#include "lib/definitions/lint.h"
#include "lib/diagram/figure.h"
#include "tests/support/test.h"

static osf_status ignore(osf_context *context, osf_token *token, const osf_signal *signal)
{
    return OSF_OK;
}

static const osf_behaviour state_behaviour = {.kind = "state", .signal = ignore};
static const osf_behaviour fork_behaviour = {.kind = "fork"};
static osf_definition *definition;

static osf_activity *add(const char *key, const osf_behaviour *behaviour, const osf_activity *parent)
{
    osf_activity *activity = OSF_NEW(test_arena(), osf_activity);

    *activity = (osf_activity){.key = key, .name = key, .number = OSF_NO_ID, .behaviour = behaviour, .parent = parent};
    assert_int_equal(osf_definition_add(definition, activity), OSF_OK);
    return activity;
}

static void lead(osf_activity *from, const osf_activity *to)
{
    osf_transition *transition = OSF_NEW(test_arena(), osf_transition);

    *transition = (osf_transition){.from = from, .to = to};
    assert_int_equal(osf_array_add(from ? &from->transitions : &definition->initial, test_arena(), transition), OSF_OK);
}

static int make_definition(void **state)
{
    definition = osf_definition_new("w", "w.xml");

    osf_activity *a = add("a", &state_behaviour, NULL);
    osf_activity *fork = add("fork", &fork_behaviour, NULL);
    osf_activity *b = add("b", &state_behaviour, NULL);
    osf_activity *nest = add("nest", &state_behaviour, NULL);
    osf_activity *c = add("c", &state_behaviour, nest);
    osf_activity *d = add("d", &state_behaviour, nest);

    lead(add("lost", &state_behaviour, NULL), a);
    lead(NULL, a);
    lead(a, fork);
    lead(a, b);
    lead(fork, b);
    lead(fork, c);
    lead(c, d);
    lead(nest, add("out", &state_behaviour, NULL));
    return 0;
}

static int free_definition(void **state)
{
    osf_definition_free(definition);
    return 0;
}

static void a_nest_is_reached_through_what_it_holds(void **state)
{
    osf_report report = {.arena = test_arena()};

    assert_int_equal(osf_definition_lint(definition, &report), OSF_OK);
    assert_int_equal(report.findings.count, 1);
    assert_string_equal(((const osf_finding *)report.findings.items[0])->message, "state \"lost\" cannot be reached");
}

static void a_nest_is_drawn_around_what_it_holds(void **state)
{
    osf_buffer dot = {.arena = test_arena()};
    osf_buffer mermaid = {.arena = test_arena()};
    osf_figure figure;

    assert_int_equal(osf_figure_make(test_arena(), definition, &figure), OSF_OK);
    osf_figure_write_dot(&figure, &dot);
    osf_figure_write_mermaid(&figure, &mermaid);
    assert_contains(osf_buffer_finish(&dot), "subgraph cluster4 {\n  n4 [label=\"nest\", shape=folder");
    assert_contains(dot.data, "  n5 [label=\"c\"];\n  n6 [label=\"d\"];\n  }\n");
    assert_contains(osf_buffer_finish(&mermaid), "subgraph n4[\"nest\"]\n  n5(\"c\")\n  n6(\"d\")\n  end\n");

    osf_buffer json = {.arena = test_arena()};
    osf_figure_write_json(&figure, &json);
    assert_contains(osf_buffer_finish(&json), "},{\"id\":5,\"parent\":4,\"key\":\"c\"");
}

static void the_path_of_moving_tokens_is_marked(void **state)
{
    osf_token tokens[] = {{.id = 1, .activity = "fork"}, {.id = 2, .activity = "b"}, {.id = 3, .activity = "d"}};
    osf_history_row rows[] = {{.token = 3, .activity = "c"}, {.token = 1, .activity = "a"}};
    osf_instance instance = {.tokens = {(void *[]){&tokens[0], &tokens[1], &tokens[2]}, 3, 3}};
    osf_buffer taken = {.arena = test_arena()};
    osf_figure figure;

    assert_int_equal(osf_figure_make(test_arena(), definition, &figure), OSF_OK);
    assert_int_equal(osf_figure_mark(&figure, &instance, (osf_array){(void *[]){&rows[0], &rows[1]}, 2, 2}), OSF_OK);
    OSF_EACH (const osf_figure_edge, edge, figure.edges)
        if (edge->taken)
            osf_buffer_format(&taken, "%s>%s ", edge->from->key ? edge->from->key : "", edge->to->key);
    assert_string_equal(osf_buffer_finish(&taken), ">a a>fork fork>b fork>c c>d ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_nest_is_reached_through_what_it_holds),
        cmocka_unit_test(a_nest_is_drawn_around_what_it_holds),
        cmocka_unit_test(the_path_of_moving_tokens_is_marked),
    };

    return cmocka_run_group_tests_name("nested activities and moving tokens", tests, make_definition, free_definition);
}
