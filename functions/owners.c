/* Functions that find who is to own the next step. */
#include "functions/functions.h"

#include <limits.h>
#include <stdlib.h>

osf_status osf_caller_function(osf_context *context, const osf_map *args, void *data)
{
    return osf_context_set_input(context, "caller", osf_text(osf_context_caller(context)));
}

static const osf_step *newest_owned_stay(osf_context *context, int step_id)
{
    const osf_step *stay = osf_context_ended_step(context, step_id, 0);

    while (stay && !stay->owner)
        stay = osf_context_ended_step(context, step_id, stay->sequence);
    return stay;
}

osf_status osf_most_recent_owner_function(osf_context *context, const osf_map *args, void *data)
{
    static const char separators[] = ", \t\r\n";
    const char *list = osf_context_argument(context, args, "stepId");
    const osf_step *newest = NULL;
    char *end;

    if (!list)
        return osf_context_fail(context, OSF_EHANDLER, "MostRecentOwner needs <arg name=\"stepId\">");
    for (const char *at = list + strspn(list, separators); *at; at = end + strspn(end, separators)) {
        long step_id = strtol(at, &end, 10);
        if (end == at || step_id < INT_MIN || step_id > INT_MAX)
            return osf_context_fail(context, OSF_EHANDLER,
                                    "the stepId of MostRecentOwner must be numbers separated by commas, not \"%s\"",
                                    list);

        const osf_step *stay = newest_owned_stay(context, (int)step_id);
        if (stay && (!newest || stay->sequence > newest->sequence))
            newest = stay;
    }
    return newest ? osf_context_set_input(context, "mostRecentOwner", osf_text(newest->owner)) : OSF_OK;
}
