/* The definitions of a configuration: parsed on first use, cached, reloaded, and kept by version in the store. */
#ifndef OSF_DEFINITIONS_CATALOG_H
#define OSF_DEFINITIONS_CATALOG_H

#include "lib/definitions/definition.h"
#include "lib/definitions/registry.h"

#include <osflow/sys/factory.h>
#include <osflow/sys/store.h>

typedef struct osf_catalog osf_catalog;

/* A new definition with no references; or OSF_EDEFINITION with the first fault. */
typedef osf_status (*osf_parse_fn)(osf_registry *registry, const osf_source *source, osf_definition **definition,
                                   osf_error **err);

/* `store` is where its configuration keeps the present one. NULL when out of memory. */
osf_catalog *osf_catalog_new(osf_store *const *store, osf_registry *registry, osf_parse_fn parse);
void osf_catalog_free(osf_catalog *catalog);

/* Parse `source` as the catalog would, for the caller alone, who frees the definition. */
osf_status osf_catalog_parse(osf_catalog *catalog, const osf_source *source, osf_definition **definition,
                             osf_error **err);

/* Take over `factory`, even when failing. The first factory that has a name supplies it. */
osf_status osf_catalog_add_factory(osf_catalog *catalog, osf_factory *factory);

/* The engine has another store now. */
void osf_catalog_forget_versions(osf_catalog *catalog);

/* Append the names of all workflows, sorted, as text in `arena`. */
osf_status osf_catalog_names(osf_catalog *catalog, osf_arena *arena, osf_array *names, osf_error **err);

/* Fail with OSF_ECONFIG unless `name` would be asked of a factory of `type`, which users know as `class_name`. */
osf_status osf_catalog_check_supplier(osf_catalog *catalog, const osf_factory_class *type, const char *class_name,
                                      const char *name, osf_error **err);

/* What the osf_configuration_ functions of these names do. */
osf_status osf_catalog_define(osf_catalog *catalog, const char *name, osf_span bytes, osf_error **err);
osf_status osf_catalog_reload(osf_catalog *catalog, osf_error **err);
osf_status osf_catalog_verify(osf_catalog *catalog, const char *name, osf_error **err);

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
