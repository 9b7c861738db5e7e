/* Who may add and remove signers: the tests of the commands, for the list of offers. */
#ifndef OSF_SIGNING_SIGNERS_H
#define OSF_SIGNING_SIGNERS_H

#include "lib/access/task_access.h"

osf_status osf_may_add_signer(osf_context *context, osf_work work);

/* Whether there is a signer whom the caller may remove. */
osf_status osf_may_remove_signer(osf_context *context);

/* Fail because removing `user` would decide the step where `token` waits. */
osf_status osf_refuse_deciding_removal(osf_context *context, const osf_token *token, const char *user);

/* Whether the action called `name` at `token` is among the caller's. A failure stays in the context. */
bool osf_action_is_listed(osf_context *context, const osf_token *token, const char *name);

/* Run the caller's action to its end. Then approve for them what waits for them, where the definition asks for that. */
osf_status osf_skip_repeated(osf_context *context, int64_t last_key_before);

#endif
