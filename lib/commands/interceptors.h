/* Passing a command through the application's interceptors. */
#ifndef OSF_COMMANDS_INTERCEPTORS_H
#define OSF_COMMANDS_INTERCEPTORS_H

#include "lib/commands/command.h"

typedef osf_status (*osf_change_fn)(osf_workflow *workflow, osf_command *command, osf_error **err);

/* `change` is what the innermost proceeds to. This begins and ends `err`. */
osf_status osf_intercept(const osf_array *interceptors, osf_change_fn change, osf_workflow *workflow,
                         osf_command *command, osf_error **err);

#endif
