/* Nobody gets two votes on one step, or one on their own request, by being handed a task. */
#ifndef OSF_ACCESS_BARS_H
#define OSF_ACCESS_BARS_H

#include "lib/kernel/context.h"

/* Why `user` must not get `task`, to follow their name in a sentence; NULL if they may. */
const char *osf_bar_to_taking(osf_context *context, const osf_task_record *task, const char *user);

/* Whether `user` is another signer of the countersign that `task` belongs to: done, open or still to come. */
bool osf_signs_beside(osf_context *context, const osf_task_record *task, const char *user);

/* The token that waits for all the copies of a multi-instance task; NULL if `task` is no such copy. */
osf_token *osf_loop_of(const osf_context *context, const osf_task_record *task);

#endif
