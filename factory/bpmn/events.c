/* Waiting for events, being woken by them, and throwing them. */
#include "factory/bpmn/flow.h"
#include "lib/jobs/subscriptions.h"

static osf_status name_event(osf_context *context, const bpmn_event *event, const char **name)
{
    OSF_TRY(osf_formula_text(context, event->value, name));
    if (*name && **name)
        return OSF_OK;
    return osf_context_fail_at(context, OSF_EHANDLER, event->activity->line, "the event of \"%s\" has an empty name",
                               event->activity->key);
}

osf_status bpmn_await(osf_context *context, const osf_token *token, const bpmn_event *event)
{
    const char *name;

    if (event->type == BPMN_TIMER)
        return bpmn_start_timer(context, token, event);
    if (event->type != BPMN_MESSAGE && event->type != BPMN_SIGNAL)
        return OSF_OK;
    OSF_TRY(name_event(context, event, &name));
    return osf_subscribe(context, event->type == BPMN_MESSAGE ? OSF_MESSAGES : OSF_SIGNALS, name, token, event->key);
}

osf_status bpmn_await_all(osf_context *context, const osf_token *token, osf_array events)
{
    OSF_EACH (const bpmn_event, event, events)
        OSF_TRY(bpmn_await(context, token, event));
    return OSF_OK;
}

static osf_status interrupt(osf_context *context, osf_token *host, const osf_transition *way_out)
{
    OSF_TRY(bpmn_discard_children(context, host->id));
    OSF_TRY(bpmn_warn_tasks(context, BPMN_ONLY(host)));
    OSF_TRY(bpmn_cancel_tasks(context, host));
    OSF_TRY(bpmn_release(context, host, false));
    return bpmn_take(context, host, way_out);
}

/* `holder` waits at the scope that has the event sub-process, or is NULL for the process. */
static osf_status start_handler(osf_context *context, const osf_token *holder, const bpmn_event *event)
{
    int64_t parent = holder ? holder->id : 0;
    osf_token *token;

    if (event->interrupts) {
        OSF_TRY(bpmn_discard_children(context, parent));
        bpmn_close_handlers(context, holder);
    }
    return bpmn_add_token(context, parent, event->activity->parent, &token);
}

static osf_status finish_unless_ended(osf_context *context, osf_token *token, const void *at)
{
    return osf_token_has_ended(token) || token->at != at ? OSF_OK : bpmn_finish(context, token);
}

/* It goes on a turn later, and so after the token that has thrown the signal. */
static osf_status hear_signal(osf_context *context, osf_token *token)
{
    OSF_TRY(bpmn_discard_rivals(context, token));
    OSF_TRY(bpmn_release(context, token, true));
    return osf_defer(context, finish_unless_ended, token, token->at);
}

osf_status bpmn_trigger(osf_context *context, osf_token *token, const bpmn_event *event)
{
    osf_token *beside;

    context->token = token;
    if (bpmn_is(event->activity, &bpmn_start_event))
        return event->activity->parent ? start_handler(context, token, event) : bpmn_fail_with_foreign_job(context);
    if (!token || token->at != (event->way_in ? event->way_in->from : event->activity))
        return bpmn_fail_with_foreign_job(context);
    if (!event->way_in)
        return event->type == BPMN_SIGNAL ? hear_signal(context, token) : bpmn_finish_on_signal(context, token, NULL);
    return event->interrupts ? interrupt(context, token, event->way_in)
                             : bpmn_add_token(context, token->parent, event->activity, &beside);
}

static osf_status wait_for_event(osf_context *context, osf_token *token)
{
    const bpmn_event *event = &bpmn_node_of(token->at)->event;

    return event->type == BPMN_LINK ? bpmn_finish(context, token) : bpmn_await(context, token, event);
}

static osf_status throw_signal(osf_context *context, const bpmn_event *event)
{
    osf_map *payload = osf_map_new(context->arena);
    const char *name;

    OSF_TRY(payload ? bpmn_evaluate(context, event->payload, payload) : OSF_ENOMEM);
    OSF_TRY(name_event(context, event, &name));
    return osf_signal_throw(context, name, payload, event->is_local);
}

/* The thrower may be among those that the event interrupts. */
static osf_status throw_event(osf_context *context, osf_token *token)
{
    const bpmn_node *node = bpmn_node_of(token->at);
    const bpmn_event *event = &node->event;

    if (event->type == BPMN_NONE)
        return bpmn_finish(context, token);
    if (event->type == BPMN_ERROR || event->type == BPMN_TERMINATE)
        OSF_TRY(bpmn_notify(context, node->listeners, "end"));
    if (event->type == BPMN_TERMINATE)
        return bpmn_terminate(context, token, event);
    if (event->type == BPMN_SIGNAL)
        OSF_TRY(throw_signal(context, event));
    if (event->type == BPMN_ERROR || event->type == BPMN_ESCALATION)
        OSF_TRY(bpmn_raise(context, token, event->type, event->code));
    if (osf_token_has_ended(token))
        return OSF_OK;
    return node->data ? bpmn_perform(context, token) : bpmn_finish(context, token);
}

const bpmn_kind bpmn_start_event = {{.kind = "startEvent", .execute = bpmn_enter}, bpmn_finish};
const bpmn_kind bpmn_boundary_event = {{.kind = "boundaryEvent", .execute = bpmn_enter}, bpmn_finish};
const bpmn_kind bpmn_end_event = {{.kind = "endEvent", .execute = bpmn_enter}, throw_event};
const bpmn_kind bpmn_throw_event = {{.kind = "intermediateThrowEvent", .execute = bpmn_enter}, throw_event};

const bpmn_kind bpmn_catch_event = {
    {.kind = "intermediateCatchEvent", .execute = bpmn_enter, .signal = bpmn_finish_on_signal}, wait_for_event};
const bpmn_kind bpmn_receive_task = {{.kind = "receiveTask", .execute = bpmn_enter, .signal = bpmn_finish_on_signal},
                                     wait_for_event};
