#include "lib/jobs/job_settings.h"

#include "lib/basics/error.h"
#include "lib/basics/properties.h"
#include "lib/basics/text.h"
#include "lib/calendar/calendar_settings.h"
#include "lib/jobs/job.h"
#include "lib/jobs/mail.h"
#include "lib/jobs/webhook.h"

#include <arpa/inet.h>

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define ENDPOINT_KEYS "user", "password", "tls-ca", "timeout"

enum { USUAL_TIMEOUT = 30, HOUR = 3600, TLS_ON_CONNECT_PORT = 465 };

typedef osf_status (*configure_fn)(osf_configuration *configuration, const char *name, const osf_properties *properties,
                                   osf_error **err);

static osf_status configure_jobs(osf_configuration *configuration, const char *name, const osf_properties *properties,
                                 osf_error **err)
{
    osf_job_settings *settings = OSF_NEW(&configuration->arena, osf_job_settings);

    if (!settings)
        return OSF_ENOMEM;
    *settings = osf_default_job_settings;
    OSF_TRY(osf_properties_check(properties, KEYS("attempts", "retry-delay", "lease", "poll-interval"), "<jobs>", err));
    OSF_TRY(osf_properties_int(properties, "attempts", 1, 1000000, &settings->attempts, err));
    OSF_TRY(osf_properties_int(properties, "retry-delay", 1, 24 * HOUR, &settings->retry_delay, err));
    OSF_TRY(osf_properties_int(properties, "lease", 1, OSF_LEASE_MAX, &settings->lease, err));
    OSF_TRY(osf_properties_int(properties, "poll-interval", 1, HOUR * 1000, &settings->poll_interval, err));
    configuration->engine.jobs = settings;
    return OSF_OK;
}

static osf_status keep(osf_arena *arena, const osf_properties *properties, const char *key, const char **text)
{
    return osf_arena_keep(arena, osf_properties_text(properties, key, NULL), text);
}

static osf_status read_endpoint(osf_arena *arena, const osf_properties *properties, osf_endpoint *endpoint,
                                osf_error **err)
{
    endpoint->timeout = USUAL_TIMEOUT;
    OSF_TRY(osf_properties_int(properties, "timeout", 1, HOUR, &endpoint->timeout, err));
    OSF_TRY(osf_properties_path(properties, "tls-ca", NULL, &endpoint->ca_file, err));
    OSF_TRY(osf_arena_keep(arena, endpoint->ca_file, &endpoint->ca_file));
    OSF_TRY(keep(arena, properties, "user", &endpoint->user));
    OSF_TRY(keep(arena, properties, "password", &endpoint->password));
    return !endpoint->user == !endpoint->password
               ? OSF_OK
               : osf_properties_fail(properties, "user", err, "the properties \"user\" and \"password\" go together");
}

static bool is_loopback(const char *host)
{
    unsigned char address[4];

    return osf_text_equal_any_case(host, "localhost") || osf_text_equal(host, "::1") ||
           (inet_pton(AF_INET, host, address) == 1 && address[0] == 127);
}

static osf_status read_server(osf_arena *arena, const osf_properties *properties, osf_endpoint *server, osf_error **err)
{
    enum { NONE, STARTTLS, IMPLICIT };
    static const int usual_ports[] = {25, 587, TLS_ON_CONNECT_PORT};
    const char *host = osf_properties_text(properties, "host", "");
    bool is_ipv6 = inet_pton(AF_INET6, host, &(struct in6_addr){0}) == 1;
    int port = 0;

    if (!is_ipv6 && (!*host || host[strcspn(host, ":/@?#[]\\ ")]))
        return osf_properties_fail(properties, "host", err,
                                   "<mail> needs the property \"host\": a name or an address, without a port");
    OSF_TRY(osf_properties_int(properties, "port", 1, UINT16_MAX, &port, err));

    int tls = port == TLS_ON_CONNECT_PORT ? IMPLICIT : is_loopback(host) ? NONE : STARTTLS;
    OSF_TRY(osf_properties_choice(properties, "tls", KEYS("none", "starttls", "implicit"), &tls, err));
    server->needs_tls = tls != NONE;
    server->url = osf_arena_format(arena, "smtp%s://%s%s%s:%d", tls == IMPLICIT ? "s" : "", is_ipv6 ? "[" : "", host,
                                   is_ipv6 ? "]" : "", port ? port : usual_ports[tls]);
    return server->url ? read_endpoint(arena, properties, server, err) : OSF_ENOMEM;
}

/* A copy of the mail settings so far, to change. */
static osf_mail_settings *mail_settings(osf_configuration *configuration)
{
    osf_mail_settings *settings = OSF_NEW(&configuration->arena, osf_mail_settings);

    if (settings && configuration->engine.mail)
        *settings = *configuration->engine.mail;
    return settings;
}

static osf_status configure_mail(osf_configuration *configuration, const char *name, const osf_properties *properties,
                                 osf_error **err)
{
    osf_arena *arena = &configuration->arena;
    osf_mail_settings *settings = mail_settings(configuration);
    osf_array senders = {0};
    const char *bad = NULL;

    if (!settings)
        return OSF_ENOMEM;
    OSF_TRY(osf_properties_check(properties, KEYS("host", "port", "tls", "from", ENDPOINT_KEYS), "<mail>", err));
    OSF_TRY(read_server(arena, properties, &settings->server, err));
    OSF_TRY(keep(arena, properties, "from", &settings->from));
    OSF_TRY(osf_mailboxes_read(arena, settings->from, &senders, &bad));
    if (bad || (settings->from && senders.count != 1))
        return osf_properties_fail(properties, "from", err, "the property \"from\" must be one mail address");
    configuration->engine.mail = settings;
    return OSF_OK;
}

static osf_status add_named(osf_arena *arena, osf_map **map, const char *noun, const char *name, const void *item,
                            const osf_properties *properties, osf_error **err)
{
    if (!(name = osf_text_trimmed(arena, name ? name : "")) || (!*map && !(*map = osf_map_new(arena))))
        return OSF_ENOMEM;
    if (!*name)
        return osf_properties_fail(properties, NULL, err, "a %s needs a name", noun);
    if (osf_map_has(*map, name))
        return osf_properties_fail(properties, NULL, err, "there already is a %s \"%s\"", noun, name);
    return osf_map_put_pointer(*map, name, item);
}

static osf_status add_template(osf_configuration *configuration, const char *name, const osf_properties *properties,
                               osf_error **err)
{
    osf_arena *arena = &configuration->arena;
    osf_mail_settings *settings = mail_settings(configuration);
    osf_mail *mail = OSF_NEW(arena, osf_mail);

    if (!settings || !mail)
        return OSF_ENOMEM;
    OSF_TRY(osf_properties_check(properties, osf_mail_keys, "a mail template", err));
    for (size_t i = 0; osf_mail_keys[i]; i++)
        OSF_TRY(keep(arena, properties, osf_mail_keys[i], osf_mail_field(mail, i)));
    configuration->engine.mail = settings;
    return add_named(arena, &settings->templates, "mail template", name, mail, properties, err);
}

static bool starts_with(const char *text, const char *start)
{
    while (*start && osf_ascii_lower(*text) == *start) {
        text++;
        start++;
    }
    return !*start;
}

static osf_status add_webhook(osf_configuration *configuration, const char *name, const osf_properties *properties,
                              osf_error **err)
{
    osf_arena *arena = &configuration->arena;
    osf_webhook *webhook = OSF_NEW(arena, osf_webhook);
    const char *url = osf_properties_text(properties, "url", "");

    if (!webhook)
        return OSF_ENOMEM;
    OSF_TRY(osf_properties_check(properties, KEYS("url", "authorization", ENDPOINT_KEYS), "a webhook", err));
    if (!starts_with(url, "https://") && !starts_with(url, "http://"))
        return osf_properties_fail(properties, "url", err,
                                   "a webhook needs the property \"url\", with https:// or http://");
    OSF_TRY(keep(arena, properties, "url", &webhook->endpoint.url));
    OSF_TRY(keep(arena, properties, "authorization", &webhook->authorization));
    if (webhook->authorization && strpbrk(webhook->authorization, "\r\n"))
        return osf_properties_fail(properties, "authorization", err, "the property \"authorization\" must be one line");
    OSF_TRY(read_endpoint(arena, properties, &webhook->endpoint, err));
    return add_named(arena, &configuration->engine.webhooks, "webhook", name, webhook, properties, err);
}

/* A template's attributes and children are its properties. */
static osf_status template_properties(osf_arena *scratch, const osf_xml *element, osf_properties **properties,
                                      osf_error **err)
{
    const char *list[2 * OSF_MAIL_FIELD_COUNT + 1] = {0};
    size_t size = 0;

    for (const char *const *key = osf_mail_keys; *key; key++) {
        const osf_xml *child = osf_xml_child(element, *key);
        const char *value = child ? child->text : osf_xml_attribute_value(element, *key);
        if (value) {
            list[size++] = *key;
            list[size++] = value;
        }
    }
    return osf_properties_from_list(scratch, list, properties, err);
}

osf_status osf_job_settings_read(osf_configuration *configuration, osf_arena *scratch, const char *file,
                                 const osf_xml *root, osf_error **err)
{
    static const struct {
        const char *name;
        configure_fn configure;
    } elements[] = {{"jobs", configure_jobs},
                    {"calendar", osf_calendar_configure},
                    {"mail", configure_mail},
                    {"mail-template", add_template},
                    {"webhook", add_webhook}};

    for (size_t i = 0; i < OSF_COUNT(elements); i++) {
        OSF_XML_EACH (element, root, elements[i].name) {
            osf_properties *properties;
            OSF_TRY(elements[i].configure == add_template
                        ? template_properties(scratch, element, &properties, err)
                        : osf_properties_from_xml(scratch, file, element, &properties, err));

            osf_status status =
                elements[i].configure(configuration, osf_xml_attribute_value(element, "name"), properties, err);
            if (status == OSF_ECONFIG && err)
                osf_error_place(*err, file, element->line);
            OSF_TRY(status);
        }
    }
    return OSF_OK;
}

static osf_status from_list(osf_configuration *configuration, configure_fn configure, const char *name,
                            const char *const *list, osf_error **err)
{
    osf_arena scratch = {0};
    osf_properties *properties;

    osf_error_begin(err);
    if (!configuration)
        return osf_fail(err, OSF_EARGUMENT, "the configuration is NULL");

    osf_status status = osf_properties_from_list(&scratch, list, &properties, err);
    if (status == OSF_OK)
        status = configure(configuration, name, properties, err);
    osf_arena_release(&scratch);
    return osf_error_end(err, status);
}

osf_status osf_configuration_set_jobs(osf_configuration *configuration, const char *const *properties, osf_error **err)
{
    return from_list(configuration, configure_jobs, NULL, properties, err);
}

osf_status osf_configuration_set_calendar(osf_configuration *configuration, const char *const *properties,
                                          osf_error **err)
{
    return from_list(configuration, osf_calendar_configure, NULL, properties, err);
}

osf_status osf_configuration_set_mail(osf_configuration *configuration, const char *const *properties, osf_error **err)
{
    return from_list(configuration, configure_mail, NULL, properties, err);
}

osf_status osf_configuration_add_mail_template(osf_configuration *configuration, const char *name,
                                               const char *const *properties, osf_error **err)
{
    return from_list(configuration, add_template, name, properties, err);
}

osf_status osf_configuration_add_webhook(osf_configuration *configuration, const char *name,
                                         const char *const *properties, osf_error **err)
{
    return from_list(configuration, add_webhook, name, properties, err);
}
