/* osf_definition_check(). Each test names all the findings, so that noise fails it. */
#include "tests/support/descriptors.h"
#include "tests/support/engine.h"

#define UTIL "com.opensymphony.workflow.util."
#define YES ONLY(SCRIPT(condition, "true"))

/* "LINE KIND MESSAGE\n" for each finding, where KIND is F, W or N, and without any list of choices. */
static const char *findings_of(const char *source)
{
    osf_buffer text = {.arena = test_arena()};
    osf_findings *findings;

    assert_ok(osf_definition_check(engine.configuration, test_write("checked.xml", source), &findings, &err));
    for (size_t i = 0; i < findings->count; i++) {
        const osf_finding *finding = findings->items[i];
        const char *choices = strstr(finding->message, " The choices");
        osf_buffer_format(&text, "%d %c %.*s\n", finding->line, "FWN"[finding->kind],
                          (int)(choices ? (size_t)(choices - finding->message) : strlen(finding->message)),
                          finding -> message);
    }
    osf_free(findings);
    return osf_buffer_finish(&text);
}

#define assert_finds(source, findings) assert_string_equal(findings_of(source), findings)

/* clang-format off */
static void all_faults_come_at_once_and_by_line(void **state)
{
    assert_finds(WORKFLOW(BEGIN STEPS(STEP(1, "\n" ACTION(2, "", TO(9)) "\n" ACTION(2, "", TO_JOIN(4))) "\n" STEP(1, ""))),
                 "2 F the result leads to step 9, which does not exist\n"
                 "3 F the result leads to join 4, which does not exist\n"
                 "3 F the action at line 2 has the id 2 too\n"
                 "4 F the step at line 1 has the id 1 too\n");
}

static void a_misspelling_is_one_fault_and_hides_no_other(void **state)
{
    assert_finds(WORKFLOW(BEGIN STEPS("<stpe id='1'><actions>\n" ACTION(2, "", GO("stp='7'", "")) "</actions></stpe>")),
                 "1 F <stpe> does not belong in <steps>; did you mean \"step\"?\n"
                 "2 F <unconditional-result> has an unknown attribute \"stp\"; did you mean \"step\"?\n"
                 "2 F the result leads to step 7, which does not exist\n");
}

static void a_bad_id_is_not_blamed_on_what_refers_to_it(void **state)
{
    assert_finds(WORKFLOW(BEGIN STEPS(STEP(l, ""))), "1 F the id of <step> must be a whole number, not \"l\"\n");
    assert_finds(WORKFLOW(BEGIN), "1 F <workflow> needs the element <steps>\n");
    assert_finds(WORKFLOW(BEGIN "<common-actions>" ACTION(x, "", TO(1)) "</common-actions>"
                          STEPS(STEP(1, "<common-action id='5'/>"))),
                 "1 F the id of <action> must be a whole number, not \"x\"\n");
}

static void unreachable_steps_get_one_warning_for_each_part(void **state)
{
    assert_finds(WORKFLOW(BEGIN GLOBAL(ACTION(9, "", TO(6)))
                          STEPS(STEP(1, "") STEP(6, "") "\n"
                                STEP(2, "") "\n" STEP(3, ACTION(3, "", TO(2))) "\n"
                                STEP(4, ACTION(4, "", TO(5))) STEP(5, ACTION(5, "", TO(4))))),
                 "3 W step 3 (s3) cannot be reached, nor can 1 more after it\n"
                 "4 W step 4 (s4) cannot be reached, nor can 1 more after it\n");
}

static void joins_that_cannot_fire_are_found(void **state)
{
    assert_finds(WORKFLOW(BEGIN STEPS(STEP(1, "")) "\n" JOIN(1, SCRIPT(condition, "jn.getStep(1) != null"), TO(1))),
                 "2 W join 1 cannot be reached\n");
    assert_finds(WORKFLOW(BEGIN STEPS(STEP(1, ACTION(2, "", TO_JOIN(1))) STEP(2, ""))
                          JOIN(1, SCRIPT(condition, "jn.getStep(1) != null // jn.getStep(7)\n"
                                                    "&& jn.getStep( 2 ) != null && jn.getStep(2) != null"), TO(2))),
                 "2 W join 1 may never fire: its condition asks for step 2, which does not lead to it\n");
}

static void cycles_of_automatic_actions_are_found(void **state)
{
    assert_finds(WORKFLOW(BEGIN STEPS(STEP(1, AUTO(2, "", TO(2))) "\n" STEP(2, AUTO(3, "", TO(1))))),
                 "2 W automatic actions form a cycle that never stops: step 1 (s1) -> step 2 (s2) -> step 1 (s1)\n");
    assert_finds(WORKFLOW(BEGIN STEPS(STEP(1, AUTO(2, YES, TO_SPLIT(1)))) SPLIT(1, TO(1))),
                 "1 W automatic actions form a cycle that only their conditions can stop: "
                 "step 1 (s1) -> split 1 -> step 1 (s1)\n");
    assert_finds(WORKFLOW(BEGIN STEPS(STEP(1, AUTO(2, "", TO(-1))))),
                 "1 W automatic actions form a cycle that never stops: step 1 (s1) -> step 1 (s1)\n");
    assert_finds(WORKFLOW(BEGIN GLOBAL(AUTO(2, "", TO(1))) STEPS(STEP(1, ""))),
                 "1 W a global automatic action without a condition never stops\n");
}

static void loops_that_wait_or_end_are_no_cycles(void **state)
{
    assert_finds(WORKFLOW(BEGIN STEPS(STEP(1, AUTO(2, "", TO(2))) STEP(2, ACTION(3, "", TO(1))))), "");
    assert_finds(WORKFLOW(BEGIN STEPS(STEP(1, AUTO(2, YES, TO(1))))), "");
    assert_finds(WORKFLOW(BEGIN STEPS(STEP(1, ACTION_WITH(2, "auto='true' finish='true'", "", TO(1))))), "");
}

static void a_step_id_must_name_a_step(void **state)
{
    assert_finds(LOOP(ONLY(CLASS(condition, "IsUserOwnerCondition", ARG("stepId", "-1"))
                           CLASS(condition, "IsUserOwnerCondition", ARG("stepId", "${x}")) "\n"
                           CLASS(condition, "IsUserOwnerCondition", ARG("stepId", "one")))
                      PRE("\n" CLASS(function, "MostRecentOwner", ARG("stepId", "1, 8")))),
                 "2 W the stepId \"one\" is not the id of a step\n"
                 "3 W the stepId \"8\" is not the id of a step\n");
}

static void mistakes_with_built_ins_are_not_needs(void **state)
{
    assert_finds(LOOP(ONLY(CLASS(condition, UTIL "StatusConditon", "") "\n"
                           CLASS(condition, "com.opensymphony.workflow.StatusCondition", "") "\n"
                           CLASS(condition, UTIL "OSUserGroupCondition", ARG("groups", "hr")) "\n"
                           CLASS(condition, "Caller", ""))),
                 "1 W there is no condition " UTIL "StatusConditon; did you mean " UTIL "StatusCondition?\n"
                 "2 W there is no condition com.opensymphony.workflow.StatusCondition; "
                     "did you mean " UTIL "StatusCondition?\n"
                 "3 W OSUserGroupCondition needs <arg name=\"group\">\n"
                 "4 W Caller is a function, not a condition\n");
}

static void each_needed_handler_is_listed_at_its_first_use(void **state)
{
    assert_finds(WORKFLOW(INITIAL(ACTION(1, PRE(CLASS(function, "mailer", "")), TO(1))) "\n"
                          STEPS(STEP(1, ACTION(2, PRE(CLASS(function, "mailer", "")
                                                      CLASS(function, "com.example.Caller", "")), TO(1))))),
                 "1 N needs the function mailer\n"
                 "2 N needs the function com.example.Caller\n");
}

static void a_long_chain_is_checked_without_recursion(void **state)
{
    osf_buffer source = {.arena = test_arena()};

    osf_buffer_text(&source, "<workflow>" BEGIN "<steps>");
    for (int i = 1; i <= 10000; i++)
        osf_buffer_format(&source, "<step id='%d'><actions><action id='%d' auto='true'><results>"
                          GO("step='%d'", "") "</results></action></actions></step>", i, i + 1, i % 10000 + 1);
    osf_buffer_text(&source, "</steps></workflow>");
    assert_finds(osf_buffer_finish(&source),
                 "1 W automatic actions form a cycle that never stops: step 1 -> step 2 -> step 3 -> step 4 -> "
                 "step 5 -> step 6 -> step 7 -> step 8 -> ... -> step 1\n");
}
/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(all_faults_come_at_once_and_by_line),
        ENGINE_TEST(a_misspelling_is_one_fault_and_hides_no_other),
        ENGINE_TEST(a_bad_id_is_not_blamed_on_what_refers_to_it),
        ENGINE_TEST(unreachable_steps_get_one_warning_for_each_part),
        ENGINE_TEST(joins_that_cannot_fire_are_found),
        ENGINE_TEST(cycles_of_automatic_actions_are_found),
        ENGINE_TEST(loops_that_wait_or_end_are_no_cycles),
        ENGINE_TEST(a_step_id_must_name_a_step),
        ENGINE_TEST(mistakes_with_built_ins_are_not_needs),
        ENGINE_TEST(each_needed_handler_is_listed_at_its_first_use),
        ENGINE_TEST(a_long_chain_is_checked_without_recursion),
    };

    return cmocka_run_group_tests_name("checking descriptors", tests, NULL, NULL);
}
