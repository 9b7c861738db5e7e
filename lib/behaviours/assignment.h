/* Who gets a task. */
#ifndef OSF_BEHAVIOURS_ASSIGNMENT_H
#define OSF_BEHAVIOURS_ASSIGNMENT_H

#include "lib/behaviours/delegation.h"

/* Every member may be NULL. Where a language has one list for users and groups, both point to it. */
typedef struct osf_assignment {
    const osf_formula *assignee;
    const osf_formula *users;
    const osf_formula *groups;
    const osf_delegate *handler;
} osf_assignment;

/* `assignment` may be NULL. */
osf_status osf_assignment_apply(osf_context *context, const osf_assignment *assignment, osf_task_record *task);

/*
 * Put a task into the swimlane `name`, whose text must last. The first time in an instance `assignment` says who that
 * is; from then on it is whoever osf_task_assign() last gave one of its tasks to.
 */
osf_status osf_swimlane_apply(osf_context *context, const char *name, const osf_assignment *assignment,
                              osf_task_record *task);

#endif
