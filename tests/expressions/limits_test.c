#include "tests/expressions/host.h"

#include <pthread.h>
#include <stdlib.h>

static void endless_work_is_stopped(void **state)
{
    assert_java_fails("while (true) { }", "limit-exceeded at 1: it took more than 10000000 steps");
    assert_java_fails("for (;;) try { for (;;); } catch (Throwable t) { } finally { continue; }", "steps");
    assert_java_fails("\"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa\".matches(\"(a+)+b\")", "steps");
    assert_java_fails(
        "a = b = 1; for (i = 0; i < 50; i++) { a = Arrays.asList(a, a); b = Arrays.asList(b, b); } a == b", "steps");
}

static void growth_is_stopped(void **state)
{
    assert_java_fails("s = \"x\"; while (true) s += s;", "larger than 16 MiB");
    assert_java_fails("l = new ArrayList(); l.add(1); while (true) l.addAll(l);", "more than 64 MiB of memory");
    assert_java_fails("new int[2000000000]", "more than 64 MiB of memory");
    assert_java_fails("l = new ArrayList(); l.add(l); \"\" + l", "nested more than 64 deep");
}

static const char *repeated(const char *start, const char *part, int count)
{
    osf_buffer text = {.arena = test_arena()};

    osf_buffer_text(&text, start);
    for (int i = 0; i < count; i++)
        osf_buffer_text(&text, part);
    return osf_buffer_finish(&text);
}

static void deep_or_long_source_is_refused(void **state)
{
    static const char *const parts[] = {"(", "{", "!", "1+", "if(a)", "a.b().", "a=", "(int)", "a?b:", "new A("};

    for (size_t i = 0; i < OSF_COUNT(parts); i++)
        assert_java_fails(repeated("", parts[i], 5000), "nested more than 256 deep");
    assert_juel_fails(repeated("#{", "-(", 5000), "nested more than 256 deep");
    assert_java_fails(repeated("", "a = 1;          ", 70000), "longer than 1 MiB");
    assert_java(repeated("n = 0;", "++n;", 5000), "5000");
}

static const char sample[] = "import a.*; List<String> l = new ArrayList(); m = new HashMap(); b = new StringBuffer();"
                             "for (int i = 0; i < 40; i++) { l.add(\"${x}\" + i); m.put(i, 0.5); b.append(m); }"
                             "try { switch (1) { case 1: throw new InvalidInputException(\"f\", \"m\"); } }"
                             "catch (Exception e) { l.add(String.format(\"%5.1f\", 2.0)); } finally { int[] z = {1}; }"
                             "l.toString().replaceAll(\"(\\\\d)+|x\", \"$1\").split(\",\").length";

static osf_status compile_and_run(osf_syntax syntax, const char *source, int64_t *integer)
{
    osf_scope scope = host_scope;
    osf_arena arena = {0};
    const osf_script *script;
    osf_value result = osf_null();

    scope.assign = NULL;

    osf_run run = osf_run_start(&scope, NULL, &arena, HOST_NOW);
    osf_status status = osf_script_compile(&arena, &scope, syntax, source, &script);
    run.steps_left = 20000;
    if (status == OSF_OK)
        status = osf_script_run(&run, script, &result);
    *integer = osf_value_int(result, -1);
    osf_arena_release(&arena);
    return status;
}

static long allocations_left;

static void *resize_until_spent(void *block, size_t size)
{
    return allocations_left-- == 0 ? NULL : realloc(block, size);
}

static void each_allocation_may_fail(void **state)
{
    osf_status status = OSF_ENOMEM;
    int64_t result = 0;
    long allowed = 0;

    for (; status == OSF_ENOMEM; allowed++) {
        allocations_left = allowed;
        osf_set_allocator(resize_until_spent, free);
        status = compile_and_run(OSF_SYNTAX_JAVA, sample, &result);
        osf_set_allocator(realloc, free);
    }
    assert_int_equal(status, OSF_OK);
    assert_int_equal(result, 41);
    assert_true(allowed > 5 && allocations_left >= 0);
}

static void damaged_source_gives_a_result_or_an_error(void **state)
{
    static const char noise[] = "(){}[]<>\"'\\$#.,;:?+-*/=! 0a\n";
    unsigned seed = 1;

    for (int round = 0; round < 2000; round++) {
        char source[sizeof sample];
        int64_t result;
        memcpy(source, sample, sizeof sample);
        if (round % 2)
            memcpy(source, "#{a.b[1] gt 'c' ? -d.e(2.5) : 3}", sizeof "#{a.b[1] gt 'c' ? -d.e(2.5) : 3}");

        size_t at = (size_t)rand_r(&seed) % strlen(source);
        source[at] = noise[(size_t)rand_r(&seed) % sizeof noise];

        osf_status status = compile_and_run(round % 2 ? OSF_SYNTAX_JUEL : OSF_SYNTAX_JAVA, source, &result);
        assert_true(status == OSF_OK || status == OSF_EHANDLER || status == OSF_ELIMIT);
    }
}

static void *run_many_times(void *script)
{
    osf_scope scope = {.resolve = host_scope.resolve};
    bool right = true;

    for (int i = 0; right && i < 2000; i++) {
        osf_arena arena = {0};
        osf_run run = osf_run_start(&scope, NULL, &arena, HOST_NOW);
        osf_value result;
        right = osf_script_run(&run, script, &result) == OSF_OK && osf_value_int(result, 0) == 3;
        osf_arena_release(&arena);
    }
    return right ? script : NULL;
}

/* Its one call of indexOf() meets two classes in turn, so the threads keep changing what the node remembers. */
static void threads_share_a_script(void **state)
{
    const osf_script *script = host_compile(
        OSF_SYNTAX_JAVA, "n = 0; for (o : new Object[] {\"abc\", Arrays.asList(1, \"c\")}) n += o.indexOf(\"c\"); n");
    pthread_t threads[4];

    for (size_t i = 0; i < OSF_COUNT(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_many_times, (void *)script), 0);
    for (size_t i = 0; i < OSF_COUNT(threads); i++) {
        void *outcome;
        assert_int_equal(pthread_join(threads[i], &outcome), 0);
        assert_ptr_equal(outcome, script);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        HOST_TEST(endless_work_is_stopped),
        HOST_TEST(growth_is_stopped),
        HOST_TEST(deep_or_long_source_is_refused),
        HOST_TEST(each_allocation_may_fail),
        HOST_TEST(damaged_source_gives_a_result_or_an_error),
        HOST_TEST(threads_share_a_script),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
