/* The property "host": one server, or the nodes of a cluster, as in "db1, db2:3307, [::1]:3308". */
#include "lib/basics/text.h"
#include "persistence/mysql/session.h"

enum { USUAL_PORT = 3306 };

/* An IPv6 address has colons of its own, so it takes a port only after brackets. */
static bool split_host(char *text, osf_mysql_host *host)
{
    char *rest = strchr(text, ':');
    int64_t port = host->port;

    host->name = text;
    if (*text == '[') {
        if (!(rest = strchr(text, ']')))
            return false;
        host->name++;
        *rest++ = '\0';
    } else if (rest != strrchr(text, ':')) {
        rest = NULL;
    }
    if (rest && *rest) {
        if (*rest != ':' || !osf_text_to_int(rest + 1, &port) || port < 1 || port > UINT16_MAX)
            return false;
        *rest = '\0';
    }
    host->port = (int)port;
    return *host->name && !strpbrk(host->name, " \t\r\n;");
}

osf_status osf_mysql_read_hosts(osf_arena *arena, const osf_properties *properties, osf_mysql_settings *settings,
                                osf_error **err)
{
    char *list = osf_text_trimmed(arena, osf_properties_text(properties, "host", "localhost"));
    int port = USUAL_PORT;

    if (!list)
        return OSF_ENOMEM;
    OSF_TRY(osf_properties_int(properties, "port", 1, UINT16_MAX, &port, err));
    while (list) {
        if (settings->host_count == OSF_MYSQL_HOSTS_MAX)
            return osf_properties_fail(properties, "host", err, "\"host\" can list %d hosts at most",
                                       OSF_MYSQL_HOSTS_MAX);

        osf_mysql_host *host = &settings->hosts[settings->host_count++];
        char *text = osf_text_trimmed(arena, strsep(&list, ","));
        if (!text)
            return OSF_ENOMEM;
        host->port = port;
        if (!split_host(text, host))
            return osf_properties_fail(properties, "host", err,
                                       "entry %u of \"host\" is not NAME, NAME:PORT or [IPV6]:PORT; "
                                       "separate entries with commas",
                                       settings->host_count);
    }
    return OSF_OK;
}

bool osf_mysql_hosts_are_local(const osf_mysql_settings *settings)
{
    for (unsigned i = 0; i < settings->host_count; i++)
        if (!osf_sql_is_local_host(settings->hosts[i].name))
            return false;
    return true;
}

/* Of all the connections that lose one host, only the first moves the choice on. */
void osf_mysql_leave_host(const osf_mysql_session *self)
{
    const osf_mysql_settings *settings = self->base.store->settings;
    unsigned failed = self->host;
    unsigned next = (failed + 1) % settings->host_count;

    if (next != failed && atomic_compare_exchange_strong(settings->chosen_host, &failed, next))
        osf_log("osflow.store", OSF_LOG_WARNING, "MySQL host %u of %u failed; going on with host %u", failed + 1,
                settings->host_count, next + 1);
}
