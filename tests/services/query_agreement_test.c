/* The stores answer random queries over random, changing instances alike. */
#include "lib/kernel/configuration.h"
#include "lib/queries/query_match.h"
#include "tests/support/engine.h"

#include <inttypes.h>

enum { INSTANCES = 40, ROUNDS = 3, QUERIES = 70, ID_STRIDE = 23 };

/* Case, padding, quotes, prefixes, characters of several bytes, and what only looks like a number. */
static const char *const texts[] = {"bo",           "Bo", "bo ", "b",  "o'k\\", "é",  "😀",
                                    "\xef\xbd\x9e", "9",  "10",  "09", "-1",    "1.5"};

static osf_configuration *configurations[TEST_STORE_COUNT];
static osf_instance instances[INSTANCES];
static osf_span images[INSTANCES];
static uint64_t seed = 20270104;

static int64_t below(size_t bound)
{
    seed = seed * UINT64_C(6364136223846793005) + 1442695040888963407;
    return (int64_t)((seed >> 33) % bound);
}

static const char *some_text(void)
{
    return texts[below(below(2) ? 3 : OSF_COUNT(texts))];
}

static const char *maybe_text(void)
{
    return below(4) ? some_text() : below(4) ? NULL : "";
}

static osf_time maybe_time(void)
{
    return below(4) ? ENGINE_START_TIME - 2 + below(5) : below(3) - 1;
}

static osf_value some_names(void)
{
    osf_list *names = osf_list_new(test_arena());

    for (int64_t i = below(3); i > 0; i--)
        assert_int_equal(osf_list_add(names, osf_text(some_text())), OSF_OK);
    return osf_list_count(names) ? osf_list_value(names) : osf_null();
}

static void add(osf_array *array, const void *item, size_t size)
{
    void *copy = osf_arena_array(test_arena(), 1, size);

    assert_non_null(copy);
    assert_int_equal(osf_array_add(array, test_arena(), memcpy(copy, item, size)), OSF_OK);
}

/* The ids stay few, so that records are changed and kept as well as added and removed. */
static void change_records(osf_instance *instance)
{
    instance->tokens = instance->variables = (osf_array){0};
    for (int64_t id = 1; id <= 3; id++) {
        osf_token token = {id, some_text(), maybe_text(), maybe_text(), maybe_time(), maybe_time(), .flags = !below(4)};
        if (below(2))
            add(&instance->tokens, &token, sizeof token);
    }
    if (below(3))
        instance->tasks = (osf_array){0};
    for (int64_t id = instance->tasks.count ? 6 : 4; id <= 5; id++) {
        osf_task_record task = {id,
                                .name = maybe_text(),
                                .assignee = below(2) ? some_text() : NULL,
                                .users = some_names(),
                                .groups = some_names(),
                                .due = maybe_time()};
        if (below(2))
            add(&instance->tasks, &task, sizeof task);
    }

    osf_variable variable = {.name = "x", .value = below(2) ? osf_int(below(3)) : osf_text(some_text())};
    if (below(3))
        add(&instance->variables, &variable, sizeof variable);
}

static void change_instance(size_t index)
{
    osf_instance *instance = &instances[index];
    osf_change change = {.instance = instance, .old_revision = instance->entry.revision, .old_image = images[index]};

    instance->entry = (osf_entry){(osf_id)index * ID_STRIDE + 1,
                                  change.old_revision + 1,
                                  some_text(),
                                  1 + below(2),
                                  below(2) ? OSF_ACTIVATED : (osf_state)below(5),
                                  maybe_text(),
                                  maybe_text(),
                                  maybe_time(),
                                  .ended = maybe_time(),
                                  .parent = below(3),
                                  .outcome = maybe_text()};
    change_records(instance);
    for (int64_t i = below(3); i > 0; i--) {
        osf_history_row row = {++instance->history_count,
                               below(3),
                               1,
                               some_text(),
                               maybe_text(),
                               maybe_text(),
                               maybe_text(),
                               maybe_text(),
                               NULL,
                               maybe_time(),
                               maybe_time(),
                               .ended = maybe_time()};
        add(&change.history, &row, sizeof row);
    }
    assert_int_equal(osf_instance_pack(test_arena(), instance, &change.image), OSF_OK);
    images[index] = change.image;
    for (size_t i = 0; i < TEST_STORE_COUNT; i++) {
        osf_store *store = configurations[i]->engine.store;
        osf_change_set set = {.count = 1, .changes = &(const osf_change *){&change}, .scratch = test_arena()};
        assert_ok(store->type->commit(store, &set, &err));
    }
}

static const osf_field_info *some_field(int rows, bool for_lead)
{
    for (;;) {
        const osf_field_info *field = &osf_search_fields[below(OSF_BY_COUNT)];
        if (rows < 0 ? !for_lead || field->rank > 0
                     : (int)field->rows == rows || (field->rows == OSF_ROWS_ENTRY && !below(20)))
            return field;
    }
}

static void add_test(osf_query *query, int rows)
{
    bool for_lead = !below(3);
    const osf_field_info *field = some_field(rows, for_lead);
    osf_comparison comparison = for_lead ? OSF_EQUAL : (osf_comparison)below(OSF_AT_LEAST + 1);
    osf_value value = field->type == OSF_INT    ? osf_int(below(13) - 2)
                      : field->type == OSF_TIME ? osf_time_value(maybe_time())
                                                : osf_text(some_text());

    if (field == &osf_search_fields[OSF_BY_STATE])
        value = osf_text(osf_state_name((osf_state)below(5)));
    if (!below(12))
        osf_query_where(query, "var.x", comparison, below(2) ? osf_int(below(3)) : value);
    else if (!below(15))
        osf_query_where(query, "overdue", OSF_EQUAL, osf_bool(below(2)));
    else
        osf_query_where(query, field->name, comparison, comparison <= OSF_NOT_EQUAL && !below(6) ? osf_null() : value);
}

static void add_term(osf_query *query, int depth, int rows)
{
    osf_clause clause = (osf_clause)below(OSF_SAME + 1);

    if (depth == 0 || !below(3)) {
        add_test(query, rows);
        return;
    }
    rows = clause == OSF_SAME && rows < 0 ? OSF_ROWS_STEP + (int)below(3) : rows;
    osf_query_begin(query, clause);
    for (int64_t i = below(20) ? 1 + below(2) : 0; i > 0; i--)
        add_term(query, depth - 1, rows);
    osf_query_end(query);
}

static int64_t count_of(const osf_query *query)
{
    int64_t count;

    assert_ok(osf_workflow_count(as(NULL), query, &count, &err));
    return count;
}

/* The ids on all pages, and each page's `next`. */
static const char *answer(const osf_query *query, size_t limit)
{
    osf_buffer text = {.arena = test_arena()};
    int64_t listed = 0;
    osf_matches *page = NULL;

    do {
        const char *after = page ? page->next : NULL;
        assert_ok(osf_workflow_query(as(NULL), query, after, limit, &page, &err));
        kept(page);
        for (size_t i = 0; i < page->count; i++, listed++)
            osf_buffer_format(&text, "%" PRId64 "<%" PRId64 ":%s ", page->items[i]->entry->id,
                              page->items[i]->entry->parent, json_of(osf_text(page->items[i]->entry->outcome)));
        osf_buffer_format(&text, "[%s] ", page->next ? page->next : "");
    } while (page->next && listed <= INSTANCES);
    assert_int_equal(listed, count_of(query));
    return osf_buffer_finish(&text);
}

static const char *inbox_of(const char *caller, size_t limit)
{
    osf_buffer text = {.arena = test_arena()};
    osf_inbox *page = NULL;

    do {
        const char *after = page ? page->next : NULL;
        assert_ok(osf_workflow_inbox(as(caller), after, limit, &page, &err));
        kept(page);
        for (const osf_inbox_item *const *item = page->items; page->count && item < page->items + page->count; item++)
            osf_buffer_format(&text, "%" PRId64 "/%" PRId64 " ", (*item)->entry->id,
                              (*item)->step ? (*item)->step->id : (*item)->task->id);
    } while (page->next);
    return osf_buffer_finish(&text);
}

/* Returns whether the query parts the instances, and so was worth asking. */
static bool compare_a_query(void)
{
    osf_query *query = osf_query_new();
    osf_query *opposite = osf_query_new();
    uint64_t start = seed;

    add_term(query, 3, -1);
    seed = start;
    osf_query_begin(opposite, OSF_NOT);
    add_term(opposite, 3, -1);
    osf_query_end(opposite);
    osf_query_order(query, below(2) ? "id" : some_field(-1, false)->name, below(2));

    size_t limit = 3 + (size_t)below(20);
    engine.configuration = configurations[0];
    const char *first = answer(query, limit);
    int64_t count = count_of(query);
    assert_int_equal(count + count_of(opposite), INSTANCES);
    for (size_t i = 1; i < TEST_STORE_COUNT; i++) {
        engine.configuration = configurations[i];
        assert_string_equal(answer(query, limit), first);
    }
    osf_query_free(query);
    osf_query_free(opposite);
    return count > 0 && count < INSTANCES;
}

static void compare_inboxes(const char *caller)
{
    engine.configuration = configurations[0];

    const char *whole = inbox_of(caller, OSF_PAGE_MAX);
    assert_contains(whole, "/");
    for (size_t i = 0; i < TEST_STORE_COUNT; i++) {
        engine.configuration = configurations[i];
        assert_string_equal(inbox_of(caller, 1 + i), whole);
    }
}

static void the_stores_agree(void **state)
{
    int telling = 0;

    for (size_t i = 0; i < TEST_STORE_COUNT; i++) {
        engine.store = test_store_classes[i];
        engine_start(state);
        configurations[i] = engine.configuration;
    }
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < INSTANCES; i++)
            if (round == 0 || below(2))
                change_instance(i);
        for (int i = 0; i < QUERIES; i++)
            telling += compare_a_query();
        compare_inboxes("bo");
        compare_inboxes("Bo:bo ,b,bo");
    }
    assert_true(telling > ROUNDS * QUERIES / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test_teardown(the_stores_agree, engine_stop)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
