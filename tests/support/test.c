#include "tests/support/test.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static osf_arena *arena;
static char directory[] = "/tmp/osflow-test-XXXXXX";
static pid_t directory_owner;

void test_check_contains(const char *text, const char *part, const char *file, int line)
{
    if (text && strstr(text, part))
        return;
    print_error("\"%s\" lacks \"%s\"\n", text ? text : "(null)", part);
    _fail(file, line);
}

void test_check_outcome(osf_status status, osf_error *error, osf_status wanted, const char *part, const char *file,
                        int line)
{
    bool as_wanted = status == wanted && strstr(osf_error_message(error), part);

    if (!as_wanted)
        print_error("wanted %s \"%s\", got %s \"%s\"\n", osf_status_name(wanted), part, osf_status_name(status),
                    osf_error_message(error));
    osf_error_free(error);
    if (!as_wanted)
        _fail(file, line);
}

static void free_arena(void)
{
    osf_arena_free(arena);
}

osf_arena *test_arena(void)
{
    if (!arena) {
        arena = osf_arena_new();
        assert_int_equal(atexit(free_arena), 0);
    }
    return arena;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    return remove(path);
}

static void remove_directory(void)
{
    if (getpid() == directory_owner)
        nftw(directory, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *test_directory(void)
{
    if (!directory_owner) {
        assert_non_null(mkdtemp(directory));
        directory_owner = getpid();
        assert_int_equal(atexit(remove_directory), 0);
    }
    return directory;
}

const char *test_path(const char *name)
{
    return osf_arena_format(test_arena(), "%s/%s", test_directory(), name);
}

const char *test_write(const char *name, const char *text)
{
    const char *path = test_path(name);
    FILE *file = fopen(path, "we");

    assert_non_null(file);
    assert_true(fputs(text, file) >= 0);
    assert_int_equal(fclose(file), 0);
    return path;
}
