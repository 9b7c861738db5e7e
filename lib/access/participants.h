/* Who takes part in an instance. */
#ifndef OSF_ACCESS_PARTICIPANTS_H
#define OSF_ACCESS_PARTICIPANTS_H

#include "lib/commands/command.h"

bool osf_caller_is_initiator(const osf_context *context);

/* The copy of `user`, who may be NULL; or NULL. */
osf_copy_record *osf_copy_of(const osf_instance *instance, const char *user);

/* Whether the caller started the instance, is waited for in it, or is in its history. The cheapest tests come first. */
osf_status osf_takes_part(osf_context *context, bool *found);

/* Fail with OSF_EFORBIDDEN unless the caller takes part in the instance. */
osf_status osf_require_participant(osf_context *context);

/* For a participant's comment or attachment: the task that `command` names, or NULL if it names none. */
osf_status osf_choose_subject(osf_context *context, const osf_command *command, const osf_task_record **task);

#endif
