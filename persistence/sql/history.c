#include "persistence/sql/history.h"

#include "lib/basics/json.h"
#include "persistence/sql/store.h"

osf_status osf_sql_compose_history(osf_sql_store *store)
{
    const osf_layout *layout = osf_history_layout();
    osf_buffer names = {.arena = store->arena};
    osf_buffer marks = {.arena = store->arena};

    for (size_t i = 0; i < layout->field_count; i++) {
        osf_buffer_format(&names, "%s%s", i ? "," : "", layout->fields[i].name);
        osf_buffer_text(&marks, ",?");
    }
    if (!osf_buffer_finish(&names) || !osf_buffer_finish(&marks))
        return OSF_ENOMEM;
    store->add_history.joiner = ",";
    store->add_history.text =
        osf_arena_format(store->arena, "INSERT INTO osf_history (instance,%s) VALUES (?%s)", names.data, marks.data);
    store->select_history = osf_arena_format(store->arena,
                                             "SELECT %s FROM osf_history WHERE instance=? AND sequence<? "
                                             "AND (?=0 OR kind=? AND activity=?) ORDER BY sequence DESC LIMIT ?",
                                             names.data);
    return store->add_history.text && store->select_history ? OSF_OK : OSF_ENOMEM;
}

static osf_status ids_to_cell(osf_arena *arena, const osf_ids *ids, osf_value *cell)
{
    osf_buffer json = {.arena = arena};

    if (ids->count == 0)
        return OSF_OK;
    for (size_t i = 0; i < ids->count; i++) {
        osf_buffer_text(&json, i ? "," : "[");
        osf_json_write(&json, osf_int(ids->items[i]));
    }
    osf_buffer_text(&json, "]");
    *cell = osf_text(osf_buffer_finish(&json));
    return json.failed ? OSF_ENOMEM : OSF_OK;
}

const osf_value *osf_sql_history_parameters(osf_arena *arena, osf_id instance, const osf_history_row *row)
{
    const osf_layout *layout = osf_history_layout();
    osf_value *cells = OSF_NEW_ARRAY(arena, osf_value, layout->field_count + 1);

    if (!cells)
        return NULL;
    cells[0] = osf_int(instance);
    for (size_t i = 0; i < layout->field_count; i++) {
        const void *member = (const char *)row + layout->fields[i].offset;
        osf_field_type type = layout->fields[i].type;
        osf_value *cell = &cells[i + 1];

        if (type == OSF_FIELD_INT)
            *cell = osf_int(*(const int64_t *)member);
        else if (type == OSF_FIELD_TIME)
            *cell = osf_sql_time_or_null(*(const osf_time *)member);
        else if (type == OSF_FIELD_TEXT)
            *cell = osf_text(*(const char *const *)member);
        else if (type == OSF_FIELD_IDS && ids_to_cell(arena, member, cell) != OSF_OK)
            return NULL;
    }
    return cells;
}

static osf_status take_ids(osf_arena *arena, osf_sql_cursor *cells, osf_ids *ids)
{
    osf_span json = osf_sql_bytes(cells);
    osf_value list;

    if (!json.data)
        return OSF_OK;
    osf_status status = osf_json_read(arena, json, &list, NULL);
    if (status != OSF_OK || list.type != OSF_LIST) {
        cells->damaged = true;
        return status == OSF_ENOMEM ? status : OSF_OK;
    }

    size_t count = osf_list_count(list.as.list);
    int64_t *items = OSF_NEW_ARRAY(arena, int64_t, count);
    if (!items)
        return OSF_ENOMEM;
    for (size_t i = 0; i < count; i++) {
        osf_value item = osf_list_get(list.as.list, i);
        cells->damaged |= item.type != OSF_INT;
        items[i] = osf_value_int(item, 0);
    }
    *ids = (osf_ids){count, items};
    return OSF_OK;
}

osf_status osf_sql_take_history(osf_arena *arena, osf_sql_cursor *cells, osf_history_row *row)
{
    const osf_layout *layout = osf_history_layout();

    for (size_t i = 0; i < layout->field_count; i++) {
        void *member = (char *)row + layout->fields[i].offset;
        osf_field_type type = layout->fields[i].type;

        if (type == OSF_FIELD_INT)
            *(int64_t *)member = osf_sql_int(cells);
        else if (type == OSF_FIELD_TIME)
            *(osf_time *)member = osf_sql_time(cells);
        else if (type == OSF_FIELD_TEXT)
            *(const char **)member = osf_sql_text_or_null(cells);
        else
            OSF_TRY(take_ids(arena, cells, member));
    }
    cells->damaged |= row->kind == OSF_HISTORY_STEP && !row->activity;
    return OSF_OK;
}

osf_status osf_sql_load_history(osf_store *base, const osf_history_range *range, osf_arena *arena, osf_array *rows,
                                osf_error **err)
{
    osf_sql_store *store = (osf_sql_store *)base;
    osf_sql_rows found = {.arena = arena};
    int64_t limit = range->limit && range->limit < INT64_MAX ? (int64_t)range->limit : INT64_MAX;

    OSF_TRY(osf_sql_read(store, store->select_history,
                         OSF_SQL_PARAMETERS(osf_int(range->instance), osf_int(range->before),
                                            osf_int(range->activity != NULL), osf_int(OSF_HISTORY_STEP),
                                            osf_text(range->activity), osf_int(limit)),
                         &found, err));
    for (size_t i = 0; i < found.items.count; i++) {
        osf_sql_cursor cells = osf_sql_row(&found, i);
        osf_history_row *row = OSF_NEW(arena, osf_history_row);
        if (!row)
            return OSF_ENOMEM;
        OSF_TRY(osf_sql_take_history(arena, &cells, row));
        if (cells.damaged)
            return osf_sql_damaged("osf_history", range->instance, err);
        OSF_TRY(osf_array_add(rows, arena, row));
    }
    return OSF_OK;
}
