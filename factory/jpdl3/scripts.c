#include "factory/jpdl3/scripts.h"

#include "factory/jpdl3/actions.h"
#include "factory/jpdl3/objects.h"
#include "lib/basics/text.h"
#include "lib/behaviours/objects.h"
#include "lib/expressions/convert.h"
#include "lib/kernel/variables.h"

/* A name in a script. It has the value that its variable had when the script began. */
typedef struct binding {
    const char *name;
    const char *variable; /* or NULL */
    osf_value value;
    osf_value pristine; /* a second copy of a list or map, to tell whether the script changed it in place */
} binding;

static const osf_object_class *const classes[] = {
    &jp3_execution_class, &jp3_variables_class, &jp3_token_class, &jp3_instance_class, &jp3_element_class,
    &jp3_task_class,      &jp3_task_mgmt_class, &jp3_label_class, &jp3_swimlane_class, NULL,
};

static const char *const script_names[] = {"executionContext", "token", "node", "task", "taskInstance", NULL};
static const jp3_thing script_things[] = {JP3_THE_EXECUTION, JP3_THE_TOKEN, JP3_THE_NODE, JP3_THE_TASK,
                                          JP3_THE_TASK_INSTANCE};

static const char *const expression_names[] = {
    "executionContext", "token", "taskInstance", "processInstance", "processDefinition", "taskMgmtInstance",
    "contextInstance",  NULL};
static const jp3_thing expression_things[] = {JP3_THE_EXECUTION, JP3_THE_TOKEN,      JP3_THE_TASK_INSTANCE,
                                              JP3_THE_INSTANCE,  JP3_THE_DEFINITION, JP3_THE_TASK_MGMT,
                                              JP3_THE_VARIABLES};

static binding *find_binding(const osf_context *context, const char *name)
{
    const jp3_occasion *occasion = context->process->language_state;

    OSF_EACH (binding, bound, occasion->bindings)
        if (osf_text_equal(bound->name, name))
            return bound;
    return NULL;
}

static osf_status add_binding(osf_context *context, binding draft)
{
    jp3_occasion *occasion = context->process->language_state;
    binding *added = osf_arena_take(context->arena, sizeof *added);

    if (!added)
        return OSF_ENOMEM;
    *added = draft;
    return osf_array_add(&occasion->bindings, context->arena, added);
}

static osf_status bind(osf_context *context, const char *name, const char *variable)
{
    binding draft = {name, variable, osf_context_variable(context, variable), osf_null()};

    if (draft.value.type == OSF_LIST || draft.value.type == OSF_MAP)
        OSF_TRY(osf_value_copy(context->arena, draft.value, &draft.pristine));
    OSF_TRY(add_binding(context, draft));
    return context->status;
}

static osf_status bind_if_set(osf_context *context, const char *name)
{
    return osf_context_has_variable(context, name) ? bind(context, name, name) : OSF_OK;
}

static osf_status bind_variables(osf_context *context, const jp3_script *script)
{
    if (script->sees_all && script->formula->script) {
        OSF_EACH (const osf_symbol, symbol, script->formula->script->variables)
            if (symbol->index < 0)
                OSF_TRY(bind_if_set(context, symbol->name));
    }
    OSF_EACH (const jp3_access, access, script->accesses) {
        if (access->is_read)
            OSF_TRY(bind(context, access->mapped_name, access->name));
        else if (script->sees_all && !find_binding(context, access->mapped_name))
            OSF_TRY(bind_if_set(context, access->mapped_name));
    }
    return OSF_OK;
}

static osf_status resolve_in_script(osf_run *run, const osf_symbol *symbol, osf_value *value)
{
    if (symbol->index >= 0) {
        *value = jp3_thing_value(run->host, script_things[symbol->index]);
        return OSF_OK;
    }

    const binding *bound = find_binding(run->host, symbol->name);
    if (!bound)
        return osf_object_find(run->host, symbol->name, value);
    *value = bound->value;
    return OSF_OK;
}

static osf_status assign_in_script(osf_run *run, const osf_symbol *symbol, osf_value value)
{
    binding *bound = find_binding(run->host, symbol->name);

    if (!bound)
        return add_binding(run->host, (binding){.name = symbol->name, .value = value});
    if (value.type != bound->value.type ||
        (value.type == OSF_LIST ? value.as.list != bound->value.as.list
                                : value.type != OSF_MAP || value.as.map != bound->value.as.map))
        bound->pristine = osf_null();
    bound->value = value;
    return OSF_OK;
}

static osf_status write_back(osf_context *context, const jp3_script *script, osf_value *output)
{
    const jp3_occasion *occasion = context->process->language_state;

    OSF_EACH (const binding, bound, occasion->bindings) {
        int64_t steps = OSF_SCRIPT_STEPS_MAX;
        if (bound->pristine.type != OSF_NULL && (!osf_value_equal(bound->pristine, bound->value, &steps) || steps < 0))
            OSF_TRY(osf_context_set_variable(context, bound->variable, bound->value));
    }
    OSF_EACH (const jp3_access, access, script->accesses) {
        if (!access->is_written)
            continue;
        const binding *bound = find_binding(context, access->mapped_name);
        osf_value value = bound ? bound->value : osf_null();
        OSF_TRY(osf_value_make_plain(context->arena, &value));
        if (output) {
            *output = value;
            break;
        }
        OSF_TRY(osf_context_set_variable(context, access->name, value));
    }
    return OSF_OK;
}

/* Bare names are the token's variables: the task's own are reached through the objects. */
static osf_status run_bound(osf_context *context, const jp3_script *script, osf_value *output)
{
    osf_task_record *task = context->task;
    osf_value unwanted;

    context->task = NULL;
    OSF_TRY(bind_variables(context, script));
    context->task = task;
    OSF_TRY(osf_formula_run(context, script->formula, &unwanted));
    context->task = NULL;
    return write_back(context, script, output);
}

osf_status jp3_script_run(osf_context *context, const jp3_script *script, osf_value *output)
{
    osf_process *process = context->process;
    void *outer = process->language_state;
    jp3_occasion plain = {.event = JP3_NO_EVENT};

    if (!output)
        return run_bound(context, script, NULL);
    *output = osf_null();
    process->language_state = &plain;

    osf_status status = run_bound(context, script, output);
    process->language_state = outer;
    return status;
}

static osf_status resolve_known(osf_run *run, const osf_symbol *symbol, osf_value *value)
{
    osf_context *context = run->host;

    if (symbol->index >= 0) {
        *value = jp3_thing_value(context, expression_things[symbol->index]);
        return OSF_OK;
    }
    if (osf_context_has_variable(context, symbol->name))
        return osf_formula_resolve(run, symbol, value);

    const osf_map *lane = jp3_swimlane_state(context, symbol->name);
    bool is_transient = osf_map_has(osf_context_inputs(context), symbol->name);
    if (!is_transient && !lane)
        return osf_object_find(context, symbol->name, value);
    *value = is_transient ? osf_context_input(context, symbol->name) : osf_map_get(lane, "assignee");
    return OSF_OK;
}

static osf_status resolve_or_null(osf_run *run, const osf_symbol *symbol, osf_value *value)
{
    osf_status status = resolve_known(run, symbol, value);

    if (status != OSF_ENOTFOUND)
        return status;
    *value = osf_null();
    return OSF_OK;
}

const osf_scope jp3_script_scope = {
    .names = script_names, .classes = classes, .resolve = resolve_in_script, .assign = assign_in_script};
const osf_scope jp3_expression_scope = {.names = expression_names, .resolve = resolve_or_null};
const osf_scope jp3_action_scope = {.names = expression_names, .resolve = resolve_known};
