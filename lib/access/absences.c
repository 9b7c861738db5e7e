/* Who stands in for whom, and when: a directory row for each pair, whose data has a period for each workflow. */
#include "lib/access/substitutes.h"
#include "lib/basics/error.h"
#include "lib/calendar/calendar.h"
#include "lib/commands/request.h"
#include "lib/kernel/configuration.h"
#include "lib/kernel/identity.h"
#include "lib/records/directory.h"

#define ANY_WORKFLOW ""

/* What one of the public functions was given. */
typedef struct request {
    osf_substitute period;
    osf_substitutes *result;

    const osf_engine *checks_names; /* for a person; otherwise NULL */
    osf_store *store;
    osf_arena *arena;
    osf_time now;
} request;

typedef osf_status (*step)(request *asked, osf_error **err);

static osf_time time_in(const osf_map *map, const char *key)
{
    osf_value value = osf_map_get(map, key);

    return value.type == OSF_TIME ? value.as.time : 0;
}

static osf_substitute period_in(const osf_directory_row *row, const osf_map_entry *entry)
{
    const osf_map *map = entry->value.type == OSF_MAP ? entry->value.as.map : NULL;

    return (osf_substitute){.user = row->item,
                            .substitute = row->name,
                            .workflow = *entry->key ? entry->key : NULL,
                            .from = time_in(map, "from"),
                            .until = time_in(map, "until"),
                            .comment = osf_value_text(osf_map_get(map, "comment")),
                            .caller = osf_value_text(osf_map_get(map, "caller"))};
}

/* Append the periods of the substitute and the user of `wanted` that overlap it in time. */
static osf_status find(osf_store *store, osf_substitute wanted, osf_arena *arena, osf_array *found, osf_error **err)
{
    osf_directory_range range = {.pattern = {OSF_KIND_SUBSTITUTE, wanted.substitute, wanted.user, NULL}};
    osf_array rows = {0};

    OSF_TRY(osf_directory_list(store, range, arena, &rows, err));
    OSF_EACH (const osf_directory_row, row, rows) {
        osf_map *periods;
        OSF_TRY(osf_directory_data(row, arena, &periods, err));
        for (uint32_t i = 0; i < periods->count; i++) {
            osf_substitute *period = OSF_NEW(arena, osf_substitute);
            if (!period)
                return OSF_ENOMEM;
            *period = period_in(row, &periods->entries[i]);
            if (period->from < wanted.until && wanted.from < period->until)
                OSF_TRY(osf_array_add(found, arena, period));
        }
    }
    return OSF_OK;
}

osf_status osf_substitutes_find(osf_store *store, const char *substitute, const char *user, osf_time now,
                                osf_arena *arena, osf_array *found, osf_error **err)
{
    return find(store, (osf_substitute){.user = user, .substitute = substitute, .from = now, .until = now + 1}, arena,
                found, err);
}

static osf_status check_name(const char *subject, const char *name, osf_error **err)
{
    osf_status status;
    const char *flaw = osf_name_flaw(name, &status);

    if (name && !flaw)
        return OSF_OK;
    osf_fail(err, status, "the name of %s %s", subject, flaw);
    return status == OSF_ELIMIT ? OSF_ELIMIT : OSF_EARGUMENT;
}

static osf_status prepare(request *asked, const osf_workflow *workflow, const osf_inputs *inputs, osf_error **err)
{
    osf_substitute *period = &asked->period;
    osf_configuration *configuration;

    OSF_TRY(osf_request_check(workflow, inputs, &configuration, err));
    asked->checks_names = workflow->caller.is_person ? &configuration->engine : NULL;
    asked->store = configuration->engine.store;
    asked->now = configuration->engine.clock(configuration->engine.clock_data);
    period->caller = workflow->caller.name;
    period->comment = inputs ? inputs->comment : NULL;
    period->user = period->user ? period->user : period->caller;
    if (!period->user) {
        osf_fail(err, OSF_EARGUMENT, "say which user is absent");
        return OSF_EARGUMENT;
    }
    if (period->caller && !workflow->caller.is_administrator && !osf_text_equal(period->caller, period->user))
        return osf_fail(err, OSF_EFORBIDDEN, "%s can deal only with their own substitutes", period->caller);
    return check_name("the user", period->user, err);
}

static osf_status run(const osf_workflow *workflow, step work, request asked, const osf_inputs *inputs, osf_error **err)
{
    osf_arena scratch = {0};

    osf_error_begin(err);
    asked.arena = asked.result ? osf_result_arena(asked.result) : &scratch;

    osf_status status = prepare(&asked, workflow, inputs, err);
    if (status == OSF_OK)
        status = work(&asked, err);
    osf_arena_release(&scratch);
    return osf_error_end(err, status);
}

static osf_status check_period(const request *asked, osf_error **err)
{
    const osf_substitute *period = &asked->period;
    osf_array absences = {0};
    bool is_listed = true;

    OSF_TRY(check_name("the substitute", period->substitute, err));
    if (asked->checks_names)
        OSF_TRY(osf_is_listed(asked->checks_names, asked->store, OSF_KIND_USER, period->substitute, asked->arena,
                              &is_listed, err));
    if (!is_listed)
        return osf_fail(err, OSF_EARGUMENT, "there is no user \"%s\"", period->substitute);
    if (period->workflow)
        OSF_TRY(check_name("the workflow", period->workflow, err));
    if (osf_text_equal(period->substitute, period->user))
        return osf_fail(err, OSF_EARGUMENT, "%s cannot be their own substitute", period->user);
    if (period->from < 0 || period->until <= period->from || period->until <= asked->now ||
        period->until > OSF_TIME_MAX)
        return osf_fail(err, OSF_EARGUMENT, "an absence ends after it begins, between now and the year 9999");
    OSF_TRY(find(asked->store,
                 (osf_substitute){.user = period->substitute, .from = period->from, .until = period->until},
                 asked->arena, &absences, err));
    OSF_EACH (const osf_substitute, absence, absences)
        if (!period->workflow || osf_substitute_covers(absence, period->workflow))
            return osf_fail(err, OSF_ECONFLICT, "%s is absent in that period too", period->substitute);
    return OSF_OK;
}

static osf_status put_period(osf_map *periods, const osf_substitute *period)
{
    osf_map *map = osf_map_new(periods->arena);

    OSF_TRY(map ? osf_map_put(map, "from", osf_time_value(period->from)) : OSF_ENOMEM);
    OSF_TRY(osf_map_put(map, "until", osf_time_value(period->until)));
    OSF_TRY(osf_map_put(map, "caller", osf_text(period->caller)));
    OSF_TRY(osf_map_put(map, "comment", osf_text(period->comment)));
    return osf_map_put(periods, period->workflow ? period->workflow : ANY_WORKFLOW, osf_map_value(map));
}

/* Those of the user that are not over. */
static osf_status find_remaining(const request *asked, const char *substitute, osf_array *found, osf_error **err)
{
    return find(
        asked->store,
        (osf_substitute){.user = asked->period.user, .substitute = substitute, .from = asked->now, .until = INT64_MAX},
        asked->arena, found, err);
}

static osf_status set(request *asked, osf_error **err)
{
    osf_substitute *period = &asked->period;
    osf_map periods = {.arena = asked->arena};
    osf_array remaining = {0};
    size_t others = 0;

    period->from = period->from ? period->from : asked->now;
    OSF_TRY(check_period(asked, err));
    OSF_TRY(find_remaining(asked, NULL, &remaining, err));
    OSF_EACH (const osf_substitute, kept, remaining) {
        if (osf_text_equal(kept->substitute, period->substitute))
            OSF_TRY(put_period(&periods, kept));
        else
            others++;
    }
    OSF_TRY(put_period(&periods, period));
    if (others + periods.count > OSF_SUBSTITUTES_MAX)
        return osf_fail(err, OSF_ELIMIT, "a user can have %d periods with a substitute at most", OSF_SUBSTITUTES_MAX);
    return osf_directory_put(asked->store,
                             (osf_directory_row){OSF_KIND_SUBSTITUTE, period->substitute, period->user, NULL}, &periods,
                             asked->arena, err);
}

osf_status osf_workflow_set_substitute(osf_workflow *workflow, const osf_substitute *period, const osf_inputs *inputs,
                                       osf_error **err)
{
    return run(workflow, set, (request){.period = period ? *period : (osf_substitute){0}}, inputs, err);
}

static osf_status drop(request *asked, osf_error **err)
{
    osf_directory_row pattern = {OSF_KIND_SUBSTITUTE, asked->period.substitute, asked->period.user, NULL};
    const osf_directory_row *row;

    OSF_TRY(check_name("the substitute", pattern.name, err));
    OSF_TRY(osf_directory_find(asked->store, pattern, asked->arena, &row, err));
    if (!row)
        return osf_fail(err, OSF_ENOTFOUND, "%s is no substitute for %s", pattern.name, pattern.item);
    return osf_directory_drop(asked->store, &pattern, 1, err);
}

osf_status osf_workflow_remove_substitute(osf_workflow *workflow, const char *user, const char *substitute,
                                          osf_error **err)
{
    return run(workflow, drop, (request){.period = {.user = user, .substitute = substitute}}, NULL, err);
}

static osf_status list(request *asked, osf_error **err)
{
    osf_array found = {0};

    OSF_TRY(find_remaining(asked, NULL, &found, err));
    OSF_TRY(find(asked->store,
                 (osf_substitute){.substitute = asked->period.user, .from = asked->now, .until = INT64_MAX},
                 asked->arena, &found, err));
    *asked->result = (osf_substitutes){found.count, (const osf_substitute *const *)found.items};
    return OSF_OK;
}

osf_status osf_workflow_substitutes(osf_workflow *workflow, const char *user, osf_substitutes **substitutes,
                                    osf_error **err)
{
    osf_error_begin(err);
    if (!(*substitutes = osf_result_new(sizeof **substitutes)))
        return osf_error_end(err, OSF_ENOMEM);

    osf_status status = run(workflow, list, (request){.period.user = user, .result = *substitutes}, NULL, err);
    if (status != OSF_OK) {
        osf_free(*substitutes);
        *substitutes = NULL;
    }
    return status;
}
