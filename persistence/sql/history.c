#include "persistence/sql/history.h"

#include "lib/basics/json.h"
#include "lib/records/json_record.h"
#include "persistence/sql/store.h"

osf_status osf_sql_compose_history(osf_sql_store *store)
{
    const osf_layout *layout = osf_history_layout();
    const char *cast = store->driver->dialect.shift_count_cast;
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
                                             "AND (?=0 OR kind=? AND activity=?) AND ((?>>kind%s)&1)=1 "
                                             "ORDER BY sequence DESC LIMIT ?",
                                             names.data, cast ? cast : "");
    store->select_feed = osf_arena_format(
        store->arena, "SELECT feed,instance,%s FROM osf_history WHERE feed>? ORDER BY feed LIMIT ?", names.data);
    return store->add_history.text && store->select_history && store->select_feed ? OSF_OK : OSF_ENOMEM;
}

/* A member that is neither a number nor text is JSON, or null if it is empty. */
static osf_status to_json_cell(osf_arena *arena, const osf_field *field, const void *member, osf_value *cell)
{
    osf_buffer json = {.arena = arena};
    const osf_ids *ids = member;
    const osf_array *records = member;

    if (field->type == OSF_FIELD_VALUE) {
        if (((const osf_value *)member)->type == OSF_NULL)
            return OSF_OK;
        osf_json_write(&json, *(const osf_value *)member);
    } else {
        size_t count = field->type == OSF_FIELD_IDS ? ids->count : records->count;
        if (count == 0)
            return OSF_OK;
        for (size_t i = 0; i < count; i++) {
            osf_buffer_text(&json, i ? "," : "[");
            if (field->type == OSF_FIELD_IDS)
                osf_json_write(&json, osf_int(ids->items[i]));
            else
                osf_json_write_record(&json, field->items, records->items[i]);
        }
        osf_buffer_text(&json, "]");
    }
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
        else if (type == OSF_FIELD_STATE)
            *cell = osf_text(*(const osf_state *)member ? osf_state_name(*(const osf_state *)member) : NULL);
        else if (to_json_cell(arena, &layout->fields[i], member, cell) != OSF_OK)
            return NULL;
    }
    return cells;
}

/* The cell is read as the only member of a record, which checks it against its field. */
static osf_status take_json(osf_arena *arena, osf_sql_cursor *cells, const osf_field *field, osf_history_row *row)
{
    osf_span json = osf_sql_bytes(cells);

    if (!json.data)
        return OSF_OK;

    const char *record = osf_arena_format(arena, "{\"%s\":%s}", field->name, json.data);
    if (!record)
        return OSF_ENOMEM;

    osf_status status =
        osf_json_read_record(arena, osf_text(record).as.text, &(osf_layout){sizeof *row, 1, field}, row, NULL);
    cells->damaged |= status != OSF_OK;
    return status == OSF_ENOMEM ? status : OSF_OK;
}

static osf_state take_state(osf_sql_cursor *cells)
{
    if (cells->next->type != OSF_NULL)
        return osf_sql_state(cells);
    cells->next++;
    return OSF_CREATED;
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
        else if (type == OSF_FIELD_STATE)
            *(osf_state *)member = take_state(cells);
        else
            OSF_TRY(take_json(arena, cells, &layout->fields[i], row));
    }
    cells->damaged |= !osf_history_row_is_whole(row);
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
                                            osf_text(range->activity),
                                            osf_int(range->kinds ? range->kinds : UINT32_MAX), osf_int(limit)),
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
