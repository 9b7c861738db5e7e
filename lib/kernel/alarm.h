/* What an executor sleeps on. A commit that brings a job due sooner sets it forward. */
#ifndef OSF_KERNEL_ALARM_H
#define OSF_KERNEL_ALARM_H

#include <osflow/base.h>
#include <pthread.h>

/* The time of an alarm that nobody waits for, so that setting it costs one comparison. */
#define OSF_ALARM_OFF INT64_MIN

/* A time that has always come. */
#define OSF_AT_ONCE (INT64_MIN + 1)

typedef struct osf_alarm {
    pthread_mutex_t lock;   /* held to change the time; also guards the executor's own state */
    pthread_cond_t changed; /* on CLOCK_MONOTONIC */
    _Atomic osf_time time;
} osf_alarm;

osf_alarm *osf_alarm_new(void);
void osf_alarm_free(osf_alarm *alarm);

/* Have it ring at `time`, unless it rings earlier. */
void osf_alarm_set(osf_alarm *alarm, osf_time time);

#endif
