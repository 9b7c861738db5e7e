/* What expressions see besides variables and named objects: execution, processInstance and task. */
#include "factory/jpdl4/model.h"
#include "lib/behaviours/formula.h"
#include "lib/behaviours/task_facts.h"
#include "lib/expressions/convert.h"
#include "lib/expressions/object.h"
#include "lib/kernel/tokens.h"

enum { EXECUTION, PROCESS_INSTANCE, TASK };
enum { ID, KEY, NAME, ACTIVITY, DEFINITION, SELF };
enum { GET, HAS, SET, REMOVE };

static const osf_object_class execution_class;

static osf_status describe_execution(osf_invocation *call)
{
    osf_context *context = call->run->host;
    const osf_token *token = call->self.as.object.self;
    const osf_entry *entry = osf_context_entry(context);

    switch (call->variant) {
    case ID:
        return osf_return(call, osf_int(entry->id));
    case KEY:
        return osf_return(call, osf_text(entry->business_key));
    case NAME:
        return osf_return(call, osf_text(token ? token->name : NULL));
    case ACTIVITY:
        return osf_return(call, osf_text(osf_context_activity(context)));
    case DEFINITION:
        return osf_return(call, osf_text(entry->workflow));
    default:
        return osf_return(call, osf_object_value(&execution_class, NULL));
    }
}

static osf_status reach_variable(osf_invocation *call)
{
    osf_context *context = call->run->host;
    osf_token *in_scope = context->token;
    const char *name = call->args[0].as.text.data;

    context->token = call->self.as.object.self;
    if (call->variant == GET)
        call->result = osf_context_variable(context, name);
    else if (call->variant == SET)
        osf_context_set_variable(context, name, call->args[1]);
    else
        call->result = osf_bool(osf_context_has_variable(context, name));
    if (call->variant == REMOVE)
        osf_context_remove_variable(context, name);
    context->token = in_scope;
    return context->status;
}

static const osf_method execution_methods[] = {
    {"getId", "", describe_execution, ID},
    {"getKey", "", describe_execution, KEY},
    {"getName", "", describe_execution, NAME},
    {"getActivityName", "", describe_execution, ACTIVITY},
    {"getProcessDefinitionId", "", describe_execution, DEFINITION},
    {"getProcessInstance", "", describe_execution, SELF},
    {"getVariable", "s", reach_variable, GET},
    {"hasVariable", "s", reach_variable, HAS},
    {"setVariable", "sv", reach_variable, SET},
    {"removeVariable", "s", reach_variable, REMOVE},
};
static const osf_object_class execution_class = {"org.jbpm.api.Execution", OSF_METHODS(execution_methods)};

static const osf_method task_methods[] = {
    {"getId", "", osf_task_fact, OSF_FACT_ID},
    {"getName", "", osf_task_fact, OSF_FACT_NAME},
    {"getActivityName", "", osf_task_fact, OSF_FACT_NAME},
    {"getAssignee", "", osf_task_fact, OSF_FACT_ASSIGNEE},
    {"getDescription", "", osf_task_fact, OSF_FACT_DESCRIPTION},
    {"getPriority", "", osf_task_fact, OSF_FACT_PRIORITY},
    {"getCreateTime", "", osf_task_fact, OSF_FACT_CREATED},
    {"getDuedate", "", osf_task_fact, OSF_FACT_DUE},
};
static const osf_object_class task_class = {"org.jbpm.api.task.Task", OSF_METHODS(task_methods)};

static osf_status resolve(osf_run *run, const osf_symbol *symbol, osf_value *value)
{
    osf_context *context = run->host;

    if (symbol->index == EXECUTION || symbol->index == PROCESS_INSTANCE)
        *value = osf_object_value(&execution_class, symbol->index == EXECUTION ? context->token : NULL);
    else if (symbol->index == TASK && context->task && !osf_context_has_variable(context, symbol->name))
        *value = osf_object_value(&task_class, context->task);
    else
        return osf_formula_resolve(run, symbol, value);
    return OSF_OK;
}

static const char *const names[] = {"execution", "processInstance", "task", NULL};

const osf_scope j4_names = {.names = names, .resolve = resolve, .assign = osf_formula_store};

osf_status j4_evaluate(osf_context *context, const j4_source *source, osf_value *value)
{
    if (source->variable)
        *value = osf_context_variable(context, source->variable);
    else
        OSF_TRY(osf_formula_run(context, source->formula, value));
    return value->type == OSF_OBJECT ? osf_value_make_plain(context->arena, value) : context->status;
}

osf_status j4_keep(osf_context *context, const char *name, osf_value value)
{
    if (!name)
        return OSF_OK;
    OSF_TRY(osf_value_make_plain(context->arena, &value));
    return osf_context_set_variable(context, name, value);
}
