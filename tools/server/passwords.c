/*
 * Hashing passwords, and limiting guesses. Attempts count against the name tried, whether or not it exists. A browser
 * in which the user has signed in before has a count of its own, so that strangers cannot lock it out.
 */
#include "tools/server/secrets.h"

#include <pthread.h>
#include <sodium.h>

enum { SHORTEST = 10, LONGEST = 1000, ATTEMPTS_MAX = 10, WINDOW_MINUTES = 15, HASHES_AT_ONCE = 2, WAITING_MAX = 32 };

/* A hash takes 64 MiB and a core, so requests take turns. The lock guards both counts. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t turn_ended = PTHREAD_COND_INITIALIZER;
static int hashing, waiting;

static osf_status begin_turn(osv_exchange *exchange, bool is_known, osf_error **err)
{
    pthread_mutex_lock(&lock);

    bool has_room = is_known || waiting < WAITING_MAX;
    waiting++;
    while (has_room && hashing == HASHES_AT_ONCE)
        pthread_cond_wait(&turn_ended, &lock);
    waiting--;
    hashing += has_room;
    pthread_mutex_unlock(&lock);
    return has_room ? OSF_OK : osv_refuse(exchange, err, 503, "too many are signing in at once; try again");
}

static void end_turn(void)
{
    pthread_mutex_lock(&lock);
    hashing--;
    pthread_cond_signal(&turn_ended);
    pthread_mutex_unlock(&lock);
}

static bool compute_hash(char *hash, const char *password)
{
    return crypto_pwhash_str(hash, password, strlen(password), crypto_pwhash_OPSLIMIT_INTERACTIVE,
                             crypto_pwhash_MEMLIMIT_INTERACTIVE) == 0;
}

osf_status osv_hash_password(osv_exchange *exchange, const char *password, const char **hash, osf_error **err)
{
    char *text = OSF_NEW_ARRAY(exchange->arena, char, crypto_pwhash_STRBYTES);
    size_t characters = 0;

    for (const char *byte = password; *byte; byte++)
        characters += (*byte & 0xC0) != 0x80;
    if (characters < SHORTEST || characters > LONGEST)
        return osf_fail(err, OSF_EARGUMENT, "a password must have %d to %d characters", SHORTEST, LONGEST);
    OSF_TRY(text ? begin_turn(exchange, true, err) : OSF_ENOMEM);
    *hash = compute_hash(text, password) ? text : NULL;
    end_turn();
    return *hash ? OSF_OK : OSF_ENOMEM;
}

/* The cookie is an id and its digest under the password's salted hash, so it needs no record and ends with that. */
osf_status osv_remember_browser(osv_exchange *exchange, const char *hash)
{
    osv_hex id = osv_new_secret();
    osv_hex proof = osv_digest(hash, id.text);
    const char *value = osf_arena_format(exchange->arena, "%s%s", id.text, proof.text);

    return value ? osv_set_cookie(exchange, "osflow-browser", value, 365 * OSV_DAY) : OSF_ENOMEM;
}

/* Empty for a stranger. */
static osv_hex browser_of(const osv_exchange *exchange, const char *hash)
{
    const char *cookie = osv_cookie(exchange, "osflow-browser");
    osv_hex id;

    snprintf(id.text, sizeof id, "%s", cookie ? cookie : "");
    if (!cookie || !hash || !osv_hex_equal(osv_digest(hash, id.text), cookie + strlen(id.text)))
        id.text[0] = '\0';
    return id;
}

static osf_status check_failures(osv_exchange *exchange, const osf_credential *attempt, osf_error **err)
{
    osf_credentials *failures;
    osf_time first_end = attempt->expires;
    size_t count = 0;

    OSF_TRY(osf_credential_list(exchange->server->configuration, OSV_FAILURE, attempt->user, &failures, err));
    for (size_t i = 0; i < failures->count; i++) {
        const osf_credential *failure = failures->items[i];
        if (strcmp(failure->value, attempt->value) == 0 && strcmp(failure->key, attempt->key) != 0) {
            count++;
            first_end = failure->expires < first_end ? failure->expires : first_end;
        }
    }
    osf_free(failures);
    if (count < ATTEMPTS_MAX)
        return OSF_OK;

    int seconds = (int)((first_end - osv_now()) / 1000) + 1;
    OSF_TRY(osv_add_header(exchange, "Retry-After", "%d", seconds));
    return osv_refuse(exchange, err, 429, "too many wrong passwords; try again in %d minutes", seconds / 60 + 1);
}

/* The attempt is recorded before it is made, so that simultaneous ones, on any server, see each other. */
static osf_status verify(osv_exchange *exchange, const osf_credential *attempt, const char *password, const char **hash,
                         osf_error **err)
{
    osf_configuration *configuration = exchange->server->configuration;
    char unused[crypto_pwhash_STRBYTES];

    OSF_TRY(osf_credential_put(configuration, attempt, err));
    OSF_TRY(check_failures(exchange, attempt, err));
    /* A name without a password takes as long as one with. */
    if (!*hash)
        return compute_hash(unused, password) ? OSF_OK : OSF_ENOMEM;
    if (crypto_pwhash_str_verify(*hash, password, strlen(password)) == 0)
        return osf_credential_remove(configuration, OSV_FAILURE, attempt->key, attempt->user, err);
    *hash = NULL;
    return OSF_OK;
}

osf_status osv_try_password(osv_exchange *exchange, const char *user, const char *password, const char **hash,
                            osf_error **err)
{
    OSF_TRY(osv_stored_value(exchange, OSV_PASSWORD, user, hash, err));

    osv_hex key = osv_new_secret();
    osv_hex browser = browser_of(exchange, *hash);
    osf_credential attempt = {OSV_FAILURE, key.text, user, browser.text, osv_now() + WINDOW_MINUTES * OSV_MINUTE};

    /* A refused attempt is not recorded, and so does not prolong the wait. */
    OSF_TRY(check_failures(exchange, &attempt, err));
    OSF_TRY(begin_turn(exchange, *browser.text, err));

    osf_status status = verify(exchange, &attempt, password, hash, err);
    end_turn();
    return status;
}
