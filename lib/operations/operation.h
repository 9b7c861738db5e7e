/*
 * What an operation is written with. To add one, write its function and its row in the file of its topic; a new topic
 * also gets a line here and in table.c. The batch, the program's verbs and their help follow from the row.
 */
#ifndef OSF_OPERATIONS_OPERATION_H
#define OSF_OPERATIONS_OPERATION_H

#include "lib/operations/results.h"

#include <osflow/call.h>
#include <osflow/sys/support.h>
#include <osflow/task.h>
#include <osflow/workflow.h>

/* The topics. Each ends with a row of zeroes. */
extern const osf_operation osf_acting_operations[];
extern const osf_operation osf_viewing_operations[];
extern const osf_operation osf_offer_operations[];
extern const osf_operation osf_overview_operations[];
extern const osf_operation osf_query_operations[];
extern const osf_operation osf_identity_operations[];
extern const osf_operation osf_deployment_operations[];
extern const osf_operation osf_job_operations[];
extern const osf_operation osf_migration_operations[];
extern const osf_operation osf_task_operations[];
extern const osf_operation osf_routing_operations[];
extern const osf_operation osf_people_operations[];
extern const osf_operation osf_signer_operations[];
extern const osf_operation osf_history_operations[];
extern const osf_operation osf_definition_operations[];
extern const osf_operation osf_diagram_operations[];

typedef struct osf_request {
    osf_configuration *configuration;
    osf_workflow *workflow; /* with "as" and "groups" */
    osf_inputs *inputs;     /* with "inputs", "comment", "idempotency-key", "revision" and "business-key" */
    const osf_map *members; /* checked against the parameters */
    osf_arena *arena;
    osf_map *reply;
    osf_status reply_status; /* the first failure to add to the reply */
} osf_request;

extern const osf_parameter osf_id_parameter, osf_workflow_parameter;
extern const osf_parameter osf_as_parameter, osf_groups_parameter, osf_inputs_parameter;
extern const osf_parameter osf_comment_parameter, osf_idempotency_key_parameter, osf_revision_parameter;
extern const osf_parameter osf_business_key_parameter;
extern const osf_parameter osf_after_parameter, osf_limit_parameter;
extern const osf_parameter osf_task_parameter;

/* Of a page of history. */
extern const osf_parameter osf_before_parameter, osf_page_size_parameter;
enum { OSF_HISTORY_REPLY_ROWS = 100 };

/* The `parameters` of a row: those given, then those that every request, or every change, may carry. */
#define OSF_CALLER_PARAMETERS &osf_as_parameter, &osf_groups_parameter, &osf_inputs_parameter
#define OSF_NO_PARAMETERS ((const osf_parameter *const[]){OSF_CALLER_PARAMETERS, NULL})
#define OSF_PARAMETERS(...) ((const osf_parameter *const[]){__VA_ARGS__, OSF_CALLER_PARAMETERS, NULL})
#define OSF_CHANGE_PARAMETERS(...) \
    OSF_PARAMETERS(__VA_ARGS__, &osf_comment_parameter, &osf_idempotency_key_parameter, &osf_revision_parameter)

/* The `details` of a row, or the `choices` of a parameter. */
#define OSF_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* NULL if the member is absent or no text. */
static inline const char *osf_request_text(const osf_request *request, const char *name)
{
    return osf_value_text(osf_map_get(request->members, name));
}

static inline int64_t osf_request_int(const osf_request *request, const char *name, int64_t otherwise)
{
    return osf_value_int(osf_map_get(request->members, name), otherwise);
}

static inline osf_id osf_request_id(const osf_request *request)
{
    return osf_request_int(request, "id", 0);
}

static inline bool osf_request_flag(const osf_request *request, const char *name)
{
    osf_value value = osf_map_get(request->members, name);

    return value.type == OSF_BOOL && value.as.boolean;
}

/* 0 if the member is absent. */
osf_time osf_request_time(const osf_request *request, const char *name);

/* From "id" and "task". */
osf_task_ref osf_request_task(const osf_request *request);

/* *names stays as it is if the member is absent. */
osf_status osf_request_names(osf_request *request, const char *member, const osf_names **names);

/* Fail with OSF_EARGUMENT because `name` is not among `choices`, which end with NULL; `what` leads the message. */
osf_status osf_refuse_choice(osf_error **err, const char *what, const char *name, const char *const *choices);

/*
 * Filling the reply, or a row in it. All is copied. A failure is kept in the request and reported afterwards, so a
 * NULL that one of these returns may be passed to the next.
 */
void osf_reply_put(osf_request *request, osf_map *into, const char *name, osf_value value);

/* ISO 8601 text; null for 0. */
void osf_reply_time(osf_request *request, osf_map *into, const char *name, osf_time time);

/* Null for OSF_NO_ID. */
void osf_reply_number(osf_request *request, osf_map *into, const char *name, int id);

/* An empty map for NULL. */
void osf_reply_map(osf_request *request, osf_map *into, const char *name, const osf_map *map);

void osf_reply_names(osf_request *request, osf_map *into, const char *name, const osf_names *names);
void osf_reply_actions(osf_request *request, osf_map *into, const char *name, const osf_actions *actions);

/* As the reply's "comments". */
void osf_reply_comments(osf_request *request, const osf_comments *comments);

/* The members that describe an instance as a whole. */
void osf_reply_entry(osf_request *request, osf_map *into, const osf_entry *entry);

/* A new row at the end of `list`, with the members that describe a stay at a step. */
osf_map *osf_reply_stay(osf_request *request, osf_list *list, const osf_step *step);
/* The members that describe a job within its instance. */
void osf_reply_job(osf_request *request, osf_map *row, const osf_job *job);

/* A new empty list, and a new empty row at the end of one. */
osf_list *osf_reply_list(osf_request *request, osf_map *into, const char *name);
osf_map *osf_reply_row(osf_request *request, osf_list *list);

#endif
