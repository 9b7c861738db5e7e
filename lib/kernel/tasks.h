/* The open tasks of the instance in hand. One that has ended stays readable until the command ends. */
#ifndef OSF_KERNEL_TASKS_H
#define OSF_KERNEL_TASKS_H

#include "lib/basics/text.h"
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

static inline bool osf_candidates_include(osf_value names, const char *name)
{
    for (size_t i = 0; names.type == OSF_LIST && i < names.as.list->count; i++)
        if (osf_text_equal(names.as.list->items[i].as.text.data, name))
            return true;
    return false;
}

/* Move an open task into the history, and end its jobs: as done by the caller, or as no longer wanted. */
osf_status osf_task_end(osf_context *context, osf_task_record *task, const char *outcome);
osf_status osf_task_cancel(osf_context *context, osf_task_record *task);

/* A task as users see it; NULL when out of memory. */
const osf_task *osf_task_view(osf_arena *arena, const osf_instance *instance, const osf_task_record *task);

#endif
