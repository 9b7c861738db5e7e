#include "lib/access/applicant.h"

#include "lib/basics/text.h"
#include "lib/queries/query_match.h"
#include "lib/rules/rules.h"
#include "lib/rules/signing.h"

#include <inttypes.h>

enum { PARENTS_MAX = 1000 };

const char *osf_applicant_of(osf_context *context)
{
    osf_entry entry = *osf_context_entry(context);

    for (int depth = 0; entry.parent && depth < PARENTS_MAX && context->status == OSF_OK; depth++) {
        osf_subject parent;
        osf_status status = osf_subject_load(&parent, context->store, entry.parent, context->arena, &context->error);
        if (status == OSF_ENOTFOUND || osf_context_note(context, status) != OSF_OK)
            break;
        entry = parent.instance.entry;
    }
    return entry.initiator;
}

static bool is_applicant(osf_context *context, const char *user)
{
    const char *applicant = user ? osf_applicant_of(context) : NULL;

    return applicant && osf_text_equal(applicant, user);
}

bool osf_caller_is_applicant(osf_context *context)
{
    return is_applicant(context, context->caller->name);
}

bool osf_is_barred_applicant(osf_context *context, const osf_activity *activity, const char *user)
{
    return !osf_rules_allow(context->process->definition, activity, OSF_ALLOW_SELF_APPROVAL) &&
           is_applicant(context, user);
}

bool osf_is_own_request(osf_context *context, const osf_activity *activity)
{
    return context->caller->is_person && osf_is_barred_applicant(context, activity, context->caller->name);
}

bool osf_is_approval(const osf_context *context, const osf_activity *activity)
{
    const osf_signing *signing = activity->rules ? &activity->rules->signing : &(osf_signing){0};
    osf_verdicts verdicts = osf_verdicts_at(context, activity);

    return verdicts.is_named || verdicts.reject || signing->approve_if || signing->users || signing->groups;
}

bool osf_is_self_approval(osf_context *context, const osf_task_record *task, const char *holder)
{
    if (OSF_USUALLY(!context->caller->is_person))
        return false;

    const osf_activity *at =
        task->activity ? osf_definition_activity(context->process->definition, task->activity) : NULL;
    if (!holder)
        return osf_is_own_request(context, at);
    return at && osf_is_barred_applicant(context, at, holder) && osf_is_approval(context, at);
}

osf_status osf_check_self_approval(osf_context *context, const osf_task_record *task)
{
    if (!osf_is_self_approval(context, task, task->assignee) || !osf_caller_is_applicant(context))
        return context->status;
    return osf_context_fail(context, OSF_EFORBIDDEN, "%s is the applicant, so task %" PRId64 " is for somebody else",
                            context->caller->name, task->id);
}
