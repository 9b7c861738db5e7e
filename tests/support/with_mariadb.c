/* Run a command beside a throw-away MariaDB server that has an empty database `osflow`. */
#include "tests/support/mariadb.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_USAGE = 2, EXIT_NOT_RUN = 127, EXIT_SIGNALLED = 128 };

int main(int argc, char **argv)
{
    pid_t command;
    int status;

    if (argc < 2) {
        fputs("usage: with_mariadb COMMAND...\nThe command finds the port in $OSFLOW_TEST_MYSQL_PORT.\n", stderr);
        return EXIT_USAGE;
    }
    test_mariadb_run("CREATE DATABASE osflow");
    if (setenv("OSFLOW_TEST_MYSQL_PORT", test_mariadb_port(), 1) != 0)
        return EXIT_FAILURE;

    int failure = posix_spawnp(&command, argv[1], NULL, NULL, argv + 1, environ);
    if (failure) {
        fprintf(stderr, "with_mariadb: %s: %s\n", argv[1], strerror(failure));
        return EXIT_NOT_RUN;
    }
    if (waitpid(command, &status, 0) < 0)
        return EXIT_FAILURE;
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNALLED + WTERMSIG(status);
}
