/*
 * The requests behind the console's pages, over HTTP, as the store grows: pages [SIZE [STORE]]
 *
 * One instance in four waits, for one of 100 managers; the rest have been approved.
 */
#include "tests/bench/service.h"
#include "tests/support/descriptors.h"

#include <inttypes.h>
#include <osflow/sys/support.h>
#include <stdio.h>
#include <stdlib.h>

enum { SMALL = 1000, ONE_IN = 4, APPLICANTS = 7, MANAGERS = 100, TEXT_SIZE = 32 };

/* clang-format off */
static const char descriptor[] = WORKFLOW(
    INITIAL(ACTION(1, "", TO_OWNER(1, "${manager}")) FINISH(3, "", TO(2)))
    STEPS(STEP(1, ACTION(2, "", TO(2))) "<step id='2' name='Granted'/>"));
/* clang-format on */

#define WHERE(json) "/instances?descending=true&where=" json

static const struct {
    const char *name;
    const char *user;
    const char *path;
} requests[] = {
    {"inbox", "manager0", "/inbox"},
    {"my requests", "user0", "/mine"},
    {"copies", "user0", "/copies"},
    {"what I may start", "user0", "/startable"},
    {"an instance", "user0", "/instances/1"},
    {"its offers", "user0", "/instances/1/offers"},
    {"its timeline", "user0", "/instances/1/timeline"},
    {"its diagram", "user0", "/instances/1/diagram?format=json"},
    {"search: newest", "chief", "/instances?descending=true"},
    {"search: key or id", "chief", WHERE("{\"any\":[{\"business-key\":\"7\"},{\"id\":7}]}")},
    {"search: holder", "chief", WHERE("{\"any\":[{\"step.owner\":\"manager0\"},{\"task.user\":\"manager0\"}]}")},
    {"search: suspended", "chief", WHERE("{\"state\":\"suspended\"}")},
    {"search: overdue", "chief", WHERE("{\"overdue\":true}")},
    {"count of overdue", "chief", "/instances/count?where={\"overdue\":true}"},
    {"waits", "chief", "/waits"},
    {"failed jobs", "chief", "/jobs/parked"},
};

typedef struct visit {
    const bench_service *service;
    const char *token;
    const char *path;
} visit;

static void apply(void *configuration, uint64_t number)
{
    char text[TEXT_SIZE];
    osf_inputs *inputs = osf_inputs_new();

    snprintf(text, sizeof text, "user%" PRIu64, number % APPLICANTS);
    osf_workflow *applicant = osf_workflow_new(configuration, text);
    snprintf(text, sizeof text, "key-%" PRIu64, number);
    osf_inputs_set_business_key(inputs, text);
    snprintf(text, sizeof text, "manager%" PRIu64, number / ONE_IN % (number < SMALL ? 2 : MANAGERS));
    osf_inputs_set(inputs, "manager", osf_text(text));
    MUST(osf_workflow_initialize(applicant, "leave", number % ONE_IN ? 3 : 1, inputs, NULL, &err));
    osf_inputs_free(inputs);
    osf_workflow_free(applicant);
}

static void get(bench_caller *caller, void *data, uint64_t number)
{
    const visit *self = data;

    service_request(self->service, self->token, self->path, NULL);
}

static void time_requests(bench_service *service, double *milliseconds)
{
    service_start(service);
    for (size_t i = 0; i < OSF_COUNT(requests); i++) {
        const char *words[] = {"create-token", "bench", "--user", requests[i].user, NULL};
        visit self = {service, service_command(service, "secret", words), requests[i].path};
        bench_run run = {.work = get, .data = &self, .threads = 1, .seconds = 0.25};
        bench_measure(&run);
        milliseconds[i] = 1000 / run.rate;
    }
    service_stop(service);
}

static void run_store(const char *store, uint64_t size)
{
    bench_service service = service_prepare(store, descriptor);
    osf_configuration *configuration;
    double small[OSF_COUNT(requests)];
    double large[OSF_COUNT(requests)];

    MUST(osf_configuration_load(service.configuration, &configuration, &err));
    for (size_t i = 0; i < OSF_COUNT(requests); i++)
        service_command(&service, NULL, (const char *[]){"add-user", requests[i].user, NULL});
    service_command(&service, NULL, (const char *[]){"set-role", "chief", "administrator", NULL});
    apply(configuration, 0);
    bench_fill(apply, configuration, 1, SMALL, true);
    time_requests(&service, small);
    bench_fill(apply, configuration, SMALL, size, true);
    time_requests(&service, large);
    osf_configuration_free(configuration);
    for (size_t i = 0; i < OSF_COUNT(requests); i++)
        printf("%-6s %-18s %8.2f ms with %d, %8.2f ms with %" PRIu64 "\n", store, requests[i].name, small[i], SMALL,
               large[i], size);
    fflush(stdout);
}

int main(int count, char **arguments)
{
    static const char *const stores[] = {"sqlite", "mysql"};
    long size = count > 1 ? strtol(arguments[1], NULL, 10) : 1000000;

    if (size < SMALL)
        bench_die("the size must be at least %d", SMALL);
    for (size_t i = 0; i < OSF_COUNT(stores); i++)
        if (count < 3 || strcmp(arguments[2], stores[i]) == 0)
            run_store(stores[i], (uint64_t)size);
    return 0;
}
