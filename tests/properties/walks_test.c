/* Random definitions and walks: every store tells the same story, before and after an export is restored. */
#include "tests/properties/definitions.h"
#include "tests/properties/walk.h"
#include "tests/soak/soak.h"
#include "tests/support/descriptors.h"

#include <stdlib.h>

enum { DEFINITIONS = 12, STEPS = 20, LATER_STEPS = 4 };

static void ask_across_instances(walk *self)
{
    static const char *const questions[] = {
        "'inbox','as':'bo'",
        "'inbox','as':'cy','groups':['hr']",
        "'mine','as':'bo'",
        "'query','test':['overdue']",
        "'query','test':['var.n>3','state=activated'],'order':'started'",
        "'count','test':['history.caller=bo']",
        "'parked-jobs'",
    };

    for (size_t i = 0; i < OSF_COUNT(questions); i++) {
        walk_ask(self, "{'op':%s}", questions[i]);
        assert_int_equal(self->status, OSF_OK);
    }
}

static void begin_on(walk *self, size_t store, osf_arena *arena, unsigned seed)
{
    engine.store = test_store_classes[store];
    engine_start(NULL);
    walk_begin(self, engine.configuration, arena, seed);
}

static void wander(walk *self)
{
    const char *child = NULL;

    for (int i = 0; i < DEFINITIONS; i++) {
        const char *name = osf_arena_format(self->arena, "w%d", i);
        const char *source = random_definition(self->arena, &self->random, i % RANDOM_LANGUAGE_COUNT, child);
        assert_ok(osf_configuration_define(self->configuration, name, source, strlen(source), &err));
        child = i < RANDOM_LANGUAGE_COUNT && (!child || soak_random(&self->random, 2)) ? name : child;
        if (!walk_start(self, name))
            fail_msg("%s does not start", source);
        for (int step = 0; step < STEPS; step++)
            walk_step(self);
    }
    assert_true(self->changes > DEFINITIONS * 2);
}

/* All that can be read, as a transcript. */
static const char *survey(walk *self, osf_id last)
{
    osf_buffer before = self->transcript;

    self->transcript = (osf_buffer){.arena = self->arena};
    for (osf_id id = 1; id <= last; id++)
        walk_view(self, id);
    ask_across_instances(self);

    const char *seen = osf_buffer_finish(&self->transcript);
    self->transcript = before;
    return seen;
}

static void assert_same_lines(const char *one, const char *other)
{
    while (*one || *other) {
        int size = (int)strcspn(one, "\n");
        if (strncmp(one, other, (size_t)size + 1) != 0)
            fail_msg("the %s store differs:\n%.*s\n%.*s", engine.store, size, one, (int)strcspn(other, "\n"), other);
        one += size + 1;
        other += size + 1;
    }
}

/* The first store's story is the one that the others must tell. */
static void assert_same_story(walk *self, const char **story)
{
    const char *told = osf_buffer_finish(&self->transcript);

    assert_null(strstr(told, "\"store-failed\""));
    assert_same_lines(*story ? *story : told, told);
    assert_store_is_sound();
    *story = told;
}

static int try_seed(unsigned seed, osf_arena *arena)
{
    const char *story = NULL;
    const char *sequel = NULL;
    const char *seen = NULL;
    FILE *exports[TEST_STORE_COUNT];
    walk self;

    for (size_t store = 0; store < TEST_STORE_COUNT; store++) {
        begin_on(&self, store, arena, seed);
        wander(&self);
        assert_same_story(&self, &story);

        const char *here = survey(&self, self.last);
        assert_same_lines(seen ? seen : here, here);
        seen = here;
        assert_non_null(exports[store] = tmpfile());
        assert_ok(osf_store_export(engine.configuration, exports[store], NULL, NULL, &err));
        engine_stop(NULL);
    }

    const walk ended = self;
    for (size_t store = 0; store < TEST_STORE_COUNT; store++) {
        FILE *export = exports[(store + 1) % TEST_STORE_COUNT];
        begin_on(&self, store, arena, seed);
        self.now = ended.now;
        self.last = ended.last;
        assert_int_equal(fseek(export, 0, SEEK_SET), 0);
        assert_ok(osf_store_restore(engine.configuration, export, "export", NULL, NULL, &err));
        assert_int_equal(fclose(export), 0);
        assert_same_lines(seen, survey(&self, self.last));
        for (int step = 0; step < DEFINITIONS * LATER_STEPS; step++)
            walk_step(&self);
        assert_same_story(&self, &sequel);
        engine_stop(NULL);
    }
    return ended.changes + self.changes;
}

static void every_store_tells_the_same_story_and_carries_on_after_a_restore(void **state)
{
    int rounds = soak_size(1, 50);
    int changes = 0;

    for (int round = 0; round < rounds; round++) {
        osf_arena *arena = osf_arena_new();
        changes += try_seed(soak_seed((unsigned)round), arena);
        osf_arena_free(arena);
    }
    print_message("%d definitions, %d changes on each store\n", rounds * DEFINITIONS, changes);
}

/* Each copies the input `in` to the variable `out`, by way of scripts and substitutions. */
static void text_is_never_code_or_expanded_again(void **state)
{
    static const char text[] = "\"; throw new Error(); //'\n${in} #{1 + 1} \\u0041 \xF0\x9F\x98\x80 Bo ";
    static const char *const copiers[] = {
        LOOP(PRE(SCRIPT(function, "propertySet.setString(\"out\", \"${in}\");"))),
        ("<process-definition><start-state><transition name='a2' to='a'><script>a = \"\" + in;"
         "executionContext.setVariable(\"mid\", a);</script>"
         "<action expression=\"#{executionContext.setVariable('out', mid)}\"/>"
         "</transition></start-state><state name='a'/></process-definition>"),
        ("<process><start><transition to='a'/></start><state name='a'><transition name='a2' to='b'/></state>"
         "<script name='b' expr=\"#{in}#{''}\" var='out'><transition to='a'/></script></process>"),
    };
    osf_inputs *inputs = with("{}");

    osf_inputs_set(inputs, "in", osf_text(text));
    for (size_t i = 0; i < OSF_COUNT(copiers); i++) {
        osf_id id = start(copiers[i]);
        assert_ok(osf_workflow_do_named_action(as(NULL), id, "a2", inputs, &err));
        assert_string_equal(text_of(id, "out"), text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(text_is_never_code_or_expanded_again),
        cmocka_unit_test(every_store_tells_the_same_story_and_carries_on_after_a_restore),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
