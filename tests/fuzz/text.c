/* The targets that need no engine. */
#include "lib/calendar/calendar.h"
#include "lib/calendar/cron.h"
#include "lib/expressions/convert.h"
#include "lib/expressions/expression.h"
#include "tests/fuzz/targets.h"

#include <stdlib.h>

#define NOW INT64_C(1800000000000)
enum { FEW_STEPS = 20000 };

static osf_status resolve(osf_run *run, const osf_symbol *symbol, osf_value *value)
{
    *value = osf_map_get(run->host, symbol->name);
    return osf_map_has(run->host, symbol->name) ? OSF_OK : OSF_ENOTFOUND;
}

static osf_status assign(osf_run *run, const osf_symbol *symbol, osf_value value)
{
    return OSF_OK;
}

static const void *prepare(osf_arena *arena, osf_span name)
{
    return osf_arena_copy(arena, name.data, name.size);
}

static osf_status fill(osf_run *run, const void *name, osf_value *value)
{
    *value = osf_map_get(run->host, name);
    return OSF_OK;
}

static osf_map *variables(osf_arena *arena)
{
    static const char json[] = "{\"n\":2,\"text\":\"ab\\u00e9 c\",\"list\":[1,\"x\",null],\"map\":{\"a\":\"b\"},"
                               "\"time\":{\"$time\":\"2027-01-04\"},\"bytes\":{\"$bytes\":\"00ff\"}}";
    osf_value value;

    FUZZ_REQUIRE(osf_value_from_json(arena, json, sizeof json - 1, &value, NULL) == OSF_OK);
    return value.as.map;
}

static bool evaluate(osf_arena *arena, osf_syntax syntax, const char *source, osf_map *names)
{
    static const osf_scope scope = {.resolve = resolve, .assign = assign, .prepare = prepare, .fill = fill};
    const osf_script *script;
    osf_status flaw;
    osf_value result;

    /* Scripts and their variables come from XML and JSON, and so are UTF-8. */
    if (osf_value_flaw(osf_text(source), &flaw) || osf_value_flaw(osf_map_value(names), &flaw))
        return false;
    FUZZ_REQUIRE(osf_script_compile(arena, &scope, syntax, source, &script) == OSF_OK);
    if (script->fault)
        return false;

    osf_run run = osf_run_start(&scope, names, arena, NOW);
    run.steps_left = FEW_STEPS;
    osf_status status = osf_script_run(&run, script, &result);
    FUZZ_REQUIRE(status == OSF_OK || run.message);
    if (status == OSF_OK)
        osf_value_to_text(arena, result, &result);
    if (status == OSF_OK && syntax == OSF_SYNTAX_JUEL)
        osf_script_assign(&run, script, osf_int(1));
    return status == OSF_OK;
}

bool fuzz_java(osf_arena *arena, osf_span input)
{
    return evaluate(arena, OSF_SYNTAX_JAVA, input.data, variables(arena));
}

bool fuzz_juel(osf_arena *arena, osf_span input)
{
    return evaluate(arena, OSF_SYNTAX_JUEL, input.data, variables(arena));
}

/* A pattern, a line break and a text. */
bool fuzz_pattern(osf_arena *arena, osf_span input)
{
    char *text = (char *)input.data;
    osf_map *names = osf_map_new(arena);

    osf_map_put(names, "p", osf_text(strsep(&text, "\n")));
    osf_map_put(names, "t", osf_text(text ? text : ""));
    return evaluate(arena, OSF_SYNTAX_JAVA, "t.matches(p); t.split(p); t.replaceAll(p, \"<$0>\"); t.replaceFirst(p, t)",
                    names);
}

bool fuzz_duration(osf_arena *arena, osf_span input)
{
    osf_time due;
    osf_status status = osf_calendar_add(NULL, NOW, input.data, &due);

    FUZZ_REQUIRE((status == OSF_EARGUMENT) == (osf_duration_flaw(input.data) != NULL));
    FUZZ_REQUIRE(status != OSF_OK || due <= OSF_TIME_MAX);
    return status == OSF_OK;
}

bool fuzz_cron(osf_arena *arena, osf_span input)
{
    osf_time next;
    osf_time again;

    if (osf_cron_next(input.data, NULL, NOW, &next))
        return false;
    FUZZ_REQUIRE(next == 0 || next > NOW);
    FUZZ_REQUIRE(next == 0 || (!osf_cron_next(input.data, NULL, next - 1, &again) && again == next));
    return true;
}

bool fuzz_zone(osf_arena *arena, osf_span input)
{
    static const osf_time times[] = {-NOW, 0, NOW / 2, NOW, NOW + NOW / 100, OSF_TIME_MAX};
    const osf_zone *zone;
    osf_time next;

    FUZZ_REQUIRE(setenv("TZDIR", "/", 1) == 0);
    if (osf_zone_load(arena, fuzz_file(input), &zone, NULL) != OSF_OK)
        return false;
    for (size_t i = 0; i < OSF_COUNT(times); i++)
        osf_zone_time(zone, osf_zone_local(zone, times[i]), times[i]);
    FUZZ_REQUIRE(!osf_cron_next("0 30 2 * * ?", zone, NOW, &next) && (next == 0 || next > NOW));
    return true;
}
