/* Taking an instance in hand, with the version of its definition that it is to run on. Each makes it context->process.
 */
#ifndef OSF_KERNEL_LOAD_H
#define OSF_KERNEL_LOAD_H

#include "lib/kernel/context.h"

enum { OSF_PROCESSES_MAX = 10000 };

/* The key in an instance's data which says that it was migrated to an older version, and follows no newer one. */
#define OSF_PINNED "pinned"

static inline bool osf_instance_is_pinned(const osf_instance *instance)
{
    return instance->data.type == OSF_MAP && osf_map_has(instance->data.as.map, OSF_PINNED);
}

/* A new instance, with no id yet. `version` 0 is the newest. */
osf_status osf_process_create(osf_context *context, const char *workflow, int64_t version);

osf_status osf_process_take_id(osf_context *context, osf_id *id);

/* The command's own instance, from the `cached` image unless that is NULL. */
osf_status osf_process_load(osf_context *context, osf_id id, const osf_span *cached);

/* Another, unless it is in hand already. It is committed together with the first. */
osf_status osf_process_open(osf_context *context, osf_id id);

#endif
