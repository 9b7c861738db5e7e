/* Jobs that run a trigger function or do an action: at a time, or when an outside worker is done. */
#include "functions/jobs.h"
#include "lib/basics/text.h"
#include "lib/calendar/calendar.h"
#include "lib/calendar/cron.h"
#include "lib/kernel/jobs.h"
#include "lib/kernel/process.h"

#include <inttypes.h>
#include <limits.h>

enum { FOREVER = -1 };

static const char *argument(osf_context *context, const osf_map *args, const char *name)
{
    const char *text = osf_context_argument(context, args, name);

    return text && *text ? text : NULL;
}

osf_status osf_other_arguments(osf_context *context, const osf_map *args, const char *const *own, osf_map **others)
{
    if (!(*others = osf_map_new(context->arena)))
        return OSF_ENOMEM;
    for (size_t i = 0; i < osf_map_count(args); i++) {
        const char *key = osf_map_key_at(args, i);
        osf_value value = osf_map_value_at(args, i);
        if (value.type == OSF_TEXT)
            value = osf_text(osf_context_argument(context, args, key));
        OSF_TRY(osf_map_set(*others, key, value));
    }
    osf_map_remove(*others, "class.name");
    osf_map_remove(*others, "bean.name");
    while (*own)
        osf_map_remove(*others, *own++);
    return OSF_OK;
}

/* Leaves *number alone if the argument is absent. */
static osf_status read_number(osf_context *context, const osf_map *args, const char *name, int64_t least, int64_t most,
                              int64_t *number)
{
    const char *text = argument(context, args, name);

    if (!text || (osf_text_to_int(text, number) && *number >= least && *number <= most))
        return OSF_OK;
    return osf_context_fail(context, OSF_EHANDLER,
                            "the %s of a job must be a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"", name,
                            least, most, text);
}

static bool has_triggers(const osf_context *context)
{
    return context->process->definition->language->trigger != NULL;
}

/* Start the job's data with what it is to do, and as whom. */
static osf_status read_target(osf_context *context, const osf_map *args, const char *usual_user, osf_map **data)
{
    bool triggers = argument(context, args, "triggerId");
    const char *key = triggers ? "triggerId" : "actionId";
    const char *user = argument(context, args, "username");
    int64_t id = 0;

    if (!(*data = osf_map_new(context->arena)))
        return OSF_ENOMEM;
    if (!has_triggers(context))
        return osf_context_fail(context, OSF_EHANDLER, "a %s definition has no trigger functions: use its own timers",
                                context->process->definition->language->name);
    if (triggers == (argument(context, args, "actionId") != NULL))
        return osf_context_fail(context, OSF_EHANDLER,
                                "a job needs either <arg name=\"triggerId\"> or <arg name=\"actionId\">");
    OSF_TRY(read_number(context, args, key, INT_MIN, INT_MAX, &id));
    OSF_TRY(osf_context_check_name(context, "the username of a job", user));
    OSF_TRY(osf_map_put(*data, key, osf_int(id)));
    return user || usual_user ? osf_map_put(*data, "username", osf_text(user ? user : usual_user)) : OSF_OK;
}

/* `from` plus milliseconds, or plus a duration of the calendar's. */
static osf_status add_offset(osf_context *context, const char *name, const char *offset, osf_time from, osf_time *time)
{
    int64_t milliseconds;

    if (osf_text_to_int(offset, &milliseconds) && milliseconds >= -from && milliseconds <= OSF_TIME_MAX - from) {
        *time = from + milliseconds;
        return OSF_OK;
    }

    osf_status status = osf_text_to_int(offset, &milliseconds)
                            ? OSF_ELIMIT
                            : osf_calendar_add(context->engine->calendar, from, offset, time);
    if (status == OSF_EARGUMENT)
        return osf_context_fail(context, OSF_EHANDLER, "the %s \"%s\" is neither milliseconds nor a duration: %s", name,
                                offset, osf_duration_flaw(offset));
    return status == OSF_OK ? status : osf_context_fail(context, status, "the %s \"%s\" is too long", name, offset);
}

static osf_status next_by_cron(osf_context *context, const char *cron, osf_time after, osf_time *next)
{
    const osf_calendar *calendar = context->engine->calendar;
    const char *flaw = osf_cron_next(cron, calendar ? calendar->zone : NULL, after, next);

    return flaw ? osf_context_fail(context, OSF_EHANDLER, "the cronExpression \"%s\" is wrong: %s", cron, flaw)
                : OSF_OK;
}

static osf_status read_repeats(osf_context *context, const osf_map *args, osf_map *data, osf_time first)
{
    const char *repeat = argument(context, args, "repeat");
    const char *delay = argument(context, args, "repeatDelay");
    int64_t count = repeat ? FOREVER : 0;
    osf_time second = first;

    if (repeat && !osf_text_is_word(repeat, "REPEAT_INDEFINITELY"))
        OSF_TRY(read_number(context, args, "repeat", FOREVER, INT_MAX, &count));
    if (count == 0)
        return OSF_OK;
    OSF_TRY(add_offset(context, "repeatDelay", delay ? delay : "0", first, &second));
    if (second <= first)
        return osf_context_fail(context, OSF_EHANDLER, "a job that repeats needs a repeatDelay above 0");
    OSF_TRY(osf_map_put(data, "repeat", osf_int(count)));
    return osf_map_put(data, "repeatDelay", osf_text(delay));
}

/* With a cronExpression, OSWorkflow ignores the other arguments about time. */
static osf_status read_times(osf_context *context, const osf_map *args, osf_map *data, osf_time *first)
{
    const char *cron = argument(context, args, "cronExpression");
    const char *start = argument(context, args, "startOffset");
    const char *end = argument(context, args, "endOffset");
    osf_time last = 0;

    if (cron) {
        OSF_TRY(next_by_cron(context, cron, context->now, first));
        return *first
                   ? osf_map_put(data, "cronExpression", osf_text(cron))
                   : osf_context_fail(context, OSF_EHANDLER, "the cronExpression \"%s\" names no time to come", cron);
    }
    OSF_TRY(add_offset(context, "startOffset", start ? start : "0", context->now, first));
    if (end) {
        OSF_TRY(add_offset(context, "endOffset", end, context->now, &last));
        if (last < *first)
            return osf_context_fail(context, OSF_EHANDLER, "the endOffset of a job comes before its startOffset");
        OSF_TRY(osf_map_put(data, "end", osf_time_value(last)));
    }
    return read_repeats(context, args, data, *first);
}

/* "groupName/triggerName", or NULL without a triggerName. */
static osf_status read_name(osf_context *context, const osf_map *args, const char **name)
{
    const char *group = argument(context, args, "groupName");

    *name = argument(context, args, "triggerName");
    if (*name && group && !(*name = osf_arena_format(context->arena, "%s/%s", group, *name)))
        return OSF_ENOMEM;
    return OSF_OK;
}

/* Unlike osf_jobs_cancel(), this tells the kinds apart and spares no job that outlives its instance. */
static void remove_named(osf_context *context, const char *kind, const char *name)
{
    osf_array *jobs = &context->process->instance.jobs;

    for (size_t i = jobs->count; name && i-- > 0;) {
        const osf_job_record *job = jobs->items[i];
        if (job->name && osf_text_equal(job->name, name) && osf_text_equal(job->kind, kind))
            osf_array_remove(jobs, i);
    }
}

osf_status osf_schedule_function(osf_context *context, const osf_map *args, void *data)
{
    const char *outlives = argument(context, args, "outlivesInstance");
    osf_job_record job = {.kind = OSF_JOB_TIMER, .data.type = OSF_MAP};

    if (outlives && osf_text_is_word(outlives, "true"))
        job.flags = OSF_FLAG_OUTLIVES;
    else if (outlives && !osf_text_is_word(outlives, "false"))
        return osf_context_fail(context, OSF_EHANDLER, "outlivesInstance must be true or false, not \"%s\"", outlives);
    if (argument(context, args, "jobClass"))
        return osf_context_fail(context, OSF_EHANDLER,
                                "osflow runs no jobClass; remove it to run the trigger function");
    OSF_TRY(read_target(context, args, context->caller->name, &job.data.as.map));
    OSF_TRY(read_times(context, args, job.data.as.map, &job.due));
    OSF_TRY(read_name(context, args, &job.name));
    remove_named(context, OSF_JOB_TIMER, job.name);
    return osf_job_add(context, &job);
}

osf_status osf_unschedule_function(osf_context *context, const osf_map *args, void *data)
{
    const char *topic = argument(context, args, "topic");
    const char *name;

    OSF_TRY(read_name(context, args, &name));
    if (!name && !topic)
        return osf_context_fail(context, OSF_EHANDLER,
                                "UnscheduleJob needs <arg name=\"triggerName\"> or <arg name=\"topic\">");
    remove_named(context, OSF_JOB_TIMER, name);
    remove_named(context, OSF_JOB_EXTERNAL, topic);
    return OSF_OK;
}

/* The other arguments, and the variables that the argument "variables" lists. */
static osf_status read_input(osf_context *context, const osf_map *args, osf_map **input)
{
    static const char *const own[] = {"topic", "triggerId", "actionId", "username", "variables", NULL};
    const char *names = argument(context, args, "variables");
    char *rest = names ? osf_arena_copy(context->arena, names, strlen(names)) : NULL;

    if (names && !rest)
        return OSF_ENOMEM;
    OSF_TRY(osf_other_arguments(context, args, own, input));
    while (rest) {
        const char *name = osf_text_trimmed(context->arena, strsep(&rest, ","));
        if (!name)
            return OSF_ENOMEM;
        if (*name)
            OSF_TRY(osf_map_set(*input, name, osf_context_variable(context, name)));
    }
    return context->status;
}

static osf_status wait_for_worker(osf_context *context, const char *topic, const osf_map *input)
{
    if (context->directions.event || !context->token || !context->token->at->behaviour->signal)
        return osf_context_fail(context, OSF_EHANDLER, "ExternalJob must be the work of an activity that can wait");
    context->directions.waits = true;
    return osf_job_hand_out(context, context->token, topic, input);
}

osf_status osf_external_job_function(osf_context *context, const osf_map *args, void *data)
{
    osf_job_record job = {.kind = OSF_JOB_EXTERNAL, .name = argument(context, args, "topic"), .data.type = OSF_MAP};
    osf_map *input;
    osf_status status;

    OSF_TRY(read_input(context, args, &input));
    if (!has_triggers(context))
        return wait_for_worker(context, job.name, input);
    OSF_TRY(read_target(context, args, NULL, &job.data.as.map));
    OSF_TRY(osf_map_put(job.data.as.map, "input", osf_map_value(input)));

    const char *flaw = osf_value_flaw(job.data, &status);
    return flaw ? osf_context_fail(context, status, "the input of a job %s", flaw) : osf_job_add(context, &job);
}

/* Times that were missed while no executor ran are skipped. *next stays 0 if there is no more. */
static osf_status find_next(osf_context *context, osf_map *data, osf_time due, osf_time *next)
{
    const char *cron = osf_value_text(osf_map_get(data, "cronExpression"));
    const char *delay = osf_value_text(osf_map_get(data, "repeatDelay"));
    int64_t count = osf_value_int(osf_map_get(data, "repeat"), 0);
    int64_t step;

    if (cron)
        return next_by_cron(context, cron, due > context->now ? due : context->now, next);
    if (!delay || count == 0)
        return OSF_OK;
    OSF_TRY(add_offset(context, "repeatDelay", delay, due, next));
    if (*next <= context->now) {
        bool is_even = osf_text_to_int(delay, &step) && step > 0;
        OSF_TRY(add_offset(context, "repeatDelay", delay, context->now - (is_even ? (context->now - due) % step : 0),
                           next));
    }
    return osf_map_put(data, "repeat", osf_int(count > 0 ? count - 1 : FOREVER));
}

/* The next time is scheduled first, so that what the job runs can unschedule it. */
static osf_status schedule_next(osf_context *context, osf_job_record job, osf_map *data)
{
    osf_value end = osf_map_get(data, "end");
    osf_time next = 0;

    OSF_TRY(find_next(context, data, job.due, &next));
    job.due = next;
    return !next || (end.type == OSF_TIME && next > end.as.time) ? OSF_OK : osf_job_add(context, &job);
}

osf_status osf_scheduled_job_run(osf_context *context, osf_job_record *job)
{
    const osf_language *language = context->process->definition->language;
    osf_map *data = job->data.type == OSF_MAP ? job->data.as.map : NULL;
    const char *user = osf_value_text(osf_map_get(data, "username"));
    osf_state state = osf_context_entry(context)->state;

    OSF_TRY(schedule_next(context, *job, data));
    if (user) {
        osf_caller *caller = OSF_NEW(context->arena, osf_caller);
        if (!caller)
            return OSF_ENOMEM;
        caller->name = user;
        context->caller = caller;
        context->knows_groups = false;
        context->known_groups = (osf_array){0};
    }
    if (osf_map_has(data, "triggerId"))
        return language->trigger(context, (int)osf_value_int(osf_map_get(data, "triggerId"), OSF_NO_ID));
    if (state != OSF_ACTIVATED)
        return osf_context_fail(context, OSF_ESTATE, "the instance is %s, so no action can be done",
                                osf_state_name(state));

    osf_signal *signal = OSF_NEW(context->arena, osf_signal);
    if (!signal)
        return OSF_ENOMEM;
    signal->id = (int)osf_value_int(osf_map_get(data, "actionId"), OSF_NO_ID);
    return language->signal(context, signal);
}
