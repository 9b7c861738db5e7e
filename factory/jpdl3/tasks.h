/* Tasks: making, assigning and ending them, and how they hold a token. */
#ifndef OSF_JPDL3_TASKS_H
#define OSF_JPDL3_TASKS_H

#include "factory/jpdl3/model.h"

enum {
    JP3_TASK_SIGNALS = OSF_FLAG_OWN, /* its token waits for it */
    JP3_TASK_BLOCKS = OSF_FLAG_OWN << 1,
    JP3_TASK_STARTED = OSF_FLAG_OWN << 2,
    JP3_TASK_ENDED = OSF_FLAG_OWN << 3
};

/* NULL for a task that was not made from the definition. */
static inline const jp3_task *jp3_task_of(const osf_context *context, const osf_task_record *record)
{
    return osf_definition_part(context->process->definition, "task", record->origin);
}

/* Add a task now, and schedule its events and its assignment. */
osf_status jp3_create_task(osf_context *context, osf_token *token, const jp3_task *task, osf_task_record **record);

/* An operation that does that if the condition of the jp3_task `data` holds. */
osf_status jp3_create_if_wanted(osf_context *context, osf_token *token, const void *data);

/* Schedule the making of the start-state's task, for the caller. */
osf_status jp3_create_start_task(osf_context *context, osf_token *root, const jp3_task *task);

osf_status jp3_fire_task(osf_context *context, osf_task_record *record, jp3_event event);

/* Schedule the end of a task, and the signal if it is the one to give it. NULL is the default transition. */
osf_status jp3_end_task(osf_context *context, osf_task_record *record, const char *name);
osf_status jp3_end_task_by(osf_context *context, osf_task_record *record, const jp3_transition *transition);

/* A token leaves a node with tasks: refuse if one blocks it, and otherwise let go of them. */
osf_status jp3_release_tasks(osf_context *context, osf_token *token);

static inline bool jp3_task_holds(const osf_task_record *record, const osf_token *token)
{
    return record->token == token->id && record->flags & (JP3_TASK_SIGNALS | JP3_TASK_BLOCKS) &&
           !(record->flags & JP3_TASK_ENDED);
}

#endif
