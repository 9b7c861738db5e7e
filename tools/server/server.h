/*
 * `osflow serve`. Each connection has a thread, so a request that waits for the store holds up no other. All that must
 * outlast a request is in the store.
 */
#ifndef OSF_TOOLS_SERVER_SERVER_H
#define OSF_TOOLS_SERVER_SERVER_H

#include "tools/program.h"

#include <microhttpd.h>
#include <stdatomic.h>

enum { OSV_SEGMENTS_MAX = 12, OSV_STATUS_CLASSES = 4, OSV_BUCKETS = 9 };

typedef struct osv_exchange osv_exchange;

/* An operation of the server's own. It fills exchange->reply. */
typedef struct osv_operation {
    osf_operation about;
    osf_status (*run)(osv_exchange *exchange, osf_error **err);
    bool is_public;
    const osf_operation *typed; /* its form on a command line, if that differs */
} osv_operation;

typedef struct osv_path {
    const char *segments[OSV_SEGMENTS_MAX];
    size_t count;
} osv_path;

typedef struct osv_tally {
    atomic_uint_least64_t replies[OSV_STATUS_CLASSES]; /* 2xx to 5xx */
    atomic_uint_least64_t buckets[OSV_BUCKETS];
    atomic_uint_least64_t microseconds;
} osv_tally;

typedef struct osv_route {
    const osf_operation *operation;
    const osv_operation *own; /* NULL for the library's */
    const char *method;
    const char *pattern;                             /* such as "/instances/{id}" */
    osv_path path;                                   /* the same, split */
    const osf_parameter *captures[OSV_SEGMENTS_MAX]; /* for the segments in braces */
    const osf_parameter *upload;                     /* the member that the body is as raw bytes, or NULL */
    bool has_body;                                   /* in JSON */
    bool downloads;                                  /* the reply is its "content" as raw bytes */
    const char *created;                             /* the pattern of what it creates, or NULL */
    osv_tally tally;
} osv_route;

/* Constant once it listens, but for what is atomic. */
typedef struct osv_server {
    osf_configuration *configuration;
    const char *host;
    const char *url;     /* the public address without a final slash, or NULL */
    const char *console; /* a folder, or NULL */
    bool has_tls;
    bool is_secure; /* browsers reach it by HTTPS */
    int timeout;    /* seconds */
    osv_route *routes;
    size_t route_count;
    const char *openapi;

    osv_tally other; /* of requests without a route */
    atomic_bool stopping;
    atomic_size_t requests; /* under way */
    atomic_size_t connections;
    atomic_size_t body_bytes;
} osv_server;

/* Whom credentials stand for. */
typedef struct osv_caller {
    const char *name; /* NULL for an application */
    osf_principal_role role;
    const char *kind, *key; /* of the record in the store */
    const char *session;    /* the secret in the cookie; NULL with a token */
} osv_caller;

/* One request and its reply. On a command line only the members before `connection` are used. */
struct osv_exchange {
    osv_server *server;
    osf_arena *arena;
    osv_caller caller;
    osf_map *members;
    osf_map *reply;

    struct MHD_Connection *connection;
    const char *method;
    const char *url;
    osv_path path; /* below /api, decoded */
    osv_route *route;
    int64_t started;
    osf_buffer body;
    size_t body_limit;
    size_t body_charge; /* its share of server->body_bytes */

    osf_status status; /* of the first failure */
    osf_error *error;
    unsigned http_status; /* these two replace what `status` implies, unless 0 and NULL */
    const char *code;
    osf_list *headers; /* of the reply: names and values in turn */
    osf_span content;
    const char *content_type;
};

static inline const char *osv_member(const osv_exchange *exchange, const char *name)
{
    return osf_value_text(osf_map_get(exchange->members, name));
}

/* A header of the request, or NULL. */
static inline const char *osv_header(const osv_exchange *exchange, const char *name)
{
    return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

/* serve.c */
osf_status osv_serve(osp_invocation *invocation, osf_error **err);

/* connections.c */

/* Microseconds on a monotonic clock. */
int64_t osv_ticks(void);

/* libmicrohttpd's MHD_NotifyConnectionCallback. */
void osv_watch_connection(void *server, struct MHD_Connection *connection, void **state,
                          enum MHD_ConnectionNotificationCode event);

/* Give the client so many seconds for what it has to send or take next; 0 while it is the server's turn. */
void osv_set_deadline(struct MHD_Connection *connection, int seconds);
void osv_drop_late_connections(void);

/* exchange.c: libmicrohttpd's MHD_AccessHandlerCallback and MHD_RequestCompletedCallback. */
enum MHD_Result osv_handle(void *server, struct MHD_Connection *connection, const char *url, const char *method,
                           const char *version, const char *data, size_t *size, void **state);
void osv_complete(void *server, struct MHD_Connection *connection, void **state,
                  enum MHD_RequestTerminationCode reason);

/* Check the caller's role and exchange->members, and run the operation. */
osf_status osv_run_own(osv_exchange *exchange, const osv_operation *own, osf_error **err);

/* origins.c: refuse a request that a browser sends on behalf of another site. */
osf_status osv_check_origin(osv_exchange *exchange, osf_error **err);

/* routes.c */
osf_status osv_routes_build(osv_server *server, osf_arena *arena, osf_error **err);

/* Set exchange->path and, if there is one, exchange->route, from what follows /api in the URL. */
osf_status osv_route_find(osv_exchange *exchange, const char *path, osf_error **err);

/* Fail with 404 or 405, because there is none. */
osf_status osv_refuse_path(osv_exchange *exchange, osf_error **err);

/* Undo percent-encoding. */
osf_status osv_decode(osf_arena *arena, const char *text, size_t size, const char **decoded, osf_error **err);
void osv_encode(osf_buffer *buffer, const char *text);

/* members.c */
bool osv_has_raw_body(const osv_exchange *exchange);

/* Set exchange->members from the body, path, query and headers. */
osf_status osv_read_members(osv_exchange *exchange, osf_error **err);

/* replies.c */

/* Fail with a status and a code of HTTP's own. */
osf_status osv_refuse(osv_exchange *exchange, osf_error **err, unsigned http_status, const char *format, ...)
    OSF_PRINTF(4, 5);
osf_status osv_add_header(osv_exchange *exchange, const char *name, const char *format, ...) OSF_PRINTF(3, 4);
osf_status osv_set_content(osv_exchange *exchange, const char *type, const char *text);

/* The content and headers for exchange->reply. */
osf_status osv_present_reply(osv_exchange *exchange);

/* Queue the content, or the failure. */
enum MHD_Result osv_send(osv_exchange *exchange);

/* openapi.c */
osf_status osv_describe(osv_server *server, osf_arena *arena);

/* pages.c: all that is not below /api. */
osf_status osv_serve_page(osv_exchange *exchange, osf_error **err);

/* metrics.c */
void osv_count(const osv_exchange *exchange);
const char *osv_metrics(const osv_server *server, osf_arena *arena);

/* sessions.c and accounts.c; each ends with a row of zeroes. */
extern const osv_operation osv_session_operations[], osv_account_operations[];

/* Set exchange->caller, or fail with 401, or with 403 if the CSRF token is missing. */
osf_status osv_authenticate(osv_exchange *exchange, osf_error **err);

#define OSV_FIRST_ADMINISTRATOR "admin"

/* If there is no administrator, make that one. *password is NULL unless it did. */
osf_status osv_ensure_administrator(osv_server *server, osf_arena *arena, const char **password, osf_error **err);

#endif
