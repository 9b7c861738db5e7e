/* Whoever made a request does not decide on it, unless the definition allows self-approval. */
#ifndef OSF_ACCESS_APPLICANT_H
#define OSF_ACCESS_APPLICANT_H

#include "lib/kernel/context.h"

/* Who started the instance in hand or, for a sub-process, its topmost parent; or NULL. A failure fails the command. */
const char *osf_applicant_of(osf_context *context);
bool osf_caller_is_applicant(osf_context *context);

/* Whether `user` is the applicant, and `activity`, or if that is NULL the workflow, allows no self-approval. */
bool osf_is_barred_applicant(osf_context *context, const osf_activity *activity, const char *user);

/* The same of a caller who is a person. They get nothing there as one of a group, or of several candidates. */
bool osf_is_own_request(osf_context *context, const osf_activity *activity);

/* Whether the definition says that `activity` is where somebody approves or rejects. */
bool osf_is_approval(const osf_context *context, const osf_activity *activity);

/* Whether `task` is kept from people because `holder` is the applicant. NULL stands for the caller as a candidate. */
bool osf_is_self_approval(osf_context *context, const osf_task_record *task, const char *holder);

/* Fail with OSF_EFORBIDDEN if that is what keeps the caller from `task`. */
osf_status osf_check_self_approval(osf_context *context, const osf_task_record *task);

#endif
