/* The open tasks of the instance in hand. One that has ended stays readable until the command ends. */
#ifndef OSF_KERNEL_TASKS_H
#define OSF_KERNEL_TASKS_H

#include "lib/kernel/context.h"

enum { OSF_TASKS_MAX = 20000 };

/* Add a task of `token`, from a `draft` whose text lasts for the command. */
osf_status osf_task_add(osf_context *context, const osf_token *token, const osf_task_record *draft,
                        osf_task_record **task);

/* Its two halves, for a task that is assigned by a later operation: listeners hear of it after that. */
osf_status osf_task_add_quietly(osf_context *context, const osf_token *token, const osf_task_record *draft,
                                osf_task_record **task);
osf_status osf_task_announce(osf_context *context, const osf_task_record *task);

/* What the instance keeps of the swimlane `name`, whose text must last; empty at first. */
osf_status osf_swimlane_find(osf_context *context, const char *name, osf_map **lane);

/* NULL or "" is nobody. The task's swimlane follows. */
osf_status osf_task_assign(osf_context *context, osf_task_record *task, const char *assignee);

/* Add `name` to `candidates`, which is task->users or task->groups, unless it is there or empty. */
osf_status osf_task_offer(osf_context *context, osf_value *candidates, const char *name);

/* Move an open task into the history, and end its jobs: as done by the caller, or as no longer wanted. */
osf_status osf_task_end(osf_context *context, osf_task_record *task, const char *outcome);
osf_status osf_task_cancel(osf_context *context, osf_task_record *task);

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

/* A task as users see it; NULL when out of memory. */
const osf_task *osf_task_view(osf_arena *arena, const osf_instance *instance, const osf_task_record *task);

#endif
