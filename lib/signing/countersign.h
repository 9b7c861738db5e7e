/* Opening the ballots that a definition declares, and voting. What a language calls where a caller acts on a token. */
#ifndef OSF_SIGNING_COUNTERSIGN_H
#define OSF_SIGNING_COUNTERSIGN_H

#include "lib/rules/signing.h"

/* Give a ballot to each task or step of the instance in hand that should have one and has none. */
osf_status osf_ballots_open(osf_context *context);

/* The same for each instance of a command that has otherwise run to its end. */
osf_status osf_ballots_open_all(osf_context *context);

/* The task of the caller's open seat at `token`, or NULL. */
osf_task_record *osf_ballot_task_of_caller(osf_context *context, const osf_token *token);

/* Fail because the caller has none. */
osf_status osf_ballot_refuse(osf_context *context, const osf_token *token);

/*
 * The caller votes by `action`, which may be NULL, with the task of a seat. If that decides, the ballot is gone, the
 * task is an ordinary one for the language to end, and the inputs are those of all the votes that won.
 */
osf_status osf_ballot_vote(osf_context *context, osf_task_record *task, const char *action, bool *decides);

/* Complete any task that the caller may: by the language, unless it is a vote that does not decide. */
osf_status osf_ballot_complete(osf_context *context, osf_task_record *task, const char *action);

/* Fail unless `token` may be moved by `transition` without a vote: that is for the application, and never a verdict. */
osf_status osf_ballot_check_signal(osf_context *context, const osf_token *token, const char *transition);

/* Whether to list `transition` among the caller's actions, as far as the ballots of `token` go. */
bool osf_ballot_lists(osf_context *context, const osf_token *token, const osf_transition *transition);

/* What the caller's `action` at `token` is, by its name and by the rule approve-if. */
osf_status osf_vote_of(osf_context *context, const osf_activity *activity, const char *action, osf_vote *vote);

#endif
