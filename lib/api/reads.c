/* The operations that read an instance. Each fills in its result, command->data, from the instance in hand. */
#include "lib/basics/error.h"
#include "lib/commands/command.h"
#include "lib/kernel/family.h"
#include "lib/kernel/history.h"
#include "lib/kernel/jobs.h"
#include "lib/kernel/process.h"
#include "lib/kernel/tasks.h"
#include "lib/kernel/variables.h"
#include "lib/returning/routing.h"
#include "lib/signing/countersign.h"

static osf_status test_start(osf_context *context, const osf_command *command)
{
    const osf_language *language = context->process->definition->language;

    *(bool *)command->data = !language->can_start;
    return language->can_start ? language->can_start(context, &command->signal, command->data) : OSF_OK;
}

osf_status osf_workflow_can_initialize(osf_workflow *workflow, const char *name, int action_id,
                                       const osf_inputs *inputs, bool *allowed, osf_error **err)
{
    osf_command command = {
        .run = test_start, .inputs = inputs, .workflow = name, .signal.id = action_id, .data = allowed};

    *allowed = false;
    if (!name)
        return osf_fail(err, OSF_EARGUMENT, "the name of the workflow is NULL");
    return osf_command_read(workflow, &command, NULL, err);
}

static osf_status list_actions(osf_context *context, const osf_command *command)
{
    osf_array actions = {0};

    if (context->process->definition->has_signers)
        OSF_TRY(osf_ballots_open(context));
    if (osf_context_entry(context)->state == OSF_ACTIVATED && context->process->definition->language->actions &&
        !osf_amendment_of(context))
        OSF_TRY(context->process->definition->language->actions(context, &actions));
    *(osf_actions *)command->data = osf_as_actions(actions);
    return OSF_OK;
}

osf_status osf_workflow_available_actions(osf_workflow *workflow, osf_id id, const osf_inputs *inputs,
                                          osf_actions **actions, osf_error **err)
{
    osf_status status;

    *actions = osf_command_result(workflow, (osf_command){.run = list_actions, .inputs = inputs, .id = id},
                                  sizeof **actions, &status, err);
    return status;
}

static osf_status list_permissions(osf_context *context, const osf_command *command)
{
    osf_array names = {0};

    if (context->process->definition->language->permissions)
        OSF_TRY(context->process->definition->language->permissions(context, &names));
    *(osf_names *)command->data = (osf_names){names.count, (const char *const *)names.items};
    return OSF_OK;
}

osf_status osf_workflow_permissions(osf_workflow *workflow, osf_id id, const osf_inputs *inputs,
                                    osf_names **permissions, osf_error **err)
{
    osf_status status;

    *permissions = osf_command_result(workflow, (osf_command){.run = list_permissions, .inputs = inputs, .id = id},
                                      sizeof **permissions, &status, err);
    return status;
}

static osf_status copy_entry(osf_context *context, const osf_command *command)
{
    *(osf_entry *)command->data = *osf_context_entry(context);
    return OSF_OK;
}

osf_status osf_workflow_entry(osf_workflow *workflow, osf_id id, osf_entry **entry, osf_error **err)
{
    osf_status status;

    *entry = osf_command_result(workflow, (osf_command){.run = copy_entry, .id = id}, sizeof **entry, &status, err);
    return status;
}

static osf_status add_view(osf_context *context, osf_array *views, const void *view)
{
    return view ? osf_array_add(views, context->arena, view) : OSF_ENOMEM;
}

static osf_steps as_steps(osf_array steps)
{
    return (osf_steps){steps.count, (const osf_step *const *)steps.items};
}

static osf_status view_tokens(osf_context *context, osf_steps *steps)
{
    osf_array views = {0};

    OSF_TRY(osf_family_open(context));
    OSF_EACH (osf_process, process, context->processes) {
        osf_context_switch(context, process);
        OSF_EACH (osf_token, token, process->instance.tokens)
            if (!(token->flags & OSF_TOKEN_HIDDEN))
                OSF_TRY(add_view(context, &views, osf_token_view(context, token)));
    }
    osf_context_switch(context, context->processes.items[0]);
    *steps = as_steps(views);
    return OSF_OK;
}

static osf_status list_current_steps(osf_context *context, const osf_command *command)
{
    return view_tokens(context, command->data);
}

osf_status osf_workflow_current_steps(osf_workflow *workflow, osf_id id, osf_steps **steps, osf_error **err)
{
    osf_status status;

    *steps =
        osf_command_result(workflow, (osf_command){.run = list_current_steps, .id = id}, sizeof **steps, &status, err);
    return status;
}

static osf_status view_ended_steps(osf_context *context, osf_array rows, osf_array *views)
{
    OSF_EACH (const osf_history_row, row, rows)
        if (row->kind == OSF_HISTORY_STEP)
            OSF_TRY(add_view(context, views, osf_history_view(context, row)));
    return OSF_OK;
}

static osf_status list_history_steps(osf_context *context, const osf_command *command)
{
    osf_array rows = {0};
    osf_array views = {0};

    OSF_TRY(osf_history_read(context, *(const osf_history_range *)command->argument, &rows));
    OSF_TRY(view_ended_steps(context, rows, &views));
    *(osf_steps *)command->data = as_steps(views);
    return OSF_OK;
}

osf_status osf_workflow_history_steps(osf_workflow *workflow, osf_id id, int64_t before, size_t limit,
                                      osf_steps **steps, osf_error **err)
{
    osf_history_range page = {.before = before, .limit = limit, .kinds = OSF_KIND_BIT(OSF_HISTORY_STEP)};
    osf_status status;

    *steps = osf_command_result(workflow, (osf_command){.run = list_history_steps, .id = id, .argument = &page},
                                sizeof **steps, &status, err);
    return status;
}

static osf_status copy_variable(osf_context *context, const osf_command *command)
{
    *(osf_value *)command->data = osf_context_variable(context, command->argument);
    return OSF_OK;
}

osf_status osf_workflow_variable(osf_workflow *workflow, osf_id id, const char *name, osf_value **value,
                                 osf_error **err)
{
    osf_status status;

    *value = osf_command_result(workflow, (osf_command){.run = copy_variable, .id = id, .argument = name},
                                sizeof **value, &status, err);
    return status;
}

static osf_status view_work(osf_context *context, osf_snapshot *snapshot)
{
    const osf_instance *instance = &context->process->instance;
    osf_id *children = OSF_NEW_ARRAY(context->arena, osf_id, instance->tokens.count);
    osf_array tasks = {0};
    osf_array jobs = {0};

    if (!children)
        return OSF_ENOMEM;
    snapshot->children = children;
    OSF_EACH (const osf_token, token, instance->tokens)
        if (token->called)
            children[snapshot->child_count++] = token->called;
    OSF_EACH (const osf_process, process, context->processes) {
        OSF_EACH (const osf_task_record, task, process->instance.tasks)
            OSF_TRY(add_view(context, &tasks, osf_task_view(context->arena, &process->instance, task)));
        OSF_EACH (const osf_job_record, job, process->instance.jobs)
            if (!osf_job_is_subscription(job))
                OSF_TRY(add_view(context, &jobs, osf_job_view(context->arena, &process->instance, job)));
    }
    snapshot->tasks = (osf_tasks){tasks.count, (const osf_task *const *)tasks.items};
    snapshot->jobs = (osf_jobs){jobs.count, (const osf_job *const *)jobs.items};
    return OSF_OK;
}

static osf_status take_snapshot(osf_context *context, const osf_command *command)
{
    osf_snapshot *snapshot = command->data;
    osf_entry *entry = OSF_NEW(context->arena, osf_entry);
    osf_array rows = {0};
    osf_array ended = {0};

    if (!entry)
        return OSF_ENOMEM;
    *entry = *osf_context_entry(context);
    snapshot->entry = entry;
    OSF_TRY(view_tokens(context, &snapshot->steps));
    OSF_TRY(view_work(context, snapshot));
    OSF_TRY(osf_variables_read(context, &context->process->instance.variables, &snapshot->variables));
    OSF_TRY(osf_history_read(context, (osf_history_range){0}, &rows));
    OSF_TRY(view_ended_steps(context, rows, &ended));
    snapshot->history = as_steps(ended);
    return osf_history_comments(context, rows, &snapshot->comments);
}

osf_status osf_workflow_snapshot(osf_workflow *workflow, osf_id id, osf_snapshot **snapshot, osf_error **err)
{
    osf_status status;

    *snapshot =
        osf_command_result(workflow, (osf_command){.run = take_snapshot, .id = id}, sizeof **snapshot, &status, err);
    return status;
}

static osf_status copy_descriptor(osf_context *context, const osf_command *command)
{
    *(osf_descriptor *)command->data = context->process->definition->descriptor;
    return OSF_OK;
}

osf_status osf_workflow_descriptor(osf_workflow *workflow, const char *name, osf_descriptor **descriptor,
                                   osf_error **err)
{
    osf_status status;

    *descriptor = osf_command_result(workflow, (osf_command){.run = copy_descriptor, .workflow = name ? name : ""},
                                     sizeof **descriptor, &status, err);
    return status;
}
