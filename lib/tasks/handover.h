/* Work that passes from one person to another: for good, or for an opinion. */
#ifndef OSF_TASKS_HANDOVER_H
#define OSF_TASKS_HANDOVER_H

#include "lib/access/applicant.h"
#include "lib/access/task_access.h"

/* Why `user` must not get `task`, to follow their name in a sentence; NULL if they may. */
const char *osf_bar_to_taking(osf_context *context, const osf_task_record *task, const char *user);

/* Make `assignee` the one who decides, and record that as `action`. */
osf_status osf_work_hand_over(osf_context *context, osf_work work, const char *action, const char *assignee);

/* The osf_work_rule of each operation. */
osf_status osf_may_transfer(osf_context *context, osf_work work);
osf_status osf_may_delegate(osf_context *context, osf_work work);
osf_status osf_may_resolve(osf_context *context, osf_work work);
osf_status osf_may_take_back(osf_context *context, osf_work work);

/* Whether `user` is another signer of the countersign that `task` belongs to: done, open or still to come. */
bool osf_signs_beside(osf_context *context, const osf_task_record *task, const char *user);

/* The token that waits for all the copies of a multi-instance task; NULL if `task` is no such copy. */
osf_token *osf_loop_of(const osf_context *context, const osf_task_record *task);

#endif
