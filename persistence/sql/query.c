/*
 * A search as one SELECT. No condition is ever null, so NOT means what it says. Subqueries give a value rather than
 * say EXISTS or IN, which keeps a planner from reading a whole table first: the cost follows the page.
 */
#include "lib/basics/value.h"
#include "lib/queries/query_match.h"
#include "persistence/sql/store.h"

/* The instance is i, and the row in hand r. */
static const struct {
    const char *value;
    const char *index; /* of a lead */
    const char *lead;  /* in a form that reaches that, if `value` does not */
    bool spells_number;
} columns[OSF_BY_COUNT] = {
    [OSF_BY_ID] = {.value = "i.id"},
    [OSF_BY_WORKFLOW] = {.value = "i.workflow"},
    [OSF_BY_VERSION] = {.value = "i.version"},
    [OSF_BY_STATE] = {.value = "i.state"},
    [OSF_BY_INITIATOR] = {.value = "i.initiator", .index = "osf_instance_initiator"},
    [OSF_BY_BUSINESS_KEY] = {.value = "i.business_key", .index = "osf_instance_business_key"},
    [OSF_BY_STARTED] = {.value = "i.started"},
    [OSF_BY_ENDED] = {.value = "i.ended"},
    [OSF_BY_STEP_ID] = {.value = "r.activity", .spells_number = true},
    [OSF_BY_STEP_ACTIVITY] = {.value = "r.activity"},
    [OSF_BY_STEP_STATUS] = {.value = "r.status"},
    [OSF_BY_STEP_OWNER] = {.value = "r.owner", .index = "osf_step_owner"},
    [OSF_BY_STEP_STARTED] = {.value = "r.started"},
    [OSF_BY_STEP_DUE] = {.value = "r.due"},
    [OSF_BY_TASK_NAME] = {.value = "r.name"},
    [OSF_BY_TASK_ASSIGNEE] = {.value = "r.assignee"},
    [OSF_BY_TASK_USER] = {.value = "CASE WHEN r.is_group=0 THEN r.waits_for END",
                          .index = "osf_task_waits_for",
                          .lead = "r.is_group=0 AND r.waits_for"},
    [OSF_BY_TASK_GROUP] = {.value = "CASE WHEN r.is_group=1 THEN r.waits_for END",
                           .index = "osf_task_waits_for",
                           .lead = "r.is_group=1 AND r.waits_for"},
    [OSF_BY_TASK_DUE] = {.value = "r.due"},
    [OSF_BY_COPY_USER] = {.value = "r.recipient", .index = "osf_copy_recipient"},
    [OSF_BY_COPY_UNREAD] = {.value = "r.unread_by", .index = "osf_copy_unread_by"},
    [OSF_BY_HISTORY_STEP] = {.value = "r.activity", .spells_number = true},
    [OSF_BY_HISTORY_ACTIVITY] = {.value = "r.activity"},
    [OSF_BY_HISTORY_ACTION] = {.value = "r.action", .spells_number = true},
    [OSF_BY_HISTORY_TRANSITION] = {.value = "r.action"},
    [OSF_BY_HISTORY_STATUS] = {.value = "r.status"},
    [OSF_BY_HISTORY_OWNER] = {.value = "r.owner"},
    [OSF_BY_HISTORY_CALLER] = {.value = "r.caller", .index = "osf_history_caller"},
    [OSF_BY_HISTORY_STARTED] = {.value = "r.started"},
    [OSF_BY_HISTORY_DUE] = {.value = "r.due"},
    [OSF_BY_HISTORY_ENDED] = {.value = "r.ended"},
};

_Static_assert(OSF_HISTORY_STEP == 0 && OSF_HISTORY_TASK == 2 && OSF_HISTORY_HANDOVER == 8, "the kinds below");

static const char *const sources[] = {
    [OSF_ROWS_ENTRY] = " FROM osf_instance i WHERE ",
    [OSF_ROWS_STEP] = " FROM osf_step r WHERE ",
    [OSF_ROWS_TASK] = " FROM osf_task r WHERE ",
    [OSF_ROWS_COPY] = " FROM osf_copy r WHERE ",
    [OSF_ROWS_HISTORY] = " FROM osf_history r WHERE r.kind IN (0,2,8) AND ",
};

typedef struct statement {
    const osf_sql_dialect *dialect;
    osf_buffer sql;
    osf_list parameters;
} statement;

/* `text` has one `?`. */
static void bind(statement *self, const char *text, osf_value value)
{
    osf_buffer_text(&self->sql, text);
    self->sql.failed |= osf_list_push(&self->parameters, value) != OSF_OK;
}

static const char *value_of(statement *self, osf_search_field field)
{
    static const char usual[] =
        "CASE WHEN CAST(CAST(@ AS SIGNED INTEGER) AS CHAR)=@ THEN CAST(@ AS SIGNED INTEGER) END";
    osf_buffer value = {.arena = self->sql.arena};

    if (!columns[field].spells_number)
        return columns[field].value;
    for (const char *next = self->dialect->number_in ? self->dialect->number_in : usual; *next; next++) {
        if (*next == '@')
            osf_buffer_text(&value, columns[field].value);
        else
            osf_buffer_append(&value, next, 1);
    }
    self->sql.failed |= !osf_buffer_finish(&value);
    return value.failed ? "" : value.data;
}

static void write_test(statement *self, const osf_test *test)
{
    static const char *const operators[] = {[OSF_EQUAL] = "=?)",    [OSF_NOT_EQUAL] = "<>?)", [OSF_LESS] = "<?)",
                                            [OSF_AT_MOST] = "<=?)", [OSF_GREATER] = ">?)",    [OSF_AT_LEAST] = ">=?)"};
    const char *value = value_of(self, test->field);

    if (test->value.type == OSF_NULL) {
        osf_buffer_format(&self->sql, "(%s IS %sNULL)", value, test->comparison == OSF_EQUAL ? "" : "NOT ");
        return;
    }
    osf_buffer_format(&self->sql, "(%s IS %s %s", value, test->comparison == OSF_NOT_EQUAL ? "NULL OR" : "NOT NULL AND",
                      value);
    bind(self, operators[test->comparison], test->value);
}

static void write_filter(statement *self, const osf_filter *filter)
{
    bool is_any = filter->kind == OSF_FILTER_ANY;
    bool has_rows = filter->kind == OSF_FILTER_SOME && filter->rows != OSF_ROWS_ENTRY;

    if (filter->kind == OSF_FILTER_TEST) {
        write_test(self, &filter->test);
        return;
    }
    if (has_rows)
        osf_buffer_format(&self->sql, "((SELECT 1%sr.instance=i.id AND ", sources[filter->rows]);
    else
        osf_buffer_text(&self->sql, filter->kind == OSF_FILTER_NOT ? "NOT (" : "(");
    if (!filter->parts)
        osf_buffer_text(&self->sql, is_any ? "1=0" : "1=1");
    for (const osf_filter *part = filter->parts; part; part = part->next) {
        write_filter(self, part);
        if (part->next)
            osf_buffer_text(&self->sql, is_any ? " OR " : " AND ");
    }
    osf_buffer_text(&self->sql, has_rows ? " LIMIT 1) IS NOT NULL)" : ")");
}

static osf_rows rows_of(const osf_test *lead)
{
    return lead ? osf_search_fields[lead->field].rows : OSF_ROWS_ENTRY;
}

/* FROM, and the start of WHERE. Left to itself, MariaDB may read the index from its end to reach a later page. */
static void write_lead(statement *self, const osf_test *lead)
{
    const char *source = sources[rows_of(lead)];
    const char *where = strstr(source, " WHERE");
    bool is_indexed = lead && osf_test_is_indexed(lead);

    osf_buffer_append(&self->sql, source, (size_t)(where - source));
    if (is_indexed && self->dialect->force_index)
        osf_buffer_format(&self->sql, " %s (%s)", self->dialect->force_index, columns[lead->field].index);
    osf_buffer_text(&self->sql, where);
    if (is_indexed) {
        osf_buffer_text(&self->sql, columns[lead->field].lead ? columns[lead->field].lead : columns[lead->field].value);
        bind(self, "=?", lead->value);
    } else if (lead) {
        write_test(self, lead);
    } else {
        osf_buffer_text(&self->sql, "1=1");
    }
}

static void write_instances(statement *self, const osf_search *search)
{
    if (rows_of(search->lead) != OSF_ROWS_ENTRY)
        osf_buffer_format(&self->sql, "%si.id IN (SELECT r.instance", sources[OSF_ROWS_ENTRY]);
    write_lead(self, search->lead);
    osf_buffer_text(&self->sql, rows_of(search->lead) != OSF_ROWS_ENTRY ? ") AND " : " AND ");
    write_filter(self, search->filter);
}

/* The lead's index is in the order of ids, so this reads no more of it than the page needs. */
static void write_by_id(statement *self, const osf_search *search)
{
    bool from_rows = rows_of(search->lead) != OSF_ROWS_ENTRY;
    const char *id = from_rows ? "r.instance" : "i.id";

    osf_buffer_format(&self->sql, "SELECT %s%s,0", from_rows ? "DISTINCT " : "", id);
    if (from_rows) {
        write_lead(self, search->lead);
        osf_buffer_format(&self->sql, " AND (SELECT 1%si.id=r.instance AND ", sources[OSF_ROWS_ENTRY]);
        write_filter(self, search->filter);
        osf_buffer_text(&self->sql, ") IS NOT NULL");
    } else {
        write_instances(self, search);
    }
    if (search->after) {
        osf_buffer_format(&self->sql, " AND %s", id);
        bind(self, search->descending ? "<?" : ">?", osf_int(search->after->id));
    }
    osf_buffer_format(&self->sql, " ORDER BY %s%s", id, search->descending ? " DESC" : "");
}

static void write_key(statement *self, osf_search_field order)
{
    const osf_field_info *field = &osf_search_fields[order];
    const char *nothing = field->type == OSF_TEXT ? "''" : "0";

    if (field->rows == OSF_ROWS_ENTRY)
        osf_buffer_format(&self->sql, "COALESCE(%s,%s)", value_of(self, order), nothing);
    else
        osf_buffer_format(&self->sql, "COALESCE((SELECT MIN(%s)%sr.instance=i.id),%s)", value_of(self, order),
                          sources[field->rows], nothing);
}

static void write_by_key(statement *self, const osf_search *search)
{
    osf_buffer_text(&self->sql, "SELECT i.id,");
    write_key(self, search->order);
    write_instances(self, search);
    if (search->after) {
        osf_buffer_text(&self->sql, " AND (");
        write_key(self, search->order);
        bind(self, search->descending ? ",i.id)<(?," : ",i.id)>(?,", search->after->key);
        bind(self, "?)", osf_int(search->after->id));
    }
    osf_buffer_text(&self->sql, search->descending ? " ORDER BY 2 DESC,1 DESC" : " ORDER BY 2,1");
}

static void write_search(statement *self, const osf_search *search)
{
    if (search->limit == 0) {
        osf_buffer_text(&self->sql, "SELECT COUNT(*)");
        write_instances(self, search);
        return;
    }
    if (search->order == OSF_BY_ID)
        write_by_id(self, search);
    else
        write_by_key(self, search);
    bind(self, " LIMIT ?", osf_int((int64_t)search->limit));
}

osf_status osf_sql_search(osf_store *base, const osf_search *search, osf_arena *arena, osf_hits *hits, osf_error **err)
{
    statement self = {
        .dialect = &((osf_sql_store *)base)->driver->dialect, .sql.arena = arena, .parameters.arena = arena};
    osf_sql_rows rows = {.arena = arena};
    bool by_text = osf_search_fields[search->order].type == OSF_TEXT;

    write_search(&self, search);
    if (!osf_buffer_finish(&self.sql))
        return OSF_ENOMEM;
    OSF_TRY(osf_sql_read((osf_sql_store *)base, self.sql.data, self.parameters.items, &rows, err));
    for (size_t i = 0; i < rows.items.count; i++) {
        osf_sql_cursor row = osf_sql_row(&rows, i);
        int64_t first = osf_sql_int(&row);
        if (search->limit == 0)
            hits->count = (size_t)first;
        else
            hits->items[hits->count++] =
                (osf_hit){first, by_text ? osf_text(osf_sql_text(&row)) : osf_int(osf_sql_int(&row))};
        if (row.damaged)
            return osf_sql_damaged("osf_instance", first, err);
    }
    return OSF_OK;
}
