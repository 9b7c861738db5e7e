/* What callers can ask of a jPDL 3 instance. */
#include "factory/jpdl3/actions.h"
#include "factory/jpdl3/archive.h"
#include "factory/jpdl3/flow.h"
#include "factory/jpdl3/jpdl3.h"
#include "factory/jpdl3/nodes.h"
#include "factory/jpdl3/reader.h"
#include "factory/jpdl3/tasks.h"
#include "lib/access/assignees.h"
#include "lib/basics/text.h"
#include "lib/kernel/jobs.h"
#include "lib/kernel/tasks.h"
#include "lib/kernel/variables.h"
#include "lib/rules/form.h"
#include "lib/signing/countersign.h"

#include <inttypes.h>

static osf_status take_inputs(osf_context *context, osf_token *token)
{
    context->token = token;
    return context->inputs ? osf_variables_write(context, context->inputs) : OSF_OK;
}

/* As in jBPM, a sub-process gets its variables only after process-start, and is signalled at once. */
static osf_status launch(osf_context *context, osf_token *root, const void *start)
{
    OSF_TRY(take_inputs(context, root));
    if (jp3_is_done(root))
        return OSF_OK;
    return root->at->behaviour == &jp3_start_behaviour ? jp3_signal(context, root, NULL)
                                                       : jp3_execute(context, root, start);
}

static osf_status can_start(osf_context *context, const osf_signal *signal, bool *allowed)
{
    *allowed = signal->id == OSF_NO_ID && !signal->name;
    return OSF_OK;
}

static osf_status start(osf_context *context, const osf_signal *signal)
{
    const jp3_process *process = jp3_process_of(context);
    const jp3_node *node = process->start;
    osf_entry *entry = &context->process->instance.entry;
    osf_token *root;

    if (signal->id != OSF_NO_ID || signal->name)
        return osf_context_fail(context, OSF_EACTION, "\"%s\" has no initial actions: start it without one",
                                entry->workflow);
    entry->state = OSF_ACTIVATED;
    OSF_TRY(osf_token_add(context, &node->activity, &(osf_token_draft){0}, &root));
    if (!entry->parent)
        OSF_TRY(take_inputs(context, root));
    OSF_TRY(jp3_fire(context, root, &process->element, JP3_PROCESS_START, NULL));
    if (entry->parent)
        return osf_schedule(context, launch, root, &node->activity);
    if (node->activity.behaviour != &jp3_start_behaviour)
        return osf_schedule(context, jp3_execute, root, &node->activity);
    return node->tasks.count > 0 ? jp3_create_start_task(context, root, node->tasks.items[0]) : OSF_OK;
}

/* How the tasks that hold a token stand to the caller. A task for nobody in particular is neither. */
typedef struct standing {
    osf_array own; /* of osf_task_record */
    const osf_task_record *foreign;
} standing;

static osf_status find_standing(osf_context *context, const osf_token *token, standing *found)
{
    *found = (standing){0};
    OSF_EACH (const osf_task_record, task, context->process->instance.tasks) {
        if (!jp3_task_holds(task, token))
            continue;
        if (osf_task_is_seat(task) && !context->caller->name)
            continue;

        bool is_for_somebody = task->assignee || task->users.type != OSF_NULL || task->groups.type != OSF_NULL;
        if ((task->assignee || !osf_task_is_seat(task)) && osf_task_may_complete(context, task))
            OSF_TRY(osf_array_add(&found->own, context->arena, task));
        else if (osf_task_is_seat(task) || (is_for_somebody && !found->foreign))
            found->foreign = task;
    }
    return context->status;
}

static osf_status forbid(osf_context *context, const osf_task_record *task)
{
    return osf_context_fail(context, OSF_EFORBIDDEN,
                            "\"%s\" waits for task %" PRId64 " (%s), which is not %s's to complete", task->activity,
                            task->id, task->name ? task->name : "unnamed", context->caller->name);
}

static bool is_at(const osf_token *token, const char *name)
{
    return osf_text_equal(token->activity, name) || (token->at->name && osf_text_equal(token->at->name, name));
}

static osf_token *find_token(const osf_context *context, const osf_signal *signal)
{
    if (signal->token || !signal->at) {
        osf_token *token = jp3_find_token(context, jp3_root(context), signal->token ? signal->token : "");
        return token && (!signal->at || is_at(token, signal->at)) ? token : NULL;
    }
    OSF_EACH (osf_token, token, context->process->instance.tokens)
        if (!(token->flags & OSF_TOKEN_HIDDEN) && is_at(token, signal->at))
            return token;
    return NULL;
}

static osf_status signal_token(osf_context *context, const osf_signal *signal)
{
    osf_token *token = find_token(context, signal);
    standing tasks = {0};

    if (!token)
        return osf_context_fail(context, OSF_EACTION, "instance %" PRId64 " has no token%s%.200s%s%.200s",
                                osf_context_entry(context)->id, signal->token ? " " : "",
                                signal->token ? signal->token : "", signal->at ? " at " : "",
                                signal->at ? signal->at : "");
    OSF_TRY(jp3_check_free(context, token));
    if (!token->at->behaviour->signal)
        return osf_context_fail(context, OSF_EACTION, "the %s \"%s\" takes no signal", token->at->behaviour->kind,
                                token->activity);
    OSF_TRY(osf_ballot_check_signal(context, token, signal->name));
    if (context->caller->name)
        OSF_TRY(find_standing(context, token, &tasks));
    if (tasks.foreign)
        return forbid(context, tasks.foreign);
    OSF_TRY(take_inputs(context, token));
    return token->at->behaviour->signal(context, token, signal);
}

static bool is_waiting(const osf_token *token)
{
    return !(token->flags & OSF_TOKEN_LOCKED) && token->at->behaviour->signal;
}

static bool may_act(const standing *tasks, const osf_token *token)
{
    return !tasks->foreign || (tasks->own.count > 0 && jp3_node_of(token->at)->mode != JP3_NEVER);
}

/* The nearest transition that goes by `name` in the list of actions. */
static const jp3_transition *find_action(const osf_activity *at, const char *name)
{
    const jp3_transition *named = jp3_find_transition(at, name);

    for (; at && !named; at = at->parent)
        OSF_EACH (const osf_transition, edge, at->transitions)
            if (osf_text_equal(((const jp3_transition *)edge->data)->face.name, name))
                return edge->data;
    return named;
}

static osf_status complete_by(osf_context *context, osf_task_record *task, const jp3_transition *transition)
{
    context->task = task;
    OSF_TRY(take_inputs(context, context->token));
    return jp3_end_task_by(context, task, transition);
}

/* The caller's own tasks are completed by the transition, and then the node's rule says whether the token moves. */
static osf_status act(osf_context *context, osf_token *token, const standing *tasks, const jp3_transition *transition)
{
    jp3_mode mode = jp3_node_of(token->at)->mode;
    bool moves_by_tasks = false;

    context->token = token;
    if (tasks->own.count == 0)
        OSF_TRY(take_inputs(context, token));
    OSF_EACH (osf_task_record, task, tasks->own) {
        const jp3_task *origin = jp3_task_of(context, task);
        OSF_TRY(complete_by(context, task, transition));
        moves_by_tasks |=
            task->flags & JP3_TASK_SIGNALS && mode != JP3_NEVER && origin && origin->element.activity == token->at;
        if (moves_by_tasks && (mode == JP3_FIRST || mode == JP3_FIRST_WAIT))
            break;
    }
    return moves_by_tasks || tasks->foreign ? OSF_OK : jp3_signal(context, token, transition);
}

/* A task of the caller's own that is no signer's, beside a ballot that holds the token. */
static bool has_other_work(const osf_context *context, const standing *tasks)
{
    return context->caller->name && tasks->own.count > 0 && tasks->foreign;
}

static osf_status do_action(osf_context *context, const osf_signal *signal)
{
    const osf_task_record *obstacle = NULL;

    if (!signal->name)
        return osf_context_fail(context, OSF_EACTION, "the actions of a jPDL 3 process have names, not ids");
    OSF_EACH (osf_token, token, context->process->instance.tokens) {
        const jp3_transition *transition = is_waiting(token) ? find_action(token->at, signal->name) : NULL;
        standing tasks;
        if (!transition)
            continue;

        osf_task_record *seat = osf_ballots_at(token) ? osf_ballot_task_of_caller(context, token) : NULL;
        if (seat)
            return osf_ballot_complete(context, seat, transition->edge.name ? transition->edge.name : "");
        OSF_TRY(find_standing(context, token, &tasks));
        if (may_act(&tasks, token) && !has_other_work(context, &tasks))
            OSF_TRY(osf_ballot_check_signal(context, token, transition->edge.name));
        if (may_act(&tasks, token))
            return act(context, token, &tasks, transition);
        obstacle = obstacle ? obstacle : tasks.foreign;
    }
    if (obstacle)
        return forbid(context, obstacle);
    return osf_context_fail(context, OSF_EACTION, "instance %" PRId64 " has no transition \"%.200s\" where it waits",
                            osf_context_entry(context)->id, signal->name);
}

static osf_status deliver(osf_context *context, const osf_signal *signal)
{
    return signal->is_action ? do_action(context, signal) : signal_token(context, signal);
}

/* `ballots` is the token whose ballots decide what may be done, or NULL. */
static osf_status list_transitions(osf_context *context, const osf_activity *at, const osf_token *ballots,
                                   osf_map *listed, osf_array *actions)
{
    OSF_EACH (const osf_transition, edge, at->transitions) {
        const osf_action *face = &((const jp3_transition *)edge->data)->face;
        bool is_open;
        OSF_TRY(osf_formula_test(context, edge->guard, &is_open));
        if (!is_open || osf_map_has(listed, face->name) || !osf_ballot_lists(context, ballots, edge))
            continue;
        OSF_TRY(osf_map_put(listed, face->name, osf_null()));
        OSF_TRY(osf_array_add(actions, context->arena, face));
    }
    return OSF_OK;
}

static osf_status list_actions(osf_context *context, osf_array *actions)
{
    osf_map listed = {.arena = context->arena};

    OSF_EACH (osf_token, token, context->process->instance.tokens) {
        standing tasks;
        if (!is_waiting(token))
            continue;
        OSF_TRY(find_standing(context, token, &tasks));
        if (!may_act(&tasks, token))
            continue;
        OSF_TRY(take_inputs(context, token));

        bool is_aside = has_other_work(context, &tasks) && !osf_ballot_task_of_caller(context, token);
        for (const osf_activity *at = token->at; at; at = at->parent)
            OSF_TRY(list_transitions(context, at, is_aside ? NULL : token, &listed, actions));
    }
    return OSF_OK;
}

static osf_status task_assigned(osf_context *context, osf_task_record *task)
{
    return jp3_fire_task(context, task, JP3_TASK_ASSIGN);
}

static osf_status complete(osf_context *context, osf_task_record *task, const osf_signal *signal)
{
    OSF_TRY(take_inputs(context, context->token));
    return jp3_end_task(context, task, signal->name);
}

static const osf_form *form(const osf_definition *definition, const osf_activity *activity,
                            const osf_task_record *record)
{
    const osf_array *tasks = &jp3_node_of(activity)->tasks;
    const jp3_task *task = record             ? osf_definition_part(definition, "task", record->origin)
                           : tasks->count > 0 ? tasks->items[0]
                                              : NULL;

    return task ? task->form : NULL;
}

static bool needs_inputs(const osf_context *context, const osf_task_record *record, const char *action)
{
    const jp3_task *task = jp3_task_of(context, record);

    return !task || task->has_controller;
}

static osf_status run_job(osf_context *context, osf_job_record *job)
{
    osf_token *token = jp3_token_or_ghost(context, job->token);

    if (!token)
        return OSF_ENOMEM;
    OSF_TRY(take_inputs(context, token));
    if (osf_text_equal(job->kind, OSF_JOB_TIMER))
        return jp3_run_timer(context, token, job);
    if (job->origin)
        return jp3_run_async_action(context, token, job);
    if (!jp3_is_done(token))
        token->flags &= ~(int64_t)OSF_TOKEN_LOCKED;
    return jp3_execute(context, token, token->at);
}

/* Nothing is left to do in an instance that is stopped from outside. */
static osf_status stop(osf_context *context)
{
    OSF_EACH (osf_task_record, task, context->process->instance.tasks)
        task->flags &= ~(int64_t)OSF_FLAG_OUTLIVES;
    OSF_EACH (osf_job_record, job, context->process->instance.jobs)
        job->flags &= ~(int64_t)OSF_FLAG_OUTLIVES;
    return OSF_OK;
}

const osf_language osf_jpdl3_language = {
    .name = "jpdl3",
    .root = "process-definition",
    .read = jp3_read,
    .names_tokens = true,
    .first_way_is_default = true,
    .unpack = jp3_unpack,
    .migrator = &jp3_migrator,
    .can_start = can_start,
    .start = start,
    .signal = deliver,
    .complete = complete,
    .needs_inputs = needs_inputs,
    .form = form,
    .task_assigned = task_assigned,
    .run_job = run_job,
    .actions = list_actions,
    .stop = stop,
};
