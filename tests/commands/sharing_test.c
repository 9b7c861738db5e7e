/* One database under two configurations, across restarts, and inside the application's transaction. */
#include "tests/stores/fixture.h"
#include "tests/support/descriptors.h"
#include "tests/support/engine.h"

/* clang-format off */
/* The actions 2 and 3 go back and forth. The action 4 calls "app", counts and stays. */
#define SHUTTLE WORKFLOW(BEGIN STEPS( \
    STEP(1, ACTION(2, "", TO(2)) ACTION(4, PRE(CLASS(function, "app", "") COUNT), TO(1)) ACTION(5, PRE(COUNT), TO(1))) \
    STEP(2, ACTION(3, "", TO(1)))))
#define WITHOUT_STEP_2 WORKFLOW(BEGIN STEPS(STEP(1, ACTION(7, "", TO(1)))))
#define REFUSING WORKFLOW("<initial-actions>" ACTION(1, PRE(CLASS(function, "pure", "")), TO(1)) \
    ACTION(2, PRE(CLASS(function, "app", "")), TO(1)) "</initial-actions>" STEPS(STEP(1, ACTION(7, "", TO(1)))))
/* clang-format on */

static osf_workflow *elsewhere(void)
{
    osf_configuration *own = engine.configuration;

    engine.configuration = engine_another();

    osf_workflow *workflow = as("rival");
    engine.configuration = own;
    return workflow;
}

/* A handler during whose first `interruptions` calls a rival changes the instance. */
typedef struct meddler {
    osf_workflow *rival;
    int interruptions;
    int calls;
} meddler;

static osf_status meddle(osf_context *context, const osf_map *args, void *data)
{
    meddler *self = data;

    if (self->calls++ >= self->interruptions)
        return OSF_OK;
    return osf_workflow_do_action(self->rival, osf_context_entry(context)->id, 5, NULL, NULL);
}

static void add_meddler(meddler *self, unsigned flags)
{
    self->rival = elsewhere();
    assert_ok(osf_configuration_add_function(engine.configuration, "app", meddle, self, flags, &err));
}

static void a_change_made_elsewhere_is_seen_at_once(void **state)
{
    osf_id id = start(SHUTTLE);
    osf_workflow *rival = elsewhere();
    osf_inputs *at_four = with("{}");

    assert_ok(osf_workflow_do_action(rival, id, 2, NULL, &err));
    assert_string_equal(actions_of("bo", id), "3");
    assert_does("bo", id, 3);
    assert_ok(osf_workflow_do_action(rival, id, 2, NULL, &err));
    osf_inputs_set_revision(at_four, 4);
    assert_ok(osf_workflow_do_action(as("bo"), id, 3, at_four, &err));
    assert_ok(osf_workflow_do_action(rival, id, 2, NULL, &err));
    assert_refuses("bo", id, 2, OSF_EACTION, "it has 3 (a3)");
    assert_ok(osf_workflow_set_state(as("bo"), id, OSF_SUSPENDED, NULL, &err));
    assert_ok(osf_workflow_set_state(rival, id, OSF_ACTIVATED, NULL, &err));
    assert_ok(osf_workflow_set_state(as("bo"), id, OSF_SUSPENDED, NULL, &err));
    assert_int_equal(entry_of(id)->state, OSF_SUSPENDED);
}

static void an_earlier_change_elsewhere_is_no_conflict(void **state)
{
    osf_id id = start(SHUTTLE);
    meddler app = {0};

    add_meddler(&app, 0);
    assert_ok(osf_workflow_do_action(app.rival, id, 5, NULL, &err));
    assert_does("bo", id, 4);
    assert_int_equal(app.calls, 1);
    assert_string_equal(variables_of(id), "{'n':2}");
}

static void the_loser_of_a_race_runs_again_if_its_handlers_are_repeatable(void **state)
{
    osf_id id = start(SHUTTLE);
    meddler app = {.interruptions = 3};

    add_meddler(&app, OSF_REPEATABLE);
    assert_does("bo", id, 4);
    assert_int_equal(app.calls, 4);
    assert_string_equal(variables_of(id), "{'n':4}");
}

static void the_loser_of_a_race_never_repeats_an_outside_effect(void **state)
{
    osf_id id = start(SHUTTLE);
    meddler app = {.interruptions = 1};

    add_meddler(&app, 0);
    assert_refuses("bo", id, 4, OSF_ECONFLICT, "somebody else changed");
    assert_int_equal(app.calls, 1);
    assert_string_equal(history_of(id), "1:Done:5:rival");
    assert_does("bo", id, 4);
}

static void versions_and_keys_outlast_a_restart(void **state)
{
    osf_id moves = start(SHUTTLE);
    osf_id stays = start(NULL);
    osf_inputs *once = with("{}");

    osf_inputs_set_idempotency_key(once, "k");
    assert_ok(osf_workflow_do_action(as("bo"), stays, 2, once, &err));
    engine.configuration = engine_another();
    assert_string_equal(actions_of("bo", moves), "2 4 5");
    assert_ok(osf_workflow_do_action(as("bo"), stays, 2, once, &err));

    engine.configuration = engine_another();
    assert_true(start(WITHOUT_STEP_2) > stays);
    assert_string_equal(actions_of("bo", moves), "7");
    assert_int_equal(entry_of(stays)->version, 1);
    assert_does("bo", stays, 3);
    assert_string_equal(actions_of("bo", stays), "7");
    assert_string_equal(history_of(stays), "2:Done:3:bo 1:Done:2:bo");
}

static void a_process_with_an_older_version_follows_the_instance(void **state)
{
    osf_configuration *older = engine.configuration;
    osf_id id = start(SHUTTLE);

    engine.configuration = engine_another();
    define(WITHOUT_STEP_2);
    assert_does("bo", id, 7);
    engine.configuration = older;
    assert_does("bo", id, 7);
    assert_int_equal(entry_of(id)->version, 2);
}

static osf_status refuse(osf_context *context, const osf_map *args, void *rival)
{
    if (osf_context_input(context, "race").type != OSF_NULL)
        OSF_TRY(osf_workflow_initialize(rival, "w", 1, NULL, NULL, NULL));
    return osf_context_reject(context, NULL, "no");
}

static void a_refused_start_gives_back_an_id_that_nobody_knows(void **state)
{
    osf_configuration *own = engine.configuration;

    engine.configuration = engine_another();
    assert_int_equal(start(SHUTTLE), 1);

    osf_configuration *other = engine.configuration;
    assert_ok(osf_configuration_add_function(own, "pure", refuse, as("rival"), OSF_REPEATABLE, &err));
    assert_ok(osf_configuration_add_function(own, "app", refuse, NULL, 0, &err));
    engine.configuration = own;
    define(REFUSING);

    osf_workflow *ann = as("ann");
    engine.configuration = other;
    assert_fails(osf_workflow_initialize(ann, "w", 1, NULL, NULL, &err), OSF_EINPUT, "");
    assert_int_equal(start(NULL), 2);
    assert_fails(osf_workflow_initialize(ann, "w", 2, NULL, NULL, &err), OSF_EINPUT, "");
    assert_int_equal(start(NULL), 4); /* the application saw 3 */
    assert_fails(osf_workflow_initialize(ann, "w", 1, with("{'race':1}"), NULL, &err), OSF_EINPUT, "");
    assert_int_equal(start(NULL), 7); /* the rival took 6 */
}

static int events_heard;

static void count_event(const osf_event *event, void *data)
{
    events_heard++;
}

/* In one transaction of the application's: add a row, act on `id`, fail once, and start another instance. */
static osf_id work_in_transaction(database *db, osf_id id, const char *ending)
{
    osf_workflow *workflow = osf_workflow_new(engine.configuration, "bo");
    osf_entry *entry;
    osf_id started;

    events_heard = 0;
    run_sql(db, "BEGIN");
    run_sql(db, "INSERT INTO requests VALUES (1)");
    assert_ok(osf_workflow_join_transaction(workflow, db->handle, &err));
    assert_ok(osf_workflow_do_action(workflow, id, 2, NULL, &err));
    assert_fails(osf_workflow_do_action(workflow, id, 2, NULL, &err), OSF_EACTION, "");
    assert_ok(osf_workflow_initialize(workflow, "w", 1, NULL, &started, &err));
    assert_ok(osf_workflow_entry(workflow, id, &entry, &err));
    assert_int_equal(((const osf_entry *)kept(entry))->revision, 2);
    assert_string_equal(steps_of(id), "1:Open:ann");
    assert_int_equal(events_heard, 0);
    run_sql(db, ending);
    if (strcmp(ending, "COMMIT") == 0)
        osf_workflow_transaction_committed(workflow);
    osf_workflow_free(workflow);
    return started;
}

static void commands_commit_and_roll_back_with_the_application(void **state)
{
    database db = new_database(engine.store);
    osf_entry *entry;

    engine.properties = db.properties;
    engine.configuration = engine_another();
    assert_ok(osf_configuration_add_listener(engine.configuration, count_event, NULL, &err));
    run_sql(&db, "CREATE TABLE requests (id INT)");

    osf_id id = start(SHUTTLE);
    osf_id started = work_in_transaction(&db, id, "ROLLBACK");
    assert_string_equal(run_sql(&db, "SELECT COUNT(*) FROM requests"), "0");
    assert_int_equal(events_heard, 0);
    assert_string_equal(history_of(id), "");
    assert_fails(osf_workflow_entry(as(NULL), started, &entry, &err), OSF_ENOTFOUND, "");

    started = work_in_transaction(&db, id, "COMMIT");
    assert_string_equal(run_sql(&db, "SELECT COUNT(*) FROM requests"), "1");
    assert_int_equal(events_heard, 4); /* left and entered; started and entered */
    assert_string_equal(steps_of(started), "1:Open:bo");
    assert_does("bo", id, 3);
    close_database(&db);
}

static void a_version_first_used_in_a_transaction_survives_its_rollback(void **state)
{
    database db = new_database(engine.store);
    const char *list = test_write("list.xml", "<workflows><workflow name='w' location='w.xml'/></workflows>");
    osf_transfer_counts counts;
    osf_id id;

    test_write("w.xml", SHUTTLE);
    engine.properties = db.properties;

    osf_configuration *own = engine.configuration = engine_another();
    assert_ok(osf_configuration_add_factory(own, "xml", (const char *const[]){"resource", list, NULL}, &err));
    for (int commits = 0; commits < 3; commits++) {
        osf_workflow *workflow = osf_workflow_new(engine.configuration = own, "bo");
        run_sql(&db, "BEGIN");
        assert_ok(osf_workflow_join_transaction(workflow, db.handle, &err));
        assert_ok(osf_workflow_initialize(workflow, "w", 1, NULL, &id, &err));
        assert_ok(osf_workflow_do_action(workflow, id, 2, NULL, &err));
        run_sql(&db, commits ? "COMMIT" : "ROLLBACK");
        osf_workflow_free(workflow);
        engine.configuration = engine_another();
        define(WITHOUT_STEP_2); /* on SQLite, under the number that was rolled back */
    }
    assert_string_equal(actions_of("bo", id), "3");
    assert_ok(osf_store_verify(engine.configuration, NULL, &counts, &err));
    assert_int_equal(counts.definitions, strcmp(engine.store, "sqlite") == 0 ? 3 : 2); /* none is saved over and over */
    close_database(&db);
}

static void a_workflow_that_failed_to_join_does_nothing(void **state)
{
    osf_id id = start(SHUTTLE);
    osf_workflow *workflow = as("bo");

    assert_fails(osf_workflow_join_transaction(workflow, NULL, &err), OSF_EARGUMENT, "not NULL");
    assert_fails(osf_workflow_do_action(workflow, id, 2, NULL, &err), OSF_EARGUMENT, "failed to join");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(a_change_made_elsewhere_is_seen_at_once),
        ENGINE_TEST(an_earlier_change_elsewhere_is_no_conflict),
        ENGINE_TEST(the_loser_of_a_race_runs_again_if_its_handlers_are_repeatable),
        ENGINE_TEST(the_loser_of_a_race_never_repeats_an_outside_effect),
        ENGINE_TEST(versions_and_keys_outlast_a_restart),
        ENGINE_TEST(a_process_with_an_older_version_follows_the_instance),
        ENGINE_TEST(commands_commit_and_roll_back_with_the_application),
        ENGINE_TEST(a_version_first_used_in_a_transaction_survives_its_rollback),
        ENGINE_TEST(a_refused_start_gives_back_an_id_that_nobody_knows),
        ENGINE_TEST(a_workflow_that_failed_to_join_does_nothing),
    };

    return RUN_ON_SQL_STORES(tests);
}
