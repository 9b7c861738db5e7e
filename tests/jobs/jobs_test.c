/* Timers, failures, leases, outside workers and executors, on every store. */
#include "lib/kernel/jobs.h"
#include "tests/jobs/fixture.h"
#include "tests/program/shell.h"

#include <sqlite3.h>
#include <stdatomic.h>
#include <unistd.h>

#define EFFECT CALL("Effect", "")
#define AFTER(milliseconds) ARG("startOffset", #milliseconds)
#define NAMED ARG("triggerName", "t") ARG("groupName", "g")
#define EXTERNAL CALL("ExternalJob", ARG("topic", "pay") ARG("actionId", "3") ARG("sum", " 12 "))

enum { HOUR = 3600000, LEASE = 300000, PATIENCE_MS = 20000 };

static atomic_int effects;
static atomic_bool failing;
static void (*meanwhile)(void);

/* A handler that is not repeatable. */
static osf_status effect(osf_context *context, const osf_map *args, void *data)
{
    void (*interruption)(void) = meanwhile;

    effects++;
    if (interruption) {
        meanwhile = NULL;
        interruption();
    }
    if (failing)
        return osf_context_fail(context, OSF_EHANDLER, "the printer is on fire");
    return osf_context_set_variable(context, "n", osf_int(osf_value_int(osf_context_variable(context, "n"), 0) + 1));
}

static osf_configuration *with_effect(osf_configuration *configuration)
{
    effects = 0;
    failing = false;
    assert_ok(osf_configuration_add_function(configuration, "Effect", effect, NULL, 0, &err));
    return configuration;
}

static const osf_jobs *parked(osf_id after, size_t limit)
{
    osf_jobs *jobs;

    assert_ok(osf_workflow_parked_jobs(as(NULL), after, limit, &jobs, &err));
    return kept(jobs);
}

static const osf_jobs *fetch(const char *topic, const char *worker, size_t limit)
{
    osf_jobs *jobs;

    assert_ok(osf_workflow_fetch_jobs(as(NULL), topic, worker, limit, 0, &jobs, &err));
    return kept(jobs);
}

static void a_timer_fires_when_due_in_one_commit_as_its_user(void **state)
{
    osf_id id =
        start(JOBS(SCHEDULE(AFTER(5000)), SCRIPT(function, "propertySet.setString(\"by\", context.getCaller())")));

    assert_runs(4999, 0, 0);
    assert_runs(1, 1, 0);
    assert_runs(HOUR, 0, 0);
    assert_string_equal(text_of(id, "by"), "ann");
    assert_int_equal(entry_of(id)->revision, 2);
}

static void repeats_keep_their_beat_and_skip_what_was_missed(void **state)
{
    osf_id id = start(JOBS(SCHEDULE(ARG("repeat", "3") ARG("repeatDelay", "1000")), COUNT));

    assert_runs(0, 1, 0);
    assert_runs(1300, 1, 0);
    assert_int_equal(only_job(id)->due, ENGINE_START_TIME + 2000);
    assert_runs(10000, 1, 0);
    assert_int_equal(only_job(id)->due, ENGINE_START_TIME + 12000);
    assert_runs(700, 1, 0);
    assert_runs(HOUR, 0, 0);

    start(JOBS(SCHEDULE(ARG("repeat", "REPEAT_INDEFINITELY") ARG("repeatDelay", "1 hour") ARG("endOffset", "PT90M")),
               COUNT));
    assert_runs(0, 1, 0);
    assert_runs(HOUR, 1, 0);
    assert_runs(HOUR, 0, 0);
}

static void cron_runs_until_it_is_unscheduled(void **state)
{
    osf_id id = start(JOBS_WITH(SCHEDULE(NAMED AFTER(1)) SCHEDULE(NAMED ARG("cronExpression", "0 0 * * * ?")), COUNT,
                                PRE(CALL("UnscheduleJob", NAMED))));

    assert_string_equal(only_job(id)->name, "g/t");
    assert_runs(HOUR, 1, 0);
    assert_runs(HOUR, 1, 0);
    assert_does("ann", id, 2);
    assert_runs(HOUR, 0, 0);

    id = start(JOBS(SCHEDULE(NAMED ARG("cronExpression", "0 0 * * * ?")), CALL("UnscheduleJob", NAMED)));
    assert_runs(HOUR, 1, 0);
    assert_int_equal(snapshot_of(id)->jobs.count, 0);
}

static void wrong_arguments_fail_the_command(void **state)
{
    static const char *const rows[][2] = {
        {JOBS(SCHEDULE(ARG("cronExpression", "0 9 * * 1")), COUNT), "six or seven fields"},
        {JOBS(SCHEDULE(ARG("cronExpression", "0 0 0 1 1 ? 2001")), COUNT), "no time to come"},
        {JOBS(SCHEDULE(ARG("repeat", "2")), COUNT), "repeatDelay above 0"},
        {JOBS(SCHEDULE(AFTER(soon)), COUNT), "neither milliseconds nor a duration"},
        {JOBS(SCHEDULE(ARG("actionId", "2")), COUNT), "either"},
        {JOBS(CALL("ExternalJob", ARG("topic", "*parked") ARG("triggerId", "1")), COUNT), "start with *"},
        {JOBS(CALL("CallWebhook", ARG("webhook", "hr")), COUNT), "no <webhook name=\"hr\">"},
        {JOBS(CALL("SendEmail", ARG("to", "a@example.org&#13;&#10;RCPT TO:x")), COUNT), "not a mail address"}};

    for (size_t i = 0; i < OSF_COUNT(rows); i++) {
        define(rows[i][0]);
        assert_fails(osf_workflow_initialize(as("ann"), "w", 1, NULL, NULL, &err), OSF_EHANDLER, rows[i][1]);
    }
}

static void jobs_wait_while_suspended_and_end_with_their_instance(void **state)
{
    osf_id id =
        start(JOBS(SCHEDULE(AFTER(1)) SCHEDULE(AFTER(10)) SCHEDULE(AFTER(10) ARG("outlivesInstance", "true")), COUNT));

    assert_ok(osf_workflow_set_state(as(NULL), id, OSF_SUSPENDED, NULL, &err));
    assert_runs(1, 0, 0);
    assert_ok(osf_workflow_set_state(as(NULL), id, OSF_ACTIVATED, NULL, &err));
    assert_runs(0, 1, 0);
    assert_does("ann", id, 3);
    assert_runs(HOUR, 1, 0);
}

static void a_failing_job_backs_off_and_is_parked_until_retried(void **state)
{
    assert_ok(osf_configuration_set_jobs(with_effect(engine.configuration), LIST("attempts", "3"), &err));
    failing = true;

    osf_id id = start(JOBS(SCHEDULE(""), EFFECT));
    assert_fails(osf_workflow_retry_job(as(NULL), id, only_job(id)->id, NULL, &err), OSF_ESTATE, "has not failed");
    assert_runs(0, 0, 1);
    assert_runs(9999, 0, 0);
    assert_runs(1, 0, 1);
    assert_runs(19999, 0, 0);
    assert_int_equal(parked(0, 10)->count, 0);
    assert_runs(1, 0, 1);
    assert_runs(100L * HOUR, 0, 0);
    assert_int_equal(effects, 3);

    const osf_job *job = parked(0, 10)->items[0];
    assert_int_equal(job->attempts, 3);
    assert_contains(job->error, "the printer is on fire");
    failing = false;
    assert_ok(osf_workflow_retry_job(as(NULL), id, job->id, NULL, &err));
    assert_int_equal(parked(0, 10)->count, 0);
    assert_runs(0, 1, 0);
    assert_string_equal(variables_of(id), "{'n':1}");
}

static void parked_jobs_are_paged_and_deleted(void **state)
{
    assert_ok(osf_configuration_set_jobs(engine.configuration, LIST("attempts", "1"), &err));

    osf_id first = start(JOBS(SCHEDULE(""), CALL("Missing", "")));
    osf_id second = start(NULL);
    assert_runs(0, 0, 2);
    assert_int_equal(parked(0, 1)->count, 1);
    assert_int_equal(parked(first, 1)->items[0]->instance, second);
    assert_contains(only_job(first)->error, "no function \"Missing\"");
    assert_ok(osf_workflow_delete_job(as(NULL), first, only_job(first)->id, NULL, &err));
    assert_int_equal(parked(0, 1)->items[0]->instance, second);
}

static void the_queue_stays_in_order_through_changes(void **state)
{
    enum { TIMERS = 150 };
    osf_id ids[TIMERS];
    osf_job_counts some;

    define(JOBS(SCHEDULE(ARG("startOffset", "${wait}")), COUNT));
    for (int i = 0; i < TIMERS; i++)
        assert_ok(
            osf_workflow_initialize(as("ann"), "w", 1, with(FORMAT("{'wait':%d}", 1 + i * 7 % 5)), &ids[i], &err));
    for (int i = 0; i < TIMERS; i += 5)
        assert_does("ann", ids[i], 3);
    assert_runs(1, 0, 0);
    engine.now += 3;
    assert_ok(osf_configuration_run_jobs(engine.configuration, 2, &some, &err));
    assert_int_equal(some.done, 2);
    assert_string_equal(variables_of(ids[8]), "{'n':1}");
    assert_runs(0, 88, 0);
    assert_runs(1, 30, 0);
}

static void an_outside_worker_fetches_fails_and_completes(void **state)
{
    osf_id id = start(JOBS(EXTERNAL, COUNT));

    assert_runs(0, 0, 0);
    assert_int_equal(fetch("Pay", "a", 5)->count, 0);

    const osf_job *job = fetch("pay", "a", 5)->items[0];
    assert_string_equal(json_of(osf_map_value((osf_map *)job->input)), "{'sum':'12'}");
    assert_int_equal(fetch("pay", "b", 5)->count, 0);
    assert_ok(osf_workflow_fail_job(as(NULL), id, job->id, "a", "no funds", false, NULL, &err));
    assert_int_equal(fetch("pay", "a", 5)->count, 0);
    engine.now += 10000;
    assert_string_equal(fetch("pay", "a", 5)->items[0]->error, "no funds");
    engine.now += LEASE;
    assert_int_equal(fetch("pay", "b", 5)->items[0]->attempts, 3);
    assert_fails(osf_workflow_complete_job(as(NULL), id, job->id, "a", NULL, &err), OSF_ECONFLICT, "not leased to a");
    assert_ok(osf_workflow_complete_job(as(NULL), id, job->id, "b", with("{'paid':true}"), &err));
    assert_int_equal(entry_of(id)->state, OSF_COMPLETED);
    assert_string_equal(variables_of(id), "{'paid':true}");
    assert_fails(osf_workflow_complete_job(as(NULL), id, job->id, "b", NULL, &err), OSF_EACTION, "has no job");
}

#define PAY(name, next) \
    "<custom name='" name "' class='osflow.ExternalJob'><field name='topic'><string value='pay'/></field>" \
    "<transition to='" next "'/></custom>"

static void a_token_goes_on_when_its_job_is_done_and_drops_it_by_leaving(void **state)
{
    osf_id id = start("<process name='w' xmlns='http://jbpm.org/4.4/jpdl'><start><transition to='a'/></start>" PAY(
        "a", "b") PAY("b", "c") "<state name='c'/></process>");
    const osf_job *job = fetch("pay", "a", 1)->items[0];
    assert_ok(osf_workflow_complete_job(as(NULL), id, job->id, "a", with("{'paid':true}"), &err));
    assert_string_equal(snapshot_of(id)->steps.items[0]->name, "b");
    assert_string_equal(variables_of(id), "{'paid':true}");
    assert_int_equal(snapshot_of(id)->jobs.count, 1);
    assert_ok(osf_workflow_signal(as(NULL), id, NULL, NULL, NULL, NULL, &err));
    assert_int_equal(snapshot_of(id)->jobs.count, 0);
}

static const char *call(const char *request)
{
    char *reply;

    assert_int_equal(osf_call(engine.configuration, request, &reply), OSF_OK);
    return kept(reply);
}

static void operations_reach_jobs_and_a_lost_last_lease_parks(void **state)
{
    assert_ok(osf_configuration_set_jobs(engine.configuration, LIST("attempts", "1"), &err));
    start(JOBS(EXTERNAL EXTERNAL SCHEDULE(""), COUNT));
    assert_contains(call("{\"op\":\"run-jobs\"}"), "\"done\":1");
    assert_contains(call("{\"op\":\"fetch-jobs\",\"topic\":\"pay\",\"worker\":\"a\",\"lease\":1}"),
                    "{\"sum\":\"12\"}}]");
    engine.now += 1000;
    assert_int_equal(fetch("pay", "b", 5)->items[0]->id, 2);
    assert_contains(call("{\"op\":\"parked-jobs\"}"), "its lease ran out");
    call("{\"op\":\"fail-job\",\"id\":1,\"job\":2,\"worker\":\"b\",\"message\":\"no\",\"park\":true}");
    call("{\"op\":\"delete-job\",\"id\":1,\"job\":1}");
    call("{\"op\":\"retry-job\",\"id\":1,\"job\":2}");
    assert_int_equal(fetch("pay", "c", 5)->count, 1);
    call("{\"op\":\"complete-job\",\"id\":1,\"job\":2,\"worker\":\"c\"}");
    assert_int_equal(entry_of(1)->state, OSF_COMPLETED);
}

static _Atomic osf_time shared_now;

static osf_time read_shared_clock(void *data)
{
    return shared_now;
}

/* It polls so seldom that only a wake-up can make it work. */
static osf_executor *start_executor(osf_configuration *configuration)
{
    osf_executor *executor;

    osf_configuration_set_clock(configuration, read_shared_clock, NULL);
    assert_ok(osf_configuration_set_jobs(configuration, LIST("poll-interval", "3600000"), &err));
    assert_ok(osf_executor_start(configuration, 3, &executor, &err));
    return executor;
}

static void await_effects(int count)
{
    for (int waited = 0; effects < count && waited < PATIENCE_MS; waited++)
        usleep(1000);
}

static osf_status let_a_rival_fetch_first(osf_interception *command, void *has_come, osf_error **err)
{
    if (strcmp(command->verb, "fetch-jobs") == 0 && !*(bool *)has_come) {
        *(bool *)has_come = true;
        assert_int_equal(fetch("pay", "rival", 1)->items[0]->instance, 1);
    }
    return osf_interception_proceed(command, err);
}

static void a_worker_who_meets_a_rival_still_gets_all_the_rest(void **state)
{
    static bool has_come;

    has_come = false;
    assert_ok(osf_configuration_add_interceptor(engine.configuration, let_a_rival_fetch_first, &has_come, &err));
    define(JOBS(EXTERNAL, COUNT));
    for (int i = 0; i < 5; i++)
        start(NULL);
    assert_int_equal(fetch("pay", "a", 0)->count, 4);
    assert_int_equal(fetch("pay", "b", 0)->count, 0);
}

static void an_executor_wakes_for_commits_and_for_its_alarm(void **state)
{
    osf_executor *executor = start_executor(with_effect(engine.configuration));
    osf_executor *second;

    shared_now = ENGINE_START_TIME;
    assert_fails(osf_executor_start(engine.configuration, 1, &second, &err), OSF_ESTATE, "already");

    osf_id id = start(JOBS(SCHEDULE("") SCHEDULE("") SCHEDULE(AFTER(20)) SCHEDULE(AFTER(9000000)), EFFECT));
    await_effects(2);
    shared_now += 20;
    await_effects(3);
    shared_now += 9000000;
    osf_executor_wake(executor);
    await_effects(4);
    osf_executor_stop(executor);
    assert_string_equal(variables_of(id), "{'n':4}");
}

static void rival_executors_run_each_handler_once(void **state)
{
    enum { INSTANCES = 25, RIVALS = 3 };
    osf_configuration *rivals[RIVALS];
    osf_executor *executors[RIVALS];

    define(JOBS(SCHEDULE("") SCHEDULE(""), EFFECT));
    for (int i = 0; i < INSTANCES; i++)
        start(NULL);
    shared_now = engine.now;
    for (int i = 0; i < RIVALS; i++)
        rivals[i] = with_effect(engine_another());
    for (int i = 0; i < RIVALS; i++)
        executors[i] = start_executor(rivals[i]);
    await_effects(2 * INSTANCES);
    for (int i = 0; i < RIVALS; i++)
        osf_executor_stop(executors[i]);
    assert_int_equal(effects, 2 * INSTANCES);
    for (osf_id id = 1; id <= INSTANCES; id++)
        assert_string_equal(variables_of(id), "{'n':2}");
}

static void outlast_the_lease(void)
{
    engine.configuration = with_effect(engine_another());
    assert_runs(LEASE - 1, 0, 0);
    assert_runs(1, 2, 0);
}

static void a_lease_holds_the_instance_until_it_runs_out(void **state)
{
    with_effect(engine.configuration);

    osf_id id = start(JOBS(SCHEDULE("") SCHEDULE(""), EFFECT));
    meanwhile = outlast_the_lease;
    assert_runs(0, 0, 0);
    assert_string_equal(variables_of(id), "{'n':2}");
}

static void a_damaged_instance_holds_up_no_other(void **state)
{
    osf_job_counts counts;
    osf_jobs *jobs;
    sqlite3 *database;

    start(JOBS(EXTERNAL SCHEDULE(""), COUNT));
    start(NULL);
    assert_int_equal(sqlite3_open(test_store_property(engine.properties, "path"), &database), SQLITE_OK);
    assert_int_equal(sqlite3_exec(database, "UPDATE osf_instance SET live='?' WHERE id=1", NULL, NULL, NULL),
                     SQLITE_OK);
    sqlite3_close(database);
    engine.configuration = engine_another();
    assert_fails(osf_configuration_run_jobs(engine.configuration, 0, &counts, &err), OSF_ESTORE, "damaged");
    assert_int_equal(counts.done, 1);
    assert_int_equal(fetch("pay", "a", 5)->items[0]->instance, 2);
    assert_fails(osf_workflow_fetch_jobs(as(NULL), "pay", "a", 5, 0, &jobs, &err), OSF_ESTORE, "damaged");
}

/* The worker is the built program, on the real clock. */
static void the_worker_runs_jobs_and_stops_on_sigterm(void **state)
{
    const char *path =
        test_write("osworkflow.xml", FORMAT("<osworkflow><persistence class='sqlite'><property key='path' "
                                            "value='%s'/></persistence><jobs><property "
                                            "key='poll-interval' value='10'/></jobs></osworkflow>",
                                            test_store_property(engine.properties, "path")));

    assert_int_equal(shell_start_empty(state), 0);
    test_write("workflows.xml", "<workflows/>");
    engine.now = 1000;
    start(JOBS(SCHEDULE(""), COUNT));
    shell_run(0,
              FORMAT("export OSFLOW_CONFIG='%s'; osflow worker & worker=$!; tries=0\n"
                     "until osflow show 1 --json | grep -q '\"n\":1' || [ $((tries += 1)) = 200 ]; do sleep .05; done\n"
                     "kill -TERM $worker; wait $worker",
                     path));
    assert_string_equal(variables_of(1), "{'n':1}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(a_timer_fires_when_due_in_one_commit_as_its_user),
        ENGINE_TEST(jobs_wait_while_suspended_and_end_with_their_instance),
        ENGINE_TEST(a_failing_job_backs_off_and_is_parked_until_retried),
        ENGINE_TEST(parked_jobs_are_paged_and_deleted),
        ENGINE_TEST(the_queue_stays_in_order_through_changes),
        ENGINE_TEST(an_outside_worker_fetches_fails_and_completes),
        ENGINE_TEST(a_worker_who_meets_a_rival_still_gets_all_the_rest),
        ENGINE_TEST(an_executor_wakes_for_commits_and_for_its_alarm),
    };
    const struct CMUnitTest shared[] = {
        ENGINE_TEST(rival_executors_run_each_handler_once),
        ENGINE_TEST(a_lease_holds_the_instance_until_it_runs_out),
    };
    const struct CMUnitTest on_one_store[] = {
        ENGINE_TEST(repeats_keep_their_beat_and_skip_what_was_missed),
        ENGINE_TEST(cron_runs_until_it_is_unscheduled),
        ENGINE_TEST(wrong_arguments_fail_the_command),
        ENGINE_TEST(operations_reach_jobs_and_a_lost_last_lease_parks),
        ENGINE_TEST(a_damaged_instance_holds_up_no_other),
        ENGINE_TEST(a_token_goes_on_when_its_job_is_done_and_drops_it_by_leaving),
        ENGINE_TEST(the_worker_runs_jobs_and_stops_on_sigterm),
    };
    int failed = RUN_ON_ALL_STORES(tests) + RUN_ON_SQL_STORES(shared);

    engine.store = "sqlite";
    return failed + cmocka_run_group_tests(on_one_store, NULL, NULL);
}
