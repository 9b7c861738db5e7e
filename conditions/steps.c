/* Conditions on the current steps. */
#include "conditions/conditions.h"

#include <stdlib.h>

enum { ANY_STEP = 0 };

/* As in OSWorkflow, anything but one number means any step. */
static long step_meant(const char *written)
{
    char *end = NULL;
    long step_id = written ? strtol(written, &end, 10) : ANY_STEP;

    return step_id != ANY_STEP && *end == '\0' ? step_id : ANY_STEP;
}

static bool some_step_has(osf_context *context, const osf_map *args, size_t member, const char *wanted)
{
    long step_id = step_meant(osf_context_argument(context, args, "stepId"));
    const osf_step *step;

    for (size_t i = 0; wanted && (step = osf_context_current_step(context, i)); i++) {
        const char *text = *(const char *const *)(const void *)((const char *)step + member);
        if ((step_id == ANY_STEP || step_id == step->step_id) && text && strcmp(text, wanted) == 0)
            return true;
    }
    return false;
}

osf_status osf_status_condition(osf_context *context, const osf_map *args, void *data, bool *passed)
{
    const char *status = osf_context_argument(context, args, "status");

    *passed = some_step_has(context, args, offsetof(osf_step, status), status ? status : "");
    return OSF_OK;
}

osf_status osf_owner_condition(osf_context *context, const osf_map *args, void *data, bool *passed)
{
    long step_id = step_meant(osf_context_argument(context, args, "stepId"));
    const osf_step *step;

    *passed = false;
    for (size_t i = 0; !*passed && (step = osf_context_current_step(context, i)); i++)
        *passed = (step_id == ANY_STEP || step_id == step->step_id) && osf_context_owns(context, step);
    return OSF_OK;
}

osf_status osf_not_owner_condition(osf_context *context, const osf_map *args, void *data, bool *passed)
{
    *passed = !some_step_has(context, args, offsetof(osf_step, owner), osf_context_caller(context));
    return OSF_OK;
}
