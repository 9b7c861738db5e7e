#include "tests/fuzz/targets.h"

#include "lib/basics/arena.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

const fuzz_target fuzz_targets[] = {
    {"java", fuzz_java},
    {"juel", fuzz_juel},
    {"pattern", fuzz_pattern},
    {"duration", fuzz_duration},
    {"cron", fuzz_cron},
    {"zone", fuzz_zone},
    {"definition", fuzz_definition},
    {"row", fuzz_row},
    {"image", fuzz_image},
    {"request", fuzz_request},
    {"export", fuzz_export},
    {"query", fuzz_query},
    {0},
};

bool fuzz_feed(const fuzz_target *target, const void *data, size_t size)
{
    osf_arena arena = {0};

    osf_arenas_are_exact = true;
    osf_set_log(seed_log_nothing, OSF_LOG_DEBUG, NULL);

    bool is_accepted = target->run(&arena, (osf_span){osf_arena_copy(&arena, data, size), size});
    osf_arena_release(&arena);
    return is_accepted;
}

void fuzz_fail(const char *condition)
{
    fprintf(stderr, "this does not hold: %s\n", condition);
    abort();
}

const char *fuzz_file(osf_span input)
{
    static char path[40];
    static int file = -1;

    if (file < 0) {
        file = memfd_create("input", MFD_CLOEXEC);
        snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    }
    FUZZ_REQUIRE(ftruncate(file, 0) == 0 && pwrite(file, input.data, input.size, 0) == (ssize_t)input.size);
    return path;
}
