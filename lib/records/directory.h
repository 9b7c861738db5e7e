/* The store's directory, for the services that keep rows in it. */
#ifndef OSF_RECORDS_DIRECTORY_H
#define OSF_RECORDS_DIRECTORY_H

#include <osflow/sys/store.h>

/* The kinds of rows. */
#define OSF_KIND_CREDENTIAL "credential" /* name: "KIND:KEY"; item: the user; data: value, expires */
#define OSF_KIND_USER "user"             /* data: email, display-name */
#define OSF_KIND_GROUP "group"           /* no data */
#define OSF_KIND_MEMBER "member"         /* name: the user; item: the group */
#define OSF_KIND_SUBSTITUTE "substitute" /* name: the substitute; item: who is absent; data: periods by workflow */
#define OSF_KIND_DEPLOYMENT "deployment" /* name: the workflow; item: the version; data: file, size, time */

/* A store without a directory has an empty one, which cannot be changed. */
osf_status osf_directory_list(osf_store *store, osf_directory_range range, osf_arena *arena, osf_array *rows,
                              osf_error **err);
osf_status osf_directory_drop(osf_store *store, const osf_directory_row *patterns, size_t count, osf_error **err);

/* Add or replace `row`, with `data` unless that is NULL. */
osf_status osf_directory_put(osf_store *store, osf_directory_row row, osf_map *data, osf_arena *arena, osf_error **err);

/* *row is the first that fits `pattern`, or NULL. */
osf_status osf_directory_find(osf_store *store, osf_directory_row pattern, osf_arena *arena,
                              const osf_directory_row **row, osf_error **err);

/* The data of `row`; an empty map if it has none or is NULL. */
osf_status osf_directory_data(const osf_directory_row *row, osf_arena *arena, osf_map **data, osf_error **err);

#endif
