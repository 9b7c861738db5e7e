#include "tests/program/shell.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void export_absolute(const char *variable, const char *otherwise)
{
    const char *given = getenv(variable);
    char *path = realpath(given ? given : otherwise, NULL);

    assert_int_equal(setenv(variable, path ? path : otherwise, 1), 0);
    free(path);
}

int shell_start_empty(void **state)
{
    static int count;

    if (count++ == 0) {
        export_absolute("OSFLOW_BUILD_DIR", ".");
        export_absolute("OSFLOW_SOURCE_DIR", "..");
        unsetenv("OSFLOW_CONFIG");
    }

    const char *directory = test_path(osf_arena_format(test_arena(), "%d", count));
    return mkdir(directory, 0700) || chdir(directory);
}

int shell_start_with_sample(void **state)
{
    return shell_start_empty(state) || shell_run(0, "osflow init").status;
}

static const char *contents(const char *path)
{
    osf_buffer text = {.arena = test_arena()};
    FILE *file = fopen(path, "re");
    char chunk[4096];

    assert_non_null(file);
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, file)) > 0;)
        osf_buffer_append(&text, chunk, size);
    fclose(file);
    return osf_buffer_finish(&text);
}

shell_result shell_run(int status, const char *script)
{
    const char *out = test_path("out");
    const char *err = test_path("err");
    const char *whole = osf_arena_format(
        test_arena(), "PATH=$OSFLOW_BUILD_DIR/tools:$PATH; exec </dev/null >%s 2>%s; %s", out, err, script);
    const char *words[] = {"sh", "-ec", whole, NULL};
    pid_t child;
    int outcome;

    assert_int_equal(posix_spawnp(&child, "sh", NULL, NULL, (char *const *)words, environ), 0);
    assert_int_equal(waitpid(child, &outcome, 0), child);

    shell_result result = {WIFEXITED(outcome) ? WEXITSTATUS(outcome) : -1, contents(out), contents(err)};
    if (result.status != status)
        fail_msg("`%s` exited with %d, not %d\n%s%s", script, result.status, status, result.out, result.err);
    return result;
}

const char *shell_output(const char *script)
{
    return shell_run(0, script).out;
}
