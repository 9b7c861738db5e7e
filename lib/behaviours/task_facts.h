/* What a script can read of a task, under whatever names its language has for that. */
#ifndef OSF_BEHAVIOURS_TASK_FACTS_H
#define OSF_BEHAVIOURS_TASK_FACTS_H

#include "lib/expressions/object.h"

enum {
    OSF_FACT_ID,
    OSF_FACT_NAME,
    OSF_FACT_DESCRIPTION,
    OSF_FACT_ASSIGNEE,
    OSF_FACT_PRIORITY,
    OSF_FACT_CREATED,
    OSF_FACT_DUE
};

/* A method of an object that is an osf_task_record. Its variant is one of the above. */
osf_status osf_task_fact(osf_invocation *call);

/* The rows for a table of methods that several languages have. */
/* clang-format off */
#define OSF_TASK_FACTS \
    {"getId", "", osf_task_fact, OSF_FACT_ID}, \
    {"getName", "", osf_task_fact, OSF_FACT_NAME}, \
    {"getAssignee", "", osf_task_fact, OSF_FACT_ASSIGNEE}, \
    {"getDescription", "", osf_task_fact, OSF_FACT_DESCRIPTION}, \
    {"getPriority", "", osf_task_fact, OSF_FACT_PRIORITY}, \
    {"getCreateTime", "", osf_task_fact, OSF_FACT_CREATED}
/* clang-format on */

#endif
