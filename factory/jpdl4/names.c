/* What expressions see besides variables and named objects: execution, processInstance and task. */
#include "factory/jpdl4/model.h"
#include "lib/behaviours/execution.h"
#include "lib/behaviours/formula.h"
#include "lib/behaviours/task_facts.h"
#include "lib/expressions/convert.h"
#include "lib/expressions/object.h"
#include "lib/kernel/tokens.h"

enum { EXECUTION, PROCESS_INSTANCE, TASK };

static const osf_object_class execution_class;

static osf_status name_execution(osf_invocation *call)
{
    const osf_token *token = call->self.as.object.self;

    return osf_return(call, osf_text(token ? token->name : NULL));
}

static osf_status get_instance(osf_invocation *call)
{
    return osf_return(call, osf_object_value(&execution_class, NULL));
}

static const osf_method execution_methods[] = {
    {"getId", "", osf_execution_fact, OSF_EXECUTION_ID},
    {"getKey", "", osf_execution_fact, OSF_EXECUTION_KEY},
    {"getName", "", name_execution, 0},
    {"getActivityName", "", osf_execution_fact, OSF_EXECUTION_ACTIVITY},
    {"getProcessDefinitionId", "", osf_execution_fact, OSF_EXECUTION_DEFINITION},
    {"getProcessInstance", "", get_instance, 0},
    {"getVariable", "s", osf_execution_variable, OSF_VARIABLE_GET},
    {"hasVariable", "s", osf_execution_variable, OSF_VARIABLE_HAS},
    {"setVariable", "sv", osf_execution_variable, OSF_VARIABLE_SET},
    {"removeVariable", "s", osf_execution_variable, OSF_VARIABLE_REMOVE},
};
static const osf_object_class execution_class = {"org.jbpm.api.Execution", OSF_METHODS(execution_methods)};

static const osf_method task_methods[] = {
    OSF_TASK_FACTS,
    {"getActivityName", "", osf_task_fact, OSF_FACT_NAME},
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
