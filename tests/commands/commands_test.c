/* What BaseWorkflow promises of each command, on every store. */
#include "lib/kernel/turns.h"
#include "tests/support/descriptors.h"
#include "tests/support/engine.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

/* clang-format off */
/* The action 2 counts and stays; 3 leads on, and then 4 completes. */
#define COUNTER WORKFLOW(BEGIN STEPS(STEP(1, ACTION(2, PRE(COUNT), TO(1)) ACTION(3, "", TO(2))) STEP(2, FINISH(4, "", TO(2)))))
/* clang-format on */

static const char *repeated(char letter, size_t count)
{
    char *text = OSF_NEW_ARRAY(test_arena(), char, count + 1);

    assert_non_null(text);
    return memset(text, letter, count);
}

static osf_inputs *with_value(const char *name, osf_value value)
{
    osf_inputs *inputs = with("{}");

    osf_inputs_set(inputs, name, value);
    return inputs;
}

static osf_inputs *commented(const char *comment)
{
    osf_inputs *inputs = with("{}");

    osf_inputs_set_comment(inputs, comment);
    return inputs;
}

static osf_inputs *keyed(const char *key, const char *json)
{
    osf_inputs *inputs = with(json);

    osf_inputs_set_idempotency_key(inputs, key);
    return inputs;
}

static void an_entry_says_who_started_what_and_when(void **state)
{
    osf_inputs *inputs = with("{'days':3}");
    osf_entry *missing;
    osf_id id;

    define(COUNTER);
    osf_inputs_set_business_key(inputs, "L-17");
    assert_ok(osf_workflow_initialize(as("王芳"), "w", 1, inputs, &id, &err));

    const osf_entry *entry = entry_of(id);
    assert_string_equal(entry->workflow, "w");
    assert_string_equal(entry->initiator, "王芳");
    assert_string_equal(entry->business_key, "L-17");
    assert_int_equal(entry->started, ENGINE_START_TIME);
    assert_int_equal(entry->revision, 1);
    assert_string_equal(variables_of(id), "{}");
    assert_fails(osf_workflow_entry(as(NULL), id + 1, &missing, &err), OSF_ENOTFOUND, "no instance");
    assert_refuses("bo", -1, 2, OSF_ENOTFOUND, "no instance -1");
}

static void variables_keep_their_types(void **state)
{
    static const char all[] =
        "{'B':true,'b':{'$bytes':'00ff'},'d':2.0,'i':-9223372036854775807,'l':[1,['x'],null],"
        "'m':{'z':1,'a':{}},'n':null,'s':' 年假\\u0000 ','t':{'$time':'2027-01-04T09:30:00.001Z'}}";
    osf_id id = start(COUNTER);
    osf_value *value;

    assert_ok(osf_workflow_set_variables(as(NULL), id, with(all), &err));
    assert_string_equal(variables_of(id), all);
    assert_ok(osf_workflow_variable(as(NULL), id, "unset", &value, &err));
    assert_int_equal(((const osf_value *)kept(value))->type, OSF_NULL);
}

static void large_values_are_kept_replaced_and_removed(void **state)
{
    static const size_t sizes[] = {1024, 1025, 300000, 5, 2000};
    osf_id id = start(LOOP(PRE(SCRIPT(function, "s = propertySet.getString(\"a\"); propertySet.setString(\"b\", s + s);"
                                                "propertySet.setString(\"b\", propertySet.getString(\"b\") + s);"
                                                "propertySet.remove(\"a\")"))));

    for (size_t i = 0; i < OSF_COUNT(sizes); i++) {
        const char *text = repeated((char)('a' + i), sizes[i]);
        assert_ok(osf_workflow_set_variables(as(NULL), id, with_value("a", osf_text(text)), &err));
        assert_string_equal(text_of(id, "a"), text);
        assert_does("bo", id, 2);
        assert_string_equal(text_of(id, "b"), repeated(*text, 3 * sizes[i]));
        assert_int_equal(osf_map_count(snapshot_of(id)->variables), 1);
    }
}

static osf_inputs *many_values(int count, size_t size)
{
    osf_inputs *inputs = with("{}");
    const char *text = repeated('v', size);

    for (int i = 0; i < count; i++)
        osf_inputs_set(inputs, osf_arena_format(test_arena(), "v%05d", i), osf_text(text));
    return inputs;
}

static void what_is_past_a_limit_or_not_text_is_refused(void **state)
{
    osf_id id = start(COUNTER);
    const char *huge = repeated('x', OSF_VALUE_MAX + 1);
    const struct {
        const osf_inputs *inputs;
        osf_status status;
        const char *message;
    } cases[] = {
        {with_value("a", osf_text(huge)), OSF_ELIMIT, "the input \"a\" is larger than 16 MiB"},
        {with_value("a", osf_text("\xff")), OSF_EARGUMENT, "not UTF-8"},
        {with_value(repeated('n', OSF_NAME_MAX + 1), osf_int(1)), OSF_ELIMIT, "the name of an input"},
        {with_value(NULL, osf_int(1)), OSF_EARGUMENT, "the name of an input"},
        {commented(repeated('c', 65536)), OSF_ELIMIT, "the comment"},
        {many_values(4500, 1000), OSF_ELIMIT, "4 MiB"},
    };

    for (size_t i = 0; i < OSF_COUNT(cases); i++)
        assert_fails(osf_workflow_set_variables(as(NULL), id, cases[i].inputs, &err), cases[i].status,
                     cases[i].message);
    assert_refuses(repeated('u', OSF_NAME_MAX + 1), id, 2, OSF_ELIMIT, "the caller's name");
    assert_int_equal(entry_of(id)->revision, 1);
    assert_does(repeated('u', OSF_NAME_MAX), id, 2);
    assert_ok(osf_workflow_set_variables(as(NULL), id, many_values(5, 1 << 20), &err));
}

static void each_state_can_be_followed_only_by_some(void **state)
{
    /* In the order of osf_state: created, activated, suspended, killed, completed. */
    static const char *const allowed[] = {
        [OSF_ACTIVATED] = "-yyyy", [OSF_SUSPENDED] = "-yyy-", [OSF_KILLED] = "---y-", [OSF_COMPLETED] = "----y"};

    define(COUNTER);
    for (osf_state from = OSF_ACTIVATED; from <= OSF_COMPLETED; from++) {
        for (osf_state to = OSF_CREATED; to <= OSF_COMPLETED; to++) {
            bool is_allowed = allowed[from][to] == 'y';
            osf_id id = start(NULL);
            assert_ok(osf_workflow_set_state(as("bo"), id, from, NULL, &err));
            assert_fails(osf_workflow_set_state(as("bo"), id, to, NULL, &err), is_allowed ? OSF_OK : OSF_ESTATE, "");
            assert_int_equal(entry_of(id)->state, is_allowed ? to : from);
        }
    }
}

static void only_an_activated_instance_acts(void **state)
{
    osf_id id = start(COUNTER);

    assert_ok(osf_workflow_set_state(as("bo"), id, OSF_SUSPENDED, NULL, &err));
    assert_string_equal(actions_of("ann", id), "");
    assert_string_equal(steps_of(id), "1:Open:ann");
    assert_refuses("ann", id, 2, OSF_ESTATE, "is suspended");
    assert_ok(osf_workflow_set_state(as("bo"), id, OSF_KILLED, NULL, &err));
    assert_string_equal(steps_of(id), "");
    assert_string_equal(history_of(id), "1:Finished:-:bo");
    assert_fails(osf_workflow_set_variables(as("bo"), id, with("{'a':1}"), &err), OSF_ESTATE, "is killed");
}

static void a_failure_at_the_very_end_changes_nothing(void **state)
{
    /* clang-format off */
    osf_id id = start(WORKFLOW(BEGIN STEPS(
        STEP(1, ACTION(2, PRE(COUNT SCRIPT(function, "propertySet.remove(\"big\")")), TO(2)))
        STEP(2, AUTO(3, POST(SCRIPT(function, "if (${fail}) throw new Exception(\"late\")")), TO(1))))));
    /* clang-format on */
    const char *big = repeated('b', 5000);

    assert_ok(osf_workflow_set_variables(as(NULL), id, with_value("big", osf_text(big)), &err));
    assert_fails(osf_workflow_do_action(as("bo"), id, 2, keyed("k", "{'fail':true}"), &err), OSF_EHANDLER, "late");
    assert_int_equal(entry_of(id)->revision, 2);
    assert_string_equal(history_of(id), "");
    assert_string_equal(text_of(id, "big"), big);
    assert_ok(osf_workflow_do_action(as("bo"), id, 2, keyed("k", "{'fail':false}"), &err));
    assert_string_equal(variables_of(id), "{'n':1}");
}

static void a_comment_goes_with_the_step_that_ended_or_stands_alone(void **state)
{
    osf_id id = start(COUNTER);

    assert_ok(osf_workflow_do_action(as("bo"), id, 3, commented("fine by me"), &err));
    engine.now += 7;
    assert_ok(osf_workflow_set_state(as("cy"), id, OSF_SUSPENDED, commented("on hold"), &err));

    const osf_snapshot *snapshot = snapshot_of(id);
    assert_int_equal(snapshot->history.count, 1);
    assert_string_equal(snapshot->history.items[0]->comment, "fine by me");
    assert_string_equal(snapshot->history.items[0]->action_name, "a3");
    assert_int_equal(snapshot->comments.count, 2);
    assert_string_equal(snapshot->comments.items[0]->text, "on hold");
    assert_string_equal(snapshot->comments.items[0]->caller, "cy");
    assert_int_equal(snapshot->comments.items[0]->time, ENGINE_START_TIME + 7);
}

static void history_comes_in_full_pages_whatever_lies_between(void **state)
{
    osf_id id = start(COUNTER);
    int64_t before = 0;
    int64_t stay = 7;

    for (int i = 0; i < 7; i++) {
        assert_does("bo", id, 2);
        for (int note = 0; note < i % 4; note++)
            assert_ok(osf_workflow_set_variables(as("bo"), id, commented("note"), &err));
    }
    for (int page = 0; page < 4; page++) {
        osf_steps *steps;
        assert_ok(osf_workflow_history_steps(as(NULL), id, before, 3, &steps, &err));
        kept(steps);
        assert_int_equal(steps->count, stay < 3 ? stay : 3);
        for (size_t i = 0; i < steps->count; i++) {
            assert_int_equal(steps->items[i]->id, stay--);
            before = steps->items[i]->sequence;
        }
    }
}

static void joins_and_owners_see_the_newest_stay_in_a_long_history(void **state)
{
    /* clang-format off */
    osf_id id = start(WORKFLOW(BEGIN STEPS(
        STEP(1, ACTION(2, "", TO_SPLIT(1)))
        STEP(2, ACTION(3, "", TO_JOIN(1)) ACTION(4, "", RESULT("old-status='Refused' join='1'", "")))
        STEP(3, ACTION(5, "", TO(3)) ACTION(6, PRE(CLASS(function, "MostRecentOwner", ARG("stepId", "2, 9"))), TO_JOIN(1))))
        SPLIT(1, TO_OWNER(2, "${context.caller}") TO(3))
        JOIN(1, SCRIPT(condition, "\"Done\".equals(jn.getStep(2).getStatus()) && jn.getStep(3).getActionId() == 6"),
             TO_OWNER(1, "${mostRecentOwner}"))));
    /* clang-format on */

    for (int round = 0; round < 4; round++) {
        const char *owner = osf_arena_format(test_arena(), "owner%d", round);
        assert_does(owner, id, 2);
        assert_does("bo", id, round < 3 ? 3 : 4);
        for (int i = 0; i < 20; i++)
            assert_does("bo", id, 5);
        assert_does("bo", id, 6);
        assert_string_equal(steps_of(id), round < 3 ? osf_arena_format(test_arena(), "1:Open:%s", owner) : "");
    }
}

static void a_repeat_with_the_same_key_gives_the_first_result(void **state)
{
    osf_id id, again, other;

    define(COUNTER);
    assert_ok(osf_workflow_initialize(as("ann"), "w", 1, keyed("k1", "{'a':1,'b':2}"), &id, &err));
    assert_ok(osf_workflow_initialize(as("ann"), "w", 1, keyed("k1", "{'b':2,'a':1}"), &again, &err));
    assert_ok(osf_workflow_initialize(as("bo"), "w", 1, keyed("k1", "{'a':1,'b':2}"), &other, &err));
    assert_int_equal(again, id);
    assert_int_not_equal(other, id);
    for (int i = 0; i < 2; i++)
        assert_ok(osf_workflow_do_action(as("ann"), id, 3, keyed("k2", "{}"), &err));
    assert_string_equal(history_of(id), "1:Done:3:ann");

    const char *reused = "was used for another request";
    assert_fails(osf_workflow_initialize(as("ann"), "w", 1, keyed("k1", "{'a':2,'b':1}"), &again, &err), OSF_EARGUMENT,
                 reused);
    assert_fails(osf_workflow_do_action(as("ann"), id, 4, keyed("k2", "{}"), &err), OSF_EARGUMENT, reused);
    assert_fails(osf_workflow_do_action(as("ann"), other, 3, keyed("k2", "{}"), &err), OSF_EARGUMENT, reused);
}

static void a_command_can_insist_on_the_revision_that_its_caller_saw(void **state)
{
    osf_id id = start(COUNTER);
    osf_inputs *inputs = with("{}");

    osf_inputs_set_revision(inputs, 1);
    assert_ok(osf_workflow_do_action(as("bo"), id, 2, inputs, &err));
    assert_fails(osf_workflow_do_action(as("bo"), id, 2, inputs, &err), OSF_ECONFLICT, "at revision 2, not 1");
    assert_string_equal(variables_of(id), "{'n':1}");
}

/* Reads its own instance, and does the action 3 of `target`; or, if that is 0, the action 2 of a new instance. */
static osf_status call_back(osf_context *context, const osf_map *args, void *target)
{
    osf_id id = *(osf_id *)target;
    osf_error *error = NULL;
    osf_entry *own;
    osf_status status = osf_workflow_entry(as("inner"), osf_context_entry(context)->id, &own, &error);

    osf_free(own);
    if (status == OSF_OK && !id)
        status = osf_workflow_initialize(as("inner"), "w", 1, NULL, &id, &error);
    if (status == OSF_OK)
        status = osf_workflow_do_action(as("inner"), id, *(osf_id *)target ? 3 : 2, NULL, &error);
    if (status != OSF_OK)
        osf_context_fail(context, status, "%s", osf_error_message(error));
    osf_error_free(error);
    return status;
}

static void a_handler_may_call_the_engine_but_not_change_its_own_instance(void **state)
{
    osf_id id =
        start(WORKFLOW(BEGIN STEPS(STEP(1, ACTION(2, PRE(CLASS(function, "back", "")), TO(1)) ACTION(3, "", TO(1))))));
    osf_id target = start(NULL);

    assert_ok(osf_configuration_add_function(engine.configuration, "back", call_back, &target, 0, &err));
    assert_does("bo", id, 2);
    assert_string_equal(history_of(target), "1:Done:3:inner");
    assert_string_equal(history_of(id), "1:Done:2:bo");
    target = id;
    assert_refuses("bo", id, 2, OSF_ESTATE, "in the middle of the command");
    target = 0;
    assert_refuses("bo", id, 2, OSF_ELIMIT, "more than 16 deep");
}

static osf_status announce(osf_context *context, const osf_map *args, void *data)
{
    OSF_TRY(osf_context_set_owner(context, "cy"));
    return osf_context_emit(context, "handed-over");
}

/* Notes the event, and the revision that a reader finds at that moment. */
static void hear(const osf_event *event, void *heard)
{
    osf_entry *stored;

    osf_workflow_entry(as(NULL), event->entry->id, &stored, NULL);
    osf_buffer_format(heard, "%s%s%s@%d ", event->name, event->step ? ":" : "", event->step ? event->step->name : "",
                      stored ? (int)stored->revision : 0);
    osf_free(stored);
}

static void listeners_hear_only_what_was_committed(void **state)
{
    osf_buffer heard = {.arena = test_arena()};

    assert_ok(osf_configuration_add_listener(engine.configuration, hear, &heard, &err));
    assert_ok(osf_configuration_add_function(engine.configuration, "announce", announce, NULL, 0, &err));

    /* clang-format off */
    osf_id id = start(WORKFLOW(BEGIN STEPS(
        STEP(1, ACTION(2, POST(CLASS(function, "announce", "") CLASS(function, "missing", "")), TO(2))
                ACTION(3, POST(CLASS(function, "announce", "")), TO(2)))
        STEP(2, FINISH(4, "", TO(2))))));
    /* clang-format on */
    assert_refuses("bo", id, 2, OSF_EHANDLER, "missing");
    for (int i = 0; i < 2; i++)
        assert_ok(osf_workflow_do_action(as("bo"), id, 3, keyed("k", "{}"), &err));
    assert_string_equal(steps_of(id), "2:Open:cy");
    assert_does("bo", id, 4);
    assert_string_equal(osf_buffer_finish(&heard),
                        "started@1 entered:s1@1 left:s1@2 entered:s2@2 handed-over@2 left:s2@3 completed@3 ");
}

enum { RACERS = 6, ROUNDS = 10 };

typedef struct race {
    osf_configuration *configurations[2];
    osf_id id;
    atomic_int arrivals;
    atomic_int counted;
    atomic_int won;
    atomic_int refused;
    const osf_inputs *once;
    pthread_barrier_t gate;
} race;

static void *run_racer(void *data)
{
    race *shared = data;
    osf_workflow *workflow = osf_workflow_new(shared->configurations[shared->arrivals++ % 2], "bo");

    pthread_barrier_wait(&shared->gate);
    shared->counted += osf_workflow_do_action(workflow, shared->id, 2, shared->once, NULL) == OSF_OK;
    for (int i = 0; i < ROUNDS; i++)
        shared->counted += osf_workflow_do_action(workflow, shared->id, 2, NULL, NULL) == OSF_OK;
    pthread_barrier_wait(&shared->gate);

    osf_status status = osf_workflow_do_action(workflow, shared->id, 3, NULL, NULL);
    shared->won += status == OSF_OK;
    shared->refused += status == OSF_EACTION;
    osf_workflow_free(workflow);
    return NULL;
}

static void racing_threads_lose_no_update_and_one_wins_an_action(void **state)
{
    race shared = {.configurations = {engine.configuration, engine.configuration},
                   .id = start(COUNTER),
                   .once = keyed("once", "{}")};
    pthread_t threads[RACERS];

    if (osf_configuration_is_durable(engine.configuration))
        shared.configurations[1] = engine_another();
    pthread_barrier_init(&shared.gate, NULL, RACERS);
    for (int i = 0; i < RACERS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_racer, &shared), 0);
    for (int i = 0; i < RACERS; i++)
        pthread_join(threads[i], NULL);
    pthread_barrier_destroy(&shared.gate);
    assert_int_equal(shared.counted, RACERS * (ROUNDS + 1));
    assert_int_equal(osf_map_get(snapshot_of(shared.id)->variables, "n").as.integer, RACERS * ROUNDS + 1);
    assert_int_equal(shared.won, 1);
    assert_int_equal(shared.refused, RACERS - 1);
}

static void an_instance_moves_to_a_new_version_that_has_its_steps(void **state)
{
    osf_id moves = start(COUNTER);
    osf_id stays = start(NULL);

    assert_does("bo", stays, 3);
    define(WORKFLOW(BEGIN STEPS(STEP(1, ACTION(7, "", TO(1))))));
    assert_string_equal(actions_of("bo", moves), "7");
    assert_does("bo", moves, 7);
    assert_int_equal(entry_of(moves)->version, 2);
    assert_string_equal(actions_of("bo", stays), "4");
    assert_does("bo", stays, 4);
    assert_int_equal(entry_of(stays)->version, 1);
}

static bool remembers(osf_turns *turns, osf_id id, size_t size)
{
    static const char image[1 << 20];
    osf_seat *seat = osf_seat_take(turns, id, OSF_WAIT_ALWAYS);
    osf_span recalled = {0};

    osf_seat_remember(turns, seat, id, (osf_span){image, size});
    osf_seat_recall(seat, id, test_arena(), &recalled);
    osf_seat_leave(seat);
    return recalled.size == size;
}

static void large_instances_are_cached_within_a_budget(void **state)
{
    osf_turns *turns = osf_turns_new();

    for (osf_id id = 1; id <= 32; id++)
        assert_true(remembers(turns, id, 1 << 20));
    assert_false(remembers(turns, 33, 1 << 20));
    assert_true(remembers(turns, 33, 100));
    assert_true(remembers(turns, 1, 100));
    assert_true(remembers(turns, 33, 1 << 20));
    osf_turns_free(turns);
}

typedef struct rival {
    osf_turns *turns;
    atomic_bool has_come;
    atomic_bool had_turn;
} rival;

static void *take_one_turn(void *data)
{
    rival *self = data;

    self->has_come = true;

    osf_seat *seat = osf_seat_take(self->turns, 1, OSF_WAIT_ALWAYS);
    self->had_turn = true;
    osf_seat_leave(seat);
    return NULL;
}

/* The sleeps only give the rival time to line up. */
static void who_comes_straight_back_to_an_instance_lets_the_waiting_go_first(void **state)
{
    rival other = {.turns = osf_turns_new()};
    osf_seat *seat = osf_seat_take(other.turns, 1, OSF_WAIT_ALWAYS);
    pthread_t thread;

    assert_int_equal(pthread_create(&thread, NULL, take_one_turn, &other), 0);
    while (!other.has_come)
        usleep(1000);
    for (int round = 0; round < 20 && !other.had_turn; round++) {
        usleep(20000);
        osf_seat_leave(seat);
        seat = osf_seat_take(other.turns, 1, OSF_WAIT_ALWAYS);
    }

    bool had_turn = other.had_turn;
    osf_seat_leave(seat);
    pthread_join(thread, NULL);
    osf_turns_free(other.turns);
    assert_true(had_turn);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(an_entry_says_who_started_what_and_when),
        ENGINE_TEST(variables_keep_their_types),
        ENGINE_TEST(large_values_are_kept_replaced_and_removed),
        ENGINE_TEST(what_is_past_a_limit_or_not_text_is_refused),
        ENGINE_TEST(each_state_can_be_followed_only_by_some),
        ENGINE_TEST(only_an_activated_instance_acts),
        ENGINE_TEST(a_failure_at_the_very_end_changes_nothing),
        ENGINE_TEST(a_comment_goes_with_the_step_that_ended_or_stands_alone),
        ENGINE_TEST(history_comes_in_full_pages_whatever_lies_between),
        ENGINE_TEST(joins_and_owners_see_the_newest_stay_in_a_long_history),
        ENGINE_TEST(a_repeat_with_the_same_key_gives_the_first_result),
        ENGINE_TEST(a_command_can_insist_on_the_revision_that_its_caller_saw),
        ENGINE_TEST(a_handler_may_call_the_engine_but_not_change_its_own_instance),
        ENGINE_TEST(listeners_hear_only_what_was_committed),
        ENGINE_TEST(racing_threads_lose_no_update_and_one_wins_an_action),
        ENGINE_TEST(an_instance_moves_to_a_new_version_that_has_its_steps),
        cmocka_unit_test(who_comes_straight_back_to_an_instance_lets_the_waiting_go_first),
        cmocka_unit_test(large_instances_are_cached_within_a_budget),
    };

    return RUN_ON_ALL_STORES(tests);
}
