#include "tests/support/postgresql.h"

#include <signal.h>
#include <stdio.h>

/* Debian keeps the server's programs off the PATH. */
#define FIND_PROGRAMS "PATH=$PATH:$(pg_config --bindir); "

static bool answers(void);

static test_server server = {
    .package = "postgresql",
    .install_script = FIND_PROGRAMS "initdb -D data -U root -A trust -E UTF8 --no-sync --locale=C --locale-provider=icu"
                                    " --icu-locale=en && printf '%s\\n' 'local all root trust'"
                                    " 'host all root 127.0.0.1/32 trust' 'host all all 127.0.0.1/32 scram-sha-256'"
                                    " >data/pg_hba.conf",
    .run_script = FIND_PROGRAMS "exec postgres -D data -h 127.0.0.1 -p \"$0\" -k \"$PWD\" -F -N 200 -B 32MB \"$@\"",
    .refuses_root = true,
    .kill_signal = SIGQUIT, /* like a crash, except that no process or shared memory is left behind */
    .answers = answers,
};

test_server *test_postgresql(void)
{
    return test_server_used(&server);
}

static PGconn *try_connect(const char *schema)
{
    char options[BUFSIZ];

    snprintf(options, sizeof options, "-c search_path=%s", schema);
    return PQsetdbLogin(server.directory, server.port, options, NULL, "postgres", "root", NULL);
}

static bool answers(void)
{
    PGconn *connection = try_connect("public");
    bool connected = PQstatus(connection) == CONNECTION_OK;

    PQfinish(connection);
    return connected;
}

PGconn *test_postgresql_connect(const char *schema)
{
    test_postgresql();

    PGconn *connection = try_connect(schema);
    if (PQstatus(connection) != CONNECTION_OK)
        test_server_give_up(&server, PQerrorMessage(connection));
    return connection;
}

void test_postgresql_run(const char *sql)
{
    PGconn *connection = test_postgresql_connect("public");
    PGresult *result = PQexec(connection, sql);

    if (*PQerrorMessage(connection))
        test_server_give_up(&server, PQerrorMessage(connection));
    PQclear(result);
    PQfinish(connection);
}
