/* A script as a condition, function, validator or register. */
#include "factory/osworkflow/bindings.h"
#include "factory/osworkflow/objects.h"
#include "lib/basics/text.h"
#include "lib/behaviours/objects.h"
#include "lib/expressions/convert.h"
#include "lib/kernel/agenda.h"
#include "lib/kernel/failure.h"

struct osw_script {
    const osf_script *compiled; /* in BeanShell */
    const osf_formula *other;   /* or in another language */
    int line;
};

/* In the same order; the classes of the names come first. */
static const char *const names[] = {"propertySet", "transientVars", "context", "entry", "jn", NULL};
static const osf_object_class *const classes[] = {&osw_properties_class,
                                                  &osw_transients_class,
                                                  &osw_context_class,
                                                  &osw_entry_class,
                                                  &osw_join_class,
                                                  &osw_step_class,
                                                  NULL};

static osf_status resolve(osf_run *run, const osf_symbol *symbol, osf_value *value)
{
    if (symbol->index < 0)
        return osf_object_find(run->host, symbol->name, value);
    if (classes[symbol->index] == &osw_join_class)
        return osw_builtin_value(run->host, OSW_JOIN_NODES, value);
    *value = osf_object_value(classes[symbol->index], run->host);
    return OSF_OK;
}

static const osf_scope scope = {.names = names,
                                .classes = classes,
                                .closed = true,
                                .resolve = resolve,
                                .prepare = osw_reference_prepare,
                                .fill = osw_reference_fill};

/* The other languages have no ${name}, so there a name reads what that would. */
static osf_status resolve_any(osf_run *run, const osf_symbol *symbol, osf_value *value)
{
    if (symbol->index >= 0)
        return resolve(run, symbol, value);
    *value = osf_context_input(run->host, symbol->name);
    return value->type != OSF_NULL ? OSF_OK : osf_formula_resolve(run, symbol, value);
}

static const osf_scope open_scope = {.names = names, .classes = classes, .resolve = resolve_any};

static int line_in_file(const osw_script *script, int line)
{
    return script->line > 0 && line > 0 ? script->line + line - 1 : script->line;
}

static osf_status warn(osf_report *report, const osw_script *script)
{
    const osf_script *compiled = script->compiled;

    if (compiled->fault)
        return osf_report_warning(report, line_in_file(script, compiled->fault->line), "the script cannot run: %s",
                                  compiled->fault->message);
    for (uint32_t i = 0; i < compiled->notes.count; i++) {
        const osf_script_note *note = compiled->notes.items[i];
        OSF_TRY(osf_report_warning(report, line_in_file(script, note->line), "the script may fail here: %s",
                                   note->message));
    }
    return OSF_OK;
}

osf_status osw_script_read(osf_reading *reading, const char *language, const char *source, int line,
                           const osw_script **script)
{
    osf_arena *arena = &reading->definition->arena;
    osw_script *made = OSF_NEW(arena, osw_script);

    if (!made)
        return OSF_ENOMEM;
    made->line = line;
    *script = made;
    if (!osf_text_is_word(language, "beanshell"))
        return osf_formula_read(reading, &open_scope, language, source, line, &made->other);
    OSF_TRY(osf_script_compile(arena, &scope, OSF_SYNTAX_JAVA, source ? source : "", &made->compiled));
    return reading->checking ? warn(reading->report, made) : OSF_OK;
}

static osf_status reject(osf_context *context, const osf_exception *exception)
{
    if (exception->complaints.count == 0)
        return osf_context_reject(context, NULL, "a script refused them");
    for (uint32_t i = 0; i < exception->complaints.count; i++) {
        const osf_field_error *complaint = exception->complaints.items[i];
        osf_status status = osf_context_reject(context, complaint->field, "%s", complaint->message);
        if (status != OSF_EINPUT)
            return status;
    }
    return OSF_EINPUT;
}

static osf_status judge(osf_run *run, osf_value *result)
{
    if (result->type == OSF_BOOL)
        return OSF_OK;
    OSF_TRY(osf_value_to_text(run->arena, *result, result));
    *result = osf_bool(result->as.text.data[0] != '\0' && strchr("1TtYy", result->as.text.data[0]));
    return OSF_OK;
}

static osf_status evaluate(osf_run *run, const osw_script *script, osf_handler_kind kind, osf_value *result)
{
    OSF_TRY(script->other ? osf_formula_run(run->host, script->other, result)
                          : osf_script_run(run, script->compiled, result));
    if (kind == OSF_CONDITION)
        return judge(run, result);
    if (kind != OSF_VALIDATOR || result->type == OSF_NULL)
        return OSF_OK;

    osf_exception refusal = {0};
    OSF_TRY(osf_exception_complain(run, &refusal, *result));
    return reject(run->host, &refusal);
}

osf_status osw_script_run(osf_context *context, const osw_script *script, osf_handler_kind kind, osf_value *result)
{
    osf_run run = osf_run_start(&scope, context, osf_context_arena(context), osf_context_now(context));
    osf_value unwanted;
    osf_status status = evaluate(&run, script, kind, result ? result : &unwanted);

    OSF_TRY(osf_agenda_charge(context, OSF_SCRIPT_STEPS_MAX - run.steps_left));
    if (status == OSF_OK || !run.message)
        return status;
    if (run.thrown && osf_text_equal(run.thrown->type, "InvalidInputException"))
        return reject(context, run.thrown);
    return osf_context_fail_at(context, status, line_in_file(script, run.line), "the script failed: %s", run.message);
}
