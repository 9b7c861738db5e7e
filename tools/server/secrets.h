/* Passwords, sessions and tokens in the store, which holds only their hashes. */
#ifndef OSF_TOOLS_SERVER_SECRETS_H
#define OSF_TOOLS_SERVER_SECRETS_H

#include "tools/server/server.h"

/* The kinds of credentials, with their keys and values. */
#define OSV_PASSWORD "password" /* the user; the hash */
#define OSV_ROLE "role"         /* the user; "administrator". Others have no record. */
#define OSV_SESSION "session"   /* the secret's digest; {role} */
#define OSV_TOKEN "token"       /* the secret's digest; {role, name, created} */
#define OSV_FAILURE "failure"   /* random; the known browser that tried, or "" */

#define OSV_MINUTE ((osf_time)60 * 1000)
#define OSV_DAY (OSV_MINUTE * 60 * 24)

/* A secret or a digest: 160 bits in hexadecimal. */
typedef struct osv_hex {
    char text[41];
} osv_hex;

/* secrets.c */

osv_hex osv_new_secret(void);

/* Digests for different purposes tell nothing of each other. */
osv_hex osv_digest(const char *purpose, const char *text);

/* In constant time. `given` may be NULL. */
bool osv_hex_equal(osv_hex expected, const char *given);

osf_time osv_now(void);

/* *value is NULL if there is no such record. */
osf_status osv_stored_value(const osv_exchange *exchange, const char *kind, const char *key, const char **value,
                            osf_error **err);
osf_status osv_stored_role(const osv_exchange *exchange, const char *user, osf_principal_role *role, osf_error **err);

/* The value of a session or token. */
osf_status osv_read_grant(osf_arena *arena, const osf_credential *credential, osf_map **grant, osf_principal_role *role,
                          osf_error **err);

/*
 * Set the name and role of exchange->caller from the session or token with its `kind` and `key`; OSF_ENOTFOUND if there
 * is none. With `may_be_stale` the answer can be up to a second old.
 */
osf_status osv_identify(osv_exchange *exchange, bool may_be_stale, osf_error **err);

/* Have this server ask the store again for every caller. */
void osv_forget_callers(void);

/* passwords.c */

osf_status osv_hash_password(osv_exchange *exchange, const char *password, const char **hash, osf_error **err);

/* *hash is the user's stored hash if `password` is right, and otherwise NULL. Too many attempts fail with 429. */
osf_status osv_try_password(osv_exchange *exchange, const char *user, const char *password, const char **hash,
                            osf_error **err);

/* Give the browser a cookie that keeps its attempts apart from those of strangers. */
osf_status osv_remember_browser(osv_exchange *exchange, const char *hash);

/* sessions.c */

const char *osv_cookie(const osv_exchange *exchange, const char *name);
osf_status osv_set_cookie(osv_exchange *exchange, const char *name, const char *value, osf_time lifetime);

#endif
