#include "lib/kernel/agenda.h"

typedef struct osf_operation {
    struct osf_operation *next;
    osf_operation_fn run;
    osf_process *process;
    osf_token *token;
    const void *data;
} osf_operation;

static inline osf_operation *insert(osf_context *context, osf_operation **link, osf_operation_fn run, osf_token *token,
                                    const void *data)
{
    osf_operation *operation = context->agenda.spare;

    if (operation)
        context->agenda.spare = operation->next;
    else if (!(operation = osf_arena_take(context->arena, sizeof *operation)))
        return NULL;
    *operation = (osf_operation){*link, run, context->process, token, data};
    return *link = operation;
}

osf_status osf_schedule(osf_context *context, osf_operation_fn run, osf_token *token, const void *data)
{
    osf_agenda *agenda = &context->agenda;
    osf_operation **link = agenda->last_added ? &agenda->last_added->next : &agenda->first;

    return (agenda->last_added = insert(context, link, run, token, data)) ? OSF_OK : OSF_ENOMEM;
}

osf_status osf_defer(osf_context *context, osf_operation_fn run, osf_token *token, const void *data)
{
    osf_agenda *agenda = &context->agenda;
    osf_operation **link = agenda->first_deferred ? &agenda->last_deferred->next : &agenda->first_deferred;
    osf_operation *added = insert(context, link, run, token, data);

    if (!added)
        return OSF_ENOMEM;
    agenda->last_deferred = added;
    return OSF_OK;
}

osf_status osf_schedule_at_rest(osf_context *context, osf_operation_fn run, osf_token *token, const void *data)
{
    return insert(context, &context->agenda.at_rest, run, token, data) ? OSF_OK : OSF_ENOMEM;
}

static osf_status arrive(osf_context *context, osf_token *token, const void *data)
{
    const osf_transition *transition = data;

    return transition->to->behaviour->execute(context, token, transition);
}

osf_status osf_schedule_arrival(osf_context *context, osf_token *token, const osf_transition *transition)
{
    return osf_schedule(context, arrive, token, transition);
}

static osf_status resume(osf_context *context, osf_token *token, const void *signal)
{
    return token->at->behaviour->signal(context, token, signal);
}

osf_status osf_schedule_signal(osf_context *context, osf_token *token, const osf_signal *signal)
{
    return osf_schedule(context, resume, token, signal);
}

/* The list to take from next, or NULL. Nested operations leave those that wait for their turn to the outermost. */
static inline osf_operation **next_list(osf_agenda *agenda)
{
    if (agenda->first)
        return &agenda->first;
    if (agenda->nested > 0)
        return NULL;
    return agenda->first_deferred ? &agenda->first_deferred : agenda->at_rest ? &agenda->at_rest : NULL;
}

osf_status osf_agenda_drain(osf_context *context)
{
    osf_agenda *agenda = &context->agenda;

    for (osf_operation **head; (head = next_list(agenda));) {
        osf_operation *operation = *head;
        if (++agenda->done > OSF_OPERATIONS_MAX)
            return osf_context_fail(context, OSF_ELIMIT, "the command needs more than %d operations",
                                    OSF_OPERATIONS_MAX);
        *head = operation->next;
        agenda->last_added = NULL;
        operation->next = agenda->spare;
        agenda->spare = operation;
        context->process = operation->process;
        context->token = operation->token;
        context->task = NULL;
        OSF_TRY(operation->run(context, operation->token, operation->data));
        OSF_TRY(context->status);
    }
    return OSF_OK;
}

osf_status osf_agenda_nest(osf_context *context, osf_operation_fn run, osf_token *token, const void *data)
{
    osf_agenda *agenda = &context->agenda;
    osf_agenda outer = *agenda;
    osf_process *process = context->process;
    osf_token *in_scope = context->token;
    osf_task_record *task = context->task;
    osf_directions directions = context->directions;

    if (agenda->nested >= OSF_NESTED_MAX)
        return run(context, token, data);
    agenda->first = agenda->last_added = NULL;
    agenda->nested++;

    osf_status status = run(context, token, data);
    if (status == OSF_OK)
        status = osf_agenda_drain(context);
    context->is_past_recovery |= status != OSF_OK && agenda->done != outer.done;
    agenda->nested--;
    agenda->first = outer.first;
    agenda->last_added = outer.last_added;
    context->process = process;
    context->token = in_scope;
    context->task = task;
    context->directions = directions;
    return status;
}

osf_status osf_agenda_charge(osf_context *context, int64_t steps)
{
    context->agenda.script_steps += steps;
    if (context->agenda.script_steps <= OSF_COMMAND_STEPS_MAX)
        return OSF_OK;
    return osf_context_fail(context, OSF_ELIMIT, "the scripts of the command take more than %d steps together",
                            OSF_COMMAND_STEPS_MAX);
}
