/* What the commands that change open work have in common. */
#ifndef OSF_TASKS_TASK_CHANGES_H
#define OSF_TASKS_TASK_CHANGES_H

#include "lib/access/task_access.h"

/* The rules of claiming and releasing. */
osf_status osf_work_may_claim(osf_context *context, osf_work work);
osf_status osf_work_may_release(osf_context *context, osf_work work);

/* The rule for what only the assignee may do. */
osf_status osf_work_may_change(osf_context *context, osf_work work);

/* As osf_work_choose(), in an instance whose work can change. */
osf_status osf_work_choose_open(osf_context *context, const osf_command *command, osf_work_rule rule, osf_work *work);

/* Add a history row for `action`, done to `task`. */
osf_status osf_work_record(osf_context *context, const osf_task_record *task, osf_history_kind kind, const char *action,
                           osf_value details);

/* The same once work.task has passed to its assignee `from` somebody, or nobody. A step follows its stand-in. */
osf_status osf_work_record_move(osf_context *context, osf_work work, osf_history_kind kind, const char *action,
                                const char *from);

/* Assign it, record that, and tell the language. A delegation ends. */
osf_status osf_work_give(osf_context *context, osf_work work, osf_history_kind kind, const char *action,
                         const char *assignee);

#endif
