#include "lib/tasks/overdue.h"

#include "lib/access/bars.h"
#include "lib/basics/timestamp.h"
#include "lib/behaviours/timers.h"
#include "lib/calendar/calendar.h"
#include "lib/calendar/duration.h"
#include "lib/kernel/history.h"
#include "lib/kernel/jobs.h"
#include "lib/kernel/process.h"
#include "lib/tasks/handover.h"
#include "lib/tasks/notices.h"
#include "lib/tasks/task_changes.h"

#include <inttypes.h>
#include <osflow/approval.h>

#define REMIND_JOB "osflow.remind" /* its data counts the reminders so far */
#define ESCALATE_JOB "osflow.escalate"
#define REMINDED_KEY "reminded"

enum { REMINDERS_USUAL = 3, REMINDERS_MAX = 100 };

static osf_status read_duration(const osf_rule *rule, const osf_formula **formula)
{
    osf_duration duration;

    OSF_TRY(osf_rule_formula(rule, formula));
    if (!(*formula)->constant)
        return OSF_OK;

    const char *text = osf_value_text(*(*formula)->constant);
    const char *flaw = text ? osf_duration_read(text, &duration) : "it is no text";
    if (flaw)
        return osf_rule_fault(rule, "is no duration: %s", flaw);
    for (int unit = 0; unit < OSF_UNIT_COUNT && !duration.is_negative; unit++)
        if (duration.amounts[unit] > 0)
            return OSF_OK;
    return osf_rule_fault(rule, "needs a positive duration");
}

osf_status osf_read_due(const osf_rule *rule, osf_rules *rules)
{
    return read_duration(rule, &rules->overdue.due);
}

osf_status osf_read_remind_every(const osf_rule *rule, osf_rules *rules)
{
    return read_duration(rule, &rules->overdue.remind_every);
}

osf_status osf_read_remind_times(const osf_rule *rule, osf_rules *rules)
{
    int64_t *times = &rules->overdue.remind_times;

    if (osf_text_to_int(rule->text, times) && *times >= 1 && *times <= REMINDERS_MAX)
        return OSF_OK;
    return osf_rule_fault(rule, "needs a number from 1 to %d", REMINDERS_MAX);
}

osf_status osf_read_escalate_after(const osf_rule *rule, osf_rules *rules)
{
    return read_duration(rule, &rules->overdue.escalate_after);
}

osf_status osf_read_escalate_to(const osf_rule *rule, osf_rules *rules)
{
    return osf_rule_formula(rule, &rules->overdue.escalate_to);
}

osf_status osf_check_reminding(const osf_rule *rule, osf_rules *rules)
{
    return rules->overdue.remind_every ? OSF_OK : osf_rule_fault(rule, "needs \"remind-every\" beside it");
}

osf_status osf_check_escalation(const osf_rule *rule, osf_rules *rules)
{
    const osf_overdue_rules *stated = &rules->overdue;

    if (!stated->escalate_to)
        return osf_rule_fault(rule, "needs \"escalate-to\" beside it");
    if (!stated->escalate_after && !stated->due)
        return osf_rule_fault(rule, "needs \"escalate-after\" or \"due\" beside it");
    return OSF_OK;
}

/* A task's timer ends with the task, which can outlast its token. */
static osf_status add_timer(osf_context *context, osf_work work, const char *name, osf_time due, int64_t count)
{
    return osf_job_add(context, &(osf_job_record){.kind = OSF_JOB_TIMER,
                                                  .token = work.step ? work.step->id : 0,
                                                  .task = work.step ? 0 : work.task->id,
                                                  .name = name,
                                                  .due = due,
                                                  .flags = OSF_JOB_OVERDUE,
                                                  .data = count ? osf_int(count) : osf_null()});
}

static void bring_into_scope(osf_context *context, osf_work work)
{
    context->token = osf_token_find(context, work.task->token);
    context->task = work.step ? NULL : work.task;
}

osf_status osf_overdue_start(osf_context *context, osf_work work, const osf_overdue_rules *rules)
{
    bring_into_scope(context, work);
    if (rules->due) {
        work.task->due = context->now;
        OSF_TRY(osf_time_advance(context, rules->due, &work.task->due));
    }
    if (work.step)
        work.step->due = work.task->due;

    osf_time reminder = work.task->due ? work.task->due : context->now;
    osf_time escalation = reminder;
    if (!work.task->due)
        OSF_TRY(osf_time_advance(context, rules->remind_every, &reminder));
    if (rules->remind_every)
        OSF_TRY(add_timer(context, work, REMIND_JOB, reminder, 0));
    OSF_TRY(osf_time_advance(context, rules->escalate_after, &escalation));
    return rules->escalate_to ? add_timer(context, work, ESCALATE_JOB, escalation, 0) : OSF_OK;
}

static osf_overdue_rules rules_at(const osf_activity *activity)
{
    return activity && activity->rules ? activity->rules->overdue : (osf_overdue_rules){0};
}

/* With no name, both. Returns whether any was running. */
static bool stop_timer(osf_context *context, osf_work work, const char *name)
{
    const osf_array *jobs = &context->process->instance.jobs;
    uint32_t count = jobs->count;

    osf_jobs_cancel(context, (osf_job_filter){.token = work.step ? work.step->id : 0,
                                              .task = work.step ? 0 : work.task->id,
                                              .name = name,
                                              .flags = OSF_JOB_OVERDUE});
    return jobs->count < count;
}

void osf_overdue_stop(osf_context *context, osf_work work)
{
    stop_timer(context, work, NULL);
}

osf_status osf_overdue_resume(osf_context *context, osf_work work)
{
    osf_overdue_rules rules = rules_at(osf_work_activity(context, work));

    rules.due = NULL;
    return osf_overdue_is_stated(&rules) ? osf_overdue_start(context, work, &rules) : OSF_OK;
}

/* Whoever has the work must not be able to put off its escalation. */
osf_status osf_overdue_move(osf_context *context, osf_work work)
{
    osf_overdue_rules rules = rules_at(osf_work_activity(context, work));
    bool moves_escalation = !context->caller->name || context->caller->is_administrator;

    rules.due = NULL;
    stop_timer(context, work, REMIND_JOB);
    if (!moves_escalation || !stop_timer(context, work, ESCALATE_JOB) || (!work.task->due && !rules.escalate_after))
        rules.escalate_to = NULL;
    return osf_overdue_is_stated(&rules) ? osf_overdue_start(context, work, &rules) : OSF_OK;
}

osf_status osf_overdue_follow(osf_context *context, int64_t id, const osf_activity *was_at)
{
    osf_work work;

    OSF_TRY(osf_work_find(context, id, &work));
    if (!work.task)
        return OSF_OK;

    const osf_overdue_rules old = rules_at(was_at);
    osf_overdue_rules added = rules_at(osf_work_activity(context, work));
    if (!added.remind_every)
        stop_timer(context, work, REMIND_JOB);
    if (!added.escalate_to)
        stop_timer(context, work, ESCALATE_JOB);
    added.due = work.task->due ? NULL : added.due;
    added.remind_every = old.remind_every ? NULL : added.remind_every;
    added.escalate_to = old.escalate_to ? NULL : added.escalate_to;
    return osf_overdue_is_stated(&added) ? osf_overdue_start(context, work, &added) : OSF_OK;
}

static osf_status remind_of(osf_context *context, osf_work work)
{
    OSF_TRY(osf_work_record(context, work.task, OSF_HISTORY_TASK_CHANGE, "remind", osf_null()));
    return osf_notice_send(context, work.task, OSF_EVENT_REMINDED);
}

/* The next is counted from now, so an executor that was down does not send several at once. */
static osf_status remind_by_rule(osf_context *context, osf_work work, const osf_overdue_rules *rules, int64_t before)
{
    osf_time next = context->now;

    OSF_TRY(remind_of(context, work));
    if (before < 0 || before >= (rules->remind_times ? rules->remind_times : REMINDERS_USUAL) - 1)
        return OSF_OK;
    OSF_TRY(osf_time_advance(context, rules->remind_every, &next));
    return add_timer(context, work, REMIND_JOB, next, before + 1);
}

/* Work that cannot go to whom the rule names stays where it is, and the history says why. */
static osf_status escalate(osf_context *context, osf_work work, const osf_overdue_rules *rules)
{
    osf_map *details = osf_map_new(context->arena);
    const char *to;

    OSF_TRY(details ? osf_formula_text(context, rules->escalate_to, &to) : OSF_ENOMEM);
    if (to && !(to = osf_text_trimmed(context->arena, to)))
        return OSF_ENOMEM;

    const char *bar = to && *to ? osf_bar_to_taking(context, work.task, to) : "names nobody";
    if (!bar && work.task->assignee && !work.task->delegator && osf_text_equal(work.task->assignee, to))
        bar = "has it already";
    if (!bar) {
        OSF_TRY(osf_work_hand_over(context, work, "escalate", to));
        return osf_notice_send(context, work.task, OSF_EVENT_ESCALATED);
    }

    const char *cause = osf_arena_format(context->arena, "%s %s", to && *to ? to : "the rule", bar);
    OSF_TRY(cause ? osf_map_put(details, "cause", osf_text(cause)) : OSF_ENOMEM);
    return osf_work_record(context, work.task, OSF_HISTORY_TASK_CHANGE, "not-escalated", osf_map_value(details));
}

/* The instance may have moved to a version without the rule. */
osf_status osf_overdue_run(osf_context *context, const osf_job_record *job)
{
    osf_work work;

    OSF_TRY(osf_work_find(context, job->task ? job->task : job->token, &work));

    const osf_activity *activity = work.task ? osf_work_activity(context, work) : NULL;
    if (!activity || !activity->rules || !job->name)
        return OSF_OK;

    const osf_overdue_rules *rules = &activity->rules->overdue;
    bring_into_scope(context, work);
    if (osf_text_equal(job->name, ESCALATE_JOB))
        return rules->escalate_to ? escalate(context, work, rules) : OSF_OK;
    return rules->remind_every ? remind_by_rule(context, work, rules, osf_value_int(job->data, 0)) : OSF_OK;
}

/* Append the osf_work items that are not the caller's own. */
static osf_status find_awaited(osf_context *context, osf_array *awaited)
{
    for (size_t i = 0; i < osf_work_count(context); i++) {
        osf_work *work = OSF_NEW(context->arena, osf_work);
        OSF_TRY(work ? osf_work_at(context, i, work) : OSF_ENOMEM);
        if (!osf_work_is_own(context, *work))
            OSF_TRY(osf_array_add(awaited, context->arena, work));
    }
    return OSF_OK;
}

/* OSF_OK, or the status of a refusal and why. It does not fail the command by that. */
static osf_status judge_reminder(osf_context *context, osf_array *awaited, const char **cause)
{
    const osf_instance *instance = &context->process->instance;
    osf_value last = osf_map_get(instance->data.type == OSF_MAP ? instance->data.as.map : NULL, REMINDED_KEY);

    *cause = "only its applicant can remind";
    if (context->caller->name && !osf_caller_is_applicant(context))
        return OSF_EFORBIDDEN;
    *cause = "it is not running";
    if (instance->entry.state != OSF_ACTIVATED)
        return OSF_ESTATE;
    *cause = "its applicant has sent a reminder within the last hour";
    if (context->caller->name && last.type == OSF_TIME && last.as.time > context->now - OSF_REMIND_PAUSE)
        return OSF_ELIMIT;
    *cause = "it waits for nobody else";
    OSF_TRY(osf_context_note(context, find_awaited(context, awaited)));
    return awaited->count > 0 ? OSF_OK : OSF_EACTION;
}

osf_status osf_may_remind(osf_context *context)
{
    const char *cause;

    return judge_reminder(context, &(osf_array){0}, &cause);
}

static osf_status remind(osf_context *context, const osf_command *command)
{
    osf_array awaited = {0};
    const char *cause;
    osf_status verdict = judge_reminder(context, &awaited, &cause);

    if (verdict != OSF_OK)
        return osf_context_fail(context, verdict, "no reminder goes out for instance %" PRId64 ": %s", command->id,
                                cause);
    OSF_EACH (const osf_work, work, awaited)
        OSF_TRY(remind_of(context, *work));
    if (!context->caller->name)
        return OSF_OK;

    osf_map *data = osf_process_data(context);
    return data ? osf_map_put(data, REMINDED_KEY, osf_time_value(context->now)) : OSF_ENOMEM;
}

osf_status osf_workflow_remind(osf_workflow *workflow, osf_id id, const osf_inputs *inputs, osf_error **err)
{
    osf_command command = {.verb = "remind", .run = remind, .inputs = inputs, .id = id};

    return osf_command_change(workflow, &command, err);
}
