/*
 * The leave workload in OSWorkflow, jPDL 4 and BPMN on each store; then a countersign by many: tasks [SECONDS [STORE]]
 */
#include "tests/bench/workload.h"
#include "tests/support/stores.h"

#include <osflow/sys/support.h>
#include <stdio.h>
#include <stdlib.h>

static const char leave[] = "<process name='leave' xmlns='http://jbpm.org/4.4/jpdl'>"
                            "<start><transition to='approve'/></start>"
                            "<task name='approve' assignee='#{manager}'>"
                            "<transition name='accept' to='length'/><transition name='reject' to='rejected'/></task>"
                            "<decision name='length'>"
                            "<transition to='confirm'><condition expr='#{days gt 3}'/></transition>"
                            "<transition to='granted'/></decision>"
                            "<task name='confirm' candidate-groups='hr'><transition to='granted'/></task>"
                            "<end name='granted'/><end-cancel name='rejected'/></process>";

static const char leave_in_bpmn[] =
    "<definitions xmlns='http://www.omg.org/spec/BPMN/20100524/MODEL' xmlns:f='http://flowable.org/bpmn'>"
    "<process id='leave'><startEvent id='start'/><userTask id='approve' f:assignee='${manager}'/>"
    "<exclusiveGateway id='length' default='short'/><userTask id='confirm' f:assignee='cy'/><endEvent id='granted'/>"
    "<sequenceFlow id='apply' sourceRef='start' targetRef='approve'/>"
    "<sequenceFlow id='accept' sourceRef='approve' targetRef='length'/>"
    "<sequenceFlow id='long' sourceRef='length' targetRef='confirm'>"
    "<conditionExpression>${days gt 3}</conditionExpression></sequenceFlow>"
    "<sequenceFlow id='short' sourceRef='length' targetRef='granted'/>"
    "<sequenceFlow id='confirmed' sourceRef='confirm' targetRef='granted'/></process></definitions>";

typedef struct leave_form {
    const char *language;
    const char *source;
    const char *outcome; /* of the approval */
    osf_configuration *configuration;
} leave_form;

static const char countersign[] = "<process name='countersign'><start><transition to='each'/></start>"
                                  "<foreach name='each' var='signer' in='#{signers}'><transition to='sign'/></foreach>"
                                  "<task name='sign' assignee='#{signer}'><transition to='all'/></task>"
                                  "<join name='all' multiplicity='#{count}'><transition to='done'/></join>"
                                  "<end name='done'/></process>";

static void complete(osf_configuration *configuration, const char *user, const char *group, osf_id id, const char *task,
                     const char *outcome)
{
    osf_workflow *workflow = osf_workflow_new(configuration, user);

    if (group)
        osf_workflow_add_group(workflow, group);
    MUST(osf_workflow_complete_task(workflow, (osf_task_ref){id, 0, task}, outcome, NULL, &err));
    osf_workflow_free(workflow);
}

/* Frees `inputs`. */
static osf_id initialize(osf_configuration *configuration, const char *name, osf_inputs *inputs)
{
    osf_workflow *workflow = osf_workflow_new(configuration, "ann");
    osf_id id;

    MUST(osf_workflow_initialize(workflow, name, OSF_NO_ID, inputs, &id, &err));
    osf_workflow_free(workflow);
    osf_inputs_free(inputs);
    return id;
}

static void check_completed(osf_configuration *configuration, osf_id id)
{
    osf_workflow *workflow = osf_workflow_new(configuration, NULL);
    osf_entry *entry;

    MUST(osf_workflow_entry(workflow, id, &entry, &err));
    if (entry->state != OSF_COMPLETED)
        bench_die("the instance is %s", osf_state_name(entry->state));
    osf_free(entry);
    osf_workflow_free(workflow);
}

static void request_leave(bench_caller *caller, void *data, uint64_t number)
{
    const leave_form *form = data;
    osf_configuration *configuration = form->configuration;
    osf_inputs *inputs = osf_inputs_new();

    osf_inputs_set(inputs, "days", osf_int(number % 2 ? 5 : 2));
    osf_inputs_set(inputs, "reason", osf_text("family visit"));
    osf_inputs_set(inputs, "manager", osf_text("bo"));

    osf_id id = initialize(configuration, "leave", inputs);
    complete(configuration, "bo", NULL, id, "approve", form->outcome);
    if (number % 2)
        complete(configuration, "cy", "hr", id, "confirm", NULL);
    if (number < 2)
        check_completed(configuration, id);
}

static void measure(const char *language, const char *store, bench_run run)
{
    bench_measure(&run);
    printf("%-10s %-10s %2d callers %10.0f instances/s\n", language, store, run.threads, run.rate);
}

static void run_leave(const char *store, int threads, double seconds)
{
    leave_form forms[] = {{"jPDL 4", leave, "accept", NULL}, {"BPMN", leave_in_bpmn, NULL, NULL}};
    osf_configuration *plain = workload_configuration(store, false);

    measure("OSWorkflow", store,
            (bench_run){.work = workload_work, .data = plain, .threads = threads, .seconds = seconds});
    osf_configuration_free(plain);
    for (leave_form *form = forms; form < forms + OSF_COUNT(forms); form++) {
        form->configuration = bench_configuration(store);
        bench_define(form->configuration, "leave", form->source);
        measure(form->language, store,
                (bench_run){.work = request_leave, .data = form, .threads = threads, .seconds = seconds});
        osf_configuration_free(form->configuration);
    }
}

/* The time of a command should grow no faster than the number of branches. */
static void run_countersign(int count)
{
    osf_configuration *configuration = bench_configuration("memory");
    osf_inputs *inputs = osf_inputs_new();
    osf_list *signers = osf_list_new(osf_inputs_arena(inputs));

    bench_define(configuration, "countersign", countersign);
    for (int i = 0; i < count; i++)
        if (osf_list_add(signers, osf_text(osf_arena_format(osf_inputs_arena(inputs), "user%d", i))) != OSF_OK)
            bench_die("out of memory");
    osf_inputs_set(inputs, "signers", osf_list_value(signers));
    osf_inputs_set(inputs, "count", osf_int(count));

    double before = bench_clock();
    osf_id id = initialize(configuration, "countersign", inputs);
    double started = bench_clock();
    for (int i = 0; i < count; i++)
        complete(configuration, NULL, NULL, id, "sign", NULL);
    printf("jPDL 4 memory, %4d signers: start %.2f ms, each signature %.3f ms\n", count, (started - before) * 1000,
           (bench_clock() - started) * 1000 / count);
    check_completed(configuration, id);
    osf_configuration_free(configuration);
}

int main(int count, char **arguments)
{
    double seconds = count > 1 ? strtod(arguments[1], NULL) : 4;

    for (size_t i = 0; i < TEST_STORE_COUNT; i++) {
        const char *store = test_store_classes[i];
        if (count > 2 && strcmp(arguments[2], store) != 0)
            continue;
        run_leave(store, 1, seconds);
        if (strcmp(store, "memory") != 0)
            run_leave(store, 16, seconds);
    }
    for (int signers = 250; signers <= 1000; signers *= 2)
        run_countersign(signers);
    return 0;
}
