/* executionContext, tokens, the process instance, and the elements of the definition. */
#include "factory/jpdl3/objects.h"

#include "factory/jpdl3/actions.h"
#include "factory/jpdl3/flow.h"
#include "factory/jpdl3/tasks.h"
#include "lib/basics/text.h"

enum {
    ID,
    NAME,
    FULL_NAME,
    DESCRIPTION,
    KEY,
    STARTED,
    PARENT,
    NODE,
    FROM,
    TO,
    IS_ROOT,
    HAS_PARENT,
    HAS_ENDED,
    IS_BUSY,
    ROOT
};

static const jp3_element *element_of(const osf_activity *activity)
{
    return &jp3_node_of(activity)->element;
}

/* A token is in no node while it takes a transition. */
static osf_value node_of(const osf_context *context, const osf_token *token)
{
    const jp3_occasion *occasion = context->process->language_state;
    jp3_event event = occasion && token == context->token ? occasion->event : JP3_NO_EVENT;
    bool is_moving = event == JP3_TRANSITION || event == JP3_SUPERSTATE_ENTER || event == JP3_SUPERSTATE_LEAVE;

    return token && !is_moving ? jp3_object(&jp3_element_class, element_of(token->at)) : osf_null();
}

static osf_value part_of_occasion(const jp3_occasion *occasion, jp3_thing thing)
{
    switch (thing) {
    case JP3_THE_SOURCE:
        return jp3_object(&jp3_element_class, occasion->source);
    case JP3_THE_TRANSITION:
        return jp3_object(&jp3_element_class, occasion->transition);
    case JP3_THE_TRANSITION_SOURCE:
        return jp3_object(&jp3_element_class,
                          occasion->transition ? element_of(occasion->transition->edge.from) : NULL);
    case JP3_THE_EVENT:
        return jp3_object(&jp3_label_class, occasion->event != JP3_NO_EVENT ? &jp3_event_names[occasion->event] : NULL);
    case JP3_THE_ACTION:
        return jp3_object(&jp3_label_class, occasion->action ? &occasion->action->name : NULL);
    case JP3_THE_TIMER:
        return jp3_object(&jp3_label_class, occasion->timer ? &occasion->timer->name : NULL);
    default:
        return jp3_object(&osf_exception_class, occasion->mishap ? occasion->mishap->exception : NULL);
    }
}

osf_value jp3_thing_value(osf_context *context, jp3_thing thing)
{
    const jp3_occasion *occasion = context->process->language_state;

    switch (thing) {
    case JP3_THE_EXECUTION:
        return jp3_object(&jp3_execution_class, context);
    case JP3_THE_TOKEN:
        return jp3_object(&jp3_token_class, context->token);
    case JP3_THE_NODE:
        return node_of(context, context->token);
    case JP3_THE_TASK:
        return jp3_object(&jp3_element_class, context->task ? jp3_task_of(context, context->task) : NULL);
    case JP3_THE_TASK_INSTANCE:
        return jp3_object(&jp3_task_class, context->task);
    case JP3_THE_INSTANCE:
        return jp3_object(&jp3_instance_class, context);
    case JP3_THE_DEFINITION:
        return jp3_object(&jp3_element_class, jp3_process_of(context));
    case JP3_THE_TASK_MGMT:
        return jp3_object(&jp3_task_mgmt_class, context);
    case JP3_THE_VARIABLES:
        return jp3_object(&jp3_variables_class, context);
    case JP3_THE_CALLER:
        return osf_text(context->caller->name);
    default:
        return occasion ? part_of_occasion(occasion, thing) : osf_null();
    }
}

osf_status jp3_get_thing(osf_invocation *call)
{
    return osf_return(call, jp3_thing_value(call->run->host, (jp3_thing)call->variant));
}

static osf_status leave_now(osf_context *context, osf_token *token, const void *transition)
{
    return jp3_leave(context, token, transition);
}

static osf_status signal_now(osf_context *context, osf_token *token, const void *transition)
{
    return jp3_signal(context, token, transition);
}

/* `way` is a transition, its name, or null for the default. */
static osf_status move(osf_invocation *call, osf_token *token, osf_value way, osf_operation_fn how)
{
    osf_context *context = call->run->host;
    const jp3_element *element = jp3_object_in(way, &jp3_element_class);
    const jp3_transition *transition = (const jp3_transition *)element;

    if (!token)
        return osf_run_throw(call->run, "IllegalStateException", "the process instance has ended");
    if (element ? element->kind != JP3_IS_TRANSITION : way.type != OSF_TEXT && way.type != OSF_NULL)
        return osf_run_throw(call->run, "IllegalArgumentException", "a transition or its name is needed");
    OSF_TRY(jp3_check_may_leave(context, token));
    OSF_TRY(jp3_check_free(context, token));
    if (!element)
        OSF_TRY(jp3_choose(context, token->at, osf_value_text(way), OSF_EHANDLER, &transition));
    return osf_agenda_nest(context, how, token, transition);
}

/* The variant is the place of the transition among the arguments. */
static osf_status leave_node(osf_invocation *call)
{
    size_t index = (size_t)call->variant;

    return move(call, ((osf_context *)call->run->host)->token, call->count > index ? call->args[index] : osf_null(),
                leave_now);
}

static const osf_method execution_methods[] = {
    {"getVariable", "s", jp3_use_variable, JP3_GET},
    {"setVariable", "sv", jp3_use_variable, JP3_SET},
    {"leaveNode", "|o", leave_node, 0},
    {"getToken", "", jp3_get_thing, JP3_THE_TOKEN},
    {"getNode", "", jp3_get_thing, JP3_THE_NODE},
    {"getTask", "", jp3_get_thing, JP3_THE_TASK},
    {"getTaskInstance", "", jp3_get_thing, JP3_THE_TASK_INSTANCE},
    {"getProcessInstance", "", jp3_get_thing, JP3_THE_INSTANCE},
    {"getProcessDefinition", "", jp3_get_thing, JP3_THE_DEFINITION},
    {"getTaskMgmtInstance", "", jp3_get_thing, JP3_THE_TASK_MGMT},
    {"getContextInstance", "", jp3_get_thing, JP3_THE_VARIABLES},
    {"getEventSource", "", jp3_get_thing, JP3_THE_SOURCE},
    {"getTransition", "", jp3_get_thing, JP3_THE_TRANSITION},
    {"getTransitionSource", "", jp3_get_thing, JP3_THE_TRANSITION_SOURCE},
    {"getEvent", "", jp3_get_thing, JP3_THE_EVENT},
    {"getAction", "", jp3_get_thing, JP3_THE_ACTION},
    {"getTimer", "", jp3_get_thing, JP3_THE_TIMER},
    {"getException", "", jp3_get_thing, JP3_THE_EXCEPTION},
    /* It stands in for the JbpmContext too, of which only the actor is of use. */
    {"getJbpmContext", "", jp3_get_thing, JP3_THE_EXECUTION},
    {"getActorId", "", jp3_get_thing, JP3_THE_CALLER},
};
const osf_object_class jp3_execution_class = {"org.jbpm.graph.exe.ExecutionContext", OSF_METHODS(execution_methods)};

/* The object's own token, or for the process instance the root. */
static osf_token *token_of(const osf_invocation *call)
{
    osf_token *token = jp3_object_in(call->self, &jp3_token_class);

    return token ? token : jp3_root(call->run->host);
}

static osf_status describe_token(osf_invocation *call)
{
    osf_context *context = call->run->host;
    const osf_token *token = call->self.as.object.self;

    switch (call->variant) {
    case ID:
        return osf_return(call, osf_int(token->id));
    case NAME:
        return osf_return(call, osf_text(token->name));
    case FULL_NAME:
        call->result = osf_text(osf_token_path(context, token));
        return call->result.type == OSF_TEXT ? OSF_OK : OSF_ENOMEM;
    case PARENT:
        return osf_return(call, jp3_object(&jp3_token_class, osf_token_parent(context, token)));
    case NODE:
        return osf_return(call, node_of(context, token));
    case HAS_ENDED:
        return osf_return(call, osf_bool(jp3_is_done(token)));
    case IS_BUSY:
        return osf_return(call, osf_bool(jp3_has_live_children(context, token)));
    default:
        return osf_return(call, osf_bool((token->parent == 0) == (call->variant == IS_ROOT)));
    }
}

static osf_status find_token(osf_invocation *call)
{
    osf_token *found = jp3_find_token(call->run->host, token_of(call), call->args[0].as.text.data);

    return osf_return(call, jp3_object(&jp3_token_class, found));
}

static osf_status signal_token(osf_invocation *call)
{
    return move(call, token_of(call), call->count > 0 ? call->args[0] : osf_null(), signal_now);
}

static osf_status end_now(osf_context *context, osf_token *token, const void *unused)
{
    return jp3_end_token(context, token, NULL);
}

static osf_status end_token(osf_invocation *call)
{
    return token_of(call) ? osf_agenda_nest(call->run->host, end_now, token_of(call), NULL) : OSF_OK;
}

static const osf_method token_methods[] = {
    {"getId", "", describe_token, ID},
    {"getName", "", describe_token, NAME},
    {"getFullName", "", describe_token, FULL_NAME},
    {"getParent", "", describe_token, PARENT},
    {"getNode", "", describe_token, NODE},
    {"isRoot", "", describe_token, IS_ROOT},
    {"hasParent", "", describe_token, HAS_PARENT},
    {"hasEnded", "", describe_token, HAS_ENDED},
    {"hasActiveChildren", "", describe_token, IS_BUSY},
    {"getProcessInstance", "", jp3_get_thing, JP3_THE_INSTANCE},
    {"getChild", "s", find_token, 0},
    {"findToken", "s", find_token, 0},
    {"signal", "|o", signal_token, 0},
    {"end", "", end_token, 0},
};
const osf_object_class jp3_token_class = {"org.jbpm.graph.exe.Token", OSF_METHODS(token_methods)};

static osf_status describe_instance(osf_invocation *call)
{
    const osf_entry *entry = osf_context_entry(call->run->host);
    const osf_token *root = jp3_root(call->run->host);

    switch (call->variant) {
    case ID:
        return osf_return(call, osf_int(entry->id));
    case KEY:
        return osf_return(call, osf_text(entry->business_key));
    case STARTED:
        return osf_return(call, osf_time_value(entry->started));
    case ROOT:
        return osf_return(call, jp3_object(&jp3_token_class, root));
    default:
        return osf_return(call, osf_bool(!root || jp3_is_done(root)));
    }
}

static const osf_method instance_methods[] = {
    {"getId", "", describe_instance, ID},
    {"getKey", "", describe_instance, KEY},
    {"getStart", "", describe_instance, STARTED},
    {"getRootToken", "", describe_instance, ROOT},
    {"hasEnded", "", describe_instance, HAS_ENDED},
    {"getContextInstance", "", jp3_get_thing, JP3_THE_VARIABLES},
    {"getProcessDefinition", "", jp3_get_thing, JP3_THE_DEFINITION},
    {"getTaskMgmtInstance", "", jp3_get_thing, JP3_THE_TASK_MGMT},
    {"findToken", "s", find_token, 0},
    {"signal", "|o", signal_token, 0},
    {"end", "", end_token, 0},
};
const osf_object_class jp3_instance_class = {"org.jbpm.graph.exe.ProcessInstance", OSF_METHODS(instance_methods)};

static osf_status describe_element(osf_invocation *call)
{
    const jp3_element *element = call->self.as.object.self;
    const osf_transition *edge = element->kind == JP3_IS_TRANSITION ? &((const jp3_transition *)element)->edge : NULL;

    switch (call->variant) {
    case NAME:
        return osf_return(call, osf_text(element->name));
    case FULL_NAME:
        return osf_return(call, osf_text(element->kind == JP3_IS_NODE ? element->activity->key : element->name));
    case DESCRIPTION:
        return osf_return(call, osf_text(element->description));
    case PARENT:
        return osf_return(call, jp3_object(&jp3_element_class, element->parent));
    default:
        return osf_return(call, jp3_object(&jp3_element_class,
                                           edge ? element_of(call->variant == TO ? edge->to : edge->from) : NULL));
    }
}

static osf_status find_transition(osf_invocation *call)
{
    const jp3_element *element = call->self.as.object.self;
    const jp3_transition *found =
        jp3_find_transition(element->activity, call->count > 0 ? call->args[0].as.text.data : NULL);

    return osf_return(call, call->variant ? osf_bool(found != NULL) : jp3_object(&jp3_element_class, found));
}

static osf_status find_task(osf_invocation *call)
{
    const jp3_element *element = call->self.as.object.self;
    const osf_array *tasks =
        element->activity ? &jp3_node_of(element->activity)->tasks : &jp3_process_of(call->run->host)->tasks;

    OSF_EACH (const jp3_task, task, *tasks)
        if (task->element.name && osf_text_equal(task->element.name, call->args[0].as.text.data))
            return osf_return(call, jp3_object(&jp3_element_class, task));
    return OSF_OK;
}

static const osf_method element_methods[] = {
    {"getName", "", describe_element, NAME},
    {"getFullyQualifiedName", "", describe_element, FULL_NAME},
    {"getDescription", "", describe_element, DESCRIPTION},
    {"getParent", "", describe_element, PARENT},
    {"getFrom", "", describe_element, FROM},
    {"getTo", "", describe_element, TO},
    {"getLeavingTransition", "s", find_transition, false},
    {"getDefaultLeavingTransition", "", find_transition, false},
    {"hasLeavingTransition", "s", find_transition, true},
    {"getTaskMgmtDefinition", "", jp3_get_thing, JP3_THE_DEFINITION},
    {"getTask", "s", find_task, 0},
    {"leave", "o|o", leave_node, 1},
};
const osf_object_class jp3_element_class = {"org.jbpm.graph.def.GraphElement", OSF_METHODS(element_methods)};

/* An event, action or timer, of which scripts only ask the name. */
static osf_status get_label(osf_invocation *call)
{
    return osf_return(call, osf_text(*(const char *const *)call->self.as.object.self));
}

static const osf_method label_methods[] = {{"getName", "", get_label, 0}, {"getEventType", "", get_label, 0}};
const osf_object_class jp3_label_class = {"org.jbpm.graph.def.Event", OSF_METHODS(label_methods)};
