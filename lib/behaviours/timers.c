#include "lib/behaviours/timers.h"

#include "lib/basics/text.h"
#include "lib/basics/timestamp.h"
#include "lib/calendar/calendar.h"
#include "lib/kernel/jobs.h"

static osf_status read_part(osf_reading *reading, const osf_scope *scope, const char *text, size_t size, int line,
                            const osf_formula **formula)
{
    const char *source = osf_arena_copy(reading->report->arena, text, size);

    return source ? osf_formula_read(reading, scope, "juel", source, line, formula) : OSF_ENOMEM;
}

osf_status osf_due_read(osf_reading *reading, const osf_scope *scope, const osf_xml *element, const char *name,
                        const osf_due **read)
{
    const char *written = osf_xml_attribute_value(element, name);
    osf_span text = osf_text_trim(written ? written : "");
    osf_time time;

    *read = NULL;
    if (text.size == 0)
        return OSF_OK;

    osf_due *due = OSF_NEW(&reading->definition->arena, osf_due);
    if (!(*read = due))
        return OSF_ENOMEM;

    const char *close = text.data[1] == '{' ? strchr(text.data, '}') : NULL;
    const char *sign = close ? osf_text_trim(close + 1).data : "";
    if (*sign == '+' || *sign == '-') {
        OSF_TRY(read_part(reading, scope, text.data, (size_t)(close + 1 - text.data), element->line, &due->base));
        text = osf_text_trim(sign);
    }
    OSF_TRY(read_part(reading, scope, text.data, text.size, element->line, &due->offset));

    const char *constant = due->offset->constant ? osf_value_text(*due->offset->constant) : NULL;
    const char *flaw = constant && !osf_timestamp_read(constant, &time) ? osf_duration_flaw(constant) : NULL;
    return flaw ? osf_report_fault(reading->report, element->line, "the %s \"%s\" is no duration: %s", name, constant,
                                   flaw)
                : OSF_OK;
}

osf_status osf_time_advance(osf_context *context, const osf_formula *formula, osf_time *time)
{
    osf_value value;

    OSF_TRY(osf_formula_run(context, formula, &value));
    if (value.type == OSF_TIME)
        *time = value.as.time;
    if (!formula || value.type == OSF_TIME || (value.type == OSF_TEXT && osf_timestamp_read(value.as.text.data, time)))
        return OSF_OK;
    if (value.type != OSF_TEXT)
        return osf_context_fail_at(context, OSF_EHANDLER, formula->line, "a time or a duration is needed here, not %s",
                                   osf_type_name(value.type));

    const char *duration = value.as.text.data;
    osf_status status = osf_calendar_add(context->engine->calendar, *time, duration, time);
    if (status == OSF_EARGUMENT)
        return osf_context_fail_at(context, OSF_EHANDLER, formula->line, "\"%.100s\" is no duration: %s", duration,
                                   osf_duration_flaw(duration));
    if (status == OSF_ELIMIT)
        return osf_context_fail_at(context, status, formula->line, "\"%.100s\" leads too far", duration);
    return status;
}

static osf_status work_out_from(osf_context *context, const osf_due *due, osf_time *time)
{
    OSF_TRY(osf_time_advance(context, due->base, time));
    return osf_time_advance(context, due->offset, time);
}

osf_status osf_due_work_out(osf_context *context, const osf_due *due, osf_time *time)
{
    *time = due ? context->now : 0;
    return due ? work_out_from(context, due, time) : OSF_OK;
}

osf_status osf_timer_read(osf_reading *reading, const osf_scope *scope, const osf_xml *element,
                          const osf_activity *owner, osf_timer **read)
{
    const char *repeat = osf_xml_attribute_value(element, "repeat");
    osf_timer *timer = OSF_NEW(&reading->definition->arena, osf_timer);

    if (!(*read = timer))
        return OSF_ENOMEM;
    OSF_TRY(osf_due_read(reading, scope, element, "duedate", &timer->due));
    if (repeat && (osf_text_is_word(repeat, "yes") || osf_text_is_word(repeat, "true")))
        timer->repeat = timer->due;
    else if (repeat && !osf_text_is_word(repeat, "no") && !osf_text_is_word(repeat, "false"))
        OSF_TRY(osf_due_read(reading, scope, element, "repeat", &timer->repeat));
    return osf_definition_add_part(reading->definition, owner, "timer", timer, &timer->key);
}

osf_status osf_timer_start(osf_context *context, const osf_timer *timer, const osf_token *token,
                           const osf_task_record *task)
{
    osf_job_record job = {
        .kind = OSF_JOB_TIMER,
        .token = token ? token->id : 0,
        .task = task ? task->id : 0,
        .origin = timer->key,
        .name = timer->name,
    };

    OSF_TRY(osf_due_work_out(context, timer->due, &job.due));
    return osf_job_add(context, &job);
}

osf_status osf_timer_of(osf_context *context, const osf_job_record *job, const osf_timer **timer)
{
    if ((*timer = osf_definition_part(context->process->definition, "timer", job->origin)))
        return OSF_OK;
    osf_context_fail(context, OSF_ESTORE, "the definition has no %s", job->origin ? job->origin : "such timer");
    return OSF_ESTORE;
}

/* It keeps its rhythm, but does not make up for the times that it missed. */
osf_status osf_timer_repeat(osf_context *context, const osf_timer *timer, const osf_job_record *job)
{
    osf_job_record next = {.kind = job->kind,
                           .token = job->token,
                           .task = job->task,
                           .origin = job->origin,
                           .name = job->name,
                           .due = job->due};

    if (!timer->repeat)
        return OSF_OK;
    OSF_TRY(work_out_from(context, timer->repeat, &next.due));
    if (next.due <= context->now)
        OSF_TRY(osf_due_work_out(context, timer->repeat, &next.due));
    if (next.due <= context->now)
        return osf_context_fail_at(context, OSF_EHANDLER, timer->repeat->offset->line,
                                   "a timer must repeat after a positive duration");
    return osf_job_add(context, &next);
}
