/* Due dates, and the timers of a definition. */
#ifndef OSF_BEHAVIOURS_TIMERS_H
#define OSF_BEHAVIOURS_TIMERS_H

#include "lib/behaviours/formula.h"

/* "2 business days", "#{deadline}" or "#{deadline} - 1 day". An expression gives a time, or text for one or a duration.
 */
typedef struct osf_due {
    const osf_formula *base;   /* NULL for now */
    const osf_formula *offset; /* NULL for none */
} osf_due;

/* Read the attribute `name`. *read is NULL if it is absent or empty. A duration that is wrong is a fault. */
osf_status osf_due_read(osf_reading *reading, const osf_scope *scope, const osf_xml *element, const char *name,
                        const osf_due **read);

/* Move *time to the time that `formula` gives, or on by its duration. A NULL formula leaves it. */
osf_status osf_time_advance(osf_context *context, const osf_formula *formula, osf_time *time);

/* 0 for a NULL `due`. */
osf_status osf_due_work_out(osf_context *context, const osf_due *due, osf_time *time);

typedef struct osf_timer {
    const char *key;
    const char *name;      /* or NULL */
    const osf_due *due;    /* NULL for at once */
    const osf_due *repeat; /* NULL if it fires once */
    const void *data;      /* the language's own */
} osf_timer;

/* Read the attributes duedate and repeat; "yes" and "true" repeat by the duedate. The caller sets `name` and `data`. */
osf_status osf_timer_read(osf_reading *reading, const osf_scope *scope, const osf_xml *element,
                          const osf_activity *owner, osf_timer **read);

/* Add its job, which ends with `token` and with `task`. Either may be NULL. */
osf_status osf_timer_start(osf_context *context, const osf_timer *timer, const osf_token *token,
                           const osf_task_record *task);

/* The timer that `job` was made from. Fails the command if the definition has none. */
osf_status osf_timer_of(osf_context *context, const osf_job_record *job, const osf_timer **timer);

/* If it repeats, add the next job. Call it before the timer's work, which may then cancel that. */
osf_status osf_timer_repeat(osf_context *context, const osf_timer *timer, const osf_job_record *job);

#endif
