/*
 * Standing in for somebody who is absent. A change first runs with the caller acting for nobody else, which needs no
 * look-up. Only if it is then refused for somebody else's work does it run again, with whom the caller stands in for.
 */
#ifndef OSF_ACCESS_SUBSTITUTES_H
#define OSF_ACCESS_SUBSTITUTES_H

#include "lib/access/applicant.h"

#include <osflow/approval.h>

/* Append the osf_substitute items in force at `now` with that substitute and that user, either of which may be NULL. */
osf_status osf_substitutes_find(osf_store *store, const char *substitute, const char *user, osf_time now,
                                osf_arena *arena, osf_array *found, osf_error **err);

static inline bool osf_substitute_covers(const osf_substitute *period, const char *workflow)
{
    return !period->workflow || osf_text_equal(period->workflow, workflow);
}

/* Whether the caller stands in for `user`, who may be NULL, in `task`. */
bool osf_stands_in(osf_context *context, const osf_task_record *task, const char *user);

/* Whether the caller is `user`, or that, and may do `task` as them. */
static inline bool osf_acts_as(osf_context *context, const osf_task_record *task, const char *user)
{
    const char *caller = context->caller->name;

    return user && caller && (osf_text_equal(user, caller) || osf_stands_in(context, task, user)) &&
           !osf_is_self_approval(context, task, user);
}

/* After a refusal: whether the caller stands in for anybody, or that cannot be told now. */
bool osf_may_stand_in(osf_context *context);

/* Before the commit of a command that did stand in: have its history say for whom. */
osf_status osf_standing_record(osf_context *context);

#endif
