/*
 * A throw-away PostgreSQL server, with the user root, who needs no password, and the database postgres. That sorts
 * text as English does, so a name that is not compared by its bytes shows. It does not sync its files.
 */
#ifndef OSF_TESTS_POSTGRESQL_H
#define OSF_TESTS_POSTGRESQL_H

#include "tests/support/server.h"

#include <libpq-fe.h>

/* The first call starts it. Its socket is in its directory. */
test_server *test_postgresql(void);

/* A connection as root that sees `schema`, which the caller finishes. */
PGconn *test_postgresql_connect(const char *schema);

/* Run one statement as root. */
void test_postgresql_run(const char *sql);

#endif
