#include "lib/kernel/alarm.h"

#include <osflow/sys/support.h>
#include <time.h>

osf_alarm *osf_alarm_new(void)
{
    osf_alarm *alarm = osf_heap_new(sizeof *alarm);
    pthread_condattr_t attributes;

    if (!alarm)
        return NULL;
    alarm->time = OSF_ALARM_OFF;
    pthread_mutex_init(&alarm->lock, NULL);
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&alarm->changed, &attributes);
    pthread_condattr_destroy(&attributes);
    return alarm;
}

void osf_alarm_free(osf_alarm *alarm)
{
    if (!alarm)
        return;
    pthread_cond_destroy(&alarm->changed);
    pthread_mutex_destroy(&alarm->lock);
    osf_heap_free(alarm);
}

void osf_alarm_set(osf_alarm *alarm, osf_time time)
{
    if (time >= alarm->time)
        return;
    pthread_mutex_lock(&alarm->lock);
    if (time < alarm->time)
        alarm->time = time < OSF_AT_ONCE ? OSF_AT_ONCE : time;
    pthread_cond_signal(&alarm->changed);
    pthread_mutex_unlock(&alarm->lock);
}
