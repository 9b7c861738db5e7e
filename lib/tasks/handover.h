/* Work that passes from one person to another: for good, or for an opinion. */
#ifndef OSF_TASKS_HANDOVER_H
#define OSF_TASKS_HANDOVER_H

#include "lib/access/applicant.h"
#include "lib/access/task_access.h"

/* Make `assignee` the one who decides, and record that as `action`. */
osf_status osf_work_hand_over(osf_context *context, osf_work work, const char *action, const char *assignee);

/* The osf_work_rule of the two operations. */
osf_status osf_may_transfer(osf_context *context, osf_work work);
osf_status osf_may_delegate(osf_context *context, osf_work work);

#endif
