/* The operations on passwords, roles and tokens. Each is a route and a verb. */
#include "tools/server/secrets.h"

#include <time.h>

enum { TOKENS_MAX = 100, TOKEN_NAME_MAX = 200, DAYS_MAX = 36500 };

static osf_configuration *store_of(const osv_exchange *exchange)
{
    return exchange->server->configuration;
}

static bool is_self(const osv_exchange *exchange, const char *user)
{
    return exchange->caller.name && strcmp(exchange->caller.name, user) == 0;
}

static osf_status require_user(const osv_exchange *exchange, const char *name, osf_error **err)
{
    osf_user *user;

    if (exchange->caller.role == OSF_AS_USER && !is_self(exchange, name))
        return osf_fail(err, OSF_EFORBIDDEN, "only an administrator may do that for somebody else");
    OSF_TRY(osf_identity_user(store_of(exchange), name, &user, err));
    osf_free(user);
    return OSF_OK;
}

/* All but the session that asks. Sessions go before tokens, which they could otherwise still make. */
static osf_status end_access(const osv_exchange *exchange, const char *user, osf_error **err)
{
    osf_credentials *sessions;
    osf_status status = OSF_OK;

    OSF_TRY(osf_credential_list(store_of(exchange), OSV_SESSION, user, &sessions, err));
    for (size_t i = 0; i < sessions->count && status == OSF_OK; i++)
        if (!exchange->caller.session || strcmp(sessions->items[i]->key, exchange->caller.key) != 0)
            status = osf_credential_remove(store_of(exchange), OSV_SESSION, sessions->items[i]->key, user, err);
    osf_free(sessions);
    if (status == OSF_OK)
        status = osf_credential_remove(store_of(exchange), OSV_TOKEN, NULL, user, err);
    osv_forget_callers();
    return status;
}

static osf_status check_current_password(osv_exchange *exchange, osf_error **err)
{
    const char *current = osv_member(exchange, "current-password");
    const char *hash;

    if (!current)
        return osf_fail(err, OSF_EARGUMENT, "\"current-password\" is missing: it is needed to change one's own");
    OSF_TRY(osv_try_password(exchange, exchange->caller.name, current, &hash, err));
    return hash ? OSF_OK : osf_fail(err, OSF_EFORBIDDEN, "the current password is wrong");
}

static osf_status store_password(osv_exchange *exchange, const char *user, const char *password, osf_error **err)
{
    osf_credential record = {OSV_PASSWORD, user, user, NULL, 0};

    OSF_TRY(osv_hash_password(exchange, password, &record.value, err));
    OSF_TRY(osf_credential_put(store_of(exchange), &record, err));
    OSF_TRY(end_access(exchange, user, err));
    OSF_TRY(osf_credential_remove(store_of(exchange), OSV_FAILURE, NULL, user, err));
    return exchange->caller.session && is_self(exchange, user) ? osv_remember_browser(exchange, record.value) : OSF_OK;
}

static osf_status set_password(osv_exchange *exchange, osf_error **err)
{
    const char *user = osv_member(exchange, "user");

    OSF_TRY(require_user(exchange, user, err));
    if (is_self(exchange, user))
        OSF_TRY(check_current_password(exchange, err));
    return store_password(exchange, user, osv_member(exchange, "password"), err);
}

static osf_status store_role(const osv_exchange *exchange, const char *user, const char *role, osf_error **err)
{
    if (strcmp(role, osf_principal_role_name(OSF_AS_USER)) == 0)
        return osf_credential_remove(store_of(exchange), OSV_ROLE, user, user, err);
    return osf_credential_put(store_of(exchange), &(osf_credential){OSV_ROLE, user, user, role, 0}, err);
}

static osf_status set_role(osv_exchange *exchange, osf_error **err)
{
    const char *user = osv_member(exchange, "user");

    OSF_TRY(require_user(exchange, user, err));
    if (is_self(exchange, user))
        return osf_fail(err, OSF_EFORBIDDEN, "nobody may set their own role, so that an administrator remains");
    OSF_TRY(store_role(exchange, user, osv_member(exchange, "role"), err));
    return end_access(exchange, user, err);
}

static osf_status list_administrators(osv_exchange *exchange, osf_error **err)
{
    osf_list *names = osf_list_new(exchange->arena);
    osf_credentials *roles;
    osf_status status = OSF_OK;

    OSF_TRY(osf_credential_list(store_of(exchange), OSV_ROLE, NULL, &roles, err));
    for (size_t i = 0; i < roles->count && status == OSF_OK; i++)
        status = osf_list_add(names, osf_text(roles->items[i]->user));
    osf_free(roles);
    OSF_TRY(status);
    return osf_map_set(exchange->reply, "administrators", osf_list_value(names));
}

static osf_status count_records(const osv_exchange *exchange, const char *kind, const char *user, size_t *count,
                                osf_error **err)
{
    osf_credentials *found;

    OSF_TRY(osf_credential_list(store_of(exchange), kind, user, &found, err));
    *count = found->count;
    osf_free(found);
    return OSF_OK;
}

osf_status osv_ensure_administrator(osv_server *server, osf_arena *arena, const char **password, osf_error **err)
{
    osv_exchange local = {.server = server, .arena = arena};
    osv_hex secret = osv_new_secret();
    size_t count;

    *password = NULL;
    OSF_TRY(count_records(&local, OSV_ROLE, NULL, &count, err));
    if (count > 0)
        return OSF_OK;
    OSF_TRY(osf_identity_add_user(server->configuration, &(osf_user){.name = OSV_FIRST_ADMINISTRATOR}, err));
    *password = osf_arena_copy(arena, secret.text, sizeof secret / 2);
    OSF_TRY(*password ? store_password(&local, OSV_FIRST_ADMINISTRATOR, *password, err) : OSF_ENOMEM);
    return store_role(&local, OSV_FIRST_ADMINISTRATOR, osf_principal_role_name(OSF_AS_ADMINISTRATOR), err);
}

static osf_status set_time(osf_map *map, const char *name, osf_time time)
{
    time_t seconds = time / 1000;
    struct tm parts;
    char text[32];

    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S.000Z", gmtime_r(&seconds, &parts));
    return osf_map_set(map, name, time ? osf_text(text) : osf_null());
}

static osf_status describe_token(osf_arena *arena, const osf_credential *token, osf_map *row, osf_error **err)
{
    osf_map *grant;
    osf_principal_role role;

    OSF_TRY(osv_read_grant(arena, token, &grant, &role, err));
    OSF_TRY(osf_map_set(row, "token", osf_text(token->key)));
    OSF_TRY(osf_map_set(row, "name", osf_map_get(grant, "name")));
    OSF_TRY(osf_map_set(row, "user", osf_text(role == OSF_AS_APPLICATION ? NULL : token->user)));
    OSF_TRY(osf_map_set(row, "role", osf_text(osf_principal_role_name(role))));
    OSF_TRY(osf_map_set(row, "created", osf_map_get(grant, "created")));
    return set_time(row, "expires", token->expires);
}

/* *user stays NULL for an application. */
static osf_status choose_holder(osv_exchange *exchange, const char **user, osf_principal_role *role, osf_error **err)
{
    osf_value application = osf_map_get(exchange->members, "application");
    bool is_application = application.type == OSF_BOOL && application.as.boolean;
    size_t count;

    *user = osv_member(exchange, "user");
    *role = OSF_AS_APPLICATION;
    if (exchange->caller.name && !exchange->caller.session)
        return osf_fail(err, OSF_EFORBIDDEN, "a person's token cannot make another; sign in for that");
    if (is_application && exchange->caller.role == OSF_AS_USER)
        return osf_fail(err, OSF_EFORBIDDEN, "only an administrator may make a token for an application");
    if (!is_application && !*user)
        *user = exchange->caller.name;
    if (is_application == (*user != NULL))
        return osf_fail(err, OSF_EARGUMENT, "give either \"user\" or \"application\"");
    if (is_application)
        return OSF_OK;
    OSF_TRY(require_user(exchange, *user, err));
    OSF_TRY(count_records(exchange, OSV_TOKEN, *user, &count, err));
    if (count >= TOKENS_MAX)
        return osf_fail(err, OSF_ELIMIT, "a user can have %d tokens at most; revoke one", TOKENS_MAX);
    return osv_stored_role(exchange, *user, role, err);
}

static osf_status write_grant(const osv_exchange *exchange, osf_principal_role role, const char **json, osf_error **err)
{
    const char *name = osv_member(exchange, "name");
    osf_map *grant = osf_map_new(exchange->arena);

    if (!*name || strlen(name) > TOKEN_NAME_MAX)
        return osf_fail(err, OSF_EARGUMENT, "\"name\" must have 1 to %d bytes", TOKEN_NAME_MAX);
    OSF_TRY(osf_map_set(grant, "role", osf_text(osf_principal_role_name(role))));
    OSF_TRY(osf_map_set(grant, "name", osf_text(name)));
    OSF_TRY(set_time(grant, "created", osv_now()));
    return (*json = osf_value_to_json(exchange->arena, osf_map_value(grant))) ? OSF_OK : OSF_ENOMEM;
}

static osf_status create_token(osv_exchange *exchange, osf_error **err)
{
    int64_t days = osf_value_int(osf_map_get(exchange->members, "days"), 0);
    osv_hex random = osv_new_secret();
    const char *secret = osf_arena_format(exchange->arena, "osf_%s", random.text);
    osf_principal_role role;

    if (!secret)
        return OSF_ENOMEM;

    osv_hex key = osv_digest(OSV_TOKEN, secret);
    osf_credential token = {OSV_TOKEN, key.text, .expires = days ? osv_now() + days * OSV_DAY : 0};
    OSF_TRY(choose_holder(exchange, &token.user, &role, err));
    /* A record goes with its user, so an application's belongs to a name that nobody has. */
    if (!token.user)
        token.user = key.text;
    OSF_TRY(write_grant(exchange, role, &token.value, err));
    OSF_TRY(osf_credential_put(store_of(exchange), &token, err));

    /* If the caller's access was ended meanwhile, this token may have been missed. */
    osf_status status = exchange->caller.key ? osv_identify(exchange, false, err) : OSF_OK;
    if (status != OSF_OK) {
        osf_credential_remove(store_of(exchange), OSV_TOKEN, token.key, NULL, NULL);
        return status;
    }
    OSF_TRY(describe_token(exchange->arena, &token, exchange->reply, err));
    return osf_map_set(exchange->reply, "secret", osf_text(secret));
}

static osf_status list_tokens(osv_exchange *exchange, osf_error **err)
{
    const char *user = osv_member(exchange, "user");
    osf_list *rows = osf_list_new(exchange->arena);
    osf_credentials *tokens;
    osf_status status = OSF_OK;

    if (!user && exchange->caller.role == OSF_AS_USER)
        user = exchange->caller.name;
    if (user)
        OSF_TRY(require_user(exchange, user, err));
    OSF_TRY(osf_credential_list(store_of(exchange), OSV_TOKEN, user, &tokens, err));
    for (size_t i = 0; i < tokens->count && status == OSF_OK; i++) {
        osf_map *row = osf_map_new(exchange->arena);
        status = describe_token(exchange->arena, tokens->items[i], row, err);
        if (status == OSF_OK)
            status = osf_list_add(rows, osf_map_value(row));
    }
    osf_free(tokens);
    OSF_TRY(status);
    return osf_map_set(exchange->reply, "tokens", osf_list_value(rows));
}

static osf_status revoke_token(osv_exchange *exchange, osf_error **err)
{
    const char *key = osv_member(exchange, "token");
    osf_credential *token;

    OSF_TRY(osf_credential_get(store_of(exchange), OSV_TOKEN, key, &token, err));

    bool is_allowed = exchange->caller.role != OSF_AS_USER || is_self(exchange, token->user);
    osf_free(token);
    if (!is_allowed)
        return osf_fail(err, OSF_ENOTFOUND, "there is no such token");
    OSF_TRY(osf_credential_remove(store_of(exchange), OSV_TOKEN, key, NULL, err));
    osv_forget_callers();
    return OSF_OK;
}

static const osf_parameter user = {.name = "user", .summary = "the user's name", .required = true, .positional = true};
static const osf_parameter password = {.name = "password", .summary = "10 characters or more", .required = true};
static const osf_parameter current_password = {.name = "current-password", .summary = "needed to change one's own"};
static const osf_parameter role = {.name = "role",
                                   .summary = "the new role",
                                   .required = true,
                                   .positional = true,
                                   .choices = (const char *const[]){"user", "administrator", NULL}};
static const osf_parameter token_name = {
    .name = "name", .summary = "what the token is for", .required = true, .positional = true};
static const osf_parameter holder = {.name = "user", .summary = "whom it stands for; unless given, the caller"};
static const osf_parameter application = {
    .name = "application", .summary = "it may do everything, and act for anybody", .type = OSF_PARAMETER_BOOLEAN};
static const osf_parameter days = {.name = "days",
                                   .summary = "how long it lasts; unless given, until revoked",
                                   .type = OSF_PARAMETER_INTEGER,
                                   .least = 1,
                                   .most = DAYS_MAX};
static const osf_parameter only_user = {.name = "user", .summary = "only those of this user", .positional = true};
static const osf_parameter token_id = {
    .name = "token", .summary = "the token's id, not its secret", .required = true, .positional = true};

#define TOKEN_MEMBERS "token, name, user?, role, created: time, expires: time?"

const osv_operation osv_account_operations[] = {
    {{.name = "set-password",
      .route = "PUT /users/{user}/password",
      .summary = "set a password, and end the user's other sessions and tokens",
      .parameters = OSP_PARAMETERS(&user, &password, &current_password),
      .access = OSF_ACCESS_USER,
      .changes = true},
     .run = set_password,
     .typed = &(const osf_operation){.name = "set-password",
                                     .summary = "set a password from the terminal or the standard input",
                                     .parameters = OSP_PARAMETERS(&user)}},
    {{.name = "set-role",
      .route = "PUT /users/{user}/role",
      .summary = "set a role, and end the user's sessions and tokens",
      .parameters = OSP_PARAMETERS(&user, &role),
      .changes = true},
     .run = set_role},
    {{.name = "administrators",
      .route = "GET /administrators",
      .summary = "list the users who are administrators",
      .parameters = (const osf_parameter *const[]){NULL},
      .result = "administrators: [name]"},
     .run = list_administrators},
    {{.name = "create-token",
      .route = "POST /tokens",
      .summary = "make a token for the HTTP API, and show its secret once",
      .parameters = OSP_PARAMETERS(&token_name, &holder, &application, &days),
      .result = TOKEN_MEMBERS ", secret",
      .access = OSF_ACCESS_USER,
      .changes = true},
     .run = create_token},
    {{.name = "tokens",
      .route = "GET /tokens",
      .summary = "list the tokens",
      .parameters = OSP_PARAMETERS(&only_user),
      .result = "tokens: [{" TOKEN_MEMBERS "}]",
      .access = OSF_ACCESS_USER},
     .run = list_tokens},
    {{.name = "revoke-token",
      .route = "DELETE /tokens/{token}",
      .summary = "revoke a token",
      .parameters = OSP_PARAMETERS(&token_id),
      .access = OSF_ACCESS_USER,
      .changes = true},
     .run = revoke_token},
    {.run = NULL},
};
