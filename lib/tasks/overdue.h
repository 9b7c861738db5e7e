/* Work that waits too long: reminders and escalation, by timers that end with the work. */
#ifndef OSF_TASKS_OVERDUE_H
#define OSF_TASKS_OVERDUE_H

#include "lib/access/task_access.h"
#include "lib/rules/rules.h"

osf_status osf_read_due(const osf_rule *rule, osf_rules *rules);
osf_status osf_read_remind_every(const osf_rule *rule, osf_rules *rules);
osf_status osf_read_remind_times(const osf_rule *rule, osf_rules *rules);
osf_status osf_read_escalate_after(const osf_rule *rule, osf_rules *rules);
osf_status osf_read_escalate_to(const osf_rule *rule, osf_rules *rules);
osf_status osf_check_reminding(const osf_rule *rule, osf_rules *rules);
osf_status osf_check_escalation(const osf_rule *rule, osf_rules *rules);

static inline bool osf_overdue_is_stated(const osf_overdue_rules *rules)
{
    return rules->due || rules->remind_every || rules->escalate_to;
}

/* Give new work its due date and its timers. */
osf_status osf_overdue_start(osf_context *context, osf_work work, const osf_overdue_rules *rules);

/* While a step has signers, their tasks have the timers. It gets its own back by the due date that it has. */
void osf_overdue_stop(osf_context *context, osf_work work);
osf_status osf_overdue_resume(osf_context *context, osf_work work);

/* Its due date has been changed: have the timers follow. */
osf_status osf_overdue_move(osf_context *context, osf_work work);

/* The task or step `id`, if it is work, has been migrated from `was_at`: stop and start timers by its new rules. */
osf_status osf_overdue_follow(osf_context *context, int64_t id, const osf_activity *was_at);

/* Run an OSF_JOB_OVERDUE timer, which has been taken off the instance. */
osf_status osf_overdue_run(osf_context *context, const osf_job_record *job);

/* OSF_OK if the caller may remind those whom the instance waits for now. */
osf_status osf_may_remind(osf_context *context);

#endif
