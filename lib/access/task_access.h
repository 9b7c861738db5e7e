/* Finding the task that a request means, and who may do what to it. */
#ifndef OSF_ACCESS_TASK_ACCESS_H
#define OSF_ACCESS_TASK_ACCESS_H

#include "lib/basics/text.h"
#include "lib/commands/command.h"
#include "lib/kernel/process.h"

#include <osflow/task.h>

/* An open task, or a current step that serves as one. */
typedef struct osf_work {
    osf_task_record *task; /* for a step, a stand-in that nothing stores */
    osf_token *step;       /* or NULL */
} osf_work;

/* OSF_OK, or the status with which the caller is refused. It does not fail the command by that. */
typedef osf_status (*osf_work_rule)(osf_context *context, osf_work work);

/* A command about `task`. Its signal's `name`, `token` and `id` are left to tell requests apart. */
osf_command osf_task_command(const char *verb, osf_command_fn run, osf_task_ref task, const osf_inputs *inputs);

/* Whether `task` has the id or name that such a command gives, if it gives one. */
bool osf_command_means(const osf_command *command, const osf_task_record *task);

/* The work that `command` means and `rule`, which may be NULL, allows. Its verb words the refusal. */
osf_status osf_work_choose(osf_context *context, const osf_command *command, osf_work_rule rule, osf_work *work);

static inline bool osf_is_caller(const osf_context *context, const char *name)
{
    return name && context->caller->name && osf_text_equal(name, context->caller->name);
}

static inline bool osf_steps_are_tasks(const osf_context *context)
{
    return context->process->definition->language->steps_are_tasks;
}

/* work->task is NULL if there is none with that id. */
osf_status osf_work_find(osf_context *context, int64_t id, osf_work *work);

/* The token that waits for it; NULL if that has gone on and left the task behind. */
osf_token *osf_work_token(const osf_context *context, osf_work work);

/* NULL if the definition lacks it. */
const osf_activity *osf_work_activity(const osf_context *context, osf_work work);

/* Whether the caller decides it as its assignee; for the second, or as their substitute. */
bool osf_work_is_own(const osf_context *context, osf_work work);
bool osf_work_is_assigned(osf_context *context, osf_work work);

bool osf_work_is_offered(osf_context *context, osf_work work);

/* The open tasks, or the current steps that serve as such; and whether the instance's state lets them change. */
size_t osf_work_count(const osf_context *context);
osf_status osf_work_at(osf_context *context, size_t index, osf_work *work);
bool osf_work_can_change(const osf_context *context);

/* The rules of giving a delegated task back, and of taking it back. */
osf_status osf_may_resolve(osf_context *context, osf_work work);
osf_status osf_may_take_back(osf_context *context, osf_work work);

/* Whether `actions` has one of `wanted` that is not automatic. */
bool osf_actions_include(const osf_array *actions, osf_actions wanted);

#endif
