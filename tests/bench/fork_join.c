/* Fork and join in jPDL 3, in memory: instances a second, and the cost of a command as the fork gets wider. */
#include <osflow/osflow.h>
#include <osflow/sys/support.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct shape {
    const char *label;
    int branches;
    bool waits; /* each branch stops at a state, and takes a command of its own */
    int instances;
} shape;

static const shape shapes[] = {
    {"2 branches, straight through", 2, false, 300000},   {"2 branches that wait", 2, true, 200000},
    {"100 branches, straight through", 100, false, 5000}, {"1,000 branches, straight through", 1000, false, 500},
    {"100 branches that wait", 100, true, 200},           {"1,000 branches that wait", 1000, true, 3},
};

/* One thread that never waits, so processor time is the measure least disturbed by other programs. */
static double seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static osf_status define(osf_configuration *configuration, osf_arena *arena, const shape *form, osf_error **err)
{
    osf_buffer xml = {.arena = arena};

    osf_buffer_text(&xml, "<process-definition><start-state name='start'><transition to='fork'/></start-state>"
                          "<state name='wait'><transition to='join'/></state>"
                          "<join name='join'><transition to='end'/></join><end-state name='end'/><fork name='fork'>");
    for (int i = 0; i < form->branches; i++)
        osf_buffer_format(&xml, "<transition name='b%d' to='%s'/>", i, form->waits ? "wait" : "join");
    osf_buffer_text(&xml, "</fork></process-definition>");
    if (!osf_buffer_finish(&xml))
        return OSF_ENOMEM;
    return osf_configuration_define(configuration, "fork", xml.data, xml.size, err);
}

static osf_status run_instance(osf_workflow *workflow, const shape *form, osf_id *id, osf_error **err)
{
    OSF_TRY(osf_workflow_initialize(workflow, "fork", OSF_NO_ID, NULL, id, err));
    OSF_TRY(osf_workflow_signal(workflow, *id, NULL, NULL, NULL, NULL, err));
    for (int i = 0; form->waits && i < form->branches; i++)
        OSF_TRY(osf_workflow_signal(workflow, *id, NULL, "wait", NULL, NULL, err));
    return OSF_OK;
}

static osf_status measure(osf_workflow *workflow, const shape *form, osf_error **err)
{
    double started = seconds();
    osf_entry *entry;
    osf_id id = 0;

    for (int i = 0; i < form->instances; i++)
        OSF_TRY(run_instance(workflow, form, &id, err));

    double each = (seconds() - started) / form->instances;
    int commands = 2 + (form->waits ? form->branches : 0);
    OSF_TRY(osf_workflow_entry(workflow, id, &entry, err));

    osf_state state = entry->state;
    osf_free(entry);
    if (state != OSF_COMPLETED)
        return osf_fail(err, OSF_ESTATE, "the last instance is %s", osf_state_name(state));
    printf("%-34s %9.0f instances/s %9.2f us/command\n", form->label, 1 / each, each * 1e6 / commands);
    return OSF_OK;
}

static osf_status run_shape(const shape *form, osf_error **err)
{
    osf_configuration *configuration;

    OSF_TRY(osf_configuration_new(&configuration, err));

    osf_workflow *workflow = osf_workflow_new(configuration, NULL);
    osf_arena *arena = osf_arena_new();
    osf_status status = arena ? define(configuration, arena, form, err) : OSF_ENOMEM;
    if (status == OSF_OK)
        status = measure(workflow, form, err);
    osf_arena_free(arena);
    osf_workflow_free(workflow);
    osf_configuration_free(configuration);
    return status;
}

int main(void)
{
    for (size_t i = 0; i < OSF_COUNT(shapes); i++) {
        osf_error *err = NULL;
        osf_status status = run_shape(&shapes[i], &err);
        if (status != OSF_OK) {
            fprintf(stderr, "%s: %s\n", shapes[i].label, err ? osf_error_message(err) : osf_status_name(status));
            osf_error_free(err);
            return EXIT_FAILURE;
        }
    }
    return EXIT_SUCCESS;
}
