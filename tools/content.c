/* The bytes that operations take and give, as files. */
#include "tools/program.h"

#include <errno.h>
#include <unistd.h>

static osf_status read_all(osf_arena *arena, FILE *file, const char *path, osf_span *bytes, osf_error **err)
{
    osf_buffer all = {.arena = arena};
    char block[BUFSIZ];

    for (size_t size; all.size <= OSF_VALUE_MAX && (size = fread(block, 1, sizeof block, file)) > 0;)
        osf_buffer_append(&all, block, size);
    if (ferror(file))
        return osf_fail(err, OSF_EARGUMENT, "cannot read %s: %s", path, strerror(errno));
    if (all.size > OSF_VALUE_MAX)
        return osf_fail(err, OSF_ELIMIT, "%s is larger than %ld MiB", path, OSF_VALUE_MAX >> 20);
    *bytes = (osf_span){osf_buffer_finish(&all), all.size};
    return bytes->data ? OSF_OK : OSF_ENOMEM;
}

osf_status osp_read_file(osf_arena *arena, const char *path, osf_span *bytes, osf_error **err)
{
    bool is_piped = strcmp(path, "-") == 0;
    FILE *file = is_piped ? stdin : fopen(path, "re");

    if (!file)
        return osf_fail(err, errno == ENOENT ? OSF_ENOTFOUND : OSF_EARGUMENT, "cannot read %s: %s", path,
                        strerror(errno));

    osf_status status = read_all(arena, file, path, bytes, err);
    if (!is_piped)
        fclose(file);
    return status;
}

static osf_status load(osp_invocation *invocation, const char *member, const char *path, osf_error **err)
{
    bool is_piped = strcmp(path, "-") == 0;
    const char *slash = strrchr(path, '/');
    osf_value content = {.type = OSF_BYTES};

    OSF_TRY(osp_read_file(invocation->arena, path, &content.as.bytes, err));
    if (!is_piped && osf_operation_parameter(invocation->verb, "name") && !osf_map_has(invocation->members, "name"))
        OSF_TRY(osf_map_set(invocation->members, "name", osf_text(slash ? slash + 1 : path)));
    return osf_map_set(invocation->members, member, content);
}

osf_status osp_load_content(osp_invocation *invocation, osf_error **err)
{
    for (const osf_parameter *const *at = invocation->verb->parameters; *at; at++) {
        const char *path = osf_value_text(osf_map_get(invocation->members, (*at)->name));
        if ((*at)->type == OSF_PARAMETER_BYTES && path)
            OSF_TRY(load(invocation, (*at)->name, path, err));
    }
    return OSF_OK;
}

osf_status osp_print_content(osf_span content, osf_error **err)
{
    if (isatty(STDOUT_FILENO))
        return osf_fail(err, OSF_EARGUMENT, "the bytes could upset a terminal; redirect them with >FILE");
    fwrite(content.data, 1, content.size, stdout);
    return OSF_OK;
}
