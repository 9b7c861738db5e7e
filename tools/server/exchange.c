/* The course of a request: it is admitted on its headers, then its body is taken, then it is answered. */
#include "tools/server/server.h"

#include <stdlib.h>
#include <strings.h>

/* The most bytes in a body where little is expected, and in JSON from a user. */
#define PLAIN_BODY_MAX ((size_t)16 * 1024)
#define USER_BODY_MAX ((size_t)1024 * 1024)

/* Bodies and replies that are larger than the first share the second. */
#define SMALL_BODY_MAX ((size_t)64 * 1024)
#define BODIES_MAX ((size_t)256 * 1024 * 1024)

/* A body or a reply may take this many times the timeout. */
enum { TRANSFER_FACTOR = 10 };

static size_t body_limit_of(const osv_exchange *exchange)
{
    const osv_route *route = exchange->route;

    if (route->own || !(route->has_body || route->upload))
        return PLAIN_BODY_MAX;
    if (route->upload)
        return osv_has_raw_body(exchange) ? OSF_VALUE_MAX : OSF_REQUEST_MAX;
    return exchange->caller.role == OSF_AS_USER ? USER_BODY_MAX : OSF_REQUEST_MAX;
}

static size_t announced_size(const osv_exchange *exchange)
{
    const char *length = osv_header(exchange, MHD_HTTP_HEADER_CONTENT_LENGTH);

    return length ? strtoul(length, NULL, 10) : 0;
}

static osf_status check_size(osv_exchange *exchange, size_t size, osf_error **err)
{
    if (size <= exchange->body_limit)
        return OSF_OK;
    return osv_refuse(exchange, err, 413, "the body is longer than %zu KiB", exchange->body_limit >> 10);
}

static osf_status admit_call(osv_exchange *exchange, osf_error **err)
{
    OSF_TRY(osv_route_find(exchange, exchange->url + strlen("/api"), err));

    /* A stranger hears 401 whatever the path. */
    const osv_route *route = exchange->route;
    if (!route || !route->own || !route->own->is_public)
        OSF_TRY(osv_authenticate(exchange, err));
    if (!route)
        return osv_refuse_path(exchange, err);
    exchange->body_limit = body_limit_of(exchange);
    return OSF_OK;
}

static osf_status admit(osv_exchange *exchange, osf_error **err)
{
    const char *url = exchange->url;

    if (exchange->server->stopping)
        return osv_refuse(exchange, err, 503, "the server is stopping");
    /* A load balancer's probe may name any host. */
    if (strcmp(url, "/healthz") != 0)
        OSF_TRY(osv_check_origin(exchange, err));
    if (strncmp(url, "/api/", strlen("/api/")) == 0 && strcmp(url, "/api/openapi.json") != 0)
        OSF_TRY(admit_call(exchange, err));

    const char *encoding = osv_header(exchange, MHD_HTTP_HEADER_CONTENT_ENCODING);
    if (encoding && strcasecmp(encoding, "identity") != 0)
        return osv_refuse(exchange, err, 415, "a body must not be compressed");
    return check_size(exchange, announced_size(exchange), err);
}

/* Slow clients must not be able to hold all the memory. One body is always let through. */
static osf_status charge(osv_exchange *exchange, size_t size, osf_error **err)
{
    size_t total = atomic_fetch_add(&exchange->server->body_bytes, size) + size;

    exchange->body_charge += size;
    if (total <= BODIES_MAX || total == exchange->body_charge)
        return OSF_OK;
    return osv_refuse(exchange, err, 503, "too many large bodies are under way; try again");
}

static osf_status take_body(osv_exchange *exchange, const char *data, size_t size, osf_error **err)
{
    OSF_TRY(check_size(exchange, exchange->body.size + size, err));
    if (exchange->body.size + size > SMALL_BODY_MAX)
        OSF_TRY(charge(exchange, size, err));
    osf_buffer_append(&exchange->body, data, size);
    return exchange->body.failed ? OSF_ENOMEM : OSF_OK;
}

osf_status osv_run_own(osv_exchange *exchange, const osv_operation *own, osf_error **err)
{
    if (!own->is_public && own->about.access == OSF_ACCESS_ADMINISTRATOR && exchange->caller.role == OSF_AS_USER)
        return osf_fail(err, OSF_EFORBIDDEN, "only an administrator may %s", own->about.summary);
    OSF_TRY(osf_operation_check(&own->about, exchange->members, err));
    exchange->reply = osf_map_new(exchange->arena);
    OSF_TRY(osf_map_set(exchange->reply, "ok", osf_bool(true)));
    return own->run(exchange, err);
}

static osf_status answer(osv_exchange *exchange, osf_error **err)
{
    const osv_route *route = exchange->route;
    osf_principal principal = {.name = exchange->caller.name, .role = exchange->caller.role};

    if (!route)
        return osv_serve_page(exchange, err);
    OSF_TRY(osv_read_members(exchange, err));
    OSF_TRY(route->own ? osv_run_own(exchange, route->own, err)
                       : osf_operation_run_as(route->operation, exchange->server->configuration, &principal,
                                              exchange->members, exchange->arena, &exchange->reply, err));

    osf_status status = osv_present_reply(exchange);
    if (route->operation->changes)
        return status == OSF_OK
                   ? OSF_OK
                   : osf_fail(err, OSF_EUNKNOWN, "the change was made, but there was no memory for the reply");
    OSF_TRY(status);
    return exchange->content.size > SMALL_BODY_MAX ? charge(exchange, exchange->content.size, err) : OSF_OK;
}

static enum MHD_Result finish(osv_exchange *exchange)
{
    osv_set_deadline(exchange->connection, 0);
    if (exchange->status == OSF_OK)
        exchange->status = answer(exchange, &exchange->error);
    osv_set_deadline(exchange->connection, TRANSFER_FACTOR * exchange->server->timeout);

    enum MHD_Result result = osv_send(exchange);
    osv_count(exchange);
    return result;
}

static enum MHD_Result begin(osv_server *server, struct MHD_Connection *connection, const char *url, const char *method,
                             void **state)
{
    osf_arena *arena = osf_arena_new();
    osv_exchange *exchange = arena ? OSF_NEW(arena, osv_exchange) : NULL;

    if (!exchange) {
        osf_arena_free(arena);
        return MHD_NO;
    }
    *exchange = (osv_exchange){.server = server,
                               .arena = arena,
                               .connection = connection,
                               .method = strcmp(method, "HEAD") == 0 ? "GET" : method,
                               .url = url,
                               .started = osv_ticks(),
                               .body = {.arena = arena},
                               .body_limit = PLAIN_BODY_MAX};
    *state = exchange;
    server->requests++;
    osv_set_deadline(connection, 0);
    exchange->status = admit(exchange, &exchange->error);

    /* Refusing at once ends the connection, and a client that is still sending may miss the reply. */
    bool is_refused = exchange->status != OSF_OK;
    if (is_refused && (osv_header(exchange, MHD_HTTP_HEADER_EXPECT) || announced_size(exchange) > 2 * OSF_REQUEST_MAX))
        return finish(exchange);

    bool is_known = exchange->caller.name || exchange->caller.role != OSF_AS_USER;
    osv_set_deadline(connection, (is_known ? TRANSFER_FACTOR : 1) * server->timeout);
    return MHD_YES;
}

enum MHD_Result osv_handle(void *server, struct MHD_Connection *connection, const char *url, const char *method,
                           const char *version, const char *data, size_t *size, void **state)
{
    osv_exchange *exchange = *state;

    if (!exchange)
        return begin(server, connection, url, method, state);
    if (*size == 0)
        return finish(exchange);
    if (exchange->status == OSF_OK)
        exchange->status = take_body(exchange, data, *size, &exchange->error);
    *size = 0;
    return MHD_YES;
}

void osv_complete(void *server, struct MHD_Connection *connection, void **state, enum MHD_RequestTerminationCode reason)
{
    osv_server *self = server;
    osv_exchange *exchange = *state;

    if (!exchange)
        return;
    osv_set_deadline(connection, self->timeout);
    self->body_bytes -= exchange->body_charge;
    osf_error_free(exchange->error);
    osf_arena_free(exchange->arena);
    *state = NULL;
    self->requests--;
}
