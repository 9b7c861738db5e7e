#include "lib/kernel/process.h"

#include "lib/basics/text.h"
#include "lib/kernel/agenda.h"
#include "lib/kernel/events.h"
#include "lib/kernel/jobs.h"
#include "lib/kernel/journal.h"
#include "lib/kernel/load.h"
#include "lib/kernel/tasks.h"

osf_status osf_process_start(osf_context *context, const osf_signal *signal)
{
    OSF_TRY(osf_journal_start(context));
    OSF_TRY(osf_event_add(context, OSF_EVENT_STARTED, NULL));
    return context->process->definition->language->start(context, signal);
}

static osf_status use_inputs(osf_context *context, osf_token *token, const void *inputs)
{
    context->inputs = inputs;
    context->transients = (osf_transients){inputs, false};
    return OSF_OK;
}

typedef struct launch {
    osf_signal signal;
    const osf_map *inputs;
} launch;

static osf_status start_other(osf_context *context, osf_token *token, const void *data)
{
    const launch *how = data;
    const osf_map *callers = context->inputs;

    use_inputs(context, NULL, how->inputs);
    OSF_TRY(osf_process_start(context, &how->signal));
    return osf_schedule(context, use_inputs, NULL, callers);
}

static osf_status add_other(osf_context *context, const char *workflow, int64_t version, launch how,
                            osf_process **other)
{
    osf_process *own = context->process;
    osf_token *in_scope = context->token;
    launch *kept = OSF_NEW(context->arena, launch);

    if (!kept)
        return OSF_ENOMEM;
    *kept = how;
    OSF_TRY(osf_process_create(context, workflow, version));
    *other = context->process;
    OSF_TRY(osf_process_take_id(context, &(*other)->instance.entry.id));
    OSF_TRY(osf_schedule(context, start_other, NULL, kept));
    osf_context_switch(context, own);
    context->token = in_scope;
    return OSF_OK;
}

osf_status osf_process_call(osf_context *context, osf_token *token, const char *workflow, int64_t version,
                            const osf_map *inputs, osf_process **child)
{
    OSF_TRY(add_other(context, workflow, version, (launch){{.id = OSF_NO_ID}, inputs}, child));
    token->called = (*child)->instance.entry.id;
    (*child)->instance.entry.parent = context->process->instance.entry.id;
    return OSF_OK;
}

osf_status osf_process_spawn(osf_context *context, const char *workflow, const char *action, const osf_map *inputs)
{
    osf_process *other;

    OSF_TRY(add_other(context, workflow, 0, (launch){{.id = OSF_NO_ID, .name = action}, inputs}, &other));
    other->is_spawned = true;
    return OSF_OK;
}

/* A parent does not carry on as if a sub-process that was killed had done its work: its token goes on waiting. */
static osf_status resume_parent(osf_context *context, osf_token *unused, const void *data)
{
    osf_process *child = context->process;
    const osf_entry *entry = &child->instance.entry;

    OSF_TRY(osf_process_open(context, entry->parent));
    OSF_EACH (osf_token, token, context->process->instance.tokens) {
        if (token->called != entry->id || !token->at->behaviour->resume)
            continue;
        if (osf_context_entry(context)->state != OSF_ACTIVATED)
            return osf_context_fail(context, OSF_ESTATE, "the sub-process cannot complete while its parent is %s",
                                    osf_state_name(osf_context_entry(context)->state));
        token->called = 0;
        context->token = token;
        return token->at->behaviour->resume(context, token, child);
    }
    return OSF_OK;
}

static OSF_OUT_OF_LINE osf_status cancel_work(osf_context *context)
{
    const osf_array *tasks = &context->process->instance.tasks;

    osf_jobs_cancel(context, (osf_job_filter){0}); /* first, so that no task or token has to search them */
    for (uint32_t i = tasks->count; i > 0; i--) {
        osf_task_record *task = tasks->items[i - 1];
        if (!(task->flags & OSF_FLAG_OUTLIVES))
            OSF_TRY(osf_task_cancel(context, task));
    }
    return OSF_OK;
}

osf_status osf_process_end(osf_context *context, osf_state state, const char *outcome)
{
    osf_instance *instance = &context->process->instance;
    osf_status status;
    const char *flaw = outcome && !osf_plain_name_size(outcome) ? osf_name_flaw(outcome, &status) : NULL;

    if (osf_state_is_final(instance->entry.state))
        return OSF_OK;
    if (flaw)
        return osf_context_fail(context, status, "the outcome %s", flaw);
    if (OSF_RARELY(instance->jobs.count > 0 || instance->tasks.count > 0))
        OSF_TRY(cancel_work(context));
    OSF_TRY(osf_tokens_end(context, (osf_ending){0}));
    instance->entry.state = state;
    instance->entry.ended = context->now;
    instance->entry.outcome = outcome;
    instance->recalled.count = 0;
    OSF_TRY(osf_event_add(context, state == OSF_KILLED ? OSF_EVENT_KILLED : OSF_EVENT_COMPLETED, NULL));
    return instance->entry.parent && state == OSF_COMPLETED ? osf_schedule(context, resume_parent, NULL, NULL) : OSF_OK;
}

osf_status osf_process_stop(osf_context *context, osf_state state)
{
    const osf_language *language = context->process->definition->language;

    context->process->is_stopped = true;
    if (language->stop)
        OSF_TRY(language->stop(context));
    return osf_process_end(context, state, NULL);
}

typedef struct child_ending {
    osf_id id;
    osf_state state;
} child_ending;

static osf_status stop_child(osf_context *context, osf_token *unused, const void *data)
{
    const child_ending *ending = data;

    OSF_TRY(osf_process_open(context, ending->id));
    return osf_state_is_final(osf_context_entry(context)->state) ? OSF_OK : osf_process_stop(context, ending->state);
}

osf_status osf_process_abandon(osf_context *context, osf_token *token, osf_state state)
{
    if (!token->called)
        return OSF_OK;

    child_ending *ending = OSF_NEW(context->arena, child_ending);
    if (!ending)
        return OSF_ENOMEM;
    *ending = (child_ending){token->called, state};
    token->called = 0;
    return osf_schedule(context, stop_child, NULL, ending);
}

osf_map *osf_process_data(osf_context *context)
{
    osf_value *data = &context->process->instance.data;
    osf_map *map = data->type == OSF_MAP ? data->as.map : osf_map_new(context->arena);

    if (map)
        *data = osf_map_value(map);
    return map;
}
