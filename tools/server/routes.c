/* The routes of the operations, and finding the one that a request means. */
#include "tools/server/server.h"

#include <sodium.h>

/* What answers 201, and where its Location points. */
static const struct {
    const char *operation;
    const char *pattern;
} creations[] = {
    {"initialize", "/instances/{id}"},
    {"attach", "/instances/{id}/attachments/{attachment}"},
    {"deploy-source", "/deployments/{workflow}/source?version={version}"},
    {"create-token", "/tokens/{token}"},
};

osf_status osv_decode(osf_arena *arena, const char *text, size_t size, const char **decoded, osf_error **err)
{
    char *to = osf_arena_copy(arena, text, size);

    if (!(*decoded = to))
        return OSF_ENOMEM;
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = (unsigned char)text[i];
        if (byte == '%') {
            if (size - i < 3 || sodium_hex2bin(&byte, 1, text + i + 1, 2, NULL, NULL, NULL) != 0 || byte == 0)
                return osf_fail(err, OSF_EARGUMENT, "in a URL, %% must lead two hexadecimal digits other than 00");
            i += 2;
        }
        *to++ = (char)byte;
    }
    *to = '\0';
    return OSF_OK;
}

void osv_encode(osf_buffer *buffer, const char *text)
{
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~";

    for (; *text; text++)
        if (strchr(plain, *text))
            osf_buffer_append(buffer, text, 1);
        else
            osf_buffer_format(buffer, "%%%02X", (unsigned char)*text);
}

/* Split first, so that %2F stays within its segment. A path that no route could have gets no segments. */
static osf_status split(osf_arena *arena, const char *text, osv_path *path, osf_error **err)
{
    while (*text++ == '/') {
        size_t size = strcspn(text, "/");
        if (size == 0 || path->count == OSV_SEGMENTS_MAX) {
            path->count = 0;
            break;
        }
        OSF_TRY(osv_decode(arena, text, size, &path->segments[path->count++], err));
        text += size;
    }
    return OSF_OK;
}

static osf_status find_captures(osv_route *route, osf_arena *arena, osf_error **err)
{
    for (size_t i = 0; i < route->path.count; i++) {
        const char *segment = route->path.segments[i];
        if (*segment != '{')
            continue;
        const char *name = osf_arena_copy(arena, segment + 1, strcspn(segment + 1, "}"));
        if (!name)
            return OSF_ENOMEM;
        if (!(route->captures[i] = osf_operation_parameter(route->operation, name)))
            return osf_fail(err, OSF_ECONFIG, "the route of %s names no member: %s", route->operation->name, segment);
    }
    return OSF_OK;
}

static osf_status add_route(osv_server *server, const osf_operation *operation, const osv_operation *own,
                            osf_arena *arena, osf_error **err)
{
    osv_route *route = &server->routes[server->route_count++];
    const char *text =
        operation->route ? operation->route : osf_arena_format(arena, "POST /operations/%s", operation->name);

    if (!text || !(route->method = osf_arena_copy(arena, text, strcspn(text, " "))))
        return OSF_ENOMEM;
    route->operation = operation;
    route->own = own;
    route->pattern = text + strcspn(text, "/");
    for (const osf_parameter *const *at = operation->parameters; *at; at++)
        if ((*at)->type == OSF_PARAMETER_BYTES && (*at)->required)
            route->upload = *at;
    route->has_body = !route->upload && *route->method == 'P';
    route->downloads = strcmp(operation->name, "download") == 0;
    for (size_t i = 0; i < OSF_COUNT(creations); i++)
        if (strcmp(creations[i].operation, operation->name) == 0)
            route->created = creations[i].pattern;
    OSF_TRY(split(arena, route->pattern, &route->path, err));
    return find_captures(route, arena, err);
}

osf_status osv_routes_build(osv_server *server, osf_arena *arena, osf_error **err)
{
    const osv_operation *const topics[] = {osv_session_operations, osv_account_operations};
    size_t count = 0;

    while (osf_operation_at(count))
        count++;
    for (size_t i = 0; i < OSF_COUNT(topics); i++)
        for (const osv_operation *own = topics[i]; own->run; own++)
            count++;
    if (!(server->routes = OSF_NEW_ARRAY(arena, osv_route, count)))
        return OSF_ENOMEM;
    for (size_t i = 0; osf_operation_at(i); i++)
        OSF_TRY(add_route(server, osf_operation_at(i), NULL, arena, err));
    for (size_t i = 0; i < OSF_COUNT(topics); i++)
        for (const osv_operation *own = topics[i]; own->run; own++)
            OSF_TRY(add_route(server, &own->about, own, arena, err));
    return OSF_OK;
}

/* 0 if the path does not fit. A word beats a member, so /instances/count is no instance. */
static unsigned fit(const osv_route *route, const osv_path *path)
{
    unsigned score = 1;

    if (route->path.count != path->count)
        return 0;
    for (size_t i = 0; i < path->count; i++) {
        if (!route->captures[i] && strcmp(route->path.segments[i], path->segments[i]) != 0)
            return 0;
        score = score * 2 + !route->captures[i];
    }
    return score;
}

static unsigned best_fit(const osv_exchange *exchange)
{
    unsigned best = 0;

    for (size_t i = 0; i < exchange->server->route_count; i++) {
        unsigned score = fit(&exchange->server->routes[i], &exchange->path);
        best = score > best ? score : best;
    }
    return best;
}

osf_status osv_route_find(osv_exchange *exchange, const char *path, osf_error **err)
{
    OSF_TRY(split(exchange->arena, path, &exchange->path, err));

    unsigned best = best_fit(exchange);
    for (size_t i = 0; best && !exchange->route && i < exchange->server->route_count; i++) {
        osv_route *route = &exchange->server->routes[i];
        if (fit(route, &exchange->path) == best && strcmp(route->method, exchange->method) == 0)
            exchange->route = route;
    }
    return OSF_OK;
}

osf_status osv_refuse_path(osv_exchange *exchange, osf_error **err)
{
    osf_buffer methods = {.arena = exchange->arena};
    unsigned best = best_fit(exchange);

    if (!best)
        return osf_fail(err, OSF_ENOTFOUND, "there is no such path; /api/openapi.json lists them");
    for (size_t i = 0; i < exchange->server->route_count; i++) {
        const osv_route *route = &exchange->server->routes[i];
        if (fit(route, &exchange->path) == best)
            osf_buffer_format(&methods, "%s%s%s", methods.size ? ", " : "", route->method,
                              *route->method == 'G' ? ", HEAD" : "");
    }
    OSF_TRY(osf_buffer_finish(&methods) ? osv_add_header(exchange, "Allow", "%s", methods.data) : OSF_ENOMEM);
    return osv_refuse(exchange, err, 405, "this path takes only %s", methods.data);
}
