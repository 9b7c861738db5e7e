/* Reading a task, and commenting on it. */
#include "lib/access/participants.h"
#include "lib/access/task_access.h"
#include "lib/basics/text.h"
#include "lib/kernel/history.h"
#include "lib/kernel/tasks.h"
#include "lib/kernel/tokens.h"
#include "lib/kernel/variables.h"
#include "lib/tasks/attachment.h"

static osf_status add_comment(osf_context *context, const osf_command *command)
{
    osf_history_row row = {.kind = OSF_HISTORY_COMMENT, .comment = command->signal.name};
    const osf_task_record *task;

    OSF_TRY(osf_choose_subject(context, command, &task));
    if (task) {
        row.token = task->id;
        row.activity = task->activity;
        row.name = task->name;
    }
    return osf_history_note(context, &row);
}

osf_status osf_workflow_comment(osf_workflow *workflow, osf_task_ref task, const char *text, const osf_inputs *inputs,
                                osf_error **err)
{
    osf_command command = osf_task_command("comment", add_comment, task, inputs);

    if (!text || osf_text_trim(text).size == 0)
        return osf_fail(err, OSF_EARGUMENT, "the comment is empty");
    if (strlen(text) > OSF_COMMENT_MAX)
        return osf_fail(err, OSF_ELIMIT, "a comment can have %d bytes at most", OSF_COMMENT_MAX);
    if (!osf_text_is_utf8(text, strlen(text)))
        return osf_fail(err, OSF_EARGUMENT, "the comment is not UTF-8");
    command.signal.name = text;
    return osf_command_change(workflow, &command, err);
}

/* Add those of `scope` that no inner one hides. */
static osf_status add_scope(osf_context *context, const osf_array *scope, osf_map *seen)
{
    OSF_EACH (const osf_variable, variable, *scope) {
        osf_value value;
        if (osf_map_has(seen, variable->name))
            continue;
        OSF_TRY(osf_variables_get(context, scope, variable->name, &value));
        OSF_TRY(osf_map_put(seen, variable->name, value));
    }
    return OSF_OK;
}

static osf_status view_variables(osf_context *context, const osf_task_record *task, const osf_map **variables)
{
    osf_map *seen = osf_map_new(context->arena);

    if (!(*variables = seen))
        return OSF_ENOMEM;
    OSF_TRY(add_scope(context, &task->variables, seen));
    for (osf_token *token = osf_token_find(context, task->token); token; token = osf_token_parent(context, token))
        OSF_TRY(add_scope(context, &token->variables, seen));
    return add_scope(context, &context->process->instance.variables, seen);
}

static osf_status describe_task(osf_context *context, const osf_command *command)
{
    osf_task_details *details = command->data;
    unsigned kinds = OSF_KIND_BIT(OSF_HISTORY_COMMENT) | OSF_KIND_BIT(OSF_HISTORY_TASK_CHANGE) |
                     OSF_KIND_BIT(OSF_HISTORY_ATTACHMENT) | OSF_KIND_BIT(OSF_HISTORY_HANDOVER);
    osf_array rows = {0};
    osf_array own = {0};
    osf_work work;

    OSF_TRY(osf_require_participant(context));
    OSF_TRY(osf_work_choose(context, command, NULL, &work));
    if (!(details->task = osf_task_view(context->arena, &context->process->instance, work.task)))
        return OSF_ENOMEM;
    OSF_TRY(view_variables(context, work.task, &details->variables));
    OSF_TRY(osf_history_read(context, (osf_history_range){.kinds = kinds}, &rows));
    OSF_EACH (const osf_history_row, row, rows)
        if (row->token == work.task->id)
            OSF_TRY(osf_array_add(&own, context->arena, row));
    OSF_TRY(osf_history_comments(context, own, &details->comments));
    return osf_attachments_view(context, own, &details->attachments);
}

osf_status osf_workflow_task(osf_workflow *workflow, osf_task_ref task, osf_task_details **details, osf_error **err)
{
    osf_status status;

    *details = osf_command_result(workflow, osf_task_command("read", describe_task, task, NULL), sizeof **details,
                                  &status, err);
    return status;
}
