/* context, entry, jn, steps and transientVars. */
#include "factory/osworkflow/objects.h"

#include "factory/osworkflow/progress.h"
#include "lib/basics/text.h"
#include "lib/kernel/failure.h"

#include <limits.h>

static const char *const builtin_names[] = {"context", "entry", "jn", "actionId", "currentSteps", "createdStep"};

osw_builtin osw_builtin_find(const char *name)
{
    osw_builtin builtin = OSW_CONTEXT;

    while (builtin < OSW_NO_BUILTIN && !osf_text_equal(builtin_names[builtin], name))
        builtin++;
    return builtin;
}

static osf_status list_current_steps(osf_context *context, osf_value *value)
{
    osf_array steps = {0};

    OSF_TRY(osw_steps_at_start(context, &steps));
    *value = osf_list_value(osf_list_new(osf_context_arena(context)));
    if (!value->as.list)
        return OSF_ENOMEM;
    for (uint32_t i = 0; i < steps.count; i++)
        OSF_TRY(osf_list_push(value->as.list, osf_object_value(&osw_step_class, steps.items[i])));
    return osf_context_status(context);
}

osf_status osw_builtin_value(osf_context *context, osw_builtin builtin, osf_value *value)
{
    const osf_step *created = builtin == OSW_CREATED_STEP ? osw_created_step(context) : NULL;

    *value = osf_null();
    if (builtin == OSW_CONTEXT || builtin == OSW_ENTRY)
        *value = osf_object_value(builtin == OSW_CONTEXT ? &osw_context_class : &osw_entry_class, context);
    else if (builtin == OSW_JOIN_NODES && osw_is_joining(context))
        *value = osf_object_value(&osw_join_class, context);
    else if (builtin == OSW_ACTION_ID && osf_context_action_id(context) != OSF_NO_ID)
        *value = osf_int(osf_context_action_id(context));
    else if (builtin == OSW_CURRENT_STEPS)
        return list_current_steps(context, value);
    else if (created)
        *value = osf_object_value(&osw_step_class, created);
    return osf_context_status(context);
}

static osf_status get_caller(osf_invocation *call)
{
    return osf_return(call, osf_text(osf_context_caller(call->run->host)));
}

static const osf_method context_methods[] = {{"getCaller", "", get_caller, 0}};
const osf_object_class osw_context_class = {"com.opensymphony.workflow.basic.BasicWorkflowContext",
                                            OSF_METHODS(context_methods)};

enum { ID, NAME, STATE, INITIALIZED, STEP_ID, ACTION_ID, STATUS, OWNER, CALLER, STARTED, DUE, ENDED };

static osf_status describe_entry(osf_invocation *call)
{
    const osf_entry *entry = osf_context_entry(call->run->host);

    switch (call->variant) {
    case ID:
        return osf_return(call, osf_int(entry->id));
    case NAME:
        return osf_return(call, osf_text(entry->workflow));
    case STATE:
        return osf_return(call, osf_int(entry->state));
    default:
        return osf_return(call, osf_bool(entry->state != OSF_CREATED));
    }
}

static const osf_method entry_methods[] = {
    {"getId", "", describe_entry, ID},
    {"getWorkflowName", "", describe_entry, NAME},
    {"getState", "", describe_entry, STATE},
    {"isInitialized", "", describe_entry, INITIALIZED},
};
const osf_object_class osw_entry_class = {"com.opensymphony.workflow.spi.SimpleWorkflowEntry",
                                          OSF_METHODS(entry_methods)};

/* What jn gives for a step that has not been reached. */
static const osf_step absent_step = {.id = -1, .step_id = -1, .action_id = -1};

static osf_value optional_time(osf_time time)
{
    return time ? osf_time_value(time) : osf_null();
}

static osf_value step_field(const osf_step *step, int field)
{
    switch (field) {
    case ID:
        return osf_int(step->id);
    case STEP_ID:
        return osf_int(step->step_id);
    case ACTION_ID:
        return osf_int(step != &absent_step && step->action_id == OSF_NO_ID ? 0 : step->action_id);
    case STATUS:
        return osf_text(step->status);
    case OWNER:
        /* OSWorkflow gives "" where a result names no owner, so scripts call methods on it unchecked. */
        return osf_text(step->owner || step == &absent_step ? step->owner : "");
    case CALLER:
        return osf_text(step->caller);
    default:
        return optional_time(field == STARTED ? step->started : field == DUE ? step->due : step->ended);
    }
}

static osf_status describe_step(osf_invocation *call)
{
    return osf_return(call, step_field(call->self.as.object.self, call->variant));
}

static osf_status list_previous(osf_invocation *call)
{
    const osf_step *step = call->self.as.object.self;

    call->result = osf_list_value(osf_list_new(call->run->arena));
    if (!call->result.as.list)
        return OSF_ENOMEM;
    for (size_t i = 0; i < step->previous_count; i++)
        OSF_TRY(osf_list_push(call->result.as.list, osf_int(step->previous[i])));
    return OSF_OK;
}

static const osf_method step_methods[] = {
    {"getStatus", "", describe_step, STATUS},
    {"getActionId", "", describe_step, ACTION_ID},
    {"getOwner", "", describe_step, OWNER},
    {"getCaller", "", describe_step, CALLER},
    {"getId", "", describe_step, ID},
    {"getStepId", "", describe_step, STEP_ID},
    {"getStartDate", "", describe_step, STARTED},
    {"getDueDate", "", describe_step, DUE},
    {"getFinishDate", "", describe_step, ENDED},
    {"getEntryId", "", describe_entry, ID},
    {"getPreviousStepIds", "", list_previous, 0},
};
const osf_object_class osw_step_class = {"com.opensymphony.workflow.spi.SimpleStep", OSF_METHODS(step_methods)};

static osf_status get_join_step(osf_invocation *call)
{
    int64_t id = call->args[0].as.integer;
    const osf_step *step = id >= INT_MIN && id <= INT_MAX ? osw_join_step(call->run->host, (int)id) : NULL;

    call->result = osf_object_value(&osw_step_class, step ? step : &absent_step);
    return osf_context_status(call->run->host);
}

static const osf_method join_methods[] = {{"getStep", "i", get_join_step, 0}};
const osf_object_class osw_join_class = {"com.opensymphony.workflow.JoinNodes", OSF_METHODS(join_methods)};

static osf_status get_transient(osf_invocation *call)
{
    osf_context *context = call->run->host;
    const char *name = call->args[0].as.text.data;
    osw_builtin builtin = osw_builtin_find(name);
    osf_value *value = &call->result;

    if (builtin != OSW_NO_BUILTIN)
        OSF_TRY(osw_builtin_value(context, builtin, value));
    if (value->type == OSF_NULL)
        *value = osf_context_input(context, name);

    /* A script may change a list or map, but not the caller's own: it gets the command's copy. */
    if ((value->type == OSF_LIST && value->as.list->arena != call->run->arena) ||
        (value->type == OSF_MAP && value->as.map->arena != call->run->arena)) {
        OSF_TRY(osf_value_copy(call->run->arena, *value, value));
        OSF_TRY(osf_context_set_input(context, name, *value));
        *value = osf_context_input(context, name);
    }
    return OSF_OK;
}

static osf_status has_transient(osf_invocation *call)
{
    const char *name = call->args[0].as.text.data;

    OSF_TRY(osw_builtin_value(call->run->host, osw_builtin_find(name), &call->result));
    return osf_return(
        call, osf_bool(call->result.type != OSF_NULL || osf_map_has(osf_context_inputs(call->run->host), name)));
}

static osf_status put_transient(osf_invocation *call)
{
    OSF_TRY(get_transient(call));
    return osf_context_set_input(call->run->host, call->args[0].as.text.data, call->args[1]);
}

static osf_status put_transients(osf_invocation *call)
{
    const osf_map *map = call->args[0].as.map;

    for (uint32_t i = 0; i < map->count; i++)
        OSF_TRY(osf_context_set_input(call->run->host, map->entries[i].key, map->entries[i].value));
    return osf_run_charge(call->run, map->count);
}

static osf_status remove_transient(osf_invocation *call)
{
    OSF_TRY(get_transient(call));
    OSF_TRY(osf_run_charge(call->run, osf_map_count(osf_context_inputs(call->run->host))));
    return osf_context_remove_input(call->run->host, call->args[0].as.text.data);
}

/* Gives transientVars the other methods of a Map, such as keySet(). */
static osf_status map_transients(osf_arena *arena, void *self, osf_value *value)
{
    *value = osf_map_value(osf_map_clone(arena, osf_context_inputs(self)));
    if (!value->as.map)
        return OSF_ENOMEM;
    for (osw_builtin builtin = OSW_CONTEXT; builtin < OSW_NO_BUILTIN; builtin++) {
        osf_value item;
        OSF_TRY(osw_builtin_value(self, builtin, &item));
        if (item.type != OSF_NULL)
            OSF_TRY(osf_map_put(value->as.map, builtin_names[builtin], item));
    }
    return OSF_OK;
}

static const osf_method transient_methods[] = {
    {"get", "s", get_transient, 0},     {"containsKey", "s", has_transient, 0}, {"put", "so", put_transient, 0},
    {"putAll", "m", put_transients, 0}, {"remove", "s", remove_transient, 0},
};
const osf_object_class osw_transients_class = {"java.util.HashMap", OSF_METHODS(transient_methods),
                                               .plain = map_transients};
