/* One line for each service and script language, on one thread: services [STORE] */
#include "tests/bench/workload.h"
#include "tests/support/descriptors.h"

#include <osflow/sys/support.h>
#include <stdio.h>

enum { PAGE = 100, FED_INSTANCES = 2000 };

#define PROCESS(activities) "<process><start><transition to='first'/></start>" activities "<end name='end'/></process>"
#define WITH_SCRIPT(language, text) \
    PROCESS("<script name='first' var='long' lang='" language "' expr='" text "'><transition to='end'/></script>")

typedef struct bench_state {
    osf_configuration *configuration;
    osf_workflow *ann;
    osf_inputs *inputs;
    osf_id id;
} bench_state;

static void start(bench_caller *caller, void *data, uint64_t number)
{
    bench_state *state = data;

    MUST(osf_workflow_initialize(state->ann, "subject", OSF_NO_ID, state->inputs, &state->id, &err));
}

static void claim_and_release(bench_caller *caller, void *data, uint64_t number)
{
    const bench_state *state = data;
    osf_task_ref task = {.instance = state->id, .name = "first"};

    MUST(osf_workflow_claim_task(state->ann, task, NULL, &err));
    MUST(osf_workflow_release_task(state->ann, task, NULL, &err));
}

static void read_timeline(bench_caller *caller, void *data, uint64_t number)
{
    const bench_state *state = data;
    osf_timeline *page;

    MUST(osf_workflow_timeline(state->ann, state->id, 0, PAGE, &page, &err));
    osf_free(page);
}

static void add_business_days(bench_caller *caller, void *data, uint64_t number)
{
    osf_time due;

    MUST(osf_configuration_due(((bench_state *)data)->configuration,
                               1798761600000 + (osf_time)(number % 8760) * 3600000, "10 business days", &due, &err));
}

static const struct {
    const char *title;
    const char *definition; /* NULL to go on with the last instance */
    void (*work)(bench_caller *caller, void *data, uint64_t number);
} lines[] = {
    {"instances with a JUEL expression", WITH_SCRIPT("juel", "#{days * 8 > 24}"), start},
    {"instances with a BeanShell script", WITH_SCRIPT("beanshell", "days * 8 > 24"), start},
    {"instances with an XPath expression", WITH_SCRIPT("xpath", "$days * 8 > 24"), start},
#ifdef HAVE_LUA
    {"instances with a Lua script", WITH_SCRIPT("lua", "return days * 8 > 24"), start},
#endif
    {"instances that queue a mail",
     WORKFLOW(INITIAL(ACTION(1,
                             PRE(CLASS(function, "SendEmail",
                                       ARG("from", "desk@example.org") ARG("to", "bo@example.org")
                                           ARG("subject", "${days} days") ARG("message", "Please look."))),
                             TO(1))) STEPS(STEP(1, ""))),
     start},
    {"claims with a release", PROCESS("<task name='first' candidate-users='ann'><transition to='end'/></task>"),
     claim_and_release},
    {"timeline pages of 100", NULL, read_timeline},
    {"due dates 10 business days ahead", NULL, add_business_days},
};

static void time_feed(const char *store)
{
    osf_configuration *configuration = workload_configuration(store, false);
    osf_workflow *reader = osf_workflow_new(configuration, NULL);
    osf_feed *page = NULL;
    size_t count = 0;

    for (uint64_t i = 0; i < FED_INSTANCES; i++)
        workload_run(NULL, configuration, i);

    double began = bench_clock();
    do {
        osf_feed *last = page;
        MUST(osf_workflow_feed(reader, last ? last->cursor : NULL, PAGE, &page, &err));
        count += page->count;
        osf_free(last);
    } while (page->count > 0);
    printf("%-6s %9.0f happenings from the feed a second\n", store, (double)count / (bench_clock() - began));
    osf_free(page);
    osf_workflow_free(reader);
    osf_configuration_free(configuration);
}

int main(int count, char **arguments)
{
    const char *store = count > 1 ? arguments[1] : "memory";
    bench_state state = {.configuration = bench_configuration(store), .inputs = osf_inputs_new()};

    state.ann = osf_workflow_new(state.configuration, "ann");
    osf_inputs_set(state.inputs, "days", osf_int(5));
    for (size_t i = 0; i < OSF_COUNT(lines); i++) {
        bench_run run = {.work = lines[i].work, .data = &state, .threads = 1, .seconds = 0.5};
        if (lines[i].definition) {
            bench_define(state.configuration, "subject", lines[i].definition);
            start(NULL, &state, 0);
        }
        bench_measure(&run);
        printf("%-6s %9.0f %s a second\n", store, run.rate, lines[i].title);
    }
    osf_inputs_free(state.inputs);
    osf_workflow_free(state.ann);
    osf_configuration_free(state.configuration);
    time_feed(store);
    return 0;
}
