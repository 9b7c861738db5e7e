/*
 * A place in the store for what a server knows about signing in, shared by all servers on that store. The library
 * hashes nothing and reads no value: give it only hashes of secrets. Records go with their user, and copies and exports
 * carry them. All of this is thread-safe. A server might keep:
 *
 *   kind        key                  user          value                     expires
 *   "account"   the user's name      the same      password hash and role    never
 *   "session"   hash of the cookie   who it is     role and CSRF secret      soon
 *   "token"     hash of the token    who it is     role and a description    as asked
 *   "failure"   random               name tried    ""                        when it stops counting
 *
 * Nothing is updated in place. To count attempts over several servers, put a "failure" before checking the password,
 * refuse if osf_credential_list() then gives too many, and remove them after a success. Remove a user's sessions when
 * their password or role changes. Call osf_credential_sweep() now and then.
 */
#ifndef OSFLOW_CREDENTIAL_H
#define OSFLOW_CREDENTIAL_H

#include <osflow/configuration.h>

/** The most bytes in the value of a credential. */
#define OSF_CREDENTIAL_MAX 4096

typedef struct osf_credential {
    const char *kind;  /**< a word without a colon */
    const char *key;   /**< belongs to one user within its kind. With the kind, less than OSF_NAME_MAX bytes */
    const char *user;  /**< who need not be in the store */
    const char *value; /**< any text */
    osf_time expires;  /**< from then on it is not found; 0 for never */
} osf_credential;

typedef struct osf_credentials {
    size_t count;
    const osf_credential *const *items;
} osf_credentials;

/** Add a record, or replace the one with this kind, key and user. */
OSF_API osf_status osf_credential_put(osf_configuration *configuration, const osf_credential *credential,
                                      osf_error **err);

/** One indexed read. @return OSF_ENOTFOUND if there is none, or it has expired. */
OSF_API osf_status osf_credential_get(osf_configuration *configuration, const char *kind, const char *key,
                                      osf_credential **credential, osf_error **err);

/** Those of a kind that have not expired, by key: all, or unless `user` is NULL only theirs. */
OSF_API osf_status osf_credential_list(osf_configuration *configuration, const char *kind, const char *user,
                                       osf_credentials **credentials, osf_error **err);

/** Remove those of a kind with this key and this user, of which one may be NULL for any. There need be none. */
OSF_API osf_status osf_credential_remove(osf_configuration *configuration, const char *kind, const char *key,
                                         const char *user, osf_error **err);

/** Remove all that have expired. */
OSF_API osf_status osf_credential_sweep(osf_configuration *configuration, osf_error **err);

#endif
