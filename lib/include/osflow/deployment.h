/* The definitions that the database factory serves from the store. All of this is thread-safe. */
#ifndef OSFLOW_DEPLOYMENT_H
#define OSFLOW_DEPLOYMENT_H

#include <osflow/configuration.h>

typedef struct osf_deployment {
    const char *name;
    int64_t version;
    const char *file; /**< the name of the file that it came from, or NULL */
    size_t size;
    osf_time time;
} osf_deployment;

typedef struct osf_deployments {
    size_t count;
    const osf_deployment *const *items;
} osf_deployments;

/**
 * Check the `size` bytes at `source` and make them the newest version of a workflow, for every process within 200 ms.
 * The same bytes again give the same version.
 *
 * @param name NULL for the one that the definition gives itself, or else that of `file` without its extension
 * @param file where the bytes came from; or NULL
 * @return OSF_EDEFINITION; OSF_ECONFIG if the configuration would not take the workflow from a database factory.
 */
OSF_API osf_status osf_deployment_add(osf_configuration *configuration, const char *name, const char *file,
                                      const void *source, size_t size, osf_deployment **deployment, osf_error **err);

/** The same with the bytes of the file at `path`. */
OSF_API osf_status osf_deployment_add_file(osf_configuration *configuration, const char *name, const char *path,
                                           osf_deployment **deployment, osf_error **err);

/** Those of the workflow `name`, or of all for NULL; by name, then version. */
OSF_API osf_status osf_deployment_list(osf_configuration *configuration, const char *name,
                                       osf_deployments **deployments, osf_error **err);

/** The bytes that were deployed as `version`, 0 being the newest. */
OSF_API osf_status osf_deployment_source(osf_configuration *configuration, const char *name, int64_t version,
                                         osf_span **source, osf_error **err);

/**
 * Take a version out of service, so that the newest of the rest serves. Its number is never given to other bytes.
 *
 * @return OSF_ENOTFOUND; OSF_ESTATE while an instance that has not ended is on it.
 */
OSF_API osf_status osf_deployment_remove(osf_configuration *configuration, const char *name, int64_t version,
                                         osf_error **err);

#endif
