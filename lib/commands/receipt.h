/* Idempotency keys: a command that has one commits a receipt, and a repeat of it finds that instead of running. */
#ifndef OSF_COMMANDS_RECEIPT_H
#define OSF_COMMANDS_RECEIPT_H

#include "lib/commands/command.h"

enum { OSF_RECEIPT_REQUEST_SIZE = 64 };

/* Make the receipt of `command`, whose summary goes into `request`. */
osf_status osf_receipt_prepare(const osf_workflow *workflow, const osf_command *command,
                               char request[OSF_RECEIPT_REQUEST_SIZE], osf_receipt *receipt);

/* If that request has succeeded, set *repeated and *id. OSF_EARGUMENT if the key was used for another. */
osf_status osf_receipt_find(osf_store *store, const osf_receipt *receipt, osf_id *id, bool *repeated, osf_error **err);

#endif
