/* contextInstance, taskInstance, taskMgmtInstance and swimlanes. */
#include "factory/jpdl3/flow.h"
#include "factory/jpdl3/identity.h"
#include "factory/jpdl3/objects.h"
#include "factory/jpdl3/tasks.h"
#include "lib/behaviours/task_facts.h"
#include "lib/kernel/tasks.h"
#include "lib/kernel/variables.h"

enum { DESCRIPTION, PRIORITY, DUE, TOKEN, TASK, HAS_ENDED };

static osf_status use_locally(osf_invocation *call, osf_context *context, const char *name)
{
    osf_array *scope = &context->process->instance.variables;

    if (context->task)
        scope = &context->task->variables;
    else if (context->token && context->token->parent)
        scope = &context->token->variables;
    switch (call->variant - JP3_LOCALLY) {
    case JP3_GET:
        return osf_variables_get(context, scope, name, &call->result);
    case JP3_HAS:
        OSF_TRY(osf_variables_get(context, scope, name, &call->result)); /* so that it counts as read */
        return osf_return(call, osf_bool(osf_variables_have(scope, name)));
    case JP3_SET:
        return osf_variables_set(context, scope, name, call->args[1]);
    default:
        return osf_variables_remove(context, scope, name);
    }
}

static osf_status use_in_scope(osf_invocation *call, osf_context *context, const char *name)
{
    switch (call->variant) {
    case JP3_GET:
        call->result = osf_context_variable(context, name);
        return context->status;
    case JP3_HAS:
        return osf_return(call, osf_bool(osf_context_has_variable(context, name)));
    case JP3_SET:
        return osf_context_set_variable(context, name, call->args[1]);
    case JP3_DELETE:
        return osf_context_remove_variable(context, name);
    default:
        return use_locally(call, context, name);
    }
}

/* contextInstance works on the root token, unless its last argument is another. */
osf_status jp3_use_variable(osf_invocation *call)
{
    osf_context *context = call->run->host;
    osf_token *token = context->token;
    osf_task_record *task = context->task;

    if (jp3_object_in(call->self, &jp3_variables_class)) {
        context->token = jp3_object_in(call->args[call->count - 1], &jp3_token_class);
        context->task = NULL;
    } else if (jp3_object_in(call->self, &jp3_task_class)) {
        context->task = call->self.as.object.self;
        context->token = osf_token_find(context, context->task->token);
    }

    osf_status status = use_in_scope(call, context, call->args[0].as.text.data);
    context->token = token;
    context->task = task;
    return status;
}

static osf_status get_variables(osf_invocation *call)
{
    osf_context *context = call->run->host;
    const osf_map *variables;

    OSF_TRY(osf_variables_read(context, &context->process->instance.variables, &variables));
    return osf_return(call, osf_map_value((osf_map *)variables));
}

static osf_status use_transient(osf_invocation *call)
{
    const char *name = call->args[0].as.text.data;

    if (call->variant == JP3_SET)
        return osf_context_set_input(call->run->host, name, call->args[1]);
    return osf_return(call, osf_context_input(call->run->host, name));
}

static const osf_method variables_methods[] = {
    {"getVariable", "s|o", jp3_use_variable, JP3_GET},
    {"hasVariable", "s|o", jp3_use_variable, JP3_HAS},
    {"setVariable", "sv|o", jp3_use_variable, JP3_SET},
    {"deleteVariable", "s|o", jp3_use_variable, JP3_DELETE},
    {"getVariableLocally", "s|o", jp3_use_variable, JP3_LOCALLY + JP3_GET},
    {"setVariableLocally", "sv|o", jp3_use_variable, JP3_LOCALLY + JP3_SET},
    {"createVariable", "sv|o", jp3_use_variable, JP3_LOCALLY + JP3_SET},
    {"getVariables", "", get_variables, 0},
    {"getTransientVariable", "s", use_transient, JP3_GET},
    {"setTransientVariable", "so", use_transient, JP3_SET},
    {"getProcessInstance", "", jp3_get_thing, JP3_THE_INSTANCE},
};
const osf_object_class jp3_variables_class = {"org.jbpm.context.exe.ContextInstance", OSF_METHODS(variables_methods)};

static osf_status describe_task(osf_invocation *call)
{
    const osf_task_record *task = call->self.as.object.self;

    switch (call->variant) {
    case TOKEN:
        return osf_return(call, jp3_object(&jp3_token_class, osf_token_find(call->run->host, task->token)));
    case TASK:
        return osf_return(call, jp3_object(&jp3_element_class, jp3_task_of(call->run->host, task)));
    default:
        return osf_return(call, osf_bool(task->flags & JP3_TASK_ENDED));
    }
}

static osf_status change_task(osf_invocation *call)
{
    osf_task_record *task = call->self.as.object.self;

    if (call->variant == PRIORITY)
        task->priority = call->args[0].as.integer;
    else if (call->variant == DUE)
        task->due = call->args[0].as.time;
    else
        return osf_arena_keep(call->run->arena, osf_value_text(call->args[0]), &task->description);
    return OSF_OK;
}

static osf_status fire_assign(osf_context *context, osf_token *unused, const void *task)
{
    return jp3_fire_task(context, (osf_task_record *)task, JP3_TASK_ASSIGN);
}

static osf_status set_actor(osf_invocation *call)
{
    OSF_TRY(osf_task_assign(call->run->host, call->self.as.object.self, osf_value_text(call->args[0])));
    return osf_agenda_nest(call->run->host, fire_assign, NULL, call->self.as.object.self);
}

static osf_status set_pool(osf_invocation *call)
{
    osf_task_record *task = call->self.as.object.self;
    const osf_list *names = call->args[0].as.list;

    task->users = task->groups = osf_null();
    for (uint32_t i = 0; i < names->count; i++) {
        OSF_TRY(osf_task_offer(call->run->host, &task->users, osf_value_text(names->items[i])));
        OSF_TRY(osf_task_offer(call->run->host, &task->groups, osf_value_text(names->items[i])));
    }
    return OSF_OK;
}

static osf_status fire_start(osf_context *context, osf_token *unused, const void *task)
{
    return jp3_fire_task(context, (osf_task_record *)task, JP3_TASK_START);
}

static osf_status start_task(osf_invocation *call)
{
    osf_task_record *task = call->self.as.object.self;

    if (task->flags & JP3_TASK_STARTED)
        return osf_run_throw(call->run, "IllegalStateException", "the task has been started already");
    task->flags |= JP3_TASK_STARTED;
    if (call->count > 0)
        OSF_TRY(set_actor(call));
    return osf_agenda_nest(call->run->host, fire_start, NULL, task);
}

static osf_status end_now(osf_context *context, osf_token *unused, const void *data)
{
    const osf_invocation *call = data;

    return jp3_end_task(context, call->self.as.object.self, call->count > 0 ? call->args[0].as.text.data : NULL);
}

static osf_status end_task(osf_invocation *call)
{
    if (((const osf_task_record *)call->self.as.object.self)->flags & JP3_TASK_ENDED)
        return osf_run_throw(call->run, "IllegalStateException", "the task has ended already");
    return osf_agenda_nest(call->run->host, end_now, NULL, call);
}

static const osf_method task_methods[] = {
    {"getVariable", "s", jp3_use_variable, JP3_GET},
    {"hasVariable", "s", jp3_use_variable, JP3_HAS},
    {"setVariable", "sv", jp3_use_variable, JP3_SET},
    {"getVariableLocally", "s", jp3_use_variable, JP3_LOCALLY + JP3_GET},
    {"hasVariableLocally", "s", jp3_use_variable, JP3_LOCALLY + JP3_HAS},
    {"setVariableLocally", "sv", jp3_use_variable, JP3_LOCALLY + JP3_SET},
    {"deleteVariableLocally", "s", jp3_use_variable, JP3_LOCALLY + JP3_DELETE},
    {"getId", "", osf_task_fact, OSF_FACT_ID},
    {"getName", "", osf_task_fact, OSF_FACT_NAME},
    {"getDescription", "", osf_task_fact, OSF_FACT_DESCRIPTION},
    {"getActorId", "", osf_task_fact, OSF_FACT_ASSIGNEE},
    {"getPriority", "", osf_task_fact, OSF_FACT_PRIORITY},
    {"getCreate", "", osf_task_fact, OSF_FACT_CREATED},
    {"getDueDate", "", osf_task_fact, OSF_FACT_DUE},
    {"getToken", "", describe_task, TOKEN},
    {"getTask", "", describe_task, TASK},
    {"hasEnded", "", describe_task, HAS_ENDED},
    {"getProcessInstance", "", jp3_get_thing, JP3_THE_INSTANCE},
    {"getContextInstance", "", jp3_get_thing, JP3_THE_VARIABLES},
    {"setDescription", "S", change_task, DESCRIPTION},
    {"setPriority", "i", change_task, PRIORITY},
    {"setDueDate", "t", change_task, DUE},
    {"setActorId", "S", set_actor, 0},
    {"setPooledActors", "l", set_pool, 0},
    {"start", "|S", start_task, 0},
    {"end", "|s", end_task, 0},
};
const osf_object_class jp3_task_class = {"org.jbpm.taskmgmt.exe.TaskInstance", OSF_METHODS(task_methods)};

static osf_status create_now(osf_context *context, osf_token *token, const void *data)
{
    osf_invocation *call = (osf_invocation *)data;
    osf_task_record *record;

    OSF_TRY(jp3_create_task(context, token, call->args[0].as.object.self, &record));
    return osf_return(call, jp3_object(&jp3_task_class, record));
}

static osf_status create_task(osf_invocation *call)
{
    osf_context *context = call->run->host;
    const jp3_element *task = jp3_object_in(call->args[0], &jp3_element_class);
    osf_token *token = jp3_object_in(call->args[call->count - 1], &jp3_token_class);

    if (!token)
        token = context->token;
    if (!task || task->kind != JP3_IS_TASK || !token)
        return osf_run_throw(call->run, "IllegalArgumentException", "a task of the definition is needed");
    return osf_agenda_nest(context, create_now, token, call);
}

const osf_map *jp3_swimlane_state(const osf_context *context, const char *name)
{
    osf_value data = context->process->instance.data;
    osf_value lanes = data.type == OSF_MAP ? osf_map_get(data.as.map, "swimlanes") : osf_null();
    osf_value lane = lanes.type == OSF_MAP ? osf_map_get(lanes.as.map, name) : osf_null();

    return lane.type == OSF_MAP ? lane.as.map : NULL;
}

static osf_status find_swimlane(osf_invocation *call)
{
    const osf_map *lane = jp3_swimlane_state(call->run->host, call->args[0].as.text.data);

    return osf_return(call, jp3_object(&jp3_swimlane_class, lane));
}

static const osf_method task_mgmt_methods[] = {
    {"createTaskInstance", "o|o", create_task, 0},
    {"getSwimlaneInstance", "s", find_swimlane, 0},
    {"findGroup", "Ss", jp3_find_group, 0},
    {"findMember", "ss", jp3_find_member, 0},
    {"getTaskMgmtDefinition", "", jp3_get_thing, JP3_THE_DEFINITION},
};
const osf_object_class jp3_task_mgmt_class = {"org.jbpm.taskmgmt.exe.TaskMgmtInstance", OSF_METHODS(task_mgmt_methods)};

static osf_status use_swimlane_actor(osf_invocation *call)
{
    osf_map *lane = call->self.as.object.self;

    return call->count > 0 ? osf_map_set(lane, "assignee", call->args[0])
                           : osf_return(call, osf_map_get(lane, "assignee"));
}

static const osf_method swimlane_methods[] = {{"getActorId", "", use_swimlane_actor, 0},
                                              {"setActorId", "S", use_swimlane_actor, 0}};
const osf_object_class jp3_swimlane_class = {"org.jbpm.taskmgmt.exe.SwimlaneInstance", OSF_METHODS(swimlane_methods)};
