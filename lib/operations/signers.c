/* The operations on the signers of a step. */
#include "lib/operations/operation.h"
#include "lib/rules/ballot.h"

#include <osflow/approval.h>

static osf_status add_signer(osf_request *request, osf_error **err)
{
    const char *wanted = osf_request_text(request, "place");
    osf_signer_place place = OSF_SIGNER_BESIDE;

    for (int i = 0; wanted && osf_signer_places[i]; i++)
        if (strcmp(wanted, osf_signer_places[i]) == 0)
            place = (osf_signer_place)i;
    return osf_workflow_add_signer(request->workflow, osf_request_task(request), osf_request_text(request, "signer"),
                                   place, request->inputs, err);
}

static osf_status remove_signer(osf_request *request, osf_error **err)
{
    return osf_workflow_remove_signer(request->workflow, osf_request_task(request), osf_request_text(request, "signer"),
                                      request->inputs, err);
}

static void put_round(osf_request *request, osf_list *ballots, osf_list *signers, const osf_signing_round *round)
{
    osf_map *row = osf_reply_row(request, ballots);

    osf_reply_put(request, row, "step", osf_text(round->step));
    osf_reply_put(request, row, "order", osf_text(round->is_sequential ? "sequential" : "parallel"));
    osf_reply_put(request, row, "veto", osf_bool(round->has_veto));
    osf_reply_put(request, row, "needed", osf_int(round->needed));
    osf_reply_put(request, row, "yes", osf_int(round->yes));
    osf_reply_put(request, row, "no", osf_int(round->no));
    for (size_t i = 0; i < round->signer_count; i++) {
        const osf_signer *signer = round->signers[i];
        row = osf_reply_row(request, signers);
        osf_reply_put(request, row, "step", osf_text(round->step));
        osf_reply_put(request, row, "signer", osf_text(signer->name));
        osf_reply_put(request, row, "state", osf_text(signer->state));
        osf_reply_put(request, row, "task", signer->task ? osf_int(signer->task) : osf_null());
        osf_reply_put(request, row, "place", osf_text(signer->place));
        osf_reply_put(request, row, "added-for", osf_text(signer->added_for));
        osf_reply_put(request, row, "added-by", osf_text(signer->added_by));
    }
}

static osf_status list_signers(osf_request *request, osf_error **err)
{
    osf_signing_rounds *rounds;

    OSF_TRY(osf_workflow_signers(request->workflow, osf_request_id(request), &rounds, err));

    osf_list *ballots = osf_reply_list(request, request->reply, "ballots");
    osf_list *signers = osf_reply_list(request, request->reply, "signers");
    for (size_t i = 0; i < rounds->count; i++)
        put_round(request, ballots, signers, rounds->items[i]);
    osf_free(rounds);
    return OSF_OK;
}

static const osf_parameter signer = {
    .name = "signer", .summary = "the signer's name", .required = true, .positional = true};
static const osf_parameter task = {.name = "task",
                                   .summary = "the id or name of the task, if there could be doubt",
                                   .type = OSF_PARAMETER_ID_OR_NAME,
                                   .least = 1,
                                   .most = INT64_MAX};
static const osf_parameter place = {.name = "place",
                                    .summary =
                                        "when they sign, beside the caller unless given; or that they are required",
                                    .choices = osf_signer_places};

const osf_operation osf_signer_operations[] = {
    {
        .name = "signers",
        .summary = "list the signers of an instance's current steps, and how they have voted",
        .route = "GET /instances/{id}/signers",
        .parameters = OSF_PARAMETERS(&osf_id_parameter),
        .result = "ballots: [{step?, order, veto: boolean, needed: integer, yes: integer, no: integer}], signers: "
                  "[{step?, signer, state, task: integer?, place?, added-for?, added-by?}]",
        .access = OSF_ACCESS_PARTICIPANT,
        .run = list_signers,
    },
    {
        .name = "add-signer",
        .summary = "have somebody else approve too: before, after or beside the caller",
        .route = "POST /instances/{id}/add-signer",
        .parameters = OSF_CHANGE_PARAMETERS(&osf_id_parameter, &signer, &place, &task),
        .access = OSF_ACCESS_PARTICIPANT,
        .changes = true,
        .run = add_signer,
    },
    {
        .name = "remove-signer",
        .summary = "remove a signer whom the caller added and who has not voted",
        .route = "POST /instances/{id}/remove-signer",
        .parameters = OSF_CHANGE_PARAMETERS(&osf_id_parameter, &signer, &task),
        .access = OSF_ACCESS_PARTICIPANT,
        .changes = true,
        .run = remove_signer,
    },
    {0},
};
