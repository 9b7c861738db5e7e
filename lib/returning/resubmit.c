/*
 * A request that is back with an applicant who has no step. The instance then has no token, and one task. Resubmitting
 * starts it again as it was first started, so that its validators, its functions and its route all apply.
 */
#include "lib/access/form_check.h"
#include "lib/access/participants.h"
#include "lib/kernel/agenda.h"
#include "lib/kernel/tasks.h"
#include "lib/kernel/variables.h"
#include "lib/returning/difference.h"
#include "lib/returning/routing.h"
#include "lib/returning/tracing.h"
#include "lib/returning/undo.h"

#include <inttypes.h>
#include <osflow/approval.h>

osf_status osf_amendment_open(osf_context *context, const osf_move *start)
{
    osf_task_record draft = {
        .name = "Amend", .assignee = osf_context_entry(context)->initiator, .data = osf_map_value(start->signals)};
    osf_task_record *task;

    OSF_TRY(osf_task_add(context, &(osf_token){.at = &(osf_activity){0}}, &draft, &task));
    for (uint32_t i = 0; i < start->inputs->count; i++) {
        osf_map_entry input = start->inputs->entries[i];
        if (input.value.type == OSF_NULL)
            OSF_TRY(osf_fact_get(context, NULL, input.key, &input.value));
        OSF_TRY(osf_fact_unpack(context, input.value, &input.value));
        OSF_TRY(osf_variables_set(context, &task->variables, input.key, input.value));
    }
    return OSF_OK;
}

static const osf_map *signals_of(const osf_task_record *task)
{
    return task->data.type == OSF_MAP ? task->data.as.map : NULL;
}

static bool declares(const osf_form *form, const char *name)
{
    OSF_EACH (const osf_input, input, form ? form->inputs : (osf_array){0})
        if (osf_text_equal(input->name, name))
            return true;
    return false;
}

static osf_status join_forms(osf_context *context, const osf_form *first, const osf_form *second, osf_form *both)
{
    both->is_derived = first->is_derived && second->is_derived;
    OSF_EACH (const osf_input, input, first->inputs)
        OSF_TRY(osf_array_add(&both->inputs, context->arena, input));
    OSF_EACH (const osf_input, input, second->inputs)
        OSF_TRY(declares(first, input->name) ? OSF_OK : osf_array_add(&both->inputs, context->arena, input));
    return OSF_OK;
}

const osf_form *osf_amendment_form(osf_context *context)
{
    const osf_definition *definition = context->process->definition;
    const osf_map *signals = signals_of(osf_amendment_of(context));
    osf_signal signal;

    osf_signal_find(signals, "start", &signal);

    const osf_form *first = osf_form_of_start(definition, osf_initial_action_of(&definition->descriptor, &signal));
    if (!osf_signal_find(signals, "then", &signal) || definition->initial.count == 0)
        return first;

    const osf_activity *start = ((const osf_transition *)definition->initial.items[0])->to;
    const osf_form *second = osf_form_of_step(start, osf_transition_taken(definition, start, signal.name));
    if (!first || !second)
        return first ? first : second;

    osf_form *both = OSF_NEW(context->arena, osf_form);
    return osf_context_note(context, both ? join_forms(context, first, second, both) : OSF_ENOMEM) ? NULL : both;
}

osf_status osf_may_resubmit(osf_context *context)
{
    if (!osf_amendment_of(context) || osf_context_entry(context)->state != OSF_ACTIVATED)
        return OSF_EACTION;
    return !context->caller->name || osf_caller_is_initiator(context) ? OSF_OK : OSF_EFORBIDDEN;
}

/* Add to the command's inputs those of `earlier` that it lacks and that `form` declares, or that it does not. */
static osf_status fill_in(osf_context *context, const osf_map *earlier, const osf_form *form, bool declared)
{
    osf_map *inputs = osf_map_clone(context->arena, context->inputs);

    if (!inputs)
        return OSF_ENOMEM;
    for (uint32_t i = 0; i < earlier->count; i++)
        if (!osf_map_has(inputs, earlier->entries[i].key) && declares(form, earlier->entries[i].key) == declared)
            OSF_TRY(osf_map_put(inputs, earlier->entries[i].key, earlier->entries[i].value));
    context->inputs = inputs;
    context->transients = (osf_transients){inputs, false};
    return OSF_OK;
}

/* The first request may have come from an application, with more than a person may send. */
static osf_status amend(osf_context *context, const osf_task_record *task)
{
    const osf_form *form = osf_amendment_form(context);
    const osf_map *earlier;

    OSF_TRY(context->status);
    OSF_TRY(osf_variables_read(context, &task->variables, &earlier));
    OSF_TRY(fill_in(context, earlier, form, true));
    OSF_TRY(osf_form_check(context, form));
    return fill_in(context, earlier, form, false);
}

static osf_status send_off(osf_context *context, osf_token *unused, const void *signal)
{
    return osf_context_entry(context)->state == OSF_ACTIVATED
               ? context->process->definition->language->signal(context, signal)
               : OSF_OK;
}

static osf_status start_again(osf_context *context, osf_token *unused, const void *signals)
{
    osf_signal *signal = OSF_NEW_ARRAY(context->arena, osf_signal, 2);

    if (!signal)
        return OSF_ENOMEM;
    osf_signal_find(signals, "start", &signal[0]);
    OSF_TRY(context->process->definition->language->start(context, &signal[0]));
    return osf_signal_find(signals, "then", &signal[1]) ? osf_schedule(context, send_off, NULL, &signal[1]) : OSF_OK;
}

osf_status osf_resubmit(osf_context *context, const osf_command *command)
{
    const osf_entry *entry = osf_context_entry(context);
    const osf_caller *caller = context->caller;
    osf_task_record *task = osf_amendment_of(context);

    OSF_TRY(osf_require_active(context, "resubmitted"));
    if (!task)
        return osf_context_fail(context, OSF_EACTION, "instance %" PRId64 " waits for no amendment", entry->id);
    if (osf_may_resubmit(context) != OSF_OK)
        return osf_context_fail(context, OSF_EFORBIDDEN, "only the applicant can resubmit instance %" PRId64,
                                entry->id);
    OSF_TRY(amend(context, task));
    OSF_TRY(osf_route_note(context, "resubmit", NULL, NULL));
    OSF_TRY(osf_task_end(context, task, "resubmit"));
    if (osf_is_traced(context) && signals_of(task))
        OSF_TRY(osf_trace_restart(context, signals_of(task)));

    /* The definition sees the applicant, whoever resubmits; and the inputs have been checked. */
    context->caller = &(osf_caller){.name = caller->name ? caller->name : entry->initiator, .groups = caller->groups};
    osf_status status = osf_agenda_nest(context, start_again, NULL, signals_of(task));
    context->caller = caller;
    return status;
}

osf_status osf_workflow_resubmit(osf_workflow *workflow, osf_id id, const osf_inputs *inputs, osf_error **err)
{
    osf_command command = {.verb = "resubmit", .run = osf_resubmit, .inputs = inputs, .id = id, .has_form = true};

    return osf_command_change(workflow, &command, err);
}
