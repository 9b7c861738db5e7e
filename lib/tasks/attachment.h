/* An attachment is a history row, and a value kept apart whose key is its id. The live state lists only the keys. */
#ifndef OSF_TASKS_ATTACHMENT_H
#define OSF_TASKS_ATTACHMENT_H

#include "lib/kernel/context.h"

#include <osflow/task.h>

/* The attachments among `rows`, without their content. */
osf_status osf_attachments_view(osf_context *context, osf_array rows, osf_attachments *attachments);

#endif
