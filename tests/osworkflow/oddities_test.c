/* Descriptors as people really write and save them. Each is run, not only loaded. */
#include "tests/support/descriptors.h"
#include "tests/support/engine.h"

#define PLAIN WORKFLOW(BEGIN STEPS(STEP(1, ACTION(2, "", TO(1)))))
#define DECLARATION "<?xml version='1.0' encoding='UTF-8'?>"

/* clang-format off */
static void what_comes_before_the_root_does_not_matter(void **state)
{
    static const char *const sources[] = {
        "\xEF\xBB\xBF" DECLARATION PLAIN,
        "\r\n\r\n  " DECLARATION "\r\n" PLAIN "\r\n",
        DECLARATION "<!DOCTYPE workflow PUBLIC '-//OpenSymphony Group//DTD OSWorkflow 2.5//EN' 'absent_2_8.dtd'>" PLAIN,
    };

    for (size_t i = 0; i < OSF_COUNT(sources); i++)
        assert_string_equal(steps_of(start(sources[i])), "1:Open:ann");
}

static void old_encodings_are_read(void **state)
{
    /* The second character is in GBK, but not in GB2312. */
    assert_string_equal(steps_of(start("<?xml version='1.0' encoding='gb2312'?>"
                                       WORKFLOW(INITIAL(ACTION(1, "", TO_OWNER(1, "\xD6\xEC\xE9\x46"))) STEPS(STEP(1, ""))))),
                        "1:Open:朱镕");
    assert_string_equal(steps_of(start("<?xml version='1.0' encoding='ISO-8859-1'?>"
                                       WORKFLOW(INITIAL(ACTION(1, "", TO_OWNER(1, "zo\xEB"))) STEPS(STEP(1, ""))))),
                        "1:Open:zoë");
}

static void ids_may_be_zero_and_shared_with_an_initial_action(void **state)
{
    osf_id id = start(WORKFLOW(INITIAL(ACTION(0, "", TO(0)))
                               STEPS(STEP(0, ACTION(0, "", TO(1))) STEP(1, ACTION(1, "", TO(0))))));

    assert_does("ann", id, 0);
    assert_string_equal(steps_of(id), "1:Open:-");
    assert_does("ann", id, 1);
    assert_string_equal(history_of(id), "1:Done:1:ann 0:Done:0:ann");
}

static void padding_and_letter_case_do_not_matter(void **state)
{
    osf_id id = start(WORKFLOW(
        INITIAL(ACTION(1, "", RESULT("status=' Open ' step=' 1 ' owner=' bo ' split=''", "")))
        STEPS(STEP(1, "<action id=' 2 ' name=' go '>"
                      "<restrict-to><conditions type=' and '><condition type=' Class '>"
                      ARG(" class.name ", "\r\n\t com.opensymphony.workflow.util.StatusCondition\r\n ")
                      ARG(" status ", "\r\n Open ") "</condition>" CLASS(condition, "IsUserOwnerCondition", "")
                      "</conditions></restrict-to><results>" TO(2) "</results></action>")
              STEP(2, ACTION_WITH(3, "auto='TRUE' finish=' True '", "", RESULT("old-status=' Gone '", ""))))));

    assert_string_equal(actions_of("ann", id), "");
    assert_ok(osf_workflow_do_named_action(as("bo"), id, "go", NULL, &err));
    assert_string_equal(history_of(id), "2:Gone:3:bo 1:Done:2:bo");
    assert_int_equal(entry_of(id)->state, OSF_COMPLETED);
}

static void arguments_may_hold_cdata_comments_and_unfinished_scripts(void **state)
{
    osf_id id = start(LOOP(
        ONLY(CLASS(condition, "<!-- who --> <![CDATA[OSUserGroup]]>Condition", ARG("group", "<!-- a --><![CDATA[r&d]]>"))
             SCRIPT(condition, "return true"))
        PRE(SCRIPT(function, "// note\r\npropertySet.setString(\"a\", \"b\")") SCRIPT(function, ""))));

    assert_string_equal(actions_of("ann", id), "");
    assert_does("ann:r&d", id, 2);
    assert_string_equal(text_of(id, "a"), "b");
}

static void what_the_dtd_requires_may_be_missing(void **state)
{
    osf_id id = start(WORKFLOW(BEGIN STEPS("<step id='1'><actions><action id='2'><restrict-to><conditions/></restrict-to>"
                                           "<results>" RESULT("step='-1'", "") "</results></action></actions></step>")));

    assert_does("ann", id, 2);
    assert_string_equal(steps_of(id), "1:-:-");
    assert_string_equal(history_of(id), "1:-:2:ann");
}

static void a_script_beyond_the_subset_fails_only_when_reached(void **state)
{
    osf_id id = start(LOOP(PRE("\n" SCRIPT(function, "\nclass A { }"))));

    assert_refuses("ann", id, 2, OSF_EHANDLER, ":3: ");
}

static void a_name_that_cannot_be_stored_is_a_fault(void **state)
{
    static const char *const results[] = {"status", "old-status", "owner"};

    for (size_t i = 0; i < OSF_COUNT(results); i++) {
        for (int size = OSF_NAME_MAX; size <= OSF_NAME_MAX + 1; size++) {
            const char *source = osf_arena_format(
                test_arena(), WORKFLOW(INITIAL(ACTION(1, "", RESULT("step='1' %s='%0*d'", ""))) STEPS(STEP(1, ""))),
                results[i], size, 0);
            if (size == OSF_NAME_MAX)
                start(source);
            else
                assert_fails(try_define(source, &err), OSF_EDEFINITION, "is longer than 1000 bytes");
        }
    }
    assert_fails(try_define(osf_arena_format(test_arena(), WORKFLOW(BEGIN STEPS("<step id='1' name='%01001d'/>")), 0), &err),
                 OSF_EDEFINITION, "the name of <step> is longer");
}
/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(what_comes_before_the_root_does_not_matter),
        ENGINE_TEST(old_encodings_are_read),
        ENGINE_TEST(ids_may_be_zero_and_shared_with_an_initial_action),
        ENGINE_TEST(padding_and_letter_case_do_not_matter),
        ENGINE_TEST(arguments_may_hold_cdata_comments_and_unfinished_scripts),
        ENGINE_TEST(what_the_dtd_requires_may_be_missing),
        ENGINE_TEST(a_script_beyond_the_subset_fails_only_when_reached),
        ENGINE_TEST(a_name_that_cannot_be_stored_is_a_fault),
    };

    return cmocka_run_group_tests_name("oddities of descriptors", tests, NULL, NULL);
}
