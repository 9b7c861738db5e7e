#include "lib/access/participants.h"

#include "lib/access/access.h"
#include "lib/access/assignees.h"
#include "lib/access/substitutes.h"
#include "lib/access/task_access.h"
#include "lib/kernel/history.h"
#include "lib/kernel/process.h"

#include <inttypes.h>

enum { ROWS_AT_ONCE = 200 };

bool osf_caller_is_initiator(const osf_context *context)
{
    return osf_is_caller(context, osf_context_entry(context)->initiator);
}

/* The caller's name is tried everywhere first, since groups may have to be fetched. */
static osf_status has_open_work(osf_context *context, bool *found)
{
    const osf_instance *instance = &context->process->instance;

    OSF_EACH (const osf_task_record, task, instance->tasks)
        *found |= osf_is_caller(context, task->assignee) || osf_is_caller(context, task->delegator);
    OSF_EACH (const osf_token, token, instance->tokens)
        *found |= osf_is_caller(context, token->owner) || osf_is_caller(context, token->delegator);
    OSF_EACH (const osf_task_record, task, instance->tasks)
        *found = *found || osf_task_is_offered(context, task);
    OSF_EACH (const osf_token, token, instance->tokens)
        *found = *found || osf_context_in_group(context, token->owner);
    return context->status;
}

/* False if the definition's conditions fail, which then tells an outsider nothing. */
static bool list_actions(osf_context *context, osf_array *actions)
{
    osf_status status = osf_context_note(context, context->process->definition->language->actions(context, actions));

    osf_forget_refusal(context);
    return status == OSF_OK;
}

static bool list_strangers_actions(osf_context *context, osf_array *actions)
{
    osf_disguise worn = osf_disguise_put_on(context);
    bool is_listed = list_actions(context, actions);

    osf_disguise_take_off(context, worn);
    return is_listed;
}

/* An action that the conditions leave to anybody would open the instance to everybody, so it lets no person in. */
static osf_status is_wanted_by_conditions(osf_context *context, bool *found)
{
    osf_array own = {0};
    osf_array anybodys = {0};

    if (*found || !osf_steps_are_tasks(context) || osf_state_is_final(osf_context_entry(context)->state) ||
        !list_actions(context, &own) ||
        (own.count > 0 && context->caller->is_person && !list_strangers_actions(context, &anybodys)))
        return context->status;
    OSF_EACH (const osf_action, action, own)
        *found |= !action->automatic &&
                  !osf_actions_include(&anybodys, (osf_actions){1, (const osf_action *const[]){action}});
    return OSF_OK;
}

static osf_status is_in_history(osf_context *context, bool *found)
{
    for (int64_t before = context->process->instance.history_count + 1; !*found && before > 1; before -= ROWS_AT_ONCE) {
        osf_array rows = {0};
        OSF_TRY(osf_history_read(context, (osf_history_range){.before = before, .limit = ROWS_AT_ONCE}, &rows));
        OSF_EACH (const osf_history_row, row, rows)
            *found |= osf_is_caller(context, row->caller) || osf_is_caller(context, row->owner);
    }
    return OSF_OK;
}

static osf_status is_substitute(osf_context *context, bool *found)
{
    for (size_t i = 0; !*found && i < osf_work_count(context); i++) {
        osf_work work;
        OSF_TRY(osf_work_at(context, i, &work));
        *found = osf_task_may_complete(context, work.task) || osf_may_resolve(context, work) == OSF_OK ||
                 osf_may_take_back(context, work) == OSF_OK;
    }
    return context->status;
}

osf_copy_record *osf_copy_of(const osf_instance *instance, const char *user)
{
    OSF_EACH (osf_copy_record, copy, instance->copies)
        if (user && osf_text_equal(copy->recipient, user))
            return copy;
    return NULL;
}

osf_status osf_takes_part(osf_context *context, bool *found)
{
    *found = !context->caller->name || osf_caller_is_initiator(context) ||
             osf_copy_of(&context->process->instance, context->caller->name);
    OSF_TRY(has_open_work(context, found));
    OSF_TRY(is_wanted_by_conditions(context, found));
    OSF_TRY(is_in_history(context, found));
    return is_substitute(context, found);
}

osf_status osf_require_participant(osf_context *context)
{
    const osf_entry *entry = osf_context_entry(context);
    bool found = context->caller->is_person; /* who has been admitted */

    if (!found)
        OSF_TRY(osf_takes_part(context, &found));
    if (found)
        return OSF_OK;
    return osf_context_fail(context, OSF_EFORBIDDEN, "%s takes no part in instance %" PRId64, context->caller->name,
                            entry->id);
}

osf_status osf_choose_subject(osf_context *context, const osf_command *command, const osf_task_record **task)
{
    osf_work work = {0};

    OSF_TRY(osf_require_participant(context));
    if (command->item || command->signal.at)
        OSF_TRY(osf_work_choose(context, command, NULL, &work));
    *task = work.task;
    return OSF_OK;
}
