/* The fuzzer's seeds, and the inputs named found-* with which it once found a fault. */
#include "tests/fuzz/targets.h"
#include "tests/support/test.h"

#include <glob.h>

static void each_seed_is_accepted_and_no_finding_does_harm(void **state)
{
    for (const fuzz_target *target = fuzz_targets; target->name; target++) {
        glob_t files;
        assert_int_equal(glob(seed_path(test_arena(), target->name, "*"), 0, NULL, &files), 0);
        for (size_t i = 0; i < files.gl_pathc; i++) {
            const char *name = strrchr(files.gl_pathv[i], '/') + 1;
            osf_span input = seed_read(test_arena(), target->name, name);
            if (!fuzz_feed(target, input.data, input.size) && !strstr(name, "found-"))
                fail_msg("%s is refused, so the fuzzer gets nowhere with it", files.gl_pathv[i]);
        }
        globfree(&files);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_seed_is_accepted_and_no_finding_does_harm)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
