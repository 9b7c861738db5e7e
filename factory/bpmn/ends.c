/* The events that reach outwards, through sub-processes and calling instances: errors, escalations and terminate. */
#include "factory/bpmn/bpmn.h"
#include "factory/bpmn/flow.h"
#include "lib/kernel/load.h"

/* One that names the code comes before one that takes any. */
static const bpmn_event *find_catcher(osf_array events, bpmn_event_type type, const char *code)
{
    const bpmn_event *general = NULL;

    OSF_EACH (const bpmn_event, event, events) {
        if (event->type == type && event->code && code && osf_text_equal(event->code, code))
            return event;
        if (event->type == type && !event->code && !general)
            general = event;
    }
    return general;
}

/* Turn to the BPMN instance that has called this one. *token is the one that waits there; NULL if there is none. */
static osf_status turn_to_caller(osf_context *context, osf_token **token)
{
    const osf_entry *entry = osf_context_entry(context);

    *token = NULL;
    if (!entry->parent)
        return OSF_OK;
    OSF_TRY(osf_process_open(context, entry->parent));
    OSF_EACH (osf_token, waiting, context->process->instance.tokens)
        if (waiting->called == entry->id && context->process->definition->language == &osf_bpmn_language)
            *token = waiting;
    if (!*token || osf_context_entry(context)->state == OSF_ACTIVATED)
        return OSF_OK;
    return osf_context_fail(context, OSF_ESTATE, "the event cannot reach the calling instance while that is %s",
                            osf_state_name(osf_context_entry(context)->state));
}

/* From the activity of *token outwards. An event sub-process does not catch what it, or one beside it, throws. */
static const bpmn_event *search_instance(const osf_context *context, osf_token **token, bpmn_event_type type,
                                         const char *code)
{
    for (osf_token *at = *token; at; at = *token) {
        *token = at = bpmn_host_of(context, at);

        const bpmn_event *event = find_catcher(bpmn_node_of(at->at)->boundaries, type, code);
        if (event)
            return event;
        *token = osf_token_parent(context, at);
        if (!bpmn_is_handler(at->at) && (event = find_catcher(bpmn_scope_of(context, *token)->handlers, type, code)))
            return event;
    }
    return NULL;
}

/* The instances between the thrower and the catcher end before any of their tokens has another turn. */
static osf_status catch_event(osf_context *context, osf_token *token, const bpmn_event *event, osf_array passed,
                              const char *code)
{
    osf_process *catching = context->process;

    for (uint32_t i = 0; event->interrupts && i < passed.count; i++) {
        osf_context_switch(context, passed.items[i]);
        OSF_TRY(osf_process_end(context, OSF_KILLED, code));
    }
    osf_context_switch(context, catching);
    if (event->code_variable)
        OSF_TRY(osf_context_set_variable(context, event->code_variable, osf_text(code)));
    return bpmn_trigger(context, token, event);
}

osf_status bpmn_raise(osf_context *context, osf_token *token, bpmn_event_type type, const char *code)
{
    osf_process *own = context->process;
    const bpmn_event *event = NULL;
    osf_array passed = {0};
    osf_token *at = token;
    int line = token->at->line;

    while (at && !(event = search_instance(context, &at, type, code))) {
        if (passed.count >= OSF_PROCESSES_MAX)
            return osf_context_fail(context, OSF_ELIMIT, "instances call each other more than %d deep",
                                    OSF_PROCESSES_MAX);
        OSF_TRY(osf_array_add(&passed, context->arena, context->process));
        OSF_TRY(turn_to_caller(context, &at));
    }
    if (event)
        OSF_TRY(catch_event(context, at, event, passed, code));
    osf_context_switch(context, own);
    context->token = token;
    if (event || type != BPMN_ERROR)
        return OSF_OK;
    return osf_context_fail_at(context, OSF_EHANDLER, line, "nothing catches the error \"%s\"", code ? code : "");
}

static osf_status terminate_instance(osf_context *context, const char *outcome)
{
    OSF_TRY(bpmn_warn_tasks(context, context->process->instance.tokens));
    return bpmn_end_instance(context, outcome);
}

/* Each caller stops waiting first, so that the end of the instance below does not move it on. */
static osf_status terminate_all(osf_context *context, const char *outcome)
{
    osf_token *waiting;

    do {
        OSF_TRY(terminate_instance(context, outcome));
        OSF_TRY(turn_to_caller(context, &waiting));
        if (waiting)
            waiting->called = 0;
    } while (waiting);
    return OSF_OK;
}

osf_status bpmn_terminate(osf_context *context, osf_token *token, const bpmn_event *event)
{
    osf_token *holder = osf_token_parent(context, token);

    if (event->ends_all)
        return terminate_all(context, token->activity);
    if (!holder)
        return terminate_instance(context, token->activity);
    for (osf_token *at = holder; at && event->ends_loop; at = osf_token_parent(context, at))
        if (at->flags & BPMN_COPY)
            return bpmn_finish_loop(context, bpmn_host_of(context, at));
    OSF_TRY(bpmn_discard_children(context, holder->id));
    return bpmn_finish(context, holder);
}
