/* What callers can ask of a BPMN instance. */
#include "factory/bpmn/bpmn.h"
#include "factory/bpmn/flow.h"
#include "factory/bpmn/reader.h"
#include "lib/access/assignees.h"
#include "lib/kernel/jobs.h"
#include "lib/kernel/tasks.h"
#include "lib/kernel/variables.h"

#include <inttypes.h>

static const bpmn_entry *find_entry(const bpmn_process *process, const osf_signal *signal)
{
    OSF_EACH (const bpmn_entry, entry, process->entries)
        if (signal->name ? osf_text_equal(entry->face.name, signal->name)
                         : signal->id == OSF_NO_ID || entry->face.id == signal->id)
            return entry;
    return NULL;
}

static osf_status names_caller(osf_context *context, const osf_formula *list, bool are_groups, bool *does)
{
    osf_list *names;

    OSF_TRY(osf_formula_items(context, list, &names));
    for (size_t i = 0; i < names->count && !*does; i++) {
        const char *name = osf_value_text(names->items[i]);
        *does =
            name && (are_groups ? osf_context_in_group(context, name) : osf_text_equal(name, context->caller->name));
    }
    return context->status;
}

/* Only a person who starts it in so many words is asked: not a call activity, a signal or a timer. */
static bool is_started_directly(const osf_context *context)
{
    return context->caller->name && !osf_context_entry(context)->parent && !context->process->is_spawned;
}

/* To start it there would be to send that message or signal, or to fire that timer. */
static bool is_for_applications(const osf_context *context, const bpmn_entry *entry)
{
    return context->caller->is_person && is_started_directly(context) &&
           bpmn_node_of(entry->start)->event.type != BPMN_NONE &&
           !(entry->is_schedule && context->caller->is_administrator);
}

static osf_status may_start(osf_context *context, bool *allowed)
{
    const bpmn_process *process = bpmn_process_of(context);

    *allowed = (!process->starter_users && !process->starter_groups) || !is_started_directly(context);
    if (!*allowed)
        OSF_TRY(names_caller(context, process->starter_users, false, allowed));
    return *allowed ? OSF_OK : names_caller(context, process->starter_groups, true, allowed);
}

static osf_status can_start(osf_context *context, const osf_signal *signal, bool *allowed)
{
    const bpmn_entry *entry = find_entry(bpmn_process_of(context), signal);

    *allowed = false;
    return entry && !is_for_applications(context, entry) ? may_start(context, allowed) : OSF_OK;
}

/* No input can stand in for the person who starts an instance. A called one has no such person. */
static osf_status set_first_variables(osf_context *context, const bpmn_process *process)
{
    const char *caller = context->caller->name;

    if (process->scope.variables.count > 0)
        OSF_TRY(bpmn_assign(context, process->scope.variables, NULL));
    OSF_TRY(osf_variables_write(context, context->inputs));
    if (!process->initiator || osf_context_entry(context)->parent ||
        (!caller && osf_context_has_variable(context, process->initiator)))
        return OSF_OK;
    return osf_context_set_variable(context, process->initiator, osf_text(caller));
}

static osf_status start(osf_context *context, const osf_signal *signal)
{
    const bpmn_process *process = bpmn_process_of(context);
    const bpmn_entry *entry = find_entry(process, signal);
    const char *workflow = osf_context_entry(context)->workflow;
    osf_token *token;
    bool allowed;

    if (!entry)
        return osf_context_fail(context, OSF_EACTION, "\"%s\" has no such start event", workflow);
    if (is_for_applications(context, entry))
        return osf_context_fail(context, OSF_EFORBIDDEN, "only an application can start \"%s\" at \"%s\"", workflow,
                                entry->face.name);
    OSF_TRY(may_start(context, &allowed));
    if (!allowed)
        return osf_context_fail(context, OSF_EFORBIDDEN, "%s is not among the candidate starters of \"%s\"",
                                context->caller->name, workflow);
    context->process->instance.entry.state = OSF_ACTIVATED;
    if (entry->is_schedule) {
        OSF_TRY(osf_variables_write(context, context->inputs));
        OSF_TRY(osf_token_add(context, entry->start, &(osf_token_draft){0}, &token));
        return bpmn_start_timer(context, token, &bpmn_node_of(entry->start)->event);
    }
    OSF_TRY(set_first_variables(context, process));
    if (is_started_directly(context))
        OSF_TRY(bpmn_fill_form(context, entry->start));
    if (process->listeners.count > 0)
        OSF_TRY(bpmn_notify(context, process->listeners, "start"));
    OSF_TRY(bpmn_open_scope(context, NULL));
    return bpmn_add_token(context, 0, entry->start, &token);
}

static bool takes_signals(const osf_token *token)
{
    return !(token->flags & OSF_TOKEN_LOCKED) &&
           (bpmn_is(token->at, &bpmn_receive_task) || bpmn_is(token->at, &bpmn_service_task));
}

static bool is_action(const osf_activity *activity, const osf_signal *signal)
{
    const osf_action *face = &bpmn_node_of(activity)->face;

    return signal->name ? osf_text_equal(face->name, signal->name) || osf_text_equal(activity->key, signal->name)
                        : face->id == signal->id;
}

static osf_status resume(osf_context *context, osf_token *token)
{
    context->token = token;
    OSF_TRY(osf_variables_write(context, context->inputs));
    return bpmn_finish_on_signal(context, token, NULL);
}

static osf_task_record *task_of_action(osf_context *context, const osf_signal *signal)
{
    osf_task_record *refused = NULL;

    OSF_EACH (osf_task_record, task, context->process->instance.tasks) {
        const osf_token *token = osf_token_find(context, task->token);
        if (!token || !is_action(token->at, signal))
            continue;
        if (osf_task_may_complete(context, task))
            return task;
        refused = refused ? refused : task;
    }
    return refused;
}

static osf_status act(osf_context *context, const osf_signal *signal)
{
    OSF_EACH (osf_token, token, context->process->instance.tokens)
        if (!context->caller->name && takes_signals(token) && is_action(token->at, signal))
            return resume(context, token);
    return osf_context_fail(context, OSF_EACTION,
                            "instance %" PRId64
                            " has no such action where it is now; `actions` lists what the caller can do",
                            osf_context_entry(context)->id);
}

static osf_status deliver(osf_context *context, const osf_signal *signal)
{
    osf_id id = osf_context_entry(context)->id;
    osf_token *chosen = NULL;

    if (signal->is_action)
        return act(context, signal);
    if (signal->token || signal->name)
        return osf_context_fail(context, OSF_EACTION, "a signal to a BPMN instance names only where it waits, in `at`");
    OSF_EACH (osf_token, token, context->process->instance.tokens) {
        if (!takes_signals(token) || (signal->at && !osf_text_equal(token->activity, signal->at)))
            continue;
        if (chosen && !signal->at)
            return osf_context_fail(context, OSF_EACTION, "instance %" PRId64 " waits in several places: say at which",
                                    id);
        chosen = chosen ? chosen : token;
    }
    if (chosen)
        return resume(context, chosen);
    return osf_context_fail(context, OSF_EACTION, "instance %" PRId64 " waits at no receive task%s%s", id,
                            signal->at ? " " : "", signal->at ? signal->at : "");
}

static osf_status list_once(osf_context *context, const osf_token *token, osf_map *listed, osf_array *actions)
{
    if (!token || osf_map_has(listed, token->activity))
        return OSF_OK;
    OSF_TRY(osf_map_put(listed, token->activity, osf_null()));
    return osf_array_add(actions, context->arena, &bpmn_node_of(token->at)->face);
}

/* A receive task waits for the application, so it is no action of a person's. */
static osf_status list_actions(osf_context *context, osf_array *actions)
{
    osf_map listed = {.arena = context->arena};

    OSF_EACH (const osf_task_record, task, context->process->instance.tasks)
        if (osf_task_may_complete(context, task) && (context->caller->name || !(task->flags & OSF_TASK_SEAT)))
            OSF_TRY(list_once(context, osf_token_find(context, task->token), &listed, actions));
    OSF_EACH (const osf_token, token, context->process->instance.tokens)
        if (!context->caller->name && takes_signals(token))
            OSF_TRY(list_once(context, token, &listed, actions));
    return OSF_OK;
}

/* A schedule starts an instance of the newest version, with its own variables, and ends after the last. */
static osf_status keep_schedule(osf_context *context, const bpmn_event *event, bool repeats)
{
    osf_map *inputs;

    OSF_TRY(bpmn_visible_variables(context, &inputs));
    OSF_TRY(osf_process_spawn(context, osf_context_entry(context)->workflow, event->activity->key, inputs));
    return repeats ? OSF_OK : osf_process_end(context, OSF_COMPLETED, NULL);
}

static osf_status run_job(osf_context *context, osf_job_record *job)
{
    const bpmn_event *event = osf_definition_part(context->process->definition, BPMN_EVENT, job->origin);
    bool repeats = false;

    if (osf_job_is_languages(job))
        OSF_TRY(osf_variables_write(context, context->inputs));
    if (osf_text_equal(job->kind, OSF_JOB_ASYNC))
        return bpmn_continue(context, context->token, job);
    if (!event)
        return bpmn_fail_with_foreign_job(context);
    if (event->is_cycle)
        OSF_TRY(bpmn_repeat_timer(context, event, job, &repeats));
    if (bpmn_is(event->activity, &bpmn_start_event) && !event->activity->parent)
        return keep_schedule(context, event, repeats);
    return bpmn_trigger(context, context->token, event);
}

static const char *name_flow(const osf_definition *definition, const char *key)
{
    const osf_transition *flow = osf_map_pointer(&((const bpmn_process *)definition->data)->flows, key);

    return flow && flow->name ? flow->name : key;
}

static const struct osf_form *form_at(const osf_definition *definition, const osf_activity *activity,
                                      const osf_task_record *task)
{
    return bpmn_node_of(activity)->form;
}

static const osf_activity *start_of(const osf_definition *definition, const osf_action *initial)
{
    const bpmn_entry *entry = find_entry(definition->data, &(osf_signal){.id = initial ? initial->id : OSF_NO_ID});

    return entry ? entry->start : NULL;
}

const osf_language osf_bpmn_language = {
    .name = "bpmn",
    .root = "definitions",
    .read = bpmn_read,
    .tasks_take_all_ways = true,
    .includes_called = true,
    .async_goes_first = true,
    .migrator = &bpmn_migrator,
    .can_start = can_start,
    .start = start,
    .signal = deliver,
    .complete = bpmn_complete,
    .form = form_at,
    .start_of = start_of,
    .task_of_action = task_of_action,
    .task_assigned = bpmn_task_assigned,
    .loop_awaits = bpmn_loop_awaits,
    .find_signer = bpmn_find_signer,
    .add_signer = bpmn_add_signer,
    .remove_signer = bpmn_remove_signer,
    .run_job = run_job,
    .actions = list_actions,
    .action_name = name_flow,
};
