/* What every store must do, checked on each through the store interface. */
#include "tests/stores/fixture.h"

#include <stdatomic.h>

enum { THREADS = 12, ROUNDS = 40 };

static const char *class_name;
static osf_store *store;
static osf_arena *arena;

static int open_fresh(void **state)
{
    store = open_store(class_name, test_store_properties(class_name));
    arena = osf_arena_new();
    return 0;
}

static int close_fresh(void **state)
{
    close_store(store);
    osf_arena_free(arena);
    return 0;
}

static void assert_same_span(osf_span a, osf_span b)
{
    assert_int_equal(a.size, b.size);
    assert_int_equal(memcmp(a.data, b.data, a.size), 0);
}

static void commit_and_compare(osf_change *change)
{
    osf_span image;

    seal(arena, change);
    assert_ok(commit_change(store, change, &err));
    assert_ok(store->type->load(store, change->instance->entry.id, arena, &image, &err));
    assert_same_span(image, change->image);
}

static osf_array history(osf_id id, int64_t before, const char *activity, size_t limit)
{
    osf_array rows = {0};

    assert_ok(
        store->type->load_history(store, &(osf_history_range){id, before, activity, limit, 0}, arena, &rows, &err));
    return rows;
}

static const char *sequences(osf_array rows)
{
    osf_buffer text = {.arena = arena};

    for (size_t i = 0; i < rows.count; i++)
        osf_buffer_format(&text, "%d ", (int)((osf_history_row *)rows.items[i])->sequence);
    return osf_buffer_finish(&text);
}

static char *repeated(char filler, size_t size)
{
    return memset(osf_arena_array(arena, size + 1, 1), filler, size);
}

static void add_variable(osf_change *change, const char *name, osf_value value)
{
    osf_variable *variable = OSF_NEW(arena, osf_variable);

    *variable = (osf_variable){.name = name, .value = value};
    assert_ok(osf_array_add(&((osf_instance *)change->instance)->variables, arena, variable));
}

static void add_apart(osf_array *values, int64_t key, osf_value value)
{
    osf_apart_value *apart = OSF_NEW(arena, osf_apart_value);

    *apart = (osf_apart_value){key, value};
    assert_ok(osf_array_add(values, arena, apart));
}

static osf_status commit_two(const osf_change *a, const osf_change *b, const osf_receipt *receipt, osf_error **err)
{
    const osf_change *changes[] = {a, b};

    return store->type->commit(store, &(osf_change_set){b ? 2 : 1, changes, receipt, arena}, err);
}

static void an_empty_store_has_nothing(void **state)
{
    osf_value value;

    assert_int_equal(stored_revision(store, 1), 0);
    assert_fails(store->type->load_value(store, 1, 1, arena, &value, &err), OSF_ENOTFOUND, "no error");
    assert_fails(store->type->load_receipt(store, arena, &(osf_receipt){.caller = "", .key = "k"}, &err), OSF_ENOTFOUND,
                 "no error");
    assert_fails(store->type->load_source(store, arena, &(osf_source){.name = "leave"}, &err), OSF_ENOTFOUND,
                 "no error");
    assert_int_equal(history(1, INT64_MAX, NULL, 0).count, 0);
}

static void ids_start_at_one_and_never_repeat(void **state)
{
    osf_id first;

    assert_ok(store->type->reserve_ids(store, 100, &first, &err));
    assert_int_equal(first, 1);
    assert_ok(store->type->reserve_ids(store, 1, &first, &err));
    assert_int_equal(first, 101);
}

static void an_instance_comes_back_as_committed(void **state)
{
    osf_list *list = osf_list_new(arena);
    osf_change *change = step_change(arena, 1, 2, "bo");
    osf_entry *entry = (osf_entry *)&change->instance->entry;

    commit_and_compare(step_change(arena, 1, 1, "bo"));
    *entry = (osf_entry){1, 2, "renamed", 7, OSF_COMPLETED, NULL, "key", -5, INT64_C(1800000000123), 0, NULL};
    assert_ok(osf_list_add(list, osf_double(0.1)));
    assert_ok(osf_list_add(list, osf_bytes("\0\xff", 2)));
    assert_ok(osf_list_add(list, osf_time_value(1)));
    add_variable(change, "a", osf_int(INT64_MIN));
    add_variable(change, "b", osf_list_value(list));
    add_variable(change, "c", osf_null());
    commit_and_compare(change);
}

static void a_wrong_revision_is_a_conflict(void **state)
{
    assert_fails(commit_step(store, 1, 2, &err), OSF_ECONFLICT, "no error");
    assert_int_equal(stored_revision(store, 1), 0);
    assert_ok(commit_step(store, 1, 1, &err));
    assert_ok(commit_step(store, 1, 2, &err));
    assert_fails(commit_step(store, 1, 1, &err), OSF_ECONFLICT, "no error");
    assert_fails(commit_step(store, 1, 2, &err), OSF_ECONFLICT, "no error");
    assert_fails(commit_step(store, 1, 4, &err), OSF_ECONFLICT, "no error");
    assert_int_equal(stored_revision(store, 1), 2);
    assert_string_equal(sequences(history(1, INT64_MAX, NULL, 0)), "2 1 ");
}

static void a_set_is_all_or_nothing(void **state)
{
    osf_receipt receipt = {"bo", "k", "start", 1};
    osf_change *first = step_change(arena, 1, 1, "bo");
    osf_value value;

    add_apart(&first->written, 9, osf_text("apart"));
    assert_ok(commit_step(store, 2, 1, &err));
    assert_fails(commit_two(first, step_change(arena, 2, 3, "bo"), &receipt, &err), OSF_ECONFLICT, "");
    assert_ok(commit_step(store, 3, 1, &err));
    assert_int_equal(stored_revision(store, 1), 0);
    assert_int_equal(history(1, INT64_MAX, NULL, 0).count, 0);
    assert_fails(store->type->load_value(store, 1, 9, arena, &value, &err), OSF_ENOTFOUND, "");
    assert_fails(store->type->load_receipt(store, arena, &receipt, &err), OSF_ENOTFOUND, "");

    assert_ok(commit_two(first, step_change(arena, 2, 2, "bo"), &receipt, &err));
    assert_int_equal(stored_revision(store, 1), 1);
    assert_int_equal(stored_revision(store, 2), 2);
}

static void a_receipt_is_taken_once(void **state)
{
    osf_receipt found = {.caller = "", .key = "k"};

    assert_ok(commit_two(step_change(arena, 1, 1, "bo"), NULL, &(osf_receipt){"", "k", "start", 1}, &err));
    assert_fails(commit_two(step_change(arena, 2, 1, "bo"), NULL, &(osf_receipt){"", "k", "other", 2}, &err),
                 OSF_ECONFLICT, "no error");
    assert_int_equal(stored_revision(store, 2), 0);
    assert_ok(store->type->load_receipt(store, arena, &found, &err));
    assert_string_equal(found.request, "start");
    assert_int_equal(found.instance, 1);
}

static void text_is_kept_and_compared_exactly(void **state)
{
    const char *const names[] = {"bo",
                                 "Bo",
                                 "bo ",
                                 "",
                                 "😀",
                                 "😁",
                                 "o'\"?;--",
                                 "a\\",
                                 "\r\n\t\x1a",
                                 "%_${x}",
                                 "007",
                                 "7",
                                 repeated('x', OSF_NAME_MAX)};
    static const int64_t previous[] = {3, INT64_MAX};

    for (size_t i = 0; i < OSF_COUNT(names); i++) {
        const char *name = names[i];
        osf_id id = (osf_id)i + 1;
        osf_change *change = step_change(arena, id, 1, name);
        osf_history_row *row = change->history.items[0];
        osf_source source = {.name = name, .file = name, .bytes = {(const char *)&names[i], sizeof names[i]}};
        osf_span wanted, got;

        ((osf_entry *)&change->instance->entry)->business_key = name;
        row->activity = row->action = row->status = row->owner = name;
        row->comment = i == 0 ? repeated('\'', OSF_COMMENT_MAX) : name;
        row->previous = (osf_ids){2, previous};
        add_variable(change, name, osf_text(name));
        commit_and_compare(change);
        assert_ok(commit_two(step_change(arena, id, 2, name), NULL, &(osf_receipt){name, name, name, id}, &err));
        assert_ok(store->type->save_source(store, &source, &err));
        assert_int_equal(source.version, 1);

        osf_array rows = history(id, INT64_MAX, name, 0);
        assert_int_equal(rows.count, 1);
        assert_ok(osf_history_pack(arena, row, &wanted));
        assert_ok(osf_history_pack(arena, rows.items[0], &got));
        assert_same_span(got, wanted);
        assert_int_equal(history(1, INT64_MAX, name, 0).count, i == 0);
    }
}

static void the_largest_values_are_kept_apart_until_dropped(void **state)
{
    const osf_value values[] = {osf_text(repeated('\'', OSF_VALUE_MAX)), osf_bytes(repeated(0, 3000000), 3000000),
                                osf_text("small")};
    osf_change *change = step_change(arena, 1, 1, "bo");
    osf_value value;

    for (size_t i = 0; i < OSF_COUNT(values); i++)
        add_apart(&change->written, (int64_t)i + 5, values[i]);
    assert_ok(commit_change(store, change, &err));
    for (size_t i = 0; i < OSF_COUNT(values); i++) {
        assert_ok(store->type->load_value(store, 1, (int64_t)i + 5, arena, &value, &err));
        assert_int_equal(value.type, values[i].type);
        assert_same_span(value.as.bytes, values[i].as.bytes);
    }
    change = step_change(arena, 1, 2, "bo");
    add_apart(&change->dropped, 5, osf_null());
    add_apart(&change->dropped, 7, osf_null());
    assert_ok(commit_change(store, change, &err));
    assert_fails(store->type->load_value(store, 1, 5, arena, &value, &err), OSF_ENOTFOUND, "");
    assert_fails(store->type->load_value(store, 1, 7, arena, &value, &err), OSF_ENOTFOUND, "");
    assert_ok(store->type->load_value(store, 1, 6, arena, &value, &err));
}

static void an_instance_grows_to_the_limit_and_shrinks(void **state)
{
    static const int counts[] = {250, OSF_IMAGE_MAX / 1024, 300, 0};
    osf_value sixfold_in_json = osf_text(repeated('\1', 1000));
    osf_span image = {0};

    for (size_t i = 0; i < OSF_COUNT(counts); i++) {
        osf_change *change = step_change(arena, 1, (int64_t)i + 1, "bo");
        for (int n = 0; n < counts[i]; n++)
            add_variable(change, osf_arena_format(arena, "%05d", n), sixfold_in_json);
        change->old_image = image;
        commit_and_compare(change);
        image = change->image;
    }
}

static void history_comes_newest_first_in_ranges(void **state)
{
    for (int revision = 1; revision <= 6; revision++) {
        osf_change *change = step_change(arena, 1, revision, "bo");
        if (revision == 6)
            ((osf_history_row *)change->history.items[0])->kind = OSF_HISTORY_COMMENT;
        assert_ok(commit_two(change, step_change(arena, 2, revision, "bo"), NULL, &err));
    }
    assert_string_equal(sequences(history(1, INT64_MAX, NULL, 0)), "6 5 4 3 2 1 ");
    assert_string_equal(sequences(history(1, 5, NULL, 3)), "4 3 2 ");
    assert_string_equal(sequences(history(1, 7, "even", 0)), "4 2 ");
    assert_string_equal(sequences(history(1, 5, "odd", 1)), "3 ");
    assert_string_equal(sequences(history(1, 1, NULL, 0)), "");
}

static void a_source_gets_a_new_version_when_it_differs_from_the_newest(void **state)
{
    const osf_span texts[] = {
        {"a\0\xff", 3}, {"a\0\xff", 3}, {repeated('\\', OSF_SOURCE_MAX), OSF_SOURCE_MAX}, {"", 0}, {"a\0\xff", 3}};
    static const int64_t versions[] = {1, 1, 2, 3, 4};

    for (size_t i = 0; i < OSF_COUNT(texts); i++) {
        osf_source source = {.name = "leave", .file = "leave.xml", .bytes = texts[i]};
        assert_ok(store->type->save_source(store, &source, &err));
        assert_int_equal(source.version, versions[i]);
    }
    for (size_t i = 0; i < OSF_COUNT(texts); i++) {
        osf_source source = {.name = "leave", .version = i + 1 < OSF_COUNT(texts) ? versions[i] : 0};
        assert_ok(store->type->load_source(store, arena, &source, &err));
        assert_int_equal(source.version, versions[i]);
        assert_string_equal(source.file, "leave.xml");
        assert_same_span(source.bytes, texts[i]);
    }
    assert_fails(store->type->load_source(store, arena, &(osf_source){.name = "leave", .version = 5}, &err),
                 OSF_ENOTFOUND, "");
}

/* Between the steps of its own instance, each tries one of an instance that all share and of one that is not there. */
static bool race(int index, void *wins)
{
    for (int revision = 1; revision <= ROUNDS; revision++) {
        osf_status shared = commit_step(store, 100, revision, NULL);
        if (shared == OSF_OK)
            atomic_fetch_add((atomic_int *)wins, 1);
        if ((shared != OSF_OK && shared != OSF_ECONFLICT) || commit_step(store, index + 1, revision, NULL) != OSF_OK ||
            commit_step(store, 200 + index, 2, NULL) != OSF_ECONFLICT)
            return false;
    }
    return true;
}

static void one_racer_wins_and_a_conflict_fails_no_other(void **state)
{
    atomic_int wins = 0;

    in_threads(THREADS, race, &wins);
    assert_int_equal(wins, ROUNDS);
    assert_int_equal(history(100, INT64_MAX, NULL, 0).count, ROUNDS);
    for (int i = 0; i < THREADS; i++) {
        assert_int_equal(stored_revision(store, i + 1), ROUNDS);
        assert_int_equal(history(i + 1, INT64_MAX, NULL, 0).count, ROUNDS);
        assert_int_equal(stored_revision(store, 200 + i), 0);
    }
}

static void steps_are_tallied_by_place(void **state)
{
    osf_array tallies = {0};

    for (osf_id id = 1; id <= 4; id++) {
        osf_change *change = step_change(arena, id, 1, "bo");
        osf_token *step = change->instance->tokens.items[0];
        step->activity = id == 3 ? "other" : "review";
        step->started = 1800000000000 + id;
        ((osf_instance *)change->instance)->entry.state = id == 4 ? OSF_SUSPENDED : OSF_ACTIVATED;
        commit_and_compare(change);
    }
    assert_ok(store->type->tally(store, 1800000000010, arena, &tallies, &err));
    assert_int_equal(tallies.count, 2);
    for (size_t i = 0; i < tallies.count; i++) {
        const osf_tally *tally = tallies.items[i];
        assert_string_equal(osf_arena_format(arena, "%s %d %d %d", tally->activity, (int)tally->count,
                                             (int)tally->waited, (int)(tally->oldest % 100)),
                            tally->count == 1 ? "other 1 7 3" : "review 2 17 1");
    }
}

static void a_tally_counts_each_of_thousands_of_steps_once(void **state)
{
    enum { INSTANCES = 3, STEPS = 1100, PLACES = 5 };
    osf_array tallies = {0};

    for (osf_id id = 1; id <= INSTANCES; id++) {
        osf_change *change = step_change(arena, id, 1, "bo");
        osf_array *tokens = &((osf_instance *)change->instance)->tokens;
        tokens->count = 0;
        for (int i = 0; i < STEPS; i++) {
            osf_token *step = OSF_NEW(arena, osf_token);
            *step = (osf_token){.id = i + 1, .activity = osf_arena_format(arena, "%d", i * 3 % PLACES), .started = id};
            assert_int_equal(osf_array_add(tokens, arena, step), OSF_OK);
        }
        seal(arena, change);
        assert_ok(commit_change(store, change, &err));
    }
    assert_ok(store->type->tally(store, 10, arena, &tallies, &err));
    assert_int_equal(tallies.count, PLACES);
    for (size_t i = 0; i < tallies.count; i++) {
        const osf_tally *tally = tallies.items[i];
        assert_int_equal(tally->count, INSTANCES * STEPS / PLACES);
        assert_int_equal(tally->waited, (9 + 8 + 7) * STEPS / PLACES);
    }
}

int main(void)
{
#define ON_FRESH_STORE(test) cmocka_unit_test_setup_teardown(test, open_fresh, close_fresh)
    const struct CMUnitTest tests[] = {
        ON_FRESH_STORE(an_empty_store_has_nothing),
        ON_FRESH_STORE(ids_start_at_one_and_never_repeat),
        ON_FRESH_STORE(an_instance_comes_back_as_committed),
        ON_FRESH_STORE(a_wrong_revision_is_a_conflict),
        ON_FRESH_STORE(a_set_is_all_or_nothing),
        ON_FRESH_STORE(a_receipt_is_taken_once),
        ON_FRESH_STORE(text_is_kept_and_compared_exactly),
        ON_FRESH_STORE(the_largest_values_are_kept_apart_until_dropped),
        ON_FRESH_STORE(an_instance_grows_to_the_limit_and_shrinks),
        ON_FRESH_STORE(history_comes_newest_first_in_ranges),
        ON_FRESH_STORE(a_source_gets_a_new_version_when_it_differs_from_the_newest),
        ON_FRESH_STORE(steps_are_tallied_by_place),
        ON_FRESH_STORE(a_tally_counts_each_of_thousands_of_steps_once),
        ON_FRESH_STORE(one_racer_wins_and_a_conflict_fails_no_other),
    };
    int failed = 0;

    for (size_t i = 0; i < TEST_STORE_COUNT; i++) {
        class_name = test_store_classes[i];
        print_message("The %s store\n", class_name);
        failed += cmocka_run_group_tests_name(class_name, tests, NULL, NULL);
    }
    return failed;
}
