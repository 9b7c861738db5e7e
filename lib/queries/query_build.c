/* Building a query, and checking each part as it comes. */
#include "lib/basics/error.h"
#include "lib/basics/text.h"
#include "lib/basics/timestamp.h"
#include "lib/queries/query.h"

static const char variable_prefix[] = "var.";

osf_query *osf_query_new(void)
{
    osf_query *query = osf_heap_new(sizeof *query);

    if (query) {
        query->root.kind = OSF_FILTER_ALL;
        query->open[0] = (osf_open_clause){&query->root, &query->root.parts};
    }
    return query;
}

void osf_query_free(osf_query *query)
{
    if (!query)
        return;
    osf_error_free(query->error);
    osf_arena_release(&query->arena);
    osf_heap_free(query);
}

osf_status osf_query_check(const osf_query *query, osf_error **err)
{
    if (!query)
        return OSF_ENOMEM;
    if (query->status != OSF_OK)
        return query->error ? osf_error_repeat(err, query->error) : query->status;
    return query->depth > 0 ? osf_fail(err, OSF_EARGUMENT, "a clause of the query has no end") : OSF_OK;
}

static bool is_sound(const osf_query *query)
{
    return query && query->status == OSF_OK;
}

/* Add an empty filter to the clause that is open. */
static osf_status add_term(osf_query *query, osf_filter **filter)
{
    osf_open_clause *clause = &query->open[query->depth];

    if (!(*filter = OSF_NEW(&query->arena, osf_filter)))
        return OSF_ENOMEM;
    *clause->end = *filter;
    clause->end = &(*filter)->next;
    if (++query->term_count > OSF_QUERY_TERMS_MAX)
        return osf_fail(&query->error, OSF_ELIMIT, "a query can have %d tests and clauses at most",
                        OSF_QUERY_TERMS_MAX);
    return OSF_OK;
}

/* The OSF_SAME that is open, or NULL. */
static osf_filter *open_same(const osf_query *query)
{
    for (size_t i = 1; i <= query->depth; i++)
        if (query->open[i].filter->kind == OSF_FILTER_SOME)
            return query->open[i].filter;
    return NULL;
}

static osf_status begin(osf_query *query, osf_clause clause)
{
    static const osf_filter_kind kinds[] = {[OSF_ALL_OF] = OSF_FILTER_ALL,
                                            [OSF_ANY_OF] = OSF_FILTER_ANY,
                                            [OSF_NOT] = OSF_FILTER_NOT,
                                            [OSF_SAME] = OSF_FILTER_SOME};
    osf_filter *filter;

    if ((size_t)clause >= OSF_COUNT(kinds))
        return osf_fail(&query->error, OSF_EARGUMENT, "%d is no kind of clause", (int)clause);
    if (query->depth == OSF_QUERY_DEPTH_MAX)
        return osf_fail(&query->error, OSF_ELIMIT, "the clauses of a query nest %d deep at most", OSF_QUERY_DEPTH_MAX);
    OSF_TRY(add_term(query, &filter));
    filter->kind = kinds[clause == OSF_SAME && open_same(query) ? OSF_ALL_OF : clause];
    query->open[++query->depth] = (osf_open_clause){filter, &filter->parts};
    return OSF_OK;
}

void osf_query_begin(osf_query *query, osf_clause clause)
{
    if (is_sound(query))
        query->status = begin(query, clause);
}

void osf_query_end(osf_query *query)
{
    if (is_sound(query) && query->depth == 0)
        query->status = osf_fail(&query->error, OSF_EARGUMENT, "the query ends a clause that it never began");
    else if (is_sound(query))
        query->depth--;
}

static osf_status refuse(osf_query *query, const char *what, const char *name, const char *const *choices)
{
    const char *advice = osf_text_advice(&query->arena, name, choices);

    return advice ? osf_fail(&query->error, OSF_EARGUMENT, "%s \"%.200s\"%s", what, name, advice) : OSF_ENOMEM;
}

static osf_status find_field(osf_query *query, const char *name, bool for_order, osf_search_field *field)
{
    const char *names[OSF_BY_COUNT + 3] = {for_order ? NULL : "var.NAME", "overdue"};
    const char **end = for_order ? names : names + 2;

    for (*field = 0; *field < OSF_BY_COUNT; ++*field) {
        if (osf_text_equal(osf_search_fields[*field].name, name))
            return OSF_OK;
        *end++ = osf_search_fields[*field].name;
    }
    return refuse(query, for_order ? "a query cannot be ordered by" : "a query has no field", name, names);
}

void osf_query_order(osf_query *query, const char *field, bool descending)
{
    if (!is_sound(query))
        return;
    query->status = find_field(query, field ? field : "", true, &query->order);
    query->descending = descending;
}

static osf_status take_state(osf_query *query, osf_value *value)
{
    const char *names[OSF_COMPLETED + 2] = {NULL};

    for (osf_state state = OSF_CREATED; osf_state_name(state); state++) {
        names[state] = osf_state_name(state);
        if (osf_text_is_word(value->as.text.data, names[state])) {
            *value = osf_text(names[state]);
            return OSF_OK;
        }
    }
    return refuse(query, "there is no state", value->as.text.data, names);
}

/* Give the test's value the type of its field, where that can mean only one thing. */
static osf_status convert(osf_query *query, osf_test *test)
{
    const osf_field_info *field = &osf_search_fields[test->field];
    const char *text = osf_value_text(test->value);
    char digits[OSF_INT_TEXT_SIZE];
    osf_status status;
    int64_t number;

    if (test->value.type == OSF_NULL || (field->type == OSF_INT && test->value.type == OSF_INT))
        return OSF_OK;
    if (text && strlen(text) != test->value.as.text.size)
        return osf_fail(&query->error, OSF_EARGUMENT, "the value for \"%s\" holds U+0000", field->name);
    if (field->type == OSF_TEXT && test->value.type == OSF_INT)
        text = osf_int_to_text(test->value.as.integer, digits);
    if (field->type == OSF_TEXT && text) {
        const char *flaw = *text ? osf_name_flaw(text, &status) : NULL;
        if (flaw)
            return osf_fail(&query->error, status, "the value for \"%s\" %s", field->name, flaw);
        OSF_TRY(osf_value_copy(&query->arena, osf_text(text), &test->value));
        return test->field == OSF_BY_STATE ? take_state(query, &test->value) : OSF_OK;
    }
    if (field->type == OSF_TIME && test->value.type == OSF_TIME)
        number = test->value.as.time;
    else if (!text || !(field->type == OSF_INT ? osf_text_to_int(text, &number) : osf_timestamp_read(text, &number)))
        return osf_fail(&query->error, OSF_EARGUMENT, "the value for \"%s\" must be %s", field->name,
                        field->type == OSF_TEXT  ? "text"
                        : field->type == OSF_INT ? "an integer"
                                                 : "a time such as 2027-01-04 or 2027-01-04T09:30+08:00");
    test->value = osf_int(number);
    return OSF_OK;
}

static osf_status test_field(osf_query *query, const char *name, osf_filter *filter)
{
    OSF_TRY(find_field(query, name, false, &filter->test.field));
    OSF_TRY(convert(query, &filter->test));

    osf_rows rows = osf_search_fields[filter->test.field].rows;
    osf_filter *same = open_same(query);
    if (rows == OSF_ROWS_ENTRY)
        return OSF_OK;
    if (same && same->rows != OSF_ROWS_ENTRY && same->rows != rows)
        return osf_fail(&query->error, OSF_EARGUMENT,
                        "a \"same\" clause is about a step, a task or a history row, so \"%s\" cannot be in this one",
                        name);
    if (same) {
        same->rows = rows;
        return OSF_OK;
    }

    osf_filter *part = OSF_NEW(&query->arena, osf_filter);
    if (!part)
        return OSF_ENOMEM;
    *part = *filter;
    *filter = (osf_filter){.kind = OSF_FILTER_SOME, .rows = rows, .parts = part};
    return OSF_OK;
}

static osf_status test_variable(osf_query *query, const char *name, osf_filter *filter)
{
    osf_value *value = &filter->test.value;
    osf_status status;
    const char *flaw = osf_name_flaw(name, &status);

    if (flaw)
        return osf_fail(&query->error, status, "the name of a variable in the query %s", flaw);
    if (value->type > OSF_TIME)
        return osf_fail(&query->error, OSF_EARGUMENT, "a query cannot compare the variable \"%s\" with a %s value",
                        name, osf_type_name(value->type));
    query->tests_variables = true;
    filter->kind = OSF_FILTER_VARIABLE;
    OSF_TRY(osf_arena_keep(&query->arena, name, &filter->variable));
    return osf_value_copy(&query->arena, *value, value);
}

static osf_status where(osf_query *query, const char *name, osf_comparison comparison, osf_value value)
{
    bool is_equality = comparison == OSF_EQUAL || comparison == OSF_NOT_EQUAL;
    osf_filter *filter;

    if ((unsigned)comparison > OSF_AT_LEAST)
        return osf_fail(&query->error, OSF_EARGUMENT, "%d is no comparison", (int)comparison);
    if (value.type == OSF_NULL && !is_equality)
        return osf_fail(&query->error, OSF_EARGUMENT, "\"%.200s\" cannot be less or greater than nothing", name);
    OSF_TRY(add_term(query, &filter));
    filter->test = (osf_test){OSF_BY_OVERDUE, comparison, value};
    if (strncmp(name, variable_prefix, strlen(variable_prefix)) == 0)
        return test_variable(query, name + strlen(variable_prefix), filter);
    if (!osf_text_equal(name, "overdue"))
        return test_field(query, name, filter);
    if (value.type != OSF_BOOL || !is_equality)
        return osf_fail(&query->error, OSF_EARGUMENT, "\"overdue\" is equal to true or to false");
    return OSF_OK;
}

void osf_query_where(osf_query *query, const char *field, osf_comparison comparison, osf_value value)
{
    if (is_sound(query))
        query->status = where(query, field ? field : "", comparison, value);
}
