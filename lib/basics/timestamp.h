/* Times as ISO 8601 text. */
#ifndef OSF_BASICS_TIMESTAMP_H
#define OSF_BASICS_TIMESTAMP_H

#include <osflow/base.h>

enum { OSF_TIMESTAMP_SIZE = 32 };

/* Write `time` as 2027-01-04T09:30:00.000Z, with a sign before a year outside 0 to 9999. Returns the length. */
size_t osf_timestamp_write(osf_time time, char text[OSF_TIMESTAMP_SIZE]);

/* Read a date, which means its start in UTC, or a date and time with Z or an offset such as +08:00. */
bool osf_timestamp_read(const char *text, osf_time *time);

#endif
