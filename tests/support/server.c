#include "tests/support/server.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <grp.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ARGUMENT_MAX = 32, PORT_TRIES = 5, POLL_MICROSECONDS = 10000, POLL_COUNT = 12000, NOBODY = 65534 };
enum { EXIT_USAGE = 2, EXIT_NOT_RUN = 127, EXIT_SIGNALLED = 128 };

static test_server *installed;

static bool take_user(const test_server *self)
{
    return !self->refuses_root || geteuid() != 0 ||
           (chown(".", NOBODY, NOBODY) == 0 && setgroups(0, NULL) == 0 && setgid(NOBODY) == 0 && setuid(NOBODY) == 0);
}

static pid_t spawn(const test_server *self, const char *script, const char *name, const char *const *options)
{
    const char *arguments[ARGUMENT_MAX] = {"sh", "-c", script, name};

    for (size_t i = 0; options && options[i] && i + 5 < ARGUMENT_MAX; i++)
        arguments[i + 4] = options[i];
    pid_t child = fork();
    if (child != 0)
        return child;
    /* Changing the user forgets the signal, so that comes first. */
    if (chdir(self->directory) == 0 && take_user(self) && prctl(PR_SET_PDEATHSIG, self->kill_signal) == 0 &&
        getppid() == self->owner) {
        int log = open("log", O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
        if (dup2(log, STDOUT_FILENO) >= 0 && dup2(log, STDERR_FILENO) >= 0)
            execv("/bin/sh", (char *const *)arguments);
    }
    _exit(EXIT_FAILURE);
}

void test_server_give_up(const test_server *self, const char *what)
{
    char text[BUFSIZ];

    fprintf(stderr, "test server from the package %s: %s\n", self->package, what);
    snprintf(text, sizeof text, "%s/log", self->directory);
    FILE *log = fopen(text, "re");
    while (log && fgets(text, sizeof text, log))
        fputs(text, stderr);
    exit(EXIT_FAILURE);
}

static void clean_up(void)
{
    for (test_server *self = installed; self; self = self->next) {
        if (getpid() != self->owner)
            continue;
        test_server_kill(self);
        if (write(self->lifeline, "\n", 1) == 1)
            waitpid(self->sweeper, NULL, 0);
    }
}

static void start_sweeper(test_server *self)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0 || (self->sweeper = fork()) < 0)
        test_server_give_up(self, "cannot fork");
    if (self->sweeper == 0) {
        /* A session of its own keeps it alive through Ctrl-C. */
        if (setsid() >= 0 && dup2(ends[0], STDIN_FILENO) >= 0)
            execl("/bin/sh", "sh", "-c", "read -r _ || sleep 1; rm -rf \"$0\"", self->directory, (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    close(ends[0]);
    self->lifeline = ends[1];
}

void test_server_run_script(test_server *self, const char *script, const char *name)
{
    int status = -1;

    if (waitpid(spawn(self, script, name, NULL), &status, 0) < 0 || status != 0)
        test_server_give_up(self, "a script failed; is the package installed?");
}

static void install(test_server *self)
{
    self->owner = getpid();
    snprintf(self->directory, sizeof self->directory, "/tmp/osflow-server-XXXXXX");
    if (!mkdtemp(self->directory) || (!installed && atexit(clean_up) != 0))
        test_server_give_up(self, "cannot make its directory");
    start_sweeper(self);
    self->next = installed;
    installed = self;
    test_server_run_script(self, self->install_script, "install");
}

static void choose_port(test_server *self)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);

    if (probe < 0 || bind(probe, (struct sockaddr *)&address, size) != 0 ||
        getsockname(probe, (struct sockaddr *)&address, &size) != 0)
        test_server_give_up(self, "no free port");
    snprintf(self->port, sizeof self->port, "%u", ntohs(address.sin_port));
    close(probe);
}

static bool launch(test_server *self, const char *const *options)
{
    self->process = spawn(self, self->run_script, self->port, options);
    for (int i = 0; self->process > 0 && i < POLL_COUNT; i++) {
        if (self->answers())
            return true;
        if (waitpid(self->process, NULL, WNOHANG) == self->process)
            self->process = 0;
        usleep(POLL_MICROSECONDS);
    }
    test_server_kill(self);
    return false;
}

void test_server_start(test_server *self, const char *const *options)
{
    bool first = !self->owner;

    if (self->process > 0)
        return;
    if (first)
        install(self);
    /* Somebody else may take a free port before the server does. */
    for (int i = 0; i < PORT_TRIES; i++) {
        if (first)
            choose_port(self);
        if (launch(self, options))
            return;
    }
    test_server_give_up(self, "it did not start");
}

void test_server_kill(test_server *self)
{
    if (self->process > 0 && kill(self->process, self->kill_signal) == 0)
        waitpid(self->process, NULL, 0);
    self->process = 0;
}

test_server *test_server_used(test_server *self)
{
    if (!self->owner)
        test_server_start(self, NULL);
    return self;
}

int test_run_beside_server(char **argv, const char *variable, const char *port)
{
    pid_t command;
    int status;

    if (!argv[1]) {
        fprintf(stderr, "usage: %s COMMAND...\nThe command finds the port in $%s.\n", argv[0], variable);
        return EXIT_USAGE;
    }
    if (setenv(variable, port, 1) != 0)
        return EXIT_FAILURE;

    int failure = posix_spawnp(&command, argv[1], NULL, NULL, argv + 1, environ);
    if (failure) {
        fprintf(stderr, "%s: %s: %s\n", argv[0], argv[1], strerror(failure));
        return EXIT_NOT_RUN;
    }
    if (waitpid(command, &status, 0) < 0)
        return EXIT_FAILURE;
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNALLED + WTERMSIG(status);
}
