#include "conditions/conditions.h"

osf_status osf_group_condition(osf_context *context, const osf_map *args, void *data, bool *passed)
{
    if (!osf_map_has(args, "group"))
        return osf_context_fail(context, OSF_EHANDLER, "OSUserGroupCondition needs <arg name=\"group\">");
    *passed = osf_context_in_group(context, osf_context_argument(context, args, "group"));
    return OSF_OK;
}
