/* A conditional GET. */
#include "factory/location.h"

#ifdef HAVE_CURL

#include "lib/basics/curl.h"
#include "lib/basics/text.h"

#include <osflow/sys/store.h>

enum { MOST_REDIRECTS = 5, HTTP_OK = 200, HTTP_NOT_MODIFIED = 304 };

typedef struct transfer {
    osf_download *download;
    osf_buffer body;
    bool too_large;
} transfer;

static size_t on_body(const char *data, size_t one, size_t size, void *state)
{
    transfer *t = state;

    t->too_large = t->body.size + size > OSF_SOURCE_MAX;
    if (!t->too_large)
        osf_buffer_append(&t->body, data, size);
    return t->too_large || t->body.failed ? 0 : size;
}

static int on_progress(void *state, curl_off_t expected, curl_off_t received, curl_off_t to_send, curl_off_t sent)
{
    return *((transfer *)state)->download->interrupted;
}

static const char *header(CURL *handle, const char *name)
{
    struct curl_header *found;

    return osf_curl.easy_header(handle, name, 0, CURLH_HEADER, -1, &found) == CURLHE_OK &&
                   !strpbrk(found->value, "\r\n")
               ? found->value
               : NULL;
}

/*
 * A stamp is the location, a line break, and the header that makes the next request conditional. A time counts whole
 * seconds, so it is no proof if the answer was sent within that same second.
 */
static const char *stamp_of(CURL *handle, const osf_download *download)
{
    const char *tag = header(handle, "ETag");
    const char *changed = header(handle, "Last-Modified");
    const char *sent = header(handle, "Date");

    if (tag)
        return osf_arena_format(download->arena, "%s\nIf-None-Match: %s", download->location, tag);
    if (changed && !(sent && osf_text_equal(sent, changed)))
        return osf_arena_format(download->arena, "%s\nIf-Modified-Since: %s", download->location, changed);
    return NULL;
}

static char *condition_of(const osf_download *download)
{
    const char *stamp = download->known_stamp;
    size_t size = strlen(download->location);

    return stamp && strncmp(stamp, download->location, size) == 0 && stamp[size] == '\n' ? (char *)stamp + size + 1
                                                                                         : NULL;
}

static CURLcode perform(CURL *handle, transfer *t, struct curl_slist *headers)
{
    const osf_download *download = t->download;
    bool secure = download->location[strlen("http")] != ':';

    if (osf_curl.easy_setopt(handle, CURLOPT_URL, download->location) ||
        osf_curl.easy_setopt(handle, CURLOPT_PROTOCOLS_STR, "http,https") ||
        osf_curl.easy_setopt(handle, CURLOPT_REDIR_PROTOCOLS_STR, secure ? "https" : "http,https") ||
        osf_curl.easy_setopt(handle, CURLOPT_FOLLOWLOCATION, 1L) ||
        osf_curl.easy_setopt(handle, CURLOPT_MAXREDIRS, (long)MOST_REDIRECTS) ||
        osf_curl.easy_setopt(handle, CURLOPT_NOSIGNAL, 1L) ||
        osf_curl.easy_setopt(handle, CURLOPT_TIMEOUT, (long)download->timeout_seconds) ||
        osf_curl.easy_setopt(handle, CURLOPT_MAXFILESIZE, OSF_SOURCE_MAX) ||
        osf_curl.easy_setopt(handle, CURLOPT_USERAGENT, PACKAGE_NAME "/" PACKAGE_VERSION) ||
        osf_curl.easy_setopt(handle, CURLOPT_HTTPHEADER, headers) ||
        osf_curl.easy_setopt(handle, CURLOPT_WRITEFUNCTION, on_body) ||
        osf_curl.easy_setopt(handle, CURLOPT_WRITEDATA, t) ||
        osf_curl.easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, on_progress) ||
        osf_curl.easy_setopt(handle, CURLOPT_XFERINFODATA, t) || osf_curl.easy_setopt(handle, CURLOPT_NOPROGRESS, 0L))
        return CURLE_FAILED_INIT;
    return osf_curl.easy_perform(handle);
}

static osf_status get(CURL *handle, osf_download *download, osf_error **err)
{
    transfer t = {.download = download, .body.arena = download->arena};
    struct curl_slist condition = {condition_of(download), NULL};
    CURLcode outcome = perform(handle, &t, condition.data ? &condition : NULL);
    long code = 0;

    if (!osf_buffer_finish(&t.body) || outcome == CURLE_OUT_OF_MEMORY)
        return OSF_ENOMEM;
    if (t.too_large || outcome == CURLE_FILESIZE_EXCEEDED)
        return osf_fail_at(err, download->failure, download->shown, 0, "the answer is larger than the limit of %ld MiB",
                           OSF_SOURCE_MAX >> 20);
    if (outcome != CURLE_OK)
        return osf_fail_at(err, download->failure, download->shown, 0, "cannot fetch it: %s",
                           outcome == CURLE_UNSUPPORTED_PROTOCOL
                               ? "the server redirects to a protocol that is not allowed"
                               : osf_curl.easy_strerror(outcome));
    osf_curl.easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &code);
    if (code == HTTP_NOT_MODIFIED && condition.data)
        return OSF_OK;
    if (code != HTTP_OK)
        return osf_fail_at(err, download->failure, download->shown, 0, "the server answers with HTTP status %ld", code);
    download->bytes = (osf_span){t.body.data, t.body.size};
    download->stamp = stamp_of(handle, download);
    return OSF_OK;
}

osf_status osf_http_get(osf_download *download, osf_error **err)
{
    if (!osf_curl_load())
        return osf_fail_at(err, download->failure, download->shown, 0, "HTTP needs libcurl 7.85 or later; install it");

    CURL *handle = osf_curl.easy_init();
    if (!handle)
        return OSF_ENOMEM;
    osf_status status = get(handle, download, err);
    osf_curl.easy_cleanup(handle);
    return status;
}

#else

osf_status osf_http_get(osf_download *download, osf_error **err)
{
    return osf_fail_at(err, download->failure, download->shown, 0,
                       "this build of osflow has no HTTP; build it with libcurl, or name a file");
}

#endif
