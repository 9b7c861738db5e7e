/* The verbs that are not operations: init, check and batch. */
#include "tests/program/shell.h"

static void init_writes_the_files_of_etc(void **state)
{
    assert_string_equal(shell_output("osflow init 'my app' >/dev/null; cd 'my app'\n"
                                     "for file in *; do cmp $file \"$OSFLOW_SOURCE_DIR/etc/$file\"; done; ls"),
                        "leave.xml\nosworkflow.xml\nworkflows.xml\n");
}

static void init_writes_nothing_if_a_file_exists(void **state)
{
    assert_contains(shell_run(1, "echo mine >leave.xml; osflow init").err, "leave.xml already exists");
    assert_string_equal(shell_output("ls; cat leave.xml"), "leave.xml\nmine\n");
}

static void check_gives_file_and_line_and_goes_on(void **state)
{
    const char *out = shell_run(1, "sed 's/step=\"5\"/step=\"77\"/' leave.xml >broken.xml\n"
                                   "osflow check broken.xml absent.xml leave.xml")
                          .out;

    assert_contains(out, shell_output("printf 'broken.xml:%s: ' $(grep -n '\"77\"' broken.xml | cut -d: -f1)"));
    assert_contains(out, "\nabsent.xml: ");
    assert_contains(out, "\nleave.xml: ok\n");
    assert_contains(shell_run(1, "osflow check broken.xml --json").out, "\"kind\":\"fault\"");
}

static void check_needs_no_configuration_and_opens_no_store(void **state)
{
    assert_string_equal(shell_output("osflow --config osworkflow.xml check leave.xml; test ! -e osflow.db"),
                        "leave.xml: ok\n");
    assert_string_equal(shell_output("echo broken >osworkflow.xml; osflow check leave.xml"), "leave.xml: ok\n");
}

static void reload_reports_a_broken_definition_that_is_not_in_use_yet(void **state)
{
    assert_contains(shell_run(5, "echo '<workflow>' >leave.xml; osflow reload --json").out, "leave.xml:2: bad XML");
}

static void batch_answers_every_line_that_is_not_blank(void **state)
{
    const char *out =
        shell_output("w='{\"op\":\"workflows\"}'\n"
                     "{ printf '\\357\\273\\277%s\\r\\n\\r\\n  \\nnonsense\\n\"\\377\"\\n%s\\0\\n' $w $w\n"
                     "  head -c 34000000 /dev/zero | tr '\\0' ' '; printf 'x\\n%s' $w\n"
                     "} | osflow batch >replies; cut -d, -f2 replies");

    assert_string_equal(out, "\"workflows\":[\"leave\"]}\n"
                             "\"error\":\"bad-request\"\n"
                             "\"error\":\"bad-request\"\n"
                             "\"error\":\"bad-request\"\n"
                             "\"error\":\"limit-exceeded\"\n"
                             "\"workflows\":[\"leave\"]}\n");
}

static void batch_replies_before_it_waits_even_in_the_middle_of_a_line(void **state)
{
    assert_string_equal(shell_output("mkfifo in out; timeout 60 osflow batch <in >out &\n"
                                     "exec 3>in 4<out\n"
                                     "printf '{\"op\":\"reload\"}\\n{\"op\":' >&3; read -r first <&4\n"
                                     "echo '\"reload\"}' >&3; read -r second <&4\n"
                                     "exec 3>&-; wait $!; echo $first $second"),
                        "{\"ok\":true} {\"ok\":true}\n");
}

static void batch_keeps_lines_whole_across_reads(void **state)
{
    assert_string_equal(
        shell_output("yes '{\"op\":\"workflows\"}' | head -n 20000 | osflow batch | uniq -c | tr -d ' '"),
        "20000{\"ok\":true,\"workflows\":[\"leave\"]}\n");
}

static void batch_stops_when_its_replies_are_lost(void **state)
{
    assert_contains(shell_run(6, "yes '{\"op\":\"workflows\"}' | osflow batch >/dev/full").err, "cannot write");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(init_writes_the_files_of_etc, shell_start_empty),
        cmocka_unit_test_setup(init_writes_nothing_if_a_file_exists, shell_start_empty),
        cmocka_unit_test_setup(check_gives_file_and_line_and_goes_on, shell_start_with_sample),
        cmocka_unit_test_setup(check_needs_no_configuration_and_opens_no_store, shell_start_with_sample),
        cmocka_unit_test_setup(reload_reports_a_broken_definition_that_is_not_in_use_yet, shell_start_with_sample),
        cmocka_unit_test_setup(batch_answers_every_line_that_is_not_blank, shell_start_with_sample),
        cmocka_unit_test_setup(batch_replies_before_it_waits_even_in_the_middle_of_a_line, shell_start_with_sample),
        cmocka_unit_test_setup(batch_keeps_lines_whole_across_reads, shell_start_with_sample),
        cmocka_unit_test_setup(batch_stops_when_its_replies_are_lost, shell_start_with_sample),
    };

    return cmocka_run_group_tests_name("init, check and batch", tests, NULL, NULL);
}
