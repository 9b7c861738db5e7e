#include "tests/expressions/host.h"

static osf_map *variables;

osf_map *host_variables(void)
{
    return variables;
}

int host_reset(void **state)
{
    variables = osf_map_new(test_arena());
    return variables ? 0 : -1;
}

static osf_status resolve(osf_run *run, const osf_symbol *symbol, osf_value *value)
{
    *value = osf_map_get(run->host, symbol->name);
    return osf_map_has(run->host, symbol->name) ? osf_value_copy(run->arena, *value, value) : OSF_ENOTFOUND;
}

/* Objects end with the run's arena. */
static osf_status assign(osf_run *run, const osf_symbol *symbol, osf_value value)
{
    osf_status flaw;

    return osf_value_flaw(value, &flaw) ? OSF_OK : osf_map_set(run->host, symbol->name, value);
}

static const void *prepare(osf_arena *arena, osf_span name)
{
    return osf_arena_copy(arena, name.data, name.size);
}

static osf_status fill(osf_run *run, const void *prepared, osf_value *value)
{
    *value = osf_map_get(run->host, prepared);
    return OSF_OK;
}

const osf_scope host_scope = {.resolve = resolve, .assign = assign, .prepare = prepare, .fill = fill};

const osf_script *host_compile(osf_syntax syntax, const char *source)
{
    const osf_script *script;

    assert_int_equal(osf_script_compile(test_arena(), &host_scope, syntax, source, &script), OSF_OK);
    return script;
}

const char *host_run(osf_syntax syntax, const char *source)
{
    osf_arena arena = {0};
    osf_run run = osf_run_start(&host_scope, variables, &arena, HOST_NOW);
    osf_value result;
    osf_status status = osf_script_run(&run, host_compile(syntax, source), &result);
    const char *text;

    if (status == OSF_OK) {
        assert_int_equal(osf_value_to_text(&arena, result, &result), OSF_OK);
        text = osf_arena_format(test_arena(), "%s", result.as.text.data);
    } else {
        assert_non_null(run.message);
        text = osf_arena_format(test_arena(), "%s at %d: %s", osf_status_name(status), run.line, run.message);
    }
    osf_arena_release(&arena);
    return text;
}
