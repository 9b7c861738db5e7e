#include "lib/access/access.h"

#include "lib/access/assignees.h"
#include "lib/access/form_check.h"
#include "lib/access/participants.h"
#include "lib/kernel/identity.h"
#include "lib/kernel/load.h"
#include "lib/kernel/process.h"
#include "lib/kernel/tasks.h"
#include "lib/records/directory.h"
#include "lib/rules/form.h"

#include <inttypes.h>

osf_disguise osf_disguise_put_on(osf_context *context)
{
    static const osf_caller stranger = {.name = "(anybody)"};
    osf_disguise worn = {context->caller, context->known_groups, context->knows_groups, context->standing};

    context->caller = &stranger;
    context->known_groups = (osf_array){0};
    context->knows_groups = true;
    context->standing = (osf_standing){.is_known = true};
    return worn;
}

void osf_disguise_take_off(osf_context *context, osf_disguise worn)
{
    context->caller = worn.caller;
    context->known_groups = worn.groups;
    context->knows_groups = worn.knows_groups;
    context->standing = worn.standing;
}

static void forget_failure(osf_context *context)
{
    osf_error_free(context->error);
    context->error = NULL;
    context->status = OSF_OK;
    context->lacks_handler = false;
}

void osf_forget_refusal(osf_context *context)
{
    if (context->status == OSF_EHANDLER || context->status == OSF_EINPUT || context->status == OSF_ELIMIT)
        forget_failure(context);
}

/* The ancestors are only read, so they leave the command's hands again before it commits. */
static osf_status takes_part_above(osf_context *context, bool *found)
{
    osf_process *own = context->process;
    uint32_t count = context->processes.count;
    bool changes = context->changes;
    osf_status status = OSF_OK;

    context->changes = false;
    for (uint32_t in_hand = 0; status == OSF_OK && !*found && in_hand < context->processes.count;) {
        osf_id parent = osf_context_entry(context)->parent;
        in_hand = context->processes.count;
        if (parent && (status = osf_process_open(context, parent)) == OSF_OK)
            status = osf_takes_part(context, found);
    }
    while (context->processes.count > count) {
        const osf_process *ancestor = context->processes.items[--context->processes.count];
        osf_definition_release(ancestor->definition);
    }
    context->changes = changes;
    osf_context_switch(context, own);
    if (status != OSF_ENOTFOUND)
        return status;

    /* It has been purged. */
    forget_failure(context);
    return OSF_OK;
}

/* Conditions are asked without the inputs, which must not be able to talk anybody in. */
static osf_status may_see(osf_context *context, bool *found)
{
    const osf_map *inputs = context->inputs;

    context->inputs = context->transients.map = NULL;
    osf_status status = osf_takes_part(context, found);
    if (status == OSF_OK && !*found)
        status = takes_part_above(context, found);
    context->inputs = inputs;
    context->transients = (osf_transients){inputs, false};
    context->action_id = OSF_NO_ID;
    return status;
}

osf_status osf_access_admit(osf_context *context, const osf_command *command)
{
    bool found = command->workflow || context->caller->is_administrator;

    if (!found)
        OSF_TRY(may_see(context, &found));
    if (!found)
        return osf_context_fail(context, OSF_ENOTFOUND, "there is no instance %" PRId64, command->id);
    return command->has_form || context->caller->administers ? OSF_OK : osf_form_check(context, NULL);
}

bool osf_access_is_unknown(osf_context *context, const char *kind, const char *name)
{
    bool is_listed = true;
    osf_error *error = NULL; /* the command's own may hold complaints about other inputs */

    if (!context->caller->is_person)
        return false;

    osf_status status = osf_is_listed(context->engine, context->store, kind, name, context->arena, &is_listed, &error);
    if (status != OSF_OK)
        osf_context_fail(context, status, "%s", osf_error_message(error));
    osf_error_free(error);
    return !is_listed;
}

osf_status osf_access_check_user(osf_context *context, const char *name)
{
    if (osf_access_is_unknown(context, OSF_KIND_USER, name))
        return osf_context_fail(context, OSF_EARGUMENT, "there is no user \"%s\"", name);
    return context->status;
}

static const char *name_of_action(const osf_descriptor *descriptor, const osf_signal *signal)
{
    for (size_t i = 0; !signal->name && i < descriptor->step_count; i++)
        for (size_t j = 0; j < descriptor->steps[i]->actions.count; j++)
            if (descriptor->steps[i]->actions.items[j]->id == signal->id)
                return descriptor->steps[i]->actions.items[j]->name;
    return signal->name;
}

static const osf_transition *way_out(const osf_definition *definition, const osf_activity *activity, const char *name)
{
    const osf_transition *found = osf_transition_named(activity, name);

    for (; activity && !found; activity = activity->parent)
        found = osf_transition_of(definition, &activity->transitions, &(osf_action){.name = name});
    return found;
}

static bool has_task(const osf_context *context, const osf_token *token)
{
    OSF_EACH (const osf_task_record, task, context->process->instance.tasks)
        if (task->token == token->id && task->activity && osf_text_equal(task->activity, token->activity))
            return true;
    return false;
}

osf_action_place osf_action_place_find(osf_context *context, const osf_signal *signal)
{
    const osf_definition *definition = context->process->definition;
    const char *name = name_of_action(&definition->descriptor, signal);
    osf_action_place place = {0};

    OSF_EACH (osf_task_record, task, context->process->instance.tasks) {
        place = (osf_action_place){task, osf_token_find(context, task->token), NULL};
        if (place.token && task->activity && osf_text_equal(task->activity, place.token->activity) &&
            (place.transition = way_out(definition, place.token->at, name)) && osf_task_may_complete(context, task))
            return place;
    }
    OSF_EACH (const osf_token, token, context->process->instance.tokens) {
        place = (osf_action_place){NULL, token, way_out(definition, token->at, name)};
        if (place.transition && token->at->behaviour->signal && !has_task(context, token))
            return place;
    }
    return (osf_action_place){0};
}

bool osf_waits_for_initiator(const osf_context *context, const osf_token *token)
{
    return osf_caller_is_initiator(context) && osf_text_equal(token->at->behaviour->kind, "start-state") &&
           !has_task(context, token);
}
