/* What a person, for whom no application vouches, may see and send. */
#ifndef OSF_ACCESS_ACCESS_H
#define OSF_ACCESS_ACCESS_H

#include "lib/commands/command.h"

/*
 * Before a person's command runs on the instance in hand: fail as if there were none unless the person may see it,
 * and refuse inputs to a command that has no form for them.
 */
osf_status osf_access_admit(osf_context *context, const osf_command *command);

/* Whether a person names a user or group, by `kind`, that the directory lacks. A failure fails the command. */
bool osf_access_is_unknown(osf_context *context, const char *kind, const char *name);

/* Fail if a person names such a user: the work would wait for nobody, or go to whoever gets that name later. */
osf_status osf_access_check_user(osf_context *context, const char *name);

/* For asking what conditions say to somebody whom they cannot know, who is in no group. */
typedef struct osf_disguise {
    const osf_caller *caller;
    osf_array groups;
    bool knows_groups;
    osf_standing standing;
} osf_disguise;

osf_disguise osf_disguise_put_on(osf_context *context);
void osf_disguise_take_off(osf_context *context, osf_disguise worn);

/* If the command has failed in a condition that was only asked who may act, go on as if it had not. */
void osf_forget_refusal(osf_context *context);

/* Where a definition without steps takes an action: at the caller's own task, or else at a token that has none. */
typedef struct osf_action_place {
    osf_task_record *task; /* or NULL */
    const osf_token *token;
    const osf_transition *transition; /* NULL if there is no such place */
} osf_action_place;

osf_action_place osf_action_place_find(osf_context *context, const osf_signal *signal);

/* Whether the caller started the instance, and `token` still waits at its start, with no task, to be sent off. */
bool osf_waits_for_initiator(const osf_context *context, const osf_token *token);

#endif
