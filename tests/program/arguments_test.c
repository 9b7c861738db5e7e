/* The command line: arguments, help, output and exit statuses. */
#include "tests/program/shell.h"

static void mistakes_are_named_before_any_configuration_is_needed(void **state)
{
    static const char *const cases[][2] = {
        {"osflow", "a verb is missing"},
        {"osflow shwo 1", "did you mean \"show\""},
        {"osflow do 1 approve --coment x", "did you mean --comment"},
        {"osflow --confg x show 1", "did you mean --config"},
        {"osflow show 1 -json", "did you mean --json"},
        {"osflow --groups hr show 1", "before the verb"},
        {"osflow do 1", "\"action\" is missing"},
        {"osflow do 1 days=5", "\"action\" is missing"},
        {"osflow show one", "\"id\" must be an integer"},
        {"osflow show 1 2", "one argument too many"},
        {"osflow show 1 --as", "--as needs a value"},
        {"osflow show 1 --as --groups hr", "--as needs a value"},
        {"osflow show 1 --as ann --as bo", "\"as\" is given twice"},
        {"osflow start leave days=1 days=2", "\"days\" is given twice"},
        {"osflow start leave days:int=1", "NAME:json=VALUE"},
        {"osflow start leave days:json=[", "days: bad JSON"},
        {"osflow set-state 1 suspend", "\"suspended\""},
        {"osflow history 1 --limit 0", "at least 1"},
        {"osflow approve 1", "try `osflow do ID approve`"},
        {"osflow start leave --days 5", "an input is NAME=VALUE"},
        {"osflow start leave days 5", "an input is NAME=VALUE"},
        {"osflow inbox --user bo", "the caller is --as USER"},
        {"osflow check", "\"file\" is missing"},
    };

    for (size_t i = 0; i < OSF_COUNT(cases); i++) {
        shell_result result = shell_run(2, cases[i][0]);
        assert_contains(result.err, cases[i][1]);
        assert_string_equal(result.out, "");
    }
}

static void every_operation_has_help_and_is_in_the_manual(void **state)
{
    const char *overview = shell_output("osflow help --all");
    const char *manual = shell_output("cat \"$OSFLOW_SOURCE_DIR\"/docs/*.md");
    const osf_operation *operation;

    for (size_t i = 0; (operation = osf_operation_at(i)); i++) {
        const char *verb = operation->verb ? operation->verb : operation->name;
        const char *help = shell_output(osf_arena_format(test_arena(), "osflow %s --help", verb));
        assert_contains(overview, operation->summary);
        assert_true(strstr(manual, osf_arena_format(test_arena(), "`%s", verb)) ||
                    strstr(manual, osf_arena_format(test_arena(), "osflow %s", verb)));
        for (const osf_parameter *const *parameter = operation->parameters; *parameter; parameter++)
            assert_contains(help, (*parameter)->summary);
    }
    assert_contains(shell_output("osflow help do"), "Usage: osflow do ID ACTION");
    assert_string_equal(shell_output("osflow --version"), "osflow " PACKAGE_VERSION "\n");
}

static void the_help_explains_ten_verbs_and_names_each_of_the_rest_once(void **state)
{
    assert_string_equal(shell_output("osflow --help | sed -n '/^Main verbs/,/^$/p' | grep -c '^  '"), "10\n");
    assert_contains(shell_output("osflow --help"), "\n  Approvals          return, return-targets, ");
    shell_output("osflow help --all | awk '/^  / { print $1 }' >verbs; test -z \"$(sort verbs | uniq -d)\"\n"
                 "osflow --help | sed -n '/^More verbs/,/^$/p' | sed 1d >more; test $(wc -L <more) -le 80\n"
                 "test \"$(cut -c 22- more | tr -d , | xargs)\" = \"$(sed 1,10d verbs | xargs)\"");
}

static void an_input_is_a_number_only_if_nothing_is_lost(void **state)
{
    shell_output("osflow start leave days=1 --as ann; osflow set-variables 1 a=5 b=-1.5 c=true d=007 e=1.10 f=+86138 "
                 "g=1e5 h=null i=99999999999999999999 j= k:text=5 'l:json=[1,{\"x\":null}]' m=a=b n=0.00001 o=-0 "
                 "p=2.0 'q= 5' --inputs '{\"r\":1}'");

    const char *json = shell_output("osflow show 1 --json");
    assert_contains(json, "\"a\":5,");
    assert_contains(json, "\"b\":-1.5,\"c\":true,\"d\":\"007\",");
    assert_contains(json, "\"e\":\"1.10\",\"f\":\"+86138\",\"g\":\"1e5\",\"h\":\"null\",\"i\":\"99999999999999999999\","
                          "\"j\":\"\",\"k\":\"5\",\"l\":[1,{\"x\":null}],\"m\":\"a=b\",\"n\":1e-05,\"o\":\"-0\","
                          "\"p\":2.0,\"q\":\" 5\",\"r\":1}");
}

static void columns_line_up_for_wide_characters_in_any_locale(void **state)
{
    shell_output("osflow start leave days=1 --as ann; osflow set-variables 1 请假天数=1");
    assert_contains(shell_output("LC_ALL=C osflow show 1"), "  applicant  \"ann\"\n"
                                                            "  days       1\n"
                                                            "  请假天数   1\n");
}

static void users_text_cannot_drive_the_terminal(void **state)
{
    shell_result result = shell_run(0, "evil=$(printf 'a\\033[2J\\nb\\302\\233\\342\\200\\256')\n"
                                       "osflow start leave days=1 \"reason=$evil\" \"manager=$evil\" --as ann\n"
                                       "osflow do 1 reject --as \"$evil\" --comment \"$evil\"\n"
                                       "osflow show 1; osflow history 1; ! osflow describe \"$evil\"");

    assert_contains(result.out, "a\\u001b[2J\\nb\\u009b\\u202e");
    assert_contains(result.err, "a\\u001b[2J\\nb\\u009b\\u202e");
    assert_null(strpbrk(result.out, "\033\233\256"));
    assert_null(strpbrk(result.err, "\033\233\256"));
}

static void times_are_shown_in_the_local_zone(void **state)
{
    const char *hour = shell_output("osflow start leave days=1 --as ann >/dev/null\n"
                                    "time=$(osflow show 1 --json | cut -d, -f9 | cut -d'\"' -f4)\n"
                                    "TZ=CST-8 date -d \"$time\" '+%F %R'");

    assert_contains(shell_output("TZ=CST-8 osflow show 1 | grep ^Started"), hour);
}

static void the_exit_status_tells_the_kind_of_failure(void **state)
{
    shell_output("osflow start leave days=1 --as ann");
    assert_contains(shell_run(1, "osflow do 1 approve --as ann").err, "approve");
    assert_contains(shell_run(3, "osflow show 99").err, "99");
    assert_contains(shell_run(4, "osflow do 1 approve --as bo --revision 7").err, "revision");
    assert_contains(shell_run(5, "osflow --config absent.xml show 1").err, "absent.xml");
}

static void with_json_a_failure_is_a_reply_too(void **state)
{
    assert_contains(shell_run(3, "osflow --json show 99").out, "{\"ok\":false,\"error\":\"not-found\"");
    assert_contains(shell_run(2, "osflow shwo --json").out, "{\"ok\":false,\"error\":\"bad-request\"");
    assert_contains(shell_run(5, "osflow --config=absent.xml show 1 --json").out, "\"error\":\"bad-configuration\"");
}

static void lost_output_is_a_failure(void **state)
{
    assert_contains(shell_run(6, "osflow --help >/dev/full").err, "cannot write");
    assert_contains(shell_run(6, "osflow workflows --json >/dev/full").err, "cannot write");
    assert_contains(shell_run(6, "osflow workflows >&-").err, "cannot write");
}

static void a_change_on_a_memory_store_says_that_it_is_not_kept(void **state)
{
    shell_output("cp \"$OSFLOW_SOURCE_DIR/etc/osworkflow-memory.xml\" memory.xml");
    assert_contains(shell_run(0, "osflow --config memory.xml start leave days=1 --as ann").err, "nothing will be kept");
    assert_string_equal(shell_run(0, "osflow --config memory.xml workflows").err, "");
    assert_string_equal(shell_run(0, "osflow start leave days=1 --as ann").err, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(mistakes_are_named_before_any_configuration_is_needed, shell_start_empty),
        cmocka_unit_test_setup(every_operation_has_help_and_is_in_the_manual, shell_start_empty),
        cmocka_unit_test_setup(the_help_explains_ten_verbs_and_names_each_of_the_rest_once, shell_start_empty),
        cmocka_unit_test_setup(an_input_is_a_number_only_if_nothing_is_lost, shell_start_with_sample),
        cmocka_unit_test_setup(columns_line_up_for_wide_characters_in_any_locale, shell_start_with_sample),
        cmocka_unit_test_setup(users_text_cannot_drive_the_terminal, shell_start_with_sample),
        cmocka_unit_test_setup(times_are_shown_in_the_local_zone, shell_start_with_sample),
        cmocka_unit_test_setup(the_exit_status_tells_the_kind_of_failure, shell_start_with_sample),
        cmocka_unit_test_setup(with_json_a_failure_is_a_reply_too, shell_start_with_sample),
        cmocka_unit_test_setup(lost_output_is_a_failure, shell_start_with_sample),
        cmocka_unit_test_setup(a_change_on_a_memory_store_says_that_it_is_not_kept, shell_start_with_sample),
    };

    return cmocka_run_group_tests_name("the command line", tests, NULL, NULL);
}
