/* The versions of definitions. */
#include "lib/basics/arena.h"
#include "lib/basics/text.h"
#include "persistence/sql/parts.h"
#include "persistence/sql/store.h"

#define SELECT_SOURCE "SELECT part,size,data,version,file FROM osf_source WHERE name=? AND version="

static const char select_version[] = SELECT_SOURCE "? ORDER BY part";
static const char select_newest[] = SELECT_SOURCE "(SELECT MAX(version) FROM osf_source WHERE name=?) ORDER BY part";

static osf_status take_source(const osf_sql_rows *rows, osf_source *source, osf_error **err)
{
    enum { PART_COLUMNS = 3 };

    if (rows->items.count == 0)
        return OSF_ENOTFOUND;
    OSF_TRY(osf_sql_join_parts(rows, "osf_source", 0, &source->bytes, err));

    osf_sql_cursor row = osf_sql_row(rows, 0);
    row.next += PART_COLUMNS;
    source->version = osf_sql_int(&row);
    source->file = osf_sql_bytes(&row).data; /* a path need not be UTF-8 */
    return row.damaged || source->version == INT64_MAX ? osf_sql_damaged("osf_source", 0, err) : OSF_OK;
}

static osf_status load(osf_sql_store *store, osf_arena *arena, osf_source *source, osf_error **err)
{
    osf_sql_rows rows = {.arena = arena};
    osf_value name = osf_text(source->name);

    OSF_TRY(osf_sql_read(store, source->version ? select_version : select_newest,
                         OSF_SQL_PARAMETERS(name, source->version ? osf_int(source->version) : name), &rows, err));
    return take_source(&rows, source, err);
}

osf_status osf_sql_load_source(osf_store *base, osf_arena *arena, osf_source *source, osf_error **err)
{
    return load(osf_sql_shared(base), arena, source, err);
}

osf_status osf_sql_add_source(osf_sql_connection *connection, void *data, osf_error **err)
{
    static const osf_sql_statement add = {
        .text = "INSERT INTO osf_source (name,version,file,part,size,data) VALUES (?,?,?,?,?,?)", .expected_rows = 1};
    const osf_source *source = data;
    osf_value file = source->file ? osf_bytes(source->file, strlen(source->file)) : osf_null();

    for (size_t i = 0; i < osf_sql_part_count(source->bytes); i++)
        OSF_TRY(osf_sql_write(
            connection, &add,
            OSF_SQL_PARAMETERS(osf_text(source->name), osf_int(source->version), file, OSF_SQL_PART(source->bytes, i)),
            err));
    return OSF_OK;
}

static osf_status save(osf_sql_store *store, osf_arena *arena, osf_source *source, osf_error **err)
{
    osf_source newest = {.name = source->name};
    osf_status status = load(store, arena, &newest, err);

    if (status != OSF_OK && status != OSF_ENOTFOUND)
        return status;
    source->version = newest.version;
    if (status == OSF_OK && osf_span_equal(newest.bytes, source->bytes))
        return OSF_OK;
    source->version++;
    return osf_sql_transact(store, osf_sql_add_source, source, NULL, err);
}

osf_status osf_sql_save_source(osf_store *base, osf_source *source, osf_error **err)
{
    osf_status status;
    int64_t tried = 0;

    /* A conflict means that another process took the version, often for the same bytes. */
    for (;; tried = source->version) {
        osf_arena arena = {0};
        status = save(osf_sql_shared(base), &arena, source, err);
        osf_arena_release(&arena);
        if (status != OSF_ECONFLICT)
            return status;
        if (source->version == tried)
            return osf_sql_damaged("osf_source", 0, err);
    }
}
