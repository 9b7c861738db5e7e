/* What one command costs as an instance grows, and what loading costs as definitions do: growth [STORE] */
#include "tests/bench/workload.h"
#include "tests/support/descriptors.h"
#include "tests/support/stores.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <stdlib.h>

enum { SIZES = 3, COMMANDS = 300 };

/* An instance of that size on which action 2 can be done over and over; or with `first_action`, each from that on. */
typedef struct subject {
    const char *title;
    int sizes[SIZES];
    int first_action;
    osf_id (*make)(osf_workflow *workflow, osf_configuration *configuration, int size);
} subject;

static osf_id start(osf_workflow *workflow, osf_configuration *configuration, const char *source, osf_inputs *variables)
{
    osf_id id;

    bench_define(configuration, "subject", source);
    MUST(osf_workflow_initialize(workflow, "subject", 1, NULL, &id, &err));
    MUST(osf_workflow_set_variables(workflow, id, variables, &err));
    osf_inputs_free(variables);
    return id;
}

/* Action 3 makes 1,000 rows at once. Action 2 looks for the oldest row of all. */
static osf_id with_history(osf_workflow *workflow, osf_configuration *configuration, int size)
{
    /* clang-format off */
    static const char source[] = WORKFLOW(BEGIN STEPS(
        STEP(1, AUTO(5, "", TO(2)))
        STEP(2, ACTION(2, PRE(CLASS(function, "MostRecentOwner", ARG("stepId", "1"))), TO_OWNER(2, "${mostRecentOwner}"))
                ACTION(3, PRE(COUNT), TO(2))
                AUTO(4, ONLY(SCRIPT(condition, "propertySet.getInt(\"n\") % 1000 != 0")) PRE(COUNT), TO(2)))));
    /* clang-format on */
    osf_id id = start(workflow, configuration, source, NULL);

    for (int rows = 0; rows < size; rows += 1000)
        MUST(osf_workflow_do_action(workflow, id, 3, NULL, &err));
    MUST(osf_workflow_do_action(workflow, id, 2, NULL, &err));
    return id;
}

static osf_id with_branches(osf_workflow *workflow, osf_configuration *configuration, int size)
{
    osf_buffer xml = {.arena = test_arena()};

    osf_buffer_text(&xml, "<workflow>" INITIAL(ACTION(1, "", TO_SPLIT(1))) "<steps>" STEP(1, ""));
    for (int i = 0; i < size; i++)
        osf_buffer_format(
            &xml, "<step id='%d'><actions><action id='%d'><results>" TO_JOIN(1) "</results></action></actions></step>",
            i + 2, i + 2);
    osf_buffer_text(&xml, "</steps><splits><split id='1'>");
    for (int i = 0; i < size; i++)
        osf_buffer_format(&xml, GO("step='%d' owner='user%d'", ""), i + 2, i);
    osf_buffer_text(&xml, "</split></splits>" JOIN(1, SCRIPT(condition, "false"), TO(1)) "</workflow>");
    return start(workflow, configuration, osf_buffer_finish(&xml), NULL);
}

static osf_id with_variables(osf_workflow *workflow, osf_configuration *configuration, int size)
{
    osf_inputs *variables = osf_inputs_new();

    for (int i = 0; i < size; i++)
        osf_inputs_set(variables, osf_arena_format(test_arena(), "field%d", i), osf_text("some twenty letters"));
    return start(workflow, configuration, LOOP(PRE(COUNT)), variables);
}

static osf_id with_value(osf_workflow *workflow, osf_configuration *configuration, int size)
{
    osf_inputs *variables = osf_inputs_new();

    osf_inputs_set(variables, "scan",
                   osf_bytes(osf_arena_array(test_arena(), (size_t)size, 1000), (size_t)size * 1000));
    return start(workflow, configuration, LOOP(PRE(COUNT)), variables);
}

static const subject subjects[] = {
    {"history rows", {1000, 10000, 100000}, 0, with_history},
    {"branches", {10, 100, 1000}, 2, with_branches},
    {"variables", {10, 100, 1000}, 0, with_variables},
    {"kB untouched", {10, 100, 1000}, 0, with_value},
};

static void time_commands(const char *store, const subject *grown)
{
    printf("%-6s a command with", store);
    for (int i = 0; i < SIZES; i++) {
        osf_configuration *configuration = bench_configuration(store);
        osf_workflow *workflow = osf_workflow_new(configuration, "ann");
        osf_id id = grown->make(workflow, configuration, grown->sizes[i]);
        int count = grown->first_action ? grown->sizes[i] : COMMANDS;
        double began = bench_clock();
        for (int n = 0; n < count; n++)
            MUST(osf_workflow_do_action(workflow, id, grown->first_action ? grown->first_action + n : 2, NULL, &err));
        printf("  %d %s: %.1f us", grown->sizes[i], grown->title, (bench_clock() - began) * 1e6 / count);
        osf_workflow_free(workflow);
        osf_configuration_free(configuration);
    }
    putchar('\n');
}

static void time_loading(int steps)
{
    osf_configuration *configuration = bench_configuration("memory");
    osf_buffer xml = {.arena = test_arena()};

    osf_buffer_text(&xml, "<workflow>" BEGIN "<steps>");
    for (int i = 1; i <= steps; i++)
        osf_buffer_format(
            &xml,
            "<step id='%d'><actions><action id='%d'>" ONLY(CLASS(condition, "AllowOwnerOnlyCondition", ""))
                PRE(COUNT) "<results>" GO("step='%d' owner='${next}'", "") "</results></action></actions></step>",
            i, i + 1, i % steps + 1);
    osf_buffer_text(&xml, "</steps></workflow>");

    double began = bench_clock();
    bench_define(configuration, "long", osf_buffer_finish(&xml));
    printf("loading %d steps: %.2f ms\n", steps, (bench_clock() - began) * 1e3);
    osf_configuration_free(configuration);
}

static osf_configuration *with_listed_workflows(int count)
{
    osf_buffer list = {.arena = test_arena()};
    osf_configuration *configuration;

    osf_buffer_text(&list, "<workflows><workflow name='leave' type='resource' location='leave.xml'/>");
    for (int i = 1; i < count; i++)
        osf_buffer_format(&list, "<workflow name='unused%d' type='resource' location='unused%d.xml'/>", i, i);
    osf_buffer_text(&list, "</workflows>");
    test_write("workflows.xml", osf_buffer_finish(&list));
    test_write("leave.xml", workload_descriptor(true));

    const char *path = test_write("osworkflow.xml", "<osworkflow><persistence class='memory'/><factory class='xml'>"
                                                    "<property key='reload' value='true'/></factory></osworkflow>");
    double began = bench_clock();
    MUST(osf_configuration_load(path, &configuration, &err));
    workload_run(NULL, configuration, 0);
    printf("%d workflows listed: first request after %.2f ms", count, (bench_clock() - began) * 1e3);
    return configuration;
}

static void work_and_edit(bench_caller *caller, void *configuration, uint64_t number)
{
    static int edits;

    workload_run(caller, configuration, number);
    if (number % 20000 == 0)
        test_write("leave.xml", osf_arena_format(test_arena(), "%s<!-- %d -->", workload_descriptor(true), ++edits));
}

static void time_listed(int count)
{
    osf_configuration *configuration = with_listed_workflows(count);
    bench_run steady = {.work = workload_work, .data = configuration, .threads = 1, .seconds = 1};
    bench_run edited = {.work = work_and_edit, .data = configuration, .threads = 1, .seconds = 1};

    bench_measure(&steady);
    bench_measure(&edited);
    printf(", then %.0f instances/s; %.0f while its file keeps changing\n", steady.rate, edited.rate);
    osf_configuration_free(configuration);
}

int main(int count, char **arguments)
{
    osf_configuration_free(workload_configuration("memory", true));
    for (size_t i = 0; i < TEST_STORE_COUNT; i++)
        for (size_t j = 0; j < OSF_COUNT(subjects) && (count < 2 || strcmp(arguments[1], test_store_classes[i]) == 0);
             j++)
            time_commands(test_store_classes[i], &subjects[j]);
    for (int steps = 10; steps <= 10000; steps *= 10)
        time_loading(steps);
    for (int listed = 10; listed <= 1000; listed *= 10)
        time_listed(listed);
    return 0;
}
