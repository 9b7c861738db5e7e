/* The actions that approve and reject at a step that has a ballot. */
#include "factory/osworkflow/action.h"
#include "lib/kernel/tasks.h"
#include "lib/kernel/tokens.h"

/* Its conditions take a required signer for the step's owner. They are not meant for a signer who was added. */
osf_status osw_test_vote(osf_context *context, const osw_offer *offer, const osw_condition **refuser)
{
    osf_token *step = offer->token;
    const char *owner = step->owner;
    osf_ballot_seat *seat;
    osf_ballot ballot;

    OSF_TRY(osf_ballot_of(context, offer->seat, &ballot, &seat));
    if (seat != seat->party)
        return osw_test(context, osw_descriptor_of(context)->global_condition, offer->step_id, refuser);
    step->owner = offer->seat->assignee;
    step->view = NULL;

    osw_offer plain = *offer;
    plain.seat = NULL;

    osf_status status = osw_test_offer(context, &plain, refuser);
    step->owner = owner;
    step->view = NULL;
    return status;
}

osf_status osw_vote(osf_context *context, const osw_offer *offer)
{
    bool decides;

    OSF_TRY(osf_ballot_vote(context, offer->seat, offer->action->face.name, &decides));
    if (!decides)
        return osw_run_validators(context, &offer->action->validators);
    OSF_TRY(osf_task_end(context, offer->seat, offer->action->face.name));
    OSF_TRY(osw_reset_transients(context));
    return osw_begin(context, offer, false);
}

bool osw_needs_inputs(const osf_context *context, const osf_task_record *task, const char *name)
{
    OSF_EACH (const osw_action, action, osw_step_at(osf_token_find(context, task->token))->actions) {
        if (!osf_text_equal(action->face.name, name))
            continue;
        OSF_EACH (const osw_result, result, action->results)
            if (action->validators.count > 0 || result->validators.count > 0)
                return true;
    }
    return false;
}
