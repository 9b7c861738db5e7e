#include "conditions/jira.h"

#include <inttypes.h>
#include <osflow/sys/support.h>

/* Jira has an old name and a key for a permission, and one export may use both. */
static const char *const spellings[][2] = {
    {"Create Issue", "CREATE_ISSUES"},   {"Edit Issue", "EDIT_ISSUES"},   {"Assign Issue", "ASSIGN_ISSUES"},
    {"Resolve Issue", "RESOLVE_ISSUES"}, {"Close Issue", "CLOSE_ISSUES"}, {"assignable", "ASSIGNABLE_USER"},
};

static osf_status test_permission(osf_context *context, const osf_map *args, const char **permission, bool *passed)
{
    *permission = osf_context_argument(context, args, "permissionKey");
    if (!*permission && !(*permission = osf_context_argument(context, args, "permission")))
        return osf_context_fail(context, OSF_EHANDLER, "a test of a Jira permission needs <arg name=\"permission\">");
    *passed = osf_context_in_group(context, *permission);
    for (size_t i = 0; i < OSF_COUNT(spellings); i++)
        for (size_t side = 0; side < 2; side++)
            if (!*passed && strcmp(spellings[i][side], *permission) == 0)
                *passed = osf_context_in_group(context, spellings[i][1 - side]);
    return OSF_OK;
}

osf_status osf_jira_permission_condition(osf_context *context, const osf_map *args, void *data, bool *passed)
{
    const char *permission;

    return test_permission(context, args, &permission, passed);
}

osf_status osf_jira_permission_validator(osf_context *context, const osf_map *args, void *data)
{
    const char *caller = osf_context_caller(context);
    const char *permission;
    bool passed = false;

    OSF_TRY(test_permission(context, args, &permission, &passed));
    if (passed)
        return OSF_OK;
    return osf_context_fail(context, OSF_EFORBIDDEN, "%s lacks the permission \"%s\", which is the group of that name",
                            caller ? caller : "the application", permission);
}

static bool is_listed(const char *list, const char *status)
{
    static const char separators[] = ", \t\r\n";

    while (*(list += strspn(list, separators))) {
        size_t size = strcspn(list, separators);
        if (size == strlen(status) && memcmp(list, status, size) == 0)
            return true;
        list += size;
    }
    return false;
}

osf_status osf_jira_subtask_condition(osf_context *context, const osf_map *args, void *data, bool *passed)
{
    const char *statuses = osf_context_argument(context, args, "statuses");
    osf_value subtasks = osf_context_variable(context, "subtasks");

    if (!statuses)
        return osf_context_fail(context, OSF_EHANDLER, "SubTaskBlockingCondition needs <arg name=\"statuses\">");
    if (subtasks.type != OSF_LIST && subtasks.type != OSF_NULL)
        return osf_context_fail(context, OSF_EHANDLER, "the variable \"subtasks\" must be a list of status ids, not %s",
                                osf_type_name(subtasks.type));
    *passed = true;
    for (size_t i = 0; *passed && subtasks.type == OSF_LIST && i < osf_list_count(subtasks.as.list); i++) {
        osf_value item = osf_list_get(subtasks.as.list, i);
        const char *status = osf_value_text(item);
        if (item.type == OSF_INT &&
            !(status = osf_arena_format(osf_context_arena(context), "%" PRId64, item.as.integer)))
            return OSF_ENOMEM;
        *passed = status && is_listed(statuses, status);
    }
    return OSF_OK;
}

osf_status osf_jira_false_condition(osf_context *context, const osf_map *args, void *data, bool *passed)
{
    *passed = false;
    return OSF_OK;
}
