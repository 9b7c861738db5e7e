#include "lib/queries/query_match.h"

#include "lib/basics/arena.h"
#include "lib/basics/text.h"
#include "lib/basics/timestamp.h"

#include <inttypes.h>
#include <math.h>

#define ENTRY(name, type, rank, member) \
    { \
        name, OSF_ROWS_ENTRY, type, rank, offsetof(osf_entry, member), false \
    }
#define STEP(name, type, rank, member) \
    { \
        "step." name, OSF_ROWS_STEP, type, rank, offsetof(osf_token, member), (type) == OSF_INT \
    }
#define TASK(name, type, rank, member) \
    { \
        "task." name, OSF_ROWS_TASK, type, rank, offsetof(osf_task_row, member), false \
    }
#define HISTORY(name, type, rank, member) \
    { \
        "history." name, OSF_ROWS_HISTORY, type, rank, offsetof(osf_history_row, member), (type) == OSF_INT \
    }

const osf_field_info osf_search_fields[OSF_BY_COUNT] = {
    [OSF_BY_ID] = ENTRY("id", OSF_INT, 0, id),
    [OSF_BY_WORKFLOW] = ENTRY("workflow", OSF_TEXT, 0, workflow),
    [OSF_BY_VERSION] = ENTRY("version", OSF_INT, 0, version),
    [OSF_BY_STATE] = ENTRY("state", OSF_TEXT, 0, state),
    [OSF_BY_INITIATOR] = ENTRY("initiator", OSF_TEXT, 2, initiator),
    [OSF_BY_BUSINESS_KEY] = ENTRY("business-key", OSF_TEXT, 4, business_key),
    [OSF_BY_STARTED] = ENTRY("started", OSF_TIME, 0, started),
    [OSF_BY_ENDED] = ENTRY("ended", OSF_TIME, 0, ended),
    [OSF_BY_STEP_ID] = STEP("id", OSF_INT, 0, activity),
    [OSF_BY_STEP_ACTIVITY] = STEP("activity", OSF_TEXT, 0, activity),
    [OSF_BY_STEP_STATUS] = STEP("status", OSF_TEXT, 0, status),
    [OSF_BY_STEP_OWNER] = STEP("owner", OSF_TEXT, 3, owner),
    [OSF_BY_STEP_STARTED] = STEP("started", OSF_TIME, 0, started),
    [OSF_BY_STEP_DUE] = STEP("due", OSF_TIME, 0, due),
    [OSF_BY_TASK_NAME] = TASK("name", OSF_TEXT, 0, name),
    [OSF_BY_TASK_ASSIGNEE] = TASK("assignee", OSF_TEXT, 0, assignee),
    [OSF_BY_TASK_USER] = TASK("user", OSF_TEXT, 3, user),
    [OSF_BY_TASK_GROUP] = TASK("group", OSF_TEXT, 3, group),
    [OSF_BY_TASK_DUE] = TASK("due", OSF_TIME, 0, due),
    [OSF_BY_COPY_USER] = {"cc.user", OSF_ROWS_COPY, OSF_TEXT, 2, offsetof(osf_copy_record, recipient), false},
    [OSF_BY_COPY_UNREAD] = {"cc.unread-by", OSF_ROWS_COPY, OSF_TEXT, 3, offsetof(osf_copy_record, unread_by), false},
    [OSF_BY_HISTORY_STEP] = HISTORY("step", OSF_INT, 0, activity),
    [OSF_BY_HISTORY_ACTIVITY] = HISTORY("activity", OSF_TEXT, 0, activity),
    [OSF_BY_HISTORY_ACTION] = HISTORY("action", OSF_INT, 0, action),
    [OSF_BY_HISTORY_TRANSITION] = HISTORY("transition", OSF_TEXT, 0, action),
    [OSF_BY_HISTORY_STATUS] = HISTORY("status", OSF_TEXT, 0, status),
    [OSF_BY_HISTORY_OWNER] = HISTORY("owner", OSF_TEXT, 0, owner),
    [OSF_BY_HISTORY_CALLER] = HISTORY("caller", OSF_TEXT, 1, caller),
    [OSF_BY_HISTORY_STARTED] = HISTORY("started", OSF_TIME, 0, started),
    [OSF_BY_HISTORY_DUE] = HISTORY("due", OSF_TIME, 0, due),
    [OSF_BY_HISTORY_ENDED] = HISTORY("ended", OSF_TIME, 0, ended),
};

static const osf_list *as_list(osf_value value)
{
    return value.type == OSF_LIST ? value.as.list : NULL;
}

bool osf_task_row_at(const osf_task_record *task, size_t place, osf_task_row *row)
{
    size_t users = osf_list_count(as_list(task->users));

    *row = (osf_task_row){.name = task->name, .assignee = task->assignee, .user = task->assignee, .due = task->due};
    if (task->assignee)
        return place == 0;
    if (place < users)
        row->user = osf_value_text(osf_list_get(as_list(task->users), place));
    else if (place - users < osf_list_count(as_list(task->groups)))
        row->group = osf_value_text(osf_list_get(as_list(task->groups), place - users));
    else
        return place == 0;
    return true;
}

osf_status osf_subject_load(osf_subject *subject, osf_store *store, osf_id id, osf_arena *arena, osf_error **err)
{
    osf_span image;

    *subject = (osf_subject){.store = store, .arena = arena, .err = err};
    OSF_TRY(store->type->load(store, id, arena, &image, err));

    osf_status status = osf_instance_unpack(arena, image, &subject->instance);
    return status == OSF_ESTORE ? osf_fail(err, status, "the stored instance %" PRId64 " is damaged", id) : status;
}

static const osf_array *history_of(osf_subject *subject)
{
    osf_history_range range = {.instance = subject->instance.entry.id, .before = subject->instance.history_count + 1};

    if (!subject->has_history && subject->status == OSF_OK)
        subject->status =
            subject->store->type->load_history(subject->store, &range, subject->arena, &subject->history, subject->err);
    subject->has_history = true;
    return &subject->history;
}

const void *osf_subject_next_row(osf_subject *subject, osf_row_walk *walk)
{
    const osf_instance *instance = &subject->instance;

    switch (walk->rows) {
    case OSF_ROWS_ENTRY:
        return walk->index++ == 0 ? &instance->entry : NULL;
    case OSF_ROWS_STEP:
        while (walk->index < instance->tokens.count) {
            const osf_token *token = instance->tokens.items[walk->index++];
            if (!(token->flags & OSF_TOKEN_HIDDEN))
                return token;
        }
        break;
    case OSF_ROWS_TASK:
        for (; walk->index < instance->tasks.count; walk->index++, walk->place = 0)
            if (osf_task_row_at(instance->tasks.items[walk->index], walk->place++, &walk->task))
                return &walk->task;
        break;
    case OSF_ROWS_COPY:
        return walk->index < instance->copies.count ? instance->copies.items[walk->index++] : NULL;
    case OSF_ROWS_HISTORY:
        while (walk->index < history_of(subject)->count) {
            const osf_history_row *row = subject->history.items[walk->index++];
            if (row->kind == OSF_HISTORY_STEP || row->kind == OSF_HISTORY_TASK || row->kind == OSF_HISTORY_HANDOVER)
                return row;
        }
        break;
    }
    return NULL;
}

/* Only as we write numbers, so not "07" or "+7". */
static osf_value number_in(const char *text)
{
    char digits[OSF_INT_TEXT_SIZE];
    int64_t number;

    if (text && osf_text_to_int(text, &number) && osf_text_equal(osf_int_to_text(number, digits), text))
        return osf_int(number);
    return osf_null();
}

osf_value osf_row_value(const void *row, osf_search_field field)
{
    const osf_field_info *info = &osf_search_fields[field];
    const void *member = (const char *)row + info->offset;

    if (field == OSF_BY_STATE)
        return osf_text(osf_state_name(*(const osf_state *)member));
    if (info->in_digits)
        return number_in(*(const char *const *)member);
    if (info->type == OSF_TEXT)
        return osf_text(*(const char *const *)member);

    int64_t number = *(const int64_t *)member;
    return info->type == OSF_TIME && number == 0 ? osf_null() : osf_int(number);
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

enum { UNORDERED = 2 };

static int order_spans(osf_span a, osf_span b)
{
    size_t shared = a.size < b.size ? a.size : b.size;
    int order = shared > 0 ? memcmp(a.data, b.data, shared) : 0;

    return order ? ORDER(order, 0) : ORDER(a.size, b.size);
}

static bool is_number(osf_value value)
{
    return value.type == OSF_INT || (value.type == OSF_DOUBLE && !isnan(value.as.real));
}

static long double number_of(osf_value value)
{
    return value.type == OSF_INT ? (long double)value.as.integer : (long double)value.as.real;
}

/* -1, 0, 1 or UNORDERED. */
static int order_values(osf_value a, osf_value b)
{
    if (is_number(a) && is_number(b))
        return ORDER(number_of(a), number_of(b));
    if (a.type != b.type)
        return UNORDERED;
    switch (a.type) {
    case OSF_NULL:
        return 0;
    case OSF_BOOL:
        return ORDER(a.as.boolean, b.as.boolean);
    case OSF_TIME:
        return ORDER(a.as.time, b.as.time);
    case OSF_TEXT:
        return order_spans(a.as.text, b.as.text);
    default:
        return UNORDERED;
    }
}

static bool passes(osf_value value, const osf_test *test)
{
    static const bool outcomes[][4] = {
        /* when less, equal, greater and unordered */
        [OSF_EQUAL] = {false, true, false, false},   [OSF_NOT_EQUAL] = {true, false, true, true},
        [OSF_LESS] = {true, false, false, false},    [OSF_AT_MOST] = {true, true, false, false},
        [OSF_GREATER] = {false, false, true, false}, [OSF_AT_LEAST] = {false, true, true, false},
    };

    return outcomes[test->comparison][order_values(value, test->value) + 1];
}

static bool variable_passes(osf_subject *subject, const osf_filter *filter)
{
    size_t index;
    const osf_variable *variable =
        osf_array_search(&subject->instance.variables, offsetof(osf_variable, name), filter->variable, &index);
    osf_value value = variable ? variable->value : osf_null();
    osf_test test = filter->test;
    osf_time time;

    if (variable && variable->apart && subject->status == OSF_OK)
        subject->status = subject->store->type->load_value(subject->store, subject->instance.entry.id, variable->apart,
                                                           subject->arena, &value, subject->err);
    if (value.type == OSF_TIME && test.value.type == OSF_TEXT && osf_timestamp_read(test.value.as.text.data, &time))
        test.value = osf_time_value(time);
    return passes(value, &test);
}

static bool fits(osf_subject *subject, const osf_filter *filter, const void *row);

/* Whether one of the parts gives `outcome`. */
static bool one_gives(osf_subject *subject, const osf_filter *filter, const void *row, bool outcome)
{
    for (const osf_filter *part = filter->parts; part; part = part->next)
        if (fits(subject, part, row) == outcome)
            return true;
    return false;
}

static bool fits(osf_subject *subject, const osf_filter *filter, const void *row)
{
    osf_row_walk walk = {.rows = filter->rows};

    switch (filter->kind) {
    case OSF_FILTER_TEST:
        if (osf_search_fields[filter->test.field].rows == OSF_ROWS_ENTRY)
            row = &subject->instance.entry;
        return passes(osf_row_value(row, filter->test.field), &filter->test);
    case OSF_FILTER_ALL:
        return !one_gives(subject, filter, row, false);
    case OSF_FILTER_ANY:
        return one_gives(subject, filter, row, true);
    case OSF_FILTER_NOT:
        return one_gives(subject, filter, row, false);
    case OSF_FILTER_SOME:
        while ((row = osf_subject_next_row(subject, &walk)))
            if (!one_gives(subject, filter, row, false))
                return true;
        return false;
    case OSF_FILTER_VARIABLE:
        return variable_passes(subject, filter);
    }
    return false;
}

bool osf_subject_fits(osf_subject *subject, const osf_filter *filter)
{
    return fits(subject, filter, &subject->instance.entry);
}

bool osf_subject_has(osf_subject *subject, const osf_test *lead)
{
    osf_filter test = {.kind = OSF_FILTER_TEST, .test = *lead};

    return osf_subject_fits(
        subject, &(osf_filter){.kind = OSF_FILTER_SOME, .rows = osf_search_fields[lead->field].rows, .parts = &test});
}

osf_hit osf_subject_hit(osf_subject *subject, osf_search_field order)
{
    osf_row_walk walk = {.rows = osf_search_fields[order].rows};
    osf_id id = subject->instance.entry.id;
    osf_value least = osf_null();

    for (const void *row; (row = osf_subject_next_row(subject, &walk));) {
        osf_value value = osf_row_value(row, order);
        if (least.type == OSF_NULL || order_values(value, least) < 0)
            least = value;
    }
    if (least.type == OSF_NULL)
        least = osf_search_fields[order].type == OSF_TEXT ? osf_text("") : osf_int(0);
    return (osf_hit){id, least};
}

int osf_hit_compare(const osf_search *search, const osf_hit *a, const osf_hit *b)
{
    int order = search->order == OSF_BY_ID ? 0 : order_values(a->key, b->key);

    order = order ? order : ORDER(a->id, b->id);
    return search->descending ? -order : order;
}

osf_hit *osf_hits_offer(osf_hits *hits, const osf_search *search, osf_hit hit)
{
    size_t place = 0;

    for (size_t end = hits->count; place < end;) {
        size_t middle = place + (end - place) / 2;
        int order = osf_hit_compare(search, &hits->items[middle], &hit);
        if (order == 0)
            return NULL;
        if (order < 0)
            place = middle + 1;
        else
            end = middle;
    }
    if (place == search->limit)
        return NULL;
    hits->count += hits->count < search->limit;
    memmove(&hits->items[place + 1], &hits->items[place], (hits->count - place - 1) * sizeof hit);
    hits->items[place] = hit;
    return &hits->items[place];
}
