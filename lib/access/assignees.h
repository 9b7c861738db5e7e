/* Who may complete an open task. */
#ifndef OSF_ACCESS_ASSIGNEES_H
#define OSF_ACCESS_ASSIGNEES_H

#include "lib/kernel/context.h"

/* Whether the caller is one of the task's candidates. */
bool osf_task_is_offered(osf_context *context, const osf_task_record *task);

/*
 * Whether the caller is the application, the assignee, a candidate for a task that has none, or the substitute of
 * either. No user may while it is delegated.
 */
bool osf_task_may_complete(osf_context *context, const osf_task_record *task);

/* Fail because it is. */
osf_status osf_task_refuse_delegated(osf_context *context, const osf_task_record *task);

/*
 * The open task `id`, or if that is 0 the oldest called `name` that the caller may complete.
 * Fails with OSF_EACTION if there is none, and with OSF_EFORBIDDEN if it is somebody else's.
 */
osf_status osf_task_choose(osf_context *context, int64_t id, const char *name, osf_task_record **chosen);

#endif
