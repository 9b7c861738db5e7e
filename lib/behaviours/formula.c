#include "lib/behaviours/formula.h"

#include "lib/basics/error.h"
#include "lib/basics/names.h"
#include "lib/basics/text.h"
#include "lib/behaviours/engines.h"
#include "lib/behaviours/objects.h"
#include "lib/expressions/convert.h"
#include "lib/kernel/agenda.h"
#include "lib/kernel/variables.h"

osf_status osf_formula_resolve(osf_run *run, const osf_symbol *symbol, osf_value *value)
{
    osf_context *context = run->host;

    if (run->borrows && osf_context_has_variable(context, symbol->name))
        return osf_variable_borrow(context, symbol->name, value);
    *value = osf_context_variable(context, symbol->name);
    if (value->type != OSF_NULL || context->status != OSF_OK || osf_context_has_variable(context, symbol->name))
        return context->status;
    return osf_object_find(context, symbol->name, value);
}

osf_status osf_formula_store(osf_run *run, const osf_symbol *symbol, osf_value value)
{
    osf_context *context = run->host;
    int64_t steps = OSF_SCRIPT_STEPS_MAX;

    OSF_TRY(osf_value_make_plain(context->arena, &value));
    if (osf_context_has_variable(context, symbol->name) &&
        osf_value_equal(osf_context_variable(context, symbol->name), value, &steps) && steps >= 0)
        return context->status;
    return osf_context_set_variable(context, symbol->name, value);
}

const osf_scope osf_variable_scope = {.resolve = osf_formula_resolve, .assign = osf_formula_store};

static int line_in_file(const osf_formula *formula, int line_in_script)
{
    return formula->line + (line_in_script > 0 ? line_in_script - 1 : 0);
}

static osf_status note_fault(osf_reading *reading, osf_formula *formula, const osf_script_note *fault)
{
    formula->line = line_in_file(formula, fault->line);
    formula->fault = fault->message;
    if (!fault->message)
        return OSF_ENOMEM;
    return osf_report_warning(reading->report, formula->line, "this cannot run: %s", fault->message);
}

static osf_status compile_own(osf_reading *reading, osf_syntax syntax, const char *source, osf_formula *formula)
{
    OSF_TRY(osf_script_compile(&reading->definition->arena, formula->scope, syntax, source, &formula->script));
    if (formula->script->fault)
        return note_fault(reading, formula, formula->script->fault);
    formula->constant = osf_script_constant(formula->script);
    formula->only_selects = osf_script_only_selects(formula->script);
    if (!reading->checking)
        return OSF_OK;
    OSF_EACH (const osf_script_note, note, formula->script->notes)
        OSF_TRY(osf_report_warning(reading->report, line_in_file(formula, note->line), "%s", note->message));
    return OSF_OK;
}

static osf_status compile_other(osf_reading *reading, const char *language, const char *source, osf_formula *formula)
{
    osf_arena *arena = &reading->definition->arena;
    osf_script_note fault = {0};

    for (const osf_script_engine *const *engine = osf_script_engines; *engine; engine++) {
        if (!osf_text_is_word(language, (*engine)->name))
            continue;
        formula->engine = *engine;
        if (strlen(source) > OSF_SCRIPT_SOURCE_MAX)
            fault.message = "the script is longer than 1 MiB";
        else
            OSF_TRY((*engine)->compile(arena, source, &formula->compiled, &fault));
        if (formula->compiled && (*engine)->release)
            OSF_TRY(osf_definition_adopt(reading->definition, (*engine)->release, formula->compiled));
        return fault.message ? note_fault(reading, formula, &fault) : OSF_OK;
    }
    fault.message = osf_arena_format(arena, "this build of osflow has no script language \"%s\"", language);
    return note_fault(reading, formula, &fault);
}

osf_status osf_formula_read(osf_reading *reading, const osf_scope *scope, const char *language, const char *source,
                            int line, const osf_formula **read)
{
    *read = NULL;
    if (!source)
        return OSF_OK;

    osf_formula *formula = OSF_NEW(&reading->definition->arena, osf_formula);
    if (!formula)
        return OSF_ENOMEM;
    *read = formula;
    formula->line = line;
    formula->scope = scope;
    if (osf_text_is_word(language, "juel") || osf_text_is_word(language, "uel") ||
        osf_text_is_word(language, "uel-value"))
        return compile_own(reading, OSF_SYNTAX_JUEL, source, formula);
    if (osf_text_is_word(language, "beanshell") || osf_text_is_word(language, "bsh"))
        return compile_own(reading, OSF_SYNTAX_JAVA, source, formula);
    return compile_other(reading, language, source, formula);
}

osf_status osf_formula_read_attribute(osf_reading *reading, const osf_scope *scope, const osf_xml *element,
                                      const char *name, const osf_formula **formula)
{
    *formula = NULL;
    if (!element)
        return OSF_OK;
    return osf_formula_read(reading, scope, "juel", osf_xml_attribute_value(element, name), element->line, formula);
}

osf_status osf_formula_of(osf_reading *reading, osf_value value, int line, const osf_formula **made)
{
    osf_arena *arena = &reading->definition->arena;
    osf_formula *formula = OSF_NEW(arena, osf_formula);
    osf_value *constant = OSF_NEW(arena, osf_value);

    if (!formula || !constant)
        return OSF_ENOMEM;
    *formula = (osf_formula){.line = line, .constant = constant};
    *made = formula;

    osf_status status = osf_value_copy(arena, value, constant);
    return status == OSF_ELIMIT ? osf_report_fault(reading->report, line, "the value is too large or nested too deep")
                                : status;
}

static osf_status report(osf_context *context, const osf_formula *formula, const osf_run *run, osf_status status)
{
    /* The method of a named object does not know where it was called from. */
    if (context->status == OSF_EHANDLER && context->error)
        osf_error_place(context->error, context->process->definition->descriptor.file,
                        line_in_file(formula, run->line));
    OSF_TRY(osf_agenda_charge(context, OSF_SCRIPT_STEPS_MAX - run->steps_left));
    if (status == OSF_OK || !run->message)
        return status != OSF_OK ? status : context->status;
    context->directions.thrown = run->thrown;
    return osf_context_fail_at(context, status, line_in_file(formula, run->line), "the %s failed: %s",
                               formula->script && formula->script->syntax == OSF_SYNTAX_JUEL ? "expression" : "script",
                               run->message);
}

static osf_status refuse_fault(osf_context *context, const osf_formula *formula)
{
    return osf_context_fail_at(context, OSF_EHANDLER, formula->line, "this cannot run: %s", formula->fault);
}

osf_status osf_formula_run(osf_context *context, const osf_formula *formula, osf_value *value)
{
    *value = formula && formula->constant ? *formula->constant : osf_null();
    if (!formula || formula->constant)
        return osf_value_make_own(context->arena, value);
    if (formula->fault)
        return refuse_fault(context, formula);

    osf_run run = osf_run_start(formula->scope, context, context->arena, context->now);
    run.borrows = formula->only_selects;

    osf_status status = formula->engine ? formula->engine->run(&run, formula->compiled, value)
                                        : osf_script_run(&run, formula->script, value);
    OSF_TRY(report(context, formula, &run, status));
    return run.borrows ? osf_value_make_own(context->arena, value) : OSF_OK;
}

osf_status osf_formula_assign(osf_context *context, const osf_formula *formula, osf_value value)
{
    if (formula->fault)
        return refuse_fault(context, formula);
    if (!formula->script)
        return osf_context_fail_at(context, OSF_EHANDLER, formula->line, "only a JUEL expression can be assigned to");

    osf_run run = osf_run_start(formula->scope, context, context->arena, context->now);
    return report(context, formula, &run, osf_script_assign(&run, formula->script, value));
}

static osf_status refuse_type(osf_context *context, const osf_formula *formula, const char *wanted, osf_value value)
{
    return osf_context_fail_at(context, OSF_EHANDLER, formula->line,
                               "%s is needed here, but the expression gave %s %.100s", wanted,
                               osf_type_name(value.type), value.type == OSF_TEXT ? value.as.text.data : "instead");
}

osf_status osf_formula_test(osf_context *context, const osf_formula *formula, bool *holds)
{
    osf_value value;

    *holds = !formula;
    OSF_TRY(osf_formula_run(context, formula, &value));
    if (value.type == OSF_BOOL)
        *holds = value.as.boolean;
    else if (value.type == OSF_TEXT && osf_text_is_word(value.as.text.data, "true"))
        *holds = true;
    else if (value.type != OSF_NULL && !(value.type == OSF_TEXT && osf_text_is_word(value.as.text.data, "false")))
        return refuse_type(context, formula, "true or false", value);
    return OSF_OK;
}

osf_status osf_formula_text(osf_context *context, const osf_formula *formula, const char **text)
{
    osf_value value;

    OSF_TRY(osf_formula_run(context, formula, &value));
    if (value.type != OSF_TEXT && value.type != OSF_NULL)
        OSF_TRY(osf_value_to_text(context->arena, value, &value));
    *text = osf_value_text(value);
    if (*text && strlen(*text) != value.as.text.size)
        return osf_context_fail_at(context, OSF_EHANDLER, formula->line, "this text cannot hold a NUL character");
    return OSF_OK;
}

osf_status osf_formula_int(osf_context *context, const osf_formula *formula, int64_t *integer)
{
    osf_value value;

    OSF_TRY(osf_formula_run(context, formula, &value));
    if (value.type == OSF_TEXT && osf_text_to_int(value.as.text.data, integer))
        return OSF_OK;
    if (!osf_value_coerce(&value, OSF_INT))
        return refuse_type(context, formula, "a number", value);
    *integer = value.as.integer;
    return OSF_OK;
}

static osf_status split(osf_arena *arena, osf_span text, osf_list *items)
{
    char *rest = osf_arena_copy(arena, text.data, text.size);

    if (!rest)
        return OSF_ENOMEM;
    while (rest) {
        const char *item = osf_next_name(&rest, false);
        if (*item)
            OSF_TRY(osf_list_add(items, osf_text(item)));
    }
    return OSF_OK;
}

osf_status osf_formula_items(osf_context *context, const osf_formula *formula, osf_list **items)
{
    osf_value value;

    OSF_TRY(osf_formula_run(context, formula, &value));
    OSF_TRY(osf_value_make_plain(context->arena, &value));
    if (!(*items = value.type == OSF_LIST ? value.as.list : osf_list_new(context->arena)))
        return OSF_ENOMEM;
    if (value.type == OSF_TEXT && !memchr(value.as.text.data, '\0', value.as.text.size))
        return split(context->arena, value.as.text, *items);
    if (value.type == OSF_INT)
        return osf_list_push(*items, value);
    return value.type == OSF_LIST || value.type == OSF_NULL ? OSF_OK : refuse_type(context, formula, "a list", value);
}
