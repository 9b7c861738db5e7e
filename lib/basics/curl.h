/* libcurl brings some thirty libraries with it, so it is loaded only when something needs it. */
#ifndef OSF_BASICS_CURL_H
#define OSF_BASICS_CURL_H

#ifdef HAVE_CURL

#include <curl/curl.h>
#include <stdbool.h>

#define OSF_CURL_FUNCTIONS(each) \
    each(global_init) each(easy_init) each(easy_setopt) each(easy_perform) each(easy_getinfo) each(easy_header) \
        each(easy_strerror) each(easy_cleanup)
#define OSF_CURL_DECLARE(name) __typeof__(curl_##name) *name;

/* Usable once osf_curl_load() has returned true. */
extern struct osf_curl {
    OSF_CURL_FUNCTIONS(OSF_CURL_DECLARE)
} osf_curl;

bool osf_curl_load(void);

#endif

#endif
