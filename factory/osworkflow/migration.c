/* What moving to another version means for an OSWorkflow instance. Its jobs are in no definition. */
#include "factory/osworkflow/model.h"
#include "lib/migration/move.h"

static unsigned branching(const osf_activity *activity)
{
    if (activity->behaviour == &osw_split_behaviour)
        return OSF_FORKS;
    return activity->behaviour == &osw_join_behaviour ? OSF_JOINS : 0;
}

static bool awaits_caller(const osf_activity *step)
{
    OSF_EACH (const osf_transition, transition, step->transitions)
        if (!transition->automatic)
            return true;
    return false;
}

/* Only an action ends an instance or sets off automatic actions, and a move is none. */
static osf_status move_token(osf_migrating *move, osf_token *token, const osf_activity *was_at)
{
    if (awaits_caller(token->at) || !awaits_caller(was_at) || ((const osw_descriptor *)move->to->data)->stays_open)
        return OSF_OK;
    return osf_migration_refuse(move, was_at, "that has no action for a caller to do");
}

const osf_migrator osw_migrator = {.branching = branching, .joins_by_history = true, .move_token = move_token};
