/*
 * The leave workload. An applicant asks for 2 or 5 days in turn, a manager approves, and HR confirms the longer leave:
 * 2.5 commands an instance, each by a new BaseWorkflow.
 */
#ifndef OSF_BENCH_WORKLOAD_H
#define OSF_BENCH_WORKLOAD_H

#include "tests/bench/bench.h"

/* The descriptor, with its two handlers in BeanShell or as the classes bench.SaveRequest and bench.LongLeave. */
const char *workload_descriptor(bool scripted);

/* A bench_configuration() that has it as "leave". */
osf_configuration *workload_configuration(const char *store, bool scripted);

/* Take request `number` from its start to its end. `caller` may be NULL. */
osf_id workload_run(bench_caller *caller, osf_configuration *configuration, uint64_t number);

/* The same, as the `work` of a bench_run. */
void workload_work(bench_caller *caller, void *configuration, uint64_t number);

#endif
