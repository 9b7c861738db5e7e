/* The one place in lib/ that knows the other folders. */
#include "lib/configuration/builtins.h"

#include "conditions/conditions.h"
#include "conditions/jira.h"
#include "factory/bpmn/bpmn.h"
#include "factory/database.h"
#include "factory/factories.h"
#include "factory/jpdl3/jpdl3.h"
#include "factory/jpdl4/jpdl4.h"
#include "factory/osworkflow/osworkflow.h"
#include "functions/functions.h"
#include "functions/jira.h"
#include "functions/jobs.h"
#include "lib/pvm/pvm.h"
#include "persistence/stores.h"

const osf_named_class osf_builtin_stores[] = {
    {"memory", &osf_memory_store, false},
    {"com.opensymphony.workflow.spi.memory.MemoryWorkflowStore", &osf_memory_store, true},
    {"sqlite", &osf_sqlite_store, false},
    {"mysql", &osf_mysql_store, false},
#ifdef HAVE_POSTGRESQL
    {"postgresql", &osf_postgresql_store, false},
#endif
    {"com.opensymphony.workflow.spi.jdbc.MySQLWorkflowStore", &osf_mysql_store, true},
    {"com.opensymphony.workflow.spi.jdbc.JDBCWorkflowStore", &osf_mysql_store, true},
    {NULL, NULL, false},
};

const osf_named_class osf_builtin_factories[] = {
    {"xml", &osf_xml_factory, false},
    {"url", &osf_url_factory, false},
    {"database", &osf_database_factory, false},
    {"com.opensymphony.workflow.loader.JDBCWorkflowFactory", &osf_database_factory, true},
    {"com.opensymphony.workflow.loader.XMLWorkflowFactory", &osf_xml_factory, true},
    {"com.opensymphony.workflow.loader.URLWorkflowFactory", &osf_url_factory, true},
    {NULL, NULL, false},
};

const osf_language *const osf_builtin_languages[] = {
    &osf_osworkflow_language, &osf_jpdl3_language, &osf_jpdl4_language, &osf_bpmn_language, &osf_pvm_language, NULL,
};

#define OSWORKFLOW_UTIL(name) "com.opensymphony.workflow.util." name
#define JIRA(name) "com.atlassian.jira.workflow." name
#define JOB_TARGET .argument = "triggerId", .other_argument = "actionId"
#define PERMISSION .argument = "permission", .other_argument = "permissionKey"

/* Each also goes by the last part of its name. */
static const struct {
    const char *name;
    osf_handler_kind kind;
    osf_handler handler;
} handlers[] = {
    {OSWORKFLOW_UTIL("StatusCondition"), OSF_CONDITION, {.call.condition = osf_status_condition, .argument = "status"}},
    {OSWORKFLOW_UTIL("AllowOwnerOnlyCondition"), OSF_CONDITION, {.call.condition = osf_owner_condition}},
    {OSWORKFLOW_UTIL("AllowOwnerOfStepCondition"), OSF_CONDITION, {.call.condition = osf_owner_condition}},
    {OSWORKFLOW_UTIL("IsUserOwnerCondition"), OSF_CONDITION, {.call.condition = osf_owner_condition}},
    {OSWORKFLOW_UTIL("DenyOwnerCondition"), OSF_CONDITION, {.call.condition = osf_not_owner_condition}},
    {OSWORKFLOW_UTIL("OSUserGroupCondition"),
     OSF_CONDITION,
     {.call.condition = osf_group_condition, .argument = "group"}},
    {OSWORKFLOW_UTIL("Caller"), OSF_FUNCTION, {.call.function = osf_caller_function}},
    {OSWORKFLOW_UTIL("MostRecentOwner"),
     OSF_FUNCTION,
     {.call.function = osf_most_recent_owner_function, .argument = "stepId"}},
    {OSWORKFLOW_UTIL("ScheduleJob"), OSF_FUNCTION, {.call.function = osf_schedule_function, JOB_TARGET}},
    {OSWORKFLOW_UTIL("UnscheduleJob"),
     OSF_FUNCTION,
     {.call.function = osf_unschedule_function, .argument = "triggerName", .other_argument = "topic"}},
    {OSWORKFLOW_UTIL("SendEmail"), OSF_FUNCTION, {.call.function = osf_email_function}},
    {"osflow.ExternalJob", OSF_FUNCTION, {.call.function = osf_external_job_function, .argument = "topic"}},
    {"osflow.CallWebhook", OSF_FUNCTION, {.call.function = osf_webhook_function, .argument = "webhook"}},
    {OSWORKFLOW_UTIL("LogRegister"), OSF_REGISTER, {.call.provider = osf_log_register}},
    {JIRA("condition.AlwaysFalseCondition"), OSF_CONDITION, {.call.condition = osf_jira_false_condition}},
    {JIRA("condition.PermissionCondition"),
     OSF_CONDITION,
     {.call.condition = osf_jira_permission_condition, PERMISSION}},
    {JIRA("condition.SubTaskBlockingCondition"),
     OSF_CONDITION,
     {.call.condition = osf_jira_subtask_condition, .argument = "statuses"}},
    {JIRA("validator.PermissionValidator"),
     OSF_VALIDATOR,
     {.call.function = osf_jira_permission_validator, PERMISSION}},
    {JIRA("function.event.FireIssueEventFunction"),
     OSF_FUNCTION,
     {.call.function = osf_jira_event_function, .argument = "eventTypeId"}},
    {JIRA("function.issue.AssignToCurrentUserFunction"),
     OSF_FUNCTION,
     {.call.function = osf_jira_assign_to_caller_function}},
    {JIRA("function.issue.AssignToLeadFunction"), OSF_FUNCTION, {.call.function = osf_jira_assign_to_lead_function}},
    {JIRA("function.issue.GenerateChangeHistoryFunction"),
     OSF_FUNCTION,
     {.call.function = osf_jira_bookkeeping_function}},
    {JIRA("function.issue.IssueCreateFunction"), OSF_FUNCTION, {.call.function = osf_jira_create_function}},
    {JIRA("function.issue.IssueReindexFunction"), OSF_FUNCTION, {.call.function = osf_jira_bookkeeping_function}},
    {JIRA("function.issue.UpdateIssueFieldFunction"),
     OSF_FUNCTION,
     {.call.function = osf_jira_field_function, .argument = "field.name"}},
    {JIRA("function.issue.UpdateIssueStatusFunction"), OSF_FUNCTION, {.call.function = osf_jira_status_function}},
    {JIRA("function.misc.CreateCommentFunction"), OSF_FUNCTION, {.call.function = osf_jira_bookkeeping_function}},
};

osf_status osf_builtin_handlers_add(osf_registry *registry)
{
    for (size_t i = 0; i < OSF_COUNT(handlers); i++) {
        osf_handler handler = handlers[i].handler;
        handler.flags = OSF_REPEATABLE;
        OSF_TRY(osf_registry_add(registry, handlers[i].kind, handlers[i].name, handler));
        OSF_TRY(osf_registry_add(registry, handlers[i].kind, strrchr(handlers[i].name, '.') + 1, handler));
    }
    return OSF_OK;
}
