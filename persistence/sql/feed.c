/*
 * The feed. Writers leave osf_history.feed at 0. A reader gives positions to the rows that it sees committed, in a
 * transaction that also moves the counter in osf_meta from the value that it read. So one reader at a time succeeds,
 * also on Galera, positions appear in order, and a row that commits late simply gets a later one.
 */
#include "lib/basics/random.h"
#include "persistence/sql/history.h"
#include "persistence/sql/schema.h"
#include "persistence/sql/store.h"

enum { NUMBERED_AT_ONCE = 500 };

typedef struct numbering {
    int64_t last;
    osf_sql_rows rows; /* instance and sequence */
} numbering;

static osf_status start_feed(osf_sql_connection *connection, void *arena, osf_error **err)
{
    static const osf_sql_statement add = {
        .text = "INSERT INTO osf_meta (name,number) VALUES ('feed_id',?),('feed_last',0)", .expected_rows = 2};
    int64_t id;

    OSF_TRY(osf_random_id(&id, err));
    OSF_TRY(osf_sql_index_feed(connection, arena, err));
    return osf_sql_write(connection, &add, OSF_SQL_PARAMETERS(osf_int(id)), err);
}

static osf_status read_counters(osf_sql_store *store, osf_arena *arena, osf_feed_stretch *stretch, osf_error **err)
{
    static const char select[] = "SELECT a.number,b.number FROM osf_meta a,osf_meta b "
                                 "WHERE a.name='feed_id' AND b.name='feed_last'";
    osf_sql_rows rows = {.arena = arena};

    OSF_TRY(osf_sql_read(store, select, NULL, &rows, err));
    if (rows.items.count == 0) {
        osf_status status = osf_sql_transact(store, start_feed, arena, NULL, err);
        OSF_TRY(status == OSF_ECONFLICT ? OSF_OK : status);
        OSF_TRY(osf_sql_read(store, select, NULL, &rows, err));
    }
    if (rows.items.count == 0)
        return osf_sql_damaged("osf_meta", 0, err);

    osf_sql_cursor row = osf_sql_row(&rows, 0);
    stretch->feed = osf_sql_int(&row);
    stretch->last = osf_sql_int(&row);
    bool is_sound = !row.damaged && stretch->feed > 0 && stretch->last >= 0 && stretch->last < INT64_MAX / 2;
    return is_sound ? OSF_OK : osf_sql_damaged("osf_meta", 0, err);
}

/* Each row is named by its whole key, since a range could wait for a neighbour that is not committed. */
static osf_status give_positions(osf_sql_connection *connection, void *data, osf_error **err)
{
    static const osf_sql_statement advance = {
        .text = "UPDATE osf_meta SET number=number+? WHERE name='feed_last' AND number=?", .expected_rows = 1};
    static const osf_sql_statement place = {.text = "UPDATE osf_history SET feed=? WHERE instance=? AND sequence=?"};
    const numbering *work = data;

    OSF_TRY(osf_sql_write(connection, &advance,
                          OSF_SQL_PARAMETERS(osf_int(work->rows.items.count), osf_int(work->last)), err));
    for (uint32_t i = 0; i < work->rows.items.count; i++) {
        const osf_value *key = work->rows.items.items[i];
        OSF_TRY(
            osf_sql_write(connection, &place, OSF_SQL_PARAMETERS(osf_int(work->last + i + 1), key[0], key[1]), err));
    }
    return OSF_OK;
}

/* `last` must be read first: if it still holds at the commit, nobody has numbered the rows that are found here. */
static osf_status number_more(osf_sql_store *store, int64_t last, osf_arena *arena, bool *has_more, osf_error **err)
{
    numbering work = {last, {.arena = arena}};

    OSF_TRY(osf_sql_read(store,
                         "SELECT instance,sequence FROM osf_history WHERE feed=0 ORDER BY instance,sequence LIMIT ?",
                         OSF_SQL_PARAMETERS(osf_int(NUMBERED_AT_ONCE)), &work.rows, err));

    osf_status status = work.rows.items.count > 0 ? osf_sql_transact(store, give_positions, &work, NULL, err) : OSF_OK;
    *has_more = status == OSF_ECONFLICT || work.rows.items.count == NUMBERED_AT_ONCE;
    return status == OSF_ECONFLICT ? OSF_OK : status;
}

static osf_status read_items(osf_sql_store *store, int64_t *after, size_t limit, osf_arena *arena, osf_array *items,
                             osf_error **err)
{
    osf_sql_rows rows = {.arena = arena};

    OSF_TRY(osf_sql_read(store, store->select_feed,
                         OSF_SQL_PARAMETERS(osf_int(*after), osf_int((int64_t)(limit - items->count))), &rows, err));
    for (size_t i = 0; i < rows.items.count; i++) {
        osf_sql_cursor cells = osf_sql_row(&rows, i);
        osf_feed_item *item = OSF_NEW(arena, osf_feed_item);
        if (!item)
            return OSF_ENOMEM;
        *after = item->position = osf_sql_int(&cells);
        item->instance = osf_sql_int(&cells);
        OSF_TRY(osf_sql_take_history(arena, &cells, &item->row));
        if (cells.damaged)
            return osf_sql_damaged("osf_history", item->instance, err);
        OSF_TRY(osf_array_add(items, arena, item));
    }
    return OSF_OK;
}

osf_status osf_sql_read_feed(osf_store *base, int64_t after, size_t limit, osf_arena *arena, osf_feed_stretch *stretch,
                             osf_error **err)
{
    osf_sql_store *store = (osf_sql_store *)base;

    for (bool has_more = true;;) {
        OSF_TRY(read_counters(store, arena, stretch, err));
        if (after < stretch->last)
            OSF_TRY(read_items(store, &after, limit, arena, &stretch->items, err));
        if (!has_more || stretch->items.count == limit || (stretch->items.count == 0 && after > stretch->last))
            return OSF_OK;
        OSF_TRY(number_more(store, stretch->last, arena, &has_more, err));
    }
}
