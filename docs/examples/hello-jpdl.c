/* The first example of jBPM: a process that waits once. It needs no configuration file. */
#include <osflow/osflow.h>
#include <stdio.h>

static const char hello[] = "<process-definition>"
                            "  <start-state name='start'><transition to='s'/></start-state>"
                            "  <state name='s'><transition to='end'/></state>"
                            "  <end-state name='end'/>"
                            "</process-definition>";

/* An instance that has ended waits nowhere; its outcome is the end-state that it reached. */
static osf_status print_node(osf_workflow *workflow, osf_id id, osf_error **err)
{
    osf_snapshot *now;
    osf_status status = osf_workflow_snapshot(workflow, id, &now, err);

    if (status == OSF_OK) {
        puts(now->steps.count > 0 ? now->steps.items[0]->name : now->entry->outcome);
        osf_free(now);
    }
    return status;
}

int main(void)
{
    osf_configuration *configuration = NULL;
    osf_error *err = NULL;
    osf_id id;

    bool failed = osf_configuration_new(&configuration, &err) ||
                  osf_configuration_define(configuration, "hello", hello, strlen(hello), &err);
    osf_workflow *workflow = osf_workflow_new(configuration, NULL);

    failed = failed || osf_workflow_initialize(workflow, "hello", OSF_NO_ID, NULL, &id, &err) ||
             print_node(workflow, id, &err);
    for (int i = 0; i < 2 && !failed; i++)
        failed = osf_workflow_signal(workflow, id, NULL, NULL, NULL, NULL, &err) || print_node(workflow, id, &err);

    if (failed)
        fprintf(stderr, "%s\n", osf_error_message(err));
    osf_error_free(err);
    osf_workflow_free(workflow);
    osf_configuration_free(configuration);
    return failed;
}
