/* Durations as text: jBPM's "2.5 business hours" or "1 day and 3 hours", and ISO 8601's "P1DT3H". */
#ifndef OSF_CALENDAR_DURATION_H
#define OSF_CALENDAR_DURATION_H

#include <stdbool.h>

typedef enum osf_unit {
    OSF_YEARS,
    OSF_MONTHS,
    OSF_WEEKS,
    OSF_DAYS,
    OSF_HOURS,
    OSF_MINUTES,
    OSF_SECONDS,
    OSF_MILLISECONDS,
    OSF_UNIT_COUNT
} osf_unit;

typedef struct osf_duration {
    double amounts[OSF_UNIT_COUNT]; /* none negative */
    bool is_negative;
    bool is_business;
} osf_duration;

/* Returns NULL, or a clause that says what is wrong, such as "it is empty". */
const char *osf_duration_read(const char *text, osf_duration *duration);

#endif
