/* One attempt at a command: load the instance, run wholly in memory, commit, and tell the listeners. */
#ifndef OSF_COMMANDS_ATTEMPT_H
#define OSF_COMMANDS_ATTEMPT_H

#include "lib/commands/command.h"
#include "lib/kernel/configuration.h"
#include "lib/kernel/turns.h"

/* A command from its start to its end, over all its attempts. */
typedef struct osf_command_run {
    osf_command *command;
    osf_workflow *workflow;
    osf_configuration *configuration;
    osf_store *store;
    osf_seat *seat;
    bool changes;
    bool caches;
    bool had_effects;   /* in any attempt */
    bool stands_in;     /* for absent people, since the caller was refused as themselves */
    bool may_run_again; /* the attempt that failed lost a race, or needs a substitute's rights, and had no effects */
    osf_receipt *receipt;
    const struct osf_command_run *outer; /* the command whose handler made this call */
} osf_command_run;

osf_status osf_attempt(osf_command_run *run, void *result, osf_error **error);

#endif
