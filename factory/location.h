/* Where a list of workflows or a definition is: an absolute path, or an http: or https: URL. */
#ifndef OSF_FACTORY_LOCATION_H
#define OSF_FACTORY_LOCATION_H

#include <osflow/sys/support.h>
#include <stdatomic.h>

typedef struct osf_download {
    osf_arena *arena;
    const char *location;
    const char *known_stamp; /* or NULL */
    osf_status failure;      /* the status to fail with */
    int timeout_seconds;
    const atomic_bool *interrupted;

    const char *shown; /* the location as messages may show it, without credentials or query */
    osf_span bytes;    /* left empty, with NULL data, if the known stamp still holds */
    const char *stamp;
} osf_download;

bool osf_location_is_remote(const char *location);

/* Whether `text` starts with a scheme, such as "file:". */
bool osf_location_is_url(const char *text);

/*
 * The location of `text`, a path or a URL, as seen from the location `base`: a file, or a directory with its last
 * slash. If it cannot be one, *flaw says why, to follow "the location" in a sentence.
 */
osf_status osf_location_resolve(osf_arena *arena, const char *base, const char *text, const char **location,
                                const char **flaw);

osf_status osf_location_read(osf_download *download, osf_error **err);

/* The part of osf_location_read() that needs libcurl. */
osf_status osf_http_get(osf_download *download, osf_error **err);

#endif
