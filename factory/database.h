/* The factory of deployed definitions. A deployment is a row of the directory that names a version among the sources.
 */
#ifndef OSF_FACTORY_DATABASE_H
#define OSF_FACTORY_DATABASE_H

#include <osflow/deployment.h>
#include <osflow/sys/factory.h>

extern const osf_factory_class osf_database_factory;

/* The item of a version's row, which sorts as the number does; NULL when out of memory. */
const char *osf_deployment_item(osf_arena *arena, int64_t version);

/* The row of that deployed version, 0 being the newest; or a bare OSF_ENOTFOUND. */
osf_status osf_deployment_find(osf_store *store, const char *name, int64_t version, osf_arena *arena,
                               const osf_directory_row **row, osf_error **err);

osf_status osf_deployment_version(const osf_directory_row *row, int64_t *version, osf_error **err);

/* Fill in the source of a deployment. */
osf_status osf_deployment_load(osf_store *store, const osf_directory_row *row, osf_arena *arena, osf_source *source,
                               osf_error **err);

#endif
