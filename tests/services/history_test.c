/* The timeline of an instance and the feed of them all, on every store. */
#include "tests/stores/fixture.h"
#include "tests/support/descriptors.h"
#include "tests/support/engine.h"

#include <inttypes.h>
#include <osflow/transfer.h>
#include <stdatomic.h>

/* clang-format off */
/* The action 2 counts and stays, 3 ends the instance, and 4 removes "n" and makes and removes another. */
#define COUNTER WORKFLOW(INITIAL(ACTION(1, PRE(COUNT), TO_OWNER(1, "bo"))) STEPS( \
    STEP(1, ACTION(2, PRE(COUNT COUNT), TO(1)) ACTION(3, "", TO(2)) ACTION(4, PRE(SCRIPT(function, \
        "propertySet.remove(\"n\"); propertySet.setInt(\"t\", 1); propertySet.remove(\"t\")")), TO(1))) \
    "<step id='2' name='done'/>"))
/* clang-format on */

static const char *or_dash(const char *text)
{
    return text ? text : "-";
}

/* "KIND:CALLER:ACTIVITY:ACTION:STATUS:SECONDS[,NAME=VALUE]... ..." */
static const char *in_short(const osf_happening *const *items, size_t count)
{
    osf_buffer text = {.arena = test_arena()};

    for (size_t i = 0; i < count; i++) {
        const osf_happening *item = items[i];
        osf_buffer_format(&text, "%s%s:%s:%s:%s:%s:%" PRId64, i ? " " : "", item->kind, or_dash(item->caller),
                          or_dash(item->activity), or_dash(item->action), or_dash(item->status), item->duration / 1000);
        for (size_t j = 0; j < item->change_count; j++) {
            const osf_variable_change *change = item->changes[j];
            osf_buffer_format(&text, ",%s=%s", change->name, change->is_gone ? "gone" : json_of(change->value));
            if (change->size)
                osf_buffer_format(&text, "(%" PRId64 ")", change->size);
        }
    }
    return osf_buffer_finish(&text);
}

static const osf_timeline *page_of(osf_id id, int64_t before, size_t limit)
{
    osf_timeline *page;

    assert_ok(osf_workflow_timeline(as(NULL), id, before, limit, &page, &err));
    return kept(page);
}

static const char *newest(osf_id id, size_t limit)
{
    const osf_timeline *page = page_of(id, 0, limit);

    return in_short(page->items, page->count);
}

static void set(osf_id id, const char *json)
{
    assert_ok(osf_workflow_set_variables(as("cy"), id, with(json), &err));
}

static void the_timeline_tells_a_whole_life_with_durations(void **state)
{
    osf_id id = start(COUNTER);

    engine.now += 5000;
    assert_does("bo", id, 2);
    assert_ok(osf_workflow_set_state(as("cy"), id, OSF_SUSPENDED, NULL, &err));
    assert_ok(osf_workflow_set_state(as(NULL), id, OSF_ACTIVATED, NULL, &err));
    engine.now += 2000;
    assert_does("bo", id, 3);
    assert_string_equal(newest(id, 100), "ended:-:-:-:completed:7 step:bo:done:a3:Done:0 step:bo:s1:a3:Done:2 "
                                         "state:-:-:-:activated:0 state:cy:-:-:suspended:0 step:bo:s1:a2:Done:5,n=3 "
                                         "started:ann:-:-:-:0,n=1");

    const osf_timeline *first = page_of(id, 0, 4);
    const osf_timeline *second = page_of(id, first->next_before, 4);
    assert_int_equal(first->count, 5);
    assert_int_equal(second->count, 2);
    assert_int_equal(second->next_before, 0);

    id = start(NULL);
    assert_ok(osf_workflow_set_state(as("cy"), id, OSF_KILLED, NULL, &err));
    assert_string_equal(newest(id, 1), "ended:cy:-:-:killed:0");
}

static void only_variables_that_changed_are_recorded(void **state)
{
    osf_id id = start(COUNTER);

    set(id, "{'n':1,'list':[1,{'a':2}],'none':null}");
    set(id, "{'n':1,'list':[1,{'a':2}]}");
    set(id, "{'n':1.0}");
    set(id, osf_arena_format(test_arena(), "{'list':'%2000d'}", 0));
    assert_does("bo", id, 4);
    assert_string_equal(newest(id, 100), "step:bo:s1:a4:Done:0,n=gone variables:cy:-:-:-:0,list=null(2000) "
                                         "variables:cy:-:-:-:0,n=1.0 variables:cy:-:-:-:0,list=[1,{'a':2}],none=null "
                                         "started:ann:-:-:-:0,n=1");
}

static void many_changes_and_the_deepest_value_are_kept(void **state)
{
    osf_id id = start(COUNTER);
    osf_inputs *inputs = with("{}");
    osf_value deep = osf_int(1);

    for (int i = 0; i < OSF_DEPTH_MAX; i++) {
        osf_list *list = osf_list_new(test_arena());
        assert_int_equal(osf_list_add(list, deep), OSF_OK);
        deep = osf_list_value(list);
    }
    for (int i = 0; i < 300; i++)
        osf_inputs_set(inputs, osf_arena_format(test_arena(), "v%d", i), i ? osf_int(i) : deep);
    assert_ok(osf_workflow_set_variables(as("cy"), id, inputs, &err));

    const osf_timeline *page = page_of(id, 0, 2);
    assert_int_equal(page->items[0]->change_count + page->items[1]->change_count, 300);
    assert_string_equal(json_of(page->items[1]->changes[0]->value), json_of(deep));
}

static void steps_are_found_among_other_rows(void **state)
{
    osf_id id = start(COUNTER);
    osf_steps *steps;

    for (int i = 0; i < 45; i++) {
        if (i % 15 == 0)
            assert_does(i ? "bo" : "cy", id, 2);
        set(id, osf_arena_format(test_arena(), "{'i':%d}", i));
    }
    assert_ok(osf_workflow_history_steps(as(NULL), id, 0, 2, &steps, &err));
    assert_int_equal(((const osf_steps *)kept(steps))->count, 2);
    assert_ok(osf_workflow_history_steps(as(NULL), id, steps->items[1]->sequence, 2, &steps, &err));
    assert_int_equal(((const osf_steps *)kept(steps))->count, 1);
    assert_string_equal(steps->items[0]->caller, "cy");
}

static const osf_feed *feed_after(const char *cursor, size_t limit)
{
    osf_feed *page;

    assert_ok(osf_workflow_feed(as(NULL), cursor, limit, &page, &err));
    return kept(page);
}

static void the_feed_goes_on_from_its_cursor(void **state)
{
    const osf_feed *page = feed_after(NULL, 10);
    osf_id id = start(COUNTER);

    assert_int_equal(page->count, 0);
    assert_does("bo", id, 2);
    page = feed_after(page->cursor, 1);
    assert_string_equal(in_short(page->items, page->count), "started:ann:-:-:-:0,n=1");
    assert_string_equal(page->items[0]->workflow, "w");
    assert_does("bo", id, 3);
    page = feed_after(page->cursor, 10);
    assert_string_equal(in_short(page->items, page->count),
                        "step:bo:s1:a2:Done:0,n=3 step:bo:s1:a3:Done:0 step:bo:done:a3:Done:0 ended:-:-:-:completed:0");
    assert_int_equal(feed_after(page->cursor, 10)->count, 0);
    assert_string_equal(feed_after(page->cursor, 10)->cursor, page->cursor);
    assert_int_equal(feed_after("", 10)->count, 5);

    assert_ok(osf_store_purge(engine.configuration, engine.now + 1, false, NULL, NULL, &err));
    id = start(NULL);
    assert_int_equal(feed_after(NULL, 1)->items[0]->instance, id);
    assert_int_equal(feed_after(page->cursor, 10)->count, 1);
}

static void a_cursor_that_the_store_did_not_give_is_refused(void **state)
{
    const char *ahead = osf_arena_format(test_arena(), "%s7", feed_after(NULL, 1)->cursor);
    osf_feed *page;

    start(COUNTER);
    assert_fails(osf_workflow_feed(as(NULL), "12", 1, &page, &err), OSF_EARGUMENT, "not a cursor");
    assert_fails(osf_workflow_feed(as(NULL), "2-0", 1, &page, &err), OSF_EARGUMENT, "another store");
    assert_fails(osf_workflow_feed(as(NULL), ahead, 1, &page, &err), OSF_EARGUMENT, "later state");
    assert_fails(osf_workflow_feed(as(NULL), NULL, OSF_TIMELINE_PAGE_MAX + 1, &page, &err), OSF_ELIMIT, "at most");
}

enum { WRITERS = 3, READERS = 2, INSTANCES_EACH = 20, ROWS_EACH = 3, ROWS = WRITERS * INSTANCES_EACH * ROWS_EACH };

typedef struct crowd {
    osf_configuration *configurations[WRITERS + READERS];
    atomic_int writers_done;
    int64_t seen[READERS][ROWS][2]; /* instance and sequence */
} crowd;

static bool write_some(osf_workflow *workflow)
{
    for (int i = 0; i < INSTANCES_EACH; i++) {
        osf_id id;
        if (osf_workflow_initialize(workflow, "w", 1, NULL, &id, NULL) != OSF_OK ||
            osf_workflow_do_action(workflow, id, 2, NULL, NULL) != OSF_OK ||
            osf_workflow_do_action(workflow, id, 2, NULL, NULL) != OSF_OK)
            return false;
    }
    return true;
}

static bool follow(osf_workflow *workflow, crowd *all, int64_t (*seen)[2])
{
    osf_feed *page = NULL;
    size_t count = 0;

    for (bool is_last = false; !is_last;) {
        osf_feed *before = page;
        bool all_written = atomic_load(&all->writers_done) == WRITERS;
        osf_status status = osf_workflow_feed(workflow, before ? before->cursor : NULL, 7, &page, NULL);
        osf_free(before);
        if (status != OSF_OK)
            return false;
        for (size_t i = 0; i < page->count; i++, count++) {
            seen[count % ROWS][0] = page->items[i]->instance;
            seen[count % ROWS][1] = page->items[i]->sequence;
        }
        is_last = all_written && page->count == 0;
    }
    osf_free(page);
    return count == ROWS;
}

static bool write_or_follow(int index, void *data)
{
    crowd *all = data;
    osf_workflow *workflow = osf_workflow_new(all->configurations[index], "bo");
    bool succeeded = index < WRITERS ? write_some(workflow) : follow(workflow, all, all->seen[index - WRITERS]);

    atomic_fetch_add(&all->writers_done, index < WRITERS);
    osf_workflow_free(workflow);
    return succeeded;
}

static bool is_volatile(void)
{
    return strcmp(engine.store, "memory") == 0;
}

static void readers_among_writers_see_everything_once_and_in_one_order(void **state)
{
    crowd *all = OSF_NEW(test_arena(), crowd);

    for (int i = 0; i < WRITERS + READERS; i++) {
        engine.configuration = all->configurations[i] = is_volatile() ? engine.configuration : engine_another();
        define(COUNTER);
    }
    in_threads(WRITERS + READERS, write_or_follow, all);
    assert_memory_equal(all->seen[0], all->seen[1], sizeof all->seen[0]);
    for (int i = 0; i < ROWS; i++) {
        int earlier = 0;
        for (int j = 0; j < i; j++)
            earlier += all->seen[0][j][0] == all->seen[0][i][0];
        assert_int_equal(all->seen[0][i][1], earlier + 1);
    }
}

/* SQLite lets nobody else write meanwhile, so only MySQL has a command that overtakes. */
static void a_transaction_that_commits_late_is_not_missed(void **state)
{
    database db = new_database(engine.store);
    bool has_one_writer = strcmp(engine.store, "sqlite") == 0;

    engine.properties = db.properties;
    engine.configuration = engine_another();

    osf_id early = start(COUNTER);
    osf_id later = start(NULL);
    const osf_feed *page = feed_after(NULL, 10);
    osf_workflow *slow = osf_workflow_new(engine.configuration, "slow");
    osf_feed *refused;

    run_sql(&db, "BEGIN");
    assert_ok(osf_workflow_join_transaction(slow, db.handle, &err));
    assert_ok(osf_workflow_do_action(slow, early, 2, NULL, &err));
    assert_fails(osf_workflow_feed(slow, NULL, 1, &refused, &err), OSF_EARGUMENT, "transaction");
    if (!has_one_writer)
        assert_does("bo", later, 2);
    page = feed_after(page->cursor, 10);
    assert_string_equal(in_short(page->items, page->count), has_one_writer ? "" : "step:bo:s1:a2:Done:0,n=3");
    run_sql(&db, "COMMIT");
    osf_workflow_free(slow);
    page = feed_after(page->cursor, 10);
    assert_string_equal(in_short(page->items, page->count), "step:slow:s1:a2:Done:0,n=3");
    close_database(&db);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(the_timeline_tells_a_whole_life_with_durations),
        ENGINE_TEST(only_variables_that_changed_are_recorded),
        ENGINE_TEST(many_changes_and_the_deepest_value_are_kept),
        ENGINE_TEST(steps_are_found_among_other_rows),
        ENGINE_TEST(the_feed_goes_on_from_its_cursor),
        ENGINE_TEST(a_cursor_that_the_store_did_not_give_is_refused),
        ENGINE_TEST(readers_among_writers_see_everything_once_and_in_one_order),
    };
    const struct CMUnitTest joined[] = {ENGINE_TEST(a_transaction_that_commits_late_is_not_missed)};

    return RUN_ON_ALL_STORES(tests) + RUN_ON_SQL_STORES(joined);
}
