/*
 * How the cost of an inbox page, a look-up by key and a command grows with the store:
 * scale [--size N] [--seconds N] [--only STORE]
 *
 * One instance in four waits, for one of two managers; the rest have ended. Keys and places are random.
 * A hot command works on the same 250 instances at both sizes. A random one also shows what the caches no longer hold.
 */
#include "tests/bench/bench.h"
#include "tests/support/descriptors.h"
#include "tests/support/stores.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { SMALL = 1000, ONE_IN = 4, APPLICANTS = 7, TEXT_SIZE = 32 };

/* clang-format off */
static const char descriptor[] = WORKFLOW(
    INITIAL(ACTION(1, "", TO_OWNER(1, "${manager}")) FINISH(3, "", TO(2)))
    STEPS(STEP(1, ACTION(2, "", TO_OWNER(1, "${context.caller}"))) "<step id='2' name='Granted'/>"));
/* clang-format on */

typedef struct stock {
    osf_configuration *configuration;
    osf_id *waiting;
    uint64_t size;
} stock;

static const char *manager_of(uint64_t place)
{
    return place % 2 ? "bo" : "cy";
}

static uint64_t scatter(uint64_t number, uint64_t bound)
{
    return (number * UINT64_C(0x9E3779B97F4A7C15) >> 32) % bound;
}

static void apply(void *data, uint64_t number)
{
    const stock *self = data;
    osf_inputs *inputs = osf_inputs_new();
    char text[TEXT_SIZE];
    osf_id id;

    snprintf(text, sizeof text, "user%" PRIu64, number % APPLICANTS);
    osf_workflow *applicant = osf_workflow_new(self->configuration, text);
    snprintf(text, sizeof text, "key-%" PRIu64, number);
    osf_inputs_set_business_key(inputs, text);
    osf_inputs_set(inputs, "manager", osf_text(manager_of(number / ONE_IN)));
    MUST(osf_workflow_initialize(applicant, "leave", number % ONE_IN ? 3 : 1, inputs, &id, &err));
    if (number % ONE_IN == 0)
        self->waiting[number / ONE_IN] = id;
    osf_inputs_free(inputs);
    osf_workflow_free(applicant);
}

static void grow(stock *self, uint64_t size)
{
    bench_fill(apply, self, self->size, size, osf_configuration_is_durable(self->configuration));
    self->size = size;
}

static void read_inbox(const stock *self, const char *after)
{
    osf_workflow *manager = osf_workflow_new(self->configuration, "bo");
    osf_inbox *page;

    MUST(osf_workflow_inbox(manager, after, 0, &page, &err));
    if (page->count != OSF_PAGE_DEFAULT)
        bench_die("the page of the inbox has %zu items", page->count);
    osf_free(page);
    osf_workflow_free(manager);
}

static void first_page(bench_caller *caller, void *data, uint64_t number)
{
    read_inbox(data, NULL);
}

static void later_page(bench_caller *caller, void *data, uint64_t number)
{
    const stock *self = data;
    char after[TEXT_SIZE];

    snprintf(after, sizeof after, "%" PRIu64 ":0", self->size / 4 + scatter(number, self->size / 8));
    read_inbox(self, after);
}

static void own_page(bench_caller *caller, void *data, uint64_t number)
{
    const stock *self = data;
    osf_workflow *applicant = osf_workflow_new(self->configuration, "user1");
    osf_matches *page;
    char after[TEXT_SIZE];

    snprintf(after, sizeof after, "%" PRIu64, self->size / 2 + scatter(number, self->size / 8));
    MUST(osf_workflow_mine(applicant, OSF_STARTED_OR_HANDLED, after, 0, &page, &err));
    if (page->count != OSF_PAGE_DEFAULT)
        bench_die("the applicant's page has %zu instances", page->count);
    osf_free(page);
    osf_workflow_free(applicant);
}

static void look_up(bench_caller *caller, void *data, uint64_t number)
{
    const stock *self = data;
    osf_workflow *application = osf_workflow_new(self->configuration, NULL);
    osf_query *query = osf_query_new();
    osf_matches *found;
    char key[TEXT_SIZE];

    snprintf(key, sizeof key, "key-%" PRIu64, scatter(number, self->size));
    osf_query_where(query, "business-key", OSF_EQUAL, osf_text(key));
    MUST(osf_workflow_query(application, query, NULL, 0, &found, &err));
    if (found->count != 1)
        bench_die("%s has %zu instances", key, found->count);
    osf_free(found);
    osf_query_free(query);
    osf_workflow_free(application);
}

static void act(const stock *self, uint64_t place)
{
    osf_workflow *manager = osf_workflow_new(self->configuration, manager_of(place));

    MUST(osf_workflow_do_action(manager, self->waiting[place], 2, NULL, &err));
    osf_workflow_free(manager);
}

static void hot_command(bench_caller *caller, void *data, uint64_t number)
{
    const stock *self = data;

    act(self, self->size / ONE_IN - 1 - scatter(number, SMALL / ONE_IN));
}

static void random_command(bench_caller *caller, void *data, uint64_t number)
{
    const stock *self = data;

    act(self, scatter(number, self->size / ONE_IN));
}

static const struct {
    const char *name;
    void (*work)(bench_caller *caller, void *data, uint64_t number);
} measures[] = {
    {"first inbox page", first_page}, {"later inbox page", later_page}, {"look-up by key", look_up},
    {"page of mine", own_page},       {"hot command", hot_command},     {"random command", random_command},
};

static double microseconds(stock *self, size_t measure, double seconds)
{
    bench_run run = {.work = measures[measure].work, .data = self, .threads = 1, .seconds = seconds};

    run.work(NULL, self, 0); /* which may build an index */
    bench_measure(&run);
    return 1e6 / run.rate;
}

static void run_store(const char *store, uint64_t size, double seconds)
{
    stock self = {.configuration = bench_configuration(store), .waiting = calloc(size / ONE_IN + 1, sizeof(osf_id))};
    double small[sizeof measures / sizeof *measures];
    size_t count = sizeof small / sizeof *small;

    if (!self.waiting)
        bench_die("out of memory");
    bench_define(self.configuration, "leave", descriptor);
    grow(&self, SMALL);
    for (size_t i = 0; i < count; i++)
        small[i] = microseconds(&self, i, seconds);
    grow(&self, size);
    for (size_t i = 0; i < count; i++) {
        double large = microseconds(&self, i, seconds);
        printf("%-6s %-16s %9.2f us with %d, %9.2f us with %" PRIu64 ": %.2fx\n", store, measures[i].name, small[i],
               SMALL, large, size, large / small[i]);
    }
    fflush(stdout);
    osf_configuration_free(self.configuration);
    free(self.waiting);
}

int main(int count, char **arguments)
{
    static const struct option options[] = {{"size", required_argument, NULL, 'n'},
                                            {"seconds", required_argument, NULL, 's'},
                                            {"only", required_argument, NULL, 'o'},
                                            {0}};
    long size = 1000000;
    double seconds = 1;
    const char *only = NULL;

    for (int option; (option = getopt_long(count, arguments, "", options, NULL)) != -1;) {
        if (option == 'n')
            size = strtol(optarg, NULL, 10);
        else if (option == 's')
            seconds = strtod(optarg, NULL);
        else if (option == 'o')
            only = optarg;
        else
            return 2;
    }
    if (size < SMALL)
        bench_die("the size must be at least %d", SMALL);
    for (size_t i = 0; i < TEST_STORE_COUNT; i++)
        if (!only || strcmp(only, test_store_classes[i]) == 0)
            run_store(test_store_classes[i], (uint64_t)size, seconds);
    return 0;
}
