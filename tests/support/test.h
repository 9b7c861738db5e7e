/* What every test includes: cmocka, assertions on statuses, and scratch files. */
#ifndef OSF_TESTS_TEST_H
#define OSF_TESTS_TEST_H

#include <osflow/osflow.h>
#include <osflow/sys/support.h>
#include <setjmp.h>
#include <stdarg.h>
/* cmocka.h needs those above. */
#include <cmocka.h>

/* Both take a call whose last argument is &err, and declare that variable for it. */
#define assert_ok(call) assert_fails(call, OSF_OK, "")
#define assert_fails(call, status, message_part) \
    do { \
        osf_error *err = NULL; \
        osf_status outcome = (call); \
        test_check_outcome(outcome, err, status, message_part, __FILE__, __LINE__); \
    } while (0)

#define assert_contains(text, part) test_check_contains(text, part, __FILE__, __LINE__)

void test_check_outcome(osf_status status, osf_error *error, osf_status wanted, const char *part, const char *file,
                        int line);
void test_check_contains(const char *text, const char *part, const char *file, int line);

/* An arena, and a directory, that last until the test program ends. For the main thread. */
osf_arena *test_arena(void);
const char *test_directory(void);

/* The path of `name` in test_directory(). */
const char *test_path(const char *name);

/* Write `text` to test_path(name), and return that. */
const char *test_write(const char *name, const char *text);

#endif
