/* Working out a move from the state of an instance before and after it. */
#ifndef OSF_RETURNING_DIFFERENCE_H
#define OSF_RETURNING_DIFFERENCE_H

#include "lib/returning/trail.h"

typedef struct osf_baseline {
    osf_instance instance;
    osf_array written;  /* of osf_apart_value: what the command had kept apart by then */
    uint32_t first_row; /* among the command's history rows */
} osf_baseline;

/* Fill in `move`, which has the names of what it read, with all that has changed since `before`. */
osf_status osf_move_describe(osf_context *context, const osf_baseline *before, osf_move *move);

/* A fact as it is now, or unless that is NULL as it was `before`. */
osf_status osf_fact_get(osf_context *context, const osf_baseline *before, const char *name, osf_value *fact);
osf_status osf_fact_set(osf_context *context, const char *name, osf_value fact);

osf_status osf_fact_pack(osf_context *context, osf_value value, osf_value *fact);
osf_status osf_fact_unpack(osf_context *context, osf_value fact, osf_value *value);

/* The id of the unit that `job` of `instance` belongs to, or -1. */
int64_t osf_unit_of_job(const osf_instance *instance, const osf_job_record *job);

#endif
