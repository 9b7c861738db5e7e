#include "factory/jpdl4/flow.h"

#include "lib/kernel/jobs.h"
#include "lib/kernel/variables.h"

/* What a token does once the listeners of an event have run. Async jobs store these numbers. */
typedef enum sequel { STAY, LEAVE, EXIT, ENTER, ARRIVE, EXECUTE } sequel;

/* A token on its way. An async job stores all of it. */
typedef struct journey {
    const j4_event *event; /* whose listeners are due, or NULL */
    uint32_t listener;     /* the next of them */
    bool is_propagated;    /* the event happened further in than where they are */
    sequel next;
    const osf_activity *activity;     /* being left or entered; before ENTER, the group reached so far, or NULL */
    const osf_transition *transition; /* or NULL */
} journey;

enum { SAVED_LISTENER, SAVED_PROPAGATED, SAVED_NEXT, SAVED_ACTIVITY, SAVED_TRANSITION, SAVED_COUNT };

j4_progress *j4_progress_of(osf_context *context)
{
    j4_progress *progress = context->process->language_state;

    if (!progress && (progress = OSF_NEW(context->arena, j4_progress)))
        progress->tallies.arena = context->arena;
    context->process->language_state = progress;
    return progress;
}

static osf_status save_journey(osf_context *context, const journey *way, osf_value *data)
{
    const osf_value saved[SAVED_COUNT] = {
        [SAVED_LISTENER] = osf_int(way->listener),
        [SAVED_PROPAGATED] = osf_int(way->is_propagated),
        [SAVED_NEXT] = osf_int(way->next),
        [SAVED_ACTIVITY] = osf_text(way->activity ? way->activity->key : NULL),
        [SAVED_TRANSITION] = osf_text(way->transition ? j4_route_of(way->transition)->key : NULL),
    };
    osf_list *list = osf_list_new(context->arena);

    for (size_t i = 0; i < SAVED_COUNT; i++)
        OSF_TRY(list ? osf_list_push(list, saved[i]) : OSF_ENOMEM);
    *data = osf_list_value(list);
    return OSF_OK;
}

osf_status j4_save_arrival(osf_context *context, const osf_token *token, osf_value *data)
{
    return save_journey(context, &(journey){.next = EXECUTE, .activity = token->at}, data);
}

static osf_status pause_journey(osf_context *context, osf_token *token, const journey *way)
{
    osf_value data;

    OSF_TRY(save_journey(context, way, &data));
    j4_set_wait(token, J4_PAUSED, true);
    return osf_job_add(context, &(osf_job_record){.kind = OSF_JOB_ASYNC,
                                                  .token = token->id,
                                                  .origin = way->event ? way->event->key : NULL,
                                                  .name = token->at->name,
                                                  .data = data});
}

static void expect_event(journey *way, const j4_event *event, const void *source, sequel next)
{
    way->event = event;
    way->listener = 0;
    way->is_propagated = event && event->owner != source;
    way->next = next;
}

/* Run the listeners that are due. An async one is left due, unless it is the first and `in_job`. */
static osf_status notify(osf_context *context, journey *way, bool in_job)
{
    for (; way->event; way->event = way->event->outer, way->listener = 0, way->is_propagated = true) {
        for (; way->listener < way->event->listeners.count; way->listener++) {
            const j4_listener *listener = way->event->listeners.items[way->listener];
            if (way->is_propagated && !listener->propagates)
                continue;
            if (listener->is_async && !in_job)
                return OSF_OK;
            in_job = false;
            context->directions = (osf_directions){.event = way->event->name};
            if (listener->work)
                OSF_TRY(listener->work->run(context, listener->work));
            context->directions.event = NULL;
        }
    }
    return OSF_OK;
}

static osf_status execute(osf_context *context, osf_token *token, const void *arrival)
{
    return osf_token_has_ended(token) ? OSF_OK : token->at->behaviour->execute(context, token, arrival);
}

static osf_status exit_activity(osf_context *context, osf_token **token, journey *way)
{
    const osf_activity *left = way->activity;

    if (j4_node_of(left)->scope.is_needed)
        OSF_TRY(j4_close_scope(context, token, left));
    way->activity = left->parent;
    if (way->activity && !j4_contains(way->activity, way->transition->to))
        way->next = LEAVE;
    else
        expect_event(way, j4_route_of(way->transition)->take, way->transition, ENTER);
    return OSF_OK;
}

static osf_status enter_activity(osf_context *context, osf_token **token, journey *way, const osf_activity *activity)
{
    const j4_node *node = j4_node_of(activity);
    bool is_last = !way->transition || way->transition->to == activity;

    OSF_TRY(osf_token_move(context, *token, activity, way->transition ? way->transition->name : NULL));
    if (node->scope.is_needed)
        OSF_TRY(j4_open_scope(context, token));
    way->activity = activity;
    expect_event(way, node->start, activity, is_last ? ARRIVE : ENTER);
    return OSF_OK;
}

/* `inner`, or the group around it, that is directly in `outer`. */
static const osf_activity *towards(const osf_activity *outer, const osf_activity *inner)
{
    while (inner->parent && inner->parent != outer)
        inner = inner->parent;
    return inner;
}

/* Only the next activity's behaviour is scheduled: all before it is bounded by the depth of the groups. */
static osf_status travel(osf_context *context, osf_token *token, journey way, bool in_job)
{
    for (;; in_job = false) {
        context->token = token;
        OSF_TRY(notify(context, &way, in_job));
        if (way.event)
            return pause_journey(context, token, &way);
        switch (way.next) {
        case STAY:
            return OSF_OK;
        case LEAVE:
            expect_event(&way, j4_node_of(way.activity)->end, way.activity, EXIT);
            break;
        case EXIT:
            OSF_TRY(exit_activity(context, &token, &way));
            break;
        case ENTER:
            OSF_TRY(enter_activity(context, &token, &way, towards(way.activity, way.transition->to)));
            break;
        case ARRIVE:
            way.next = EXECUTE;
            if (j4_node_of(token->at)->is_async)
                return pause_journey(context, token, &way);
            break;
        case EXECUTE:
            return osf_schedule(context, execute, token, way.transition);
        }
    }
}

osf_status j4_leave(osf_context *context, osf_token *token, const osf_activity *from, const osf_transition *transition)
{
    return travel(context, token, (journey){.next = LEAVE, .activity = from, .transition = transition}, false);
}

osf_status j4_descend(osf_context *context, osf_token *token, const osf_activity *activity)
{
    journey way = {0};

    OSF_TRY(enter_activity(context, &token, &way, activity));
    return travel(context, token, way, false);
}

osf_status j4_proceed(osf_context *context, osf_token *token)
{
    for (const osf_activity *activity = token->at; activity; activity = activity->parent)
        if (activity->transitions.count > 0)
            return j4_take(context, token, activity->transitions.items[0]);
    return j4_end_token(context, token, J4_ENDED);
}

osf_status j4_fire(osf_context *context, osf_token *token, const osf_activity *source, const char *name,
                   const osf_transition *transition)
{
    journey way = {.activity = token->at, .transition = transition};

    expect_event(&way, name ? j4_find_event(j4_process_of(context), source, name) : NULL, source,
                 transition ? LEAVE : STAY);
    return travel(context, token, way, false);
}

osf_status j4_start(osf_context *context)
{
    const j4_process *process = j4_process_of(context);
    const osf_activity *activity = towards(NULL, process->start);
    journey way = {0};
    osf_token *token;

    context->process->instance.entry.state = OSF_ACTIVATED;
    OSF_TRY(osf_variables_write(context, context->inputs));
    OSF_TRY(osf_token_add(context, activity, &(osf_token_draft){0}, &token));
    context->token = token;
    OSF_TRY(j4_open_process(context, token));
    for (;; activity = towards(activity, process->start)) {
        if (token->at != activity)
            OSF_TRY(osf_token_move(context, token, activity, NULL));
        if (j4_node_of(activity)->scope.is_needed)
            OSF_TRY(j4_open_scope(context, &token));
        if (activity == process->start)
            break;
    }
    expect_event(&way, process->on_start, NULL, ARRIVE);
    return travel(context, token, way, false);
}

osf_status j4_continue(osf_context *context, osf_token *token, const osf_job_record *job)
{
    const osf_definition *definition = context->process->definition;
    const osf_list *saved = job->data.type == OSF_LIST ? job->data.as.list : NULL;
    const char *activity = osf_value_text(osf_list_get(saved, SAVED_ACTIVITY));
    const char *transition = osf_value_text(osf_list_get(saved, SAVED_TRANSITION));
    int64_t next = osf_value_int(osf_list_get(saved, SAVED_NEXT), -1);
    journey way = {
        .event = osf_definition_part(definition, J4_EVENT, job->origin),
        .listener = (uint32_t)osf_value_int(osf_list_get(saved, SAVED_LISTENER), 0),
        .is_propagated = osf_value_int(osf_list_get(saved, SAVED_PROPAGATED), 0),
        .next = (sequel)next,
        .activity = activity ? osf_definition_activity(definition, activity) : NULL,
        .transition = osf_definition_part(definition, J4_TRANSITION, transition),
    };
    bool is_leaving = next == LEAVE || next == EXIT;

    if (next < STAY || next > EXECUTE || (job->origin && !way.event) || (is_leaving && !way.activity) ||
        ((is_leaving || next == ENTER) && !way.transition))
        return j4_fail_with_foreign_job(context);
    j4_set_wait(token, J4_PAUSED, false);
    return travel(context, token, way, true);
}

osf_status j4_end_instance(osf_context *context, osf_token *token, const char *outcome)
{
    j4_progress *progress = j4_progress_of(context);
    journey way = {.event = j4_process_of(context)->on_end};

    if (!progress)
        return OSF_ENOMEM;
    progress->end = token->at;
    while (token->parent)
        token = osf_token_parent(context, token);
    context->token = token;
    while (way.event) /* no token will be left to wait for an async listener */
        OSF_TRY(notify(context, &way, true));
    return osf_process_end(context, OSF_COMPLETED, outcome);
}

osf_status j4_end_token(osf_context *context, osf_token *token, const char *outcome)
{
    osf_token *highest = token;

    while (highest->parent && !j4_has_siblings(context, highest))
        highest = osf_token_parent(context, highest);
    return highest->parent ? osf_token_end(context, highest, (osf_ending){0})
                           : j4_end_instance(context, token, outcome);
}
