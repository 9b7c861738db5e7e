/*
 * Callers that act at the same moment: threads on every store, and processes on those that they can share. The
 * processes are forked from one that has used the engine already.
 */
#include "tests/soak/soak.h"
#include "tests/stores/fixture.h"
#include "tests/support/descriptors.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { RACERS = 6, ROUNDS_MAX = 1000, WATCHDOG_SECONDS = 600 };

/* What one racer does in one round. */
typedef osf_status (*move)(osf_workflow *workflow, int racer, int round, osf_error **err);

static const char *const names[RACERS] = {"r0", "r1", "r2", "r3", "r4", "r5"};
static bool forks;
static int rounds;

static struct {
    pthread_barrier_t gate;
    osf_id instances[ROUNDS_MAX];
    osf_status statuses[ROUNDS_MAX][RACERS];
    osf_id started[ROUNDS_MAX * RACERS];
    atomic_int done[RACERS];
    atomic_int job_runs;
    atomic_bool gave_up;
} * board;

static int set_up(void **state)
{
    static const char *store_in_use;
    pthread_barrierattr_t shared;

    alarm(WATCHDOG_SECONDS);
    board = soak_shared(sizeof *board);
    pthread_barrierattr_init(&shared);
    pthread_barrierattr_setpshared(&shared, PTHREAD_PROCESS_SHARED);
    pthread_barrier_init(&board->gate, &shared, RACERS);
    /* Creating tables takes longer than a short race, so the tests of a store share a database. */
    if (engine.store != store_in_use)
        engine.properties = test_store_properties(store_in_use = engine.store);
    engine.now = ENGINE_START_TIME;
    engine.configuration = engine_another();
    return 0;
}

static int tear_down(void **state)
{
    assert_store_is_sound();
    pthread_barrier_destroy(&board->gate);
    soak_unshare(board, sizeof *board);
    return engine_stop(state);
}

/* A loser may be refused, and nothing else may go wrong. */
static osf_status make_move(move act, int racer, int round)
{
    osf_workflow *workflow = osf_workflow_new(engine.configuration, names[racer]);
    osf_error *error = NULL;
    osf_status status = act(workflow, racer, round, &error);

    if (status != OSF_OK && status != OSF_EACTION && status != OSF_ESTATE && status != OSF_EFORBIDDEN) {
        fprintf(stderr, "racer %d, round %d: %s\n", racer, round, osf_error_message(error));
        board->gave_up = true;
    }
    osf_error_free(error);
    osf_workflow_free(workflow);
    return status;
}

static bool run_rounds(int racer, void *act)
{
    if (forks)
        soak_follow_parent();
    for (int round = 0; round < rounds; round++) {
        pthread_barrier_wait(&board->gate);
        board->statuses[round][racer] = make_move(*(move *)act, racer, round);
    }
    return !board->gave_up;
}

/* Each round has a new instance of `source`. */
static void race(const char *source, move act)
{
    define(source);
    for (int round = 0; round < rounds; round++)
        board->instances[round] = start(NULL);
    (forks ? in_processes : in_threads)(RACERS, run_rounds, &act);
}

static int count_winners(int round)
{
    int count = 0;

    for (int racer = 0; racer < RACERS; racer++)
        count += board->statuses[round][racer] == OSF_OK;
    return count;
}

static const char *only_winner(int round)
{
    int racer = 0;

    assert_int_equal(count_winners(round), 1);
    while (board->statuses[round][racer] != OSF_OK)
        racer++;
    return names[racer];
}

static int64_t count_of(osf_id id)
{
    return osf_map_get(snapshot_of(id)->variables, "n").as.integer;
}

static osf_status do_action_2(osf_workflow *workflow, int racer, int round, osf_error **err)
{
    return osf_workflow_do_action(workflow, board->instances[round], 2, NULL, err);
}

static void one_of_many_callers_wins_an_action(void **state)
{
    race(WORKFLOW(BEGIN STEPS(STEP(1, ACTION(2, PRE(COUNT), TO(2))) STEP(2, ACTION(3, "", TO(2))))), do_action_2);
    for (int round = 0; round < rounds; round++) {
        assert_string_equal(history_of(board->instances[round]),
                            osf_arena_format(test_arena(), "1:Done:2:%s", only_winner(round)));
        assert_int_equal(count_of(board->instances[round]), 1);
    }
}

static osf_status finish_own_branch(osf_workflow *workflow, int racer, int round, osf_error **err)
{
    return osf_workflow_do_action(workflow, board->instances[round], 11 + racer, NULL, err);
}

/* clang-format off */
#define BRANCH(n) STEP(n, ACTION(1##n, "", TO_JOIN(1)))
#define IS_DONE(step) SCRIPT(condition, "\"Done\".equals(jn.getStep(" #step ").getStatus())")
#define FOR_SIX(macro) macro(1) macro(2) macro(3) macro(4) macro(5) macro(6)
static const char branches[] = WORKFLOW(INITIAL(ACTION(1, "", TO_SPLIT(1)))
    STEPS(FOR_SIX(BRANCH) STEP(7, ACTION(2, "", TO(7))))
    SPLIT(1, FOR_SIX(TO)) JOIN(1, FOR_SIX(IS_DONE), GO("step='7'", PRE(COUNT))));
/* clang-format on */

static void branches_that_finish_together_all_succeed_and_join_once(void **state)
{
    race(branches, finish_own_branch);
    for (int round = 0; round < rounds; round++) {
        assert_int_equal(count_winners(round), RACERS);
        assert_string_equal(steps_of(board->instances[round]), "7:Open:-");
        assert_int_equal(count_of(board->instances[round]), 1);
    }
}

#define JPDL4(first, content) \
    "<process name='w' xmlns='http://jbpm.org/4.4/jpdl'><start><transition to='" first "'/></start>" content \
    "</process>"

static osf_status complete_own_task(osf_workflow *workflow, int racer, int round, osf_error **err)
{
    char task[] = {(char)('1' + racer), '\0'};

    return osf_workflow_complete_task(workflow, (osf_task_ref){board->instances[round], 0, task}, NULL, NULL, err);
}

#define TO_TASK(n) "<transition name='" #n "' to='" #n "'/>"
#define TASK(n) "<task name='" #n "' candidate-users='r0,r1,r2,r3,r4,r5'><transition to='join'/></task>"

static void parallel_tasks_that_end_together_all_succeed_and_join_once(void **state)
{
    /* clang-format off */
    race(JPDL4("fork", "<fork name='fork'>" FOR_SIX(TO_TASK) "</fork>" FOR_SIX(TASK)
                       "<join name='join'><transition to='joined'/></join><state name='joined'/>"),
         complete_own_task);
    /* clang-format on */
    for (int round = 0; round < rounds; round++) {
        const osf_snapshot *now = snapshot_of(board->instances[round]);
        assert_int_equal(count_winners(round), RACERS);
        assert_int_equal(now->steps.count, 1);
        assert_string_equal(now->steps.items[0]->name, "joined");
    }
}

static osf_status claim(osf_workflow *workflow, int racer, int round, osf_error **err)
{
    osf_status status =
        osf_workflow_claim_task(workflow, (osf_task_ref){.instance = board->instances[round]}, NULL, err);

    return status == OSF_ECONFLICT ? OSF_EFORBIDDEN : status; /* here that is a refusal */
}

static void a_task_is_claimed_once(void **state)
{
    race(JPDL4("1", TASK(1) "<state name='join'/>"), claim);
    for (int round = 0; round < rounds; round++)
        assert_string_equal(snapshot_of(board->instances[round])->tasks.items[0]->assignee, only_winner(round));
}

/* One racer is the person, and each of the others fires the timer. */
static osf_status approve_or_time_out(osf_workflow *workflow, int racer, int round, osf_error **err)
{
    osf_id id = board->instances[round];

    if (racer == round % RACERS)
        return osf_workflow_complete_task(workflow, (osf_task_ref){id, 0, "review"}, "approve", NULL, err);
    return osf_workflow_fire_job(workflow, id, 0, NULL, err);
}

static void a_timer_and_a_person_give_one_outcome(void **state)
{
    race(JPDL4("review", "<task name='review' candidate-users='r0,r1,r2,r3,r4,r5'>"
                         "<transition name='approve' to='approved'/>"
                         "<transition name='late' to='escalated'><timer duedate='1 hour'/></transition></task>"
                         "<state name='approved'/><state name='escalated'/>"),
         approve_or_time_out);
    for (int round = 0; round < rounds; round++) {
        const osf_snapshot *now = snapshot_of(board->instances[round]);
        assert_string_equal(now->steps.items[0]->name,
                            only_winner(round) == names[round % RACERS] ? "approved" : "escalated");
        assert_int_equal(now->steps.count + now->tasks.count + now->jobs.count, 1);
    }
}

static osf_status count_run(osf_context *context, void *self)
{
    board->job_runs++;
    return OSF_OK;
}

static osf_status run_due_jobs(osf_workflow *workflow, int racer, int round, osf_error **err)
{
    return osf_configuration_run_jobs(engine.configuration, 0, NULL, err);
}

static void workers_run_the_handler_of_each_job_once(void **state)
{
    static const osf_class counter = {.execute = count_run};

    assert_ok(osf_configuration_add_class(engine.configuration, "Count", &counter, &err));
    race(JPDL4("work", "<custom name='work' continue='async' class='Count'><transition to='end'/></custom>"
                       "<end name='end'/>"),
         run_due_jobs);
    assert_int_equal(board->job_runs, rounds);
    for (int round = 0; round < rounds; round++)
        assert_int_equal(entry_of(board->instances[round])->state, OSF_COMPLETED);
}

static osf_status start_one(osf_workflow *workflow, int racer, int round, osf_error **err)
{
    return osf_workflow_initialize(workflow, "w", OSF_NO_ID, NULL, &board->started[round * RACERS + racer], err);
}

static int64_t count_instances(void)
{
    osf_query *all = osf_query_new();
    int64_t count;

    assert_ok(osf_workflow_count(as(NULL), all, &count, &err));
    osf_query_free(all);
    return count;
}

/* The instances that race() starts leave this process with a block of ids, which its children must not use. */
static void ids_never_repeat(void **state)
{
    int64_t before = count_instances();

    race(LOOP(""), start_one);
    for (int i = 0; i < rounds * RACERS; i++)
        assert_string_equal(entry_of(board->started[i])->initiator, names[i % RACERS]);
    start(NULL);
    assert_int_equal(count_instances() - before, rounds * (RACERS + 1) + 1);
}

static osf_status start_with_the_same_key(osf_workflow *workflow, int racer, int round, osf_error **err)
{
    osf_workflow *ann = osf_workflow_new(engine.configuration, "ann");
    osf_inputs *inputs = osf_inputs_new();
    char key[32];

    snprintf(key, sizeof key, "%d", round);
    osf_inputs_set_idempotency_key(inputs, key);
    osf_status status = osf_workflow_initialize(ann, "w", 1, inputs, &board->started[round * RACERS + racer], err);
    osf_inputs_free(inputs);
    osf_workflow_free(ann);
    return status;
}

static void requests_with_one_key_start_one_instance(void **state)
{
    int64_t before = count_instances();

    race(LOOP(""), start_with_the_same_key);
    for (int i = 0; i < rounds * RACERS; i++)
        assert_int_equal(board->started[i], board->started[i - i % RACERS]);
    assert_int_equal(count_instances() - before, rounds * 2);
}

static osf_status redefine_or_act(osf_workflow *workflow, int racer, int round, osf_error **err)
{
    char source[1024];
    int size = snprintf(source, sizeof source, "%s<!-- %d %d -->", LOOP(PRE(COUNT)), round, racer);

    if (racer % 2 == 0)
        OSF_TRY(osf_configuration_define(engine.configuration, "w", source, (size_t)size, err));
    return do_action_2(workflow, racer, round, err);
}

static void commands_go_on_while_the_definition_changes(void **state)
{
    int64_t first_version = entry_of(start(LOOP(PRE(COUNT))))->version;

    race(LOOP(PRE(COUNT)), redefine_or_act);
    for (int round = 0; round < rounds; round++) {
        assert_int_equal(count_of(board->instances[round]), RACERS);
        assert_true(entry_of(board->instances[round])->version > first_version);
    }
}

static int fewest_done(void)
{
    int fewest = board->done[0];

    for (int racer = 1; racer < RACERS; racer++)
        fewest = board->done[racer] < fewest ? board->done[racer] : fewest;
    return fewest;
}

/* Nobody lets up until the slowest has done its share, so one that starves runs out of time or attempts. */
static bool write_without_pause(int racer, void *instance_count)
{
    if (forks)
        soak_follow_parent();
    pthread_barrier_wait(&board->gate);
    while (fewest_done() < rounds && !board->gave_up)
        board->done[racer] += make_move(do_action_2, racer, racer % *(int *)instance_count) == OSF_OK;
    return !board->gave_up;
}

static void check_fairness(int instance_count)
{
    int64_t total = 0;
    int64_t stored = 0;

    for (int i = 0; i < instance_count; i++)
        board->instances[i] = start(LOOP(PRE(COUNT)));
    (forks ? in_processes : in_threads)(RACERS, write_without_pause, &instance_count);
    for (int racer = 0; racer < RACERS; racer++)
        total += board->done[racer];
    for (int i = 0; i < instance_count; i++)
        stored += entry_of(board->instances[i])->revision - 1;
    assert_int_equal(stored, total);
    print_message("the slowest of %d writers did %d of %" PRId64 " commands\n", RACERS, fewest_done(), total);
}

static void no_writer_to_the_store_starves(void **state)
{
    check_fairness(RACERS);
}

static void no_writer_to_one_instance_starves(void **state)
{
    check_fairness(1);
}

#define RACE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        RACE(one_of_many_callers_wins_an_action),
        RACE(branches_that_finish_together_all_succeed_and_join_once),
        RACE(parallel_tasks_that_end_together_all_succeed_and_join_once),
        RACE(a_task_is_claimed_once),
        RACE(a_timer_and_a_person_give_one_outcome),
        RACE(workers_run_the_handler_of_each_job_once),
        RACE(ids_never_repeat),
        RACE(requests_with_one_key_start_one_instance),
        RACE(commands_go_on_while_the_definition_changes),
        RACE(no_writer_to_the_store_starves),
        RACE(no_writer_to_one_instance_starves),
    };

    rounds = soak_size(12, 300);
    print_message("Threads\n");
    int failed = RUN_ON_ALL_STORES(tests);
    forks = true;
    print_message("Processes\n");
    return failed + RUN_ON_SQL_STORES(tests);
}
