/* Where a step can be returned to. */
#ifndef OSF_RETURNING_TARGETS_H
#define OSF_RETURNING_TARGETS_H

#include "lib/returning/undo.h"

typedef struct osf_target {
    const osf_activity *step; /* NULL for an applicant who has no step */
    bool is_applicant;
    osf_move_role *roles; /* by place in the trail; OSF_UNINVOLVED for the moves that stay */
    bool *chosen;         /* the others */
    bool can_park;        /* no other branch is reopened, and no timer goes that is not a step's */
    osf_map doers;        /* as osf_move has them */
    osf_undo undo;
} osf_target;

/* Append the osf_target items of the step where `token` is, newest first; `most` of them unless that is 0. */
osf_status osf_targets_find(osf_context *context, const osf_trail *trail, const osf_token *token, size_t most,
                            osf_array *targets);

#endif
