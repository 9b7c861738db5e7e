/* What callers can ask of a jPDL 4 instance. */
#include "factory/jpdl4/flow.h"
#include "factory/jpdl4/jpdl4.h"
#include "factory/jpdl4/reader.h"
#include "lib/access/assignees.h"
#include "lib/kernel/jobs.h"
#include "lib/kernel/tasks.h"
#include "lib/kernel/variables.h"
#include "lib/signing/countersign.h"

#include <inttypes.h>

/* A place where a caller can act: a token that takes signals, with its task if it has one. */
typedef struct stop {
    osf_token *token;
    osf_task_record *task;
} stop;

/* Goes through the stops: tasks first, then the other tokens. Start with all zeroes. */
static bool next_stop(const osf_context *context, size_t *position, stop *found)
{
    const osf_instance *instance = &context->process->instance;

    while (*position < (size_t)instance->tasks.count + instance->tokens.count) {
        size_t index = (*position)++;
        found->task = index < instance->tasks.count ? instance->tasks.items[index] : NULL;
        found->token = found->task ? osf_token_find(context, found->task->token)
                                   : instance->tokens.items[index - instance->tasks.count];
        if (!found->token || found->token->flags & OSF_TOKEN_LOCKED)
            continue;

        const osf_behaviour *behaviour = found->token->at->behaviour;
        if (behaviour->signal && (found->task || behaviour != &j4_task))
            return true;
    }
    return false;
}

static bool is_callers(osf_context *context, const stop *at)
{
    return !at->task || osf_task_may_complete(context, at->task);
}

/* The transition that an action's id or name means at `activity`, or NULL. */
static const osf_transition *find_action(const osf_activity *activity, const osf_signal *signal)
{
    for (; activity; activity = activity->parent) {
        OSF_EACH (const osf_transition, transition, activity->transitions) {
            const osf_action *face = &j4_route_of(transition)->face;
            if (signal->name ? osf_text_equal(face->name, signal->name) : face->id == signal->id)
                return transition;
        }
    }
    return NULL;
}

static bool is_meant(const stop *at, const osf_signal *signal)
{
    if (signal->is_action)
        return find_action(at->token->at, signal) != NULL;
    return !signal->at || osf_text_equal(at->token->at->name, signal->at);
}

static osf_status fail_without_stop(osf_context *context, const osf_signal *signal)
{
    osf_id id = osf_context_entry(context)->id;

    if (signal->is_action && signal->name)
        return osf_context_fail(context, OSF_EACTION, "instance %" PRId64 " has no action \"%s\" where it is now", id,
                                signal->name);
    if (signal->is_action)
        return osf_context_fail(context, OSF_EACTION, "instance %" PRId64 " has no action %d where it is now", id,
                                signal->id);
    if (signal->at)
        return osf_context_fail(context, OSF_EACTION, "instance %" PRId64 " waits for no signal at \"%s\"", id,
                                signal->at);
    return osf_context_fail(context, OSF_EACTION, "instance %" PRId64 " waits for no signal", id);
}

/* The oldest that is meant and that the caller may act on. */
static osf_status choose_stop(osf_context *context, const osf_signal *signal, stop *chosen)
{
    const osf_task_record *refused = NULL;
    size_t position = 0;
    size_t count = 0;

    *chosen = (stop){0};
    for (stop at; next_stop(context, &position, &at);) {
        if (!is_meant(&at, signal))
            continue;
        count++;
        if (chosen->token && chosen->token->id < at.token->id)
            continue;
        if (is_callers(context, &at))
            *chosen = at;
        else if (!refused)
            refused = at.task;
    }
    if (count > 1 && !signal->is_action && !signal->at)
        return osf_context_fail(context, OSF_EACTION, "instance %" PRId64 " waits in %zu places: say at which activity",
                                osf_context_entry(context)->id, count);
    if (chosen->token)
        return OSF_OK;
    return refused ? osf_task_choose(context, refused->id, NULL, &chosen->task) : fail_without_stop(context, signal);
}

static osf_status deliver(osf_context *context, const osf_signal *signal)
{
    stop at;

    if (signal->token)
        return osf_context_fail(context, OSF_EACTION, "jPDL 4 tokens have no paths: say at which activity");
    OSF_TRY(choose_stop(context, signal, &at));
    if (!at.token)
        return context->status;
    if (osf_task_is_seat(at.task) && signal->is_action && context->caller->name)
        return osf_ballot_complete(context, at.task, find_action(at.token->at, signal)->name);
    OSF_TRY(osf_ballot_check_signal(context, at.token, signal->name));
    context->token = at.token;
    context->task = at.task;
    OSF_TRY(osf_variables_write(context, context->inputs));
    if (!signal->is_action)
        return at.token->at->behaviour->signal(context, at.token, signal);

    const osf_transition *transition = find_action(at.token->at, signal);
    if (at.token->at->behaviour == &j4_custom)
        return j4_custom.signal(context, at.token, &(osf_signal){.id = OSF_NO_ID, .name = transition->name});
    if (at.task)
        OSF_TRY(osf_task_end(context, at.task, transition->name));
    return j4_fire(context, at.token, at.token->at, transition->name, transition);
}

static osf_status list_transitions(osf_context *context, const osf_token *token, osf_map *listed, osf_array *actions)
{
    for (const osf_activity *activity = token->at; activity && !osf_map_has(listed, activity->key);
         activity = activity->parent) {
        OSF_TRY(osf_map_put(listed, activity->key, osf_null()));
        OSF_EACH (const osf_transition, transition, activity->transitions)
            if (osf_ballot_lists(context, token, transition))
                OSF_TRY(osf_array_add(actions, context->arena, &j4_route_of(transition)->face));
    }
    return OSF_OK;
}

static osf_status list_actions(osf_context *context, osf_array *actions)
{
    osf_map listed = {.arena = context->arena};
    size_t position = 0;

    for (stop at; next_stop(context, &position, &at);)
        if (is_callers(context, &at))
            OSF_TRY(list_transitions(context, at.token, &listed, actions));
    return OSF_OK;
}

static osf_status can_start(osf_context *context, const osf_signal *signal, bool *allowed)
{
    *allowed = signal->name ? osf_text_equal(signal->name, j4_process_of(context)->start->name)
                            : signal->id == OSF_NO_ID || signal->id == J4_START_ID;
    return OSF_OK;
}

static osf_status start(osf_context *context, const osf_signal *signal)
{
    bool allowed;

    OSF_TRY(can_start(context, signal, &allowed));
    if (!allowed)
        return osf_context_fail(context, OSF_EACTION, "\"%s\" has only the initial action %d (%s)",
                                osf_context_entry(context)->workflow, J4_START_ID, j4_process_of(context)->start->name);
    return j4_start(context);
}

static osf_status run_job(osf_context *context, osf_job_record *job)
{
    osf_token *token = context->token;

    if (!token)
        return j4_fail_with_foreign_job(context);
    OSF_TRY(osf_variables_write(context, context->inputs));
    return osf_text_equal(job->kind, OSF_JOB_TIMER) ? j4_run_timer(context, token, job)
                                                    : j4_continue(context, token, job);
}

const osf_language osf_jpdl4_language = {
    .name = "jpdl4",
    .root = "process",
    .read = j4_read,
    .migrator = &j4_migrator,
    .can_start = can_start,
    .start = start,
    .signal = deliver,
    .complete = j4_complete,
    .task_assigned = j4_task_assigned,
    .run_job = run_job,
    .actions = list_actions,
};
