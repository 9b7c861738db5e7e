/*
 * A long leave from application to grant. In a directory that `osflow init` has set up:
 *
 *     cc leave.c $(pkg-config --cflags --libs osflow) -o leave && ./leave 5
 */
#include <osflow/osflow.h>
#include <stdio.h>
#include <stdlib.h>

static osf_status apply(const char *applicant, double days, osf_id *id, osf_error **err)
{
    osf_workflow *workflow = osf_base_workflow_new(applicant);
    osf_inputs *inputs = osf_inputs_new();

    osf_inputs_set(inputs, "days", osf_double(days));
    osf_inputs_set(inputs, "manager", osf_text("bo"));

    osf_status status = osf_workflow_initialize_named(workflow, "leave", "apply", inputs, id, err);
    osf_inputs_free(inputs);
    osf_workflow_free(workflow);
    return status;
}

/* An application would show the available actions as buttons. This presses "approve" if it is among them. */
static osf_status review(const char *user, const char *group, osf_id id, osf_error **err)
{
    osf_workflow *workflow = osf_base_workflow_new(user);
    osf_actions *actions = NULL;

    osf_workflow_add_group(workflow, group);

    osf_status status = osf_workflow_available_actions(workflow, id, NULL, &actions, err);
    for (size_t i = 0; status == OSF_OK && i < actions->count; i++)
        if (strcmp(actions->items[i]->name, "approve") == 0)
            status = osf_workflow_do_action(workflow, id, actions->items[i]->id, NULL, err);
    osf_free(actions);
    osf_workflow_free(workflow);
    return status;
}

static osf_status print_history(osf_id id, osf_error **err)
{
    osf_workflow *workflow = osf_base_workflow_new(NULL);
    osf_steps *steps = NULL;
    osf_status status = osf_workflow_history_steps(workflow, id, 0, 0, &steps, err);

    for (size_t i = status == OSF_OK ? steps->count : 0; i-- > 0;) {
        const osf_step *step = steps->items[i];
        if (step->action_name)
            printf("%s: %s by %s\n", step->name, step->status, step->caller);
    }
    osf_free(steps);
    osf_workflow_free(workflow);
    return status;
}

/* A validator's complaints come by field, so that a form can show each beside its box. */
static void print_error(const osf_error *error)
{
    const osf_field_error *complaint;

    for (size_t i = 0; (complaint = osf_error_field(error, i)); i++)
        fprintf(stderr, "%s: %s\n", complaint->field ? complaint->field : "the request", complaint->message);
    if (!osf_error_field(error, 0))
        fprintf(stderr, "%s\n", osf_error_message(error));
}

int main(int argc, char **argv)
{
    osf_error *error;
    osf_id id;
    osf_status status = apply("ann", argc > 1 ? strtod(argv[1], NULL) : 5, &id, &error);

    if (status == OSF_OK)
        status = review("bo", "managers", id, &error);
    if (status == OSF_OK)
        status = review("cy", "hr", id, &error);
    if (status == OSF_OK)
        status = print_history(id, &error);
    if (status != OSF_OK)
        print_error(error);
    osf_error_free(error);
    return status == OSF_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
