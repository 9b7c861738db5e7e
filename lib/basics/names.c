#include "lib/basics/names.h"

#include <string.h>

static const char *const spaces[] = {" ", "\t", "\r", "\n", "\u00a0", "\u3000", NULL};
static const char *const separators[] = {"、", ",", "，", NULL};

/* The size of the mark that `text` starts with, or 0. */
static size_t size_at(const char *text, const char *const *marks)
{
    for (; *marks; marks++)
        if (*text == **marks && strncmp(text, *marks, strlen(*marks)) == 0)
            return strlen(*marks);
    return 0;
}

char *osf_next_name(char **rest, bool are_users)
{
    char *name = *rest;
    size_t separator = 0;

    while (size_at(name, spaces))
        name += size_at(name, spaces);

    char *at = name;
    char *end = name;
    while (*at && !(separator = size_at(at, are_users ? separators : separators + 1))) {
        size_t space = size_at(at, spaces);
        at += space ? space : 1;
        end = space ? end : at;
    }
    *rest = separator ? at + separator : NULL;
    *end = '\0';
    return name;
}
