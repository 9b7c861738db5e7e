/*
 * A whole language on the process virtual machine. A line is a type, a name, and where it leads:
 *
 *     flow
 *     fork open   -> budget legal
 *     wait budget -> agreed
 *     wait legal  -> agreed
 *     join agreed -> signed
 *     end  signed
 *
 * In a directory that `osflow init` has set up:
 *
 *     cc tiny-language.c $(pkg-config --cflags --libs osflow) -o tiny
 *     ./tiny start contract.flow
 *     ./tiny signal 1 legal
 */
#include <inttypes.h>
#include <osflow/osflow.h>
#include <osflow/sys/pvm.h>
#include <osflow/sys/support.h>
#include <stdio.h>
#include <stdlib.h>

static osf_status run_fork(osf_context *context, osf_execution *execution, void *data)
{
    const char *transition;

    for (size_t i = 0; (transition = osf_execution_transition(execution, i)); i++) {
        osf_execution *child;
        OSF_TRY(osf_execution_branch(context, execution, transition, &child));
        OSF_TRY(osf_execution_take(context, child, transition));
    }
    return OSF_OK;
}

static osf_status run_join(osf_context *context, osf_execution *execution, void *data)
{
    osf_execution *joined;

    OSF_TRY(osf_execution_join(context, execution, &joined));
    return joined ? osf_execution_take(context, joined, NULL) : OSF_OK;
}

static osf_status run_end(osf_context *context, osf_execution *execution, void *data)
{
    return osf_execution_end(context, execution);
}

/* A type without callbacks waits for a signal, and then takes a transition. */
static const struct {
    const char *name;
    osf_activity_type type;
} types[] = {
    {"wait", {.flags = OSF_REPEATABLE}},
    {"fork", {.execute = run_fork, .flags = OSF_REPEATABLE}},
    {"join", {.execute = run_join, .flags = OSF_REPEATABLE}},
    {"end", {.execute = run_end, .flags = OSF_REPEATABLE}},
};

static void read_activity(osf_draft *draft, const char *type, char **rest)
{
    size_t known = 0;

    while (known < OSF_COUNT(types) && strcmp(type, types[known].name) != 0)
        known++;
    if (known == OSF_COUNT(types))
        osf_draft_fault(draft, "\"%s\" is not wait, fork, join or end", type);
    osf_draft_activity(draft, strtok_r(NULL, " \t", rest), type);

    const char *word = strtok_r(NULL, " \t", rest);
    if (word && strcmp(word, "->") != 0)
        osf_draft_fault(draft, "-> must follow the name, not \"%s\"", word);
    while ((word = strtok_r(NULL, " \t", rest)))
        osf_draft_transition(draft, word, NULL);
}

static osf_status read_flow(osf_draft *draft, char *text, void *data)
{
    for (int line = 1; text; line++) {
        char *rest;
        const char *type = strtok_r(strsep(&text, "\n"), " \t", &rest);
        osf_draft_line(draft, line);
        if (type && type[0] != '#' && strcmp(type, "flow") != 0)
            read_activity(draft, type, &rest);
    }
    return OSF_OK;
}

static osf_status add_language(osf_configuration *configuration, osf_error **err)
{
    static const osf_language_type flow = {.keyword = "flow", .read_text = read_flow};

    for (size_t i = 0; i < OSF_COUNT(types); i++)
        OSF_TRY(osf_configuration_add_activity_type(configuration, types[i].name, &types[i].type, NULL, err));
    return osf_configuration_add_language(configuration, "tiny", &flow, NULL, err);
}

/* The language ends here. The rest is a program that uses it. */

static osf_status define(osf_configuration *configuration, const char *path, osf_error **err)
{
    static char text[65536];
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(text, 1, sizeof text, file) : 0;
    bool is_whole = file && feof(file);

    if (file)
        fclose(file);
    return is_whole ? osf_configuration_define(configuration, path, text, size, err)
                    : osf_fail(err, OSF_EARGUMENT, "%s cannot be read, or has 64 KiB or more", path);
}

static osf_status show(osf_workflow *workflow, osf_id id, osf_error **err)
{
    osf_steps *steps;

    OSF_TRY(osf_workflow_current_steps(workflow, id, &steps, err));
    printf("instance %" PRId64 " %s", id, steps->count > 0 ? "waits at" : "has ended");
    for (size_t i = 0; i < steps->count; i++)
        printf(" %s", steps->items[i]->name);
    printf("\n");
    osf_free(steps);
    return OSF_OK;
}

static osf_status run(osf_workflow *workflow, int argc, char **argv, osf_error **err)
{
    osf_configuration *configuration;
    osf_id id;

    OSF_TRY(osf_configuration_default(&configuration, err));
    OSF_TRY(add_language(configuration, err));
    if (argc == 3 && strcmp(argv[1], "start") == 0) {
        OSF_TRY(define(configuration, argv[2], err));
        OSF_TRY(osf_workflow_initialize(workflow, argv[2], OSF_NO_ID, NULL, &id, err));
    } else if (argc == 4 && strcmp(argv[1], "signal") == 0) {
        /* The file is not needed again: the store has the version that the instance started with. */
        id = strtoll(argv[2], NULL, 10);
        OSF_TRY(osf_workflow_signal(workflow, id, NULL, argv[3], NULL, NULL, err));
    } else {
        return osf_fail(err, OSF_EARGUMENT, "usage: tiny start FILE | tiny signal ID ACTIVITY");
    }
    return show(workflow, id, err);
}

int main(int argc, char **argv)
{
    osf_workflow *workflow = osf_base_workflow_new(NULL);
    osf_error *error = NULL;
    osf_status status = run(workflow, argc, argv, &error);

    if (status != OSF_OK)
        fprintf(stderr, "%s\n", osf_error_message(error));
    osf_error_free(error);
    osf_workflow_free(workflow);
    return status == OSF_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
