/* Jira's conditions and its one validator, for its exports. docs/jira.md says what they stand for. */
#ifndef OSF_CONDITIONS_JIRA_H
#define OSF_CONDITIONS_JIRA_H

#include <osflow/handler.h>

/* The caller is in the group that the argument `permission` or `permissionKey` names. */
osf_status osf_jira_permission_condition(osf_context *context, const osf_map *args, void *data, bool *passed);
osf_status osf_jira_permission_validator(osf_context *context, const osf_map *args, void *data);

/* Each item of the variable `subtasks` is among the argument `statuses`. */
osf_status osf_jira_subtask_condition(osf_context *context, const osf_map *args, void *data, bool *passed);

osf_status osf_jira_false_condition(osf_context *context, const osf_map *args, void *data, bool *passed);

#endif
