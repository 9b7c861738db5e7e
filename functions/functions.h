/* The built-in functions and registers. */
#ifndef OSF_FUNCTIONS_FUNCTIONS_H
#define OSF_FUNCTIONS_FUNCTIONS_H

#include <osflow/handler.h>

/* Sets the transient variable `caller`. */
osf_status osf_caller_function(osf_context *context, const osf_map *args, void *data);

/* Sets `mostRecentOwner` to the owner of the newest ended step that has one, among those that `stepId` lists. */
osf_status osf_most_recent_owner_function(osf_context *context, const osf_map *args, void *data);

/* A logger for the category `Category`.WORKFLOW, and with `addInstanceId` .ID after it. */
osf_status osf_log_register(osf_context *context, const osf_map *args, void *data, osf_value *value);

#endif
