/*
 * The application of docs/tutorial.md: expense claims, with a function and a condition of its own. It builds as a
 * program, and as a plug-in that gives other programs the same handlers.
 *
 *     cc expense.c -o expense $(pkg-config --cflags --libs osflow)
 *     cc expense.c -o expense.so -shared -fPIC $(pkg-config --cflags --libs osflow)
 */
#include <inttypes.h>
#include <osflow/osflow.h>
#include <osflow/sys/plugin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The function. Inputs last for one command, so it keeps those that later steps need as variables. */
static osf_status record(osf_context *context, const osf_map *args, void *data)
{
    OSF_TRY(osf_context_set_variable(context, "amount", osf_context_input(context, "amount")));
    return osf_context_set_variable(context, "purpose", osf_context_input(context, "purpose"));
}

/* The condition. Its limit is in the descriptor, where it can be changed without a compiler. */
static osf_status amount_above(osf_context *context, const osf_map *args, void *data, bool *passed)
{
    const char *text = osf_context_argument(context, args, "limit");
    char *end = NULL;
    double limit = text ? strtod(text, &end) : 0;

    if (!text || end == text || *end)
        return osf_context_fail(context, OSF_EHANDLER, "the argument \"limit\" must be a number");
    *passed = osf_value_double(osf_context_variable(context, "amount"), 0) > limit;
    return OSF_OK;
}

/* Neither has an effect outside the command, so osflow may run them again after losing a race. */
static osf_status add_handlers(osf_configuration *configuration, osf_error **err)
{
    OSF_TRY(osf_configuration_add_function(configuration, "example.Record", record, NULL, OSF_REPEATABLE, err));
    return osf_configuration_add_condition(configuration, "example.AmountAbove", amount_above, NULL, OSF_REPEATABLE,
                                           err);
}

static osf_status load(osf_configuration *configuration, const osf_properties *properties, void **state,
                       osf_error **err)
{
    return add_handlers(configuration, err);
}

const osf_plugin osflow_plugin = {.version = OSF_PLUGIN_VERSION, .load = load};

/* The amount goes as it was typed: the descriptor declares it a number, so osflow converts and checks it. */
static osf_status submit(osf_workflow *user, const char *amount, const char *purpose, osf_error **err)
{
    osf_inputs *inputs = osf_inputs_new();
    osf_id id;

    osf_inputs_set(inputs, "amount", osf_text(amount));
    osf_inputs_set(inputs, "purpose", osf_text(purpose));

    osf_status status = osf_workflow_initialize_named(user, "expense", "submit", inputs, &id, err);
    if (status == OSF_OK)
        printf("Claim %" PRId64 " is submitted\n", id);
    osf_inputs_free(inputs);
    return status;
}

static osf_status print_inbox(osf_workflow *user, osf_error **err)
{
    osf_inbox *inbox;

    OSF_TRY(osf_workflow_inbox(user, NULL, 20, &inbox, err));
    for (size_t i = 0; i < inbox->count; i++) {
        const osf_inbox_item *item = inbox->items[i];
        printf("%" PRId64 " waits at %s\n", item->entry->id, item->step ? item->step->name : item->task->name);
    }
    osf_free(inbox);
    return OSF_OK;
}

/* `words` are a verb and its arguments. */
static osf_status run(osf_workflow *user, int count, char **words, osf_error **err)
{
    if (count == 3 && strcmp(words[0], "submit") == 0)
        return submit(user, words[1], words[2], err);
    if (count == 1 && strcmp(words[0], "inbox") == 0)
        return print_inbox(user, err);
    if (count == 2)
        return osf_workflow_do_named_action(user, strtoll(words[1], NULL, 10), words[0], NULL, err);
    return osf_fail(err, OSF_EARGUMENT, "usage: expense USER {submit AMOUNT PURPOSE | inbox | approve ID | reject ID}");
}

int main(int argc, char **argv)
{
    osf_configuration *configuration;
    osf_error *error;
    osf_status status = osf_configuration_default(&configuration, &error);

    if (status == OSF_OK)
        status = add_handlers(configuration, &error);
    if (status == OSF_OK) {
        osf_workflow *user = osf_workflow_new(configuration, argv[1]);
        status = run(user, argc - 2, argv + 2, &error);
        osf_workflow_free(user);
    }
    if (status != OSF_OK)
        fprintf(stderr, "%s\n", osf_error_message(error));
    osf_error_free(error);
    return status == OSF_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
