/*
 * A throw-away MariaDB Galera cluster on loopback, with the user root and no password. It needs the packages galera-4
 * and rsync. It ends with the program, and its files are in test_directory(). For the main thread.
 */
#ifndef OSF_TESTS_GALERA_H
#define OSF_TESTS_GALERA_H

#include <stdbool.h>

enum { TEST_GALERA_NODES = 3 };

void test_galera_start(void);

/* A node's TCP port on 127.0.0.1. */
int test_galera_port(int node);

/* Run one statement on a node, and say whether it succeeded. */
bool test_galera_run(int node, const char *sql);

/* SIGKILL a node, and start it again. */
void test_galera_kill(int node);
void test_galera_restart(int node);

/* Send a node SIGSTOP or SIGCONT. */
void test_galera_signal(int node, int signal_number);

/* Wait until every node is in the cluster and has caught up. */
void test_galera_await_all(void);

#endif
