#include "tests/support/galera.h"

#include "tests/support/test.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <mysql.h>
#include <pwd.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Below the ports that the system hands out, which could take those of a node that is down. */
enum { FIRST_PORT = 21000, LAST_PORT = 32000, POLL_MICROSECONDS = 100000, POLL_COUNT = 1800 };
enum { SQL_PORT, GROUP_PORT, CATCH_UP_PORT, COPY_PORT, PORTS_A_NODE };

/* $0 is the node's first port, $1 the members, and $2 an option that only the founder has. */
static const char node_script[] =
    "PATH=$PATH:/usr/sbin; at=127.0.0.1\n"
    "set -- --no-defaults --datadir=\"$PWD/data\" --tmpdir=\"$PWD\" --innodb-log-file-size=16M "
    "--skip-name-resolve \"$@\"\n"
    "mkdir -p data\n"
    "if [ -n \"$7\" ]; then\n"
    "  mariadb-install-db \"$1\" \"$2\" \"$3\" \"$4\" \"$5\" --auth-root-authentication-method=normal --skip-test-db\n"
    "fi\n"
    "exec mariadbd \"$@\" --socket=\"$PWD/socket\" --pid-file=\"$PWD/pid\" --bind-address=$at --port=$0"
    " --wsrep-on --wsrep-provider=/usr/lib/galera/libgalera_smm.so --binlog-format=ROW --innodb-autoinc-lock-mode=2"
    " --wsrep-node-name=$0 --wsrep-node-address=$at:$(($0 + 1)) --wsrep-sst-method=rsync"
    " --wsrep-sst-receive-address=$at:$(($0 + 3))"
    " --wsrep-provider-options=\"gmcast.listen_addr=tcp://$at:$(($0 + 1));ist.recv_addr=$at:$(($0 + 2));"
    "gcache.size=32M\"";

static int base_port;
static pid_t owner;
static pid_t nodes[TEST_GALERA_NODES];

int test_galera_port(int node)
{
    return base_port + node * PORTS_A_NODE;
}

static bool is_free(int port)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons((uint16_t)port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool bound = probe >= 0 && bind(probe, (struct sockaddr *)&address, sizeof address) == 0;

    if (probe >= 0)
        close(probe);
    return bound;
}

static void choose_ports(void)
{
    base_port = FIRST_PORT;
    for (int port = base_port; port < test_galera_port(TEST_GALERA_NODES); port++) {
        assert_true(port < LAST_PORT);
        if (!is_free(port))
            base_port = port + 1;
    }
}

static const char *directory_of(int node)
{
    return test_path(osf_arena_format(test_arena(), "node%d", node));
}

/* Under root, rsync would copy a node's state as nobody. */
static bool leave_root(void)
{
    const struct passwd *user = geteuid() == 0 ? getpwnam("mysql") : NULL;

    return !user ||
           (chown(".", user->pw_uid, user->pw_gid) == 0 && setgid(user->pw_gid) == 0 && setuid(user->pw_uid) == 0);
}

static void spawn(int node, bool founds)
{
    const char *directory = directory_of(node);
    const char *port = osf_arena_format(test_arena(), "%d", test_galera_port(node));
    const char *members = osf_arena_format(
        test_arena(), "--wsrep-cluster-address=gcomm://127.0.0.1:%d,127.0.0.1:%d,127.0.0.1:%d",
        test_galera_port(0) + GROUP_PORT, test_galera_port(1) + GROUP_PORT, test_galera_port(2) + GROUP_PORT);

    mkdir(directory, 0700);
    nodes[node] = fork();
    assert_true(nodes[node] >= 0);
    if (nodes[node] > 0)
        return;
    if (chdir(directory) == 0 && leave_root() && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0) {
        int log = open("log", O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
        if (dup2(log, STDOUT_FILENO) >= 0 && dup2(log, STDERR_FILENO) >= 0)
            execl("/bin/sh", "sh", "-c", node_script, port, members, founds ? "--wsrep-new-cluster" : NULL,
                  (char *)NULL);
    }
    _exit(EXIT_FAILURE);
}

bool test_galera_run(int node, const char *sql)
{
    MYSQL *mysql = mysql_init(NULL);
    unsigned timeout = 10;
    bool done = mysql && mysql_options(mysql, MYSQL_OPT_CONNECT_TIMEOUT, &timeout) == 0 &&
                mysql_real_connect(mysql, "127.0.0.1", "root", "", NULL, (unsigned)test_galera_port(node), NULL, 0) &&
                mysql_query(mysql, sql) == 0;

    mysql_close(mysql);
    return done;
}

static void print_log(int node)
{
    FILE *log = fopen(osf_arena_format(test_arena(), "%s/log", directory_of(node)), "re");
    char line[BUFSIZ];

    if (!log)
        return;
    fseek(log, -BUFSIZ, SEEK_END);
    while (fgets(line, sizeof line, log))
        fputs(line, stderr);
    fclose(log);
}

static void await(int node)
{
    static const char insist_on_synced[] =
        "BEGIN NOT ATOMIC IF (SELECT variable_value FROM information_schema.global_status"
        " WHERE variable_name='wsrep_local_state_comment')<>'Synced' THEN SIGNAL SQLSTATE '45000'; END IF; END";

    for (int i = 0; i < POLL_COUNT && nodes[node] > 0; i++) {
        if (test_galera_run(node, insist_on_synced))
            return;
        if (waitpid(nodes[node], NULL, WNOHANG) != 0)
            nodes[node] = 0;
        usleep(POLL_MICROSECONDS);
    }
    print_log(node);
    fail_msg("Galera node %d is not in the cluster; are galera-4 and rsync installed?", node);
}

void test_galera_await_all(void)
{
    for (int node = 0; node < TEST_GALERA_NODES; node++)
        await(node);
}

void test_galera_signal(int node, int signal_number)
{
    assert_true(nodes[node] > 0);
    assert_int_equal(kill(nodes[node], signal_number), 0);
}

void test_galera_kill(int node)
{
    if (nodes[node] > 0 && kill(nodes[node], SIGKILL) == 0)
        waitpid(nodes[node], NULL, 0);
    nodes[node] = 0;
}

void test_galera_restart(int node)
{
    spawn(node, false);
    await(node);
}

static void kill_all(void)
{
    for (int node = 0; getpid() == owner && node < TEST_GALERA_NODES; node++)
        test_galera_kill(node);
}

void test_galera_start(void)
{
    owner = getpid();
    assert_int_equal(chmod(test_directory(), 0711), 0);
    assert_int_equal(atexit(kill_all), 0);
    choose_ports();
    spawn(0, true);
    await(0);
    for (int node = 1; node < TEST_GALERA_NODES; node++)
        test_galera_restart(node);
    test_galera_await_all();
}
