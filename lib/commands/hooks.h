/*
 * What a command asks of the approvals, which lie above it. None is called when the application vouches for a caller
 * who does their own work in a definition without rules.
 */
#ifndef OSF_COMMANDS_HOOKS_H
#define OSF_COMMANDS_HOOKS_H

#include "lib/commands/command.h"

typedef struct osf_command_hooks {
    /* Fail unless the caller, a person, may run `command` on the instance in hand. */
    osf_status (*admit)(osf_context *context, const osf_command *command);

    /* Apply the rules that wait until the operations of a change have run. */
    osf_status (*finish)(osf_context *context, const osf_command *command);

    /* The caller was refused somebody else's work: whether to try again with them as a substitute. */
    bool (*may_stand_in)(osf_context *context);

    /* They have acted as one, and the history is otherwise complete. */
    osf_status (*stood_in)(osf_context *context);
} osf_command_hooks;

#endif
