/* The rows that a change set writes. Each caller makes its own, so that the leader of a group only sends them. */
#ifndef OSF_SQL_PLAN_H
#define OSF_SQL_PLAN_H

#include "persistence/sql/driver.h"

/* In the order of writing. What can conflict comes first. */
typedef enum osf_sql_write_kind {
    OSF_SQL_ADD_INSTANCE,
    OSF_SQL_ADVANCE_INSTANCE, /* by one revision */
    OSF_SQL_UPDATE_INSTANCE,
    OSF_SQL_ADD_RECEIPT,
    OSF_SQL_RENAME_INSTANCE,
    OSF_SQL_ADD_HISTORY,
    OSF_SQL_DROP_STEP,
    OSF_SQL_ADD_STEP,
    OSF_SQL_DROP_TASK,
    OSF_SQL_ADD_TASK,
    OSF_SQL_DROP_COPY,
    OSF_SQL_ADD_COPY,
    OSF_SQL_DROP_JOB,
    OSF_SQL_ADD_JOB,
    OSF_SQL_DROP_LIVE,
    OSF_SQL_ADD_VALUE,
    OSF_SQL_DROP_VALUE,
    OSF_SQL_WRITE_KINDS
} osf_sql_write_kind;

typedef struct osf_sql_plan {
    osf_arena *arena;
    int64_t commit_id;                   /* random; the rows of its instances get it */
    osf_array rows[OSF_SQL_WRITE_KINDS]; /* of arrays of parameters */
    const struct osf_sql_plan *next;     /* in the same transaction */
} osf_sql_plan;

osf_status osf_sql_plan_make(osf_sql_plan *plan, const osf_change_set *set, osf_error **err);

/* The osf_sql_work that writes a plan and those after it, kind by kind. */
osf_status osf_sql_plan_write(osf_sql_connection *connection, void *plans, osf_error **err);

#endif
