#include "lib/basics/file.h"

#include "lib/basics/arena.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <locale.h>
#include <osflow/sys/store.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* The coarsest times that a file system keeps are FAT's two seconds. */
enum { SETTLED_SECONDS = 3 };

osf_status osf_path_resolve(osf_arena *arena, const char *directory, const char *path, const char **absolute)
{
    char working[PATH_MAX];

    if (path[0] != '/' && !directory)
        directory = getcwd(working, sizeof working);
    /* If the working directory is gone, the path stays as it is, and opening it says so. */
    if (path[0] == '/' || !directory)
        return osf_arena_keep(arena, path, absolute);
    while (path[0] == '.' && (path[1] == '/' || path[1] == '\0'))
        path += 1 + strspn(path + 1, "/");

    bool joined = path[0] == '\0' || directory[strlen(directory) - 1] == '/';
    *absolute = osf_arena_format(arena, "%s%s%s", directory, joined ? "" : "/", path);
    return *absolute ? OSF_OK : OSF_ENOMEM;
}

const char *osf_path_directory(osf_arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? osf_arena_copy(arena, path, (size_t)(slash - path) + 1) : ".";
}

static osf_status cannot_read(const char *path, osf_status failure, osf_error **err)
{
    int cause = errno;
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);

    if (!plain)
        return OSF_ENOMEM;
    osf_fail_at(err, failure, path, 0, "cannot read the file: %s", strerror_l(cause, plain));
    freelocale(plain);
    return failure;
}

static osf_status read_open_file(osf_arena *arena, int file, const char *path, osf_status failure, osf_span *bytes,
                                 osf_error **err)
{
    struct stat about;

    if (fstat(file, &about) != 0)
        return cannot_read(path, failure, err);
    if (!S_ISREG(about.st_mode))
        return osf_fail_at(err, failure, path, 0, "cannot read the file: it is %s",
                           S_ISDIR(about.st_mode) ? "a directory" : "a pipe or a device");
    if (about.st_size > OSF_SOURCE_MAX)
        return osf_fail_at(err, failure, path, 0, "the file is larger than the limit of %ld MiB", OSF_SOURCE_MAX >> 20);

    char *data = osf_arena_take(arena, (size_t)about.st_size + 1);
    size_t size = 0;
    if (!data)
        return OSF_ENOMEM;
    while (size < (size_t)about.st_size) {
        ssize_t got = read(file, data + size, (size_t)about.st_size - size);
        if (got == 0)
            break;
        if (got > 0)
            size += (size_t)got;
        else if (errno != EINTR)
            return cannot_read(path, failure, err);
    }
    data[size] = '\0';
    *bytes = (osf_span){data, size};
    return OSF_OK;
}

osf_status osf_file_read(osf_arena *arena, const char *path, osf_status failure, osf_span *bytes, osf_error **err)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK); /* a pipe would make it wait */

    if (file < 0)
        return cannot_read(path, failure, err);

    osf_status status = read_open_file(arena, file, path, failure, bytes, err);
    close(file);
    return status;
}

/* The time of the last status change is the one that nobody can set back. */
const char *osf_file_stamp(osf_arena *arena, const char *path)
{
    struct stat about;

    if (stat(path, &about) != 0 || time(NULL) - about.st_ctim.tv_sec < SETTLED_SECONDS)
        return NULL;
    return osf_arena_format(arena, "%ju %ju %jd %jd.%ld %jd.%ld", (uintmax_t)about.st_dev, (uintmax_t)about.st_ino,
                            (intmax_t)about.st_size, (intmax_t)about.st_mtim.tv_sec, about.st_mtim.tv_nsec,
                            (intmax_t)about.st_ctim.tv_sec, about.st_ctim.tv_nsec);
}
