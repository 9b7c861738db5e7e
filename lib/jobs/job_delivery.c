#include "lib/jobs/job_delivery.h"

#ifdef HAVE_CURL

#include "lib/basics/curl.h"
#include "lib/jobs/job.h"

#include <fcntl.h>

#define SET(option, value) osf_curl.easy_setopt(handle, CURLOPT_##option, value)

typedef struct transfer {
    const osf_endpoint *endpoint;
    const osf_parcel *parcel;
    long timeout;
    struct curl_slist *lines;
    osf_span unsent;
    char cause[CURL_ERROR_SIZE];
} transfer;

static size_t give_content(char *buffer, size_t one, size_t room, void *state)
{
    osf_span *unsent = state;
    size_t size = unsent->size < room ? unsent->size : room;

    memcpy(buffer, unsent->data, size);
    *unsent = (osf_span){unsent->data + size, unsent->size - size};
    return size;
}

static size_t discard(const char *data, size_t one, size_t size, void *state)
{
    return size;
}

static int close_on_exec(void *unused, curl_socket_t socket, curlsocktype purpose)
{
    return fcntl(socket, F_SETFD, FD_CLOEXEC) == 0 ? CURL_SOCKOPT_OK : CURL_SOCKOPT_ERROR;
}

static bool prepare_mail(CURL *handle, transfer *t)
{
    return !(SET(PROTOCOLS_STR, "smtp,smtps") || SET(MAIL_FROM, t->parcel->sender) || SET(MAIL_RCPT, t->lines) ||
             SET(USE_SSL, (long)(t->endpoint->needs_tls ? CURLUSESSL_ALL : CURLUSESSL_NONE)) || SET(UPLOAD, 1L) ||
             SET(READFUNCTION, give_content) || SET(READDATA, &t->unsent));
}

static bool prepare_post(CURL *handle, transfer *t)
{
    return !(SET(PROTOCOLS_STR, "http,https") || SET(USERAGENT, PACKAGE_NAME "/" PACKAGE_VERSION) ||
             SET(HTTPHEADER, t->lines) || SET(POSTFIELDSIZE, (long)t->unsent.size) || SET(POSTFIELDS, t->unsent.data));
}

/* It goes where the configuration says and nowhere else: through no proxy of the environment's, after no redirect. */
static CURLcode perform(CURL *handle, transfer *t)
{
    const osf_endpoint *to = t->endpoint;

    if (SET(URL, to->url) || SET(PROXY, "") || SET(NOSIGNAL, 1L) || SET(TIMEOUT, t->timeout) ||
        SET(ERRORBUFFER, t->cause) || SET(WRITEFUNCTION, discard) || SET(SOCKOPTFUNCTION, close_on_exec) ||
        SET(USERNAME, to->user) || SET(PASSWORD, to->password) || (to->ca_file && SET(CAINFO, to->ca_file)) ||
        !(t->parcel->sender ? prepare_mail : prepare_post)(handle, t))
        return CURLE_FAILED_INIT;
    return osf_curl.easy_perform(handle);
}

void osf_courier_release(osf_courier *courier)
{
    if (courier->handle)
        osf_curl.easy_cleanup(courier->handle);
    courier->handle = NULL;
}

/* Each POST sets all options anew, except that none brings the system's certificates back. */
static CURL *handle_for(osf_courier *courier, const osf_endpoint *endpoint)
{
    if (courier->ca_file != endpoint->ca_file)
        osf_courier_release(courier);
    courier->ca_file = endpoint->ca_file;
    if (!courier->handle)
        courier->handle = osf_curl.easy_init();
    return courier->handle;
}

osf_status osf_parcel_send(osf_delivery *delivery, const osf_endpoint *endpoint, const osf_parcel *parcel,
                           osf_error **err)
{
    int lease = osf_job_settings_of(delivery->engine)->lease;
    size_t count = parcel->lines.count;
    transfer t = {.endpoint = endpoint,
                  .parcel = parcel,
                  .timeout = endpoint->timeout < lease ? endpoint->timeout : lease,
                  .lines = OSF_NEW_ARRAY(delivery->arena, struct curl_slist, count),
                  .unsent = parcel->content};
    osf_courier for_mail = {0}; /* servers limit the mails in one session */
    long code = 0;

    if (!osf_curl_load())
        return osf_fail(err, OSF_ECONFIG, "mail and webhooks need libcurl 7.85 or later; install it");

    CURL *handle = t.lines ? handle_for(parcel->sender ? &for_mail : delivery->courier, endpoint) : NULL;
    if (!handle)
        return OSF_ENOMEM;
    for (size_t i = 0; i < count; i++)
        t.lines[i] = (struct curl_slist){parcel->lines.items[i], i + 1 < count ? &t.lines[i + 1] : NULL};

    CURLcode outcome = perform(handle, &t);
    osf_curl.easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &code);
    SET(ERRORBUFFER, NULL);
    osf_courier_release(&for_mail);
    delivery->is_hopeless = parcel->sender && code / 100 == 5;
    if (outcome != CURLE_OK)
        return osf_fail(err, OSF_EHANDLER, "cannot send it: %s", *t.cause ? t.cause : osf_curl.easy_strerror(outcome));
    if (!parcel->sender && code / 100 != 2)
        return osf_fail(err, OSF_EHANDLER, "the server answers with HTTP status %ld", code);
    return OSF_OK;
}

#else

void osf_courier_release(osf_courier *courier)
{
}

osf_status osf_parcel_send(osf_delivery *delivery, const osf_endpoint *endpoint, const osf_parcel *parcel,
                           osf_error **err)
{
    return osf_fail(err, OSF_ECONFIG, "this build of osflow has no mail or webhooks; build it with libcurl");
}

#endif
