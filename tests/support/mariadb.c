#include "tests/support/mariadb.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ARGUMENT_MAX = 32, PORT_TRIES = 5, POLL_MICROSECONDS = 10000, POLL_COUNT = 12000 };

/* Both run in the server's directory. Debian keeps mariadbd where only root's PATH looks. */
#define SHARED_OPTIONS \
    "--no-defaults --datadir=\"$PWD/data\" --tmpdir=\"$PWD\" --user=\"$(id -un)\" --innodb-log-file-size=48M"
static const char install_script[] =
    "exec mariadb-install-db " SHARED_OPTIONS " --auth-root-authentication-method=normal --skip-test-db"
    " --skip-name-resolve --innodb-flush-log-at-trx-commit=0";
static const char server_script[] =
    "PATH=$PATH:/usr/sbin; exec mariadbd " SHARED_OPTIONS " --socket=\"$PWD/socket\" --pid-file=\"$PWD/pid\""
    " --bind-address=127.0.0.1 --skip-name-resolve --max-connections=500 --port=\"$0\" \"$@\"";

static char directory[] = "/tmp/osflow-mariadb-XXXXXX";
static char socket_path[sizeof directory + sizeof "/socket"];
static char port[sizeof "65535"];
static pid_t owner, server, sweeper;
static int lifeline; /* the sweeper removes the directory when this closes */

static pid_t spawn(const char *script, const char *const *options)
{
    const char *arguments[ARGUMENT_MAX] = {"sh", "-c", script, port};

    for (size_t i = 0; options && options[i] && i + 5 < ARGUMENT_MAX; i++)
        arguments[i + 4] = options[i];
    pid_t child = fork();
    if (child != 0)
        return child;
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == owner && chdir(directory) == 0) {
        int log = open("log", O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
        if (dup2(log, STDOUT_FILENO) >= 0 && dup2(log, STDERR_FILENO) >= 0)
            execv("/bin/sh", (char *const *)arguments);
    }
    _exit(EXIT_FAILURE);
}

static _Noreturn void give_up(const char *what)
{
    char text[BUFSIZ];

    fprintf(stderr, "test MariaDB server: %s\n", what);
    snprintf(text, sizeof text, "%s/log", directory);
    FILE *log = fopen(text, "re");
    while (log && fgets(text, sizeof text, log))
        fputs(text, stderr);
    exit(EXIT_FAILURE);
}

static void clean_up(void)
{
    if (getpid() != owner)
        return;
    test_mariadb_kill();
    if (write(lifeline, "\n", 1) == 1)
        waitpid(sweeper, NULL, 0);
}

static void start_sweeper(void)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0 || (sweeper = fork()) < 0)
        give_up("cannot fork");
    if (sweeper == 0) {
        /* A session of its own keeps it alive through Ctrl-C. */
        if (setsid() >= 0 && dup2(ends[0], STDIN_FILENO) >= 0)
            execl("/bin/sh", "sh", "-c", "read -r _ || sleep 1; rm -rf \"$0\"", directory, (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    close(ends[0]);
    lifeline = ends[1];
}

static void install(void)
{
    int status = -1;

    owner = getpid();
    if (!mkdtemp(directory) || atexit(clean_up) != 0)
        give_up("cannot make its directory");
    snprintf(socket_path, sizeof socket_path, "%s/socket", directory);
    start_sweeper();
    if (waitpid(spawn(install_script, NULL), &status, 0) < 0 || status != 0)
        give_up("mariadb-install-db failed; is the package mariadb-server installed?");
}

static void choose_port(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);

    if (probe < 0 || bind(probe, (struct sockaddr *)&address, size) != 0 ||
        getsockname(probe, (struct sockaddr *)&address, &size) != 0)
        give_up("no free port");
    snprintf(port, sizeof port, "%u", ntohs(address.sin_port));
    close(probe);
}

static MYSQL *try_connect(const char *database)
{
    MYSQL *mysql = mysql_init(NULL);

    if (mysql && mysql_real_connect(mysql, "localhost", "root", "", database, 0, socket_path, 0))
        return mysql;
    mysql_close(mysql);
    return NULL;
}

static bool launch(const char *const *options)
{
    server = spawn(server_script, options);
    for (int i = 0; server > 0 && i < POLL_COUNT; i++) {
        MYSQL *mysql = try_connect(NULL);
        if (mysql) {
            mysql_close(mysql);
            return true;
        }
        if (waitpid(server, NULL, WNOHANG) == server)
            server = 0;
        usleep(POLL_MICROSECONDS);
    }
    test_mariadb_kill();
    return false;
}

void test_mariadb_start(const char *const *options)
{
    bool first = !owner;

    if (server > 0)
        return;
    if (first)
        install();
    /* Somebody else may take a free port before the server does. */
    for (int i = 0; i < PORT_TRIES; i++) {
        if (first)
            choose_port();
        if (launch(options))
            return;
    }
    give_up("mariadbd did not start");
}

void test_mariadb_kill(void)
{
    if (server > 0 && kill(server, SIGKILL) == 0)
        waitpid(server, NULL, 0);
    server = 0;
}

static void start_once(void)
{
    if (!owner)
        test_mariadb_start(NULL);
}

const char *test_mariadb_port(void)
{
    start_once();
    return port;
}

const char *test_mariadb_socket(void)
{
    start_once();
    return socket_path;
}

pid_t test_mariadb_pid(void)
{
    test_mariadb_start(NULL);
    return server;
}

MYSQL *test_mariadb_connect(const char *database)
{
    start_once();
    MYSQL *mysql = try_connect(database);
    if (!mysql)
        give_up("cannot connect");
    return mysql;
}

void test_mariadb_run(const char *sql)
{
    MYSQL *mysql = test_mariadb_connect(NULL);

    if (mysql_query(mysql, sql) != 0)
        give_up(mysql_error(mysql));
    mysql_close(mysql);
}
