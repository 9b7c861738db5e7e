/* What expressions see besides variables and named objects, and the ways that variables are passed on. */
#include "factory/bpmn/flow.h"
#include "lib/behaviours/execution.h"
#include "lib/behaviours/task_facts.h"
#include "lib/expressions/convert.h"
#include "lib/kernel/tasks.h"
#include "lib/kernel/variables.h"

enum { EXECUTION, TASK, CALLER, FUNCTIONS };
enum { ASSIGN, OFFER_TO_USERS, OFFER_TO_GROUPS, PRIORITISE, SET_DUE };

static const osf_object_class execution_class;

/* In a method of a task, the token in scope is the task's. */
static osf_status reach_variable(osf_invocation *call)
{
    call->self.as.object.self = ((osf_context *)call->run->host)->token;
    return osf_execution_variable(call);
}

static osf_status get_execution(osf_invocation *call)
{
    return osf_return(call, osf_object_value(&execution_class, ((osf_context *)call->run->host)->token));
}

static osf_status change_task(osf_invocation *call)
{
    osf_context *context = call->run->host;
    osf_task_record *task = call->self.as.object.self;
    osf_value given = call->args[0];
    osf_value *candidates = call->variant == OFFER_TO_USERS ? &task->users : &task->groups;

    if (call->variant == PRIORITISE)
        task->priority = given.as.integer;
    else if (call->variant == SET_DUE)
        task->due = given.as.time;
    else if (call->variant == ASSIGN)
        return osf_task_assign(context, task, osf_value_text(given));
    else if (given.type != OSF_LIST)
        return osf_task_offer(context, candidates, osf_value_text(given));
    for (size_t i = 0; given.type == OSF_LIST && i < given.as.list->count; i++)
        OSF_TRY(osf_task_offer(context, candidates, osf_value_text(given.as.list->items[i])));
    return OSF_OK;
}

static const osf_method execution_methods[] = {
    {"getId", "", osf_execution_fact, OSF_EXECUTION_ID},
    {"getProcessInstanceId", "", osf_execution_fact, OSF_EXECUTION_ID},
    {"getProcessInstanceBusinessKey", "", osf_execution_fact, OSF_EXECUTION_KEY},
    {"getProcessBusinessKey", "", osf_execution_fact, OSF_EXECUTION_KEY},
    {"getBusinessKey", "", osf_execution_fact, OSF_EXECUTION_KEY},
    {"getProcessDefinitionId", "", osf_execution_fact, OSF_EXECUTION_DEFINITION},
    {"getCurrentActivityId", "", osf_execution_fact, OSF_EXECUTION_ACTIVITY},
    {"getActivityId", "", osf_execution_fact, OSF_EXECUTION_ACTIVITY},
    {"getEventName", "", osf_execution_fact, OSF_EXECUTION_EVENT},
    {"getVariable", "s", osf_execution_variable, OSF_VARIABLE_GET},
    {"hasVariable", "s", osf_execution_variable, OSF_VARIABLE_HAS},
    {"setVariable", "sv", osf_execution_variable, OSF_VARIABLE_SET},
    {"removeVariable", "s", osf_execution_variable, OSF_VARIABLE_REMOVE},
    {"getVariableLocal", "s", osf_execution_variable, OSF_VARIABLE_GET_LOCAL},
    {"setVariableLocal", "sv", osf_execution_variable, OSF_VARIABLE_SET_LOCAL},
};
static const osf_object_class execution_class = {"DelegateExecution", OSF_METHODS(execution_methods)};

static const osf_method task_methods[] = {
    OSF_TASK_FACTS,
    {"getDueDate", "", osf_task_fact, OSF_FACT_DUE},
    {"getTaskDefinitionKey", "", osf_execution_fact, OSF_EXECUTION_ACTIVITY},
    {"getProcessInstanceId", "", osf_execution_fact, OSF_EXECUTION_ID},
    {"getEventName", "", osf_execution_fact, OSF_EXECUTION_EVENT},
    {"getExecution", "", get_execution, 0},
    {"getVariable", "s", reach_variable, OSF_VARIABLE_GET},
    {"hasVariable", "s", reach_variable, OSF_VARIABLE_HAS},
    {"setVariable", "sv", reach_variable, OSF_VARIABLE_SET},
    {"setAssignee", "S", change_task, ASSIGN},
    {"addCandidateUser", "s", change_task, OFFER_TO_USERS},
    {"addCandidateUsers", "l", change_task, OFFER_TO_USERS},
    {"addCandidateGroup", "s", change_task, OFFER_TO_GROUPS},
    {"addCandidateGroups", "l", change_task, OFFER_TO_GROUPS},
    {"setPriority", "i", change_task, PRIORITISE},
    {"setDueDate", "t", change_task, SET_DUE},
};
static const osf_object_class task_class = {"DelegateTask", OSF_METHODS(task_methods)};

static osf_status resolve(osf_run *run, const osf_symbol *symbol, osf_value *value)
{
    osf_context *context = run->host;

    if (symbol->index == EXECUTION)
        *value = osf_object_value(&execution_class, context->token);
    else if (symbol->index == TASK && context->task)
        *value = osf_object_value(&task_class, context->task);
    else if (symbol->index == CALLER)
        *value = osf_text(context->caller->name);
    else if (symbol->index == FUNCTIONS)
        *value = osf_object_value(&bpmn_functions, NULL);
    else
        return osf_formula_resolve(run, symbol, value);
    return OSF_OK;
}

static const char *const names[] = {"execution", "task", "authenticatedUserId", BPMN_FUNCTIONS, NULL};

const osf_scope bpmn_names = {.names = names, .resolve = resolve, .assign = osf_formula_store};

osf_status bpmn_test(osf_context *context, const osf_formula *formula, bool *holds)
{
    osf_value value;

    OSF_TRY(osf_formula_run(context, formula, &value));
    *holds = value.type == OSF_BOOL && value.as.boolean;
    return value.type == OSF_BOOL
               ? OSF_OK
               : osf_context_fail_at(context, OSF_EHANDLER, formula->line, "the condition gave %s, not true or false",
                                     osf_type_name(value.type));
}

bool bpmn_skips(osf_context *context)
{
    osf_value value = osf_context_variable(context, "_ACTIVITI_SKIP_EXPRESSION_ENABLED");

    if (value.type != OSF_BOOL)
        value = osf_context_variable(context, "_FLOWABLE_SKIP_EXPRESSION_ENABLED");
    return value.type == OSF_BOOL && value.as.boolean;
}

osf_status bpmn_evaluate(osf_context *context, osf_array mappings, osf_map *values)
{
    OSF_EACH (const bpmn_mapping, mapping, mappings) {
        osf_value value;
        if (mapping->source)
            value = osf_context_variable(context, mapping->source);
        else
            OSF_TRY(osf_formula_run(context, mapping->formula, &value));
        OSF_TRY(osf_value_make_plain(context->arena, &value));
        OSF_TRY(osf_map_put(values, mapping->target, value));
    }
    return context->status;
}

osf_status bpmn_write(osf_context *context, const osf_map *values, osf_array *scope)
{
    for (size_t i = 0; scope && i < values->count; i++)
        OSF_TRY(osf_variables_set(context, scope, values->entries[i].key, values->entries[i].value));
    return scope ? OSF_OK : osf_variables_write(context, values);
}

osf_status bpmn_assign(osf_context *context, osf_array mappings, osf_array *scope)
{
    osf_map values = {.arena = context->arena};

    OSF_TRY(bpmn_evaluate(context, mappings, &values));
    return bpmn_write(context, &values, scope);
}

osf_status bpmn_set_named(osf_context *context, const osf_formula *name, osf_value value)
{
    const char *variable = NULL;

    if (name)
        OSF_TRY(osf_formula_text(context, name, &variable));
    return variable && *variable ? osf_context_set_variable(context, variable, value) : OSF_OK;
}

static osf_status add_unless_hidden(osf_context *context, const osf_array *scope, osf_map *values)
{
    OSF_EACH (const osf_variable, variable, *scope)
        if (!osf_map_has(values, variable->name))
            OSF_TRY(osf_map_put(values, variable->name, osf_context_variable(context, variable->name)));
    return context->status;
}

osf_status bpmn_visible_variables(osf_context *context, osf_map **values)
{
    if (!(*values = osf_map_new(context->arena)))
        return OSF_ENOMEM;
    for (const osf_token *token = context->token; token; token = osf_token_parent(context, token))
        OSF_TRY(add_unless_hidden(context, &token->variables, *values));
    return add_unless_hidden(context, &context->process->instance.variables, *values);
}
