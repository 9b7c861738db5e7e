/* What the engine asks about people: of the application's provider, or else of `store`. Answers are in `arena`. */
#ifndef OSF_KERNEL_IDENTITY_H
#define OSF_KERNEL_IDENTITY_H

#include "lib/kernel/engine.h"

#include <osflow/sys/store.h>

/* These append names; none for somebody unknown. */
osf_status osf_groups_of(const osf_engine *engine, osf_store *store, const char *user, osf_arena *arena,
                         osf_array *groups, osf_error **err);
osf_status osf_members_of(const osf_engine *engine, osf_store *store, const char *group, osf_arena *arena,
                          osf_array *users, osf_error **err);

/* Whether there is such a user or group, by `kind`. A provider cannot be asked that, so with one there always is. */
osf_status osf_is_listed(const osf_engine *engine, osf_store *store, const char *kind, const char *name,
                         osf_arena *arena, bool *is_listed, osf_error **err);

/* *address is NULL if the user has none. */
osf_status osf_address_of(const osf_engine *engine, osf_store *store, const char *user, osf_arena *arena,
                          const char **address, osf_error **err);

#endif
