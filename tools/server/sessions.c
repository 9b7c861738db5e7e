/* Who is calling, and signing in and out. */
#include "tools/server/secrets.h"

#include <inttypes.h>
#include <strings.h>

#define SESSION_COOKIE "osflow-session"
#define SESSION_LIFETIME (OSV_DAY / 2)

/* With this prefix, a browser lets neither plain HTTP nor a sibling domain set the cookie. */
static const char *cookie_prefix(const osv_exchange *exchange)
{
    return exchange->server->is_secure ? "__Host-" : "";
}

const char *osv_cookie(const osv_exchange *exchange, const char *name)
{
    char full_name[64];

    snprintf(full_name, sizeof full_name, "%s%s", cookie_prefix(exchange), name);
    return MHD_lookup_connection_value(exchange->connection, MHD_COOKIE_KIND, full_name);
}

osf_status osv_set_cookie(osv_exchange *exchange, const char *name, const char *value, osf_time lifetime)
{
    return osv_add_header(exchange, "Set-Cookie", "%s%s=%s; Path=/; Max-Age=%" PRId64 "; HttpOnly; SameSite=Strict%s",
                          cookie_prefix(exchange), name, value, lifetime / 1000,
                          exchange->server->is_secure ? "; Secure" : "");
}

static osf_status present(osv_exchange *exchange, const char *kind, const char *secret)
{
    osv_hex key = osv_digest(kind, secret);

    exchange->caller.kind = kind;
    exchange->caller.key = osf_arena_copy(exchange->arena, key.text, strlen(key.text));
    exchange->caller.session = strcmp(kind, OSV_SESSION) == 0 ? secret : NULL;
    return exchange->caller.key ? OSF_OK : OSF_ENOMEM;
}

osf_status osv_authenticate(osv_exchange *exchange, osf_error **err)
{
    static const char scheme[] = "Bearer ";
    const char *header = osv_header(exchange, MHD_HTTP_HEADER_AUTHORIZATION);
    const char *token = header && strncasecmp(header, scheme, strlen(scheme)) == 0 ? header + strlen(scheme) : NULL;
    const char *secret = token ? token + strspn(token, " ") : osv_cookie(exchange, SESSION_COOKIE);

    if (!secret)
        return osv_refuse(exchange, err, 401, "sign in, or send a token as Authorization: Bearer");
    OSF_TRY(present(exchange, token ? OSV_TOKEN : OSV_SESSION, secret));

    /* Revoked credentials must not have a second in which to make new ones. */
    osf_status status = osv_identify(exchange, exchange->route && !exchange->route->own, err);
    if (status == OSF_ENOTFOUND) {
        osf_error_free(*err);
        *err = NULL;
        return osv_refuse(exchange, err, 401, "the %s is unknown, has expired or was revoked", exchange->caller.kind);
    }
    OSF_TRY(status);
    if (token || strcmp(exchange->method, "GET") == 0 ||
        osv_hex_equal(osv_digest("csrf", secret), osv_header(exchange, "X-CSRF-Token")))
        return OSF_OK;
    return osf_fail(err, OSF_EFORBIDDEN, "X-CSRF-Token must hold the csrf of GET /api/session");
}

static osf_status put_profile(osv_exchange *exchange, osf_list *groups, osf_error **err)
{
    osf_configuration *configuration = exchange->server->configuration;
    osf_names *names;
    osf_user *user;

    OSF_TRY(osf_identity_user(configuration, exchange->caller.name, &user, err));

    osf_status status = osf_map_set(exchange->reply, "display-name", osf_text(user->display_name));
    osf_free(user);
    OSF_TRY(status);
    OSF_TRY(osf_identity_groups(configuration, exchange->caller.name, NULL, 0, &names, err));
    for (size_t i = 0; i < names->count && status == OSF_OK; i++)
        status = osf_list_add(groups, osf_text(names->items[i]));
    osf_free(names);
    return status;
}

static osf_status show_session(osv_exchange *exchange, osf_error **err)
{
    const osv_caller *caller = &exchange->caller;
    osv_hex csrf = osv_digest("csrf", caller->session ? caller->session : "");
    osf_list *groups = osf_list_new(exchange->arena);

    OSF_TRY(osf_map_set(exchange->reply, "name", osf_text(caller->name)));
    OSF_TRY(caller->name ? put_profile(exchange, groups, err)
                         : osf_map_set(exchange->reply, "display-name", osf_null()));
    OSF_TRY(osf_map_set(exchange->reply, "role", osf_text(osf_principal_role_name(caller->role))));
    OSF_TRY(osf_map_set(exchange->reply, "groups", osf_list_value(groups)));
    return osf_map_set(exchange->reply, "csrf", osf_text(caller->session ? csrf.text : NULL));
}

/* A change of password or role ends the sessions that it finds, so one begun meanwhile has to look again. */
static osf_status open_session(osv_exchange *exchange, const char *user, const char *hash, bool *is_open,
                               osf_error **err)
{
    osf_configuration *configuration = exchange->server->configuration;
    osf_credential session = {OSV_SESSION, exchange->caller.key, user, NULL, osv_now() + SESSION_LIFETIME};
    const char *hash_now;
    osf_principal_role role;
    osf_principal_role role_now;

    OSF_TRY(osv_stored_role(exchange, user, &role, err));
    session.value = osf_arena_format(exchange->arena, "{\"role\":\"%s\"}", osf_principal_role_name(role));
    OSF_TRY(session.value ? osf_credential_put(configuration, &session, err) : OSF_ENOMEM);
    OSF_TRY(osv_stored_role(exchange, user, &role_now, err));
    OSF_TRY(osv_stored_value(exchange, OSV_PASSWORD, user, &hash_now, err));
    *is_open = role_now == role && hash_now && strcmp(hash_now, hash) == 0;
    return *is_open ? osv_identify(exchange, false, err)
                    : osf_credential_remove(configuration, OSV_SESSION, session.key, user, err);
}

static osf_status sign_in(osv_exchange *exchange, osf_error **err)
{
    const char *user = osv_member(exchange, "name");
    osv_hex made = osv_new_secret();
    const char *secret = osf_arena_copy(exchange->arena, made.text, strlen(made.text));
    const char *hash;
    bool is_open = false;

    if (!*user)
        return osf_fail(err, OSF_EARGUMENT, "\"name\" is empty");
    OSF_TRY(secret ? present(exchange, OSV_SESSION, secret) : OSF_ENOMEM);
    OSF_TRY(osv_try_password(exchange, user, osv_member(exchange, "password"), &hash, err));
    if (hash)
        OSF_TRY(open_session(exchange, user, hash, &is_open, err));
    if (!is_open)
        return osv_refuse(exchange, err, 401, "the name or the password is wrong");
    OSF_TRY(show_session(exchange, err));
    OSF_TRY(osv_set_cookie(exchange, SESSION_COOKIE, secret, SESSION_LIFETIME));
    return osv_remember_browser(exchange, hash);
}

static osf_status sign_out(osv_exchange *exchange, osf_error **err)
{
    if (!exchange->caller.session)
        return osf_fail(err, OSF_EARGUMENT, "a token has no session; revoke-token ends it");
    OSF_TRY(osf_credential_remove(exchange->server->configuration, OSV_SESSION, exchange->caller.key, NULL, err));
    osv_forget_callers();
    return osv_set_cookie(exchange, SESSION_COOKIE, "", 0);
}

static const osf_parameter name = {.name = "name", .summary = "the user's name", .required = true};
static const osf_parameter password = {.name = "password", .summary = "the user's password", .required = true};
static const osf_parameter *const no_parameters[] = {NULL};
static const char about_session[] = "name?, display-name?, role, groups: [name], csrf?";

const osv_operation osv_session_operations[] = {
    {{.name = "sign-in",
      .route = "POST /session",
      .summary = "sign in, and get a cookie",
      .parameters = OSP_PARAMETERS(&name, &password),
      .result = about_session},
     .run = sign_in,
     .is_public = true},
    {{.name = "session",
      .route = "GET /session",
      .summary = "say who the caller is",
      .parameters = no_parameters,
      .result = about_session,
      .access = OSF_ACCESS_USER},
     .run = show_session},
    {{.name = "sign-out",
      .route = "DELETE /session",
      .summary = "end the session",
      .parameters = no_parameters,
      .access = OSF_ACCESS_USER},
     .run = sign_out},
    {.run = NULL},
};
