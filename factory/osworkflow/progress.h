/* What scripts can ask about the action under way. */
#ifndef OSF_OSWORKFLOW_PROGRESS_H
#define OSF_OSWORKFLOW_PROGRESS_H

#include <osflow/handler.h>
#include <osflow/sys/record.h>

/* The step that the action made last (createdStep), or NULL. */
const osf_step *osw_created_step(osf_context *context);

/*
 * Append currentSteps, as osf_step items: those that were current when the action began, ended since or not. Once it
 * has made a step with none in hand, as an initial action does, that step alone.
 */
osf_status osw_steps_at_start(osf_context *context, osf_array *steps);

/* Whether the action has reached a join, so that `jn` exists. */
bool osw_is_joining(const osf_context *context);

/* jn.getStep(step_id): its current stay, else its newest ended one; NULL if it has none or does not lead there. */
const osf_step *osw_join_step(osf_context *context, int step_id);

#endif
