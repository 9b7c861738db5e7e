/* Paths, and whole files. */
#ifndef OSF_BASICS_FILE_H
#define OSF_BASICS_FILE_H

#include <osflow/sys/support.h>

/* `path` made absolute: relative to `directory`, which is absolute, or to the working directory if that is NULL. */
osf_status osf_path_resolve(osf_arena *arena, const char *directory, const char *path, const char **absolute);

/* The directory that holds the absolute `path`; NULL when out of memory. */
const char *osf_path_directory(osf_arena *arena, const char *path);

/* Read a regular file of up to OSF_SOURCE_MAX bytes. A failure has the status `failure` and names the file. */
osf_status osf_file_read(osf_arena *arena, const char *path, osf_status failure, osf_span *bytes, osf_error **err);

/*
 * Text that differs whenever the file's bytes do; take it before reading them. NULL if there is no telling: the file
 * is missing, or changed so lately that another change could leave its times as they are.
 */
const char *osf_file_stamp(osf_arena *arena, const char *path);

#endif
