#include "lib/behaviours/assignment.h"

#include "lib/expressions/convert.h"
#include "lib/kernel/tasks.h"

static osf_status offer_each(osf_context *context, const osf_list *names, osf_value *candidates)
{
    for (size_t i = 0; i < osf_list_count(names); i++) {
        osf_value name = osf_list_get(names, i);
        if (name.type != OSF_TEXT && name.type != OSF_NULL)
            OSF_TRY(osf_value_to_text(context->arena, name, &name));
        if (name.type == OSF_TEXT && strlen(name.as.text.data) != name.as.text.size)
            return osf_context_fail(context, OSF_EARGUMENT, "a candidate for a task holds a NUL character");
        OSF_TRY(osf_task_offer(context, candidates, osf_value_text(name)));
    }
    return OSF_OK;
}

static osf_status apply(osf_context *context, const osf_assignment *assignment, osf_task_record *task)
{
    osf_list *names = NULL;

    if (assignment->assignee) {
        const char *assignee;
        OSF_TRY(osf_formula_text(context, assignment->assignee, &assignee));
        OSF_TRY(osf_task_assign(context, task, assignee));
    }
    if (assignment->users)
        OSF_TRY(osf_formula_items(context, assignment->users, &names));
    OSF_TRY(offer_each(context, names, &task->users));
    if (assignment->groups != assignment->users)
        OSF_TRY(osf_formula_items(context, assignment->groups, &names));
    OSF_TRY(offer_each(context, names, &task->groups));
    return assignment->handler ? osf_delegate_do(context, assignment->handler, OSF_ROLE_ASSIGN) : OSF_OK;
}

osf_status osf_assignment_apply(osf_context *context, const osf_assignment *assignment, osf_task_record *task)
{
    osf_task_record *in_hand = context->task;

    context->task = task;
    osf_status status = assignment ? apply(context, assignment, task) : OSF_OK;
    context->task = in_hand;
    return status;
}

static const osf_list *list_in(osf_value value)
{
    return value.type == OSF_LIST ? value.as.list : NULL;
}

osf_status osf_swimlane_apply(osf_context *context, const char *name, const osf_assignment *assignment,
                              osf_task_record *task)
{
    osf_map *lane;

    OSF_TRY(osf_swimlane_find(context, name, &lane));
    task->swimlane = name;
    if (osf_map_count(lane) > 0) {
        OSF_TRY(offer_each(context, list_in(osf_map_get(lane, "users")), &task->users));
        OSF_TRY(offer_each(context, list_in(osf_map_get(lane, "groups")), &task->groups));
        return osf_task_assign(context, task, osf_value_text(osf_map_get(lane, "assignee")));
    }
    OSF_TRY(osf_assignment_apply(context, assignment, task));
    OSF_TRY(osf_map_set(lane, "users", task->users));
    OSF_TRY(osf_map_set(lane, "groups", task->groups));
    return osf_task_assign(context, task, task->assignee);
}
