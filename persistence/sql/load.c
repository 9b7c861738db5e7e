/* Reading instances and the values kept apart from them. */
#include "lib/basics/json.h"
#include "lib/records/json_record.h"
#include "persistence/sql/parts.h"
#include "persistence/sql/store.h"

static osf_status load_json(osf_sql_store *store, osf_id id, int64_t key, osf_arena *arena, osf_span *json,
                            osf_error **err)
{
    osf_sql_rows rows = {.arena = arena};

    OSF_TRY(osf_sql_read(store, "SELECT part,size,data FROM osf_value WHERE instance=? AND value_key=? ORDER BY part",
                         OSF_SQL_PARAMETERS(osf_int(id), osf_int(key)), &rows, err));
    return osf_sql_join_parts(&rows, "osf_value", id, json, err);
}

/* What does not parse was not written by us. */
static osf_status blame_row(osf_status status, const char *table, osf_id id, osf_error **err)
{
    return status == OSF_OK || status == OSF_ENOMEM ? status : osf_sql_damaged(table, id, err);
}

osf_status osf_sql_load_value(osf_store *base, osf_id id, int64_t key, osf_arena *arena, osf_value *value,
                              osf_error **err)
{
    osf_span json;

    OSF_TRY(load_json((osf_sql_store *)base, id, key, arena, &json, err));
    return blame_row(osf_json_read(arena, json, value, NULL), "osf_value", id, err);
}

/* Returns the rest of the instance, as JSON. */
static osf_span take_entry(osf_sql_cursor *row, osf_entry *entry)
{
    entry->revision = osf_sql_int(row);
    entry->workflow = osf_sql_text(row);
    entry->version = osf_sql_int(row);
    entry->state = osf_sql_state(row);
    entry->initiator = osf_sql_text_or_null(row);
    entry->business_key = osf_sql_text_or_null(row);
    entry->started = osf_sql_time(row);
    entry->ended = osf_sql_time(row);
    row->damaged |= entry->revision < 1;
    return osf_sql_bytes(row);
}

static osf_status load_row(osf_sql_store *store, osf_arena *arena, osf_entry *entry, osf_span *live, osf_error **err)
{
    osf_sql_rows rows = {.arena = arena};

    OSF_TRY(osf_sql_read(store, "SELECT " OSF_SQL_INSTANCE_COLUMNS " FROM osf_instance WHERE id=?",
                         OSF_SQL_PARAMETERS(osf_int(entry->id)), &rows, err));
    if (rows.items.count == 0)
        return OSF_ENOTFOUND;

    osf_sql_cursor row = osf_sql_row(&rows, 0);
    *live = take_entry(&row, entry);
    return row.damaged ? osf_sql_damaged("osf_instance", entry->id, err) : OSF_OK;
}

static osf_status load_live(osf_sql_store *store, osf_arena *arena, osf_entry *entry, osf_span *live, osf_error **err)
{
    /* A commit between the two reads takes the parts away, and then the row has moved on too. */
    for (int64_t seen = 0;; seen = entry->revision) {
        OSF_TRY(load_row(store, arena, entry, live, err));
        if (live->data)
            return OSF_OK;
        if (entry->revision == seen)
            return osf_sql_damaged("osf_instance", entry->id, err);

        osf_status status = load_json(store, entry->id, -entry->revision, arena, live, err);
        if (status != OSF_ENOTFOUND)
            return status;
    }
}

static osf_status read_live(osf_arena *arena, osf_entry entry, osf_span live, osf_instance *instance)
{
    osf_status status = osf_json_read_record(arena, live, osf_instance_layout(), instance, NULL);

    entry.parent = instance->entry.parent;
    entry.outcome = instance->entry.outcome;
    instance->entry = entry;
    return status;
}

osf_status osf_sql_take_instance(osf_arena *arena, osf_id id, osf_sql_cursor *row, osf_instance *instance)
{
    osf_entry entry = {.id = id};
    osf_span live = take_entry(row, &entry);

    return row->damaged || !live.data ? OSF_ESTORE : blame_row(read_live(arena, entry, live, instance), "", id, NULL);
}

osf_status osf_sql_load(osf_store *base, osf_id id, osf_arena *arena, osf_span *image, osf_error **err)
{
    osf_instance instance = {0};
    osf_entry entry = {.id = id};
    osf_span live = {0};

    OSF_TRY(load_live((osf_sql_store *)base, arena, &entry, &live, err));
    osf_status status = read_live(arena, entry, live, &instance);
    if (status == OSF_OK)
        status = osf_instance_pack(arena, &instance, image);
    return blame_row(status, "osf_instance", id, err);
}

static osf_status take_one_of(osf_arena *arena, osf_sql_cursor row, osf_ids ids, const osf_instance **instances)
{
    osf_id id = osf_sql_int(&row);
    osf_instance *instance = OSF_NEW(arena, osf_instance);
    osf_status status = instance ? osf_sql_take_instance(arena, id, &row, instance) : OSF_ENOMEM;

    for (size_t i = 0; status == OSF_OK && i < ids.count; i++)
        if (ids.items[i] == id)
            instances[i] = instance;
    return status == OSF_ENOMEM ? status : OSF_OK;
}

osf_status osf_sql_load_many(osf_store *base, osf_ids ids, osf_arena *arena, const osf_instance **instances,
                             osf_error **err)
{
    /* The last id is repeated to fill up, which keeps the statements to prepare few. */
    enum { GRAIN = 16 };
    osf_value parameters[OSF_LOAD_MANY_MAX];
    osf_buffer sql = {.arena = arena};
    osf_sql_rows rows = {.arena = arena};

    osf_buffer_text(&sql, "SELECT id," OSF_SQL_INSTANCE_COLUMNS " FROM osf_instance WHERE id IN ");
    for (size_t i = 0; i < ids.count || i % GRAIN != 0; i++) {
        osf_buffer_text(&sql, i == 0 ? "(?" : ",?");
        parameters[i] = osf_int(ids.items[i < ids.count ? i : ids.count - 1]);
    }
    osf_buffer_text(&sql, ")");
    if (!osf_buffer_finish(&sql))
        return OSF_ENOMEM;
    OSF_TRY(osf_sql_read((osf_sql_store *)base, sql.data, parameters, &rows, err));
    for (size_t i = 0; i < rows.items.count; i++)
        OSF_TRY(take_one_of(arena, osf_sql_row(&rows, i), ids, instances));
    return OSF_OK;
}
