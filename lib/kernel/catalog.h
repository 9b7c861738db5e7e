/* How the kernel finds definitions. The configuration provides it. */
#ifndef OSF_KERNEL_CATALOG_H
#define OSF_KERNEL_CATALOG_H

#include "lib/kernel/definition.h"

#include <osflow/sys/store.h>

typedef struct osf_catalog osf_catalog;

/*
 * These hand out a reference, to be given back with osf_definition_release(). They are on the path of every
 * command. `store` is the command's: the configuration's own, or one joined to the application's transaction.
 */

/* The newest good version of `name`. OSF_ENOTFOUND, with the names that exist, if no factory has it. */
osf_status osf_catalog_newest(osf_catalog *catalog, osf_store *store, const char *name,
                              const osf_definition **definition, osf_error **err);

/* That very version, from the store if need be, whether or not a factory still has the name. */
osf_status osf_catalog_version(osf_catalog *catalog, osf_store *store, const char *name, int64_t version,
                               const osf_definition **definition, osf_error **err);

#endif
