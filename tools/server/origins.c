/* Whether a request was meant for this server, and comes from its own pages. */
#include "tools/server/server.h"

#include <strings.h>

static bool has_name(const char *host, const char *name, size_t size)
{
    return strncasecmp(host, name, size) == 0 && (host[size] == '\0' || host[size] == ':');
}

/* Another site can point a name of its own at this server, but it cannot be reached under an address. */
static bool is_own_host(const osv_server *server, const char *host)
{
    const char *public_name = server->url ? strstr(server->url, "://") + strlen("://") : NULL;

    return host[0] == '[' || host[strspn(host, "0123456789.:")] == '\0' ||
           has_name(host, "localhost", strlen("localhost")) || has_name(host, server->host, strlen(server->host)) ||
           (public_name && has_name(host, public_name, strcspn(public_name, ":")));
}

static bool is_own_origin(const osv_server *server, const char *origin, const char *host)
{
    const char *scheme = server->has_tls ? "https://" : "http://";

    if (server->url && strcasecmp(origin, server->url) == 0)
        return true;
    return host && server->has_tls == server->is_secure && strncasecmp(origin, scheme, strlen(scheme)) == 0 &&
           strcasecmp(origin + strlen(scheme), host) == 0;
}

osf_status osv_check_origin(osv_exchange *exchange, osf_error **err)
{
    const char *host = osv_header(exchange, MHD_HTTP_HEADER_HOST);
    const char *origin = osv_header(exchange, MHD_HTTP_HEADER_ORIGIN);

    if (host && !is_own_host(exchange->server, host))
        return osv_refuse(exchange, err, 421, "this server is not called \"%.200s\"; --url gives it a name", host);
    if (origin && !is_own_origin(exchange->server, origin, host))
        return osf_fail(err, OSF_EFORBIDDEN, "pages of \"%.200s\" may not call this server; --url gives its address",
                        origin);
    return OSF_OK;
}
