/* Many instances: the memory that they take, and copying and purging them. bulk [COMMANDS on each SQL store] */
#include "tests/bench/workload.h"
#include "tests/support/stores.h"

#include <stdio.h>
#include <stdlib.h>

static void time_copy_and_purge(osf_configuration *from, int instances, const char *store)
{
    osf_configuration *to = bench_configuration(store);
    double began = bench_clock();

    MUST(osf_store_copy(from, to, NULL, NULL, &err));
    double copied = bench_clock();
    MUST(osf_store_purge(to, INT64_MAX, false, NULL, NULL, &err));
    printf("%-6s %6d instances: copy %.0f/s, purge %.0f/s\n", store, instances, instances / (copied - began),
           instances / (bench_clock() - copied));
    osf_configuration_free(to);
}

static void work_on(int instances)
{
    osf_configuration *configuration = workload_configuration("memory", false);
    size_t before = bench_heap();

    for (int i = 0; i < instances; i++)
        workload_run(NULL, configuration, (uint64_t)i);
    printf("memory %6d instances: %zu bytes each\n", instances, (bench_heap() - before) / (size_t)instances);
    for (size_t i = 0; i < TEST_STORE_COUNT; i++)
        time_copy_and_purge(configuration, instances, test_store_classes[i]);
    osf_configuration_free(configuration);
}

static void watch_heap(const char *store, double commands)
{
    osf_configuration *configuration = workload_configuration(store, false);
    bench_run run = {.work = workload_work, .data = configuration, .threads = 16, .seconds = 1};
    double done = 0;

    printf("%-6s heap after", store);
    for (int quarter = 1; quarter <= 4; quarter++) {
        while (done < commands * quarter / 4) {
            bench_measure(&run);
            done += run.rate * run.seconds * 2.5;
        }
        printf("  %.0fk commands: %zu kB", done / 1000, bench_heap() / 1000);
    }
    putchar('\n');
    osf_configuration_free(configuration);
}

int main(int count, char **arguments)
{
    for (int instances = 1000; instances <= 100000; instances *= 10)
        work_on(instances);
    for (size_t i = 1; i < TEST_STORE_COUNT; i++)
        watch_heap(test_store_classes[i], count > 1 ? strtod(arguments[1], NULL) : 2e6);
    return 0;
}
