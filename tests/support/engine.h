/*
 * An engine for one test, and its instances as short text. What these functions hand out lasts until engine_stop().
 * For the main thread.
 */
#ifndef OSF_TESTS_ENGINE_H
#define OSF_TESTS_ENGINE_H

#include "tests/support/stores.h"
#include "tests/support/test.h"

#define ENGINE_START_TIME 1800000000000

typedef struct test_engine {
    osf_configuration *configuration; /* the one that the functions below use; a test may point it at another */
    const char *store;                /* "memory" unless set before engine_start() */
    const char *const *properties;
    osf_time now; /* what the clock says; it moves only when a test moves it */
} test_engine;

extern test_engine engine;

/* cmocka's set-up and tear-down: a configuration on a new database. */
int engine_start(void **state);
int engine_stop(void **state);
#define ENGINE_TEST(test) cmocka_unit_test_setup_teardown(test, engine_start, engine_stop)

/* Another configuration on the same database, as a second process or a restart has, with nothing defined. */
osf_configuration *engine_another(void);

/* For main(): run the array `tests` on each store, or on each that outlives its configuration. */
#define RUN_ON_ALL_STORES(tests) engine_run(tests, OSF_COUNT(tests), 0)
#define RUN_ON_SQL_STORES(tests) engine_run(tests, OSF_COUNT(tests), 1)
int engine_run(const struct CMUnitTest *tests, size_t count, size_t first_store);

/* Make `source` the newest version of the workflow "w". */
osf_status try_define(const char *source, osf_error **err);
void define(const char *source);

/* Define "w", unless `source` is NULL, and start it as ann with its only initial action. */
osf_id start(const char *source);

/* A caller, such as "bo", or "bo:hr,staff" with groups; NULL is the application. */
osf_workflow *as(const char *caller);

/* Inputs from a JSON object, in which ' stands for ". */
osf_inputs *with(const char *json);

#define assert_does(caller, id, action) assert_ok(osf_workflow_do_action(as(caller), id, action, NULL, &err))
#define assert_refuses(caller, id, action, status, message_part) \
    assert_fails(osf_workflow_do_action(as(caller), id, action, NULL, &err), status, message_part)

/* Have engine_stop() release a result. Returns it. */
const void *kept(const void *result);

const osf_snapshot *snapshot_of(osf_id id);
const osf_entry *entry_of(osf_id id);

/* "STEP:STATUS:OWNER ...", oldest first. Here and below, - stands for what is absent. */
const char *steps_of(osf_id id);

/* "STEP:STATUS:ACTION:CALLER ...", newest first. */
const char *history_of(osf_id id);

/* The ids of the available actions: "2 3". */
const char *actions_of(const char *caller, osf_id id);

/* JSON, with ' for ". */
const char *json_of(osf_value value);
const char *variables_of(osf_id id);

/* The variable `name`, which must be text. */
const char *text_of(osf_id id, const char *name);

#endif
