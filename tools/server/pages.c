/* What needs no credentials: the console's files, the API's description, the health check and the metrics. */
#include "tools/server/server.h"

#include <sodium.h>

static const char *const media_types[][2] = {
    {".html", "text/html; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".json", "application/json"},
    {".svg", "image/svg+xml"},
    {".png", "image/png"},
    {".ico", "image/x-icon"},
};

/* NULL unless `name` is a plain file name with one of those endings, so that no path leads out of the folder. */
static const char *media_type_of(const char *name)
{
    const char *ending = strrchr(name, '.');

    for (size_t i = 0; ending && *name != '.' && !strchr(name, '/') && i < OSF_COUNT(media_types); i++)
        if (strcmp(ending, media_types[i][0]) == 0)
            return media_types[i][1];
    return NULL;
}

static osf_status find_file(osv_exchange *exchange, const char *name)
{
    if (exchange->server->console) {
        const char *path = osf_arena_format(exchange->arena, "%s/%s", exchange->server->console, name);
        return path ? osp_read_file(exchange->arena, path, &exchange->content, NULL) : OSF_ENOMEM;
    }
    for (const osp_file *file = osp_console_files; file->name; file++) {
        if (strcmp(file->name, name) == 0) {
            exchange->content = (osf_span){(const char *)file->data, file->size};
            return OSF_OK;
        }
    }
    return OSF_ENOTFOUND;
}

static osf_status serve_file(osv_exchange *exchange, const char *name, osf_error **err)
{
    const char *known = osv_header(exchange, MHD_HTTP_HEADER_IF_NONE_MATCH);
    unsigned char hash[crypto_generichash_BYTES_MIN];
    char tag[2 * sizeof hash + 1];

    if (!(exchange->content_type = media_type_of(name)) || find_file(exchange, name) != OSF_OK)
        return osf_fail(err, OSF_ENOTFOUND, "there is no such page");
    crypto_generichash(hash, sizeof hash, (const unsigned char *)exchange->content.data, exchange->content.size, NULL,
                       0);
    sodium_bin2hex(tag, sizeof tag, hash, sizeof hash);
    OSF_TRY(osv_add_header(exchange, "ETag", "\"%s\"", tag));
    if (known && strstr(known, tag))
        exchange->http_status = 304;
    return OSF_OK;
}

static osf_status check_health(osv_exchange *exchange, osf_error **err)
{
    osf_users *users;

    if (osf_identity_users(exchange->server->configuration, NULL, NULL, 1, &users, NULL) != OSF_OK)
        return osv_refuse(exchange, err, 503, "the store does not answer");
    osf_free(users);
    return osv_set_content(exchange, "text/plain", "ok\n");
}

osf_status osv_serve_page(osv_exchange *exchange, osf_error **err)
{
    const char *name = exchange->url + (*exchange->url == '/');

    if (strcmp(exchange->method, "GET") != 0) {
        OSF_TRY(osv_add_header(exchange, "Allow", "GET, HEAD"));
        return osv_refuse(exchange, err, 405, "this path takes only GET, HEAD; operations are below /api/");
    }
    if (strcmp(name, "healthz") == 0)
        return check_health(exchange, err);
    if (strcmp(name, "metrics") == 0)
        return osv_set_content(exchange, "text/plain; version=0.0.4", osv_metrics(exchange->server, exchange->arena));
    if (strcmp(name, "api/openapi.json") == 0)
        return osv_set_content(exchange, "application/json", exchange->server->openapi);
    return serve_file(exchange, *name ? name : "index.html", err);
}
