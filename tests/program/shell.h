/* Running the program as its users do: from a shell, with the built osflow on the path. */
#ifndef OSF_TESTS_SHELL_H
#define OSF_TESTS_SHELL_H

#include "tests/support/test.h"

typedef struct shell_result {
    int status;
    const char *out;
    const char *err;
} shell_result;

/* Setups that move to a new directory: an empty one, and one after `osflow init`. */
int shell_start_empty(void **state);
int shell_start_with_sample(void **state);

/* Run `script` with sh -e, failing the test unless it exits with `status`. */
shell_result shell_run(int status, const char *script);

/* The standard output of a script that must succeed. */
const char *shell_output(const char *script);

#endif
