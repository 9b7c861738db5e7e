/* Jira's functions, for its exports. An issue is an instance, and its fields are variables; see docs/jira.md. */
#ifndef OSF_FUNCTIONS_JIRA_H
#define OSF_FUNCTIONS_JIRA_H

#include <osflow/handler.h>

/* Keeps the inputs as fields, and sets `reporter` and the status. */
osf_status osf_jira_create_function(osf_context *context, const osf_map *args, void *data);

/* Sets `status` to the name of the new step, and gives that step to the `assignee`. */
osf_status osf_jira_status_function(osf_context *context, const osf_map *args, void *data);

/* Sets the field `field.name` to `field.value`. */
osf_status osf_jira_field_function(osf_context *context, const osf_map *args, void *data);

osf_status osf_jira_assign_to_caller_function(osf_context *context, const osf_map *args, void *data);

/* The lead is the variable `lead`. */
osf_status osf_jira_assign_to_lead_function(osf_context *context, const osf_map *args, void *data);

/* Emits the event for `eventTypeId`. */
osf_status osf_jira_event_function(osf_context *context, const osf_map *args, void *data);

/* For what every command does anyway: keeping the history, the comment and the indexes. */
osf_status osf_jira_bookkeeping_function(osf_context *context, const osf_map *args, void *data);

#endif
