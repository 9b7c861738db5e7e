/* Going through whole tables a page at a time, and filling those that no commit fills in bulk. */
#include "lib/basics/arena.h"
#include "persistence/sql/history.h"
#include "persistence/sql/store.h"

typedef struct part_table {
    const char *name;
    const char *filter;
    const char *major; /* the two columns that order it */
    const char *minor;
    const char *columns; /* the others, each led by a comma */
} part_table;

static const part_table tables[] = {
    [OSF_PART_INSTANCES] = {"osf_instance", "1=1", "id", NULL, "," OSF_SQL_INSTANCE_COLUMNS},
    [OSF_PART_HISTORY] = {"osf_history", "1=1", "instance", "sequence", ""},
    [OSF_PART_VALUES] = {"osf_value", "part=0 AND value_key>0", "instance", "value_key", ""},
    [OSF_PART_SOURCES] = {"osf_source", "part=0", "name", "version", ""},
    [OSF_PART_RECEIPTS] = {"osf_receipt", "1=1", "caller", "receipt_key", ",request,instance"},
};

typedef struct scan {
    osf_sql_store *store;
    osf_part part;
    int64_t room; /* for more items */
    osf_arena *arena;
    osf_array *items;
} scan;

static osf_status take_record(const scan *self, osf_sql_cursor *row, osf_item *item)
{
    union {
        osf_instance instance;
        osf_history_row history;
        osf_receipt receipt;
    } *record = osf_arena_array(self->arena, 1, sizeof *record);
    osf_status status = OSF_OK;

    if (!record)
        return OSF_ENOMEM;
    if (self->part == OSF_PART_INSTANCES) {
        status = osf_sql_take_instance(self->arena, item->instance, row, &record->instance);
    } else if (self->part == OSF_PART_HISTORY) {
        status = osf_sql_take_history(self->arena, row, &record->history);
    } else {
        const char *request = osf_sql_text(row);
        item->instance = osf_sql_int(row);
        record->receipt = (osf_receipt){item->name, item->key, request, item->instance};
    }
    item->record = status == OSF_OK && !row->damaged ? record : NULL;
    return status == OSF_ENOMEM ? status : OSF_OK;
}

static osf_status take_item(scan *self, osf_sql_cursor row, osf_error **err)
{
    osf_item *item = OSF_NEW(self->arena, osf_item);

    if (!item)
        return OSF_ENOMEM;
    if (self->part == OSF_PART_SOURCES || self->part == OSF_PART_RECEIPTS)
        item->name = osf_sql_text(&row);
    else
        item->instance = osf_sql_int(&row);
    if (self->part == OSF_PART_RECEIPTS)
        item->key = osf_sql_text(&row);
    else if (tables[self->part].minor)
        item->number = osf_sql_int(&row);
    if (row.damaged)
        return osf_sql_damaged(tables[self->part].name, item->instance, err);
    if (self->part != OSF_PART_SOURCES && self->part != OSF_PART_VALUES)
        OSF_TRY(take_record(self, &row, item));
    self->room--;
    return osf_array_add(self->items, self->arena, item);
}

/* Read the rows whose major column stands in `relation` to the first parameter, and, for "=", follow the second. */
static osf_status read_page(scan *self, const char *relation, osf_value major, osf_value minor, osf_error **err)
{
    const part_table *table = &tables[self->part];
    const osf_layout *history = osf_history_layout();
    const char *order = osf_arena_format(self->arena, "%s%s%s", table->major, table->minor ? "," : "",
                                         table->minor ? table->minor : "");
    bool within = strcmp(relation, "=") == 0;
    osf_buffer sql = {.arena = self->arena};
    osf_sql_rows rows = {.arena = self->arena};
    osf_value room = osf_int(self->room);

    if (!order)
        return OSF_ENOMEM;
    osf_buffer_format(&sql, "SELECT %s%s", order, table->columns);
    for (size_t i = 0; self->part == OSF_PART_HISTORY && i < history->field_count; i++)
        osf_buffer_format(&sql, ",%s", history->fields[i].name);
    osf_buffer_format(&sql, " FROM %s t WHERE %s AND %s%s?", table->name, table->filter, table->major, relation);
    if (within)
        osf_buffer_format(&sql, " AND %s>?", table->minor);
    osf_buffer_format(&sql, " ORDER BY t.%s%s%s LIMIT ?", table->major, table->minor ? ",t." : "",
                      table->minor ? table->minor : "");
    if (!osf_buffer_finish(&sql))
        return OSF_ENOMEM;
    OSF_TRY(osf_sql_read(self->store, sql.data, OSF_SQL_PARAMETERS(major, within ? minor : room, room), &rows, err));
    for (size_t i = 0; i < rows.items.count; i++)
        OSF_TRY(take_item(self, osf_sql_row(&rows, i), err));
    return OSF_OK;
}

/* No one way to say "after this pair" uses the key on every database, so it takes two queries. */
osf_status osf_sql_scan(osf_store *base, osf_part part, const osf_item *after, size_t limit, osf_arena *arena,
                        osf_array *items, osf_error **err)
{
    scan self = {(osf_sql_store *)base, part, (int64_t)limit, arena, items};
    bool by_name = part == OSF_PART_SOURCES || part == OSF_PART_RECEIPTS;
    osf_value major = by_name ? osf_text(after->name) : osf_int(after->instance);
    osf_value minor = part == OSF_PART_RECEIPTS ? osf_text(after->key) : osf_int(after->number);

    if (by_name && !after->name)
        return read_page(&self, ">=", osf_text(""), minor, err);
    if (tables[part].minor)
        OSF_TRY(read_page(&self, "=", major, minor, err));
    return self.room > 0 ? read_page(&self, ">", major, minor, err) : OSF_OK;
}

static osf_status count_rows(osf_sql_store *store, osf_part part, osf_arena *arena, int64_t *count, osf_error **err)
{
    osf_sql_rows rows = {.arena = arena};
    const char *sql = part == OSF_PART_IDS ? "SELECT MAX(number) FROM osf_meta WHERE name='last_id'"
                                           : osf_arena_format(arena, "SELECT COUNT(*) FROM %s WHERE %s",
                                                              tables[part].name, tables[part].filter);

    OSF_TRY(sql ? osf_sql_read(store, sql, NULL, &rows, err) : OSF_ENOMEM);

    osf_sql_cursor row = osf_sql_row(&rows, 0);
    *count = osf_sql_int(&row);
    return row.damaged || *count < 0 ? osf_sql_damaged("osf_meta", 0, err) : OSF_OK;
}

osf_status osf_sql_count(osf_store *base, osf_part part, int64_t *count, osf_error **err)
{
    osf_arena arena = {0};
    osf_status status = count_rows((osf_sql_store *)base, part, &arena, count, err);

    osf_arena_release(&arena);
    return status;
}

static osf_status add_sources(osf_sql_connection *connection, void *records, osf_error **err)
{
    OSF_EACH (osf_source, source, *(const osf_array *)records)
        OSF_TRY(osf_sql_add_source(connection, source, err));
    return OSF_OK;
}

static osf_status add_receipts(osf_sql_connection *connection, void *records, osf_error **err)
{
    static const osf_sql_statement add = {"INSERT INTO osf_receipt VALUES (?,?,?,?)", ",", 1};

    OSF_EACH (const osf_receipt, receipt, *(const osf_array *)records)
        OSF_TRY(osf_sql_write(connection, &add,
                              OSF_SQL_PARAMETERS(osf_text(receipt->caller), osf_text(receipt->key),
                                                 osf_text(receipt->request), osf_int(receipt->instance)),
                              err));
    return OSF_OK;
}

osf_status osf_sql_insert(osf_store *base, osf_part part, const osf_array *records, osf_error **err)
{
    return osf_sql_transact((osf_sql_store *)base, part == OSF_PART_SOURCES ? add_sources : add_receipts,
                            (void *)records, NULL, err);
}
