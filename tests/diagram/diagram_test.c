#include "tests/support/descriptors.h"
#include "tests/support/engine.h"

/* clang-format off */
/* Its nodes are n0 for the start, n1 to n4 for the steps, n5 for the split, n6 for the join and n7 for the end. */
#define PARALLEL \
    WORKFLOW(BEGIN GLOBAL(ACTION(9, "", TO(1))) \
             STEPS(STEP(1, ACTION(2, "", WHEN(SCRIPT(condition, "false"), 4, "") TO_SPLIT(1))) \
                   STEP(2, ACTION(3, "", TO_JOIN(1))) STEP(3, ACTION(4, "", TO_JOIN(1)) ACTION(5, "", TO_JOIN(1))) \
                   STEP(4, FINISH(6, "", GO("", "")) AUTO(7, ONLY(SCRIPT(condition, "false")), TO(-1)))) \
             SPLIT(1, TO(2) TO_OWNER(3, "bo")) \
             JOIN(1, SCRIPT(condition, "\"Done\".equals(jn.getStep(3).getStatus())"), TO(4)))
/* clang-format on */

static const char *workflow_graph(osf_diagram_format format)
{
    char *text;

    assert_ok(osf_workflow_graph(as(NULL), "w", format, &text, &err));
    return kept(text);
}

static const char *instance_graph(osf_id id, osf_diagram_format format)
{
    char *text;

    assert_ok(osf_workflow_instance_graph(as(NULL), id, format, &text, &err));
    return kept(text);
}

/* The marked edges, as "0>1 1>5 ", and the marked position, as "@2 ". */
static const char *marks_of(osf_id id)
{
    char *text = osf_arena_format(test_arena(), "%s", instance_graph(id, OSF_DIAGRAM_DOT));
    osf_buffer marks = {.arena = test_arena()};
    char *rest;

    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        const char *arrow = strstr(line, "-> n");
        if (strstr(line, "penwidth") && arrow)
            osf_buffer_format(&marks, "%c>%c ", line[3], arrow[4]);
        else if (strstr(line, "penwidth"))
            osf_buffer_format(&marks, "@%c ", line[3]);
    }
    return osf_buffer_finish(&marks);
}

static void every_kind_of_transition_is_drawn(void **state)
{
    define(PARALLEL);
    assert_string_equal(workflow_graph(OSF_DIAGRAM_MERMAID), "flowchart TD\n"
                                                             "  n0((\" \"))\n"
                                                             "  n1(\"1#46; s1\")\n"
                                                             "  n2(\"2#46; s2\")\n"
                                                             "  n3(\"3#46; s3\")\n"
                                                             "  n4(\"4#46; s4\")\n"
                                                             "  n5{\"split 1\"}\n"
                                                             "  n6{\"join 1\"}\n"
                                                             "  n7(((\" \")))\n"
                                                             "  n8{{\"any step\"}}\n"
                                                             "  n0 -->|\"a1\"| n1\n"
                                                             "  n1 -->|\"a2\"| n4\n"
                                                             "  n1 -->|\"a2\"| n5\n"
                                                             "  n2 -->|\"a3\"| n6\n"
                                                             "  n3 -->|\"a4<br>a5\"| n6\n"
                                                             "  n4 -->|\"a6\"| n7\n"
                                                             "  n4 -.->|\"a7\"| n4\n"
                                                             "  n5 --> n2\n"
                                                             "  n5 --> n3\n"
                                                             "  n6 --> n4\n"
                                                             "  n8 -->|\"a9\"| n1\n");
}

static void the_path_and_the_position_follow_the_instance(void **state)
{
    osf_id id = start(PARALLEL);

    assert_string_equal(marks_of(id), "@1 0>1 ");
    assert_does("ann", id, 9);
    assert_string_equal(marks_of(id), "@1 0>1 8>1 ");
    assert_does("ann", id, 2);
    assert_string_equal(marks_of(id), "@2 @3 0>1 1>5 5>2 5>3 8>1 ");
    assert_contains(instance_graph(id, OSF_DIAGRAM_DOT), "3. s3\\n[Open, bo]");
    assert_contains(instance_graph(id, OSF_DIAGRAM_MERMAID), "n1 -->|\"a2\"| n5\n  linkStyle 2 ");
    assert_does("ann", id, 3);
    assert_string_equal(marks_of(id), "@3 0>1 1>5 2>6 5>2 5>3 8>1 ");
    assert_does("ann", id, 4);
    assert_does("ann", id, 6);
    assert_string_equal(marks_of(id), "0>1 1>5 2>6 3>6 4>7 5>2 5>3 6>4 8>1 ");
}

static void json_has_the_nodes_the_edges_and_the_path(void **state)
{
    osf_id id = start(
        WORKFLOW(BEGIN STEPS("<step id='1' name='&quot;审批'><actions>" ACTION(2, "", TO(1)) "</actions></step>")));

    assert_string_equal(instance_graph(id, OSF_DIAGRAM_JSON),
                        "{\"nodes\":[{\"id\":0,\"parent\":null,\"key\":null,\"name\":null,\"shape\":\"start\",\"mark\":"
                        "\"passed\",\"label\":[\"\"]},"
                        "{\"id\":1,\"parent\":null,\"key\":\"1\",\"name\":\"\\\"审批\",\"shape\":\"box\",\"mark\":"
                        "\"current\",\"label\":[\"1. \\\"审批\",\"[Open, ann]\"]}],"
                        "\"edges\":[{\"from\":0,\"to\":1,\"automatic\":false,\"taken\":true,\"label\":[\"a1\"]},"
                        "{\"from\":1,\"to\":1,\"automatic\":false,\"taken\":false,\"label\":[\"a2\"]}]}\n");
}

static void a_path_through_a_deleted_step_is_left_out(void **state)
{
    osf_id id = start(WORKFLOW(BEGIN STEPS(STEP(1, ACTION(2, "", TO(2))) STEP(2, ACTION(3, "", TO(2))))));

    assert_does("ann", id, 2);
    define(WORKFLOW(INITIAL(ACTION(1, "", TO(2))) STEPS(STEP(2, ACTION(3, "", TO(2))))));
    assert_string_equal(marks_of(id), "@1 ");
}

static void names_stay_text(void **state)
{
    define(WORKFLOW(BEGIN STEPS("<step id='1' name='&quot;]\\N&#10;&amp;lt;&lt;b>`%%#'/>")));
    assert_contains(workflow_graph(OSF_DIAGRAM_DOT), "[label=\"1. \\\"]\\\\N &amp;lt;<b>`%%#\"");
    assert_contains(workflow_graph(OSF_DIAGRAM_MERMAID), "#34;#93;#92;N #38;lt#59;#60;b#62;#96;#37;#37;#35;\"");
}

static void long_names_wrap_between_words_or_wide_characters(void **state)
{
    define(WORKFLOW(BEGIN STEPS("<step id='1' name='Waiting for the head of the department'/>"
                                "<step id='2' name='等待部门经理和人事部门经理共同审批'/>")));
    assert_contains(workflow_graph(OSF_DIAGRAM_DOT), "\"1. Waiting for the head\\nof the department\"");
    assert_contains(workflow_graph(OSF_DIAGRAM_DOT), "\"2. 等待部门经理和人事部\\n门经理共同审批\"");
}

static void a_dense_graph_is_folded_except_for_the_path(void **state)
{
    osf_buffer source = {.arena = test_arena()};

    osf_buffer_text(&source, "<workflow>" BEGIN "<steps>");
    for (int from = 1; from <= 12; from++) {
        osf_buffer_format(&source, "<step id='%d'><actions>", from);
        for (int to = 1; to <= 4; to++)
            osf_buffer_format(&source, "<action id='%d' name='go'><results>" GO("step='%d'", "") "</results></action>",
                              10 * from + to, to);
        osf_buffer_text(&source, "</actions></step>");
    }
    osf_buffer_text(&source, "</steps></workflow>");

    osf_id id = start(osf_buffer_finish(&source));
    assert_contains(workflow_graph(OSF_DIAGRAM_DOT), "n13 [label=\"from\\n1, 3, 4, 5, 6\\n7, 8, 9, 10, 11\\n12\"");
    assert_contains(workflow_graph(OSF_DIAGRAM_DOT), "n13 -> n2 [label=\" go \"]");
    assert_null(strstr(workflow_graph(OSF_DIAGRAM_DOT), "n1 -> n2"));
    assert_does("ann", id, 12);
    assert_string_equal(marks_of(id), "@2 0>1 1>2 ");
}

static void what_cannot_be_drawn_is_refused(void **state)
{
    char *text;

    assert_fails(osf_workflow_graph(as(NULL), "w", OSF_DIAGRAM_DOT, &text, &err), OSF_ENOTFOUND, "\"w\"");
    assert_fails(osf_workflow_instance_graph(as(NULL), 7, OSF_DIAGRAM_DOT, &text, &err), OSF_ENOTFOUND, "instance 7");
    assert_fails(osf_workflow_graph(as(NULL), "w", (osf_diagram_format)9, &text, &err), OSF_EARGUMENT, "format 9");
    assert_fails(osf_definition_graph(engine.configuration, test_write("broken.xml", WORKFLOW(BEGIN STEPS(""))),
                                      OSF_DIAGRAM_DOT, &text, &err),
                 OSF_EDEFINITION, "broken.xml:1: the result leads to step 1");
    assert_null(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(every_kind_of_transition_is_drawn),
        ENGINE_TEST(the_path_and_the_position_follow_the_instance),
        ENGINE_TEST(json_has_the_nodes_the_edges_and_the_path),
        ENGINE_TEST(a_path_through_a_deleted_step_is_left_out),
        ENGINE_TEST(names_stay_text),
        ENGINE_TEST(long_names_wrap_between_words_or_wide_characters),
        ENGINE_TEST(a_dense_graph_is_folded_except_for_the_path),
        ENGINE_TEST(what_cannot_be_drawn_is_refused),
    };

    return cmocka_run_group_tests_name("diagrams", tests, NULL, NULL);
}
