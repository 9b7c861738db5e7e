#include "lib/behaviours/task_facts.h"

#include <osflow/sys/record.h>

osf_status osf_task_fact(osf_invocation *call)
{
    const osf_task_record *task = call->self.as.object.self;
    const osf_value facts[] = {
        [OSF_FACT_ID] = osf_int(task->id),
        [OSF_FACT_NAME] = osf_text(task->name),
        [OSF_FACT_DESCRIPTION] = osf_text(task->description),
        [OSF_FACT_ASSIGNEE] = osf_text(task->assignee),
        [OSF_FACT_PRIORITY] = osf_int(task->priority),
        [OSF_FACT_CREATED] = osf_time_value(task->started),
        [OSF_FACT_DUE] = task->due ? osf_time_value(task->due) : osf_null(),
    };

    return osf_return(call, facts[call->variant]);
}
