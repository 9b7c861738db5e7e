/* The operations that change an instance. Each only changes the one in hand; osf_command_change() does the rest. */
#include "lib/basics/error.h"
#include "lib/commands/command.h"
#include "lib/kernel/tokens.h"
#include "lib/kernel/variables.h"

#include <inttypes.h>

static const osf_language *language_of(const osf_context *context)
{
    return context->process->definition->language;
}

static osf_status refuse_in_state(osf_context *context, const char *consequence, const char *detail)
{
    const osf_entry *entry = osf_context_entry(context);

    return osf_context_fail(context, OSF_ESTATE, "instance %" PRId64 " is %s, so %s%s", entry->id,
                            osf_state_name(entry->state), consequence, detail);
}

static osf_status start(osf_context *context, const osf_command *command)
{
    return language_of(context)->start(context, &command->signal);
}

static osf_status initialize(osf_workflow *workflow, const char *name, osf_signal signal, const osf_inputs *inputs,
                             osf_id *id, osf_error **err)
{
    osf_command command = {.verb = "initialize", .run = start, .inputs = inputs, .workflow = name, .signal = signal};

    if (!name)
        return osf_fail(err, OSF_EARGUMENT, "the name of the workflow is NULL");
    OSF_TRY(osf_command_change(workflow, &command, err));
    if (id)
        *id = command.id;
    return OSF_OK;
}

osf_status osf_workflow_initialize(osf_workflow *workflow, const char *name, int action_id, const osf_inputs *inputs,
                                   osf_id *id, osf_error **err)
{
    return initialize(workflow, name, (osf_signal){.id = action_id}, inputs, id, err);
}

osf_status osf_workflow_initialize_named(osf_workflow *workflow, const char *name, const char *action,
                                         const osf_inputs *inputs, osf_id *id, osf_error **err)
{
    return initialize(workflow, name, (osf_signal){.id = OSF_NO_ID, .name = action}, inputs, id, err);
}

static osf_status act(osf_context *context, const osf_command *command)
{
    if (osf_context_entry(context)->state != OSF_ACTIVATED)
        return refuse_in_state(context, "no action can be done", "");
    return language_of(context)->signal(context, &command->signal);
}

osf_status osf_workflow_do_action(osf_workflow *workflow, osf_id id, int action_id, const osf_inputs *inputs,
                                  osf_error **err)
{
    osf_command command = {.verb = "do", .run = act, .inputs = inputs, .id = id, .signal.id = action_id};

    return osf_command_change(workflow, &command, err);
}

osf_status osf_workflow_do_named_action(osf_workflow *workflow, osf_id id, const char *action, const osf_inputs *inputs,
                                        osf_error **err)
{
    osf_command command = {
        .verb = "do", .run = act, .inputs = inputs, .id = id, .signal = {.id = OSF_NO_ID, .name = action}};

    if (!action)
        return osf_fail(err, OSF_EARGUMENT, "the name of the action is NULL");
    return osf_command_change(workflow, &command, err);
}

static osf_status trigger(osf_context *context, const osf_command *command)
{
    return language_of(context)->trigger(context, command->signal.id);
}

osf_status osf_workflow_trigger(osf_workflow *workflow, osf_id id, int trigger_id, const osf_inputs *inputs,
                                osf_error **err)
{
    osf_command command = {.verb = "trigger", .run = trigger, .inputs = inputs, .id = id, .signal.id = trigger_id};

    return osf_command_change(workflow, &command, err);
}

static bool can_follow(osf_state state, osf_state present)
{
    switch (state) {
    case OSF_ACTIVATED:
        return present == OSF_CREATED || present == OSF_SUSPENDED;
    case OSF_SUSPENDED:
    case OSF_COMPLETED:
        return present == OSF_ACTIVATED;
    case OSF_KILLED:
        return !osf_state_is_final(present);
    default:
        return false;
    }
}

static osf_status change_state(osf_context *context, const osf_command *command)
{
    osf_state state = (osf_state)command->signal.id;
    osf_state present = osf_context_entry(context)->state;

    if (state == present)
        return OSF_OK;
    if (!can_follow(state, present))
        return refuse_in_state(context, "it cannot become ", osf_state_name(state));
    if (osf_state_is_final(state))
        OSF_TRY(language_of(context)->stop(context));
    osf_process_set_state(context, state);
    return OSF_OK;
}

osf_status osf_workflow_set_state(osf_workflow *workflow, osf_id id, osf_state state, const osf_inputs *inputs,
                                  osf_error **err)
{
    osf_command command = {
        .verb = "set-state", .run = change_state, .inputs = inputs, .id = id, .signal.id = (int)state};

    if (!osf_state_name(state))
        return osf_fail(err, OSF_EARGUMENT, "%d is not a state", (int)state);
    return osf_command_change(workflow, &command, err);
}

static osf_status write_variables(osf_context *context, const osf_command *command)
{
    if (osf_state_is_final(osf_context_entry(context)->state))
        return refuse_in_state(context, "its variables cannot change", "");
    return osf_variables_write(context, context->inputs);
}

osf_status osf_workflow_set_variables(osf_workflow *workflow, osf_id id, const osf_inputs *inputs, osf_error **err)
{
    osf_command command = {.verb = "set-variables", .run = write_variables, .inputs = inputs, .id = id};

    return osf_command_change(workflow, &command, err);
}
