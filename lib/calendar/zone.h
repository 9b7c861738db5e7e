/* Time zones, read from the system's database. The C library knows only one zone, and that is the host's. */
#ifndef OSF_CALENDAR_ZONE_H
#define OSF_CALENDAR_ZONE_H

#include <osflow/sys/support.h>

/* Wherever one is taken, NULL is UTC. */
typedef struct osf_zone osf_zone;

/* The zone `name`, such as Asia/Shanghai. Fails with OSF_ECONFIG. */
osf_status osf_zone_load(osf_arena *arena, const char *name, const osf_zone **zone, osf_error **err);

/* What the zone's clocks show at `time`, in milliseconds since they showed 1970-01-01 00:00. */
int64_t osf_zone_local(const osf_zone *zone, osf_time time);

/*
 * When they show `local`. If they show it twice, the time with the same offset as `like`, or else the first. If they
 * skip it, as much later as they skip.
 */
osf_time osf_zone_time(const osf_zone *zone, int64_t local, osf_time like);

#endif
