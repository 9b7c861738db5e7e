#include "tests/support/mariadb.h"

#include "tests/support/server.h"

#include <signal.h>
#include <stdio.h>

/* Debian keeps mariadbd where only root's PATH looks. MySQL's root is only at localhost, so it must resolve names. */
#define SHARED_OPTIONS "--no-defaults --datadir=\"$PWD/data\" --tmpdir=\"$PWD\" --user=\"$(id -un)\""
#define MARIADB_OPTIONS SHARED_OPTIONS " --innodb-log-file-size=48M --skip-name-resolve"
#define IF_MYSQL_IS_CHOSEN "[ -z \"$OSFLOW_TEST_MYSQLD\" ] || exec \"$OSFLOW_TEST_MYSQLD\" " SHARED_OPTIONS

static bool answers(void);

static test_server server = {
    .package = "mariadb-server",
    .install_script =
        IF_MYSQL_IS_CHOSEN " --initialize-insecure --innodb-flush-method=nosync\n"
                           "exec mariadb-install-db " MARIADB_OPTIONS " --auth-root-authentication-method=normal"
                           " --skip-test-db --innodb-flush-log-at-trx-commit=0",
    .run_script =
        "set -- --socket=\"$PWD/socket\" --pid-file=\"$PWD/pid\" --bind-address=127.0.0.1"
        " --max-connections=500 --port=\"$0\" \"$@\"\n" IF_MYSQL_IS_CHOSEN " --mysqlx=off --tls-version= \"$@\"\n"
        "PATH=$PATH:/usr/sbin; exec mariadbd " MARIADB_OPTIONS " \"$@\"",
    .kill_signal = SIGKILL,
    .answers = answers,
};

const char *test_mariadb_socket(void)
{
    static char path[sizeof server.directory + sizeof "/socket"];

    snprintf(path, sizeof path, "%s/socket", test_server_used(&server)->directory);
    return path;
}

static MYSQL *try_connect(const char *database)
{
    const char *socket = test_mariadb_socket();
    MYSQL *mysql = mysql_init(NULL);

    if (mysql && mysql_real_connect(mysql, "localhost", "root", "", database, 0, socket, 0))
        return mysql;
    mysql_close(mysql);
    return NULL;
}

static bool answers(void)
{
    MYSQL *mysql = try_connect(NULL);
    bool connected = mysql;

    mysql_close(mysql);
    return connected;
}

void test_mariadb_start(const char *const *options)
{
    test_server_start(&server, options);
}

void test_mariadb_kill(void)
{
    test_server_kill(&server);
}

const char *test_mariadb_port(void)
{
    return test_server_used(&server)->port;
}

pid_t test_mariadb_pid(void)
{
    test_mariadb_start(NULL);
    return server.process;
}

MYSQL *test_mariadb_connect(const char *database)
{
    MYSQL *mysql = try_connect(database);

    if (!mysql)
        test_server_give_up(&server, "cannot connect");
    return mysql;
}

void test_mariadb_run(const char *sql)
{
    MYSQL *mysql = test_mariadb_connect(NULL);

    if (mysql_query(mysql, sql) != 0)
        test_server_give_up(&server, mysql_error(mysql));
    mysql_close(mysql);
}
