#include "factory/jpdl3/actions.h"

#include "factory/jpdl3/flow.h"
#include "factory/jpdl3/nodes.h"
#include "factory/jpdl3/scripts.h"
#include "lib/basics/error.h"
#include "lib/basics/text.h"
#include "lib/expressions/object.h"
#include "lib/kernel/jobs.h"

const char *const jp3_event_names[] = {
    "process-start", "process-end",      "before-signal",    "after-signal",       "node-enter",     "node-leave",
    "transition",    "superstate-enter", "superstate-leave", "subprocess-created", "subprocess-end", "task-create",
    "task-assign",   "task-start",       "task-end",         "timer-create",       "timer",          NULL,
};

static osf_status run_action(osf_context *context, osf_token *token, const void *data);

static osf_status schedule_action(osf_context *context, osf_token *token, const jp3_occasion *occasion,
                                  const jp3_action *action, const jp3_element *guardian)
{
    jp3_occasion *own = osf_arena_take(context->arena, sizeof *own);

    if (!own)
        return OSF_ENOMEM;
    *own = *occasion;
    own->action = action;
    own->guardian = guardian;
    return osf_schedule(context, run_action, token, own);
}

osf_status jp3_perform(osf_context *context, osf_token *token, const jp3_action *action)
{
    return schedule_action(context, token, &(jp3_occasion){.event = JP3_NO_EVENT}, action, action->owner);
}

/* The action was due when its event happened, so it runs even if the token or the instance ends first. */
static osf_status postpone(osf_context *context, const osf_token *token, const jp3_action *action)
{
    return osf_job_add(context, &(osf_job_record){.kind = OSF_JOB_ASYNC,
                                                  .token = token->id,
                                                  .origin = action->async_key,
                                                  .name = action->name,
                                                  .flags = OSF_FLAG_OUTLIVES});
}

osf_status jp3_spread(osf_context *context, osf_token *token, const jp3_occasion *occasion)
{
    for (const jp3_element *at = occasion->source; at && jp3_is_heard(at, occasion->event); at = at->parent) {
        OSF_EACH (const jp3_action, action, at->actions) {
            if (action->event != occasion->event || (at != occasion->source && !action->accepts_propagated))
                continue;
            OSF_TRY(action->async_key ? postpone(context, token, action)
                                      : schedule_action(context, token, occasion, action, at));
        }
    }
    return OSF_OK;
}

/* A handler in C names the type of its failure by starting the message with it, as in "acme.SoldOut: no more". */
static const osf_exception *exception_in_hand(osf_context *context)
{
    if (context->directions.thrown)
        return context->directions.thrown;

    osf_exception *exception = OSF_NEW(context->arena, osf_exception);
    const char *cause = context->error ? osf_error_cause(context->error) : "";
    size_t size = strcspn(cause, ": ");
    const char *type = cause[size] == ':' ? osf_arena_copy(context->arena, cause, size) : "RuntimeException";
    if (!exception || !type || osf_arena_keep(context->arena, cause, &exception->message) != OSF_OK)
        return NULL;
    exception->type = strrchr(type, '.') ? strrchr(type, '.') + 1 : type;
    return exception;
}

static osf_status recover(osf_context *context, osf_token *token, jp3_occasion occasion, osf_status status)
{
    if (osf_context_note(context, status) == OSF_OK)
        return OSF_OK;

    const osf_exception *exception = exception_in_hand(context);
    if (occasion.mishap)
        occasion.mishap->is_given_up = true;
    context->directions.thrown = NULL;
    if (!exception || !(occasion.mishap = OSF_NEW(context->arena, jp3_mishap))) {
        /* The failure may be one that a handler would have caught, so it is not the cause. */
        osf_error_free(context->error);
        context->error = NULL;
        return context->status = OSF_ENOMEM;
    }
    occasion.mishap->exception = exception;
    for (const jp3_element *at = occasion.guardian; at; at = at->parent) {
        OSF_EACH (const jp3_catcher, catcher, at->catchers) {
            if (catcher->type && !osf_exception_is(exception, catcher->type))
                continue;
            if (!osf_context_recover(context))
                return context->status;
            OSF_EACH (const jp3_action, action, catcher->actions)
                OSF_TRY(schedule_action(context, token, &occasion, action, at->parent));
            return OSF_OK;
        }
    }
    return context->status;
}

osf_status jp3_catch(osf_context *context, osf_token *token, const jp3_element *element, osf_status status)
{
    jp3_occasion occasion = {.event = JP3_NO_EVENT, .source = element, .task = context->task, .guardian = element};

    return recover(context, token, occasion, status);
}

osf_status jp3_check_may_leave(osf_context *context, const osf_token *token)
{
    const jp3_occasion *occasion = context->process->language_state;

    if (!occasion)
        return osf_context_fail(context, OSF_EHANDLER, "only an action can move a token");
    if (token != context->token || occasion->is_job || occasion->event == JP3_NO_EVENT ||
        occasion->event == JP3_NODE_ENTER)
        return OSF_OK;
    return osf_context_fail_at(context, OSF_EHANDLER, occasion->action->line,
                               "an action of the event %s cannot move its token", jp3_event_names[occasion->event]);
}

static osf_status delegate(osf_context *context, osf_token *token, const jp3_occasion *occasion)
{
    const jp3_transition *transition;

    OSF_TRY(osf_delegate_do(context, occasion->action->work.delegate, OSF_ROLE_EXECUTE));
    if (!context->directions.leaves)
        return OSF_OK;
    OSF_TRY(jp3_check_may_leave(context, token));
    OSF_TRY(jp3_check_free(context, token));
    OSF_TRY(jp3_choose(context, token->at, context->directions.transition, OSF_EHANDLER, &transition));
    return jp3_leave(context, token, transition);
}

static osf_status create_timer(osf_context *context, osf_token *token, const jp3_occasion *occasion)
{
    const osf_timer *timer = occasion->action->work.timer;

    if (osf_state_is_final(osf_context_entry(context)->state))
        return OSF_OK;
    OSF_TRY(osf_timer_start(context, timer, token, occasion->task));
    if (occasion->event == JP3_NO_EVENT)
        return OSF_OK;

    jp3_occasion made = {JP3_TIMER_CREATE, occasion->action->owner, .task = occasion->task, .timer = timer};
    return jp3_spread(context, token, &made);
}

static osf_status do_work(osf_context *context, osf_token *token, jp3_occasion *occasion)
{
    const jp3_work *work = &occasion->action->work;
    osf_value unwanted;

    switch (work->kind) {
    case JP3_DELEGATE:
        return delegate(context, token, occasion);
    case JP3_EXPRESSION:
        return osf_formula_run(context, work->expression, &unwanted);
    case JP3_SCRIPT:
        return jp3_script_run(context, work->script, NULL);
    case JP3_CREATE_TIMER:
        return create_timer(context, token, occasion);
    case JP3_CANCEL_TIMER:
        osf_jobs_cancel(context, (osf_job_filter){.token = token->id, .name = work->timer_name});
        return OSF_OK;
    default:
        return osf_letter_send(context, work->letter);
    }
}

static osf_status run_action(osf_context *context, osf_token *token, const void *data)
{
    jp3_occasion *occasion = (jp3_occasion *)data;
    osf_process *process = context->process;
    void *outer = process->language_state;

    if (occasion->mishap && occasion->mishap->is_given_up)
        return OSF_OK;
    context->task = occasion->task;
    context->directions = (osf_directions){.event = jp3_event_names[occasion->event]};
    process->language_state = occasion;

    osf_status status = do_work(context, token, occasion);
    process->language_state = outer;
    context->directions.event = NULL;
    return recover(context, token, *occasion, status);
}

static osf_status time_out(osf_context *context, osf_token *token, const void *data)
{
    const jp3_timer *timer = data;
    const jp3_transition *transition = jp3_is_done(token) ? NULL : jp3_find_transition(token->at, timer->transition);

    if (transition && token->at->behaviour == &jp3_process_state_behaviour && jp3_has_live_children(context, token))
        OSF_TRY(jp3_reunite(context, token));
    if (transition)
        return jp3_signal(context, token, transition);
    osf_log("osflow.jpdl3", OSF_LOG_WARNING, "a timer of \"%s\" found no transition \"%s\" where its token is",
            osf_context_entry(context)->workflow, timer->transition);
    return OSF_OK;
}

osf_status jp3_run_timer(osf_context *context, osf_token *token, const osf_job_record *job)
{
    jp3_occasion occasion = {.event = JP3_TIMER, .task = context->task};

    OSF_TRY(osf_timer_of(context, job, &occasion.timer));
    OSF_TRY(osf_timer_repeat(context, occasion.timer, job));

    const jp3_timer *timer = occasion.timer->data;
    occasion.source = timer->owner;
    OSF_TRY(jp3_spread(context, token, &occasion));
    occasion.event = JP3_NO_EVENT;
    if (timer->action)
        OSF_TRY(schedule_action(context, token, &occasion, timer->action, timer->owner));
    return timer->transition ? osf_schedule(context, time_out, token, timer) : OSF_OK;
}

osf_status jp3_run_async_action(osf_context *context, osf_token *token, const osf_job_record *job)
{
    const jp3_action *action = osf_definition_part(context->process->definition, "action", job->origin);

    if (!action)
        return osf_context_fail(context, OSF_ESTORE, "the definition has no %s", job->origin);

    jp3_occasion occasion = {.event = action->event, .source = action->owner, .is_job = true};
    return schedule_action(context, token, &occasion, action, &jp3_node_of(token->at)->element);
}
