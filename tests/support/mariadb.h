/*
 * A throw-away MariaDB server on loopback, with the user root, no password and default durability. It starts on first
 * use, and it and its files go when the program ends, however that happens. For the main thread. Failure is fatal.
 * If $OSFLOW_TEST_MYSQLD is the path of Oracle's mysqld, that runs instead.
 */
#ifndef OSF_TESTS_MARIADB_H
#define OSF_TESTS_MARIADB_H

#include <mysql.h>
#include <sys/types.h>

/* Its TCP port on 127.0.0.1, in digits; the path of its socket; and its process, for SIGSTOP and SIGCONT. */
const char *test_mariadb_port(void);
const char *test_mariadb_socket(void);
pid_t test_mariadb_pid(void);

/* A connection as root, which the caller closes. `database` may be NULL. */
MYSQL *test_mariadb_connect(const char *database);

/* Run one statement as root. */
void test_mariadb_run(const char *sql);

/* End it with SIGKILL. */
void test_mariadb_kill(void);

/* Start it, if it is not running, on the same data and port. `options` for mariadbd end with NULL, or are NULL. */
void test_mariadb_start(const char *const *options);

#endif
