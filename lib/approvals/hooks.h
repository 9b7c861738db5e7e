/* The only ways from the kernel and the commands up to the approvals. */
#ifndef OSF_APPROVALS_HOOKS_H
#define OSF_APPROVALS_HOOKS_H

#include "lib/commands/hooks.h"
#include "lib/kernel/hooks.h"

extern const osf_kernel_hooks osf_approval_kernel_hooks;
extern const osf_command_hooks osf_approval_command_hooks;

#endif
