/* Shorthand for the tests of jobs. */
#ifndef OSF_TESTS_JOBS_FIXTURE_H
#define OSF_TESTS_JOBS_FIXTURE_H

#include "tests/support/descriptors.h"
#include "tests/support/engine.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
#define FORMAT(...) osf_arena_format(test_arena(), __VA_ARGS__)

/* clang-format off */
/* Starting runs `functions`. Trigger 1 runs `trigger`, action 2 loops with `looping`, and action 3 finishes. */
#define JOBS_WITH(functions, trigger, looping) WORKFLOW(TRIGGER(1, trigger) INITIAL(ACTION(1, PRE(functions), TO(1))) \
    STEPS(STEP(1, ACTION(2, looping, TO(1)) FINISH(3, "", TO(1)))))
#define JOBS(functions, trigger) JOBS_WITH(functions, trigger, "")
#define CALL(name, args) CLASS(function, name, args)
#define SCHEDULE(args) CALL("ScheduleJob", ARG("triggerId", "1") args)
/* clang-format on */

/* Move the clock on, run what is due, and check how many jobs were done and how many failed. */
#define assert_runs(milliseconds, wanted_done, wanted_failed) \
    do { \
        osf_job_counts counts; \
        engine.now += (milliseconds); \
        assert_ok(osf_configuration_run_jobs(engine.configuration, 0, &counts, &err)); \
        assert_int_equal(counts.done, wanted_done); \
        assert_int_equal(counts.failed, wanted_failed); \
    } while (0)

static inline const osf_job *only_job(osf_id id)
{
    osf_jobs jobs = snapshot_of(id)->jobs;

    assert_int_equal(jobs.count, 1);
    return jobs.items[0];
}

#endif
