/* Activity types, definitions built in code, and added languages. */
#include "tests/program/shell.h"
#include "tests/support/engine.h"

#include <osflow/sys/pvm.h>

/* Each child gets its own variable "branch". */
static osf_status run_fork(osf_context *context, osf_execution *execution, void *data)
{
    const char *transition;

    for (size_t i = 0; (transition = osf_execution_transition(execution, i)); i++) {
        osf_execution *child;
        OSF_TRY(osf_execution_branch(context, execution, transition, &child));
        OSF_TRY(osf_execution_set_variable(context, child, "branch", osf_text(transition)));
        OSF_TRY(osf_execution_take(context, child, transition));
    }
    return OSF_OK;
}

static osf_status run_join(osf_context *context, osf_execution *execution, void *data)
{
    osf_execution *joined;

    OSF_TRY(osf_execution_join(context, execution, &joined));
    return joined ? osf_execution_take(context, joined, NULL) : OSF_OK;
}

static osf_status run_end(osf_context *context, osf_execution *execution, void *data)
{
    return osf_execution_end(context, execution);
}

static osf_status run_pass(osf_context *context, osf_execution *execution, void *data)
{
    if (osf_execution_property(execution, "twice"))
        OSF_TRY(osf_execution_take(context, execution, NULL));
    return osf_execution_take(context, execution, NULL);
}

/* Stays where it is. */
static osf_status take_note(osf_context *context, osf_execution *execution, const char *name, void *data)
{
    osf_value note;

    OSF_TRY(osf_execution_evaluate(context, execution, "note", &note));
    OSF_TRY(osf_context_set_variable(context, "noted at", osf_text(osf_execution_activity(execution))));
    return osf_context_set_variable(context, name, note);
}

static void add_types(void)
{
    static const char *const names[] = {"wait", "fork", "join", "end", "pass", "note"};
    static const osf_activity_type types[] = {{.flags = 0},         {.execute = run_fork}, {.execute = run_join},
                                              {.execute = run_end}, {.execute = run_pass}, {.signal = take_note}};

    for (size_t i = 0; i < OSF_COUNT(types); i++)
        assert_ok(osf_configuration_add_activity_type(engine.configuration, names[i], &types[i], NULL, &err));
}

/* Define and release. */
static osf_status finish(osf_draft *draft, osf_error **err)
{
    osf_status status = osf_configuration_define_draft(engine.configuration, "w", draft, err);

    osf_draft_free(draft);
    return status;
}

/* From "NAME:TYPE:TARGET:TARGET ...". */
static osf_draft *draft_of(const char *outline)
{
    osf_draft *draft = osf_draft_new();

    for (char *rest = osf_arena_format(test_arena(), "%s", outline); rest;) {
        char *parts = strsep(&rest, " ");
        const char *name = strsep(&parts, ":");
        osf_draft_activity(draft, name, strsep(&parts, ":"));
        while (parts)
            osf_draft_transition(draft, strsep(&parts, ":"), NULL);
    }
    return draft;
}

static osf_id start_outline(const char *outline)
{
    add_types();
    assert_ok(finish(draft_of(outline), &err));
    return start(NULL);
}

static const char *places_of(osf_id id)
{
    osf_buffer text = {.arena = test_arena()};
    osf_steps steps = snapshot_of(id)->steps;

    for (size_t i = 0; i < steps.count; i++)
        osf_buffer_format(&text, "%s%s@%s", i ? " " : "", steps.items[i]->token, steps.items[i]->name);
    return osf_buffer_finish(&text);
}

#define signal_to(id, token, at, name) osf_workflow_signal(as("bo"), id, token, at, name, NULL, &err)

static void nested_forks_join_again(void **state)
{
    osf_id id = start_outline("f:fork:a:g a:wait:j g:fork:b:c b:wait:k c:pass:k k:join:j j:join:z z:wait:e e:end");

    assert_string_equal(places_of(id), "/a@a /g/b@b");
    assert_fails(signal_to(id, NULL, NULL, NULL), OSF_EACTION, "2 executions wait");
    assert_fails(signal_to(id, "/", NULL, NULL), OSF_EACTION, "no execution waits");
    assert_fails(signal_to(id, "/a", NULL, "x"), OSF_EACTION, "\"a\" has no transition \"x\"");
    assert_string_equal(actions_of("bo", id), "-1 -1");
    assert_ok(osf_workflow_do_named_action(as("bo"), id, "k", NULL, &err));
    assert_ok(signal_to(id, NULL, "a", NULL));
    assert_string_equal(places_of(id), "/@z");
    assert_ok(signal_to(id, NULL, NULL, NULL));
    assert_int_equal(entry_of(id)->state, OSF_COMPLETED);
}

static void a_child_that_ends_is_not_waited_for(void **state)
{
    osf_id id = start_outline("f:fork:j:a a:wait:e j:join:z z:wait e:end");

    assert_ok(signal_to(id, NULL, NULL, NULL));
    assert_string_equal(places_of(id), "/@z");
    assert_int_equal(entry_of(start_outline("f:fork:e:g g:fork:e e:end"))->state, OSF_COMPLETED);
}

static void a_signal_runs_the_type_with_the_variables_of_its_execution(void **state)
{
    osf_draft *draft = draft_of("f:fork:n n:note");

    add_types();
    osf_draft_script(draft, "note", "juel", "<#{branch}>\t&\"#{given}\"\r\n");
    assert_ok(finish(draft, &err));

    osf_id id = start(NULL);
    assert_ok(osf_workflow_signal(as("bo"), id, NULL, NULL, "seen", with("{'given':1}"), &err));
    assert_string_equal(text_of(id, "seen"), "<n>\t&\"1\"\r\n");
    assert_string_equal(text_of(id, "noted at"), "n");
    assert_string_equal(places_of(id), "/n@n");
}

static void an_instance_keeps_its_version_across_a_restart(void **state)
{
    osf_id old = start_outline("a:wait:b b:wait");

    assert_int_equal(entry_of(start_outline("a:wait:b b:wait"))->version, 1);
    assert_int_equal(entry_of(start_outline("a:wait:c c:wait"))->version, 2);
    engine.configuration = engine_another();
    assert_fails(signal_to(old, NULL, NULL, NULL), OSF_EHANDLER, "no activity type \"wait\"");
    add_types();
    assert_ok(signal_to(old, NULL, NULL, NULL));
    assert_string_equal(places_of(old), "/@b");
}

static void mistakes_are_named(void **state)
{
    osf_draft *twice = draft_of("a:pass:a");

    add_types();
    assert_fails(finish(osf_draft_new(), &err), OSF_EDEFINITION, "no activity");
    assert_fails(finish(draft_of("a:wait:b"), &err), OSF_EDEFINITION, "leads to \"b\", which is no activity");
    assert_fails(finish(draft_of("a:wait a:end"), &err), OSF_EDEFINITION, "already is an activity \"a\"");
    assert_fails(finish(draft_of("a:wait:a:a"), &err), OSF_EDEFINITION, "already has a transition");
    assert_fails(finish(draft_of("a"), &err), OSF_EDEFINITION, "the type of an activity");
    osf_draft_property(twice, "twice", "");
    assert_ok(finish(twice, &err));
    assert_fails(osf_workflow_initialize(as("ann"), "w", OSF_NO_ID, NULL, NULL, &err), OSF_EHANDLER, "already leaving");
    assert_ok(finish(draft_of("a:pass:a"), &err));
    assert_fails(osf_workflow_initialize(as("ann"), "w", OSF_NO_ID, NULL, NULL, &err), OSF_ELIMIT, "more than");
}

static osf_status read_chain(osf_draft *draft, const osf_element *root, void *data)
{
    for (const osf_element *link = osf_element_first_child(root); link; link = osf_element_next(link)) {
        osf_draft_line(draft, osf_element_line(link));
        osf_draft_activity(draft, osf_element_text(link), osf_element_name(link));
        if (osf_element_attribute(link, "to"))
            osf_draft_transition(draft, osf_element_attribute(link, "to"), "next");
    }
    return OSF_OK;
}

static void a_language_claims_its_root_element(void **state)
{
    osf_language_type chain = {.keyword = "workflow", .read_xml = read_chain};
    osf_descriptor *descriptor;

    add_types();
    assert_fails(osf_configuration_add_language(engine.configuration, "chains", &chain, NULL, &err), OSF_EARGUMENT,
                 "root element of osworkflow");
    chain.keyword = "chain";
    assert_ok(osf_configuration_add_language(engine.configuration, "chains", &chain, NULL, &err));
    assert_fails(try_define("<chain>\n\n<pass to='x'>a</pass></chain>", &err), OSF_EDEFINITION, "w:3: \"a\" leads to");
    assert_string_equal(places_of(start("<chain><pass to='b'>a</pass><wait>b</wait></chain>")), "/@b");
    assert_ok(osf_workflow_descriptor(as(NULL), "w", &descriptor, &err));
    kept(descriptor);
    assert_string_equal(descriptor->language, "chains");
    assert_string_equal(descriptor->steps[0]->actions.items[0]->name, "next");
}

/* Each run is a process of its own, on the sample's SQLite store. */
static void the_example_language_runs_across_restarts(void **state)
{
    shell_result result = shell_run(
        0, "example=$OSFLOW_SOURCE_DIR/docs/examples/tiny-language.c; export LD_LIBRARY_PATH=$OSFLOW_BUILD_DIR/.libs\n"
           "${CC:-cc} $CFLAGS -Wall -Werror -I\"$OSFLOW_SOURCE_DIR/lib/include\" \"$example\" -o tiny \\\n"
           "    -L\"$LD_LIBRARY_PATH\" -losflow\n"
           "printf '\\357\\273\\277# A contract\\r\\n' >c.flow\n"
           "sed -n '/ flow$/,/ end /s/^ \\*\\(.*\\)/\\1\\r/p' \"$example\" >>c.flow\n"
           "./tiny start c.flow; rm c.flow; ./tiny signal 1 legal; ./tiny signal 1 budget\n"
           "printf 'flow\\r\\n\\r\\nsleep a' >bad.flow; ! ./tiny start bad.flow");

    assert_string_equal(result.out,
                        "instance 1 waits at budget legal\ninstance 1 waits at budget\ninstance 1 has ended\n");
    assert_contains(result.err, "bad.flow:3: \"sleep\" is not");
}

int main(void)
{
    const struct CMUnitTest stored[] = {
        ENGINE_TEST(nested_forks_join_again),
        ENGINE_TEST(a_child_that_ends_is_not_waited_for),
        ENGINE_TEST(a_signal_runs_the_type_with_the_variables_of_its_execution),
        ENGINE_TEST(an_instance_keeps_its_version_across_a_restart),
    };
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(mistakes_are_named),
        ENGINE_TEST(a_language_claims_its_root_element),
        cmocka_unit_test_setup(the_example_language_runs_across_restarts, shell_start_with_sample),
    };

    return cmocka_run_group_tests(tests, NULL, NULL) + RUN_ON_SQL_STORES(stored);
}
