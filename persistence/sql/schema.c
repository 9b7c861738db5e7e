#include "persistence/sql/schema.h"

#include "lib/basics/arena.h"

#include <inttypes.h>

enum { INDEX_MAX = 2 };

typedef struct table_index {
    const char *column;
    const char *order;                  /* the columns after it, each led by a comma */
    enum { SOME_ROWS, ALL_ROWS } holds; /* SQLite never uses one that leaves out nulls where there can be none */
} table_index;

typedef struct table {
    const char *name;
    const char *columns; /* $I, $N, $T and $B stand for the dialect's integer, name, text and bytes */
    const osf_layout *(*more_columns)(void);
    const char *key;
    bool clustered; /* for small rows */
    table_index indexes[INDEX_MAX];
} table;

/* clang-format off */
#define FEED_INDEX {"feed", ", instance, sequence", SOME_ROWS}
/* clang-format on */

static const table tables[] = {
    {.name = "osf_instance",
     .columns = "id $I NOT NULL, revision $I NOT NULL, workflow $N NOT NULL, version $I NOT NULL, state $N NOT NULL, "
                "initiator $N, business_key $N, started $I, ended $I, commit_id $I NOT NULL, live $T",
     .key = "id",
     .indexes = {{"initiator", ", id", SOME_ROWS}, {"business_key", ", id", SOME_ROWS}}},
    {.name = "osf_step",
     .columns = "instance $I NOT NULL, token $I NOT NULL, activity $N, status $N, owner $N, started $I, due $I",
     .key = "instance, token",
     .clustered = true,
     .indexes = {{"owner", ", instance", SOME_ROWS}}},
    {.name = "osf_task",
     .columns = "instance $I NOT NULL, task $I NOT NULL, place $I NOT NULL, name $N, assignee $N, due $I, "
                "waits_for $N, is_group $I NOT NULL",
     .key = "instance, task, place",
     .clustered = true,
     .indexes = {{"waits_for", ", is_group, instance", SOME_ROWS}}},
    {.name = "osf_copy",
     .columns = "instance $I NOT NULL, copy $I NOT NULL, recipient $N, unread_by $N",
     .key = "instance, copy",
     .clustered = true,
     .indexes = {{"recipient", ", instance", SOME_ROWS}, {"unread_by", ", instance", SOME_ROWS}}},
    {.name = "osf_history",
     .columns = "instance $I NOT NULL, feed $I DEFAULT 0",
     .more_columns = osf_history_layout,
     .key = "instance, sequence",
     .clustered = true,
     .indexes = {{"caller", ", instance", SOME_ROWS}, FEED_INDEX}},
    {.name = "osf_value",
     .columns = "instance $I NOT NULL, value_key $I NOT NULL, part $I NOT NULL, size $I NOT NULL, data $B NOT NULL",
     .key = "instance, value_key, part"},
    {.name = "osf_job",
     .columns = "instance $I NOT NULL, queue $N NOT NULL, due $I NOT NULL",
     .key = "instance, queue",
     .clustered = true,
     .indexes = {{"queue", ", due, instance", ALL_ROWS}}},
    {.name = "osf_receipt",
     .columns = "caller $N NOT NULL, receipt_key $N NOT NULL, request $T, instance $I NOT NULL",
     .key = "caller, receipt_key",
     .clustered = true,
     .indexes = {{"instance", "", ALL_ROWS}}},
    {.name = "osf_source",
     .columns = "name $N NOT NULL, version $I NOT NULL, file $B, part $I NOT NULL, size $I NOT NULL, data $B NOT NULL",
     .key = "name, version, part"},
    {.name = "osf_directory",
     .columns = "kind $N NOT NULL, name $N NOT NULL, item $N NOT NULL, data $T",
     .key = "kind, name, item",
     .clustered = true,
     .indexes = {{"item", ", kind, name", ALL_ROWS}}},
    {.name = "osf_meta", .columns = "name $N NOT NULL, number $I NOT NULL", .key = "name", .clustered = true},
};

const char *osf_sql_dependent_table(size_t index)
{
    for (size_t i = 0; i < OSF_COUNT(tables); i++)
        if (strstr(tables[i].columns, "instance $I") && index-- == 0)
            return tables[i].name;
    return NULL;
}

static const char *type_of(const osf_sql_dialect *dialect, char letter)
{
    switch (letter) {
    case 'I':
        return dialect->integer_type;
    case 'N':
        return dialect->name_type;
    case 'T':
        return dialect->text_type;
    default:
        return dialect->bytes_type;
    }
}

static const char *field_type(const osf_sql_dialect *dialect, const osf_field *field)
{
    if (field->type == OSF_FIELD_INT || field->type == OSF_FIELD_TIME)
        return dialect->integer_type;
    bool is_name = field->type == OSF_FIELD_STATE ||
                   (field->type == OSF_FIELD_TEXT && field->offset != offsetof(osf_history_row, comment));
    return is_name ? dialect->name_type : dialect->text_type;
}

static const char *table_sql(osf_arena *arena, const osf_sql_dialect *dialect, const table *wanted)
{
    osf_buffer sql = {.arena = arena};
    const osf_layout *layout = wanted->more_columns ? wanted->more_columns() : NULL;

    osf_buffer_format(&sql, "CREATE TABLE IF NOT EXISTS %s (", wanted->name);
    for (const char *next = wanted->columns; *next; next++) {
        if (*next == '$')
            osf_buffer_text(&sql, type_of(dialect, *++next));
        else
            osf_buffer_append(&sql, next, 1);
    }
    for (size_t i = 0; layout && i < layout->field_count; i++)
        osf_buffer_format(&sql, ", %s %s", layout->fields[i].name, field_type(dialect, &layout->fields[i]));
    osf_buffer_format(&sql, ", PRIMARY KEY (%s)", wanted->key);
    for (size_t i = 0; dialect->inline_indexes && i < INDEX_MAX && wanted->indexes[i].column; i++) {
        const table_index *by = &wanted->indexes[i];
        osf_buffer_format(&sql, ", INDEX %s_%s (%s%s)", wanted->name, by->column, by->column, by->order);
    }
    osf_buffer_format(&sql, ")%s%s", dialect->table_options, wanted->clustered ? dialect->clustered_option : "");
    return osf_buffer_finish(&sql);
}

static osf_status define(osf_sql_connection *connection, osf_arena *arena, const char *sql, osf_error **err)
{
    return sql ? osf_sql_select(connection, sql, NULL, &(osf_sql_rows){.arena = arena}, err) : OSF_ENOMEM;
}

static osf_status create_index(osf_sql_connection *connection, osf_arena *arena, const char *table_name,
                               const table_index *by, osf_error **err)
{
    osf_buffer sql = {.arena = arena};

    osf_buffer_format(&sql, "CREATE INDEX IF NOT EXISTS %s_%s ON %s (%s%s)", table_name, by->column, table_name,
                      by->column, by->order);
    if (by->holds == SOME_ROWS)
        osf_buffer_format(&sql, " WHERE %s IS NOT NULL", by->column);
    return define(connection, arena, osf_buffer_finish(&sql), err);
}

static osf_status create_table(osf_sql_connection *connection, osf_arena *arena, const table *wanted, osf_error **err)
{
    const osf_sql_dialect *dialect = &connection->store->driver->dialect;

    OSF_TRY(define(connection, arena, table_sql(arena, dialect, wanted), err));
    for (size_t i = 0; !dialect->inline_indexes && i < INDEX_MAX && wanted->indexes[i].column; i++)
        if (!dialect->defers_feed_index || strcmp(wanted->indexes[i].column, "feed") != 0)
            OSF_TRY(create_index(connection, arena, wanted->name, &wanted->indexes[i], err));
    return OSF_OK;
}

osf_status osf_sql_index_feed(osf_sql_connection *connection, osf_arena *arena, osf_error **err)
{
    return connection->store->driver->dialect.defers_feed_index
               ? create_index(connection, arena, "osf_history", &(table_index)FEED_INDEX, err)
               : OSF_OK;
}

osf_status osf_sql_read_meta(osf_sql_connection *connection, const char *name, int64_t *number, osf_error **err)
{
    osf_arena arena = {0};
    osf_sql_rows rows = {.arena = &arena};
    osf_status status = osf_sql_select(connection, "SELECT number FROM osf_meta WHERE name=?",
                                       OSF_SQL_PARAMETERS(osf_text(name)), &rows, err);

    if (status == OSF_OK && rows.items.count == 0)
        status = OSF_ENOTFOUND;
    if (status == OSF_OK) {
        osf_sql_cursor row = osf_sql_row(&rows, 0);
        *number = osf_sql_int(&row);
        if (row.damaged || *number < 1)
            status = osf_sql_damaged("osf_meta", 0, err);
    }
    osf_arena_release(&arena);
    return status;
}

static osf_status check_version(osf_sql_connection *connection, osf_arena *arena, osf_error **err)
{
    osf_sql_rows rows = {.arena = arena};
    int64_t version = 0;

    OSF_TRY(osf_sql_select(connection, connection->store->driver->dialect.find_table,
                           OSF_SQL_PARAMETERS(osf_text("osf_meta")), &rows, err));
    if (rows.items.count == 0)
        return OSF_ENOTFOUND;
    OSF_TRY(osf_sql_read_meta(connection, "schema_version", &version, err));
    if (version > OSF_SQL_SCHEMA_VERSION)
        return osf_fail(err, OSF_ESTORE,
                        "the database has schema version %" PRId64 ", which is newer than the %d of osflow %s", version,
                        OSF_SQL_SCHEMA_VERSION, osf_version());
    return OSF_OK;
}

/* The version comes last, so that where creating a table commits, the next to come finishes what was cut short. */
static osf_status create_tables(osf_sql_connection *connection, void *arena, osf_error **err)
{
    static const osf_sql_statement start = {
        .text = "INSERT INTO osf_meta (name,number) VALUES ('last_id',0),('schema_version',?)", .expected_rows = 2};
    const char *lock = connection->store->driver->dialect.lock_schema;

    if (lock) {
        OSF_TRY(define(connection, arena, lock, err));
        osf_status status = check_version(connection, arena, err);
        if (status != OSF_ENOTFOUND)
            return status;
    }
    for (size_t i = 0; i < OSF_COUNT(tables); i++)
        OSF_TRY(create_table(connection, arena, &tables[i], err));
    return osf_sql_write(connection, &start, OSF_SQL_PARAMETERS(osf_int(OSF_SQL_SCHEMA_VERSION)), err);
}

osf_status osf_sql_prepare_schema(osf_sql_connection *connection, osf_error **err)
{
    osf_arena arena = {0};
    osf_status status = check_version(connection, &arena, err);

    if (status == OSF_ENOTFOUND)
        status = osf_sql_transact_on(connection, create_tables, &arena, err);
    if (status == OSF_ECONFLICT)
        status = check_version(connection, &arena, err);
    osf_arena_release(&arena);
    return status == OSF_ENOTFOUND ? osf_sql_damaged("osf_meta", 0, err) : status;
}
