#include "tools/server/secrets.h"

#include <pthread.h>
#include <sodium.h>
#include <stdlib.h>
#include <time.h>

enum { SECRET_BYTES = sizeof(osv_hex) / 2, CACHE_SIZE = 1024, CACHE_TICKS = 1000000 };

typedef struct known_caller {
    int64_t asked; /* in ticks, before the store was read */
    osf_principal_role role;
    osv_hex key;
    char name[OSF_NAME_MAX + 1];
} known_caller;

/* The lock guards both. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static known_caller cache[CACHE_SIZE];
static int64_t forgotten;

static osv_hex hex_of(const unsigned char *bytes)
{
    osv_hex hex;

    sodium_bin2hex(hex.text, sizeof hex.text, bytes, SECRET_BYTES);
    return hex;
}

osv_hex osv_new_secret(void)
{
    unsigned char bytes[SECRET_BYTES];

    randombytes_buf(bytes, sizeof bytes);
    return hex_of(bytes);
}

osv_hex osv_digest(const char *purpose, const char *text)
{
    unsigned char bytes[SECRET_BYTES];
    crypto_generichash_state state;

    crypto_generichash_init(&state, NULL, 0, sizeof bytes);
    crypto_generichash_update(&state, (const unsigned char *)purpose, strlen(purpose) + 1);
    crypto_generichash_update(&state, (const unsigned char *)text, strlen(text));
    crypto_generichash_final(&state, bytes, sizeof bytes);
    return hex_of(bytes);
}

bool osv_hex_equal(osv_hex expected, const char *given)
{
    return given && strlen(given) == sizeof expected - 1 && sodium_memcmp(expected.text, given, sizeof expected) == 0;
}

osf_time osv_now(void)
{
    return (osf_time)time(NULL) * 1000;
}

osf_status osv_stored_value(const osv_exchange *exchange, const char *kind, const char *key, const char **value,
                            osf_error **err)
{
    osf_credential *credential;
    osf_status status = osf_credential_get(exchange->server->configuration, kind, key, &credential, err);

    *value = NULL;
    if (status == OSF_ENOTFOUND) {
        osf_error_free(*err);
        *err = NULL;
        return OSF_OK;
    }
    OSF_TRY(status);
    *value = osf_arena_copy(exchange->arena, credential->value, strlen(credential->value));
    osf_free(credential);
    return *value ? OSF_OK : OSF_ENOMEM;
}

static osf_principal_role role_called(const char *name)
{
    for (osf_principal_role role = OSF_AS_USER; name && osf_principal_role_name(role); role++)
        if (strcmp(osf_principal_role_name(role), name) == 0)
            return role;
    return OSF_AS_USER;
}

osf_status osv_stored_role(const osv_exchange *exchange, const char *user, osf_principal_role *role, osf_error **err)
{
    const char *name;

    OSF_TRY(osv_stored_value(exchange, OSV_ROLE, user, &name, err));
    *role = role_called(name);
    return OSF_OK;
}

osf_status osv_read_grant(osf_arena *arena, const osf_credential *credential, osf_map **grant, osf_principal_role *role,
                          osf_error **err)
{
    osf_value value;

    OSF_TRY(osf_value_from_json(arena, credential->value, strlen(credential->value), &value, err));
    *grant = value.type == OSF_MAP ? value.as.map : NULL;
    *role = role_called(osf_value_text(osf_map_get(*grant, "role")));
    return OSF_OK;
}

static known_caller *slot_of(const char *key)
{
    return &cache[strtoul(key + sizeof(osv_hex) - 5, NULL, 16) % CACHE_SIZE];
}

static bool recall(const char *key, known_caller *known)
{
    int64_t oldest = known->asked - CACHE_TICKS;
    const known_caller *slot = slot_of(key);

    pthread_mutex_lock(&lock);
    bool is_fresh = slot->asked > oldest && slot->asked > forgotten && osv_hex_equal(slot->key, key);
    if (is_fresh)
        *known = *slot;
    pthread_mutex_unlock(&lock);
    return is_fresh;
}

static osf_status look_up(const osv_exchange *exchange, known_caller *known, osf_error **err)
{
    const osv_caller *caller = &exchange->caller;
    osf_credential *credential;
    osf_map *grant;

    OSF_TRY(osf_credential_get(exchange->server->configuration, caller->kind, caller->key, &credential, err));
    snprintf(known->key.text, sizeof known->key, "%s", caller->key);
    snprintf(known->name, sizeof known->name, "%s", credential->user);

    osf_status status = osv_read_grant(exchange->arena, credential, &grant, &known->role, err);
    osf_free(credential);
    OSF_TRY(status);
    pthread_mutex_lock(&lock);
    *slot_of(caller->key) = *known;
    pthread_mutex_unlock(&lock);
    return OSF_OK;
}

osf_status osv_identify(osv_exchange *exchange, bool may_be_stale, osf_error **err)
{
    osv_caller *caller = &exchange->caller;
    known_caller known = {.asked = osv_ticks()};

    if (!may_be_stale || !recall(caller->key, &known))
        OSF_TRY(look_up(exchange, &known, err));
    caller->role = known.role;
    if (known.role == OSF_AS_APPLICATION)
        return OSF_OK;
    return (caller->name = osf_arena_copy(exchange->arena, known.name, strlen(known.name))) ? OSF_OK : OSF_ENOMEM;
}

void osv_forget_callers(void)
{
    pthread_mutex_lock(&lock);
    forgotten = osv_ticks();
    pthread_mutex_unlock(&lock);
}
