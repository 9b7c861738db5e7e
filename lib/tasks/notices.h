#ifndef OSF_TASKS_NOTICES_H
#define OSF_TASKS_NOTICES_H

#include "lib/kernel/events.h"

/*
 * Tell listeners of a reminder or an escalation. If the configuration has a mail server, also mail those whom `task`
 * waits for and their substitutes, as far as they have addresses.
 */
osf_status osf_notice_send(osf_context *context, const osf_task_record *task, osf_event_kind kind);

#endif
