/*
 * A throw-away database server on loopback. It and its files go when the program ends, however that happens. For the
 * main thread. Failure is fatal.
 */
#ifndef OSF_TESTS_SERVER_H
#define OSF_TESTS_SERVER_H

#include <stdbool.h>
#include <sys/types.h>

/* A command that makes the files "$0" and "$0.key", for a server at 127.0.0.1. */
#define TEST_CERTIFICATE_SCRIPT \
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=127.0.0.1 " \
    "-addext subjectAltName=IP:127.0.0.1 -keyout \"$0.key\" -out \"$0\" 2>/dev/null"

typedef struct test_server test_server;

struct test_server {
    const char *package; /* Debian's */

    /* Both run in the server's directory, the second with the port as $0. */
    const char *install_script;
    const char *run_script;
    bool refuses_root;
    int kill_signal;
    bool (*answers)(void);

    /* These are set when it first starts. */
    char directory[sizeof "/tmp/osflow-server-XXXXXX"];
    char port[sizeof "65535"];
    pid_t owner;
    pid_t process; /* 0 while it does not run */
    pid_t sweeper;
    int lifeline; /* the sweeper removes the directory when this closes */
    test_server *next;
};

/* Start it, if it is not running, on the same data and port. `options` end with NULL, or are NULL. */
void test_server_start(test_server *self, const char *const *options);
void test_server_kill(test_server *self);

/* Start it if it has never run. Returns `self`. */
test_server *test_server_used(test_server *self);

/* Run a script as the server's user, in its directory. */
void test_server_run_script(test_server *self, const char *script, const char *name);

/* Print `what` and the server's log, and exit. */
_Noreturn void test_server_give_up(const test_server *self, const char *what);

/* For main(): run the command in its arguments, with `port` in the environment as `variable`. */
int test_run_beside_server(char **argv, const char *variable, const char *port);

#endif
