/* People to whom an instance is copied. They may see it, and it stays unread for them until they say otherwise. */
#ifndef OSF_TASKS_COPIES_H
#define OSF_TASKS_COPIES_H

#include "lib/kernel/context.h"
#include "lib/rules/rules.h"

osf_status osf_read_cc(const osf_rule *rule, osf_rules *rules);

/* Copy the instance in hand to those whom the rule `cc` of `activity` names. */
osf_status osf_copies_follow_rule(osf_context *context, const osf_activity *activity);

/* OSF_OK if the caller may do these now, or the status of the refusal. */
osf_status osf_may_copy(osf_context *context);
osf_status osf_may_mark_read(osf_context *context);

#endif
