/* Setting the members of an application's object. */
#ifndef OSF_BEHAVIOURS_MEMBERS_H
#define OSF_BEHAVIOURS_MEMBERS_H

#include "lib/basics/value.h"

#include <osflow/delegation.h>

/* Turn *value, often text from a file, into `type`. OSF_EARGUMENT if that cannot be done without loss. */
osf_status osf_member_convert(osf_arena *arena, osf_type type, osf_type item_type, osf_value *value);

/*
 * Find the member `name` and, unless `value` is NULL, convert that for it. If either cannot be done, the status is
 * OSF_OK and *problem says why.
 */
osf_status osf_member_fit(osf_arena *arena, const osf_class *type, const char *name, bool prefers_setter,
                          osf_value *value, const osf_member **member, const char **problem);

/* Set a member to a value that fits it. */
osf_status osf_member_store(osf_context *context, const osf_member *member, void *self, osf_value value);

#endif
