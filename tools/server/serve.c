/* Starting the server, and stopping it. */
#include "tools/server/server.h"
#include "tools/terminal.h"

#include <errno.h>
#include <netdb.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { USUAL_PORT = 8080, USUAL_CONNECTIONS = 512, USUAL_TIMEOUT = 30, USUAL_JOB_THREADS = 4, SWEEP_SECONDS = 600 };

/* What a run holds, to be released however it ends. */
typedef struct service {
    osp_invocation *invocation;
    osv_server server;
    osf_span certificate, key;
    int listener; /* or -1 */
    const char *address;
    struct MHD_Daemon *daemon;
    osf_executor *executor;
} service;

static const char *text_option(const service *self, const char *name)
{
    return osf_value_text(osf_map_get(self->invocation->members, name));
}

static int number_option(const service *self, const char *name, int otherwise)
{
    return (int)osf_value_int(osf_map_get(self->invocation->members, name), otherwise);
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* As browsers write an origin: without a path or the usual port. */
static osf_status read_url(service *self, const char *url, osf_error **err)
{
    bool is_secure = starts_with(url, "https://");
    size_t scheme = is_secure ? strlen("https://") : starts_with(url, "http://") ? strlen("http://") : 0;
    size_t size = scheme + strcspn(url + scheme, "/");
    const char *usual_port = is_secure ? ":443" : ":80";

    if (scheme == 0 || size == scheme)
        return osf_fail(err, OSF_EARGUMENT, "--url must be like https://flow.example.com, not \"%s\"", url);
    if (starts_with(url + size - strlen(usual_port), usual_port))
        size -= strlen(usual_port);
    self->server.is_secure |= is_secure;
    return (self->server.url = osf_arena_copy(self->invocation->arena, url, size)) ? OSF_OK : OSF_ENOMEM;
}

static osf_status read_options(service *self, osf_error **err)
{
    osv_server *server = &self->server;
    const char *certificate = text_option(self, "tls-certificate");
    const char *key = text_option(self, "tls-key");
    struct stat folder;

    server->host = text_option(self, "host") ? text_option(self, "host") : "127.0.0.1";
    server->timeout = number_option(self, "timeout", USUAL_TIMEOUT);
    server->console = text_option(self, "console");
    server->has_tls = server->is_secure = certificate != NULL;
    if (server->console && (stat(server->console, &folder) != 0 || !S_ISDIR(folder.st_mode)))
        return osf_fail(err, OSF_EARGUMENT, "--console must name a folder, not \"%s\"", server->console);
    if (!certificate != !key)
        return osf_fail(err, OSF_EARGUMENT, "--tls-certificate and --tls-key go together");
    if (certificate) {
        OSF_TRY(osp_read_file(self->invocation->arena, certificate, &self->certificate, err));
        OSF_TRY(osp_read_file(self->invocation->arena, key, &self->key, err));
    }
    return text_option(self, "url") ? read_url(self, text_option(self, "url"), err) : OSF_OK;
}

static osf_status listen_at(service *self, const struct addrinfo *place, const char *port, osf_error **err)
{
    struct sockaddr_storage bound;
    socklen_t size = sizeof bound;
    char host[NI_MAXHOST] = "";
    char chosen[NI_MAXSERV] = "";
    bool is_v6 = place->ai_family == AF_INET6;

    getnameinfo(place->ai_addr, place->ai_addrlen, host, sizeof host, NULL, 0, NI_NUMERICHOST);
    if (!starts_with(host, "127.") && strcmp(host, "::1") != 0 && !self->server.has_tls && !self->server.url)
        return osf_fail(err, OSF_EARGUMENT,
                        "beyond this machine passwords need TLS: give --tls-certificate and --tls-key, or the address "
                        "of a proxy in front as --url");
    self->listener = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (self->listener < 0 || setsockopt(self->listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(self->listener, place->ai_addr, place->ai_addrlen) != 0 || listen(self->listener, SOMAXCONN) != 0 ||
        getsockname(self->listener, (struct sockaddr *)&bound, &size) != 0)
        return osf_fail(err, OSF_ECONFIG, "cannot listen on %s, port %s: %s", host, port, strerror(errno));
    getnameinfo((struct sockaddr *)&bound, size, NULL, 0, chosen, sizeof chosen, NI_NUMERICSERV);
    self->address = osf_arena_format(self->invocation->arena, "http%s://%s%s%s:%s", self->server.has_tls ? "s" : "",
                                     is_v6 ? "[" : "", host, is_v6 ? "]" : "", chosen);
    return self->address ? OSF_OK : OSF_ENOMEM;
}

static osf_status open_listener(service *self, osf_error **err)
{
    struct addrinfo *found;
    char port[NI_MAXSERV];

    snprintf(port, sizeof port, "%d", number_option(self, "port", USUAL_PORT));

    int failure = getaddrinfo(self->server.host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (failure)
        return osf_fail(err, OSF_EARGUMENT, "cannot find the host \"%s\": %s", self->server.host,
                        gai_strerror(failure));

    osf_status status = listen_at(self, found, port, err);
    freeaddrinfo(found);
    return status;
}

/* Paths are decoded after they are split. */
static size_t leave_escaped(void *data, struct MHD_Connection *connection, char *text)
{
    return strlen(text);
}

static osf_status start_daemon(service *self, osf_error **err)
{
    osv_server *server = &self->server;
    struct MHD_OptionItem tls[] = {{MHD_OPTION_HTTPS_MEM_CERT, 0, (void *)self->certificate.data},
                                   {MHD_OPTION_HTTPS_MEM_KEY, 0, (void *)self->key.data},
                                   {MHD_OPTION_HTTPS_PRIORITIES, 0, (void *)"NORMAL:-VERS-TLS1.0:-VERS-TLS1.1"},
                                   {MHD_OPTION_END, 0, NULL}};
    unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC;
    struct rlimit files;

    /* Or connections could use up the descriptors that the store needs. */
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    /* clang-format off */
    self->daemon = MHD_start_daemon(flags | (server->has_tls ? MHD_USE_TLS : 0), 0, NULL, NULL, osv_handle, server,
        MHD_OPTION_LISTEN_SOCKET, self->listener,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)number_option(self, "connections", USUAL_CONNECTIONS),
        MHD_OPTION_NOTIFY_CONNECTION, osv_watch_connection, server,
        MHD_OPTION_NOTIFY_COMPLETED, osv_complete, server,
        MHD_OPTION_UNESCAPE_CALLBACK, leave_escaped, NULL,
        MHD_OPTION_ARRAY, server->has_tls ? tls : tls + OSF_COUNT(tls) - 1,
        MHD_OPTION_END);
    /* clang-format on */
    if (self->daemon)
        return OSF_OK;
    return osf_fail(err, OSF_ECONFIG, "the server cannot start%s",
                    server->has_tls ? "; the certificate and the key must be a pair, in PEM, without a passphrase"
                                    : "");
}

/* Without this, a new team's first request would wait in nobody's inbox. */
static osf_status advise_on_groups(const service *self, osf_error **err)
{
    osf_names *groups;

    OSF_TRY(osf_identity_groups(self->server.configuration, NULL, NULL, 1, &groups, err));
    if (groups->count == 0)
        osp_print_line(stdout, "There are no groups yet. The leave sample needs members in managers and hr: add users "
                               "and groups in the console.");
    osf_free(groups);
    return OSF_OK;
}

static osf_status announce(const service *self, const char *password, osf_error **err)
{
    osf_arena *arena = self->invocation->arena;
    osf_map *reply = osf_map_new(arena);

    OSF_TRY(osf_map_set(reply, "ok", osf_bool(true)));
    OSF_TRY(osf_map_set(reply, "address", osf_text(self->address)));
    OSF_TRY(osf_map_set(reply, "password", osf_text(password)));
    if (self->invocation->json) {
        OSF_TRY(osp_print_json(arena, reply));
        return osp_flush(err);
    }
    if (!osf_configuration_is_durable(self->server.configuration))
        osp_print_line(stderr, "osflow: the store is in memory, so nothing will be kept; `osflow init` sets up SQLite");
    osp_print_line(stdout, "Serving %s until SIGTERM or Ctrl-C", self->address);
    if (password)
        osp_print_line(stdout, "Sign in as " OSV_FIRST_ADMINISTRATOR " with the password %s, which is shown only now.",
                       password);
    else
        osp_print_line(stdout, "Sign in with your password; `osflow set-password USER` sets a new one.");
    OSF_TRY(advise_on_groups(self, err));
    return osp_flush(err);
}

static osf_status start(service *self, osf_error **err)
{
    osf_arena *arena = self->invocation->arena;
    int job_threads = number_option(self, "job-threads", USUAL_JOB_THREADS);
    const char *password;

    OSF_TRY(read_options(self, err));
    OSF_TRY(osp_configure(self->invocation, err));
    self->server.configuration = self->invocation->configuration;
    OSF_TRY(osv_routes_build(&self->server, arena, err));
    OSF_TRY(osv_describe(&self->server, arena));
    OSF_TRY(open_listener(self, err));
    if (job_threads > 0)
        OSF_TRY(osf_executor_start(self->server.configuration, job_threads, &self->executor, err));
    OSF_TRY(start_daemon(self, err));
    /* Last, so that no failure hides the password. */
    OSF_TRY(osv_ensure_administrator(&self->server, arena, &password, err));
    return announce(self, password, err);
}

static void wait_for_stop(service *self, const sigset_t *stops)
{
    for (unsigned seconds = 1; sigtimedwait(stops, NULL, &(struct timespec){.tv_sec = 1}) < 0; seconds++) {
        osv_drop_late_connections();
        if (seconds % SWEEP_SECONDS == 0)
            osf_credential_sweep(self->server.configuration, NULL);
    }
}

static void stop(service *self)
{
    if (self->daemon) {
        self->server.stopping = true;
        MHD_quiesce_daemon(self->daemon);
        shutdown(self->listener, SHUT_RDWR);
        while (self->server.requests > 0) {
            nanosleep(&(struct timespec){.tv_nsec = 10L * 1000 * 1000}, NULL);
            osv_drop_late_connections();
        }
        MHD_stop_daemon(self->daemon);
    }
    if (self->listener >= 0)
        close(self->listener);
    osf_executor_stop(self->executor);
}

osf_status osv_serve(osp_invocation *invocation, osf_error **err)
{
    service self = {.invocation = invocation, .listener = -1};
    sigset_t stops;

    signal(SIGPIPE, SIG_IGN);
    osp_become_service(&stops);

    osf_status status = start(&self, err);
    if (status == OSF_OK)
        wait_for_stop(&self, &stops);
    /* A second signal ends the process without waiting. */
    pthread_sigmask(SIG_UNBLOCK, &stops, NULL);
    stop(&self);
    return status;
}
