/* Ballots as users see them. */
#include "lib/commands/command.h"
#include "lib/rules/ballot.h"

static const char *state_of(const osf_ballot_seat *seat)
{
    static const char *const votes[] = {
        [OSF_VOTE_YES] = "approved", [OSF_VOTE_NO] = "rejected", [OSF_VOTE_REMOVED] = "removed"};

    if (seat->vote != OSF_VOTE_NONE)
        return votes[seat->vote];
    if (seat->is_open)
        return "open";
    return osf_seat_is_awaited(seat) ? "waiting" : "unneeded";
}

static osf_status view_ballot(osf_context *context, const osf_ballot *ballot, osf_array *views)
{
    osf_signing_round *view = OSF_NEW(context->arena, osf_signing_round);
    osf_array signers = {0};

    OSF_EACH (const osf_ballot_seat, seat, ballot->seats) {
        bool is_added = seat->party != seat;
        osf_signer *signer = OSF_NEW(context->arena, osf_signer);
        if (!signer)
            return OSF_ENOMEM;
        *signer = (osf_signer){.name = seat->user,
                               .state = state_of(seat),
                               .task = seat->task,
                               .place = is_added ? osf_signer_places[seat->place] : NULL,
                               .added_for = is_added ? osf_ballot_seat_at(ballot, seat->host)->user : NULL,
                               .added_by = seat->added_by};
        OSF_TRY(osf_array_add(&signers, context->arena, signer));
    }
    if (!view)
        return OSF_ENOMEM;
    *view = (osf_signing_round){.step = osf_activity_title(ballot->token->at),
                                .needed = ballot->needed,
                                .yes = ballot->yes,
                                .no = ballot->no,
                                .is_sequential = ballot->is_sequential,
                                .has_veto = ballot->has_veto,
                                .signer_count = signers.count,
                                .signers = (const osf_signer *const *)signers.items};
    return osf_array_add(views, context->arena, view);
}

static osf_status list_ballots(osf_context *context, const osf_command *command)
{
    osf_array views = {0};

    OSF_EACH (osf_token, token, context->process->instance.tokens) {
        for (size_t i = 0; i < osf_ballots_at(token); i++) {
            osf_ballot ballot;
            OSF_TRY(osf_ballot_read(context, token, i, &ballot));
            OSF_TRY(view_ballot(context, &ballot, &views));
        }
    }
    *(osf_signing_rounds *)command->data =
        (osf_signing_rounds){views.count, (const osf_signing_round *const *)views.items};
    return OSF_OK;
}

osf_status osf_workflow_signers(osf_workflow *workflow, osf_id id, osf_signing_rounds **rounds, osf_error **err)
{
    osf_status status;

    *rounds = osf_command_result(workflow, (osf_command){.run = list_ballots, .id = id}, sizeof **rounds, &status, err);
    return status;
}
