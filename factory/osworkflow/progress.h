/* What scripts can ask about the action under way. */
#ifndef OSF_OSWORKFLOW_PROGRESS_H
#define OSF_OSWORKFLOW_PROGRESS_H

#include <osflow/handler.h>

/* The step that the action made last (createdStep), or NULL. */
const osf_step *osw_created_step(osf_context *context);

/* Whether the action has reached a join, so that `jn` exists. */
bool osw_is_joining(const osf_context *context);

/* jn.getStep(step_id): its current stay, else its newest ended one; NULL if it has none or does not lead there. */
const osf_step *osw_join_step(osf_context *context, int step_id);

#endif
