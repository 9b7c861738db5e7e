/* What a newcomer is told to try: the files of etc/, the README, the example and bootstrap. */
#include "tests/program/shell.h"

#define LONG_LEAVE \
    "osflow start leave days=5 --as ann; osflow do 1 approve --as bo; osflow do 1 approve --as cy --groups 'it, hr'"

/* Install below the working directory, and use that copy from here on. */
#define INSTALL \
    "root=$PWD/root; MAKEFLAGS= make -s -C \"$OSFLOW_BUILD_DIR\" install DESTDIR=$root >&2\n" \
    "place() { dirname $(find $root -name $1 ! -type d); }\n" \
    "export PKG_CONFIG_SYSROOT_DIR=$root PKG_CONFIG_LIBDIR=$(place osflow.pc)\n" \
    "export LD_LIBRARY_PATH=$(place libosflow.so) PATH=$(place osflow):$PATH\n"

/* The shell commands of a page, from its standard input. */
#define COMMANDS "sed -n '/^```sh$/,/^```$/p' | grep -v '```'"

static void long_leave_needs_the_manager_and_hr(void **state)
{
    assert_string_equal(shell_output(LONG_LEAVE),
                        "Instance 1 of leave is activated\n  at Manager review: Pending, owner managers\n"
                        "Instance 1 of leave is activated\n  at HR review: Pending, owner hr\n"
                        "Instance 1 of leave is completed\n");
    assert_contains(shell_output("osflow history 1 --limit 1"), "Granted");
}

static void short_leave_needs_only_the_named_manager(void **state)
{
    assert_contains(shell_output("osflow start leave days=0.5 manager=1001 --as ann"), "owner 1001");
    shell_run(1, "osflow do 1 approve --as bo");
    assert_string_equal(shell_output("osflow actions 1 --as 1001"), "ID  NAME\n2   approve\n3   reject\n");
    assert_contains(shell_output("osflow do 1 2 --as 1001"), "completed");
}

static void nobody_decides_on_their_own_request(void **state)
{
    shell_output("osflow start leave days=5 --as ann");
    assert_contains(shell_run(1, "osflow start leave days=5 manager=ann --as ann").err, "manager: ");
    assert_contains(shell_run(1, "osflow start leave days=5").err, "applicant");
    shell_run(1, "osflow do 1 approve --as ann applicant=eve");
    shell_run(1, "osflow do 1 approve");
    assert_contains(shell_output("osflow do 1 approve --as bo days=1"), "HR review");
    shell_run(1, "osflow do 1 approve --as bo");
    shell_run(1, "osflow do 1 approve --as ann --groups hr");
}

static void a_rejected_request_can_be_changed_or_cancelled(void **state)
{
    assert_contains(shell_output("osflow start leave days=9 --as ann; osflow do 1 reject --as bo --comment 'Too long'"),
                    "at Revision: Returned, owner ann");
    shell_run(1, "osflow do 1 resubmit --as bo");
    assert_contains(shell_run(1, "osflow do 1 resubmit days=many --as ann").err, "days: ");
    assert_contains(shell_output("osflow do 1 resubmit days=4 --as ann; osflow do 1 approve --as bo\n"
                                 "osflow do 1 reject --as cy --groups hr; osflow do 1 cancel --as ann"),
                    "completed");
    assert_contains(shell_output("osflow show 1"), "Too long");
}

static void days_must_be_a_sensible_number(void **state)
{
    static const char *const bad[] = {"", "days=0", "days=-1", "days=61", "days=five", "days=true"};

    for (size_t i = 0; i < OSF_COUNT(bad); i++)
        assert_contains(
            shell_run(1, osf_arena_format(test_arena(), "osflow start leave %s --as ann --json", bad[i])).out,
            "\"fields\":[{\"field\":\"days\"");
    assert_contains(shell_output("osflow start leave days=5 --as ann"), "Instance 1 ");
}

static void a_broken_edit_gets_a_warning(void **state)
{
    assert_string_equal(shell_run(0, "osflow start leave days=1 --as ann").err, "");
    assert_contains(shell_run(0, "echo '<' >>leave.xml; osflow do 1 approve --as bo").err,
                    "an earlier version of leave is in use");
    assert_contains(shell_run(0, "osflow describe leave").err, "bad XML");
}

static void long_leave_waits_in_the_inboxes_of_hr(void **state)
{
    shell_output("osflow start leave days=5 --as ann; osflow do 1 approve --as bo");
    assert_contains(shell_output("osflow inbox --as cy --groups hr"), "HR review");
    assert_string_equal(shell_output("osflow inbox --as cy --groups HR"), "");
    shell_run(1, "osflow claim 1 --as eve");
    assert_contains(shell_output("osflow claim 1 --as cy --groups hr"), "owner cy");
    assert_string_equal(shell_output("osflow inbox --as di --groups hr"), "");
    shell_run(4, "osflow claim 1 --as di --groups hr");
}

static void a_database_that_cannot_be_opened_gets_the_cause(void **state)
{
    assert_contains(shell_run(6, "sed -i 's,\"osflow.db,\"data/osflow.db,' osworkflow.xml; osflow count").err,
                    "No such file or directory");
}

static void a_database_in_a_read_only_directory_gets_the_cause(void **state)
{
    /* Root heeds permissions only without these capabilities. */
    const char *script =
        "chmod a-w .; trap 'chmod u+w .' EXIT\n"
        "[ $(id -u) != 0 ] || as_user='setpriv --bounding-set=-dac_override --inh-caps=-dac_override'\n"
        "$as_user osflow count";

    assert_contains(shell_run(6, script).err, "cannot write to the file's directory");
    shell_output("osflow --config osworkflow.xml start leave days=1 --as ann");
    assert_contains(shell_run(6, script).err, "cannot write to the file's directory");
}

static void a_refusal_points_to_the_likely_slip(void **state)
{
    assert_contains(shell_run(1, "osflow start leave day=5 --as ann").err, "is \"day\" a misspelling?");
    assert_null(strstr(shell_run(1, "osflow start leave reason=x manager=bo --as ann").err, "misspelling"));
    assert_contains(shell_run(1, "osflow start leave days=5 --as ann; osflow do 1 approve").err, "--as USER");
    assert_contains(shell_run(1, "osflow complete 1 approve --as bo").err, "`offers` lists");
    assert_null(strstr(shell_run(1, "osflow do 1 approve --as ann").err, "--as USER"));
    assert_contains(shell_run(5, "osflow deploy \"$OSFLOW_SOURCE_DIR/docs/examples/expense.xml\"\n"
                                 "osflow start expense amount=1 purpose=x")
                        .err,
                    "from a <plugin>");
}

static void a_rule_that_is_nearly_right_is_not_lost(void **state)
{
    assert_contains(shell_run(1, "sed -i s/osflow.inputs/osflow:inputs/ leave.xml; osflow start leave --as ann").err,
                    "days: is required");
    assert_contains(shell_run(1, "sed s,urn:osflow,http://osflow, \"$OSFLOW_SOURCE_DIR/etc/expense.bpmn\" >e.bpmn\n"
                                 "osflow check e.bpmn")
                        .out,
                    "write xmlns:osflow=\"urn:osflow\"");
}

static void names_in_a_rule_may_have_chinese_commas(void **state)
{
    shell_output("sed -i 's|title.zh\">经理审批|osflow.signers\">bo、cy，di</meta>"
                 "<meta name=\"osflow.cc\">eve，fay|' leave.xml\n"
                 "osflow start leave days=1 --as ann");
    assert_contains(shell_output("osflow inbox --as cy"), "Manager review");
    assert_contains(shell_output("osflow copies --as fay"), "leave");
}

static void the_same_request_runs_on_mysql_with_only_the_configuration_changed(void **state)
{
    assert_contains(shell_output("\"$OSFLOW_BUILD_DIR/tests/support/with_mariadb\" sh -ec \"$(cat <<'END'\n"
                                 "sed \"s/3306/$OSFLOW_TEST_MYSQL_PORT/; /user/s/osflow/root/\" "
                                 "\"$OSFLOW_SOURCE_DIR/etc/osworkflow-mysql.xml\" >osworkflow.xml\n"
                                 "export OSFLOW_DB_PASSWORD=\n" LONG_LEAVE "\nEND\n)\"; test ! -e osflow.db"),
                    "Instance 1 of leave is completed");
}

static void the_sample_log4crc_sends_the_log_to_the_standard_error(void **state)
{
    const char *script = "osflow start leave days=1 --as ann";

    shell_output("sed -i 's/propertySet.setString(\"applicant\"/System.out.println(\"saving\"); &/' leave.xml");
    assert_string_equal(shell_run(0, script).err, "");
    shell_output("cp \"$OSFLOW_SOURCE_DIR/etc/log4crc\" .");
    assert_contains(shell_run(0, script).err, "saving");
}

static void the_readme_and_the_example_work_with_the_installed_files(void **state)
{
    shell_result result = shell_run(
        0, INSTALL "build() { ${CC:-cc} $CFLAGS -Wall -Wextra -Werror \"$1\" $(pkg-config --cflags --libs osflow); }\n"
                   "sed -n '/^osflow init$/,/^osflow show/p' \"$OSFLOW_SOURCE_DIR/README.md\" | sh -e\n"
                   "sed -n '/^```c$/,/^```$/p' \"$OSFLOW_SOURCE_DIR/README.md\" | grep -v '```' >leave.c\n"
                   "build leave.c; ./a.out\n"
                   "build \"$OSFLOW_SOURCE_DIR/docs/examples/hello-jpdl.c\"; (cd $root; ../a.out)\n"
                   "build \"$OSFLOW_SOURCE_DIR/docs/examples/leave.c\"; ./a.out; ! ./a.out 99");

    assert_contains(result.out, "Instance 1 of leave is completed\n");
    assert_contains(result.out, "Manager review: Approved by bo\nHR review: Approved by cy\n");
    assert_contains(result.out, "granted\nstart\ns\nend\n");
    assert_contains(result.err, "days: must be a number");
}

static void the_walkthrough_works_as_it_is_written(void **state)
{
    const char *output =
        shell_output("<\"$OSFLOW_SOURCE_DIR/docs/approvals.md\" " COMMANDS " | samples=$OSFLOW_SOURCE_DIR/etc sh -e");

    assert_contains(output, "Expert review  bo      approved");
    assert_contains(output, "Instance 2 of expense is completed");
    assert_contains(output, " remind ");
    assert_contains(shell_output("osflow history 1 --limit 1"), "Granted");
    assert_contains(shell_output("osflow show 1 --json"), "\"approvers\":[\"gus\",\"hal\"],\"rejecters\":[\"fay\"]");
    assert_contains(shell_output("osflow show 2 --json"), "\"amount\":240");

    shell_output("osflow start purchase item=Pen amount=2 --as ann");
    shell_run(1, "osflow do 3 approve reviewers=cy --as cy");
    shell_run(1, "osflow do 3 approve reviewers=ann,cy --as bo");
    assert_contains(shell_output("osflow do 3 approve reviewers=cy,di --as bo; osflow do 3 reject --as di\n"
                                 "osflow history 3 --limit 1"),
                    "Rejected");
}

/* Beside the test's own MariaDB, and on a free port. Python cannot load a library that needs a sanitizer. */
static void the_tutorial_works_as_it_is_written(void **state)
{
    shell_result result = shell_run(
        0, INSTALL "export examples=$(place call.py)\n"
                   "free=$(python3 -c 'import socket; s = socket.create_server((\"127.0.0.1\", 0)); "
                   "print(s.getsockname()[1])')\n"
                   "edits=\"s/8080/$free/; s/3306/\\$OSFLOW_TEST_MYSQL_PORT/; s/<<'END'/<<END/\"\n"
                   "case $CFLAGS in *sanitize*) edits=\"$edits; /^python3/d\" ;; esac\n"
                   "osflow serve --help >&2 || edits=\"$edits; /^token=/,\\$d\"\n"
                   "{ echo 'cc() { command ${CC:-cc} $CFLAGS -Wall -Werror \"$@\"; }'\n"
                   "  echo 'trap \"kill \\$! 2>/dev/null || :\" EXIT'\n"
                   "  <$examples/../tutorial.md " COMMANDS " | sed \"$edits; /\\\"user/s/osflow/root/; s/=secret/=/\"\n"
                   "  echo 'osflow show 2 --json; osflow show 3 --json'; } >tutorial\n"
                   "\"$OSFLOW_BUILD_DIR/tests/support/with_mariadb\" sh -e tutorial");

    assert_contains(result.out, shell_output("sed -n 's/^# \\(expense.xml:\\)/\\1/p' $(find root -name tutorial.md)"));
    assert_contains(result.out, "Claim 3 is submitted\n1 waits at Manager review\n");
    assert_contains(result.err, "amount: must be a number");
    assert_contains(result.err, "the condition \"a manager\"");
    assert_contains(result.out, "Instance 3 of expense is activated\n  at Finance review");
    assert_contains(result.out, "No faults in instances: 4");
    if (!strstr(shell_output("echo $CFLAGS"), "sanitize"))
        assert_contains(result.out, "ann is refused with invalid-action\nClaim 5 is completed\n");
    assert_contains(result.out, "\"id\":2,\"workflow\":\"expense\",\"version\":2,\"state\":\"completed\"");
    if (strstr(result.err, "Usage: osflow serve"))
        assert_contains(result.out, "\"id\":3,\"workflow\":\"expense\",\"version\":2,\"state\":\"completed\"");
}

static void bootstrap_says_what_it_installs_and_lists_it_if_that_fails(void **state)
{
    shell_result result = shell_run(1, "printf '#!/bin/sh\\necho \"$*\" >>asked; false' >apt-get; chmod +x apt-get\n"
                                       "cp apt-get sudo; cp \"$OSFLOW_SOURCE_DIR/bootstrap\" .\n"
                                       "PATH=$PWD:$PATH PKG_CONFIG_PATH= PKG_CONFIG_LIBDIR=$PWD ./bootstrap test");

    assert_contains(result.out, "Installing with apt-get: libxml2-dev");
    assert_contains(shell_output("grep install asked"), " libcmocka-dev");
    assert_contains(result.err, "run it again:\n  libxml2-dev");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(long_leave_needs_the_manager_and_hr, shell_start_with_sample),
        cmocka_unit_test_setup(short_leave_needs_only_the_named_manager, shell_start_with_sample),
        cmocka_unit_test_setup(nobody_decides_on_their_own_request, shell_start_with_sample),
        cmocka_unit_test_setup(a_rejected_request_can_be_changed_or_cancelled, shell_start_with_sample),
        cmocka_unit_test_setup(days_must_be_a_sensible_number, shell_start_with_sample),
        cmocka_unit_test_setup(a_broken_edit_gets_a_warning, shell_start_with_sample),
        cmocka_unit_test_setup(long_leave_waits_in_the_inboxes_of_hr, shell_start_with_sample),
        cmocka_unit_test_setup(a_database_that_cannot_be_opened_gets_the_cause, shell_start_with_sample),
        cmocka_unit_test_setup(a_database_in_a_read_only_directory_gets_the_cause, shell_start_with_sample),
        cmocka_unit_test_setup(a_refusal_points_to_the_likely_slip, shell_start_with_sample),
        cmocka_unit_test_setup(a_rule_that_is_nearly_right_is_not_lost, shell_start_with_sample),
        cmocka_unit_test_setup(names_in_a_rule_may_have_chinese_commas, shell_start_with_sample),
        cmocka_unit_test_setup(the_same_request_runs_on_mysql_with_only_the_configuration_changed,
                               shell_start_with_sample),
        cmocka_unit_test_setup(the_sample_log4crc_sends_the_log_to_the_standard_error, shell_start_with_sample),
        cmocka_unit_test_setup(the_readme_and_the_example_work_with_the_installed_files, shell_start_empty),
        cmocka_unit_test_setup(the_walkthrough_works_as_it_is_written, shell_start_empty),
        cmocka_unit_test_setup(the_tutorial_works_as_it_is_written, shell_start_empty),
        cmocka_unit_test_setup(bootstrap_says_what_it_installs_and_lists_it_if_that_fails, shell_start_empty),
    };

    return cmocka_run_group_tests_name("the samples", tests, NULL, NULL);
}
