/* The built-in conditions. They use only what an application's own could. */
#ifndef OSF_CONDITIONS_CONDITIONS_H
#define OSF_CONDITIONS_CONDITIONS_H

#include <osflow/handler.h>

/* A current step has the argument `status`. With `stepId`, unless that is 0, it must be that step. */
osf_status osf_status_condition(osf_context *context, const osf_map *args, void *data, bool *passed);

/* The caller owns a current step; `stepId` as above. */
osf_status osf_owner_condition(osf_context *context, const osf_map *args, void *data, bool *passed);
osf_status osf_not_owner_condition(osf_context *context, const osf_map *args, void *data, bool *passed);

/* The caller is in the argument `group`. */
osf_status osf_group_condition(osf_context *context, const osf_map *args, void *data, bool *passed);

#endif
