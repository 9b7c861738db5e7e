/* Times as BPMN writes them: ISO 8601 dates, durations and repeating intervals, and cron expressions. */
#include "factory/bpmn/flow.h"
#include "factory/bpmn/reader.h"
#include "lib/basics/timestamp.h"
#include "lib/calendar/calendar.h"
#include "lib/calendar/cron.h"
#include "lib/kernel/jobs.h"

enum { ENDLESS = -1, CATCH_UP_MAX = 100000, DATE_SIZE = 40 };

/* The job of a cycle keeps these, as a list. */
enum { SAVED_PERIOD, SAVED_LEFT, SAVED_UNTIL, SAVED_COUNT };

typedef struct cycle {
    const char *period; /* a duration or a cron expression */
    int64_t left;       /* how often it still fires, or ENDLESS */
    osf_time start;     /* or 0 */
    osf_time until;     /* or 0 */
} cycle;

static const osf_zone *zone_of(const osf_context *context)
{
    return context->engine->calendar ? context->engine->calendar->zone : NULL;
}

/* A date or time with no offset is one by the clocks of `zone`. */
static bool read_date(const char *text, const osf_zone *zone, osf_time *time)
{
    char in_utc[DATE_SIZE];
    size_t size = strlen(text);
    bool has_time = strchr(text, 'T') != NULL;

    if (has_time && osf_timestamp_read(text, time))
        return true;
    if (size + 2 > sizeof in_utc)
        return false;
    memcpy(in_utc, text, size);
    in_utc[size] = has_time ? 'Z' : '\0';
    in_utc[size + 1] = '\0';
    if (!osf_timestamp_read(in_utc, time))
        return false;
    *time = osf_zone_time(zone, *time, *time);
    return true;
}

/* R[COUNT]/[START/]DURATION[/END], or cron. `text` is cut up. Returns NULL, or what is wrong. */
static const char *read_cycle(char *text, const osf_zone *zone, cycle *read)
{
    static const char flaw[] = "it is not written like R3/PT1H or R/2027-01-04T09:00/P1D";
    osf_time ignored;

    *read = (cycle){.period = text, .left = ENDLESS};
    if (*text != 'R')
        return osf_cron_next(text, zone, 0, &ignored);

    const char *count = strsep(&text, "/") + 1;
    if (!text || (*count && (!osf_text_to_int(count, &read->left) || read->left < ENDLESS)))
        return flaw;
    read->period = strsep(&text, "/");
    if (text && read_date(read->period, zone, &read->start))
        read->period = strsep(&text, "/");
    if (text && !read_date(text, zone, &read->until))
        return flaw;
    return osf_duration_flaw(read->period);
}

osf_status bpmn_check_time(bpmn_reader *reader, const osf_formula *formula, bool is_cycle)
{
    const char *text = formula && formula->constant ? osf_value_text(*formula->constant) : NULL;
    char *copy = text ? osf_text_trimmed(reader->report->arena, text) : NULL;
    osf_time time;

    if (!copy)
        return text ? OSF_ENOMEM : OSF_OK;

    const char *flaw = is_cycle                       ? read_cycle(copy, NULL, &(cycle){0})
                       : read_date(copy, NULL, &time) ? NULL
                                                      : osf_duration_flaw(copy);
    return flaw ? osf_report_fault(reader->report, formula->line, "\"%.100s\" is no %s: %s", text,
                                   is_cycle ? "cycle" : "date or duration", flaw)
                : OSF_OK;
}

static osf_status add_duration(osf_context *context, int line, const char *duration, osf_time *time)
{
    osf_status status = osf_calendar_add(context->engine->calendar, *time, duration, time);

    if (status == OSF_EARGUMENT)
        return osf_context_fail_at(context, OSF_EHANDLER, line, "\"%.100s\" is no date or duration: %s", duration,
                                   osf_duration_flaw(duration));
    return status == OSF_ELIMIT ? osf_context_fail_at(context, status, line, "\"%.100s\" leads too far", duration)
                                : status;
}

osf_status bpmn_work_out_time(osf_context *context, const osf_formula *formula, osf_time *time)
{
    osf_value value;

    OSF_TRY(osf_formula_run(context, formula, &value));
    *time = value.type == OSF_TIME ? value.as.time : 0;
    if (value.type == OSF_TIME || value.type == OSF_NULL)
        return OSF_OK;
    if (value.type != OSF_TEXT)
        return osf_context_fail_at(context, OSF_EHANDLER, formula->line, "a time or a duration is needed here, not %s",
                                   osf_type_name(value.type));
    if (read_date(value.as.text.data, zone_of(context), time))
        return OSF_OK;
    *time = context->now;
    return add_duration(context, formula->line, value.as.text.data, time);
}

/* Move *due on to the first time of the cycle that is still to come, or to 0 if there is none. */
static osf_status advance(osf_context *context, int line, const cycle *times, osf_time *due)
{
    if (osf_duration_flaw(times->period))
        return osf_cron_next(times->period, zone_of(context), context->now, due) ? bpmn_fail_with_foreign_job(context)
                                                                                 : OSF_OK;
    for (int missed = 0; *due <= context->now; missed++) {
        osf_time before = *due = missed < CATCH_UP_MAX ? *due : context->now;
        OSF_TRY(add_duration(context, line, times->period, due));
        if (*due <= before)
            return osf_context_fail_at(context, OSF_EHANDLER, line, "a timer must repeat after a positive duration");
    }
    return OSF_OK;
}

/* job->due is where the cycle stands. */
static osf_status add_next(osf_context *context, int line, cycle times, osf_job_record job, bool *is_added)
{
    const osf_value saved[SAVED_COUNT] = {osf_text(times.period), osf_int(times.left), osf_int(times.until)};
    osf_list *list = osf_list_new(context->arena);

    OSF_TRY(advance(context, line, &times, &job.due));
    *is_added = times.left != 0 && job.due && (!times.until || job.due <= times.until);
    if (!*is_added)
        return OSF_OK;
    for (size_t i = 0; i < SAVED_COUNT; i++)
        OSF_TRY(list ? osf_list_push(list, saved[i]) : OSF_ENOMEM);
    job.data = osf_list_value(list);
    return osf_job_add(context, &job);
}

static osf_status start_cycle(osf_context *context, const bpmn_event *event, osf_job_record job)
{
    int line = event->value->line;
    const char *text;
    bool is_added;
    cycle times;

    OSF_TRY(osf_formula_text(context, event->value, &text));

    char *copy = osf_text_trimmed(context->arena, text ? text : "");
    if (!copy)
        return OSF_ENOMEM;

    const char *flaw = read_cycle(copy, zone_of(context), &times);
    if (flaw)
        return osf_context_fail_at(context, OSF_EHANDLER, line, "\"%.100s\" is no cycle: %s", text ? text : "", flaw);
    if (event->until)
        OSF_TRY(bpmn_work_out_time(context, event->until, &times.until));
    job.due = times.start ? times.start : context->now;
    OSF_TRY(add_next(context, line, times, job, &is_added));
    /* A boundary event that never comes does no harm, but a token must not wait for it. */
    if (is_added || event->way_in || (bpmn_is(event->activity, &bpmn_start_event) && event->activity->parent))
        return OSF_OK;
    return osf_context_fail_at(context, OSF_EHANDLER, line, "the cycle \"%.100s\" has no time left", text);
}

osf_status bpmn_start_timer(osf_context *context, const osf_token *token, const bpmn_event *event)
{
    osf_job_record job = {
        .kind = OSF_JOB_TIMER, .token = token ? token->id : 0, .origin = event->key, .name = event->activity->key};

    if (event->is_cycle)
        return start_cycle(context, event, job);
    OSF_TRY(bpmn_work_out_time(context, event->value, &job.due));
    return job.due ? osf_job_add(context, &job)
                   : osf_context_fail_at(context, OSF_EHANDLER, event->value->line, "the time of the timer is null");
}

/* Firing early uses up one of its times, but does not move the others. */
osf_status bpmn_repeat_timer(osf_context *context, const bpmn_event *event, const osf_job_record *job, bool *repeats)
{
    const osf_list *saved = job->data.type == OSF_LIST ? job->data.as.list : NULL;
    int64_t left = osf_value_int(osf_list_get(saved, SAVED_LEFT), 0);
    cycle times = {.period = osf_value_text(osf_list_get(saved, SAVED_PERIOD)),
                   .left = left > 0 ? left - 1 : left,
                   .until = osf_value_int(osf_list_get(saved, SAVED_UNTIL), 0)};

    *repeats = false;
    return times.period ? add_next(context, event->activity->line, times, *job, repeats) : OSF_OK;
}
