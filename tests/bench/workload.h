/*
 * The leave workload. An applicant asks for 2 or 5 days in turn, a manager approves, and HR confirms the longer leave:
 * 2.5 commands an instance, each by a new BaseWorkflow.
 */
#ifndef OSF_BENCH_WORKLOAD_H
#define OSF_BENCH_WORKLOAD_H

#include "tests/bench/bench.h"

/* The descriptor, with its two handlers in BeanShell or as the classes bench.SaveRequest and bench.LongLeave. */
const char *workload_descriptor(bool scripted);

/* Define it as "leave"; or make a bench_configuration() that has it. */
void workload_define(osf_configuration *configuration, bool scripted);
osf_configuration *workload_configuration(const char *store, bool scripted);

/* Who makes and who approves request `number`, and its inputs. */
const char *workload_user(uint64_t number);
const char *workload_manager(uint64_t number);
osf_inputs *workload_inputs(const char *manager, int64_t days);

/* Take request `number` from its start to its end. `caller` may be NULL. */
osf_id workload_run(bench_caller *caller, osf_configuration *configuration, uint64_t number);

/* The same, as the `work` of a bench_run. */
void workload_work(bench_caller *caller, void *configuration, uint64_t number);

#endif
