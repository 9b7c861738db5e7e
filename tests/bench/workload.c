#include "tests/bench/workload.h"

#include <stdio.h>

enum { USERS = 1000, MANAGERS = 100, NAME_SIZE = 16 };

#define CLASS(element, name, args) \
    "<" element " type='class'><arg name='class.name'>" name "</arg>" args "</" element ">"
#define SCRIPT(element, text) "<" element " type='beanshell'><arg name='script'>" text "</arg></" element ">"
#define OWNER_ONLY CLASS("condition", "com.opensymphony.workflow.util.AllowOwnerOnlyCondition", "")
#define QUEUED CLASS("condition", "com.opensymphony.workflow.util.StatusCondition", "<arg name='status'>Queued</arg>")
#define GRANT "<unconditional-result old-status='Approved' status='Granted' step='3'/>"

/* clang-format off */
#define DESCRIPTOR(save_request, long_leave) \
    "<!DOCTYPE workflow PUBLIC '-//OpenSymphony Group//DTD OSWorkflow 2.8//EN'" \
    " 'http://www.opensymphony.com/osworkflow/workflow_2_8.dtd'>" \
    "<workflow><initial-actions><action id='1' name='apply'>" \
      "<pre-functions>" save_request "</pre-functions>" \
      "<results><unconditional-result old-status='Finished' status='Queued' step='1' owner='${manager}'/></results>" \
    "</action></initial-actions><steps>" \
    "<step id='1' name='Manager review'><actions><action id='2' name='approve'>" \
      "<restrict-to><conditions type='AND'>" QUEUED OWNER_ONLY "</conditions></restrict-to>" \
      "<results><result old-status='Approved' status='Queued' step='2' owner='hr'>" \
      "<conditions>" long_leave "</conditions></result>" GRANT "</results>" \
    "</action></actions></step>" \
    "<step id='2' name='HR review'><actions><action id='3' name='confirm'>" \
      "<restrict-to><conditions>" OWNER_ONLY "</conditions></restrict-to><results>" GRANT "</results>" \
    "</action></actions></step>" \
    "<step id='3' name='Granted'/></steps></workflow>"
/* clang-format on */

static char users[USERS][NAME_SIZE];
static char managers[MANAGERS][NAME_SIZE];

const char *workload_descriptor(bool scripted)
{
    if (!scripted)
        return DESCRIPTOR(CLASS("function", "bench.SaveRequest", ""), CLASS("condition", "bench.LongLeave", ""));
    return DESCRIPTOR(SCRIPT("function",
                             "propertySet.setString(\"applicant\", context.getCaller());"
                             "propertySet.setInt(\"days\", ((Integer) transientVars.get(\"days\")).intValue());"
                             "propertySet.setString(\"reason\", (String) transientVars.get(\"reason\"));"),
                      SCRIPT("condition", "propertySet.getInt(\"days\") &gt; 3"));
}

static osf_status save_request(osf_context *context, const osf_map *args, void *data)
{
    osf_context_set_variable(context, "applicant", osf_text(osf_context_caller(context)));
    osf_context_set_variable(context, "days", osf_context_input(context, "days"));
    return osf_context_set_variable(context, "reason", osf_context_input(context, "reason"));
}

static osf_status is_long_leave(osf_context *context, const osf_map *args, void *data, bool *passed)
{
    *passed = osf_value_int(osf_context_variable(context, "days"), 0) > 3;
    return OSF_OK;
}

static void check_outcome(osf_configuration *configuration)
{
    osf_workflow *reader = osf_workflow_new(configuration, NULL);
    osf_snapshot *snapshot;

    MUST(osf_workflow_snapshot(reader, workload_run(NULL, configuration, 1), &snapshot, &err));
    if (snapshot->entry->state != OSF_COMPLETED || snapshot->history.count != 3 ||
        osf_map_count(snapshot->variables) != 3)
        bench_die("the request did not complete");
    osf_free(snapshot);
    osf_workflow_free(reader);
}

void workload_define(osf_configuration *configuration, bool scripted)
{
    for (int i = 0; i < USERS; i++)
        snprintf(users[i], NAME_SIZE, "user%d", i);
    for (int i = 0; i < MANAGERS; i++)
        snprintf(managers[i], NAME_SIZE, "manager%d", i);
    MUST(osf_configuration_add_function(configuration, "bench.SaveRequest", save_request, NULL, OSF_REPEATABLE, &err));
    MUST(osf_configuration_add_condition(configuration, "bench.LongLeave", is_long_leave, NULL, OSF_REPEATABLE, &err));
    bench_define(configuration, "leave", workload_descriptor(scripted));
    check_outcome(configuration);
}

osf_configuration *workload_configuration(const char *store, bool scripted)
{
    osf_configuration *configuration = bench_configuration(store);

    workload_define(configuration, scripted);
    return configuration;
}

const char *workload_user(uint64_t number)
{
    return users[number % USERS];
}

const char *workload_manager(uint64_t number)
{
    return managers[number % MANAGERS];
}

osf_inputs *workload_inputs(const char *manager, int64_t days)
{
    osf_inputs *inputs = osf_inputs_new();

    osf_inputs_set(inputs, "days", osf_int(days));
    osf_inputs_set(inputs, "reason", osf_text("family visit"));
    osf_inputs_set(inputs, "manager", osf_text(manager));
    return inputs;
}

static void act(bench_caller *caller, osf_configuration *configuration, const char *name, osf_id id, int action)
{
    osf_workflow *workflow = osf_workflow_new(configuration, name);

    MUST(osf_workflow_do_action(workflow, id, action, NULL, &err));
    osf_workflow_free(workflow);
    bench_lap(caller);
}

osf_id workload_run(bench_caller *caller, osf_configuration *configuration, uint64_t number)
{
    const char *manager = workload_manager(number);
    osf_workflow *applicant = osf_workflow_new(configuration, workload_user(number));
    osf_inputs *inputs = workload_inputs(manager, number % 2 ? 5 : 2);
    osf_id id;

    MUST(osf_workflow_initialize(applicant, "leave", 1, inputs, &id, &err));
    osf_inputs_free(inputs);
    osf_workflow_free(applicant);
    bench_lap(caller);

    act(caller, configuration, manager, id, 2);
    if (number % 2)
        act(caller, configuration, "hr", id, 3);
    return id;
}

void workload_work(bench_caller *caller, void *configuration, uint64_t number)
{
    workload_run(caller, configuration, number);
}
