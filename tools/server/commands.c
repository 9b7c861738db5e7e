/* The server's verbs. Without the server, `serve` remains to say why. */
#include "tools/program.h"

#ifdef HAVE_SERVER
#include "tools/server/server.h"

#include <sodium.h>
#include <unistd.h>

enum { LINE_SIZE = 8192 };

static osf_status ask_twice(osf_arena *arena, const char **password, osf_error **err)
{
    const char *typed = getpass("New password: ");

    if (typed && !(*password = osf_arena_copy(arena, typed, strlen(typed))))
        return OSF_ENOMEM;
    if (!typed || !(typed = getpass("Again: ")) || strcmp(typed, *password) != 0)
        return osf_fail(err, OSF_EARGUMENT, "the two passwords differ");
    return OSF_OK;
}

/* Never from an argument, which other users and the shell's history would see. */
static osf_status read_password(osp_invocation *invocation, osf_error **err)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    char line[LINE_SIZE] = "";
    const char *password = line;

    if (isatty(STDIN_FILENO))
        OSF_TRY(ask_twice(invocation->arena, &password, err));
    else if (fgets(line, sizeof line, stdin))
        line[strcspn(line, "\r\n")] = '\0';
    if (strncmp(password, byte_order_mark, strlen(byte_order_mark)) == 0)
        password += strlen(byte_order_mark);
    return osf_map_set(invocation->members, "password", osf_text(password));
}

static osf_status run_account(osp_invocation *invocation, osf_error **err)
{
    const osv_operation *operation = osv_account_operations;

    while (strcmp(operation->about.name, invocation->verb->name) != 0)
        operation++;
    OSF_TRY(osp_configure(invocation, err));
    if (!osf_configuration_is_durable(invocation->configuration))
        return osf_fail(err, OSF_ECONFIG, "the store is in memory, so no server would see this");
    if (osf_operation_parameter(&operation->about, "password"))
        OSF_TRY(read_password(invocation, err));

    osv_server server = {.configuration = invocation->configuration};
    osv_exchange local = {.server = &server,
                          .arena = invocation->arena,
                          .caller.role = OSF_AS_APPLICATION,
                          .members = invocation->members};
    OSF_TRY(osv_run_own(&local, operation, err));
    return invocation->json ? osp_print_json(local.arena, local.reply)
                            : osp_print_reply(local.arena, invocation->verb, local.reply);
}

#endif

#define NUMBER(its_name, its_summary, its_least, its_most) \
    .name = its_name, .summary = its_summary, .type = OSF_PARAMETER_INTEGER, .least = its_least, .most = its_most

static const osf_parameter port = {NUMBER("port", "8080 unless given; 0 for any that is free", 0, 65535)};
static const osf_parameter host = {.name = "host", .summary = "the address to listen on; 127.0.0.1 unless given"};
static const osf_parameter url = {.name = "url",
                                  .summary = "the address that browsers use, such as https://flow.example.com"};
static const osf_parameter certificate = {.name = "tls-certificate",
                                          .summary = "a PEM file with the certificate and its chain"};
static const osf_parameter key = {.name = "tls-key", .summary = "a PEM file with its private key"};
static const osf_parameter connections = {NUMBER("connections", "the most at once; 512 unless given", 1, 10000)};
static const osf_parameter timeout = {
    NUMBER("timeout", "the seconds that a connection may idle; 30 unless given", 1, 3600)};
static const osf_parameter job_threads = {
    NUMBER("job-threads", "how many jobs to run at once; 4 unless given", 0, OSF_EXECUTOR_THREADS_MAX)};
static const osf_parameter console = {.name = "console",
                                      .summary = "a folder of pages to serve instead of the built-in ones"};

static const osf_operation serve = {
    .name = "serve",
    .summary = "serve the HTTP API and the web console, until stopped",
    .parameters =
        OSP_PARAMETERS(&port, &host, &url, &certificate, &key, &connections, &timeout, &job_threads, &console),
    .result = "address, password",
};

const osf_operation *osp_server_verb_at(size_t index)
{
#ifdef HAVE_SERVER
    size_t at = 1;

    for (const osv_operation *operation = osv_account_operations; operation->run; operation++)
        if (at++ == index)
            return operation->typed ? operation->typed : &operation->about;
#endif
    return index == 0 ? &serve : NULL;
}

osf_status osp_server_run(osp_invocation *invocation, osf_error **err)
{
#ifdef HAVE_SERVER
    if (sodium_init() < 0)
        return osf_fail(err, OSF_ECONFIG, "libsodium cannot start");
    return invocation->verb == &serve ? osv_serve(invocation, err) : run_account(invocation, err);
#else
    return osf_fail(err, OSF_ECONFIG,
                    "this osflow was built without its server, which needs libmicrohttpd and libsodium");
#endif
}
