#include "tools/program.h"
#include "tools/terminal.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static osf_status write_new(const char *path, const osp_file *sample, osf_error **err)
{
    FILE *file = fopen(path, "wxe");

    if (!file && errno == EEXIST)
        return osf_fail(err, OSF_ESTATE, "%s already exists, so nothing was written", path);
    if (!file)
        return osf_fail(err, OSF_ESTORE, "cannot create %s: %s", path, strerror(errno));

    bool written = fwrite(sample->data, 1, sample->size, file) == sample->size;
    if (fclose(file) == 0 && written)
        return OSF_OK;
    osf_fail(err, OSF_ESTORE, "cannot write %s: %s", path, strerror(errno));
    unlink(path);
    return OSF_ESTORE;
}

/* All the files or none. */
static osf_status write_samples(const osf_list *paths, osf_error **err)
{
    for (size_t i = 0; osp_samples[i].name; i++) {
        osf_status status = write_new(osf_list_get(paths, i).as.text.data, &osp_samples[i], err);
        if (status != OSF_OK) {
            while (i-- > 0)
                unlink(osf_list_get(paths, i).as.text.data);
            return status;
        }
    }
    return OSF_OK;
}

static osf_status init(osp_invocation *invocation, osf_error **err)
{
    const char *directory = osf_value_text(osf_map_get(invocation->members, "directory"));
    osf_list *paths = osf_list_new(invocation->arena);
    osf_map *reply = osf_map_new(invocation->arena);

    if (invocation->config_path)
        return osf_fail(err, OSF_EARGUMENT, "init takes a directory rather than --config");
    for (const osp_file *sample = osp_samples; sample->name; sample++) {
        const char *path =
            directory ? osf_arena_format(invocation->arena, "%s/%s", directory, sample->name) : sample->name;
        OSF_TRY(path ? osf_list_add(paths, osf_text(path)) : OSF_ENOMEM);
    }
    OSF_TRY(osf_map_set(reply, "ok", osf_bool(true)));
    OSF_TRY(osf_map_set(reply, "files", osf_list_value(paths)));
    if (directory && mkdir(directory, 0777) != 0 && errno != EEXIST)
        return osf_fail(err, OSF_ESTORE, "cannot create the directory \"%s\": %s", directory, strerror(errno));
    OSF_TRY(write_samples(paths, err));
    if (invocation->json)
        return osp_print_json(invocation->arena, reply);
    for (size_t i = 0; i < osf_list_count(paths); i++)
        osp_print_line(stdout, "Wrote %s", osf_list_get(paths, i).as.text.data);
    osp_print_line(stdout, "Now try%s: osflow start leave days=5 --as ann", directory ? ", in that directory" : "");
    return OSF_OK;
}

static const osf_parameter place = {
    .name = "directory", .summary = "where to write; the working directory unless given", .positional = true};

const osp_command osp_init_command = {
    {.name = "init",
     .summary = "write a configuration for SQLite and the leave sample",
     .parameters = (const osf_parameter *const[]){&place, NULL},
     .result = "files: [path]"},
    init,
};
