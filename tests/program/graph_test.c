#include "tests/program/shell.h"

static void a_file_a_name_and_a_request_give_the_same_diagram(void **state)
{
    const char *of_name = shell_output("osflow graph leave");

    assert_contains(of_name, "Manager review");
    assert_string_equal(shell_output("osflow graph leave --json"), shell_output("osflow graph-workflow leave --json"));
    assert_string_equal(shell_output("rm osworkflow.xml; osflow graph leave.xml"), of_name);
}

static void an_instance_shows_where_it_is(void **state)
{
    const char *out = shell_output("osflow start leave days=5 manager=bo --as ann; osflow graph 1 --format mermaid");

    assert_contains(out, "Pending, bo");
    assert_contains(shell_output("osflow graph-instance 1 --json"), "[Pending, bo]");
    assert_contains(shell_run(3, "osflow graph 2").err, "no instance 2");
}

static void the_name_of_the_output_gives_the_format(void **state)
{
    assert_contains(shell_output("osflow graph leave --output a.mmd; cat a.mmd"), "flowchart");
    assert_contains(shell_run(2, "osflow graph leave --output leave.xml").err, "give --format");
    assert_contains(shell_run(6, "osflow graph leave --output absent/a.dot").err, "cannot write absent/a.dot");
}

static void graphviz_draws_names_as_text(void **state)
{
    if (!*shell_output("command -v dot || true"))
        skip();
    assert_contains(shell_output("sed 's/Manager review/\\&lt;b>\\&amp;lt; \\\\N/' leave.xml >odd.xml\n"
                                 "osflow graph odd.xml --format svg"),
                    "&lt;b&gt;&amp;lt; \\N</text>");
    assert_contains(shell_output("osflow graph leave --output 'a b;.PNG'; head -c 4 'a b;.PNG'"), "PNG");
}

static void a_missing_or_failing_graphviz_leaves_the_output_alone(void **state)
{
    assert_contains(shell_run(5, "echo old >a.svg; mkdir bin; ln -s \"$(command -v sed)\" bin\n"
                                 "program=$(command -v osflow); PATH=$PWD/bin $program graph leave --output a.svg")
                        .err,
                    "install Graphviz");
    assert_contains(shell_run(6, "printf '#!/bin/sh\\necho half; exit 1' >bin/dot; chmod +x bin/dot\n"
                                 "PATH=$PWD/bin:$PATH osflow graph leave --output a.svg")
                        .err,
                    "`dot` failed");
    assert_string_equal(shell_output("cat a.svg"), "old\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_file_a_name_and_a_request_give_the_same_diagram, shell_start_with_sample),
        cmocka_unit_test_setup(an_instance_shows_where_it_is, shell_start_with_sample),
        cmocka_unit_test_setup(the_name_of_the_output_gives_the_format, shell_start_with_sample),
        cmocka_unit_test_setup(graphviz_draws_names_as_text, shell_start_with_sample),
        cmocka_unit_test_setup(a_missing_or_failing_graphviz_leaves_the_output_alone, shell_start_with_sample),
    };

    return cmocka_run_group_tests_name("graph", tests, NULL, NULL);
}
