#include "persistence/sql/server.h"

#include "lib/basics/arena.h"
#include "lib/basics/text.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

osf_status osf_sql_keep_required(osf_arena *arena, const osf_properties *properties, const char *key,
                                 const char **value, osf_error **err)
{
    const char *text = osf_properties_text(properties, key, "");

    if (!*text)
        return osf_properties_fail(properties, key, err, "the store needs the property \"%s\"", key);
    return osf_arena_keep(arena, text, value);
}

osf_status osf_sql_keep_path(osf_arena *arena, const osf_properties *properties, const char *key, const char **path,
                             osf_error **err)
{
    if (!osf_properties_text(properties, key, NULL))
        return OSF_OK;
    OSF_TRY(osf_properties_path(properties, key, NULL, path, err));
    return osf_arena_keep(arena, *path, path);
}

bool osf_sql_is_local_host(const char *name)
{
    return osf_text_equal_any_case(name, "localhost") || strcmp(name, "127.0.0.1") == 0 || strcmp(name, "::1") == 0;
}

osf_status osf_sql_read_tls(osf_arena *arena, const osf_properties *properties, bool is_local, osf_sql_tls *tls,
                            const char **ca, osf_error **err)
{
    static const char *const modes[] = {"off", "preferred", "required", "verify", NULL};

    OSF_TRY(osf_sql_keep_path(arena, properties, "tls-ca", ca, err));
    int mode = is_local && !*ca ? OSF_SQL_TLS_OFF : OSF_SQL_TLS_VERIFY;
    OSF_TRY(osf_properties_choice(properties, "tls", modes, &mode, err));
    *tls = (osf_sql_tls)mode;
    if (*ca && mode != OSF_SQL_TLS_VERIFY)
        return osf_properties_fail(properties, "tls-ca", err, "\"tls-ca\" has no effect unless \"tls\" is \"verify\"");
    return OSF_OK;
}

bool osf_sql_detach_socket(int socket)
{
    int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);

    if (nowhere < 0)
        return false;
    bool detached = dup2(nowhere, socket) >= 0;
    close(nowhere);
    return detached;
}

bool osf_sql_socket_has_died(int socket)
{
    struct pollfd watched = {.fd = socket, .events = POLLIN};

    return poll(&watched, 1, 0) > 0;
}
