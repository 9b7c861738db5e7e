/* What moving to another version means for a BPMN instance: mostly, which events its tokens wait for. */
#include "factory/bpmn/flow.h"
#include "lib/basics/text.h"
#include "lib/kernel/jobs.h"
#include "lib/migration/move.h"

/* Any element but a gateway that chooses forks by having several flows without a condition. */
static unsigned branching(const osf_activity *activity)
{
    const bpmn_node *node = bpmn_node_of(activity);
    uint32_t certain = 0;

    if (bpmn_is(activity, &bpmn_parallel_gateway) || bpmn_is(activity, &bpmn_inclusive_gateway))
        return (node->flows.count > 1 ? OSF_FORKS : 0) | (node->incoming.count > 1 ? OSF_JOINS : 0);
    if (bpmn_is(activity, &bpmn_exclusive_gateway) || bpmn_is(activity, &bpmn_event_gateway))
        return 0;
    OSF_EACH (const osf_transition, flow, node->flows)
        certain += !flow->guard && flow != node->fallback;
    return certain > 1 ? OSF_FORKS : 0;
}

/* The activity whose token waits for the event; NULL for the process. */
static const osf_activity *host_of(const bpmn_event *event)
{
    if (event->way_in)
        return event->way_in->from;
    return bpmn_is(event->activity, &bpmn_start_event) && event->activity->parent ? event->activity->parent->parent
                                                                                  : event->activity;
}

/* The new event for which the job of `old` can go on waiting, or NULL. */
static const bpmn_event *successor_of(const osf_migrating *move, const bpmn_event *old)
{
    const osf_activity *activity = osf_migration_counterpart(move, old->activity);
    const bpmn_event *event = activity ? &bpmn_node_of(activity)->event : NULL;

    if (!event || !event->value || !old->value || event->type != old->type || event->is_cycle != old->is_cycle ||
        activity->behaviour != old->activity->behaviour ||
        host_of(event) != osf_migration_counterpart(move, host_of(old)) || !host_of(event) != !host_of(old))
        return NULL;
    if (old->type == BPMN_TIMER || (!old->value->constant && !event->value->constant))
        return event;
    return osf_migration_same_formula(old->value, event->value) ? event : NULL;
}

static osf_status move_job(osf_migrating *move, osf_job_record *job)
{
    const bpmn_event *old = osf_definition_part(move->from, BPMN_EVENT, job->origin);
    const bpmn_event *event = old ? successor_of(move, old) : NULL;
    const osf_token *token = osf_token_find(move->context, job->token);

    if (token && osf_text_equal(job->kind, OSF_JOB_ASYNC))
        job->name = token->activity;
    if (old && !event)
        osf_job_remove(move->context, job);
    if (event)
        job->origin = event->key;
    if (event && event->type == BPMN_TIMER)
        job->name = event->activity->key;
    return OSF_OK;
}

static const char *title_of(const osf_activity *activity)
{
    return activity->title ? activity->title : activity->key;
}

/* A name that an expression or a person gave stays. */
static osf_status move_task(osf_migrating *move, osf_task_record *task)
{
    const osf_activity *old = task->activity ? osf_definition_activity(move->from, task->activity) : NULL;
    const osf_activity *activity = osf_migration_counterpart(move, old);

    if (activity && osf_migration_same_text(task->name, title_of(old)) && !strchr(title_of(activity), '{'))
        task->name = title_of(activity);
    return OSF_OK;
}

static osf_status await_added(osf_migrating *move, const osf_token *token, osf_array before, osf_array after)
{
    OSF_EACH (const bpmn_event, event, after) {
        bool is_added = true;
        OSF_EACH (const bpmn_event, old, before)
            is_added &= successor_of(move, old) != event;
        if (is_added)
            OSF_TRY(bpmn_await(move->context, token, event));
    }
    return OSF_OK;
}

/* Once an event sub-process has interrupted its scope, no other starts there. */
static osf_status await_handlers(osf_migrating *move, const osf_token *holder, const bpmn_scope *old,
                                 const bpmn_scope *scope)
{
    OSF_EACH (const bpmn_event, handler, scope->handlers)
        OSF_EACH (const osf_token, token, move->context->process->instance.tokens)
            if (handler->interrupts && token->at == handler->activity->parent &&
                token->parent == (holder ? holder->id : 0))
                return OSF_OK;
    return await_added(move, holder, old->handlers, scope->handlers);
}

static osf_status check_step(const osf_migrating *move, const osf_activity *was_at, const osf_activity *at)
{
    const bpmn_node *old = bpmn_node_of(was_at);
    const bpmn_node *node = bpmn_node_of(at);
    const osf_activity *old_race = bpmn_event_gateway_before(was_at);
    const osf_activity *race = bpmn_event_gateway_before(at);

    if (!old->loop != !node->loop || (node->loop && old->loop->is_sequential != node->loop->is_sequential))
        return osf_migration_refuse(move, was_at, "they are not multi-instance in the same way");
    if (bpmn_is(at, &bpmn_catch_event) || bpmn_is(at, &bpmn_start_event))
        if (old->event.type != node->event.type)
            return osf_migration_refuse(move, was_at, "that waits for another kind of event");
    if ((old_race || race) && (!old_race || !race || osf_migration_counterpart(move, old_race) != race ||
                               old_race->transitions.count != race->transitions.count))
        return osf_migration_refuse(move, was_at, "the events that it competes with differ");
    return OSF_OK;
}

/* Before its async job, and after its work, a token waits for no event. */
static bool is_paused(const osf_context *context, const osf_token *token)
{
    if (token->flags & OSF_TOKEN_LOCKED)
        OSF_EACH (const osf_job_record, job, context->process->instance.jobs)
            if (job->token == token->id && osf_text_equal(job->kind, OSF_JOB_ASYNC))
                return true;
    return false;
}

static osf_status move_token(osf_migrating *move, osf_token *token, const osf_activity *was_at)
{
    osf_context *context = move->context;
    const bpmn_node *old = bpmn_node_of(was_at);
    const bpmn_node *node = bpmn_node_of(token->at);
    bool is_schedule = bpmn_is(token->at, &bpmn_start_event) && !token->at->parent && !is_paused(context, token);

    OSF_TRY(check_step(move, was_at, token->at));
    if (token == context->process->instance.tokens.items[0] && !is_schedule) {
        context->token = NULL;
        OSF_TRY(await_handlers(move, NULL, &((const bpmn_process *)move->from->data)->scope,
                               &bpmn_process_of(context)->scope));
        OSF_TRY(bpmn_recheck_gateways(context));
        context->token = token;
    }
    if (is_paused(context, token))
        return OSF_OK;
    if (!(token->flags & BPMN_COPY))
        OSF_TRY(await_added(move, token, old->boundaries, node->boundaries));
    if (node->loop && !(token->flags & BPMN_COPY))
        return OSF_OK;
    if (bpmn_is(token->at, &bpmn_sub_process))
        return await_handlers(move, token, &old->scope, &node->scope);

    bool waits = is_schedule || bpmn_is(token->at, &bpmn_catch_event) || bpmn_is(token->at, &bpmn_receive_task);
    return waits && !successor_of(move, &old->event) ? bpmn_await(context, token, &node->event) : OSF_OK;
}

const osf_migrator bpmn_migrator = {
    .branching = branching,
    .move_job = move_job,
    .move_task = move_task,
    .move_token = move_token,
};
