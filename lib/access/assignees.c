#include "lib/access/assignees.h"

#include "lib/access/substitutes.h"
#include "lib/kernel/tasks.h"

#include <inttypes.h>

bool osf_task_is_offered(osf_context *context, const osf_task_record *task)
{
    if (osf_is_self_approval(context, task, NULL))
        return false;
    for (size_t i = 0; task->groups.type == OSF_LIST && i < task->groups.as.list->count; i++)
        if (osf_context_in_group(context, task->groups.as.list->items[i].as.text.data))
            return true;
    return context->caller->name && osf_candidates_include(task->users, context->caller->name);
}

bool osf_task_may_complete(osf_context *context, const osf_task_record *task)
{
    if (!context->caller->name)
        return true;
    if (task->assignee)
        return !task->delegator && osf_acts_as(context, task, task->assignee);
    if (osf_task_is_offered(context, task))
        return true;
    for (size_t i = 0; task->users.type == OSF_LIST && i < task->users.as.list->count; i++) {
        const char *user = task->users.as.list->items[i].as.text.data;
        if (osf_stands_in(context, task, user) && !osf_is_self_approval(context, task, user))
            return true;
    }
    return false;
}

osf_status osf_task_refuse_delegated(osf_context *context, const osf_task_record *task)
{
    return osf_context_fail(context, OSF_EFORBIDDEN,
                            "task %" PRId64 " is with %s for an opinion, and goes back to %s to be decided", task->id,
                            task->assignee ? task->assignee : "nobody", task->delegator);
}

osf_status osf_task_choose(osf_context *context, int64_t id, const char *name, osf_task_record **chosen)
{
    const osf_instance *instance = &context->process->instance;
    const osf_task_record *refused = NULL;

    OSF_EACH (osf_task_record, task, instance->tasks) {
        if (name ? !task->name || !osf_text_equal(task->name, name) : task->id != id)
            continue;
        *chosen = task;
        if (osf_task_may_complete(context, task))
            return context->status;
        refused = refused ? refused : task;
    }
    if (refused && refused->delegator)
        return osf_task_refuse_delegated(context, refused);
    if (refused)
        OSF_TRY(osf_check_self_approval(context, refused));
    if (refused)
        return osf_context_fail(context, OSF_EFORBIDDEN, "task %" PRId64 " (%s) is %s%s, so %s cannot act on it",
                                refused->id, refused->name ? refused->name : "unnamed",
                                refused->assignee ? "assigned to " : "not offered to ",
                                refused->assignee ? refused->assignee : "this caller", context->caller->name);
    if (name)
        return osf_context_fail(context, OSF_EACTION,
                                "instance %" PRId64 " has no open task \"%s\"; `offers` lists what the caller can do",
                                instance->entry.id, name);
    return osf_context_fail(context, OSF_EACTION, "instance %" PRId64 " has no open task %" PRId64, instance->entry.id,
                            id);
}
