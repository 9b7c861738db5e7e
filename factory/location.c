#include "factory/location.h"

#include "lib/basics/file.h"
#include "lib/basics/text.h"

#include <stdlib.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

static bool has_scheme(const char *text, const char *scheme)
{
    char start[sizeof "https:"] = {0};

    memcpy(start, text, strnlen(text, strlen(scheme)));
    return osf_text_equal_any_case(start, scheme);
}

bool osf_location_is_remote(const char *location)
{
    return has_scheme(location, "http:") || has_scheme(location, "https:");
}

bool osf_location_is_url(const char *text)
{
    size_t size = strspn(text, LETTERS);

    return size > 1 && text[size] == ':';
}

/* Where the path of a remote location starts. */
static const char *after_authority(const char *url)
{
    const char *authority = strchr(url, ':') + 1;

    authority += strspn(authority, "/");
    return authority + strcspn(authority, "/?#");
}

static osf_status resolve_remote(osf_arena *arena, const char *base, const char *text, const char **location)
{
    osf_buffer url = {.arena = arena};

    if (!osf_location_is_remote(text)) {
        const char *path = after_authority(base);
        const char *slash = text[0] == '/' ? NULL : memrchr(path, '/', strcspn(path, "?#"));
        osf_buffer_append(&url, base, (size_t)((slash ? slash : path) - base));
        osf_buffer_text(&url, text[0] == '/' ? "" : "/");
    }
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        osf_buffer_format(&url, *at <= ' ' || *at >= 0x7F ? "%%%02X" : "%c", *at);
    *location = osf_buffer_finish(&url);
    return *location ? OSF_OK : OSF_ENOMEM;
}

/* The path in a file: URL, decoded in place; NULL if it names another machine. */
static char *path_of_url(char *url)
{
    char *path = url + strlen("file:");

    if (strncmp(path, "//localhost/", strlen("//localhost/")) == 0)
        path += strlen("//localhost");
    else if (strncmp(path, "//", 2) == 0)
        path = path[2] == '/' ? path + 2 : NULL;

    char *to = path;
    for (const char *from = path; from && *from; from++) {
        bool escaped = from[0] == '%' && strspn(from + 1, "0123456789abcdefABCDEF") >= 2;
        long byte = escaped ? strtol((char[]){from[1], from[2], '\0'}, NULL, 16) : 0;
        *to++ = (char)(byte ? byte : *from);
        from += byte ? 2 : 0;
    }
    if (to)
        *to = '\0';
    return path;
}

static const char *flaw_of(const char *base, const char *text)
{
    if (!*text)
        return "is empty";
    if (strspn(text, LETTERS) == 1 && text[1] == ':')
        return "names a Windows drive; write a path on this machine, or one relative to this file";
    if (osf_location_is_url(text) && !osf_location_is_remote(text) && !has_scheme(text, "file:"))
        return "must be a path, or a URL that starts with file:, http: or https:";
    if (has_scheme(text, "file:") && osf_location_is_remote(base))
        return "is a local file, which a list from a server may not name";
    return NULL;
}

osf_status osf_location_resolve(osf_arena *arena, const char *base, const char *text, const char **location,
                                const char **flaw)
{
    char *path = osf_text_trimmed(arena, text);

    if (!path)
        return OSF_ENOMEM;
    *flaw = flaw_of(base, path);
    if (*flaw)
        return OSF_OK;
    for (char *at = strchr(path, '\\'); at && !osf_location_is_remote(path); at = strchr(at, '\\'))
        *at = '/';
    if (osf_location_is_remote(path) || osf_location_is_remote(base))
        return resolve_remote(arena, base, path, location);
    if (has_scheme(path, "file:"))
        path = path_of_url(path);
    if (!path) {
        *flaw = "names another machine; a file: URL is file:///absolute/path or file:relative/path";
        return OSF_OK;
    }

    const char *directory = osf_path_directory(arena, base);
    return directory ? osf_path_resolve(arena, directory, path, location) : OSF_ENOMEM;
}

/* Up to the last @ anywhere, since people write passwords that hold / or ? without escaping them. */
static const char *without_secrets(osf_arena *arena, const char *url)
{
    int scheme_size = (int)strcspn(url, ":");
    const char *at_sign = strrchr(url, '@');
    const char *rest = at_sign ? at_sign + 1 : url + scheme_size + 1 + strspn(url + scheme_size + 1, "/");

    if (at_sign && strcspn(url, "?#") < (size_t)(at_sign - url))
        rest = "...";
    return osf_arena_format(arena, "%.*s://%.*s", scheme_size, url, (int)strcspn(rest, "?#"), rest);
}

osf_status osf_location_read(osf_download *download, osf_error **err)
{
    if (osf_location_is_remote(download->location)) {
        download->shown = without_secrets(download->arena, download->location);
        return download->shown ? osf_http_get(download, err) : OSF_ENOMEM;
    }
    download->shown = download->location;
    download->stamp = osf_file_stamp(download->arena, download->location);
    if (download->stamp && download->known_stamp && osf_text_equal(download->stamp, download->known_stamp))
        return OSF_OK;
    return osf_file_read(download->arena, download->location, download->failure, &download->bytes, err);
}
